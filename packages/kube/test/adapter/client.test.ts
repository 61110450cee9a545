import { readFileSync, writeFileSync } from "node:fs";
import { delimiter } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { connect } from "../../src/api/client.ts";
import { loadContext } from "../../src/auth/kubeconfig.ts";
import { clientOf, folderOf, kubeconfigOf } from "./support.ts";

const GET = { method: "GET", path: "/api" } as const;

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe("a kubeconfig", () => {
  test("is merged as kubectl merges it: the first file wins, and missing ones are passed over", async () => {
    const at = folderOf({
      first: kubeconfigOf("https://first.test", { tokenFile: "token" }),
      twin: kubeconfigOf("https://twin.test"),
      other: kubeconfigOf("https://other.test", {}, "other"),
    });
    vi.stubEnv("KUBECONFIG", ["missing", "first", "twin", "other"].map(at).join(delimiter));

    expect(await loadContext({})).toMatchObject({
      cluster: { server: "https://first.test" },
      user: { tokenFile: at("token") },
    });
    expect((await loadContext({ context: "other" })).cluster.server).toBe("https://other.test");
    await expect(loadContext({ context: "none" })).rejects.toThrow('no context "none"');
  });

  test("may hold incomplete entries, which fail only when they are used", async () => {
    const config = kubeconfigOf("https://first.test");
    config.clusters.push({ name: "bare", cluster: {} });
    config.contexts.push({ name: "loose", context: {} }, { name: "bare", context: { cluster: "bare" } });
    const kubeconfig = folderOf({ config })("config");
    expect((await loadContext({ kubeconfig })).cluster.server).toBe("https://first.test");
    await expect(connect({ kubeconfig, context: "loose" })).rejects.toThrow('no cluster ""');
    await expect(connect({ kubeconfig, context: "bare" })).rejects.toThrow('server "" is not a URL');
  });

  test("that is named but missing never falls back to the pod's cluster", async () => {
    vi.stubEnv("KUBERNETES_SERVICE_HOST", "cluster.test");
    vi.stubEnv("KUBECONFIG", folderOf({})("missing"));
    await expect(loadContext({})).rejects.toThrow(/missing does not exist/);
  });

  test("is not needed in a pod", async () => {
    for (const [name, value] of Object.entries({
      KUBECONFIG: "",
      HOME: folderOf({})(""),
      KUBERNETES_SERVICE_HOST: "",
    })) {
      vi.stubEnv(name, value);
    }
    await expect(loadContext({})).rejects.toThrow("no kubeconfig was found");
    vi.stubEnv("KUBERNETES_SERVICE_HOST", "::1");
    vi.stubEnv("KUBERNETES_SERVICE_PORT", "6443");
    expect(await loadContext({})).toMatchObject({
      cluster: { server: "https://[::1]:6443" },
      user: { tokenFile: expect.stringMatching(/serviceaccount.token$/) },
    });
  });

  test("that is broken is reported without its content", async () => {
    const at = folderOf({
      torn: 'users:\n- user: {token: "hunter2\n',
      wrong: { users: [{ name: "a", user: { token: 7 } }] },
    });
    const torn = await connect({ kubeconfig: at("torn") }).catch(String);
    expect(torn).toMatch(/not valid YAML at line \d/);
    expect(torn).not.toContain("hunter2");
    await expect(connect({ kubeconfig: at("wrong") })).rejects.toThrow("users[0].user.token");
  });
});

describe("credentials", () => {
  test("a rotated token is picked up within a minute, or at once after a 401", async () => {
    vi.useFakeTimers({ toFake: ["performance"] });
    const answer = ({ headers }) => [headers.authorization === "Bearer two" && requests.length > 3 ? 401 : 200, {}];
    const { client, requests, at } = await clientOf(answer, { tokenFile: "token" }, { token: "one\n" });
    await client.send(GET);
    writeFileSync(at("token"), "two");
    await client.send(GET);
    vi.advanceTimersByTime(61_000);
    await client.send(GET);
    writeFileSync(at("token"), "three");

    expect((await client.send(GET)).status).toBe(200);
    expect(requests.map(({ headers }) => headers.authorization.slice(7))).toEqual([
      "one",
      "one",
      "two",
      "two",
      "three",
    ]);
  });

  test("an exec plugin is run, once for many requests", async () => {
    const plugin = "console.log(JSON.stringify({ status: { token: 'pid-' + process.pid } }))";
    const { client, requests } = await clientOf(() => [200, {}], {
      exec: { command: process.execPath, args: ["-e", plugin] },
    });
    await Promise.all([client.send(GET), client.send(GET)]);
    expect(requests[0].headers.authorization).toMatch(/^Bearer pid-\d+$/);
    expect(requests[1].headers.authorization).toBe(requests[0].headers.authorization);
  });

  test("an exec plugin's token lasts until it expires, or else until a 401, which many requests share", async () => {
    vi.useFakeTimers({ toFake: ["performance", "Date"] });
    const expirationTimestamp = new Date(Date.now() + 90_000);
    const at = folderOf({ status: { expirationTimestamp } });
    const plugin = `const status = JSON.parse(fs.readFileSync(process.env.STATUS));
      console.log(JSON.stringify({ status: { ...status, token: "" + process.pid } }))`;
    const exec = { command: process.execPath, args: ["-e", plugin] };
    let revoked: string;
    const answer = ({ headers }) => [headers.authorization === revoked ? 401 : 200, {}];
    const { client, requests } = await clientOf(answer, {
      exec: { ...exec, env: [{ name: "STATUS", value: at("status") }] },
    });
    async function tokensAfter(ms: number) {
      vi.advanceTimersByTime(ms);
      await Promise.all([client.send(GET), client.send(GET), client.send(GET)]);
      return new Set(requests.map(({ headers }) => headers.authorization)).size;
    }

    expect([await tokensAfter(0), await tokensAfter(61_000)]).toEqual([1, 1]);
    writeFileSync(at("status"), "{}");
    expect([await tokensAfter(30_000), await tokensAfter(3_600_000)]).toEqual([2, 2]);
    revoked = requests.at(-1).headers.authorization;
    expect(await tokensAfter(0)).toBe(3);
  });

  test("an exec plugin is told what kubectl tells it", async () => {
    const plugin = "console.log(JSON.stringify({ status: { token: process.env.KUBERNETES_EXEC_INFO } }))";
    const apiVersion = "client.authentication.k8s.io/v1";
    const exec = { apiVersion, command: process.execPath, args: ["-e", plugin], provideClusterInfo: true };
    const { client, requests } = await clientOf(() => [200, {}], { exec });
    await client.send(GET);
    expect(JSON.parse(requests[0].headers.authorization.slice("Bearer ".length))).toEqual({
      kind: "ExecCredential",
      apiVersion,
      spec: {
        interactive: false,
        cluster: { server: `http://${requests[0].headers.host}`, "insecure-skip-tls-verify": true },
      },
    });
  });

  test("an exec plugin that hangs holds no request past its signal, and is killed on close", async () => {
    const at = folderOf({ pid: "" });
    const plugin =
      "process.on('SIGTERM', () => {}); fs.writeFileSync(process.argv[1], '' + process.pid); setTimeout(() => {}, 50_000)";
    const exec = { command: process.execPath, args: ["-e", plugin, at("pid")] };
    const { client } = await clientOf(() => [200, {}], { exec });
    const patient = client.send(GET).catch(String);
    await expect(client.send(GET, { signal: AbortSignal.timeout(50) })).rejects.toThrow("timeout");
    const pid = () => Number(readFileSync(at("pid"), "utf8"));
    await expect.poll(pid, { timeout: 20_000 }).toBeGreaterThan(0);

    client.close();
    expect(await patient).toMatch(/exec plugin .* aborted/);
    await vi.waitFor(() => expect(() => process.kill(pid(), 0)).toThrow("ESRCH"), { timeout: 20_000 });
  });

  test.for([
    ["console.log('hunter2')", "its output is not JSON"],
    ['console.log(\'{"token":"hunter2"}\')', "its output has neither a token nor a certificate with its key"],
    ["process.exit(1)", "it gave no reason"],
    ["console.error('log in first'); process.exit(1)", "log in first"],
  ])("an exec plugin that fails is named, and its output is not quoted: %s", async ([plugin, cause]) => {
    const { client } = await clientOf(() => [200, {}], { exec: { command: process.execPath, args: ["-e", plugin] } });
    expect(await client.send(GET).catch(String)).toBe(`Error: the exec plugin ${process.execPath} failed: ${cause}`);
  });
});

describe("a request", () => {
  test("reuses its connection, and a write names our field manager", async () => {
    const { client, requests } = await clientOf(({ body }) => [200, body]);
    await client.send(GET);
    expect(await client.send({ method: "POST", path: "/things", body: { text: "ünï" } })).toEqual({
      status: 200,
      body: { text: "ünï" },
    });
    expect(requests.map(({ query }) => query)).toEqual([{}, { fieldManager: "rollstate" }]);
    expect(requests[1].port).toBe(requests[0].port);
  });

  test("waits out a 429 for as long as it is told, unless a disruption budget sent it", async () => {
    const times = [];
    const { client } = await clientOf(({ path }) => {
      times.push(performance.now());
      return times.length === 1 || path.endsWith("/eviction") ? [429, {}, { "retry-after": "1" }] : [200, {}];
    });
    expect((await client.send(GET)).status).toBe(200);
    expect(times[1] - times[0]).toBeGreaterThan(990);
    expect((await client.send({ method: "POST", path: "/pods/a/eviction", body: {} })).status).toBe(429);
    expect(times).toHaveLength(3);
  });

  test("names the server that gave no answer", async () => {
    const { client } = await clientOf((_, response) => void response.destroy());
    await expect(client.send(GET)).rejects.toThrow(
      /^no answer from the API server at 127\.0\.0\.1:\d+: socket hang up$/,
    );
  });

  test("fails on silence and on a torn answer, and never quotes a body", async () => {
    const { client } = await clientOf(({ path }, response) => {
      if (path === "/silent") return;
      response.writeHead(200, { "content-type": "application/json" });
      if (path === "/garbled") response.end('{"data": hunter2');
      else response.write('{"data":', () => response.destroy());
    });
    await expect(client.send({ ...GET, path: "/silent" }, { silenceMs: 50 })).rejects.toThrow("silent for 50 ms");
    await expect(client.send({ ...GET, path: "/torn" })).rejects.toThrow("cut off");
    await expect(client.send({ ...GET, path: "/garbled" })).rejects.toThrow(/^the API server's answer is not JSON$/);
  });
});

import { describe, expect, test } from "vitest";
import { isAllowed, REPLY_BYTES_MAX } from "../../src/calls/http.ts";
import { builtInProviderNames, createMeasurer } from "../../src/providers/index.ts";
import { measure, serve, TOKEN } from "./support.ts";

const OK = { body: { ok: true } };
const PASSED = { kind: "value", value: OK.body };
const KEY = [{ key: "X-Key", value: "{{args.token}}" }];
const redirect = (location, status = 302) => ({ status, headers: { location } });
const error = (text) => ({ kind: "error", message: expect.stringContaining(text) });

describe("redirects", () => {
  test("keep their headers within one origin, and lose all across two", async () => {
    const other = await serve(() => OK);
    const { url, requests } = await serve(({ path }) => redirect(path === "/" ? "/moved" : other.url));
    expect(await measure({ web: { url: url.replace("//", "//user:password@"), headers: KEY } })).toMatchObject({
      verdict: "Successful",
    });
    expect(requests[1]).toMatchObject({
      path: "/moved",
      headers: { "x-key": TOKEN, authorization: expect.any(String) },
    });
    expect(Object.keys(other.requests[0].headers).sort()).toEqual(["connection", "host", "user-agent"]);
  });

  test("never carry a body to another origin", async () => {
    const other = await serve(() => OK);
    const { url } = await serve(() => redirect(other.url, 307));
    expect(await measure({ web: { url, method: "POST", body: "{{args.token}}" } })).toEqual(error("refused to send"));
    expect(other.requests).toEqual([]);
  });

  test("come to an end", async () => {
    const { url } = await serve(() => redirect("/"));
    expect(await measure({ web: { url } })).toEqual(error("more than 5 redirects"));
  });
});

test("a request names its sender, unless the metric does", async () => {
  const { url, requests } = await serve(() => OK);
  await measure({ web: { url } });
  await measure({ web: { url, headers: [{ key: "User-Agent", value: "probe" }] } });
  expect(requests.map(({ headers }) => headers["user-agent"])).toEqual(["rollstate", "probe"]);
});

describe("allowed hosts", () => {
  test("hold for an address, a redirect and a token URL", async () => {
    const barred = await serve(() => OK);
    const { url, host } = await serve(({ path }) => (path === "/away" ? redirect(barred.url) : OK));
    const oauth2 = { tokenUrl: barred.url, clientId: "ci", clientSecret: "secret" };
    const options = { allowedHosts: [host] };
    expect(await measure({ web: { url } }, options)).toEqual(PASSED);
    for (const web of [{ url: barred.url }, { url: `${url}/away` }, { url, authentication: { oauth2 } }]) {
      expect(await measure({ web }, options)).toEqual(error("an allowed host"));
    }
    expect(barred.requests).toEqual([]);
  });

  test.each([
    ["Metrics.test", "http://metrics.test:9090", true],
    ["metrics.test", "http://metrics.test@other.test", false],
    ["metrics.test:443", "https://metrics.test", true],
    ["metrics.test:443", "http://metrics.test", false],
    ["*.metrics.test", "http://a.b.metrics.test", true],
    ["*.metrics.test", "http://notmetrics.test", false],
    ["[::1]", "http://[::1]:9090", true],
  ])("%s and %s: %s", (entry, url, allowed) => {
    expect(isAllowed(new URL(url), [entry])).toBe(allowed);
  });
});

describe("limits", () => {
  test("a reply that starts and never ends runs out of time", async () => {
    const { url } = await serve((_, outgoing) => void outgoing.write("{"));
    expect(await measure({ web: { url, timeoutSeconds: 1 } })).toEqual(error("no answer within 1s"));
  });

  test("a reply can be too large", async () => {
    const { url } = await serve(() => ({ body: "x".repeat(REPLY_BYTES_MAX + 1) }));
    expect(await measure({ web: { url } })).toEqual(error("larger than 4 MiB"));
  });

  test("a reply that is cut off is no value", async () => {
    const { url } = await serve((_, outgoing) => void outgoing.write("0.9", () => outgoing.destroy()));
    expect((await measure({ web: { url } })).kind).toBe("error");
  });

  test("cancelling hangs up", async () => {
    const cancel = new AbortController();
    let closed = false;
    const { url } = await serve((_, outgoing) => {
      outgoing.on("close", () => (closed = true));
      cancel.abort(new Error("not wanted"));
    });
    expect(await measure({ web: { url } }, { signal: cancel.signal })).toEqual(error("not wanted"));
    await expect.poll(() => closed, { timeout: 5000 }).toBe(true);
  });
});

describe("secrets", () => {
  test("a value that repeats one is judged as it is, and shown masked", async () => {
    const { url } = await serve(({ headers }) => ({
      body: { echo: headers["x-key"], link: encodeURIComponent(TOKEN) },
    }));
    const metric = { successCondition: `len(result.echo) == ${TOKEN.length}` };
    expect(await measure({ web: { url, headers: KEY } }, { metric })).toEqual({
      kind: "verdict",
      verdict: "Successful",
      shown: '{"*****":"*****","echo":"*****"}',
    });
  });

  test("one in a host name is masked, although a URL puts that in lower case", async () => {
    const options = { secrets: { "shop/api": { token: "TenantKey" } }, allowedHosts: [] };
    expect(await measure({ web: { url: "http://{{args.token}}.localhost" } }, options)).toEqual({
      kind: "error",
      message: "the address does not lead to an allowed host (the rest is withheld, as a secret is involved)",
    });
  });

  test("a condition can use one, and its errors quote no piece of it", async () => {
    const { url } = await serve(() => ({ body: 5 }));
    const judged = (token) =>
      measure(
        { web: { url } },
        { metric: { successCondition: "result > {{args.token}}" }, secrets: { "shop/api": { token } } },
      );
    expect([(await judged("4")).verdict, (await judged("6")).verdict]).toEqual(["Successful", "Failed"]);
    expect(await judged("hunter-two")).toEqual({ kind: "error", message: expect.not.stringContaining("hunter") });
  });

  test.each([
    [{}, 'Secret "api" not found'],
    [{ "shop/api": {} }, "key 'token' does not exist in secret 'api'"],
  ])("with %j nothing is sent", async (secrets, message) => {
    const { url, requests } = await serve(() => OK);
    expect(await measure({ web: { url, headers: KEY } }, { secrets })).toEqual(error(message));
    expect(requests).toEqual([]);
  });
});

describe("a user's provider", () => {
  const plugin = { plugin: { "acme/probe": { key: "{{args.token}}" } } };
  const using = (measureWith, fields) =>
    measure(plugin, { providers: [{ name: "acme/probe", measure: measureWith, ...fields }] });

  test("is listed, and gets its config with secrets filled in", async () => {
    const { providerNames } = createMeasurer({ providers: [{ name: "acme/probe" }, { name: "web" }] });
    expect(providerNames).toEqual([...builtInProviderNames, "acme/probe"]);
    const reading = await using(async ({ key }, { namespace, disclose }) => ({
      kind: "value",
      value: [key === TOKEN, disclose(namespace)],
    }));
    expect(reading).toEqual({ kind: "value", value: [true, "shop"] });
  });

  test.each([
    [({ key }) => Promise.reject(new Error(`denied for ${key}`)), "the error is withheld"],
    [(_, { disclose }) => Promise.reject(new Error(disclose("denied"))), "denied"],
    [async () => ({ kind: "verdict", verdict: "Passed" }), "verdict: "],
    [() => new Promise(() => {}), "no answer within 0.5s"],
  ])("that misbehaves gives an error %#", async (misbehave, message) => {
    expect(await using(misbehave, { timeoutMs: 500 })).toEqual(error(message));
  });
});

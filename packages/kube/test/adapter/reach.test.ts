// The proxies here look no name up: whatever they are asked for, they lead to the test's own server.
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../src/api/client.ts";
import { proxyFor } from "../../src/support/proxy.ts";
import { measure } from "../providers/support.ts";
import certificates from "./certificates.json" with { type: "json" };
import { folderOf, kubeconfigOf } from "./support.ts";

const GET = { method: "GET", path: "/api" } as const;
const NAME = "api.cluster.test";

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => void vi.unstubAllEnvs());

async function listening(server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

function tlsServer(chain = certificates.server) {
  const answer = ({ headers }, response) =>
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(headers));
  return listening(https.createServer({ cert: chain, key: certificates.serverKey }, answer));
}

function join(socket, port) {
  const onward = net.connect(port, "127.0.0.1").on("error", () => {});
  socket.pipe(onward).pipe(socket);
}

/** With no `status`, it never answers. */
async function httpProxy(port, status?: number, tls?: object) {
  const asked = [];
  const note = ({ method, url, headers }) => asked.push([method, url, headers["proxy-authorization"]]);
  const server = (tls ? https : http).createServer({ ...tls }, (request, response) => response.end(`${note(request)}`));
  server.on("connect", (request, socket) => {
    note(request);
    if (status) socket.write(`HTTP/1.1 ${status} Said\r\n\r\n`);
    if (status === 200) join(socket, port);
  });
  return { asked, host: `127.0.0.1:${await listening(server)}` };
}

async function clientFor(server: string, fields: object = {}, ca = certificates.issuer) {
  const config = kubeconfigOf(server, { token: "sesame" });
  config.clusters[0].cluster = { server, "certificate-authority": "ca", ...fields };
  const client = await connect({ kubeconfig: folderOf({ config, ca })("config") });
  onTestFinished(client.close);
  return client;
}

describe("a kubeconfig's CA", () => {
  test.for([
    ["root", ["server", "issuer"]],
    ["issuer", ["server", "issuer"]],
    ["issuer", ["server"]],
    ["server", ["server"]],
  ])("may be the %s, when the server shows %j", async ([ca, chain]) => {
    const port = await tlsServer(chain.map((name) => certificates[name]).join(""));
    const client = await clientFor(`https://127.0.0.1:${port}`, {}, certificates[ca]);
    expect((await client.send(GET)).status).toBe(200);
  });

  test("vouches for nothing that its own root signed beside it", async () => {
    const port = await tlsServer(certificates.server + certificates.issuer + certificates.root);
    const client = await clientFor(`https://127.0.0.1:${port}`, {}, certificates.sibling);
    await expect(client.send(GET)).rejects.toThrow("certificate");
  });
});

describe("the API server", () => {
  test("is reached through HTTPS_PROXY, over one tunnel, and never sees the proxy's password", async () => {
    const { host, asked } = await httpProxy(await tlsServer(), 200);
    vi.stubEnv("HTTPS_PROXY", `http://me:p%40ss@${host}`);
    const client = await clientFor(`https://${NAME}:6443`);
    await client.send(GET);
    const { body } = await client.send(GET);
    expect(body.authorization).toBe("Bearer sesame");
    expect(body).not.toHaveProperty("proxy-authorization");
    expect(asked).toEqual([["CONNECT", `${NAME}:6443`, `Basic ${btoa("me:p@ss")}`]]);
  });

  test("is reached through proxy-url whatever the environment says, and its name is still checked", async () => {
    const { host } = await httpProxy(await tlsServer(), 200);
    vi.stubEnv("NO_PROXY", "*");
    const through = (fields) => clientFor("https://other.cluster.test", { "proxy-url": `http://${host}`, ...fields });
    await expect((await through({})).send(GET)).rejects.toThrow("does not match");
    expect((await (await through({ "tls-server-name": NAME })).send(GET)).status).toBe(200);
  });

  test("is reached through an https proxy, which the kubeconfig must trust as it does the server", async () => {
    const tls = { cert: certificates.server, key: certificates.serverKey };
    const { host, asked } = await httpProxy(await tlsServer(), 200, tls);
    vi.stubEnv("HTTPS_PROXY", `https://me:secret@${host}`);
    const sent = async (...given) => (await clientFor(`https://${NAME}`, ...given)).send(GET);
    await expect(sent({}, certificates.sibling)).rejects.toThrow("certificate");
    // A metric's `insecure` is a tenant's, and the proxy's password is not.
    expect((await measure({ web: { url: `https://${NAME}`, insecure: true } })).message).toContain("certificate");
    expect(asked).toEqual([]);
    expect((await sent()).status).toBe(200);
    expect((await sent({ "certificate-authority": undefined, "insecure-skip-tls-verify": true })).status).toBe(200);
    expect(asked).toHaveLength(2);
  });

  test("at an IPv6 address is named to the proxy in brackets, and its certificate is still checked", async () => {
    const { host, asked } = await httpProxy(await tlsServer(), 200);
    const through = (fields) => clientFor("https://[2001:db8::1]:6443", { "proxy-url": `http://${host}`, ...fields });
    expect((await (await through({ "tls-server-name": NAME })).send(GET)).status).toBe(200);
    expect(asked).toEqual([["CONNECT", "[2001:db8::1]:6443", undefined]]);
    await expect((await through({})).send(GET)).rejects.toThrow(/does not match.*: 2001:db8::1\.? is not/);
  });

  test("is reached through a SOCKS proxy, which looks the name up", async () => {
    const port = await tlsServer();
    let asked = "";
    const socks = net.createServer(async (socket) => {
      await once(socket, "data");
      socket.write(Buffer.from([5, 0]));
      asked = `${await once(socket, "data")}`;
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      join(socket, port);
    });
    vi.stubEnv("https_proxy", `socks5://127.0.0.1:${await listening(socks)}`);
    expect((await (await clientFor(`https://${NAME}`)).send(GET)).status).toBe(200);
    expect(asked).toContain(NAME);
  });

  test.for([
    [404, "404"],
    [undefined, "timeout"],
  ])("has not answered when the proxy says %s", async ([status, cause]) => {
    const { host } = await httpProxy(0, status);
    vi.stubEnv("HTTPS_PROXY", `me:hunter2@${host}`);
    const error = await (await clientFor(`https://${NAME}`)).send(GET, { silenceMs: 200 }).catch(String);
    expect(error).toMatch(new RegExp(`no answer from the API server at ${NAME} through the proxy ${host}: .*${cause}`));
    expect(error).not.toContain("hunter2");
  });
});

test("a metric goes through the proxy for its scheme, and allowed hosts still hold", async () => {
  const { host, asked } = await httpProxy(await tlsServer(), 200);
  vi.stubEnv("HTTPS_PROXY", host);
  vi.stubEnv("HTTP_PROXY", host);
  const web = { url: `https://${NAME}`, jsonPath: "{.host}" };
  expect(await measure({ web: { ...web, insecure: true } })).toEqual({ kind: "value", value: NAME });
  expect((await measure({ web })).message).toContain("certificate");
  expect(await measure({ web: { url: `http://${NAME}/up` } })).toEqual({ kind: "value", value: 3 });
  expect((await measure({ web }, { allowedHosts: ["127.0.0.1"] })).message).toContain("not an allowed host");
  expect(asked.map(([, url]) => url)).toEqual([`${NAME}:443`, `${NAME}:443`, `http://${NAME}/up`]);
});

test.for([
  ["/up?a=http://b.test", [{ key: "Host", value: "other.test" }]],
  ["//other.test/up", []],
  [":8080//other.test/up", [{ key: "Host", value: "other.test:81" }]],
])("a proxy is asked for the allowed host and no other, with %s and the headers %j", async ([rest, headers]) => {
  const { host, asked } = await httpProxy(0);
  vi.stubEnv("HTTP_PROXY", host);
  const url = `http://${NAME}${rest}`;
  await measure({ web: { url, headers } }, { allowedHosts: [NAME] });
  expect(asked).toEqual([["GET", url, undefined]]);
});

test.for([
  ["", "https://a.test", true],
  ["", "https://localhost:6443", false],
  ["", "https://127.0.0.2", false],
  ["", "https://[::1]", false],
  ["*", "https://a.test", false],
  ["b.test, A.test", "https://a.test", false],
  ["a.test", "https://x.a.test", false],
  ["a.test", "https://xa.test", true],
  [".a.test", "https://a.test", true],
  [".svc", "https://prometheus.monitoring.svc", false],
  ["*.a.test", "https://x.a.test", false],
  ["a.test:443", "https://a.test", false],
  ["a.test:443", "https://a.test:6443", true],
  ["192.0.2.0/24", "https://192.0.2.1", false],
  ["192.0.2.0/25", "https://192.0.2.200", true],
  ["192.0.2.0/99,,", "https://192.0.2.1", true],
  ["192.0.2.0/24", "https://a.test", true],
  ["2.1", "https://192.0.2.1", true],
  ["192.0.2.1:6443", "https://192.0.2.1:6443", false],
  ["2001:db8::/32", "https://[2001:db8::1]", false],
  ["2001:db8:0::1", "https://[2001:db8::1]", false],
  ["[2001:db8::1]:80", "https://[2001:db8::1]", true],
])("with NO_PROXY=%s, %s is proxied: %s", ([NO_PROXY, url, proxied]) => {
  expect(proxyFor(new URL(url), { HTTPS_PROXY: "proxy.test:3128", NO_PROXY }) !== undefined).toBe(proxied);
});

test("a proxy that is no URL is refused, and not quoted", () => {
  expect(() => proxyFor(new URL("https://a.test"), { HTTPS_PROXY: "ftp://me:hunter2@proxy.test" })).toThrow(
    /^HTTPS_PROXY is not an http, https or socks5 URL$/,
  );
});

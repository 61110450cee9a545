import { expect, test } from "vitest";
import { measure, serve, TOKEN } from "./support.ts";

const data = (resultType, result) => ({ body: { status: "success", data: { resultType, result } } });
const ONE = data("scalar", [1, "1"]);

test.each([
  [data("scalar", [1.5, "2e-3"]), 0.002],
  [data("vector", []), []],
  [data("vector", null), []],
  [data("matrix", null), []],
  [
    data(
      "vector",
      ["0.5", "NaN", "+Inf", "-Inf"].map((text) => ({ metric: {}, value: [1, text] })),
    ),
    [0.5, Number.NaN, Infinity, -Infinity],
  ],
  [
    data("matrix", [
      {
        values: [
          [1, "1"],
          [2, "2"],
        ],
      },
      { values: [[1, "3"]] },
    ]),
    [1, 2, 3],
  ],
])("reads %j", async (reply, value) => {
  const { url } = await serve(() => reply);
  expect(await measure({ prometheus: { address: url, query: "up" } })).toEqual({ kind: "value", value });
});

test.each([
  [
    { status: 400, body: { status: "error", errorType: "bad_data", error: "1:3: parse error" } },
    "bad_data: 1:3: parse error",
  ],
  [{ status: 502, body: "bad gateway\n" }, "Prometheus answered 502: bad gateway"],
  [{ body: "<html>" }, "not one of Prometheus"],
  [data("string", [1, "text"]), "resultType"],
  [data("vector", [{ value: [1, ""] }]), "data.result.0.value.1"],
  [data("matrix", [{ histograms: [[1, {}]] }]), "native histogram"],
])("%j is an error", async (reply, message) => {
  const { url } = await serve(() => reply);
  expect(await measure({ prometheus: { address: url } })).toEqual({
    kind: "error",
    message: expect.stringContaining(message),
  });
});

test("posts the query as text under the address's path, and falls back to GET", async () => {
  const { url, requests } = await serve(({ method }) => (method === "POST" ? { status: 405 } : ONE));
  const query = 'a{b="&time=1"} + 2';
  const environment = { ARGO_ROLLOUTS_PROMETHEUS_ADDRESS: `${url}/tenant/` };
  const headers = [{ key: "X-Scope-OrgID", value: "shop\n" }];
  expect(await measure({ prometheus: { query, headers } }, { environment })).toEqual({ kind: "value", value: 1 });
  const both = { path: "/tenant/api/v1/query", headers: { "x-scope-orgid": "shop" } };
  expect(requests).toMatchObject([
    { ...both, method: "POST", form: { query } },
    { ...both, method: "GET", query: { query } },
  ]);
});

test("a range's ends are expressions", async () => {
  const { url, requests } = await serve(() => data("matrix", []));
  const rangeQuery = { start: 'now() - duration("1h")', end: "now()", step: "1m30s" };
  await measure({ prometheus: { address: url, query: "up", rangeQuery } });
  const [{ path, form }] = requests;
  expect([path, Math.round(form.end - form.start), form.step]).toEqual(["/api/v1/query_range", 3600, "90"]);
  expect(Math.abs(form.end - Date.now() / 1000)).toBeLessThan(600);
  const wrong = await measure({ prometheus: { address: url, rangeQuery: { ...rangeQuery, end: "now" } } });
  expect(wrong.message).toBe("rangeQuery.end: unknown name now (1:1)");
});

test("basic authentication takes its password from a Secret, and an echo of it is masked", async () => {
  const { url, requests } = await serve(({ headers }) => ({ status: 401, body: `bad ${headers.authorization}` }));
  const authentication = { basicAuth: { username: "ci", password: "{{args.token}}" }, oauth2: {}, sigv4: {} };
  expect((await measure({ prometheus: { address: url, authentication } })).message).toBe(
    "Prometheus answered 401 (the rest is withheld, as a secret is involved)",
  );
  expect(requests[0].headers.authorization).toBe(`Basic ${btoa(`ci:${TOKEN}`)}`);
});

test.each(["header", "body"])("OAuth2 gets a token from a server that wants the client in the %s", async (place) => {
  const issuer = await serve(({ headers, form }) => {
    const pair = atob(headers.authorization?.slice("Basic ".length) ?? "");
    const secret = place === "body" ? form.client_secret : new URLSearchParams(pair.replace(":", "=")).get("ci");
    return secret === TOKEN ? { body: { access_token: "granted", token_type: "bearer" } } : { status: 401 };
  });
  const { url, requests } = await serve(() => ONE);
  const oauth2 = { tokenUrl: issuer.url, clientId: "ci", clientSecret: "{{args.token}}", scopes: ["a", "b"] };
  const headers = [{ key: "X-Key", value: "for-prometheus" }];
  expect(await measure({ prometheus: { address: url, headers, authentication: { oauth2 } } })).toEqual({
    kind: "value",
    value: 1,
  });
  expect(issuer.requests.at(-1).form).toMatchObject({ grant_type: "client_credentials", scope: "a b" });
  expect(issuer.requests.at(-1).headers).not.toHaveProperty("x-key");
  expect(requests[0].headers.authorization).toBe("Bearer granted");
});

test.each([
  [{ address: "" }, "ARGO_ROLLOUTS_PROMETHEUS_ADDRESS is not set"],
  [{ address: "prometheus:9090" }, "not an HTTP(S) URL"],
  [{ authentication: { oauth2: { clientId: "ci" } } }, "oauth2 needs"],
  [{ authentication: { basicAuth: { username: "ci" } } }, "basicAuth needs"],
])("%j is refused before any request", async (config, message) => {
  const { url, requests } = await serve(() => ONE);
  expect((await measure({ prometheus: { address: url, ...config } })).message).toContain(message);
  expect(requests).toEqual([]);
});

test("a warning, as of a partial response, is kept for status", async () => {
  const { url } = await serve(() => ({ body: { ...ONE.body, warnings: ["store a is down", "b too"] } }));
  const { metadata } = await measure({ prometheus: { address: url, query: "up" } });
  expect(metadata).toEqual({ warnings: '"store a is down", "b too"' });
});

import { expect, test } from "vitest";
import { measure, serve } from "./support.ts";

/** The address is always the test's own server, in a Secret at `place`. */
async function ask(datadog, reply, place = "system/datadog") {
  const { url, requests } = await serve(() => reply);
  const secrets = { [place]: { address: url, "api-key": "api-123\n", "app-key": "app-456" } };
  return { reading: await measure({ datadog }, { secrets }), request: requests[0] };
}

const V1 = { query: "avg:errors{*}" };
const V2 = { ...V1, apiVersion: "v2" };
const series = (pointlist) => ({ body: { status: "ok", series: [{ pointlist }] } });
const columns = (...list) => ({ body: { data: { attributes: { columns: list } } } });

test("v1 asks for the last five minutes, in seconds", async () => {
  const { request } = await ask(V1, series([]));
  const headers = { "dd-api-key": "api-123", "dd-application-key": "app-456" };
  expect(request).toMatchObject({ method: "GET", path: "/api/v1/query", query: V1, headers });
  expect(request.query.to - request.query.from).toBe(300);
});

test("v2 posts named queries and a formula, in milliseconds", async () => {
  const config = { apiVersion: "v2", interval: "1h", queries: { a: "x", b: "y" }, formula: "a / b", aggregator: "sum" };
  const { request } = await ask(config, columns());
  const { type, attributes } = JSON.parse(request.body).data;
  expect([request.method, request.path, type]).toEqual(["POST", "/api/v2/query/scalar", "scalar_request"]);
  expect(attributes).toEqual({
    from: attributes.to - 3_600_000,
    to: expect.any(Number),
    formulas: [{ formula: "a / b" }],
    queries: Object.entries(config.queries).map(([name, query]) => ({
      data_source: "metrics",
      aggregator: "sum",
      name,
      query,
    })),
  });
});

test.each([
  [
    V1,
    series([
      [1, 0.1],
      [2, 0.2],
      [3, null],
    ]),
    0.2,
  ],
  [V1, { body: { status: "ok", series: [] } }, null],
  [V2, columns({ type: "number", values: [0.3] }), 0.3],
  [V2, columns({ type: "group", values: [["prod"]] }, { type: "number", values: [null] }), null],
  [V2, columns({ type: "number", values: [null] }), null],
  [V2, { body: { data: { attributes: {} } } }, null],
])("%j reads %j as %j", async (config, reply, value) => {
  expect((await ask(config, reply)).reading).toEqual({ kind: "value", value });
});

test.each([
  [V1, { body: { status: "error", error: "bad query", series: [] } }, "Datadog refused the query"],
  [V2, { body: { errors: "bad formula" } }, "Datadog refused the query"],
  [V2, columns({ type: "number", values: [1, 2] }), "2 numbers"],
  [V2, columns({ type: "group", values: [["a"]] }, { values: [1, 2] }), "differ in length"],
  [V1, { status: 403, body: { errors: ["app-456 is revoked"] } }, "403 (the rest is withheld"],
  [{ ...V1, aggregator: "max" }, {}, "need apiVersion v2"],
  [{ ...V2, queries: { a: "x" } }, {}, "either query or queries"],
  [{ apiVersion: "v2", queries: { a: "x", b: "y" } }, {}, "need a formula"],
  [{ ...V1, interval: "5" }, {}, "not a positive duration"],
])("%j with the reply %j is an error", async (config, reply, message) => {
  expect((await ask(config, reply)).reading).toEqual({ kind: "error", message: expect.stringContaining(message) });
});

const tag = (...names) => ({ type: "group", values: names.map((name) => [name]) });

test("groups are a list, and status names each one that has data, unless a name repeats a key", async () => {
  const reply = columns(tag("eu", "eu", "us"), tag("get_/a", "get_/b", "app-456"), { values: [0.1, null, 0.3] });
  const { value, metadata } = (await ask(V2, reply)).reading;
  expect(value).toEqual([0.1, 0.3]);
  expect(metadata).toEqual({
    groups: '[{"name":"eu,get_/a","value":0.1},{"name":"*****","value":0.3}]',
    groupsWithoutData: "1",
  });
});

test("of many groups, conditions see all, and status the fifty at each extreme", async () => {
  const values = Array.from({ length: 150 }, (_, index) => 1149 - index);
  const { value, metadata } = (await ask(V2, columns(tag(...values.map((n) => `p${n}`)), { values }))).reading;
  expect([value, metadata.groups_truncated]).toEqual([values, "true"]);
  expect(JSON.parse(metadata.groups).map(({ value }) => value)).toEqual(values.toSpliced(50, 50).reverse());
});

test("a named Secret is the controller's, unless it is said to be the run's", async () => {
  const kind = async (secretRef, place) => (await ask({ ...V1, secretRef }, series([]), place)).reading.kind;
  expect(await kind({ name: "keys" }, "system/keys")).toBe("value");
  expect(await kind({ name: "keys" }, "shop/keys")).toBe("error");
  expect(await kind({ name: "keys", namespaced: true }, "shop/keys")).toBe("value");
  expect(await kind({ name: "keys", namespaced: true }, "system/keys")).toBe("error");
});

test("the environment can hold the keys", async () => {
  const { url, requests } = await serve(() => series([]));
  await measure({ datadog: V1 }, { environment: { DD_ADDRESS: url, DD_API_KEY: "one", DD_APP_KEY: "two" } });
  expect(requests[0].headers).toMatchObject({ "dd-api-key": "one", "dd-application-key": "two" });
});

test("a controller that keeps Rollouts to their namespace shares only its Secret datadog", async () => {
  const { url, requests } = await serve(() => ({ body: { series: [] } }));
  const keys = { "api-key": "api-123", "app-key": "app-456", address: url };
  const options = {
    ownNamespaceOnly: true,
    secrets: { "system/datadog": keys, "system/other": keys, "shop/other": keys },
  };
  const using = (secretRef) => measure({ datadog: { ...V1, secretRef } }, options);
  expect((await using({ name: "other" })).message).toContain('shares only its Secret "datadog"');
  expect(requests).toEqual([]);
  for (const secretRef of [{}, { name: "other", namespaced: true }])
    expect((await using(secretRef)).kind).toBe("value");
});

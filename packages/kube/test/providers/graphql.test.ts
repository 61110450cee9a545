import { describe, expect, test, vi } from "vitest";
import { newRelicProvider } from "../../src/providers/new-relic.ts";
import { diverted, error, measure, serve } from "./support.ts";

describe("New Relic", () => {
  const query = `SELECT count(*) FROM Log WHERE path = '"}) { x } # \\ é'`;
  const KEYS = { "personal-api-key": "NRAK-123456\n", "account-id": "7654321\n" };
  const rows = (results, more) => ({ data: { actor: { account: { nrql: { results } } } }, ...more });

  async function ask(body, { config, secret, name = "newrelic", ...more } = {}) {
    const server = await serve(() => ({ body }));
    const { asked, options } = diverted(newRelicProvider({ environment: {}, ...more }), server);
    const secrets = { [`system/${name}`]: { ...KEYS, ...secret } };
    const metric = { successCondition: "result != nil || result.count > 0" };
    const reading = await measure({ newRelic: { query, ...config } }, { ...options, secrets, metric });
    return { reading, asked, request: server.requests[0] };
  }

  test("the query goes as a variable, with the Secret's key and account", async () => {
    const { request } = await ask(rows([{ count: 1 }]));
    expect(request).toMatchObject({ method: "POST", path: "/graphql", headers: { "api-key": "NRAK-123456" } });
    expect(JSON.parse(request.body).variables).toEqual({ accountId: 7654321, query, timeout: 5 });
  });

  test.each([
    [{}, "https://api.newrelic.com"],
    [{ secret: { region: "EU" } }, "https://api.eu.newrelic.com"],
    [{ environment: { NEW_RELIC_NERDGRAPH_BASE_URL: "http://127.0.0.1:2" } }, "http://127.0.0.1:2"],
    [
      { name: "team", config: { profile: "team" }, secret: { "base-url-nerdgraph": "http://127.0.0.1:3" } },
      "http://127.0.0.1:3",
    ],
  ])("with %j it asks %s", async (options, origin) => {
    expect((await ask(rows([{ count: 1 }]), options)).asked).toEqual([origin]);
  });

  test("one row is an object, and several are a list", async () => {
    expect((await ask(rows([{ count: 1 }]))).reading.value).toEqual({ count: 1 });
    expect((await ask(rows([{ count: 1 }, { count: 2 }]))).reading.value).toEqual([{ count: 1 }, { count: 2 }]);
  });

  test.each([
    [rows([]), "no results"],
    [rows([{}]), "no results"],
    [rows([{ count: 1 }], { errors: [{ message: "NRAK-123456" }] }), "refused the query (the rest is withheld"],
    [{ data: { actor: { account: null } } }, "actor.account"],
  ])("%j is an error", async (body, message) => {
    expect((await ask(body)).reading).toEqual(error(message));
  });

  test.each([
    [{ config: { timeout: -1 } }, "negative"],
    [{ config: { profile: "team" } }, `the Secret "team" in the controller's namespace does not exist`],
    [{ secret: { "account-id": "" } }, "has no account-id"],
    [{ secret: { "account-id": "12a" } }, "not a whole number"],
    [{ secret: { region: "mars" } }, "neither us nor eu"],
    [{ name: "team", config: { profile: "team" }, ownNamespaceOnly: true }, 'shares only its Secret "newrelic"'],
  ])("%j is refused before any request", async (options, message) => {
    expect(await ask({}, options)).toMatchObject({ reading: error(message), asked: [] });
  });
});

describe("SkyWalking", () => {
  async function ask(reply, interval = "90m") {
    const { url, requests } = await serve(() => reply);
    const reading = await measure({ skywalking: { address: `${url}/oap/`, query: 'query { a(b: "c") }', interval } });
    return { reading, request: requests[0] };
  }

  test("the window is in minutes of the controller's time zone, and the result is the reply's data", async ({
    onTestFinished,
  }) => {
    vi.useFakeTimers({ toFake: ["Date"], now: new Date(2030, 0, 1, 0, 5, 59) });
    onTestFinished(() => void vi.useRealTimers());
    const { reading, request } = await ask({ body: { data: { apdex: { values: [9900] } } } });
    expect(reading).toEqual({ kind: "value", value: { apdex: { values: [9900] } } });
    expect([request.path, JSON.parse(request.body)]).toEqual([
      "/oap/graphql",
      {
        query: 'query { a(b: "c") }',
        variables: { duration: { start: "2029-12-31 2235", end: "2030-01-01 0005", step: "MINUTE" } },
      },
    ]);
  });

  test.each([
    [{ status: 503, body: { data: { a: 1 } } }, "answered 503"],
    [{ body: { data: { a: 1 }, errors: [{ message: "no such field" }] } }, "refused the query: no such field"],
    [{ body: { data: null } }, "no data"],
    [{ body: { data: { a: null } } }, "no data"],
    [{}, "not a positive duration", ""],
  ])("%j is an error: %s", async (reply, message, interval = undefined) => {
    expect((await ask(reply, interval)).reading).toEqual(error(message));
  });
});

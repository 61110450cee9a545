// Wavefront, Graphite and InfluxDB, which give the numbers of time series.
import { describe, expect, test } from "vitest";
import { wavefrontProvider } from "../../src/providers/wavefront.ts";
import { diverted, error, measure, serve } from "./support.ts";

describe("Wavefront", () => {
  const query = 'ts(errors, path="/a b&c=d#e")';
  const secrets = { "system/wavefront-api-tokens": { "acme.invalid": "token-one\n", "other.invalid": "token-two" } };

  /** `answer` gets the second that was asked about. */
  async function ask(answer, address = "acme.invalid") {
    const server = await serve(({ query }) => ({ body: answer(query.s / 1000) }));
    const { asked, options } = diverted(wavefrontProvider, server);
    const reading = await measure({ wavefront: { address, query } }, { ...options, secrets });
    return { reading, asked, request: server.requests[0] };
  }

  test("one series is its point that is nearest to now, asked with the host's own token", async () => {
    const { reading, asked, request } = await ask((now) => ({
      timeseries: [
        {
          data: [
            [now - 60, 1],
            [now - 5, 2],
            [now + 30, 3],
          ],
        },
      ],
    }));
    expect(reading).toMatchObject({ value: 2, metadata: { drift: "-5", timestamps: `${request.query.s / 1000 - 5}` } });
    expect(asked).toEqual(["https://acme.invalid"]);
    expect(request).toMatchObject({
      path: "/api/v2/chart/api",
      headers: { authorization: "Bearer token-one" },
      query: { q: query, e: request.query.s, g: "s", p: "1", i: "true" },
    });
  });

  test("several series are a list, and a warning's text is withheld", async () => {
    const timeseries = (now) => [{ data: [[now, 1]] }, { data: [[now - 1, 2]] }];
    const { reading } = await ask((now) => ({ timeseries: timeseries(now), warnings: "slow: token-one" }));
    expect(reading).toMatchObject({ value: [1, 2], metadata: { drift: "[0,-1]", warnings: "*****" } });
  });

  test.each([
    [{ warnings: "No metrics matching" }, "no series"],
    [{ timeseries: [{ data: [[1, 1]] }, { data: [] }] }, "a series has no point"],
    [{ timeseries: [{ data: [[1, 1]] }], errorType: "QueryExecutionError", errorMessage: "x" }, "refused the query"],
  ])("%j is an error", async (body, message) => {
    expect((await ask(() => body)).reading).toEqual(error(message));
  });

  test.each(["tenant.invalid", "acme.invalid@tenant.invalid", "https://acme.invalid", "constructor"])(
    "no token goes to %s",
    async (address) =>
      expect(await ask(() => ({}), address)).toMatchObject({ reading: error("a bare host"), asked: [] }),
  );
});

describe("Graphite", () => {
  async function ask(body, query = "target=a") {
    const { url, requests } = await serve(() => ({ body }));
    return { reading: await measure({ graphite: { address: `${url}/graphite`, query } }), request: requests[0] };
  }

  test("the query loses its layout and nothing else", async () => {
    const { request } = await ask([], "target=sum(\n  a.*;env=prod,\n  b%20#c\n)&\nfrom=-5min&format=png\n");
    expect(request.path).toBe("/graphite/render");
    expect(request.query).toEqual({ target: "sum(a.*;env=prod,b #c)", from: "-5min", format: "json" });
  });

  test.each([
    ['[{"datapoints":[[1,0],[null,1],["2.5",2],[1e9999,3]]},{"datapoints":[[9,0]]}]', [1, 2.5, Infinity]],
    ['[{"datapoints":[[null,1]]}]', []],
  ])("%s is %j", async (body, value) => {
    expect((await ask(body)).reading).toMatchObject({ kind: "value", value });
  });

  test("status counts the series that are not judged", async () => {
    const { reading } = await ask([1, 2, 3].map((value) => ({ datapoints: [[value, 0]] })));
    expect(reading).toEqual({ kind: "value", value: [1], metadata: { seriesIgnored: "2" } });
  });

  test.each([
    ["[]", "no points"],
    ['[{"datapoints":[]}]', "no points"],
    ['[{"datapoints":[["",1]]}]', "not one of Graphite"],
  ])("%s is an error", async (body, message) => {
    expect((await ask(body)).reading).toEqual(error(message));
  });
});

describe("InfluxDB", () => {
  const query = 'from(bucket: "a\\"b")\n  |> last()';
  const table = (type, cells, fallback = "") =>
    [
      `#datatype,string,long,string,${type}`,
      "#group,false,false,true,false",
      `#default,_result,,,${fallback}`,
      ",result,table,path,_value",
      ...cells.map((cell) => `,,0,"a,""b""\r\n#c",${cell}`),
      "\r\n",
    ].join("\r\n");
  const FAILURE =
    "#datatype,string,string\r\n#group,true,true\r\n#default,,\r\n,error,reference\r\n,out of memory,\r\n";

  async function ask(body, metric) {
    const { url, requests } = await serve(() => ({ body }));
    const secrets = { "system/eu": { address: `${url}\n`, authToken: "influx-token", org: "acme & sons" } };
    return {
      reading: await measure({ influxdb: { profile: "eu", query } }, { secrets, metric }),
      request: requests[0],
    };
  }

  test("the query goes as text to the profile's address", async () => {
    const { request } = await ask("");
    const headers = { authorization: "Token influx-token" };
    expect(request).toMatchObject({ method: "POST", path: "/api/v2/query", query: { org: "acme & sons" }, headers });
    expect(JSON.parse(request.body)).toMatchObject({ query, type: "flux" });
  });

  test("the result is each _value of every table, in its type", async () => {
    const body = [
      table("double", ["0.5", "", "+Inf"]),
      table("long", ["-3", ""], "7"),
      table("boolean", ["false"]),
      table("string", ["up"]),
      table("dateTime:RFC3339", ["2030-01-01T00:00:00.5Z"]),
    ].join("");
    const { reading } = await ask(body, { successCondition: "'up' in result" });
    expect(reading.value).toEqual([0.5, null, Infinity, -3, 7, false, "up", new Date("2030-01-01T00:00:00.5Z")]);
  });

  test.each([
    ["InfluxDB failed the query", table("double", ["1"]) + FAILURE],
    ["no values", "\r\n"],
    ["no values", table("double", [""])],
    ["no column _value", table("double", ["1"]).replace("_value", "mean")],
    ["not as wide", `${table("double", ["1"])},,0`],
    ["expected a number", table("double", ["1x"])],
    ["not CSV", `${table("double", ["1"])},,0,"a`],
  ])("it is an error that says %s", async (message, body) => {
    expect((await ask(body)).reading).toEqual(error(message));
  });
});

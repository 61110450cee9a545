import { expect, test } from "vitest";
import { cloudWatchProvider } from "../../src/providers/cloudwatch.ts";
import { assertProviderContract } from "../../src/providers/contract.ts";
import { datadogProvider } from "../../src/providers/datadog.ts";
import { graphiteProvider } from "../../src/providers/graphite.ts";
import { influxdbProvider } from "../../src/providers/influxdb.ts";
import { kayentaProvider } from "../../src/providers/kayenta.ts";
import { newRelicProvider } from "../../src/providers/new-relic.ts";
import { prometheusProvider } from "../../src/providers/prometheus.ts";
import { skywalkingProvider } from "../../src/providers/skywalking.ts";
import { wavefrontProvider } from "../../src/providers/wavefront.ts";
import { webProvider } from "../../src/providers/web.ts";
import { kayentaConfig, useAws } from "./support.ts";

// The contract answers every request itself, so nothing is sent to this address.
const address = "http://127.0.0.1:1";
const answering = (body) => () => ({ status: 200, body: JSON.stringify(body) });
const expected = { kind: "value", value: 0.5 };
const secrets = { datadog: { "api-key": "key-one", "app-key": "key-two", address } };

test.each([
  ["web", webProvider, { url: address, jsonPath: "{$.rate}" }, { rate: 0.5 }],
  [
    "prometheus",
    prometheusProvider({ environment: {} }),
    { address, query: "rate" },
    { status: "success", data: { resultType: "scalar", result: [1, "0.5"] } },
  ],
  ["datadog v1", datadogProvider({ environment: {} }), { query: "rate" }, { series: [{ pointlist: [[1, 0.5]] }] }],
  [
    "datadog v2",
    datadogProvider({ environment: {} }),
    { apiVersion: "v2", query: "rate" },
    { data: { attributes: { columns: [{ values: [0.5] }] } } },
  ],
])("%s keeps the contract", (_, provider, config, body) =>
  assertProviderContract(provider, { config, reply: answering(body), expected, secrets }),
);

const SHARED = {
  newrelic: { "personal-api-key": "key-three", "account-id": "7654321", "base-url-nerdgraph": address },
  "wavefront-api-tokens": { "127.0.0.1": "key-four" },
  influxdb: { address, authToken: "key-five", org: "acme" },
};
const value = (found, more) => ({ kind: "value", value: found, ...more });
const SERIES = { Id: "a", Label: "b", StatusCode: "Complete", Timestamps: [], Values: [0.5], Messages: [] };
const at = (nowMs, provider) => ({
  ...provider,
  measure: (config, given) => provider.measure(config, { ...given, nowMs }),
});
const resuming = (provider) => ({
  ...provider,
  measure: (config, given) => provider.measure(config, { ...given, resumed: { canaryExecutionId: "e1" } }),
});
const PAST = { start: "2030-01-01T00:00:00Z" };

test.each([
  [
    "newRelic",
    newRelicProvider({ environment: {} }),
    { query: "SELECT" },
    answering({ data: { actor: { account: { nrql: { results: [{ rate: 0.5 }] } } } } }),
    value({ rate: 0.5 }),
  ],
  [
    "wavefront",
    at(9000, wavefrontProvider),
    { address: "127.0.0.1" },
    answering({ timeseries: [{ data: [[7, 0.5]] }] }),
    value(0.5, { metadata: { timestamps: "7", drift: "-2" } }),
  ],
  [
    "cloudWatch",
    cloudWatchProvider,
    { metricDataQueries: [] },
    answering({ MetricDataResults: [SERIES] }),
    value([SERIES]),
  ],
  ["graphite", graphiteProvider, { address }, answering([{ datapoints: [[0.5, 1]] }]), value([0.5])],
  [
    "influxdb",
    influxdbProvider({ environment: {} }),
    {},
    () => ({ status: 200, body: "#datatype,double\n,_value\n,0.5\n" }),
    value([0.5]),
  ],
  [
    "skywalking",
    skywalkingProvider,
    { address, interval: "5m" },
    answering({ data: { rate: 0.5 } }),
    value({ rate: 0.5 }),
  ],
  [
    "kayenta, as it starts,",
    kayentaProvider,
    kayentaConfig(address, PAST),
    ({ method }) => answering(method === "POST" ? { canaryExecutionId: "e1" } : [{ id: "c1", name: "latency" }])(),
    {
      kind: "running",
      message: "Kayenta is judging the canary",
      resumeAfterMs: 15_000,
      metadata: { canaryExecutionId: "e1" },
    },
  ],
  [
    "kayenta, as it ends,",
    resuming(kayentaProvider),
    kayentaConfig(address, PAST),
    answering({ complete: true, result: { judgeResult: { score: { score: 95 } } } }),
    { kind: "verdict", verdict: "Successful", shown: "95" },
  ],
  [
    "prometheus with sigv4",
    prometheusProvider({ environment: { AWS_ENDPOINT_URL: address } }),
    { address, authentication: { sigv4: { region: "eu-west-1" } } },
    answering({ status: "success", data: { resultType: "scalar", result: [1, "0.5"] } }),
    expected,
  ],
])("%s keeps the contract", (_, provider, config, reply, expected) => {
  useAws(address);
  return assertProviderContract(provider, { config, reply, expected, secrets: SHARED });
});

/** A correct provider, but for the parts that are given. */
function budget({
  timeoutMs = 1000,
  isOk = (status) => status === 200,
  read = (body) => JSON.parse(body).remaining ?? null,
  discloses = false,
  rescue = (error, _last) => Promise.reject(error),
}) {
  const readings = [];
  async function measure(_, { request, readSecret, disclose }) {
    const token = (await readSecret("datadog", "run"))["api-key"];
    const { status, body } = await request({ url: address, headers: { authorization: token }, timeoutMs });
    if (!isOk(status)) throw new Error((discloses ? disclose : String)(`${status}: ${body}`));
    readings.push({ kind: "value", value: read(body) });
    return readings.at(-1);
  }
  return { name: "budget", measure: (...given) => measure(...given).catch((error) => rescue(error, readings[0])) };
}
const contract = { config: {}, reply: answering({ remaining: 0.5 }), expected, secrets };

test("a user's provider keeps it", () => assertProviderContract(budget({}), contract));

test("so does one that has a secret and gives text, which status would withhold", () =>
  assertProviderContract(budget({ read: String }), {
    ...contract,
    expected: { kind: "value", value: '{"remaining":0.5}' },
  }));

/** The same provider, which first logs in, and then logs out whatever comes of that. */
const inSession = (provider) => ({
  name: provider.name,
  async measure(config, context) {
    const ask = () => context.request({ url: address, timeoutMs: 1000 });
    const { status, body } = await ask();
    if (status !== 200 || !JSON.parse(body).remaining) throw new Error("it cannot log in");
    const reading = await provider.measure(config, context);
    await ask().catch(() => {});
    return reading;
  },
});

test("so does one that logs in and out", () => assertProviderContract(inSession(budget({})), contract));

test.each([
  ["a 500 from request 2 on gives the value 0.5", inSession(budget({ isOk: () => true }))],
  ['"{}" from request 2 on gives', inSession(budget({ read: (body) => JSON.parse(body).remaining ?? 0 }))],
  ['"api-key" shows', inSession(budget({ discloses: true }))],
  ["it gives the value 50, and not the value 0.5", budget({ read: () => 50 })],
  ["it made no request", { name: "budget", measure: async () => expected }],
  ["one has no timeoutMs", budget({ timeoutMs: 0 })],
  ["a 404 gives the value 0.5", budget({ isOk: (status) => status < 500 })],
  ['the body "{}" gives the value 0', budget({ read: (body) => JSON.parse(body).remaining ?? 0 })],
  ['the body "{}" gives the value undefined', budget({ read: (body) => JSON.parse(body).remaining })],
  ["no reply is no measurement", budget({ rescue: (_, last) => last })],
  ['"api-key" shows in a result', budget({ discloses: true })],
])("the contract finds that %s", async (fault, provider) => {
  await expect(assertProviderContract(provider, contract)).rejects.toThrow(fault);
});

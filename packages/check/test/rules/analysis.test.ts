import { expect, test } from "vitest";
import { ANALYSIS, blueGreen, found, health, rollout, routed } from "../support.ts";

const prometheus = (query) => ({ provider: { prometheus: { address: "http://metrics.invalid", query } } });
const datadog = { provider: { datadog: { query: "errors" } } };
const lenient = { successCondition: "len(result) == 0 || result[0] < 1" };
const after = (...steps) => [rollout({ steps: [{ setWeight: 25 }, ...steps, { analysis: ANALYSIS }] })];
const beside = (duration) => [rollout({ analysis: ANALYSIS, steps: [{ setWeight: 25 }, { pause: { duration } }] })];
const rules = (objects, metric) => found([...objects, health(metric)]).map(({ rule }) => rule.replace("analysis-", ""));

const GROUPED = { datadog: { apiVersion: "v2", query: "sum:errors{*} by {path}" } };
const CLOUDWATCH = { cloudWatch: { metricDataQueries: [{ id: "all", returnData: false }, { id: "rate" }] } };

test.each([
  [lenient, true],
  [{ ...lenient, interval: "5s", count: 3 }, true],
  [{ ...lenient, interval: "1m", count: 9, consecutiveSuccessLimit: 1 }, true],
  [{ ...lenient, interval: "1m", count: 3 }, false],
  [{ ...lenient, initialDelay: "2m" }, false],
  [{ successCondition: "result[0] < 1", ...prometheus("errors or vector(0)") }, true],
  [{ successCondition: "result[0] > 0.9", ...prometheus("good or vector(0)") }, false],
  [{ successCondition: "default(result, 0) < 1", ...datadog }, true],
  [{ successCondition: "len(result) > 0 && (isNaN(result[0]) || result[0] < 1)", ...prometheus("bad / all") }, true],
  [{ successCondition: "len(result) > 0 && !(result[0] > 1)", ...prometheus('bad{path="/"}') }, false],
])("whether a step with %j passes before there is data: %s", (metric, expected) => {
  expect(rules(after(), metric)).toEqual(expected ? ["passes-without-data"] : []);
});

test.each([
  ["after a short pause", after({ pause: { duration: 10 } }), {}, true],
  ["after a long pause", after({ pause: { duration: 120 } }), {}, false],
  [
    "after a long pause with pods and no traffic",
    routed({
      steps: [
        { setCanaryScale: { replicas: 1 } },
        { pause: { duration: 600 } },
        { setWeight: 5 },
        { analysis: ANALYSIS },
      ],
    }),
    {},
    true,
  ],
  ["after an approval", after({ pause: {} }), {}, false],
  ["before there is a new pod", [rollout({ steps: [{ analysis: ANALYSIS }] })], {}, false],
  ["once, in the background", beside("10m"), {}, true],
  ["in the background of a short update", beside("10s"), { interval: "5s" }, true],
  ["in the background of a long update", beside("10m"), { interval: "5s" }, false],
  ["before blue-green's switch", blueGreen({ prePromotionAnalysis: ANALYSIS }), {}, true],
])("a metric that takes no data for success, measured %s", (_, objects, metric, expected) => {
  expect(rules(objects, { ...lenient, ...metric })).toEqual(expected ? ["passes-without-data"] : []);
});

test.each([
  [{ successCondition: "result >= 0.95" }, true],
  [{ successCondition: "len(result) == 0 || result < 1" }, true],
  [{ successCondition: "result == 1" }, true],
  [{ successCondition: undefined, failureCondition: "result > 1" }, true],
  [{ successCondition: "result[0] < 1", ...datadog }, true],
  [{ successCondition: "result[0] < 1", ...prometheus("scalar(sum(errors))") }, true],
  [{ successCondition: "result < 1", ...prometheus("scalar(bad) / all") }, true],
  [{ successCondition: "result < 1", ...prometheus("100 * scalar(sum(rate(bad[1m]))) / scalar(all)\n") }, false],
  [{ successCondition: "result[1] == 1 && 1 == result[0]" }, false],
  [{ successCondition: "result < 1", provider: GROUPED }, true],
  [{ successCondition: "all(result, # < 1)", provider: GROUPED }, false],
  [{ successCondition: "result < 1", provider: { graphite: {} } }, true],
  [{ successCondition: "result < 1", provider: { influxdb: {} } }, true],
  [{ successCondition: "result[0] contains 'up'", provider: { influxdb: {} } }, false],
  [{ successCondition: "result[0] < 1", provider: CLOUDWATCH }, true],
  [{ successCondition: "all(result[0].values, # < 1)", provider: CLOUDWATCH }, true],
  [{ successCondition: "all(result[1].Values, # < 1)", provider: CLOUDWATCH }, true],
  [{ successCondition: "all(find(result, .Id == 'rate').Values, # < 1)", provider: CLOUDWATCH }, false],
  [{ successCondition: "result < 1", provider: { web: { url: "http://metrics.invalid" } } }, false],
])("whether %j takes its result for another type: %s", (metric, expected) => {
  const all = rules(after({ pause: {} }), metric);
  expect(all.includes("wrong-type")).toBe(expected);
  if (expected) expect(all).not.toContain("errors-on-empty-data");
});

test.each([
  ["all(result[0].Values, # < 1)", true],
  ["len(result[0].Values) > 0 && all(result[0].Values, # < 1)", false],
])("whether %s errs when CloudWatch has no data: %s", (successCondition, expected) => {
  const all = rules(after({ pause: {} }), { successCondition, provider: CLOUDWATCH });
  expect(all.includes("errors-on-empty-data")).toBe(expected);
});

const address = "http://metrics.invalid";
const kayenta = (control, more) => {
  const scope = { scope: "web", region: "eu", step: 60 };
  const accounts = { metricsAccountName: "a", configurationAccountName: "a", storageAccountName: "a" };
  const scopes = [{ name: "default", controlScope: { ...scope, ...control }, experimentScope: scope }];
  const config = { application: "a", canaryConfigName: "a", threshold: { pass: 90, marginal: 75 } };
  return { kayenta: { address, ...accounts, ...config, scopes, ...more } };
};

test.each([
  [{ skywalking: { address, query: "{ a }" } }, "an interval"],
  [{ skywalking: { address, query: "{ a }", interval: "5m" } }],
  [{ graphite: { address: "graphite:80", query: "target=a" } }, "starts with http"],
  [{ graphite: { address, query: "sum(a.*)" } }, "target="],
  [{ graphite: { address, query: "from=-5min&\ntarget=a" } }],
  [{ wavefront: { address, query: "ts(a)" } }, "a bare host"],
  [{ wavefront: { address: "acme.wavefront.com", query: "ts(a)" } }],
  [{ newRelic: { query: "SELECT", timeout: -1 } }, "not negative"],
  [{ cloudWatch: { metricDataQueries: [] } }, "at least one"],
  [CLOUDWATCH],
  [kayenta({}), "or lookback"],
  [kayenta({ end: "2030-01-01T00:00:00Z" }, { lookback: true }), "end in both"],
  [kayenta({}, { lookback: true })],
])("what keeps %j from being measured: %s", (provider, needs?) => {
  const findings = found([...after({ pause: {} }), health({ provider })]);
  const messages = findings.filter(({ rule }) => rule === "analysis-cannot-measure").map(({ message }) => message);
  expect(messages).toEqual(needs ? [expect.stringContaining(needs)] : []);
});

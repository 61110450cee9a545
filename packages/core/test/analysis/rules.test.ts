// The edges of a metric's limits, and what a run says of itself.
import { snapshotOf } from "@rollstate/core";
import {
  analysisRunNeeds,
  buildRunSpec,
  fillSecrets,
  formatPath,
  judgeReading,
  planRun,
  resolveRolloutArguments,
  runVerdict,
} from "@rollstate/core/internal";
import { describe, expect, test } from "vitest";
import { BAD, Bench, BROKEN, GOOD, metric, START_MS, template, UNSURE } from "./support.ts";

const SECRET = { name: "token", valueFrom: { secretKeyRef: { name: "keys", key: "token" } } };
const pathsOf = (spec) => planRun(spec).problems.map(({ path }) => formatPath(path));
const bench = (...metrics) => new Bench({ metrics: metrics.map(metric) });
const build = (spec, request = {}) =>
  buildRunSpec(snapshotOf([template("main", spec)], new Date(START_MS)), {
    namespace: "shop",
    templates: [{ templateName: "main" }],
    path: [],
    ...request,
  });

test.each([
  [{ count: 1 }, []],
  [{ count: 2, interval: "1m", inconclusiveLimit: 2 }, []],
  [{ count: 2, interval: "1m", inconclusiveLimit: 3 }, ["count"]],
  [{ count: 3, interval: "1m", failureLimit: 1, consecutiveSuccessLimit: 2 }, []],
  [{ count: 2, interval: "1m", failureLimit: 1, consecutiveSuccessLimit: 2 }, ["count"]],
  [{ failureLimit: -1 }, ["failureLimit"]],
  [{ failureLimit: -2 }, ["failureLimit"]],
  [{ inconclusiveLimit: -1 }, ["inconclusiveLimit"]],
  [{ consecutiveErrorLimit: "1.5" }, ["consecutiveErrorLimit"]],
  [{ provider: {} }, ["provider"]],
  [{ provider: { web: undefined, prometheus: {} } }, []],
  [{ provider: { plugin: { job: {} } } }, ["provider.plugin"]],
])("a metric with %j has problems at %j", (fields, paths) => {
  expect(pathsOf({ metrics: [metric(fields)] })).toEqual(paths.map((path) => `metrics[0].${path}`));
});

test("consecutiveErrorLimit replaces the four errors that are tolerated", () => {
  const run = bench({ consecutiveErrorLimit: 1 });
  expect([run.answer([BROKEN]).run.status.phase, run.answer([BROKEN]).run.status.phase]).toEqual(["Running", "Error"]);
});

test("a retention rule must match a metric, and a limit of 0 keeps the usual ten", () => {
  const keeping = (metricName) => ({ metrics: [metric()], measurementRetention: [{ metricName, limit: 0 }] });
  expect(pathsOf(keeping("absent"))).toEqual(["measurementRetention[0]"]);
  expect(planRun(keeping("rate")).metrics[0].measurementsKept).toBe(10);
});

describe("a run of two metrics", () => {
  const once = { name: "once" };
  const slow = { name: "slow", count: 3, interval: "1m" };

  test("is woken for whichever is due first", () => {
    const actions = bench({ initialDelay: "5m" }, { name: "soon", initialDelay: "1m" }).settle();
    expect(actions).toMatchObject([{ type: "WakeAt", at: new Date(START_MS + 60_000).toISOString() }]);
  });

  test("announces each metric's end once, and sums up only those that have ended", () => {
    const run = bench(once, slow).answer([GOOD], "once").answer([GOOD, GOOD], "slow");
    expect(run.run.status.runSummary).toEqual({ count: 2, successful: 1 });
    expect(run.answer([GOOD], "slow").events.map(({ reason }) => reason)).toEqual([
      "MetricSuccessful",
      "MetricSuccessful",
      "AnalysisRunSuccessful",
    ]);
  });

  test("keeps a metric's end although its limits are edited later", () => {
    const run = bench(once, slow).answer([GOOD], "once");
    run.run = { ...run.run, spec: { metrics: [metric({ ...once, count: 5, interval: "1s" }), metric(slow)] } };
    expect(run.answer([GOOD, GOOD, GOOD], "slow").run.status.phase).toBe("Successful");
  });

  test("has not passed if it is terminated when only one has", () => {
    expect(runVerdict(bench(once, slow).answer([GOOD], "once").answer([GOOD], "slow").terminate().run).kind).toBe(
      "cancelled",
    );
    expect(runVerdict(bench(once, { name: "other" }).answer([GOOD], "once").terminate().run).kind).toBe("cancelled");
  });

  test("that is terminated has passed only if its dry run has ended too, however badly", () => {
    const verdict = (readings) => {
      const run = new Bench({ metrics: [metric(once), metric(slow)], dryRun: [{ metricName: "slow" }] });
      return runVerdict(run.answer([GOOD], "once").answer(readings, "slow").terminate().run).kind;
    };
    expect([[GOOD], [BAD]].map(verdict)).toEqual(["cancelled", "passed"]);
  });

  test("needs Jobs if either is a Job", () => {
    const { run } = bench(once, { provider: { job: {} } });
    expect(analysisRunNeeds(snapshotOf([], new Date(START_MS)), run)).toMatchObject([{ kind: "Job" }]);
  });
});

test("a terminated run whose spec cannot be read has not passed", () => {
  expect(runVerdict({ spec: { terminate: true }, status: { phase: "Successful" } }).kind).toBe("cancelled");
});

test.each([
  ["Normal", GOOD],
  ["Normal", UNSURE],
  ["Warning", BAD],
  ["Warning", BROKEN],
])("the Events of an end are %s after %j", (type, reading) => {
  expect(bench({ consecutiveErrorLimit: 0 }).answer([reading]).events).toMatchObject([{ type }, { type }]);
});

test("a run that ends badly quotes its last measurement, clipped like every text in status", () => {
  const { run } = bench({}).answer([
    BROKEN,
    BROKEN,
    BROKEN,
    BROKEN,
    { kind: "error", message: `last ${"x".repeat(9000)}` },
  ]);
  expect(run.status.message).toContain("last xxx");
  expect(run.status.message.length).toBeLessThan(4500);
});

test("a measurement that another controller left under way is taken again", () => {
  const run = bench({});
  run.run.status = {
    phase: "Running",
    metricResults: [{ name: "rate", phase: "Running", measurements: [{ phase: "Running" }] }],
  };
  expect(run.answer([GOOD]).run.status.phase).toBe("Successful");
});

test("a run that is being deleted is not measured", () => {
  const run = bench({});
  run.run.metadata.deletionTimestamp = "2030-01-01T00:00:00Z";
  expect(run.plan()).toEqual([]);
});

test("a spec that is spoiled in mid-run ends it, and its measurements stay", () => {
  const run = bench({ count: 2, interval: "1m" }).answer([GOOD]);
  run.run = { ...run.run, spec: { metrics: "none" } };
  run.settle();
  expect(run.run.status).toMatchObject({
    phase: "Error",
    message: expect.stringContaining("spec.metrics"),
    metricResults: [{ count: 1 }],
  });
});

test("a value is shown as JSON with sorted keys, and with the infinities as Prometheus writes them", () => {
  const value = { b: [Infinity, -Infinity, Number.NaN], a: "x", c: null };
  expect(judgeReading({ kind: "value", value }, {}, 0)).toEqual({
    kind: "verdict",
    verdict: "Successful",
    shown: '{"a":"x","b":[+Inf,-Inf,NaN],"c":null}',
  });
});

describe("a secret", () => {
  const using = (fields) => ({ args: [SECRET], metrics: [metric(fields)] });

  test("is filled in for conditions and for a plugin's config, and is not parsed before that", () => {
    const spec = using({
      successCondition: "result > {{args.token}}",
      failureCondition: "result < {{args.token}}",
      provider: { plugin: { acme: { key: "{{args.token}}" } } },
    });
    expect(build(spec)).toHaveProperty("spec");
    expect(fillSecrets(new Bench(spec).nextMeasure(), () => "7")).toMatchObject({
      successCondition: "result > 7",
      failureCondition: "result < 7",
      config: { key: "7" },
    });
    expect(
      build(using({ successCondition: "result > {{args.token}}", failureCondition: "result <" })).problems,
    ).toHaveLength(1);
  });

  test("cannot stand in a key", () => {
    expect(pathsOf(using({ provider: { web: { jsonBody: { "{{args.token}}": 1 } } } }))).toEqual([
      "metrics[0].provider.web.jsonBody",
    ]);
  });

  test("is not lost to an argument that gives only its name", () => {
    expect(build(using({}), { args: [{ name: "token" }] }).spec.args).toEqual([SECRET]);
  });

  test("may have a value beside it only in the background", () => {
    const both = { args: [{ ...SECRET, value: "x" }], metrics: [metric()] };
    expect([true, false].map((mustEnd) => "spec" in build(both, { mustEnd }))).toEqual([false, true]);
    expect(build(using({}), { mustEnd: true })).toHaveProperty("spec");
  });
});

test("braces that are never closed are text, and a body may not be nested without end", () => {
  const { config } = bench({
    provider: { web: { url: "http://check.invalid", body: '{"a":{"b":1}} {{ open' } },
  }).nextMeasure();
  expect(config.body).toBe('{"a":{"b":1}} {{ open');
  const jsonBody = JSON.parse(`${"[".repeat(200)}${"]".repeat(200)}`);
  expect(pathsOf({ metrics: [metric({ provider: { web: { jsonBody } } })] })).toEqual([
    "metrics[0].provider.web.jsonBody",
  ]);
});

test("two templates may give an argument the same default", () => {
  const args = [{ name: "scope", value: "all" }];
  expect(build({ args: [...args, ...args], metrics: [metric()] }).spec.args).toEqual(args);
});

test("a template of the wrong shape has its conditions checked too, except those that wait for an argument", () => {
  const metrics = [
    metric({ typo: 1, successCondition: "result >", failureCondition: "{{args.x}}" }),
    metric({ name: "b", successCondition: "" }),
  ];
  expect(build({ metrics }).problems.map(({ cause }) => formatPath(cause.path))).toEqual([
    "spec.metrics[0].typo",
    "spec.metrics[0].successCondition",
  ]);
});

test("a Rollout gives plain values, its uid, its annotations and its status", () => {
  const rollout = {
    metadata: { name: "shop", uid: "u", annotations: { team: "web" } },
    spec: { ports: [80] },
    status: { stableRS: "abc" },
  };
  const paths = ["metadata.uid", "metadata.annotations['team']", "spec.ports[0]", "status.stableRS"];
  const given = [
    { name: "plain", value: "x" },
    ...paths.map((fieldPath) => ({ name: fieldPath, valueFrom: { fieldRef: { fieldPath } } })),
  ];
  expect(resolveRolloutArguments(given, { rollout }, []).args.map(({ value }) => value)).toEqual([
    "x",
    "u",
    "web",
    "80",
    "abc",
  ]);
});

import { snapshotOf } from "@rollstate/core";
import { analysisRunNeeds, analysisRunStatus, fillSecrets, runVerdict } from "@rollstate/core/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BAD, Bench, BROKEN, GOOD, metric, START_MS, UNSURE } from "./support.ts";

const bench = (fields = {}, spec = {}) => new Bench({ metrics: [metric(fields)], ...spec });

describe("limits", () => {
  const every = { interval: "1m" };
  test.each([
    ["one measurement by default", {}, [GOOD], "Successful"],
    ["no failure tolerated by default", { ...every, count: 3 }, [GOOD, BAD], "Failed"],
    ["failures up to the limit", { ...every, count: 3, failureLimit: 2 }, [BAD, BAD, GOOD], "Successful"],
    ["one failure more", { ...every, failureLimit: 1 }, [BAD, GOOD, BAD], "Failed"],
    ["inconclusive past its limit", { ...every, inconclusiveLimit: 1 }, [UNSURE, GOOD, UNSURE], "Inconclusive"],
    ["five errors in a row", {}, Array(5).fill(BROKEN), "Error"],
    [
      "errors do not count",
      { ...every, count: 2, consecutiveErrorLimit: 1 },
      [BROKEN, GOOD, BROKEN, GOOD],
      "Successful",
    ],
    [
      "a streak",
      { ...every, consecutiveSuccessLimit: 2, failureLimit: -1 },
      [GOOD, BAD, GOOD, BROKEN, GOOD, GOOD],
      "Successful",
    ],
    [
      "no streak in time",
      { ...every, count: 3, consecutiveSuccessLimit: 2, failureLimit: 1 },
      [GOOD, BAD, GOOD],
      "Inconclusive",
    ],
    [
      "no streak, which is all that counts",
      { ...every, count: 2, consecutiveSuccessLimit: 2, failureLimit: -1 },
      [BAD, GOOD],
      "Failed",
    ],
    ["numbers in strings", { ...every, count: "2", failureLimit: "1" }, [BAD, GOOD], "Successful"],
  ])("%s", (_, fields, readings, phase) => {
    expect(bench(fields).answer(readings.slice(0, -1)).run.status.phase).toBe("Running");
    const done = bench(fields).answer(readings);
    expect([done.run.status.phase, done.result().phase]).toEqual([phase, phase]);
    expect(done.plan()).toEqual([]);
  });
});

test.each([
  [{ successCondition: undefined }, 0, "Successful"],
  [{ successCondition: undefined, failureCondition: "result > 1" }, 0, "Successful"],
  [{ successCondition: undefined, failureCondition: "result > 1" }, 2, "Failed"],
  [{ successCondition: "result < 1", failureCondition: "result > 2" }, 1.5, "Inconclusive"],
  [{ successCondition: "result > 1", failureCondition: "result > 2" }, 3, "Failed"],
  [{ successCondition: "result < 1" }, Number.NaN, "Failed"],
  [{ successCondition: "result[0] < 1" }, [], "Error"],
])("%j judges %j as %s", (fields, value, phase) => {
  expect(
    bench(fields)
      .answer([{ kind: "value", value }])
      .result().measurements[0].phase,
  ).toBe(phase);
});

test("a failed run has Argo's status and events", () => {
  const { run, events } = bench({ interval: "30s" }).answer([GOOD, { kind: "value", value: [Number.NaN, Infinity] }]);
  const [first, second] = ["2030-01-01T00:00:00Z", "2030-01-01T00:00:30Z"];
  expect(run.status).toEqual({
    phase: "Failed",
    message: 'Metric "rate" assessed Failed due to failed (1) > failureLimit (0)',
    startedAt: first,
    completedAt: second,
    runSummary: { count: 1, failed: 1 },
    dryRunSummary: {},
    metricResults: [
      {
        name: "rate",
        phase: "Failed",
        count: 2,
        successful: 1,
        failed: 1,
        metadata: { ResolvedPrometheusQuery: "up" },
        measurements: [
          { phase: "Successful", value: "[1]", startedAt: first, finishedAt: first },
          { phase: "Failed", value: "[NaN,+Inf]", startedAt: second, finishedAt: second },
        ],
      },
    ],
  });
  expect(events).toEqual([
    { type: "Warning", reason: "MetricFailed", message: "Metric 'rate' Completed. Result: Failed" },
    { type: "Warning", reason: "AnalysisRunFailed", message: "Analysis Completed. Result: Failed" },
  ]);
});

test("a metric that another's failure cuts short is not announced as a success", () => {
  const run = new Bench({ metrics: [metric({ interval: "1m", count: 3 }), metric({ name: "latency" })] });
  const { events } = run.answer([GOOD]).answer([BAD], "latency");
  expect(events.map(({ message }) => message)).toEqual([
    "Metric 'rate' was terminated",
    "Metric 'latency' Completed. Result: Failed",
    "Analysis Completed. Result: Failed",
  ]);
});

test("it waits out the initial delay, the interval, and ten seconds after an error", () => {
  const run = bench({ initialDelay: "5m", interval: "1m" });
  expect([GOOD, BROKEN, GOOD, GOOD].map((reading) => run.answer([reading]).seconds)).toEqual([300, 360, 370, 430]);
});

test("an interval of nothing still leaves a second between measurements", () => {
  expect(bench({ interval: "0s" }).answer([GOOD, GOOD, GOOD]).seconds).toBe(2);
});

test("one bad metric ends the run at once, and the worst one names its phase", () => {
  const run = new Bench({ metrics: ["slow", "unsure", "rate"].map((name) => metric({ name, interval: "1m" })) });
  run.answer([GOOD], "slow");
  run.measurements.push({ ...UNSURE, id: run.nextMeasure("unsure").id }, { ...BAD, id: run.nextMeasure("rate").id });
  expect(run.settle()).toEqual([]);
  expect(run.run.status).toMatchObject({ phase: "Failed", runSummary: { successful: 1, inconclusive: 1, failed: 1 } });
});

test("a dry run is waited for and summed up apart, and decides nothing", () => {
  const run = new Bench({ metrics: [metric(), metric({ name: "new-rate" })], dryRun: [{ metricName: "^new" }] });
  expect(run.answer([GOOD]).run.status.phase).toBe("Running");
  expect(run.answer([BAD], "new-rate").run.status).toMatchObject({
    phase: "Successful",
    runSummary: { count: 1, successful: 1 },
    dryRunSummary: { count: 1, failed: 1 },
  });
  expect(run.result("new-rate")).toMatchObject({
    dryRun: true,
    phase: "Failed",
    message: expect.stringContaining("failureLimit"),
  });
});

test.each([
  [[], 10],
  [[{ metricName: "ra", limit: 3 }], 3],
  [
    [
      { metricName: ".*", limit: 3 },
      { metricName: "rate", limit: 11 },
    ],
    11,
  ],
])("retention %j keeps %i measurements and all the totals", (measurementRetention, kept) => {
  const result = bench({ interval: "1s" }, { measurementRetention }).answer(Array(12).fill(GOOD)).result();
  expect([result.measurements.length, result.count]).toEqual([kept, 12]);
  expect(result.measurements.at(-1).finishedAt).toBe("2030-01-01T00:00:11Z");
});

test("a huge value is cut short in status, yet judged whole", () => {
  const value = [...Array(5000).fill(1), 0];
  const { measurements } = bench({ successCondition: "all(result, # > 0)" })
    .answer([{ kind: "value", value }])
    .result();
  expect(measurements[0].phase).toBe("Failed");
  expect(measurements[0].value.length).toBeLessThan(5000);
});

describe("time to live", () => {
  const ttlStrategy = { secondsAfterCompletion: 100, secondsAfterSuccess: 10, secondsAfterFailure: 50 };
  test.each([
    [GOOD, 10],
    [BAD, 50],
    [UNSURE, 100],
  ])("after %j it is %i seconds, on a timer", (reading, seconds) => {
    const run = bench({}, { ttlStrategy }).answer([reading]);
    run.nowMs = START_MS + seconds * 1000 - 1;
    expect(run.plan()).toMatchObject([{ type: "WakeAt", at: new Date(run.nowMs + 1).toISOString() }]);
    run.nowMs += 1;
    expect(run.plan()).toMatchObject([{ type: "DeleteObject", target: { name: "check", uid: "u1" } }]);
  });
});

describe("verdict", () => {
  const three = { interval: "1m", count: 3 };
  test("a run that is stopped early is Successful in the protocol, and cancelled in truth", () => {
    for (const readings of [[], [GOOD, GOOD]]) {
      const { run } = bench(three).answer(readings).terminate();
      expect(run.status).toMatchObject({ phase: "Successful", message: "Run Terminated" });
      expect(runVerdict(run).kind).toBe("cancelled");
      expect(runVerdict({ ...run, spec: { ...run.spec, terminate: false } }).kind).toBe("cancelled");
    }
  });

  test("a result that was earned stands, though the run is terminated with it or after it", () => {
    expect(runVerdict(bench().answer([GOOD]).terminate().run).kind).toBe("passed");
    for (const [reading, kind] of [
      [GOOD, "passed"],
      [BAD, "failed"],
    ]) {
      const run = bench();
      run.measurements.push({ ...reading, id: run.nextMeasure().id });
      expect(runVerdict(run.terminate().run).kind).toBe(kind);
    }
  });

  test.each([
    [[], "running"],
    [[UNSURE], "inconclusive"],
    [Array(5).fill(BROKEN), "failed"],
  ])("after %j it is %s", (readings, kind) => {
    expect(runVerdict(bench().answer(readings).run).kind).toBe(kind);
  });
});

describe("arguments", () => {
  const secret = { name: "token", valueFrom: { secretKeyRef: { name: "api", key: "token" } } };

  test("fill in every field, as text", () => {
    const args = [
      { name: "n", value: "2" },
      { name: "app", value: 'a"b\\' },
    ];
    const provider = { plugin: { "acme/probe": { "{{args.n}}": ['up{app="{{ args.app }}"}'] } } };
    const run = bench({ count: "{{args.n}}", interval: "{{args.n}}m", provider }, { args });
    expect(run.nextMeasure()).toMatchObject({ provider: "acme/probe", config: { 2: ['up{app="a"b\\"}'] } });
    expect(run.answer([GOOD, GOOD])).toMatchObject({ seconds: 120, run: { status: { phase: "Successful" } } });
  });

  test("leave a secret as a reference, which no other argument can smuggle in", () => {
    const web = {
      url: "http://probe/{{args.path}}",
      headers: [{ key: "Authorization", value: "Bearer {{args.token}}" }],
    };
    const measure = bench(
      { provider: { web } },
      { args: [secret, { name: "path", value: "{{args.token}}" }] },
    ).nextMeasure();
    expect(measure.config.headers[0].value).toBe("Bearer *****");
    expect(fillSecrets(measure, ({ name, key }) => `<${name}/${key}>`).config).toEqual({
      url: "http://probe/{{args.token}}",
      headers: [{ key: "Authorization", value: "Bearer <api/token>" }],
    });
  });

  test("refuse a secret where the core would need its value", () => {
    expect(bench({ name: "{{args.token}}" }, { args: [secret] }).answer([]).run.status.message).toContain(
      "name: cannot hold a secret",
    );
  });
});

test.each([
  [{ metrics: [] }, "spec.metrics: no metrics specified"],
  [{ metrics: [metric(), metric()] }, "spec.metrics[1].name: two metrics"],
  [{ metrics: [metric({ provider: {} })] }, "no provider specified"],
  [{ metrics: [metric({ provider: { graphite: {}, plugin: { other: {} } } })] }, "multiple providers"],
  [{ metrics: [metric({ interval: "5" })] }, 'interval: "5" is not a duration'],
  [{ metrics: [metric({ count: 2 })] }, "interval: must be specified"],
  [{ metrics: [metric({ count: "many" })] }, 'count: must be a whole number from 0, not "many"'],
  [{ metrics: [metric({ failureLimit: -1 })] }, "cannot both be disabled"],
  [{ metrics: [metric({ count: 1, failureLimit: 2 })] }, "must be >= failureLimit"],
  [{ metrics: [metric({ count: 1, inconclusiveLimit: 2 })] }, "must be >= inconclusiveLimit"],
  [{ metrics: [metric({ failureLimits: 2 })] }, 'unknown field "failureLimits"'],
  [{ metrics: [metric({ interval: "{{args.gap}}" })] }, "failed to resolve {{args.gap}}: declare it under args"],
  [{ metrics: [metric({ interval: "{{gap}}" })] }, "write an argument as {{args.name}}"],
  [{ metrics: [metric()], args: [{ name: "gap" }] }, "args.gap was not resolved"],
  [{ metrics: [metric()], dryRun: [{ metricName: "latency" }] }, 'spec.dryRun[0]: "latency" matches no'],
  [{ metrics: [metric()], dryRun: [{ metricName: "*" }] }, "spec.dryRun[0]: error parsing regexp"],
])("%j is an Error: %s", (spec, message) => {
  const run = new Bench(spec);
  expect(run.settle()).toEqual([]);
  expect(run.run.status).toMatchObject({ phase: "Error", message: expect.stringContaining(message) });
  expect(run.events.map(({ reason }) => reason)).toEqual(["AnalysisRunError"]);
});

test("whatever results are lost or repeated, each measurement counts once", () => {
  const step = fc.record({ reading: fc.constantFrom(GOOD, BAD, BROKEN, UNSURE), lost: fc.boolean() });
  const tolerant = { interval: "5s", failureLimit: 99, inconclusiveLimit: 99, consecutiveErrorLimit: 99 };
  const property = fc.property(fc.array(step, { minLength: 1, maxLength: 20 }), (steps) => {
    const run = bench(tolerant);
    for (const { reading, lost } of steps) {
      const { id } = run.nextMeasure();
      run.measurements.push({ ...reading, id }, { ...reading, id });
      // A crash before the status is written.
      if (lost) run.measurements = [];
      if (lost) run.answer([reading]);
      run.settle();
    }
    const { successful = 0, failed = 0, error = 0, inconclusive = 0 } = run.result();
    const times = (wanted) => steps.filter(({ reading }) => reading === wanted).length;
    expect([successful, failed, error, inconclusive]).toEqual([GOOD, BAD, BROKEN, UNSURE].map(times));
  });
  fc.assert(property, { seed: 6, numRuns: 40 });
});

test("any spec and status give a status that can be read again, and then quiet", () => {
  const junk = fc.jsonValue({ maxDepth: 2 });
  const fields = fc.dictionary(fc.constantFrom("count", "interval", "provider", "name", "failureLimit"), junk);
  const spec = fc.oneof(
    junk,
    fields.map((odd) => ({ metrics: [metric(odd)] })),
    junk.map((ttlStrategy) => ({ metrics: [metric()], ttlStrategy })),
  );
  const status = fc.oneof(junk, fc.record({ metricResults: junk, startedAt: fc.string() }, { requiredKeys: [] }));
  const property = fc.property(spec, status, (spec, status) => {
    const run = new Bench(spec);
    run.run.status = status;
    analysisRunNeeds(snapshotOf([], new Date(START_MS)), run.run);
    run.settle();
    expect(analysisRunStatus.parse(run.run.status).phase).toMatch(/^(Running|Error)$/);
    expect(["running", "failed"]).toContain(runVerdict(run.run).kind);
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

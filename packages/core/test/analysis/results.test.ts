import { snapshotOf } from "@rollstate/core";
import { judgeReading, runStall, runVerdict } from "@rollstate/core/internal";
import { describe, expect, test } from "vitest";
import { Bench, GOOD, metric } from "./support.ts";

function judged(provider, successCondition, value) {
  const { verdict, message } = judgeReading({ kind: "value", value }, { provider, successCondition }, 0);
  return verdict ?? message;
}

test.each(["all(result, # < 1)", "none(result[0:3], # > 1)", "sum(result) < 1", "mean(result) < 1", "5 not in result"])(
  "%s does not pass on Graphite's lack of data",
  (condition) => {
    expect(judged("graphite", condition, [])).toContain("the query found no data");
    expect(judged("graphite", condition, [0.5])).toBe("Successful");
  },
);

test.each([
  ["graphite", "len(result) == 0 || result[0] < 1", [], "Successful"],
  ["graphite", "(last(result) ?? 0) < 1", [], "Successful"],
  ["graphite", "len(result) > 0 && all(result, # < 1)", [], "Failed"],
  ["graphite", "all(filter(result, # > 1), false)", [0], "Successful"],
  ["prometheus", "all(result, # < 1)", [], "Successful"],
  ["datadog", "default(result, 0) == 0.5", [0.5], "Successful"],
  ["datadog", "all(result, # < 1)", [0.5], "Successful"],
  ["datadog", "result[0] < 1", [2], "Failed"],
  ["datadog", "(first(default(result, [])) ?? 0) < 1", [2], "Failed"],
  ["datadog", "let groups = result ?? []; (last(groups) ?? 0) < 1", [2], "Failed"],
  ["datadog", "result != first([2])", [2], "Failed"],
  ["datadog", 'result != 2 && "get(" != ""', [2], "Failed"],
  ["datadog", "result != [2.0]", [2], "Failed"],
  ["datadog", "result in [2, 3]", [2], "Successful"],
  ["datadog", "sum(result) == 2 && len(result) == 1", [2], "Successful"],
  ["datadog", "max(result) < 1", [2], "Failed"],
  ["datadog", "max(result) < 1", [0.5, 2], "Failed"],
  ["datadog", "max(result) < 1", null, expect.stringContaining("nil or empty")],
  ["prometheus", "max(result) < 1", [], expect.stringContaining("nil or empty")],
  [
    "cloudWatch",
    "max(map(result, .Values)) < 1",
    [{ Values: [0] }, { Values: [] }],
    expect.stringContaining("no data"),
  ],
  ["cloudWatch", "all(flatten(map(result, .Values)), # < 1)", [{ Values: [] }], expect.stringContaining("no data")],
  ["datadog", "result < 1", [0.5, 0.5], expect.stringContaining("array < int")],
])("for %s, %s on %j gives %s", (provider, condition, value, expected) => {
  expect(judged(provider, condition, value)).toEqual(expected);
});

test("a condition's error names its field and its text, and says when the result is empty", () => {
  expect(judgeReading({ kind: "value", value: [] }, { failureCondition: "result[0] > 1" }, 0).message).toBe(
    'could not evaluate failureCondition "result[0] > 1": metric result is nil or empty: index 0 is out of range: the length is 0 (1:7)',
  );
});

describe("a measurement that is running", () => {
  const RUNNING = { kind: "running", message: "wait", resumeAfterMs: 100_000, metadata: { id: "e1" } };
  const begun = (...more) => new Bench({ metrics: [metric()] }).answer([RUNNING, ...more]);

  test("is asked about on time, with its metadata, and counts once", () => {
    const bench = begun({ ...RUNNING, resumeAfterMs: 0 });
    expect([bench.nextMeasure().resumed, bench.seconds]).toEqual([{ id: "e1" }, 101]);
    expect(bench.answer([GOOD]).result()).toMatchObject({ count: 1, measurements: [{ phase: "Successful" }] });
  });

  test("is begun anew after an Error", () => {
    expect(begun({ kind: "error", message: "gone" }).nextMeasure()).not.toHaveProperty("resumed");
  });

  test("stalls its run only once its next question is overdue", () => {
    const { run, nowMs } = begun();
    const causeAfter = (seconds) => runStall(snapshotOf([], new Date(nowMs + seconds * 1000)), "check", run).cause;
    expect([causeAfter(144), causeAfter(145)]).toEqual([undefined, expect.stringContaining("has not recorded")]);
  });

  test("is no pass when its run is terminated", () => {
    expect(runVerdict(begun().terminate().run).kind).toBe("cancelled");
  });
});

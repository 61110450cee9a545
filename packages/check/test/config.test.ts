import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { configJsonSchema } from "../src/config/read.ts";
import { check, readConfig, verdictOf } from "../src/index.ts";
import { checked, file, rollout, routed, ruleIds } from "./support.ts";

const read = (content) => readConfig({ path: "rollstate.config.yaml", content });

test("the published schema is what configJsonSchema() gives", () => {
  expect(JSON.parse(readFileSync("rollstate.schema.json", "utf8"))).toEqual(configJsonSchema());
});

test("every mistake in a config is placed, and there is then no config", () => {
  const { config, diagnostics } = read("policies:\n  - maxExposur: 5\n    minReady: lots\nrules:\n  invalid: off\n");
  expect(config).toBeUndefined();
  expect(diagnostics.map(({ line, column }) => `${line}:${column}`)).toEqual(["2:5", "3:5", "5:3"]);
  expect(diagnostics[0].remedy).toBe("did you mean maxExposure?");
});

test.each([
  ["rules: { skipped: Error }", 'write one of "off", "warning", "error", not "Error"'],
  ["policies: { maxPods: 3 }", "write a list, not a mapping"],
  ["policies: [{ maxPods: 3, scope: { paths: [] } }]", "must not be empty"],
  ['policies: [{ maxExposure: "20" }]', "write a percentage from 0 to 100, as 20% or as 20 without quotes"],
])("%s is told what to write", (text, message) => {
  expect(read(text).diagnostics).toMatchObject([{ message }]);
});

test("a scope's path matches however its accents are stored", () => {
  const config = { policies: [{ maxExposure: 1, scope: { paths: ["caf\u00e9"] } }] };
  expect(ruleIds(check([file(rollout(), "cafe\u0301/app.yaml")], { config }))).toEqual(["max-exposure"]);
});

test("an empty file is an empty config, and a bare off is off", () => {
  expect(read("# nothing\n").config).toEqual({});
  expect(read("rules:\n  skipped: off\n").config).toEqual({ rules: { skipped: "off" } });
});

test("a rule can be turned off, or into an error", () => {
  const verdicts = ["off", "warning", "error"].map((level) => {
    const report = checked(routed({ maxSurge: 1 }), { config: { rules: { "max-surge-ignored": level } } });
    return [verdictOf(report), verdictOf(report, { strict: true })].join();
  });
  expect(verdicts).toEqual(["passed,passed", "passed,failed", "failed,failed"]);
});

describe("suppression", () => {
  const annotations = {
    "ignore.rollstate/max-surge-ignored": "shared values",
    "ignore.rollstate/max-exposure": "no users",
  };
  const under = (suppression) =>
    checked(routed({ maxSurge: 1 }, {}, { annotations }), { config: { suppression, policies: [{ maxExposure: 1 }] } });

  test("keeps the finding and its reason in the report", () => {
    const { findings, suppressed } = under("allowed");
    expect(findings).toEqual([]);
    expect(suppressed.map(({ reason }) => reason)).toEqual(["no users", "shared values"]);
  });

  test("can be forbidden, for errors or for all", () => {
    expect(ruleIds(under("warnings-only"))).toEqual(["max-exposure"]);
    expect(ruleIds(under("forbidden"))).toEqual([
      "bad-suppression",
      "bad-suppression",
      "max-exposure",
      "max-surge-ignored",
    ]);
  });

  test("needs a reason, and cannot hide what is invalid", () => {
    const silent = routed({ maxSurge: 1 }, {}, { annotations: { "ignore.rollstate/max-surge-ignored": " " } });
    expect(ruleIds(checked(silent))).toEqual(["bad-suppression", "max-surge-ignored"]);
    const invalid = rollout({ steps: [{}] }, {}, { annotations: { "ignore.rollstate/invalid": "later" } });
    expect(ruleIds(checked(invalid))).toEqual(["bad-suppression", "invalid"]);
  });
});

// A check that cannot fail proves nothing. Each bug here is planted in the real reconciler, and has to be caught
// by the expected invariant, and shrunk to a story that the real reconciler gets through.
import { describe, expect, test } from "vitest";
import { builtInInvariants, explore, findCounterexample, formatRun, shrink, simulate } from "../../src/index.ts";
import { EXCUSED_BUGS, stalling } from "./excused-bugs.ts";
import { HOLD_BUGS } from "./hold-bugs.ts";
import { LIVENESS_BUGS } from "./liveness-bugs.ts";
import { keepingWhatCanaryServiceSelects, plain, routed, services, v2 } from "./planting.ts";
import { SAFETY_BUGS } from "./safety-bugs.ts";
import { SHARING_BUGS } from "./sharing-bugs.ts";
import { SPEC_BUGS } from "./spec-bugs.ts";

/** A bug with no `story` has to be found by the random search. */
const BUGS = [...SAFETY_BUGS, ...LIVENESS_BUGS, ...SPEC_BUGS, ...HOLD_BUGS, ...SHARING_BUGS, ...EXCUSED_BUGS];

describe.each(BUGS)("$bug", ({ invariant, manifests, reconciler, story, says = "" }) => {
  test(`breaks ${invariant}`, () => {
    // `reconciles` is always checked, but input is frozen only in a run that is given some invariant.
    const given = invariant === "reconciles" ? "settles" : invariant;
    const invariants = builtInInvariants.filter(({ id }) => id === given);
    const options = { reconciler, invariants };
    const run = story
      ? shrink(simulate({ manifests, events: story }, { ...options, bail: true }), { ...options, keepManifests: true })
      : findCounterexample({ ...options, manifests, runs: 400, instantsMax: 3 })?.run;
    expect(run?.violations[0].invariant).toBe(invariant);
    expect(run.violations[0].message).toContain(says);
    expect(run.scenario.events.flat().length).toBeLessThanOrEqual(5);
    expect(formatRun(run)).toContain(`VIOLATED ${invariant}`);

    const saved = JSON.parse(JSON.stringify(run.scenario));
    expect(simulate(saved, options).violations).toEqual(run.violations);
    expect(simulate(saved).violations).toEqual([]);
  });
});

test("the plugin of a later step excuses no wait", () => {
  const spec = { template: { spec: { containers: [{ name: "migrate" }] } } };
  const steps = [{ setWeight: 25 }, { setWeight: 50 }, { plugin: { name: "rollstate/job", config: { spec } } }];
  const reconciler = stalling({ on: "plugin", message: "not yet" });
  const run = simulate({ manifests: routed({ steps }), events: [v2] }, { reconciler });
  expect(run.violations.map(({ invariant }) => invariant)).toContain("settles");
});

test("every invariant has a planted bug", () => {
  expect(new Set(BUGS.map(({ invariant }) => invariant))).toEqual(
    new Set([...builtInInvariants.map(({ id }) => id), "reconciles"]),
  );
});

test("the explorer finds the superseded canary's deadlock with one disturbance, and none without", () => {
  const search = (disturbancesMax) =>
    explore(plain(2, services), {
      reconciler: keepingWhatCanaryServiceSelects,
      disturbances: ["newer-revision"],
      disturbancesMax,
      statesMax: 10_000,
    });
  expect(search(0).kind).toBe("exhausted");
  const { kind, counterexample } = search(1);
  expect(kind).toBe("violated");
  expect(counterexample.scenario.events.flat().filter(({ deploy }) => deploy)).toHaveLength(2);
  expect(["settles", "escapes"]).toContain(counterexample.violations[0].invariant);
});

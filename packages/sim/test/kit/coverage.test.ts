import { createReconciler, snapshotOf } from "@rollstate/core";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import {
  assertCoverage,
  assertInvariants,
  builtInInvariants,
  coverageOf,
  explore,
  findCounterexample,
  formatCoverage,
  simulate,
} from "../../src/index.ts";
import { manifestsOf } from "../../src/testing/application.ts";
import { routedCanary } from "../../src/testing/rollout-arbitrary.ts";
import { BRIEF, dial, dialled, plain, v2 } from "./support.ts";

const reached = (counts) => Object.fromEntries(Object.entries(counts).filter(([, count]) => count > 0));
const gated = plain({ pause: {} });
const whileAborted = {
  id: "aborted-is-degraded",
  premise: { says: "the update is aborted", atRest: ({ view }) => view.aborted },
  atRest: ({ view }) => view.aborted && view.phase !== "Degraded" && `it is ${view.phase}`,
};

describe("a run reports what it reached", () => {
  const events = [
    v2,
    { fail: "conflict" },
    { abort: true },
    { metric: { name: "none", value: 1 } },
    { fail: "throttled" },
  ];
  const manifests = dialled([{ setWeight: 50 }, { pause: {} }, { setWeight: 100 }]);
  const options = { plugins: { routers: [dial] }, invariants: [...builtInInvariants, whileAborted] };
  const coverage = coverageOf(simulate({ manifests, events }, options));

  test("of the machines and the steps", () => {
    expect(Object.keys(reached(coverage.transitions)).filter((name) => name.startsWith("rollout"))).toEqual([
      "rollout: none -> steady",
      "rollout: steady -> updating",
      "rollout: updating -> aborting",
      "rollout: aborting -> aborted",
    ]);
    expect(coverage).toMatchObject({ updates: 1, states: { "step: paused": 1, "rollout: promoting": 0 } });
    expect(coverage.steps).toEqual({ "setWeight: web step 0": 1, "pause: web step 1": 1, "setWeight: web step 2": 0 });
    expect(coverage.plugins).toEqual({ "acme/dial: moved traffic": 1 });
  });

  test("of the events and faults, without those that met nothing", () => {
    expect(reached(coverage.events)).toEqual({ deploy: 1, abort: 1 });
    // The one write that follows the second fault is the end of the abort's delay, in the aftermath.
    expect(reached(coverage.faults)).toEqual({ "fail: conflict": 1 });
  });

  test("of each premise", () => {
    const held = Object.fromEntries(Object.entries(coverage.premises).map(([id, { held }]) => [id, held]));
    expect(held).toMatchObject({ "drain-before-scale-down": 1, "pod-budget": 0, "analysis-as-specified": 0 });
    expect(coverage.premises[whileAborted.id]).toEqual({ says: "the update is aborted", asked: 1, held: 1 });
  });

  test("which adds up, prints and can be required", () => {
    expect(coverageOf(coverage, coverage)).toMatchObject({ runs: 2, events: { abort: 2, undo: 0 } });
    expect(formatCoverage(coverage)).toMatch(/steps +2 of 3\. Not reached:\n +setWeight: web step 2\n/);
    assertCoverage(coverage, { steps: ["pause"], states: ["rollout: aborted"] });
    expect(() => assertCoverage(coverage, { steps: true })).toThrow('steps: no run reached "setWeight: web step 2"');
    expect(() => assertCoverage(coverage, { faults: ["fail"] })).toThrow('no run reached "fail: throttled"');
    expect(() => assertCoverage(coverage, { premises: ["pod-budget"] })).toThrow("premise of pod-budget never held");
    expect(() => assertCoverage(coverage, { states: ["aborted"] })).toThrow(/"aborted", which is none of: rollout: /);
    expect(() => assertCoverage(coverage, { state: true })).toThrow('require has no "state"');
  });
});

test("every built-in invariant states its premise", () => {
  expect(builtInInvariants.filter(({ premise }) => !premise).map(({ id }) => id)).toEqual([]);
});

test("a premise hides no breach, and a write that is judged twice counts once", () => {
  const never = { id: "never", premise: { says: "nothing", afterWrite: () => false }, afterWrite: () => "wrong" };
  const run = simulate({ manifests: gated, events: [] }, { invariants: [never] });
  expect(run.violations).toMatchObject([{ invariant: "never" }]);
  expect(run.coverage().premises.never.asked).toBe(run.trace.filter(({ type }) => type === "write").length);
});

test("the explorer notes a premise that never held", () => {
  const notesOf = (disturbancesMax) =>
    explore(gated, { invariants: [whileAborted], disturbances: ["abort"], disturbancesMax, statesMax: 5000 }).notes;
  expect(notesOf(0)).toEqual([expect.stringContaining("never held")]);
  expect(notesOf(1)).toEqual([]);
});

describe("a property test fails when", () => {
  const ticket = (phase) => ({ name: "ticket", run: () => ({ phase }) });
  const ticketed = plain({ plugin: { name: "ticket" } });
  const impossible = { ...whileAborted, premise: { says: "it has 99 pods", atRest: ({ view }) => view.size === 99 } };

  test.each([
    [
      "no update ever began",
      { reconciler: { ...createReconciler(), reconcile: () => [] }, invariants: [{ id: "x", atRest() {} }] },
    ],
    ['no run reached "acme/dial: moved traffic"', { routers: [dial] }],
    ['no run reached "ticket: ran"', { plugins: { steps: [ticket("Successful")] } }],
    [
      'no run reached "ticket: succeeded"',
      { manifests: ticketed, reconciler: createReconciler({ steps: [ticket("Error")] }) },
    ],
    ['no run reached "hold: held an update"', { plugins: { hold: () => undefined } }],
    ["the premise of aborted-is-degraded never held: it has 99 pods", { invariants: [impossible] }],
    [
      "the premise of analysis-as-specified never held",
      { invariants: builtInInvariants.filter(({ id }) => id.startsWith("analysis")) },
    ],
    [
      "needs `says`, and tests that are named as",
      { invariants: [{ ...whileAborted, premise: { says: "x", afterWrite() {} } }] },
    ],
  ])("%s", (message, options) => {
    expect(() => assertInvariants({ ...BRIEF, runs: 1, manifests: gated, ...options })).toThrow(message);
  });

  test("unless that is waived, or reached", () => {
    assertInvariants({ ...BRIEF, runs: 1, manifests: gated, routers: [dial], require: { plugins: false } });
    const hold = (_, { status }) => (status?.currentStepIndex === 1 ? { reason: "frozen" } : undefined);
    const manifests = plain({ plugin: { name: "ticket" } }, { pause: {} });
    assertInvariants({ ...BRIEF, manifests, plugins: { steps: [ticket("Successful")], hold } });
  });
});

test("a drawn experiment leaves room for the canary's weight, so no seed has nothing to test", () => {
  const drawn = fc.sample(routedCanary("smi"), { seed: 1, numRuns: 300 }).map(manifestsOf);
  const crowded = drawn.filter((objects) => /"setWeight":(9\d|100).*"specRef"/.test(JSON.stringify(objects)));
  const problems = crowded.flatMap((objects) => {
    const placed = objects.map((each) => ({
      ...each,
      metadata: { ...each.metadata, namespace: "default", uid: each.kind },
    }));
    return createReconciler().validate(snapshotOf(placed, "2030-01-01T00:00:00Z"), placed.at(-1));
  });
  expect(crowded.length).toBeGreaterThan(10);
  expect(problems).toEqual([]);
});

describe("steering", () => {
  const manifests = manifestsOf({
    spec: { replicas: 1 },
    canary: { steps: [{ setWeight: 50 }, { pause: {} }] },
    router: "smi",
  });
  const options = { ...BRIEF, manifests, runs: 13, invariants: [{ id: "nothing", atRest() {} }] };

  test("reaches transitions that as many runs by chance do not", () => {
    const count = (steer) => {
      const onCoverage = vi.fn();
      assertInvariants({ ...options, steer, onCoverage });
      const [coverage] = onCoverage.mock.lastCall;
      expect(reached(coverage.faults)).not.toHaveProperty("losePods");
      return Object.keys(reached(coverage.transitions)).length;
    };
    expect(count(true)).toBeGreaterThan(count(false));
  });

  test("aims no event at a Rollout that the story has yet to create", () => {
    const ordered = { ...options, families: ["order"], runs: 30 };
    expect(findCounterexample(ordered)).toBeUndefined();
  });

  test("prints a failure that replays", () => {
    // Chance deploys no image past the third.
    const early = {
      id: "early",
      afterWrite: ({ after }) => after.revisions.some(({ image }) => image === "web:v4") && "v4",
    };
    const { aim, run } = findCounterexample({ ...options, runs: 40, invariants: [early] });
    expect(aim).toMatch(/^rollout: \w+ -> updating/);
    const saved = JSON.parse(JSON.stringify(run.scenario));
    expect(simulate(saved, { invariants: [early] }).violations).toEqual(run.violations);
  });
});

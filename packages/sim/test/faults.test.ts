// Each fault has to do what it says, or the runs that survive it prove nothing.
import { createReconciler } from "@rollstate/core";
import { edited } from "@rollstate/core/internal";
import { describe, expect, test } from "vitest";
import { assertNoViolation, builtInInvariants, simulate, viewOf } from "../src/index.ts";
import { manifestsOf } from "../src/testing/application.ts";

const steps = [{ setWeight: 50 }, { pause: { duration: "1m" } }];
const manifests = manifestsOf({ spec: { replicas: 4 }, canary: { steps }, router: "smi" });
const deploy = { deploy: "web:v2" };
/** The first event is at this time, after the manifests have settled. */
const START_MS = 8000;

function play(...events) {
  const run = simulate({ manifests, events });
  assertNoViolation(run);
  expect(run.problems).toEqual([]);
  const entries = [...run.trace, ...run.aftermath].filter(({ atMs }) => atMs >= START_MS);
  const writes = entries.filter(({ type }) => type === "write");
  return {
    entries,
    writes,
    /** Seconds from the first event until the view first meets the condition. */
    when: (condition) => (entries.find((entry) => condition(entry.view())).atMs - START_MS) / 1000,
    at: (checkpoint) => viewOf(run.checkpoints[checkpoint].objects),
  };
}

const canaryOf = ({ revisions }) => revisions.find(({ image }) => image === "web:v2");
const hasTraffic = (view) => canaryOf(view)?.pinnedShare > 0;

test("without faults the canary has traffic at once, and goes on after its pause", () => {
  const { when } = play(deploy);
  expect([when(hasTraffic), when((view) => canaryOf(view)?.share === 1)]).toEqual([0, 60]);
});

test("a crash cuts a pass short, and nothing happens until the controller is back", () => {
  const { writes } = play([deploy, { crash: "20s", afterWrites: 1 }]);
  expect(writes.slice(0, 2).map(({ atMs }) => atMs - START_MS)).toEqual([0, 20_000]);
});

test("a lagging watch delays each change", () => {
  expect(play([{ lag: { kind: "ReplicaSet", by: "3s", for: "1m" } }, deploy]).when(hasTraffic)).toBe(3);
});

test("a stalled watch never shows what was overtaken", () => {
  const { at, when } = play([{ stall: { kind: "Rollout", for: "12s" } }, { deploy: "web:v3" }], deploy);
  expect(when(hasTraffic)).toBe(12);
  expect(at(2).revisions.map(({ image }) => image)).toEqual(["web:v1", "web:v2"]);
});

test.each([
  ["conflict", ["stale", "applied"]],
  ["already-exists", ["stale", "applied"]],
  ["not-found", ["stale", "applied"]],
  ["throttled", ["refused", "applied"]],
  ["server-error", ["refused", "applied"]],
  ["lost-reply", ["applied", "unknown", "stale"]],
  ["late-commit", ["unknown", "applied"]],
])("a write that meets %s ends as %j", (fail, outcomes) => {
  const { writes } = play([{ fail }, deploy]);
  expect(writes.slice(0, outcomes.length).map(({ outcome }) => outcome.kind)).toEqual(outcomes);
});

test("a write that timed out arrives later, and its precondition stops it", () => {
  const { writes } = play([{ fail: "late-commit" }, deploy]);
  const late = writes.findLast(({ action }) => action === writes[0].action);
  expect([late.atMs - START_MS, late.outcome.kind]).toEqual([3000, "stale"]);
});

test("a user's invariant is told of a create that arrives late", () => {
  const analysis = { analysis: { templates: [{ templateName: "once" }] } };
  // The first run has been pruned by the time that the late copy of its create arrives.
  const scenario = {
    manifests: manifestsOf({ canary: { steps: [analysis, analysis, analysis] } }),
    settle: "1s",
    events: [[{ fail: "late-commit", afterWrites: 2 }], [deploy, { wait: "1s" }, { deploy: "web:v1" }]],
  };
  const created = [];
  const listening = {
    id: "listens",
    afterWrite: ({ action }) => void (action.type === "CreateAnalysisRun" && created.push(action.target.name)),
  };
  simulate(scenario, { invariants: [listening] });
  expect(created).toHaveLength(7);
  expect(created.at(-1)).toBe(created[0]);
});

test("a refusal lasts as long as it says, and hits only what it names", () => {
  const { writes, when } = play([{ refuse: { kind: "ReplicaSet", image: "web:v2", for: "30s" } }, deploy]);
  const refused = writes.filter(({ outcome }) => outcome.kind === "refused");
  expect(new Set(refused.map(({ action }) => action.type))).toEqual(new Set(["CreateReplicaSet"]));
  expect(when(hasTraffic)).toBeGreaterThanOrEqual(30);
  expect(when(hasTraffic)).toBeLessThanOrEqual(40);
});

test("a late timer makes a pause longer", () => {
  const { when } = play([{ lateTimers: { by: "7s", for: "5m" } }, deploy], { wait: "2m" });
  expect(when((view) => canaryOf(view)?.share === 1)).toBe(67);
});

test("pods can be slow, capped, lost and flapping", () => {
  expect(play([{ podStartup: "25s" }, deploy]).when(hasTraffic)).toBe(25);
  expect(canaryOf(play([{ ready: { image: "web:v2", max: 1 } }, deploy]).at(1))).toMatchObject({ size: 2, ready: 1 });
  const lost = play({ losePods: { image: "web:v1", count: 3, for: "12s" } }, { wait: "0s" });
  expect([lost.at(1).ready, lost.at(2).ready]).toEqual([1, 4]);
  const { entries } = play([{ flap: { image: "web:v1", every: "10s", times: 2 } }, { wait: "30s" }]);
  const counts = entries.map((entry) => entry.view().ready);
  expect(counts.filter((count, index) => count !== counts[index - 1])).toEqual([4, 0, 4, 0, 4]);
});

test("a trailing status shows pods that are gone", () => {
  const { at, entries } = play([{ statusLag: "20s" }, { losePods: { image: "web:v1", for: "1m" } }]);
  expect([at(1).ready, entries[1].view().ready]).toEqual([4, 0]);
});

test("other writers put objects back, and recreate them under a new uid", () => {
  const service = { kind: "Service", name: "web-stable" };
  const { entries } = play({ revert: service }, { recreate: service });
  const [reverted, recreated] = entries
    .filter(({ type }) => type === "event")
    .map((entry) => entry.objects().find(({ metadata }) => metadata.name === service.name));
  expect([reverted.spec.selector, recreated.spec.selector]).toEqual([{ app: "web" }, { app: "web" }]);
  expect(recreated.metadata.uid).not.toBe(reverted.metadata.uid);
});

test.each([
  ["once", {}, "Successful"],
  ["once", { value: 0.5 }, "Failed"],
  ["once", { value: "NaN" }, "Inconclusive"],
  ["once", { value: [] }, "Error"],
  ["once", { verdict: "Error" }, "Error"],
  ["thrice", { verdict: ["Successful", "Failed"] }, "Successful"],
  ["thrice", { verdict: ["Failed", "Successful"] }, "Failed"],
  ["job", {}, "Successful"],
  ["job", { verdict: "Failed" }, "Failed"],
])("the analysis %s, scripted with %j, is %s", (name, script, phase) => {
  const metric = Object.keys(script).length > 0 ? [{ metric: { name, ...script } }] : [];
  const run = simulate({
    manifests: manifestsOf({ canary: { steps: [{ analysis: { templates: [{ templateName: name }] } }] } }),
    events: [[...metric, deploy]],
    settle: "rest",
  });
  expect(run.checkpoints[1].objects.find(({ kind }) => kind === "AnalysisRun").status.phase).toBe(phase);
});

describe("a stale view", () => {
  // In one of these, the canary's pods fail between the switch of its Service and the change of weights.
  const failingAfter = (afterWrites) => [[{ losePods: { image: "web:v2", for: "30s" }, afterWrites }, deploy]];
  const sendsTrafficToNothing = (entry) =>
    entry.action?.type === "SetTrafficWeights" && hasTraffic(entry.view()) && canaryOf(entry.view()).ready === 0;

  test("excuses a write that pods failed under", () => {
    const runs = [1, 2, 3, 4, 5, 6, 7].map((afterWrites) => simulate({ manifests, events: failingAfter(afterWrites) }));
    expect(runs.some(({ trace }) => trace.some(sendsTrafficToNothing))).toBe(true);
    expect(runs.flatMap(({ violations }) => violations)).toEqual([]);
  });

  test("does not excuse counting pods that the controller itself took away", () => {
    const real = createReconciler();
    const trusting = (object) =>
      edited(object, (draft) => {
        if (draft.kind !== "ReplicaSet" || !draft.status) return;
        draft.status.observedGeneration = draft.metadata.generation;
        draft.status.availableReplicas = Math.min(draft.status.availableReplicas ?? 0, draft.spec.replicas);
      });
    const reconciler = {
      ...real,
      reconcile: (snapshot, rollout) =>
        real.reconcile({ ...snapshot, objects: snapshot.objects.map(trusting) }, rollout),
    };
    const scenario = {
      manifests: manifestsOf({ spec: { replicas: 4 }, canary: { steps, dynamicStableScale: true }, router: "smi" }),
      // Status is held from before stable shrinks, so it still counts four pods when the abort grows stable again.
      events: [
        [deploy, { statusLag: "5m", afterWrites: 2 }],
        [{ podStartup: "1m" }, { abort: true }],
      ],
    };
    const invariants = builtInInvariants.filter(({ id }) => id === "capacity-follows-traffic");
    expect(simulate(scenario, { reconciler, invariants }).violations).toHaveLength(1);
    expect(simulate(scenario).violations).toEqual([]);
  });
});

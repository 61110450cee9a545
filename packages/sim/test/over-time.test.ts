import { createReconciler } from "@rollstate/core";
import { describe, expect, test } from "vitest";
import { always, eventually, explore, findCounterexample, never, simulate } from "../src/index.ts";
import { manifestsOf } from "../src/testing/application.ts";

const analysis = { templates: [{ templateName: "once" }] };
const routed = (steps, more = {}) => manifestsOf({ spec: { replicas: 2 }, canary: { steps, ...more }, router: "smi" });
const careful = routed([{ setWeight: 10 }, { analysis }, { setWeight: 50 }, { pause: {} }]);
const hasty = routed([{ setWeight: 20 }, { analysis }, { pause: {} }]);
const DEPLOY = { deploy: "app:v2" };

const violations = (manifests, invariant, events = [DEPLOY], more = {}) =>
  simulate({ manifests, events, settle: "rest", ...more }, { invariants: [invariant] }).violations;
const breaks = (...given) => violations(...given).length > 0;

const cautious = never("cautious", (now) => now.trafficPercent > 10).before((now) => now.analysisPassed);
const quickAbort = eventually("quick-abort", (now) => now.restored)
  .within("1m")
  .while((now) => now.aborted);

describe("no more than 10% before an analysis has passed", () => {
  test("holds for a careful canary, and says how a hasty one breaks it", () => {
    expect(violations(careful, cautious)).toEqual([]);
    expect(violations(hasty, cautious)[0].message).toMatch(/^never\(.*> 10\)\.before\(.*has happened.*Percent 20/);
  });

  test("each update needs an analysis of its own", () => {
    const second = [{ strategy: { canary: { ...careful.find(isRollout).spec.strategy.canary, steps: [] } } }];
    expect(breaks(careful, cautious, [DEPLOY, { promote: true }, second])).toBe(false);
    expect(breaks(careful, cautious, [DEPLOY, { promote: true }, second, { deploy: "app:v3" }])).toBe(true);
  });

  test("blue-green's switch counts, although the revision may be stable by then", () => {
    expect(breaks(manifestsOf({ blueGreen: { prePromotionAnalysis: analysis } }), cautious)).toBe(false);
    expect(breaks(manifestsOf({ blueGreen: { postPromotionAnalysis: analysis } }), cautious)).toBe(true);
    expect(breaks(manifestsOf({ blueGreen: {} }), cautious)).toBe(true);
  });

  test("a dry run is no analysis that has passed", () => {
    const dry = { ...analysis, dryRun: [{ metricName: ".*" }] };
    expect(breaks(routed([{ setWeight: 10 }, { analysis: dry }]), cautious)).toBe(true);
  });

  test("a person who skips the analysis breaks it, unless it ends there", () => {
    const excused = never("excused", (now) => now.trafficPercent > 10).before(
      (now) => now.analysisPassed || now.overridden,
    );
    for (const promote of [true, "full"]) {
      const events = [[{ promote, atStep: 1 }, DEPLOY]];
      expect(violations(careful, cautious, events)[0].message).toContain("overridden");
      expect(breaks(careful, excused, events)).toBe(false);
    }
  });

  test("the explorer judges it on every path", () => {
    const search = (disturbances) => explore(careful, { invariants: [cautious], disturbances, statesMax: 10_000 });
    expect(search(["abort", "crash"])).toMatchObject({ kind: "exhausted", notes: [] });
    expect(search(["promote"]).counterexample.violations).toMatchObject([{ invariant: "cautious" }]);
  });

  test("a counterexample shrinks", () => {
    const { run } = findCounterexample({ manifests: hasty, invariants: [cautious], runs: 10 });
    expect(run.scenario.events.flat()).toHaveLength(1);
  });
});

function isRollout({ kind }) {
  return kind === "Rollout";
}

describe("an abort is complete within a minute", () => {
  const dynamic = routed([{ setWeight: 100 }, { pause: {} }], { dynamicStableScale: true });
  const ABORT = [DEPLOY, { abort: true }];

  test("to the second", () => {
    expect(breaks(dynamic, quickAbort, ABORT, { podStartup: "60s" })).toBe(false);
    expect(violations(dynamic, quickAbort, ABORT, { podStartup: "61s" })[0].message).toContain("not come in time");
  });

  test("each abort has a minute of its own", () => {
    const again = (podStartup) => [...ABORT, { retry: true }, { podStartup }, { abort: true }];
    expect(breaks(dynamic, quickAbort, again("50s"), { podStartup: "50s" })).toBe(false);
    expect(breaks(dynamic, quickAbort, again("70s"), { podStartup: "50s" })).toBe(true);
  });

  test("a fault counts, unless it is left out", () => {
    const fair = eventually("fair", (now) => now.restored)
      .within("1m")
      .while((now) => now.aborted && !now.hindered);
    const events = [DEPLOY, [{ crash: "5m" }, { abort: true }]];
    expect(violations(careful, quickAbort, events)[0].message).toContain("hindered");
    expect(breaks(careful, fair, events)).toBe(false);
    expect(breaks(dynamic, fair, events, { podStartup: "61s" })).toBe(true);
    expect(findCounterexample({ manifests: careful, invariants: [fair], runs: 15 })).toBeUndefined();
  });

  test("the explorer finds one that is never complete, and says that it kept no time", () => {
    const core = createReconciler();
    const reconcile = (snapshot, rollout) => (rollout.status?.abort ? [] : core.reconcile(snapshot, rollout));
    const options = { invariants: [quickAbort], disturbances: ["abort"], statesMax: 10_000 };
    expect(explore(dynamic, options)).toMatchObject({ kind: "exhausted", notes: [expect.stringContaining("1m")] });
    const { counterexample } = explore(dynamic, { ...options, reconciler: { ...core, reconcile } });
    expect(counterexample.violations[0].message).toContain("never comes");
  });
});

describe("the other words", () => {
  const promoted = (now) => now.promoted;
  const exposed = (now) => now.trafficPercent > 0;

  test("eventually waits for people, and fails where a run ends without it", () => {
    expect(breaks(careful, eventually("done", promoted))).toBe(false);
    expect(violations(careful, eventually("done", promoted), [DEPLOY, { abort: true }])[0].message).toContain("never");
    expect(breaks(careful, eventually("done", promoted), [DEPLOY, { deploy: "app:v3" }])).toBe(false);
  });

  test("a deadline does not wait for people", () => {
    const inTime = eventually("done", promoted).within("1h");
    expect(breaks(careful, inTime)).toBe(true);
    expect(
      breaks(
        careful,
        inTime.while((now) => now.updating && !now.waitsForPerson),
      ),
    ).toBe(false);
  });

  test("eventually … before fails if the other comes first, and until only lets it go", () => {
    const passed = eventually("passed", (now) => now.analysisPassed);
    expect(breaks(careful, passed.before(promoted))).toBe(false);
    expect(violations(careful, passed.before(exposed))[0].message).toContain("has not come first");
    expect(breaks(routed([{ setWeight: 10 }]), passed.until(promoted))).toBe(false);
    expect(breaks(routed([{ setWeight: 10 }]), passed)).toBe(true);
  });

  test("never … within is a least time", () => {
    const baked = never("baked", promoted).within("10m").after(exposed);
    expect(breaks(routed([{ setWeight: 10 }, { pause: { duration: "10m" } }]), baked)).toBe(false);
    expect(breaks(routed([{ setWeight: 10 }, { pause: { duration: "599s" } }]), baked)).toBe(true);
  });

  test("after remembers an event, and until ends what it began", () => {
    const small = always("small", (now) => now.trafficPercent <= 10).after((now) => "pause" in (now.event ?? {}));
    const events = [[DEPLOY, { pause: true, atStep: 1 }]];
    expect(breaks(careful, small)).toBe(false);
    expect(breaks(careful, small, events)).toBe(true);
    const ended = small.until((now) => now.analysisPassed);
    expect(breaks(careful, ended, events)).toBe(false);
  });

  test("a condition sees the moment before, and every write", () => {
    const growth = ({ view, previous }) => view.size - previous.size;
    const bySmallSteps = never("jump", (now) => now.action?.type === "ScaleReplicaSet" && growth(now) > 0);
    expect(breaks(careful, bySmallSteps)).toBe(true);
  });
});

describe("nothing passes unseen", () => {
  const does = (verb) => (now) => verb in (now.event ?? {});
  const promoted = (now) => now.promoted;

  test("a deploy that the controller ignores begins its promise all the same, and one that changes nothing does not", () => {
    const done = eventually("done", promoted).after(does("deploy"));
    const real = createReconciler();
    const reconcile = (snapshot, rollout) => (rollout.metadata.generation > 1 ? [] : real.reconcile(snapshot, rollout));
    const scenario = { manifests: routed([]), events: [DEPLOY], settle: "rest" };
    const ignored = simulate(scenario, { invariants: [done], reconciler: { ...real, reconcile } });
    expect(ignored.violations).toMatchObject([{ invariant: "done" }]);
    expect(breaks(routed([]), done, [DEPLOY, DEPLOY])).toBe(false);
  });

  test("a promise that a deploy begins belongs to that deploy's update", () => {
    const soon = eventually("soon", promoted).within("5m").after(does("deploy"));
    const waiting = (duration) => routed([{ pause: { duration } }]);
    expect(breaks(waiting("6m"), soon)).toBe(true);
    expect(breaks(waiting("4m"), soon)).toBe(false);
    const slow = never("slow", promoted).within("3m").after(does("deploy"));
    expect(breaks(waiting("2m"), slow)).toBe(true);
    expect(breaks(waiting("4m"), slow, [DEPLOY, { deploy: "app:v3" }])).toBe(false);
  });

  test.each(["50s", "5m"])("a cause that comes again after %s has a whole limit of its own", (wait) => {
    const calm = never("calm", does("restart")).within("1m").after(does("scale"));
    const events = (last) => [[{ scale: 3 }, { wait }, { scale: 2 }, { wait: last }, { restart: true }]];
    expect(breaks(careful, calm, events("59s"))).toBe(true);
    expect(breaks(careful, calm, events("60s"))).toBe(false);
  });

  test("the first deploy does not vouch for a promise that each update ends at once", () => {
    const vain = never("vain", (now) => now.trafficPercent > 10).before((now) => now.restored);
    const options = { manifests: hasty, invariants: [vain], runs: 1, instantsMax: 1, faults: false, families: [] };
    expect(() => findCounterexample(options)).toThrow("the premise of vain never held");
  });

  test("a custom event is seen once it has done its harm", () => {
    const outage = { name: "outage", happen: () => ({ losePods: { image: "web:v1", for: "2m" } }) };
    const recovers = eventually("recovers", (now) => now.restored)
      .within("1m")
      .after(does("custom"));
    const scenario = { manifests: careful, events: [{ custom: { name: "outage" } }] };
    expect(simulate(scenario, { invariants: [recovers], customEvents: [outage] }).violations).toHaveLength(1);
  });

  test("a controller whose own writes are wrong is not hindered for ever", () => {
    const core = createReconciler();
    const astray = (action) =>
      action.target ? { ...action, target: { ...action.target, resourceVersion: "0" } } : action;
    const reconcile = (snapshot, rollout) =>
      core.reconcile(snapshot, rollout).map((action) => (rollout.status?.abort ? astray(action) : action));
    const scenario = { manifests: careful, events: [DEPLOY, { abort: true }], settle: "rest" };
    const fair = eventually("fair", (now) => now.restored).while((now) => now.aborted && !now.hindered);
    const { violations } = simulate(scenario, { invariants: [fair], reconciler: { ...core, reconcile } });
    expect(violations).toMatchObject([{ invariant: "fair" }]);
  });

  const search = (options) => explore(careful, { disturbances: [], statesMax: 10_000, ...options });

  test("pods that the explorer has yet to start hinder nothing", () => {
    const whole = always("whole", ({ view }) => view.ready >= view.replicas).while(
      (now) => now.updating && !now.hindered,
    );
    expect(search({ invariants: [whole], opening: [{ scale: 4 }] }).kind).toBe("violated");
  });

  test.each([
    ["the premise of quick-abort never held", { invariants: [quickAbort] }],
    ["no path took the update to its promotion", { opening: [{ metric: { name: "*", verdict: "Failed" } }] }],
    ['"outage" never happened', { customEvents: [{ name: "outage", happen: () => [] }] }],
  ])("the explorer notes that %s", (note, options) => {
    expect(search(options).notes).toContainEqual(expect.stringContaining(note));
  });
});

describe("a sound Rollout is not blamed", () => {
  const strict = never("strict", (now) => now.trafficPercent > 10).before((now) => now.analysisPassed);
  const fair = never("fair", (now) => now.trafficPercent > 10 && !now.hindered).before(
    (now) => now.analysisPassed || now.overridden,
  );
  const stuck = { metric: { name: "*", verdict: "Inconclusive" } };
  const { canary } = careful.find(isRollout).spec.strategy;

  test.each([
    ["a reverted Service", { revert: { kind: "Service", name: "web-stable" } }],
    ["a deleted stable revision", { delete: { kind: "ReplicaSet", image: "web:v1" } }],
    ["an edit of the strategy", { strategy: { canary: { ...canary, steps: [] } } }],
  ])("for %s", (_, event) => {
    const events = [[stuck, DEPLOY], event];
    expect(breaks(careful, strict, events)).toBe(true);
    expect(violations(careful, fair, events)).toEqual([]);
  });

  test("for an update that begins before the first revision is complete", () => {
    const manifests = manifestsOf({ blueGreen: { prePromotionAnalysis: analysis } });
    const early = [[DEPLOY], { settle: "0s", podStartup: "2s" }];
    expect(breaks(manifests, strict, ...early)).toBe(true);
    expect(violations(manifests, fair, ...early)).toEqual([]);
  });

  test("but with no fault nothing is excused: not an update's first writes, nor those of a timer", () => {
    const calm = never("calm", (now) => now.updating && now.hindered);
    const steps = [{ setWeight: 10 }, { pause: { duration: "1m" } }, { analysis }, { pause: {} }];
    const events = [DEPLOY, { abort: true }, { retry: true }, { scale: 3 }];
    expect(violations(routed(steps, { dynamicStableScale: true }), calm, events, { podStartup: "5s" })).toEqual([]);
  });

  test("for an update that never ends, while it is deleted", () => {
    const done = eventually("done", (now) => now.promoted);
    expect(breaks(careful, done, [DEPLOY, { delete: { kind: "Rollout" } }])).toBe(false);
  });
});

test.each([
  ["a misspelt field", () => never("x", (now) => now.trafficPrecent > 10), /"x".*no "trafficPrecent"/],
  ["a missing return", () => never("x", () => {}), /must return true or false, and returned undefined/],
  ["an async condition", () => always("x", async () => false), /returned a promise/],
  ["no id", () => always((now) => now.aborted), /takes an id/],
  ["a value for a condition", () => cautious.after(true), /after needs a condition/],
  ["a number for a duration", () => cautious.within(60), /needs a duration/],
  ["a word twice", () => cautious.before(() => true), /before twice/],
])("%s is an error, and no pass", (_, make, message) => {
  expect(() => violations(careful, make())).toThrow(message);
});

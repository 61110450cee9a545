import { describe, expect, test } from "vitest";
import { nearestCounts } from "../../src/rollout/classify/step-target.ts";
import { basic, cap, editSpec, explained, gated, PROMOTE, play, routed } from "./rig.ts";

describe("without a router", () => {
  test.each([
    [8, 25, true, 2, 6],
    [8, 3, true, 1, 8],
    [8, 3, false, 1, 7],
    [8, 97, true, 8, 1],
    [5, 90, false, 4, 1],
    [7, 50, true, 4, 4],
    [7, 50, false, 4, 3],
    [1, 50, true, 1, 1],
    [1, 20, false, 0, 1],
    [1, 80, false, 1, 0],
    [6, 0, true, 0, 6],
    [6, 100, true, 6, 0],
    [0, 40, true, 0, 0],
  ])("%i pods at %i%%, surge %s, become %i and %i", (replicas, percent, maySurge, canary, stable) => {
    expect(nearestCounts(replicas, percent, maySurge)).toEqual({ canary, stable });
  });

  test("a first deploy takes no steps", () => {
    const { first } = play(basic({ steps: gated(25) }), []);
    expect(first).toMatchObject({ phase: "Healthy", step: 2, pods: "v1:4", selects: { stable: "v1", canary: "v1" } });
  });

  test("a rolling update stays within its budget while pods do not start", () => {
    const manifests = basic({ maxSurge: 3, maxUnavailable: 2 }, { replicas: 12 });
    const { after } = play(manifests, [[cap("v2", 0), { deploy: "v2" }], cap("v2", 4), cap("v2", null)]);
    expect(after.map(({ pods }) => pods)).toEqual(["v1:10 v2:5", "v1:6 v2:9", "v2:12"]);
  });

  test("a broken stable does not keep a good revision out", () => {
    const { last } = play(basic({ maxSurge: 1, maxUnavailable: 0 }), [cap("v1", 0), { deploy: "v2" }]);
    expect(last).toMatchObject({ phase: "Healthy", pods: "v2:4" });
  });

  test("nor does it when a superseded canary holds the only ready pods", () => {
    const manifests = basic({ maxSurge: 1, maxUnavailable: 0, steps: gated(25, 50) });
    const { last } = play(manifests, [{ deploy: "v2" }, PROMOTE, cap("v1", 0), { deploy: "v3" }, PROMOTE, PROMOTE]);
    expect(last).toMatchObject({ phase: "Healthy", pods: "v3:4" });
  });

  test("a weight is reached only once the stable pods that it replaces have gone", () => {
    const manifests = basic({ maxSurge: 2, maxUnavailable: 0, steps: gated(50) });
    const { writes, last } = play(manifests, [{ deploy: "v2" }]);
    const told = writes.map(({ action }) => action.status?.phase ?? action.type);
    expect(told.lastIndexOf("ScaleReplicaSet")).toBeLessThan(told.indexOf("Paused"));
    expect(last).toMatchObject({ phase: "Paused", pods: "v1:2 v2:2" });
  });

  test("a step waits for the canary Service, which is what its analysis would measure", () => {
    const { last } = play(basic({ steps: gated(25) }), [
      [{ refuse: { kind: "Service", name: "canary" } }, { deploy: "v2" }],
    ]);
    expect(last).toMatchObject({ step: 0, selects: { canary: "v1" } });
  });

  test("minReadySeconds holds a step until the pods have been ready that long", () => {
    const { after } = play(basic({ steps: gated(25) }, { minReadySeconds: 20 }), [
      { wait: "20s" },
      { deploy: "v2" },
      { wait: "10s" },
    ]);
    expect(after.map(({ step }) => step)).toEqual([2, 0, 1]);
  });
});

describe("with a router", () => {
  test("weight waits for each step's pods, and stays when some are lost", () => {
    const events = [
      [cap("v2", 1), { deploy: "v2" }],
      cap("v2", 2),
      PROMOTE,
      cap("v2", null),
      cap("v2", 1),
      cap("v2", 0),
    ];
    const { after } = play(routed({ steps: gated(20, 60) }, { replicas: 10 }), events);
    const shares = ["v1:100", "v1:80 v2:20", "v1:80 v2:20", "v1:40 v2:60", "v1:40 v2:60", "v1:100"];
    expect(after.map(({ traffic }) => traffic)).toEqual(shares);
  });

  test("setCanaryScale holds across later weights, until matchTrafficWeight", () => {
    const steps = [
      { setCanaryScale: { replicas: 1 } },
      ...gated(50),
      { setCanaryScale: { matchTrafficWeight: true } },
      { pause: {} },
    ];
    const { after } = play(routed({ steps }, { replicas: 8 }), [{ deploy: "v2" }, PROMOTE]);
    expect(after).toMatchObject([
      { pods: "v1:8 v2:1", traffic: "v1:50 v2:50" },
      { pods: "v1:8 v2:4", traffic: "v1:50 v2:50" },
    ]);
  });

  test("dynamicStableScale shrinks stable with its traffic, down to minPodsPerReplicaSet", () => {
    const manifests = routed(
      { dynamicStableScale: true, minPodsPerReplicaSet: 2, steps: gated(1, 50, 95) },
      { replicas: 12 },
    );
    const { after } = play(manifests, [{ deploy: "v2" }, PROMOTE, PROMOTE, PROMOTE]);
    expect(after.map(({ pods }) => pods)).toEqual(["v1:12 v2:2", "v1:6 v2:6", "v1:2 v2:12", "v2:12"]);
  });

  test("replicaProgressThreshold lets a step and the promotion pass with most of their pods", () => {
    const manifests = routed(
      { replicaProgressThreshold: { type: "Percent", value: 75 }, steps: gated(50) },
      { replicas: 8 },
    );
    const { after } = play(manifests, [[cap("v2", 2), { deploy: "v2" }], cap("v2", 3), [cap("v2", 6), PROMOTE]]);
    expect(after).toMatchObject([
      { step: 0 },
      { step: 1, traffic: "v1:50 v2:50" },
      { stable: "v2", traffic: "v2:100" },
    ]);
  });

  test("only the latest former stables are kept warm under scaleDownDelayRevisionLimit", () => {
    const manifests = routed({ scaleDownDelaySeconds: 900, scaleDownDelayRevisionLimit: 2 });
    const { last } = play(manifests, [{ deploy: "v2" }, { deploy: "v3" }, { deploy: "v4" }]);
    expect(last).toMatchObject({ pods: "v2:4 v3:4 v4:4", deadlines: ["v2", "v3"] });
  });

  test("a superseded canary goes at once, and its successor starts from no traffic", () => {
    const { last } = play(routed({ steps: gated(25, 75) }), [
      { deploy: "v2" },
      PROMOTE,
      [cap("v3", 0), { deploy: "v3" }],
    ]);
    expect(last).toMatchObject({ pods: "v1:4 v3:1", traffic: "v1:100", deadlines: [] });
  });

  test("a fix takes over a superseded canary's traffic when stable cannot", () => {
    const { last } = play(routed({ steps: gated(25) }), [{ deploy: "v2" }, cap("v1", 0), { deploy: "v3" }]);
    expect(last).toMatchObject({ step: 1, traffic: "v1:75 v3:25" });
  });

  test("one sick pod does not block the way back to a stable that was never shrunk", () => {
    const { last } = play(routed({ steps: gated(50) }), [{ deploy: "v2" }, cap("v1", 3), { abort: true }]);
    expect(last.traffic).toBe("v1:100");
  });

  test("an abort moves traffic only as far as stable's ready pods cover it, and says so", () => {
    const manifests = routed({ dynamicStableScale: true, steps: gated(80) }, { replicas: 10 });
    const { last } = play(manifests, [{ deploy: "v2" }, [cap("v1", 5), { abort: true }]]);
    expect(last.traffic).toBe("v1:50 v2:50");
    expect(explained(last)).toMatchObject({
      state: "aborting",
      waitingFor: expect.arrayContaining([expect.objectContaining({ on: "pods" })]),
    });
  });

  test.each([
    ["an abort", { abort: true }],
    ["going back to stable's template", { deploy: "v1" }],
  ])("under dynamicStableScale, %s gives stable no more than its ready pods' share", (_, back) => {
    const manifests = routed({ dynamicStableScale: true, steps: gated(25) });
    const { after } = play(manifests, [{ deploy: "v2" }, [cap("v1", 3), back], cap("v1", null)]);
    expect(after.slice(1)).toMatchObject([
      { pods: "v1:4 v2:1", traffic: "v1:75 v2:25" },
      { pods: "v1:4", traffic: "v1:100" },
    ]);
  });

  test("a share that is no whole weight still frees one of the canary's pods for each of stable's", () => {
    const manifests = routed({ dynamicStableScale: true, steps: gated(90) }, { replicas: 3 });
    const { last } = play(manifests, [{ deploy: "v2" }, [cap("v1", 1), { abort: true }]]);
    expect(last).toMatchObject({ pods: "v1:3 v2:2", traffic: "v1:34 v2:66" });
  });

  test("a person's abort is reported Degraded once the traffic is back and the delay has begun", () => {
    const { writes } = play(routed({ steps: gated(50) }), [{ deploy: "v2" }, { abort: true }]);
    const told = writes.map(({ action }) => action.status?.phase ?? action.type);
    expect(told.slice(told.lastIndexOf("Paused") + 1)).toEqual([
      "Progressing",
      "SwitchService",
      "SetTrafficWeights",
      "SetScaleDownDeadline",
      "Degraded",
    ]);
  });

  test("an abort delay of 0 keeps the aborted pods, with no traffic, until a retry", () => {
    const manifests = routed({ abortScaleDownDelaySeconds: 0, steps: gated(50) });
    const { last } = play(manifests, [{ deploy: "v2" }, { abort: true }, { wait: "24h" }]);
    expect(last).toMatchObject({ pods: "v1:4 v2:2", traffic: "v1:100", deadlines: [] });
  });
});

describe("what people do", () => {
  const manifests = routed({ steps: [{ setWeight: 25 }, { pause: { duration: "1m" } }, ...gated(50)] });

  test("a timed pause ends by itself, on time", () => {
    const { after } = play(manifests, [{ deploy: "v2" }, { wait: "59s" }, { wait: "1s" }], { settle: "0s" });
    expect(after.map(({ step }) => step)).toEqual([1, 1, 3]);
  });

  test("a retry starts again from the first step", () => {
    const { after } = play(manifests, [{ deploy: "v2" }, PROMOTE, { abort: true }, { retry: true }]);
    expect(after[2]).toMatchObject({ phase: "Degraded", step: 0, traffic: "v1:100", deadlines: ["v2"] });
    expect(after[3]).toMatchObject({ phase: "Paused", step: 1, pods: "v1:4 v2:1", deadlines: [] });
  });

  test("a full promote that follows an abort overrides it", () => {
    const { last } = play(manifests, [{ deploy: "v2" }, { abort: true }, { promote: "full" }]);
    expect(last).toMatchObject({ phase: "Healthy", stable: "v2" });
  });

  test("an abort with nothing under way is dropped", () => {
    const { after } = play(manifests, [{ abort: true }, { deploy: "v2" }]);
    expect(after).toMatchObject([{ phase: "Healthy" }, { phase: "Paused", step: 1 }]);
  });

  test("edited steps start over", () => {
    const { last } = play(manifests, [
      { deploy: "v2" },
      PROMOTE,
      editSpec({ strategy: { canary: { steps: gated(75) } } }),
    ]);
    expect(last).toMatchObject({ step: 1, traffic: "v1:25 v2:75" });
  });

  test("spec.paused keeps a new revision from starting, but not the replica count from changing", () => {
    const { after } = play(manifests, [
      { pause: true },
      { deploy: "v2" },
      { scale: 8 },
      { pause: false },
      { pause: true },
      { scale: 16 },
    ]);
    expect(after.map(({ pods }) => pods)).toEqual(["v1:4", "v1:4", "v1:8", "v1:8 v2:2", "v1:8 v2:2", "v1:16 v2:4"]);
  });

  test("a Rollout that is created paused starts no pods until it is resumed, and then its latest template's", () => {
    const { after } = play(basic({ steps: gated(25) }, { paused: true }), [{ deploy: "v2" }, { pause: false }]);
    expect(after).toMatchObject([
      { phase: "Paused", pods: "" },
      { phase: "Healthy", pods: "v2:4" },
    ]);
  });

  test("scaling back and forth does not move a paused update on", () => {
    const rolling = basic({ maxSurge: 0, maxUnavailable: 1 }, { replicas: 10 });
    const halfWay = [
      [cap("v2", 4), { deploy: "v2" }],
      [{ pause: true }, cap("v2", null)],
    ];
    const { after } = play(rolling, [...halfWay, ...[11, 10, 2, 10, 0, 10].map((scale) => ({ scale }))]);
    expect([1, 3, 5, 7].map((index) => after[index].pods)).toEqual(Array(4).fill("v1:5 v2:5"));
    expect(play(rolling, [{ scale: 0 }, { pause: true }, { deploy: "v2" }, { scale: 4 }]).last.pods).toBe("v1:4");
  });

  test("scaling to zero and back resumes at the same step", () => {
    const { after } = play(manifests, [{ deploy: "v2" }, PROMOTE, { scale: 0 }, { scale: 6 }]);
    expect(after.slice(2)).toMatchObject([
      { step: 3, pods: "" },
      { step: 3, pods: "v1:6 v2:3", traffic: "v1:50 v2:50" },
    ]);
  });

  test("only a rollback inside the window skips the steps", () => {
    const release = (deploy) => [{ deploy }, { promote: "full" }];
    const windowed = basic({ steps: gated(25) }, { rollbackWindow: { revisions: 1 } });
    const history = [...release("v2"), ...release("v3")];
    expect(play(windowed, [...history, { deploy: "v2" }]).last).toMatchObject({ phase: "Healthy", stable: "v2" });
    expect(play(windowed, [...history, { deploy: "v1" }]).last).toMatchObject({ phase: "Paused", stable: "v3" });
  });

  test("only revisionHistoryLimit old ReplicaSets are kept", () => {
    const { last } = play(basic({}, { revisionHistoryLimit: 1 }), [
      { deploy: "v2" },
      { deploy: "v3" },
      { deploy: "v4" },
    ]);
    expect(["v1", "v2", "v3", "v4"].filter(last.replicaSet)).toEqual(["v3", "v4"]);
  });
});

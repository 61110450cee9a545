import { describe, expect, test } from "vitest";
import { nameOf, passOver, withReplicaSet, withRollout, writesAfter } from "./passes.ts";
import { ANALYSIS, analysisTemplate, basic, blueGreen, cap, editSpec, gated, PROMOTE, play, routed } from "./rig.ts";

const v2 = { deploy: "v2" };
const WARM = { scaleDownDelaySeconds: 900 };

test.each([
  [{}, 10, "v1:8 v2:5"],
  [{ maxSurge: "50%", maxUnavailable: "0%" }, 5, "v1:5 v2:3"],
  [{ maxSurge: 0, maxUnavailable: "50%" }, 5, "v1:3 v2:2"],
  [{ maxSurge: 0, maxUnavailable: "10%" }, 5, "v1:4 v2:1"],
])("a budget of %j rounds surge up and unavailability down, and lets %i pods begin as %s", (budget, replicas, pods) => {
  expect(play(basic(budget, { replicas }), [[cap("v2", 0), v2]]).last.pods).toBe(pods);
});

test("a Rollout that gives no replica count has one pod, and the count is written for autoscalers", () => {
  const { last } = play(basic({}, { replicas: undefined }), []);
  expect(last).toMatchObject({ pods: "v1:1", rollout: { spec: { replicas: 1 } } });
});

describe("behind a router", () => {
  test("minPodsPerReplicaSet gives no pods to a revision with no weight", () => {
    const manifests = routed({ dynamicStableScale: true, minPodsPerReplicaSet: 2, steps: gated(0, 100) });
    expect(play(manifests, [v2, PROMOTE]).after.map(({ pods }) => pods)).toEqual(["v1:4", "v2:4"]);
  });

  test("setCanaryScale's replicas leave a dynamic stable whole, and its weight does not", () => {
    const pods = (setCanaryScale) =>
      play(routed({ dynamicStableScale: true, steps: [{ setCanaryScale }, ...gated(50)] }), [v2]).last.pods;
    expect([{ replicas: 3 }, { weight: 75 }].map(pods)).toEqual(["v1:4 v2:3", "v1:2 v2:3"]);
  });

  test("a canary shrinks to the size that a step chooses, although its traffic stays", () => {
    const steps = [...gated(75), { setCanaryScale: { replicas: 1 } }, { pause: {} }];
    expect(play(routed({ steps }), [v2, PROMOTE]).last).toMatchObject({ pods: "v1:4 v2:1", traffic: "v1:25 v2:75" });
  });

  test("a threshold in pods is not a percentage", () => {
    const manifests = routed(
      { replicaProgressThreshold: { type: "Pods", value: 3 }, steps: gated(50) },
      { replicas: 8 },
    );
    expect(play(manifests, [[cap("v2", 2), v2], cap("v2", 3)]).after.map(({ step }) => step)).toEqual([0, 1]);
  });

  test("a former stable keeps its size when the replica count grows", () => {
    expect(play(routed(WARM), [v2, { scale: 6 }]).last.pods).toBe("v1:4 v2:6");
  });

  test("the way back to stable allows for as many sick pods as maxUnavailable, and no more", () => {
    const manifests = routed({ maxUnavailable: 3, steps: gated(50) }, { replicas: 10 });
    const aborted = (ready) => play(manifests, [v2, cap("v1", ready), { abort: true }]).last.traffic;
    expect([7, 6, 0].map(aborted)).toEqual(["v1:100", "v1:99 v2:1", "v1:50 v2:50"]);
  });
});

test.each([
  ["a chosen canary size", routed({ steps: [{ setCanaryScale: { replicas: 2 } }, { pause: {} }] })],
  ["a preview", blueGreen({ autoPromotionEnabled: false, previewReplicaCount: 2 })],
  ["a warm former stable", routed(WARM)],
])("scaling to zero takes %s too", (_, manifests) => {
  expect(play(manifests, [v2, { scale: 0 }]).last.pods).toBe("");
});

describe("blue-green", () => {
  test("keeps a superseded preview warm for the delay", () => {
    const { after } = play(blueGreen({ autoPromotionEnabled: false }), [v2, { deploy: "v3" }, { wait: "30s" }]);
    expect(after.slice(1).map(({ pods }) => pods)).toEqual(["v1:4 v2:4 v3:4", "v1:4 v3:4"]);
  });

  test("under scaleDownDelayRevisionLimit keeps the latest revisions warm, not the latest made", () => {
    const manifests = blueGreen({ ...WARM, scaleDownDelayRevisionLimit: 1 });
    const { after } = play(manifests, [v2, { deploy: "v1" }, { deploy: "v3" }]);
    expect(after.map(({ pods }) => pods)).toEqual(["v1:4 v2:4", "v1:4 v2:4", "v1:4 v3:4"]);
  });
});

test("pods are taken from a superseded canary before stable, and from the latest such first", () => {
  const { last } = play(blueGreen(WARM), [v2, { deploy: "v3" }]);
  const edited = withRollout(last, ({ spec }) => Object.assign(spec, { replicas: 2 }));
  expect(
    passOver(edited)
      .all("ScaleReplicaSet")
      .map(({ target }) => target.name),
  ).toEqual(["v2", "v1", "v3"].map((image) => nameOf(last, image)));
});

test("stable's sick pods are not given up for a canary that has none ready", () => {
  const { last } = play(basic({ maxSurge: 1, maxUnavailable: 1, steps: gated(25) }), [
    cap("v1", 2),
    [cap("v2", 0), v2],
  ]);
  expect(last.pods).toBe("v1:3 v2:1");
});

test("a ReplicaSet does not grow before its status has caught up with its last change", () => {
  const scaled = withRollout(play(basic({}), []).last, ({ spec }) => Object.assign(spec, { replicas: 6 }));
  expect(passOver(scaled).writes).toContain("ScaleReplicaSet");
  expect(passOver(withReplicaSet(scaled, "v1", ({ metadata }) => metadata.generation++)).writes).not.toContain(
    "ScaleReplicaSet",
  );
});

test("a write to a warm ReplicaSet rests on the deadline that was seen, which only its end removes", () => {
  const story = play(blueGreen({ scaleDownDelaySeconds: 20 }), [v2, { scale: 3 }, { wait: "20s" }]);
  const deadline = story.after[0].replicaSet("v1").metadata.annotations["scale-down-deadline"];
  const writes = writesAfter(story, story.after[0], "ScaleReplicaSet").filter(
    ({ target }) => target.name === nameOf(story.last, "v1"),
  );
  expect(writes).toMatchObject([3, 0].map((replicas) => ({ replicas, seenDeadline: deadline })));
  expect(story.last.deadlines).toEqual([]);
});

test("a change of minReadySeconds reaches the newest ReplicaSet only, and makes no revision", () => {
  const { last } = play(basic({ steps: gated(25) }), [v2, { wait: "1m" }, editSpec({ minReadySeconds: 5 })]);
  expect(last.all("ReplicaSet").map(({ spec }) => spec.minReadySeconds)).toEqual([undefined, 5]);
});

test("a blue-green release that is superseded while live keeps the traffic for as long as it has pods", () => {
  const manifests = [analysisTemplate({ count: 9, interval: "1m" }), ...blueGreen({ postPromotionAnalysis: ANALYSIS })];
  const { after } = play(manifests, [v2, [cap("v3", 0), { deploy: "v3" }], cap("v2", 0)]);
  expect(after.map(({ traffic }) => traffic)).toEqual(["v2:100", "v2:100", "v1:100"]);
});

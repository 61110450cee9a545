import { createReconciler, outcomeOf } from "@rollstate/core";
import { describe, expect, test } from "vitest";
import { smi } from "../../src/routers/smi.ts";
import {
  ANALYSIS,
  analysisTemplate,
  basic,
  blueGreen,
  errors,
  explained,
  gated,
  PROMOTE,
  play,
  routed,
} from "./rig.ts";

const v2 = { deploy: "v2" };

describe("a weight step", () => {
  const stepOn = (split) => {
    const { last } = play(routed({ steps: [{ pause: {} }, ...gated(25)] }), [v2, PROMOTE]);
    const router = { ...smi, read: () => ({ splits: [{ arms: [], ...split }] }), setWeights: () => [] };
    const status = { ...last.status, currentStepIndex: 1, pauseConditions: [], controllerPause: false };
    const snapshot = {
      nowMs: Date.parse(last.condition("Progressing").lastUpdateTime),
      objects: last.objects,
      feedback: {},
    };
    return createReconciler({ routers: [router] }).explain(snapshot, { ...last.rollout, status }).step.index;
  };

  test.each([
    ["its weight", { stable: 75, canary: 25 }, 2],
    ["nothing", { stable: 100, canary: 0 }, 1],
    ["too little", { stable: 90, canary: 10 }, 1],
    ["too much", { stable: 50, canary: 50 }, 1],
    ["nothing on either side", { stable: 0, canary: 0 }, 1],
    ["all that others' destinations leave", { stable: 0, canary: 20 }, 2],
    ["its part of what they leave", { stable: 38, canary: 13 }, 2],
    ["less than that", { stable: 45, canary: 5 }, 1],
  ])("on a router with nothing to write, which reads %s", (_, split, step) => {
    expect(stepOn(split)).toBe(step);
  });
});

describe("a weight that is not in effect yet", () => {
  const parentRef = { name: "edge" };
  const reports = (observedGeneration, status = "True", ref = parentRef) => ({
    parentRef: ref,
    conditions: [{ type: "Accepted", status, observedGeneration }],
  });
  const manifests = (spec = {}) => [
    {
      apiVersion: "gateway.networking.k8s.io/v1",
      kind: "HTTPRoute",
      metadata: { name: "shop" },
      spec: {
        parentRefs: [parentRef],
        rules: [
          {
            backendRefs: [
              { name: "stable", port: 80, weight: 100 },
              { name: "canary", port: 80, weight: 0 },
            ],
          },
        ],
      },
    },
    ...basic(
      {
        dynamicStableScale: true,
        steps: gated(50),
        trafficRouting: { plugins: { "argoproj-labs/gatewayAPI": { httpRoute: "shop" } } },
      },
      spec,
    ),
  ];
  const seen = (...parents) => ({ patch: { kind: "HTTPRoute", name: "shop", merge: { status: { parents } } } });

  test("holds the step and stable's pods, and shows, until the gateway has seen it", () => {
    const { after } = play(manifests(), [seen(reports(1)), v2, seen(reports(2))], { settle: "1m" });
    expect(after[1]).toMatchObject({
      step: 0,
      pods: "v1:4 v2:2",
      status: { canary: { weights: { verified: false } } },
    });
    expect(explained(after[1]).waitingFor).toContainEqual({
      on: "router",
      message: expect.stringMatching(/into effect/),
    });
    expect(after[2]).toMatchObject({ step: 1, pods: "v1:2 v2:2", status: { canary: { weights: { verified: true } } } });
  });

  test("runs the progress deadline", () => {
    const events = [seen(reports(1)), v2, { wait: "11m" }, seen(reports(2))];
    expect(play(manifests(), events, { settle: "1m" }).after[2]).toMatchObject({ step: 0, phase: "Degraded" });
  });

  test.each([
    ["there is no status", [], 1],
    ["only a former parent lags", [reports(1, "True", { name: "gone" }), reports(2)], 1],
    ["a replaced controller lags", [reports(1), reports(2)], 1],
    ["the route is not accepted", [reports(2, "False")], 0],
  ])("when %s", (_, parents, step) => {
    const events = [seen(reports(1)), v2, seen(...parents), seen(reports(2))];
    expect(play(manifests(), events, { settle: "1m" }).after[2].step).toBe(step);
  });
});

describe("a write that is answered with success", () => {
  const target = { apiVersion: "v1", kind: "Service", namespace: "default", name: "a", resourceVersion: "1" };
  const outcome = (patch, spec, resourceVersion = "2") =>
    outcomeOf(
      { type: "SwitchService", verb: "patch", target, patch },
      { status: 200, body: { apiVersion: "v1", kind: "Service", metadata: { name: "a", resourceVersion }, spec } },
    ).kind;
  const add = (path, value) => ({ op: "add", path, value });

  test.each([
    ["its value", [add("/spec/a~1b", 1)], { "a/b": 1 }, "applied"],
    ["another value", [add("/spec/a", 1)], { a: 2 }, "refused"],
    ["only a part of it", [add("/spec/a", 1), add("/spec/b", 1)], { a: 1 }, "refused"],
    ["defaults, and no zeroes", [add("/spec/a", [{ b: 1, c: 0 }])], { a: [{ b: 1, d: 2 }] }, "applied"],
    ["the field that it removed", [{ op: "remove", path: "/spec/a" }], { a: 1 }, "refused"],
    [
      "items that have moved",
      [add("/spec/a/0", 1), add("/spec/a/0", 2), add("/spec/a/-", 3)],
      { a: [2, 1, 3] },
      "applied",
    ],
  ])("and comes back with %s", (_, patch, spec, kind) => {
    expect(outcome(patch, spec)).toBe(kind);
  });

  test("and leaves the version as it was has not been stored", () => {
    expect(outcome([{ op: "remove", path: "/spec/a/0" }], { a: [1] }, "1")).toBe("refused");
  });

  test("but is not stored stops the pass, is named in status, and is tried until it is", () => {
    const manifests = routed({ dynamicStableScale: true, steps: gated(50) });
    const ignore = { ignore: { kind: "TrafficSplit", for: "5m" } };
    const { after } = play(manifests, [[ignore, v2], { wait: "5m" }], { settle: "1m" });
    expect(after[0]).toMatchObject({ step: 0, pods: "v1:4 v2:2", traffic: "v1:100" });
    expect(after[0].message).toMatch(/SetTrafficWeights TrafficSplit.*not stored/);
    expect(after[1]).toMatchObject({ step: 1, traffic: "v1:50 v2:50", message: "CanaryPauseStep" });
  });
});

describe("a write that is put back every time", () => {
  const putBack = (kind, name) => ({ putBack: { kind, name, after: "2s", for: "10m" } });
  const steps = [{ setWeight: 25 }, { pause: { duration: "1m" } }, { setWeight: 50 }];

  test("is named in status, is tried less and less often, and passes no further step until it lasts", () => {
    const events = [[putBack("TrafficSplit"), v2], { wait: "10m" }];
    const { after, writes } = play(routed({ steps }), events, { settle: "5m" });
    expect(after[0]).toMatchObject({ step: 1, stable: "v1" });
    expect(after[0].message).toMatch(/SetTrafficWeights TrafficSplit.*another writer/);
    const tries = writes.filter(({ action, atMs }) => action.type === "SetTrafficWeights" && atMs < after[0].atMs);
    expect(tries.length).toBeLessThan(25);
    expect(after[1]).toMatchObject({ phase: "Healthy", stable: "v2", message: "" });
  });

  describe("under a gate's run", () => {
    const template = analysisTemplate({ interval: "30s", count: 4 });
    const arm = { name: "trial", specRef: "canary" };
    const GATES = [
      ["a step's analysis", routed({ steps: [{ setWeight: 25 }, { analysis: ANALYSIS }] }), "AnalysisRun"],
      [
        "an experiment",
        routed({ steps: [{ setWeight: 25 }, { experiment: { duration: "90s", templates: [arm] } }] }),
        "Experiment",
      ],
      ["a preview's analysis", blueGreen({ prePromotionAnalysis: ANALYSIS }), "AnalysisRun"],
      ["an analysis after the switch", blueGreen({ postPromotionAnalysis: ANALYSIS }), "AnalysisRun"],
    ];
    const fight = (manifests, duration) => {
      const name = manifests[1].metadata.name;
      return [
        { revert: { kind: "Service", name } },
        { putBack: { kind: "Service", name, after: "1s", for: duration } },
      ];
    };

    test.each(GATES.flatMap((gate) => ["20s", "5m"].map((duration) => [gate[0], duration, ...gate.slice(1)])))(
      "has %s run again after a contest of %s",
      (_, duration, manifests, kind) => {
        const events = [errors(0), v2, fight(manifests, duration), { wait: "10m" }];
        const { last } = play([template, ...manifests], events);
        expect(last).toMatchObject({ phase: "Healthy", stable: "v2" });
        expect(last.all(kind).map(({ status }) => status.phase)).toEqual(["Successful", "Successful"]);
      },
    );

    test("lets it fail all the same", () => {
      const manifests = blueGreen({ postPromotionAnalysis: ANALYSIS });
      const events = [errors(0), v2, fight(manifests, "5m"), { wait: "20s" }, errors(3), { wait: "30s" }];
      expect(play([template, ...manifests], events).last).toMatchObject({ phase: "Degraded", traffic: "v1:100" });
    });
  });

  test("keeps a blue-green release from becoming stable", () => {
    const timed = { autoPromotionSeconds: 60 };
    const { last } = play(blueGreen(timed), [[putBack("Service", "preview"), v2]], { settle: "5m" });
    expect(last).toMatchObject({ stable: "v1", message: expect.stringContaining("another writer") });
  });

  test("is not what a person's own changes of mind are taken for", () => {
    const { last } = play(
      basic({}),
      [5, 4, 5, 4, 5, 4, 5, 4, 5].map((scale) => ({ scale })),
      { settle: "20s" },
    );
    expect(last).toMatchObject({ phase: "Healthy", message: "" });
  });
});

import { createReconciler } from "@rollstate/core";
import { describe, expect, test } from "vitest";
import {
  ANALYSIS,
  analysisTemplate,
  basic,
  cap,
  errors,
  explained,
  gated,
  PROMOTE,
  play,
  podTemplate,
  routed,
} from "./rig.ts";

describe("step analysis", () => {
  const manifests = (metric) => [
    analysisTemplate(metric),
    ...basic({ steps: [{ setWeight: 25 }, { analysis: ANALYSIS }, { pause: {} }] }),
  ];

  test("that fails aborts, and names the cause for as long as the abort stands", () => {
    const { last } = play(manifests(), [[errors(5), { deploy: "v2" }], { scale: 5 }]);
    expect(last).toMatchObject({
      phase: "Degraded",
      pods: "v1:5",
      message: expect.stringMatching(/revision 2: Step-based analysis.*errors/),
    });
  });

  test("gets a new run on a retry, so the old verdict does not count", () => {
    const { last } = play(manifests(), [
      [errors(5), { deploy: "v2" }],
      [errors(0), { retry: true }],
    ]);
    expect(last.step).toBe(2);
    expect(last.all("AnalysisRun").map(({ status }) => status.phase)).toEqual(["Failed", "Successful"]);
  });

  test("that is inconclusive waits for a person, who may pass it or have it run again", () => {
    const { after } = play(manifests(), [[errors(1.5), { deploy: "v2" }], PROMOTE]);
    expect(after.map(({ message }) => message)).toEqual(["InconclusiveAnalysisRun", "CanaryPauseStep"]);

    const resumed = { ...after[0].rollout, status: { ...after[0].status, pauseConditions: undefined } };
    const [, creation] = explained({ ...after[0], rollout: resumed }).actions;
    const { name } = after[0].status.canary.currentStepAnalysisRunStatus;
    expect(creation).toMatchObject({ type: "CreateAnalysisRun", target: { name: `${name}.1` } });
  });

  test("that someone terminates has not passed", () => {
    const terminate = { patch: { kind: "AnalysisRun", merge: { spec: { terminate: true } } } };
    const { last } = play(manifests({ count: 5, interval: "1m" }), [[errors(0), { deploy: "v2" }], terminate]);
    expect(last).toMatchObject({ phase: "Paused", step: 1, message: "InconclusiveAnalysisRun" });
  });

  test("is named in status before it is created", () => {
    const { writes } = play(manifests(), [{ deploy: "v2" }]);
    const creation = writes.find(({ action }) => action.type === "CreateAnalysisRun");
    expect(creation.view().rollout.status.canary.currentStepAnalysisRunStatus.name).toBe(creation.action.target.name);
  });

  test("leaves only as many finished runs as the history limits allow", () => {
    const limited = [
      analysisTemplate(),
      ...basic({ steps: [{ analysis: ANALYSIS }] }, { analysis: { successfulRunHistoryLimit: 2 } }),
    ];
    const { last } = play(
      limited,
      ["v2", "v3", "v4", "v5"].map((deploy) => ({ deploy })),
    );
    expect(last.all("AnalysisRun").map(({ metadata }) => metadata.annotations["rollout.argoproj.io/revision"])).toEqual(
      ["4", "5"],
    );
  });

  test("with a provider that cannot be measured is refused by name before any update", () => {
    const { first } = play(manifests(), [], { reconciler: createReconciler({ providerNames: ["web"] }) });
    expect(first).toMatchObject({ phase: "Degraded", pods: "", message: expect.stringContaining("prometheus") });
  });
});

describe("background analysis", () => {
  const manifests = [
    analysisTemplate({ interval: "5s" }),
    ...routed({ analysis: { ...ANALYSIS, startingStep: 2 }, steps: gated(25, 50) }),
  ];
  const running = (sight) => sight.all("AnalysisRun").filter(({ status }) => status.phase === "Running").length;

  test("runs from its starting step until the promotion", () => {
    expect(play(manifests, [{ deploy: "v2" }, PROMOTE, PROMOTE]).after.map(running)).toEqual([0, 1, 0]);
  });

  test("that is inconclusive holds the update even once its timed pause has run out", () => {
    const timed = [
      analysisTemplate({ interval: "5s" }),
      ...basic({ analysis: ANALYSIS, steps: [{ pause: { duration: "1m" } }] }),
    ];
    const { last } = play(timed, [{ deploy: "v2" }, errors(1.5), { wait: "5m" }]);
    expect(last).toMatchObject({ phase: "Paused", step: 0, pods: "v1:4" });
  });

  test("aborts a paused update when it fails", () => {
    const { last } = play(manifests, [{ deploy: "v2" }, PROMOTE, errors(5)]);
    expect(last).toMatchObject({ phase: "Degraded", traffic: "v1:100" });
  });
});

test("an experiment that could not be made is reported before any update", () => {
  const experiment = { templates: [{ name: "trial", specRef: "canary", weight: 10 }] };
  const portless = podTemplate("v1", { ports: undefined });
  const { last } = play(routed({ steps: [{ experiment }] }, { template: portless }), []);
  expect(last.message).toMatch(/^InvalidSpec.*steps\[0\]\.experiment\.templates\[0\]\.weight.*containerPort/);
});

describe("a step plugin", () => {
  const manifests = basic({
    steps: [{ setWeight: 25 }, { plugin: { name: "acme/soak", config: { seconds: 60 } } }, { pause: {} }],
  });
  const using = (run) => ({ reconciler: createReconciler({ steps: [{ name: "acme/soak", run }] }) });

  test("holds its step until it succeeds, and is woken when it asks", () => {
    const soak = ({ snapshot, config, startedAt }) => {
      const endMs = Date.parse(startedAt) + config.seconds * 1000;
      return snapshot.nowMs < endMs ? { phase: "Running", wakeAt: new Date(endMs) } : { phase: "Successful" };
    };
    const { after } = play(manifests, [{ deploy: "v2" }, { wait: "1m" }], using(soak));
    expect(after.map(({ step, status }) => [step, status.canary.stepPluginStatuses[0].phase])).toEqual([
      [1, "Running"],
      [2, "Successful"],
    ]);
  });

  test("that fails aborts the update", () => {
    const { last } = play(
      manifests,
      [{ deploy: "v2" }],
      using(() => ({ phase: "Failed", message: "too slow" })),
    );
    expect(last.message).toMatch(/^RolloutAborted.*acme\/soak failed: too slow/);
  });

  test("that was not supplied is reported by name", () => {
    expect(explained(play(manifests, []).first)).toMatchObject({
      state: "invalid",
      message: expect.stringContaining("acme/soak"),
    });
  });
});

describe("a hold rule", () => {
  const frozen = (annotations) => ({ patch: { kind: "Rollout", merge: { metadata: { annotations } } } });
  const hold = (_, { metadata }) => (metadata.annotations?.freeze ? { reason: "deploy freeze" } : undefined);
  const options = { reconciler: createReconciler({ hold }) };
  const manifests = routed({ steps: gated(25, 50) });

  test("stops an update from going further, even on a promote, but not scaling", () => {
    const events = [{ deploy: "v2" }, frozen({ freeze: "yes" }), PROMOTE, { scale: 8 }, frozen({ freeze: null })];
    const { after } = play(manifests, events, options);
    expect(after.slice(2)).toMatchObject([
      { phase: "Paused", message: "deploy freeze", traffic: "v1:75 v2:25" },
      { pods: "v1:8 v2:2", traffic: "v1:75 v2:25" },
      { step: 3, traffic: "v1:50 v2:50" },
    ]);
  });

  test("does not hide that a finished Rollout has lost its pods", () => {
    const { last } = play(
      manifests,
      [frozen({ freeze: "yes" }), cap("v1", 0), { wait: "11m" }, frozen({ freeze: null })],
      options,
    );
    expect(last.phase).toBe("Degraded");
  });

  test("does not stand in the way of an abort", () => {
    const { last } = play(
      manifests,
      [{ deploy: "v2" }, frozen({ freeze: "yes" }), { abort: true }, frozen({ freeze: null })],
      options,
    );
    expect(last).toMatchObject({ phase: "Degraded", traffic: "v1:100" });
  });
});

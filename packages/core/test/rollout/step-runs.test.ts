// The AnalysisRuns and Experiments that a Rollout makes, and what it does with their verdicts.
import { createReconciler } from "@rollstate/core";
import { describe, expect, test } from "vitest";
import { changed, eventsAfter, passOver, snapshotAt, without, withReplicaSet, withRollout } from "./passes.ts";
import { ANALYSIS, analysisTemplate, basic, blueGreen, cap, errors, HASH, PROMOTE, play, routed } from "./rig.ts";

const v2 = { deploy: "v2" };
const SLOW = { count: 9, interval: "1m" };
const INSTANCE = "argo-rollouts.argoproj.io/controller-instance-id";
const terminate = (kind) => ({ patch: { kind, merge: { spec: { terminate: true } } } });
/** Names without the `<rollout>-<hash>` that all of them begin with. */
const suffixes = (sight, kind) =>
  sight
    .all(kind)
    .map(({ metadata }) => metadata.name.replace(/^shop-[^-]+/, ""))
    .sort();

describe("an AnalysisRun", () => {
  test("is named and labelled for its purpose", () => {
    const described = (manifests) => {
      const { last } = play([analysisTemplate(), ...manifests], [v2]);
      const labels = last.all("AnalysisRun").map(({ metadata }) => metadata.labels);
      const types = labels.map((each) => [each["rollout-type"], each["step-index"]].join(" ").trim());
      return [suffixes(last, "AnalysisRun"), types.sort()];
    };
    expect(described(basic({ analysis: ANALYSIS, steps: [{ setWeight: 25 }, { analysis: ANALYSIS }] }))).toEqual([
      ["-2", "-2-1"],
      ["Background", "Step 1"],
    ]);
    expect(described(blueGreen({ prePromotionAnalysis: ANALYSIS, postPromotionAnalysis: ANALYSIS }))).toEqual([
      ["-2-post", "-2-pre"],
      ["PostPromotion", "PrePromotion"],
    ]);
  });

  test("gets its own step's arguments, the revisions' hashes and the Rollout's instance id", () => {
    const template = analysisTemplate();
    const taking = { ...template, spec: { ...template.spec, args: [{ name: "hash" }] } };
    const of = (podTemplateHashValue) => ({
      ...ANALYSIS,
      args: [{ name: "hash", valueFrom: { podTemplateHashValue } }],
    });
    const steps = [{ analysis: of("Stable") }, { analysis: of("Latest") }, { pause: {} }];
    const { last } = play([taking, ...basic({ steps }, {}, { labels: { [INSTANCE]: "blue" } })], [v2]);
    expect(last.all("AnalysisRun")).toMatchObject(
      [last.status.stableRS, last.status.currentPodHash].map((value) => ({
        metadata: { labels: { app: "shop", [INSTANCE]: "blue", [HASH]: last.status.currentPodHash } },
        spec: { args: [{ name: "hash", value }] },
      })),
    );
  });

  const twice = [analysisTemplate(SLOW), ...basic({ steps: [{ analysis: ANALYSIS }, { analysis: ANALYSIS }] })];

  test("of a step that a person skips is ended, and the next step gets its own", () => {
    const { last } = play(twice, [v2, PROMOTE]);
    expect(suffixes(last, "AnalysisRun")).toEqual(["-2-0", "-2-1"]);
    expect(last.all("AnalysisRun").map(({ spec }) => spec.terminate)).toEqual([true, undefined]);
  });

  test("is not taken for ours once a stranger has its name", () => {
    const { last } = play(twice, [v2]);
    const { name } = last.status.canary.currentStepAnalysisRunStatus;
    const taken = changed(last, { kind: "AnalysisRun" }, (run) => {
      run.metadata.ownerReferences = [];
      run.status.phase = "Successful";
    });
    expect(passOver(taken).status).toMatchObject({
      currentStepIndex: 0,
      canary: { currentStepAnalysisRunStatus: { name: `${name}.1`, status: "Pending" } },
    });
    expect(createReconciler().needs(snapshotAt(last), last.rollout)).toContainEqual(
      expect.objectContaining({ kind: "AnalysisRun", name }),
    );
  });

  test("that is deleted is made again, unless it had passed", () => {
    const creations = (metric) => {
      const manifests = blueGreen({ autoPromotionEnabled: false, prePromotionAnalysis: ANALYSIS });
      const pass = passOver(without(play([analysisTemplate(metric), ...manifests], [v2]).last, "AnalysisRun"));
      return [pass.step.state, pass.all("CreateAnalysisRun").length];
    };
    expect(creations(SLOW)).toEqual(["analysing", 1]);
    expect(creations({})).toEqual(["paused", 0]);
  });

  test("that someone terminates is recorded as Inconclusive, so that promote passes its step", () => {
    const { after } = play(twice, [v2, terminate("AnalysisRun"), PROMOTE]);
    expect(after[1].status.canary.currentStepAnalysisRunStatus.status).toBe("Inconclusive");
    expect(after[2].step).toBe(1);
  });

  test("in the background is run again, under a new name each time, when a person resumes", () => {
    const manifests = [analysisTemplate(), ...basic({ analysis: ANALYSIS, steps: [{ setWeight: 25 }] })];
    const { last } = play(manifests, [[errors(1.5), cap("v2", 0), v2], PROMOTE, PROMOTE]);
    expect(suffixes(last, "AnalysisRun")).toEqual(["-2", "-2.1", "-2.2"]);
  });

  test("in the background carries on when a person resumes a pause", () => {
    const manifests = [analysisTemplate(SLOW), ...basic({ analysis: ANALYSIS, steps: [{ pause: {} }, { pause: {} }] })];
    expect(suffixes(play(manifests, [v2, PROMOTE]).last, "AnalysisRun")).toEqual(["-2"]);
  });

  test.each([
    ["in the background", basic({ analysis: ANALYSIS, steps: [{ pause: {} }] })],
    ["after the switch", blueGreen({ autoPromotionEnabled: false, postPromotionAnalysis: ANALYSIS })],
  ])("%s is passed over by a full promote", (_, manifests) => {
    const { last } = play([analysisTemplate(SLOW), ...manifests], [v2, [errors(5), { promote: "full" }]]);
    expect(last).toMatchObject({ phase: "Healthy", stable: "v2" });
  });
});

describe("blue-green's preview", () => {
  const manifests = (metric) => [
    analysisTemplate(metric),
    ...blueGreen({ autoPromotionEnabled: false, prePromotionAnalysis: ANALYSIS }),
  ];

  test("is not analysed before its pods are ready behind the preview Service", () => {
    for (const hindrance of [cap("v2", 3), { refuse: { kind: "Service", name: "preview" } }]) {
      expect(play(manifests({}), [[hindrance, v2]]).last.all("AnalysisRun")).toEqual([]);
    }
  });

  test("that loses a pod is still judged by its analysis", () => {
    const { last } = play(manifests(SLOW), [v2, cap("v2", 3), [errors(5), { wait: "1m" }]]);
    expect(last.message).toMatch(/^RolloutAborted.*pre-promotion/);
  });

  test("that loses a pod still asks for approval, and keeps one that is given", () => {
    const { after } = play(blueGreen({ autoPromotionEnabled: false }), [v2, cap("v2", 3), PROMOTE, cap("v2", null)]);
    expect(after.map(({ phase }) => phase)).toEqual(["Paused", "Paused", "Progressing", "Healthy"]);
  });

  test("stays behind the preview Service after an abort", () => {
    const { last } = play(manifests({}), [v2, { abort: true }]);
    expect(last.selects).toEqual({ active: "v1", preview: "v2" });
  });
});

describe("an Experiment", () => {
  const analyses = [{ name: "errors", templateName: "errors", requiredForCompletion: true }];
  const templates = [{ name: "trial", specRef: "canary" }];
  const stepping = (experiment) => [analysisTemplate(), ...basic({ steps: [{ experiment }, { pause: {} }] })];

  test("that passes moves the update on, and one that fails aborts it", () => {
    const story = play(stepping({ templates, analyses }), [v2]);
    expect(story.last).toMatchObject({ phase: "Paused", step: 1 });
    expect(eventsAfter(story, story.first)).toContainEqual(
      expect.objectContaining({ type: "Normal", reason: "ExperimentCreated" }),
    );
    const { last } = play(stepping({ templates, analyses }), [[errors(5), v2]]);
    expect(last.message).toMatch(/^RolloutAborted.*Experiment analysis phase error\/failed: .*errors/);
  });

  test.each([
    ["is inconclusive", { analyses }, [[errors(1.5), v2]]],
    ["is terminated", {}, [v2, terminate("Experiment")]],
  ])("that %s pauses the update, and promote runs a new one", (_, more, events) => {
    const { after } = play(stepping({ templates, ...more }), [...events, PROMOTE]);
    expect(after.at(-2)).toMatchObject({ phase: "Paused", step: 0, message: "InconclusiveExperiment" });
    expect(after.at(-1).step).toBe(0);
    expect(suffixes(after.at(-1), "Experiment")).toEqual(["-2-0", "-2-0-1"]);
  });

  test("gives each arm its own weight, and only once that arm is ready", () => {
    const arms = [
      { name: "baseline", specRef: "stable", weight: 10 },
      { name: "trial", specRef: "canary", weight: 20 },
      { name: "idle", specRef: "canary" },
    ];
    const weighted = routed({ steps: [{ experiment: { duration: "1m", templates: arms } }, { pause: {} }] });
    const { after } = play(weighted, [[cap("v2", 0), v2], cap("v2", null), { wait: "1m" }]);
    const weights = ({ status }) => {
      const { stable, additional = [] } = status.canary.weights;
      return [
        stable.weight,
        ...additional.map(({ serviceName, weight }) => `${serviceName.split("-").at(-1)}:${weight}`),
      ];
    };
    expect(after.map(weights)).toEqual([[100], [70, "baseline:10", "trial:20"], [100]]);
    const marks = after.map(({ all }) => all("Experiment")[0].metadata.annotations["rollstate/routed"]);
    expect(marks).toEqual([undefined, "true", undefined]);
  });

  test("keeps its arms for as long as a router cannot be told to stop sending to them", () => {
    const experiment = { duration: "20s", templates: [{ ...templates[0], weight: 20 }] };
    const { last } = play(routed({ steps: [{ experiment }, { pause: {} }] }), [
      v2,
      [{ refuse: { kind: "TrafficSplit" } }, { wait: "50s" }],
    ]);
    expect(last.all("ReplicaSet").find(({ metadata }) => metadata.name.endsWith("-trial")).spec.replicas).toBe(1);
  });

  test("is asked for by name, which shows when a stranger has it", () => {
    const { last } = play(stepping({ templates }), [v2]);
    expect(createReconciler().needs(snapshotAt(last), last.rollout)).toContainEqual(
      expect.objectContaining({ kind: "Experiment", name: last.status.canary.currentExperiment }),
    );
  });

  test("with a mistaken variable aborts the update", () => {
    const args = [{ name: "hash", value: "{{templates.absent.podTemplateHash}}" }];
    const { after } = play(stepping({ templates, analyses: [{ ...analyses[0], args }] }), [v2]);
    expect(after[0]).toMatchObject({ phase: "Degraded", message: expect.stringContaining("absent") });
  });
});

test.each([
  ["AnalysisRun", { analysis: ANALYSIS }, "analysing"],
  ["Experiment", { experiment: { templates: [{ name: "trial", specRef: "canary" }] } }, "experimenting"],
])("no %s starts while the Rollout is paused, and one that has started carries on", (kind, step, state) => {
  const manifests = [analysisTemplate(SLOW), ...basic({ steps: [step] })];
  const { after } = play(manifests, [{ pause: true }, v2, { pause: false }, { pause: true }]);
  expect(after.map(({ all }) => all(kind).map(({ spec }) => spec.terminate))).toEqual([
    [],
    [],
    [undefined],
    [undefined],
  ]);
  expect(passOver(after[1]).step).toEqual({ index: 0, state });
});

test("a blue-green release that another controller has switched needs no second approval", () => {
  const manifests = [
    analysisTemplate(SLOW),
    ...blueGreen({ autoPromotionEnabled: false, postPromotionAnalysis: ANALYSIS }),
  ];
  const { last } = play(manifests, [v2, PROMOTE]);
  const theirs = withRollout(last, ({ status }) => delete status.blueGreen.scaleUpPreviewCheckPoint);
  expect(passOver(theirs)).toMatchObject({ step: { state: "analysing" }, writes: ["UpdateStatus"] });
});

test("an experiment whose baseline turns out to have no port aborts the update", () => {
  const experiment = { duration: "1s", templates: [{ name: "baseline", specRef: "stable", weight: 10 }] };
  const { last } = play(routed({ steps: [{ pause: {} }, { experiment }] }), [v2]);
  const portless = withReplicaSet(last, "v1", ({ spec }) => delete spec.template.spec.containers[0].ports);
  const resumed = withRollout(portless, ({ status }) => delete status.pauseConditions);
  expect(passOver(resumed).message).toMatch(/^RolloutAborted.*cannot be made.*containerPort/);
});

import { describe, expect, test } from "vitest";
import { changed, nameOf, passOver, withReplicaSet, withRollout } from "./passes.ts";
import { ANALYSIS, analysisTemplate, basic, editSpec, errors, gated, HASH, play, routed } from "./rig.ts";

const deploys = (...images) => images.map((deploy) => ({ deploy }));
const revisionsOf = (sight, kind) =>
  sight.all(kind).map(({ metadata }) => metadata.annotations["rollout.argoproj.io/revision"]);

describe("an old ReplicaSet beyond the limit", () => {
  const beyond = () =>
    withRollout(play(basic({}), deploys("v2")).last, ({ spec }) => Object.assign(spec, { revisionHistoryLimit: 0 }));
  const deleted = (sight) =>
    passOver(sight)
      .all("DeleteObject")
      .map(({ target }) => target.name);

  test("is deleted", () => {
    const sight = beyond();
    expect(deleted(sight)).toEqual([nameOf(sight, "v1")]);
  });

  test.each([
    ["it still has a pod", ({ status }) => Object.assign(status, { replicas: 1 })],
    ["its status is behind", ({ metadata }) => metadata.generation++],
    ["it has no owner", ({ metadata }) => delete metadata.ownerReferences],
  ])("is kept while %s", (_, recipe) => {
    expect(deleted(withReplicaSet(beyond(), "v1", recipe))).toEqual([]);
  });

  test("is kept while a Service selects it", () => {
    const sight = beyond();
    const selected = changed(sight, { kind: "Service", name: "canary" }, ({ spec }) => {
      spec.selector[HASH] = sight.replicaSet("v1").metadata.labels[HASH];
    });
    expect(deleted(selected)).toEqual([]);
  });

  test("is kept while it is warm", () => {
    const { after } = play(routed({}, { revisionHistoryLimit: 0 }), [{ deploy: "v2" }, { wait: "30s" }]);
    expect(after.map(({ all }) => all("ReplicaSet").length)).toEqual([2, 1]);
  });
});

test("neither stable nor the newest counts towards the limit, even with no pods", () => {
  const manifests = basic({ steps: [{ pause: {} }] }, { revisionHistoryLimit: 1 });
  const { last } = play(manifests, [...deploys("v2", "v3", "v4"), { scale: 0 }]);
  expect(revisionsOf(last, "ReplicaSet")).toEqual(["1", "3", "4"]);
});

test("old ReplicaSets go in the order in which they were made, whatever their numbers are now", () => {
  const events = [...deploys("v2", "v3", "v1", "v4"), editSpec({ revisionHistoryLimit: 2 })];
  for (const settle of ["8s", "0s"]) {
    const { last } = play(basic({}), events, { settle });
    expect(["v1", "v2", "v3", "v4"].filter(last.replicaSet)).toEqual(["v2", "v3", "v4"]);
  }
});

describe("finished runs", () => {
  const analysed = (spec) => [analysisTemplate(), ...basic({ steps: [{ analysis: ANALYSIS }] }, spec)];

  test("that passed and that did not have a limit each", () => {
    const manifests = analysed({ analysis: { successfulRunHistoryLimit: 1, unsuccessfulRunHistoryLimit: 2 } });
    const { last } = play(manifests, [...deploys("v2", "v3"), errors(5), ...deploys("v4", "v5", "v6")]);
    expect(revisionsOf(last, "AnalysisRun")).toEqual(["3", "5", "6"]);
  });

  test("go with their revision", () => {
    const { last } = play(analysed({ revisionHistoryLimit: 1 }), deploys("v2", "v3", "v4"));
    expect(revisionsOf(last, "AnalysisRun")).toEqual(["3", "4"]);
  });

  test("are kept, whatever the limit, while the update waits at them", () => {
    const manifests = analysed({ analysis: { successfulRunHistoryLimit: 0, unsuccessfulRunHistoryLimit: 0 } });
    const { last, writes } = play(manifests, [[errors(1.5), { deploy: "v2" }]]);
    expect(last.message).toBe("InconclusiveAnalysisRun");
    expect(writes.map(({ action }) => action.type)).not.toContain("DeleteObject");
  });

  test("include an Experiment only once its pods have gone", () => {
    const experiment = { duration: "1s", templates: [{ name: "trial", specRef: "canary" }] };
    const manifests = basic({ steps: [{ experiment }, ...gated(25)] }, { analysis: { successfulRunHistoryLimit: 0 } });
    const { after } = play(manifests, [{ deploy: "v2" }, { wait: "30s" }]);
    expect(after.map(({ step, all }) => [step, all("Experiment").length])).toEqual([
      [2, 1],
      [2, 0],
    ]);
  });
});

test("a rollback gets the next number, and its ReplicaSet remembers the earlier ones", () => {
  const { last } = play(basic({}), deploys("v2", "v1", "v2", "v1", "v3"));
  const numbers = (image) => {
    const { annotations } = last.replicaSet(image).metadata;
    return [annotations["rollout.argoproj.io/revision"], annotations["rollout.argoproj.io/revision-history"]];
  };
  expect(["v1", "v2", "v3"].map(numbers)).toEqual([
    ["5", "1,3"],
    ["4", "2"],
    ["6", undefined],
  ]);
  expect(revisionsOf(last, "Rollout")).toEqual(["6"]);
});

test("the rollback window skips the steps for what was made before stable, and not for what came after", () => {
  const manifests = basic({ steps: gated(25) }, { rollbackWindow: { revisions: 3 } });
  const { after } = play(manifests, [{ deploy: "v2" }, { promote: "full" }, ...deploys("v1", "v2")], {
    podStartup: "1s",
  });
  expect(after.slice(2)).toMatchObject([
    { phase: "Healthy", stable: "v1" },
    { phase: "Paused", stable: "v1" },
  ]);
});

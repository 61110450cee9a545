import { describe, expect, test } from "vitest";
import { later, passOver, withReplicaSet, withRollout, writesAfter } from "./passes.ts";
import {
  ANALYSIS,
  analysisTemplate,
  basic,
  blueGreen,
  cap,
  editSpec,
  gated,
  nowOf,
  PROMOTE,
  play,
  routed,
} from "./rig.ts";

const brief = (condition) => condition && `${condition.status} ${condition.reason}`;
const slowly = analysisTemplate({ count: 9, interval: "1m" });
const refuse = (kind, name?) => ({ refuse: { kind, name } });

describe("the Progressing condition", () => {
  const reasonsOf = (story, since) => [
    ...new Set(
      writesAfter(story, since, "UpdateStatus")
        .filter(({ target }) => target.kind === "Rollout")
        .map(({ status }) => brief(status.conditions.find(({ type }) => type === "Progressing"))),
    ),
  ];

  test("follows an update through a pause to its end", () => {
    const story = play(basic({ steps: gated(25) }), [{ deploy: "v2" }, PROMOTE], { podStartup: "2s" });
    expect(reasonsOf(story, story.first)).toEqual([
      "True NewReplicaSetCreated",
      "True ReplicaSetUpdated",
      "Unknown RolloutPaused",
      "Unknown RolloutResumed",
      "True NewReplicaSetAvailable",
    ]);
  });

  test.each([
    ["an abort", [{ deploy: "v2" }, { abort: true }], "False RolloutAborted"],
    ["a retry", [{ deploy: "v2" }, { abort: true }, { retry: true }], "Unknown RolloutRetry"],
    ["a rollback", [{ deploy: "v2" }, PROMOTE, { deploy: "v1" }], "True FoundNewReplicaSet"],
    ["a loss of pods at rest", [{ wait: "1s" }, cap("v1", 2)], "True ReplicaSetNotAvailable"],
  ])("names %s", (_, events, reason) => {
    const story = play(basic({ steps: gated(25) }), events);
    expect(reasonsOf(story, story.after.at(-2))[0]).toBe(reason);
  });

  test("stays complete through a pause with no update, and tells of one that the pause holds", () => {
    const { after } = play(basic({}), [{ pause: true }, { pause: false }, { pause: true }, { deploy: "v2" }]);
    expect(after.map((sight) => `${sight.phase} ${brief(sight.condition("Progressing"))}`)).toEqual([
      "Paused True NewReplicaSetAvailable",
      "Healthy True NewReplicaSetAvailable",
      "Paused True NewReplicaSetAvailable",
      "Paused Unknown RolloutPaused",
    ]);
  });

  test("says that an analysis is waited for, however long it takes", () => {
    const manifests = [slowly, ...basic({ steps: [{ analysis: ANALYSIS }] }, { progressDeadlineSeconds: 20 })];
    const { last } = play(manifests, [{ deploy: "v2" }, { wait: "1m" }]);
    expect([last.phase, brief(last.condition("Progressing"))]).toEqual(["Progressing", "True RolloutWaiting"]);
  });
});

describe("Available, Completed and Healthy", () => {
  const flags = (sight) =>
    ["Available", "Completed", "Healthy"].filter((type) => sight.condition(type)?.status === "True");
  const ALL = ["Available", "Completed", "Healthy"];

  test.each([
    ["at rest", basic({}), [], ALL],
    ["when a pod is lost", basic({}), [cap("v1", 3)], ["Completed"]],
    ["when paused at rest", basic({}), [{ pause: true }], ["Available", "Completed"]],
    ["in an update", routed({ steps: gated(25) }), [{ deploy: "v2" }], ["Available"]],
    ["while a canary's former stable is warm", routed({}), [{ deploy: "v2" }], ["Available", "Completed"]],
    ["while blue-green's former stable is warm", blueGreen({}), [{ deploy: "v2" }], ALL],
  ])("%s", (_, manifests, events, expected) => {
    expect(flags(play(manifests, events).last)).toEqual(expected);
  });

  test("Healthy and Paused are left out until they have been true", () => {
    const { first } = play(basic({}), [], { podStartup: "never" });
    expect(first.status.conditions.map((condition) => `${condition.type} ${brief(condition)}`).sort()).toEqual([
      "Available False AvailableReason",
      "Completed True RolloutCompleted",
      "Progressing True ReplicaSetUpdated",
    ]);
  });
});

test("a ReplicaSet's failure is shown on the Rollout for as long as it lasts", () => {
  const { last } = play(basic({}), []);
  const failure = { type: "ReplicaFailure", status: "True", reason: "FailedCreate", message: "exceeded quota" };
  const failing = withReplicaSet(last, "v1", ({ status }) => {
    status.conditions = [{ type: "Other", status: "True" }, failure];
  });
  const { status, condition } = passOver(failing);
  expect(condition("ReplicaFailure")).toMatchObject(failure);
  const recovered = withRollout(last, (rollout) => Object.assign(rollout, { status }));
  expect(passOver(recovered).condition("ReplicaFailure")).toBeUndefined();
});

test("WriteRefused and InvalidSpec go when their cause does", () => {
  const service = (canaryService) => editSpec({ strategy: { canary: { canaryService } } });
  const { after } = play(basic({}), [
    service("absent"),
    service("canary"),
    [{ refuse: { kind: "ReplicaSet", for: "10s" } }, { scale: 5 }],
    { wait: "20s" },
  ]);
  expect(after.map(({ condition }) => brief(condition("InvalidSpec") ?? condition("WriteRefused")))).toEqual([
    "True InvalidSpec",
    undefined,
    "True WriteRefused",
    undefined,
  ]);
});

describe("phase and message", () => {
  const postAnalysis = [slowly, ...blueGreen({ postPromotionAnalysis: ANALYSIS })];
  const lastAnalysis = [slowly, ...basic({ steps: [{ setWeight: 100 }, { analysis: ANALYSIS }] })];

  test.each([
    ["more replicas need to be updated", basic({ steps: gated(25) }), [cap("v2", 0)]],
    ["updated replicas are still becoming available", blueGreen({}), [cap("v2", 3)]],
    ["active service cutover pending", blueGreen({}), [refuse("Service", "active")]],
    ["waiting for analysis to complete", postAnalysis, []],
    ["old replicas are pending termination", basic({ maxSurge: 4 }), [{ refuse: { kind: "ReplicaSet", image: "v1" } }]],
    ["waiting for all steps to complete", lastAnalysis, []],
    ["waiting for traffic to reach the stable revision", routed({}), [refuse("Service", "stable")]],
  ])("are Progressing and %j", (message, manifests, events) => {
    const { last } = play(manifests, [[...events, { deploy: "v2" }]]);
    expect([last.phase, last.message.split(";")[0]]).toEqual(["Progressing", message]);
  });

  test.each([
    ["Paused", "manually paused", [{ pause: true }]],
    ["Degraded", "RolloutAborted: Rollout aborted update to revision 2", [{ abort: true }]],
    ["Degraded", "RolloutAborted: Rollout aborted update to revision 2", [cap("v1", 3), { abort: true }]],
  ])("are %s and %j", (phase, message, events) => {
    const { last } = play(routed({ steps: gated(25) }), [{ deploy: "v2" }, ...events]);
    expect(last).toMatchObject({ phase, message });
  });

  test("of an invalid Rollout stay short enough for a condition", () => {
    const { last } = play(basic({}), []);
    const broken = withRollout(last, ({ spec }) => Object.assign(spec.strategy.canary, { steps: Array(900).fill({}) }));
    const { condition, problems } = passOver(broken);
    expect(problems).toHaveLength(900);
    expect(condition("InvalidSpec").message.length).toBeLessThan(32_768);
  });
});

test("status has a step index only with steps, and a step hash only for a canary", () => {
  const statuses = [basic({ steps: gated(25) }), basic({}), blueGreen({})].map((each) => play(each, []).last.status);
  expect(statuses.map((status) => ["currentStepIndex" in status, "currentStepHash" in status])).toEqual([
    [true, true],
    [false, true],
    [false, false],
  ]);
});

test("status counts ready and available pods apart, and for blue-green only the active ones", () => {
  const counts = (manifests) => play(manifests, [{ wait: "1m" }, { deploy: "v2" }]).last.status;
  expect(counts(routed({ steps: gated(50) }, { minReadySeconds: 30 }))).toMatchObject({
    replicas: 6,
    updatedReplicas: 2,
    readyReplicas: 6,
    availableReplicas: 4,
    HPAReplicas: 6,
  });
  expect(counts(blueGreen({}, { minReadySeconds: 30 }))).toMatchObject({ replicas: 8, readyReplicas: 4 });
});

describe("the progress deadline", () => {
  const DEADLINE = { progressDeadlineSeconds: 60 };
  const stuck = () => play(routed({ steps: gated(100) }, DEADLINE), [[cap("v2", 1), { deploy: "v2" }]]).last;
  const overdue = (sight) => passOver(later(sight, 60));

  test("is woken for, and passes with Argo's reason", () => {
    const sight = stuck();
    const at = new Date(Date.parse(sight.condition("Progressing").lastUpdateTime) + 60_000).toISOString();
    expect(passOver(sight)).toMatchObject({
      waitingFor: expect.arrayContaining([expect.objectContaining({ on: "time", until: at })]),
      actions: [{ type: "WakeAt", at }],
    });
    expect(brief(overdue(sight).condition("Progressing"))).toBe("False ProgressDeadlineExceeded");
  });

  test.each([
    ["a new pod is made", "v2", { replicas: 5 }, "Progressing"],
    ["a pod turns ready", "v2", { readyReplicas: 2 }, "Progressing"],
    ["a pod turns available", "v2", { availableReplicas: 2 }, "Progressing"],
    ["an old pod goes", "v1", { replicas: 3 }, "Progressing"],
    ["an old pod comes", "v1", { replicas: 5 }, "Degraded"],
    ["a pod fails", "v1", { readyReplicas: 3, availableReplicas: 3 }, "Degraded"],
  ])("when %s just in time, in %s as %j, leaves it %s", (_, image, counts, phase) => {
    expect(overdue(withReplicaSet(stuck(), image, ({ status }) => Object.assign(status, counts))).phase).toBe(phase);
  });

  test("starts afresh with a new template, and asks to be woken when that is over", () => {
    const sight = later(stuck(), 60);
    const pass = passOver(withRollout(sight, ({ spec }) => Object.assign(spec.template.metadata.labels, { v: "3" })));
    expect(pass.phase).toBe("Progressing");
    expect(pass.all("WakeAt")).toMatchObject([{ at: new Date(nowOf(sight).getTime() + 60_000).toISOString() }]);
  });

  test("starts afresh with new steps, although no pod changes", () => {
    const edited = withRollout(stuck(), ({ spec }) => spec.strategy.canary.steps.push({ pause: {} }));
    expect(overdue(edited).phase).toBe("Progressing");
  });

  test("runs while traffic cannot move", () => {
    const manifests = routed({ steps: gated(25) }, DEADLINE);
    const { last } = play(manifests, [[refuse("TrafficSplit"), { deploy: "v2" }], { wait: "1m" }]);
    expect(last.message).toMatch(/^ProgressDeadlineExceeded/);
  });

  test("does not run while a person has paused a Rollout that lacks pods", () => {
    expect(play(basic({}, DEADLINE), [{ pause: true }, cap("v1", 1), { wait: "5m" }]).last.phase).toBe("Paused");
  });

  test("aborts no Rollout that has finished its update", () => {
    const { last } = play(basic({}, { ...DEADLINE, progressDeadlineAbort: true }), [cap("v1", 1), { wait: "2m" }]);
    expect(last).toMatchObject({ pods: "v1:4", message: expect.stringMatching(/^ProgressDeadlineExceeded/) });
  });

  test("once passed, is not undone by making it longer", () => {
    const longer = editSpec({ progressDeadlineSeconds: 6000 });
    const { last } = play(basic({}, DEADLINE), [cap("v1", 1), { wait: "2m" }, longer]);
    expect(last.phase).toBe("Degraded");
  });
});

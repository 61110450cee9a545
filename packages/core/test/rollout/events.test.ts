// Notification triggers are named for the reasons of Events, so each must come once, and only with its cause.
import { describe, expect, test } from "vitest";
import { eventsAfter, nameOf } from "./passes.ts";
import { ANALYSIS, analysisTemplate, basic, cap, editSpec, errors, gated, PROMOTE, play, routed } from "./rig.ts";

/** The Events that follow the last thing that happens. */
function lastEvents(manifests, events) {
  const story = play(manifests, events);
  return eventsAfter(story, story.after.at(-2) ?? story.first);
}

const brief = (events, pattern) =>
  events
    .filter(({ reason }) => pattern.test(reason))
    .map(({ type, reason }) => (type === "Normal" ? reason : `${type} ${reason}`))
    .join(" ");

describe("the Events of the Rollout's life", () => {
  const LIFE = /^(Rollout|SkipSteps|Progress|InvalidSpec|WriteRefused|ReplicaSetCreateError)/;
  const spec = { progressDeadlineSeconds: 60, rollbackWindow: { revisions: 1 } };
  const STARTED = "RolloutUpdated RolloutNotCompleted";
  const v2 = { deploy: "v2" };
  const absent = editSpec({ strategy: { canary: { canaryService: "absent" } } });

  test.each([
    ["a deploy", [v2], `${STARTED} RolloutStepCompleted RolloutPaused`],
    ["a promote", [v2, PROMOTE], "RolloutStepCompleted RolloutResumed RolloutCompleted"],
    ["a full promote", [v2, { promote: "full" }], "RolloutResumed RolloutCompleted"],
    ["an abort", [v2, { abort: true }], "Warning RolloutAborted"],
    ["scaling after an abort", [v2, { abort: true }, { scale: 5 }], ""],
    ["scaling in a pause", [v2, { scale: 5 }], ""],
    ["going back to stable", [v2, { deploy: "v1" }], "RolloutUpdated SkipSteps RolloutResumed RolloutCompleted"],
    ["a rollback inside the window", [v2, PROMOTE, { deploy: "v1" }], `${STARTED} SkipSteps RolloutCompleted`],
    ["a missed deadline", [[cap("v2", 0), v2], { wait: "2m" }], "Warning ProgressDeadlineExceeded"],
    ["an invalid edit", [absent], "Warning InvalidSpec"],
    ["an edit that leaves it as invalid as it was", [absent, { scale: 5 }], ""],
    ["a refused scaling", [[{ refuse: { kind: "ReplicaSet" } }, { scale: 5 }]], "Warning WriteRefused"],
    [
      "a refused ReplicaSet",
      [[{ refuse: { kind: "ReplicaSet", image: "v2" } }, v2]],
      `${STARTED} Warning ReplicaSetCreateError`,
    ],
  ])("after %s", (_, events, reasons) => {
    expect(brief(lastEvents(basic({ steps: gated(25) }, spec), events), LIFE)).toBe(reasons);
  });

  test("of a first deploy, and of a rollback with no steps, mention no step", () => {
    expect(brief(play(basic({ steps: gated(25) }), []).events, LIFE)).toBe(
      `RolloutAddedToInformer ${STARTED} RolloutCompleted`,
    );
    expect(brief(lastEvents(basic({}, spec), [v2, { deploy: "v1" }]), LIFE)).toBe(`${STARTED} RolloutCompleted`);
  });

  test("number each step once, and from the first again for a newer template", () => {
    const steps = [{ setWeight: 0 }, ...gated(25, 50)];
    const { events } = play(basic({ steps }), [v2, PROMOTE, { deploy: "v3" }]);
    const numbers = events.flatMap(({ message }) => message.match(/(?<=step )\d\/5/) ?? []);
    expect(numbers).toEqual(["1/5", "2/5", "3/5", "4/5", "1/5", "2/5"]);
  });
});

test("each write that moves pods or traffic has an Event with its figures", () => {
  const story = play(routed({ steps: gated(25), scaleDownDelaySeconds: 0 }), [{ deploy: "v2" }, PROMOTE]);
  const [v1, v2] = ["v1", "v2"].map((image) => nameOf(story.last, image));
  const [from, to] = [story.first.status.stableRS, story.last.status.stableRS];
  const normal = (reason, words) => ({ type: "Normal", reason, message: expect.stringContaining(words) });
  expect(eventsAfter(story, story.first).filter(({ reason }) => !reason.startsWith("Rollout"))).toEqual([
    normal("NewReplicaSetCreated", `${v2} (revision 2)`),
    normal("ScalingReplicaSet", `up ReplicaSet ${v2} (revision 2) from 0 to 1`),
    normal("SwitchService", `'canary' from '${from}' to '${to}'`),
    normal("TrafficWeightUpdated", "from 0 to 25"),
    normal("ScalingReplicaSet", `up ReplicaSet ${v2} (revision 2) from 1 to 4`),
    normal("TrafficWeightUpdated", "from 25 to 100"),
    normal("SwitchService", `'stable' from '${from}' to '${to}'`),
    normal("TrafficWeightUpdated", "from 100 to 0"),
    normal("ScalingReplicaSet", `down ReplicaSet ${v1} (revision 1) from 4 to 0`),
  ]);
});

test("a ReplicaSet that is made empty is not said to have been scaled", () => {
  const events = lastEvents(basic({ steps: [{ pause: {} }] }), [{ deploy: "v2" }]);
  expect(brief(events, /ReplicaSet/)).toBe("NewReplicaSetCreated");
});

test.each([
  ["passes", errors(0), "AnalysisRunSuccessful"],
  ["fails", errors(5), "Warning AnalysisRunFailed"],
  ["is inconclusive", errors(1.5), "AnalysisRunInconclusive"],
  [
    "is terminated",
    { patch: { kind: "AnalysisRun", merge: { spec: { terminate: true } } } },
    "AnalysisRunInconclusive",
  ],
])("the Rollout says so once when its analysis %s", (_, event, reasons) => {
  const manifests = [analysisTemplate({ count: 2, interval: "20s" }), ...basic({ steps: [{ analysis: ANALYSIS }] })];
  const story = play(manifests, [
    [errors(0), { deploy: "v2" }],
    [event, { wait: "20s" }],
  ]);
  const own = story.writes.filter(({ action }) => action.target.kind === "Rollout");
  const events = own.flatMap(({ action }) => action.events ?? []);
  expect(brief(events, /^AnalysisRun/)).toBe(`AnalysisRunRunning ${reasons}`);
});

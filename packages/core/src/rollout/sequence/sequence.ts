import { type WakeAt, type WriteAction, wakeAt, writeKey } from "../../actions/action.ts";
import type { Call } from "../../actions/call.ts";
import { lapsedRefusalTimers } from "../../actions/refused.ts";
import { contestsIn, contestTimers, isBackingOff } from "../../controller/recent-writes.ts";
import { parseTime } from "../../support/time.ts";
import type { Classification } from "../classify/classify.ts";
import { type Phase, swapsPingPong } from "../classify/phase.ts";
import type { DesiredState } from "../decide/desired-state.ts";
import type { Wait } from "../explanation.ts";
import { replacedSides } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";
import { addCapacity, removeCapacity, removeSurplus } from "./capacity.ts";
import { startDeadlines, withdrawDeadlines } from "./deadlines.ts";
import { handOver, takeFormerRoutesBack } from "./handover.ts";
import { Plan } from "./plan.ts";
import { setManagedRoutes, setWeights } from "./routes.ts";
import { switchAheadOfPods, switchSelectors } from "./switches.ts";
import { pruneHistory } from "./upkeep/history.ts";
import { markIdleStable } from "./upkeep/idle-stable.ts";
import { scaleDeployment } from "./upkeep/migration.ts";
import { annotateRollout } from "./upkeep/own-objects.ts";
import { evictForRestart, labelPods, waitForMinReady } from "./upkeep/pods.ts";
import { adoptConfigCopies, describeReplicaSets } from "./upkeep/replica-sets.ts";
import { tendRuns } from "./upkeep/runs.ts";
import { tendStepJobs } from "./upkeep/step-jobs.ts";

type Stage = (plan: Plan, view: View, states: Classification) => void;

/** A stage that moves pods or traffic is given the plan alone, so it cannot read the Rollout or know its strategy. */
function moving(stage: (plan: Plan) => void): Stage {
  return (plan) => stage(plan);
}

/** The one order of writes, for every strategy and router: add capacity, move traffic, start deadlines, remove capacity. */
const STAGES: readonly Stage[] = [
  describeReplicaSets,
  moving(withdrawDeadlines),
  moving(switchAheadOfPods),
  adoptConfigCopies,
  moving(addCapacity),
  moving(takeFormerRoutesBack),
  moving(setManagedRoutes),
  moving(switchSelectors),
  moving(setWeights),
  moving(startDeadlines),
  moving(removeCapacity),
  tendRuns,
  tendStepJobs,
  evictForRestart,
  waitForMinReady,
  labelPods,
  scaleDeployment,
  markIdleStable,
  pruneHistory,
  annotateRollout,
];

/** While a route leads to a destination that has been replaced, no pod goes that it may need, and no other traffic moves. */
const STAGES_OF_HANDOVER: readonly Stage[] = [
  describeReplicaSets,
  adoptConfigCopies,
  ...[addCapacity, takeFormerRoutesBack, handOver, removeSurplus].map(moving),
  tendRuns,
  tendStepJobs,
  waitForMinReady,
  labelPods,
  pruneHistory,
  annotateRollout,
];

/** None of these is needed to abort, go back or scale, and each would act on fields that may be the wrong ones. */
const NEED_A_VALID_SPEC: readonly Stage[] = [pruneHistory, annotateRollout];

export interface StatusUpdate {
  readonly write: WriteAction;
  /**
   * Whether it only reports counts, so that the pass which this one's other writes bring about can do it instead. Any
   * other goes first: the rest may rely on it, and its precondition proves that the latest Rollout was read.
   */
  readonly canWait: boolean;
}

function stagesFor(view: View, phase: Phase): readonly Stage[] {
  // The swap changes each Service's side. A write that was planned for the old sides would send traffic to no pods.
  if (swapsPingPong(view, phase)) return [];
  if (view.namesakeWait) return [];
  const stages = replacedSides(view.traffic).length > 0 ? STAGES_OF_HANDOVER : STAGES;
  return view.problems.length > 0 ? stages.filter((stage) => !NEED_A_VALID_SPEC.includes(stage)) : stages;
}

function isEviction(write: string): boolean {
  return write.startsWith("EvictPod");
}

/** A frozen update starts nothing. What is owed to the steps that it has left goes on. */
function callsOf({ checks }: View, { phase: { gate, frozenBy }, endings }: Classification): Call[] {
  const ofGate = gate?.state === "done" || frozenBy ? undefined : gate?.call;
  return [endings.call, ofGate, ...checks.map(({ call }) => call)].filter((call) => call !== undefined);
}

function wakeForEarliest({ waits }: Plan, nowMs: number): WakeAt[] {
  return waits
    .map(({ until, message }) => ({ ms: parseTime(until) ?? 0, message }))
    .filter(({ ms }) => ms > nowMs)
    .sort((a, b) => a.ms - b.ms)
    .slice(0, 1)
    .map(({ ms, message }) => wakeAt(ms, message));
}

/**
 * The desired state to the writes that are safe now, in a safe order. A write that has been refused is planned last,
 * after all that can be done without it, and nothing counts on it.
 */
export function sequence(
  view: View,
  desired: DesiredState,
  states: Classification,
  { status, waits }: { status: StatusUpdate | undefined; waits: readonly Wait[] },
): Plan {
  const { rollout, revisions, traffic, snapshot, nowMs } = view;
  const plan = new Plan({ rolloutName: rollout.metadata.name, revisions, traffic }, desired);
  const { refusals = [] } = snapshot.feedback;
  const refused = [...refusals, ...contestsIn(snapshot)].map(writeKey);
  const runStages = (admits: Plan["admits"]): void => {
    plan.admits = admits;
    for (const stage of stagesFor(view, states.phase)) stage(plan, view, states);
  };

  for (const wait of waits) plan.wait(wait);
  if (status && !status.canWait) plan.add(status.write);
  // A disruption budget refuses one pod after another. They take one turn together, or nothing else would get any.
  const isOtherEviction = (write: string): boolean =>
    isEviction(write) && !refused.includes(write) && refused.some(isEviction);
  runStages((write) => !refused.includes(write) && !isOtherEviction(write));
  if (status && plan.actions.length === 0) plan.add(status.write);
  const unrefused = plan.actions.length;
  for (const retried of refused) {
    if (isEviction(retried)) runStages(isOtherEviction);
    runStages((write) => write === retried);
  }
  const tooSoon = plan.actions.findIndex((action) => isBackingOff(snapshot, action));
  if (tooSoon >= 0) plan.actions.length = tooSoon;
  const timers = [...contestTimers(snapshot), ...(plan.actions.length === 0 ? lapsedRefusalTimers(snapshot) : [])];
  for (const { reason, at } of timers) plan.wait({ on: "time", message: reason, until: at });
  // A list stops at its first failure, so calls and the timer go ahead of the writes that are likely to fail.
  plan.actions.splice(unrefused, 0, ...callsOf(view, states), ...wakeForEarliest(plan, nowMs));
  return plan;
}

import { type WakeAt, type WriteAction, wakeAt, writeKey } from "../../actions/action.ts";
import { lastingRefusals } from "../../actions/refused.ts";
import { formatTime, parseTime } from "../../support/time.ts";
import type { Attempt } from "../classify/attempt.ts";
import type { Target } from "../decide/target.ts";
import type { Wait } from "../explanation.ts";
import type { View } from "../observe/view.ts";
import { addCapacity, describeReplicaSets, removeCapacity, startDeadlines, withdrawDeadlines } from "./capacity.ts";
import { handOver, needsHandover } from "./handover.ts";
import { pruneHistory } from "./history.ts";
import { annotateRollout, scaleWorkloadDown } from "./own-objects.ts";
import { Plan, type Stage } from "./plan.ts";
import { evictForRestart, labelPods } from "./pods.ts";
import { setManagedRoutes, setWeights } from "./routes.ts";
import { tendRuns } from "./runs.ts";
import { switchAheadOfPods, switchSelectors } from "./switches.ts";

/** The one order of writes, for every strategy and router: add capacity, move traffic, start deadlines, remove capacity. */
const STAGES: readonly Stage[] = [
  describeReplicaSets,
  withdrawDeadlines,
  switchAheadOfPods,
  addCapacity,
  setManagedRoutes,
  switchSelectors,
  setWeights,
  startDeadlines,
  removeCapacity,
  tendRuns,
  evictForRestart,
  labelPods,
  scaleWorkloadDown,
  pruneHistory,
  annotateRollout,
];

export interface StatusUpdate {
  readonly write: WriteAction;
  /**
   * - `first`: all else may rest on it, and its precondition proves that the Rollout was read in its latest version.
   * - `alone`: it changes what the rest of the view means, so nothing may follow it in this pass.
   * - `when-idle`: it only describes, so the pass that this one's other writes bring about can do it instead.
   */
  readonly timing: "first" | "alone" | "when-idle";
}

export interface Opening {
  readonly attempt: Attempt;
  readonly status: StatusUpdate | undefined;
  readonly waits: readonly Wait[];
}

function stagesFor(view: View, status: StatusUpdate | undefined): readonly Stage[] {
  if (status?.timing === "alone") return [];
  return view.traffic.routers.some(needsHandover) ? [addCapacity, handOver] : STAGES;
}

function wakeForEarliest({ waits, view }: Plan): WakeAt[] {
  return waits
    .map(({ until, message }) => ({ ms: parseTime(until) ?? 0, message }))
    .filter(({ ms }) => ms > view.nowMs)
    .sort((a, b) => a.ms - b.ms)
    .slice(0, 1)
    .map(({ ms, message }) => wakeAt(ms, message));
}

/** A pass with no write makes the controller forget its refusals. Status must follow, and no event says so. */
function outliveRefusals(plan: Plan): void {
  const until = formatTime(plan.view.nowMs + 1000);
  plan.wait({ on: "time", message: "a write that was refused is no longer wanted", until });
}

/**
 * Target and view to the writes that are safe now, in a safe order. A write that has been refused is planned last,
 * after all that can be done without it, and nothing counts on it.
 */
export function sequence(view: View, target: Target, { attempt, status, waits }: Opening): Plan {
  const plan = new Plan(view, target, attempt);
  const stages = stagesFor(view, status);
  const refused = view.snapshot.feedback.refusals?.map(writeKey) ?? [];

  for (const wait of waits) plan.wait(wait);
  if (status && status.timing !== "when-idle") plan.add(status.write);
  plan.run(stages, (write) => !refused.includes(write));
  if (status && plan.actions.length === 0) plan.add(status.write);
  const unrefused = plan.actions.length;
  for (const retried of refused) plan.run(stages, (write) => write === retried);
  if (plan.actions.length === 0 && lastingRefusals(view.snapshot).length > 0) outliveRefusals(plan);
  // A list stops at its first failure, so the timer goes ahead of the writes that are likely to fail.
  plan.actions.splice(unrefused, 0, ...wakeForEarliest(plan));
  return plan;
}

// What status remembers of the present try at an update, read together with the commands that people wrote there.

import { stepHashes } from "../../identity/index.ts";
import type { PauseReason, RolloutStatus, RunStatus, StepPluginStatus } from "../../resources/rollout.ts";
import { wasReplaced } from "../observe/revisions.ts";
import { analysisUseAt, namedRuns, type RunPurpose } from "../observe/runs.ts";
import type { View } from "../observe/view.ts";
import { endingsLeft } from "./plugin-endings.ts";

export type { PauseReason };

/** An attempt begins with a new template, new steps or a retry. No gate that an earlier one passed counts for it. */
export interface Attempt {
  readonly origin: "continued" | "new" | "retry";
  readonly stepHash: string | undefined;
  readonly stepIndex: number;
  /** A person has cleared the pause that the controller set. The gate that was waiting uses this up. */
  readonly resumed: boolean;
  readonly promoteFull: boolean;
  /** Whether steps, pauses and analysis are all passed over. */
  readonly skipsGates: boolean;
  /** Blue-green only: every gate before the switch has passed. */
  readonly approved: boolean;
  readonly aborted: boolean;
  readonly pauses: NonNullable<RolloutStatus["pauseConditions"]>;
  readonly runs: Partial<Record<RunPurpose, RunStatus>>;
  readonly experiment: string | undefined;
  readonly plugins: readonly StepPluginStatus[];
}

const NO_PROGRESS = {
  stepIndex: 0,
  resumed: false,
  promoteFull: false,
  approved: false,
  pauses: [],
  runs: {},
  experiment: undefined,
  plugins: [],
} satisfies Partial<Attempt>;

/** What is left of an attempt once it has ended. Step plugins' results stay, for people to read. */
export function withoutProgress(last: Attempt, aborted: boolean, stepIndex = 0): Attempt {
  const { origin, stepHash, skipsGates, plugins } = last;
  return { origin, stepHash, skipsGates, aborted, ...NO_PROGRESS, stepIndex, plugins };
}

/** Whether an analysis has ended Inconclusive, so that a person has to decide. */
export function isUndecided({ pauses }: Attempt): boolean {
  return pauses.some(({ reason }) => reason === "InconclusiveAnalysisRun");
}

/** The window goes by order of creation, so that going back and forth does not widen it. */
function inRollbackWindow({ rollout, revisions, newest, stable }: View): boolean {
  const stepsBack = revisions.indexOf(stable) - revisions.indexOf(newest);
  return stepsBack > 0 && stepsBack <= (rollout.spec.rollbackWindow?.revisions ?? 0);
}

/**
 * Blue-green goes straight back to a former stable that is still warm. An aborted preview is warm too, but unproven,
 * and one that was made after stable is what somebody has just rolled back from.
 */
function isWarmRollback(view: View): boolean {
  const { settings, revisions, newest, stable, nowMs } = view;
  const isBack = revisions.indexOf(newest) <= revisions.indexOf(stable) && wasReplaced(view, newest);
  return settings.strategy === "blue-green" && (newest.deadlineMs ?? 0) > nowMs && isBack;
}

/** A run of blue-green's that has been taken out of the spec is ended. A canary's gates see to their own. */
function askedRuns({ rollout, status }: View): Attempt["runs"] {
  const runs = namedRuns(status);
  for (const purpose of ["PrePromotion", "PostPromotion"] as const)
    if (runs[purpose] && !analysisUseAt(rollout, purpose, 0)) runs[purpose] = undefined;
  return runs;
}

function recorded(view: View): Pick<Attempt, keyof typeof NO_PROGRESS> {
  const { status, settings } = view;
  const { canary, blueGreen, pauseConditions = [] } = status;
  return {
    stepIndex: Math.max(0, Math.min(status.currentStepIndex ?? 0, settings.steps.length)),
    resumed: status.controllerPause === true && pauseConditions.length === 0,
    promoteFull: status.promoteFull === true,
    approved: blueGreen?.scaleUpPreviewCheckPoint === true || blueGreen?.postPromotionAnalysisRunStatus !== undefined,
    pauses: pauseConditions,
    runs: askedRuns(view),
    experiment: canary?.currentExperiment || undefined,
    plugins: canary?.stepPluginStatuses ?? [],
  };
}

export function attemptOf(view: View): Attempt {
  const { status, settings, newest } = view;
  const hashes = settings.strategy === "blue-green" ? undefined : stepHashes(settings.steps);
  const sameSteps = hashes ? hashes.accepted.includes(status.currentStepHash ?? "") : !status.currentStepHash;
  if (!sameSteps || status.currentPodHash !== newest.hash) {
    // This pass clears the ReplicaSet's scale-down deadline, the only sign of a warm rollback, so status records it.
    const promoteFull = isWarmRollback(view);
    const skipsGates = promoteFull || inRollbackWindow(view);
    const start = { ...NO_PROGRESS, promoteFull, plugins: endingsLeft(view) };
    return { origin: "new", stepHash: hashes?.current, skipsGates, aborted: false, ...start };
  }

  // We stamp `abortedAt` and clear `promoteFull` in one write. So with both set, the promotion came after the abort.
  const abortWasSeen = status.abortedAt !== undefined;
  const aborted = status.abort === true && !(abortWasSeen && status.promoteFull);
  const retried = abortWasSeen && !aborted;
  const memory = recorded(view);
  return {
    origin: retried ? "retry" : "continued",
    stepHash: hashes && status.currentStepHash,
    skipsGates: memory.promoteFull || inRollbackWindow(view),
    aborted,
    ...(retried
      ? { ...NO_PROGRESS, stepIndex: memory.stepIndex, promoteFull: memory.promoteFull, plugins: endingsLeft(view) }
      : memory),
  };
}

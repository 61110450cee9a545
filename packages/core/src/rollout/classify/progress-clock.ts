// The progress deadline. Its clock is the `lastUpdateTime` of the Progressing condition.

import { parseTime } from "../../support/time.ts";
import { countsOf } from "../observe/counts.ts";
import { selectedHash, sideSelects } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";
import { isUndecided } from "./attempt.ts";
import { pluginPause } from "./gate.ts";
import { isPromoted, type Phase } from "./phase.ts";
import { readyNeededOf } from "./step-target.ts";

export type ProgressClock =
  /** Nothing is owed: the Rollout is complete, aborted, or waiting at a gate that takes as long as it takes. */
  | { readonly state: "stopped" }
  | { readonly state: "restarted" | "running"; readonly deadlineMs: number }
  | { readonly state: "expired"; readonly message: string };

/** The reasons of the Progressing condition under which the clock has been running. */
const TIMED_REASONS = [
  "NewReplicaSetCreated",
  "FoundNewReplicaSet",
  "ReplicaSetUpdated",
  "ReplicaSetNotAvailable",
  "RolloutResumed",
  "RolloutRetry",
  "ProgressDeadlineExceeded",
];

/**
 * Waiting for the order or the window takes as long as it takes. But pods that were asked for before are still owed,
 * or the abort of a revision that cannot start would wait for Monday. And a deadline that has been missed stays so.
 */
function owesWhileHeld({ newest, settings, status, externalPause }: View, { gate, attempt }: Phase): boolean {
  // A hold starts no clock that would stand still without it.
  if (externalPause || isUndecided(attempt)) return false;
  if (status.conditions?.some(({ reason }) => reason === "ProgressDeadlineExceeded")) return true;
  return gate?.state === "scaling" && newest.ready < readyNeededOf(settings, newest.size);
}

function owesProgress(view: View, phase: Phase): boolean {
  const { newest, settings, traffic, rollout, problems } = view;
  if (phase.stalledBy) return true;
  if (rollout.spec.paused || problems.length > 0 || pluginPause(phase.gate)) return false;
  if (phase.frozenBy) return phase.held === true && owesWhileHeld(view, phase);
  if (isPromoted(phase)) return newest.ready < settings.replicas || !sideSelects(traffic, "stable", newest.hash);
  return ["done", "scaling", "shifting-traffic", "running-plugin"].includes(phase.gate?.state ?? "");
}

function madeProgress(view: View, phase: Phase): boolean {
  const { attempt } = phase;
  const { status, newest } = view;
  const counts = countsOf(view);
  const { replicas = 0, updatedReplicas = 0, readyReplicas = 0, availableReplicas = 0, blueGreen } = status;
  return (
    attempt.origin !== "continued" ||
    status.conditions?.some(({ type }) => type === "InvalidSpec" || type === "ReconcileFailed") ||
    attempt.stepIndex !== (status.currentStepIndex ?? 0) ||
    attempt.approved !== (blueGreen?.scaleUpPreviewCheckPoint ?? false) ||
    (isPromoted(phase) && status.stableRS !== newest.hash) ||
    selectedHash(view.traffic, view.settings.blueGreen.activeService ?? "") !==
      (blueGreen?.activeSelector || undefined) ||
    counts.updatedReplicas !== updatedReplicas ||
    counts.replicas - counts.updatedReplicas < replicas - updatedReplicas ||
    counts.readyReplicas > readyReplicas ||
    counts.availableReplicas > availableReplicas
  );
}

export function progressClock(view: View, phase: Phase): ProgressClock {
  if (!owesProgress(view, phase)) return { state: "stopped" };
  const { status, settings, nowMs, newest } = view;
  const condition = status.conditions?.find(({ type }) => type === "Progressing");
  const sinceMs =
    condition && TIMED_REASONS.includes(condition.reason) ? parseTime(condition.lastUpdateTime) : undefined;
  if (sinceMs === undefined || madeProgress(view, phase)) {
    return { state: "restarted", deadlineMs: nowMs + settings.progressDeadlineMs };
  }
  const deadlineMs = sinceMs + settings.progressDeadlineMs;
  if (nowMs < deadlineMs && condition?.reason !== "ProgressDeadlineExceeded") return { state: "running", deadlineMs };
  const cause = phase.stalledBy ? ` ${phase.stalledBy.message}` : "";
  return { state: "expired", message: `ReplicaSet "${newest.name}" has timed out progressing.${cause}` };
}

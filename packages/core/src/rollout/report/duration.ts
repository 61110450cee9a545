// `status.duration`, a record for people and metrics. It begins only in the write that begins an attempt, so where an
// older CRD prunes it, no pass asks for it again.
import type { DurationStatus } from "../../resources/rollout-status.ts";
import { formatTime, parseTime } from "../../support/time.ts";
import { isAborted, isPromoted, type Phase } from "../classify/phase.ts";
import type { View } from "../observe/view.ts";

function waitsForPerson({ rollout, settings }: View, { attempt }: Phase): boolean {
  const isOpenEnded = ({ reason }: { reason: string }): boolean =>
    reason === "CanaryPauseStep"
      ? settings.steps[attempt.stepIndex]?.pause?.duration === undefined
      : reason !== "BlueGreenPause" || settings.blueGreen.autoPromotionEnabled === false;
  return rollout.spec.paused === true || attempt.pauses.some(isOpenEnded);
}

function withPauseEnded({ manualPauseStartedAt, ...rest }: DurationStatus, nowMs: number): DurationStatus {
  const sinceMs = parseTime(manualPauseStartedAt);
  if (sinceMs === undefined) return rest;
  const seconds = Math.max(0, Math.floor((nowMs - sinceMs) / 1000));
  return { ...rest, totalManualPauseDurationSeconds: (rest.totalManualPauseDurationSeconds ?? 0) + seconds };
}

/** The record that this pass carries on. A rollback in mid-update belongs to the update that it takes back. */
function present(
  { status, revisions, newest, stable, settings, nowMs }: View,
  phase: Phase,
): DurationStatus | undefined {
  const { duration } = status;
  const { origin, skipsGates } = phase.attempt;
  const isNewTemplate = status.currentPodHash !== newest.hash;
  if (origin === "continued" || (isPromoted(phase) && !isNewTemplate)) return duration;
  if (
    duration &&
    !duration.finishedAt &&
    isNewTemplate &&
    status.stableRS &&
    revisions.indexOf(newest) <= revisions.indexOf(stable)
  )
    return { ...duration, completionStatus: skipsGates || newest === stable ? "FastRolledBack" : "RolledBack" };
  return isPromoted(phase) && newest.ready >= settings.replicas ? duration : { rolloutStartedAt: formatTime(nowMs) };
}

export function durationOf(view: View, phase: Phase): DurationStatus | undefined {
  const { status, newest, settings, nowMs } = view;
  let record = present(view, phase);
  if (!record || record.finishedAt) return record;
  const promotion = status.promoteFull ? "FastPromoted" : "Promoted";
  if (isPromoted(phase) || isAborted(phase))
    record = { completionStatus: isAborted(phase) ? "Aborted" : promotion, ...record };
  if (isAborted(phase) || (isPromoted(phase) && newest.ready >= settings.replicas))
    return { ...withPauseEnded(record, nowMs), finishedAt: formatTime(nowMs) };
  return waitsForPerson(view, phase)
    ? { manualPauseStartedAt: formatTime(nowMs), ...record }
    : withPauseEnded(record, nowMs);
}

// How long updates take, from the `status.duration` that the core writes.
import type { RolloutStatus } from "@rollstate/core";
import { parseTime } from "@rollstate/core/internal";
import { Histogram, type Registry } from "prom-client";

type DurationStatus = NonNullable<RolloutStatus["duration"]>;

const OUTCOMES = ["Promoted", "FastPromoted", "Aborted", "Superseded", "RolledBack", "FastRolledBack"];

/** The attempts that end between one status and the next. One that is superseded never shows so in status. */
function endedBetween(before: RolloutStatus, after: RolloutStatus): DurationStatus[] {
  const [was, is] = [before.duration, after.duration];
  // Where the CRD prunes the record, only attempts that end in their first pass would be counted.
  if (!was || !is) return [];
  // Two attempts can begin within one second. Only a rollback keeps its record under another template.
  const isAnother =
    is.rolloutStartedAt !== was.rolloutStartedAt ||
    (before.currentPodHash !== after.currentPodHash && !is.completionStatus);
  const superseded = !was.finishedAt && isAnother;
  return [
    ...(superseded ? [{ ...was, finishedAt: is.rolloutStartedAt, completionStatus: "Superseded" }] : []),
    ...(is.finishedAt && (isAnother || !was.finishedAt) ? [is] : []),
  ];
}

/** Argo's three histograms, with its buckets. Call the result for each status of a Rollout that has been stored. */
export function durationsIn(registry: Registry): (before: RolloutStatus, after: RolloutStatus) => void {
  const histogram = (name: string, help: string, minutes: readonly number[]): Histogram =>
    new Histogram({
      name,
      help,
      labelNames: ["status"],
      buckets: minutes.map((each) => each * 60),
      registers: [registry],
    });
  const total = histogram(
    "rollout_duration_seconds",
    "Seconds from an update's start to its end.",
    [0.5, 1, 2, 5, 10, 20, 30, 60, 120, 240, 480],
  );
  const progression = histogram(
    "rollout_progression_duration_seconds",
    "Seconds of an update, without those spent waiting for a person.",
    [0.5, 1, 2, 5, 10, 15, 30, 60],
  );
  const manualPause = histogram(
    "rollout_manual_pause_duration_seconds",
    "Seconds that an update waited for a person.",
    [0, 1, 5, 10, 30, 60, 120, 240, 480],
  );

  return (before, after) => {
    for (const ended of endedBetween(before, after)) {
      const secondsSince = (time: string | undefined): number =>
        Math.max(0, (parseTime(ended.finishedAt) ?? 0) - (parseTime(time) ?? Infinity)) / 1000;
      const seconds = secondsSince(ended.rolloutStartedAt);
      const paused = (ended.totalManualPauseDurationSeconds ?? 0) + secondsSince(ended.manualPauseStartedAt);
      // Anyone who may write status could otherwise add series without end.
      const labels = { status: OUTCOMES.find((outcome) => outcome === ended.completionStatus) ?? "Unknown" };
      total.observe(labels, seconds);
      progression.observe(labels, Math.max(0, seconds - paused));
      manualPause.observe(labels, paused);
    }
  };
}

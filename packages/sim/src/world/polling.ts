// Endless analyses and retries never stop asking for timers. Telling them from real waits is what lets a run come to rest.

import type { KubeObject } from "@rollstate/core";
import { withEntry } from "../cluster/maps.ts";
import type { Tracked } from "../controller/controller.ts";
import { hasWindow, isOpen } from "../invariants/holds/wall-clock.ts";
import { field, items, text } from "../view/fields.ts";
import type { World } from "./world.ts";

/** After so many timers in a row that changed nothing, a subject is taken to be only polling. */
const IDLE_WAKES = { waiting: 3, failing: 10, failingAndWaiting: 30, measuringWell: 6, measuringBadly: 50 };

/**
 * A write that is always refused begins its retries anew at each opening of a window, and may take other writes along.
 */
const OPENINGS_MAX = 3;
/** Longer than the controller waits for a write to last. */
const CONTEST_MS_MAX = 120_000;

/** Whether a run's unfinished metrics go on until it is stopped, and if so whether they have all passed so far. */
export function endlessness(run: KubeObject): "measuringWell" | "measuringBadly" | undefined {
  const results = items(run, "status", "metricResults");
  const isSet = (value: unknown, key: string): boolean => Number(field(value, key) ?? 0) !== 0;
  const endless = items(run, "spec", "metrics").every((metric) => {
    const phase = text(
      results.find((result) => text(result, "name") === text(metric, "name")),
      "phase",
    );
    const finished = phase !== undefined && phase !== "Running" && phase !== "Pending";
    return (
      finished || (text(metric, "interval") && !isSet(metric, "count") && !isSet(metric, "consecutiveSuccessLimit"))
    );
  });
  const blemished = results.some((result) => ["failed", "inconclusive", "error"].some((key) => isSet(result, key)));
  return endless ? (blemished ? "measuringBadly" : "measuringWell") : undefined;
}

/** A subject that only polls does not hold the clock back: its timer fires late, at the next thing that matters. */
export function timerThatMatters({ controller }: World, address: string, tracked: Tracked): number {
  const { timerMs, wantedMs, idleWakes, failures, polling, window } = tracked;
  if (idleWakes < IDLE_WAKES.waiting || timerMs === Infinity) return timerMs;
  if (failures > 0 && idleWakes < IDLE_WAKES.failing) return timerMs;
  // A run rests with its window open if it can, as a closed one would excuse the stop.
  const repeats = window?.isOpen && window.openings >= OPENINGS_MAX;
  const isEndless = polling || repeats || idleWakes >= IDLE_WAKES.failingAndWaiting;
  if (failures > 0) return isEndless ? Infinity : Math.max(timerMs, wantedMs);
  // Each write that was undone has timers of its own, and only the last of them may change anything.
  if (tracked.recentWrites.some(({ undoings, sinceMs }) => undoings > 0 && timerMs <= sinceMs + CONTEST_MS_MAX))
    return timerMs;
  const subject = controller.cache.get(address)?.object;
  const habit = subject?.kind === "AnalysisRun" ? endlessness(subject) : "waiting";
  return habit && idleWakes >= IDLE_WAKES[habit] ? Infinity : timerMs;
}

export function windowAfter(subject: KubeObject, { window }: Tracked, nowMs: number): Tracked["window"] {
  if (!hasWindow(subject)) return undefined;
  const open = isOpen(subject, nowMs);
  return { isOpen: open, openings: (window?.openings ?? 0) + Number(open && !window?.isOpen) };
}

/** Something changed, so polling may find something new. The controller's own writes may just follow a window. */
export function stir({ controller }: World, by: "controller" | "others" = "others"): void {
  for (const [address, tracked] of controller.subjects) {
    const window = by === "controller" ? tracked.window : undefined;
    if (tracked.idleWakes > 0 || window !== tracked.window)
      controller.subjects = withEntry(controller.subjects, address, { ...tracked, idleWakes: 0, window });
  }
}

// What the text and the page both say about a simulation.
import type { RolloutIdentity } from "@rollstate/check";
import type { UpdateFigures } from "@rollstate/sim";
import { counted, formatDuration } from "../terminal/text.ts";
import type { Simulation } from "./simulation.ts";

export function placeOf({ file, line }: RolloutIdentity): string {
  return `${file}:${line}`;
}

export function shapeOf({ application, last }: Simulation): string {
  const { canary } = application.rollout.object.spec.strategy;
  const strategy = !canary
    ? "blue-green"
    : last.routed
      ? "canary"
      : "canary with no router, so traffic follows the ready pods";
  return `${placeOf(application)}: ${counted(last.replicas, "replica")}, ${strategy}`;
}

export function factsOf({ durationMs, approvals, peakPods, leastReadyPods }: UpdateFigures): string {
  const waits = approvals > 0 ? ` plus the wait for ${counted(approvals, "approval")}` : "";
  return `Duration ${formatDuration(durationMs)}${waits}, peak pods ${peakPods}, least ready pods ${leastReadyPods}.`;
}

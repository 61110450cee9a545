import type { RolloutPhase, RolloutStatus } from "../../resources/rollout.ts";
import { joinWithin } from "../../support/size.ts";
import { parseTime } from "../../support/time.ts";
import { isUndecided } from "../classify/attempt.ts";
import { pluginPause } from "../classify/gate.ts";
import { isPromoted, type Phase } from "../classify/phase.ts";
import { rivalWaits } from "../classify/rivals.ts";
import type { Explanation } from "../explanation.ts";
import { openServiceWaits } from "../observe/open-service.ts";
import { emptyServiceWaits } from "../observe/reach.ts";
import { hasOrphans, statusLags } from "../observe/revisions.ts";
import { sendsAllTo, sideSelects } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";
import { configWait } from "../revision/config.ts";
import { obstaclesOf } from "./obstacles.ts";

export type StatusPhase = Pick<Explanation, "phase" | "message">;

/** Why the Rollout counts as paused, if it does. A `hold` rule shows only while there is an update to hold. */
export function pauseMessage({ rollout }: View, phase: Phase): string | undefined {
  if (rollout.spec.paused) return "manually paused";
  const byRule = phase.frozenBy?.on === "hold" ? phase.frozenBy.message : undefined;
  // A pause whose time is up keeps its condition, but is not what the update waits for.
  if (byRule && phase.held && phase.gate?.state === "done" && !isUndecided(phase.attempt)) return byRule;
  return phase.attempt.pauses[0]?.reason ?? byRule ?? pluginPause(phase.gate)?.message;
}

export function isTooSoonForHealthy({ status, newest }: View): boolean {
  return status.phase !== "Healthy" && newest.size > 0 && statusLags(newest);
}

/** What keeps the Rollout from being Healthy, in the words that Argo has for each strategy: scripts match on them. */
function unfinished(view: View, phase: Phase, status: RolloutStatus): string | undefined {
  const { settings, newest, traffic } = view;
  const { replicas = 0, updatedReplicas = 0 } = status;
  const blueGreen = settings.strategy === "blue-green";
  const switched = sideSelects(traffic, "stable", newest.hash);

  if (settings.restartAtMs !== undefined && settings.restartAtMs !== parseTime(status.restartedAt))
    return "rollout is restarting";
  if (hasOrphans(view)) return "waiting to adopt ReplicaSets that have no owner";
  if (updatedReplicas < settings.replicas) return "more replicas need to be updated";
  const available = newest.replicaSet?.status?.availableReplicas ?? 0;
  if (available < updatedReplicas || newest.ready < settings.replicas || isTooSoonForHealthy(view))
    return "updated replicas are still becoming available";
  if (blueGreen && !switched) return "active service cutover pending";
  if (blueGreen && !isPromoted(phase)) {
    return phase.attempt.runs.PostPromotion
      ? "waiting for analysis to complete"
      : "waiting for post-promotion verification to complete";
  }
  if (settings.strategy === "basic" && replicas > updatedReplicas) return "old replicas are pending termination";
  if (!isPromoted(phase)) return "waiting for all steps to complete";
  return sendsAllTo(traffic, newest.hash) ? undefined : "waiting for traffic to reach the stable revision";
}

/** `status` is the next status, complete but for its phase and message. */
export function statusPhaseOf(view: View, phase: Phase, status: RolloutStatus): StatusPhase {
  const degraded = status.conditions?.find(
    ({ reason }) => reason === "RolloutAborted" || reason === "ProgressDeadlineExceeded",
  );
  const paused = pauseMessage(view, phase);
  const missing = configWait(view.config)?.message;
  const pending = missing ?? view.namesakeWait?.message ?? unfinished(view, phase, status);
  const headline = degraded ? "Degraded" : paused !== undefined ? "Paused" : pending ? "Progressing" : "Healthy";
  const cause = degraded ? `${degraded.reason}: ${degraded.message}` : (paused ?? pending);
  const stranded =
    phase.attempt.aborted && view.traffic.routes.length > 0 && !sendsAllTo(view.traffic, view.stable.hash);
  const waits = [
    ...emptyServiceWaits(view),
    ...openServiceWaits(view),
    ...rivalWaits(view, phase),
    ...obstaclesOf(view),
  ];
  const parts = [
    cause,
    missing,
    !degraded && phase.stalledBy?.message,
    stranded &&
      view.stable.ready < view.settings.replicas &&
      "traffic goes back as the stable revision's pods become ready",
    ...waits.map(({ message }) => message),
  ];
  return {
    phase: headline,
    message: joinWithin([...new Set(parts)].flatMap((part) => part || [])),
  };
}

/**
 * The phase to write. Scripts abort, wait for Degraded and then count on the traffic being back. So the write that
 * takes up a person's abort says Progressing, and Degraded follows once the writes that can be made now have been.
 */
export function writtenPhase({ status, traffic }: View, { state }: Phase, actual: RolloutPhase): RolloutPhase {
  const isTakenUp = state === "aborting" && status.abort && !status.abortedAt && status.phase !== "Degraded";
  return isTakenUp && traffic.selectors.length > 0 ? "Progressing" : actual;
}

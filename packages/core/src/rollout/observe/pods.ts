import { type ClusterSnapshot, listOwned } from "../../cluster/snapshot.ts";
import { KINDS } from "../../resources/kinds.ts";
import type { Pod, ReplicaSet } from "../../resources/kubernetes.ts";
import type { Rollout, RolloutStatus } from "../../resources/rollout.ts";
import { parseTime } from "../../support/time.ts";

/** A timestamp is rounded down to the second, so the pod may have turned ready this much later. */
const TIMESTAMP_MS = 1000;

export interface LivePod {
  readonly pod: Pod;
  readonly available: boolean;
  /** For a ready pod, when `minReadySeconds` is over. */
  readonly availableAtMs: number | undefined;
}

/** Whether `restartAt` is set to a time that no restart has finished for. */
export function restartIsPending({ spec, status }: Rollout): boolean {
  return spec.restartAt !== undefined && parseTime(spec.restartAt) !== parseTime(status?.restartedAt);
}

/**
 * Whether status has the Restarting condition. While it does, pods are counted one by one, as a ReplicaSet's status
 * may still count a pod that we have evicted.
 */
export function isRestarting(status: RolloutStatus | undefined): boolean {
  return status?.conditions?.some(({ type }) => type === "Restarting") ?? false;
}

export function livePods(snapshot: ClusterSnapshot, replicaSet: ReplicaSet): LivePod[] {
  const minReadyMs = (replicaSet.spec.minReadySeconds ?? 0) * 1000;
  return listOwned<Pod>(snapshot, KINDS.pod, replicaSet)
    .filter(({ metadata }) => metadata.deletionTimestamp === undefined)
    .map((pod) => {
      const ready = pod.status?.conditions?.find(({ type, status }) => type === "Ready" && status === "True");
      const availableAtMs =
        ready && minReadyMs && (parseTime(ready.lastTransitionTime) ?? 0) + TIMESTAMP_MS + minReadyMs;
      return { pod, available: availableAtMs !== undefined && availableAtMs <= snapshot.nowMs, availableAtMs };
    });
}

export function countAvailable(snapshot: ClusterSnapshot, replicaSet: ReplicaSet): number {
  return livePods(snapshot, replicaSet).filter(({ available }) => available).length;
}

// The writes to single pods: evictions for a restart, and ephemeral metadata.

import { isWrite, targetOf } from "../../../actions/action.ts";
import { patchOf } from "../../../actions/edit.ts";
import { formatTime } from "../../../support/time.ts";
import { restartOf } from "../../classify/restart.ts";
import { isRestarting, livePods } from "../../observe/pods.ts";
import { rolesOf } from "../../observe/settings.ts";
import type { View } from "../../observe/view.ts";
import { hasHadEphemeralMetadata, syncPodMetadata } from "../../revision/injected.ts";
import type { Plan } from "../plan.ts";
import { mayEvictFrom } from "../safety.ts";

/** During a restart availability is judged by the clock, which no watch event marks. */
export function waitForMinReady(plan: Plan, view: View): void {
  const { snapshot, revisions, status } = view;
  if (!isRestarting(status) && restartOf(view).state !== "evicting") return;
  const pods = revisions.flatMap(({ replicaSet }) => (replicaSet ? livePods(snapshot, replicaSet) : []));
  const nextMs = pods.reduce(
    (first, { available, availableAtMs = first }) => (available ? first : Math.min(first, availableAtMs)),
    Infinity,
  );
  if (nextMs < Infinity)
    plan.wait({ on: "time", message: "a new pod has yet to pass minReadySeconds", until: formatTime(nextMs) });
}

export function evictForRestart(plan: Plan, view: View): void {
  const restart = restartOf(view);
  if (restart.state === "scheduled")
    plan.wait({ on: "time", message: "a restart is scheduled", until: formatTime(restart.atMs) });
  if (restart.state === "evicting")
    plan.wait({ on: "pods", message: `${restart.oldPods.length} pods are still to be restarted` });

  if (restart.state !== "evicting" || !isRestarting(view.status)) return;
  // Another write of this pass may have just sent traffic to the very pods that would be evicted. A restart can wait.
  const changing = plan.actions.some(
    (action) => isWrite(action) && action.type !== "UpdateStatus" && action.type !== "EvictPod",
  );
  if (changing) return;

  for (const { pod, available, availableAtMs, revision } of restart.oldPods) {
    // An unready pod costs nothing. One that is about to be available, or may be so already, is left until it surely is.
    if (availableAtMs !== undefined && !(available && mayEvictFrom(plan, revision))) continue;
    const added = plan.add({ type: "EvictPod", reason: "it was created before restartAt", target: targetOf(pod) });
    if (added && available) plan.evicted.push(revision);
  }
}

/** New pods get their ephemeral metadata from the ReplicaSet's template. Those already running are edited in place. */
export function labelPods(plan: Plan, view: View): void {
  const { snapshot, revisions, settings } = view;
  const roles = rolesOf(settings);
  for (const { replicaSet, size } of revisions) {
    if (!replicaSet || size === 0 || (roles.length === 0 && !hasHadEphemeralMetadata(replicaSet))) continue;
    for (const { pod } of livePods(snapshot, replicaSet)) {
      const patch = patchOf(pod, ({ metadata }) => syncPodMetadata(metadata, replicaSet, roles));
      if (patch.length === 0) continue;
      plan.add({ type: "UpdateMetadata", reason: "its revision's role has changed", target: targetOf(pod), patch });
    }
  }
}

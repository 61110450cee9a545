import { type ActionEvent, type PatchOperation, replicaSetTarget, type WriteAction } from "../actions/action.ts";
import { pointer } from "../actions/edit.ts";
import { ANNOTATIONS } from "../resources/keys.ts";
import type { ReplicaSet } from "../resources/kubernetes.ts";
import { formatTime } from "../support/time.ts";
import { deadlineOf, sizeOf } from "./arms.ts";

const DEADLINE_PATH = pointer(["metadata", "annotations", ANNOTATIONS.scaleDownDeadline]);

/** The one write, if any, that leaves the ReplicaSet at this size and under no deadline. */
export function resize(replicaSet: ReplicaSet, replicas: number, reason: string): WriteAction[] {
  const patch: PatchOperation[] = deadlineOf(replicaSet) === undefined ? [] : [{ op: "remove", path: DEADLINE_PATH }];
  const from = sizeOf(replicaSet);
  if (from === replicas) {
    return patch.length === 0
      ? []
      : [{ type: "ClearScaleDownDeadline", reason, ...replicaSetTarget(replicaSet), patch }];
  }
  const direction = replicas > from ? "up" : "down";
  const message = `Scaled ${direction} ReplicaSet ${replicaSet.metadata.name} from ${from} to ${replicas}`;
  const events: ActionEvent[] = [{ type: "Normal", reason: "ScalingReplicaSet", message }];
  return [{ type: "ScaleReplicaSet", reason, ...replicaSetTarget(replicaSet), patch, from, replicas, events }];
}

export function stampDeadline(replicaSet: ReplicaSet, untilMs: number): WriteAction {
  const value = formatTime(untilMs);
  const operation: PatchOperation = replicaSet.metadata.annotations
    ? { op: "add", path: DEADLINE_PATH, value }
    : { op: "add", path: "/metadata/annotations", value: { [ANNOTATIONS.scaleDownDeadline]: value } };
  const reason = `The experiment no longer needs it and nothing routes to it, so its pods go at ${value}`;
  return { type: "SetScaleDownDeadline", reason, ...replicaSetTarget(replicaSet), patch: [operation] };
}

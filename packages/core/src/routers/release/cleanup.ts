import type { Edit } from "../../actions/edit.ts";
import type { Need } from "../../cluster/need.ts";
import { type ClusterSnapshot, find, listOwned } from "../../cluster/snapshot.ts";
import { hashOf } from "../../identity/hash-label.ts";
import { stableReplicaSet } from "../../identity/stable.ts";
import { LABELS } from "../../resources/keys.ts";
import { KINDS, type ObjectRef } from "../../resources/kinds.ts";
import type { ReplicaSet, Service } from "../../resources/kubernetes.ts";
import type { Rollout } from "../../resources/rollout.ts";
import { lackedLabel } from "../services.ts";
import { at, recordAt, textAt } from "../shared/fields.ts";

/** One mark that a Rollout has left on an object, and how to take it off. */
export interface Cleanup {
  readonly rollout: ObjectRef;
  /** Set when only this router's use of the object counts as still naming it. */
  readonly router?: string;
  readonly needs: readonly Need[];
  /** The next step in giving the object back. None while that is not safe. */
  undo(snapshot: ClusterSnapshot, rollout: Rollout | undefined): readonly Edit[];
}

/**
 * Whether the pods with this hash can be left with all the traffic. During an update they cannot: stable may have
 * shrunk, or be about to, and the Rollout no longer watches this route.
 */
export function isSettledOn(hash: string | undefined, rollout: Rollout | undefined): boolean {
  return !hash || (at(rollout, "status", "stableRS") === hash && at(rollout, "status", "currentPodHash") === hash);
}

function readyOf({ metadata, spec, status }: ReplicaSet): number {
  return metadata.deletionTimestamp ? 0 : Math.min(spec.replicas ?? 1, status?.availableReplicas ?? 0);
}

/** Whether the stable revision has all the Rollout's pods. */
export function isStableWhole(snapshot: ClusterSnapshot, rollout: Rollout): boolean {
  const stable = stableReplicaSet(snapshot, rollout);
  return stable !== undefined && readyOf(stable) >= (rollout.spec.replicas ?? 1);
}

/** Whether the Service asks for a label that the stable revision's pods lack. */
export function missesStable(snapshot: ClusterSnapshot, service: ObjectRef, rollout: Rollout): boolean {
  const stable = stableReplicaSet(snapshot, rollout);
  return stable !== undefined && lackedLabel(find<Service>(snapshot, service), stable) !== undefined;
}

/** Whether another revision has ready pods. */
export function servesBesideStable(snapshot: ClusterSnapshot, rollout: Rollout): boolean {
  return listOwned<ReplicaSet>(snapshot, KINDS.replicaSet, rollout).some(
    (one) => hashOf(one) !== rollout.status?.stableRS && readyOf(one) > 0,
  );
}

/** The Rollout as settled on stable, if it is aborted. */
export function afterAbort(rollout: Rollout): Rollout {
  const { status } = rollout;
  return status?.abort ? { ...rollout, status: { ...status, currentPodHash: status.stableRS } } : rollout;
}

export function canTakeAll(snapshot: ClusterSnapshot, service: ObjectRef, rollout: Rollout | undefined): boolean {
  const selector = recordAt(find(snapshot, service), "spec", "selector");
  return Object.keys(selector).length > 0 && isSettledOn(textAt(selector, LABELS.podTemplateHash), rollout);
}

import { type ClusterSnapshot, listOwned } from "../cluster/snapshot.ts";
import { KINDS } from "../resources/kinds.ts";
import type { ReplicaSet } from "../resources/kubernetes.ts";
import type { Rollout } from "../resources/rollout.ts";
import { hashOf } from "./hash-label.ts";

/** The ReplicaSet that status names as stable, unless it is being deleted. */
export function stableReplicaSet(snapshot: ClusterSnapshot, rollout: Rollout): ReplicaSet | undefined {
  return listOwned<ReplicaSet>(snapshot, KINDS.replicaSet, rollout).find(
    (one) => hashOf(one) === rollout.status?.stableRS && !one.metadata.deletionTimestamp,
  );
}

// A Rollout that is created again learns which revision is stable from the ReplicaSets that its namesake has left. While
// those still name their old owner, nobody can tell whether they will be orphaned or deleted.
import type { Need } from "../../cluster/need.ts";
import { type ClusterSnapshot, find, list } from "../../cluster/snapshot.ts";
import { LABELS } from "../../resources/keys.ts";
import { KINDS, namespaceOf, refTo } from "../../resources/kinds.ts";
import type { Service } from "../../resources/kubernetes.ts";
import type { Rollout } from "../../resources/rollout.ts";
import { servicesNamedBy } from "../../routers/services.ts";
import type { Wait } from "../explanation.ts";
import { isNamesakes, replicaSetRef } from "../revision/identity.ts";

/** They can be read only by name, and the Services that they serve give some names away. */
export function namesakeNeeds(snapshot: ClusterSnapshot, rollout: Rollout): Need[] {
  if (rollout.status?.stableRS) return [];
  return servicesNamedBy(rollout).flatMap(({ name }) => {
    const service = find<Service>(snapshot, refTo(KINDS.service, namespaceOf(rollout), name));
    const hash = service?.spec?.selector?.[LABELS.podTemplateHash];
    return hash ? [replicaSetRef(rollout, hash)] : [];
  });
}

/** While this is set, the Rollout writes nothing but its status, and that names no stable revision. */
export function namesakeWait(snapshot: ClusterSnapshot, rollout: Rollout): Wait | undefined {
  if (rollout.status?.stableRS) return undefined;
  const left = list(snapshot, KINDS.replicaSet, namespaceOf(rollout)).find(
    (replicaSet) => isNamesakes(replicaSet, rollout) && !replicaSet.metadata.deletionTimestamp,
  );
  const message = `ReplicaSet ${left?.metadata.name}, of an earlier Rollout of this name, has yet to be deleted or orphaned`;
  return left && { on: "object", message };
}

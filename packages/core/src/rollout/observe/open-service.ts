// A stable Service with no hash is open: it selects the pods of every revision, and perhaps those of a Deployment. It
// is left so until stable is whole. But in an update it would pass users to the new revision before any gate.
import type { Need } from "../../cluster/need.ts";
import { type ClusterSnapshot, find, list } from "../../cluster/snapshot.ts";
import { LABELS } from "../../resources/keys.ts";
import { KINDS, namespaceOf, refTo } from "../../resources/kinds.ts";
import type { Service, Workload } from "../../resources/kubernetes.ts";
import type { Rollout } from "../../resources/rollout.ts";
import { servicesNamedBy } from "../../routers/index.ts";
import { selectorMatches } from "../../validation/index.ts";
import type { Selector } from "./traffic.ts";
import type { View } from "./view.ts";
import { runsPods } from "./workload.ts";

const POD_OWNERS = [KINDS.replicaSet, KINDS.deployment];

/** Other workloads are many, so they are read only while status shows an update behind an open Service. */
export function openServiceNeeds(snapshot: ClusterSnapshot, rollout: Rollout): Need[] {
  const namespace = namespaceOf(rollout);
  if (rollout.status?.currentPodHash === rollout.status?.stableRS) return [];
  const isOpen = servicesNamedBy(rollout).some(({ name, side }) => {
    const selector = find<Service>(snapshot, refTo(KINDS.service, namespace, name))?.spec?.selector;
    return side === "stable" && selector !== undefined && selector[LABELS.podTemplateHash] === undefined;
  });
  return isOpen ? POD_OWNERS.map((kind) => ({ ...kind, namespace })) : [];
}

/** Whom an open Service serves in an update. Undefined for any other selector, and while stable has no pod to offer. */
export function servedBy(view: View, selector: Selector): "us" | "others" | "unread" | undefined {
  const { snapshot, rollout, revisions, stable, newest, workload, problems } = view;
  const matchLabels = selector.service?.spec?.selector;
  const isOpen = selector.side === "stable" && selector.hash === undefined && !selector.former;
  if (!isOpen || !matchLabels || stable === newest || stable.ready === 0 || problems.length > 0) return undefined;
  if (runsPods(workload)) return "others";
  if (openServiceNeeds(snapshot, rollout).length === 0) return "unread";
  const isOthers = (owner: Workload): boolean =>
    !revisions.some(({ replicaSet }) => replicaSet === owner) &&
    runsPods(owner) &&
    selectorMatches({ matchLabels }, owner.spec?.template?.metadata?.labels ?? {});
  const owners = POD_OWNERS.flatMap((kind) => list<Workload>(snapshot, kind, namespaceOf(rollout)));
  return owners.some(isOthers) ? "others" : "us";
}

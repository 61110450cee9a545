// A stable Service or subset with no hash is open: it selects the pods of every revision, and perhaps those of a
// Deployment. It is left so until stable is whole. But in an update it would pass users to the new revision before any gate.
import type { Need } from "../../cluster/need.ts";
import { type ClusterSnapshot, find, list } from "../../cluster/snapshot.ts";
import { LABELS } from "../../resources/keys.ts";
import { KINDS, namespaceOf, refTo } from "../../resources/kinds.ts";
import type { Service, Workload } from "../../resources/kubernetes.ts";
import type { Rollout } from "../../resources/rollout.ts";
import { type ConfiguredRouter, routersOf, servicesNamedBy, stateOf } from "../../routers/index.ts";
import type { Router } from "../../routers/router.ts";
import { selectorMatches } from "../../validation/index.ts";
import type { Wait } from "../explanation.ts";
import { missedLabel } from "./reach.ts";
import { type Selector, steeredRoutes } from "./traffic.ts";
import type { View } from "./view.ts";
import { runsPods } from "./workload.ts";

const POD_OWNERS = [KINDS.replicaSet, KINDS.deployment];

function showsUpdate({ status }: Rollout): boolean {
  return status?.currentPodHash !== status?.stableRS;
}

function hasOpenSubset(configured: ConfiguredRouter): boolean {
  const subsets = configured.router.setSubsets && stateOf(configured).subsets;
  return subsets !== undefined && subsets.stable === undefined;
}

/** Other workloads are many, so they are read only while status shows an update behind an open Service or subset. */
export function openServiceNeeds(snapshot: ClusterSnapshot, rollout: Rollout, routers: readonly Router[]): Need[] {
  const namespace = namespaceOf(rollout);
  if (!showsUpdate(rollout)) return [];
  const hasOpenService = servicesNamedBy(rollout).some(({ name, side }) => {
    const selector = find<Service>(snapshot, refTo(KINDS.service, namespace, name))?.spec?.selector;
    return side === "stable" && selector !== undefined && selector[LABELS.podTemplateHash] === undefined;
  });
  const isNeeded = hasOpenService || routersOf(snapshot, rollout, routers).some(hasOpenSubset);
  return isNeeded ? POD_OWNERS.map((kind) => ({ ...kind, namespace })) : [];
}

function isOpen({ side, hash, former, service, router }: Selector): boolean {
  return side === "stable" && hash === undefined && !former && (service?.spec?.selector ?? router) !== undefined;
}

/** Of a subset only the hash is known. Whatever else it asks for is among the labels of stable's pods. */
function maySelect({ stable }: View, { service }: Selector, owner: Workload): boolean {
  const labels = owner.spec?.template?.metadata?.labels ?? {};
  if (service) return selectorMatches({ matchLabels: service.spec?.selector }, labels);
  return Object.entries(stable.replicaSet?.spec.template.metadata?.labels ?? {}).some(
    ([key, value]) => labels[key] === value,
  );
}

/** Whom an open selector serves in an update. Undefined for any other, and while stable has no pod to offer. */
export function servedBy(view: View, selector: Selector): "us" | "others" | "unread" | undefined {
  const { snapshot, rollout, revisions, stable, newest, workload, problems } = view;
  if (!isOpen(selector) || stable === newest || stable.ready === 0 || problems.length > 0) return undefined;
  if (runsPods(workload)) return "others";
  if (!showsUpdate(rollout)) return "unread";
  const isOthers = (owner: Workload): boolean =>
    !revisions.some(({ replicaSet }) => replicaSet === owner) && runsPods(owner) && maySelect(view, selector, owner);
  const owners = POD_OWNERS.flatMap((kind) => list<Workload>(snapshot, kind, namespaceOf(rollout)));
  return owners.some(isOthers) ? "others" : "us";
}

/** One for each open selector that gives the new revision traffic which no step or approval has given it. */
export function openServiceWaits({ traffic, stable, newest, settings }: View): Wait[] {
  if (stable === newest || newest.ready === 0 || stable.ready >= settings.replicas) return [];
  const hasWeight = ({ name }: Selector): boolean =>
    steeredRoutes(traffic).some((route) => route.stable === name && route.weights.stable > 0);
  return traffic.selectors
    .filter((selector) => isOpen(selector) && hasWeight(selector) && !missedLabel(selector, newest))
    .map(({ name, service }) => ({
      on: "traffic",
      message: `${service ? "Service" : "the"} ${name} also selects ReplicaSet ${newest.name}, until stable has the pods to be pinned to`,
    }));
}

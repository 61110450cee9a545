// Argo uses no finalizers, so a deleted Rollout cannot tidy up. Each object that it marked is a subject of its own,
// and is given back one write at a time.

import type { Action } from "../../actions/action.ts";
import { type Need, ownedBy, topicOf, topicsOf } from "../../cluster/need.ts";
import { type ClusterSnapshot, find } from "../../cluster/snapshot.ts";
import { isForeign } from "../../host/holder.ts";
import { groupKind, isKind, KINDS, type Kind, keyOf, refOf } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import type { Rollout } from "../../resources/rollout.ts";
import { specProblems } from "../../validation/spec.ts";
import { ROUTER_KINDS } from "../built-in.ts";
import { routersOf } from "../configured.ts";
import { recordedRollouts } from "../record.ts";
import type { Router } from "../router.ts";
import { servicesNamedBy } from "../services.ts";
import { describe } from "../shared/problems.ts";
import { distinct } from "../shared/settings.ts";
import { albCleanups } from "./alb.ts";
import type { Cleanup } from "./cleanup.ts";
import { pinCleanups } from "./pins.ts";
import { ownerCleanups, trafficCleanups } from "./traffic.ts";

/** Every kind of which `isClaimed` can be true. */
export const CLAIMABLE_KINDS: readonly Kind[] = distinct(
  [KINDS.service, ...ROUTER_KINDS.filter(({ verbs }) => verbs.length > 0).map(({ kind }) => kind)],
  groupKind,
);

/** In the order in which their cleanups are done. */
const CLEANUP_FINDERS = [pinCleanups, trafficCleanups, albCleanups, ownerCleanups];

export function isClaimable(object: KubeObject): boolean {
  return CLAIMABLE_KINDS.some((kind) => isKind(object, kind));
}

function cleanupsOf(object: KubeObject): Cleanup[] {
  const all = isClaimable(object) ? CLEANUP_FINDERS.flatMap((findIn) => findIn(object)) : [];
  return all.filter(({ rollout }) => !isForeign(rollout.name));
}

export function isClaimed(object: KubeObject): boolean {
  return cleanupsOf(object).length > 0;
}

function namesService(rollout: Rollout, object: KubeObject): boolean {
  return isKind(object, KINDS.service) && servicesNamedBy(rollout).some(({ name }) => name === object.metadata.name);
}

/** With a snapshot, also the ReplicaSets that hold each Rollout's record, unless its spec settles the matter. */
export function releaseNeeds(object: KubeObject, snapshot?: ClusterSnapshot): Need[] {
  return cleanupsOf(object).flatMap(({ rollout, needs }) => {
    const found = snapshot && find<Rollout>(snapshot, rollout);
    return [rollout, ...needs, ...(found && !namesService(found, object) ? [ownedBy(KINDS.replicaSet, found)] : [])];
  });
}

function names(
  snapshot: ClusterSnapshot,
  rollout: Rollout,
  object: KubeObject,
  cleanup: Cleanup,
  available: readonly Router[],
): boolean {
  if (namesService(rollout, object)) return true;
  // A router that leaves marks asks for its own objects by name. When it asks for a whole namespace, it is searching.
  const topics = cleanup.router ? [topicOf(refOf(object))] : topicsOf(object);
  return routersOf(snapshot, rollout, available)
    .filter(({ router }) => (cleanup.router ?? router.name) === router.name)
    .some(({ router, context }) => router.needs(context).some((need) => topics.includes(topicOf(need))));
}

/** What the record names, the Rollout's own pass is still handing over. A misspelt field is no wish to let go. */
function keeps(
  snapshot: ClusterSnapshot,
  rollout: Rollout,
  object: KubeObject,
  cleanup: Cleanup,
  available: readonly Router[],
): boolean {
  const isNamedBy = (one: Rollout): boolean => names(snapshot, one, object, cleanup, available);
  return (
    isNamedBy(rollout) ||
    specProblems(rollout, { routers: available }).length > 0 ||
    recordedRollouts(snapshot, rollout).some(isNamedBy)
  );
}

/** The next write that gives an object back, once its Rollout is gone or no longer names it. */
export function release(given: ClusterSnapshot, object: KubeObject, available: readonly Router[]): Action[] {
  if (object.metadata.deletionTimestamp) return [];
  const snapshot = { ...given, objects: [...given.objects, object] };
  const waiting = new Set<string>();
  for (const cleanup of cleanupsOf(object)) {
    const rollout = find<Rollout>(snapshot, cleanup.rollout);
    if (waiting.has(keyOf(cleanup.rollout)) || (rollout && keeps(snapshot, rollout, object, cleanup, available)))
      continue;
    const [edit] = cleanup.undo(snapshot, rollout);
    const reason = `Rollout "${cleanup.rollout.name}" ${rollout ? "no longer names" : "is gone, and gives back"} ${describe(object)}`;
    if (edit) return [{ type: "ReleaseObject", reason, ...edit }];
    waiting.add(keyOf(cleanup.rollout));
  }
  return [];
}

import { statusIsFresh } from "../../cluster/replica-set.ts";
import { type ClusterSnapshot, list } from "../../cluster/snapshot.ts";
import { hashOf } from "../../identity/hash-label.ts";
import { ANNOTATIONS } from "../../resources/keys.ts";
import { controllerOf, isOwnedBy, KINDS, namespaceOf } from "../../resources/kinds.ts";
import type { LabelSelector, ReplicaSet } from "../../resources/kubernetes.ts";
import type { Rollout, RolloutStatus } from "../../resources/rollout.ts";
import { hasBeenStable } from "../../routers/record.ts";
import { servicesNamedBy } from "../../routers/services.ts";
import { parseTime } from "../../support/time.ts";
import { selectorMatches } from "../../validation/index.ts";
import type { Wait } from "../explanation.ts";
import { type Identity, replicaSetRef } from "../revision/identity.ts";
import { countAvailable, isRestarting } from "./pods.ts";
import { serviceSelector } from "./traffic.ts";

export interface Revision {
  readonly name: string;
  readonly hash: string;
  /** As its annotation has it. */
  readonly number: number;
  /** Undefined for a newest revision that is yet to be created. */
  readonly replicaSet: ReplicaSet | undefined;
  /** Its `spec.replicas`. */
  readonly size: number;
  /** The available pods that can be counted on: never more than its size, whatever its status still says. */
  readonly ready: number;
  /** Those that its status counts. More than `ready` only during a restart. */
  readonly reported: number;
  readonly deadlineMs: number | undefined;
}

export interface Revisions {
  /** Oldest first. */
  readonly revisions: readonly Revision[];
  /** The one that the template asks for. */
  readonly newest: Revision;
  /** The number that `newest` has or is about to get: a rollback makes an old revision the highest again. */
  readonly newestNumber: number;
  /** The one that status names, or else that the ReplicaSets show. With none, as on a first deploy, it is `newest`. */
  readonly stable: Revision;
  /** Every `rollstate/replaces` annotation. */
  readonly replaced: ReadonlySet<string | undefined>;
  readonly identity: Identity;
}

/** As `rollstate/replaces`: the revision is stable, and which one was before it is not known. Empty says that none was. */
export const UNKNOWN_PREDECESSOR = "unknown";

export function annotationOf({ replicaSet }: Revision, key: string): string | undefined {
  return replicaSet?.metadata.annotations?.[key];
}

/** A status that lags its ReplicaSet's spec may count pods that have gone, so it is no evidence on which to go on. */
export function statusLags({ replicaSet }: Revision): boolean {
  return replicaSet !== undefined && !statusIsFresh(replicaSet);
}

/** Whether its status has missed two edits. If they shrank and grew it, it counts pods that are gone and fit its size. */
export function statusMayMislead({ replicaSet }: Revision): boolean {
  const { generation = 0 } = replicaSet?.metadata ?? {};
  return generation - (replicaSet?.status?.observedGeneration ?? generation) > 1;
}

export function podsWait({ name, ready }: Revision, needed: number): Wait {
  return { on: "pods", message: `ReplicaSet ${name} has ${ready} of the ${needed} ready pods that it needs` };
}

export function numberOf({ metadata }: ReplicaSet): number {
  const number = Number(metadata.annotations?.[ANNOTATIONS.revision]);
  return Number.isSafeInteger(number) ? number : 0;
}

/** The Rollout's ReplicaSets and the orphans that it is to adopt, oldest first. */
export function replicaSetsOf(snapshot: ClusterSnapshot, rollout: Rollout, selector: LabelSelector): ReplicaSet[] {
  const lent = rollout.spec.workloadRef?.kind === KINDS.replicaSet.kind ? rollout.spec.workloadRef.name : undefined;
  const adoptable = (orphan: ReplicaSet): boolean =>
    !controllerOf(orphan) && orphan.metadata.name !== lent && selectorMatches(selector, orphan.metadata.labels ?? {});
  // Timestamps count whole seconds, so the first number that each one had breaks ties.
  const firstNumber = (replicaSet: ReplicaSet): number =>
    Number.parseInt(replicaSet.metadata.annotations?.[ANNOTATIONS.revisionHistory] ?? "", 10) || numberOf(replicaSet);
  return list<ReplicaSet>(snapshot, KINDS.replicaSet, namespaceOf(rollout))
    .filter((one) => one.metadata.deletionTimestamp === undefined && (isOwnedBy(one, rollout) || adoptable(one)))
    .map((replicaSet) => ({ replicaSet, createdMs: parseTime(replicaSet.metadata.creationTimestamp) ?? 0 }))
    .sort((a, b) => a.createdMs - b.createdMs || firstNumber(a.replicaSet) - firstNumber(b.replicaSet))
    .map(({ replicaSet }) => replicaSet);
}

function revisionOf(replicaSet: ReplicaSet, availableMax: number): Revision {
  const size = replicaSet.spec.replicas ?? 1;
  const reported = Math.min(size, replicaSet.status?.availableReplicas ?? 0);
  return {
    name: replicaSet.metadata.name,
    hash: hashOf(replicaSet),
    number: numberOf(replicaSet),
    replicaSet,
    size,
    ready: Math.min(reported, availableMax),
    reported,
    deadlineMs: parseTime(replicaSet.metadata.annotations?.[ANNOTATIONS.scaleDownDeadline]),
  };
}

/** A revision that has been replaced has a scale-down deadline, or no pods and no stable Service. */
function isInUse(revision: Revision, selected: readonly (string | undefined)[]): boolean {
  if (annotationOf(revision, ANNOTATIONS.idleStable) !== undefined) return true;
  return revision.size > 0 ? revision.deadlineMs === undefined : selected.includes(revision.hash);
}

/** Which of a ping-pong pair was stable is lost with the status, so both count. */
function behindStableServices(
  snapshot: ClusterSnapshot,
  rollout: Rollout,
  existing: readonly Revision[],
): (string | undefined)[] {
  // A first deploy that is held back has its own ReplicaSet, which a Service may select by a namesake's hash.
  const unstarted = rollout.status?.currentPodHash
    ? existing.filter(({ replicaSet }) => replicaSet && isOwnedBy(replicaSet, rollout))
    : [];
  return servicesNamedBy(rollout)
    .filter(({ side }) => hasBeenStable(rollout.spec, side))
    .map((named) => serviceSelector(snapshot, rollout, named).hash)
    .filter((hash) => !unstarted.some((revision) => revision.hash === hash));
}

/**
 * The stable revision when status names none, as after the Rollout was deleted and created again over its orphans.
 * Say revision 3 set out to replace revision 1: if 1 is still in use, that update has not passed its gates and 1 is
 * stable. Another controller does not record what it replaces, so there the earliest revision in use is taken.
 */
function inheritedStable(
  existing: readonly Revision[],
  selected: readonly (string | undefined)[],
): Revision | undefined {
  const byNumber = existing.filter(({ hash }) => hash !== "").sort((a, b) => a.number - b.number);
  const inUse = byNumber.filter((revision) => isInUse(revision, selected));
  const latest = byNumber.at(-1);
  const replaces = latest && annotationOf(latest, ANNOTATIONS.replaces);
  if (replaces === undefined) return inUse[0];
  return (
    inUse.find((revision) => hashAndRevision(revision) === replaces) ??
    inUse.find((revision) => revision === latest) ??
    inUse[0]
  );
}

export function observeRevisions(
  snapshot: ClusterSnapshot,
  rollout: Rollout,
  replicaSets: readonly ReplicaSet[],
  identity: Identity,
): Revisions {
  const restarting = isRestarting(rollout.status);
  const availableMax = (replicaSet: ReplicaSet): number =>
    restarting ? countAvailable(snapshot, replicaSet) : Number.POSITIVE_INFINITY;
  const existing = replicaSets.map((replicaSet) => revisionOf(replicaSet, availableMax(replicaSet)));
  const { hash } = identity;
  const newest = existing.find(({ replicaSet }) => replicaSet === identity.replicaSet) ?? {
    name: replicaSetRef(rollout, hash).name,
    hash,
    number: 0,
    replicaSet: undefined,
    size: 0,
    ready: 0,
    reported: 0,
    deadlineMs: undefined,
  };
  const highestOther = existing.reduce((high, other) => (other === newest ? high : Math.max(high, other.number)), 0);
  const stableHash =
    rollout.status?.stableRS || inheritedStable(existing, behindStableServices(snapshot, rollout, existing))?.hash;
  return {
    revisions: newest.replicaSet ? existing : [...existing, newest],
    newest,
    newestNumber: Math.max(newest.number, highestOther + 1),
    stable: (stableHash && stableHash !== hash && existing.find((other) => other.hash === stableHash)) || newest,
    replaced: new Set(existing.map((revision) => annotationOf(revision, ANNOTATIONS.replaces))),
    identity,
  };
}

/** Whether this is a first deploy that has yet to get a pod. */
export function isUnstarted({ revisions }: Revisions, { stableRS }: RolloutStatus): boolean {
  return stableRS === undefined && revisions.every(({ size }) => size === 0);
}

export function hasOrphans({ revisions }: Revisions): boolean {
  return revisions.some(({ replicaSet }) => replicaSet && !controllerOf(replicaSet));
}

/** A revision is renumbered whenever it becomes the newest again, so this names one turn of it as the newest. */
export function hashAndRevision({ hash, number }: Revision): string {
  return `${hash}:${number}`;
}

/** Whether another set out to replace this revision as stable, and it has not been the newest since. */
export function wasReplaced({ replaced }: Revisions, revision: Revision): boolean {
  return replaced.has(hashAndRevision(revision));
}

/** One from before stable's predecessor may have been stable too, under a record that has since been overwritten. */
export function precedesLastStable({ stable }: Revisions, { number }: Revision): boolean {
  return number < Number(annotationOf(stable, ANNOTATIONS.replaces)?.split(":")[1]);
}

/** Whether the revision was stable before the present one. Another controller's ReplicaSets tell only by number. */
export function isFormerStable(all: Revisions, revision: Revision): boolean {
  if (revision === all.stable) return false;
  const unrecorded = (annotationOf(all.stable, ANNOTATIONS.replaces) ?? UNKNOWN_PREDECESSOR) === UNKNOWN_PREDECESSOR;
  const number = all.stable === all.newest ? all.newestNumber : all.stable.number;
  return (unrecorded && revision.number < number) || wasReplaced(all, revision);
}

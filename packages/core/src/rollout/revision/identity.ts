// Which ReplicaSet, if any, is the revision that a Rollout asks for.

import { type ClusterSnapshot, find } from "../../cluster/snapshot.ts";
import { hashOf } from "../../identity/hash-label.ts";
import { argoPodHashes, podHashOf, templateDigest } from "../../identity/index.ts";
import { ANNOTATIONS } from "../../resources/keys.ts";
import { controllerOf, KINDS, namespaceOf, type ObjectRef, refTo } from "../../resources/kinds.ts";
import type { KubeObject, PodTemplate, ReplicaSet, Workload } from "../../resources/kubernetes.ts";
import type { Rollout } from "../../resources/rollout.ts";
import type { TrackedConfig } from "./config.ts";
import { withOriginals } from "./config-copies.ts";
import { bareTemplate, hasHadEphemeralMetadata, withoutAntiAffinity, withoutHashTerms } from "./injected.ts";

export interface Identity {
  readonly hash: string;
  /** Of the template that is asked for, as its ReplicaSet is to record it. Undefined while that cannot be known, as configuration is missing. */
  readonly digest: string | undefined;
  readonly replicaSet: ReplicaSet | undefined;
  readonly collisionCount: number | undefined;
  /** A ReplicaSet on its way out that has the name which the new one needs. */
  readonly predecessor?: ReplicaSet;
}

export function replicaSetRef(rollout: Rollout, hash: string): ObjectRef {
  return refTo(KINDS.replicaSet, namespaceOf(rollout), `${rollout.metadata.name}-${hash}`);
}

/** Ends a digest that was taken under `antiAffinity` with the user's own terms, to tell it from one of release 0.1. */
const WITH_OWN_TERMS = "+terms";
/** Far more than any Rollout has had. */
const COLLISIONS_MAX = 100;

function stampOf({ metadata }: ReplicaSet): string | undefined {
  return metadata.annotations?.[ANNOTATIONS.templateDigest];
}

/** Its template as the user wrote it, and as it is stored: Argo's `undo` copies a template with all that was injected into it. */
function templatesOf(replicaSet: ReplicaSet): PodTemplate[] {
  const [bare, stored] = [bareTemplate(replicaSet), replicaSet.spec.template];
  return hasHadEphemeralMetadata(replicaSet) || bare.spec !== stored.spec ? [bare, stored] : [bare];
}

/** Whether status was written for the template as it is now, by us or by the controller that we took over from. */
function statusIsCurrent({ metadata, status }: Rollout, workload: Workload | undefined): boolean {
  return (
    status?.observedGeneration === String(metadata.generation) &&
    !status.conditions?.some(({ type }) => type === "InvalidSpec") &&
    (!workload || status.workloadObservedGeneration === String(workload.metadata.generation))
  );
}

function hasAntiAffinity({ spec: { strategy } }: Rollout): boolean {
  return (strategy.blueGreen ?? strategy.canary)?.antiAffinity !== undefined;
}

/** Under `antiAffinity`, a term that Argo's `undo` left in the template is replaced anyway, so it means nothing. */
function digestFor(rollout: Rollout, { template }: TrackedConfig): string {
  return templateDigest(hasAntiAffinity(rollout) ? withoutAntiAffinity(template) : template);
}

function isStampedFor(
  rollout: Rollout,
  { template }: TrackedConfig,
  digest: string,
  stamp: string | undefined,
): boolean {
  if (stamp === digest || stamp === digest + WITH_OWN_TERMS) return true;
  return stamp !== undefined && hasAntiAffinity(rollout) && stamp === templateDigest(withoutHashTerms(template));
}

/**
 * The one whose hash label is what Argo, or we, give this template. A webhook may have changed its template, and an undo
 * to that may have changed its stamp, but the label was computed before either.
 */
function namedAfter(
  rollout: Rollout,
  { template }: TrackedConfig,
  digest: string,
  among: readonly ReplicaSet[],
): ReplicaSet | undefined {
  const length = Math.min(rollout.status?.collisionCount ?? 0, COLLISIONS_MAX) + 1;
  const counts = Array.from({ length }, (_, count) => count);
  const labelTellsMore = (replicaSet: ReplicaSet): boolean => {
    const stamped = stampOf(replicaSet)?.replace(WITH_OWN_TERMS, "");
    return stamped === undefined || counts.every((count) => podHashOf(stamped, count) !== hashOf(replicaSet));
  };
  const candidates = among.filter(labelTellsMore);
  if (candidates.length === 0) return undefined;
  const hashes = [...argoPodHashes(template, counts), ...counts.map((count) => podHashOf(digest, count))];
  return candidates.find((replicaSet) => hashes.includes(hashOf(replicaSet)));
}

/** The names that the newest ReplicaSet has or may get. Reading them shows when someone else holds one. */
export function candidateRefs(rollout: Rollout, config: TrackedConfig, workload: Workload | undefined): ObjectRef[] {
  const { currentPodHash, collisionCount } = rollout.status ?? {};
  const next = statusIsCurrent(rollout, workload) ? undefined : podHashOf(digestFor(rollout, config), collisionCount);
  return [currentPodHash, next].filter((hash) => typeof hash === "string").map((hash) => replicaSetRef(rollout, hash));
}

/** Whether an earlier Rollout of the same name owns it. */
export function isNamesakes(object: KubeObject, { kind, metadata }: Rollout): boolean {
  const owner = controllerOf(object);
  return owner?.kind === kind && owner.name === metadata.name && owner.uid !== (metadata.uid ?? "");
}

/** A free name for a revision that has no ReplicaSet yet. A stranger's is stepped around, a predecessor's awaited. */
function unusedName(snapshot: ClusterSnapshot, rollout: Rollout, digest: string, taken: readonly string[]): Identity {
  for (let collisionCount = rollout.status?.collisionCount; ; collisionCount = (collisionCount ?? 0) + 1) {
    const hash = podHashOf(digest, collisionCount);
    const holder = find<ReplicaSet>(snapshot, replicaSetRef(rollout, hash));
    const leaving = holder && (isNamesakes(holder, rollout) || holder.metadata.deletionTimestamp !== undefined);
    if (taken.includes(hash) || (holder && !leaving)) continue;
    return { hash, digest, replicaSet: undefined, collisionCount, predecessor: holder };
  }
}

interface Wanted {
  /** As the user wrote it. `config.template` is the same, pointing at copies. */
  readonly template: PodTemplate;
  readonly workload: Workload | undefined;
  readonly config: TrackedConfig;
}

/** `replicaSets` are the Rollout's, oldest first. Once one is found, its own hash label is the revision's name. */
export function identify(
  snapshot: ClusterSnapshot,
  rollout: Rollout,
  replicaSets: readonly ReplicaSet[],
  wanted: Wanted,
): Identity {
  const { config } = wanted;
  const digest = digestFor(rollout, config);
  const stamp = hasAntiAffinity(rollout) ? digest + WITH_OWN_TERMS : digest;
  const labelled = replicaSets.filter((replicaSet) => hashOf(replicaSet) !== "");
  const recorded = labelled.find((replicaSet) => hashOf(replicaSet) === rollout.status?.currentPodHash);
  const found = (replicaSet: ReplicaSet): Identity => ({
    hash: hashOf(replicaSet),
    digest: stamp,
    replicaSet,
    collisionCount: rollout.status?.collisionCount,
  });
  const fresh = (): Identity => ({ ...unusedName(snapshot, rollout, digest, labelled.map(hashOf)), digest: stamp });
  const stable = labelled.find((replicaSet) => hashOf(replicaSet) === rollout.status?.stableRS);
  if (config.missing.length > 0) {
    // No new revision can be made, but the way back to stable needs nothing that it does not have.
    const isWritten = (replicaSet: ReplicaSet | undefined): boolean =>
      replicaSet !== undefined &&
      templateDigest(withOriginals(bareTemplate(replicaSet), config.copies).written) ===
        templateDigest(wanted.template);
    const known = [recorded, stable].find(isWritten) ?? recorded;
    return { ...(known ? found(known) : fresh()), digest: undefined };
  }

  // Should two mean the same, the one in use wins, so that nothing restarts.
  const means = (replicaSet: ReplicaSet | undefined): replicaSet is ReplicaSet =>
    replicaSet !== undefined &&
    (isStampedFor(rollout, config, digest, stampOf(replicaSet)) ||
      templatesOf(replicaSet).some((each) => templateDigest(each) === digest));
  if (means(recorded)) return found(recorded);
  const takenOver = recorded && stampOf(recorded) === undefined && statusIsCurrent(rollout, wanted.workload);
  // No other controller's status can vouch for configuration.
  if (takenOver && config.latest.size === 0) return found(recorded);
  const match = [stable, ...labelled].find(means) ?? namedAfter(rollout, config, digest, labelled);
  return match ? found(match) : fresh();
}

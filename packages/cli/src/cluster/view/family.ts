// The objects that a Rollout or an Experiment runs, by owner.
import type { Kind, KubeObject, Rollout } from "@rollstate/core";
import { compareText, controllerOf, isKind, KINDS, LABELS, type ReplicaSet } from "@rollstate/core/internal";
import { objectsIn, type Seen } from "./seen.ts";

export interface Family {
  /** The oldest first. */
  childrenOf<T extends KubeObject>(owner: KubeObject, kind: Kind): T[];
  wasRead(kind: Kind): boolean;
}

function byAge({ metadata: a }: KubeObject, { metadata: b }: KubeObject): number {
  return compareText(a.creationTimestamp ?? "", b.creationTimestamp ?? "") || compareText(a.name, b.name);
}

export function familyOf(collections: readonly Seen[]): Family {
  const byOwner = new Map<string | undefined, KubeObject[]>();
  for (const object of collections.flatMap(objectsIn)) {
    const uid = controllerOf(object)?.uid;
    if (uid === undefined) continue;
    if (!byOwner.has(uid)) byOwner.set(uid, []);
    byOwner.get(uid)?.push(object);
  }
  return {
    childrenOf: <T>(owner: KubeObject, kind: Kind) =>
      (byOwner.get(owner.metadata.uid) ?? []).filter((object) => isKind(object, kind)).sort(byAge) as T[],
    wasRead: (kind) => collections.some(({ target, objects }) => objects && isKind(target, kind)),
  };
}

export function hashOf({ metadata }: KubeObject): string | undefined {
  return metadata.labels?.[LABELS.podTemplateHash];
}

/** What a ReplicaSet is to its Rollout, by that one's status. */
export function tagsOf({ spec, status = {} }: Rollout, replicaSet: ReplicaSet): string[] {
  const hash = hashOf(replicaSet) ?? "";
  const isStable = hash === status.stableRS;
  if (spec.strategy?.blueGreen) {
    const { activeSelector, previewSelector } = status.blueGreen ?? {};
    const side = hash === activeSelector ? ["active"] : hash === previewSelector ? ["preview"] : [];
    return isStable ? ["stable", ...side] : side;
  }
  if (!isStable && hash !== status.currentPodHash) return [];
  const isPing = isStable === (status.canary?.stablePingPong === "ping");
  return [isStable ? "stable" : "canary", ...(spec.strategy?.canary?.pingPong ? [isPing ? "ping" : "pong"] : [])];
}

export function replicaSetsOf(family: Family, owner: KubeObject): ReplicaSet[] {
  return family.childrenOf(owner, KINDS.replicaSet);
}

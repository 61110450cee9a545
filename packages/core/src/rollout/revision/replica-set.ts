// What a revision's ReplicaSet should say about itself, apart from its size and deadline.

import type { Draft } from "immer";
import { adopt, edited } from "../../actions/edit.ts";
import type { PodMetadata } from "../../resources/common.ts";
import { ANNOTATIONS, LABELS } from "../../resources/keys.ts";
import { controllerOf, KINDS, namespaceOf } from "../../resources/kinds.ts";
import type { ReplicaSet } from "../../resources/kubernetes.ts";
import { nextRecord } from "../../routers/index.ts";
import { formatTime } from "../../support/time.ts";
import { unfinishedHandovers } from "../classify/handover.ts";
import { isBehindStable, wasBehindStable } from "../classify/scale-down.ts";
import type { Role } from "../explanation.ts";
import {
  annotationOf,
  hashAndRevision,
  type Revision,
  UNKNOWN_PREDECESSOR,
  wasReplaced,
} from "../observe/revisions.ts";
import { rolesOf } from "../observe/settings.ts";
import type { Traffic } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";
import { avoidStable, hasEphemeralMetadata, recordedMetadata, setEphemeralMetadata } from "./injected.ts";

/** A Rollout's annotations go onto its newest ReplicaSet, except these and those that the controller writes itself. */
const NOT_INHERITED: readonly string[] = [
  "kubectl.kubernetes.io/last-applied-configuration",
  "notified.notifications.argoproj.io",
  ...Object.values(ANNOTATIONS),
];

const REVISION_HISTORY_MAX = 100;

/** Whether the labels would take pods out of a replaced Service that still has its weight. */
function hidesFromPredecessor(traffic: Traffic, { labels = {} }: PodMetadata = {}): boolean {
  return traffic.selectors.some(
    ({ replaced, service }) =>
      replaced && Object.entries(labels).some(([key, value]) => (service?.spec?.selector?.[key] ?? value) !== value),
  );
}

function ephemeralMetadataOf(
  { settings, problems, traffic }: View,
  { replicaSet }: Revision,
  role: Role,
): PodMetadata | undefined {
  const isNewest = role === "candidate" || role === "rejected";
  const wanted = role === "stable" ? settings.stableMetadata : isNewest ? settings.newestMetadata : undefined;
  // Under an invalid spec the role's labels may be the very mistake, and take pods out of a Service.
  const mayHide = problems.length > 0 || hidesFromPredecessor(traffic, wanted);
  return mayHide && replicaSet ? recordedMetadata(replicaSet) : wanted;
}

/**
 * After a promotion that another controller recorded, only a canary's stable Service shows what was replaced.
 * A ping-pong pair swaps with the promotion.
 */
function stillBehindStable(view: View): Revision | undefined {
  const { settings, traffic, revisions, newest } = view;
  const hash = traffic.selectors.find(({ side, hash }) => side === "stable" && hash !== newest.hash)?.hash;
  // One that is known to have been replaced was put back by another writer, and must not displace a later one.
  return settings.strategy === "routed" && !settings.canary.pingPong && hash
    ? revisions.find((other) => other.hash === hash && other.size > 0 && !wasReplaced(view, other))
    : undefined;
}

/** The annotations that the newest ReplicaSet is to have on every pass. */
function standingAnnotations(view: View): [string, string][] {
  const { rollout, newest, stable, identity } = view;
  const wanted = Object.entries(rollout.metadata.annotations ?? {}).filter(([key]) => !NOT_INHERITED.includes(key));
  if (identity.digest !== undefined) wanted.push([ANNOTATIONS.templateDigest, identity.digest]);
  const replaced = stable === newest ? stillBehindStable(view) : stable;
  if (replaced) wanted.push([ANNOTATIONS.replaces, hashAndRevision(replaced)]);
  // Beside others that still run, another controller's stable has to say that it is, in case status is lost.
  else if (
    newest.replicaSet &&
    annotationOf(newest, ANNOTATIONS.replaces) === undefined &&
    view.revisions.some((other) => other !== newest && other.size > 0)
  )
    wanted.push([ANNOTATIONS.replaces, UNKNOWN_PREDECESSOR]);
  return wanted;
}

/** A stable that is created again beside others may have replaced one of them, and the record went with it. */
function predecessorOfStable({ newest, status, revisions }: View): string {
  return !newest.replicaSet && status.stableRS === newest.hash && revisions.length > 1 ? UNKNOWN_PREDECESSOR : "";
}

function describeNewest(draft: Draft<ReplicaSet>, view: View): void {
  const { rollout, newest, newestNumber, stable, settings } = view;
  draft.metadata.annotations ??= {};
  const { annotations } = draft.metadata;
  for (const [key, value] of standingAnnotations(view)) annotations[key] = value;
  if (newest.number !== newestNumber) {
    const history = [...(annotations[ANNOTATIONS.revisionHistory]?.split(",") ?? []), newest.number];
    if (newest.number > 0) annotations[ANNOTATIONS.revisionHistory] = history.slice(-REVISION_HISTORY_MAX).join(",");
    annotations[ANNOTATIONS.revision] = String(newestNumber);
    annotations[ANNOTATIONS.desiredReplicas] = String(settings.replicas);
    annotations[ANNOTATIONS.newestSince] = formatTime(view.nowMs);
    if (stable === newest) annotations[ANNOTATIONS.replaces] ??= predecessorOfStable(view);
    delete annotations[ANNOTATIONS.heldAt];
    delete annotations[ANNOTATIONS.scaleDownDeadline];
  }
  if ((draft.spec.minReadySeconds ?? 0) !== settings.minReadySeconds)
    draft.spec.minReadySeconds = settings.minReadySeconds;
  if (settings.antiAffinity && stable !== newest) {
    avoidStable(draft.spec.template, settings.antiAffinity, { hash: stable.hash, namespace: namespaceOf(rollout) });
  }
}

/** The record of strategies, if this revision is to hold it. The newest and stable both do, as either may be deleted. */
function recordFor(view: View, revision: Revision): string | undefined {
  const { newest, stable, record, rollout } = view;
  if (revision !== newest && revision !== stable) return undefined;
  // A strategy under which traffic cannot be traced must not become the one to fall back on.
  if (!record && view.traffic.untraced) return undefined;
  const former = unfinishedHandovers(view).map(({ wiring }) => wiring);
  return JSON.stringify(nextRecord(record, rollout, former, view.newestNumber));
}

/** Once the traffic has left, nothing else would show that the revision is owed its delay. */
function lacksBehindStableMark(view: View, revision: Revision, role: Role): boolean {
  return role === "superseded" && isBehindStable(view, revision) && !wasBehindStable(revision);
}

/** Edits a draft of the revision's ReplicaSet. */
export function describe(draft: Draft<ReplicaSet>, view: View, revision: Revision, role: Role): void {
  if (!controllerOf(draft)) adopt(draft, view.rollout);
  if (revision === view.newest) describeNewest(draft, view);
  const record = recordFor(view, revision);
  const annotate = (key: string, value: string): void => {
    draft.metadata.annotations ??= {};
    draft.metadata.annotations[key] = value;
  };
  if (record) annotate(ANNOTATIONS.strategies, record);
  if (lacksBehindStableMark(view, revision, role)) annotate(ANNOTATIONS.behindStable, String(revision.number));
  const wanted = ephemeralMetadataOf(view, revision, role);
  const roles = rolesOf(view.settings);
  if (!hasEphemeralMetadata(draft, wanted, roles)) setEphemeralMetadata(draft, wanted, roles);
}

/** Whether `describe` could have anything to change. A draft is dear, and a Rollout at rest needs none. */
export function mayNeedDescribing(view: View, revision: Revision, role: Role): boolean {
  const { replicaSet, number } = revision;
  if (!replicaSet) return false;
  const wanted = ephemeralMetadataOf(view, revision, role);
  if (!controllerOf(replicaSet) || !hasEphemeralMetadata(replicaSet, wanted, rolesOf(view.settings))) return true;
  const record = recordFor(view, revision);
  if (record && record !== annotationOf(revision, ANNOTATIONS.strategies)) return true;
  if (lacksBehindStableMark(view, revision, role)) return true;
  return (
    revision === view.newest &&
    ((revision !== view.stable && view.settings.antiAffinity !== undefined) ||
      number !== view.newestNumber ||
      (replicaSet.spec.minReadySeconds ?? 0) !== view.settings.minReadySeconds ||
      standingAnnotations(view).some(([key, value]) => annotationOf(revision, key) !== value))
  );
}

/** The newest revision's ReplicaSet, with no pods yet. */
export function newReplicaSet(view: View, role: Role): ReplicaSet {
  const { rollout, newest, template, settings } = view;
  const hashLabel = { [LABELS.podTemplateHash]: newest.hash };
  const labels = { ...template.metadata?.labels, ...hashLabel };
  const plain: ReplicaSet = {
    ...KINDS.replicaSet,
    metadata: { name: newest.name, namespace: namespaceOf(rollout), labels },
    spec: {
      replicas: 0,
      selector: { ...settings.selector, matchLabels: { ...settings.selector.matchLabels, ...hashLabel } },
      template: { ...template, metadata: { ...template.metadata, labels: { ...labels } } },
    },
  };
  return edited(plain, (draft) => describe(draft, view, newest, role));
}

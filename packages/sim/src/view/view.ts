import type { KubeObject, ReplicaSet, Rollout, Router } from "@rollstate/core";
import { ANNOTATIONS, controllerOf, isKind, KINDS, LABELS, type Labels, namespaceOf } from "@rollstate/core/internal";
import { sumOf } from "../cluster/maps.ts";
import { imageOf, runsPods } from "../cluster/pods.ts";
import { items } from "./fields.ts";
import { type Route, routesOf } from "./routes.ts";

/** One ReplicaSet of the Rollout, or of one of its Experiments. */
export interface Revision {
  readonly name: string;
  readonly hash: string;
  /** The first container's. */
  readonly image: string;
  /** Its revision number. An experiment's arm has none. */
  readonly number: number | undefined;
  /** What status calls it. Once promoted, the newest is stable. */
  readonly role: "stable" | "new" | "old" | "experiment";
  readonly size: number;
  /** The lesser of its size and its available pods. */
  readonly ready: number;
  /** The part of the traffic that reaches it, from 0 to 1, traced through router objects and selectors. */
  readonly share: number;
  /** The part of that which is sent to it by its hash, and not by a selector that every revision meets. */
  readonly pinnedShare: number;
  readonly replicaSet: ReplicaSet;
}

/** A destination that takes traffic. */
export interface Entry {
  readonly name: string;
  readonly share: number;
  /** Whether its selector names a pod-template hash. */
  readonly pinned: boolean;
  /** The names of the ReplicaSets and Deployments that it selects. */
  readonly workloads: readonly string[];
  /** Their ready pods. */
  readonly ready: number;
}

/** One route of one router, or blue-green's active Service. */
export interface Split {
  readonly name: string;
  /** As written, those of 0 included. */
  readonly weights: readonly number[];
  readonly entries: readonly Entry[];
}

/** What a person sees of one Rollout. */
export interface View {
  readonly rollout: Rollout;
  readonly phase: string | undefined;
  readonly message: string;
  /** Counted from 0, and equal to `stepCount` when all are done. */
  readonly step: number | undefined;
  readonly stepCount: number;
  readonly aborted: boolean;
  /** `spec.replicas`. */
  readonly replicas: number;
  /** Oldest first. */
  readonly revisions: readonly Revision[];
  /** Whether a router or an active Service directs the traffic. If not, shares follow the ready pods. */
  readonly routed: boolean;
  /** Each divides all the traffic. Where they differ, a revision's `share` is its largest. */
  readonly splits: readonly Split[];
  readonly headerRoutes: readonly Split[];
  /** The sizes of the Rollout's own ReplicaSets, added up. */
  readonly size: number;
  /** Their ready pods. */
  readonly ready: number;
  readonly objects: readonly KubeObject[];
}

interface Workload {
  readonly object: ReplicaSet;
  /** Undefined for one that is not the Rollout's. */
  readonly role: Revision["role"] | undefined;
  readonly ready: number;
}

function meets({ object }: Workload, selector: Labels): boolean {
  const labels = object.spec.template?.metadata?.labels;
  for (const key in selector) if (labels?.[key] !== selector[key]) return false;
  return true;
}

function traced({ name, destinations }: Route, workloads: readonly Workload[]): Split {
  const total = sumOf(destinations, ({ weight }) => weight);
  const entries: Entry[] = [];
  for (const { name, weight, selector } of destinations) {
    if (!(weight > 0)) continue;
    const pinned = selector?.[LABELS.podTemplateHash] !== undefined;
    // An experiment's pods may happen to meet a wide selector, but nothing may count on them there.
    const counts = ({ role }: Workload): boolean => pinned || role !== "experiment";
    const selected = selector ? workloads.filter((workload) => counts(workload) && meets(workload, selector)) : [];
    entries.push({
      name,
      share: weight / total,
      pinned,
      workloads: selected.map(({ object }) => object.metadata.name),
      ready: sumOf(selected, ({ ready }) => ready),
    });
  }
  return { name, weights: destinations.map(({ weight }) => weight), entries };
}

function shareOf({ object, ready }: Workload, splits: readonly Split[], pinnedOnly: boolean): number {
  let largest = 0;
  for (const { entries } of splits) {
    const share = sumOf(entries, (entry) => {
      if (!entry.workloads.includes(object.metadata.name) || (pinnedOnly && !entry.pinned)) return 0;
      // A Service spreads its requests evenly over the ready pods that it selects.
      return entry.pinned && entry.workloads.length === 1 ? entry.share : (entry.share * ready) / (entry.ready || 1);
    });
    largest = Math.max(largest, share);
  }
  return largest;
}

function roleOf(
  rollout: Rollout,
  objects: readonly KubeObject[],
  replicaSet: ReplicaSet,
): Revision["role"] | undefined {
  const owner = controllerOf(replicaSet);
  if (!owner) return undefined;
  if (owner.uid !== rollout.metadata.uid) {
    const experiment = owner.kind === "Experiment" && objects.find(({ metadata }) => metadata.uid === owner.uid);
    return experiment && controllerOf(experiment)?.uid === rollout.metadata.uid ? "experiment" : undefined;
  }
  const hash = replicaSet.metadata.labels?.[LABELS.podTemplateHash] ?? "";
  return hash === rollout.status?.stableRS ? "stable" : hash === rollout.status?.currentPodHash ? "new" : "old";
}

export const isOwn = ({ role }: Revision): boolean => role !== "experiment";

/** `availableOf` counts a workload's available pods, which its status may not show yet. */
export function look(
  rollout: Rollout,
  objects: readonly KubeObject[],
  routers: readonly Router[],
  availableOf: (workload: ReplicaSet) => number,
): View {
  const namespace = namespaceOf(rollout);
  const workloads = objects
    .filter(runsPods)
    .filter((object) => namespaceOf(object) === namespace)
    .map((object) => ({
      object,
      role: roleOf(rollout, objects, object),
      ready: Math.min(object.spec.replicas ?? 1, availableOf(object)),
    }));
  const splits: Split[] = [];
  const headerRoutes: Split[] = [];
  for (const route of routesOf(rollout, objects, routers)) {
    (route.byHeader ? headerRoutes : splits).push(traced(route, workloads));
  }
  const routed = splits.length > 0;
  const ready = sumOf(workloads, ({ role, ready }) => (role && role !== "experiment" ? ready : 0));
  const revisions: Revision[] = [];
  for (const workload of workloads) {
    const { role } = workload;
    if (!role) continue;
    const { metadata, spec } = workload.object;
    const number = role === "experiment" ? undefined : metadata.annotations?.[ANNOTATIONS.revision];
    const byPods = role === "experiment" ? 0 : workload.ready / (ready || 1);
    revisions.push({
      name: metadata.name,
      hash: metadata.labels?.[LABELS.podTemplateHash] ?? "",
      image: imageOf(spec.template),
      number: number === undefined ? undefined : Number(number),
      role,
      size: spec.replicas ?? 1,
      ready: workload.ready,
      share: routed ? shareOf(workload, splits, false) : byPods,
      pinnedShare: shareOf(workload, splits, true),
      replicaSet: workload.object,
    });
  }
  const { spec, status } = rollout;
  return {
    rollout,
    phase: status?.phase,
    message: status?.message ?? "",
    step: status?.currentStepIndex,
    stepCount: items(spec, "strategy", "canary", "steps").length,
    aborted: status?.abort === true,
    replicas: spec?.replicas ?? 1,
    revisions,
    routed,
    splits,
    headerRoutes,
    size: sumOf(revisions, (revision) => (isOwn(revision) ? revision.size : 0)),
    ready,
    objects,
  };
}

export function rolloutAmong(objects: readonly KubeObject[]): Rollout | undefined {
  return objects.find((object) => isKind(object, KINDS.rollout)) as Rollout | undefined;
}

/** Reduces objects to what a person sees of the Rollout among them. `routers` are a user's own. */
export function viewOf(objects: readonly KubeObject[], routers: readonly Router[] = []): View {
  const rollout = rolloutAmong(objects);
  if (!rollout) throw new Error("there is no Rollout among the objects");
  const created = ({ metadata }: KubeObject): number => Date.parse(metadata.creationTimestamp ?? "") || 0;
  const oldestFirst = objects.toSorted((a, b) => created(a) - created(b));
  return look(rollout, oldestFirst, routers, ({ status }) => status?.availableReplicas ?? 0);
}

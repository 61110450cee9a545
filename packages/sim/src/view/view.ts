import type { KubeObject, ReplicaSet, Rollout, Router } from "@rollstate/core";
import { ANNOTATIONS, controllerOf, isKind, KINDS, LABELS, namespaceOf } from "@rollstate/core/internal";
import { sumOf } from "../cluster/maps.ts";
import { imageOf, runsPods } from "../cluster/pods.ts";
import { items } from "./fields.ts";
import type * as Public from "./public.ts";
import type { Memory } from "./routes.ts";
import { type Routing, routingOf } from "./routes.ts";
import { indexOfRollout, sceneOf, storedAs } from "./several.ts";
import { type Split, shareOf, traced, type UnnamedSplit, type Workload } from "./split.ts";

import { isSelected } from "./template.ts";

export type { Entry, Split, UnnamedSplit } from "./split.ts";
export type Revision = Public.Revision;

/** The Deployment that `workloadRef` names, which may run pods of its own. */
export interface Deployment {
  readonly name: string;
  readonly size: number;
  readonly ready: number;
}

export interface View extends Public.View {
  readonly deleted: boolean;
  readonly splits: readonly Split[];
  readonly headerRoutes: readonly Split[];
  readonly unnamed: readonly UnnamedSplit[];
  readonly deployment: Deployment | undefined;
  /** The ReplicaSets that it has yet to adopt, as when it was created again over what its namesake left. */
  readonly orphans: readonly Revision[];
  /** What the next view of the same run starts from. */
  readonly routing: Routing;
  readonly others: readonly View[];
}

const ALONE: readonly View[] = [];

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
  return roleByHash(rollout, replicaSet);
}

function roleByHash({ status }: Rollout, { metadata }: ReplicaSet): Revision["role"] {
  const hash = metadata.labels?.[LABELS.podTemplateHash] ?? "";
  return hash === status?.stableRS ? "stable" : hash === status?.currentPodHash ? "new" : "old";
}

function orphansAmong(workloads: readonly Member[], scene: Pick<View, "rollout" | "objects">): Member[] {
  return workloads
    .filter(({ object }) => object.kind === "ReplicaSet" && !controllerOf(object) && isSelected(scene, object))
    .map((each) => ({ ...each, role: roleByHash(scene.rollout, each.object) }));
}

export const isOwn = ({ role }: Revision): boolean => role !== "experiment";

/** Whether the Rollout still answers for a route that its spec does not name. */
export const isHeld = ({ handover }: UnnamedSplit): boolean => handover !== "released";

type Traffic = Pick<View, "splits" | "headerRoutes" | "unnamed">;
type Member = Workload & { readonly role: Revision["role"] | undefined };

function trafficOf({ named, unnamed }: Routing, workloads: readonly Workload[]): Traffic {
  const splits: Split[] = [];
  const headerRoutes: Split[] = [];
  for (const route of named) (route.byHeader ? headerRoutes : splits).push(traced(route, workloads));
  return {
    splits,
    headerRoutes,
    unnamed: unnamed.map(({ route, handover }) => ({
      ...traced(route, workloads),
      byHeader: !!route.byHeader,
      handover,
    })),
  };
}

function revisionsOf(workloads: readonly Member[], { splits, unnamed }: Traffic, ready: number): Revision[] {
  const weighted =
    unnamed.length > 0 ? [...splits, ...unnamed.filter((each) => isHeld(each) && !each.byHeader)] : splits;
  const revisions: Revision[] = [];
  for (const workload of workloads) {
    const { role, isArm } = workload;
    if (!role) continue;
    const { metadata, spec } = workload.object;
    const number = isArm ? undefined : metadata.annotations?.[ANNOTATIONS.revision];
    const byPods = isArm || splits.length > 0 ? 0 : workload.ready / (ready || 1);
    revisions.push({
      name: metadata.name,
      hash: metadata.labels?.[LABELS.podTemplateHash] ?? "",
      image: imageOf(spec.template),
      number: number === undefined ? undefined : Number(number),
      role,
      size: spec.replicas ?? 1,
      ready: workload.ready,
      share: Math.max(byPods, shareOf(workload, weighted, false)),
      pinnedShare: shareOf(workload, weighted, true),
      replicaSet: workload.object,
    });
  }
  return revisions;
}

function deploymentOf({ spec }: Rollout, workloads: readonly Workload[]): Deployment | undefined {
  const reference = spec?.workloadRef;
  if (reference?.kind !== "Deployment") return undefined;
  const { name } = reference;
  const found = workloads.find(({ object }) => object.kind === reference.kind && object.metadata.name === name);
  return found && { name, size: found.object.spec.replicas ?? 1, ready: found.ready };
}

/**
 * `availableOf` counts a workload's available pods, which its status may not show yet. Traffic is traced to the pods
 * of the whole `cluster`, which is more than `objects` where there are other Rollouts.
 */
export function look(
  rollout: Rollout,
  objects: readonly KubeObject[],
  routers: readonly Router[],
  availableOf: (workload: ReplicaSet) => number,
  memory: Memory = { followed: [] },
  cluster = objects,
): View {
  const namespace = namespaceOf(rollout);
  const deleted = !objects.includes(rollout);
  const workloads: Member[] = [];
  for (const object of cluster) {
    if (!runsPods(object) || namespaceOf(object) !== namespace) continue;
    const role = roleOf(rollout, objects, object);
    const ready = Math.min(object.spec.replicas ?? 1, availableOf(object));
    workloads.push({ object, role, isArm: !deleted && controllerOf(object)?.kind === "Experiment", ready });
  }
  const routing = routingOf({ rollout, objects }, deleted, routers, memory);
  const traffic = trafficOf(routing, workloads);
  const ready = sumOf(workloads, ({ role, ready }) => (role && role !== "experiment" ? ready : 0));
  const revisions = revisionsOf(workloads, traffic, ready);
  const { spec, status } = rollout;
  return {
    rollout,
    deleted,
    phase: status?.phase,
    message: status?.message ?? "",
    step: status?.currentStepIndex,
    stepCount: items(spec, "strategy", "canary", "steps").length,
    aborted: status?.abort === true,
    replicas: spec?.replicas ?? 1,
    revisions,
    routed: traffic.splits.length > 0,
    splits: traffic.splits,
    headerRoutes: traffic.headerRoutes,
    unnamed: traffic.unnamed,
    deployment: deploymentOf(rollout, workloads),
    orphans: revisionsOf(orphansAmong(workloads, { rollout, objects }), traffic, ready),
    size: sumOf(revisions, (revision) => (isOwn(revision) ? revision.size : 0)),
    ready,
    objects,
    routing,
    others: ALONE,
  };
}

/** A view of each of the Rollouts with these manifests. While one is deleted, its manifest stands in. */
export function lookAtEach(
  manifests: readonly Rollout[],
  cluster: readonly KubeObject[],
  routers: readonly Router[],
  availableOf: (workload: ReplicaSet) => number,
  memoryOf: (index: number) => Memory,
): View[] {
  const isAlone = manifests.length === 1;
  const views = manifests.map((manifest, index) => {
    const rollout = storedAs(cluster, manifest) ?? manifest;
    return look(
      rollout,
      isAlone ? cluster : sceneOf(rollout, cluster),
      routers,
      availableOf,
      isAlone ? memoryOf(index) : { ...memoryOf(index), hasCompany: true },
      cluster,
    );
  });
  return isAlone ? views : views.map((view) => ({ ...view, others: views.filter((other) => other !== view) }));
}

/** The view of the Rollout that `name` or `namespace/name` means, or else the first. */
export function viewNamed(views: readonly View[], label?: string): View {
  const index =
    label === undefined
      ? 0
      : indexOfRollout(
          views.map(({ rollout }) => rollout),
          label,
        );
  if (typeof index === "string") throw new RangeError(index);
  return views[index] as View;
}

export function rolloutAmong(objects: readonly KubeObject[]): Rollout | undefined {
  return objects.find((object) => isKind(object, KINDS.rollout)) as Rollout | undefined;
}

// Moving from a Deployment to a Rollout through `workloadRef`, and back.
import type { ReplicaSet } from "@rollstate/core";
import { LABELS } from "@rollstate/core/internal";
import { findObject } from "../cluster/cluster.ts";
import { labels } from "../view/fields.ts";
import { meets } from "../view/split.ts";
import type { View } from "../view/view.ts";
import type { Breach } from "./invariant.ts";
import { enoughOf, orphanedPods } from "./terms.ts";

export interface Migration {
  /** The Deployment's size while nobody has given the Rollout one. The default of 1 is no one's choice. */
  readonly inherited?: number | undefined;
  /** The Deployment's size before the controller first shrank it, until the Rollout's own pods have all been ready. */
  readonly shrunkFrom?: number | undefined;
  /** Whether they have all been ready, at this size. The controller may act on that a moment after one has failed. */
  readonly provenAt?: number | undefined;
}

export const NO_MIGRATION: Migration = {};

export function migrationAfter(migration: Migration, before: View, after: View, byController: boolean): Migration {
  const [was, is] = [before.deployment, after.deployment];
  if (!is || after.deleted) return NO_MIGRATION;
  let { inherited, shrunkFrom, provenAt } = was?.name === is.name ? migration : NO_MIGRATION;
  const resized = was?.name === is.name && was.size !== is.size;
  const { replicas } = after.rollout.spec;
  if (byController) {
    if (resized && is.size < was.size) shrunkFrom ??= was.size;
  } else {
    if (resized) shrunkFrom = undefined;
    if (resized && inherited !== undefined) inherited = is.size;
    if (replicas !== before.rollout.spec.replicas) inherited = undefined;
  }
  if (replicas === undefined) inherited ??= is.size;
  const wanted = enoughOf(after, Math.max(after.replicas, inherited ?? 0));
  if (Math.max(before.ready, after.ready) >= wanted) [shrunkFrom, provenAt] = [undefined, wanted];
  if (is.size === 0 && provenAt === wanted) shrunkFrom = undefined;
  return { inherited, shrunkFrom, provenAt };
}

/** A write that takes pods from the Deployment before the Rollout's own stand in for them. */
export function deploymentBreach(before: View, after: View, { inherited = 0 }: Migration): Breach {
  const [was, is] = [before.deployment, after.deployment];
  if (!was || !is || is.size >= was.size) return undefined;
  if (after.replicas === 0) return `the Deployment ${is.name} lost pods to a Rollout of 0 replicas`;
  const floor = enoughOf(after, Math.max(after.replicas, inherited));
  const [from, to] = [before.ready + orphanedPods(before) + was.ready, after.ready + orphanedPods(after) + is.ready];
  return (
    to < Math.min(from, floor) &&
    `ready pods, with the Deployment's, fell from ${from} to ${to}, and ${floor} are needed`
  );
}

/** A Service that is kept from the Deployment's pods, although the Rollout has none to offer. */
function cutOff({ deployment, objects, routing }: View): Breach {
  const workload = findObject<ReplicaSet>(objects, "Deployment", deployment?.name);
  if (!workload || !deployment?.ready) return undefined;
  const routes = [...routing.named, ...routing.unnamed.map(({ route }) => route)];
  const used = routes.flatMap(({ destinations }) => destinations.filter(({ weight }) => weight > 0));
  // A canary without a router has no routes, but its stable Service has clients too.
  const { stableService } = routing.present;
  const stable = {
    name: stableService,
    selector: labels(findObject(objects, "Service", stableService), "spec", "selector"),
  };
  const kept = [...used, stable].find(({ selector = {} }) => {
    const { [LABELS.podTemplateHash]: hash, ...rest } = selector;
    return hash !== undefined && Object.keys(rest).length > 0 && meets(workload, rest);
  });
  return kept && `at 0 replicas, "${kept.name}" is still kept from the pods of the Deployment ${deployment.name}`;
}

/** At rest. Whoever scales the Rollout to 0 has gone back, and a move that fails half way has to be undone. */
export function strandedMigration(view: View, { inherited = 0, shrunkFrom }: Migration): Breach {
  const { deployment, replicas, ready, rollout } = view;
  if (replicas === 0) return cutOff(view);
  if (!deployment || shrunkFrom === undefined || (rollout.spec.workloadRef?.scaleDown ?? "never") === "never")
    return undefined;
  const owed = Math.min(shrunkFrom, Math.max(replicas, inherited));
  return (
    deployment.size + ready < owed &&
    `the Deployment ${deployment.name} stays at ${deployment.size} of its ${shrunkFrom} pods, with ${ready} ready in their place`
  );
}

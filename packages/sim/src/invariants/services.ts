// Clients call a stable Service directly, also where no route leads to it, as under a canary without a router.

import type { Labels } from "@rollstate/core/internal";
import { ANNOTATIONS, LABELS, type ReplicaSet } from "@rollstate/core/internal";
import { findObject } from "../cluster/cluster.ts";
import { sumOf } from "../cluster/maps.ts";
import { labels } from "../view/fields.ts";
import { meets } from "../view/split.ts";
import type { Revision, View } from "../view/view.ts";
import { idOf, names } from "../view/wiring.ts";
import { servicesOf } from "./as-specified/asked.ts";
import { canUnpin, isPinnedService, mayBeStranded } from "./handover.ts";
import type { Breach, WriteEvidence } from "./invariant.ts";
import { canaryOf, isPlainCanary, isPromoted, saysInvalid, stableOf, withOrphans } from "./terms.ts";

function selectorOf(view: View, name: string | undefined): Labels | undefined {
  return labels(
    servicesOf(view).find(({ metadata }) => metadata.name === name),
    "spec",
    "selector",
  );
}

function readyBehind(view: View, name: string): number {
  const selector = selectorOf(view, name);
  if (!selector) return 0;
  const deployment = findObject<ReplicaSet>(view.objects, "Deployment", view.deployment?.name);
  const borrowed = deployment && meets(deployment, selector) ? (view.deployment?.ready ?? 0) : 0;
  return borrowed + sumOf(withOrphans(view), ({ replicaSet, ready }) => (meets(replicaSet, selector) ? ready : 0));
}

/** The stable Service of a canary without a router. Any other is judged as part of a route. */
function unroutedStableService(view: View): string | undefined {
  return isPlainCanary(view) ? canaryOf(view)?.stableService : undefined;
}

export function stableServiceWriteBreach({ before, after, action }: WriteEvidence): Breach {
  const name = unroutedStableService(after);
  if (action.type !== "SwitchService" || action.target.name !== name) return undefined;
  return (
    readyBehind(before, name) > 0 && readyBehind(after, name) === 0 && `Service ${name} was left with no ready pod`
  );
}

/** The stable Service, if it selects a revision that a step has left with no pods. */
export function emptiedStableService(view: View): string[] {
  const [name, stable] = [unroutedStableService(view), stableOf(view)];
  const isEmptied = stable?.size === 0 && selectorOf(view, name)?.[LABELS.podTemplateHash] === stable.hash;
  return name && isEmptied && view.replicas > 0 && (view.step ?? 0) < view.stepCount ? [name] : [];
}

/** Whether the Service could select stable's pods, and is pinned to another revision. */
function isOffStable(view: View, name: string | undefined, stable: Revision): boolean {
  const { [LABELS.podTemplateHash]: hash = stable.hash, ...rest } = selectorOf(view, name) ?? {};
  return hash !== stable.hash && meets(stable.replicaSet, rest);
}

/** Once an update has ended. */
export function misplacedStableService(view: View, stable: Revision): Breach {
  const name = saysInvalid(view) ? undefined : unroutedStableService(view);
  return isOffStable(view, name, stable) && `Service ${name} does not select ${stable.name}`;
}

/** The Services that the Rollout has marked and pinned, and no longer names. */
function formerServices(view: View): string[] {
  const { rollout, routing } = view;
  const isFormer = (name: string): boolean =>
    !names(routing.present, idOf("Service", name)) && isPinnedService(view, name) && canUnpin(view, name);
  return servicesOf(view)
    .filter(({ metadata }) => metadata.annotations?.[ANNOTATIONS.managedBy] === rollout.metadata.name)
    .map(({ metadata }) => metadata.name)
    .filter(isFormer);
}

/** Once an update has ended. While a route has no way back a former Service may stay pinned, but only to stable. */
export function abandonedService(view: View): Breach {
  if (!view.deleted && (!isPromoted(view) || saysInvalid(view))) return undefined;
  const stable = stableOf(view);
  // Whether the route has a way back is judged with the route.
  const mayStay = !view.deleted && mayBeStranded(view);
  const left = formerServices(view).find((name) => !mayStay || (stable && isOffStable(view, name, stable)));
  return left && `"${left}" was left selecting one revision`;
}

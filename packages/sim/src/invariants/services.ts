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
import { canUnpin, isPinnedService } from "./handover.ts";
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

/** Once an update has ended. */
export function misplacedStableService(view: View, stable: Revision): Breach {
  const name = saysInvalid(view) ? undefined : unroutedStableService(view);
  const { [LABELS.podTemplateHash]: hash = stable.hash, ...rest } = selectorOf(view, name) ?? {};
  return hash !== stable.hash && meets(stable.replicaSet, rest) && `Service ${name} does not select ${stable.name}`;
}

/** A Service that the Rollout has marked and pinned, and no longer names. */
export function abandonedService(view: View): Breach {
  const { rollout, routing } = view;
  const left = servicesOf(view).find(({ metadata: { name, annotations } }) => {
    const isOurs = annotations?.[ANNOTATIONS.managedBy] === rollout.metadata.name;
    return (
      isOurs && !names(routing.present, idOf("Service", name)) && isPinnedService(view, name) && canUnpin(view, name)
    );
  });
  // A route that has no way back keeps its Services. Whether it has one is judged with the route.
  const isInUse = view.unnamed.some(({ handover }) => handover === "diverted");
  const mayLetGo = view.deleted || (isPromoted(view) && !saysInvalid(view) && !isInUse);
  return mayLetGo && left && `"${left.metadata.name}" was left selecting one revision`;
}

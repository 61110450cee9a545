// From a route's destinations, through their selectors, to pods.
import type { ReplicaSet } from "@rollstate/core";
import type { Labels } from "@rollstate/core/internal";
import { sumOf } from "../cluster/maps.ts";
import type * as Public from "./public.ts";
import { type Destination, isPinned, type Route } from "./routers/reading.ts";
import type { Handover } from "./routes.ts";

export type Entry = Public.Entry;

export interface Split extends Public.Split {
  readonly failing: number;
  /** The destinations with no ready pod for which the proxy fails the whole route, whatever their weight. */
  readonly downFor: readonly string[];
  /** For a route that the controller copied from the user's, what it failed to keep. */
  readonly flaw: string | undefined;
}

/** A route that leads to the Rollout's Services, although the spec does not name it. */
export interface UnnamedSplit extends Split {
  readonly byHeader: boolean;
  readonly handover: Handover;
}

export interface Workload {
  readonly object: ReplicaSet;
  readonly isArm: boolean;
  readonly ready: number;
}

export function meets(workload: ReplicaSet, selector: Labels): boolean {
  const labels = workload.spec.template?.metadata?.labels;
  for (const key in selector) if (labels?.[key] !== selector[key]) return false;
  return true;
}

function entryOf(destination: Destination, share: number, workloads: readonly Workload[]): Entry {
  const { name, selector } = destination;
  const pinned = isPinned(destination);
  // An experiment's pods may happen to meet a wide selector, but nothing may count on them there.
  const selected = selector
    ? workloads.filter(({ object, isArm }) => (pinned || !isArm) && meets(object, selector))
    : [];
  return {
    name,
    share,
    pinned,
    workloads: selected.map(({ object }) => object.metadata.name),
    ready: sumOf(selected, ({ ready }) => ready),
  };
}

export function traced({ name, destinations, flaw }: Route, workloads: readonly Workload[]): Split {
  const total = sumOf(destinations, ({ weight }) => weight);
  const entries: Entry[] = [];
  const downFor: string[] = [];
  let failing = 0;
  for (const destination of destinations) {
    const { weight, whenEmpty } = destination;
    if (!(weight > 0) && whenEmpty !== "route-fails") continue;
    const entry = entryOf(destination, weight / total, workloads);
    if (weight > 0) entries.push(entry);
    if (entry.ready > 0 || whenEmpty === "skipped") continue;
    if (whenEmpty === "route-fails") downFor.push(entry.name);
    else failing += entry.share;
  }
  const weights = destinations.map(({ weight }) => weight);
  return { name, weights, entries, failing: downFor.length > 0 ? 1 : failing, downFor, flaw };
}

/** The largest part of any one split's traffic that reaches the workload. */
export function shareOf(
  { object, ready }: Pick<Workload, "object" | "ready">,
  splits: readonly Split[],
  pinnedOnly: boolean,
): number {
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

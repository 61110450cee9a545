// The rules that keep traffic on ready pods. Every write that moves traffic or removes pods is judged here.
import { SIDES } from "../../routers/index.ts";
import { fateOf, type Target } from "../decide/target.ts";
import { isFormerStable, type Revision } from "../observe/revisions.ts";
import { type Lane, selectedHash, sideSelects, type Traffic } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";

export interface Situation {
  readonly view: View;
  readonly target: Target;
  /** As they will be once the writes so far have been applied. */
  readonly traffic: Traffic;
  readonly sizes: ReadonlyMap<Revision, number>;
  readonly evicted: readonly Revision[];
}

export function sizeOf({ sizes }: Situation, revision: Revision): number {
  return sizes.get(revision) ?? revision.size;
}

/** The pods that are surely there, or those that may be. They differ only during a restart. */
type Count = "ready" | "reported";

/** Pods that are still to start count for nothing. */
function readyOf(situation: Situation, revision: Revision, count: Count = "ready"): number {
  const evicted = situation.evicted.reduce((sum, other) => (other === revision ? sum + 1 : sum), 0);
  return Math.min(revision[count] - evicted, sizeOf(situation, revision));
}

function readyTotal(situation: Situation, count: Count = "ready"): number {
  return situation.view.revisions.reduce((total, revision) => total + readyOf(situation, revision, count), 0);
}

function sizeTotal(situation: Situation): number {
  return situation.view.revisions.reduce((total, revision) => total + sizeOf(situation, revision), 0);
}

/** A header route has no weight, but must not lead to nothing either. A power of two adds up exactly. */
const TRICKLE = 2 ** -20;

type Loads = ReadonlyMap<string | undefined, number>;

/** The weight that reaches each selected hash. */
function loadsOf(traffic: Traffic, lane: Lane): Loads {
  const loads = new Map<string | undefined, number>();
  for (const side of SIDES) {
    const weight = lane.weights[side] || (side === "canary" && lane.hasManagedRoutes ? TRICKLE : 0);
    const hash = selectedHash(traffic, lane[side]);
    if (weight > 0) loads.set(hash, (loads.get(hash) ?? 0) + weight);
  }
  return loads;
}

/** The most weight that any lane sends to this revision. */
export function loadOn(traffic: Traffic, { hash }: Revision): number {
  return traffic.lanes.reduce((most, lane) => Math.max(most, loadsOf(traffic, lane).get(hash) ?? 0), 0);
}

/** One sick pod must not block the way back to a stable that was never shrunk. */
function wayBackAllowance({ view }: Situation, revision: Revision): number {
  const { stable, settings, traffic, revisions } = view;
  if (revision !== stable || settings.canary.dynamicStableScale) return 0;
  const allowance = Math.max(1, settings.unavailable);
  // It is no way back if stable has yet to take over. Behind a router, the stable side has selected it all along.
  const unpinned = traffic.selectors.some(({ side, hash }) => side === "stable" && hash === undefined);
  const nearlyWhole = stable.ready + allowance >= settings.replicas;
  const returning = (unpinned || settings.strategy === "blue-green") && nearlyWhole;
  if (!returning && !sideSelects(traffic, "stable", stable.hash)) return 0;
  const serves = (other: Revision): boolean => loadOn(traffic, other) > 0 || (unpinned && other.ready > 0);
  return revisions.some((other) => serves(other) && isFormerStable(view, other)) ? 0 : allowance;
}

function excusedOf(situation: Situation, revision: Revision): number {
  const fate = fateOf(situation.target, revision);
  return Math.max(fate.kind === "keep" ? fate.excused : 0, wayBackAllowance(situation, revision));
}

/** The ready pods behind a hash, and the pods that its traffic may count on. No hash selects every revision. */
export function capacityOf(
  situation: Situation,
  hash: string | undefined,
  count: Count = "ready",
): { ready: number; credited: number } {
  if (hash === undefined) return { ready: readyTotal(situation, count), credited: readyTotal(situation, count) };
  const revision = situation.view.revisions.find((candidate) => candidate.hash === hash);
  const ready = revision ? readyOf(situation, revision, count) : 0;
  return { ready, credited: revision && ready > 0 ? ready + excusedOf(situation, revision) : 0 };
}

/** Whether more weight would reach no ready pod, or the traffic would lack more of the pods that it needs. */
function doesHarm(situation: Situation, before: Loads, after: Loads): boolean {
  const { replicas, totalWeight } = situation.view.settings;
  let [blackholed, shortfall] = [0, 0];
  for (const hash of new Set([...before.keys(), ...after.keys()])) {
    const [from, to] = [before.get(hash) ?? 0, after.get(hash) ?? 0];
    // In doubt, the pods that traffic leaves are taken to be there, and those that it goes to are not.
    const { ready, credited } = capacityOf(situation, hash, to < from ? "reported" : "ready");
    const lacking = (weight: number): number => Math.max(0, Math.floor((weight * replicas) / totalWeight) - credited);
    if (ready === 0) blackholed += to - from;
    shortfall += lacking(to) - lacking(from);
  }
  return blackholed > 0 || shortfall > 0;
}

/** Pods die by themselves, so the promise is not that there are enough, but that our own write makes nothing worse. */
export function mayShiftTo(situation: Situation, next: Traffic): boolean {
  const { view, traffic } = situation;
  if (view.settings.replicas === 0) return true;
  return !traffic.lanes.some((lane, index) =>
    doesHarm(situation, loadsOf(traffic, lane), loadsOf(next, next.lanes[index] ?? lane)),
  );
}

/** The least size that a revision may be shrunk to now. */
export function sizeFloor(situation: Situation, revision: Revision): number {
  const { view, target, traffic } = situation;
  const { replicas, totalWeight } = view.settings;
  const fate = fateOf(target, revision);
  const needed = Math.ceil((loadOn(traffic, revision) * replicas) / totalWeight);
  const forTraffic = fate.kind === "keep" && needed > 0 ? Math.max(1, needed - fate.excused) : needed;

  // Never scale stable below canary availability: what the others' ready pods leave uncovered, this one keeps.
  const ready = readyOf(situation, revision);
  const uncovered = target.readyMin - (readyTotal(situation) - ready);
  // Stable's unready pods may recover, and are all there is to go back to. Any other's can simply go.
  const forAvailability = revision === target.stable ? uncovered : Math.min(revision.reported, uncovered);
  return Math.max(0, forTraffic, forAvailability);
}

/** The most that a revision may be grown to now. */
export function sizeCeiling(situation: Situation, revision: Revision): number {
  const { replicaSet, size } = revision;
  const { generation = 0 } = replicaSet?.metadata ?? {};
  const { observedGeneration = generation, availableReplicas = 0 } = replicaSet?.status ?? {};
  // Until status has caught up with a shrink, growing again would make pods that are gone count as ready.
  if (observedGeneration < generation || availableReplicas > size) return size;
  return size + Math.max(0, situation.target.sizeMax - sizeTotal(situation));
}

/** Whether a restart may evict one of this revision's ready pods now. It may always have one pod down. */
export function mayEvictFrom(situation: Situation, revision: Revision): boolean {
  const { replicas, unavailable } = situation.view.settings;
  const down = Math.max(replicas, sizeTotal(situation)) - readyTotal(situation);
  const { traffic } = situation;
  const isLastBehind = (hash: string | undefined): boolean =>
    capacityOf(situation, hash).ready <= 1 && traffic.lanes.some((lane) => loadsOf(traffic, lane).has(hash));
  // The only pod of a ReplicaSet cannot be restarted any other way.
  const lastToServe = revision.size > 1 && (isLastBehind(revision.hash) || isLastBehind(undefined));
  return down < Math.max(unavailable, 1) && !lastToServe;
}

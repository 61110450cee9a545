// The rules that keep traffic on ready pods. Every write that moves traffic or removes pods is judged here, on the
// cluster as the plan's earlier writes leave it.

import { statusIsFresh } from "../../cluster/replica-set.ts";
import { asReached, mayReachOthers } from "../observe/reach.ts";
import type { Revision } from "../observe/revisions.ts";
import { statusMayMislead } from "../observe/revisions.ts";
import { hasWeightOffStable, loadOn, type Traffic, weightOn } from "../observe/traffic.ts";
import { mayStillReach } from "../observe/verified.ts";
import { podsForWeight } from "../observe/weights.ts";
import type { Plan } from "./plan.ts";

/** The pods that are surely there, or those that may be. They differ during a restart, and while a status lags. */
type Count = "ready" | "reported";

function sizeOf({ sizes }: Plan, revision: Revision): number {
  return sizes.get(revision) ?? revision.size;
}

/** Pods that are still to start count for nothing. */
export function readyOf(plan: Plan, revision: Revision, count: Count = "ready"): number {
  if (count === "ready" && statusMayMislead(revision)) return 0;
  const evicted = plan.evicted.reduce((sum, other) => (other === revision ? sum + 1 : sum), 0);
  return Math.min(revision[count] - evicted, sizeOf(plan, revision));
}

function readyTotal(plan: Plan, count: Count = "ready"): number {
  return plan.revisions.reduce((total, revision) => total + readyOf(plan, revision, count), 0);
}

function sizeTotal(plan: Plan): number {
  return plan.revisions.reduce((total, revision) => total + sizeOf(plan, revision), 0);
}

/** How many of a revision's pods may be missing when traffic moves to it. */
export function toleratedOf(plan: Plan, revision: Revision): number {
  const { maxMissing, maxMissingOnReturn } = plan.targetOf(revision);
  return Math.max(maxMissing, maxMissingOnReturn);
}

/** The pods that traffic to a hash may count on: none if none is ready, else those and the ones that may be missing. */
export function readyPlusTolerated(plan: Plan, hash: string | undefined, count: Count = "ready"): number {
  if (hash === undefined) return readyTotal(plan, count);
  const revision = plan.revisions.find((candidate) => candidate.hash === hash);
  const ready = revision ? readyOf(plan, revision, count) : 0;
  if (!revision || ready === 0) return 0;
  return ready + toleratedOf(plan, revision);
}

/** Whether, on one route, more weight would reach no ready pod, or the traffic would lack more of the pods it needs. */
function doesHarm(
  plan: Plan,
  weightsTo: (hash: string | undefined) => number[],
  hashes: Set<string | undefined>,
): boolean {
  const { replicas, totalWeight } = plan.desired.limits;
  let [blackholed, shortfall] = [0, 0];
  for (const hash of hashes) {
    const [from = 0, to = 0] = weightsTo(hash);
    // A restart leaves in doubt which pods are up. Assume the worst: those that traffic leaves are, and the others not.
    // The same goes for a Deployment's pods, behind a selector with no hash, even if the Rollout names none.
    const leavesOthers = mayReachOthers(hash) && to < from;
    const others = leavesOthers ? (plan.traffic.workloadPods ?? 0) : 0;
    const pods = others + readyPlusTolerated(plan, hash, to < from ? "reported" : "ready");
    // Rounded down, unlike a step's size: else 3 pods could never be split between two revisions at all.
    const lacking = (weight: number): number => Math.max(0, Math.floor((weight * replicas) / totalWeight) - pods);
    if (pods === 0 && !leavesOthers) blackholed += to - from;
    shortfall += lacking(to) - lacking(from);
  }
  return blackholed > 0 || shortfall > 0;
}

/** The one rule for moving traffic. Pods die by themselves, so it asks only that our own write makes nothing worse. */
export function mayShiftTo(plan: Plan, next: Traffic, from: Traffic = plan.traffic): boolean {
  // At 0 replicas no pod is coming, so waiting for one would leave the Services on an old revision for ever.
  if (plan.desired.limits.replicas === 0) return true;
  const [was, is] = [asReached(from, plan.revisions), asReached(next, plan.revisions)];
  const hashes = new Set([...was.selectors, ...is.selectors].map(({ hash }) => hash));
  return !was.routes.some((route, index) =>
    doesHarm(plan, (hash) => [weightOn(was, route, hash), weightOn(is, is.routes[index] ?? route, hash)], hashes),
  );
}

/** As it flows, or as the hashes say: what a stray label keeps away comes back as soon as a person mends the Service. */
function mostLoadOn({ traffic, revisions }: Plan, hash: string | undefined): number {
  return Math.max(loadOn(traffic, hash), loadOn(asReached(traffic, revisions), hash));
}

/** Whatever `maxUnavailable` allows, a route to an open Service needs some pod, and all until it has been given back. */
function neededByOpenServices({ traffic, desired: { limits } }: Plan): number {
  const open = traffic.routes.filter((route) => weightOn(traffic, route, undefined) > 0);
  if (open.some((route) => route.unsteered && hasWeightOffStable(route))) return limits.replicas;
  return loadOn(traffic, undefined) > 0 ? Math.min(1, limits.replicas) : 0;
}

/**
 * The rule that keeps stable's pods, and any other revision's: the least size that it may be shrunk to now. With 10
 * replicas at weight 25, stable keeps 8 pods for its traffic, and all 10 for as long as no canary pod is ready.
 */
export function sizeFloor(plan: Plan, revision: Revision): number {
  const { limits } = plan.desired;
  const { role, maxMissing } = plan.targetOf(revision);
  const needed = podsForWeight(limits, mostLoadOn(plan, revision.hash));
  const forWeight = needed > 0 ? Math.max(1, needed - maxMissing) : 0;
  const forTraffic = mayStillReach(plan.traffic, revision.hash) ? Math.max(forWeight, limits.replicas) : forWeight;

  const readyMin = Math.max(limits.readyMin, neededByOpenServices(plan));
  // Never scale stable below canary availability: what the others' ready pods leave uncovered, this one keeps.
  const uncovered = readyMin - (readyTotal(plan) - readyOf(plan, revision));
  // Stable's unready pods may recover, and are all there is to go back to. Any other's can simply go.
  return Math.max(forTraffic, role === "stable" ? uncovered : Math.min(revision.reported, uncovered));
}

/** As near to its target as a revision may be shrunk now. */
export function shrunkSize(plan: Plan, revision: Revision): number {
  const [size, wanted] = [sizeOf(plan, revision), plan.targetOf(revision).replicas];
  return wanted >= size ? size : Math.min(size, Math.max(wanted, sizeFloor(plan, revision)));
}

/** The most that a revision may be grown to now. */
export function sizeCeiling(plan: Plan, { replicaSet, size }: Revision): number {
  const { sizeMax = Number.POSITIVE_INFINITY } = plan.desired.limits;
  // Until status has caught up with a shrink, growing again would make pods that are gone count as ready.
  if (replicaSet && (!statusIsFresh(replicaSet) || (replicaSet.status?.availableReplicas ?? 0) > size)) return size;
  return size + Math.max(0, sizeMax - sizeTotal(plan));
}

/** The size to which a revision is cut so that all fit `maxSurge` again, as after a scale-down. Only unready pods go. */
export function sizeWithinSurge(plan: Plan, revision: Revision): number {
  const size = sizeOf(plan, revision);
  const { sizeMax = Number.POSITIVE_INFINITY } = plan.desired.limits;
  if (sizeTotal(plan) <= sizeMax) return size;
  // A shrink that is only waiting for its turn makes room too, and no starting pod should be lost for it.
  const total = plan.revisions.reduce((sum, other) => sum + shrunkSize(plan, other), 0);
  return Math.min(size, Math.max(size - (total - sizeMax), revision.reported, sizeFloor(plan, revision)));
}

/** Whether a restart may evict one of this revision's ready pods now. It may always have one pod down. */
export function mayEvictFrom(plan: Plan, revision: Revision): boolean {
  const { replicas, maxUnavailable } = plan.desired.limits;
  const down = Math.max(replicas, sizeTotal(plan)) - readyTotal(plan);
  const isLastOfRevision = readyOf(plan, revision) <= 1 && mostLoadOn(plan, revision.hash) > 0;
  // A route that seems to reach none of the pods may have been led to them through a Service that is not ours.
  const isLastOfAll = readyTotal(plan) <= 1 && (plan.traffic.routes.length > 0 || !!plan.traffic.untraced);
  // The last pod that serves stays, unless it is its ReplicaSet's only one, which cannot be restarted any other way.
  const lastToServe = revision.size > 1 && (isLastOfRevision || isLastOfAll);
  return down < Math.max(maxUnavailable, 1) && !lastToServe;
}

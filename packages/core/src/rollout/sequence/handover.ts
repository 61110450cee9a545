// The writes to routes that an edit of the Rollout has left behind. A former router's go back to stable. A present
// router's may still lead to a Service or subset that has been replaced, whose weight moves, unchanged, to its successor.

import type { Side } from "../../routers/index.ts";
import type { LiveWeights, Weights } from "../../routers/router.ts";
import { NO_PODS } from "../../routers/shared/side.ts";
import type { SelectorTarget } from "../decide/desired-state.ts";
import { named } from "../decide/desired-state.ts";
import { missedLabel } from "../observe/reach.ts";
import type { Revision } from "../observe/revisions.ts";
import type { Traffic } from "../observe/traffic.ts";
import {
  hasWeightOffStable,
  type ObservedRouter,
  predecessorOn,
  replacedSides,
  type Selector,
  selectedHash,
  sideSelects,
  type WeightedRoute,
} from "../observe/traffic.ts";
import { weightsOf } from "../observe/weights.ts";
import type { Plan } from "./plan.ts";
import { addRouterEdits, nextWeights, withRoutes } from "./routes.ts";
import { mayShiftTo, readyPlusTolerated } from "./safety.ts";
import { switchAll } from "./switches.ts";

function pendingSplits({ state }: ObservedRouter): LiveWeights[] {
  return state.splits.filter(({ replaced }) => replaced?.length);
}

/** Whether the successors, which may still be pinned from an earlier use, serve as well as if they selected every pod. */
function canTakeOver(plan: Plan, sides: readonly Side[], next: Traffic): boolean {
  const { traffic } = plan;
  // The traffic now goes by the labels that the predecessor asks for, which may reach pods that the successor's miss.
  const opened = (one: Selector): Selector => {
    const predecessor = predecessorOn(traffic, one.side);
    // Nothing is lost by leaving a predecessor that is gone, or that selects the same.
    const hash = [NO_PODS, one.hash].includes(predecessor?.hash) ? predecessor?.hash : undefined;
    return { ...one, service: (predecessor ?? one).service, hash };
  };
  const selectors = traffic.selectors.map((one) => (sides.includes(one.side) && !one.former ? opened(one) : one));
  return mayShiftTo(plan, next, { ...traffic, selectors });
}

/** Whether stable's weight would go to a revision that is not to have it, as its new Service was the canary's before. */
function successorIsCrossed({ traffic, desired, revisions }: Plan): boolean {
  const isUnwanted = ({ name, hash }: Revision): boolean =>
    name === desired.newest.name
      ? desired.canaryWeight < desired.limits.totalWeight
      : hash !== predecessorOn(traffic, "stable")?.hash;
  const isLeaving = ({ name, hash }: Selector): boolean =>
    revisions.some(
      (one) => one.hash === hash && isUnwanted(one) && named(desired.selectors, name).revision !== one.name,
    );
  return traffic.selectors.some((one) => one.side === "stable" && !one.former && isLeaving(one));
}

/** Whether stable's weight would leave its pods for a Service that misses them, before the steps give all of it away. */
function successorIsCutOff(plan: Plan): boolean {
  const { traffic, desired, revisions } = plan;
  const stable = revisions.find((one) => plan.targetOf(one).role === "stable");
  const predecessor = predecessorOn(traffic, "stable");
  if (!stable || desired.canaryWeight >= desired.limits.totalWeight) return false;
  if (predecessor && (predecessor.hash === NO_PODS || missedLabel(predecessor, stable))) return false;
  return traffic.selectors.some((one) => one.side === "stable" && !one.former && missedLabel(one, stable));
}

/** Whether the canary Service that is being replaced may reach ready pods of another revision than this one. */
function servedOthers({ traffic, revisions }: Plan, revision: Revision): boolean {
  const predecessor = predecessorOn(traffic, "canary");
  const isReached = (other: Revision): boolean =>
    !predecessor || ((predecessor.hash ?? other.hash) === other.hash && !missedLabel(predecessor, other));
  return revisions.some((other) => other !== revision && other.ready > 0 && isReached(other));
}

/**
 * The predecessor's weight may have been another revision's, so a canary gets no more than its step gives or than it
 * has already. Undefined while stable cannot take the rest.
 */
function inheritedWeights(plan: Plan, observed: ObservedRouter, live: LiveWeights): Weights | undefined {
  const { traffic, revisions, desired } = plan;
  const heir = revisions.find(({ hash }) => sideSelects(traffic, "canary", hash));
  const isNewest = heir?.name === desired.newest.name;
  const canary = isNewest ? desired.canaryWeight : 0;
  if (!heir || live.canary <= canary) return live;
  const weights = (isNewest && nextWeights(plan, observed, { canary, arms: live.arms })) || live;
  const gains = weights.canary > canary && live.replaced?.includes("canary") && servedOthers(plan, heir);
  return gains && plan.targetOf(heir).role !== "stable" ? undefined : weights;
}

/** Besides the successors: an open stable Service, which could take no weight, and a way back to a stable that is whole. */
function mayMoveInHandover(plan: Plan, { name, side, revision }: SelectorTarget): boolean {
  const { former, hash } = named(plan.traffic.selectors, name);
  if (former || replacedSides(plan.traffic).includes(side)) return !former;
  if (side === "stable") return hash === undefined;
  const wanted = revision === undefined ? undefined : named(plan.revisions, revision);
  return !!wanted && plan.targetOf(wanted).role === "stable" && wanted.ready >= plan.desired.limits.replicas;
}

/** The weight of a replaced destination cannot be traced, so no write but new capacity is judged until it has moved. */
export function handOver(plan: Plan): void {
  // Under an invalid spec the recorded strategy is followed, and it must still fit the route.
  if (plan.lacksRecord) return;
  const { routers } = plan.traffic;
  const sides = replacedSides(plan.traffic);
  switchAll(plan, (target) => mayMoveInHandover(plan, target));
  const moves = routers.flatMap((observed) =>
    pendingSplits(observed)
      .slice(0, 1)
      .map((live) => ({ observed, live, weights: inheritedWeights(plan, observed, live) })),
  );
  const next = moves.reduce(
    (traffic, { observed, live, weights }) =>
      !weights || weights === live ? traffic : withRoutes(traffic, observed, { weights }),
    plan.traffic,
  );
  const isCutOff = sides.includes("stable") && successorIsCutOff(plan);
  const isMisled = isCutOff || (sides.includes("stable") && successorIsCrossed(plan));
  const isHeldUp = isMisled || moves.some(({ weights }) => !weights);
  if (isHeldUp || !canTakeOver(plan, sides, next)) {
    const until = isCutOff ? "it selects stable's pods, or the update is promoted in full" : "it has ready pods";
    plan.wait({ on: "pods", message: `a new destination takes over the old one's weight once ${until}` });
    return;
  }
  for (const { observed, live, weights = live } of moves) {
    const edits = observed.router.setWeights(observed.context, weights);
    const reason = "the Rollout names a new destination, which takes over the old one's weight";
    addRouterEdits(plan, observed, edits, { type: "SetTrafficWeights", reason });
  }
}

/** A route goes back only through a side that selects the stable revision, blue-green's active one, or every revision. */
function leadsToStable(plan: Plan, route: WeightedRoute): boolean {
  const hash = selectedHash(plan.traffic, route.stable);
  const isIt = (revision: Revision): boolean =>
    revision.hash === hash && ["stable", "active"].includes(plan.targetOf(revision).role);
  return hash === undefined || plan.revisions.some(isIt);
}

/** All the weight if stable's pods can take it, or else as much as they can. */
function weighBack(plan: Plan, observed: ObservedRouter): void {
  const { router, context } = observed;
  const routes = plan.traffic.routes.filter((route) => route.router === observed);
  const [first] = routes.filter(hasWeightOffStable);
  if (!first) return;
  const { replicas, totalWeight } = plan.desired.limits;
  // The plan's routes are on the present strategy's scale, and the router writes on its own.
  const planned = (canary: number): Weights => weightsOf(totalWeight, (canary * totalWeight) / context.totalWeight, []);
  const pods = readyPlusTolerated(plan, selectedHash(plan.traffic, first.stable));
  const uncarried = context.totalWeight - Math.floor((pods * context.totalWeight) / replicas);
  // An open Service may have other workloads' pods behind it, so its weight goes only to a stable that lacks none.
  const isOpen = (side: Side): boolean => selectedHash(plan.traffic, first[side]) === undefined;
  const isTooSoon = isOpen("canary") && !isOpen("stable") && first.weights.canary > 0 && pods < replicas;
  const canary = (isTooSoon ? [] : [0, uncarried]).find(
    (weight) =>
      (weight === 0 || (weight > 0 && routes.every(({ weights }) => planned(weight).canary < weights.canary))) &&
      routes.every((route) => leadsToStable(plan, route)) &&
      mayShiftTo(plan, withRoutes(plan.traffic, observed, { weights: planned(weight) })),
  );
  const subject = `${router.name}, which the Rollout no longer names,`;
  if (canary !== 0) plan.wait({ on: "pods", message: `${subject} gives its traffic back once stable can take it` });
  if (canary === undefined) return;
  const edits = router.setWeights(context, weightsOf(context.totalWeight, canary, []));
  const reason = `${subject} should send ${context.totalWeight - canary} to stable`;
  if (edits.length > 0 && addRouterEdits(plan, observed, edits, { type: "SetTrafficWeights", reason }))
    plan.traffic = withRoutes(plan.traffic, observed, { weights: planned(canary) });
}

export function takeFormerRoutesBack(plan: Plan): void {
  for (const observed of plan.traffic.handovers.flatMap(({ routers }) => routers)) {
    const { router, context, state } = observed;
    const edits = state.managedRoutes?.length ? (router.setManagedRoutes?.(context, []) ?? []) : [];
    const reason = `the Rollout no longer names ${router.name}, so its header and mirror routes go`;
    if (edits.length > 0 && addRouterEdits(plan, observed, edits, { type: "SetManagedRoutes", reason }))
      plan.traffic = withRoutes(plan.traffic, observed, { hasManagedRoutes: false });
    if (!plan.editsPodTemplate) weighBack(plan, observed);
  }
}

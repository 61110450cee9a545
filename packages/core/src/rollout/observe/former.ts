// What earlier strategies left behind. Their Services are selectors and their routers give routes, like the present
// ones, so the same rules keep pods behind them. Where two strategies name one object, the later governs it.

import type { ClusterSnapshot } from "../../cluster/snapshot.ts";
import type { Rollout } from "../../resources/rollout.ts";
import { entriesOf, objectsOf, routersOf, servicesNamedBy, type Wiring, wiredAs } from "../../routers/index.ts";
import type { StrategyRecord } from "../../routers/record.ts";
import { formerWirings, hasBeenStable, isReleased, routersFor } from "../../routers/record.ts";
import type { Router } from "../../routers/router.ts";
import type { NamedService } from "../../routers/services.ts";
import type { Side } from "../../routers/shared/side.ts";
import { NO_PODS } from "../../routers/shared/side.ts";
import { stateOf } from "../../routers/state.ts";
import { formerRouter, governs } from "./former-router.ts";
import {
  type Handover,
  hasWeightOffStable,
  isDiverted,
  isPinnedBy,
  isUpdating,
  isVitalCanary,
  markedObjects,
  type ObservedRouter,
  replacedSides,
  routesOf,
  type Selector,
  serviceSelector,
  subsetSelectors,
  type Traffic,
  type WeightedRoute,
  waysOf,
} from "./traffic.ts";
import { weightsOf } from "./weights.ts";

interface Scene {
  readonly snapshot: ClusterSnapshot;
  readonly rollout: Rollout;
  readonly available: readonly Router[];
  readonly totalWeight: number;
  readonly newestHash: string;
}

function isLeft(later: Traffic, { name }: { name: string }): boolean {
  return !later.selectors.some((other) => other.name === name);
}

/** A former router may have had another `maxTrafficWeight`. */
function onScale(route: WeightedRoute, from: number, to: number): WeightedRoute {
  const scaled = (weight: number): number => (weight * to) / from;
  const { stable, canary, arms } = route.weights;
  const weights = {
    stable: scaled(stable),
    canary: scaled(canary),
    arms: arms.map((arm) => ({ ...arm, weight: scaled(arm.weight) })),
  };
  return { ...route, weights, unsteered: true };
}

/** A person may have added the present canary Service to a former route, which fails if the proxy finds that empty. */
function routeToPresentCanary(former: ObservedRouter, { rollout, totalWeight }: Scene): WeightedRoute[] {
  const { router, context } = former;
  const canary = servicesNamedBy(rollout).find(({ side }) => side === "canary")?.name;
  const sides = [context.stableService, context.canaryService];
  if (!canary || sides.includes(canary) || !router.neverEmpty?.includes("canary")) return [];
  if (stateOf({ router, context: { ...context, canaryService: canary } }).splits.length === 0) return [];
  const weights = weightsOf(totalWeight, 0, []);
  return [{ stable: context.stableService, canary, weights, hasManagedRoutes: false, unsteered: true, router: former }];
}

function formerRoutes(router: ObservedRouter, scene: Scene): WeightedRoute[] {
  const own = router.context.totalWeight;
  const read = routesOf(router, own).map((route) => onScale(route, own, scene.totalWeight));
  return [...read, ...routeToPresentCanary(router, scene)];
}

/** Whether one of these routers' routes fails whenever blue-green's preview Service is empty. */
function needsPreview(routers: readonly ObservedRouter[], scene: Scene): boolean {
  const routes = routers.flatMap((router) => formerRoutes(router, scene));
  return isVitalCanary({ routes }, scene.rollout.spec.strategy.blueGreen?.previewService);
}

function withFormer(later: Traffic, wiring: Wiring, routers: readonly ObservedRouter[], scene: Scene): Traffic {
  const { snapshot, totalWeight } = scene;
  const rollout = wiredAs(scene.rollout, wiring);
  const names = entriesOf(wiring.strategy.canary).map(({ name }) => name);
  const replaced = replacedSides({ routers: later.routers.filter(({ router }) => names.includes(router.name)) });
  const all = routers.flatMap((router) => formerRoutes(router, scene));
  const takesWeight = (side: Side): boolean =>
    side === "canary" || replaced.includes(side) || all.some(hasWeightOffStable);
  const selectors = [
    ...servicesNamedBy(rollout).map((named) => serviceSelector(snapshot, rollout, named)),
    ...routers.flatMap(subsetSelectors),
  ]
    // A Service with no hash may still reach only one revision, or none, by its other labels.
    .filter(({ hash, side, service }) => hash !== undefined || (service && takesWeight(side)))
    .filter((selector) => isLeft(later, selector))
    .map((selector): Selector => ({ ...selector, former: true, replaced: replaced.includes(selector.side) }));
  const pinned = selectors.filter(
    ({ service, router, hash }) => hash !== undefined && ((router && hash !== NO_PODS) || isPinnedBy(rollout, service)),
  );
  // An active Service has all the traffic. So may the stable side of a router whose objects no longer show a split.
  const unread = routers.find((router) => router.state.splits.length === 0 && objectsOf(router).length > 0);
  const { activeService } = wiring.strategy.blueGreen ?? {};
  const whole = activeService ? [activeService] : (unread ? waysOf(unread) : []).map(({ stable }) => stable);
  // A stable Service with no route may have clients too.
  const direct = all.length === 0 ? pinned.filter(({ service, side }) => service && hasBeenStable(wiring, side)) : [];
  const weights = weightsOf(totalWeight, 0, []);
  for (const stable of whole.length > 0 ? whole : direct.map(({ name }) => name))
    all.push({ stable, canary: "", weights, hasManagedRoutes: false, unsteered: true, presumed: whole.length === 0 });
  // A header route may outlive the split that it was copied from.
  for (const way of unread?.state.managedRoutes?.length ? waysOf(unread) : [])
    all.push({ ...way, weights, hasManagedRoutes: true, unsteered: true, router: unread });
  // A route that is home, through a Service that is named again or no longer pinned, is a client like any other. But
  // an update may empty its stable Service, and that is not done to a route which left the spec in that very update.
  const isUnderWay = isUpdating(later, scene.newestHash, rollout.status?.stableRS);
  const isVital = needsPreview(routers, scene);
  const held = isUnderWay
    ? [...pinned, ...later.selectors.filter(({ side, hash }) => side === "stable" && hash)]
    : pinned;
  const routes = all.filter((route) => isVital || isDiverted(route) || held.some(({ name }) => name === route.stable));
  const lasts = isVital || selectors.some((selector) => selector.replaced);
  if (routes.length === 0 && pinned.length === 0 && !lasts) {
    // Another writer may put a route's weight or a Service's pin back. An object that is missing may be restored as it
    // was, pinned to a revision that the update is about to replace.
    const mayReturn = routers.length > 0 || servicesNamedBy(rollout).some((named) => isLeft(later, named));
    const remembered: Handover = { wiring, routers: [], routes, pinned };
    return mayReturn && isUnderWay ? { ...later, handovers: [...later.handovers, remembered] } : later;
  }
  const handover: Handover = { wiring, routers, routes, pinned, lasts };
  return {
    ...later,
    selectors: [...later.selectors, ...selectors],
    routes: [...later.routes, ...routes],
    handovers: [...later.handovers, handover],
  };
}

/** Whether something that only this wiring names is marked as ours, as when it has been restored from a backup. */
function bearsMark(later: Traffic, wiring: Wiring, routers: readonly ObservedRouter[], scene: Scene): boolean {
  const { snapshot, rollout } = scene;
  const isPinned = (named: NamedService): boolean =>
    isLeft(later, named) && isPinnedBy(rollout, serviceSelector(snapshot, rollout, named).service);
  return (
    servicesNamedBy(wiredAs(rollout, wiring)).some(isPinned) ||
    routers.some((router) => markedObjects(router).some((object) => !later.routers.some((one) => governs(one, object))))
  );
}

/**
 * The present traffic, and that of each former wiring which still carries some or pins a selector. A released wiring
 * counts again once it bears our mark, or depends on the preview. Until then its weights and hashes are a person's.
 */
export function withFormerTraffic(present: Traffic, record: StrategyRecord | undefined, scene: Scene): Traffic {
  // One that has nothing left to give back still governs its objects, or an earlier one would undo what it did.
  const governors = [...present.routers];
  return formerWirings(record, scene.rollout).reduce((later, wiring) => {
    const all = routersOf(scene.snapshot, wiredAs(scene.rollout, wiring), routersFor(wiring, scene.available));
    const routers = all.flatMap(
      (one) => formerRouter(one, governors, `former ${one.router.name} ${later.handovers.length + 1}`) ?? [],
    );
    governors.push(...routers);
    if (isReleased(wiring) && !bearsMark(later, wiring, routers, scene) && !needsPreview(routers, scene)) return later;
    return withFormer(later, wiring, routers, scene);
  }, present);
}

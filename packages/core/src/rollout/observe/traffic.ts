// Where traffic goes right now, traced through router objects and Service selectors, and never through status.

import { type ClusterSnapshot, find } from "../../cluster/snapshot.ts";
import { describeHolder } from "../../host/holder.ts";
import { ANNOTATIONS, LABELS } from "../../resources/keys.ts";
import { isOwnedBy, KINDS, namespaceOf, refTo } from "../../resources/kinds.ts";
import type { KubeObject, PodTemplate, Service } from "../../resources/kubernetes.ts";
import { notFound, type Problem } from "../../resources/problem.ts";
import type { Rollout } from "../../resources/rollout.ts";
import {
  type ConfiguredRouter,
  confinedTo,
  type NamedService,
  objectsOf,
  ourClaim,
  routersOf,
  SIDES,
  type Side,
  servicesNamedBy,
  stateOf,
  type Wiring,
} from "../../routers/index.ts";
import type { Router, RouterState, Weights } from "../../routers/router.ts";
import { NO_PODS } from "../../routers/shared/side.ts";
import type { Wait } from "../explanation.ts";
import type { Settings } from "./settings.ts";
import { weightsOf } from "./weights.ts";

/** Something that picks one revision's pods: a Service, or one of a router's own subsets. */
export interface Selector {
  readonly name: string;
  readonly side: Side;
  /** Undefined while it selects every revision, and perhaps pods that are not the Rollout's at all. */
  readonly hash: string | undefined;
  /** Set if it may be written. */
  readonly service?: Service;
  readonly router?: ObservedRouter;
  /** Whether only an earlier strategy names it. */
  readonly former?: true;
  /** Whether a present router may still lead to it, in place of its side's present selector. */
  readonly replaced?: boolean;
}

/** One division of traffic between two selectors, which are given by name. */
export interface WeightedRoute extends Record<Side, string> {
  readonly weights: Weights;
  /** Set in a plan that has changed its weights. */
  readonly rewritten?: true;
  /** Whether header or mirror routes lead to the canary side. */
  readonly hasManagedRoutes: boolean;
  /** An earlier strategy's route, or one that cannot be read. It needs pods like any other, but no step sets its weight. */
  readonly unsteered?: true;
  /** No object shows it. It stands for the clients that a former stable Service may have. */
  readonly presumed?: boolean;
  readonly router?: ObservedRouter;
}

export interface ObservedRouter extends ConfiguredRouter {
  readonly state: RouterState;
  /** What its subsets are called after, if not its name. */
  readonly label?: string;
  /** The names of the subsets that it shares with a later strategy's router. */
  readonly governedNames?: Partial<Record<Side, string>>;
}

/** What an earlier strategy has yet to give back. With no route and no pin, it is only watched until the update ends. */
export interface Handover {
  readonly wiring: Wiring;
  readonly routers: readonly ObservedRouter[];
  readonly routes: readonly WeightedRoute[];
  /** The selectors that we narrowed to one revision, and that no later strategy names. */
  readonly pinned: readonly Selector[];
  /**
   * Set if it outlasts the update: a route fails whenever blue-green's preview Service is empty, or a present route
   * still leads to one of its Services.
   */
  readonly lasts?: boolean;
}

export interface Traffic {
  readonly selectors: readonly Selector[];
  /** Blue-green has one, with all the weight on its active Service. A canary without a router has none. */
  readonly routes: readonly WeightedRoute[];
  /** Those of the present strategy. */
  readonly routers: readonly ObservedRouter[];
  /** The latest first. Their selectors and routes are among those above. */
  readonly handovers: readonly Handover[];
  /** The weight that any revision may be getting, through a router of which not even the subsets can be read. */
  readonly untraced?: number;
  /** How many pods the `workloadRef` workload asks for. A selector with no hash may reach them. */
  readonly workloadPods?: number;
  /** Whether a person has gone back to the `workloadRef` workload. A selector with no hash is then where it belongs. */
  readonly handedBack?: boolean;
  /** Set while a load balancer may not have followed a Service's switch, and so may still reach these hashes. */
  readonly unregistered?: { readonly wait: Wait; readonly reached: readonly string[] };
}

export function isPinnedBy({ metadata }: Rollout, object: KubeObject | undefined): boolean {
  return object?.metadata.annotations?.[ANNOTATIONS.managedBy] === metadata.name;
}

export function serviceSelector(snapshot: ClusterSnapshot, rollout: Rollout, { name, side }: NamedService): Selector {
  const service = find<Service>(snapshot, refTo(KINDS.service, namespaceOf(rollout), name));
  if (!service) return { name, side, hash: NO_PODS };
  const isAnothers = service.metadata.annotations?.[ANNOTATIONS.managedBy] && !isPinnedBy(rollout, service);
  const hash = service.spec?.selector?.[LABELS.podTemplateHash] || undefined;
  return { name, side, hash, service: isAnothers ? undefined : service };
}

function serviceProblems(service: Service, path: Problem["path"], rollout: Rollout, template?: PodTemplate): Problem[] {
  const subject = `Service "${service.metadata.name}"`;
  const manager = service.metadata.annotations?.[ANNOTATIONS.managedBy];
  const taken =
    manager && manager !== rollout.metadata.name ? [`${subject} is managed by ${describeHolder(manager)}`] : [];
  const mismatched = Object.entries(template ? (service.spec?.selector ?? {}) : {})
    .filter(([key, value]) => key !== LABELS.podTemplateHash && template?.metadata?.labels?.[key] !== value)
    .map(([key, value]) => `${subject} selects ${key}=${value}, which is not a label of the pod template`);
  return [...taken, ...mismatched.sort()].map((message) => ({ path, message }));
}

/** A role's labels replace the template's, and must not hide pods from a Service that is to have them in that role. */
function hidingProblems(service: Service, side: Side, path: Problem["path"], settings: Settings): Problem[] {
  const { strategy, stableMetadata, newestMetadata } = settings;
  // A router's canary Service has all the traffic as its pods turn stable. An active Service moves before they do.
  const roles = [
    (side === "stable" || strategy === "routed") && { role: "stable", labels: stableMetadata?.labels },
    (side === "canary" || strategy === "blue-green") && { role: "new", labels: newestMetadata?.labels },
  ].filter((each) => each !== false);
  return roles.flatMap(({ role, labels }) =>
    Object.entries(labels ?? {}).flatMap(([key, value]) => {
      const wanted = service.spec?.selector?.[key] ?? value;
      const message = `Service "${service.metadata.name}" selects ${key}=${wanted}, but the ${role} revision's pods are given ${key}=${value}`;
      return wanted === value ? [] : [{ path, message }];
    }),
  );
}

export function subsetName({ router, label, governedNames }: ObservedRouter, side: Side): string {
  return governedNames?.[side] ?? `${label ?? router.name} ${side} subset`;
}

export function subsetSelectors(router: ObservedRouter): Selector[] {
  const { subsets } = router.state;
  return subsets ? SIDES.map((side) => ({ name: subsetName(router, side), side, hash: subsets[side], router })) : [];
}

/** A router with subsets and Services may route through either, so its splits are judged as if through both. */
export function waysOf(router: ObservedRouter): Record<Side, string>[] {
  const { context, state } = router;
  return [
    state.subsets && { stable: subsetName(router, "stable"), canary: subsetName(router, "canary") },
    context.stableService && context.canaryService && { stable: context.stableService, canary: context.canaryService },
  ].filter((way) => typeof way === "object");
}

export function routesOf(router: ObservedRouter, totalWeight: number): WeightedRoute[] {
  const { state } = router;
  const ways = waysOf(router);
  const hasManagedRoutes = (state.managedRoutes?.length ?? 0) > 0;
  return state.splits.flatMap(({ canary, arms }) => {
    // A share that goes to someone else's destination may come back to stable at any time, so it counts as stable's.
    const stable = Math.max(0, weightsOf(totalWeight, canary, arms).stable);
    return ways.map((way) => ({ weights: { stable, canary, arms }, hasManagedRoutes, router, ...way }));
  });
}

function routerProblems({ router, context, state }: ObservedRouter): readonly Problem[] {
  if (state.problems?.length) return state.problems;
  if (state.subsets || (context.stableService && context.canaryService)) return [];
  const message = `router "${router.name}" routes to Services, so set both stableService and canaryService`;
  return [{ path: ["spec", "strategy", "canary"], message }];
}

/** Those of a router's objects that the Rollout has claimed or pinned. */
export function markedObjects(configured: ConfiguredRouter): KubeObject[] {
  const { context } = configured;
  return objectsOf(configured).filter((object) => ourClaim(context, object) || isPinnedBy(context.rollout, object));
}

/** The arms that may have weight in routes which cannot be read, by what we claimed there. */
export function unreadArms({ routers }: Traffic): string[] {
  return routers
    .filter(({ state }) => state.splits.length === 0)
    .flatMap((router) => objectsOf(router).flatMap((object) => ourClaim(router.context, object)?.arms ?? []));
}

/** A router that has a problem may still change what we have claimed, which is enough to take traffic back. */
function confinedToClaims(observed: ObservedRouter): ObservedRouter {
  const { router, context } = observed;
  const marked = markedObjects(observed);
  // A header route may be an object of its own, which has an owner and no claim.
  const owned = objectsOf(observed).filter((object) => isOwnedBy(object, context.rollout));
  const { setManagedRoutes } = confinedTo(router, [...marked, ...owned]);
  return { ...observed, router: { ...confinedTo(router, marked), setManagedRoutes } };
}

/** Under an invalid spec, a new object could take the traffic to a Service that is gone. */
function creatingNothing(observed: ObservedRouter): ObservedRouter {
  return { ...observed, router: confinedTo(observed.router, objectsOf(observed)) };
}

const UNREAD_SPLITS_MAX = 100;

/** What cannot be read may have any split. Joining the sides does most harm where each had just enough pods. */
function unreadRoutes(router: ObservedRouter, { totalWeight, replicas }: Settings): WeightedRoute[] {
  const parts = Math.min(Math.max(replicas, 1), UNREAD_SPLITS_MAX);
  const splits = Array.from({ length: parts + 1 }, (_, part) => Math.round((totalWeight * part) / parts));
  return waysOf(router).flatMap((way) =>
    splits.map((canary) => ({
      ...way,
      weights: weightsOf(totalWeight, canary, []),
      hasManagedRoutes: false,
      unsteered: true as const,
    })),
  );
}

export function observeTraffic(
  snapshot: ClusterSnapshot,
  rollout: Rollout,
  settings: Settings,
  { template, available, isFrozen }: { template?: PodTemplate; available: readonly Router[]; isFrozen?: true },
): { traffic: Traffic; problems: Problem[] } {
  const { totalWeight, blueGreen } = settings;
  const problems: Problem[] = [];
  const selectors: Selector[] = [];
  for (const named of servicesNamedBy(rollout)) {
    const path = ["spec", "strategy", ...named.path];
    const ref = refTo(KINDS.service, namespaceOf(rollout), named.name);
    const selector = serviceSelector(snapshot, rollout, named);
    const service = selector.service ?? find<Service>(snapshot, ref);
    problems.push(...(service ? serviceProblems(service, path, rollout, template) : [notFound(path, ref)]));
    if (service) problems.push(...hidingProblems(service, named.side, path, settings));
    selectors.push(selector);
  }

  const routers: ObservedRouter[] = [];
  const routes: WeightedRoute[] = [];
  let untraced: number | undefined;
  for (const configured of routersOf(snapshot, rollout, available)) {
    const read = { state: stateOf(configured), ...configured };
    const found = routerProblems(read);
    const router = found.length > 0 ? confinedToClaims(read) : isFrozen ? creatingNothing(read) : read;
    problems.push(...found);
    routers.push(router);
    selectors.push(...subsetSelectors(router));
    routes.push(...routesOf(router, totalWeight), ...(found.length > 0 ? unreadRoutes(router, settings) : []));
    if (found.length > 0 && waysOf(router).length === 0) untraced = totalWeight;
  }
  if (blueGreen.activeService) {
    const sides = { stable: blueGreen.activeService, canary: blueGreen.previewService ?? "" };
    routes.push({ weights: weightsOf(totalWeight, 0, []), hasManagedRoutes: false, ...sides });
  }
  return { traffic: { selectors, routes, routers, handovers: [], untraced }, problems };
}

export function selectedHash({ selectors }: Traffic, name: string): string | undefined {
  return selectors.find((selector) => selector.name === name)?.hash;
}

/** Too little to matter, but it needs one pod. 2^-20 adds without rounding. */
const TINY_WEIGHT = 2 ** -20;

/** What a side counts for at weight 0: a little, if a header or mirror route leads there or the proxy needs a pod there. */
export function leastWeight({ hasManagedRoutes, router }: WeightedRoute, side: Side): number {
  return (side === "canary" && hasManagedRoutes) || router?.router.neverEmpty?.includes(side) ? TINY_WEIGHT : 0;
}

/** Whether a proxy fails a whole route while this canary Service has no ready pod, even at weight 0. */
export function isVitalCanary({ routes }: Pick<Traffic, "routes">, name: string | undefined): boolean {
  return routes.some(({ canary, router }) => canary === name && router?.router.neverEmpty?.includes("canary"));
}

/** The weight that one route sends to the selectors with this hash. */
export function weightOn(traffic: Traffic, route: WeightedRoute, hash: string | undefined): number {
  const sides = SIDES.filter((side) => selectedHash(traffic, route[side]) === hash);
  const weight = sides.reduce((sum, side) => sum + route.weights[side], 0);
  return weight || sides.reduce((sum, side) => sum + leastWeight(route, side), 0);
}

/** The most weight that any route sends there. */
export function loadOn(traffic: Traffic, hash: string | undefined): number {
  return traffic.routes.reduce((most, route) => Math.max(most, weightOn(traffic, route, hash)), traffic.untraced ?? 0);
}

/** Whether that is a real weight, and not only a proxy's need for a pod. */
export function getsWeight(traffic: Traffic, hash: string | undefined): boolean {
  return loadOn(traffic, hash) > SIDES.length * TINY_WEIGHT;
}

/** The sides on which a present router's route still leads to a destination that the Rollout has replaced. */
export function replacedSides({ routers }: Pick<Traffic, "routers">): Side[] {
  return routers.flatMap(({ state }) => state.splits.flatMap(({ replaced = [] }) => replaced));
}

/** The replaced selector that still has this side's weight, if the record knows it. */
export function predecessorOn({ selectors }: Traffic, side: Side): Selector | undefined {
  return selectors.find((one) => one.replaced && one.side === side);
}

/** The routes whose weights follow the steps. */
export function steeredRoutes({ routes }: Traffic): WeightedRoute[] {
  return routes.filter(({ unsteered }) => !unsteered);
}

export function hasWeightOffStable({ weights }: WeightedRoute): boolean {
  return weights.canary > 0 || weights.arms.some(({ weight }) => weight > 0);
}

/** Whether any request leaves the route by another way than its stable side. */
export function isDiverted(route: WeightedRoute): boolean {
  return route.hasManagedRoutes || hasWeightOffStable(route);
}

/** Whether every selector that the present strategy has on that side picks this revision. */
export function sideSelects({ selectors, handedBack }: Traffic, side: Side, hash: string): boolean {
  return selectors.every(
    (one) => one.side !== side || one.former || one.hash === hash || (handedBack && one.hash === undefined),
  );
}

/** Whether any stable Service or subset picks this revision, a former one too. */
export function stableSideSelects({ selectors }: Traffic, hash: string): boolean {
  return selectors.some((one) => one.side === "stable" && one.hash === hash);
}

/** Whether an update is under way. It is not over while a stable side is pinned to another revision. */
export function isUpdating({ selectors }: Traffic, newest: string, stable: string | undefined): boolean {
  return newest !== stable || selectors.some(({ side, hash = newest }) => side === "stable" && hash !== newest);
}

/** Whether all the traffic goes to this revision by way of the stable side. */
export function sendsAllTo(traffic: Traffic, hash: string): boolean {
  return !steeredRoutes(traffic).some(hasWeightOffStable) && sideSelects(traffic, "stable", hash);
}

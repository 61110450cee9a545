// Where traffic goes right now, traced through router objects and Service selectors, and never through status.
import { type ClusterSnapshot, find } from "../../cluster/snapshot.ts";
import { ANNOTATIONS, LABELS } from "../../resources/keys.ts";
import { KINDS, namespaceOf, type ObjectRef, refTo } from "../../resources/kinds.ts";
import type { PodTemplate, Service } from "../../resources/kubernetes.ts";
import { notFound, type Problem } from "../../resources/problem.ts";
import type { Rollout } from "../../resources/rollout.ts";
import { type ConfiguredRouter, routersOf, SIDES, type Side, stateOf } from "../../routers/index.ts";
import type { Router, RouterState, Weights } from "../../routers/router.ts";
import type { Settings } from "./settings.ts";

/** Something that picks one revision's pods: a Service, or one of a router's own subsets. */
export interface Selector {
  readonly name: string;
  readonly side: Side;
  /** Undefined while it selects every revision, and perhaps pods that are not the Rollout's at all. */
  readonly hash: string | undefined;
  /** Whether it moves to a new revision ahead of that revision's pods, as a preview Service does. */
  readonly movesFirst: boolean;
  readonly service?: Service;
  readonly router?: ObservedRouter;
}

/** One division of traffic between two selectors, which are given by name. */
export interface Lane extends Record<Side, string> {
  readonly weights: Weights;
  /** Whether header or mirror routes lead to the canary side. */
  readonly hasManagedRoutes: boolean;
  readonly router?: ObservedRouter;
}

export interface ObservedRouter extends ConfiguredRouter {
  readonly routes: RouterState;
}

export interface Traffic {
  readonly selectors: readonly Selector[];
  /** Empty for a canary without a router, whose Services hold nothing up. */
  readonly lanes: readonly Lane[];
  readonly routers: readonly ObservedRouter[];
}

export interface NamedService {
  readonly ref: ObjectRef;
  readonly side: Side;
  readonly path: Problem["path"];
}

export function servicesNamedBy(rollout: Rollout): NamedService[] {
  const { canary, blueGreen } = rollout.spec.strategy;
  const pingIsStable = rollout.status?.canary?.stablePingPong === "ping";
  const fields: [string | undefined, Side, ...string[]][] = [
    [blueGreen?.activeService, "stable", "blueGreen", "activeService"],
    [blueGreen?.previewService, "canary", "blueGreen", "previewService"],
    [canary?.stableService, "stable", "canary", "stableService"],
    [canary?.canaryService, "canary", "canary", "canaryService"],
    [canary?.pingPong?.pingService, pingIsStable ? "stable" : "canary", "canary", "pingPong", "pingService"],
    [canary?.pingPong?.pongService, pingIsStable ? "canary" : "stable", "canary", "pingPong", "pongService"],
  ];
  const namespace = namespaceOf(rollout);
  return fields
    .filter(([name]) => name)
    .map(([name = "", side, ...path]) => ({
      ref: refTo(KINDS.service, namespace, name),
      side,
      path: ["spec", "strategy", ...path],
    }));
}

function serviceProblems(service: Service, path: Problem["path"], rollout: Rollout, template?: PodTemplate): Problem[] {
  const subject = `Service "${service.metadata.name}"`;
  const manager = service.metadata.annotations?.[ANNOTATIONS.managedBy];
  const taken = manager && manager !== rollout.metadata.name ? [`${subject} is managed by Rollout "${manager}"`] : [];
  const mismatched = Object.entries(template ? (service.spec?.selector ?? {}) : {})
    .filter(([key, value]) => key !== LABELS.podTemplateHash && template?.metadata?.labels?.[key] !== value)
    .map(([key, value]) => `${subject} selects ${key}=${value}, which is not a label of the pod template`);
  return [...taken, ...mismatched.sort()].map((message) => ({ path, message }));
}

function subsetName({ router }: ObservedRouter, side: Side): string {
  return `${router.name} ${side} subset`;
}

function subsetSelectors(observed: ObservedRouter): Selector[] {
  const { subsets } = observed.routes;
  if (!subsets) return [];
  return SIDES.map((side) => {
    const movesFirst = side === "canary" && observed.router.subsetsBeforePods === true;
    return { name: subsetName(observed, side), side, hash: subsets[side], movesFirst, router: observed };
  });
}

/** A router with subsets and Services may route through either, so its splits are judged as if through both. */
function lanesOf(observed: ObservedRouter, totalWeight: number): Lane[] {
  const { context, routes } = observed;
  const ways = [
    routes.subsets && { stable: subsetName(observed, "stable"), canary: subsetName(observed, "canary") },
    context.stableService && context.canaryService && { stable: context.stableService, canary: context.canaryService },
  ].filter((way) => typeof way === "object");
  const hasManagedRoutes = (routes.managedRoutes?.length ?? 0) > 0;
  return routes.splits.flatMap(({ canary, arms }) => {
    // A share that goes to someone else's destination may come back to stable at any time, so it counts as stable's.
    const stable = Math.max(
      0,
      arms.reduce((rest, arm) => rest - arm.weight, totalWeight - canary),
    );
    return ways.map((way) => ({ weights: { stable, canary, arms }, hasManagedRoutes, router: observed, ...way }));
  });
}

function routerProblems({ router, context, routes }: ObservedRouter): readonly Problem[] {
  if (routes.problems?.length) return routes.problems;
  if (routes.subsets || (context.stableService && context.canaryService)) return [];
  const message = `router "${router.name}" routes to Services, so set both stableService and canaryService`;
  return [{ path: ["spec", "strategy", "canary"], message }];
}

export function observeTraffic(
  snapshot: ClusterSnapshot,
  rollout: Rollout,
  { totalWeight, blueGreen }: Settings,
  { template, available }: { template: PodTemplate | undefined; available: readonly Router[] },
): { traffic: Traffic; problems: Problem[] } {
  const problems: Problem[] = [];
  const selectors: Selector[] = [];
  for (const { ref, side, path } of servicesNamedBy(rollout)) {
    const service = find<Service>(snapshot, ref);
    problems.push(...(service ? serviceProblems(service, path, rollout, template) : [notFound(path, ref)]));
    const hash = service?.spec?.selector?.[LABELS.podTemplateHash] || undefined;
    selectors.push({ name: ref.name, side, hash, movesFirst: ref.name === blueGreen.previewService, service });
  }

  const routers = routersOf(snapshot, rollout, available).map(({ router, context }) => ({
    router,
    context,
    routes: stateOf({ router, context }),
  }));
  for (const router of routers) {
    problems.push(...routerProblems(router));
    selectors.push(...subsetSelectors(router));
  }

  const lanes = routers.flatMap((router) => lanesOf(router, totalWeight));
  if (blueGreen.activeService) {
    const weights = { stable: totalWeight, canary: 0, arms: [] };
    lanes.push({
      stable: blueGreen.activeService,
      canary: blueGreen.previewService ?? "",
      weights,
      hasManagedRoutes: false,
    });
  }
  return { traffic: { selectors, lanes, routers }, problems };
}

export function selectedHash({ selectors }: Traffic, name: string): string | undefined {
  return selectors.find((selector) => selector.name === name)?.hash;
}

/** Whether every selector of that side picks this revision. */
export function sideSelects({ selectors }: Traffic, side: Side, hash: string): boolean {
  return selectors.every((selector) => selector.side !== side || selector.hash === hash);
}

/** Whether all the traffic goes to this revision by way of the stable side. */
export function isHomeOn(traffic: Traffic, hash: string): boolean {
  const allStable = traffic.lanes.every(
    ({ weights }) => weights.canary === 0 && weights.arms.every(({ weight }) => weight === 0),
  );
  return allStable && sideSelects(traffic, "stable", hash);
}

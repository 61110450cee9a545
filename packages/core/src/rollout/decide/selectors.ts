// When a Service or subset may move to the revision that it is to select.

import { ANNOTATIONS } from "../../resources/keys.ts";
import type { Phase } from "../classify/phase.ts";
import { canServe, readyNeededOf } from "../classify/step-target.ts";
import type { Role } from "../explanation.ts";
import { servedBy } from "../observe/open-service.ts";
import { isStableCutOff } from "../observe/reach.ts";
import type { Revision } from "../observe/revisions.ts";
import type { Selector } from "../observe/traffic.ts";
import { isDiverted, isVitalCanary } from "../observe/traffic.ts";
import { isUnverified } from "../observe/verified.ts";
import type { View } from "../observe/view.ts";
import { runsPods } from "../observe/workload.ts";
import type { RevisionTarget, SelectorTarget } from "./desired-state.ts";

/** AWS's load balancer controller gives a pod its readiness gate only if a Service selects it as it is created. */
function isIdlePingPong({ settings, traffic }: View, { name, side }: Selector): boolean {
  // A former route may still need a pod behind it.
  if (isVitalCanary(traffic, name)) return false;
  const { pingService, pongService } = settings.canary.pingPong ?? {};
  return side === "canary" && (name === pingService || name === pongService);
}

/** Some proxies fail a whole route while its canary Service is empty, so that one selects only pods that are to stay. */
export function wouldFailRoute(
  { traffic }: View,
  { name, side }: Selector,
  revision: Revision,
  { role, replicas }: RevisionTarget,
): boolean {
  return side === "canary" && isVitalCanary(traffic, name) && (role === "rejected" || !canServe(revision, replicas));
}

/** A preview Service has no users to lose. Ping-pong's idle Service and some routers' subsets decide how pods are made. */
export function movesBeforePods(view: View, selector: Selector, role: Role): boolean {
  if (isIdlePingPong(view, selector)) return role === "candidate";
  const { side, router } = selector;
  return side === "canary" && (view.settings.strategy === "blue-green" || router?.router.subsetsBeforePods === true);
}

/**
 * The Service that must select the candidate before that gets more pods. It may first have to give a superseded
 * revision's weight back. A sick or cut-off stable could hold that up for ever, and the candidate may be the cure, so it
 * goes ahead. A stable that is growing back cannot be told from a sick one, and is waited for.
 */
export function awaitedSelector(view: View, { attempt }: Phase, role: Role): string | undefined {
  const { revisions, stable, settings, traffic } = view;
  // Stable is short by design only while another revision serves in its place.
  const hasStandIn = revisions.some((other) => other !== stable && other.ready > 0);
  const isGrowingBack = settings.canary.dynamicStableScale && !attempt.skipsGates && hasStandIn;
  const name =
    role === "candidate" ? traffic.selectors.find((selector) => isIdlePingPong(view, selector))?.name : undefined;
  const isInUse = traffic.routes.some((route) => isDiverted(route) || isUnverified(route));
  const isSick = isStableCutOff(view) || (stable.ready < stable.size && !isGrowingBack);
  return isInUse && isSick ? undefined : name;
}

/** The candidate gets no pods behind an open Service until the next pass has seen whether that can be pinned first. */
export function awaitsOpenService(view: View): boolean {
  return view.traffic.selectors.some((selector) => servedBy(view, selector) === "unread");
}

/**
 * A selector with no hash may be serving a Deployment's pods. Pinning it to a few of ours would overload them. One that
 * has only lost its hash is taken not to, where waiting would leave it open to another revision.
 */
function mayServeOthers(view: View, selector: Selector): boolean {
  const { workload, revisions, stable, newest } = view;
  if (selector.hash !== undefined) return false;
  const wasPinned = selector.service?.metadata.annotations?.[ANNOTATIONS.managedBy] !== undefined;
  const isUrgent = stable !== newest || revisions.some((other) => other !== stable && other.size > 0);
  return !wasPinned || !isUrgent || runsPods(workload);
}

export function selectorTarget(view: View, selector: Selector, revision: RevisionTarget): SelectorTarget {
  const { name, side } = selector;
  if (revision.role === "stable" && revision.name === view.stable.name && servedBy(view, selector) === "us")
    return { name, side, revision: revision.name, minReady: 1, beforePods: true };
  const beforePods = movesBeforePods(view, selector, revision.role);
  const needed = mayServeOthers(view, selector) ? Math.max(1, readyNeededOf(view.settings, revision.replicas)) : 1;
  const isIdle =
    !mayServeOthers(view, selector) ||
    !view.traffic.routes.some(({ canary, weights }) => canary === selector.name && weights.canary > 0);
  const takesHeaders = view.traffic.routes.some((route) => route.canary === name && route.hasManagedRoutes);
  const minReady = (beforePods && isIdle && !takesHeaders) || view.settings.replicas === 0 ? 0 : needed;
  // A router's canary subset stays pinned: App Mesh refuses a pod that both of its nodes select.
  const unpinned = view.traffic.handedBack && (selector.service !== undefined || selector.side === "stable");
  return { name, side, revision: unpinned ? undefined : revision.name, minReady, beforePods };
}

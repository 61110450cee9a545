// What a canary asks for at its present step.

import { ANNOTATIONS } from "../../resources/keys.ts";
import type { Phase } from "../classify/phase.ts";
import * as step from "../classify/step-target.ts";
import { missedLabel } from "../observe/reach.ts";
import { annotationOf } from "../observe/revisions.ts";
import type { WeightedRoute } from "../observe/traffic.ts";
import { leastWeight, predecessorOn, sideSelects, stableSideSelects, steeredRoutes } from "../observe/traffic.ts";
import { isUnverified } from "../observe/verified.ts";
import type { View } from "../observe/view.ts";
import { armWeights } from "./arms.ts";
import type { PhaseTarget } from "./phases.ts";
import { movesBeforePods } from "./selectors.ts";

/** The part of the replicas that the canary had when it was frozen, as `pods/replicas`. */
export function frozenShare({ newest, newestNumber, settings }: View): string {
  // What is on record is from its last turn as the newest, and is about to be cleared.
  if (newest.number !== newestNumber) return `${newest.size}/${settings.replicas}`;
  const replicasThen = annotationOf(newest, ANNOTATIONS.desiredReplicas) ?? settings.replicas;
  return annotationOf(newest, ANNOTATIONS.heldAt) ?? `${newest.size}/${replicasThen}`;
}

/** A frozen canary keeps that part, so that an autoscaler takes effect and cannot move the update on. */
export function frozenReplicas(view: View): number {
  const [pods = 0, replicasThen = 0] = frozenShare(view).split("/").map(Number);
  return replicasThen > 0 && pods > 0 ? Math.ceil((pods * view.settings.replicas) / replicasThen) : 0;
}

/** A frozen canary that its step cuts down has that much less to keep, or the next freeze would give the pods back. */
function shareToRecord(view: View, size: number): string {
  const { newest, settings } = view;
  const isRescaled = annotationOf(newest, ANNOTATIONS.desiredReplicas) !== String(settings.replicas);
  return size < frozenReplicas(view) && !isRescaled ? `${size}/${settings.replicas}` : frozenShare(view);
}

/** Stable's part of a canary without a router. Its unready pods give way if that is the only room for the canary's. */
function basicStableSize({ settings, revisions, newest, stable, status }: View, forStep: number, size: number): number {
  const { replicas, maxSurge, maxUnavailable } = settings;
  // Stable does not shrink until the canary's ReplicaSet exists. If status already names that, it is late: stable takes all.
  if (!newest.replicaSet) return status.currentPodHash === newest.hash ? replicas : Math.min(stable.size, replicas);
  const oldPods = revisions.reduce((sum, old) => (old === newest || old === stable ? sum : sum + old.ready), 0);
  // Old revisions' pods take up room for long only if availability cannot do without them.
  const oldPodsStillNeeded = Math.min(oldPods, Math.max(0, replicas - maxUnavailable - stable.ready - newest.ready));
  const room = replicas + maxSurge - oldPodsStillNeeded - size;
  return Math.min(Math.max(forStep, replicas - size), Math.max(stable.ready, room));
}

export function canaryTarget(view: View, { attempt, frozenBy }: Phase): PhaseTarget {
  const { settings, revisions, newest, stable, traffic } = view;
  const asked = step.stepTargetAt(settings, attempt.stepIndex);
  // A size that was chosen need not follow the replicas, so what the canary has of it stays.
  const size = frozenBy
    ? Math.min(asked.canarySize, Math.max(frozenReplicas(view), asked.sizeIsChosen ? newest.size : 0))
    : asked.canarySize;
  const canServe = step.canServe(newest, size);
  const isReached = !traffic.selectors.some((one) => one.side === "canary" && !one.former && missedLabel(one, newest));
  const serves = canServe && isReached && !traffic.untraced && sideSelects(traffic, "canary", newest.hash);

  // The weight follows the pods: it rises only when the step's pods are ready, stays when some are lost, and goes when all are.
  const readyFor = canServe && !frozenBy && newest.ready >= step.readyNeededOf(settings, size) ? asked.weight : 0;
  const hasItsWeight = serves && (predecessorOn(traffic, "canary") ?? newest).hash === newest.hash;
  const kept = hasItsWeight
    ? Math.min(asked.weight, ...steeredRoutes(traffic).map(({ weights }) => weights.canary))
    : 0;
  const canaryWeight = Math.max(readyFor, kept);
  // After an edit that swaps the two sides, the stable side has the canary's traffic, and must be the first to switch.
  const crossed = stableSideSelects(traffic, newest.hash);
  // A canary Service that still has a superseded revision's weight would hand the new one traffic that no step gave it.
  const isConcerned = ({ canary, unsteered }: WeightedRoute): boolean =>
    !unsteered || traffic.selectors.some(({ name, side, former }) => name === canary && side === "canary" && !former);
  const mayMove = traffic.routes
    .filter(isConcerned)
    .every(
      (route) =>
        route.weights.canary <= (crossed && canaryWeight < settings.totalWeight ? 0 : readyFor) &&
        !route.hasManagedRoutes &&
        !isUnverified(route),
    );
  // For a moment, a stable side that comes back from any other revision puts all the traffic on stable. So does
  // an open one, if the canary side has to wait for it.
  const reachesOther = (hash: string | undefined): boolean =>
    hash === undefined ? !serves && !mayMove : revisions.some((other) => other !== stable && other.hash === hash);
  const isAway = traffic.selectors.some(({ side, hash, former }) => side === "stable" && !former && reachesOther(hash));
  const stableWeight = Math.max(
    settings.totalWeight - (crossed || isAway ? 0 : canaryWeight),
    ...traffic.routes.map((route) => leastWeight(route, "stable")),
  );
  const stepsTaken = settings.steps.slice(0, frozenBy ? attempt.stepIndex : attempt.stepIndex + 1);
  return {
    stableSize:
      settings.strategy === "basic"
        ? basicStableSize(view, asked.stableSize, size)
        : Math.max(asked.stableSize, step.routedSize(settings, stableWeight)),
    candidateSize: size,
    maxUnready: step.maxUnreadyOf(settings, size, newest.ready),
    sizeIsChosen: asked.sizeIsChosen,
    heldAt: frozenBy && shareToRecord(view, size),
    selects: (selector) => {
      const moves = mayMove && (canServe || movesBeforePods(view, selector, "candidate"));
      return selector.side === "canary" && (selector.hash === newest.hash || moves) ? newest : stable;
    },
    canaryWeight,
    arms: armWeights(view, attempt),
    managedRoutes: serves && !attempt.skipsGates ? step.managedRoutesAfter(settings, stepsTaken) : [],
  };
}

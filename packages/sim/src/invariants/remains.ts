// What may be left when a rollout has come to rest.

import type { ReplicaSet } from "@rollstate/core";
import { ANNOTATIONS, sameJson } from "@rollstate/core/internal";
import { findObject } from "../cluster/cluster.ts";
import { runsPods } from "../cluster/pods.ts";
import { field, labels, text } from "../view/fields.ts";
import type { Route } from "../view/routers/reading.ts";
import { meets } from "../view/split.ts";
import { wantedImage, wantedTemplate } from "../view/template.ts";
import { isHeld, isOwn, type Revision, type View } from "../view/view.ts";
import { idOf, names, wiringOf } from "../view/wiring.ts";
import { cutOffServices, isStableCutOff, misses, servicesOf, vitalCutOff } from "./as-specified/asked.ts";
import {
  goneWaysBack,
  isDirected,
  isLedAway,
  isOutdated,
  isSurgeBound,
  isTakenOver,
  lacksStableService,
  notGivenBack,
} from "./handover.ts";
import type { History } from "./history.ts";
import type { Breach } from "./invariant.ts";
import { abandonedService, misplacedStableService } from "./services.ts";
import {
  blueGreenOf,
  canaryOf,
  chosenCanarySize,
  delaySeconds,
  EPSILON,
  isPlainCanary,
  isPromoted,
  maxSurge,
  percent,
  stableOf,
} from "./terms.ts";

export const isShort = ({ ready, size }: Revision): boolean => ready < size;

/** What is left over once all should be back on stable. */
export function leftover(view: View): Breach {
  const stable = stableOf(view);
  if (stable?.size !== view.replicas) return `stable is not at ${view.replicas} pods`;
  const stray = view.revisions.find(
    (each) => each !== stable && (view.routed ? each.share : each.pinnedShare) > EPSILON,
  );
  // With no pods at all, nothing says that a Service which misses stable's labels cannot go back.
  if (stray && (view.replicas > 0 || !isStableCutOff(view)))
    return `${stray.name} still has ${percent(stray.share)} of the traffic`;
  if (view.headerRoutes[0]) return `the header route ${view.headerRoutes[0].name} is still there`;
  const named = vitalCutOff(view).filter(({ metadata }) => statusNames(view, metadata.name));
  const isKept = (revision: Revision): boolean =>
    (revision.role === "new" && delaySeconds(view, "abortScaleDownDelaySeconds") === 0) ||
    named.some((service) => !misses(service, revision));
  const idle = view.revisions.find((each) => each !== stable && each.size > 0 && !isKept(each));
  if (idle) return `${idle.name} still has ${idle.size} pods`;
  const isTrial = (kind: string): boolean => kind === "Experiment" || kind === "AnalysisRun";
  const trial = view.objects.find(
    (each) => isTrial(each.kind) && each.metadata.ownerReferences && text(each, "status", "phase") === "Running",
  );
  if (trial) return `${trial.kind} ${trial.metadata.name} is still running`;
  return notGivenBack(view) || misplacedStableService(view, stable) || abandonedService(view);
}

/** Unready pods are no reason for it: they are the first that can go. */
export function overSurge(view: View): Breach {
  const { replicas, size } = view;
  return isSurgeBound(view) && size > replicas + maxSurge(view) && `it keeps ${size} pods for ${replicas} replicas`;
}

/** Once every pod is ready, nothing holds a revision above the size that N allows. */
export function surplus(view: View): Breach {
  const { replicas, revisions } = view;
  const chosen = chosenCanarySize(view) ?? blueGreenOf(view)?.previewReplicaCount ?? 0;
  const large = revisions.find(
    ({ role, size }) =>
      (role === "stable" && size > replicas) || (role === "new" && !view.aborted && size > Math.max(replicas, chosen)),
  );
  return large && `${large.name} keeps ${large.size} pods for ${replicas} replicas`;
}

/** A subset or a VirtualNode may have the name of a Service that is sound. */
function selectsPods({ objects }: View, service: string): boolean {
  const selector = labels(findObject(objects, "Service", service), "spec", "selector");
  return selector !== undefined && objects.some((each) => runsPods(each) && meets(each, selector));
}

/** The Rollout's Services that have traffic and whose selectors none of its pods can meet, or that are no way back. */
export function servicesWithoutPods(view: View): string[] {
  if (view.size === 0 || view.replicas === 0) return [];
  const { routing, objects, splits, headerRoutes, unnamed } = view;
  const isKnown = (name: string): boolean => routing.wirings.some((each) => names(each, idOf("Service", name)));
  const isOurs = (name: string): boolean =>
    findObject(objects, "Service", name) !== undefined &&
    isKnown(name) &&
    (names(routing.present, idOf("Service", name)) || !isTakenOver(view, name));
  const loaded = [...splits, ...headerRoutes, ...unnamed.filter(isHeld)]
    .flatMap(({ entries }) => entries)
    .filter(({ name, workloads }) => workloads.length === 0 && !selectsPods(view, name));
  // The stable Service counts at weight 0 too: it is where all traffic has to be able to go back to.
  const waysBack = isDirected(view) ? cutOffServices(view) : [];
  const gone = unnamed
    .flatMap((split) => (isOutdated(view, split) ? [] : goneWaysBack(view, split)))
    // Status speaks of a router's "stable subset", whatever its name.
    .map(({ id, name }) => (id === idOf("Service", name) ? name : "subset"));
  return [...[...loaded.map(({ name }) => name), ...waysBack].filter(isOurs), ...gone];
}

export function statusNames({ rollout: { status } }: View, name: string): boolean {
  const messages = [status?.message, ...(status?.conditions ?? []).map(({ message }) => message)];
  return messages.some((message) => message?.split(/[^\w-]+/).includes(name));
}

/** With tracked configuration, the same template is another revision once an original has been edited. */
function hasPresentConfig({ objects }: View, { spec }: ReplicaSet): boolean {
  const template = JSON.stringify(spec.template);
  return objects.every((copy) => {
    const original = findObject(objects, copy.kind, copy.metadata.annotations?.[ANNOTATIONS.copyOf]);
    return (
      !original ||
      !template.includes(`"${copy.metadata.name}"`) ||
      sameJson(field(copy, "data"), field(original, "data"))
    );
  });
}

function asksForStable(view: View, { name, image, replicaSet }: Revision, { origins }: History): boolean {
  // A workload's template may have changed unseen just before the ReplicaSet was created.
  return (
    image === wantedImage(view) &&
    sameJson(origins.get(name), wantedTemplate(view)) &&
    hasPresentConfig(view, replicaSet)
  );
}

/** Traffic cannot go back through a stable Service that is gone or that its route lacks, nor any Service to pods that it no longer selects. */
function canGoBack(view: View, stable: Revision): boolean {
  const { named, unnamed, wirings } = view.routing;
  const isNamed = (name: string): boolean => wirings.some((each) => names(each, idOf("Service", name)));
  // The present canary Service only has to lose its weight.
  const isWayBack = (name: string): boolean =>
    isNamed(name) && (wirings.length > 1 || name !== canaryOf(view)?.canaryService);
  const missing = [
    ...vitalCutOff(view),
    ...servicesOf(view).filter((each) => isWayBack(each.metadata.name) && misses(each, stable)),
  ];
  if (!isPlainCanary(view) && missing.length > 0) return false;

  const destinations = [...named, ...unnamed.map(({ route }) => route)].flatMap((route) => route.destinations);
  const wiring = wiringOf(view.rollout.spec.strategy);
  const { stableSide } = wiring;
  if (view.routing.followed.length > 1 && lacksStableService(view, wiring)) return false;
  // Subsets that are out of sight may come back selecting any revision.
  const isUnread = (id: string): boolean =>
    !id.startsWith("Service ") && !destinations.some((each) => each.id === id && each.selector);
  if ((view.routing.followed[0] ?? wiring).stableSide.some(isUnread) && stableSide.some(isUnread)) return false;
  const isGone = destinations.some(({ id, selector }) => stableSide.includes(id) && selector === undefined);
  // Each of a ping-pong pair counts as a stable side, so a route that has lost one of them is not seen as led away.
  const lacksOne = (route: Route): boolean =>
    !stableSide.every((id) => route.destinations.some((each) => each.id === id));
  const isBroken = wiring.pingPong && named.some((route) => !route.byHeader && !route.mirrors && lacksOne(route));
  const hasNoWay = isGone || isBroken || named.some(({ name }) => isLedAway(view, name));
  return !isDirected(view) || (!hasNoWay && servicesWithoutPods(view).length === 0);
}

/** What is left over under an invalid spec. A route that was put back to a replaced Service keeps only what it needs. */
function frozenLeftover(view: View): Breach {
  const outdated = view.unnamed.filter((split) => split.handover === "diverted" && isOutdated(view, split));
  if (outdated.length === 0) return leftover(view);
  const reached = outdated.flatMap(({ entries }) => entries.flatMap(({ workloads }) => workloads));
  const revisions = view.revisions.filter(({ role, name }) => role === "stable" || !reached.includes(name));
  return (
    surplus(view) || leftover({ ...view, revisions, unnamed: view.unnamed.filter((each) => !outdated.includes(each)) })
  );
}

/** Whether another controller left it with several revisions or in an update, and no strategy has been on record since. */
function hasUnknownRoutes(view: View): boolean {
  const has =
    (key: string) =>
    ({ replicaSet }: Revision): boolean =>
      replicaSet.metadata.annotations?.[key] !== undefined;
  const own = view.revisions.filter(isOwn);
  return (
    (own.length > 1 || !isPromoted(view)) &&
    !own.some(has(ANNOTATIONS.strategies)) &&
    !own.every(has(ANNOTATIONS.templateDigest))
  );
}

/** An invalid spec stops an update where it is. It does not stop an abort, a return to stable or a change of N. */
export function frozenBreach(view: View, history: History): Breach {
  const stable = stableOf(view);
  if (!stable || !Number.isInteger(view.replicas) || view.replicas < 0 || hasUnknownRoutes(view)) return undefined;
  const backOnStable = view.aborted || isPromoted(view) || asksForStable(view, stable, history);
  const waits = view.revisions.some((each) => isShort(each) && (each === stable || !backOnStable));
  const unscaled = view.size < view.replicas && `it has ${view.size} pods, and ${view.replicas} are asked for`;
  const breach =
    unscaled || (!waits && (backOnStable && canGoBack(view, stable) ? frozenLeftover(view) : surplus(view)));
  return breach && `an invalid spec should stop only the update, but ${breach}`;
}

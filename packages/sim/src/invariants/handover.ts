// What a Rollout still owes to the routes and Services that its spec has stopped naming.

import { ANNOTATIONS, controllerOf, LABELS, sameJson } from "@rollstate/core/internal";
import { findObject } from "../cluster/cluster.ts";
import { sumOf } from "../cluster/maps.ts";
import { items, labels, text } from "../view/fields.ts";
import type { Destination, Route } from "../view/routers/reading.ts";
import { isNamed } from "../view/several.ts";
import type { Entry } from "../view/split.ts";
import { meets, shareOf } from "../view/split.ts";
import { isHeld, type Split, type UnnamedSplit, type View } from "../view/view.ts";
import { idOf, names, type Wiring, wiringOf } from "../view/wiring.ts";
import type { History } from "./history.ts";
import type { Breach, WriteEvidence } from "./invariant.ts";
import {
  EPSILON,
  idlePingPong,
  isPlainCanary,
  isPromoted,
  newestOf,
  percent,
  saysInvalid,
  stableOf,
  targetAmong,
} from "./terms.ts";

export function isHandingOver({ unnamed }: View): boolean {
  return unnamed.some((split) => isHeld(split) && !split.byHeader);
}

/** Whether a former route sends its traffic through a pinned Service, which then needs the pods for all of it. */
function leadsToOneRevision(view: View): boolean {
  // A router that selects pods itself may still find them through the Service, as App Mesh does.
  const throughService = ({ routers, stableService }: Wiring): boolean =>
    routers.length > 0 && isPinnedService(view, stableService);
  return (
    view.unnamed.some(({ byHeader, entries }) => !byHeader && entries.some(({ pinned }) => pinned)) ||
    view.routing.wirings.slice(1).some(throughService)
  );
}

/** The Services that the spec has replaced, and to which one of its routes still sends traffic. */
export function replacedServices({ splits, routing: { present, wirings } }: View): string[] {
  const isReplaced = (id: string): boolean => !names(present, id) && wirings.some((each) => names(each, id));
  return splits
    .flatMap(({ entries }) => entries.map(({ name }) => name))
    .filter((name) => isReplaced(idOf("Service", name)));
}

/** Of a subset, or of App Mesh's VirtualNode. */
function isPinnedSubset({ objects }: View, id: string): boolean {
  const node = objects.find(({ kind, metadata }) => kind === "VirtualNode" && idOf(kind, metadata.name) === id);
  if (node) return text(node, "spec", "podSelector", "matchLabels", LABELS.podTemplateHash) !== undefined;
  const isIt = (subset: unknown): boolean =>
    idOf("subset", text(subset, "name")) === id && text(subset, "labels", LABELS.podTemplateHash) !== undefined;
  return objects.some((each) => each.kind === "DestinationRule" && items(each, "spec", "subsets").some(isIt));
}

export function isPinnedService({ objects }: View, name: string): boolean {
  return text(findObject(objects, "Service", name), "spec", "selector", LABELS.podTemplateHash) !== undefined;
}

/** Whether stable may need all its pods: a former stable Service that is still pinned may have clients that no route shows. */
export function owesFormerClients(view: View): boolean {
  const { routing } = view;
  const isLeft = (name: string): boolean =>
    !names(routing.present, idOf("Service", name)) && isPinnedService(view, name);
  const isLeftPinned = ({ stableService, canaryService, pingPong, stableSide }: Wiring): boolean =>
    isLeft(stableService) ||
    (pingPong && isLeft(canaryService)) ||
    stableSide.some((id) => !names(routing.present, id) && isPinnedSubset(view, id));
  return isHandingOver(view) || leadsToOneRevision(view) || routing.wirings.some(isLeftPinned);
}

/** Whether `maxSurge` binds. A route that is being handed over needs pods of its own, as a named one does. */
export function isSurgeBound(view: View): boolean {
  return isPlainCanary(view) && !owesFormerClients(view);
}

/** Whether a router or a pinned Service directs any traffic, be it named or not. */
export function isDirected(view: View): boolean {
  return view.routed || isHandingOver(view);
}

/**
 * Whether a person has led a route away from the stable Service that the controller wrote it for. It then knows neither
 * where the rest of that route's traffic goes, nor a way back.
 */
export function isLedAway({ routing: { followed, named, unnamed } }: View, name: string): boolean {
  const route = named.find((each) => each.name === name) ?? unnamed.find((each) => each.route.name === name)?.route;
  if (!route?.object || route.byHeader || route.mirrors || followed.length === 0) return false;
  const leadsTo = (side: readonly string[]): boolean => route.destinations.some(({ id }) => side.includes(id));
  const routed = followed.filter(({ routers }) => routers.length > 0);
  const hasItsRouter = ({ routers }: Wiring): boolean =>
    !route.router || routers.some(([used]) => used === route.router);
  const authors = routed.filter((each) => hasItsRouter(each) && leadsTo(each.canarySide));
  return !(authors.length > 0 ? authors : routed).some(({ stableSide }) => leadsTo(stableSide));
}

/** Whether a write of weights leaves its object's routes with none on a destination that is only ever the canary's. */
export function onlyWeighsBack({ action, after: { routing } }: WriteEvidence): boolean {
  if (action.type !== "SetTrafficWeights") return false;
  const isOn = (side: "stableSide" | "canarySide", id: string): boolean =>
    routing.wirings.some((each) => each[side].includes(id));
  // Which objects a user's router writes is not known, so all of its routes count.
  return [...routing.named, ...routing.unnamed.map(({ route }) => route)]
    .filter(({ object, readBy, byHeader }) => (readBy || object?.metadata.name === action.target.name) && !byHeader)
    .flatMap(({ destinations }) => destinations)
    .every(({ id, weight }) => weight === 0 || isOn("stableSide", id) || !isOn("canarySide", id));
}

/** A pinned Service may take over from an open one that reached no other pods than the new revision's. */
export function onlyPinsShare({ action, before, after }: WriteEvidence): boolean {
  const newest = newestOf(before);
  if (action.type !== "SetTrafficWeights" || !newest) return false;
  const shareIn = (split: Split | undefined, pinnedOnly: boolean): number =>
    shareOf({ object: newest.replicaSet, ready: newest.ready }, split ? [split] : [], pinnedOnly);
  const rises = (is: Split, pinnedOnly: boolean): boolean =>
    shareIn(is, pinnedOnly) > shareIn(routeNamed(before, is.name), pinnedOnly) + EPSILON;
  const pinning = [...after.splits, ...after.unnamed].filter((is) => rises(is, true));
  return pinning.length > 0 && !pinning.some((is) => rises(is, false));
}

/** A route that has been given back gets no weight off its stable side again. */
export function divertsAgainBreach(write: WriteEvidence): Breach {
  const { action, before, after } = write;
  if (action.type !== "SetTrafficWeights") return undefined;
  const diverted = after.unnamed.find((is) => {
    const was = before.unnamed.find(({ name }) => name === is.name);
    const [home, ...others] = was?.entries ?? [];
    if (!was || !home || others.length > 0 || isHeld(was) || isHeld(is)) return false;
    return is.entries.some(({ name }) => name !== home.name);
  });
  return (
    diverted &&
    !onlyWeighsBack(write) &&
    `${diverted.name} had been given back, and was given the weights ${diverted.weights.join(", ")}`
  );
}

/** Whether the write changes routes of the spec's, and none of those reached a ready pod. Another may still have. */
export function revivesRoute({ before, after }: WriteEvidence): boolean {
  const changed = before.splits.filter(({ name, entries }) => !sameJson(entries, routeNamed(after, name)?.entries));
  return changed.length > 0 && changed.every(({ entries }) => entries.every(({ ready }) => ready === 0));
}

/**
 * Whether a route that led nowhere is written while stable has no pod, or while an edit has left the stable Service on
 * the new revision. Any weight then goes where the route's Services lead.
 */
export function endsOutage(write: WriteEvidence): boolean {
  const { action, before, after } = write;
  if (action.type !== "SetTrafficWeights" || (before.routed && !revivesRoute(write))) return false;
  const isStable = (name: string): boolean =>
    after.routing.present.stableSide.includes(idOf("Service", name)) && name !== idlePingPong(after);
  const isCrossed = ({ name, pinned, workloads }: Entry): boolean =>
    pinned && isStable(name) && workloads.includes(newestOf(after)?.name ?? "");
  const wasEdited = after.routing.followed.length > 1 && after.splits.some(({ entries }) => entries.some(isCrossed));
  return wasEdited || (before.revisions.every(({ share }) => share === 0) && !stableOf(before)?.ready);
}

/** A route as it was before a write, whether or not the spec named it then. */
export function routeNamed(view: View, name: string): Split | UnnamedSplit | undefined {
  const isIt = (split: Split): boolean => split.name === name;
  return view.splits.find(isIt) ?? view.headerRoutes.find(isIt) ?? view.unnamed.find(isIt);
}

/** The former wirings that have this route's router. */
function authorsOf({ routing: { present, wirings, unnamed } }: View, { name }: Split): Wiring[] {
  const router = unnamed.find(({ route }) => route.name === name)?.route.router;
  return wirings.filter((each) => each !== present && each.routers.some(([used]) => used === router));
}

/** Whether a former route leads only to the pinned stable Service or subset that it was written for, and that is still the spec's. */
function isHome(view: View, split: Split): boolean {
  const { present, named, unnamed } = view.routing;
  const { object, destinations = [] } = unnamed.find(({ route }) => route.name === split.name)?.route ?? {};
  // An object that the spec still names follows the new spec at once.
  if (!object || named.some((route) => route.object === object)) return false;
  const authors = authorsOf(view, split);
  return split.entries.every(({ name, pinned }) => {
    const isStable = ({ stableSide }: Wiring): boolean =>
      destinations.some((each) => each.name === name && stableSide.includes(each.id));
    return pinned && name !== idlePingPong(view) && isStable(present) && authors.some(isStable);
  });
}

/** The part of a former route's requests that would fail, had a person added no Service to it. */
function ownFailing(view: View, split: Split): number {
  const isOwn = (name: string): boolean => authorsOf(view, split).some((each) => names(each, idOf("Service", name)));
  if (split.downFor.length === 0 || split.downFor.some(isOwn)) return split.failing;
  return sumOf(split.entries, ({ ready, share }) => (ready === 0 ? share : 0));
}

/**
 * A route that this update has steered and is home again, on a stable Service that the spec still names. Its clients
 * have had no time to move, so it keeps its pods until the update ends.
 */
export function strandingBreach({ before, after, action, history }: WriteEvidence): Breach {
  const { steered } = history;
  if (!steered || action.type === "UpdateReplicaSet" || isPromoted(after) || saysInvalid(after)) return undefined;
  for (const was of before.unnamed.filter((split) => steered.includes(split.name) && isHome(after, split))) {
    const is = after.unnamed.find(({ name }) => name === was.name);
    if (is && ownFailing(after, is) > ownFailing(after, was) + EPSILON)
      return `${is.name}, which left the spec in this update, fails ${percent(is.failing)} of its requests`;
  }
  return undefined;
}

/** A route that a write lets go, or leaves behind, in such a way that it reaches a revision that is still on trial. */
export function leakBreach(before: View, after: View): Breach {
  const newest = newestOf(after);
  if (after.replicas === 0 || (after.aborted && !newest?.size)) return undefined;
  const reaches = ({ entries }: Split): boolean =>
    entries.some(({ workloads }) => workloads.includes(newest?.name ?? ""));
  for (const was of before.unnamed.filter(isHeld)) {
    const is = after.unnamed.find(({ name }) => name === was.name);
    // A route that leads to no pod may be opened to any, as that ends an outage.
    if (!is || reaches(was) || !reaches(is) || was.entries.every(({ ready }) => ready === 0)) continue;
    // Without a router, every Service that selects all revisions divides its traffic by their pods, as the steps mean.
    const unpinned = is.entries.find(({ pinned, workloads }) => !pinned && workloads.includes(newest?.name ?? ""));
    if (unpinned && isPlainCanary(after)) continue;
    if (is.byHeader) return `the header route ${is.name}, which the spec no longer names, was led to ${newest?.name}`;
    if (unpinned) return `"${unpinned.name}" still has clients, and was opened to ${newest?.name} in mid-update`;
  }
  return undefined;
}

/** A Service with no selector would have no endpoints, so a hash that is the whole selector has to stay. */
export function canUnpin({ objects }: View, name: string): boolean {
  const selector = labels(findObject(objects, "Service", name), "spec", "selector") ?? { any: "" };
  return Object.keys(selector).some((key) => key !== LABELS.podTemplateHash);
}

/** A Service that loses our mark is no longer looked after, so it must lose its hash in the same write. */
export function abandonBreach({ before, after, action }: WriteEvidence): Breach {
  const { kind, name } = action.target;
  if (kind !== "Service") return undefined;
  const [was, is] = [before, after].map(
    ({ objects }) => targetAmong(objects, action)?.metadata.annotations?.[ANNOTATIONS.managedBy],
  );
  return (
    was !== undefined &&
    is === undefined &&
    isPinnedService(after, name) &&
    canUnpin(after, name) &&
    `Service ${name} was let go while it selects one revision`
  );
}

/** Whether a wiring with a router names a stable Service that is not there. One that routes to subsets may name none. */
export function lacksStableService({ objects }: View, { routers, stableService }: Wiring): boolean {
  return routers.length > 0 && stableService !== "" && !findObject(objects, "Service", stableService);
}

/** The stable destinations of a diverted route that are gone, or miss stable's pods. Its traffic cannot go back to them. */
export function goneWaysBack(
  view: View,
  { name, handover, byHeader }: UnnamedSplit,
): Pick<Destination, "id" | "name">[] {
  const { routing } = view;
  const { destinations = [] } = routing.unnamed.find((each) => each.route.name === name)?.route ?? {};
  if (handover !== "diverted") return [];
  const isStable = (id: string): boolean => routing.wirings.some(({ stableSide }) => stableSide.includes(id));
  const gone = destinations.filter((each) => isStable(each.id) && isOutOfReach(view, each));
  // A router that selects pods itself may still find them through the stable Service, as App Mesh does.
  const author = routing.followed.find(({ stableSide }) =>
    destinations.some(({ id }) => !id.startsWith("Service ") && stableSide.includes(id)),
  );
  if (gone.length > 0 || byHeader || !author || !lacksStableService(view, author)) return gone;
  return [{ id: idOf("Service", author.stableService), name: author.stableService }];
}

/** Whether another writer has led a route back to a destination that a later strategy for the same object replaced. */
export function isOutdated({ routing }: View, { name, byHeader }: UnnamedSplit): boolean {
  const { router, object, destinations = [] } = routing.unnamed.find((each) => each.route.name === name)?.route ?? {};
  const namesObject = ([used, config]: Wiring["routers"][number]): boolean =>
    used === router && JSON.stringify(config).includes(`"${object?.metadata.name}"`);
  const author = routing.followed.find(({ routers }) => routers.some(namesObject));
  const lacks = (side: readonly string[]): boolean => !destinations.some(({ id }) => side.includes(id));
  if (byHeader || !author) return false;
  const isReplaced = ({ id }: Destination): boolean =>
    !names(author, id) && routing.followed.some((each) => names(each, id));
  return destinations.some(isReplaced) && [author.stableSide, author.canarySide].some(lacks);
}

/** Whether a person has led the route away and deleted the stable Service, so that no way back is known. */
function isLedNowhere(view: View, { name }: Split): boolean {
  return isLedAway(view, name) && view.routing.followed.some((wiring) => lacksStableService(view, wiring));
}

/** Whoever deletes a Rollout and orphans what it owns has asked to keep the objects that it made. */
function isOrphaned({ deleted, routing }: View, { name }: Split): boolean {
  const object = routing.unnamed.find((each) => each.route.name === name)?.route.object;
  return deleted && object?.metadata.annotations?.["rollstate/created-for"] !== undefined && !controllerOf(object);
}

/** A Service that another Rollout has marked since is that one's to pin. */
export function isTakenOver(view: View, name: string): boolean {
  const manager = findObject(view.objects, "Service", name)?.metadata.annotations?.[ANNOTATIONS.managedBy];
  return view.others.some(({ rollout, deleted }) => !deleted && isNamed(rollout, manager, view.rollout));
}

/** Whether a destination is gone, or is a Service that misses stable's pods. */
function isOutOfReach(view: View, { id, name, selector }: Destination): boolean {
  const stable = stableOf(view);
  if (!selector) return true;
  if (!stable || id !== idOf("Service", name)) return false;
  return !meets(stable.replicaSet, { ...selector, [LABELS.podTemplateHash]: stable.hash });
}

/** The former routes that have weight beside a stable destination which is out of reach. */
export function strandedRoutes(view: View): UnnamedSplit[] {
  const { unnamed, followed } = view.routing;
  const isLost = (destination: Destination): boolean =>
    followed.some(({ stableSide }) => stableSide.includes(destination.id)) && isOutOfReach(view, destination);
  const isStranded = ({ destinations }: Route): boolean =>
    destinations.some((lost) => isLost(lost) && destinations.some((other) => other !== lost && other.weight > 0));
  return view.unnamed.filter(({ name }) => unnamed.some(({ route }) => route.name === name && isStranded(route)));
}

/** Whether a former route may have no way back. */
export function mayBeStranded(view: View): boolean {
  return view.unnamed.some(({ handover }) => handover === "diverted") || strandedRoutes(view).length > 0;
}

/** The view without the routes whose record went with an earlier Rollout. */
export function withoutForgotten(view: View, { forgotten }: History): View {
  if (!forgotten) return view;
  const unnamed = view.unnamed.filter(({ name }) => !forgotten.includes(name));
  const weighted = [...view.splits, ...unnamed.filter((each) => isHeld(each) && !each.byHeader)];
  const revisions = view.revisions.map((each) => ({
    ...each,
    pinnedShare: shareOf({ object: each.replicaSet, ready: each.ready }, weighted, true),
  }));
  return { ...view, unnamed, revisions };
}

/**
 * What has not been given back, once no update is under way or the Rollout is gone. That a route which stays pinned
 * leads to stable follows from the revisions' shares.
 */
export function notGivenBack(view: View): Breach {
  for (const split of view.unnamed) {
    const { name, handover, byHeader, weights, entries } = split;
    if (byHeader && isOrphaned(view, split)) continue;
    if (byHeader && handover === "diverted") return `the header route ${name} is still there`;
    if (handover === "diverted" && goneWaysBack(view, split).length === 0 && !isLedNowhere(view, split))
      return `${name} was left with the weights ${weights.join(", ")}`;
    const pinned =
      handover === "pinned" &&
      entries.find((entry) => entry.pinned && canUnpin(view, entry.name) && !isTakenOver(view, entry.name));
    // A typing mistake must not unpin a Service.
    if (pinned && (view.deleted || (isPromoted(view) && !saysInvalid(view) && !mayBeStranded(view))))
      return `"${pinned.name}" was left selecting one revision`;
  }
  return undefined;
}

/** The last strategy that the controller acted on, and the one before, as the write that records one may not have lasted. */
export function earlierStrategies({ routing }: View): unknown[] {
  return routing.followed.slice(0, 2).map(({ strategy }) => strategy);
}

/**
 * An invalid spec may name no strategy, or two, or a router that is not there. The sizes and delays to keep are then
 * those of a strategy that it had before, and a route that has no object carries nothing.
 */
export function underStrategy(view: View, strategy: unknown): View {
  const wiring = wiringOf(strategy);
  const isWired = ({ name, object, router }: Route): boolean =>
    object ? wiring.routers.some(([each]) => each === router) : name === `Service ${wiring.activeService}`;
  const exists = ({ name }: Split): boolean =>
    view.routing.named.some((route) => route.name === name && isWired(route));
  const rollout = { ...view.rollout, spec: { ...view.rollout.spec, strategy } } as View["rollout"];
  const splits = view.splits.filter(exists);
  // A route that is not this strategy's, and is home on a Service that it names, is a client like any other.
  const isTakenUp = ({ name, handover, entries }: UnnamedSplit): boolean =>
    handover === "pinned" &&
    entries.every((entry) => names(wiring, idOf("Service", entry.name))) &&
    !view.routing.unnamed.some(({ route }) => route.name === name && isWired(route));
  const unnamed = view.unnamed.map(
    (each): UnnamedSplit => (isTakenUp(each) ? { ...each, handover: "released" } : each),
  );
  const held = [...splits, ...unnamed.filter((each) => isHeld(each) && !each.byHeader)];
  const entries = held.flatMap((each) => each.entries);
  const revisions = view.revisions.map((each) => {
    const reaching = entries.filter(({ workloads }) => workloads.includes(each.name));
    const isMisled = reaching.length === 0 && splits.length < view.splits.length;
    return reaching.some(({ pinned }) => pinned) ? each : { ...each, pinnedShare: 0, ...(isMisled && { share: 0 }) };
  });
  return {
    ...view,
    rollout,
    revisions,
    splits,
    unnamed,
    routed: splits.length > 0,
    stepCount: items(strategy, "canary", "steps").length,
  };
}

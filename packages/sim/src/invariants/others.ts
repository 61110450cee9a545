// One Rollout never undoes, harms or deadlocks another.
import type { KubeObject } from "@rollstate/core";
import { ANNOTATIONS, controllerOf, isKind, KINDS, namespaceOf, sameJson } from "@rollstate/core/internal";
import { sumOf } from "../cluster/maps.ts";
import { field, items, parsedJson, text } from "../view/fields.ts";
import { type Destination, objectNamed, pathsOf, type Route } from "../view/routers/reading.ts";
import { isNamed, isNamesake } from "../view/several.ts";
import type { View } from "../view/view.ts";
import { names } from "../view/wiring.ts";
import type { Breach, BuiltInInvariant, WriteEvidence } from "./invariant.ts";
import { percent, targetAmong } from "./terms.ts";

/** One write, as another Rollout than its author sees it. */
interface Bystander {
  readonly write: WriteEvidence;
  readonly was: View;
  readonly is: View;
}

function isPartOf(
  object: KubeObject | undefined,
  { rollout, objects }: Pick<View, "rollout" | "objects">,
  depth = 0,
): boolean {
  if (!object || depth > 3) return false;
  if (isKind(object, KINDS.rollout)) return isNamesake(object, rollout);
  const uid = controllerOf(object)?.uid;
  const owner = uid === undefined ? undefined : objects.find(({ metadata }) => metadata.uid === uid);
  return isPartOf(owner, { rollout, objects }, depth + 1);
}

function trespass({ write: { action }, was }: Bystander): Breach {
  return isPartOf(targetAmong(was.objects, action), was) && `wrote its ${action.target.kind} ${action.target.name}`;
}

/** What the object says that this Rollout has done to it. Without that, nobody could undo it. */
function marksOf(object: KubeObject | undefined, { rollout }: View): unknown[] {
  const { name } = rollout.metadata;
  const annotation = (key: string): string | undefined => object?.metadata.annotations?.[key];
  const isLocal = object !== undefined && namespaceOf(object) === namespaceOf(rollout);
  return [
    items(parsedJson(annotation("rollstate/claims"))).find(
      (claim) => text(claim, "rollout") === name && text(claim, "namespace") === namespaceOf(rollout),
    ),
    isLocal && field(parsedJson(annotation("rollouts.argoproj.io/managed-alb-annotations")), name),
    isLocal && annotation(ANNOTATIONS.managedBy) === name,
  ].map((mark) => mark || null);
}

function lostMark({ write: { action }, was, is }: Bystander): Breach {
  const [before, after] = [was, is].map((view) => marksOf(targetAmong(view.objects, action), view));
  return !sameJson(before, after) && `changed its marks on ${action.target.kind} ${action.target.name}`;
}

/** Where both name one destination, it belongs to whichever marked it first, and the other is told so in status. */
function isOwnDestination({ id, name }: Destination, { write: { before }, was }: Bystander): boolean {
  const isNamedBy = ({ routing }: View): boolean => routing.wirings.some((wiring) => names(wiring, id));
  const reading = { ...was, wiring: was.routing.present, config: undefined };
  const service = objectNamed(reading, "Service", name);
  if (!isNamedBy(was)) return isPartOf(service, was);
  if (!isNamedBy(before) || namespaceOf(before.rollout) !== namespaceOf(was.rollout)) return true;
  const rule = text(was.routing.present.strategy, "canary", "trafficRouting", "istio", "destinationRule", "name");
  const marked = service ?? objectNamed(reading, "DestinationRule", rule) ?? objectNamed(reading, "VirtualNode", name);
  return marked?.metadata.annotations?.[ANNOTATIONS.managedBy] === was.rollout.metadata.name;
}

function routesOf({ routing }: View): Route[] {
  return [
    ...routing.named,
    ...routing.unnamed.flatMap(({ route, handover }) => (handover === "released" ? [] : route)),
  ];
}

function shareIn(route: Route | undefined, { id }: Destination): number {
  const all = route?.destinations ?? [];
  return sumOf(all, (each) => (each.id === id ? each.weight : 0)) / (sumOf(all, ({ weight }) => weight) || 1);
}

function movedTraffic(bystander: Bystander): Breach {
  const after = routesOf(bystander.is);
  for (const route of routesOf(bystander.was)) {
    const later = after.find(({ name }) => name === route.name);
    const own = [...route.destinations, ...(later?.destinations ?? [])].filter((each) =>
      isOwnDestination(each, bystander),
    );
    if (own.length === 0) continue;
    if (!later) return `removed its route ${route.name}`;
    if (later.flaw && !route.flaw) return `left it with a route that ${later.flaw}`;
    for (const destination of own) {
      const [from = 0, to = 0] = [route, later].map((each) => shareIn(each, destination));
      if (from !== to) return `took its ${destination.name} from ${percent(from)} to ${percent(to)} of ${route.name}`;
      const [was, is] = [route, later].map(({ destinations }) => destinations.find(({ id }) => id === destination.id));
      if (was && is && !sameJson(was.selector, is.selector))
        return `changed which pods its ${destination.name} selects`;
    }
  }
  return undefined;
}

/** Istio and a load balancer give a request to the first route that matches. */
function placeOf({ name, object }: Route): number {
  const order =
    object?.kind === "VirtualService"
      ? items(object, "spec", "http").map((route) => text(route, "name"))
      : pathsOf(object).map(({ backend }) => backend);
  return order.indexOf(name.split(" ").at(-1));
}

/** A header or mirror route may take what its source would have, and not what an earlier route of another's does. */
function overtaking({ write: { before, after }, is }: Bystander): Breach {
  const isAdded = ({ byHeader, mirrors }: Route): boolean => !!(byHeader || mirrors);
  const [own, others] = [after, is].map(({ routing }) => routing.named.filter((route) => placeOf(route) >= 0));
  for (const added of own?.filter(isAdded) ?? []) {
    if (before.routing.named.some(({ name }) => name === added.name)) continue;
    const weightedIn = (routes: readonly Route[] = []): Route[] =>
      routes.filter((route) => route.object === added.object && !isAdded(route));
    const firstSource = Math.min(...weightedIn(own).map(placeOf));
    const overtaken = weightedIn(others).find(
      (route) => placeOf(added) < placeOf(route) && placeOf(route) < firstSource,
    );
    if (overtaken) return `put ${added.name} ahead of its route ${overtaken.name}`;
  }
  return undefined;
}

function bystandersOf(write: WriteEvidence): Bystander[] {
  return write.before.others.flatMap((was, index) => {
    const is = write.after.others[index];
    return is && !was.deleted ? { write, was, is } : [];
  });
}

/** A wait for another Rollout excuses a stop, so only here is it seen that such waits go round in a circle. */
function deadlock(view: View): Breach {
  const all = [view, ...view.others];
  const line = [view];
  for (let waiting: View | undefined = view; waiting && line.length <= all.length; ) {
    const holder: string | undefined = /is held by Rollout "([^"]+)"/.exec(waiting.message)?.[1];
    const from: View = waiting;
    const named: View[] = all.filter((each) => each !== from && each.rollout.metadata.name === holder);
    // Only a router's object can be shared with another namespace.
    waiting = named.find(({ rollout }) => isNamed(rollout, holder, from.rollout)) ?? named[0];
    if (waiting === view)
      return `${line.map(({ rollout }) => rollout.metadata.name).join(" and ")} wait for each other`;
    if (waiting) line.push(waiting);
  }
  return undefined;
}

export const leavesOthersAlone: BuiltInInvariant = {
  id: "leaves-others-alone",
  premise: {
    says: "a Rollout wrote while there was another",
    afterWrite: ({ before }) => before.others?.some(({ deleted }) => !deleted) ?? false,
  },
  afterWrite(write) {
    for (const bystander of bystandersOf(write)) {
      // One with no revision yet has no traffic to lose.
      const serves = bystander.was.revisions.length > 0;
      const harm =
        trespass(bystander) || (serves && (movedTraffic(bystander) || overtaking(bystander))) || lostMark(bystander);
      if (harm)
        return `${bystander.was.rollout.metadata.name} was harmed: ${write.before.rollout.metadata.name} ${harm}`;
    }
    return undefined;
  },
  atRest: ({ view }) => deadlock(view),
};

// The routes that requests take to a Rollout's pods. A proxy does not read the Rollout, so a route goes on carrying
// traffic when the spec stops naming it, is invalid or is deleted.

import type { KubeObject, Router } from "@rollstate/core";
import { controllerOf, namespaceOf } from "@rollstate/core/internal";
import { withEntry } from "../cluster/maps.ts";
import { field, items, parsedJson, text } from "./fields.ts";
import { alb } from "./routers/alb.ts";
import { ambassador } from "./routers/ambassador.ts";
import { apisix } from "./routers/apisix.ts";
import { appMesh } from "./routers/app-mesh.ts";
import { customRoutes } from "./routers/custom.ts";
import { gatewayApi } from "./routers/gateway-api.ts";
import { istio } from "./routers/istio.ts";
import { nginx } from "./routers/nginx.ts";
import { type Destination, isPinned, type Reader, type Reading, type Route, service } from "./routers/reading.ts";
import { smi } from "./routers/smi.ts";
import { traefik } from "./routers/traefik.ts";
import { names, type Wiring, wiringOf } from "./wiring.ts";

/**
 * What is left to do about a route that the spec does not name.
 * - `diverted`: it is a header or mirror route, or has weight off its stable side.
 * - `pinned`: it depends on one revision, through a selector that the spec no longer looks after.
 * - `released`: nothing. It is a client of the Services like any other.
 */
export type Handover = "diverted" | "pinned" | "released";

/** The routes at one moment, and what they were read from. */
export interface Routing {
  /** The present one, then each that the controller has acted on, the latest first. */
  readonly wirings: readonly Wiring[];
  /** What `wirings` was made from. */
  readonly followed: readonly Wiring[];
  /** It names nothing while there is no Rollout. */
  readonly present: Wiring;
  /** By route, its weights when the spec first named it. */
  readonly firstWeights: ReadonlyMap<string, string>;
  /** The unnamed routes that have been given their weights back. Any that they get now are a person's, unless marked. */
  readonly homes: ReadonlySet<string>;
  readonly sources: readonly KubeObject[];
  readonly named: readonly Route[];
  readonly unnamed: readonly { readonly route: Route; readonly handover: Handover }[];
}

const READERS = new Map<string, Reader>(
  Object.entries({ smi, traefik, nginx, alb, istio, ambassador, apisix, appMesh }),
).set("argoproj-labs/gatewayAPI", gatewayApi);

export const hasReader = (router: string): boolean => READERS.has(router);

const UNWIRED = wiringOf(undefined);
/** These change all the time, and no built-in router reads them. */
const BUSY_KINDS = new Set(["Rollout", "ReplicaSet", "Deployment", "Pod", "AnalysisRun", "Experiment", "Job"]);

type Scene = Pick<Reading, "rollout" | "objects">;

function routesUnder(wiring: Wiring, scene: Scene, routers: readonly Router[]): Route[] {
  const reading = { ...scene, wiring, config: undefined };
  const routes = routers.length > 0 && wiring.routers.length > 0 ? customRoutes(reading, routers) : [];
  const { activeService: active } = wiring;
  if (active)
    routes.push({ name: `Service ${active}`, object: undefined, destinations: [service(reading, active, 100)] });
  for (const [name, config] of wiring.routers) {
    const reader = routers.some((router) => router.name === name) ? undefined : READERS.get(name);
    if (reader && config)
      routes.push(...reader.read({ ...reading, config }).map((route) => ({ ...route, router: name })));
  }
  return routes;
}

type Past = Pick<Routing, "present" | "wirings" | "followed" | "firstWeights" | "homes">;

/** A route stays home while its object is deleted, as that may be restored. */
function homesAfter({ homes }: Past, { named, unnamed }: Pick<Routing, "named" | "unnamed">): ReadonlySet<string> {
  const next = new Set(homes);
  for (const { name } of named) next.delete(name);
  for (const { route, handover } of unnamed) {
    if (handover === "diverted") next.delete(route.name);
    else if (route.object) next.add(route.name);
  }
  return next;
}

/** What a run knows of its past. */
export interface Memory {
  readonly followed: readonly Wiring[];
  /** The uids of the objects that another controller left. Its marks on them are not this one's. */
  readonly inherited?: ReadonlySet<string | undefined>;
  /** Whether there are other Rollouts, whose routes may have the names of this one's. */
  readonly hasCompany?: boolean;
  /** From a former moment. It saves reading again. */
  readonly earlier?: Routing | undefined;
}

const weightsOf = ({ destinations }: Route): string => destinations.map(({ id, weight }) => `${id} ${weight}`).join();

/** Whether the controller has written the object, by what the object itself shows: for this Rollout, or with none for any. */
function bearsMark(object: KubeObject | undefined, rollout: string | undefined): boolean {
  if (!object) return false;
  const owner = controllerOf(object);
  const claims = items(parsedJson(object.metadata.annotations?.["rollstate/claims"]));
  const holders = [...(owner?.kind === "Rollout" ? [owner.name] : []), ...claims.map((each) => text(each, "rollout"))];
  return holders.some((name) => name === (rollout ?? name));
}

function handoverOf(
  route: Route,
  wiring: Wiring,
  { present, wirings, firstWeights, homes }: Past,
  isMarked: boolean,
): Handover {
  if (route.byHeader || route.mirrors) return "diverted";
  // Whoever makes the stable Service the canary's has sent its clients there, and left the route no way back.
  const later = wirings.slice(0, wirings.indexOf(wiring));
  const isCanarySince = (id: string): boolean =>
    later.some((each) => (each === present || !each.pingPong) && each.canarySide.includes(id));
  const used = route.destinations.filter(({ weight }) => weight > 0);
  const isTurned = wiring.pingPong
    ? !present.pingPong && used.every(({ id }) => isCanarySince(id))
    : wiring.stableSide.some(isCanarySince);
  if (isTurned) return "released";
  const isArm = (each: Destination): boolean => isPinned(each) && !wirings.some((any) => names(any, each.id));
  const onCanarySide = used.filter(({ id }) => wiring.canarySide.includes(id)).length;
  if (onCanarySide > (wiring.pingPong ? 1 : 0) || used.some(isArm)) {
    // Weights that are still as the user wrote them are not the controller's to take back.
    const [first = "", now] = [firstWeights.get(route.name), weightsOf(route)];
    const isRewired = route.destinations.some((each) => !first.includes(`${each.id} `) && !isArm(each));
    const weighed = isMarked || (first !== now && !isRewired && !(route.object && homes.has(route.name)));
    return weighed ? "diverted" : "released";
  }
  return used.some((each) => isPinned(each) && !each.unmarked && !names(present, each.id)) ? "pinned" : "released";
}

/** The routes to a wiring's Services in router objects that none of the `known` routes is from. */
function routesFound(wiring: Wiring, scene: Scene, known: readonly Route[]): Route[] {
  const isNew = (object: KubeObject | undefined): boolean => !known.some((route) => route.object === object);
  const routes: Route[] = [];
  for (const object of scene.objects) {
    if (object.kind === "Service" || namespaceOf(object) !== namespaceOf(scene.rollout) || !isNew(object)) continue;
    for (const reader of READERS.values())
      for (const config of reader.configsFor(object, scene.rollout))
        routes.push(...reader.read({ ...scene, wiring, config }));
  }
  return routes.filter(
    ({ object, destinations }) => isNew(object) && destinations.some(({ id }) => wiring.stableSide.includes(id)),
  );
}

function read(
  routing: Past & Pick<Routing, "sources">,
  scene: Scene,
  routers: readonly Router[],
  { inherited, hasCompany }: Memory,
): Routing {
  const { present, wirings } = routing;
  const isOwn = ({ byHeader, mirrors, destinations }: Route): boolean =>
    !(hasCompany && (byHeader || mirrors)) || destinations.some(({ id }) => wirings.some((each) => names(each, id)));
  const named = routesUnder(present, scene, routers).filter(isOwn);
  let { firstWeights } = routing;
  for (const route of named)
    if (!firstWeights.has(route.name)) firstWeights = withEntry(firstWeights, route.name, weightsOf(route));
  const isMarked = ({ object }: Route): boolean =>
    bearsMark(object, hasCompany ? scene.rollout.metadata.name : undefined);
  const known = [...named];
  const unnamed: Routing["unnamed"][number][] = [];
  const add = (route: Route, handover: Handover): void => {
    if (!isOwn(route) || known.some(({ name }) => name === route.name)) return;
    known.push(route);
    unnamed.push({ route, handover });
  };
  for (const wiring of wirings) {
    if (wiring === present) continue;
    for (const route of routesUnder(wiring, scene, routers))
      add(route, handoverOf(route, wiring, routing, isMarked(route)));
  }
  // The weights are the work of a strategy with a router, if any is known.
  const hasRouter = ({ routers }: Wiring): boolean => routers.length > 0;
  for (const wiring of [...wirings.filter(hasRouter), ...wirings.filter((each) => !hasRouter(each))]) {
    for (const route of routesFound(wiring, scene, known))
      add(
        route,
        (hasRouter(wiring) || !wirings.some(hasRouter)) &&
          isMarked(route) &&
          !inherited?.has(route.object?.metadata.uid)
          ? handoverOf(route, wiring, routing, true)
          : "released",
      );
  }
  return { ...routing, firstWeights, homes: homesAfter(routing, { named, unnamed }), named, unnamed };
}

export function routingOf(scene: Scene, deleted: boolean, routers: readonly Router[], memory: Memory): Routing {
  const { followed, earlier } = memory;
  const strategy = deleted ? undefined : field(scene.rollout, "spec", "strategy");
  const same = earlier !== undefined && earlier.present.strategy === strategy && earlier.followed === followed;
  const present = same ? earlier.present : strategy === undefined ? UNWIRED : wiringOf(strategy);
  const wirings = same ? earlier.wirings : [present, ...followed.filter(({ key }) => key !== present.key)];
  const firstWeights = earlier?.firstWeights ?? new Map<string, string>();
  const past = { present, wirings, followed, firstWeights, homes: earlier?.homes ?? new Set<string>() };
  // A user's router may read anything, and has no way to be given back once the Rollout is gone.
  if (routers.length > 0 && !deleted) return read({ ...past, sources: scene.objects }, scene, routers, memory);
  const sources = scene.objects.filter(({ kind }) => !BUSY_KINDS.has(kind));
  const unchanged =
    same && sources.length === earlier.sources.length && sources.every((each, at) => each === earlier.sources[at]);
  return unchanged ? earlier : read({ ...past, sources }, { ...scene, objects: sources }, [], memory);
}

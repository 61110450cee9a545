import type { Edit } from "../../actions/edit.ts";
import { find } from "../../cluster/snapshot.ts";
import type { ObjectRef } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import { notFound, type Problem } from "../../resources/problem.ts";
import type { TrafficRouting } from "../../resources/traffic-routing.ts";
import type {
  ArmWeight,
  InternalRouter,
  LiveWeights,
  RouterContext,
  RouterSettings,
  RouterState,
  Weights,
} from "../router.ts";
import { armPort } from "../shared/arm-port.ts";
import { armsOn, claimFields, claimWeights, routesOn, withFreeNames } from "../shared/claim.ts";
import { annotation, type Json } from "../shared/fields.ts";
import { backendOf, INGRESS, lacksBackend, pathsOf, rulesOf } from "../shared/ingress.ts";
import { type HeaderRoute, headerRoutesIn } from "../shared/managed.ts";
import { servedRef } from "../shared/names.ts";
import { describe, invalid, together } from "../shared/problems.ts";
import { bothServices, distinct, type Listed, listed, oneSpelling, totalAtMost } from "../shared/settings.ts";
import { allToStable, byService, inOrder } from "../shared/split.ts";
import { readOwnSplit } from "../shared/weighted.ts";
import { type Field, setFields } from "../shared/writes.ts";
import {
  ACTIONS,
  CONDITIONS,
  type Forward,
  forwardFields,
  isActionPath,
  ownedKeys,
  ownedKeysFields,
  ownersOf,
  pathFields,
  readForward,
  USE_ANNOTATION,
} from "./annotations.ts";

type Config = NonNullable<TrafficRouting["alb"]>;
type Context = RouterContext<Config>;

const WEIGHT_MAX = 999;
const STICKY_SECONDS_MAX = 604_800;

function rootOf({ config, stableService }: RouterSettings<Config>): string {
  return config.rootService || stableService;
}

function keyOf({ config }: RouterSettings<Config>, type: string, name: string): string {
  return `${config.annotationPrefix || "alb.ingress.kubernetes.io"}${type}${name}`;
}

function refsOf(context: Context): readonly Listed<ObjectRef>[] {
  const names = distinct(listed<string>(context, "ingress", "ingresses"), ({ value }) => value);
  return names.map(({ value, path }) => ({ value: servedRef(context, INGRESS, value), path }));
}

function ingressesOf(context: Context): KubeObject[] {
  return refsOf(context).flatMap(({ value }) => find(context.snapshot, value) ?? []);
}

function validate(settings: RouterSettings<Config>): Problem[] {
  const { path, pingPong, managedRoutes } = settings;
  const { rootService, stickinessConfig: sticky } = settings.config;
  const problems = [
    ...bothServices(settings),
    ...oneSpelling(settings, "ingress", "ingresses"),
    ...totalAtMost(settings, WEIGHT_MAX),
  ];
  if (pingPong && !rootService) {
    problems.push({ path: [...path, "rootService"], message: "required with pingPong: name the Ingress's backend" });
  }
  if (sticky?.enabled && (sticky.durationSeconds < 1 || sticky.durationSeconds > STICKY_SECONDS_MAX)) {
    const message = `write a number from 1 to ${STICKY_SECONDS_MAX}, which is 7 days`;
    problems.push({ path: [...path, "stickinessConfig", "durationSeconds"], message });
  }
  if (managedRoutes.includes(rootOf(settings))) {
    problems.push({
      path,
      message: `"${rootOf(settings)}" is also in managedRoutes: give the header route another name`,
    });
  }
  return problems;
}

function forwardTo(context: Context, destinations: readonly ArmWeight[]): Forward {
  const { servicePort, stickinessConfig } = context.config;
  const groups = destinations.map(({ service, weight }) => {
    const isArm = service !== context.stableService && service !== context.canaryService;
    return { service, weight, port: String(isArm ? armPort(context, service, servicePort) : servicePort) };
  });
  return { groups, stickySeconds: stickinessConfig?.enabled ? stickinessConfig.durationSeconds : undefined };
}

function managedIn(context: Context, ingress: KubeObject): string[] {
  const names = routesOn(context, ingress);
  if (names.length === 0) return [];
  return rulesOf(ingress)
    .flatMap(pathsOf)
    .filter((path) => isActionPath(path, names))
    .map(backendOf);
}

function rootKeyOf(context: Context): string {
  return keyOf(context, ACTIONS, rootOf(context));
}

function splitIn(context: Context, ingress: KubeObject, key: string): LiveWeights {
  const groups = readForward(ingress, key)?.groups;
  if (!groups) return allToStable(context.totalWeight);
  const dialect = { ...byService(context, "service", 1), arms: armsOn(context, ingress) };
  return readOwnSplit(context, ingress, dialect, groups);
}

/** The root's action, and a former root's until it is back on stable, as it would keep its canary weight for ever. */
function weighedKeys(context: Context, ingress: KubeObject): string[] {
  const root = rootKeyOf(context);
  const owned = ownedKeys(ingress, context.rollout.metadata.name);
  const former = owned.filter((key) => {
    const isHeaderRoute = key.includes(CONDITIONS) || owned.includes(key.replace(ACTIONS, CONDITIONS));
    if (key === root || isHeaderRoute) return false;
    const { canary, arms } = splitIn(context, ingress, key);
    return canary > 0 || arms.length > 0;
  });
  return [root, ...former];
}

function readIngress(context: Context, { value: ref, path }: Listed<ObjectRef>): RouterState {
  const ingress = find(context.snapshot, ref);
  if (!ingress) return invalid(notFound(path, ref));
  const key = rootKeyOf(context);
  const rivals = ownersOf(ingress)
    .filter((owner) => owner !== context.rollout.metadata.name && ownedKeys(ingress, owner).includes(key))
    .map((owner) => ({
      path,
      message: `${key} on ${describe(ingress)} is managed by Rollout "${owner}": use another rootService`,
    }));
  return {
    splits: weighedKeys(context, ingress).map((weighed) => splitIn(context, ingress, weighed)),
    managedRoutes: managedIn(context, ingress),
    problems: [...lacksBackend(path, ingress, rootOf(context)), ...rivals],
  };
}

function owning(context: Context, ingress: KubeObject, added: readonly string[], removed: readonly string[]): Field[] {
  const { name } = context.rollout.metadata;
  const kept = ownedKeys(ingress, name).filter((key) => !removed.includes(key));
  return ownedKeysFields(ingress, name, [...new Set([...kept, ...added])]);
}

function weigh(context: Context, ingress: KubeObject, weights: Weights): Edit[] {
  const forward = forwardTo(context, inOrder(context, weights));
  return setFields(ingress, [
    ...weighedKeys(context, ingress).flatMap((key) => forwardFields(ingress, key, forward)),
    ...owning(context, ingress, [rootKeyOf(context)], []),
    ...claimWeights(context, ingress, weights),
  ]);
}

/** A request must have every header, each with any one of the values given for it. */
function conditionsOf({ match }: HeaderRoute): Json[] {
  return [...new Set(match.map(({ headerName }) => headerName))].map((httpHeaderName) => {
    const values = match
      .filter(({ headerName }) => headerName === httpHeaderName)
      .map(({ headerValue }) => headerValue.exact);
    return { field: "http-header", httpHeaderConfig: { httpHeaderName, values } };
  });
}

function setHeaderRoutes(context: Context, ingress: KubeObject, routes: readonly HeaderRoute[]): Edit[] {
  const names = routes.map(({ name }) => name);
  const known = [...routesOn(context, ingress), ...names];
  if (known.length === 0) return [];
  const keysOf = (name: string): string[] => [keyOf(context, ACTIONS, name), keyOf(context, CONDITIONS, name)];
  const removed = known.filter((name) => !names.includes(name)).flatMap(keysOf);
  const toCanary = forwardTo(context, [{ service: context.canaryService, weight: 100 }]);
  // The controller ranks paths by type and length before order, so only a twin of the root's path gets ahead of it.
  const twinsOf = (path: Json): Json[] =>
    names.map((name) => ({ ...path, backend: { service: { name, port: { name: USE_ANNOTATION } } } }));
  const replace = (path: Json): Json[] => {
    if (isActionPath(path, known)) return [];
    return backendOf(path) === rootOf(context) ? [...twinsOf(path), path] : [path];
  };
  const written = routes.flatMap((route): Field[] => [
    ...forwardFields(ingress, keyOf(context, ACTIONS, route.name), toCanary),
    [annotation(keyOf(context, CONDITIONS, route.name)), JSON.stringify(conditionsOf(route))],
  ]);
  const isOwner = names.length > 0 || ownersOf(ingress).includes(context.rollout.metadata.name);
  return setFields(ingress, [
    ...removed.map((key): Field => [annotation(key), undefined]),
    ...written,
    ...pathFields(ingress, replace),
    ...(isOwner ? owning(context, ingress, names.flatMap(keysOf), removed) : []),
    ...claimFields(context, ingress, { routes: names }),
  ]);
}

/** Writes the forward action of an Ingress's root backend, for the AWS Load Balancer Controller. */
export const alb: InternalRouter<Config> = {
  name: "alb",
  supports: { arms: true, headerRoutes: ["exact"], pingPong: true },
  prefersPingPong: true,
  validate,
  needs: (context) => refsOf(context).map(({ value }) => value),
  read: (context) => together(refsOf(context).map((ref) => readIngress(context, ref))),
  setWeights: (context, weights) => ingressesOf(context).flatMap((ingress) => weigh(context, ingress, weights)),
  setManagedRoutes: (context, routes) =>
    ingressesOf(context).flatMap((ingress) =>
      setHeaderRoutes(context, ingress, withFreeNames(context, ingress, headerRoutesIn(routes))),
    ),
  eventReason: () => "PatchingALBIngress",
};

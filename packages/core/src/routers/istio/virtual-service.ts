import { KINDS, namespaceOf, type ObjectRef, refTo } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import type { Problem } from "../../resources/problem.ts";
import type { ArmWeight } from "../router.ts";
import { armPort, servesAlike } from "../shared/arm-port.ts";
import { armsOn, ourClaim, routesOn } from "../shared/claim.ts";
import { at, itemsAt, type Json, listAt, type Path, recordAt, textAt } from "../shared/fields.ts";
import { describe } from "../shared/problems.ts";
import type { Listed } from "../shared/settings.ts";
import { SIDES } from "../shared/side.ts";
import { type Dialect, destinationOf, lackedSides, type Split, weightOr, withoutNamesakes } from "../shared/split.ts";
import { type Weighted, weightedIn, withFormerRoutes } from "../shared/weighted.ts";
import { type Context, type RouteSelection, ruleOf, selectionsIn } from "./config.ts";

/** A subset sees only the pods behind its host, which an arm that changes a label of the pods may have left. */
function armsRelabel({ rollout }: Context): boolean {
  const labels = { ...rollout.spec.selector?.matchLabels, ...rollout.spec.template?.metadata?.labels };
  return (rollout.spec.strategy.canary?.steps ?? [])
    .flatMap((step) => step.experiment?.templates ?? [])
    .flatMap((template) => (template.weight ? Object.entries(template.metadata?.labels ?? {}) : []))
    .some(([key, value]) => Object.hasOwn(labels, key) && labels[key] !== value);
}

export function isSubsetArm(context: Context, arm: ArmWeight): boolean {
  return context.config.destinationRule !== undefined && arm.hash !== undefined && !armsRelabel(context);
}

/** The Service that the rule divides into subsets, if an arm's own Service could ever stand in for it. */
export function replaceableHost(context: Context): ObjectRef[] {
  const rule = ruleOf(context);
  // This is asked of an invalid spec too.
  const hasArms = itemsAt(context.rollout, "spec", "strategy", "canary", "steps").some((step) =>
    at(step, "experiment"),
  );
  // Another Service is outside the rule's traffic policy.
  if (!rule || !hasArms || at(rule, "spec", "trafficPolicy") !== undefined) return [];
  const [name, namespace] = qualified(textAt(rule, "spec", "host"), rule).split(".");
  return name && namespace === context.namespace ? [refTo(KINDS.service, namespace, name)] : [];
}

function armLike(context: Context, stable: Json, arm: ArmWeight): Json {
  const destination = recordAt(stable, "destination");
  const standsIn = replaceableHost(context).some(({ name }) => servesAlike(context, arm.service, name));
  if (isSubsetArm(context, arm) && !standsIn) return { destination: { ...destination, subset: arm.service } };
  // Stable's domain is kept, as a short name would be looked up in the VirtualService's namespace.
  const host = textAt(destination, "host").replace(/^[^.]*/, () => arm.service);
  const port = at(destination, "port", "number");
  return {
    destination: { host, ...(port !== undefined && { port: { number: armPort(context, arm.service, port) } }) },
  };
}

/** `service.namespace`. A short name is looked up beside the object that has it. */
function qualified(host: string, object: KubeObject): string {
  const [service, namespace = namespaceOf(object)] = host.split(".");
  return `${service}.${namespace}`;
}

/** Whether a destination is a subset of another host than the DestinationRule's, or a Service of another namespace. */
function isElsewhere(context: Context, object: KubeObject, { destination }: Json): boolean {
  const host = qualified(textAt(destination, "host"), object);
  const rule = ruleOf(context);
  if (rule && at(destination, "subset")) return host !== qualified(textAt(rule, "spec", "host"), rule);
  return !host.endsWith(`.${context.namespace}`);
}

function dialectOf(context: Context, object: KubeObject): Dialect {
  const subsets = context.config.destinationRule;
  const hostOf = (destination: unknown): string => {
    const host = textAt(destination, "host").split(".", 1)[0] ?? "";
    // A host that merely has a subset's name does not lead to that subset.
    const isMistakable = SIDES.some(
      (side) => host === subsets?.[`${side}SubsetName`] && host !== context[`${side}Service`],
    );
    return isMistakable ? `/${host}` : host;
  };
  const dialect: Dialect = {
    stable: subsets?.stableSubsetName ?? context.stableService,
    canary: subsets?.canarySubsetName ?? context.canaryService,
    arms: armsOn(context, object),
    nameOf: ({ destination }) => (subsets && textAt(destination, "subset")) || hostOf(destination),
    weightOf: ({ weight }) => weightOr(0, weight),
    armLike: (stable, arm) => armLike(context, stable, arm),
  };
  const destinations = allRoutesOf(object).flatMap((route) => itemsAt(route, "route"));
  return withoutNamesakes(dialect, destinations, (one) => isElsewhere(context, object, one));
}

/** A route may have a name from `managedRoutes` and yet be another Rollout's, or the user's: it leads to neither side. */
export function foreignRouteNames(context: Context, object: KubeObject): string[] {
  const claimed = ourClaim(context, object)?.routes ?? [];
  const unclaimed = routesOn(context, object).filter((name) => !claimed.includes(name));
  const namesakes = itemsAt(object, "spec", "http").filter((route) => unclaimed.includes(textAt(route, "name")));
  if (namesakes.length === 0) return [];
  const dialect = dialectOf(context, object);
  const isOurs = (route: Json): boolean =>
    [...itemsAt(route, "route"), { destination: route.mirror }].some((one) =>
      [dialect.stable, dialect.canary].includes(dialect.nameOf(one)),
    );
  return namesakes.filter((route) => !isOurs(route)).map((route) => textAt(route, "name"));
}

export function ownRouteNames(context: Context, object: KubeObject): string[] {
  const foreign = foreignRouteNames(context, object);
  return routesOn(context, object).filter((name) => !foreign.includes(name));
}

function sameSet(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.every((item) => b.includes(item)) && b.every((item) => a.includes(item));
}

/** A TLS or TCP route is known by its port and its set of SNI hosts. */
function listensAs(route: Json, { port = 0, sniHosts = [] }: { port?: number; sniHosts?: readonly string[] }): boolean {
  const matches = itemsAt(route, "match");
  const hosts = matches.flatMap((match) => listAt(match, "sniHosts"));
  const hasPort = matches.length === 0 ? port === 0 : matches.every((match) => (match.port ?? 0) === port);
  return hasPort && sameSet(hosts, sniHosts);
}

const PROTOCOLS = [
  { protocol: "http", field: "routes" },
  { protocol: "tls", field: "tlsRoutes" },
  { protocol: "tcp", field: "tcpRoutes" },
] as const;

function allRoutesOf(object: KubeObject): Json[] {
  return PROTOCOLS.flatMap(({ protocol }) => itemsAt(object, "spec", protocol));
}

function splitsOf(object: KubeObject, protocol: string, selects: (route: Json) => boolean): Split[] {
  return itemsAt(object, "spec", protocol).flatMap((route, index) =>
    selects(route) ? { path: ["spec", protocol, index, "route"], destinations: itemsAt(route, "route") } : [],
  );
}

function select(
  object: KubeObject,
  { value, path }: Listed<RouteSelection>,
  isManaged: (route: Json) => boolean,
  problems: Problem[],
): Listed<Split>[] {
  const report = (where: Path, text: string): void =>
    void problems.push({ path: where, message: `${describe(object)} ${text}` });
  return PROTOCOLS.flatMap(({ protocol, field }) => {
    // As in Argo, a list for a protocol that the object does not route is passed over: no traffic escapes by it.
    if (itemsAt(object, "spec", protocol).length === 0 && allRoutesOf(object).length > 0) return [];
    const wanted = value[field] ?? [];
    if (wanted.length === 0) {
      const all = splitsOf(object, protocol, (route) => protocol !== "http" || !isManaged(route));
      if (all.length > 1) report(path, `has ${all.length} ${protocol} routes: list those to weigh in ${field}`);
      return all.length === 1 ? all.map((split) => ({ value: split, path })) : [];
    }
    return wanted.flatMap((entry, index) => {
      const where = [...path, field, index];
      const found =
        typeof entry === "string"
          ? splitsOf(object, protocol, (route) => route.name === entry).slice(0, 1)
          : splitsOf(object, protocol, (route) => listensAs(route, entry));
      if (found.length === 0)
        report(where, `has no ${protocol} route ${JSON.stringify(entry)}: add it, or correct this`);
      return found.map((split) => ({ value: split, path: where }));
    });
  });
}

/** The selected routes, HTTP first, and then our mirror routes, which repeat their weights. */
function selectRoutes(context: Context, object: KubeObject): Weighted {
  const dialect = dialectOf(context, object);
  const managed = ownRouteNames(context, object);
  const isManaged = (route: Json): boolean => managed.includes(textAt(route, "name"));
  const problems: Problem[] = [];
  const selections = selectionsIn(context, object);
  const selected = selections.flatMap((selection) => select(object, selection, isManaged, problems));
  if (selections[0] && selected.length === 0 && problems.length === 0) {
    problems.push({
      path: [...selections[0].path, "name"],
      message: `${describe(object)} has no http, tls or tcp route: add one`,
    });
  }
  const placed = selected.map(({ value: split, path }) => ({
    split,
    path,
    place: `${split.path[1]}[${split.path[2]}] of ${describe(object)}`,
  }));
  const weighted = weightedIn(object, dialect, placed, problems);
  const mirrors = splitsOf(object, "http", isManaged).filter(
    ({ destinations }) => lackedSides(dialect, destinations).length === 0,
  );
  return { ...weighted, splits: [...weighted.splits, ...mirrors] };
}

export function weightedRoutesOf(context: Context, object: KubeObject): Weighted {
  return withFormerRoutes(context, object, selectRoutes);
}

/** A weighted HTTP route of the user's, of which header and mirror routes are copies. */
export interface Source {
  readonly route: Json;
  readonly canary: Json;
}

export function sourcesIn(context: Context, object: KubeObject): Source[] {
  const { dialect, splits } = selectRoutes(context, object);
  const managed = ownRouteNames(context, object);
  return itemsAt(object, "spec", "http").flatMap((route, index) => {
    const split = splits.find(({ path }) => path[1] === "http" && path[2] === index);
    const canary = split && destinationOf(dialect, split.destinations, dialect.canary);
    return canary && !managed.includes(textAt(route, "name")) ? { route, canary } : [];
  });
}

/** Whether any route, selected or not, still sends or mirrors to a subset. */
export function routesToSubset(object: KubeObject, subset: string): boolean {
  return allRoutesOf(object).some(
    (route) =>
      at(route, "mirror", "subset") === subset ||
      [...itemsAt(route, "route"), ...itemsAt(route, "mirrors")].some(
        (entry) => at(entry, "destination", "subset") === subset,
      ),
  );
}

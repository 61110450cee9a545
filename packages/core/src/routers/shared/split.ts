// The arithmetic of a list of weighted destinations, which most routers have in some spelling.
import type { ArmWeight, LiveWeights, RouterContext, Weights } from "../router.ts";
import type { Json, Path } from "./fields.ts";
import { SIDES, type Side } from "./side.ts";
import type { Field } from "./writes.ts";

/** How one router spells a list of destinations, each with a `weight`. */
export interface Dialect {
  /** What `nameOf` gives for the two sides. */
  readonly stable: string;
  readonly canary: string;
  /** The destinations that are experiment arms. Any other is somebody else's. */
  readonly arms: readonly string[];
  /** The destinations that were a side until the Rollout named another. */
  readonly former?: ReadonlyMap<string, Side>;
  nameOf(destination: Json): string;
  /** The weight that the data plane uses, defaults included. */
  weightOf(destination: Json): number;
  /** A new destination for an arm, given stable's. */
  armLike?(stable: Json, arm: ArmWeight): Json;
}

/** A list of destinations, and where it stands in its object. */
export interface Split {
  readonly path: Path;
  readonly destinations: readonly Json[];
}

export function allToStable(totalWeight: number): Weights {
  return { stable: totalWeight, canary: 0, arms: [] };
}

export function weightOr(fallback: number, weight: unknown): number {
  return typeof weight === "number" && Number.isFinite(weight) ? Math.max(0, weight) : fallback;
}

/** `part` of `sum` on another scale. Whatever gets any traffic stays above 0, so that it keeps its pods. */
export function rescale(part: number, sum: number, totalWeight: number): number {
  return part > 0 ? Math.max(1, Math.round((part / sum) * totalWeight)) : 0;
}

/** For a router whose destinations name the stable and canary Services. */
export function byService(context: RouterContext, nameKey: string, absentWeight: number): Dialect {
  return {
    stable: context.stableService,
    canary: context.canaryService,
    arms: [],
    nameOf: (destination) => (typeof destination[nameKey] === "string" ? destination[nameKey] : ""),
    weightOf: (destination) => weightOr(absentWeight, destination.weight),
  };
}

export function withFormerSides(dialect: Dialect, earlier: readonly Record<Side, string>[]): Dialect {
  const former = earlier
    .flatMap((names) => SIDES.map((side) => [names[side], side] as const))
    .filter(([name]) => name !== dialect.stable && name !== dialect.canary);
  return former.length > 0 ? { ...dialect, former: new Map(former) } : dialect;
}

/**
 * An object may lead both to our Service and to one of the same name in another namespace, which is somebody else's.
 * A name that it only has elsewhere still counts as ours: that Service may pass its traffic on to the Rollout's.
 */
export function withoutNamesakes(
  dialect: Dialect,
  destinations: readonly Json[],
  isElsewhere: (destination: Json) => boolean,
): Dialect {
  if (!destinations.some(isElsewhere)) return dialect;
  const here = new Set(destinations.filter((one) => !isElsewhere(one)).map(dialect.nameOf));
  const isNamesake = (one: Json): boolean => isElsewhere(one) && here.has(dialect.nameOf(one));
  return { ...dialect, nameOf: (one) => (isNamesake(one) ? "/" : "") + dialect.nameOf(one) };
}

/** For a destination with an optional `kind` and `namespace`, in an object of the namespace `within`. */
export function isNoLocalService(context: RouterContext, within: string, { kind, namespace }: Json): boolean {
  return (kind || "Service") !== "Service" || (namespace || within) !== context.namespace;
}

export function destinationOf(dialect: Dialect, destinations: readonly Json[], name: string): Json | undefined {
  return destinations.find((destination) => dialect.nameOf(destination) === name);
}

export function lackedSides(dialect: Dialect, destinations: readonly Json[]): string[] {
  return [dialect.stable, dialect.canary].filter((name) => !destinationOf(dialect, destinations, name));
}

export function readSplit(dialect: Dialect, destinations: readonly Json[], totalWeight: number): LiveWeights {
  const byName = new Map<string, number>();
  const replaced: Side[] = [];
  let sum = 0;
  for (const destination of destinations) {
    const formerSide = dialect.former?.get(dialect.nameOf(destination));
    const name = formerSide ? dialect[formerSide] : dialect.nameOf(destination);
    const weight = dialect.weightOf(destination);
    if (formerSide && weight > 0) replaced.push(formerSide);
    byName.set(name, (byName.get(name) ?? 0) + weight);
    sum += weight;
  }
  const isOurs = (name: string): boolean => [dialect.stable, dialect.canary].includes(name) || isArm(dialect, name);
  const foreign = [...byName].reduce((all, [name, weight]) => (isOurs(name) ? all : all + weight), 0);
  // Weights that stand beside others' are read on the scale on which `allot` writes them, or each write would shrink them.
  const scale = foreign < totalWeight ? sum : sum - foreign;
  const share = (name: string): number => rescale(byName.get(name) ?? 0, scale, totalWeight);
  const arms = [...byName.keys()].filter((name) => isArm(dialect, name));
  return {
    stable: share(dialect.stable),
    canary: share(dialect.canary),
    arms: arms.map((service) => ({ service, weight: share(service) })),
    ...(replaced.length > 0 && { replaced }),
  };
}

/** For a router that keeps the canary's weight in an object of its own, which leads to these Services. */
export function replacedCanary(
  { canaryService }: RouterContext,
  backends: readonly (string | undefined)[],
): Pick<LiveWeights, "replaced"> {
  // Argo copies other Services' paths along with the canary's.
  return backends.length > 0 && !backends.includes(canaryService) ? { replaced: ["canary"] } : {};
}

function isArm(dialect: Dialect, name: string): boolean {
  return name !== dialect.stable && name !== dialect.canary && dialect.arms.includes(name);
}

/** Others' destinations keep their weight, which comes out of stable's first, then the canary's, then the arms'. */
function allot(dialect: Dialect, destinations: readonly Json[], weights: Weights, total: number): Map<string, number> {
  const replaced = [...(dialect.former?.keys() ?? [])].map((service) => ({ service, weight: 0 }));
  const wanted = [...replaced, ...weights.arms, { service: dialect.canary, weight: weights.canary }];
  let foreign = 0;
  for (const destination of destinations) {
    const name = dialect.nameOf(destination);
    const isOurs = name === dialect.stable || isArm(dialect, name) || wanted.some(({ service }) => service === name);
    if (!isOurs) foreign += dialect.weightOf(destination);
  }
  // If they would leave nothing, their weights are on a scale of their own, and ours stand beside them.
  let left = foreign < total ? total - foreign : total;
  const allotted = new Map<string, number>();
  for (const { service, weight } of wanted) {
    allotted.set(service, Math.min(weight, left));
    left -= Math.min(weight, left);
  }
  return allotted.set(dialect.stable, left);
}

/** The fields that give a split these weights, adding and removing arms. */
export function splitFields(dialect: Dialect, { path, destinations }: Split, weights: Weights, total: number): Field[] {
  const { armLike } = dialect;
  const allotted = allot(dialect, destinations, weights, total);
  const kept = destinations.filter((one) => allotted.has(dialect.nameOf(one)) || !isArm(dialect, dialect.nameOf(one)));
  const stable = destinationOf(dialect, destinations, dialect.stable) ?? {};
  const added = weights.arms
    .filter((arm) => !destinationOf(dialect, destinations, arm.service))
    .flatMap((arm) => (armLike ? [armLike(stable, arm)] : []));
  const weighed = [...kept, ...added].map((destination) => {
    const name = dialect.nameOf(destination);
    const weight = allotted.get(name);
    if (weight === undefined) return destination;
    // A side that is listed twice still gets its weight once.
    allotted.set(name, 0);
    return dialect.weightOf(destination) === weight ? destination : { ...destination, weight };
  });
  if (kept.length < destinations.length || added.length > 0) return [[path, weighed]];
  return weighed.flatMap((one, index): Field[] =>
    one === destinations[index] ? [] : [[[...path, index, "weight"], one.weight]],
  );
}

/** Every destination of a split that is wholly ours, in Argo's order. */
export function inOrder(context: RouterContext, weights: Weights): readonly ArmWeight[] {
  return [
    { service: context.canaryService, weight: weights.canary },
    ...weights.arms,
    { service: context.stableService, weight: weights.stable },
  ];
}

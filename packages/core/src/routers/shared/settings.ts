import type { Problem } from "../../resources/problem.ts";
import type { RouterSettings } from "../router.ts";
import { type Json, listAt, type Path } from "./fields.ts";

export const CANARY_PATH: Path = ["spec", "strategy", "canary"];
export const ROUTING_PATH: Path = [...CANARY_PATH, "trafficRouting"];
export const TOTAL_PATH: Path = [...ROUTING_PATH, "maxTrafficWeight"];

export function routerNameIn({ path }: RouterSettings): string {
  return String(path.at(-1));
}

/** A name or entry in a router's settings, and where it stands in the Rollout. */
export interface Listed<T> {
  readonly value: T;
  readonly path: Path;
}

/** The entries of a setting that has a singular and a plural spelling. */
export function listed<T>({ path, config }: RouterSettings, singular: string, plural: string): Listed<T>[] {
  const { [singular]: one, [plural]: many = [] } = config as Json;
  const entries = (many as readonly T[]).map((value, index) => ({ value, path: [...path, plural, index] }));
  return one ? [{ value: one as T, path: [...path, singular] }, ...entries] : entries;
}

/** Keeps the first of each object, as a pass may write an object only once. */
export function distinct<T>(entries: readonly T[], keyOf: (entry: T) => string): readonly T[] {
  return entries.length < 2
    ? entries
    : entries.filter((one, i) => entries.findIndex((e) => keyOf(e) === keyOf(one)) === i);
}

export function oneSpelling(settings: RouterSettings, singular: string, plural: string): Problem[] {
  const { path, config } = settings;
  const { [singular]: one, [plural]: many } = config as Json;
  // A chart often renders the unused spelling as an empty list.
  const hasMany = listAt(many).length > 0;
  if (!one && !hasMany) return [{ path, message: `set ${singular} or ${plural}` }];
  return one && hasMany ? [{ path, message: `set ${singular} or ${plural}, not both` }] : [];
}

export function bothServices(settings: RouterSettings): Problem[] {
  if (settings.pingPong) return [];
  return (["stableService", "canaryService"] as const)
    .filter((field) => settings[field] === "")
    .map((field) => ({
      path: [...CANARY_PATH, field],
      message: `name a Service here: the ${routerNameIn(settings)} router divides traffic between two Services`,
    }));
}

export function totalAtMost(settings: RouterSettings, max: number): Problem[] {
  if (settings.totalWeight <= max) return [];
  return [
    { path: TOTAL_PATH, message: `the ${routerNameIn(settings)} router takes no weight above ${max}: lower this` },
  ];
}

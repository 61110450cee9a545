import { compareText } from "../../support/json.ts";
import { toBytes } from "./bytes.ts";
import { fail } from "./error.ts";
import type { Budget } from "./limits.ts";

/** An int is a bigint and a float a number. A map is a Map, so no expression can reach a prototype. */
export type Value = null | boolean | bigint | number | string | List | Dictionary | Time | Duration;
export type List = readonly Value[];
/** Its keys are strings, unless it is an `AnyKeyMap`. */
export type Dictionary = ReadonlyMap<Value, Value>;

export class Duration {
  readonly ns: bigint;

  constructor(ns: bigint) {
    this.ns = toInt64(ns);
  }
}

export class Time {
  /** Since the epoch. */
  readonly ns: bigint;
  readonly offsetSeconds: number;

  constructor(ns: bigint, offsetSeconds = 0) {
    this.ns = ns;
    this.offsetSeconds = offsetSeconds;
  }
}

/** What `groupBy` and `fromPairs` make. */
export class AnyKeyMap extends Map<Value, Value> {
  /** What a key that is not there gives. */
  absent: Value = null;
}

/** Go's nil slice: an empty list that also equals nil. */
export const NIL_LIST: List = Object.freeze([]);

/** An empty list of a result that stands for a lack of data. It can be counted, but nothing follows from its items. */
export const NO_DATA: List = Object.freeze([]);

export function demandData(value: Value | undefined): void {
  if (value === NO_DATA) fail("the query found no data; say what that means, as in len(list) > 0 && all(list, …)");
}

export function isNil(value: Value): boolean {
  return value === null || value === NIL_LIST;
}

export function isList(value: Value): value is List {
  return Array.isArray(value);
}

export function isMap(value: Value): value is Dictionary {
  return value instanceof Map;
}

export function isNumber(value: Value): value is number | bigint {
  return typeof value === "number" || typeof value === "bigint";
}

/** As the function `type` names it. */
export function typeOf(value: Value): string {
  if (value === null) return "nil";
  if (isList(value)) return "array";
  if (isMap(value)) return "map";
  if (typeof value === "object") return value instanceof Time ? "time.Time" : "time.Duration";
  if (typeof value === "string") return "string";
  return typeof value === "boolean" ? "bool" : typeof value === "bigint" ? "int" : "float";
}

export function toInt64(value: bigint): bigint {
  return BigInt.asIntN(64, value);
}

export function mismatch(wanted: string, value: Value | undefined): never {
  return fail(`expected ${wanted}, but got ${typeOf(value ?? null)}`);
}

export function asBool(value: Value | undefined): boolean {
  return typeof value === "boolean" ? value : mismatch("bool", value);
}

export function asString(value: Value | undefined): string {
  return typeof value === "string" ? value : mismatch("string", value);
}

export function asList(value: Value = null): List {
  return isList(value) ? value : mismatch("array", value);
}

export function asMap(value: Value = null): Dictionary {
  return isMap(value) ? value : mismatch("map", value);
}

export function asFloat(value: Value = null): number {
  return isNumber(value) ? Number(value) : mismatch("a number", value);
}

/** Cuts a fraction off. What does not fit, NaN too, becomes the least int, as in Go on amd64. */
export function asInt(value: Value | undefined): bigint {
  if (typeof value === "bigint") return value;
  const float = asFloat(value);
  return Math.abs(float) < 2 ** 63 ? BigInt(Math.trunc(float)) : -(2n ** 63n);
}

export function asKey(map: Dictionary, key: Value): Value {
  if (!(map instanceof AnyKeyMap)) return asString(key ?? "");
  return typeof key === "object" && key !== null ? mismatch("a key", key) : key;
}

/** Even an empty one takes the memory of many numbers. */
export const STEPS_PER_MAP = 4;

/** Keys are sorted, so that the order in which they were written changes no answer. */
export function fromJson(json: unknown, budget: Budget, empty?: List, depth = 0): Value {
  budget.visit(depth);
  if (typeof json === "string") return toBytes(json);
  if (typeof json === "number" || typeof json === "boolean") return json;
  if (typeof json === "bigint") return toInt64(json);
  if (typeof json !== "object" || json === null) return null;
  if (json instanceof Date) return new Time(BigInt(json.getTime() || 0) * 1_000_000n);
  const inner = (item: unknown): Value => fromJson(item, budget, empty, depth + 1);
  if (Array.isArray(json)) return (json.length === 0 && empty) || Array.from(json, inner);
  budget.spend(STEPS_PER_MAP);
  const entries = Object.entries(json).map(([key, item]) => [toBytes(key), inner(item)] as const);
  return new Map(entries.sort(([a], [b]) => compareText(a, b)));
}

// Go's values, with their types: a template can print a type, and fails where one does not fit.
import { type Budget, compareText, failExpression as fail, GoTime, toBytes } from "@rollstate/core/internal";

/** A string holds one character for each byte of its UTF-8, and a number is a float64. */
export type Value = null | boolean | number | string | Integer | List | Dict | Instant | Func;
/** What a missing key gives. Unlike nil, it has fields, which are all missing too. */
export type Missing = undefined;

export type IntegerType = "int" | "int64" | "uint8" | "time.Duration" | "time.Month" | "time.Weekday";

export class Integer {
  readonly value: bigint;
  readonly type: IntegerType;

  constructor(value: bigint | number, type: IntegerType = "int") {
    this.value = BigInt.asIntN(64, BigInt(value));
    this.type = type;
  }
}

export const ANY = "interface {}";
export const BYTES = "[]uint8";

/** Its content may be given as a function, so that no template pays for the parts of a Rollout that it does not read. */
abstract class Collection<Content extends object> {
  #content: Content | (() => Content);
  readonly itemType: string;
  readonly isNil: boolean;

  constructor(content: Content | (() => Content), itemType = ANY, isNil = false) {
    this.#content = content;
    this.itemType = itemType;
    this.isNil = isNil;
  }

  get items(): Content {
    if (typeof this.#content === "function") this.#content = this.#content();
    return this.#content;
  }
}

export class List extends Collection<readonly Value[]> {}

/** Its keys are strings. Sprig's `set`, `unset` and `merge` change it in place. */
export class Dict extends Collection<Map<string, Value>> {
  sorted(budget: Budget): [string, Value][] {
    for (const key of this.items.keys()) budget.spend(2 + key.length / 16);
    return [...this.items].sort(([a], [b]) => compareText(a, b));
  }
}

export class Instant extends GoTime {
  /** Such as CET. Without one, the offset stands for it. */
  readonly zoneName: string | undefined;

  constructor({ ns, offsetSeconds }: GoTime, zoneName?: string) {
    super(ns, offsetSeconds);
    this.zoneName = zoneName;
  }
}

/** A function among the variables, for `call`. */
export class Func {
  readonly type: string;
  readonly call: (args: readonly Value[]) => Value;

  constructor(type: string, call: (args: readonly Value[]) => Value) {
    this.type = type;
    this.call = call;
  }
}

/** As `%T` prints it. */
export function typeOf(value: Value | Missing): string {
  if (value === null || value === undefined) return "<nil>";
  if (typeof value !== "object")
    return typeof value === "number" ? "float64" : typeof value === "string" ? "string" : "bool";
  if (value instanceof List) return `[]${value.itemType}`;
  if (value instanceof Dict) return `map[string]${value.itemType}`;
  return value instanceof Instant ? "time.Time" : value.type;
}

export function mismatch(wanted: string, value: Value | Missing): never {
  return fail(`expected ${wanted}, but got ${value === null || value === undefined ? "no value" : typeOf(value)}`);
}

export function isTrue(value: Value | Missing): boolean {
  if (value instanceof List) return value.items.length > 0;
  if (value instanceof Dict) return value.items.size > 0;
  if (value instanceof Integer) return value.value !== 0n;
  return Boolean(value) || Number.isNaN(value);
}

export function stringList(items: readonly string[]): List {
  return new List(items, "string");
}

export function byteList(bytes: string): List {
  return new List(() => Array.from(bytes, (byte) => new Integer(byte.charCodeAt(0), "uint8")), "uint8");
}

/** The string that a list of bytes spells, or undefined for any other value. */
export function bytesOf(value: Value, budget: Budget): string | undefined {
  if (!(value instanceof List) || value.itemType !== "uint8") return undefined;
  budget.spend(value.items.length);
  return value.items.map((byte) => String.fromCharCode(Number((byte as Integer).value))).join("");
}

export function fromJson(json: unknown): Value {
  if (typeof json === "string") return toBytes(json);
  if (typeof json === "number" || typeof json === "boolean") return json;
  if (typeof json === "bigint") return new Integer(json, "int64");
  if (typeof json !== "object" || json === null) return null;
  if (Array.isArray(json)) return new List(() => Array.from(json, fromJson));
  const present = (): [string, unknown][] => Object.entries(json).filter(([, item]) => item !== undefined);
  return new Dict(() => new Map(present().map(([key, item]) => [toBytes(key), fromJson(item)])));
}

export function deepEqual(a: Value, b: Value, budget: Budget, depth = 0): boolean {
  budget.visit(depth);
  if (typeof a === "string") budget.spendOnBytes(a.length);
  if (typeOf(a) !== typeOf(b)) return false;
  const same = (x: Value, y: Value | Missing): boolean => y !== undefined && deepEqual(x, y, budget, depth + 1);
  if (a instanceof Integer && b instanceof Integer) return a.value === b.value;
  if (a instanceof Instant && b instanceof Instant) return a.ns === b.ns && a.offsetSeconds === b.offsetSeconds;
  if (a instanceof List && b instanceof List)
    return a.isNil === b.isNil && a.items.length === b.items.length && a.items.every((x, i) => same(x, b.items[i]));
  if (a instanceof Dict && b instanceof Dict)
    return a.items.size === b.items.size && a.sorted(budget).every(([key, x]) => same(x, b.items.get(key)));
  return a === b;
}

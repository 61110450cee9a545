// Go gives a map's keys and values in a random order. Here they are sorted by key.
import { type Budget, failExpression as fail } from "@rollstate/core/internal";
import { Dict, isTrue, List, stringList, type Value } from "../value.ts";
import { type Context, convert, define, type Functions, type TemplateFunction, withMust } from "./define.ts";
import { toStringValue } from "./strings.ts";

function dict(pairs: readonly Value[], context: Context): Dict {
  const items = new Map<string, Value>();
  for (let at = 0; at < pairs.length; at += 2)
    items.set(toStringValue(pairs[at] ?? null, context), at + 1 < pairs.length ? (pairs[at + 1] ?? null) : "");
  return new Dict(items);
}

function copy(value: Value, budget: Budget, depth = 0): Value {
  budget.visit(depth);
  const inner = (item: Value): Value => copy(item, budget, depth + 1);
  if (value instanceof List) return new List(value.items.map(inner), value.itemType, value.isNil);
  if (!(value instanceof Dict)) return value;
  return new Dict(new Map(value.sorted(budget).map(([key, item]) => [key, inner(item)])), value.itemType);
}

function mergeInto(target: Dict, source: Dict, overwrites: boolean, budget: Budget, depth = 0): void {
  budget.visit(depth);
  for (const [key, value] of source.sorted(budget)) {
    const present = target.items.get(key);
    if (present instanceof Dict && value instanceof Dict) mergeInto(present, value, overwrites, budget, depth + 1);
    if (present instanceof Dict && value instanceof Dict && present.items.size > 0) continue;
    if (overwrites || (value !== null && !isTrue(present))) target.items.set(key, value);
  }
}

function merging(overwrites: boolean): TemplateFunction {
  return define(["dict", "...dict"], (given, sources, { budget }) => {
    const target = given.isNil ? new Dict(new Map()) : given;
    for (const source of sources) mergeInto(target, source, overwrites, budget);
    return target;
  });
}

/** Its arguments are the keys, a default, and the map. */
function dig(args: readonly Value[], context: Context): Value {
  if (args.length < 3) fail("it takes keys, a default and a map");
  let value = args.at(-1) ?? null;
  for (const key of args.slice(0, -2).map((each) => convert("string", each, context))) {
    const found = convert("dict", value, context).items.get(key);
    if (found === undefined) return args.at(-2) ?? null;
    value = found;
  }
  return value;
}

function filtering(keepsNamed: boolean): TemplateFunction {
  return define(["dict", "...string"], (from, keys, { budget }) => {
    const named = new Set(keys);
    return new Dict(new Map(from.sorted(budget).filter(([key]) => named.has(key) === keepsNamed)));
  });
}

export const DICTS: Functions = {
  dict: define(["...any"], dict),
  get: define(["dict", "string"], ({ items }, key) => (items.has(key) ? (items.get(key) ?? null) : "")),
  hasKey: define(["dict", "string"], ({ items }, key) => items.has(key)),
  dig: define(["...any"], dig),
  set: define(["dict", "string", "any"], (target, key, value) => {
    if (target.isNil) fail("the map is missing");
    target.items.set(key, value);
    return target;
  }),
  unset: define(["dict", "string"], (target, key) => {
    target.items.delete(key);
    return target;
  }),
  keys: define(["...dict"], (dicts, { budget }) =>
    stringList(dicts.flatMap((each) => each.sorted(budget).map(([key]) => key))),
  ),
  values: define(["dict"], (from, { budget }) => new List(from.sorted(budget).map(([, value]) => value))),
  pluck: define(
    ["string", "...dict"],
    (key, dicts) => new List(dicts.map(({ items }) => items.get(key)).filter((value) => value !== undefined)),
  ),
  pick: filtering(true),
  omit: filtering(false),
  ...withMust({
    merge: merging(false),
    mergeOverwrite: merging(true),
    deepCopy: define(["any"], (value, { budget }) => copy(value ?? fail("there is no value to copy"), budget)),
  }),
};

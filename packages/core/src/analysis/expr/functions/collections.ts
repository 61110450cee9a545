import { lookUp } from "../access.ts";
import { fail } from "../error.ts";
import { applyBinary, compare } from "../operators.ts";
import { type Builtin, type Runtime, unary } from "../runtime.ts";
import {
  AnyKeyMap,
  asBool,
  asKey,
  asList,
  asMap,
  asString,
  demandData,
  isList,
  isMap,
  type List,
  mismatch,
  typeOf,
  type Value,
} from "../value.ts";

function length(value: Value): bigint {
  if (isMap(value)) return BigInt(value.size);
  return isList(value) || typeof value === "string" ? BigInt(value.length) : mismatch("array, map or string", value);
}

/** Nil where an index would be an error. */
function get(base: Value, key: Value): Value {
  if (isMap(base) && !base.has(key)) return null;
  const found = lookUp(base, key);
  return "value" in found ? found.value : null;
}

function take([list, count = null]: readonly Value[]): Value {
  if (typeof count !== "bigint") return mismatch("int", count);
  return count < 0n ? fail(`cannot take ${count} elements`) : asList(list).slice(0, Number(count));
}

function fromPairs(pairs: Value): Value {
  const map = new AnyKeyMap();
  for (const pair of asList(pairs).map((item) => asList(item))) {
    const [key = null, value = null] = pair.length === 2 ? pair : fail(`a pair has 2 elements, not ${pair.length}`);
    map.set(asKey(map, key), value);
  }
  return map;
}

/** The items of a list, and of the lists in it. A series without data must not vanish among the others. */
export function flattened(list: List, { budget }: Runtime): Value[] {
  const items: Value[] = [];
  function visit(value: Value, depth: number): void {
    budget.visit(depth);
    demandData(value);
    if (isList(value)) for (const item of value) visit(item, depth + 1);
    else items.push(value);
  }
  visit(list, 0);
  return items;
}

function uniq(list: Value, runtime: Runtime): Value {
  const kept: Value[] = [];
  for (const item of asList(list)) {
    runtime.budget.spend(kept.length);
    if (!kept.some((other) => applyBinary("==", item, other, runtime))) kept.push(item);
  }
  return kept;
}

function sortByField(list: Value | undefined, field: Value | undefined, direction: Value, runtime: Runtime): Value {
  const name = asString(field);
  return sortBy(asList(list), (item) => (isMap(item) ? (item.get(name) ?? null) : item), direction, runtime);
}

export function sortBy(
  list: List,
  keyOf: (item: Value, index: number) => Value,
  direction: Value,
  { budget }: Runtime,
): Value {
  if (direction !== "asc" && direction !== "desc") fail('the order must be "asc" or "desc"');
  const keyed = list.map((item, index) => ({ item, key: keyOf(item, index) }));
  keyed.sort(({ key: a }, { key: b }) => {
    budget.spend(1);
    if (typeof a === "string") budget.spendOnBytes(a.length);
    const order = typeof a === typeof b ? compare(a, b) : undefined;
    if (order === undefined) return fail(`cannot sort ${typeOf(b)} and ${typeOf(a)} together`);
    return direction === "asc" ? order : -order;
  });
  return keyed.map(({ item }) => item);
}

export const COLLECTION_FUNCTIONS: Readonly<Record<string, Builtin>> = {
  len: unary(length),
  first: unary((list) => get(list, 0n)),
  last: unary((list) => get(list, -1n)),
  get: { arity: [2, 2], call: ([base = null, key = null]) => get(base, key) },
  take: { arity: [2, 2], call: take },
  keys: unary((map) => [...asMap(map).keys()]),
  values: unary((map) => [...asMap(map).values()]),
  toPairs: unary((map) => [...asMap(map)]),
  fromPairs: unary(fromPairs),
  count: unary((list) => BigInt(asList(list).filter((item) => asBool(item)).length)),
  reverse: unary((list) => asList(list).toReversed()),
  uniq: unary(uniq),
  concat: { arity: [1, Infinity], call: (lists) => lists.flatMap((list) => asList(list)) },
  flatten: unary((list, runtime) => flattened(asList(list), runtime)),
  sort: { arity: [1, 2], call: ([list, direction = "asc"], runtime) => sortByField(list, "", direction, runtime) },
  sortBy: {
    arity: [2, 3],
    call: ([list, field, direction = "asc"], runtime) => sortByField(list, field, direction, runtime),
  },
};

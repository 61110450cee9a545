import { fail } from "../error.ts";
import type { Runtime } from "../runtime.ts";
import { AnyKeyMap, asBool, asKey, type List, NIL_LIST, type Value } from "../value.ts";
import { sortBy } from "./collections.ts";
import { total } from "./numbers.ts";

type Body = (item: Value, index: number, accumulated?: Value) => Value;
type Test = (item: Value, index: number) => boolean;

/** A function whose second argument is evaluated anew for each element of its first. */
export interface Predicate {
  readonly arity: readonly [number, number];
  /** The variables that its body can use. */
  readonly pointers: readonly string[];
  call(list: List, body: Body, third: Value | undefined, runtime: Runtime): Value;
}

function testing(call: (list: List, test: Test) => Value | undefined): Predicate {
  return {
    arity: [2, 2],
    pointers: ["#"],
    call: (list, body) => call(list, (item, index) => asBool(body(item, index))) ?? null,
  };
}

function position(index: number): Value {
  return index < 0 ? null : BigInt(index);
}

function groupBy(list: List, body: Body): Value {
  const groups = Object.assign(new AnyKeyMap(), { absent: NIL_LIST });
  list.forEach((item, index) => {
    const key = asKey(groups, body(item, index));
    const group = groups.get(key);
    if (Array.isArray(group)) group.push(item);
    else groups.set(key, [item]);
  });
  return groups;
}

function reduce(list: List, body: Body, initial: Value | undefined): Value {
  const step = (accumulated: Value, item: Value, index: number): Value => body(item, index, accumulated);
  if (initial !== undefined) return list.reduce(step, initial);
  return list.length > 0 ? list.reduce(step) : fail("reduce needs a first value for an empty array");
}

export const PREDICATES: ReadonlyMap<string, Predicate> = new Map(
  Object.entries<Predicate>({
    all: testing((list, test) => list.every(test)),
    any: testing((list, test) => list.some(test)),
    none: testing((list, test) => !list.some(test)),
    one: testing((list, test) => list.filter(test).length === 1),
    count: testing((list, test) => BigInt(list.filter(test).length)),
    filter: testing((list, test) => list.filter(test)),
    find: testing((list, test) => list.find(test)),
    findLast: testing((list, test) => list.findLast(test)),
    findIndex: testing((list, test) => position(list.findIndex(test))),
    findLastIndex: testing((list, test) => position(list.findLastIndex(test))),
    map: { arity: [2, 2], pointers: ["#", "#index"], call: (list, body) => list.map((item, i) => body(item, i)) },
    sum: { arity: [2, 2], pointers: ["#"], call: (list, body) => total(list.map((item, i) => body(item, i))) },
    sortBy: {
      arity: [2, 3],
      pointers: ["#"],
      call: (list, body, direction, runtime) => sortBy(list, body, direction ?? "asc", runtime),
    },
    groupBy: { arity: [2, 2], pointers: ["#"], call: groupBy },
    reduce: { arity: [2, 3], pointers: ["#", "#index", "#acc"], call: reduce },
  }),
);

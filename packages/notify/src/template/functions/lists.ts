import { compareText, failExpression as fail } from "@rollstate/core/internal";
import { ANY, deepEqual, isTrue, List, stringList, type Value } from "../value.ts";
import { type Context, convert, define, type Functions, withMust } from "./define.ts";
import { toWhole } from "./numbers.ts";
import { toStrings, toStringValue } from "./strings.ts";

/** In JSON it is null. */
const NIL_LIST = new List([], ANY, true);

function includes(items: readonly Value[], wanted: Value, { budget }: Context): boolean {
  return items.some((item) => deepEqual(item, wanted, budget));
}

function slice({ items, itemType }: List, bounds: readonly Value[], context: Context): Value {
  if (items.length === 0) return null;
  const [start = 0, end = items.length] = bounds.map((bound) => Number(toWhole(bound, context)));
  if (start < 0 || start > end || end > items.length) fail(`${start} to ${end} is not within ${items.length} items`);
  return new List(items.slice(start, end), itemType);
}

function chunk(size: number, { items }: List): List {
  if (size < 1) fail("the size must be at least 1");
  const part = (_: unknown, index: number): List => new List(items.slice(index * size, (index + 1) * size));
  return new List(Array.from({ length: Math.ceil(items.length / size) }, part), `[]${ANY}`);
}

const list = define(["...any"], (items) => new List(items));
const append = define(["list", "any"], ({ items }, item) => new List([...items, item]));

export const LISTS: Functions = {
  list,
  tuple: list,
  concat: define(["...list"], (lists) => {
    const items = lists.flatMap((each) => each.items);
    return items.length > 0 ? new List(items) : NIL_LIST;
  }),
  sortAlpha: define(["any"], (value, context) => {
    const texts = value instanceof List ? toStrings(value, context) : [toStringValue(value, context)];
    return stringList(
      texts.sort((a, b) => {
        context.budget.spend(0.25 + Math.min(a.length, b.length) / 64);
        return compareText(a, b);
      }),
    );
  }),
  ...withMust({
    append,
    push: append,
    prepend: define(["list", "any"], ({ items }, item) => new List([item, ...items])),
    first: define(["list"], ({ items }) => items[0] ?? null),
    last: define(["list"], ({ items }) => items.at(-1) ?? null),
    rest: define(["list"], ({ items }) => (items.length > 0 ? new List(items.slice(1)) : NIL_LIST)),
    initial: define(["list"], ({ items }) => (items.length > 0 ? new List(items.slice(0, -1)) : NIL_LIST)),
    reverse: define(["list"], ({ items }) => new List(items.toReversed())),
    compact: define(["list"], ({ items }) => new List(items.filter(isTrue))),
    uniq: define(["list"], ({ items }, context) => {
      const kept: Value[] = [];
      for (const item of items) if (!includes(kept, item, context)) kept.push(item);
      return new List(kept);
    }),
    without: define(
      ["list", "...any"],
      ({ items }, unwanted, context) => new List(items.filter((item) => !includes(unwanted, item, context))),
    ),
    has: define(
      ["any", "any"],
      (wanted, among, context) => among !== null && includes(convert("list", among, context).items, wanted, context),
    ),
    slice: define(["list", "...any"], slice),
    chunk: define(["int", "list"], chunk),
  }),
};

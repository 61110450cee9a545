// The functions of text/template itself. Its `slice` is not here, because Sprig's takes its place.
import { failExpression as fail, toBytes, toText } from "@rollstate/core/internal";
import { print, printf } from "../format/printf.ts";
import { hex, isPrintable } from "../format/quote.ts";
import { show } from "../format/value.ts";
import {
  BYTES,
  Dict,
  deepEqual,
  Func,
  Instant,
  Integer,
  isTrue,
  List,
  mismatch,
  typeOf,
  type Value,
} from "../value.ts";
import { type Context, define, type Functions, spendOnText, type TemplateFunction } from "./define.ts";

type Basic = boolean | number | string | bigint;

function basicOf(value: Value): Basic | undefined {
  return value instanceof Integer ? value.value : typeof value === "object" ? undefined : value;
}

function incomparable(a: Value, b: Value): never {
  const mixesNumbers = [a, b].some((value) => typeof value === "number") && [a, b].some((v) => v instanceof Integer);
  return fail(`cannot compare ${typeOf(a)} with ${typeOf(b)}${mixesNumbers ? ": convert both with int" : ""}`);
}

function equal(a: Value, b: Value, { budget }: Context): boolean {
  const isNil = (value: Value): boolean =>
    value === null || ((value instanceof List || value instanceof Dict) && value.isNil);
  if (a === null || b === null) return isNil(a) && isNil(b);
  if (a instanceof Instant && b instanceof Instant) return deepEqual(a, b, budget);
  if (a.constructor === b.constructor && (isNil(a) || isNil(b))) return isNil(a) && isNil(b);
  const [left, right] = [basicOf(a), basicOf(b)];
  if (typeof left === "string") budget.spendOnBytes(left.length);
  return left !== undefined && typeof left === typeof right ? left === right : incomparable(a, b);
}

function less(a: Value, b: Value, { budget }: Context): boolean {
  const [left, right] = [basicOf(a), basicOf(b)];
  if (left === undefined || right === undefined || typeof left === "boolean" || typeof left !== typeof right)
    return incomparable(a, b);
  if (typeof left === "string") budget.spendOnBytes(left.length);
  return left < right;
}

function itemAt(collection: Value, key: Value): Value {
  if (collection instanceof Dict) {
    const item = collection.items.get(typeof key === "string" ? key : mismatch("a string as key", key));
    if (item !== undefined) return item;
    return collection.itemType === "string" ? "" : collection.itemType === BYTES ? new List([], "uint8", true) : null;
  }
  if (typeof collection !== "string" && !(collection instanceof List)) return mismatch("a list or a map", collection);
  const items = typeof collection === "string" ? collection : collection.items;
  const index = key instanceof Integer ? Number(key.value) : mismatch("an integer as index", key);
  if (index < 0 || index >= items.length) fail(`there is no item ${index} among ${items.length}`);
  return typeof items === "string" ? new Integer(items.charCodeAt(index), "uint8") : (items[index] ?? null);
}

function lengthOf(value: Value): number {
  if (typeof value === "string") return value.length;
  if (value instanceof Dict) return value.items.size;
  return value instanceof List ? value.items.length : mismatch("a string, a list or a map", value);
}

function escaper(escapeText: (bytes: string, context: Context) => string): TemplateFunction {
  return define(["...any"], (values, context) => {
    const bytes = print(
      values.map((value) => value ?? "<no value>"),
      context.budget,
    );
    spendOnText(bytes.length * 2, context);
    return escapeText(bytes, context);
  });
}

const HTML: Readonly<Record<string, string>> = {
  '"': "&#34;",
  "'": "&#39;",
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  "\0": toBytes("\ufffd"),
};

function escapeForScript(character: string): string {
  if (`\\'"`.includes(character)) return `\\${character}`;
  const isSafe = !"<>&=".includes(character) && (isPrintable(character) || character === "\x7f");
  return isSafe ? character : `\\u${hex(character.codePointAt(0) ?? 0, 4).toUpperCase()}`;
}

const logical = (stopsAt: boolean): TemplateFunction => ({
  ...define(["any", "...any"], (first, others) => (others.length > 0 ? (others.at(-1) ?? null) : first)),
  stopsAt,
});

export const BUILT_IN: Functions = {
  and: logical(false),
  or: logical(true),
  not: define(["any"], (value) => !isTrue(value)),
  eq: define(["any", "any", "...any"], (a, b, others, context) => [b, ...others].some((x) => equal(a, x, context))),
  ne: define(["any", "any"], (a, b, context) => !equal(a, b, context)),
  lt: define(["any", "any"], less),
  le: define(["any", "any"], (a, b, context) => less(a, b, context) || equal(a, b, context)),
  gt: define(["any", "any"], (a, b, context) => !less(a, b, context) && !equal(a, b, context)),
  ge: define(["any", "any"], (a, b, context) => !less(a, b, context)),
  len: define(["any"], (value) => new Integer(lengthOf(value))),
  index: define(["any", "...any"], (from, keys) => keys.reduce(itemAt, from ?? mismatch("a list or a map", from))),
  call: define(["any", "...any"], (callee, args) =>
    callee instanceof Func ? callee.call(args) : mismatch("a function", callee),
  ),
  print: define(["...any"], (values, { budget }) => print(values, budget)),
  println: define(["...any"], (values, { budget }) => `${values.map((value) => show(value, budget)).join(" ")}\n`),
  printf: define(["string", "...any"], (format, values, { budget, escapes }) => {
    const text = printf(format, values, budget);
    return /%[^%a-zA-Z]*q/.test(format) ? escapes.mark(text) : text;
  }),
  html: escaper((bytes, { markup }) =>
    markup.mark(bytes.replace(/["'&<>\0]/g, (character) => HTML[character] ?? character)),
  ),
  js: escaper((bytes, { escapes }) => escapes.mark(toBytes(toText(bytes).replace(/[^\w ]/gu, escapeForScript)))),
  urlquery: escaper((bytes) =>
    bytes.replace(/[^\w.~-]/g, (byte) => (byte === " " ? "+" : `%${hex(byte.charCodeAt(0), 2).toUpperCase()}`)),
  ),
};

import { failExpression as fail, toBytes, toText } from "@rollstate/core/internal";
import { quote, runesOf } from "../format/quote.ts";
import { show } from "../format/value.ts";
import { bytesOf, Dict, List, stringList, type Value } from "../value.ts";
import { type Context, define, type Functions, spendOnText, type TemplateFunction } from "./define.ts";

const ELLIPSIS = "...";

/** Unlike printing, this reads a list of bytes as a string. */
export function toStringValue(value: Value, { budget }: Context): string {
  return bytesOf(value, budget) ?? show(value, budget);
}

/** Leaves nil out. What is no list is a list of one. */
export function toStrings(value: Value, context: Context): string[] {
  const items = value instanceof List ? value.items : [value];
  context.budget.spend(items.length);
  return items.filter((item) => item !== null).map((item) => toStringValue(item, context));
}

export function joined(parts: readonly string[], separator: string, context: Context): string {
  spendOnText(parts.length * separator.length, context);
  return parts.join(separator);
}

function split(separator: string, text: string, { budget }: Context): string[] {
  budget.spendOnSearch(text, separator);
  if (separator === "") budget.spend(text.length);
  const parts = separator === "" ? runesOf(text) : text.split(separator);
  budget.spend(parts.length);
  return parts;
}

function numbered(parts: readonly string[], { budget }: Context): Dict {
  budget.spend(2 * parts.length);
  return new Dict(new Map(parts.map((part, index) => [`_${index}`, part])), "string");
}

function replace(old: string, replacement: string, text: string, context: Context): string {
  const parts = split(old, text, context);
  return joined(old === "" ? ["", ...parts, ""] : parts, replacement, context);
}

function repeat(count: number, text: string, context: Context): string {
  if (count < 0) fail("the count is negative");
  spendOnText(count * text.length, context);
  return text.repeat(count);
}

function indent(spaces: number, text: string, context: Context): string {
  const margin = repeat(spaces, " ", context);
  return margin + replace("\n", `\n${margin}`, text, context);
}

function trim(text: string, isCut: (character: string) => boolean, { budget }: Context): string {
  budget.spend(text.length / 2);
  const runes = runesOf(text);
  const isKept = (rune: string): boolean => !isCut(toText(rune));
  return runes.slice(Math.max(0, runes.findIndex(isKept)), runes.findLastIndex(isKept) + 1).join("");
}

function substring(start: number, end: number, text: string): string {
  const [from, to] = start < 0 ? [0, end] : [start, end < 0 || end > text.length ? text.length : end];
  return from <= to && to <= text.length
    ? text.slice(from, to)
    : fail(`${start} to ${end} is not within ${text.length} bytes`);
}

function abbreviate(text: string, width: number): string {
  return width < 4 || text.length <= width ? text : text.slice(0, width - ELLIPSIS.length) + ELLIPSIS;
}

function abbreviateBoth(left: number, width: number, text: string): string {
  if (width < 4 || (left > 0 && width < 7) || text.length <= width) return text;
  const room = width - ELLIPSIS.length;
  const start = Math.min(left, text.length - room);
  return start <= 4 ? abbreviate(text, width) : ELLIPSIS + abbreviate(text.slice(start), room);
}

/** Breaks at spaces. A word longer than a line is cut only if `cutsWords`. */
function wrap(text: string, width: number, cutsWords: boolean, { budget }: Context): string[] {
  const length = Math.max(1, width);
  const lines: string[] = [];
  let at = 0;
  while (text.length - at > length) {
    budget.spend(1);
    const space = text.slice(at, at + length + 1).lastIndexOf(" ");
    const isCut = space < 0 && cutsWords;
    const end = text[at] === " " ? at : space >= 0 ? at + space : isCut ? at + length : text.indexOf(" ", at);
    if (end < 0) break;
    if (end > at) lines.push(text.slice(at, end));
    at = isCut ? end : end + 1;
  }
  return [...lines, text.slice(at)];
}

/** Sprig leaves nil out, and puts spaces between the rest. */
function spaced(write: (value: Value, context: Context) => string): TemplateFunction {
  return define(["...any"], (values, context) =>
    values
      .filter((value) => value !== null)
      .map((value) => write(value, context))
      .join(" "),
  );
}

/** Go maps one character to one, so ß has no capital. */
function recase(character: string, change: "toUpperCase" | "toLowerCase"): string {
  const [first = character, second] = character[change]();
  return second === undefined || character === "İ" ? first : character;
}

const upper = (character: string): string => recase(character, "toUpperCase");
const lower = (character: string): string => recase(character, "toLowerCase");

function replacing(characters: RegExp, change: (character: string) => string): TemplateFunction {
  return define(["string"], (bytes) => toBytes(toText(bytes).replace(characters, change)));
}

const trimAll = define(["string", "string"], (characters, text, context) => {
  const cut = new Set(toText(characters));
  return trim(text, (character) => cut.has(character), context);
});

export const STRINGS: Functions = {
  toString: define(["any"], toStringValue),
  toStrings: define(["any"], (value, context) => stringList(toStrings(value, context))),
  upper: replacing(/\p{Changes_When_Uppercased}/gu, upper),
  lower: replacing(/\p{Changes_When_Lowercased}/gu, lower),
  title: replacing(/(?<=^|[^\w\P{ASCII}]|\p{White_Space})./gsu, upper),
  untitle: replacing(/(?<=^|\p{White_Space})./gsu, lower),
  initials: define(["string"], (bytes) =>
    toBytes(
      toText(bytes)
        .match(/(?<!\P{White_Space})\P{White_Space}/gu)
        ?.join("") ?? "",
    ),
  ),
  nospace: replacing(/\p{White_Space}/gu, () => ""),
  trim: define(["string"], (text, context) => trim(text, (character) => /\p{White_Space}/u.test(character), context)),
  trimAll,
  trimall: trimAll,
  trimPrefix: define(["string", "string"], (prefix, text) =>
    text.startsWith(prefix) ? text.slice(prefix.length) : text,
  ),
  trimSuffix: define(["string", "string"], (suffix, text) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  ),
  hasPrefix: define(["string", "string"], (prefix, text) => text.startsWith(prefix)),
  hasSuffix: define(["string", "string"], (suffix, text) => text.endsWith(suffix)),
  contains: define(["string", "string"], (part, text, { budget }) => {
    budget.spendOnSearch(text, part);
    return text.includes(part);
  }),
  trunc: define(["int", "string"], (count, text) => (count < 0 ? text.slice(count) : text.slice(0, count))),
  substr: define(["int", "int", "string"], substring),
  abbrev: define(["int", "string"], (width, text) => abbreviate(text, width)),
  abbrevboth: define(["int", "int", "string"], abbreviateBoth),
  wrap: define(["int", "string"], (width, text, context) => wrap(text, width, false, context).join("\n")),
  wrapWith: define(["int", "string", "string"], (width, separator, text, context) =>
    joined(wrap(text, width, true, context), separator || "\n", context),
  ),
  repeat: define(["int", "string"], repeat),
  indent: define(["int", "string"], indent),
  nindent: define(["int", "string"], (spaces, text, context) => `\n${indent(spaces, text, context)}`),
  replace: define(["string", "string", "string"], replace),
  plural: define(["string", "string", "int"], (one, many, count) => (count === 1 ? one : many)),
  cat: spaced((value, { budget }) => show(value, budget)),
  squote: spaced((value, { budget }) => `'${show(value, budget)}'`),
  quote: spaced((value, context) => {
    const text = toStringValue(value, context);
    context.budget.spend(text.length);
    return context.escapes.mark(quote(text));
  }),
  join: define(["string", "any"], (separator, value, context) => joined(toStrings(value, context), separator, context)),
  splitList: define(["string", "string"], (separator, text, context) => stringList(split(separator, text, context))),
  split: define(["string", "string"], (separator, text, context) => numbered(split(separator, text, context), context)),
  splitn: define(["string", "int", "string"], (separator, count, text, context) => {
    const parts = count === 0 ? [] : split(separator, text, context);
    if (count > 0 && parts.length > count) parts.push(parts.splice(count - 1).join(separator));
    return numbered(parts, context);
  }),
};

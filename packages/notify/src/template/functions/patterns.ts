import { compilePattern, failExpression as fail, type Pattern, toBytes, toText } from "@rollstate/core/internal";
import { List, stringList } from "../value.ts";
import { type Context, define, type Functions, spendOnText, withMust } from "./define.ts";
import { type Match, matchesIn } from "./matches.ts";

const REFERENCE = /\$(?:\$|\{(\w+)\}|(\w+))/g;

function compiled(source: string, { budget, patterns }: Context): Pattern | { readonly error: string } {
  if (toBytes(toText(source)) !== source) return { error: "the regular expression is not UTF-8" };
  const pattern = patterns.get(source) ?? compilePattern(toText(source), budget);
  if (!("error" in pattern)) patterns.set(source, pattern);
  return pattern;
}

function patternOf(source: string, context: Context): Pattern {
  const pattern = compiled(source, context);
  return "error" in pattern ? fail(pattern.error) : pattern;
}

/** A negative limit is none. */
function find(source: string, text: string, limit: number, context: Context): Match[] {
  const found: Match[] = [];
  for (const match of matchesIn(patternOf(source, context), text, context.budget)) {
    if (limit === 0 || found.push(match) === limit) break;
  }
  return found;
}

/** What lies before, between and after the matches. */
function gaps(text: string, matches: readonly Match[]): string[] {
  return [...matches, { start: text.length }].map(({ start }, index) =>
    text.slice(matches[index - 1]?.end ?? 0, start),
  );
}

function replace(source: string, text: string, replacementOf: (match: Match) => string, context: Context): string {
  const matches = find(source, text, -1, context);
  return gaps(text, matches).reduce((result, gap, index) => {
    const match = matches[index];
    return result + gap + (match ? replacementOf(match) : "");
  }, "");
}

/** Fills in `$1`, `${1}` and `$name`. A name is as long as can be, so `$1x` is not `${1}x`. */
function expand(replacement: string, { groups }: Match, names: ReadonlyMap<string, number>, context: Context): string {
  spendOnText(replacement.length, context);
  return replacement.replace(REFERENCE, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare;
    if (name === undefined) return "$";
    const group = groups[/^(0|[1-9]\d*)$/.test(name) ? Number(name) : (names.get(name) ?? -1)] ?? "";
    spendOnText(4 + group.length, context);
    return group;
  });
}

function split(source: string, text: string, limit: number, context: Context): List {
  const matches = find(source, text, limit, context);
  if (limit === 0) return new List([], "string", true);
  if (text === "") return stringList(source === "" ? [] : [""]);
  // An empty match at either end cuts nothing off.
  const cuts = matches.filter(({ start, end }) => end > 0 && start < text.length);
  return stringList(gaps(text, limit > 0 ? cuts.slice(0, limit - 1) : cuts));
}

export const PATTERNS: Functions = {
  regexMatch: define(["string", "string"], (source, text, context) => {
    const pattern = compiled(source, context);
    return !("error" in pattern) && pattern.test(toText(text));
  }),
  mustRegexMatch: define(["string", "string"], (source, text, context) =>
    patternOf(source, context).test(toText(text)),
  ),
  regexQuoteMeta: define(["string"], (text) => text.replace(/[\\.+*?()|[\]{}^$]/g, "\\$&")),
  ...withMust({
    regexFind: define(
      ["string", "string"],
      (source, text, context) => find(source, text, 1, context)[0]?.groups[0] ?? "",
    ),
    regexFindAll: define(["string", "string", "int"], (source, text, limit, context) => {
      const found = find(source, text, limit, context).map(({ start, end }) => text.slice(start, end));
      return new List(found, "string", found.length === 0);
    }),
    regexReplaceAll: define(["string", "string", "string"], (source, text, replacement, context) => {
      const names = patternOf(source, context).compiled.namedGroups();
      return replace(source, text, (match) => expand(replacement, match, names, context), context);
    }),
    regexReplaceAllLiteral: define(["string", "string", "string"], (source, text, replacement, context) => {
      const literal = (): string => {
        spendOnText(replacement.length, context);
        return replacement;
      };
      return replace(source, text, literal, context);
    }),
    regexSplit: define(["string", "string", "int"], split),
  }),
};

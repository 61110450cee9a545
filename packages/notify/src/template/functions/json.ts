import { type Budget, failExpression as fail, toBytes, toText } from "@rollstate/core/internal";
import { hex, isStray, runesOf } from "../format/quote.ts";
import { formatInstant } from "../format/time.ts";
import { bytesOf, Dict, Func, fromJson, Instant, Integer, List, type Value } from "../value.ts";
import { toBase64 } from "./base64.ts";
import { type Context, define, type Functions, type TemplateFunction } from "./define.ts";

interface Style {
  readonly indent: string;
  /** Written as \uXXXX, although JSON would allow them. */
  readonly escaped: RegExp;
}

const COMPACT: Style = { indent: "", escaped: /[<>&\u2028\u2029]/g };
const PRETTY: Style = { ...COMPACT, indent: "  " };
const RAW: Style = { indent: "", escaped: /[\u2028\u2029]/g };

function stringJson(bytes: string, { escaped }: Style, budget: Budget): string {
  budget.spend(bytes.length / 2);
  // No text has a lone surrogate, so one can stand for a stray byte, which Go writes as an escape.
  let text = toText(bytes);
  if (text.includes("\ufffd")) {
    budget.spend(bytes.length);
    text = runesOf(bytes).reduce((sofar, rune) => sofar + (isStray(rune) ? "\udfff" : toText(rune)), "");
  }
  const json = JSON.stringify(text).replace(/\\udfff|\\./g, (found) => (found.length > 2 ? "\\ufffd" : found));
  return toBytes(json.replace(escaped, (character) => `\\u${hex(character.charCodeAt(0), 4)}`));
}

/** Undefined if the value holds what JSON cannot. */
function jsonOf(value: Value, style: Style, budget: Budget, depth = 0): string | undefined {
  budget.visit(depth);
  if (typeof value === "string") return stringJson(value, style, budget);
  if (typeof value === "number")
    return Number.isFinite(value) ? `${Object.is(value, -0) ? "-" : ""}${value}` : undefined;
  if (typeof value === "boolean" || value === null) return String(value);
  if (value instanceof Integer) return String(value.value);
  if (value instanceof Func) return undefined;
  if (value instanceof Instant) return `"${formatInstant(value, "2006-01-02T15:04:05.999999999Z07:00", budget)}"`;
  if (value.isNil) return "null";
  const bytes = bytesOf(value, budget);
  if (bytes !== undefined) return `"${toBase64(bytes)}"`;
  const lines: string[] = [];
  for (const [key, item] of value instanceof List ? value.items.entries() : value.sorted(budget)) {
    const json = jsonOf(item, style, budget, depth + 1);
    if (json === undefined) return undefined;
    budget.spendOnBytes(json.length + depth * style.indent.length);
    lines.push(typeof key === "string" ? `${stringJson(key, style, budget)}:${style.indent && " "}${json}` : json);
  }
  const margin = style.indent && lines.length > 0 ? `\n${style.indent.repeat(depth)}` : "";
  const body = lines.map((line) => margin + style.indent + line).join(",") + margin;
  return value instanceof Dict ? `{${body}}` : `[${body}]`;
}

function writing(style: Style, must: boolean): TemplateFunction {
  return define(["any"], (value, { budget, escapes }) =>
    escapes.mark(jsonOf(value, style, budget) ?? (must ? fail("JSON cannot hold this value") : "")),
  );
}

function read(bytes: string, { budget }: Context): Value | undefined {
  budget.spend(bytes.length);
  try {
    return fromJson(JSON.parse(toText(bytes)));
  } catch {
    return undefined;
  }
}

export const JSON_FUNCTIONS: Functions = {
  toJson: writing(COMPACT, false),
  mustToJson: writing(COMPACT, true),
  toPrettyJson: writing(PRETTY, false),
  mustToPrettyJson: writing(PRETTY, true),
  toRawJson: writing(RAW, true),
  mustToRawJson: writing(RAW, true),
  fromJson: define(["string"], (bytes, context) => read(bytes, context) ?? null),
  mustFromJson: define(["string"], (bytes, context) => {
    const value = read(bytes, context);
    return value === undefined ? fail("the text is not JSON") : value;
  }),
};

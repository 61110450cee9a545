// One value under one verb of Go's fmt.
import { type Budget, failExpression as fail, toBytes, toText } from "@rollstate/core/internal";
import { STEPS_PER_BYTE } from "../limits.ts";
import { isCodePoint } from "../literals.ts";
import { ANY, bytesOf, Dict, Func, Instant, Integer, List, typeOf, type Value } from "../value.ts";
import { formatMagnitude } from "./float.ts";
import { hex, isPrintable, isStray, quote, runesOf } from "./quote.ts";
import { timeText } from "./time.ts";

export interface Directive {
  readonly verb: string;
  /** Of `+-# 0`. */
  readonly flags: string;
  readonly width?: number;
  readonly precision?: number;
}

const PLAIN: Directive = { verb: "v", flags: "" };
const RADIX: Readonly<Record<string, number>> = { v: 10, d: 10, b: 2, o: 8, O: 8, x: 16, X: 16 };
const STEPS_PER_FLOAT = 5;
const STEPS_PER_ROUNDED_FLOAT = 100;

/** As `%v` prints it. */
export function show(value: Value, budget: Budget): string {
  if (typeof value !== "string") return formatValue(value, PLAIN, budget);
  budget.spendOnBytes(value.length);
  return value;
}

function pad(text: string, { flags, width }: Directive, fill = flags.includes("0") ? "0" : " "): string {
  const lacking = width ? Math.max(0, width - runesOf(text).length) : 0;
  return flags.includes("-") ? text + " ".repeat(lacking) : fill.repeat(lacking) + text;
}

function signOf(isNegative: boolean, { flags }: Directive): string {
  return isNegative ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
}

/** How many digits the flag 0 asks for. */
function zeroFilled({ flags, width = 0 }: Directive, sign: string): number {
  return flags.includes("0") && !flags.includes("-") ? width - sign.length : 0;
}

function formatRune(value: bigint, directive: Directive): string {
  const { verb, flags, precision = 0 } = directive;
  const character = isCodePoint(Number(value)) ? String.fromCodePoint(Number(value)) : undefined;
  const rune = toBytes(character ?? "\ufffd");
  if (verb !== "U") return pad(verb === "c" ? rune : quote(rune, "'", flags.includes("+")), directive);
  const code = BigInt.asUintN(64, value).toString(16).toUpperCase().padStart(Math.max(4, precision), "0");
  return pad(
    `U+${code}${flags.includes("#") && character && isPrintable(character) ? ` '${rune}'` : ""}`,
    directive,
    " ",
  );
}

function formatInteger({ value, type }: Integer, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive;
  if ("cqU".includes(verb)) return formatRune(value, directive);
  if (verb === "v" && flags.includes("#") && type === "uint8")
    return formatInteger(new Integer(value), { ...directive, verb: "x" });
  const radix = RADIX[verb];
  if (radix === undefined) return undefined;
  if (precision === 0 && value === 0n) return pad("", directive, " ");
  const sign = signOf(value < 0n, directive);
  const digits = (value < 0n ? -value : value).toString(radix).padStart(precision ?? zeroFilled(directive, sign), "0");
  const marked = !flags.includes("#") || radix === 10 ? "" : radix !== 8 ? `0${verb}` : digits[0] === "0" ? "" : "0";
  return pad(
    sign + (verb === "O" ? "0o" : "") + marked + (verb === "X" ? digits.toUpperCase() : digits),
    directive,
    " ",
  );
}

function formatFloat(value: number, directive: Directive, budget: Budget): string | undefined {
  const { verb, flags, precision } = directive;
  if ("bxX".includes(verb)) fail(`%${verb} of a float64 is not supported: convert it with int`);
  if (!"veEfFgG".includes(verb)) return undefined;
  const sign = signOf(value < 0 || Object.is(value, -0), directive);
  if (!Number.isFinite(value)) return pad(Number.isNaN(value) ? `${sign}NaN` : `${sign || "+"}Inf`, directive, " ");
  budget.spend(verb === "v" && precision === undefined ? STEPS_PER_FLOAT : STEPS_PER_ROUNDED_FLOAT);
  const keepsZeros = flags.includes("#") && verb !== "v";
  const digits = formatMagnitude(Math.abs(value), verb.toLowerCase(), precision, keepsZeros);
  const text = sign + digits.padStart(zeroFilled(directive, sign), "0");
  return pad("EG".includes(verb) ? text.toUpperCase() : text, directive, " ");
}

function formatHex(bytes: string, { verb, flags }: Directive): string {
  const prefix = flags.includes("#") && bytes !== "" ? "0x" : "";
  const pairs = Array.from(bytes, (byte) => hex(byte.charCodeAt(0), 2));
  const text = prefix + pairs.join(flags.includes(" ") ? ` ${prefix}` : "");
  return verb === "X" ? text.toUpperCase() : text;
}

function formatString(bytes: string, directive: Directive, budget: Budget): string | undefined {
  const { verb, flags, precision } = directive;
  budget.spend(bytes.length * (verb === "v" || verb === "s" ? STEPS_PER_BYTE : 1));
  if (verb === "x" || verb === "X") return pad(formatHex(bytes.slice(0, precision), directive), directive);
  if (!"vsq".includes(verb)) return undefined;
  const text = precision === undefined ? bytes : runesOf(bytes).slice(0, precision).join("");
  if (verb === "s" || (verb === "v" && !flags.includes("#"))) return pad(text, directive);
  const fitsBackQuotes = (): boolean =>
    !/[^\t -_a-~\x80-\ufefe\uff00-\uffff]/.test(toText(text)) && !runesOf(text).some(isStray);
  if (verb === "q" && flags.includes("#") && fitsBackQuotes()) return pad(`\`${text}\``, directive);
  return pad(quote(text, '"', verb === "q" && flags.includes("+")), directive);
}

function formatCollection(value: List | Dict, directive: Directive, budget: Budget, depth: number): string {
  const isSource = directive.verb === "v" && directive.flags.includes("#");
  const inner = (item: Value): string =>
    item === null ? (isSource ? `${ANY}(nil)` : "<nil>") : formatValue(item, directive, budget, depth + 1);
  const items =
    value instanceof List ? value.items.map(inner) : value.sorted(budget).map((entry) => entry.map(inner).join(":"));
  // Each level copies all that is in it.
  budget.spendOnBytes(items.reduce((bytes, item) => bytes + item.length + 1, 0));
  if (!isSource) return `${value instanceof Dict ? "map" : ""}[${items.join(" ")}]`;
  const type = depth === 0 && value.itemType === "uint8" ? "[]byte" : typeOf(value);
  return value.isNil ? `${type}(nil)` : `${type}{${items.join(", ")}}`;
}

/** Undefined if the verb is not for this type. */
function formatKnown(value: Value, directive: Directive, budget: Budget, depth: number): string | undefined {
  const { verb, flags } = directive;
  if (value === null) return verb === "v" || verb === "T" ? pad("<nil>", directive) : undefined;
  if (verb === "T") return formatString(typeOf(value), { ...directive, verb: "s" }, budget);
  if (typeof value === "string") return formatString(value, directive, budget);
  if (typeof value === "number") return formatFloat(value, directive, budget);
  if (typeof value === "boolean") return verb === "v" || verb === "t" ? pad(String(value), directive) : undefined;
  // Go prints an address, which means nothing to a reader.
  if (value instanceof Func) return depth > 0 ? "<func>" : fail("a function cannot be printed: use call");
  const wantsText = "sqxX".includes(verb) || (verb === "v" && !flags.includes("#"));
  const text = wantsText ? (timeText(value, budget) ?? (verb === "v" ? undefined : bytesOf(value, budget))) : undefined;
  if (text !== undefined) return formatString(text, directive, budget);
  if (value instanceof Instant) return fail("a time can be printed only with %v, %s or %q");
  return value instanceof Integer ? formatInteger(value, directive) : formatCollection(value, directive, budget, depth);
}

export function formatValue(value: Value, directive: Directive, budget: Budget, depth = 0): string {
  budget.visit(depth);
  budget.spend(((directive.width ?? 0) + (directive.precision ?? 0)) * STEPS_PER_BYTE);
  const text = formatKnown(value, directive, budget, depth);
  if (text !== undefined) return text;
  if (value === null) return `%!${directive.verb}(<nil>)`;
  const usual =
    typeof value === "number" ? "g" : value instanceof Integer ? "d" : typeof value === "string" ? "s" : "t";
  const plain = formatKnown(value, { ...directive, verb: usual }, budget, depth);
  return `%!${directive.verb}(${typeOf(value)}=${plain})`;
}

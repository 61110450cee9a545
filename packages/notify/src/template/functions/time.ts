// The controller's local time is UTC.
import {
  failExpression as fail,
  GoDuration,
  GoTime,
  offsetIn,
  parseByLayout,
  parseDuration,
  printGoValue,
  toText,
} from "@rollstate/core/internal";
import { formatInstant } from "../format/time.ts";
import { Dict, Func, Instant, Integer, type Value } from "../value.ts";
import { type Context, define, type Functions, invoke, type TemplateFunction } from "./define.ts";
import { between } from "./methods.ts";
import { parseWhole } from "./numbers.ts";

const SECOND_NS = 1_000_000_000n;
const ZERO_TIME = new Instant(new GoTime(-62_135_596_800n * SECOND_NS));
const ROUND_UNITS = { y: 31_536_000n, mo: 2_592_000n, d: 86_400n, h: 3600n, m: 60n, s: 1n };
/** Each knows the abbreviations of the zones near it. */
const LOCALES = ["en-US", "en-GB", "en-IN", "en-AU", "en-ZA", "en-CA", "ja-JP"];
const STEPS_PER_LAYOUT_BYTE = 10;
const STEPS_PER_TIME_ZONE = 2000;

export function instantAt(ms: number): Instant {
  return new Instant(new GoTime(BigInt(Math.floor(ms)) * 1_000_000n));
}

function parseInstant(layout: string, text: string, { budget }: Context): Instant | undefined {
  budget.spend(layout.length * STEPS_PER_LAYOUT_BYTE);
  const time = parseByLayout(text, layout);
  return time && new Instant(time);
}

function parseSpan(text: string, { budget }: Context): bigint | undefined {
  budget.spend(text.length);
  const ms = parseDuration(toText(text));
  return ms === undefined ? undefined : BigInt(Math.trunc(ms)) * 1_000_000n + BigInt(Math.round((ms % 1) * 1e6));
}

/** Argo's variable `time`. */
export function timeVariable(context: Context): Dict {
  const func = (name: string, type: string, definition: TemplateFunction): [string, Value] => [
    name,
    new Func(type, (args) => invoke(`time.${name}`, definition, args, context)),
  ];
  const parse = define(
    ["string"],
    (text) => parseInstant("2006-01-02T15:04:05Z07:00", text, context) ?? fail("the text is not a time in RFC 3339"),
  );
  return new Dict(new Map([func("Now", "func() time.Time", now), func("Parse", "func(string) time.Time", parse)]));
}

/** Sprig takes anything else for the present, even a timestamp in a string. */
function instantOf(value: Value, context: Context): Instant {
  if (value instanceof Instant) return value;
  const isSeconds = value instanceof Integer && (value.type === "int" || value.type === "int64");
  return isSeconds ? new Instant(new GoTime(value.value * SECOND_NS)) : context.now;
}

function abbreviation(timeZone: string, time: GoTime, { budget }: Context): string {
  for (const locale of LOCALES) {
    budget.spend(STEPS_PER_TIME_ZONE);
    const parts = new Intl.DateTimeFormat(locale, { timeZone, timeZoneName: "short" }).formatToParts(
      Number(time.ns / 1_000_000n),
    );
    const name = parts.find(({ type }) => type === "timeZoneName")?.value ?? "";
    if (/^[A-Z]+$/.test(name)) return name;
  }
  return formatInstant(new Instant(time), "-0700", budget).replace(/00$/, "");
}

/** An unknown zone is UTC. */
function inZone(time: Instant, zone: string, isNamed: boolean, context: Context): Instant {
  const utc = new Instant(new GoTime(time.ns));
  if (["", "UTC", "Local"].includes(zone) || !/^[A-Z]/.test(zone)) return utc;
  context.budget.spend(STEPS_PER_TIME_ZONE);
  const offsetSeconds = offsetIn(zone, time);
  if (offsetSeconds === undefined) return utc;
  const shifted = new GoTime(time.ns, offsetSeconds);
  return new Instant(shifted, isNamed ? abbreviation(zone, shifted, context) : undefined);
}

function date(layout: string, value: Value, zone: string, context: Context): string {
  return formatInstant(
    inZone(instantOf(value, context), zone, layout.includes("MST"), context),
    layout,
    context.budget,
  );
}

function shifted(time: Instant, ns: bigint): Instant {
  return new Instant(new GoTime(time.ns + ns, time.offsetSeconds));
}

function spanText(ns: bigint, { budget }: Context): string {
  budget.spend(10);
  return printGoValue(new GoDuration(ns), budget);
}

function ago(value: Value, context: Context): string {
  const ns = between(instantOf(value, context), context.now);
  const whole = ((ns + (ns < 0n ? -SECOND_NS : SECOND_NS) / 2n) / SECOND_NS) * SECOND_NS;
  return spanText(BigInt.asIntN(64, whole) === whole ? whole : ns, context);
}

function int64Of(value: Value): bigint | undefined {
  return value instanceof Integer && value.type === "int64" ? value.value : undefined;
}

function durationRound(value: Value, context: Context): string {
  const since = value instanceof Instant ? between(value, context.now) : int64Of(value);
  const signed = (typeof value === "string" ? parseSpan(value, context) : since) ?? 0n;
  const ns = signed < 0n ? -signed : signed;
  const unit = Object.entries(ROUND_UNITS).find(([, seconds]) => ns > seconds * SECOND_NS);
  return unit ? `${ns / (unit[1] * SECOND_NS)}${unit[0]}` : "0s";
}

const now = define([], (context) => context.now);
const dateInZone = define(["string", "any", "string"], date);
const dateModify = define(["string", "time"], (span, time, context) => shifted(time, parseSpan(span, context) ?? 0n));
const mustDateModify = define(["string", "time"], (span, time, context) =>
  shifted(time, parseSpan(span, context) ?? fail("the text is not a duration")),
);

export const TIME: Functions = {
  now,
  ago: define(["any"], ago),
  date: define(["string", "any"], (layout, value, context) => date(layout, value, "UTC", context)),
  dateInZone,
  date_in_zone: dateInZone,
  htmlDate: define(["any"], (value, context) => date("2006-01-02", value, "UTC", context)),
  htmlDateInZone: define(["any", "string"], (value, zone, context) => date("2006-01-02", value, zone, context)),
  dateModify,
  date_modify: dateModify,
  mustDateModify,
  must_date_modify: mustDateModify,
  toDate: define(["string", "string"], (layout, text, context) => parseInstant(layout, text, context) ?? ZERO_TIME),
  mustToDate: define(
    ["string", "string"],
    (layout, text, context) => parseInstant(layout, text, context) ?? fail("the text does not fit the layout"),
  ),
  unixEpoch: define(["time"], ({ ns }) => String(ns / SECOND_NS - (ns % SECOND_NS < 0n ? 1n : 0n))),
  duration: define(["any"], (value, context) =>
    spanText(((typeof value === "string" ? parseWhole(value) : int64Of(value)) ?? 0n) * SECOND_NS, context),
  ),
  durationRound: define(["any"], durationRound),
};

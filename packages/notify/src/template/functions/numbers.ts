import { failExpression as fail } from "@rollstate/core/internal";
import { shortest } from "../format/float.ts";
import { show } from "../format/value.ts";
import { parseDecimal, parseInteger } from "../literals.ts";
import { Integer, List, type Value } from "../value.ts";
import { type Context, define, type Functions, spendOnText, type TemplateFunction } from "./define.ts";

const INT64_MAX = 2n ** 63n - 1n;
const QUOTIENT_PLACES = 16;

/** Decimal digits only. What is too large for 64 bits becomes the nearest that fits. */
export function parseWhole(text: string): bigint | undefined {
  const [, sign, digits] = /^([-+]?)(\d+)$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const magnitude = BigInt(digits.replace(/^0+/, "").slice(0, 20));
  const most = sign === "-" ? INT64_MAX + 1n : INT64_MAX;
  return (sign === "-" ? -1n : 1n) * (magnitude > most ? most : magnitude);
}

/** Whatever is not a number is 0. A float that does not fit is the least int64, as in Go on amd64. */
export function toWhole(value: Value, context: Context): bigint {
  if (typeof value === "boolean") return BigInt(value);
  if (typeof value === "number") return Math.abs(value) < 2 ** 63 ? BigInt(Math.trunc(value)) : -INT64_MAX - 1n;
  if (typeof value !== "string") return value instanceof Integer && value.type !== "time.Duration" ? value.value : 0n;
  spendOnText(value.length, context);
  return parseInteger(value.replace(/\.0+$/, "")) ?? 0n;
}

function toFloat(value: Value, context: Context): number {
  if (typeof value === "number") return value;
  if (typeof value !== "string") return Number(toWhole(value, context));
  spendOnText(value.length, context);
  if (/^[-+]?inf(inity)?$/i.test(value)) return value.startsWith("-") ? -Infinity : Infinity;
  return /^nan$/i.test(value) ? Number.NaN : (parseDecimal(value) ?? 0);
}

function int64(value: bigint): Integer {
  return new Integer(value, "int64");
}

function foldWholes(combine: (a: bigint, b: bigint) => bigint): TemplateFunction {
  return define(["any", "...any"], (first, others, context) =>
    int64(
      [first, ...others].map((value) => toWhole(value, context)).reduce((a, b) => BigInt.asIntN(64, combine(a, b))),
    ),
  );
}

function ofTwoWholes(combine: (a: bigint, b: bigint) => bigint): TemplateFunction {
  return define(["any", "any"], (a, b, context) => int64(combine(toWhole(a, context), toWhole(b, context))));
}

function divisor(value: bigint): bigint {
  return value === 0n ? fail("division by zero") : value;
}

/** Sprig computes with floats in decimal, so that 0.1 and 0.2 make 0.3. This is units × 10 ** exponent. */
type Scaled = readonly [units: bigint, exponent: number];

function scaled(value: number): Scaled {
  if (!Number.isFinite(value)) fail("the number is not finite");
  const { digits, point } = shortest(Math.abs(value));
  return [BigInt(digits) * (value < 0 ? -1n : 1n), point - digits.length];
}

function unitsAt([units, exponent]: Scaled, lower: number): bigint {
  return units * 10n ** BigInt(exponent - lower);
}

function plus(a: Scaled, b: Scaled): Scaled {
  const exponent = Math.min(a[1], b[1]);
  return [unitsAt(a, exponent) + unitsAt(b, exponent), exponent];
}

/** Rounds a half away from zero. */
function quotient([units, exponent]: Scaled, by: Scaled): Scaled {
  const lower = Math.min(exponent + QUOTIENT_PLACES, by[1]);
  const twice = (2n * unitsAt([units, exponent + QUOTIENT_PLACES], lower)) / divisor(unitsAt(by, lower));
  return [(twice + (twice < 0n ? -1n : 1n)) / 2n, -QUOTIENT_PLACES];
}

function foldScaled(values: readonly Value[], combine: (a: Scaled, b: Scaled) => Scaled, context: Context): number {
  let digits = 0;
  const [units, exponent] = values
    .map((value) => scaled(toFloat(value, context)))
    .reduce((a, b) => {
      digits += 20;
      context.budget.spend(digits + Math.abs(a[1]) + Math.abs(b[1]));
      return combine(a, b);
    });
  return Number(`${units}e${exponent}`);
}

function ofFloats(combine: (a: Scaled, b: Scaled) => Scaled): TemplateFunction {
  return define(["any", "...any"], (first, others, context) => foldScaled([first, ...others], combine, context));
}

function extreme(pick: (a: number, b: number) => number): TemplateFunction {
  return define(["any", "...any"], (first, others, context) =>
    [first, ...others].map((value) => toFloat(value, context)).reduce((a, b) => pick(a, b)),
  );
}

function steps(start: number, stop: number, step: number, { budget }: Context): Integer[] {
  if (![start, stop, step].every(Number.isSafeInteger)) fail("a bound is too large");
  const length = step === 0 ? 0 : Math.max(0, Math.ceil((stop - start) / step));
  budget.spend(2 * length);
  return Array.from({ length }, (_, index) => new Integer(start + index * step));
}

/** As the shell's: to the last number from 1 or from the first, and by the middle one of three. */
function seq(bounds: readonly number[], context: Context): string {
  const [first = 1, last] = bounds.length === 1 ? [1, bounds[0]] : [bounds[0], bounds.at(-1)];
  if (last === undefined || bounds.length > 3) return "";
  const direction = last < first ? -1 : 1;
  const step = bounds.length === 3 ? (bounds[1] ?? 0) : direction;
  return steps(first, last + direction, step, context)
    .map(({ value }) => value)
    .join(" ");
}

const max = foldWholes((a, b) => (a - b < 0n ? b : a));

export const NUMBERS: Functions = {
  int: define(["any"], (value, context) => new Integer(toWhole(value, context))),
  int64: define(["any"], (value, context) => int64(toWhole(value, context))),
  float64: define(["any"], toFloat),
  atoi: define(["string"], (text) => new Integer(parseWhole(text) ?? 0n)),
  toDecimal: define(["any"], (value, { budget }) => {
    const text = show(value, budget);
    return int64(/^[-+]?[0-7]+$/.test(text) ? (parseInteger(text.replace(/\d/, "0$&")) ?? 0n) : 0n);
  }),
  add: define(["...any"], (values, context) =>
    int64(values.reduce((sum: bigint, value) => sum + toWhole(value, context), 0n)),
  ),
  add1: define(["any"], (value, context) => int64(toWhole(value, context) + 1n)),
  sub: ofTwoWholes((a, b) => a - b),
  mul: foldWholes((a, b) => a * b),
  div: ofTwoWholes((a, b) => a / divisor(b)),
  mod: ofTwoWholes((a, b) => a % divisor(b)),
  max,
  biggest: max,
  min: foldWholes((a, b) => (a - b > 0n ? b : a)),
  addf: define(["...any"], (values, context) => foldScaled([0, ...values], plus, context)),
  add1f: define(["any"], (value, context) => foldScaled([value, 1], plus, context)),
  subf: ofFloats((a, [units, exponent]) => plus(a, [-units, exponent])),
  mulf: ofFloats((a, b) => [a[0] * b[0], a[1] + b[1]]),
  divf: ofFloats(quotient),
  maxf: extreme(Math.max),
  minf: extreme(Math.min),
  floor: define(["any"], (value, context) => Math.floor(toFloat(value, context))),
  ceil: define(["any"], (value, context) => Math.ceil(toFloat(value, context))),
  round: define(["any", "int", "...float"], (value, places, [upFrom = 0.5], context) => {
    const scale = Number(`1e${places}`);
    const shifted = toFloat(value, context) * scale;
    return (shifted % 1 >= upFrom ? Math.ceil(shifted) : Math.floor(shifted)) / scale;
  }),
  until: define(["int"], (stop, context) => new List(steps(0, stop, stop < 0 ? -1 : 1, context), "int")),
  untilStep: define(
    ["int", "int", "int"],
    (start, stop, step, context) => new List(steps(start, stop, step, context), "int"),
  ),
  seq: define(["...int"], seq),
};

import { toText } from "../bytes.ts";
import { fail } from "../error.ts";
import { applyBinary, applyUnary, sum } from "../operators.ts";
import { type Builtin, unary } from "../runtime.ts";
import { asFloat, asInt, asList, isList, isNumber, type List, mismatch, toInt64, type Value } from "../value.ts";
import { flattened } from "./collections.ts";

function toInt(value: Value): bigint {
  if (typeof value !== "string") return asInt(value);
  const parsed = /^[-+]?0*\d{1,19}$/.test(value) ? BigInt(value) : undefined;
  return parsed !== undefined && parsed === toInt64(parsed) ? parsed : fail(`"${toText(value)}" is not an int`);
}

function toFloat(value: Value): number {
  if (typeof value !== "string") return asFloat(value);
  if (/^nan$/i.test(value)) return Number.NaN;
  if (/^[-+]?inf(inity)?$/i.test(value)) return value.startsWith("-") ? -Infinity : Infinity;
  const parsed = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(value) ? Number(value) : Number.NaN;
  return Number.isFinite(parsed) ? parsed : fail(`"${toText(value)}" is not a float`);
}

function onFloat(call: (value: number) => Value): Builtin {
  return unary((value) => call(asFloat(value)));
}

/** Of its arguments, and of the numbers in those that are lists. With none it is nil. */
function extreme(isBeatenBy: "<" | ">"): Builtin {
  return {
    arity: [1, Infinity],
    call: (args, runtime) =>
      args
        .flatMap((value) => (isList(value) ? flattened(value, runtime).map(asNumber) : [value]))
        .reduce((best, next) => (best === null || applyBinary(isBeatenBy, best, next, runtime) ? next : best), null),
  };
}

function asNumber(value: Value): Value {
  return isNumber(value) ? value : mismatch("a number", value);
}

function onFloats(call: (floats: readonly number[]) => number): Builtin {
  return { arity: [1, Infinity], call: (args, runtime) => call(flattened(args, runtime).map((item) => asFloat(item))) };
}

function median(floats: readonly number[]): number {
  // Go sorts NaN first.
  const sorted = [...floats.filter(Number.isNaN), ...floats.filter((x) => !Number.isNaN(x)).sort((a, b) => a - b)];
  const [low = 0, high = 0] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return sorted.length % 2 === 1 ? low : (low + high) / 2;
}

export function total(list: List): Value {
  return list.reduce((sofar, item) => sum(sofar, item) ?? mismatch("a number", item), 0n);
}

export const NUMBER_FUNCTIONS: Readonly<Record<string, Builtin>> = {
  int: unary(toInt),
  float: unary(toFloat),
  abs: unary((value) => (asFloat(value) < 0 ? applyUnary("-", value) : value)),
  ceil: onFloat(Math.ceil),
  floor: onFloat(Math.floor),
  round: onFloat((value) => Math.sign(value) * Math.round(Math.abs(value))),
  max: extreme("<"),
  min: extreme(">"),
  sum: unary((list) => total(asList(list))),
  mean: onFloats((floats) => floats.reduce((sofar, item) => sofar + item, 0) / (floats.length || 1)),
  median: onFloats(median),
  // Argo adds these.
  asInt: unary(toInt),
  asFloat: unary(toFloat),
  isNaN: onFloat(Number.isNaN),
  isInf: onFloat((value) => Math.abs(value) === Infinity),
};

import { toText } from "../bytes.ts";
import { fail } from "../error.ts";
import { applyBinary, applyUnary, sum } from "../operators.ts";
import { type Builtin, unary } from "../runtime.ts";
import { asFloat, asInt, asList, isList, mismatch, toInt64, type Value } from "../value.ts";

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

/** Of its arguments. Only later versions of Expr look into a list. */
function extreme(isBeatenBy: "<" | ">"): Builtin {
  const forLists = `${isBeatenBy === "<" ? "last" : "first"}(sort(list))`;
  return {
    arity: [1, Infinity],
    call(args, runtime) {
      if (args.some(isList)) fail(`expected numbers, but got array; write ${forLists}`);
      return args.reduce((best, next) => (best === null || applyBinary(isBeatenBy, best, next, runtime) ? next : best));
    },
  };
}

function median(list: Value): number {
  const floats = asList(list).map((item) => asFloat(item));
  // Go sorts NaN first.
  const sorted = [...floats.filter(Number.isNaN), ...floats.filter((x) => !Number.isNaN(x)).sort((a, b) => a - b)];
  const [low = 0, high = 0] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return sorted.length % 2 === 1 ? low : (low + high) / 2;
}

function mean(list: Value): number {
  const items = asList(list);
  return items.reduce<number>((total, item) => total + asFloat(item), 0) / (items.length || 1);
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
  sum: unary((list) => asList(list).reduce((total, item) => sum(total, item) ?? mismatch("a number", item), 0n)),
  mean: unary(mean),
  median: unary(median),
  // Argo adds these.
  asInt: unary(toInt),
  asFloat: unary(toFloat),
  isNaN: onFloat(Number.isNaN),
  isInf: onFloat((value) => Math.abs(value) === Infinity),
};

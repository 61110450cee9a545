// A function declares its parameters, and is called only with arguments of those types, as in Go.
import { type Budget, ExprError, failExpression as fail, type Pattern } from "@rollstate/core/internal";
import { STEPS_PER_BYTE } from "../limits.ts";
import type { Marks } from "../marks.ts";
import { ANY, Dict, Instant, Integer, List, type Missing, mismatch, type Value } from "../value.ts";

export interface Context {
  readonly budget: Budget;
  readonly now: Instant;
  readonly escapes: Marks;
  readonly markup: Marks;
  /** Each is compiled and paid for once. */
  readonly patterns: Map<string, Pattern>;
}

interface Types {
  any: Value;
  string: string;
  int: number;
  float: number;
  bool: boolean;
  list: List;
  dict: Dict;
  time: Instant;
  duration: bigint;
}

export type Parameter = keyof Types;
/** Only the last may take the rest. */
type Declared = Parameter | `...${Parameter}`;
type Given<P> = P extends `...${infer Each extends Parameter}` ? Types[Each][] : Types[P & Parameter];

export interface TemplateFunction {
  readonly fixed: readonly Parameter[];
  readonly rest: Parameter | undefined;
  readonly call: (...args: never[]) => Value;
  /** For `and` and `or`: the first argument of this truth is the result, and the others are not evaluated. */
  readonly stopsAt?: boolean;
}

export type Functions = Readonly<Record<string, TemplateFunction>>;

/** One look at each string and list among the arguments is paid for. A function that does or makes more pays first. */
export function define<const Parameters extends readonly Declared[]>(
  parameters: Parameters,
  call: (...args: [...{ [Index in keyof Parameters]: Given<Parameters[Index]> }, Context]) => Value,
): TemplateFunction {
  const last = parameters.at(-1);
  const rest = last?.startsWith("...") ? (last.slice(3) as Parameter) : undefined;
  const fixed = (rest ? parameters.slice(0, -1) : parameters) as readonly Parameter[];
  return { fixed, rest, call: call as unknown as TemplateFunction["call"] };
}

export function parameterAt({ fixed, rest }: TemplateFunction, index: number): Parameter | undefined {
  return fixed[index] ?? rest;
}

export function spendOnText(bytes: number, { budget }: Pick<Context, "budget">): void {
  budget.spend(Math.max(0, bytes) * STEPS_PER_BYTE);
}

const CONVERSIONS: { readonly [P in Parameter]: (value: Value | Missing) => Types[P] } = {
  any: (value) => value ?? null,
  string: (value) => (typeof value === "string" ? value : mismatch("string", value)),
  int: (value) => (value instanceof Integer && value.type === "int" ? Number(value.value) : mismatch("int", value)),
  float: (value) => (typeof value === "number" ? value : mismatch("float64", value)),
  bool: (value) => (typeof value === "boolean" ? value : mismatch("bool", value)),
  list: (value) => (value instanceof List ? value : mismatch("a list", value)),
  dict(value) {
    if (value === undefined) return new Dict(new Map(), ANY, true);
    return value instanceof Dict && value.itemType === ANY ? value : mismatch(`map[string]${ANY}`, value);
  },
  time: (value) => (value instanceof Instant ? value : mismatch("time.Time", value)),
  duration: (value) =>
    value instanceof Integer && value.type === "time.Duration" ? value.value : mismatch("time.Duration", value),
};

export function convert<P extends Parameter>(parameter: P, value: Value | Missing, context: Context): Types[P] {
  if (parameter === "string" && typeof value === "string") spendOnText(value.length, context);
  if (parameter === "list" && value instanceof List) context.budget.spend(value.items.length);
  return CONVERSIONS[parameter](value);
}

export function invoke(
  name: string,
  { fixed, rest, call }: TemplateFunction,
  values: readonly (Value | Missing)[],
  context: Context,
): Value {
  if (rest ? values.length < fixed.length : values.length !== fixed.length) {
    const wanted = `${rest ? "at least " : ""}${fixed.length} argument${fixed.length === 1 ? "" : "s"}`;
    fail(`${name} takes ${wanted}, but got ${values.length}`);
  }
  try {
    context.budget.spend(2);
    for (const value of values) if (typeof value === "string") context.budget.spendOnBytes(value.length);
    const args: unknown[] = fixed.map((parameter, index) => convert(parameter, values[index], context));
    if (rest) args.push(values.slice(fixed.length).map((value) => convert(rest, value, context)));
    const result = call(...([...args, context] as never[]));
    if (typeof result === "string") context.budget.spendOnBytes(result.length);
    context.escapes.passOn(values, result);
    context.markup.passOn(values, result);
    return result;
  } catch (error) {
    throw error instanceof ExprError && !context.budget.isSpent ? new ExprError(`${name}: ${error.message}`) : error;
  }
}

function mustName(name: string): string {
  return `must${name.charAt(0).toUpperCase()}${name.slice(1)}`;
}

/** Adds Sprig's second names, such as `mustFirst`. They differ only in how Go passes an error on. */
export function withMust(functions: Functions): Functions {
  return {
    ...functions,
    ...Object.fromEntries(Object.entries(functions).map(([name, each]) => [mustName(name), each])),
  };
}

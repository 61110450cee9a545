// Pipelines: all that stands between {{ and }}.
import { ExprError, failExpression as fail, toText } from "@rollstate/core/internal";
import { type Context, invoke, type Parameter, parameterAt, type TemplateFunction } from "./functions/define.ts";
import { methodOf } from "./functions/methods.ts";
import type { Command, Operand, Pipeline } from "./syntax.ts";
import { Dict, Integer, isTrue, type Missing, typeOf, type Value } from "./value.ts";
import type { Variables } from "./variables.ts";

export interface Frame {
  readonly dot: Value | Missing;
  readonly variables: Variables<Value | Missing>;
  readonly context: Context;
  /** How many blocks and calls of templates enclose it. */
  readonly depth: number;
}

/** What a command is given: its operands, and then what came through the pipe, if anything did. */
interface Arguments {
  readonly operands: readonly Operand[];
  readonly piped: readonly (Value | Missing)[];
}

const NONE: Arguments = { operands: [], piped: [] };

/** An error takes the innermost place that it passes. */
export function placed<Result>(at: number, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof ExprError && error.at === undefined ? new ExprError(error.message, at) : error;
  }
}

export function evaluate({ commands, variables, assigns }: Pipeline, frame: Frame): Value | Missing {
  let piped: (Value | Missing)[] = [];
  // Nil that leaves a command is missing from then on.
  for (const command of commands) piped = [run(command, piped, frame) ?? undefined];
  for (const name of variables) frame.variables[assigns ? "set" : "declare"](name, piped[0]);
  return piped[0];
}

function run([first, ...operands]: Command, piped: Arguments["piped"], frame: Frame): Value | Missing {
  if (first.kind === "nil") fail("nil can only be an argument", first.at);
  return operandValue(first, frame, { operands, piped });
}

function operandValue(operand: Operand, frame: Frame, args = NONE): Value | Missing {
  return placed(operand.at, () => {
    frame.context.budget.spend(1);
    if (operand.kind === "function") return call(operand.name, operand.definition, args, frame);
    if (operand.kind === "fields") {
      let value = operandValue(operand.receiver, frame);
      for (const [index, name] of operand.names.entries())
        value = field(value, name, index === operand.names.length - 1 ? args : NONE, frame);
      return value;
    }
    if (countOf(args) > 0) fail("this is not a function, so it takes no arguments");
    if (operand.kind === "parentheses") return evaluate(operand.pipeline, frame);
    if (operand.kind === "variable") return frame.variables.get(operand.name);
    if (operand.kind === "constant") return written(operand.value, frame.context);
    return operand.kind === "dot" ? frame.dot : undefined;
  });
}

function written(constant: Value, { budget, escapes, markup }: Context): Value {
  if (typeof constant !== "string") return constant;
  budget.spendOnBytes(constant.length);
  // An ampersand alone is no sign of markup: it is in many addresses and sentences.
  return escapes.mark(constant.includes("<") ? markup.mark(constant) : constant);
}

function countOf({ operands, piped }: Arguments): number {
  return operands.length + piped.length;
}

function field(receiver: Value | Missing, name: string, args: Arguments, frame: Frame): Value | Missing {
  frame.context.budget.spend(1);
  if (receiver === undefined) return undefined;
  if (receiver instanceof Dict)
    return countOf(args) > 0 ? fail(`${toText(name)} is a key, so it takes no arguments`) : receiver.items.get(name);
  const method = methodOf(receiver, name) ?? fail(`${typeOf(receiver)} has no field ${toText(name)}`);
  return call(name, method, args, frame);
}

/** A number in the source has no type yet, and takes that of the parameter if it can. */
function argument(operand: Operand, parameter: Parameter | undefined, frame: Frame): Value | Missing {
  const value = operandValue(operand, frame);
  if (operand.kind !== "constant") return value;
  const whole = value instanceof Integer ? value.value : Number.isSafeInteger(value) ? Number(value) : undefined;
  if (whole === undefined) return value;
  if (parameter === "float") return Number(whole);
  if (parameter === "duration") return new Integer(whole, "time.Duration");
  return parameter === "int" ? new Integer(whole) : value;
}

function call(name: string, definition: TemplateFunction, args: Arguments, frame: Frame): Value | Missing {
  const values: (Value | Missing)[] = [];
  for (const [index, operand] of args.operands.entries()) {
    const value = argument(operand, parameterAt(definition, index), frame);
    if (definition.stopsAt === isTrue(value)) return value;
    values.push(value);
  }
  return invoke(name, definition, [...values, ...args.piped], frame.context);
}

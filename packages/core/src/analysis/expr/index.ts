// An interpreter for the Expr language, version 1.15, with the list functions of 1.17 and those that Argo Rollouts adds.
import { check } from "./check.ts";
import { ExprError } from "./error.ts";
import { evaluate } from "./evaluate.ts";
import { Budget } from "./limits.ts";
import { takesResultForList } from "./list-use.ts";
import { parse } from "./parser.ts";
import { patternsOn } from "./pattern.ts";
import type { Runtime } from "./runtime.ts";
import { adviceFor } from "./slips.ts";
import { ENVIRONMENT, type Node } from "./syntax.ts";
import { NS_PER_MS } from "./time-layout.ts";
import { asBool, fromJson, mismatch, NO_DATA, Time, type Value } from "./value.ts";

const STEPS_PER_SOURCE_CHARACTER = 4;

interface Input {
  readonly result?: unknown;
  readonly nowMs?: number | undefined;
  /** An empty list in the result is then a lack of data. */
  readonly needsData?: boolean;
  /** A list of one item then stands for that item, unless the condition takes it for a list. */
  readonly unwrapsLoneItem?: boolean;
  readonly budget?: Budget;
}

export function compile(source: string, names: readonly string[], budget: Budget, patterns = patternsOn(budget)): Node {
  const tree = parse(source);
  budget.spend(source.length * STEPS_PER_SOURCE_CHARACTER);
  check(tree, [...names, ENVIRONMENT], patterns);
  return tree;
}

/** The message of an error in `source`, with its line and column. Any other error is our bug, and is thrown on. */
export function located(error: unknown, source: string, fallbackAt = 0): string {
  if (!(error instanceof ExprError)) throw error;
  const at = error.at ?? fallbackAt;
  const lines = source.slice(0, at).split("\n");
  const advice = adviceFor(error.message, source.slice(at));
  const message = advice ? `${error.message}; ${advice}` : error.message;
  return `${message} (${lines.length}:${[...(lines.at(-1) ?? "")].length + 1})`;
}

function resultFor(tree: Node, { result, unwrapsLoneItem }: Input): unknown {
  const isLone = unwrapsLoneItem && Array.isArray(result) && result.length === 1;
  return isLone && !takesResultForList(tree) ? result[0] : result;
}

function run<T>(source: string, input: Input, read: (value: Value) => T): T {
  let runtime: Runtime | undefined;
  try {
    const names = "result" in input ? ["result"] : [];
    const { budget = new Budget() } = input;
    const patterns = patternsOn(budget);
    const tree = compile(source, names, budget, patterns);
    const result = fromJson(resultFor(tree, input), budget, input.needsData ? NO_DATA : undefined);
    runtime = { budget, result, nowMs: input.nowMs, patterns, at: 0 };
    const outer = { name: ENVIRONMENT, value: new Map(names.map((name) => [name, result])) };
    const value = evaluate(tree, { name: "result", value: result, outer }, runtime);
    runtime.at = tree.at;
    return read(value);
  } catch (error) {
    throw new ExprError(located(error, source, runtime?.at));
  }
}

/**
 * Evaluates a success or failure condition. `result` is JSON, whose numbers are floats and may be NaN or infinite.
 * `nowMs` is what `now()` gives. Throws, with a line and column, if the condition is wrong or gives no boolean.
 */
export function evaluateCondition(condition: string, result: unknown, nowMs?: number): boolean {
  return run(condition, { result, nowMs }, asBool);
}

/** As `evaluateCondition`, with a budget of the caller's. */
export function holds(condition: string, input: Input): boolean {
  return run(condition, input, asBool);
}

/** Evaluates an expression such as `now() - duration("1h")`, to milliseconds since the epoch. */
export function evaluateTime(expression: string, nowMs: number): number {
  return run(expression, { nowMs }, (value) =>
    value instanceof Time ? Number(value.ns / NS_PER_MS) : mismatch("time.Time", value),
  );
}

/** What is wrong with a condition whatever the result, found without evaluating it. */
export function conditionProblem(condition: string, budget = new Budget()): string | undefined {
  try {
    compile(condition, ["result"], budget);
    return undefined;
  } catch (error) {
    return located(error, condition);
  }
}

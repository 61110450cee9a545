// Expr as a notification's trigger uses it: compiled once, over named variables, with `time.Now` and `time.Parse`.
import { isRecord } from "../../support/json.ts";
import { toText } from "./bytes.ts";
import { ExprError } from "./error.ts";
import { evaluate, type Scope } from "./evaluate.ts";
import { compile, located } from "./index.ts";
import { Budget } from "./limits.ts";
import { patternsOn } from "./pattern.ts";
import { print } from "./print.ts";
import { ENVIRONMENT, type Node } from "./syntax.ts";
import { asBool, fromJson, type Value } from "./value.ts";

const TIME = "time";

/** What expressions are evaluated in. All of them together may take `steps`. */
export class Environment {
  readonly budget: Budget;
  private readonly converted = new Map<string, Value>();

  constructor(
    /** Gives a variable as JSON, in which an int is a bigint. It is asked only for those that are used. */
    private readonly read: (name: string) => unknown,
    readonly nowMs: number,
    steps: number,
  ) {
    this.budget = new Budget(steps);
  }

  variable(name: string): Value {
    const value = this.converted.get(name) ?? fromJson(this.read(name), this.budget);
    this.converted.set(name, value);
    return value;
  }
}

/** Both throw, with a line and column. */
export interface Expression {
  holds(environment: Environment): boolean;
  /** The value, as Go's `%v` prints it. */
  text(environment: Environment): string;
}

/** `time.Now()` and `time.Parse(text)` are the language's `now()` and `date(text)`. */
function withTimeCalls(part: unknown): unknown {
  if (Array.isArray(part)) return part.map(withTimeCalls);
  if (!isRecord(part) || part.kind === "literal") return part;
  const node = Object.fromEntries(Object.entries(part).map(([key, inner]) => [key, withTimeCalls(inner)])) as Node;
  if (node.kind !== "path" || node.base.kind !== "variable" || node.base.name !== TIME) return node;
  const [{ name: method = "", args = undefined } = {}, ...links] = node.links;
  const name = method === "Now" && args?.length === 0 ? "now" : method === "Parse" && args?.length === 1 && "date";
  if (!name) throw new ExprError("time has only Now() and Parse(text)");
  return { ...node, base: { kind: "call", name, args, at: node.at }, links };
}

/** Throws, with a line and column, for what is wrong whatever the variables hold. */
export function compileExpression(source: string, names: readonly string[], budget: Budget): Expression {
  let tree: Node;
  try {
    tree = withTimeCalls(compile(source, [...names, TIME], budget)) as Node;
  } catch (error) {
    throw new ExprError(located(error, source));
  }
  const used = names.filter((name) => source.includes(name) || source.includes(ENVIRONMENT));

  function run<T>(environment: Environment, read: (value: Value) => T): T {
    const { budget, nowMs } = environment;
    const runtime = { budget, result: null, nowMs, patterns: patternsOn(budget), at: 0 };
    try {
      const variables = new Map<Value, Value>(used.map((name) => [name, environment.variable(name)]));
      let scope: Scope = { name: ENVIRONMENT, value: variables };
      for (const name of used) scope = { name, value: environment.variable(name), outer: scope };
      return read(evaluate(tree, scope, runtime));
    } catch (error) {
      throw new ExprError(located(error, source, runtime.at));
    }
  }

  return {
    holds: (environment) => run(environment, asBool),
    text: (environment) => run(environment, (value) => toText(print(value, environment.budget))),
  };
}

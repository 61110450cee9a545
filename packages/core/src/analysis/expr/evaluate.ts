// A walk over a checked tree. It uses `switch`, as a predicate may come here a million times.
import { fetchFrom, slice } from "./access.ts";
import { fail } from "./error.ts";
import { FUNCTIONS, predicateOf } from "./functions/index.ts";
import { callMethod } from "./functions/time.ts";
import { demandCollection, demandComparable, demandIndex } from "./known-types.ts";
import { applyBinary, applyUnary, isInRange } from "./operators.ts";
import type { Runtime } from "./runtime.ts";
import type { Node, NodeOf } from "./syntax.ts";
import { asBool, asList, asString, demandData, isList, isMap, isNil, STEPS_PER_MAP, type Value } from "./value.ts";

/** The innermost variable comes first. */
export interface Scope {
  readonly name: string;
  readonly value: Value;
  readonly outer?: Scope;
}

function variable(name: string, scope: Scope): Value {
  let found = scope;
  while (found.name !== name) found = found.outer ?? fail(`unknown name ${name}`);
  return found.value;
}

function payForSize(value: Value, { budget }: Runtime): void {
  if (typeof value === "string") budget.spendOnBytes(value.length);
  else budget.spend(isList(value) ? value.length : isMap(value) ? value.size : 0);
}

/** Evaluates the operands of `node`, and leaves the position on the node, where the next error would arise. */
function operands(node: { at: number }, nodes: readonly Node[], scope: Scope, runtime: Runtime): Value[] {
  const values = nodes.map((inner) => evaluate(inner, scope, runtime));
  runtime.at = node.at;
  return values;
}

function operand(node: { at: number }, inner: Node, scope: Scope, runtime: Runtime): Value {
  const value = evaluate(inner, scope, runtime);
  runtime.at = node.at;
  return value;
}

/** `decisive` is true for `or` and false for `and`. */
function logical(node: NodeOf<"binary">, decisive: boolean, scope: Scope, runtime: Runtime): Value {
  const { left, right } = node;
  // Expr drops the left side of `… || true`, errors and all. People switch a gate off that way.
  if (right.kind === "literal" && right.value === decisive) return decisive;
  return asBool(operand(node, left, scope, runtime)) === decisive ? decisive : evaluate(right, scope, runtime);
}

function binary(node: NodeOf<"binary">, scope: Scope, runtime: Runtime): Value {
  const { operator, right } = node;
  if (operator === "and" || operator === "&&") return logical(node, false, scope, runtime);
  if (operator === "or" || operator === "||") return logical(node, true, scope, runtime);
  const left = operand(node, node.left, scope, runtime);
  if (operator === "??") return isNil(left) ? evaluate(right, scope, runtime) : left;
  if (operator === "in" && right.kind === "binary" && right.operator === "..") {
    return isInRange(left, operand(right, right.left, scope, runtime), operand(right, right.right, scope, runtime));
  }
  const other = operand(node, right, scope, runtime);
  if (operator === "in") demandData(other);
  demandComparable(node, left, other);
  return applyBinary(operator, left, other, runtime);
}

function path({ base, links }: NodeOf<"path">, scope: Scope, runtime: Runtime): Value {
  let value = evaluate(base, scope, runtime);
  runtime.budget.spend(links.length);
  for (const link of links) {
    if (link.optional && isNil(value)) return null;
    const args = operands(link, link.args ?? [], scope, runtime);
    value = link.args ? callMethod(value, link.name, args, runtime) : fetchFrom(value, link.name);
  }
  return value;
}

function index(node: NodeOf<"index">, scope: Scope, runtime: Runtime): Value {
  const base = evaluate(node.base, scope, runtime);
  const key = operand(node, node.index, scope, runtime);
  demandIndex(node, key);
  return fetchFrom(base, key);
}

function call(node: NodeOf<"call">, scope: Scope, runtime: Runtime): Value {
  const predicate = predicateOf(node);
  const body = node.args[1];
  if (predicate && body) {
    const [list, third] = operands(node, node.args.toSpliced(1, 1), scope, runtime);
    demandData(list);
    const apply = (item: Value, position: number, accumulated: Value = null): Value => {
      const outer = {
        name: "#index",
        value: BigInt(position),
        outer: { name: "#acc", value: accumulated, outer: scope },
      };
      return operand(node, body, { name: "#", value: item, outer }, runtime);
    };
    return predicate.call(asList(list), apply, third, runtime);
  }
  const builtin = FUNCTIONS.get(node.name) ?? fail(`unknown function ${node.name}`);
  const args = operands(node, node.args, scope, runtime);
  demandCollection(node, args[0] ?? null);
  // These look at one element at most, so a predicate may use them on the whole list each time.
  const isWhole = !["len", "first", "last", "get"].includes(node.name);
  if (isWhole) for (const value of args) payForSize(value, runtime);
  if (isWhole && node.name !== "isNil") for (const value of args) demandData(value);
  return builtin.call(args, runtime);
}

function map(node: NodeOf<"map">, scope: Scope, runtime: Runtime): Value {
  runtime.budget.spend(STEPS_PER_MAP);
  const result = new Map<Value, Value>();
  for (const entry of node.entries) {
    const [key, value = null] = operands(entry[0], entry, scope, runtime);
    // Of two equal keys, Expr keeps the first.
    if (!result.has(asString(key))) result.set(asString(key), value);
  }
  return result;
}

export function evaluate(node: Node, scope: Scope, runtime: Runtime): Value {
  runtime.budget.spend(1);
  switch (node.kind) {
    case "literal":
      return node.value;
    case "variable":
      return variable(node.name, scope);
    case "list":
      return operands(node, node.items, scope, runtime);
    case "map":
      return map(node, scope, runtime);
    case "unary":
      return applyUnary(node.operator, operand(node, node.operand, scope, runtime));
    case "binary":
      return binary(node, scope, runtime);
    case "conditional":
      return evaluate(asBool(operand(node, node.test, scope, runtime)) ? node.yes : node.no, scope, runtime);
    case "let":
      return evaluate(
        node.body,
        { name: node.name, value: evaluate(node.value, scope, runtime), outer: scope },
        runtime,
      );
    case "path":
      return path(node, scope, runtime);
    case "index":
      return index(node, scope, runtime);
    case "slice": {
      const [base, from, to] = [node.base, node.from, node.to].map(
        (part) => part && operand(node, part, scope, runtime),
      );
      const part = slice(base ?? null, from, to);
      payForSize(part, runtime);
      return part;
    }
    case "call":
      return call(node, scope, runtime);
  }
}

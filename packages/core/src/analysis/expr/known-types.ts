// Expr refuses some mistakes before it runs, where it knows the types. Without that they would give false or nil, and
// `result == "DOWN"` on a number could pass a release. What is inside a result may be of any type, and is exempt.
import { invalidOperation } from "./operators.ts";
import type { Node, NodeOf } from "./syntax.ts";
import { isList, isMap, isNumber, mismatch, typeOf, type Value } from "./value.ts";

const OF_ONE_TYPE = ["len", "count", "int", "float", "string", "type", "asInt", "asFloat", "lower", "upper", "trim"];

function hasKnownType(node: Node | undefined): boolean {
  switch (node?.kind) {
    case "literal":
    case "list":
    case "map":
      return true;
    case "variable":
      return node.name === "result";
    case "call":
      return OF_ONE_TYPE.includes(node.name);
    default:
      return false;
  }
}

function canBeEqual(left: Value, right: Value): boolean {
  return left === null || right === null || typeOf(left) === typeOf(right) || (isNumber(left) && isNumber(right));
}

/** One that stands for all the items of a list that is written out, if they are of one type. */
function typicalItem(node: Node, list: Value): Value {
  if (node.kind !== "list" || !node.items.every(hasKnownType) || !isList(list)) return null;
  const [first = null] = list;
  return list.every((item) => typeOf(item) === typeOf(first)) ? first : null;
}

export function demandComparable(node: NodeOf<"binary">, left: Value, right: Value): void {
  const { operator } = node;
  if (operator !== "==" && operator !== "!=" && operator !== "in") return;
  if (!hasKnownType(node.left) || !hasKnownType(node.right)) return;
  const other = operator === "in" ? typicalItem(node.right, right) : right;
  if (!canBeEqual(left, other)) invalidOperation(operator === "in" ? "==" : operator, left, other);
}

/** A float from a reply can be an index, as JSON has no ints. One that is written out is a mistake. */
export function demandIndex(node: NodeOf<"index">, key: Value): void {
  if (typeof key === "number" && hasKnownType(node.base) && hasKnownType(node.index)) mismatch("int", key);
}

/** `first(result) ?? 0` must not turn a plain number into 0. */
export function demandCollection({ name, args }: NodeOf<"call">, value: Value): void {
  if (!["first", "last", "get"].includes(name) || !hasKnownType(args[0])) return;
  if (value !== null && !isList(value) && !isMap(value)) mismatch("array", value);
}

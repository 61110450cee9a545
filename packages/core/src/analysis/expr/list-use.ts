// Whether a condition takes `result` for a list. It is told from the tree alone, as `==` and `first` accept anything.
import { COLLECTION_FUNCTIONS } from "./functions/collections.ts";
import { PREDICATES } from "./functions/predicates.ts";
import { childrenOf, ENVIRONMENT, type Node } from "./syntax.ts";

/** Whether the node's value may be the result itself. `aliases` are the variables that may be. */
function mayBeResult(node: Node, aliases: readonly string[]): boolean {
  const isOneOf = (...nodes: readonly Node[]): boolean => nodes.some((inner) => mayBeResult(inner, aliases));
  switch (node.kind) {
    case "variable":
      return aliases.includes(node.name);
    case "call":
      return node.name === "default";
    case "binary":
      return node.operator === "??" && isOneOf(node.left, node.right);
    case "conditional":
      return isOneOf(node.yes, node.no);
    case "path":
    case "index":
      return node.base.kind === "variable" && node.base.name === ENVIRONMENT;
    default:
      return false;
  }
}

/** The parts of a node that it takes for lists. `max` and its kin take a number too, and give the same for both. */
function listOperands(node: Node): readonly Node[] {
  if (node.kind === "index" || node.kind === "slice") return [node.base];
  if (node.kind === "binary") {
    const { operator, left, right } = node;
    if (operator === "in") return [right];
    return [left, right].some(({ kind }) => kind === "list") ? [left, right] : [];
  }
  if (node.kind !== "call") return [];
  const { name, args } = node;
  if (name === "concat") return args;
  return name === "join" || name in COLLECTION_FUNCTIONS || PREDICATES.has(name) ? args.slice(0, 1) : [];
}

export function takesResultForList(node: Node, aliases: readonly string[] = ["result"]): boolean {
  if (listOperands(node).some((operand) => mayBeResult(operand, aliases))) return true;
  const inner = node.kind === "let" && mayBeResult(node.value, aliases) ? [...aliases, node.name] : aliases;
  return childrenOf(node).some((child) => takesResultForList(child, inner));
}

// What is wrong whatever the result, even in a branch that would not run: names, numbers of arguments and patterns.
import { toText } from "./bytes.ts";
import { fail } from "./error.ts";
import { FUNCTIONS, predicateOf } from "./functions/index.ts";
import { PREDICATES } from "./functions/predicates.ts";
import { DEPTH_MAX } from "./limits.ts";
import type { Patterns } from "./pattern.ts";
import { childrenOf, ENVIRONMENT, type Node, type NodeOf } from "./syntax.ts";
import type { Value } from "./value.ts";

/** A node, with the variables that it can see. */
type Scoped = readonly [Node, readonly string[]];

function checkCall(node: NodeOf<"call">, names: readonly string[]): Scoped[] {
  const { name, args, at } = node;
  const predicate = predicateOf(node);
  const [least, most] = (predicate ?? FUNCTIONS.get(name))?.arity ?? fail(`unknown function ${name}`, at);
  if (args.length < least) fail(`not enough arguments to call ${name}`, at);
  if (args.length > most) fail(`too many arguments to call ${name}`, at);
  const inBody = predicate && [...names.filter((outer) => !outer.startsWith("#")), ...predicate.pointers];
  return args.map((argument, index) => [argument, (index === 1 && inBody) || names]);
}

/** Expr 1.15 lacked these, so a condition may have a variable of such a name. */
const NEWER_FUNCTIONS = ["reverse", "uniq", "concat", "flatten"];

function isReserved(name: string): boolean {
  return (FUNCTIONS.has(name) || PREDICATES.has(name)) && !NEWER_FUNCTIONS.includes(name);
}

function checkPattern(node: Node, patterns: Patterns): void {
  if (node.kind !== "binary" || node.operator !== "matches") return;
  const { right } = node;
  if (right.kind === "literal" && typeof right.value === "string") patterns(right.value, right.at);
}

/** `$env.name` is as wrong as `name` alone, where a map would give nil. */
function checkEnvironment(base: Node, name: Value | undefined, names: readonly string[]): void {
  if (base.kind !== "variable" || base.name !== ENVIRONMENT || typeof name !== "string") return;
  if (!names.includes(name)) fail(`unknown name ${toText(name)}`, base.at);
}

/** Checks one node, and gives those inside it. */
function checkNode(node: Node, names: readonly string[]): Scoped[] {
  if (node.kind === "call") return checkCall(node, names);
  if (node.kind === "let") {
    if (names.includes(node.name) || isReserved(node.name)) fail(`cannot redeclare ${node.name}`, node.at);
    return [
      [node.value, names],
      [node.body, [...names, node.name]],
    ];
  }
  if (node.kind === "variable" && !names.includes(node.name))
    fail(node.name.startsWith("#") ? `no predicate here gives ${node.name}` : `unknown name ${node.name}`, node.at);
  if (node.kind === "path" && !node.links[0]?.optional) checkEnvironment(node.base, node.links[0]?.name, names);
  if (node.kind === "index" && node.index.kind === "literal") checkEnvironment(node.base, node.index.value, names);
  return childrenOf(node).map((child) => [child, names]);
}

export function check(node: Node, names: readonly string[], patterns: Patterns, depth = 1): void {
  // A long row of operators is deep too, though the parser reads it in a loop.
  if (depth > DEPTH_MAX) fail("the expression is nested too deeply", node.at);
  checkPattern(node, patterns);
  for (const [inner, visible] of checkNode(node, names)) check(inner, visible, patterns, depth + 1);
}

import type { Value } from "./value.ts";

/** How tightly each binds. All group to the left, except the powers. */
export const BINARY_PRECEDENCE = {
  or: 10,
  "||": 10,
  and: 15,
  "&&": 15,
  "==": 20,
  "!=": 20,
  "<": 20,
  ">": 20,
  "<=": 20,
  ">=": 20,
  in: 20,
  matches: 20,
  contains: 20,
  startsWith: 20,
  endsWith: 20,
  "..": 25,
  "+": 30,
  "-": 30,
  "*": 60,
  "/": 60,
  "%": 60,
  "**": 100,
  "^": 100,
  "??": 500,
} as const;

export const UNARY_PRECEDENCE = { not: 50, "!": 50, "-": 90, "+": 90 } as const;

/** The variable that holds the others by name. */
export const ENVIRONMENT = "$env";

export type BinaryOperator = keyof typeof BINARY_PRECEDENCE;
export type UnaryOperator = keyof typeof UNARY_PRECEDENCE;

/** `.name`, `?.name`, or with `args` a method's call. */
export interface Link {
  readonly name: string;
  readonly optional: boolean;
  readonly args?: readonly Node[];
  readonly at: number;
}

type Shape =
  | { readonly kind: "literal"; readonly value: Value }
  /** `result`, `$env`, a name from `let`, or a predicate's `#`, `#index` and `#acc`. */
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "list"; readonly items: readonly Node[] }
  | { readonly kind: "map"; readonly entries: readonly (readonly [Node, Node])[] }
  | { readonly kind: "unary"; readonly operator: UnaryOperator; readonly operand: Node }
  | { readonly kind: "binary"; readonly operator: BinaryOperator; readonly left: Node; readonly right: Node }
  | { readonly kind: "conditional"; readonly test: Node; readonly yes: Node; readonly no: Node }
  | { readonly kind: "let"; readonly name: string; readonly value: Node; readonly body: Node }
  /** Links in a row, as a `?.` that meets nil skips all the rest. */
  | { readonly kind: "path"; readonly base: Node; readonly links: readonly Link[] }
  | { readonly kind: "index"; readonly base: Node; readonly index: Node }
  | { readonly kind: "slice"; readonly base: Node; readonly from?: Node; readonly to?: Node }
  | { readonly kind: "call"; readonly name: string; readonly args: readonly Node[] };

/** `at` is an offset into the source. */
export type Node = Shape & { readonly at: number };
export type NodeOf<Kind extends Node["kind"]> = Extract<Node, { kind: Kind }>;

export function childrenOf(node: Node): readonly Node[] {
  switch (node.kind) {
    case "literal":
    case "variable":
      return [];
    case "let":
      return [node.value, node.body];
    case "call":
      return node.args;
    case "binary":
      return [node.left, node.right];
    case "list":
      return node.items;
    case "map":
      return node.entries.flat();
    case "unary":
      return [node.operand];
    case "conditional":
      return [node.test, node.yes, node.no];
    case "path":
      return [node.base, ...node.links.flatMap(({ args = [] }) => args)];
    case "index":
      return [node.base, node.index];
    case "slice":
      return [node.base, node.from, node.to].filter((part) => part !== undefined);
  }
}

import type { TemplateFunction } from "./functions/define.ts";
import type { Integer } from "./value.ts";

/** `at` is an offset in the source. */
type Placed<Node> = Readonly<Node> & { readonly at: number };

export type Term = Placed<
  | { kind: "constant"; value: boolean | number | string | Integer }
  | { kind: "nil" }
  | { kind: "dot" }
  | { kind: "variable"; name: string }
  | { kind: "function"; name: string; definition: TemplateFunction }
  | { kind: "parentheses"; pipeline: Pipeline }
>;

/** Such as `$pod.metadata.name`. The last field may be a method. */
export type Operand = Term | Placed<{ kind: "fields"; receiver: Term; names: readonly string[] }>;

export type Command = readonly [Operand, ...Operand[]];

export interface Pipeline {
  readonly variables: readonly string[];
  /** With `=`, as opposed to `:=`. */
  readonly assigns: boolean;
  readonly commands: readonly Command[];
}

export type Block = Placed<{ kind: "if" | "with" | "range"; pipeline: Pipeline; body: Body; otherwise: Body }>;

export type Node =
  | Block
  | Placed<
      | { kind: "text"; text: string }
      | { kind: "action"; pipeline: Pipeline }
      | { kind: "template"; name: string; pipeline: Pipeline | undefined }
      | { kind: "break" | "continue" }
    >;

export type Body = readonly Node[];

export interface Program {
  readonly body: Body;
  /** What `define` and `block` name. */
  readonly definitions: ReadonlyMap<string, Body>;
}

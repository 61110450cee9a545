// Text, blocks and calls of templates.
import { failExpression as fail, toText } from "@rollstate/core/internal";
import { evaluate, type Frame, placed } from "./evaluate.ts";
import { show } from "./format/value.ts";
import type { Context } from "./functions/define.ts";
import { NESTING_MAX, OUTPUT_BYTES_MAX } from "./limits.ts";
import type { Block, Body, Node, Pipeline, Program } from "./syntax.ts";
import { Dict, Integer, isTrue, List, type Missing, mismatch, type Value } from "./value.ts";
import { Variables } from "./variables.ts";

export interface Piece {
  readonly text: string;
  /** An action computed it. Otherwise it stands in the template as it is. */
  readonly isValue: boolean;
  /** It may hold backslashes that the template wrote as escapes, with a constant or a function such as `toJson`. */
  readonly isEncoded: boolean;
  /** It may hold markup that the template wrote, with a constant that has a `<` or with `html`. */
  readonly isMarkup: boolean;
}

type Jump = "break" | "continue" | undefined;

/** The pieces' texts are bytes. */
export function execute(program: Program, root: Value, context: Context): Piece[] {
  const execution = new Execution(program);
  execution.walk(program.body, { dot: root, variables: new Variables<Value | Missing>(root), context, depth: 0 });
  return execution.pieces;
}

function isConstant({ commands }: Pipeline): boolean {
  return commands.length === 1 && commands[0]?.[0].kind === "constant";
}

function* entriesOf(value: Value | Missing, { pipeline }: Block, { budget }: Context): Generator<[Value, Value]> {
  if (value instanceof Dict) yield* value.sorted(budget);
  else if (value instanceof List) for (const [index, item] of value.items.entries()) yield [new Integer(index), item];
  else if (value instanceof Integer) {
    if (pipeline.variables.length > 1) fail("a range over a number has only one variable");
    for (let count = 0n; count < value.value; count++) yield [null, new Integer(count, value.type)];
  } else if (value !== undefined) mismatch("a list, a map or an integer to range over", value);
}

class Execution {
  readonly pieces: Piece[] = [];
  readonly #definitions: Program["definitions"];
  #bytes = 0;

  constructor({ definitions }: Program) {
    this.#definitions = definitions;
  }

  walk(body: Body, outer: Frame): Jump {
    if (outer.depth > NESTING_MAX) fail("the templates call each other too deeply");
    outer.context.budget.spend(1);
    const frame = { ...outer, depth: outer.depth + 1 };
    for (const node of body) {
      const jump = placed(node.at, () => this.#step(node, frame));
      if (jump) return jump;
    }
    return undefined;
  }

  #step(node: Node, frame: Frame): Jump {
    const { variables, context } = frame;
    context.budget.spend(1);
    switch (node.kind) {
      case "text":
        return this.#write({ text: node.text, isValue: false, isEncoded: false, isMarkup: false }, context);
      case "action": {
        const value = evaluate(node.pipeline, frame);
        if (node.pipeline.variables.length > 0) return undefined;
        const text = value === undefined ? "<no value>" : show(value, context.budget);
        return this.#write(
          {
            text,
            isValue: !isConstant(node.pipeline),
            isEncoded: context.escapes.has(value),
            isMarkup: context.markup.has(value),
          },
          context,
        );
      }
      case "template": {
        context.budget.spendOnBytes(node.name.length);
        const body = this.#definitions.get(node.name) ?? fail(`the template "${toText(node.name)}" is not defined`);
        const dot = node.pipeline && evaluate(node.pipeline, frame);
        return this.walk(body, { ...frame, dot, variables: new Variables(dot) });
      }
      case "if":
      case "with":
        return variables.within(() => {
          const value = evaluate(node.pipeline, frame);
          if (!isTrue(value)) return this.walk(node.otherwise, frame);
          return this.walk(node.body, node.kind === "with" ? { ...frame, dot: value } : frame);
        });
      case "range":
        return variables.within(() => this.#range(node, frame));
      default:
        return node.kind;
    }
  }

  #range(node: Block, frame: Frame): Jump {
    const names = node.pipeline.variables;
    let isEmpty = true;
    for (const entry of entriesOf(evaluate(node.pipeline, frame), node, frame.context)) {
      isEmpty = false;
      for (const [index, name] of names.entries()) frame.variables.set(name, entry.at(index - names.length));
      if (frame.variables.within(() => this.walk(node.body, { ...frame, dot: entry[1] })) === "break") break;
    }
    // In Go, a break in the else of a range ends this range, and a continue goes on with the one around it.
    return isEmpty && this.walk(node.otherwise, frame) === "continue" ? "continue" : undefined;
  }

  #write(piece: Piece, { budget }: Context): undefined {
    budget.spendOnBytes(piece.text.length);
    this.#bytes += piece.text.length;
    if (this.#bytes > OUTPUT_BYTES_MAX) fail(`the template writes more than ${OUTPUT_BYTES_MAX} bytes`);
    this.pieces.push(piece);
  }
}

// Go's text/template with Sprig's functions, as Argo's notifications use them.
import { ExprError, failExpression as fail, toText } from "@rollstate/core/internal";
import { execute, type Piece } from "./execute.ts";
import { SOURCE_LENGTH_MAX } from "./limits.ts";
import { isNeverJson } from "./outlines.ts";
import { parse } from "./parser.ts";
import { type Path, readsOf } from "./reads.ts";
import type { Scope } from "./scope.ts";

export type { Piece } from "./execute.ts";
export { jsonOf, jsonPieces } from "./json-text.ts";
export { createScope, type Scope } from "./scope.ts";

/** A rendering throws a `TemplateError` where Go's template would fail, or at a limit. It may quote a value. */
export interface Template {
  render(scope: Scope): string;
  /** For a caller that escapes values in another way. */
  pieces(scope: Scope): Piece[];
  /** The fields of the variables that it names, whether or not a rendering would come to them. */
  reads(): Path[];
  isNeverJson(): boolean;
}

export class TemplateError extends Error {
  override readonly name = "TemplateError";
  /** In the template's own text, from 1. */
  readonly line: number;
  readonly column: number;

  constructor(reason: string, source: string, at: number) {
    const lines = source.slice(0, at).split("\n");
    const column = [...(lines.at(-1) ?? "")].length + 1;
    super(`line ${lines.length}, column ${column}: ${reason}`);
    this.line = lines.length;
    this.column = column;
  }
}

const REASON_LENGTH_MAX = 300;

function reporting<Result>(source: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof ExprError)) throw error;
    throw new TemplateError(error.message.slice(0, REASON_LENGTH_MAX), source, error.at ?? 0);
  }
}

/** Throws a `TemplateError` for a template that does not parse, or that names a function which is not there. */
export function compileTemplate(source: string): Template {
  const program = reporting(source, () =>
    source.length > SOURCE_LENGTH_MAX
      ? fail(`the template is longer than ${SOURCE_LENGTH_MAX} characters`)
      : parse(source),
  );
  const run = ({ root, context }: Scope): Piece[] => reporting(source, () => execute(program, root, context));
  return {
    render: (scope) => toText(run(scope).reduce((bytes, { text }) => bytes + text, "")),
    pieces: (scope) => run(scope).map((piece) => ({ ...piece, text: toText(piece.text) })),
    reads: () => readsOf(program),
    isNeverJson: () => isNeverJson(program),
  };
}

import type { DiagnosticCode } from "../diagnostic.ts";

/** Why a piece of text cannot be read. Its message never quotes the text, which may be a Secret's. */
export class TextFault extends Error {
  constructor(
    readonly code: DiagnosticCode,
    /** From the start of the piece. */
    readonly offset: number,
    message: string,
    readonly remedy?: string,
  ) {
    super(message);
  }
}

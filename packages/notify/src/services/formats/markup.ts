// Slack's and HTML's angle brackets.
import type { Piece } from "../../template/index.ts";
import { type Format, plain } from "./format.ts";

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

export function escaped(pieces: readonly Piece[], special: RegExp): Piece[] {
  return pieces.map((piece) =>
    piece.isValue && !piece.isMarkup
      ? { ...piece, text: piece.text.replace(special, (character) => ENTITIES[character] ?? character) }
      : piece,
  );
}

/** A zero-width space. It parts characters that would act together, and shows nothing where an escape would be shown. */
export const BREAK = "\u200B";

/** For a field that may or may not be read as HTML. `toJson` writes `<` as `\u003c`. */
export function withoutTags(text: string): string {
  return text.replace(/(<|\\u003c)(?![\s=\d])/gi, `$1${BREAK}`);
}

export const html: Format = (pieces) => plain(escaped(pieces, /[&<>"']/g));

/** No value can then mention `<!channel>` or disguise a link. */
export const slackText: Format = (pieces) => plain(escaped(pieces, /[&<>]/g));

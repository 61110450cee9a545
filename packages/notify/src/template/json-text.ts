// Templates write JSON as text. A quote or a line break in a value must not end the string that it is printed in.
import type { Piece } from "./execute.ts";

/** An escape of JSON, the one that `js` adds to those, or else a character that a string cannot hold bare. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what JSON forbids
const SPECIAL = /\\(?:["\\/bfnrt']|u[\da-fA-F]{4})|["\\\x00-\x1f]/g;

function escapeAll(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** For a place between double quotes. What the template has escaped already is not escaped again. */
function escapeInJsonString({ text, isEncoded }: Pick<Piece, "text" | "isEncoded">): string {
  if (!isEncoded || isJson(text)) return escapeAll(text);
  return text.replace(SPECIAL, (found) => (found.length === 1 ? escapeAll(found) : found === "\\'" ? "'" : found));
}

type Place = "outside" | "inside" | "after a backslash";

export function placeAfter(text: string, start: Place): Place {
  let place = start;
  for (const character of text) {
    if (place === "after a backslash") place = "inside";
    else if (character === '"') place = place === "inside" ? "outside" : "inside";
    else if (character === "\\" && place === "inside") place = "after a backslash";
  }
  return place;
}

function guarded(piece: Piece, place: Place): string {
  if (!piece.isValue || place === "outside" || piece.text === "") return piece.text;
  const text = escapeInJsonString(piece);
  // The template's backslash would take the first one of the value, and so undo its escape.
  return place === "after a backslash" && text.startsWith("\\") ? `\\${text}` : text;
}

const joined = (pieces: readonly Piece[]): string => pieces.map(({ text }) => text).join("");

/** A value that is printed inside a string stays inside it. */
export function jsonPieces(pieces: readonly Piece[]): readonly Piece[] {
  let place: Place = "outside";
  const escaped = pieces.map((piece) => {
    const text = guarded(piece, place);
    place = placeAfter(text, place);
    return { ...piece, text };
  });
  // A template may end a string with a computed quote on purpose. Then only Go's text is JSON.
  const [json, plain] = [joined(escaped), joined(pieces)];
  return json !== plain && !isJson(json) && isJson(plain) ? pieces : escaped;
}

export function jsonOf(pieces: readonly Piece[]): string {
  return joined(jsonPieces(pieces));
}

// A card is JSON of which some fields are read as Markdown, while others hold a URL or a colour.
import { parseJson } from "@rollstate/core/internal";
import { jsonPieces, type Piece } from "../../template/index.ts";
import { type Format, plain } from "./format.ts";

/** The syntax of each field that is not plain text, by its name at any depth. */
export type FieldFormats = Readonly<Record<string, Format>>;

/** A string, and the string that follows it if it is a key. The text is not parsed, as it need not be strict JSON. */
const STRINGS = /"((?:[^"\\]|\\.)*)(?:"\s*:\s*"((?:[^"\\]|\\.)*))?"?/dgs;

/** Gives the parts of the pieces between two offsets. Each call must start after the last one's end. */
function slicer(pieces: readonly Piece[]): (start: number, end: number) => Piece[] {
  let index = 0;
  let offset = 0;
  return (start, end) => {
    const parts: Piece[] = [];
    for (let piece = pieces[index]; piece && offset < end; piece = pieces[++index]) {
      const text = piece.text.slice(Math.max(0, start - offset), end - offset);
      if (text) parts.push({ ...piece, text });
      if (offset + piece.text.length > end) break;
      offset += piece.text.length;
    }
    return parts;
  };
}

/** Of the inside of a string. Undefined if it has an escape that is not JSON's. */
function decoded(parts: readonly Piece[]): Piece[] | undefined {
  const texts = parts.map(({ text }) => parseJson(`"${text}"`));
  if (texts.every((text) => typeof text === "string"))
    return parts.map((part, index) => ({ ...part, text: texts[index] ?? "", isEncoded: false }));
  // An escape begins in one piece and ends in the next, so all of it counts as a value.
  const text = parseJson(`"${plain(parts)}"`);
  return typeof text === "string" ? [{ text, isValue: true, isEncoded: false, isMarkup: false }] : undefined;
}

/** A value stays inside its string, and stays text in the syntax of that string's field. */
export function jsonWith(fields: FieldFormats, unescaped: readonly Piece[]): string {
  const pieces = jsonPieces(unescaped);
  const json = plain(pieces);
  const slice = slicer(pieces);
  // Go and .NET read a field's name in any case.
  const formats = new Map(Object.entries(fields).map(([name, format]) => [name.toLowerCase(), format]));
  let result = "";
  let copied = 0;
  for (const { 1: name = "", indices } of json.matchAll(STRINGS)) {
    const format = formats.get(name.toLowerCase());
    const [start, end] = indices?.[2] ?? [0, 0];
    const parts = format ? slice(start, end) : [];
    const inside = parts.some(({ isValue }) => isValue) && decoded(parts);
    if (!format || !inside) continue;
    result += json.slice(copied, start) + JSON.stringify(format(inside)).slice(1, -1);
    copied = end;
  }
  return result + json.slice(copied);
}

import { isRecord, parseJson } from "@rollstate/core/internal";
import type { Piece } from "../../template/index.ts";
import { type Format, plain } from "./format.ts";
import { type FieldFormats, jsonWith } from "./json-fields.ts";
import { escaped } from "./markup.ts";

/** The parser's own message would quote the text, which may hold a secret. So only the usual causes are named. */
function causeIn(json: string): string {
  const outline = json.replace(/"(?:[^"\\]|\\.)*"?/gs, '""');
  if (outline.includes("no value")) return ", as a missing value is printed outside any string";
  if (/,\s*[,\]}]|[[{]\s*,/.test(outline)) return ", as it has a comma too many";
  return /["\]}]\s*["[{]/.test(outline.replaceAll('""', '"')) ? ", as a comma is missing" : "";
}

function checked(json: string, shape: string, hasShape: (value: unknown) => boolean): string {
  const value = json.trim() === "" ? null : parseJson(json);
  if (value === null) return "";
  if (value === undefined) throw new Error(`the result is not JSON${causeIn(json)}`);
  if (!hasShape(value)) throw new Error(`the result is not a JSON ${shape}`);
  return json;
}

const jsonFormats = new WeakSet<Format>();

function asJson(format: Format): Format {
  jsonFormats.add(format);
  return format;
}

export const isJsonFormat = (format: Format = plain): boolean => jsonFormats.has(format);

/** For a whole body. It is not checked, as many servers forgive a trailing comma and templates rely on that. */
export const jsonBody = (fields: FieldFormats = {}): Format => asJson((pieces) => jsonWith(fields, pieces));

export const jsonObject = (fields: FieldFormats): Format =>
  asJson((pieces) => checked(jsonWith(fields, pieces), "object", isRecord));

const isList = (value: unknown): boolean => Array.isArray(value) && value.every(isRecord);

export const jsonList = (fields: FieldFormats = {}): Format =>
  asJson((pieces) => checked(jsonWith(fields, pieces), "list of objects", isList));

/** `toJson` writes `<` as `\u003c`, which Slack would read as markup all the same. */
function withBareBrackets(piece: Piece): Piece {
  const bare = (found: string): string => (found === "\\\\" ? found : JSON.parse(`"${found}"`));
  return piece.isEncoded ? { ...piece, text: piece.text.replace(/\\(\\|u003[ce])/gi, bare) } : piece;
}

/** An `&` stays, as the field may be a URL. */
export const slackList = asJson((pieces) => jsonList()(escaped(pieces.map(withBareBrackets), /[<>]/g)));

// YAML has too many kinds of scalars to escape for each. So the template is parsed with a marker in the place of each
// value, and the values are put into the parsed texts.
import { isRecord, parseJson } from "@rollstate/core/internal";
import { isPair, isScalar, parseDocument, visit } from "yaml";
import type { Piece } from "../../template/index.ts";
import type { Format } from "./format.ts";
import { withoutTags } from "./markup.ts";

const MARKER = /\uE000(\d+)\uE001/g;
/** Google Chat reads a number from a text, so only booleans need their type. These fields never hold one. */
const TEXT_FIELD = /(text|title|label|content|header|name|value)$/i;

interface Outline {
  readonly yaml: string;
  readonly values: readonly string[];
}

function outlineOf(pieces: readonly Piece[]): Outline {
  const values: string[] = [];
  let before = "";
  const parts = pieces.map(({ text: printed, isValue, isEncoded, isMarkup }) => {
    // A card's texts may hold HTML.
    const text = isValue && !isMarkup ? withoutTags(printed) : printed;
    // `indent` and `nindent` place a value in a block scalar, so their indentation belongs to the YAML.
    const isInBlock = /(^|\n|[|>][-+]?[ \t]*)$/.test(before.slice(-16));
    before = text;
    if (!isValue || isEncoded || text === "") return text;
    const [lead = "", indent = ""] = (isInBlock && /^\n?( +)/.exec(text)) || [];
    values.push(text.slice(lead.length).replaceAll(`\n${indent}`, "\n"));
    return `${lead}\uE000${values.length - 1}\uE001`;
  });
  return { yaml: parts.join(""), values };
}

/** A value that stands alone without quotes may bring its own, from `quote`, or be a list or a mapping from `toJson`. */
function standingAlone(text: string, field: string): unknown {
  const json = parseJson(text);
  if (typeof json === "string" || (json && typeof json === "object" && !TEXT_FIELD.test(field))) return json;
  return /^'([^']*)'$/.exec(text)?.[1];
}

/** Gives the list as JSON. */
export const yamlList: Format = (pieces) => {
  const { yaml, values } = outlineOf(pieces);
  const document = parseDocument(yaml, { schema: "failsafe", uniqueKeys: false, logLevel: "silent" });
  const [error] = document.errors;
  // The parser's own message would quote the text, which may hold a secret.
  if (error) throw new Error(`the result is not YAML: ${error.code} in line ${error.linePos?.[0].line}`);
  visit(document, {
    Scalar(position, scalar, path) {
      const text = String(scalar.value).replace(MARKER, (marker, index) => values[Number(index)] ?? marker);
      const pair = path.at(-1);
      const field = isPair(pair) && isScalar(pair.key) ? String(pair.key.value) : "";
      const isTyped = scalar.type === "PLAIN" && position === "value" && !TEXT_FIELD.test(field);
      const isAlone = scalar.type === "PLAIN" && /^\uE000\d+\uE001$/.test(String(scalar.value));
      if (isTyped && /^(true|false|null|)$/.test(text)) scalar.value = JSON.parse(text || "null");
      else scalar.value = (isAlone ? standingAlone(text, field) : undefined) ?? text;
    },
  });
  const list: unknown = document.toJS();
  if (!list) return "";
  if (Array.isArray(list) && list.every(isRecord)) return JSON.stringify(list);
  throw new Error("the result is not a YAML list of mappings");
};

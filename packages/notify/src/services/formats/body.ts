import { type Format, plain } from "./format.ts";
import { jsonBody } from "./json.ts";
import { html } from "./markup.ts";
import { urlForm } from "./url.ts";

/** Judged by the template's own text, so that no value can choose how it is escaped. */
const jsonOrPlain: Format = (pieces) => {
  const outline = pieces.map(({ text, isValue }) => (isValue ? "_" : text)).join("");
  return /^\s*(\{|\[\s*[{["])/.test(outline) ? jsonBody()(pieces) : plain(pieces);
};

/** The syntax of a webhook's body, by its `Content-Type`. Many send JSON and do not say so. */
export function bodyOfType(contentType = ""): Format {
  if (/x-www-form-urlencoded/i.test(contentType)) return urlForm;
  if (/[/+]json\b/i.test(contentType)) return jsonBody();
  return /xml|html/i.test(contentType) ? html : jsonOrPlain;
}

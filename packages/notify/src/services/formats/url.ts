import { percentEncoded } from "../requests.ts";
import type { Format } from "./format.ts";

const PARENT = /(^|[/\\])(\.|%2e){2}([/\\]|$)/i;

/** What is encoded already stays so, as `urlquery`'s result or GitLab's `group%2Fproject`. It has no special character. */
function encoded(text: string): string {
  return /[^\w.~+%-]|%(?![\da-f]{2})/i.test(text) ? percentEncoded(text) : text;
}

/** `a=1&b=2`. A value that comes before any `=` of the template's own is taken for fields. */
export const urlForm: Format = (pieces) => {
  const first = pieces.findIndex(({ text, isValue }) => !isValue && text.includes("="));
  return pieces
    .map(({ text, isValue }, index) => (isValue && first >= 0 && index > first ? encoded(text) : text))
    .join("");
};

/** A value may add segments, as `owner/repository` does. It cannot leave the path, start a query or add a parameter. */
export const urlPath: Format = (pieces) => {
  let isInQuery = false;
  let url = "";
  for (const { text, isValue } of pieces) {
    isInQuery ||= !isValue && text.includes("?");
    if (!isValue) url += text;
    else if (isInQuery) url += encoded(text);
    else url += text.split("/").map(encoded).join("/").replaceAll("%3A", ":").replaceAll("%40", "@");
  }
  // A URL's parser drops tabs and line breaks before it looks for `..`.
  const [path = ""] = url
    .replace(/[\t\r\n]/g, "")
    .trim()
    .split(/[?#]/);
  if (PARENT.test(path)) throw new Error("the result has a segment `..`");
  return url.trim();
};

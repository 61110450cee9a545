// Telegram refuses a whole message for one unpaired `_`, as in `http_errors`. Its first Markdown knows escapes only
// outside an entity, so within one, the entity is closed before the character and opened again after it.
import type { Format } from "./format.ts";
import { BREAK } from "./markup.ts";

const MARKS = /\\[_*`[]|```|\]\(|[_*`[\])]/g;
const CLOSED_BY: Readonly<Record<string, string>> = { _: "_", "*": "*", "`": "`", "```": "```", "[": "]" };

/** What closes the entity that is open after the template's own text. */
function closerAfter(text: string, before: string | undefined): string | undefined {
  let closer = before;
  for (const [mark] of text.matchAll(MARKS)) {
    if (closer === undefined) closer = CLOSED_BY[mark];
    else if (closer === "]" && mark === "](") closer = ")";
    else if (mark.endsWith(closer)) closer = undefined;
  }
  return closer;
}

function escapedWithin(closer: string | undefined, value: string): string {
  if (closer === undefined) return value.replace(/[_*`[]/g, "\\$&");
  if (closer === ")") return value.replaceAll(")", "%29");
  // A link's text has no way to hold its own bracket, so it gets the fullwidth one.
  if (closer === "]") return value.replaceAll("]", "］");
  const mark = closer.charAt(0);
  return value.replace(new RegExp(`[${mark}]+`, "g"), (run) => closer + `\\${mark}`.repeat(run.length) + closer);
}

export const telegramMarkdown: Format = (pieces) => {
  let closer: string | undefined;
  let markdown = "";
  for (const { text, isValue, isEncoded } of pieces) {
    // What the template has escaped itself is not escaped twice.
    markdown += isValue ? escapedWithin(closer, isEncoded ? text.replace(/\\([_*`[])/g, "$1") : text) : text;
    if (!isValue) closer = closerAfter(text, closer);
    // A value's last backslash would escape the mark that follows it, so a zero-width space goes between.
    else if (closer === undefined && text.endsWith("\\")) markdown += BREAK;
  }
  return markdown;
};

// The Markdown of Mattermost and Teams, and Google Chat's likeness of it. Only a character that could act is touched,
// so that names, images and URLs can still be copied and searched for.
import type { Piece } from "../../template/index.ts";
import type { Format } from "./format.ts";
import { BREAK, withoutTags } from "./markup.ts";

interface Dialect {
  /** The characters that could start or end formatting. */
  readonly marks: RegExp;
  escaped(mark: string): string;
  /** Whether backticks make code, in which an escape would be shown. */
  readonly hasCode: boolean;
  /** For what it has beyond formatting, which acts in code too. */
  defused(text: string): string;
}

type Place = "text" | "url" | "link target" | "code span" | "code block";

/** A `_` between letters, as in `http_errors`, is no mark. */
const LOOSE_UNDERSCORE = /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u.source;
const MARKS = new RegExp(`[\\\\\`*~|]|${LOOSE_UNDERSCORE}`, "gu");
/** An `@` after a letter, as in `web@sha256:…` or a mail address, mentions nobody. */
const MENTION = /(?<![\p{L}\p{N}])@/gu;
const UNSAFE_IN_URL = new RegExp(`${MARKS.source}|${MENTION.source}|[\\s<>]`, "gu");
const BARE_URL = /(\bhttps?:\/\/[^\s<]*[^\s<>])/;
const URL_BOUNDS = /:\/\/|\]\(|[\s)>|]/g;
const CODE = /(?<![\\`])(`{1,3})(?!`).*?(?<!`)\1(?!`)/gs;
/** What makes a heading, a quote, a list, a rule, a table or code of a line. */
const BLOCK_START = /(?<=[\r\n])(?= {0,3}(?:[#>+=\t-]|:-|\d{1,9}[.)]\s)| {4})/g;
/** Within a link's `](`, its definition's `]:` and an image's `![`, of which the template could supply one half. */
const LINK_JOINT = /(?<=\])(?=[(:]|$)|(?<=!)(?=\[|$)/g;
const ENTITY = /&(?=#|\w+;|$)/g;

const backslashed = (mark: string): string => `\\${mark}`;
const fullwidth = (mark: string): string => String.fromCharCode(mark.charCodeAt(0) + 0xfee0);
const percentEncoded = (mark: string): string =>
  mark > "~" ? encodeURIComponent(mark) : `%${mark.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;

/** For each piece, the code that the template has put it in. */
function codeAround(pieces: readonly Piece[]): (Place | undefined)[] {
  const outlines = pieces.map(({ text, isValue }) => (isValue ? "_" : text));
  const spans = outlines.join("").matchAll(CODE);
  let span = spans.next().value;
  let end = 0;
  return outlines.map(({ length }) => {
    end += length;
    while (span && span.index + span[0].length < end) span = spans.next().value;
    if (!span || span.index >= end) return undefined;
    return span[0].startsWith("```") ? "code block" : "code span";
  });
}

function placeAfter(text: string, before: Place): Place {
  let place = before;
  for (const [bound] of text.matchAll(URL_BOUNDS)) {
    if (bound === "](") place = "link target";
    else if (bound !== "://") place = "text";
    else if (place === "text") place = "url";
  }
  return place;
}

function inText({ text, isEncoded }: Piece, { marks, escaped }: Dialect): string {
  // What the template has escaped itself is not escaped twice.
  const bare = isEncoded ? text.replace(/\\([\\`*~|_])/g, "$1") : text;
  return bare
    .split(BARE_URL)
    .map((part, index) => (index % 2 ? part.replace(UNSAFE_IN_URL, percentEncoded) : part.replace(marks, escaped)))
    .join("");
}

/** `before` is the character that it follows. */
function inert(piece: Piece, place: Place, before: string, dialect: Dialect): string {
  const { text } = piece;
  if (place === "code block") return text.replaceAll("`", fullwidth);
  if (place === "code span") return text.replaceAll("`", fullwidth).replace(/[\r\n]+/g, " ");
  const escaped = place === "text" ? inText(piece, dialect) : text.replace(UNSAFE_IN_URL, percentEncoded);
  if (place === "link target") return escaped.replace(/[()]/g, percentEncoded);
  const broken = (before + escaped).replace(BLOCK_START, BREAK).replace(LINK_JOINT, BREAK).slice(before.length);
  return piece.isMarkup ? broken : withoutTags(broken).replace(ENTITY, `&${BREAK}`);
}

function markdown(dialect: Dialect): Format {
  return (pieces) => {
    const code = dialect.hasCode ? codeAround(pieces) : [];
    let place: Place = "text";
    let last = "\n";
    const parts = pieces.map((piece, index) => {
      // A tag that the template made, as with `printf "<users/%s>"`, is its own.
      const isText = piece.isValue && piece.text !== "" && !(piece.isMarkup && piece.text.includes("<"));
      const text = isText ? dialect.defused(inert(piece, code[index] ?? place, last, dialect)) : piece.text;
      place = placeAfter(text, place);
      last = text.at(-1) ?? last;
      return text;
    });
    return parts.join("");
  };
}

const COMMON: Dialect = { marks: MARKS, escaped: backslashed, hasCode: true, defused: (text) => text };

/** Its server looks for mentions after it has taken out escapes, so a backslash would not stop one. */
export const mattermostMarkdown = markdown({ ...COMMON, defused: (text) => text.replace(MENTION, `@${BREAK}`) });

/** A connector makes italics even within a word. */
export const messageCardMarkdown = markdown({ ...COMMON, marks: /[\\`*~|_]/g });

export const adaptiveCardMarkdown = markdown({ ...COMMON, hasCode: false });

/** It has no escapes, so a mark gives way to its fullwidth form. */
export const googleChatText = markdown({
  marks: new RegExp(`(?<! )[*~]|[*~](?! )|\`|${LOOSE_UNDERSCORE}`, "gu"),
  escaped: fullwidth,
  hasCode: true,
  defused: (text) => text.replace(/<\u200B?(?=users\/|https?:|$)/gi, () => fullwidth("<")),
});

/** For a title, which shows an escape as it is, and may yet make a link. */
export const linksOnly = markdown({ ...COMMON, escaped: (mark) => mark, hasCode: false });

import { failExpression as fail } from "@rollstate/core/internal";
import { NAME_LENGTH_MAX } from "./limits.ts";

export interface Token {
  readonly kind: "text" | "open" | "close" | "end" | keyof typeof TOKENS;
  readonly text: string;
  readonly at: number;
  readonly followsSpace: boolean;
}

const NAME = String.raw`[\p{L}\p{Nd}_]`;
/** In the order in which they are tried. */
const TOKENS = {
  number: /(?:[-+]\.?|\.?\d)(?:[eE][-+]|[.\w])*/y,
  field: new RegExp(String.raw`\.${NAME}+`, "uy"),
  variable: new RegExp(String.raw`\$${NAME}*`, "uy"),
  word: new RegExp(`${NAME}+`, "uy"),
  dot: /\./y,
  string: /"(?:[^"\\\n]|\\[^\n])*"|`[^`]*`/y,
  character: /'(?:[^'\\\n]|\\[^\n])*'/y,
  sign: /:=|[=|(),]/y,
};
const KINDS = Object.keys(TOKENS) as (keyof typeof TOKENS)[];
const SPACE = " \t\r\n";
const OPEN = /\{\{(?:-[ \t\r\n])?/y;
const CLOSE = /[ \t\r\n]-\}\}|\}\}/y;
const AFTER_NAME = /[ \t\r\n.,|:()]|\}\}|$/y;

function matchAt(pattern: RegExp, source: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(source)?.[0];
}

function tokenAt(source: string, at: number, followsSpace: boolean): Token {
  for (const kind of KINDS) {
    const text = matchAt(TOKENS[kind], source, at);
    if (text === undefined) continue;
    const end = at + text.length;
    const isName = kind === "field" || kind === "variable" || kind === "word" || kind === "dot";
    if (isName && text.length > NAME_LENGTH_MAX) fail("this name is too long", at);
    if (isName && matchAt(AFTER_NAME, source, end) === undefined) {
      const hint = kind === "field" && source[end] === "-" ? `: read such a key with index, as in (index . "a-b")` : "";
      fail(`unexpected ${characterAt(source, end)} after ${text}${hint}`, end);
    }
    return { kind, text, at, followsSpace };
  }
  return fail(
    /["'`]/.test(source[at] ?? "") ? "this quote is not closed" : `unexpected ${characterAt(source, at)}`,
    at,
  );
}

function characterAt(source: string, at: number): string {
  return JSON.stringify(String.fromCodePoint(source.codePointAt(at) ?? 0));
}

/** Adds the tokens of the action at `start`, and gives the delimiter that closes it. A comment adds none. */
function lexAction(source: string, start: number, open: string, tokens: Token[]): Token {
  let at = start + open.length;
  if (source.startsWith("/*", at)) {
    const end = source.indexOf("*/", at + 2);
    if (end < 0) fail("this comment is not closed", start);
    const text = matchAt(CLOSE, source, end + 2) ?? fail("a comment must end right before }} or -}}", end);
    return { kind: "close", text, at: end + 2, followsSpace: false };
  }
  tokens.push({ kind: "open", text: "{{", at: start, followsSpace: false });
  for (let followsSpace = false; at < source.length; ) {
    const close = matchAt(CLOSE, source, at);
    if (close === undefined && SPACE.includes(source.charAt(at))) {
      followsSpace = true;
      at++;
      continue;
    }
    const token: Token = close ? { kind: "close", text: close, at, followsSpace } : tokenAt(source, at, followsSpace);
    tokens.push(token);
    if (close) return token;
    followsSpace = false;
    at += token.text.length;
  }
  return fail("this action is not closed with }}", start);
}

export function lex(source: string): Token[] {
  const tokens: Token[] = [];
  for (let at = 0; at < source.length; ) {
    const found = source.indexOf("{{", at);
    const start = found < 0 ? source.length : found;
    const open = matchAt(OPEN, source, start);
    let end = start;
    if (open?.includes("-")) while (end > at && SPACE.includes(source.charAt(end - 1))) end--;
    if (end > at) tokens.push({ kind: "text", text: source.slice(at, end), at, followsSpace: false });
    if (open === undefined) break;
    const close = lexAction(source, start, open, tokens);
    at = close.at + close.text.length;
    if (close.text.includes("-")) while (at < source.length && SPACE.includes(source.charAt(at))) at++;
  }
  return tokens;
}

import { Composer, CST, type ErrorCode, Lexer, type ParsedNode, Parser, type YAMLError } from "yaml";
import { TextFault } from "./fault.ts";
import { lenientLexer } from "./lenient-lexer.ts";
import { LIMITS } from "./limits.ts";
import { tooDeep } from "./tree.ts";

const QUOTE = "put the value in quotes";
const ALIGN = "line this up with its neighbours, and look for a missing colon or dash nearby";

/** The parser's own messages may quote the text, so they are never shown. */
const EXPLANATIONS: Partial<Record<ErrorCode, readonly [message: string, remedy: string]>> = {
  TAB_AS_INDENT: ["a tab is used to indent", "indent with spaces"],
  BAD_INDENT: ["bad indentation, or a bracket that is not closed", ALIGN],
  BLOCK_AS_IMPLICIT_KEY: ["a key inside another key's value", `check the indentation; if ": " is text, ${QUOTE}`],
  MULTILINE_IMPLICIT_KEY: ["a key runs over several lines", ALIGN],
  BLOCK_IN_FLOW: ["a block inside brackets", "close the bracket, or add the missing comma"],
  BAD_DQ_ESCAPE: ["an unknown escape in double quotes", "double the backslash, or use single quotes"],
  BAD_SCALAR_START: ["a value starts with a reserved character", QUOTE],
  MISSING_CHAR: ["a quote, bracket, comma, colon or dash is missing", "add it, or check the indentation"],
  UNEXPECTED_TOKEN: ["unexpected text", `check the indentation and punctuation, or ${QUOTE}`],
};

/** What editors and web pages put in place of a space. */
const FALSE_SPACE = /(^[ -]*|:)[\u00A0\u2000-\u200B\u202F\u3000]/m;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const CONTROL_CHARACTER = /[\0-\x08\x0B\x0C\x0E-\x1F]/;

/** Lines of other languages, for which the parser's explanation would mislead. */
const FOREIGN_LINES: readonly (readonly [RegExp, string])[] = [
  [/^<{7} /m, "a merge conflict is not resolved"],
  [/^```/m, "a Markdown code fence is not YAML or JSON"],
];
const SLASH_COMMENT = /^\/[/*]\s/;

export const UNQUOTED_BRACES = "{{…}} without quotes is not YAML";

function faultOf({ code, pos }: YAMLError, text: string): TextFault {
  const [message, remedy] = EXPLANATIONS[code] ?? [code.toLowerCase().replaceAll("_", " ")];
  const indent = Math.max(0, text.slice(pos[0]).search(/[^ ]/));
  return new TextFault("syntax", pos[0] + indent, `not valid YAML or JSON: ${message}`, remedy);
}

/** Feeds the parser by hand, to refuse deep nesting as soon as it is reached and to see what lies outside quotes. */
function* tokensOf(text: string, lexer: Lexer): Generator<CST.Token> {
  const parser = new Parser();
  let afterScalarMark = false;
  for (const lexeme of lexer.lex(text)) {
    const { offset } = parser;
    if (lexeme === "{" && text[offset + 1] === "{") {
      throw new TextFault(
        "syntax",
        offset,
        UNQUOTED_BRACES,
        `${QUOTE}, or if it is a placeholder, render the file first`,
      );
    }
    if (!afterScalarMark && /^["']/.test(lexeme) && !lexeme.slice(1).endsWith(lexeme.charAt(0))) {
      throw new TextFault("syntax", offset, "this quote is never closed");
    }
    const isPlain = afterScalarMark && parser.stack.at(-1)?.type !== "block-scalar";
    if (isPlain && SLASH_COMMENT.test(lexeme) && /^\s*[/{[]/.test(text)) {
      throw new TextFault("syntax", offset, "JSON has no comments", "remove this one");
    }
    const falseSpace = isPlain ? FALSE_SPACE.exec(lexeme) : null;
    if (falseSpace) {
      const message = "a no-break or other special space stands where YAML needs a plain one";
      throw new TextFault("syntax", offset + falseSpace.index + falseSpace[0].length - 1, message, "retype it");
    }
    yield* parser.next(lexeme);
    // The document and a scalar are on the stack too.
    if (parser.stack.length > LIMITS.nesting + 2) throw tooDeep(offset);
    afterScalarMark = lexeme === CST.SCALAR;
  }
  yield* parser.end();
}

function compose(text: string, lexer: Lexer): ParsedNode[] {
  const composer = new Composer({ schema: "failsafe", uniqueKeys: false, resolveKnownTags: false });
  return [...composer.compose(tokensOf(text, lexer))].flatMap(({ errors, contents }) => {
    // kubectl needs no space between a quote or bracket and a comment.
    const error = errors.find(({ message }) => !message.startsWith("Comments must be"));
    if (error) throw faultOf(error, text);
    return contents ?? [];
  });
}

/** Counting is many times quicker than parsing, and keeps nothing. */
export function hasTooManyTokens(texts: readonly string[]): boolean {
  // No character makes more than two.
  if (texts.reduce((length, text) => length + text.length, 0) * 2 <= LIMITS.tokens) return false;
  let count = 0;
  for (const text of texts) for (const _ of new Lexer().lex(text)) if (++count > LIMITS.tokens) return true;
  return false;
}

/** The root of each document in the text, with every scalar still text. */
export function parseNodes(text: string): ParsedNode[] {
  const control = text.search(CONTROL_CHARACTER);
  if (control >= 0) {
    throw new TextFault("encoding", control, "a control character", "save the whole file as UTF-8 text");
  }
  for (const [pattern, message] of FOREIGN_LINES) {
    const offset = text.search(pattern);
    if (offset >= 0) throw new TextFault("syntax", offset, message);
  }
  try {
    return compose(text, new Lexer());
  } catch (fault) {
    try {
      return compose(text, lenientLexer());
    } catch {
      // The strict reading is better at placing a bracket or quote that was never closed.
      throw fault;
    }
  }
}

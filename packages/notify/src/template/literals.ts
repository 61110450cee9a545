// Strings and numbers as Go spells them.
import { failExpression as fail, toBytes } from "@rollstate/core/internal";
import type { Token } from "./lexer.ts";
import { Integer } from "./value.ts";

/** The control characters that have a letter, by that letter. */
export const CONTROLS: Readonly<Record<string, string>> = {
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};
const ESCAPE = /\\(?:x\p{AHex}{2}|u\p{AHex}{4}|U\p{AHex}{8}|[0-3][0-7]{2}|.)/gsu;
const INTEGER = /^([-+]?)(0x(?:_?[\da-f])+|0b(?:_?[01])+|0o?(?:_?[0-7])+|0|[1-9](?:_?\d)*)$/i;
const DIGITS = String.raw`\d+(?:_\d+)*`;
const FLOAT = new RegExp(String.raw`^[-+]?(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:e[-+]?${DIGITS})?$`, "i");
/** Far more than any number needs. */
const NUMBER_LENGTH_MAX = 1000;

export function isCodePoint(code: number): boolean {
  return code >= 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

function codeOf(sequence: string, { text, at }: Token): number {
  const letter = sequence.charAt(1);
  const code =
    sequence.length > 2
      ? Number.parseInt(sequence.replace(/^\\[xuU]?/, ""), /\d/.test(letter) ? 8 : 16)
      : (letter === "\\" || letter === text[0] ? letter : CONTROLS[letter])?.charCodeAt(0);
  if (code !== undefined && isCodePoint(code)) return code;
  return fail(`this string has an unknown escape: write \\\\ for a backslash, or use \`back quotes\``, at);
}

export function stringOf(token: Token): string {
  const inner = toBytes(token.text.slice(1, -1));
  if (token.text.startsWith("`")) return inner.replaceAll("\r", "");
  return inner.replace(ESCAPE, (sequence) => {
    const character = String.fromCodePoint(codeOf(sequence, token));
    return /^\\u/i.test(sequence) ? toBytes(character) : character;
  });
}

export function characterOf(token: Token): Integer {
  const inner = token.text.slice(1, -1);
  if (inner.match(ESCAPE)?.[0] === inner) return new Integer(codeOf(inner, token));
  if ([...inner].length !== 1) fail("single quotes hold one character: write a string in double quotes", token.at);
  return new Integer(inner.codePointAt(0) ?? 0);
}

/** In the base that its prefix names, where a leading 0 means octal. Undefined unless it fits 64 bits. */
export function parseInteger(text: string): bigint | undefined {
  const [, sign, digits] = (text.length <= NUMBER_LENGTH_MAX && INTEGER.exec(text)) || [];
  if (digits === undefined) return undefined;
  const value = BigInt(digits.replaceAll("_", "").replace(/^0(?=\d)/, "0o")) * (sign === "-" ? -1n : 1n);
  return BigInt.asIntN(64, value) === value ? value : undefined;
}

export function parseDecimal(text: string): number | undefined {
  const value = text.length <= NUMBER_LENGTH_MAX && FLOAT.test(text) ? Number(text.replaceAll("_", "")) : Number.NaN;
  return Number.isFinite(value) ? value : undefined;
}

export function numberOf({ text, at }: Token): Integer | number {
  const integer = parseInteger(text);
  if (integer !== undefined) return new Integer(integer);
  return (/[.e]/i.test(text) ? parseDecimal(text) : undefined) ?? fail(`${text} is not an int64 or a float64`, at);
}

import { toBytes, toText } from "@rollstate/core/internal";
import { CONTROLS } from "../literals.ts";

const LETTERS = new Map(Object.entries(CONTROLS).map(([letter, control]) => [control, letter]));
const REPLACEMENT = toBytes("\ufffd");

export function hex(code: number, width: number): string {
  return code.toString(16).padStart(width, "0");
}

export function isPrintable(character: string): boolean {
  return /[\p{L}\p{M}\p{N}\p{P}\p{S} ]/u.test(character);
}

/** The bytes of each character. A byte that belongs to none stands alone. */
export function runesOf(bytes: string): string[] {
  let at = 0;
  return Array.from(toText(bytes), (character) => {
    const isStray = character === "\ufffd" && !bytes.startsWith(REPLACEMENT, at);
    const code = character.codePointAt(0) ?? 0;
    const length = isStray || code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    at += length;
    return bytes.slice(at - length, at);
  });
}

export function isStray(rune: string): boolean {
  return rune.length === 1 && rune >= "\x80";
}

/** As a literal of Go. */
export function quote(bytes: string, mark = '"', asciiOnly = false): string {
  const escaped = runesOf(bytes).map((rune) => {
    if (rune === mark || rune === "\\") return `\\${rune}`;
    if (rune >= " " && rune <= "~") return rune;
    if (rune.length === 1) return `\\${LETTERS.get(rune) ?? `x${hex(rune.charCodeAt(0), 2)}`}`;
    const character = toText(rune);
    if (!asciiOnly && isPrintable(character)) return rune;
    const code = character.codePointAt(0) ?? 0;
    return code > 0xffff ? `\\U${hex(code, 8)}` : `\\u${hex(code, 4)}`;
  });
  return mark + escaped.join("") + mark;
}

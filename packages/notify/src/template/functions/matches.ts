// The RE2 of conditions tells only whether a text matches. This walks the program that it compiled, to tell where.
import { type Budget, type Pattern, toText } from "@rollstate/core/internal";
import { runesOf } from "../format/quote.ts";

export interface Match {
  /** In bytes. */
  readonly start: number;
  readonly end: number;
  /** The whole match, and then each group that took part. */
  readonly groups: readonly (string | undefined)[];
}

/** The library's numbers for its instructions. All others consume a character. */
const OP = { alternative: 1, alternativeMatch: 2, capture: 3, assertion: 4, fail: 5, match: 6, nothing: 7 } as const;
const NEWLINE = 10;

function isWord(code: number | undefined): boolean {
  return code !== undefined && /\w/.test(String.fromCodePoint(code));
}

/** As bits: the start and the end of a line, those of the text, a word's edge, and no word's edge. */
function assertionsBetween(before: number | undefined, after: number | undefined): number {
  const start = before === undefined ? 1 | 4 : before === NEWLINE ? 1 : 0;
  const end = after === undefined ? 2 | 8 : after === NEWLINE ? 2 : 0;
  return start | end | (isWord(before) !== isWord(after) ? 16 : 32);
}

/** The newest first, and shared between the paths that have the same past. */
interface Captured {
  readonly slot: number;
  readonly at: number;
  readonly earlier: Captured | undefined;
}

/**
 * Tries paths in the order of their preference, and no instruction twice at one place, which keeps it linear.
 * Slots 0 and 1 of the result bound the match, 2 and 3 the first group, and so on.
 */
function search({ compiled }: Pattern, codes: readonly number[], from: number, budget: Budget): number[] | undefined {
  const program = compiled.re2().prog;
  const tried = new Set<number>();
  for (let start = from; start <= codes.length; start++) {
    const paths: [counter: number, at: number, captured: Captured | undefined][] = [[program.start, start, undefined]];
    for (let path = paths.pop(); path; path = paths.pop()) {
      const [counter, at, captured] = path;
      budget.spend(0.5);
      if (tried.size === tried.add(at * program.numInst() + counter).size) continue;
      const instruction = program.getInst(counter);
      const { op, out, arg } = instruction;
      if (op === OP.match) {
        const slots = [start, at];
        for (let each = captured; each; each = each.earlier) slots[each.slot] ??= each.at;
        return slots;
      }
      const code = codes[at];
      if (op === OP.alternative || op === OP.alternativeMatch) paths.push([arg, at, captured], [out, at, captured]);
      else if (op === OP.capture) paths.push([out, at, { slot: arg, at, earlier: captured }]);
      else if (op === OP.nothing || (op === OP.assertion && (arg & ~assertionsBetween(codes[at - 1], code)) === 0))
        paths.push([out, at, captured]);
      else if (op > OP.nothing && code !== undefined && instruction.matchRune(code))
        paths.push([out, at + 1, captured]);
    }
  }
  return undefined;
}

/** They do not overlap, and an empty one right after another does not count. */
export function* matchesIn(pattern: Pattern, bytes: string, budget: Budget): Generator<Match, undefined> {
  budget.spend(bytes.length);
  const codes = Array.from(toText(bytes), (character) => character.codePointAt(0) ?? 0);
  const offsets = [0];
  for (const rune of runesOf(bytes)) offsets.push((offsets.at(-1) ?? 0) + rune.length);
  for (let from = 0, lastEnd = -1; from <= codes.length; ) {
    const slots = search(pattern, codes, from, budget);
    if (!slots) return;
    const [start = 0, end = 0] = slots;
    budget.spend(2 + slots.length);
    const groups = Array.from({ length: slots.length / 2 }, (_, group) => {
      const [first, last] = slots.slice(2 * group, 2 * group + 2).map((slot) => offsets[slot]);
      return first === undefined ? undefined : bytes.slice(first, last);
    });
    if (end > start || start !== lastEnd) yield { start: offsets[start] ?? 0, end: offsets[end] ?? 0, groups };
    from = end > start ? end : end + 1;
    lastEnd = end;
  }
}

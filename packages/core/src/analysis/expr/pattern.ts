import { RE2JS } from "@bufbuild/re2";
import { messageOf } from "../../support/errors.ts";
import { toText } from "./bytes.ts";
import { fail } from "./error.ts";
import { type Budget, STEPS_MAX } from "./limits.ts";

export interface Pattern {
  /** Whether it matches anywhere in the text, in time linear in the text's length. */
  test(text: string): boolean;
  readonly compiled: RE2JS;
}

const REPEAT_MAX = 1000;
// In steps of a budget.
const STEPS_PER_CHARACTER = 100;
const STEPS_PER_INSTRUCTION = 10;
const STEPS_PER_UNICODE_CLASS = 10_000;
/** Ignoring case, the compiler visits each character of a range. */
const STEPS_PER_FOLDED_RANGE = 250_000;

/** No less than it takes to compile. A few characters can ask for seconds, so this is told from the text alone. */
function stepsToCompile(source: string): number {
  let instructions = source.length;
  for (const [, afterGroup, least, most] of source.matchAll(/(\)|\\E)?\{(\d+),?(\d+)?/g)) {
    const times = Math.min(Number(most ?? least), REPEAT_MAX) || 1;
    instructions = afterGroup ? instructions * times : instructions + times;
  }
  const count = (part: RegExp): number => source.match(part)?.length ?? 0;
  const folded = /\(\?[msU]*i/.test(source) ? count(/-(\\x\{|\P{ASCII})|\\p/giu) : 0;
  return (
    source.length * STEPS_PER_CHARACTER +
    Math.min(instructions, source.length * REPEAT_MAX) * STEPS_PER_INSTRUCTION +
    count(/\\p/gi) * STEPS_PER_UNICODE_CLASS +
    folded * STEPS_PER_FOLDED_RANGE
  );
}

/** A regular expression in RE2's syntax, as Go reads it. */
export function compilePattern(source: string, budget?: Budget): Pattern | { readonly error: string } {
  const steps = stepsToCompile(source);
  if (steps > STEPS_MAX) return { error: "the regular expression is too large: it would take too much work" };
  budget?.spend(steps);
  try {
    const compiled = RE2JS.compile(source);
    const size = compiled.re2().prog.numInst();
    const test = (text: string): boolean => {
      budget?.spend(1 + (size * text.length) / 8);
      return compiled.test(text);
    };
    return { test, compiled };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** Gives the pattern for an expression's string. `at` is where an error in it is reported. */
export type Patterns = (source: string, at?: number) => Pattern;

/** Each is compiled and paid for once, however often a predicate uses it. */
export function patternsOn(budget: Budget): Patterns {
  const known = new Map<string, Pattern>();
  return (source, at) => {
    const pattern = known.get(source) ?? compilePattern(toText(source), budget);
    if ("error" in pattern) return fail(pattern.error, at);
    known.set(source, pattern);
    return pattern;
  };
}

// Which verdicts a metric's conditions can give, found by trying the values at which they can change.
import { type Conditions, judgeReading } from "@rollstate/core/internal";

/** No query gives more series. */
const LIST_MAX = 10_000;
/** A minus belongs to the number only where it cannot be a subtraction. */
const NUMBER = /((?<=(^|[(<>=,&|])\s*)-)?(\d+\.?\d*(e[-+]?\d+)?|\.\d+)/gi;
const WORDS = /result(\[0\])?|\b(true|false|nil|and|or|not|isNaN|isInf|len|default|asFloat|float)\b/g;

/** Comparisons of one number with constants, whose outcome changes only at those constants. */
function isComparison(condition: string): boolean {
  return /^[\s()<>=!&|,_]*$/.test(condition.replace(WORDS, "_").replace(NUMBER, ""));
}

/** `… || true` and `false && …` are how a gate is switched off, whatever the rest says. */
function simplified(condition: string | undefined): string | undefined {
  // Only these bind more loosely.
  if (condition === undefined || /\?[^.?]|;|[^|]\|[^|]|\/[/*]/.test(condition)) return condition;
  if (/^\s*true\s*(\|\||or\b)|(\|\||\bor)\s*true\s*$/.test(condition)) return "true";
  return /^\s*false\s*(&&|and\b)|(&&|\band)\s*false\s*$/.test(condition) && !/\|\||\bor\b/.test(condition)
    ? "false"
    : condition;
}

function probesFor(text: string): unknown[] {
  const bounds = [0, ...(text.match(NUMBER) ?? []).map(Number)].sort((a, b) => a - b);
  const numbers = [
    2 * Math.min(...bounds) - 1,
    ...bounds.flatMap((bound, index) => [bound, (bound + (bounds[index + 1] ?? 3 * bound + 2)) / 2]),
  ];
  const oddities = /isNaN|isInf/.test(text) ? [Number.NaN, Infinity] : [];
  const lists = numbers
    .filter((length) => length >= 0)
    .map((length) => Array(Math.ceil(Math.min(length, LIST_MAX))).fill(0));
  const nothing = /\b(default|nil)\b/.test(text) ? [null] : [];
  return [...[...numbers, ...oddities, ...nothing].flatMap((value) => [value, [value]]), ...lists];
}

/** Errs toward yes: a condition that is beyond the probes is taken to be able to fail. */
export function canFail(written: Conditions): boolean {
  // Beside a failureCondition, a successCondition that is false gives no worse than Inconclusive.
  const field = written.failureCondition === undefined ? "successCondition" : "failureCondition";
  const text = simplified(written[field]) ?? "";
  if (/\bnow\b/.test(text) || (/\bresult\b/.test(text) && !isComparison(text))) return true;
  const verdicts = probesFor(text)
    .map((value) => judgeReading({ kind: "value", value }, { [field]: text }, 0))
    .filter((judged) => judged.kind === "verdict");
  return verdicts.length === 0 || verdicts.some(({ verdict }) => verdict === "Failed");
}

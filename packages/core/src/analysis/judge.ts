import { messageOf } from "../support/errors.ts";
import { compareText, isRecord } from "../support/json.ts";
import { clip } from "../support/size.ts";
import { ExprError } from "./expr/error.ts";
import type { Conditions, Reading, Verdict } from "./measure.ts";
import { holdsFor, shownPart } from "./result.ts";

/** Leaves room in status for the cause. */
const QUOTED_LENGTH_MAX = 256;

type Judging = Conditions & { readonly provider?: string };
type Finished = Exclude<Reading, { kind: "running" }>;
type Judged = Exclude<Finished, { kind: "value" }> & { readonly shown?: string };

/** Like JSON with sorted keys, but with NaN and the infinities as Prometheus writes them. */
function showValue(value: unknown): string {
  if (value === Infinity || value === -Infinity) return value > 0 ? "+Inf" : "-Inf";
  if (typeof value === "number") return String(value);
  if (Array.isArray(value)) return `[${value.map(showValue).join(",")}]`;
  if (!isRecord(value) || value instanceof Date) return JSON.stringify(value) ?? "null";
  const keys = Object.keys(value).sort(compareText);
  return `{${keys.map((key) => `${JSON.stringify(key)}:${showValue(value[key])}`).join(",")}}`;
}

/** With one condition, the other is its negation. With both, failure wins, and neither is inconclusive. */
function verdictOn(value: unknown, conditions: Judging, nowMs: number): Verdict {
  function test(field: "successCondition" | "failureCondition"): boolean | undefined {
    const condition = conditions[field];
    if (!condition) return undefined;
    try {
      return holdsFor(condition, value, { ...conditions, nowMs });
    } catch (error) {
      if (!(error instanceof ExprError)) throw error;
      const isEmpty = value === null || (Array.isArray(value) && value.length === 0);
      const cause = isEmpty ? "metric result is nil or empty: " : "";
      throw new ExprError(
        `could not evaluate ${field} "${clip(condition, QUOTED_LENGTH_MAX)}": ${cause}${error.message}`,
      );
    }
  }
  const success = test("successCondition");
  const failure = test("failureCondition") ?? success === false;
  if (failure) return "Failed";
  return success === false ? "Inconclusive" : "Successful";
}

/** Applies a metric's conditions to a value. Other readings need no judging. */
export function judgeReading(reading: Finished, conditions: Judging, nowMs: number): Judged {
  if (reading.kind !== "value") return reading;
  let shown: string;
  try {
    shown = showValue(shownPart(reading.value, conditions.provider));
  } catch (error) {
    // A provider's value may be anything, such as JSON that is nested deeper than the stack.
    return { kind: "error", message: messageOf(error) };
  }
  try {
    return { kind: "verdict", verdict: verdictOn(reading.value, conditions, nowMs), shown };
  } catch (error) {
    // Errors count towards failing the analysis, which a bug in the evaluator must not.
    if (!(error instanceof ExprError)) throw error;
    return { kind: "error", message: error.message, shown };
  }
}

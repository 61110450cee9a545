// How one condition sees what a provider found.
import { ExprError } from "./expr/error.ts";
import { holds } from "./expr/index.ts";
import { conditionBudget } from "./work.ts";

/** Where no data is an empty list, which would pass `all(result, …)`. Their conditions must say what it means. */
const EMPTY_WITHOUT_DATA = ["cloudWatch", "graphite", "skywalking"];

interface Circumstances {
  readonly provider?: string | undefined;
  readonly nowMs: number;
  readonly stepsMax?: number | undefined;
}

export function holdsFor(
  condition: string,
  value: unknown,
  { provider = "", nowMs, stepsMax }: Circumstances,
): boolean {
  const input = { nowMs, needsData: EMPTY_WITHOUT_DATA.includes(provider), budget: conditionBudget(stepsMax) };
  // A query that can only have one group has always had conditions that take it for a number.
  if (provider === "datadog" && Array.isArray(value) && value.length === 1) {
    try {
      return holds(condition, { ...input, result: value[0] });
    } catch (error) {
      if (!(error instanceof ExprError)) throw error;
    }
  }
  return holds(condition, { ...input, result: value });
}

// How one condition sees what a provider found.
import { isRecord } from "../support/json.ts";
import { ExprError } from "./expr/error.ts";
import { holds } from "./expr/index.ts";
import { conditionBudget } from "./work.ts";

/** Where no data is an empty list, which would pass `all(result, …)`. Their conditions must say what it means. */
const EMPTY_WITHOUT_DATA = ["cloudWatch", "graphite", "skywalking"];

/** Of a number these give nil, where all else that is meant for a list gives an error. */
const PICKS_AN_ITEM = /\b(first|last|get)\s*\(/;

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
  if (provider === "datadog" && Array.isArray(value) && value.length === 1 && !PICKS_AN_ITEM.test(condition)) {
    try {
      return holds(condition, { ...input, result: value[0] });
    } catch (error) {
      if (!(error instanceof ExprError)) throw error;
    }
  }
  return holds(condition, { ...input, result: value });
}

/** What status shows of a result. CloudWatch's timestamps would leave no room for its values. */
export function shownPart(value: unknown, provider: string | undefined): unknown {
  if (provider !== "cloudWatch" || !Array.isArray(value)) return value;
  return value.map((series) => (isRecord(series) && series.Values) || series);
}

/** With `by {tag}`, version 2 of Datadog's API gives a number for each group. */
export function isGroupedByTag(config: unknown): boolean {
  if (!isRecord(config) || config.apiVersion !== "v2") return false;
  return /\bby\s*\{/.test(JSON.stringify([config.query, config.queries]));
}

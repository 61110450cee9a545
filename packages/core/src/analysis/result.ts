// How one condition sees what a provider found.
import { isRecord } from "../support/json.ts";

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
  return holds(condition, {
    result: value,
    nowMs,
    needsData: EMPTY_WITHOUT_DATA.includes(provider),
    // A query that can only have one group has always had conditions that take it for a number.
    unwrapsLoneItem: provider === "datadog",
    budget: conditionBudget(stepsMax),
  });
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

// What a provider gives a condition as `result`, as far as the query tells.
import { isGroupedByTag, type MetricPlan } from "@rollstate/core/internal";
import { valueAt } from "../manifests/values.ts";

interface Results {
  readonly shape: "a vector" | "a number" | "a list of series";
  /** When the query has data. */
  readonly some: readonly unknown[];
  /** When it has none. */
  readonly none: readonly unknown[];
}

/** Several, so that both sides of an `||` are reached. None is whole, as results are floats. */
const SAMPLES = [0.000_001, 0.5, 1_000_000.5];
/** Enough for a condition that picks a series by its index. */
const SERIES = 16;
const VECTORS = SAMPLES.map((value) => Array(SERIES).fill(value));

/** Whether PromQL selects no series outside of `scalar(…)`. */
function isScalar(query: string): boolean {
  let [depth, outside] = [0, ""];
  for (const token of query.split(/(\b(?:scalar|time)\s*\(|[()])/)) {
    if (depth > 0) depth += token.endsWith("(") ? 1 : token === ")" ? -1 : 0;
    else if (token.length > 1 && token.endsWith("(")) depth = 1;
    else outside += token;
  }
  return !/[a-z_{]/i.test(outside.replace(/\bbool\b|\de[-+]?\d/g, ""));
}

const FALLBACK = /\bor\s+(?:on\s*\(\s*\)\s*)?\(?\s*vector\s*\(\s*([-\d.]*)/i;

function prometheusResults(config: unknown): Results {
  const query = String(valueAt(config, ["query"])).replace(/"(\\.|[^"\\])*"|'[^']*'|#.*/g, "");
  if (isScalar(query) && !valueAt(config, ["rangeQuery"]))
    return { shape: "a number", some: SAMPLES, none: [Number.NaN] };
  const fallback = FALLBACK.exec(query);
  const isWhole = fallback && /^[\s)]*$/.test(query.slice(fallback.index + fallback[0].length));
  // Series that exist, and count no request yet, divide to NaN.
  const undivided = /\/|histogram_quantile/.test(query) ? [[Number.NaN]] : [];
  const absent = fallback ? (isWhole ? [[Number(fallback[1])]] : []) : [[]];
  return {
    shape: "a vector",
    some: VECTORS,
    none: [...absent, ...undivided],
  };
}

function datadogResults(config: unknown): Results {
  const isGrouped = isGroupedByTag(config);
  return { ...(isGrouped ? { shape: "a vector", some: VECTORS } : { shape: "a number", some: SAMPLES }), none: [null] };
}

/** One series for each query that returns data. A search may give more. */
function cloudWatchResults(config: unknown): Results {
  const queries = [valueAt(config, ["metricDataQueries"])].flat();
  const ids = queries
    .filter((query) => valueAt(query, ["returnData"]) !== false)
    .map((query) => valueAt(query, ["id"]));
  const all = /\b(SEARCH|SELECT|METRICS)\b/.test(JSON.stringify(queries)) ? Array(SERIES).fill(ids).flat() : ids;
  const holding = (Values: readonly number[]): unknown[] => {
    const Timestamps = Values.map(() => new Date(0));
    return all.map((Id) => ({ Id, Label: "", StatusCode: "Complete", Timestamps, Values, Messages: [] }));
  };
  return { shape: "a list of series", some: VECTORS.map(holding), none: [holding([])] };
}

/** Undefined for a provider whose results may have any shape. */
export function resultsOf({ provider, config, ...query }: MetricPlan["query"]): Results | undefined {
  const conditions = `${query.successCondition} ${query.failureCondition}`;
  if (provider === "datadog") return datadogResults(config);
  // Labels are the server's to choose.
  if (provider === "cloudWatch" && !/\bLabel\b/.test(conditions)) return cloudWatchResults(config);
  if (provider === "graphite") return { shape: "a vector", some: VECTORS, none: [[]] };
  // Its values may also be texts or booleans. Without a row it gives an Error, which no condition sees.
  if (provider === "influxdb" && !/["']/.test(conditions) && /[<>]/.test(conditions))
    return { shape: "a vector", some: VECTORS, none: [] };
  return provider.replace("+sigv4", "") === "prometheus" ? prometheusResults(config) : undefined;
}

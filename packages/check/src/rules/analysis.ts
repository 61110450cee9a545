import { judgeReading } from "@rollstate/core/internal";
import { valueAt } from "../manifests/values.ts";
import type { Metric } from "./metrics.ts";
import { hitIf, type Rule } from "./rule.ts";

export const analysisCannotFail: Rule = {
  id: "analysis-cannot-fail",
  reason: "An analysis that cannot fail looks like a gate, and stops nothing.",
  remedy: "give a metric a condition that bad values break, a failureLimit below its count, and no dryRun entry",
  find: ({ analyses }) =>
    analyses.flatMap(({ metrics, path }) => [
      ...metrics.flatMap(({ name, source, defect, dryRun }) =>
        source && defect && !dryRun ? [{ ...source, message: `metric "${name}" cannot fail: ${defect}` }] : [],
      ),
      ...hitIf(
        metrics.every(({ dryRun }) => dryRun),
        path,
        "this analysis cannot fail: every metric in it is a dry run",
      ),
    ]),
};

/** What a provider gives as `result` when its query has data, and when it has none. */
const RESULTS = new Map<string, { readonly some: unknown; readonly none: unknown }>([
  ["prometheus", { some: [1], none: [] }],
  ["prometheus+sigv4", { some: [1], none: [] }],
  ["datadog", { some: 1, none: null }],
]);

function conditionBrokenByNoData({ query }: Metric): string | undefined {
  const results = RESULTS.get(query.provider);
  const hasFallback = /\bor\s+(on\s*\(\s*\)\s*)?vector\s*\(/i.test(String(valueAt(query.config, ["query"])));
  if (!results || hasFallback) return undefined;
  return (["successCondition", "failureCondition"] as const).find((field) => {
    const errs = (value: unknown): boolean =>
      judgeReading({ kind: "value", value }, { [field]: query[field] }, 0).kind === "error";
    return errs(results.none) && !errs(results.some);
  });
}

export const analysisEmptyData: Rule = {
  id: "analysis-errors-on-empty-data",
  reason: "A new revision often has no data yet. A condition that errs on that aborts a good release.",
  remedy: "say what no data means, as in `len(result) > 0 && result[0] < 0.01`, or `default(result, 0)` for Datadog",
  find: ({ analyses }) =>
    analyses
      .flatMap(({ metrics }) => metrics)
      .flatMap((metric) => {
        const { name, source, dryRun } = metric;
        const field = source && !dryRun && conditionBrokenByNoData(metric);
        if (!field) return [];
        const message = `metric "${name}" ends in an error when its query finds no data`;
        return { manifest: source.manifest, path: [...source.path, field], message };
      }),
};

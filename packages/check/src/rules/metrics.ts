// What each analysis of a Rollout measures, and whether a bad revision can fail it.
import type { ClusterSnapshot } from "@rollstate/core";
import { type AnalysisUse, analysisUses, type MetricPlan, planRun, runSpecFor } from "@rollstate/core/internal";
import type { ResolvedApplication } from "../manifests/application.ts";
import type { FieldPath } from "../manifests/diagnostic.ts";
import type { Manifest } from "../manifests/manifest.ts";
import { valueAt } from "../manifests/values.ts";
import { canFail } from "./conditions.ts";

export interface Metric extends MetricPlan {
  /** Where it is written. A stand-in's is nowhere. */
  readonly source: { readonly manifest: Manifest; readonly path: FieldPath } | undefined;
  /** Why no measurement can fail it. */
  readonly defect: string | undefined;
}

export interface Analysis extends AnalysisUse {
  readonly metrics: readonly Metric[];
}

/** Providers that give a value, and leave the verdict to the conditions. The others can fail by themselves. */
const GIVE_VALUES = [
  "prometheus",
  "datadog",
  "wavefront",
  "newRelic",
  "cloudWatch",
  "graphite",
  "influxdb",
  "skywalking",
];

export function hasConditions({ query }: MetricPlan): boolean {
  return query.successCondition !== undefined || query.failureCondition !== undefined;
}

function defectOf(metric: MetricPlan): string | undefined {
  const { query, count, failureLimit, consecutiveSuccessLimit } = metric;
  const provider = query.provider.replace("+sigv4", "");
  if (count <= failureLimit && consecutiveSuccessLimit === Infinity) {
    return `it is measured ${count === 1 ? "once" : `${count} times`}, and its failureLimit tolerates ${failureLimit}`;
  }
  if (!hasConditions(metric)) {
    return GIVE_VALUES.includes(provider) ? "it has no successCondition and no failureCondition" : undefined;
  }
  const judgedByConditions = GIVE_VALUES.includes(provider) || provider === "web";
  return judgedByConditions && !canFail(query) ? "no value fails its conditions" : undefined;
}

function sourceOf({ references }: ResolvedApplication, written: unknown): Metric["source"] {
  for (const manifest of references) {
    const index = [valueAt(manifest.object, ["spec", "metrics"])].flat().indexOf(written);
    if (index >= 0) return { manifest, path: ["spec", "metrics", index] };
  }
  return undefined;
}

export function analysesOf(application: ResolvedApplication, snapshot: ClusterSnapshot): Analysis[] {
  const rollout = application.rollout.object;
  return analysisUses(rollout).map((use) => {
    const { spec = { metrics: [] } } = runSpecFor(snapshot, rollout, use, {});
    const experiment = rollout.spec.strategy.canary?.steps?.[use.stepIndex ?? -1]?.experiment;
    const { metrics } = planRun({ ...spec, dryRun: [...(spec.dryRun ?? []), ...(experiment?.dryRun ?? [])] });
    return {
      ...use,
      metrics: metrics.map((metric, index) => {
        const source = sourceOf(application, spec.metrics[index]);
        return { source, defect: source && defectOf(metric), ...metric };
      }),
    };
  });
}

/** A metric that is stood in for, is a dry run or cannot fail stops nothing. */
export function isGate({ source, dryRun, defect }: Metric): boolean {
  return source !== undefined && !dryRun && defect === undefined;
}

// What a stored run's spec says of each metric, read again from the text. Only the expression evaluator is the core's.
import type { AnalysisRun, Reading } from "@rollstate/core";
import { holdsFor } from "@rollstate/core/internal";
import { durationMs } from "./asked.ts";

type RunSpec = AnalysisRun["spec"];
export type Metric = RunSpec["metrics"][number];
export type MetricResult = NonNullable<NonNullable<AnalysisRun["status"]>["metricResults"]>[number];
export type Finished = "Successful" | "Failed" | "Inconclusive" | "Error";

/** The counts that decide how a metric ends. */
export const COUNTERS = [
  "count",
  "successful",
  "failed",
  "inconclusive",
  "error",
  "consecutiveError",
  "consecutiveSuccess",
] as const;
export type Counts = Readonly<Record<(typeof COUNTERS)[number], number>>;

const ERROR_RETRY_MS = 10_000;

export function isFinished(phase: string | undefined): phase is Finished {
  return phase === "Successful" || phase === "Failed" || phase === "Inconclusive" || phase === "Error";
}

/** The metrics with their arguments filled in. A secret's value is never known here. */
export function metricsOf({ metrics, args = [] }: RunSpec): readonly Metric[] {
  if (args.length === 0) return metrics;
  const fill = (_: string, name: string): string => {
    const argument = args.findLast((each) => each.name === name);
    return JSON.stringify(argument?.valueFrom?.secretKeyRef ? "*****" : (argument?.value ?? "")).slice(1, -1);
  };
  return JSON.parse(JSON.stringify(metrics).replace(/\{\{(?: |\\[nt])*args\.(.*?)(?: |\\[nt])*\}\}/g, fill));
}

/** A rule's `metricName` is a regular expression of Go's, whose leading flags JavaScript takes apart. */
export function names({ metricName }: { readonly metricName: string }, { name }: Metric): boolean {
  const [, flags = "", source = ""] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(metricName) ?? [];
  return new RegExp(source.replaceAll("(?P<", "(?<"), flags).test(name);
}

export function verdictOf(reading: Reading, metric: Metric, nowMs: number): Finished {
  if (reading.kind !== "value") return reading.kind === "verdict" ? reading.verdict : "Error";
  const { successCondition, failureCondition } = metric;
  const [provider] = Object.keys(metric.provider.plugin ?? metric.provider);
  try {
    const [succeeds, fails] = [successCondition, failureCondition].map((condition) =>
      condition ? holdsFor(condition, reading.value, { provider, nowMs }) : undefined,
    );
    if (fails === undefined) return succeeds === false ? "Failed" : "Successful";
    return fails ? "Failed" : succeeds === false ? "Inconclusive" : "Successful";
  } catch {
    return "Error";
  }
}

export function countsOf(result: MetricResult | undefined): Counts {
  return Object.fromEntries(COUNTERS.map((counter) => [counter, result?.[counter] ?? 0])) as Counts;
}

export function counted(counts: Counts, verdict: Finished): Counts {
  const one = (phase: Finished): number => (verdict === phase ? 1 : 0);
  return {
    count: counts.count + 1 - one("Error"),
    successful: counts.successful + one("Successful"),
    failed: counts.failed + one("Failed"),
    inconclusive: counts.inconclusive + one("Inconclusive"),
    error: counts.error + one("Error"),
    consecutiveError: (counts.consecutiveError + 1) * one("Error"),
    consecutiveSuccess: (counts.consecutiveSuccess + 1) * one("Successful"),
  };
}

/** How these counts end the metric, if they do. */
export function endOf(metric: Metric, counts: Counts): Finished | undefined {
  const limit = (value: number | string | undefined, usual = 0): number =>
    value === undefined || value === "" ? usual : Number(value);
  const [failures, streak] = [limit(metric.failureLimit), limit(metric.consecutiveSuccessLimit)];
  if (counts.consecutiveError > limit(metric.consecutiveErrorLimit, 4)) return "Error";
  if (counts.inconclusive > limit(metric.inconclusiveLimit)) return "Inconclusive";
  if (failures >= 0 && counts.failed > failures) return "Failed";
  if (streak > 0 && counts.consecutiveSuccess >= streak) return "Successful";
  if (counts.count < (limit(metric.count) || (metric.interval ? Infinity : 1))) return undefined;
  return streak === 0 ? "Successful" : failures < 0 ? "Failed" : "Inconclusive";
}

/** When the metric's next measurement is due. Undefined while one is under way. */
export function nextDueMs(metric: Metric, result: MetricResult | undefined, startedMs: number): number | undefined {
  const last = result?.measurements?.at(-1);
  if (!last) return startedMs + durationMs(metric.initialDelay ?? 0);
  if (!last.finishedAt) return undefined;
  const gapMs = last.phase === "Error" ? ERROR_RETRY_MS : Math.max(1000, durationMs(metric.interval ?? 0));
  return Date.parse(last.finishedAt) + gapMs;
}

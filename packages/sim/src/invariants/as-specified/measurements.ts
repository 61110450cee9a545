// Each write of a run's status is worked out again: the verdict on the measurement, the counts, and the phases.
import type { AnalysisRun } from "@rollstate/core";
import { findObject } from "../../cluster/cluster.ts";
import { items, text } from "../../view/fields.ts";
import type { Breach, WriteEvidence } from "../invariant.ts";
import { oversleeps, timeAt, wholeSecond } from "./asked.ts";
import type { IdleContext } from "./idle.ts";
import {
  COUNTERS,
  counted,
  countsOf,
  endOf,
  type Finished,
  isFinished,
  type Metric,
  type MetricResult,
  metricsOf,
  names,
  nextDueMs,
  verdictOf,
} from "./limits.ts";

/** Beyond this, a status may drop measurements to stay within the size of one object. */
const STATUS_LENGTH_SMALL = 50_000;

/** One metric on both sides of a write. */
interface Change {
  readonly run: AnalysisRun;
  readonly metric: Metric;
  readonly was: MetricResult | undefined;
  readonly is: MetricResult | undefined;
}

const resultIn = ({ status }: AnalysisRun, { name }: Metric): MetricResult | undefined =>
  status?.metricResults?.find((result) => result.name === name);
const taken = (result: MetricResult | undefined): number => (result?.count ?? 0) + (result?.error ?? 0);
const isDry = ({ spec }: AnalysisRun, metric: Metric): boolean => !!spec.dryRun?.some((rule) => names(rule, metric));

/** The protocol records a measurement that is cut short as Successful, and a Job's as Inconclusive. */
function isCutShort({ run, was, is }: Change): boolean {
  const last = is?.measurements?.at(-1);
  const wasUnderWay = !isFinished(was?.measurements?.at(-1)?.phase);
  return isFinished(run.status?.phase) && last?.message === "Metric Terminated" && (wasUnderWay || !!last.metadata);
}

function trueVerdict({ before, measurements, nowMs }: WriteEvidence, { metric, is }: Change): Finished | undefined {
  if (!metric.provider.job) {
    const answer = measurements.find(({ id }) => id.endsWith(`/${metric.name}/${taken(is)}`));
    return answer && verdictOf(answer, metric, nowMs);
  }
  const job = findObject(before.objects, "Job", is?.measurements?.at(-1)?.metadata?.["job-name"]);
  const has = (type: string): boolean =>
    items(job, "status", "conditions").some((each) => text(each, "type") === type && text(each, "status") === "True");
  return !job ? "Error" : has("Failed") ? "Failed" : has("Complete") ? "Successful" : undefined;
}

function countBreach(context: WriteEvidence, change: Change): Breach {
  const { was, is } = change;
  let counts = countsOf(was);
  if (taken(is) !== taken(was)) {
    const cutShort = change.metric.provider.job ? "Inconclusive" : "Successful";
    const verdict = isCutShort(change) ? cutShort : trueVerdict(context, change);
    const { phase, value } = is?.measurements?.at(-1) ?? {};
    if (!verdict) return "counted a measurement that was not taken";
    if (phase !== verdict) return `recorded ${value ?? "a measurement"} as ${phase}, and it is ${verdict}`;
    counts = counted(counts, verdict);
  }
  const wrong = COUNTERS.find((counter) => (is?.[counter] ?? 0) !== counts[counter]);
  return wrong && `has ${wrong} at ${is?.[wrong] ?? 0}, and its measurements make that ${counts[wrong]}`;
}

function recordBreach({ nowMs }: WriteEvidence, { run, metric, was, is }: Change): Breach {
  const [earlier = [], now = []] = [was?.measurements, is?.measurements];
  if (taken(is) === taken(was) && isFinished(now.at(-1)?.phase) === isFinished(earlier.at(-1)?.phase)) return undefined;
  const dueMs = nextDueMs(metric, was, timeAt(run.status, "startedAt") ?? 0);
  if (dueMs !== undefined && nowMs < dueMs) return `was measured ${(dueMs - nowMs) / 1000}s early`;
  const [asked, sent] = [metric.provider.prometheus?.query, is?.metadata?.ResolvedPrometheusQuery];
  if (!was && sent !== undefined && sent !== asked) return `asked ${sent}, and not ${asked}`;
  const limit = run.spec.measurementRetention?.findLast((rule) => names(rule, metric))?.limit || 10;
  const kept = Math.min(limit > 0 ? limit : 10, earlier.filter(({ phase }) => isFinished(phase)).length + 1);
  const wrong = now.length > kept || (now.length < kept && JSON.stringify(run.status).length < STATUS_LENGTH_SMALL);
  return wrong && `keeps ${now.length} measurements, and not ${kept}`;
}

/** How the metric has ended by its own measurements, if it has. An end stands, even if the limits are edited later. */
function ownEnd(change: Change): Finished | undefined {
  const { metric, was, is } = change;
  if (isFinished(was?.phase)) return was.phase;
  const end = isFinished(is?.measurements?.at(-1)?.phase) ? endOf(metric, countsOf(is)) : undefined;
  return isCutShort(change) ? undefined : end;
}

function phasesBreach(run: AnalysisRun, changes: readonly Change[]): Breach {
  const ends = changes.map(ownEnd);
  const deciding = ends.filter((_, index) => !isDry(run, (changes[index] as Change).metric));
  const worst = (["Failed", "Error", "Inconclusive"] as const).find((phase) => deciding.includes(phase));
  const lostJob = (change: Change): boolean => !!change.metric.provider.job && isCutShort(change);
  const unspoiled = changes.some((change) => lostJob(change) && !isDry(run, change.metric))
    ? "Inconclusive"
    : "Successful";
  const phase = worst ?? (run.spec.terminate || ends.every(isFinished) ? unspoiled : "Running");
  for (const [index, change] of changes.entries()) {
    const { metric, is } = change;
    const own = ends[index] ?? (phase === "Running" ? phase : lostJob(change) ? "Inconclusive" : "Successful");
    if (is && is.phase !== own) return `calls metric ${metric.name} ${is.phase}, and by its limits it is ${own}`;
  }
  return run.status?.phase !== phase && `is ${run.status?.phase}, and by its metrics it is ${phase}`;
}

export function measurementWriteBreach(context: WriteEvidence): Breach {
  const { before, after, action, nowMs } = context;
  if (action.type !== "UpdateStatus") return undefined;
  const { name } = action.target;
  const [earlier, run] = [before, after].map(({ objects }) => findObject<AnalysisRun>(objects, "AnalysisRun", name));
  const isRefused = run?.status?.phase === "Error" && run.status.message?.startsWith("Analysis spec invalid");
  if (!earlier || !run || isRefused) return undefined;
  const startedMs = timeAt(run.status, "startedAt");
  if (startedMs !== (timeAt(earlier.status, "startedAt") ?? wholeSecond(nowMs))) {
    return `${name} records another start than its own`;
  }
  const changes = metricsOf(run.spec).map((metric) => ({
    run,
    metric,
    was: resultIn(earlier, metric),
    is: resultIn(run, metric),
  }));
  for (const change of changes) {
    const breach = countBreach(context, change) || recordBreach(context, change);
    if (breach) return `metric ${change.metric.name} of ${name} ${breach}`;
  }
  const breach = phasesBreach(run, changes);
  return breach && `${name} ${breach}`;
}

export function measurementIdleBreach(context: IdleContext): Breach {
  const run = context.subject as AnalysisRun;
  if (run.status?.phase !== "Running") return undefined;
  if (run.spec.terminate) return `${run.metadata.name} goes on although it was terminated`;
  const startedMs = timeAt(run.status, "startedAt") ?? Infinity;
  const late = metricsOf(run.spec).find((metric) => {
    const result = resultIn(run, metric);
    return !isFinished(result?.phase) && oversleeps(context, nextDueMs(metric, result, startedMs) ?? Infinity);
  });
  return late && `metric ${late.name} of ${run.metadata.name} is not measured when it is due`;
}

// One metric in one pass: take in what has come back, see where that leaves it, and ask for what is due.
import type { Action } from "../actions/action.ts";
import type { MetricResult } from "../resources/analysis.ts";
import { isRecord } from "../support/json.ts";
import { formatTime, parseTime } from "../support/time.ts";
import { type Conclusion, conclude, isFinal, MEASUREMENT_TERMINATED, record, resumeMsOf, underWay } from "./assess.ts";
import { clipped } from "./fit.ts";
import type { MetricPlan } from "./plan.ts";
import { jobSource } from "./sources/job.ts";
import { jobOutcome } from "./sources/job-object.ts";
import { providerSource } from "./sources/provider.ts";
import type { RunView, Source } from "./sources/source.ts";

const ERROR_RETRY_MS = 10_000;
/** Status keeps whole seconds, so a shorter interval would be no pause at all. */
const INTERVAL_MS_MIN = 1000;

type MetricState =
  | { readonly kind: "waiting"; readonly untilMs: number }
  | { readonly kind: "due" }
  | { readonly kind: "measuring" }
  /** `stopped`: in this pass, by the end of its run and not by its own measurements. */
  | ({ readonly kind: "ended"; readonly stopped?: true } & Conclusion);

export interface MetricView {
  readonly plan: MetricPlan;
  readonly result: MetricResult;
  readonly state: MetricState;
}

function sourceFor({ query }: MetricPlan): Source {
  return query.provider === "job" ? jobSource : providerSource;
}

function dueMsOf({ startedAtMs }: RunView, plan: MetricPlan, result: MetricResult): number {
  const last = result.measurements?.at(-1);
  const gapMs = last?.phase === "Error" ? ERROR_RETRY_MS : Math.max(plan.intervalMs, INTERVAL_MS_MIN);
  return last ? (resumeMsOf(result) ?? (parseTime(last.finishedAt) ?? 0) + gapMs) : startedAtMs + plan.initialDelayMs;
}

function stateOf(view: RunView, plan: MetricPlan, result: MetricResult): MetricState {
  const conclusion = conclude(plan, result);
  // An end stands, even if the limits are edited later.
  if (isFinal(result.phase)) return { kind: "ended", cause: conclusion?.cause, phase: result.phase };
  const started = underWay(result);
  if (started && sourceFor(plan).outlivesController) return { kind: "measuring" };
  if (conclusion && !started) return { kind: "ended", ...conclusion };
  const untilMs = dueMsOf(view, plan, result);
  return untilMs > view.snapshot.nowMs ? { kind: "waiting", untilMs } : { kind: "due" };
}

function firstResult({ name, dryRun, query: { provider, config } }: MetricPlan): MetricResult {
  const source = provider.startsWith("prometheus") ? "Prometheus" : provider === "newRelic" && "NewRelic";
  const query = source && isRecord(config) && config.query;
  return {
    name,
    phase: "Running",
    ...(dryRun && { dryRun }),
    ...(typeof query === "string" && { metadata: { [`Resolved${source}Query`]: query } }),
  };
}

function recordedResult({ run }: RunView, plan: MetricPlan): MetricResult {
  return run.status?.metricResults?.find(({ name }) => name === plan.name) ?? firstResult(plan);
}

/** From when the metric has something to add to its run's status. A Job takes as long as it takes. */
export function nextRecordMs(view: RunView, plan: MetricPlan): number {
  const result = recordedResult(view, plan);
  const { kind } = stateOf(view, plan, result);
  if (kind === "ended") return Infinity;
  const started = underWay(result);
  if (!started || (kind !== "measuring" && resumeMsOf(result) !== undefined)) return dueMsOf(view, plan, result);
  const job = view.jobs.find(({ metadata }) => metadata.name === started.metadata?.["job-name"]);
  const isOver = kind === "due" || (job !== undefined && jobOutcome(job).phase !== "Running");
  return isOver ? (parseTime(started.startedAt) ?? 0) : Infinity;
}

export function observeMetric(view: RunView, plan: MetricPlan): MetricView {
  const before = recordedResult(view, plan);
  const measurement = isFinal(before.phase) ? undefined : sourceFor(plan).observe(view, plan, before);
  const result = measurement ? record(before, clipped(measurement), plan.measurementsKept) : before;
  return { plan, result, state: stateOf(view, plan, result) };
}

/** Ends a metric because its run ends. The protocol calls that Successful, unless a Job is cut short. */
export function stopMetric(metric: MetricView, nowMs: number): MetricView {
  const { plan, result, state } = metric;
  if (state.kind === "ended") return metric;
  const started = underWay(result);
  const phase = started && sourceFor(plan) === jobSource ? "Inconclusive" : "Successful";
  const stopped = { phase, message: MEASUREMENT_TERMINATED, finishedAt: formatTime(nowMs) } as const;
  return {
    plan,
    result: started ? record(result, { ...started, ...stopped }, plan.measurementsKept) : result,
    state: { kind: "ended", phase, stopped: true },
  };
}

/** The action that takes the metric's next measurement, if that is due. */
export function startMeasurement(view: RunView, { plan, result, state }: MetricView): Action[] {
  return state.kind === "due" ? [sourceFor(plan).start(view, plan, result)] : [];
}

// One metric in one pass: take in what has come back, see where that leaves it, and ask for what is due.
import { match } from "ts-pattern";
import { type Action, targetOf, writeKey } from "../actions/action.ts";
import type { ClusterSnapshot } from "../cluster/snapshot.ts";
import type { AnalysisRun, Measurement, MetricResult } from "../resources/analysis.ts";
import { KINDS, namespaceOf } from "../resources/kinds.ts";
import { isRecord } from "../support/json.ts";
import { formatTime, parseTime } from "../support/time.ts";
import { type Conclusion, conclude, isFinal, MEASUREMENT_TERMINATED, nextOrdinal, record } from "./assess.ts";
import { createJob, type Job, jobName, jobOutcome } from "./job.ts";
import { judgeReading } from "./judge.ts";
import type { MetricPlan } from "./plan.ts";

const ERROR_RETRY_MS = 10_000;
/** Status keeps whole seconds, so a shorter interval would be no pause at all. */
const INTERVAL_MS_MIN = 1000;
/** A run keeps many measurements, and must stay within the size of one object. */
const TEXT_LENGTH_MAX = 4096;

export interface RunView {
  readonly snapshot: ClusterSnapshot;
  readonly run: AnalysisRun;
  readonly metrics: readonly MetricPlan[];
  readonly jobs: readonly Job[];
  readonly startedAtMs: number;
}

export type MetricState =
  | { readonly kind: "waiting"; readonly untilMs: number }
  | { readonly kind: "due" }
  | { readonly kind: "jobRunning" }
  | ({ readonly kind: "ended" } & Conclusion);

export interface MetricView {
  readonly plan: MetricPlan;
  readonly result: MetricResult;
  readonly state: MetricState;
}

function clip(text: string): string {
  // A cut must not leave half of a surrogate pair, which the API server would store as another character.
  return text.length <= TEXT_LENGTH_MAX ? text : `${text.slice(0, TEXT_LENGTH_MAX).replace(/[\ud800-\udbff]$/, "")}…`;
}

function measurementId({ run }: RunView, result: MetricResult): string {
  return [run.metadata.uid ?? `${namespaceOf(run)}/${run.metadata.name}`, result.name, nextOrdinal(result)].join("/");
}

function underWay(result: MetricResult): Measurement | undefined {
  const last = result.measurements?.at(-1);
  return isFinal(last?.phase) ? undefined : last;
}

function answerOfProvider(view: RunView, plan: MetricPlan, result: MetricResult): Measurement | undefined {
  const { nowMs, feedback } = view.snapshot;
  const id = measurementId(view, result);
  const answer = feedback.measurements?.find((candidate) => candidate.id === id);
  if (!answer) return undefined;
  const judged = judgeReading(answer, plan.query, nowMs);
  return {
    phase: judged.kind === "error" ? "Error" : judged.verdict,
    ...(judged.shown && { value: clip(judged.shown) }),
    ...(judged.message && { message: clip(judged.message) }),
    startedAt: formatTime(parseTime(answer.startedAt) ?? nowMs),
    finishedAt: formatTime(nowMs),
  };
}

function answerOfJob(view: RunView, plan: MetricPlan, result: MetricResult): Measurement | undefined {
  const { snapshot, run, metrics, jobs } = view;
  const now = formatTime(snapshot.nowMs);
  const started = underWay(result);
  const name = started?.metadata?.["job-name"] ?? jobName(run, plan, metrics, nextOrdinal(result));
  const job = jobs.find(({ metadata }) => metadata.name === name);
  const namespace = namespaceOf(run);
  if (job) {
    const outcome = jobOutcome(job);
    const metadata = { "job-name": name, "job-namespace": namespace };
    return { startedAt: now, metadata, ...started, ...outcome, ...(isFinal(outcome.phase) && { finishedAt: now }) };
  }
  const creation = writeKey({ type: "CreateJob", target: { ...KINDS.job, namespace, name } });
  const refusal = snapshot.feedback.refusals?.find((refused) => writeKey(refused) === creation);
  const message = started ? `Job "${name}" was deleted before it finished` : refusal?.message;
  if (message === undefined) return undefined;
  return { startedAt: now, ...started, phase: "Error", message: clip(message), finishedAt: now };
}

function stateOf({ snapshot, startedAtMs }: RunView, plan: MetricPlan, result: MetricResult): MetricState {
  const conclusion = conclude(plan, result);
  // An end stands, even if the limits are edited later.
  if (isFinal(result.phase)) return { kind: "ended", cause: conclusion?.cause, phase: result.phase };
  if (underWay(result)) return { kind: plan.query.provider === "job" ? "jobRunning" : "due" };
  if (conclusion) return { kind: "ended", ...conclusion };
  const last = result.measurements?.at(-1);
  const gapMs = last?.phase === "Error" ? ERROR_RETRY_MS : Math.max(plan.intervalMs, INTERVAL_MS_MIN);
  const untilMs = last ? (parseTime(last.finishedAt) ?? 0) + gapMs : startedAtMs + plan.initialDelayMs;
  return untilMs > snapshot.nowMs ? { kind: "waiting", untilMs } : { kind: "due" };
}

function firstResult({ name, dryRun, query: { provider, config } }: MetricPlan): MetricResult {
  const query = provider.startsWith("prometheus") && isRecord(config) && config.query;
  return {
    name,
    phase: "Running",
    ...(dryRun && { dryRun }),
    ...(typeof query === "string" && { metadata: { ResolvedPrometheusQuery: query } }),
  };
}

export function observeMetric(view: RunView, plan: MetricPlan): MetricView {
  const before = view.run.status?.metricResults?.find(({ name }) => name === plan.name) ?? firstResult(plan);
  const answerOf = plan.query.provider === "job" ? answerOfJob : answerOfProvider;
  const measurement = isFinal(before.phase) ? undefined : answerOf(view, plan, before);
  const result = measurement ? record(before, measurement, plan.measurementsKept) : before;
  return { plan, result, state: stateOf(view, plan, result) };
}

/** Ends a metric because its run ends. The protocol has only Successful for that; `runVerdict` tells the two apart. */
export function stopMetric(metric: MetricView, nowMs: number): MetricView {
  const { plan, result, state } = metric;
  if (state.kind === "ended") return metric;
  const started = underWay(result);
  const stopped = { phase: "Successful", message: MEASUREMENT_TERMINATED, finishedAt: formatTime(nowMs) } as const;
  return {
    plan,
    result: started ? record(result, { ...started, ...stopped }, plan.measurementsKept) : result,
    state: { kind: "ended", phase: "Successful" },
  };
}

/** The action that takes the metric's next measurement, if that is due. */
export function startMeasurement(view: RunView, { plan, result, state }: MetricView): Action[] {
  const { run, metrics } = view;
  return match(state.kind)
    .with("waiting", "jobRunning", "ended", () => [])
    .with("due", (): Action[] => {
      if (plan.query.provider === "job")
        return [createJob(run, plan, jobName(run, plan, metrics, nextOrdinal(result)))];
      const reason = `metric "${plan.name}" is due`;
      const id = measurementId(view, result);
      return [{ type: "Measure", reason, target: targetOf(run), id, metric: plan.name, ...plan.query }];
    })
    .exhaustive();
}

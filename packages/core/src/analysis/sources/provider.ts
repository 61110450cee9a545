// The adapter asks the provider: a `Measure` action goes out, and its result comes back in a later snapshot.
import { type Action, targetOf } from "../../actions/action.ts";
import type { Measurement, MetricResult } from "../../resources/analysis.ts";
import { namespaceOf } from "../../resources/kinds.ts";
import { formatTime, parseTime } from "../../support/time.ts";
import { nextOrdinal, resumeMsOf, underWay } from "../assess.ts";
import { judgeReading } from "../judge.ts";
import type { MetricPlan } from "../plan.ts";
import type { RunView, Source } from "./source.ts";

/** Status keeps whole seconds, and each question about a running measurement needs a time of its own. */
const RESUME_MS_MIN = 1000;

/** The measurement that its provider has begun, if there is one. Any other under way is started again. */
function resumable(result: MetricResult): Measurement | undefined {
  return resumeMsOf(result) === undefined ? undefined : underWay(result);
}

function measurementId({ run }: RunView, result: MetricResult): string {
  const owner = run.metadata.uid ?? `${namespaceOf(run)}/${run.metadata.name}`;
  return [owner, result.name, nextOrdinal(result), resumeMsOf(result) ?? []].flat().join("/");
}

function start(view: RunView, { name, query, intervalMs }: MetricPlan, result: MetricResult): Action {
  const begun = resumable(result);
  return {
    type: "Measure",
    reason: `metric "${name}" is due`,
    target: targetOf(view.run),
    id: measurementId(view, result),
    metric: name,
    ...query,
    ...(begun && { resumed: begun.metadata ?? {} }),
    ...(query.provider === "kayenta" && { schedule: { runStartedAt: formatTime(view.startedAtMs), intervalMs } }),
  };
}

function observe(view: RunView, plan: MetricPlan, result: MetricResult): Measurement | undefined {
  const { nowMs, feedback } = view.snapshot;
  const id = measurementId(view, result);
  const answer = feedback.measurements?.find((candidate) => candidate.id === id);
  if (!answer) return undefined;
  const begun = resumable(result);
  const startedAt = begun?.startedAt ?? formatTime(parseTime(answer.startedAt) ?? nowMs);
  const metadata = { ...begun?.metadata, ...answer.metadata };
  const kept = Object.keys(metadata).length > 0 && { metadata };
  if (answer.kind === "running") {
    const resumeAt = formatTime(nowMs + Math.max(RESUME_MS_MIN, answer.resumeAfterMs));
    return { phase: "Running", message: answer.message, startedAt, resumeAt, ...kept };
  }
  const judged = judgeReading(answer, plan.query, nowMs);
  return {
    phase: judged.kind === "error" ? "Error" : judged.verdict,
    ...(judged.shown && { value: judged.shown }),
    ...(judged.message && { message: judged.message }),
    startedAt,
    finishedAt: formatTime(nowMs),
    ...kept,
  };
}

export const providerSource: Source = { outlivesController: false, start, observe };

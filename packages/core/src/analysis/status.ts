// A run's status and events, in Argo's words.

import type { ActionEvent } from "../actions/action.ts";
import { isFailureMessage } from "../failure/failure.ts";
import type { AnalysisRunStatus, MetricResult } from "../resources/analysis.ts";
import { formatTime } from "../support/time.ts";
import { BAD_PHASES, COUNTER_OF, type FinalPhase, isFinal, RUN_TERMINATED } from "./assess.ts";
import type { MetricView } from "./metric.ts";
import type { RunView } from "./sources/source.ts";

function resultOf({ plan, result, state }: MetricView): MetricResult {
  if (state.kind !== "ended" || isFinal(result.phase)) return result;
  const message =
    plan.dryRun && state.cause
      ? `Metric assessed ${state.phase} due to ${state.cause}`
      : result.measurements?.at(-1)?.message;
  return { ...result, phase: state.phase, ...(message && { message }) };
}

function summaryOf(metrics: readonly MetricView[]): Record<string, number> {
  const summary: Record<string, number> = metrics.length > 0 ? { count: metrics.length } : {};
  for (const { result, state } of metrics) {
    if (state.kind !== "ended" || !result.measurements) continue;
    summary[COUNTER_OF[state.phase]] = (summary[COUNTER_OF[state.phase]] ?? 0) + 1;
  }
  return summary;
}

/** The phase and message of a run that a metric has spoiled, from the worst. Dry runs and stopped metrics spoil nothing. */
export function worstOf(metrics: readonly MetricView[]): { phase: FinalPhase; message: string } | undefined {
  for (const phase of BAD_PHASES) {
    for (const { plan, result, state } of metrics) {
      if (plan.dryRun || state.kind !== "ended" || state.stopped || state.phase !== phase) continue;
      const cause = state.cause ? ` due to ${state.cause}` : "";
      const last = result.measurements?.at(-1)?.message;
      return {
        phase,
        message: `Metric "${plan.name}" assessed ${phase}${cause}${last ? `: "Error Message: ${last}"` : ""}`,
      };
    }
  }
  return undefined;
}

export function statusOf({ snapshot, run, startedAtMs }: RunView, metrics: readonly MetricView[]): AnalysisRunStatus {
  const metricResults = metrics.map(resultOf).filter(({ measurements }) => measurements);
  const isCutShort = ({ plan, state }: MetricView): boolean =>
    !plan.dryRun && state.kind === "ended" && state.stopped === true && state.phase === "Inconclusive";
  const ending = metrics.every(({ state }) => state.kind === "ended") && {
    phase: metrics.some(isCutShort) ? ("Inconclusive" as const) : ("Successful" as const),
    ...(run.spec.terminate && { message: RUN_TERMINATED }),
    ...worstOf(metrics),
    completedAt: formatTime(snapshot.nowMs),
  };
  return {
    ...run.status,
    ...(isFailureMessage(run.status?.message) && { message: undefined }),
    phase: "Running",
    startedAt: formatTime(startedAtMs),
    ...(metricResults.length > 0 && { metricResults }),
    runSummary: summaryOf(metrics.filter(({ plan }) => !plan.dryRun)),
    dryRunSummary: summaryOf(metrics.filter(({ plan }) => plan.dryRun)),
    ...ending,
  };
}

function completion(subject: string, name: string, phase: FinalPhase, stopped: boolean): ActionEvent {
  const type = phase === "Failed" || phase === "Error" ? "Warning" : "Normal";
  const ending = stopped ? "was terminated" : `Completed. Result: ${phase}`;
  return { type, reason: subject + phase, message: `${name} ${ending}` };
}

export function runEvents({ phase, message }: AnalysisRunStatus): ActionEvent[] {
  return isFinal(phase) ? [completion("AnalysisRun", "Analysis", phase, message === RUN_TERMINATED)] : [];
}

/** An event for each metric, and for the run, that ends with this status. */
export function eventsOf({ run }: RunView, metrics: readonly MetricView[], after: AnalysisRunStatus): ActionEvent[] {
  const ofMetrics = metrics.flatMap(({ result, state }) => {
    const earlier = run.status?.metricResults?.find(({ name }) => name === result.name);
    if (state.kind !== "ended" || !result.measurements || isFinal(earlier?.phase)) return [];
    return [completion("Metric", `Metric '${result.name}'`, state.phase, state.stopped === true)];
  });
  return [...ofMetrics, ...runEvents(after)];
}

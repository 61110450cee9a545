// What the templates and the analyses add up to.
import { BAD_PHASES, type FinalPhase } from "../analysis/assess.ts";
import type { ExperimentTemplateStatus } from "../resources/experiment.ts";
import { controllerOf, KINDS } from "../resources/kinds.ts";
import { formatProblems } from "../resources/problem.ts";
import { formatTime, parseTime } from "../support/time.ts";
import { type AnalysisProgress, assessAnalyses } from "./analyses.ts";
import type { ExperimentView } from "./observe.ts";
import { assessTemplate, isUp } from "./templates.ts";
import { TERMINATED_MESSAGE } from "./verdict.ts";

interface Outcome {
  readonly phase: FinalPhase;
  readonly message: string;
}

export interface Assessment {
  readonly availableAt: string | undefined;
  /** When the duration is over. */
  readonly endMs: number | undefined;
  readonly templates: readonly ExperimentTemplateStatus[];
  readonly analyses: readonly AnalysisProgress[];
  /** Set in the pass in which the Experiment ends. */
  readonly outcome: Outcome | undefined;
}

function worstOf(
  results: readonly { phase?: string | undefined; message?: string | undefined }[],
): Outcome | undefined {
  for (const phase of BAD_PHASES) {
    const found = results.find((result) => result.phase === phase);
    if (found) return { phase, message: found.message ?? "" };
  }
  return undefined;
}

function outcomeOf(
  view: ExperimentView,
  templates: Assessment["templates"],
  analyses: Assessment["analyses"],
): Outcome | undefined {
  if (view.terminated) return { phase: "Successful", message: TERMINATED_MESSAGE };
  if (view.problems.length > 0) {
    // A person can repair an Experiment of their own. Nobody will repair a step's, and its Rollout must not hang.
    const isStep = controllerOf(view.experiment)?.kind === KINDS.rollout.kind;
    return isStep ? { phase: "Error", message: formatProblems(view.problems) } : undefined;
  }
  const failure = worstOf([
    ...templates.map(({ status, message }) => ({ phase: status, message })),
    ...analyses.map(({ status }) => status),
  ]);
  if (failure) return failure;
  const required = analyses.filter((analysis) => analysis.required);
  if (required.length > 0) {
    const passed = required.every(({ status }) => status.phase === "Successful");
    return passed ? { phase: "Successful", message: "Required AnalysisRuns completed" } : undefined;
  }
  return templates.every(({ status }) => status === "Successful") ? { phase: "Successful", message: "" } : undefined;
}

function availableMsOf(view: ExperimentView): number | undefined {
  const live = !view.finished && !view.terminated && view.problems.length === 0;
  const recordedMs = parseTime(view.status.availableAt);
  return recordedMs ?? (live && view.arms.every(isUp) ? parseTime(formatTime(view.snapshot.nowMs)) : undefined);
}

export function assess(view: ExperimentView): Assessment {
  const availableMs = availableMsOf(view);
  const endMs = availableMs === undefined || view.durationMs === undefined ? undefined : availableMs + view.durationMs;
  const durationOver = endMs !== undefined && view.snapshot.nowMs >= endMs;
  const templates = view.arms.map((arm) => assessTemplate(view, arm, durationOver));
  const analyses = view.problems.length > 0 ? [] : assessAnalyses(view, availableMs);
  return {
    availableAt: availableMs === undefined ? undefined : formatTime(availableMs),
    endMs,
    templates,
    analyses,
    outcome: view.finished ? undefined : outcomeOf(view, templates, analyses),
  };
}

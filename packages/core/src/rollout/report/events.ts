// The Events that a change of status gives rise to. Their reasons are API: notification triggers are named for them.

import type { ActionEvent } from "../../actions/action.ts";
import { runVerdict } from "../../analysis/index.ts";
import { LABELS } from "../../resources/keys.ts";
import type { RolloutStatus } from "../../resources/rollout.ts";
import { isFinished } from "../../steps/entries.ts";
import { isPromoted, type Phase } from "../classify/phase.ts";
import { OVERRIDDEN } from "../holds/holds.ts";
import { namedRuns, phaseToRecord } from "../observe/runs.ts";
import type { View } from "../observe/view.ts";
import { flipBackWarning } from "./warnings.ts";

type Happening = readonly [happened: boolean | undefined, reason: string, message: string, type?: ActionEvent["type"]];

function isPaused(status: RolloutStatus): boolean {
  return status.conditions?.some(({ type, status }) => type === "Paused" && status === "True") === true;
}

function progress(status: RolloutStatus): { reason?: string; message?: string } {
  return status.conditions?.find(({ type }) => type === "Progressing") ?? {};
}

function refusal(status: RolloutStatus): string | undefined {
  return status.conditions?.find(({ type }) => type === "WriteRefused")?.message;
}

function stepsCompleted({ status, settings }: View, { attempt }: Phase): Happening[] {
  if (attempt.aborted || attempt.skipsGates || status.stableRS === undefined) return [];
  const from = attempt.origin === "new" ? 0 : (status.currentStepIndex ?? 0);
  return settings.steps.slice(from, attempt.stepIndex).map((step, offset) => {
    const summary = step.setWeight === undefined ? Object.keys(step).sort().join(", ") : `setWeight: ${step.setWeight}`;
    const message = `Rollout step ${from + offset + 1}/${settings.steps.length} completed (${summary})`;
    return [true, "RolloutStepCompleted", message];
  });
}

/** For each run that status names, when its phase is no longer the recorded one. */
function runsChanged({ status, runs }: View): Happening[] {
  const recorded = Object.values(namedRuns(status));
  return runs.analysisRuns.flatMap((run): Happening[] => {
    const was = recorded.find((named) => named?.name === run.metadata.name)?.status;
    if (was === undefined) return [];
    const { kind } = runVerdict(run);
    const phase = phaseToRecord(run) ?? was;
    const message = `${run.metadata.labels?.[LABELS.runType]} Analysis Run '${run.metadata.name}' Status New: '${phase}' Previous: '${was}'`;
    return [[phase !== was, `AnalysisRun${phase}`, message, kind === "failed" ? "Warning" : "Normal"]];
  });
}

function pluginsFinished({ status }: View, { attempt }: Phase): Happening[] {
  const recorded = status.canary?.stepPluginStatuses?.filter(isFinished) ?? [];
  return attempt.plugins.filter(isFinished).map(({ index, name, operation, phase, message }): Happening => {
    const known =
      attempt.origin === "continued" && recorded.some((was) => was.index === index && was.operation === operation);
    const text = `${operation} of step ${index} (${name}) is ${phase}${message ? `: ${message}` : ""}`;
    return [!known, "StepPluginTransition", text, phase === "Failed" ? "Warning" : "Normal"];
  });
}

function overridesGiven({ status }: View, next: RolloutStatus): Happening[] {
  return Object.values(OVERRIDDEN).map((reason): Happening => {
    const [was, is] = [status, next].map(({ conditions }) => conditions?.find(({ type }) => type === reason)?.message);
    return [is !== undefined && is !== was, reason, is ?? "", "Warning"];
  });
}

export function eventsOf(view: View, phase: Phase, next: RolloutStatus): ActionEvent[] {
  const { status: last, newest, stable, newestNumber, settings } = view;
  const { attempt } = phase;
  const promoted = isPromoted(phase);
  const revision = `revision ${newestNumber} (${newest.hash})`;
  const changed = last.currentPodHash !== newest.hash;
  const skipped = last.stableRS !== undefined && (attempt.skipsGates || newest === stable);
  const flipBack = changed ? flipBackWarning(view) : undefined;
  const { reason, message = "" } = progress(next);
  const became = (wanted: string): boolean => reason === wanted && progress(last).reason !== wanted;
  const refused = refusal(next);
  const isFirst = last.currentPodHash === undefined;
  // Argo says so of a canary's first deploy too, although it completes at once.
  const started = promoted ? isFirst && settings.strategy !== "blue-green" : last.stableRS === last.currentPodHash;
  const happenings: Happening[] = [
    [isFirst, "RolloutAddedToInformer", "Rollout is seen for the first time"],
    [changed, "RolloutUpdated", `Rollout updated to revision ${newestNumber}`],
    [flipBack !== undefined, "TemplateFlippedBack", flipBack ?? "", "Warning"],
    [started, "RolloutNotCompleted", `Rollout not completed, started update to ${revision}`],
    [skipped && changed && settings.steps.length > 0, "SkipSteps", "Rolling back, so the steps are skipped"],
    ...overridesGiven(view, next),
    ...runsChanged(view),
    ...pluginsFinished(view, phase),
    ...(newest === stable ? [] : stepsCompleted(view, phase)),
    [isPaused(next) && !isPaused(last), "RolloutPaused", `Rollout is paused (${next.message})`],
    [isPaused(last) && !isPaused(next) && !attempt.aborted, "RolloutResumed", "Rollout is resumed"],
    [
      refused !== undefined && refused !== refusal(last),
      refused?.includes("CreateReplicaSet") ? "ReplicaSetCreateError" : "WriteRefused",
      refused ?? "",
      "Warning",
    ],
    [became("RolloutAborted"), "RolloutAborted", message, "Warning"],
    [became("ProgressDeadlineExceeded"), "ProgressDeadlineExceeded", message, "Warning"],
    [
      promoted && (changed || last.stableRS !== newest.hash),
      "RolloutCompleted",
      `Rollout completed update to ${revision}`,
    ],
  ];
  return happenings
    .filter(([happened]) => happened)
    .map(([, reason, message, type = "Normal"]) => ({ type, reason, message }));
}

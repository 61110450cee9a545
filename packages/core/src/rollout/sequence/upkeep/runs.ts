// The writes for a Rollout's AnalysisRuns and Experiments. Status says which are wanted; all others are ended.

import { type ActionEvent, targetOf } from "../../../actions/action.ts";
import { adopt, annotationPatch, patchOf } from "../../../actions/edit.ts";
import { type AnalysisRun, runVerdict } from "../../../analysis/index.ts";
import { armsOf, experimentVerdict } from "../../../experiment/index.ts";
import type { Experiment } from "../../../resources/experiment.ts";
import { ANNOTATIONS, LABELS } from "../../../resources/keys.ts";
import { KINDS, namespaceOf, ownerReferenceTo } from "../../../resources/kinds.ts";
import type { KubeObject } from "../../../resources/kubernetes.ts";
import type { Attempt } from "../../classify/attempt.ts";
import type { Classification } from "../../classify/classify.ts";
import { stepExperiment } from "../../classify/run-gates.ts";
import { isMarkedRouted, weightedExperiment } from "../../decide/arms.ts";
import { type AnalysisUse, analysisUseAt, RUN_PURPOSES, runSpecFor } from "../../observe/runs.ts";
import { unreadArms } from "../../observe/traffic.ts";
import { isUnverified } from "../../observe/verified.ts";
import type { View } from "../../observe/view.ts";
import type { Plan } from "../plan.ts";

export function isNamed(attempt: Attempt, { kind, metadata }: AnalysisRun | Experiment): boolean {
  if (kind === KINDS.experiment.kind) return attempt.experiment === metadata.name;
  return RUN_PURPOSES.some((purpose) => attempt.runs[purpose]?.name === metadata.name);
}

function newRun(view: View, use: AnalysisUse, name: string): AnalysisRun | undefined {
  const { snapshot, rollout, newest, stable, settings } = view;
  const { spec } = runSpecFor(snapshot, rollout, use, { stableHash: stable.hash, latestHash: newest.hash });
  const instanceId = rollout.metadata.labels?.[LABELS.instanceId];
  const extra = use.analysis.analysisRunMetadata;
  const labels = {
    ...settings.selector.matchLabels,
    ...extra?.labels,
    [LABELS.podTemplateHash]: newest.hash,
    [LABELS.runType]: use.purpose,
    ...(use.stepIndex !== undefined && { [LABELS.stepIndex]: String(use.stepIndex) }),
    ...(instanceId !== undefined && { [LABELS.instanceId]: instanceId }),
  };
  const annotations = { ...extra?.annotations, [ANNOTATIONS.revision]: String(view.newestNumber) };
  const metadata = {
    name,
    namespace: namespaceOf(rollout),
    labels,
    annotations,
    ownerReferences: [ownerReferenceTo(rollout)],
  };
  return spec && { ...KINDS.analysisRun, metadata, spec };
}

function startAnalyses(plan: Plan, view: View, attempt: Attempt): void {
  for (const purpose of RUN_PURPOSES) {
    const named = attempt.runs[purpose];
    if (
      !named ||
      named.status === "Successful" ||
      view.runs.analysisRuns.some(({ metadata }) => metadata.name === named.name)
    )
      continue;
    const use = analysisUseAt(view.rollout, purpose, attempt.stepIndex);
    const object = use && newRun(view, use, named.name);
    const reason = `${purpose === "Step" ? `step ${attempt.stepIndex}` : "the strategy"} asks for this analysis`;
    if (object) plan.add({ type: "CreateAnalysisRun", reason, target: targetOf(object), object });
  }
}

function startExperiment(plan: Plan, view: View, attempt: Attempt): void {
  const { experiment: name, stepIndex } = attempt;
  if (!name || view.runs.experiments.some(({ metadata }) => metadata.name === name)) return;
  const built = stepExperiment(view, stepIndex, name);
  if (!built || "problems" in built) return;
  const object = built.experiment;
  const event: ActionEvent = { type: "Normal", reason: "ExperimentCreated", message: `Created Experiment '${name}'` };
  const reason = `step ${stepIndex} is an experiment`;
  plan.add({ type: "CreateExperiment", reason, target: targetOf(object), object, events: [event] });
}

function terminate(plan: Plan, attempt: Attempt, run: AnalysisRun | Experiment): void {
  if (isNamed(attempt, run) || run.spec?.terminate) return;
  const patch = [{ op: "add", path: "/spec/terminate", value: true } as const];
  plan.add({ type: "Terminate", reason: "the update no longer waits for it", target: targetOf(run), patch });
}

/** The mark goes on before an arm gets weight, and comes off once the routers are seen to send the arms nothing. */
function markRouted(plan: Plan, view: View, attempt: Attempt, experiment: Experiment): void {
  const marked = isMarkedRouted(experiment);
  const unfinished = experimentVerdict(experiment).kind === "unfinished";
  // Another writer may put an arm's weight back after its Experiment has ended.
  if (!marked && !unfinished && view.traffic.routes.every(({ weights }) => weights.arms.length === 0)) return;
  const services = armsOf(view.snapshot, experiment).map(({ service }) => service);
  const hasWeight = [view.traffic, plan.traffic].some(({ routes }) =>
    routes.some(
      (route) =>
        (marked && isUnverified(route)) ||
        route.weights.arms.some(({ service, weight }) => weight > 0 && services.includes(service)),
    ),
  );
  const wanted =
    hasWeight ||
    (marked && unreadArms(view.traffic).some((service) => services.includes(service))) ||
    (experiment === weightedExperiment(view, attempt) && (marked || experiment.status?.phase === "Running"));
  if (wanted === marked) return;
  const patch = annotationPatch(experiment, { [ANNOTATIONS.routed]: wanted ? "true" : undefined });
  const reason = wanted ? "its arms are about to take traffic" : "its arms take no traffic any more";
  plan.add({ type: "UpdateMetadata", reason, target: targetOf(experiment), patch });
}

/** Nothing else would end them, and they would go on measuring and hold their pods and Services' names for ever. */
function adoptRun(plan: Plan, { rollout }: View, run: KubeObject): void {
  const patch = patchOf(run, (draft) => adopt(draft, rollout));
  plan.add({
    type: "UpdateMetadata",
    reason: "it has no owner, and an earlier Rollout of this name made it",
    target: targetOf(run),
    patch,
  });
}

/** A predecessor is told to end before its successor is made. */
export function tendRuns(plan: Plan, view: View, { phase: { attempt } }: Classification): void {
  const { analysisRuns, experiments, orphans } = view.runs;
  for (const run of orphans) adoptRun(plan, view, run);
  for (const run of analysisRuns) if (runVerdict(run).kind === "running") terminate(plan, attempt, run);
  for (const experiment of experiments) {
    markRouted(plan, view, attempt, experiment);
    if (experimentVerdict(experiment).kind === "unfinished") terminate(plan, attempt, experiment);
  }
  if (view.problems.length > 0) return;
  startAnalyses(plan, view, attempt);
  startExperiment(plan, view, attempt);
}

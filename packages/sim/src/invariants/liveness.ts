// Liveness: where a rollout may come to rest.

import { isWrite, type KubeObject, type Wait, type WriteAction } from "@rollstate/core";
import { controllerOf, parseTime } from "@rollstate/core/internal";
import { findObject } from "../cluster/cluster.ts";
import { field, items, text } from "../view/fields.ts";
import { wantedImage } from "../view/template.ts";
import { isOwn, type Revision, type View } from "../view/view.ts";
import { endlessness } from "../world/polling.ts";
import { unnamedCause } from "./causes.ts";
import { isExcuse, overlooked } from "./excuses.ts";
import { earlierStrategies, isDirected, notGivenBack, underStrategy, withoutForgotten } from "./handover.ts";
import { resultOf, startsOver } from "./history.ts";
import type { Breach, BuiltInInvariant, RestEvidence } from "./invariant.ts";
import { strandedMigration } from "./migration.ts";
import { RESTS_AFTER_UPDATE, RESTS_IN_TROUBLE, RESTS_UNHINDERED } from "./premises.ts";
import { frozenBreach, isShort, leftover, overSurge, servicesWithoutPods, statusNames, surplus } from "./remains.ts";
import { abandonedService, emptiedStableService } from "./services.ts";
import { pluginAwaitsPerson } from "./step-plugins.ts";
import { blueGreenOf, canaryOf, EPSILON, inRollbackWindow, isPromoted, newestOf, stableOf, stepsOf } from "./terms.ts";

const sizes = ({ revisions }: View): string =>
  revisions.map((each) => `${each.image} ${each.ready}/${each.size}`).join(", ");

function waitsOn({ explanation }: RestEvidence, ...causes: Wait["on"][]): boolean {
  return explanation.waitingFor.some(({ on }) => causes.includes(on));
}

function isExcused({ view, explanation }: RestEvidence): boolean {
  return explanation.waitingFor.some((wait) => isExcuse(view, wait));
}

function isInvalid({ view, explanation }: RestEvidence): boolean {
  const reported = view.rollout.status?.conditions?.some(({ type }) => type === "InvalidSpec") ?? false;
  return reported && explanation.problems.length > 0;
}

function isRunning({ objects }: View, kind: string, name: string | undefined): boolean {
  return resultOf(findObject(objects, kind, name)) === "Running";
}

/** Whether only a person can take the update further: it is paused with no end, or runs a trial that has none. */
export function waitsForPerson(view: View): boolean {
  const { spec, status } = view.rollout;
  if (spec.paused || pluginAwaitsPerson(view)) return true;
  const step = stepsOf(view)[view.step ?? 0];
  const blueGreen = blueGreenOf(view);
  const timed = blueGreen ? blueGreen.autoPromotionEnabled !== false : step?.pause?.duration !== undefined;
  if (status?.pauseConditions?.some(({ reason }) => !timed || reason.startsWith("Inconclusive"))) return true;
  const { currentExperiment, currentStepAnalysisRunStatus } = status?.canary ?? {};
  const experiment = findObject(view.objects, "Experiment", currentExperiment);
  const hasOwnEnd = text(experiment, "spec", "duration") !== undefined && !step?.experiment?.analyses?.length;
  return (
    (isRunning(view, "Experiment", currentExperiment) && !hasOwnEnd) ||
    isRunning(view, "AnalysisRun", currentStepAnalysisRunStatus?.name)
  );
}

const isUnfinished = (trial: KubeObject): boolean =>
  ["Pending", "Running"].includes(text(trial, "status", "phase") ?? "Pending");

/** A run or an Experiment that has an end of its own, and has stopped short of it. */
function stalledTrial({ objects }: View): Breach {
  const runs = objects.filter((each) => each.kind === "AnalysisRun" && isUnfinished(each));
  const isOverdue = (experiment: KubeObject): boolean => {
    const waitsForRuns =
      items(experiment, "spec", "analyses").some((each) => field(each, "requiredForCompletion")) &&
      runs.some((run) => controllerOf(run)?.uid === experiment.metadata.uid);
    return text(experiment, "status", "phase") === "Running" && !!text(experiment, "spec", "duration") && !waitsForRuns;
  };
  const stalled =
    runs.find((run) => !endlessness(run)) ?? objects.find((each) => each.kind === "Experiment" && isOverdue(each));
  return stalled && `nothing is due, but ${stalled.kind} ${stalled.metadata.name} has not finished`;
}

function unwatched(view: View): Breach {
  const { spec, status } = view.rollout;
  const { templates = [], startingStep = 0 } = canaryOf(view)?.analysis ?? {};
  const skipped = spec.paused || status?.promoteFull || inRollbackWindow(view);
  if (templates.length === 0 || skipped || (view.step ?? 0) < startingStep) return undefined;
  const { name, status: phase } = status?.canary?.currentBackgroundAnalysisRunStatus ?? {};
  // One that has passed may since have been deleted.
  return (
    phase !== "Successful" &&
    !findObject(view.objects, "AnalysisRun", name) &&
    "the update is under way without its background analysis"
  );
}

export const settles: BuiltInInvariant = {
  id: "settles",
  premise: RESTS_AFTER_UPDATE,
  atRest(context) {
    const { view, refused, explanation } = context;
    const { metadata, status } = view.rollout;
    const unnamed = unnamedCause(context);
    if (unnamed) return unnamed;
    if (refused.length > 0) {
      const reported = waitsOn(context, "refused-write") || explanation.warnings.length > 0;
      return (
        !reported &&
        refused.some(
          ({ target }) =>
            target.kind === "ReplicaSet" && view.revisions.some((each) => isOwn(each) && each.name === target.name),
        ) &&
        "a write is always refused, and nothing says so"
      );
    }
    if (status?.observedGeneration !== String(metadata.generation)) return "the Rollout's last edit was never observed";
    const present = overlooked(view, explanation.problems);
    if (present) return `${present.kind} ${present.metadata.name} is reported as missing, and is there`;
    if (isInvalid(context)) return view.phase !== "Degraded" && `the spec is invalid, and the phase is ${view.phase}`;
    const empty = servicesWithoutPods(view);
    const known = withoutForgotten(view, context.history);
    const unreported = [...servicesWithoutPods(known), ...emptiedStableService(view)].find(
      (name) => !statusNames(view, name),
    );
    if (unreported) return `the Service ${unreported} has traffic and selects no pod, and status does not say so`;
    if (empty.length > 0 || isExcused(context)) return undefined;
    const done = view.aborted || isPromoted(view);
    const { paused } = view.rollout.spec;
    const idle = stalledTrial(view) || (!done && unwatched(view));
    if (idle) return idle;
    if (!done && waitsForPerson(view)) return undefined;
    if (view.revisions.some(isShort) && waitsOn(context, "pods", "experiment")) return undefined;
    if (!done) return `the update is stuck${view.stepCount > 0 ? ` at step ${view.step}` : ""}, with ${sizes(view)}`;
    const left = leftover(view);
    if (left) return `it is ${view.aborted ? "aborted" : "promoted"} and nothing is due, but ${left}`;
    const wanted = view.aborted ? "Degraded" : paused ? "Paused" : "Healthy";
    return view.phase !== wanted && !view.revisions.some(isShort) && `the phase stays ${view.phase}, and not ${wanted}`;
  },
  afterDeletion(view) {
    const left = notGivenBack(view) || abandonedService(view);
    return left && `the Rollout is deleted and nothing is due, but ${left}`;
  },
};

export const goesQuiet: BuiltInInvariant = {
  id: "goes-quiet",
  premise: RESTS_UNHINDERED,
  atRest({ actions, refused, nowMs }) {
    if (refused.length > 0) return undefined;
    // A run with no end goes on measuring.
    const write = actions.filter(isWrite).find(({ target }) => target.kind !== "Job" && target.kind !== "AnalysisRun");
    if (write) return `nothing woke the controller for ${write.type} of ${write.target.name}: ${write.reason}`;
    const wake = actions.find((action) => action.type === "WakeAt" && (parseTime(action.at) ?? 0) <= nowMs);
    return wake && `it asks to be woken at once: ${wake.reason}`;
  },
};

/** The revision that the Rollout is heading for. */
function destinationOf(view: View): Revision | undefined {
  return view.aborted ? stableOf(view) : newestOf(view);
}

/** Whether unready pods may hold the rollout up: they are where it is heading, or where traffic has to go back to. */
function mayBlock(view: View, revision: Revision): boolean {
  if (revision === destinationOf(view) || revision.role === "experiment") return true;
  const elsewhere = isDirected(view) && view.revisions.some(({ role, share }) => role !== "stable" && share > 0);
  return revision.role === "stable" && elsewhere;
}

function missedDeadline(view: View): Breach {
  if (view.rollout.spec.progressDeadlineAbort) return "the progress deadline never aborted the update";
  return view.phase !== "Degraded" && "the progress deadline never took effect";
}

function deadlineBreach(view: View): Breach {
  const { spec, status } = view.rollout;
  const step = stepsOf(view)[view.step ?? 0];
  const exempt =
    view.aborted ||
    isPromoted(view) ||
    spec.paused ||
    status?.pauseConditions?.length ||
    pluginAwaitsPerson(view) ||
    step?.analysis ||
    step?.experiment;
  const newest = newestOf(view);
  if (exempt || step?.pause || !newest || !isShort(newest)) return undefined;
  return missedDeadline(view);
}

/** A gate takes as long as its run does, but a run that cannot be created is no progress. */
function refusedGateBreach({ view, refused }: RestEvidence): Breach {
  const [first] = refused;
  const isGateRun = (action: WriteAction): boolean =>
    (action.type === "CreateAnalysisRun" || action.type === "CreateExperiment") &&
    controllerOf(action.object)?.uid === view.rollout.metadata.uid;
  if (!first || !refused.every(isGateRun) || view.aborted || isPromoted(view) || waitsForPerson(view)) return undefined;
  const missed = missedDeadline(view);
  return missed && `${missed}, while ${first.target.kind} ${first.target.name} could not be created`;
}

export const escapes: BuiltInInvariant = {
  id: "escapes",
  premise: RESTS_IN_TROUBLE,
  afterWrite({ before, after }) {
    const { promoteFull, abortedAt } = before.rollout.status ?? {};
    // With the stable ReplicaSet deleted, there is nothing for an abort to go back to.
    const same = !startsOver(before, after) && stableOf(before) !== undefined;
    const dropped = before.aborted && !after.aborted && same && !isPromoted(before) && !inRollbackWindow(before);
    return dropped && promoteFull && !abortedAt && "an abort gave way to the full promotion that came before it";
  },
  atRest(context) {
    const { view, refused, history } = context;
    const destination = destinationOf(view);
    const isLeft = (name: string): boolean => view.revisions.some((each) => each.name === name && each !== destination);
    const unstarted = view.rollout.spec.paused && !view.rollout.status?.stableRS;
    if (isInvalid(context)) {
      const breach = refused.length === 0 && frozenBreach(view, history);
      return earlierStrategies(view).every((each) => frozenBreach(underStrategy(view, each), history)) && breach;
    }
    if (unstarted || isExcused(context)) return undefined;
    const owed = refused.length > 0 ? refusedGateBreach(context) : strandedMigration(view, history.migration);
    if (owed) return owed;
    if (refused.some(({ target }) => target.kind !== "ReplicaSet" || !isLeft(target.name))) return undefined;
    if (newestOf(view)?.image !== wantedImage(view)) return `${wantedImage(view)} never became the new revision`;
    if (refused.length > 0) {
      const stays =
        view.aborted &&
        view.routed &&
        destination &&
        view.replicas > 0 &&
        !isShort(destination) &&
        destination.share < 1 - EPSILON;
      return (
        stays &&
        servicesWithoutPods(view).length === 0 &&
        "the traffic never went back to stable, behind a refused write to another revision"
      );
    }
    if (view.size < view.replicas) return `it has ${view.size} pods, and ${view.replicas} are asked for`;
    const short = view.revisions.filter(isShort);
    const tooMany = overSurge(view) || (short.length === 0 && surplus(view));
    if (tooMany || short.length === 0 || servicesWithoutPods(view).length > 0) return tooMany;
    if (short.some((each) => mayBlock(view, each))) return deadlineBreach(view);
    const stuck = view.aborted || isPromoted(view) ? leftover(view) : !waitsForPerson(view) && "the update is stuck";
    return stuck && `${stuck}, behind the unready pods of a revision that is being left: ${sizes(view)}`;
  },
};

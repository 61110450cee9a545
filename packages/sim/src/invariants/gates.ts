// Safety: an update goes forward only through its gates, and back only one way.

import type { CanaryStep } from "@rollstate/core";
import { parsePauseDuration, sameJson } from "@rollstate/core/internal";
import { findObject } from "../cluster/cluster.ts";
import { items } from "../view/fields.ts";
import type { Destination } from "../view/routers/reading.ts";
import { meets } from "../view/split.ts";
import type { Revision, View } from "../view/view.ts";
import { idOf } from "../view/wiring.ts";
import { cutOffServices, timeAt } from "./as-specified/asked.ts";
import { blindness, rebirthBreach } from "./evidence.ts";
import { endsOutage, leakBreach, onlyPinsShare, onlyWeighsBack, revivesRoute, withoutForgotten } from "./handover.ts";
import { type Attempt, attemptOf, contestsSince, reshapes, shapeOf, startsOver } from "./history.ts";
import type { Breach, BuiltInInvariant, WriteEvidence } from "./invariant.ts";
import { GOES_FORWARD, LEAVES_REVISION } from "./premises.ts";
import { pluginBreach, unearnedSuccess } from "./step-plugins.ts";
import {
  blueGreenOf,
  canaryOf,
  changesOf,
  chosenCanarySize,
  EPSILON,
  inRollbackWindow,
  isPlainCanary,
  maxSurge,
  newestOf,
  orphanedPods,
  percent,
  saysInvalid,
  stableOf,
  stepsOf,
  totalWeight,
} from "./terms.ts";

interface Gates {
  /** The cluster before the write, with the roles that the write gives. */
  readonly view: View;
  readonly attempt: Attempt;
  readonly nowMs: number;
  readonly write: WriteEvidence;
}

/** Charts often render an analysis with no template, which asks for nothing. */
const asksForRun = (analysis: unknown): boolean => items(analysis, "templates").length > 0;

function trialBreach({ attempt, write }: Gates, purpose: string): Breach {
  const trial = attempt.trials.findLast((each) => each.purpose === purpose);
  if (trial?.result !== "Successful")
    return `its analysis or experiment is not Successful (${trial?.result ?? "never started"})`;
  const completedMs = timeAt(findObject(write.before.objects, trial.kind, trial.name), "status", "completedAt");
  const isSpoilt = contestsSince(write, trial).some(({ sinceMs }) => sinceMs < (completedMs ?? Infinity));
  return isSpoilt && `${trial.name} ran while another writer kept putting our writes back`;
}

function weightsAreContested({ contested, nowMs }: WriteEvidence): boolean {
  return contested.some(({ type, sinceMs }) => type === "SetTrafficWeights" && nowMs < sinceMs + 60_000);
}

/** Kubernetes stores times in whole seconds, so a wait may be counted from the start of one. */
function hasWaited({ nowMs }: Gates, sinceMs: number, durationMs: number | undefined): boolean {
  return durationMs !== undefined && nowMs >= Math.floor(sinceMs / 1000) * 1000 + durationMs;
}

function weightBreach({ view }: Gates, weight: number, index: number): Breach {
  const newest = newestOf(view);
  if (weight === 0 || view.replicas === 0 || chosenCanarySize(view, index) === 0) return undefined;
  // Its pods count although a Rollout that was created again has yet to adopt them.
  if (!newest && orphanedPods(view) > 0) return undefined;
  // One pod with no room to surge is either the canary or stable.
  const indivisible = isPlainCanary(view) && view.replicas === 1 && maxSurge(view) === 0;
  if (!newest?.ready && !indivisible) return "the canary has no ready pod";
  return view.routed && !newest?.pinnedShare && "the canary has no traffic";
}

function stepBreach(gates: Gates, step: CanaryStep | undefined, index: number, isPresent: boolean): Breach {
  const { attempt } = gates;
  if (isPresent && attempt.approved) return undefined;
  const watchesCanary = step?.pause || step?.analysis || step?.experiment;
  if (watchesCanary && weightsAreContested(gates.write)) return "another writer keeps putting its weights back";
  const unfinished = step?.plugin && pluginBreach(gates.write, index);
  if (unfinished) return unfinished;
  if (asksForRun(step?.analysis) || step?.experiment) return trialBreach(gates, `Step ${index}`);
  if (step?.setWeight !== undefined) return weightBreach(gates, step.setWeight, index);
  if (!step?.pause) return undefined;
  if (step.pause.duration === undefined) return "nobody promoted it";
  const sinceMs = isPresent ? attempt.stepSinceMs : gates.nowMs;
  return !hasWaited(gates, sinceMs, parsePauseDuration(step.pause.duration)) && "its pause is not over";
}

/** What stops the whole update, whatever the step. `last` is the last step that the write passes. */
function haltBreach({ view, attempt, write }: Gates, last: number): Breach {
  if (view.rollout.spec.paused) return "the Rollout is paused";
  if (saysInvalid(write.after)) return "its spec is invalid";
  const { result, lost } = attempt.trials.findLast(({ purpose }) => purpose === "Background") ?? {};
  if (!lost && (result === "Failed" || result === "Error")) return `the background analysis is ${result}`;
  return blindness(write, last);
}

function switchBreach(gates: Gates): Breach {
  const { view, attempt } = gates;
  const { prePromotionAnalysis, autoPromotionEnabled, autoPromotionSeconds = 0 } = blueGreenOf(view) ?? {};
  if (attempt.warmReturn) return undefined;
  const due = autoPromotionEnabled !== false && hasWaited(gates, attempt.sinceMs, autoPromotionSeconds * 1000);
  const analysed = asksForRun(prePromotionAnalysis) && trialBreach(gates, "PrePromotion");
  return analysed || (!attempt.approved && !attempt.autoPromoted && !due && "nobody promoted it");
}

function statusBreach(gates: Gates, from: number, after: View): Breach {
  const { view, attempt } = gates;
  const promotes = after.rollout.status?.stableRS !== view.rollout.status?.stableRS;
  const to = promotes ? view.stepCount : (after.step ?? 0);
  // `promote` clears the pause before it unpauses the spec, so that one step is a person's.
  const byPerson = attempt.approved && to === from + 1 && !promotes;
  const halted = (promotes || to > from) && !byPerson && haltBreach(gates, Math.max(0, to - 1));
  if (halted) return `the update went on although ${halted}`;
  for (let index = from; index < to; index++) {
    const breach = stepBreach(gates, stepsOf(view)[index], index, index === from);
    if (breach) return `step ${index} was passed although ${breach}`;
  }
  const blueGreen = blueGreenOf(view);
  if (!promotes || !blueGreen || attempt.warmReturn) return undefined;
  // The switch was judged when it was made. A gate that is added in front of it afterwards comes too late.
  const newest = newestOf(view)?.name ?? "";
  const switched = view.splits[0]?.entries.some(({ pinned, workloads }) => pinned && workloads.includes(newest));
  const breach =
    (!switched &&
      !attempt.trials.some(({ purpose }) => purpose === "PostPromotion" && view.replicas === 0) &&
      switchBreach(gates)) ||
    (asksForRun(blueGreen.postPromotionAnalysis) && trialBreach(gates, "PostPromotion"));
  return breach && `the new revision became stable although ${breach}`;
}

/** Whether a route has weight on a stable Service that misses stable's pods. A subset may have the same name. */
function usesCutOff(view: View): boolean {
  const { named, unnamed } = view.routing;
  const cutOff = cutOffServices(view).map((name) => idOf("Service", name));
  const isUsed = ({ id, weight, selector }: Destination): boolean =>
    weight > 0 &&
    cutOff.includes(id) &&
    view.revisions.some(({ replicaSet }) => selector && meets(replicaSet, selector));
  return [...named, ...unnamed.map(({ route }) => route)].some(({ destinations }) => destinations.some(isUsed));
}

function exposureBreach(gates: Gates, after: View): Breach {
  const { view } = gates;
  const { was, is } = changesOf(view, after).find(({ is }) => is.role === "new") ?? {};
  if (!was || !is) return undefined;
  if (blueGreenOf(view)) {
    const breach =
      is.pinnedShare > was.pinnedShare &&
      ((view.rollout.spec.paused && "the Rollout is paused") || switchBreach(gates));
    const moved = after.splits.some(({ entries }) => entries.some(({ workloads }) => workloads.includes(is.name)));
    const what = moved
      ? "the active Service moved"
      : `a route that the spec no longer names sent ${percent(is.pinnedShare)}`;
    return breach && `${what} to ${is.name} although ${breach}`;
  }
  const step = view.step ?? 0;
  const weights = stepsOf(view).map((each, index) => (index <= step ? (each?.setWeight ?? 0) : 0));
  const allowed = step >= view.stepCount ? 1 : Math.max(0, ...weights) / totalWeight(view);
  // A former stable that is asked for again before it gave up its traffic is not being tried out on that traffic.
  const stillServes = gates.attempt.warmReturn && was.pinnedShare > allowed;
  const gainsNothing = stillServes || onlyPinsShare(gates.write) || endsOutage(gates.write);
  if (!gainsNothing && is.pinnedShare > Math.max(was.pinnedShare, allowed) + EPSILON) {
    return `${is.name} was given ${percent(is.pinnedShare)} at step ${step}, which allows ${percent(allowed)}`;
  }
  // An open stable Service that misses stable's pods gives the new revision all that it is sent.
  const [had = 0, has = 0] = [view, after].map((each) => stableOf(each)?.share);
  const isLedAround = gates.write.action.type === "SetTrafficWeights" && has < had - EPSILON && usesCutOff(after);
  if (isLedAround && is.share > Math.max(was.share, allowed) + EPSILON)
    return `${is.name} was given ${percent(is.share)} at step ${step}, through a Service that misses stable's pods`;
  // A route that is being handed over may still give it more than the step does, and that traffic needs pods.
  const largest = Math.ceil(Math.max(allowed, was.pinnedShare) * view.replicas - EPSILON);
  const oversized = isPlainCanary(view) && is.size > Math.max(was.size, largest);
  return (
    oversized && `${is.name} grew to ${is.size} of ${view.replicas} at step ${step}, which allows ${percent(allowed)}`
  );
}

/** The cluster before a write, but with the template that the write records, and the stable revision that it adopts. */
function withTemplateOf(before: View, after: View): View {
  const { currentPodHash, stableRS: adopted } = after.rollout.status ?? {};
  const stableRS = before.rollout.status?.stableRS ?? adopted;
  const revisions = before.revisions.map((revision): Revision => {
    const role = revision.hash === stableRS ? "stable" : revision.hash === currentPodHash ? "new" : "old";
    return revision.role === "experiment" ? revision : { ...revision, role };
  });
  const status = { ...before.rollout.status, currentPodHash, stableRS };
  return { ...before, revisions, rollout: { ...before.rollout, status } };
}

/** Whether the new revision may have all the traffic. */
function isThrough(gates: Gates): boolean {
  const { view } = gates;
  return !view.aborted && (blueGreenOf(view) ? !switchBreach(gates) : (view.step ?? 0) >= view.stepCount);
}

export const gatesHold: BuiltInInvariant = {
  id: "gates-hold",
  premise: GOES_FORWARD,
  afterWrite(write) {
    const { before, after, history, nowMs, action } = write;
    const reborn = rebirthBreach(write);
    if (reborn) return reborn;
    // An abort has already put the step back, so any step that a retry starts from is one a person skipped to.
    const begins = startsOver(before, after);
    const view = begins ? withTemplateOf(before, after) : before;
    const attempt = attemptOf(history, before, after, nowMs);
    const stable = stableOf(view);
    // Status remembers a warm rollback as a full promotion. The controller has no other reason to write one.
    const promotesItself = after.rollout.status?.promoteFull && !before.rollout.status?.promoteFull;
    if (promotesItself && !(attempt.warmReturn && blueGreenOf(after)))
      return "it was promoted in full, which nobody had asked for";
    const ungated = !stable || stable === newestOf(view) || attempt.fullyPromoted || before.rollout.status?.promoteFull;
    if (ungated || inRollbackWindow(view)) return undefined;
    const gates = { view, attempt, nowMs, write };
    if (action.target.kind !== "Rollout") {
      // A stable Service that has never been pinned, as beside a Deployment, reaches each revision without being
      // opened to it.
      const isOpenAlready = action.type === "CreateReplicaSet" || onlyWeighsBack(write);
      // What is pinned again after its handover is no longer looked after, and this strategy would leave it no pod.
      const isRescued = action.type === "ReleaseObject" && canaryOf(view)?.dynamicStableScale;
      const mayLeak = view.unnamed.length > 0 && !isOpenAlready && !isRescued;
      const known = withoutForgotten(view, history);
      return (
        exposureBreach({ ...gates, view: known }, withoutForgotten(after, history)) ||
        (mayLeak && !isThrough(gates) && leakBreach(known, after))
      );
    }
    return unearnedSuccess(write, attempt) || statusBreach(gates, begins ? 0 : (before.step ?? 0), after);
  },
};

function comesBack(context: WriteEvidence): boolean {
  const { before, after, history, nowMs } = context;
  // Giving an object back is meant to leave things as they once were.
  if (!history.shapes?.length || !reshapes(context) || context.action.type === "ReleaseObject") return false;
  const shape = shapeOf(after, nowMs);
  return history.shapes.includes(shape) && shape !== shapeOf(before, nowMs);
}

export const oneDirection: BuiltInInvariant = {
  id: "one-direction",
  premise: LEAVES_REVISION,
  afterWrite(context) {
    const { before, after, history } = context;
    // A route that was wiped leads nowhere. Writing it again ends an outage, whichever revision its Service still selects.
    const isOutage = before.revisions.every(({ share }) => share === 0);
    const podLabels = ({ replicaSet }: Revision): unknown => replicaSet.spec.template.metadata?.labels;
    for (const { was, is } of changesOf(before, after)) {
      // Taking a role's labels off gives a former Service back the pods that they had hidden from it.
      if (!sameJson(podLabels(was), podLabels(is))) continue;
      if (is.pinnedShare <= was.pinnedShare + EPSILON || (isOutage && history.stables.includes(is.name))) continue;
      if ((isOutage || revivesRoute(context)) && onlyWeighsBack(context)) continue;
      const left = was.role === "old" ? "superseded" : was.role === "new" && before.aborted && "aborted";
      if (left) {
        return `the share of ${is.name} rose from ${percent(was.pinnedShare)} to ${percent(is.pinnedShare)} after it was ${left}`;
      }
    }
    return comesBack(context) && "sizes and selectors came back to an earlier value, with no change of input";
  },
};

// A canary's gates: its steps in order, then the promotion.

import type { CanaryStep } from "../../resources/steps.ts";
import type { Weights } from "../../routers/router.ts";
import { parsePauseDuration } from "../../support/time.ts";
import { isStableCutOff } from "../observe/reach.ts";
import { selectedHash, sideSelects, steeredRoutes, type WeightedRoute } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";
import type { Attempt } from "./attempt.ts";
import {
  DONE,
  type Gate,
  inEffectGate,
  pauseGate,
  podsGate,
  trafficGate,
  uncontestedGate,
  type Verdict,
} from "./gate.ts";
import { pluginGate } from "./plugin-gate.ts";
import { analysisGate, experimentGate } from "./run-gates.ts";
import { canServe, managedRoutesAfter, readyNeededOf, stepTargetAt } from "./step-target.ts";

/**
 * Whether others' destinations are all that keeps the canary from its weight. Either they have left stable nothing
 * more to give, or they stand beside the Rollout's two sides, which share the rest as the step asks.
 */
function isCrowdedOut({ stable, canary, arms }: Weights, wanted: number, totalWeight: number): boolean {
  const ours = arms.reduce((sum, { weight }) => sum + weight, stable + canary);
  if (ours >= totalWeight || canary === 0 || canary > wanted) return false;
  return stable === 0 || Math.abs(canary - (wanted * ours) / totalWeight) <= 1;
}

/** Only what is read counts: a router may have nothing to write because it is broken. */
function hasWeight({ weights, router: observed }: WeightedRoute, canary: number): boolean {
  if (!observed || (canary === 0 && weights.canary === 0)) return weights.canary === canary;
  const { router, context, state } = observed;
  // With something left to write, the weight may still lead to a Service that the Rollout has replaced.
  if (weights.canary === canary) return router.setWeights(context, weights).length === 0;
  const wanted = { ...weights, canary, stable: Math.max(0, weights.stable + weights.canary - canary) };
  return (
    state.splits.every((split) => split.canary === canary || isCrowdedOut(split, canary, context.totalWeight)) &&
    router.setWeights(context, wanted).length === 0
  );
}

/**
 * A stable that is sick or cut off cannot take its side back, and the new revision may be the cure, so it is not
 * waited for.
 */
function hasStableSideToGiveBack(view: View): boolean {
  const { traffic, newest, stable, settings } = view;
  const isCrossed = steeredRoutes(traffic).some((route) => selectedHash(traffic, route.stable) === newest.hash);
  return isCrossed && stable.ready >= settings.replicas && !isStableCutOff(view);
}

/** The canary has the pods, and then the traffic, that the step asks for. */
function weightGate(view: View, stepIndex: number): Gate {
  const { settings, newest, traffic } = view;
  const { canarySize, weight } = stepTargetAt(settings, stepIndex);
  const pods = podsGate(newest, readyNeededOf(settings, canarySize));
  // A canary that is meant to have no pods is given no traffic, whatever its weight.
  if (pods.state !== "done" || canarySize === 0) return pods;
  if (!sideSelects(traffic, "canary", newest.hash))
    return trafficGate(false, "the canary Service or subset has not moved yet");
  if (weight < settings.totalWeight && hasStableSideToGiveBack(view))
    return trafficGate(false, "the stable Service or subset still selects the new revision");
  // Weight cannot go back to a Service that misses stable's pods, and only the end of this update will mend that.
  const weighted = steeredRoutes(traffic).every(
    (route) => hasWeight(route, weight) || (route.weights.canary > weight && isStableCutOff(view)),
  );
  if (weighted) return inEffectGate(view);
  return trafficGate(false, `the canary does not have ${weight} of ${settings.totalWeight} parts of the traffic yet`);
}

/** Without a router the pods are the weight, so the canary has it only once those that it replaces have gone. */
function ratioGate({ settings, newest, stable, traffic }: View, stepIndex: number): Gate {
  const { canarySize, stableSize } = stepTargetAt(settings, stepIndex);
  // Stable rightly keeps more while it covers for unready pods, or for a route that is being handed over.
  const mayShrink = settings.strategy === "basic" && newest.ready >= canarySize && traffic.routes.length === 0;
  const pods = Math.max(stable.size, stable.replicaSet?.status?.replicas ?? 0);
  if (!mayShrink || pods <= stableSize) return DONE;
  const message = `ReplicaSet ${stable.name} has yet to go from ${pods} pods to ${stableSize}`;
  return { state: "scaling", wait: { on: "pods", message } };
}

function routesGate(view: View, stepIndex: number): Gate {
  const { settings, newest, traffic } = view;
  // A route is not made before its target can serve, which may be some steps later.
  if (!canServe(newest, stepTargetAt(settings, stepIndex).canarySize)) return DONE;
  const wanted = managedRoutesAfter(settings, settings.steps.slice(0, stepIndex + 1)).map(({ name }) => name);
  const made = traffic.routers.flatMap(({ state }) => state.managedRoutes ?? []);
  const inPlace = wanted.every((name) => made.includes(name)) && made.every((name) => wanted.includes(name));
  return inPlace ? inEffectGate(view) : trafficGate(false, "the header and mirror routes are not in place yet");
}

/** One step may hold several things. They are gates in this order. */
function stepGates(step: CanaryStep): ((view: View, attempt: Attempt) => Verdict)[] {
  const plain =
    (judge: (view: View, attempt: Attempt) => Gate) =>
    (view: View, attempt: Attempt): Verdict => ({ gate: judge(view, attempt), attempt });
  const { pause, plugin } = step;
  const durationMs = pause?.duration === undefined ? undefined : parsePauseDuration(pause.duration);
  return [
    (step.setWeight !== undefined || step.setCanaryScale) &&
      plain((view, { stepIndex }) => weightGate(view, stepIndex)),
    step.setWeight !== undefined && plain((view, { stepIndex }) => ratioGate(view, stepIndex)),
    (step.setHeaderRoute || step.setMirrorRoute) && plain((view, { stepIndex }) => routesGate(view, stepIndex)),
    plugin && ((view: View, attempt: Attempt) => pluginGate(view, attempt, plugin)),
    step.analysis && ((view: View, attempt: Attempt) => analysisGate(view, attempt, "Step")),
    step.experiment && experimentGate,
    // Time in which the canary may have had no traffic proves nothing, so a timed pause begins again afterwards.
    (!pause || durationMs !== undefined) && plain(uncontestedGate),
    pause && plain((view, attempt) => pauseGate(view, attempt, "CanaryPauseStep", durationMs)),
  ].filter((gate) => typeof gate === "function");
}

function judgeStep(view: View, start: Attempt, step: CanaryStep): Verdict {
  let verdict: Verdict = { gate: DONE, attempt: start };
  if (step.pause && start.resumed) return verdict;
  for (const judge of stepGates(step)) {
    verdict = judge(view, verdict.attempt);
    if (verdict.gate.state !== "done") break;
  }
  return verdict;
}

function movedTo(attempt: Attempt, stepIndex: number): Attempt {
  const runs = { ...attempt.runs, Step: undefined };
  const pauses = attempt.pauses.filter(({ reason }) => reason !== "CanaryPauseStep");
  return { ...attempt, stepIndex, resumed: false, pauses, runs, experiment: undefined };
}

/** Goes past every gate that is done. From the step `frozenFrom` on, only a person's resume counts. */
export function walkCanary(view: View, start: Attempt, frozenFrom: number): Verdict {
  const { steps } = view.settings;
  let attempt = start.skipsGates ? { ...movedTo(start, steps.length), runs: {} } : start;
  for (let step = steps[attempt.stepIndex]; step; step = steps[attempt.stepIndex]) {
    // A person's promote moves the index alone, and leaves the last step's run behind.
    const runs = step.analysis ? attempt.runs : { ...attempt.runs, Step: undefined };
    const verdict = judgeStep(view, { ...attempt, runs, experiment: step.experiment && attempt.experiment }, step);
    const frozen = attempt.stepIndex >= frozenFrom;
    if (verdict.gate.state !== "done" || (frozen && !(step.pause && attempt.resumed))) return verdict;
    attempt = movedTo(verdict.attempt, attempt.stepIndex + 1);
  }
  return { gate: weightGate(view, steps.length), attempt: movedTo(attempt, steps.length) };
}

// The next status, in Argo's wire format: zero, false and empty are left out, and fields we do not know are kept.
import type { RolloutStatus } from "../../resources/rollout.ts";
import type { Side } from "../../routers/index.ts";
import { allVerified } from "../../routers/shared/verified.ts";
import { asJson, sameJson } from "../../support/json.ts";
import { clip } from "../../support/size.ts";
import { formatTime } from "../../support/time.ts";
import type { Classification } from "../classify/classify.ts";
import { isPromoted, type Phase, swapsPingPong } from "../classify/phase.ts";
import { restartOf } from "../classify/restart.ts";
import { countsOf } from "../observe/counts.ts";
import { selectedHash, steeredRoutes } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";
import { CHECK_CONDITIONS, WEIGHTS_CONDITION } from "../target-groups/questions.ts";
import { conditionsOf } from "./conditions.ts";
import { durationOf } from "./duration.ts";
import { pauseMessage, type StatusPhase, statusPhaseOf, writtenPhase } from "./status-phase.ts";

type CanaryStatus = NonNullable<RolloutStatus["canary"]>;

/** `recorded` with `fields` over it, where a field that is zero, false or empty is removed. */
function overlaid<T extends object>(recorded: T | undefined, fields: T): T {
  const result: Partial<T> = {};
  for (const key in fields) {
    const value = fields[key];
    if (Array.isArray(value) ? value.length > 0 : value) result[key] = value;
  }
  if (recorded) for (const key in recorded) if (!(key in fields)) result[key] = recorded[key];
  return result as T;
}

/** What the routers are seen to do, which is not always what was asked of them. */
function observedWeights({ traffic }: View): CanaryStatus["weights"] {
  const route = steeredRoutes(traffic).find(({ router }) => router);
  if (!route) return undefined;
  const destination = (side: Side): NonNullable<CanaryStatus["weights"]>[Side] => ({
    weight: route.weights[side],
    ...overlaid(
      {},
      { serviceName: route.router?.context[`${side}Service`], podTemplateHash: selectedHash(traffic, route[side]) },
    ),
  });
  const additional = route.weights.arms.map(({ service, weight, hash }) => ({
    ...overlaid({}, { podTemplateHash: hash }),
    serviceName: service,
    weight,
  }));
  const verified = allVerified(traffic.routers.map(({ state }) => state.verified));
  return {
    ...overlaid(undefined, { canary: destination("canary"), stable: destination("stable"), additional }),
    ...(verified !== undefined && { verified }),
  };
}

function canaryStatus(view: View, phase: Phase): CanaryStatus {
  const { canary } = view.status;
  const { runs, experiment, plugins } = phase.attempt;
  const swapped = canary?.stablePingPong === "ping" ? "pong" : "ping";
  return overlaid(canary, {
    currentStepAnalysisRunStatus: runs.Step,
    currentBackgroundAnalysisRunStatus: runs.Background,
    currentExperiment: experiment,
    stablePingPong: swapsPingPong(view, phase) ? swapped : canary?.stablePingPong,
    stepPluginStatuses: [...plugins],
    weights: observedWeights(view),
  });
}

function blueGreenStatus({ status, settings, traffic }: View, { attempt }: Phase): RolloutStatus["blueGreen"] {
  const { activeService = "", previewService = "" } = settings.blueGreen;
  return overlaid(status.blueGreen, {
    activeSelector: selectedHash(traffic, activeService),
    previewSelector: selectedHash(traffic, previewService),
    scaleUpPreviewCheckPoint: attempt.approved,
    prePromotionAnalysisRunStatus: attempt.runs.PrePromotion,
    postPromotionAnalysisRunStatus: attempt.runs.PostPromotion,
  });
}

export function nextStatus(
  view: View,
  classification: Classification,
): { status: RolloutStatus; statusPhase: StatusPhase } {
  const { rollout, status: recorded, workload, newest, stable, settings } = view;
  const { phase } = classification;
  const { attempt } = phase;
  const counts = countsOf(view);
  const status = overlaid(recorded, {
    observedGeneration: rollout.metadata.generation?.toString(),
    workloadObservedGeneration: workload?.metadata.generation?.toString(),
    currentPodHash: newest.hash,
    stableRS: phase.substate === "unstarted" ? undefined : (isPromoted(phase) ? newest : stable).hash,
    currentStepHash: attempt.stepHash,
    collisionCount: view.identity.collisionCount,
    ...counts,
    pauseConditions: attempt.pauses,
    controllerPause: attempt.pauses.length > 0,
    abort: attempt.aborted,
    abortedAt: attempt.aborted ? (recorded.abortedAt ?? formatTime(view.nowMs)) : undefined,
    promoteFull: attempt.promoteFull,
    restartedAt: restartOf(view).state === "finished" ? rollout.spec.restartAt : recorded.restartedAt,
    canary: canaryStatus(view, phase),
    blueGreen: blueGreenStatus(view, phase),
    conditions: conditionsOf(view, classification, counts, pauseMessage(view, phase) !== undefined),
    duration: durationOf(view, phase),
    currentStepIndex: undefined,
    phase: undefined,
    message: undefined,
  });
  if (view.albs) Object.assign(status, asJson({ alb: view.albs.at(-1), albs: view.albs }));
  // Once nothing keeps them current, they could point an analysis at the wrong target group.
  if (!view.checks.some(({ condition }) => condition.type === WEIGHTS_CONDITION)) {
    for (const field of ["alb", "albs"]) Reflect.deleteProperty(status, field);
  }
  // Unlike the other numbers, the index is written even when it is zero.
  if (settings.steps.length > 0) status.currentStepIndex = attempt.stepIndex;
  const statusPhase = statusPhaseOf(view, phase, status);
  status.phase = writtenPhase(view, phase, statusPhase.phase);
  if (statusPhase.message) status.message = clip(statusPhase.message);
  return { status, statusPhase };
}

/** Whether the next status differs only in what can be observed again, and in nothing that is decided or remembered. */
export function onlyDescribes(recorded: RolloutStatus, next: RolloutStatus): boolean {
  const { replicas, updatedReplicas, readyReplicas, availableReplicas, HPAReplicas, message } = recorded;
  const counts = { replicas, updatedReplicas, readyReplicas, availableReplicas, HPAReplicas };
  // What AWS has confirmed is remembered there, and must be forgotten before the weights change again.
  const checks = ({ conditions }: RolloutStatus): unknown =>
    conditions?.filter(({ type }) => CHECK_CONDITIONS.includes(type)) ?? [];
  if (!sameJson(checks(recorded), checks(next))) return false;
  // Leaving Degraded or Healthy is news that must not trail the writes that follow from it.
  const report = recorded.phase === "Progressing" && {
    phase: recorded.phase,
    conditions: recorded.conditions,
    message,
  };
  return sameJson(recorded, {
    ...next,
    ...counts,
    ...report,
    duration: recorded.duration,
    canary: { ...next.canary, weights: recorded.canary?.weights },
  });
}

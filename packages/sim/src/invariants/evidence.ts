// No evidence is no pass: an update goes on only under the eyes of its background analysis, and a new Rollout object
// vouches for nothing.

import type { KubeObject, ReplicaSet } from "@rollstate/core";
import { ANNOTATIONS, controllerOf, LABELS, parsePauseDuration, parseTime } from "@rollstate/core/internal";
import { findObject } from "../cluster/cluster.ts";
import { field, items, text } from "../view/fields.ts";
import { isSelected } from "../view/template.ts";
import type { View } from "../view/view.ts";
import { idOf } from "../view/wiring.ts";
import { servicesOf } from "./as-specified/asked.ts";
import type { Breach, WriteEvidence } from "./invariant.ts";
import { blueGreenOf, canaryOf, changesOf, enoughOf, inRollbackWindow, percent, stepsOf } from "./terms.ts";

/** A Rollout's pass learns of a run's trouble only from its silence, so that has to last a while. */
const SILENCE_MS = 60_000;

function isSilent(run: KubeObject, nowMs: number): boolean {
  if (text(run, "status", "phase") === undefined) return true;
  const measurements = items(run, "status", "metricResults").flatMap((result) => items(result, "measurements"));
  const times = [text(run, "status", "startedAt"), ...measurements.map((each) => text(each, "startedAt"))];
  const waitOf = (metric: unknown, key: string): number => parsePauseDuration(text(metric, key) ?? "0s") ?? 0;
  const waits = items(run, "spec", "metrics").map((each) => waitOf(each, "interval") + waitOf(each, "initialDelay"));
  return nowMs > Math.max(...times.map((time) => parseTime(time) ?? 0)) + Math.max(0, ...waits) + SILENCE_MS;
}

/** Why the background analysis cannot vouch for an update that passes the step `index`. */
export function blindness({ before, after, nowMs, isBeingRefused }: WriteEvidence, index: number): Breach {
  const analysis = canaryOf(before)?.analysis;
  if (items(analysis, "templates").length === 0 || index < (analysis?.startingStep ?? 0)) return undefined;
  const recorded = [before, after].map(({ rollout }) => rollout.status?.canary?.currentBackgroundAnalysisRunStatus);
  if (recorded[0]?.status === "Successful") return undefined;
  const run = recorded.map((each) => findObject(before.objects, "AnalysisRun", each?.name)).find(Boolean);
  if (!run) return "its background analysis has not been created";
  const { name } = run.metadata;
  return (
    isBeingRefused("UpdateStatus", name) && isSilent(run, nowMs) && `its background analysis ${name} cannot record`
  );
}

/** One with no pods looks like a former stable, unless it is marked or the stable Service still selects it. */
function showsUse(view: View, { metadata, spec }: ReplicaSet): boolean {
  if (spec.replicas !== 0) return true;
  const isSelecting = (service: KubeObject): boolean =>
    view.routing.present.stableSide.includes(idOf("Service", service.metadata.name)) &&
    text(service, "spec", "selector", LABELS.podTemplateHash) === metadata.labels?.[LABELS.podTemplateHash];
  // Once it is adopted, the Service may be this Rollout's own work.
  const isInUse = !metadata.ownerReferences?.length && servicesOf(view).some(isSelecting);
  return metadata.annotations?.[ANNOTATIONS.idleStable] !== undefined || isInUse;
}

/** The stable ReplicaSet of an earlier Rollout of this name, if it is still in use and this one can adopt it. */
function inheritedStable(view: View, uid: string | undefined): ReplicaSet | undefined {
  const replicaSet = view.objects.find(({ metadata }) => metadata.uid === uid) as ReplicaSet | undefined;
  if (uid === undefined || !replicaSet || !showsUse(view, replicaSet)) return undefined;
  const owner = controllerOf(replicaSet)?.uid ?? view.rollout.metadata.uid;
  return owner === view.rollout.metadata.uid && isSelected(view, replicaSet) ? replicaSet : undefined;
}

/** Whether an update has more to wait for than its own pods. */
function hasGates(view: View): boolean {
  const { autoPromotionEnabled, autoPromotionSeconds, prePromotionAnalysis, postPromotionAnalysis } =
    blueGreenOf(view) ?? {};
  const background = canaryOf(view)?.analysis;
  const analyses = [
    (background?.startingStep ?? 0) <= view.stepCount && background,
    prePromotionAnalysis,
    postPromotionAnalysis,
  ];
  return (
    view.rollout.spec.paused === true ||
    autoPromotionEnabled === false ||
    !!autoPromotionSeconds ||
    analyses.some((analysis) => items(analysis, "templates").length > 0) ||
    stepsOf(view).some(
      (step) =>
        (step?.pause && parsePauseDuration(step.pause.duration ?? 1) !== 0) ||
        step?.analysis ||
        step?.experiment ||
        step?.plugin,
    )
  );
}

/** A Rollout with no stable in its status passes no gates. That is only right if there truly is none. */
export function rebirthBreach({ before, after, history }: WriteEvidence): Breach {
  const { stableRS, promoteFull } = before.rollout.status ?? {};
  const stable = !stableRS && !promoteFull && !after.deleted && inheritedStable(before, history.stableUid);
  if (!stable) return undefined;
  // Another controller's ReplicaSets look the same after an undo to stable as in an update back to an older revision.
  const { annotations = {} } = stable.metadata;
  if (history.inherited && annotations[ANNOTATIONS.revisionHistory] && !(ANNOTATIONS.replaces in annotations))
    return undefined;
  const cause = `only because the Rollout was created again, while ${stable.metadata.name} is stable`;
  // Only the lost status may have known of the last promotion, so the stable before it will do too.
  const names = [stable.metadata.name, ...history.stables];
  const proven = names.map((name) => findObject(before.objects, "ReplicaSet", name));
  const chosen = after.rollout.status?.stableRS;
  const hasHash = (each: KubeObject | undefined): boolean => each?.metadata.labels?.[LABELS.podTemplateHash] === chosen;
  const isReady = (each: KubeObject): boolean =>
    Number(field(each, "status", "availableReplicas") ?? 0) >= enoughOf(after, after.replicas);
  const status = { currentPodHash: chosen, stableRS: stable.metadata.labels?.[LABELS.podTemplateHash] };
  const isFree = !hasGates(after) || inRollbackWindow({ ...after, rollout: { ...after.rollout, status } });
  const earned = isFree && before.objects.some((each) => each.kind === "ReplicaSet" && hasHash(each) && isReady(each));
  if (chosen && !earned && !proven.some(hasHash)) return `revision ${chosen} became stable ${cause}`;
  const gainer = changesOf(before, after).find(
    ({ was, is }) => !names.includes(is.name) && is.pinnedShare > was.pinnedShare,
  );
  return gainer && `${gainer.is.name} was given ${percent(gainer.is.pinnedShare)} ${cause}`;
}

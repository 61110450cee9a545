// Blue-green's gates: preview, analysis and approval, then the switch, then analysis again.

import { activeRevision } from "../observe/counts.ts";
import { isFormerStable, type Revision } from "../observe/revisions.ts";
import { analysisUseAt } from "../observe/runs.ts";
import { isDiverted, isVitalCanary, sideSelects } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";
import type { Attempt } from "./attempt.ts";
import { DONE, type Gate, inEffectGate, pauseGate, podsGate, trafficGate, type Verdict } from "./gate.ts";
import { analysisGate } from "./run-gates.ts";

export function previewSize({ settings }: View): number {
  return settings.replicas === 0 ? 0 : (settings.blueGreen.previewReplicaCount ?? settings.replicas);
}

function beforeSwitch(view: View, start: Attempt): Verdict {
  const { newest, traffic, settings } = view;
  const { prePromotionAnalysis, autoPromotionEnabled = true, autoPromotionSeconds = 0 } = settings.blueGreen;
  // A pod that dies later neither cancels an analysis nor withdraws the question to a person.
  const previewed = start.runs.PrePromotion !== undefined || start.pauses.length > 0 || start.resumed;
  if (!previewed) {
    const pods = podsGate(newest, previewSize(view));
    const staysAway = previewSize(view) === 0 && isVitalCanary(traffic, settings.blueGreen.previewService);
    const shown = trafficGate(
      staysAway || sideSelects(traffic, "canary", newest.hash),
      "the preview Service has not moved yet",
    );
    const gate = pods.state === "done" ? shown : pods;
    if (gate.state !== "done") return { gate, attempt: start };
  }
  const { gate, attempt } = prePromotionAnalysis
    ? analysisGate(view, start, "PrePromotion")
    : { gate: DONE, attempt: start };
  if (gate.state !== "done") return { gate, attempt };
  const durationMs = autoPromotionEnabled ? autoPromotionSeconds * 1000 : undefined;
  return { gate: pauseGate(view, attempt, "BlueGreenPause", durationMs), attempt };
}

function afterApproval(view: View, attempt: Attempt): Verdict {
  const { newest, traffic, settings } = view;
  if (!sideSelects(traffic, "stable", newest.hash)) {
    const pods = podsGate(newest, settings.replicas);
    return { gate: pods.state === "done" ? trafficGate(false, "the active Service has not moved yet") : pods, attempt };
  }
  // Until the load balancer has the new pods, an analysis would measure the old ones.
  const isTooEarly = traffic.unregistered && !attempt.runs.PostPromotion;
  if (settings.blueGreen.postPromotionAnalysis && !attempt.skipsGates && !isTooEarly) {
    const verdict = analysisGate(view, attempt, "PostPromotion");
    return verdict.gate.state === "done" ? { ...verdict, gate: inEffectGate(view) } : verdict;
  }
  return { gate: inEffectGate(view), attempt };
}

/**
 * The revision that the active Service is to select. Until the cutover it stays where it is, even on a revision that
 * was superseded while live, so that users see one switch and not two. It never stays on a former stable.
 */
export function nextActive(view: View, { approved }: Attempt, gate: Gate, frozen: boolean): Revision {
  const active = activeRevision(view);
  if (approved && (active === view.newest || (gate.state === "shifting-traffic" && !frozen))) return view.newest;
  // A former route that is still divided cannot go back through it while it selects a revision that is not approved.
  const blocksHandover = active === view.newest && view.traffic.routes.some(isDiverted);
  return active && active.ready > 0 && !isFormerStable(view, active) && !blocksHandover ? active : view.stable;
}

/** An analysis that is added while the approved revision waits for its pods still comes before the switch. */
function lacksAnalysis({ rollout, traffic, newest }: View, { runs }: Attempt): boolean {
  const isBeforeSwitch = !runs.PostPromotion && !sideSelects(traffic, "stable", newest.hash);
  return isBeforeSwitch && !runs.PrePromotion && analysisUseAt(rollout, "PrePromotion", 0) !== undefined;
}

/** Goes past every gate that is done. While `frozen`, only a person's resume counts. */
export function walkBlueGreen(view: View, start: Attempt, frozen: boolean): Verdict {
  if (start.skipsGates) return afterApproval(view, { ...start, approved: true, runs: {} });
  if (start.approved && !lacksAnalysis(view, start)) return afterApproval(view, start);
  const { gate, attempt } = beforeSwitch(view, { ...start, approved: false });
  if (gate.state !== "done" || (frozen && !attempt.resumed)) return { gate, attempt };
  return afterApproval(view, { ...attempt, approved: true, resumed: false });
}

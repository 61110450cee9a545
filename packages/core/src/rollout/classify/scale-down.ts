import { type ScaleDown, scaleDownState } from "../../cluster/replica-set.ts";
import { ANNOTATIONS } from "../../resources/keys.ts";
import { annotationOf, isFormerStable, type Revision } from "../observe/revisions.ts";
import { loadOn, stableSideSelects } from "../observe/traffic.ts";
import { mayStillReach } from "../observe/verified.ts";
import type { View } from "../observe/view.ts";

/** Whether a router's stable side selects the revision, as it may after a promotion that another controller recorded. */
export function isBehindStable({ settings, traffic }: View, { hash, size }: Revision): boolean {
  return settings.strategy === "routed" && size > 0 && stableSideSelects(traffic, hash);
}

export function wasBehindStable(revision: Revision): boolean {
  return annotationOf(revision, ANNOTATIONS.behindStable) === String(revision.number);
}

/** Judged on what was observed, never on this pass's own writes: the delay must not start before the traffic left. */
export function scaleDownOf(view: View, revision: Revision, delayMs: number, stableIsShort: boolean): ScaleDown {
  if (revision.size === 0) return { state: "retired" };
  const { traffic, nowMs } = view;
  // Clients may call the stable Service directly, and would reach no pod, even while a router gives it no weight.
  const behindStable = stableSideSelects(traffic, revision.hash);
  const reached = loadOn(traffic, revision.hash) > 0 || mayStillReach(traffic, revision.hash);
  const takesTraffic = traffic.routes.length > 0 && (behindStable || reached);
  // A former stable is all there is to roll back to, so its delay does not start while its successor lacks pods.
  const inReserve = stableIsShort && delayMs > 0 && revision.deadlineMs === undefined && isFormerStable(view, revision);
  return scaleDownState(revision, { serving: takesTraffic || inReserve, delayMs, nowMs });
}

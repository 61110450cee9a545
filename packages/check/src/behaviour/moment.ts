// What a policy is shown, and the stopwatch that follows a story to work it out.
import { selectorMatches } from "@rollstate/core/internal";
import type { Revision, View } from "@rollstate/sim";
import { approvalFor, type Sighting } from "@rollstate/sim/internal";
import type { WorstFigures } from "./figures.ts";
import type { Trial } from "./job.ts";

/** The cluster just after something happened. */
export interface PolicyMoment {
  readonly view: View;
  /** The newest revision's share, its experiments' included. 0 if it is the revision that the story began with. */
  readonly trafficPercent: number;
  /** How often a person has approved the newest revision. */
  readonly approvals: number;
  /** What this moment counts toward each figure. The explorer keeps no time, so it gives no `…Ms`. */
  readonly readings: Partial<WorstFigures>;
}

/** What the cluster does not show. */
export interface Circumstances extends Pick<Trial, "selectors"> {
  readonly firstImage: string;
  /** Whether the new revision fails every analysis that can fail. */
  readonly bad: boolean;
  readonly approvals: number;
  /** Whether one of those came while it had pods. A person who has nothing to look at is no gate. */
  readonly vetted: boolean;
}

/** To two decimals, so that a quotient's last digit breaks no limit. */
function percentOf(part: number, whole: number): number {
  return Math.round((part / whole) * 10_000) / 100;
}

export function newestImage({ revisions, rollout }: View): string | undefined {
  return revisions.find(({ hash, role }) => role !== "experiment" && hash === rollout.status?.currentPodHash)?.image;
}

function trafficOf(view: View, { firstImage, selectors }: Circumstances): number {
  const newest = newestImage(view);
  if (newest === firstImage) return 0;
  const serves = ({ role, replicaSet }: Revision): boolean =>
    role !== "experiment" ||
    selectors.some((matchLabels) => selectorMatches({ matchLabels }, replicaSet.spec.template?.metadata?.labels ?? {}));
  let [part, whole] = [0, 0];
  for (const each of view.revisions) {
    const weight = view.routed ? each.share : serves(each) ? each.ready : 0;
    whole += weight;
    if (each.image === newest) part += weight;
  }
  return percentOf(view.routed ? Math.min(1, part) : part / (whole || 1), 1);
}

function hasNewestPods(view: View): boolean {
  const newest = newestImage(view);
  return view.revisions.some(({ image, ready }) => image === newest && ready > 0);
}

/** Whether stable has all its pods, and all the traffic. */
function isRestored({ revisions, replicas }: View): boolean {
  return revisions.every(({ role, ready, share }) => (role === "stable" ? ready >= replicas : share === 0));
}

/**
 * Whether the update to `image` has been interrupted, and that has played out. After an abort pods only drain, and
 * after a newer revision the rest is the plain update again.
 */
export function hasPlayedOut(view: View, image: string): boolean {
  if (view.aborted) return isRestored(view);
  const newest = newestImage(view) ?? image;
  const lingers = view.revisions.some(
    ({ role, size, share }) => role !== "new" && role !== "stable" && size + share > 0,
  );
  const hasBegun = view.revisions.length > 1;
  return hasBegun && newest !== image && !lingers;
}

/** `beforeWrite` is given when the controller made the change. Pods that fail by themselves are not its doing. */
export function momentOf(
  view: View,
  beforeWrite: View | undefined,
  circumstances: Circumstances,
  times: Partial<WorstFigures> = {},
): PolicyMoment {
  const { bad, approvals, vetted } = circumstances;
  const trafficPercent = trafficOf(view, circumstances);
  const pods = view.revisions.reduce((sum, { size }) => sum + size, 0);
  const ready = beforeWrite && view.ready < beforeWrite.ready ? Math.min(view.ready, view.replicas) : view.replicas;
  const readings = {
    exposurePercent: bad && !vetted ? trafficPercent : 0,
    beforeAnalysisPercent: bad ? trafficPercent : 0,
    beforeApprovalPercent: approvals === 0 ? trafficPercent : 0,
    leastReadyPods: ready,
    leastReadyPercent: percentOf(ready, view.replicas),
    peakPods: pods,
    peakPodsPercent: percentOf(pods, view.replicas),
    ...times,
  };
  return { view, trafficPercent, approvals, readings };
}

type Times = Pick<WorstFigures, "exposureMs" | "durationMs" | "unattendedMs" | "rollbackMs">;

export interface Watch extends Circumstances {
  /** Whether nothing has gone wrong in the story. */
  readonly plain: boolean;
  readonly view: View;
  readonly atMs: number;
  readonly times: Times;
  /** When pods were last made to fail. Writes of that instant were decided before the controller could know. */
  readonly failedAtMs: number;
}

export function startWatch(view: View, firstImage: string, { selectors }: Trial): Watch {
  const times = { exposureMs: 0, durationMs: 0, unattendedMs: 0, rollbackMs: 0 };
  return {
    firstImage,
    selectors,
    bad: false,
    plain: true,
    approvals: 0,
    vetted: false,
    view,
    atMs: 0,
    times,
    failedAtMs: -1,
  };
}

/** The times, after the cluster has stayed as it is for so long. */
function timesAfter(watch: Watch, elapsedMs: number): Times {
  const { view, times, bad, plain, vetted } = watch;
  if (elapsedMs === 0) return times;
  const { phase, aborted } = view;
  const exposed = trafficOf(view, watch) > 0;
  const attended = (phase === "Paused" || elapsedMs === Infinity) && approvalFor(view) !== undefined;
  const running = !aborted && phase !== "Healthy" && phase !== "Degraded" && !attended;
  return {
    exposureMs: times.exposureMs + (bad && !vetted && exposed ? elapsedMs : 0),
    durationMs: times.durationMs + (plain && running ? elapsedMs : 0),
    unattendedMs: times.unattendedMs + (running ? elapsedMs : 0),
    rollbackMs: times.rollbackMs + (aborted && !isRestored(view) ? elapsedMs : 0),
  };
}

export function observe(watch: Watch, { happening, view, atMs }: Sighting): { watch: Watch; moment: PolicyMoment } {
  const times = timesAfter(watch, atMs - watch.atMs);
  const event = happening.type === "event" ? happening.event : {};
  const superseded = view.rollout.status?.currentPodHash !== watch.view.rollout.status?.currentPodHash;
  const approvals = superseded ? 0 : watch.approvals + Number("promote" in event);
  const vetted = !superseded && (watch.vetted || ("promote" in event && hasNewestPods(watch.view)));
  const attended = "promote" in event || "deploy" in event;
  const failedAtMs = "ready" in event && view.ready < watch.view.ready ? atMs : watch.failedAtMs;
  const next = {
    ...watch,
    approvals,
    vetted,
    view,
    atMs,
    failedAtMs,
    times: attended ? { ...times, unattendedMs: 0 } : times,
  };
  const beforeWrite = happening.type === "write" && atMs !== failedAtMs ? watch.view : undefined;
  return { watch: next, moment: momentOf(view, beforeWrite, next, times) };
}

/** Nothing more happens by itself, so whatever time is still running never stops. */
export function momentAtRest(watch: Watch): PolicyMoment {
  return momentOf(watch.view, undefined, watch, timesAfter(watch, Infinity));
}

// Pauses, scale-down delays and the progress deadline last as long as the spec says. `gates-hold` and
// `drain-before-scale-down` already keep a pause step and a delay from ending early.

import type { RolloutStatus } from "@rollstate/core";
import { ANNOTATIONS } from "@rollstate/core/internal";
import type { Revision, View } from "../../view/view.ts";
import { idOf, names } from "../../view/wiring.ts";
import { isPinnedService } from "../handover.ts";
import { beginsAttempt } from "../history.ts";
import type { Breach, WriteEvidence } from "../invariant.ts";
import { pluginAwaitsPerson } from "../step-plugins.ts";
import {
  blueGreenOf,
  canaryOf,
  deadlineSeconds,
  delaySeconds,
  isPlainCanary,
  newestOf,
  stepsOf,
  strategyOf,
} from "../terms.ts";
import {
  durationMs,
  isFull,
  isHalted,
  isStableCutOff,
  misses,
  oversleeps,
  servicesOf,
  skipsGates,
  timeAt,
  updatingTo,
  vitalCutOff,
  wholeSecond,
} from "./asked.ts";
import type { IdleContext } from "./idle.ts";

/** When the pause at a step, or before blue-green's switch, began. */
function pausedSinceMs({ rollout }: View): number | undefined {
  const pause = rollout.status?.pauseConditions?.find(({ reason }) => !reason.startsWith("Inconclusive"));
  return pause && timeAt(pause, "startTime");
}

/** How long the present gate pauses: 0 if it does not, and Infinity if only a person ends it. */
function pauseMs(view: View): number {
  const blueGreen = blueGreenOf(view);
  if (blueGreen)
    return blueGreen.autoPromotionEnabled === false ? Infinity : (blueGreen.autoPromotionSeconds ?? 0) * 1000;
  const pause = stepsOf(view)[view.step ?? 0]?.pause;
  return !pause ? 0 : pause.duration === undefined ? Infinity : durationMs(pause.duration);
}

function pauseWriteBreach({ before, after, history, nowMs }: WriteEvidence): Breach {
  const [was, is] = [pausedSinceMs(before), pausedSinceMs(after)];
  if (is !== undefined && is !== was && is !== wholeSecond(nowMs))
    return "a pause is recorded with another start than its own";
  if (beginsAttempt(before, after) || before.step !== after.step || !updatingTo(before)) return undefined;
  if (was !== undefined && is !== undefined) return is !== was && "the pause began again";
  const isApproved = ({ rollout }: View): boolean => rollout.status?.blueGreen?.scaleUpPreviewCheckPoint === true;
  const byPerson = history.attempt.approved || history.attempt.warmReturn || skipsGates(before);
  if (isApproved(before) || !isApproved(after) || byPerson) return undefined;
  const waitedMs = nowMs - (was ?? nowMs);
  return waitedMs < pauseMs(before) && `the preview was promoted after a pause of only ${waitedMs / 1000}s`;
}

function pauseIdleBreach(context: IdleContext): Breach {
  const { view } = context;
  if (!updatingTo(view) || isHalted(view)) return undefined;
  const sinceMs = pausedSinceMs(view);
  if (skipsGates(view) && (sinceMs !== undefined || (view.step ?? 0) < view.stepCount)) {
    return "it waits at a gate that a full promotion or rollbackWindow skips";
  }
  const lastsMs = pauseMs(view);
  // A preview whose analysis is being run again, or a step that holds more than its pause, waits for that too.
  const onlyPauses = blueGreenOf(view) || Object.keys(stepsOf(view)[view.step ?? 0] ?? {}).length === 1;
  if (!onlyPauses) return undefined;
  if (sinceMs === undefined) return !blueGreenOf(view) && lastsMs > 0 && "it is at a pause step, and is not paused";
  return oversleeps(context, sinceMs + lastsMs) && `the pause goes on for longer than its ${lastsMs / 1000}s`;
}

const scaleDownMs = ({ replicaSet }: Revision): number | undefined =>
  timeAt(replicaSet.metadata.annotations, ANNOTATIONS.scaleDownDeadline);

function delayWriteBreach({ before, after, action, nowMs }: WriteEvidence): Breach {
  const revision = after.revisions.find(({ name }) => name === action.target.name);
  if (!revision || revision.role === "experiment") return undefined;
  const kind = revision.role === "new" && before.aborted ? "abortScaleDownDelaySeconds" : "scaleDownDelaySeconds";
  const [seconds, asked] = [Math.floor(((scaleDownMs(revision) ?? 0) - nowMs) / 1000), delaySeconds(before, kind)];
  return seconds > asked && `${revision.name} is kept for ${seconds}s, and ${kind} is ${asked}`;
}

/** `scaleDownDelayRevisionLimit` cuts short the delay of the earliest revisions, and only of as many as it has to. */
function limitWriteBreach({ before, after, action, nowMs }: WriteEvidence): Breach {
  const limit = strategyOf(before)?.scaleDownDelayRevisionLimit;
  if (limit === undefined || isPlainCanary(before) || canaryOf(before)?.dynamicStableScale) return undefined;
  const [was, is] = [before, after].map(({ revisions }) => revisions.find(({ name }) => name === action.target.name));
  if (was?.role !== "old" || was.size === 0 || is?.size !== 0 || (scaleDownMs(was) ?? 0) <= nowMs) return undefined;
  if (before.replicas === 0 || delaySeconds(before, "scaleDownDelaySeconds") === 0) return undefined;
  const kept = after.revisions.filter(({ role, size }) => role === "old" && size > 0).length;
  return kept < limit && `the delay of ${was.name} was cut short with ${kept} others warm, and the limit is ${limit}`;
}

function delayIdleBreach(context: IdleContext): Breach {
  const { view } = context;
  const warm = view.revisions.filter((each) => each.role !== "experiment" && each.size > 0 && scaleDownMs(each));
  if (warm.length === 0 || !view.revisions.every((each) => isFull(each) || warm.includes(each))) return undefined;
  const isCutOff = isStableCutOff(view);
  const isNeeded = ({ name }: Revision): boolean =>
    isCutOff && view.splits.some(({ entries }) => entries.some(({ workloads }) => workloads.includes(name)));
  // While nothing can go back to stable, a Service with no hash may be serving from it.
  const open = servicesOf(view).filter(
    ({ metadata: { name } }) =>
      isCutOff && names(view.routing.present, idOf("Service", name)) && !isPinnedService(view, name),
  );
  const isProp = (revision: Revision): boolean =>
    [...vitalCutOff(view), ...open].some((service) => !misses(service, revision));
  const late = warm.find(
    (each) => !isNeeded(each) && !isProp(each) && oversleeps(context, scaleDownMs(each) ?? Infinity),
  );
  if (late) return `${late.name} keeps its pods after its scale-down delay`;
  const [old, limit] = [warm.filter(({ role }) => role === "old"), strategyOf(view)?.scaleDownDelayRevisionLimit];
  return old.length > (limit ?? Infinity) && `${old.length} old revisions are kept warm, and the limit is ${limit}`;
}

function progressing({ rollout }: View): NonNullable<RolloutStatus["conditions"]>[number] | undefined {
  return rollout.status?.conditions?.find(({ type }) => type === "Progressing");
}

/** The deadline counts from the last progress, which the Progressing condition records. */
function progressDueMs(view: View): number | undefined {
  const sinceMs = progressing(view)?.status === "False" ? undefined : timeAt(progressing(view), "lastUpdateTime");
  return sinceMs === undefined ? undefined : sinceMs + deadlineSeconds(view) * 1000;
}

function deadlineWriteBreach({ before, after, nowMs }: WriteEvidence): Breach {
  if (!progressing(after)?.message?.includes("timed out progressing")) return undefined;
  const earlyMs = (progressDueMs(before) ?? 0) - wholeSecond(nowMs);
  return earlyMs > 0 && `the progress deadline took effect ${earlyMs / 1000}s early`;
}

function deadlineIdleBreach(context: IdleContext): Breach {
  const { view } = context;
  const [newest, step] = [newestOf(view), stepsOf(view)[view.step ?? 0]];
  if (!newest || isFull(newest) || view.aborted || isHalted(view) || pausedSinceMs(view) !== undefined)
    return undefined;
  // An analysis, an experiment or a person takes as long as it takes.
  if (step?.analysis || step?.experiment || progressing(view)?.reason === "RolloutWaiting") return undefined;
  if (pluginAwaitsPerson(view)) return undefined;
  const late = oversleeps(context, progressDueMs(view) ?? Infinity);
  return late && `${newest.name} makes no progress for more than ${deadlineSeconds(view)}s, and nothing says so`;
}

export function waitWriteBreach(context: WriteEvidence): Breach {
  const { type } = context.action;
  if (type === "SetScaleDownDeadline") return delayWriteBreach(context);
  if (type === "ScaleReplicaSet") return limitWriteBreach(context);
  return type === "UpdateStatus" && (pauseWriteBreach(context) || deadlineWriteBreach(context));
}

export function waitIdleBreach(context: IdleContext): Breach {
  return pauseIdleBreach(context) || delayIdleBreach(context) || deadlineIdleBreach(context);
}

// What the invariants need to know of the past. It is kept by watching the true cluster, never by asking the core.

import type { CacheEntry, KubeObject, PodTemplate, Rollout } from "@rollstate/core";
import { ANNOTATIONS, LABELS, parseTime, sameJson } from "@rollstate/core/internal";
import { addressOfObject, findObject } from "../cluster/cluster.ts";
import { withEntry, without } from "../cluster/maps.ts";
import { field, items, parsedJson, text } from "../view/fields.ts";
import { wantedTemplate } from "../view/template.ts";
import { isOwn, type Revision, type View } from "../view/view.ts";
import { type Wiring, wiringOf } from "../view/wiring.ts";
import { isHandingOver } from "./handover.ts";
import type { WriteEvidence } from "./invariant.ts";
import { type Migration, migrationAfter, NO_MIGRATION } from "./migration.ts";
import {
  blueGreenOf,
  canaryOf,
  changesOf,
  type Delays,
  delaysOf,
  isPromoted,
  newestOf,
  saysInvalid,
  stableOf,
  strategyOf,
  targetAmong,
  withOrphans,
} from "./terms.ts";

/** An AnalysisRun or Experiment that the Rollout started in this attempt. */
export interface Trial {
  readonly kind: string;
  readonly name: string;
  /** `Step 2`, `Background`, `PrePromotion` or `PostPromotion`. */
  readonly purpose: string;
  /** Its phase. `Cancelled` if it was stopped or deleted before its verdict. */
  readonly result: string;
  /** Someone else deleted it, took it out of the spec or kept undoing what it was to measure, so its verdict may not count. */
  readonly lost?: boolean;
}

/** Begins when status records a new template, new steps or a retry. */
export interface Attempt {
  readonly sinceMs: number;
  readonly stepSinceMs: number;
  /** A person cleared the pause at the present gate. */
  readonly approved: boolean;
  /** Blue-green's own timer let it through. Turning that off afterwards takes nothing back. */
  readonly autoPromoted?: boolean;
  readonly fullyPromoted: boolean;
  /** It goes back to a former stable that still had its pods. */
  readonly warmReturn: boolean;
  /**
   * The hashes that another writer has taken out of the record of which revision replaced which. Nothing else tells a
   * former stable.
   */
  readonly unrecorded?: readonly string[];

  readonly replicasPeak: number;
  readonly trials: readonly Trial[];
}

export interface History {
  readonly attempt: Attempt;
  /** The ReplicaSets that have been stable, and have not been a canary since. */
  readonly stables: readonly string[];
  /** The uid of the last ReplicaSet that was stable, which may outlive the Rollout. */
  readonly stableUid: string | undefined;
  /** By ReplicaSet, the template that was asked for as it was created. Its own has more, such as defaults. */
  readonly origins: ReadonlyMap<string, PodTemplate | undefined>;
  readonly migration: Migration;
  /** Those that the controller has acted on, the latest first. One that came and went unseen has left nothing behind. */
  readonly wirings: readonly Wiring[];
  /** The routes whose weights it has changed in this update. They stay its concern if the spec stops naming them. */
  readonly steered?: readonly string[] | undefined;
  /** The routes whose record was deleted with an earlier Rollout's ReplicaSets, and that this one has never named. */
  readonly forgotten?: readonly string[] | undefined;
  /** The uids of the objects that there were when it took over from another controller. */
  readonly inherited?: ReadonlySet<string | undefined>;
  /** By ReplicaSet, when a write of the controller's took the last of its traffic. */
  readonly drainedMs: ReadonlyMap<string, number>;
  /** The shortest that the spec has asked for during those drains. An edit does not move a deadline that is set. */
  readonly delays: Delays | undefined;
  /** The sizes and selectors gone through since the inputs or the step changed. Unset until a pass has seen that. */
  readonly shapes: readonly string[] | undefined;
  /** By address, what the controller's own last write left. */
  readonly written: ReadonlyMap<string, CacheEntry>;
  /** The step in the controller's own last write of status. */
  readonly ownStep: number | undefined;
  /** Counts the controller's writes, apart from those that only record measurements or the hours of a window. */
  readonly changes: number;
}

function attemptAt(nowMs: number, replicasPeak: number, warmReturn: boolean): Attempt {
  return {
    sinceMs: nowMs,
    stepSinceMs: nowMs,
    approved: false,
    fullyPromoted: false,
    warmReturn,
    replicasPeak,
    trials: [],
  };
}

export const EMPTY_HISTORY: History = {
  attempt: attemptAt(0, 0, false),
  stables: [],
  stableUid: undefined,
  origins: new Map(),
  migration: NO_MIGRATION,
  wirings: [],
  drainedMs: new Map(),
  delays: undefined,
  shapes: [],
  written: new Map(),
  ownStep: undefined,
  changes: 0,
};

/** Whether status takes up a new template or new steps. */
export function startsOver({ rollout: { status: was } }: View, { rollout: { status: is } }: View): boolean {
  return was?.currentPodHash !== is?.currentPodHash || was?.currentStepHash !== is?.currentStepHash;
}

export function beginsAttempt(before: View, after: View): boolean {
  const retried = before.rollout.status?.abortedAt !== undefined && after.rollout.status?.abortedAt === undefined;
  return retried || startsOver(before, after);
}

/** The attempt that `after` is in, before anything that `after` itself adds to it. */
export function attemptOf({ attempt, stables }: History, before: View, after: View, nowMs: number): Attempt {
  if (!beginsAttempt(before, after)) return attempt;
  const revisions = withOrphans(after);
  const newest = revisions.find(({ hash }) => hash === after.rollout.status?.currentPodHash);
  const isWarm = newest !== undefined && newest.size > 0 && stables.includes(newest.name);
  // Blue-green's way back is not a way forward again, to what somebody has just rolled back from.
  const stable = revisions.find(({ role }) => role === "stable");
  const isForward = isWarm && blueGreenOf(after) && stable && revisions.indexOf(newest) > revisions.indexOf(stable);
  return attemptAt(nowMs, after.replicas, isWarm && !(isForward && !newest.pinnedShare));
}

export function resultOf(trial: KubeObject | undefined, earlier = "Pending"): string {
  if (earlier !== "Pending" && earlier !== "Running") return earlier;
  return !trial || field(trial, "spec", "terminate") === true
    ? "Cancelled"
    : (text(trial, "status", "phase") ?? earlier);
}

function isWithdrawn(view: View, { purpose }: Trial): boolean {
  const analyses: Record<string, unknown> = {
    Background: canaryOf(view)?.analysis,
    PrePromotion: blueGreenOf(view)?.prePromotionAnalysis,
    PostPromotion: blueGreenOf(view)?.postPromotionAnalysis,
  };
  // A spec with no strategy withdraws nothing: the last one is followed until it is repaired.
  return strategyOf(view) !== undefined && purpose in analyses && items(analyses[purpose], "templates").length === 0;
}

function progressed(history: History, before: View, after: View, nowMs: number): Attempt {
  const attempt = attemptOf(history, before, after, nowMs);
  const { abort, promoteFull, blueGreen } = after.rollout.status ?? {};
  const { autoPromotionEnabled, autoPromotionSeconds = 0 } = blueGreenOf(after) ?? {};
  const isDue = autoPromotionEnabled !== false && nowMs + 1000 > attempt.sinceMs + autoPromotionSeconds * 1000;
  return {
    ...attempt,
    autoPromoted: blueGreen?.scaleUpPreviewCheckPoint === true && (attempt.autoPromoted || isDue),
    ...(before.step !== after.step && { stepSinceMs: nowMs, approved: false }),
    fullyPromoted: promoteFull === true || (attempt.fullyPromoted && !abort),
    replicasPeak: Math.max(attempt.replicasPeak, after.replicas),
    trials: attempt.trials.map((trial) => {
      if (!trial.lost && isWithdrawn(after, trial)) return { ...trial, lost: true };
      const result = resultOf(findObject(after.objects, trial.kind, trial.name), trial.result);
      return result === trial.result ? trial : { ...trial, result };
    }),
  };
}

const isUpdating = (view: View): boolean => stableOf(view) !== undefined && !isPromoted(view);

function observed(history: History, before: View, after: View, nowMs: number): History {
  let { stables, stableUid, drainedMs } = history;
  for (const { name, role, pinnedShare, size, replicaSet } of after.revisions) {
    if (role === "stable") {
      stableUid = replicaSet.metadata.uid;
      if (!stables.includes(name)) stables = [...stables, name];
      // A Rollout that is created again may not know of the last promotion, which only its status had.
      else if (!stableOf(before) && stables.at(-1) !== name && stableUid !== history.stableUid)
        stables = stables.slice(0, stables.indexOf(name) + 1);
    }
    if (pinnedShare > 0 || size === 0) drainedMs = without(drainedMs, name);
  }
  // One that is asked for again gets a new number, and its last turn's delay is over.
  for (const { name, number } of drainedMs.size > 0 ? withOrphans(before) : []) {
    if (withOrphans(after).some((is) => is.name === name && Number(is.number) > Number(number)))
      drainedMs = without(drainedMs, name);
  }
  const attempt = progressed(history, before, after, nowMs);
  // It has had its turn as a canary once it has the highest number.
  const isLatest = ({ number = 0 }: Revision): boolean => after.revisions.every((each) => (each.number ?? 0) <= number);
  const canary = after.revisions.find((each) => each.role === "new" && isLatest(each))?.name;
  if (canary && stables.includes(canary)) stables = stables.filter((name) => name !== canary);
  return {
    ...history,
    attempt,
    stables,
    stableUid,
    drainedMs,
    steered: isUpdating(after) ? history.steered : undefined,
  };
}

function shortest(delays: Delays | undefined, view: View): Delays {
  const { promoted, aborted } = delaysOf(view);
  return {
    promoted: Math.min(promoted, delays?.promoted ?? promoted),
    aborted: Math.min(aborted, delays?.aborted ?? aborted),
  };
}

function overwrittenPredecessors(before: View, after: View): string[] {
  const recordOn = ({ replicaSet }: Revision): string | undefined =>
    replicaSet.metadata.annotations?.[ANNOTATIONS.replaces];
  return changesOf(before, after)
    .filter(({ was, is }) => recordOn(is) !== undefined && recordOn(is) !== recordOn(was))
    .flatMap(({ was }) => {
      const [hash = "", number] = recordOn(was)?.split(":") ?? [];
      // With none named, each revision of a lower number counted as a former stable.
      return number
        ? [hash]
        : before.revisions.filter((each) => Number(each.number) < Number(was.number)).map((each) => each.hash);
    });
}

/** A scale-down deadline that another writer sets stands, so the drain counts as begun one delay before it. */
function withOthersDeadlines(drainedMs: History["drainedMs"], before: View, after: View): History["drainedMs"] {
  const deadlineOf = ({ replicaSet }: Revision): number | undefined =>
    parseTime(replicaSet.metadata.annotations?.[ANNOTATIONS.scaleDownDeadline]);
  return changesOf(before, after).reduce((all, { was, is }) => {
    const [sinceMs, deadlineMs] = [all.get(is.name), deadlineOf(is)];
    if (sinceMs === undefined || deadlineMs === undefined || deadlineMs === deadlineOf(was)) return all;
    const seconds = delaysOf(after)[is.role === "new" ? "aborted" : "promoted"];
    return withEntry(all, is.name, Math.min(sinceMs, deadlineMs - seconds * 1000));
  }, drainedMs);
}

/** After anything that the controller did not do. */
export function rememberOutside(history: History, before: View, after: View, nowMs: number): History {
  const next = observed(history, before, after, nowMs);
  const pauses = ({ rollout }: View): number => rollout.status?.pauseConditions?.length ?? 0;
  const clears = pauses(before) > 0 && pauses(after) === 0 && before.step === after.step;
  // Two promotes in a row pass two gates, even if the controller acts on neither before the second.
  const unanswered = before.step === after.step || before.rollout.status?.controllerPause === true;
  const approves = clears || (history.attempt.approved && unanswered && !beginsAttempt(before, after));
  const trials = next.attempt.trials.map((trial) => {
    const isIn = ({ objects }: View): boolean => findObject(objects, trial.kind, trial.name) !== undefined;
    return isIn(before) && !isIn(after) ? { ...trial, lost: true } : trial;
  });
  const unrecorded = [...(next.attempt.unrecorded ?? []), ...overwrittenPredecessors(before, after)];
  const attempt = {
    ...next.attempt,
    trials,
    approved: approves || next.attempt.approved,
    ...(unrecorded.length > 0 && { unrecorded }),
  };
  const migration = migrationAfter(history.migration, before, after, false);
  const isRecreated = after.rollout.metadata.uid !== before.rollout.metadata.uid && !after.deleted;
  const holdsRecord = ({ metadata }: KubeObject): boolean =>
    metadata.annotations?.[ANNOTATIONS.strategies] !== undefined;
  const isLost = isRecreated && after.orphans.length === 0 && !after.objects.some(holdsRecord);
  const forgotten = isLost ? after.unnamed.map(({ name }) => name) : next.forgotten;
  const outside = { ...next, shapes: undefined, attempt, migration, forgotten };
  if (next.drainedMs.size === 0) return { ...outside, delays: undefined };
  return {
    ...outside,
    delays: shortest(next.delays, after),
    drainedMs: withOthersDeadlines(next.drainedMs, before, after),
  };
}

/** After pods start, or a late watch event or a read brings news: to the controller, its inputs have changed. */
export function rememberNews(history: History): History {
  return history.shapes ? { ...history, shapes: undefined } : history;
}

/** As a pass over the Rollout begins. */
export function rememberPass(history: History): History {
  return history.shapes ? history : { ...history, shapes: [] };
}

/** A scale-down deadline that passes is a change of input, so it is part of the shape. */
export function shapeOf({ revisions, splits, unnamed, objects, routing }: View, nowMs: number): string {
  let shape = "";
  for (const { hash, size, replicaSet } of revisions.filter(isOwn)) {
    const deadlineMs = parseTime(replicaSet.metadata.annotations?.[ANNOTATIONS.scaleDownDeadline]) ?? Infinity;
    shape += `${hash}=${size}${deadlineMs <= nowMs ? "!" : ""} `;
  }
  for (const object of objects) {
    if (object.kind === "Service") shape += `${text(object, "spec", "selector", LABELS.podTemplateHash)} `;
  }
  // A subset that gets only mirrored requests shows nowhere else.
  if (routing.named.some(({ mirrors }) => mirrors))
    shape += routing.named.flatMap(({ destinations }) =>
      destinations.map(({ selector }) => selector?.[LABELS.podTemplateHash]),
    );
  for (const { entries } of [...splits, ...unnamed])
    for (const { name, workloads, share } of entries) shape += `${name}>${workloads}:${share} `;
  return shape;
}

export function purposeOf(trial: KubeObject, { ownStep }: History): string {
  const type = trial.kind === "AnalysisRun" ? trial.metadata.labels?.[LABELS.runType] : undefined;
  return type === undefined || type === "Step" ? `Step ${ownStep}` : type;
}

/** The AnalysisRun or Experiment that this write starts for the Rollout, if it starts one. A late write may be for an earlier Rollout. */
export function startedTrial({ action, subject, before }: WriteEvidence): KubeObject | undefined {
  const starts = action.type === "CreateAnalysisRun" || action.type === "CreateExperiment";
  return starts && subject.metadata.uid === before.rollout.metadata.uid ? action.object : undefined;
}

/** The contested writes that have had to be made again since this gate's run was created. */
export function contestsSince({ before, contested }: WriteEvidence, trial: Trial): WriteEvidence["contested"] {
  if (contested.length === 0 || trial.purpose === "Background") return [];
  const createdMs = parseTime(findObject(before.objects, trial.kind, trial.name)?.metadata.creationTimestamp);
  return contested.filter(({ sinceMs }) => sinceMs > (createdMs ?? Infinity));
}

function stageChanged(before: View, after: View): boolean {
  const stable = ({ rollout }: View): string | undefined => rollout.status?.stableRS;
  const moved = before.step !== after.step || before.aborted !== after.aborted || stable(before) !== stable(after);
  // Blue-green has no steps. Its approval, which may come from a timer, is its one move forward.
  const approved = ({ rollout }: View): boolean | undefined => rollout.status?.blueGreen?.scaleUpPreviewCheckPoint;
  return moved || approved(before) !== approved(after) || beginsAttempt(before, after);
}

/** Whether the write reports that a window or the order has stopped the update or let it go on, as the clock may do. */
function followsHold({ action, before, after }: WriteEvidence, holds: readonly string[]): boolean {
  if (action.type !== "UpdateStatus" || !holds.some((key) => after.rollout.metadata.annotations?.[key])) return false;
  const isPaused = ({ rollout }: View): boolean =>
    rollout.status?.conditions?.some(({ type, status }) => type === "Paused" && status === "True") === true;
  const isOwnPause = ({ rollout: { spec, status } }: View): unknown => spec?.paused || status?.controllerPause;
  return isPaused(before) !== isPaused(after) && ![before, after].some(isOwnPause);
}

/** An update that cannot get on is reported as paused each night and as resumed each morning, for ever. */
function onlyFollowsWindow(write: WriteEvidence): boolean {
  return followsHold(write, [ANNOTATIONS.window]) && !stageChanged(write.before, write.after);
}

/** Whether the write can have changed a size or a selector. */
export function reshapes({ action }: WriteEvidence): boolean {
  return action.type !== "UpdateStatus";
}

/** The record on this object, unless it is an old ReplicaSet that has kept the one of its day. */
function recordInForce({ revisions }: View, object: KubeObject | undefined): unknown {
  const recordOn = (each: KubeObject | undefined): unknown =>
    parsedJson(each?.metadata.annotations?.[ANNOTATIONS.strategies]);
  const serialOn = (each: KubeObject | undefined): number => Number(field(recordOn(each), "serial"));
  return revisions.some(({ replicaSet }) => serialOn(replicaSet) > serialOn(object)) ? undefined : recordOn(object);
}

/** Under an invalid spec, only the controller's record shows which strategy it is acting on. */
function wiringsAfter({ history: { wirings }, subject, action, after }: WriteEvidence): readonly Wiring[] {
  if (subject.kind !== "Rollout" || action.target.kind === "Rollout") return wirings;
  const strategy = field(
    saysInvalid(after) ? recordInForce(after, targetAmong(after.objects, action)) : field(subject, "spec"),
    "strategy",
  );
  if (strategy === undefined || sameJson(strategy, wirings[0]?.strategy)) return wirings;
  const latest = wiringOf(strategy);
  return [latest, ...wirings.filter(({ key }) => key !== latest.key)];
}

/** A preview is approved after its analysis. An approval that the controller finds without that verdict is spent. */
function lacksVerdict(view: View, { trials }: Attempt): boolean {
  const isAsked = items(blueGreenOf(view), "prePromotionAnalysis", "templates").length > 0;
  if (!isAsked || view.rollout.status?.blueGreen?.scaleUpPreviewCheckPoint) return false;
  return trials.findLast(({ purpose }) => purpose === "PrePromotion")?.result !== "Successful";
}

function steeredAfter({ before, after, action }: WriteEvidence, { steered }: History): History["steered"] {
  if (action.type !== "SetTrafficWeights" || !isUpdating(after) || !newestOf(after)?.pinnedShare) return steered;
  const isChanged = ({ name, weights }: View["splits"][number]): boolean =>
    before.splits.some((was) => was.name === name && !sameJson(was.weights, weights));
  return [...new Set([...(steered ?? []), ...after.splits.filter(isChanged).map(({ name }) => name)])].sort();
}

function drainsAfter(context: WriteEvidence, { drainedMs }: History): History["drainedMs"] {
  const { before, after, action, nowMs } = context;
  // A selector that is given back goes on reaching the pods that it had.
  const onlyUnpins = (name: string): boolean =>
    action.type === "ReleaseObject" &&
    ["Service", "DestinationRule", "VirtualNode"].includes(action.target.kind) &&
    after.unnamed.some(({ entries }) => entries.some(({ workloads }) => workloads.includes(name)));
  return before.revisions.reduce((drains, { name, hash, number, role, pinnedShare }) => {
    // A deadline that cannot be cleared stands, a former stable that cannot be marked is forgotten, and traffic waits for neither.
    const isUnmarked =
      context.isBeingRefused("UpdateReplicaSet", name) &&
      !before.revisions.some(
        ({ replicaSet }) => replicaSet.metadata.annotations?.[ANNOTATIONS.replaces] === `${hash}:${number}`,
      );
    // Its weight may have gone earlier. It is forgotten as the stable side, which was all that told of it, moves on.
    if (isUnmarked && role === "old" && ["SwitchService", "SwitchSubsets"].includes(action.type))
      return without(drains, name);
    const drained = pinnedShare > 0 && after.revisions.some((each) => each.name === name && each.pinnedShare === 0);
    const isStuck = isUnmarked || context.isBeingRefused("ClearScaleDownDeadline", name);
    return drained && !onlyUnpins(name) && !isStuck ? withEntry(drains, name, nowMs) : drains;
  }, drainedMs);
}

/** After a write of the controller's, which stored `change`. */
export function rememberWrite(context: WriteEvidence, change: CacheEntry): History {
  const { history, before, after, action, subject, nowMs } = context;
  const next = observed(history, before, after, nowMs);
  const drainedMs = drainsAfter(context, next);
  let { attempt, shapes } = next;
  const doubted = (each: Trial): Trial => (contestsSince(context, each).length > 0 ? { ...each, lost: true } : each);
  if (context.contested.length > 0) attempt = { ...attempt, trials: attempt.trials.map(doubted) };
  const trial = startedTrial(context);
  if (trial) {
    const started = {
      kind: trial.kind,
      name: trial.metadata.name,
      purpose: purposeOf(trial, history),
      result: "Pending",
    };
    attempt = { ...attempt, trials: [...attempt.trials, started] };
  }
  if (attempt.approved && action.target.kind === "Rollout" && lacksVerdict(after, attempt))
    attempt = { ...attempt, approved: false };
  // The rest of a pass that lets a former Service go was sized while that still had to be provided for.
  const letsGo = action.type === "SwitchService" && isHandingOver(before) && !isHandingOver(after);
  const adopts = action.type === "UpdateReplicaSet" && after.orphans.length < before.orphans.length;
  if (subject.kind !== "Rollout" || trial || letsGo || adopts || action.type === "EvictPod") shapes = undefined;
  else if (shapes && (stageChanged(before, after) || followsHold(context, [ANNOTATIONS.window, ANNOTATIONS.after])))
    shapes = [];
  else if (shapes && reshapes(context)) shapes = [...shapes, shapeOf(before, nowMs)];
  const { kind } = action.target;
  const asKnown = subject.kind === "Rollout" ? { ...after, rollout: subject as Rollout } : after;
  const measuring = kind === "Job" || (kind === "AnalysisRun" && action.type === "UpdateStatus");
  return {
    ...next,
    attempt,
    drainedMs,
    delays: drainedMs.size > 0 ? shortest(next.delays, asKnown) : undefined,
    shapes,
    wirings: wiringsAfter(context),
    steered: steeredAfter(context, next),
    forgotten: next.forgotten?.filter((name) => !after.splits.some((split) => split.name === name)),
    origins:
      action.type === "CreateReplicaSet"
        ? withEntry(next.origins, action.target.name, wantedTemplate(asKnown))
        : next.origins,
    migration: migrationAfter(history.migration, before, after, true),
    written: withEntry(history.written, addressOfObject(change.object), change),
    ownStep: kind === "Rollout" && action.type === "UpdateStatus" ? after.step : history.ownStep,
    changes: history.changes + (measuring || onlyFollowsWindow(context) ? 0 : 1),
  };
}

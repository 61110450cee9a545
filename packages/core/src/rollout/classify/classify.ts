// The view to states: one phase for the Rollout, and one role for each revision.
import { ANNOTATIONS } from "../../resources/keys.ts";
import type { Role, Wait } from "../explanation.ts";
import { type Holds, holdsOf } from "../holds/holds.ts";
import { annotationOf, hashAndRevision, isFormerStable, isUnstarted, type Revision } from "../observe/revisions.ts";
import { sendsAllTo } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";
import { type Attempt, attemptOf, type PauseReason, withoutProgress } from "./attempt.ts";
import { nextActive, walkBlueGreen } from "./blue-green.ts";
import { walkCanary } from "./canary.ts";
import { DONE, type Gate, isClosed, pauseStart, stallOf, type Verdict } from "./gate.ts";
import { isAborted, isPromoted, type Phase } from "./phase.ts";
import { type Endings, endSteps } from "./plugin-endings.ts";
import { type ProgressClock, progressClock } from "./progress-clock.ts";
import { analysisGate, failedRunCause } from "./run-gates.ts";
import { scaleDownOf } from "./scale-down.ts";

export interface Classification {
  readonly phase: Phase;
  /** As they are after this pass, oldest revision first. */
  readonly roles: ReadonlyMap<Revision, Role>;
  readonly clock: ProgressClock;
  /** Of the step plugins that the update has left. */
  readonly endings: Endings;
  readonly holds: Holds;
}

/** The newest revision is stable. The Rollout is steady once status says so and all the traffic has followed. */
function promoted({ settings, newest, stable, traffic, revisions }: View, last: Attempt): Phase {
  const attempt = withoutProgress(last, false, settings.steps.length);
  const settled = newest === stable && (revisions.length === 1 || sendsAllTo(traffic, newest.hash));
  return settled ? { state: "steady", attempt } : { state: "promoting", substate: "promoted", attempt };
}

/** An abort is complete once all the traffic is back, and the rejected revision is gone or waits out its delay. */
function aborted(view: View, last: Attempt, cause?: string): Phase {
  const { settings, newest, stable, traffic } = view;
  const { state } = scaleDownOf(view, newest, settings.abortDelayMs, stable.ready < settings.replicas);
  const leaving = state === "still-serving" || (state === "due" && newest.deadlineMs === undefined);
  const attempt = withoutProgress(last, true);
  return { state: leaving || !sendsAllTo(traffic, stable.hash) ? "aborting" : "aborted", cause, attempt };
}

/** The first step that background analysis watches, or Infinity if there is none. */
function firstWatchedStep({ settings }: View, { skipsGates }: Attempt): number {
  const { analysis } = settings.canary;
  return analysis?.templates?.length && !skipsGates ? (analysis.startingStep ?? 0) : Infinity;
}

/** Background analysis holds nothing up for as long as it measures, and has neither failed nor ended undecided. */
function background(view: View, attempt: Attempt): Verdict {
  if (attempt.stepIndex < firstWatchedStep(view, attempt))
    return { gate: DONE, attempt: { ...attempt, runs: { ...attempt.runs, Background: undefined } } };
  const verdict = analysisGate(view, attempt, "Background");
  return verdict.gate.state === "analysing" && !verdict.gate.stalled ? { ...verdict, gate: DONE } : verdict;
}

function freezeOf({ externalPause }: View, watch: Gate): Wait | undefined {
  return externalPause ?? (isClosed(watch) ? watch.wait : undefined);
}

/** A stalled background run is in nobody's way while the update is paused for another reason. */
function stalledBy({ externalPause }: View, gate: Gate, watch: Gate): Wait | undefined {
  if (externalPause || gate.state === "paused" || watch.state === "paused") return undefined;
  return stallOf(watch) ?? stallOf(gate);
}

/**
 * Promotion overwrites status.stableRS, so wait until the new ReplicaSet's rollstate/replaces annotation names the old
 * stable. The old one must also have lost any deadline from an earlier retirement, which would cut its delay short.
 */
function isPromotionRecorded({ newest, newestNumber, stable }: View): boolean {
  const replaces = annotationOf(newest, ANNOTATIONS.replaces) === hashAndRevision(stable);
  return replaces && newest.number === newestNumber && stable.deadlineMs === undefined;
}

/** The pause conditions for these gates. One whose time is up stays for as long as the update is frozen at it. */
function withPauses(view: View, attempt: Attempt, gate: Gate, watch: Gate): Attempt {
  const timed = attempt.pauses.filter(({ reason }) => reason === "CanaryPauseStep" || reason === "BlueGreenPause");
  const reasons = [gate, watch].flatMap((each): PauseReason[] => (isClosed(each) && each.pause ? [each.pause] : []));
  const pauses = [...new Set(reasons)].map((reason) => ({ reason, startTime: pauseStart(view, attempt, reason) }));
  return { ...attempt, pauses: gate.state === "done" && !attempt.approved ? [...timed, ...pauses] : pauses };
}

/** Takes an update past every gate that is open. */
function advance(view: View, start: Attempt): Phase {
  const { strategy, steps } = view.settings;
  const blueGreen = strategy === "blue-green";
  const cause = failedRunCause(view, start);
  if (cause) return aborted(view, start, cause);
  const before = background(view, start);
  const frozen = freezeOf(view, before.gate) !== undefined;
  // A walk that comes to the step where background analysis starts must wait there for the run.
  const firstUnwatched = before.attempt.runs.Background ? Infinity : firstWatchedStep(view, start);
  const { gate, attempt: walked } = blueGreen
    ? walkBlueGreen(view, before.attempt, frozen)
    : walkCanary(view, before.attempt, frozen ? 0 : firstUnwatched);
  if (gate.state === "failed") return aborted(view, walked, gate.cause);

  const watch = walked.runs.Background ? { gate: before.gate, attempt: walked } : background(view, walked);
  const frozenBy = freezeOf(view, watch.gate);
  if (gate.state === "done" && !frozenBy && isPromotionRecorded(view)) return promoted(view, walked);
  const attempt = withPauses(view, watch.attempt, gate, watch.gate);
  const standing = { attempt, gate, frozenBy, stalledBy: stalledBy(view, gate, watch.gate) };
  if (blueGreen) {
    const active = nextActive(view, attempt, gate, frozen);
    return attempt.approved
      ? { state: "promoting", substate: "cutover", active, ...standing }
      : { state: "updating", substate: "preview", active, ...standing };
  }
  return attempt.stepIndex < steps.length
    ? { state: "updating", substate: "steps", ...standing }
    : { state: "promoting", substate: "full-weight", ...standing };
}

/** Nothing is stable yet, so whichever template stands when the wait ends becomes so. */
function unstarted(last: Attempt, frozenBy: Wait): Phase {
  const attempt = { ...withoutProgress(last, false), plugins: [] };
  return { state: "updating", substate: "unstarted", frozenBy, attempt };
}

function phaseOf(view: View, attempt: Attempt, { abortCause }: Holds): Phase {
  const { stable, newest, status, externalPause, namesakeWait } = view;
  if (namesakeWait) return unstarted(attempt, namesakeWait);
  if (stable !== newest)
    return attempt.aborted || abortCause ? aborted(view, attempt, abortCause) : advance(view, attempt);
  return externalPause && isUnstarted(view, status) ? unstarted(attempt, externalPause) : promoted(view, attempt);
}

function roleOf(view: View, phase: Phase, revision: Revision): Role {
  if (revision === (isPromoted(phase) ? view.newest : view.stable)) return "stable";
  if (revision === view.newest) return isAborted(phase) ? "rejected" : "candidate";
  if ("active" in phase && revision === phase.active) return "active";
  return revision === view.stable || isFormerStable(view, revision) ? "former-stable" : "superseded";
}

export function classify(observed: View): Classification {
  const attempt = attemptOf(observed);
  const holds = holdsOf(observed, attempt);
  const [hold] = holds.waits;
  const view = hold ? { ...observed, externalPause: observed.externalPause ?? hold } : observed;
  let phase = phaseOf(view, attempt, holds);
  if (hold && phase.frozenBy) phase = { ...phase, held: true };
  let clock = progressClock(observed, phase);
  if (clock.state === "expired" && phase.gate && view.rollout.spec.progressDeadlineAbort) {
    phase = aborted(view, phase.attempt, clock.message);
    clock = { state: "stopped" };
  }
  const endings = endSteps(view, phase.attempt);
  phase = { ...phase, attempt: { ...phase.attempt, plugins: endings.plugins } };
  const roles = new Map<Revision, Role>();
  for (const revision of view.revisions) roles.set(revision, roleOf(view, phase, revision));
  return { phase, roles, clock, endings, holds };
}

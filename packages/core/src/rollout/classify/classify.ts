import { ANNOTATIONS } from "../../resources/keys.ts";
import type { Wait } from "../explanation.ts";
import { annotationOf, tenureOf } from "../observe/revisions.ts";
import type { View } from "../observe/view.ts";
import { type Attempt, attemptOf, NOTHING_EARNED, type PauseReason } from "./attempt.ts";
import { walkBlueGreen } from "./blue-green.ts";
import { walkCanary } from "./canary.ts";
import { type ClosedGate, DONE, type Gate, isClosed, pauseStart, type Verdict } from "./gate.ts";
import { type ProgressClock, progressClock } from "./progress-clock.ts";
import { analysisGate } from "./run-gates.ts";

/** Where a valid Rollout stands after this pass. It is derived anew each time; `attempt` is what status will remember. */
export type Standing = { readonly attempt: Attempt } & (
  | { readonly state: "steady" }
  /** A first deploy that is held. Nothing is stable yet, so whichever template stands at its release becomes so. */
  | { readonly state: "unstarted"; readonly halt: Wait }
  | { readonly state: "aborted"; readonly cause: string | undefined }
  | Updating
);

export interface Updating {
  readonly state: "updating";
  /** Undefined when only `halt` stands in the way. */
  readonly gate: ClosedGate | undefined;
  /** While set, the new revision gets no more than it has. */
  readonly halt: Wait | undefined;
}

export interface Classification {
  readonly standing: Standing;
  readonly clock: ProgressClock;
}

function steady({ settings }: View, attempt: Attempt): Standing {
  const plugins = attempt.plugins;
  return {
    state: "steady",
    attempt: { ...attempt, ...NOTHING_EARNED, plugins, stepIndex: settings.steps.length, aborted: false },
  };
}

function aborted(attempt: Attempt, cause?: string): Standing {
  return {
    state: "aborted",
    cause,
    attempt: { ...attempt, ...NOTHING_EARNED, plugins: attempt.plugins, aborted: true },
  };
}

/** Background analysis holds nothing up while it runs. It can only stop an update: by failing, or by being undecided. */
function background(view: View, attempt: Attempt): Verdict {
  const { analysis } = view.settings.canary;
  const due = analysis?.templates?.length && !attempt.skipsGates && attempt.stepIndex >= (analysis.startingStep ?? 0);
  if (!due) return { gate: DONE, attempt: { ...attempt, runs: { ...attempt.runs, Background: undefined } } };
  const verdict = analysisGate(view, attempt, "Background");
  return verdict.gate.state === "analysing" ? { ...verdict, gate: DONE } : verdict;
}

/**
 * Promotion forgets which revision was stable, so the new ReplicaSet must be on record as replacing it first. It also
 * starts the old one's delay, for which a deadline from an earlier retirement must not pass.
 */
function isOnRecord({ current, currentNumber, stable }: View): boolean {
  const replaces = annotationOf(current, ANNOTATIONS.replaces) === tenureOf(stable);
  return replaces && current.number === currentNumber && stable.deadlineMs === undefined;
}

/** The pause conditions for these gates. One whose time is up stays while a halt keeps the update from moving on. */
function withPauses(view: View, attempt: Attempt, gate: Gate, watch: Gate): Attempt {
  const timed = attempt.pauses.filter(({ reason }) => reason === "CanaryPauseStep" || reason === "BlueGreenPause");
  const reasons = [gate, watch].flatMap((each): PauseReason[] => (isClosed(each) && each.pause ? [each.pause] : []));
  const pauses = [...new Set(reasons)].map((reason) => ({ reason, startTime: pauseStart(view, attempt, reason) }));
  return { ...attempt, pauses: gate.state === "done" && !attempt.approved ? [...timed, ...pauses] : pauses };
}

function advance(view: View, start: Attempt): Standing {
  const watched = background(view, start);
  if (watched.gate.state === "failed") return aborted(start, watched.gate.cause);
  const halt = view.hold ?? (isClosed(watched.gate) ? watched.gate.wait : undefined);

  const walk = view.settings.strategy === "blue-green" ? walkBlueGreen : walkCanary;
  const { gate, attempt } = walk(view, watched.attempt, halt !== undefined);
  if (gate.state === "failed") return aborted(attempt, gate.cause);
  if (gate.state === "done" && !halt && isOnRecord(view)) return steady(view, attempt);
  // The walk may have reached the step at which background analysis starts.
  const next = attempt.runs.Background ? attempt : background(view, attempt).attempt;
  return {
    state: "updating",
    gate: isClosed(gate) ? gate : undefined,
    halt,
    attempt: withPauses(view, next, gate, watched.gate),
  };
}

function standingOf(view: View): Standing {
  const attempt = attemptOf(view);
  if (view.stable !== view.current) return attempt.aborted ? aborted(attempt) : advance(view, attempt);
  const hasStarted = view.status.stableRS !== undefined || view.revisions.some(({ size }) => size > 0);
  if (!view.hold || hasStarted) return steady(view, attempt);
  return { state: "unstarted", halt: view.hold, attempt: { ...attempt, ...NOTHING_EARNED, aborted: false } };
}

export function classify(view: View): Classification {
  const standing = standingOf(view);
  const clock = progressClock(view, standing);
  if (clock.state === "expired" && standing.state === "updating" && view.rollout.spec.progressDeadlineAbort) {
    return { standing: aborted(standing.attempt, clock.message), clock: { state: "stopped" } };
  }
  return { standing, clock };
}

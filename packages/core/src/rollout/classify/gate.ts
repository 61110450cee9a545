import type { Call } from "../../actions/call.ts";
import { contestedRefusals, describeRefusal } from "../../actions/refused.ts";
import { formatTime, parseTime } from "../../support/time.ts";
import type { StepState, Wait } from "../explanation.ts";
import { podsWait, type Revision, statusLags } from "../observe/revisions.ts";
import { unverifiedWait } from "../observe/verified.ts";
import type { View } from "../observe/view.ts";
import type { Attempt, PauseReason } from "./attempt.ts";

export interface ClosedGate {
  readonly state: Exclude<StepState, "done">;
  readonly wait: Wait;
  /** Set when the wait is shown as a pause condition, which a person can clear. */
  readonly pause?: PauseReason;
  /** Set when the run that is to open it has not started or has stopped recording, or its plugin cannot get on. */
  readonly stalled?: true;
  /** What a step plugin asks of the outside world now. */
  readonly call?: Call;
}

/** Something that an update must get past: a canary step, a blue-green approval, the promotion itself. */
export type Gate = ClosedGate | { readonly state: "done" } | { readonly state: "failed"; readonly cause: string };

/** A gate, and what the attempt remembers after looking at it. */
export interface Verdict {
  readonly gate: Gate;
  readonly attempt: Attempt;
}

export const DONE = { state: "done" } as const;

export function isClosed(gate: Gate): gate is ClosedGate {
  return gate.state !== "done" && gate.state !== "failed";
}

export function stallOf(gate: Gate): Wait | undefined {
  return isClosed(gate) && gate.stalled ? gate.wait : undefined;
}

/** The wait of a step plugin that says that it waits for a person. */
export function pluginPause(gate: Gate | undefined): Wait | undefined {
  return gate?.state === "running-plugin" && gate.wait.on === "person" ? gate.wait : undefined;
}

export function podsGate(revision: Revision, needed: number): Gate {
  if (revision.ready < needed) return { state: "scaling", wait: podsWait(revision, needed) };
  const message = `ReplicaSet ${revision.name} has yet to report on its latest spec`;
  return needed > 0 && statusLags(revision) ? { state: "scaling", wait: { on: "pods", message } } : DONE;
}

export function trafficGate(inPlace: boolean, message: string): Gate {
  return inPlace ? DONE : { state: "shifting-traffic", wait: { on: "traffic", message } };
}

/** Closed while another writer keeps putting our writes back. */
export function uncontestedGate({ snapshot }: View): Gate {
  const [undone] = contestedRefusals(snapshot);
  return undone ? { state: "shifting-traffic", wait: { on: "refused-write", message: describeRefusal(undone) } } : DONE;
}

/** What has been written counts only once it is in effect, and nobody keeps putting it back. */
export function inEffectGate(view: View): Gate {
  const [gate, wait] = [uncontestedGate(view), unverifiedWait(view.traffic)];
  return wait && gate.state === "done" ? { state: "shifting-traffic", wait } : gate;
}

export function pauseStart({ nowMs }: View, attempt: Attempt, pause: PauseReason): string {
  return attempt.pauses.find(({ reason }) => reason === pause)?.startTime ?? formatTime(nowMs);
}

/** Passes when a person resumes it or, given a duration, when that has gone by. */
export function pauseGate(view: View, attempt: Attempt, pause: PauseReason, durationMs: number | undefined): Gate {
  if (attempt.resumed) return DONE;
  if (durationMs === undefined)
    return { state: "paused", pause, wait: { on: "person", message: "paused until promoted" } };
  const endMs = (parseTime(pauseStart(view, attempt, pause)) ?? 0) + durationMs;
  if (view.nowMs >= endMs) return DONE;
  const wait: Wait = {
    on: "time",
    message: `paused for ${durationMs / 1000}s`,
    until: new Date(Math.ceil(endMs)).toISOString(),
  };
  return { state: "paused", pause, wait };
}

import type { Wait } from "../explanation.ts";
import type { Revision } from "../observe/revisions.ts";
import { sideSelects } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";
import type { Attempt } from "./attempt.ts";
import type { ClosedGate, DONE } from "./gate.ts";

/** Where a Rollout stands after this pass. It is derived anew each time. docs/states.md explains each state. */
export type Phase = {
  /** What status will remember. */
  readonly attempt: Attempt;
  /** The gate that an update stands at, for as long as it has any to pass. */
  readonly gate?: ClosedGate | typeof DONE;
  /** While this is set, the newest revision gets no more pods, weight or routes than it has. */
  readonly frozenBy?: Wait;
  /** Set while the order or the window freezes it, alone or beside something else. */
  readonly held?: true;
  /** What should be happening and is not, such as a run that cannot be created. The progress deadline runs meanwhile. */
  readonly stalledBy?: Wait;
} & (
  | { readonly state: "steady"; readonly substate?: undefined }
  | { readonly state: "updating"; readonly substate: "unstarted" | "steps" }
  | { readonly state: "updating"; readonly substate: "preview"; readonly active: Revision }
  | { readonly state: "promoting"; readonly substate: "cutover"; readonly active: Revision }
  | { readonly state: "promoting"; readonly substate: "full-weight" | "promoted" }
  | { readonly state: "aborting" | "aborted"; readonly substate?: undefined; readonly cause: string | undefined }
);

/** Whether status is to name the newest revision as stable. */
export function isPromoted({ state, substate }: Phase): boolean {
  return state === "steady" || substate === "promoted";
}

export function isAborted(phase: Phase): phase is Phase & { state: "aborting" | "aborted" } {
  return phase.state === "aborting" || phase.state === "aborted";
}

/**
 * The two ping-pong Services swap sides in the pass that promotes the revision behind the idle one. A Rollout that is
 * created again in mid-update has lost which was stable, and takes the one that selects the stable revision.
 */
export function swapsPingPong({ settings, status, newest, stable, traffic }: View, phase: Phase): boolean {
  if (!settings.canary.pingPong) return false;
  if (isPromoted(phase)) return status.stableRS !== newest.hash;
  return (
    !status.stableRS && sideSelects(traffic, "canary", stable.hash) && !sideSelects(traffic, "stable", stable.hash)
  );
}

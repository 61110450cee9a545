// A failure aborts an update, and an abort takes the traffic back, both at once.

import type { Revision, View } from "../../view/view.ts";
import { isHandingOver } from "../handover.ts";
import { resultOf } from "../history.ts";
import type { Breach } from "../invariant.ts";
import { isNamedInStatus } from "../objects.ts";
import { canaryOf, percent, stableOf } from "../terms.ts";
import { isStableCutOff, skipsGates, updatingTo } from "./asked.ts";
import { shareIn } from "./weights.ts";

function unheededFailure(view: View): Breach {
  if (!updatingTo(view) || skipsGates(view)) return undefined;
  const failed = view.objects.find(
    (each) => isNamedInStatus(view, each.kind, each.metadata.name) && ["Failed", "Error"].includes(resultOf(each)),
  );
  return failed && `${failed.kind} ${failed.metadata.name} has failed, and the update is not aborted`;
}

/** One sick pod must not block an abort, unless stable has yet to grow back or to take over from a predecessor. */
function canTakeAll(view: View, stable: Revision): boolean {
  const isRegrowing = canaryOf(view)?.dynamicStableScale || isHandingOver(view);
  const hasPredecessor = view.revisions.some(({ role, share }) => role === "old" && share > 0);
  const needed = view.replicas - (isRegrowing || hasPredecessor ? 0 : 1);
  return stable.ready >= Math.max(1, needed) && !isStableCutOff(view);
}

export function unheededAbort(view: View): Breach {
  const stable = stableOf(view);
  const rejected = view.aborted ? view.revisions.find(({ role }) => role === "new") : undefined;
  if (!stable || !rejected || !canTakeAll(view, stable)) return undefined;
  const split = view.splits.find((each) => shareIn(each, rejected) > 0);
  return split && `${split.name} still sends ${percent(shareIn(split, rejected))} to ${rejected.name} after the abort`;
}

export function abortIdleBreach(view: View): Breach {
  return unheededFailure(view) || unheededAbort(view);
}

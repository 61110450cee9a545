// No promise covers a route that has been given back, or a Service that cannot be pinned. What befalls their requests
// must not go unmentioned.
import { EPSILON, percent, stableOf } from "../invariants/terms.ts";
import { shareOf } from "../view/split.ts";
import { isHeld, type UnnamedSplit, type View } from "../view/view.ts";
import type { TraceEntry } from "./run.ts";

function unnamedAt(entry: TraceEntry | undefined): readonly UnnamedSplit[] {
  return (entry?.view() as View | undefined)?.unnamed ?? [];
}

/** One note for each route that the spec does not name, and that has yet to give its weight back as the story ends. */
function stillDiverted(trace: readonly TraceEntry[]): string[] {
  return unnamedAt(trace.at(-1))
    .filter(({ handover }) => handover === "diverted")
    .map(
      ({ name }) => `${name} is not in the spec, and still sends requests past the stable revision as the story ends`,
    );
}

/** One note for each such route that a write of the controller's made fail. */
function releasedOutages(trace: readonly TraceEntry[]): string[] {
  const notes = new Map<string, string>();
  for (const [index, entry] of trace.entries()) {
    if (entry.type !== "write") continue;
    for (const split of unnamedAt(entry)) {
      const { name, failing } = split;
      const was = unnamedAt(trace[index - 1]).find((each) => each.name === name);
      if (!was || isHeld(split) || failing <= was.failing || entry.view().replicas === 0 || notes.has(name)) continue;
      const cause = `${entry.action.type} of ${entry.action.target.name}`;
      notes.set(
        name,
        `${name} is not in the spec, so no invariant covers it, and ${percent(failing)} of its requests failed after ${cause}`,
      );
    }
  }
  return [...notes.values()];
}

/** One note for each route that gave a revision on trial more than the update had given it, while time passed. */
function ungatedShares(trace: readonly TraceEntry[]): string[] {
  const notes = new Map<string, string>();
  for (const [index, entry] of trace.entries()) {
    if (trace[index + 1]?.atMs === entry.atMs) continue;
    const view = entry.view() as View;
    const newest = stableOf(view) && view.revisions.find(({ role }) => role === "new");
    if (!newest) continue;
    const given = view.routed ? newest.pinnedShare : newest.share;
    for (const split of [...view.splits, ...view.unnamed.filter((each) => !isHeld(each) && !each.byHeader)]) {
      const share = shareOf({ object: newest.replicaSet, ready: newest.ready }, [split], false);
      if (share <= given + EPSILON || newest.ready === 0 || notes.has(split.name)) continue;
      const excess = `${percent(share)} of its requests to ${newest.name}, which the update had given ${percent(given)}`;
      notes.set(split.name, `${split.name} sent ${excess}`);
    }
  }
  return [...notes.values()];
}

/** The story is the first `length` entries of the trace, and the rest is its aftermath. */
export function notesOnRoutes(trace: readonly TraceEntry[], length: number): string[] {
  return [...releasedOutages(trace), ...ungatedShares(trace), ...stillDiverted(trace.slice(0, length))];
}

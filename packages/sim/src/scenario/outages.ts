// No promise covers a route that has been given back, but its outage must not go unmentioned.
import { percent } from "../invariants/terms.ts";
import { isHeld, type UnnamedSplit, type View } from "../view/view.ts";
import type { TraceEntry } from "./run.ts";

function unnamedAt(entry: TraceEntry | undefined): readonly UnnamedSplit[] {
  return (entry?.view() as View | undefined)?.unnamed ?? [];
}

/** One note for each route that the spec does not name, and that has yet to give its weight back as the story ends. */
export function stillDiverted(trace: readonly TraceEntry[]): string[] {
  return unnamedAt(trace.at(-1))
    .filter(({ handover }) => handover === "diverted")
    .map(
      ({ name }) => `${name} is not in the spec, and still sends requests past the stable revision as the story ends`,
    );
}

/** One note for each such route that a write of the controller's made fail. */
export function releasedOutages(trace: readonly TraceEntry[]): string[] {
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

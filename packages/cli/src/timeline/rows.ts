import { KINDS } from "@rollstate/core/internal";
import type { TraceEntry, View } from "@rollstate/sim";
import { narrate, newsOf } from "./narrate.ts";

/** One line of a timeline: something that happened, and the cluster just after. */
export interface Row {
  /** Since the timeline began. */
  readonly atMs: number;
  readonly type: TraceEntry["type"];
  readonly text: string;
  readonly view: View;
}

const BOOKKEEPING = new Set(["UpdateMetadata", "UpdateReplicaSet", "SetDefaultReplicas"]);

function standing({ phase, step, aborted }: View): string {
  return `${aborted ? "Aborted" : phase} ${step}`;
}

/** Bookkeeping, status writes that bring no news, and Events, which repeat the writes, are left out. */
function isTelling(entry: TraceEntry, before: View | undefined): boolean {
  if (entry.type === "record") return false;
  if (entry.type !== "write" || entry.outcome.kind !== "applied") return true;
  const { action } = entry;
  if (action.type !== "UpdateStatus") return !BOOKKEEPING.has(action.type);
  if (action.events?.some(({ type }) => type === "Warning")) return true;
  if (action.target.kind === KINDS.analysisRun.kind) return newsOf(action).length > 0;
  return !before || standing(before) !== standing(entry.view());
}

/** The part of a run that is shown. */
export interface Excerpt {
  readonly entries: readonly TraceEntry[];
  /** The virtual time that is shown as 0. */
  readonly startMs: number;
  /** Where the run has several Rollouts, the one that is shown. */
  readonly rollout?: string | undefined;
}

export function excerptOf(entries: readonly TraceEntry[]): Excerpt {
  return { entries, startMs: entries[0]?.atMs ?? 0, rollout: entries.at(-1)?.rollout };
}

/** The virtual date at which the timeline shows 0. The Rollout was created when the run began. */
export function originMs({ entries, startMs }: Excerpt): number {
  return Date.parse(entries[0]?.view().rollout.metadata.creationTimestamp ?? "") + startMs;
}

/** What people do to the other Rollouts is shown too, as it may be why this one moves. */
export function rowsOf({ entries, startMs, rollout }: Excerpt, verbose = false): Row[] {
  const rows: Row[] = [];
  for (const entry of entries) {
    const view = entry.view(rollout);
    const isOthers = entry.rollout !== undefined && entry.view() !== view;
    if (isOthers && entry.type !== "event") continue;
    if (!verbose && !isTelling(entry, rows.at(-1)?.view)) continue;
    const { atMs, type } = entry;
    rows.push({ atMs: atMs - startMs, type, text: `${isOthers ? `${entry.rollout}: ` : ""}${narrate(entry)}`, view });
  }
  return rows;
}

import type { Experiment, KubeObject, Rollout } from "@rollstate/core";
import { formatTime, isFinal, KINDS, namespaceOf, parseDuration, parseTime } from "@rollstate/core/internal";
import { paintFor } from "../../terminal/style.ts";
import { plain } from "../../terminal/text.ts";
import type { KindName } from "../kinds.ts";
import { type RolloutFlags, withClient } from "../rollout.ts";
import { standingOf } from "../standing.ts";
import { markOf } from "./marks.ts";
import { endOfWatch } from "./screen.ts";
import { follow, readOnce, type Seen } from "./seen.ts";
import { setWeightOf, stepOf, strategyOf } from "./summary.ts";
import { type Cell, shortDuration, tableLines, widthsOf } from "./table.ts";
import { ageOf } from "./tree.ts";

export interface ListFlags extends RolloutFlags {
  readonly allNamespaces?: boolean;
  readonly name?: string;
  readonly watch?: boolean;
  readonly timestamps?: boolean;
}

type Columns<T> = Readonly<Record<string, (object: T, nowMs: number) => string | number>>;

function durationMsOf({ spec }: Experiment): number | undefined {
  return spec.duration ? parseDuration(spec.duration) : undefined;
}

function remainingMsOf(experiment: Experiment, nowMs: number): number | undefined {
  const [startMs, durationMs] = [parseTime(experiment.status?.availableAt), durationMsOf(experiment)];
  return startMs && durationMs && !isFinal(experiment.status?.phase) ? startMs + durationMs - nowMs : undefined;
}

const orDash = (ms = 0): string => (ms > 0 ? shortDuration(ms) : "-");

const ROLLOUT_COLUMNS: Columns<Rollout> = {
  STRATEGY: strategyOf,
  STATUS: (rollout) => standingOf(rollout).phase,
  STEP: stepOf,
  "SET-WEIGHT": setWeightOf,
  READY: ({ status }) => `${status?.readyReplicas ?? 0}/${status?.replicas ?? 0}`,
  DESIRED: ({ spec }) => spec.replicas ?? 1,
  "UP-TO-DATE": ({ status }) => status?.updatedReplicas ?? 0,
  AVAILABLE: ({ status }) => status?.availableReplicas ?? 0,
};

const EXPERIMENT_COLUMNS: Columns<Experiment> = {
  STATUS: ({ status }) => status?.phase || "Pending",
  DURATION: (experiment) => orDash(durationMsOf(experiment)),
  REMAINING: (experiment, nowMs) => orDash(remainingMsOf(experiment, nowMs)),
  AGE: ({ metadata }, nowMs) => ageOf(metadata.creationTimestamp, nowMs),
};

/** Room for the longest status, so that the lines of a watch stay under their headings. */
const STATUS_WIDTH = "Inconclusive".length;

function columnsOf(kind: KindName, flags: ListFlags): Columns<KubeObject> {
  return {
    ...(flags.timestamps && { TIMESTAMP: (_: KubeObject, nowMs: number) => formatTime(nowMs) }),
    ...(flags.allNamespaces && { NAMESPACE: namespaceOf }),
    NAME: ({ metadata }) => metadata.name,
    ...((kind === "rollout" ? ROLLOUT_COLUMNS : EXPERIMENT_COLUMNS) as Columns<KubeObject>),
  };
}

function rowOf(columns: Columns<KubeObject>, object: KubeObject, nowMs: number): Cell[] {
  return Object.entries(columns).map(([title, read]) => {
    const text = `${read(object, nowMs)}`;
    return [title === "STATUS" ? { tone: markOf(text).tone, text } : text];
  });
}

/** Prints the heading once, and then a line for each object that is new, gone, or differs by more than its age. */
function printerOf(seen: Seen, columns: Columns<KubeObject>): (key?: string) => void {
  const paint = paintFor(process.stdout);
  const printed = new Map<string, KubeObject>();
  const titles = Object.keys(columns);
  let rows: Cell[][] = [titles.map((title) => [title])];
  let widths: readonly number[] = titles.map((title) => (title === "STATUS" ? STATUS_WIDTH : 0));
  return (only) => {
    const nowMs = Date.now();
    const textOf = (object: KubeObject): string => JSON.stringify(rowOf(columns, object, nowMs));
    for (const key of only ? [only] : new Set([...printed.keys(), ...(seen.objects?.keys() ?? [])])) {
      const [before, object] = [printed.get(key), seen.objects?.get(key)];
      if (object && (!before || textOf(before) !== textOf(object))) rows.push(rowOf(columns, object, nowMs));
      if (before && !object) rows.push(rowOf({ ...columns, STATUS: () => "Deleted" }, before, nowMs));
      if (object) printed.set(key, object);
      else printed.delete(key);
    }
    widths = widthsOf(rows, widths);
    if (rows.length > 0) process.stdout.write(`${tableLines(rows, paint, widths).join("\n")}\n`);
    rows = [];
  };
}

export function list(kind: KindName, flags: ListFlags): Promise<void> {
  return withClient(flags, async (client, own) => {
    const namespace = flags.allNamespaces ? "" : own;
    const seen = await readOnce(client, { ...KINDS[kind], namespace, name: flags.name });
    if (!seen.objects) throw new Error(`${KINDS[kind].kind}s could not be read: ${seen.failure}`);
    const print = printerOf(seen, columnsOf(kind, flags));
    if (seen.objects.size > 0 || flags.watch) print();
    else process.stderr.write(`No resources found${namespace && ` in the namespace "${plain(namespace)}"`}.\n`);
    if (!flags.watch) return;
    let reported: string | undefined;
    function changed(key?: string): void {
      const { failure } = seen;
      if (failure && failure !== reported) process.stderr.write(`warning: changes are not seen: ${plain(failure)}\n`);
      if (reported && !failure) process.stderr.write("changes are seen again\n");
      reported = failure;
      print(key);
    }
    await follow(client, seen, changed, endOfWatch().signal);
  });
}

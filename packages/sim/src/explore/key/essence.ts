// An object without what is only a record: what neither a pass nor a promise will read again.
import type { KubeObject } from "@rollstate/core";
import { ANNOTATIONS, isKind, KINDS } from "@rollstate/core/internal";
import { isFinished } from "../../invariants/as-specified/limits.ts";
import { field, items, text } from "../../view/fields.ts";
import { endlessness } from "../../world/polling.ts";
import type { Detail } from "./detail.ts";

type Fields = Readonly<Record<string, unknown>>;

/** Under these, the Progressing condition's clock stands still. */
const CLOCK_STOPPED = [
  "NewReplicaSetAvailable",
  "RolloutPaused",
  "RolloutWaiting",
  "RolloutAborted",
  "ProgressDeadlineExceeded",
];

/** Keeps only whether each of the fields is set. */
function blanked(record: unknown, ...names: string[]): Fields {
  const copy = { ...(record as Fields) };
  for (const name of names) if (copy[name] !== undefined) copy[name] = true;
  return copy;
}

/** Their order is only that in which they last changed. */
function conditionsOf(status: Fields, isTimer: (condition: Fields) => boolean = () => false): Fields[] {
  return (items(status, "conditions") as readonly Fields[])
    .map((condition) => {
      // One that is undecided may be waiting for some time to pass.
      const waits = condition.status === "Unknown" && condition.type !== "Progressing";
      if (waits) return condition;
      return blanked(condition, "lastTransitionTime", isTimer(condition) ? "" : "lastUpdateTime");
    })
    .sort((a, b) => (String(a.type) < String(b.type) ? -1 : 1));
}

function rolloutStatus(status: Fields, { pauseAges }: Detail): Fields {
  const ticks = ({ type, reason }: Fields): boolean =>
    type === "Progressing" && !CLOCK_STOPPED.includes(String(reason));
  const pauses = items(status, "pauseConditions").map((pause) => (pauseAges ? pause : blanked(pause, "startTime")));
  return {
    ...blanked(status, "abortedAt", "observedGeneration"),
    duration: undefined,
    conditions: conditionsOf(status, ticks),
    pauseConditions: status.pauseConditions && pauses,
  };
}

function experimentStatus(status: Fields): Fields {
  const finished = isFinished(text(status, "phase"));
  return {
    ...blanked(status, finished ? "availableAt" : ""),
    conditions: conditionsOf(status),
    // An arm's own progress deadline counts from this.
    templateStatuses: items(status, "templateStatuses").map((arm) =>
      !finished && text(arm, "status") === "Progressing" ? arm : blanked(arm, "lastTransitionTime"),
    ),
  };
}

function runStatus(run: KubeObject, status: Fields, { measurementCounts }: Detail): Fields {
  const finished = isFinished(text(status, "phase"));
  const counts =
    !measurementCounts && endlessness(run) && items(run, "spec", "metrics").some((m) => field(m, "interval"));
  const results = items(status, "metricResults");
  const metricResults = results.map((result) => {
    // The next measurement is due some time after the last. The earlier ones are in the counts.
    const last = items(result, "measurements").at(-1);
    const isOver = finished || isFinished(text(result, "phase"));
    return {
      ...blanked(result, ...(counts ? ["count", "successful", "consecutiveSuccess"] : [])),
      measurements: last && (isOver ? blanked(last, "startedAt", "finishedAt") : last),
    };
  });
  const measuring =
    results.length === items(run, "spec", "metrics").length && metricResults.every((r) => r.measurements);
  const expires = field(run, "spec", "ttlStrategy") !== undefined;
  return { ...blanked(status, finished || measuring ? "startedAt" : "", expires ? "" : "completedAt"), metricResults };
}

export function essenceOfStatus(object: KubeObject, detail: Detail): unknown {
  const status = field(object, "status") as Fields | undefined;
  if (!status) return undefined;
  if (isKind(object, KINDS.rollout)) return rolloutStatus(status, detail);
  if (isKind(object, KINDS.experiment)) return experimentStatus(status);
  if (isKind(object, KINDS.analysisRun)) return runStatus(object, status, detail);
  if (isKind(object, KINDS.replicaSet)) return blanked(status, "observedGeneration");
  const isRecord = isKind(object, KINDS.job) || (isKind(object, KINDS.pod) && !detail.podAges);
  return isRecord ? { ...status, conditions: conditionsOf(status) } : status;
}

/** A Job ends some time after its creation, and a restart compares a pod's with its own time. */
function agesFromCreation(object: KubeObject, { podAges, absoluteTime }: Detail): boolean {
  if (isKind(object, KINDS.pod)) return podAges;
  if (isKind(object, KINDS.job)) return absoluteTime || field(object, "status") === undefined;
  return (
    isKind(object, KINDS.analysisRun) &&
    text(object, "status", "phase") !== undefined &&
    !text(object, "status", "startedAt")
  );
}

/** Of the kinds that the controller keeps writing to, a generation says only whether status has caught up. */
function generationOf(object: KubeObject): unknown {
  const { generation } = object.metadata;
  if (isKind(object, KINDS.experiment) || isKind(object, KINDS.analysisRun)) return undefined;
  if (isKind(object, KINDS.rollout) || isKind(object, KINDS.replicaSet))
    return String(field(object, "status", "observedGeneration")) === String(generation);
  return field(object, "status") === undefined ? undefined : generation;
}

export function essenceOfMetadata(object: KubeObject, detail: Detail): unknown {
  const { resourceVersion: _, creationTimestamp, managedFields, annotations, ...rest } = object.metadata;
  return {
    ...rest,
    generation: generationOf(object),
    // Only a warning's words depend on it.
    annotations: blanked(annotations, ANNOTATIONS.newestSince),
    creationTimestamp: agesFromCreation(object, detail) && creationTimestamp,
    managedFields: detail.interference && managedFields,
  };
}

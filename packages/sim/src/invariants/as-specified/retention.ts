// Old ReplicaSets and finished runs are kept up to their limits, the latest first, and no more of them.
import type { AnalysisRun, KubeObject } from "@rollstate/core";
import { controllerOf, LABELS } from "@rollstate/core/internal";
import { findObject } from "../../cluster/cluster.ts";
import { field, text } from "../../view/fields.ts";
import type { View } from "../../view/view.ts";
import type { Breach, WriteEvidence } from "../invariant.ts";
import { createdMs, oversleeps, timeAt } from "./asked.ts";
import type { IdleContext } from "./idle.ts";
import { isFinished } from "./limits.ts";

/** The objects that count against one limit. */
interface Shelf {
  readonly field: string;
  readonly limit: number;
  readonly objects: readonly KubeObject[];
}

const hashOf = ({ metadata }: KubeObject): string => metadata.labels?.[LABELS.podTemplateHash] ?? "";

function shelvesOf({ rollout: { spec, metadata }, revisions, objects }: View): Shelf[] {
  const old = revisions.filter(({ role }) => role === "old").map(({ replicaSet }) => replicaSet);
  const shelves = [{ field: "revisionHistoryLimit", limit: spec.revisionHistoryLimit ?? 10, objects: old }];
  const finished = objects.filter(
    (each) => isFinished(text(each, "status", "phase")) && controllerOf(each)?.uid === metadata.uid,
  );
  if (finished.length === 0) return shelves;
  const ofRuns = ["AnalysisRun", "Experiment"].flatMap((kind) =>
    (["successfulRunHistoryLimit", "unsuccessfulRunHistoryLimit"] as const).map((field) => {
      const passed = field === "successfulRunHistoryLimit";
      const belongs = (each: KubeObject): boolean => (text(each, "status", "phase") === "Successful") === passed;
      return {
        field,
        limit: spec.analysis?.[field] ?? 5,
        objects: finished.filter((each) => each.kind === kind && belongs(each)),
      };
    }),
  );
  return [...shelves, ...ofRuns];
}

export function retentionWriteBreach({ before, action }: WriteEvidence): Breach {
  if (action.type !== "DeleteObject") return undefined;
  const { kind, name } = action.target;
  const deleted = findObject(before.objects, kind, name);
  const shelf = deleted && shelvesOf(before).find(({ objects }) => objects.includes(deleted));
  // A run goes with its revision.
  if (!shelf || !before.revisions.some(({ hash }) => hash === hashOf(deleted))) return undefined;
  const orphans = kind === "ReplicaSet" ? before.orphans.map(({ replicaSet }) => replicaSet) : [];
  const later = [...shelf.objects, ...orphans].filter(
    (each) => each !== deleted && createdMs(each) >= createdMs(deleted),
  ).length;
  return (
    later < shelf.limit && `${kind} ${name} was deleted with ${later} later ones, and ${shelf.field} is ${shelf.limit}`
  );
}

/** Whether it still has pods, or status, a selector or an object that it owns still refers to it. */
function isInUse({ rollout, revisions, objects }: View, object: KubeObject): boolean {
  const { name, uid } = object.metadata;
  if (object.kind === "ReplicaSet") {
    const selectors = objects.filter(({ kind }) => ["Service", "DestinationRule", "VirtualNode"].includes(kind));
    return field(object, "spec", "replicas") !== 0 || JSON.stringify(selectors).includes(`"${hashOf(object)}"`);
  }
  const owns = (each: KubeObject): boolean => controllerOf(each)?.uid === uid;
  return (
    JSON.stringify(rollout.status).includes(`"${name}"`) ||
    revisions.some(({ size, replicaSet }) => size > 0 && owns(replicaSet)) ||
    objects.some((each) => each.kind === "Service" && owns(each))
  );
}

export function retentionIdleBreach(view: View): Breach {
  for (const { field, limit, objects } of shelvesOf(view)) {
    const unused = objects.length > limit ? objects.filter((each) => !isInUse(view, each)) : [];
    if (unused.length > limit) return `${unused.length} unused ${unused[0]?.kind}s are kept, and ${field} is ${limit}`;
  }
  return undefined;
}

/** When `ttlStrategy` ends a finished run's life. */
function expiresMs({ spec, status }: AnalysisRun): number {
  const { secondsAfterSuccess, secondsAfterFailure, secondsAfterCompletion = Infinity } = spec?.ttlStrategy ?? {};
  const forPhase = { Successful: secondsAfterSuccess, Failed: secondsAfterFailure }[String(status?.phase)];
  return (timeAt(status, "completedAt") ?? Infinity) + (forPhase ?? secondsAfterCompletion) * 1000;
}

export function expiryWriteBreach({ subject, action, nowMs }: WriteEvidence): Breach {
  const deletesItself = action.type === "DeleteObject" && action.target.kind === "AnalysisRun";
  return (
    deletesItself &&
    nowMs < expiresMs(subject as AnalysisRun) &&
    `${action.target.name} was deleted within its time to live`
  );
}

export function expiryIdleBreach(context: IdleContext): Breach {
  const { subject } = context;
  return oversleeps(context, expiresMs(subject as AnalysisRun)) && `${subject.metadata.name} outlives its ttlStrategy`;
}

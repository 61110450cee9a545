import type { WriteAction } from "@rollstate/core";
import type { TraceEntry } from "@rollstate/sim";
import { match, P } from "ts-pattern";

/** Events that only restate what stands beside them. */
const ECHOES = new Set(["RolloutNotCompleted", "RolloutResumed", "AnalysisRunRunning", "AnalysisRunPending"]);

/** What a write does, where its reason says only why. */
function deedOf(action: WriteAction): string | undefined {
  const { kind, name } = action.target;
  return match(action)
    .with({ type: "CreateReplicaSet" }, () => `create ${name}`)
    .with({ type: "ScaleReplicaSet" }, ({ replicas }) => `scale ${name} to ${replicas}`)
    .with({ type: "SetScaleDownDeadline" }, () => `drain ${name}`)
    .with({ type: "ClearScaleDownDeadline" }, () => `keep ${name}`)
    .with({ type: P.string.startsWith("Create") }, () => `create ${kind} ${name}`)
    .with({ type: P.union("UpdateMetadata", "UpdateReplicaSet", "SetDefaultReplicas") }, () => `update ${kind} ${name}`)
    .with({ type: "ScaleWorkload" }, () => `scale ${kind} ${name}`)
    .with({ type: "Terminate" }, () => `stop ${kind} ${name}`)
    .with({ type: "ReleaseObject" }, () => `release ${kind} ${name}`)
    .with({ type: "DeleteObject" }, () => `delete ${kind} ${name}`)
    .with({ type: "EvictPod" }, () => `evict ${name}`)
    .otherwise(() => undefined);
}

export function newsOf({ events = [] }: WriteAction): string[] {
  return events
    .filter(({ reason }) => !ECHOES.has(reason))
    .map(({ message }) => message.replace(/^Rollout (is )?/, ""));
}

/** What happened, and why. */
export function narrate(entry: TraceEntry): string {
  if (entry.type !== "write") return entry.text;
  const { action, outcome } = entry;
  if (action.type === "UpdateStatus" && outcome.kind === "applied") return newsOf(action).join("; ") || entry.text;
  const deed = deedOf(action);
  return deed ? `${deed}: ${entry.text}` : entry.text;
}

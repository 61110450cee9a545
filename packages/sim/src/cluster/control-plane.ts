// Kubernetes' own controllers: workloads, Jobs and the garbage collector.
import type { KubeObject } from "@rollstate/core";
import { formatTime, JOB_METRIC_ANNOTATION, parseTime } from "@rollstate/core/internal";
import { type Cluster, discard, store } from "./cluster.ts";
import { scriptedVerdict, scriptFor } from "./metrics.ts";
import { ownerOfPod, runsPods, syncPods } from "./pods.ts";

/** Without a delay, a controller that has yet to see its Rollout go would race the collector for ever in no time. */
const SWEEP_DELAY_MS = 1000;

function isOrphan({ objects }: Cluster, { metadata: { ownerReferences } }: KubeObject): boolean {
  if (!ownerReferences) return false;
  for (const { metadata } of objects.values())
    if (ownerReferences.some(({ uid }) => uid === metadata.uid)) return false;
  return true;
}

function collectGarbage(cluster: Cluster): void {
  cluster.sweepMs = Infinity;
  const orphans = [...cluster.objects.values()].filter((object) => isOrphan(cluster, object));
  for (const orphan of orphans) discard(cluster, orphan);
  if (orphans.length > 0) collectGarbage(cluster);
}

/** When an unfinished Job ends: it takes as long as a pod takes to start. */
function jobEndMs({ environment }: Cluster, object: KubeObject & { status?: object }): number {
  if (object.kind !== "Job" || object.status) return Infinity;
  const runMs = Number.isFinite(environment.podStartupMs) ? environment.podStartupMs : 0;
  return (parseTime(object.metadata.creationTimestamp) ?? 0) + runMs;
}

function finishJob(cluster: Cluster, job: KubeObject): void {
  const { name, annotations } = job.metadata;
  const script = scriptFor(cluster.environment, annotations?.[JOB_METRIC_ANNOTATION] ?? name);
  const passed = scriptedVerdict(script, Number(name.split(".").at(-1)) - 1 || 0) === "Successful";
  const condition = {
    type: passed ? "Complete" : "Failed",
    status: "True",
    lastTransitionTime: formatTime(cluster.nowMs),
  };
  store(cluster, { ...job, status: { conditions: [condition], [passed ? "succeeded" : "failed"]: 1 } });
}

function sync(cluster: Cluster, object: KubeObject): void {
  if (runsPods(object)) syncPods(cluster, object);
  else if (jobEndMs(cluster, object) <= cluster.nowMs) finishJob(cluster, object);
}

/** Does what follows from the last change to the cluster. */
export function followUp(cluster: Cluster): void {
  const change = cluster.changes.at(-1);
  if (!change) return;
  const { object, deleted } = change;
  if (deleted) collectGarbage(cluster);
  else if (isOrphan(cluster, object)) cluster.sweepMs = Math.min(cluster.sweepMs, cluster.nowMs + SWEEP_DELAY_MS);
  const affected = deleted ? object.kind === "Pod" && ownerOfPod(cluster, object) : object;
  if (affected && [...cluster.objects.values()].includes(affected)) sync(cluster, affected);
}

/** Does what follows from the passing of time, or from a change in the environment. */
export function syncAll(cluster: Cluster): void {
  if (cluster.sweepMs <= cluster.nowMs) collectGarbage(cluster);
  for (const object of cluster.objects.values()) sync(cluster, object);
}

export function clusterDueMs(cluster: Cluster): number {
  const { statusHeldUntilMs } = cluster.environment;
  let dueMs = Math.min(cluster.sweepMs, statusHeldUntilMs > cluster.nowMs ? statusHeldUntilMs : Infinity);
  for (const group of cluster.pods.values()) dueMs = Math.min(dueMs, group.dueMs);
  for (const object of cluster.objects.values()) dueMs = Math.min(dueMs, jobEndMs(cluster, object));
  return dueMs;
}

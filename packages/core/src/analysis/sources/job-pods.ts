// A Job whose container cannot start neither completes nor fails, unless it has a deadline. Only its pods tell.
import { type Need, ownedBy } from "../../cluster/need.ts";
import { type ClusterSnapshot, listOwned } from "../../cluster/snapshot.ts";
import { KINDS } from "../../resources/kinds.ts";
import type { Pod } from "../../resources/kubernetes.ts";
import { parseTime } from "../../support/time.ts";
import { JOB_KEYS, type Job, jobOutcome } from "./job-object.ts";

/** By the kubelet's reason: how long it may keep trying. A first pull often fails on a busy registry. */
const PATIENCE_MS = new Map([
  ["InvalidImageName", 0],
  ["ErrImagePull", 60_000],
  ["ImagePullBackOff", 60_000],
]);
/** The Secrets that a Job refers to do not follow it to another namespace or cluster. */
const PATIENCE_AWAY_MS = new Map([...PATIENCE_MS, ["CreateContainerConfigError", 60_000]]);

/** Pods are many, so they are read only while the Job has one that is not ready. */
export function jobPodNeeds(job: Job): Need[] {
  const { active = 0, ready = 0 } = job.status ?? {};
  return active > ready && jobOutcome(job).phase === "Running" ? [ownedBy(KINDS.pod, job)] : [];
}

/** The first of the Job's containers that cannot start, and when to give up on it. */
export function stuckContainer(snapshot: ClusterSnapshot, job: Job): { untilMs: number; message: string } | undefined {
  if (jobPodNeeds(job).length === 0) return undefined;
  const patience = job.metadata.annotations?.[JOB_KEYS.runsIn] ? PATIENCE_AWAY_MS : PATIENCE_MS;
  for (const { metadata, status } of listOwned<Pod>(snapshot, KINDS.pod, job)) {
    if (metadata.deletionTimestamp) continue;
    for (const { name, state } of [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])]) {
      const { reason = "", message = reason } = state?.waiting ?? {};
      const patienceMs = patience.get(reason);
      if (patienceMs === undefined) continue;
      const untilMs = (parseTime(status?.startTime ?? metadata.creationTimestamp) ?? 0) + patienceMs;
      return { untilMs, message: `container "${name}" of pod "${metadata.name}" cannot start: ${message}` };
    }
  }
  return undefined;
}

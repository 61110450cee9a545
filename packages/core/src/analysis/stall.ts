// A run that has found nothing wrong vouches for an update only if it is able to find something.
import type { Need } from "../cluster/need.ts";
import { type ClusterSnapshot, listOwned } from "../cluster/snapshot.ts";
import { isFailureMessage } from "../failure/failure.ts";
import { type AnalysisRun, analysisRunSpec, analysisRunStatus } from "../resources/analysis.ts";
import { KINDS } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/kubernetes.ts";
import { isRecord } from "../support/json.ts";
import { formatTime, parseDuration, parseTime } from "../support/time.ts";
import { isFinal } from "./assess.ts";
import { nextRecordMs } from "./metric.ts";
import { type MetricPlan, planRun } from "./plan.ts";
import { jobNeeds } from "./reconcile.ts";
import type { Job } from "./sources/job-object.ts";

/** A measurement is overdue once its provider's timeout, and this margin for recording the answer, have gone by. */
const MARGIN_MS = 15_000;
const TIMEOUT_MS_MIN = 30_000;

export interface Stall {
  /** Set while the run has not started, or has stopped recording. */
  readonly cause?: string;
  /** Otherwise, when it will count as stopped unless it records something first. */
  readonly fromMs?: number;
}

function graceMs({ query: { config } }: MetricPlan): number {
  const { timeout, timeoutSeconds, requestTimeout } = isRecord(config) ? config : {};
  const timeoutMs = Number(timeout ?? timeoutSeconds) * 1000 || parseDuration(String(requestTimeout));
  return Math.max(TIMEOUT_MS_MIN, timeoutMs ?? 0) + MARGIN_MS;
}

/** A run whose status writes are refused cannot say so. Its silence is all that its owner has to go by. */
export function runStall(snapshot: ClusterSnapshot, name: string, run: AnalysisRun | undefined): Stall {
  const { phase, message, startedAt } = run?.status ?? {};
  if (isFinal(phase)) return {};
  if (isFailureMessage(message)) return { cause: `AnalysisRun ${name} cannot measure: ${message}` };
  const spec = analysisRunSpec.safeParse(run?.spec).data;
  if (!run || !phase || !spec || !analysisRunStatus.safeParse(run.status).success)
    return { cause: `AnalysisRun ${name} has not started` };

  const { metrics } = planRun(spec);
  const startedAtMs = parseTime(startedAt ?? run.metadata.creationTimestamp) ?? 0;
  const view = { snapshot, run, metrics, startedAtMs, jobs: listOwned<Job>(snapshot, KINDS.job, run) };
  const fromMs = Math.min(...metrics.map((plan) => nextRecordMs(view, plan) + graceMs(plan)));
  if (fromMs <= snapshot.nowMs)
    return { cause: `AnalysisRun ${name} has not recorded a measurement that was expected by ${formatTime(fromMs)}` };
  return fromMs < Infinity ? { fromMs } : {};
}

/** What `runStall` reads about the runs of this Rollout or Experiment, beside the runs themselves. */
export function stallNeeds(snapshot: ClusterSnapshot, owner: KubeObject): Need[] {
  return listOwned<AnalysisRun>(snapshot, KINDS.analysisRun, owner)
    .filter(({ status }) => !isFinal(status?.phase))
    .flatMap(jobNeeds);
}

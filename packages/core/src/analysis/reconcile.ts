import { type Action, type ActionEvent, targetOf, wakeAt } from "../actions/action.ts";
import { deferRefused } from "../actions/refused.ts";
import { type Need, ownedBy } from "../cluster/need.ts";
import { type ClusterSnapshot, listOwned } from "../cluster/snapshot.ts";
import {
  type AnalysisRun,
  type AnalysisRunStatus,
  analysisRunSpec,
  analysisRunStatus,
  ttlStrategy,
} from "../resources/analysis.ts";
import { KINDS } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/kubernetes.ts";
import { formatProblems, type Problem } from "../resources/problem.ts";
import { sameJson } from "../support/json.ts";
import { clip } from "../support/size.ts";
import { formatTime, parseTime } from "../support/time.ts";
import { checkerOf } from "../validation/index.ts";
import { isFinal } from "./assess.ts";
import { fitted } from "./fit.ts";
import { observeMetric, startMeasurement, stopMetric } from "./metric.ts";
import { planRun } from "./plan.ts";
import { expiredJobs, nextPatienceEndMs } from "./sources/job.ts";
import { type Job, jobOutcome } from "./sources/job-object.ts";
import { jobPodNeeds } from "./sources/job-pods.ts";
import type { RunView } from "./sources/source.ts";
import { eventsOf, runEvents, statusOf, worstOf } from "./status.ts";

const checkStatus = checkerOf(analysisRunStatus);
const checkSpec = checkerOf(analysisRunSpec);

function remove(object: KubeObject, reason: string): Action[] {
  return object.metadata.deletionTimestamp ? [] : [{ type: "DeleteObject", reason, target: targetOf(object) }];
}

function updateStatus(run: AnalysisRun, status: AnalysisRunStatus, events: readonly ActionEvent[]): Action[] {
  if (sameJson(run.status, status)) return [];
  const reason = status.message || `the analysis is ${status.phase}`;
  return [{ type: "UpdateStatus", reason, target: targetOf(run), status, events }];
}

function refuse(run: AnalysisRun, problems: readonly Problem[], nowMs: number): Action[] {
  const message = clip(`Analysis spec invalid: ${formatProblems(problems)}`);
  const status: AnalysisRunStatus = { ...run.status, phase: "Error", message, completedAt: formatTime(nowMs) };
  return updateStatus(run, status, runEvents(status));
}

function advance(view: RunView): Action[] {
  const { snapshot, run } = view;
  const observed = view.metrics.map((plan) => observeMetric(view, plan));
  const stopping = run.spec.terminate || worstOf(observed);
  const metrics = stopping ? observed.map((metric) => stopMetric(metric, snapshot.nowMs)) : observed;
  const status = fitted(run, statusOf(view, metrics));
  const expired = metrics.flatMap(({ result }) => expiredJobs(view, result));
  const dueMs = Math.min(
    nextPatienceEndMs(view),
    ...metrics.map(({ state }) => (state.kind === "waiting" ? state.untilMs : Infinity)),
  );
  return [
    ...updateStatus(run, status, eventsOf(view, metrics, status)),
    ...(dueMs < Infinity ? [wakeAt(dueMs, "a measurement is due")] : []),
    ...deferRefused(
      [
        ...metrics.flatMap((metric) => startMeasurement(view, metric)),
        ...expired.flatMap((job) => remove(job, "no measurement needs it any more")),
      ],
      snapshot.feedback.refusals,
    ),
  ];
}

/** A finished run stops its Jobs, and goes once its time to live is over. */
function retire(snapshot: ClusterSnapshot, run: AnalysisRun, jobs: readonly Job[]): Action[] {
  const ttl = ttlStrategy.safeParse(run.spec?.ttlStrategy).data;
  const phase = run.status?.phase;
  const forPhase =
    phase === "Successful" ? ttl?.secondsAfterSuccess : phase === "Failed" ? ttl?.secondsAfterFailure : undefined;
  const seconds = forPhase ?? ttl?.secondsAfterCompletion ?? Infinity;
  const expiresMs = (parseTime(run.status?.completedAt) ?? Infinity) + seconds * 1000;
  if (expiresMs <= snapshot.nowMs) return remove(run, "its time to live is over");
  const running = jobs.filter((job) => jobOutcome(job).phase === "Running");
  return [
    ...(expiresMs < Infinity ? [wakeAt(expiresMs, "its time to live ends")] : []),
    ...deferRefused(
      running.flatMap((job) => remove(job, "its analysis has ended")),
      snapshot.feedback.refusals,
    ),
  ];
}

/** One pass over an AnalysisRun. Results of earlier `Measure` actions come in `snapshot.feedback`. */
export function reconcileAnalysisRun(
  snapshot: ClusterSnapshot,
  object: KubeObject,
  malformed: readonly Problem[] = [],
): readonly Action[] {
  const run = object as AnalysisRun;
  const { nowMs } = snapshot;
  if (run.metadata.deletionTimestamp) return [];
  const jobs = listOwned<Job>(snapshot, KINDS.job, run);
  if (isFinal(run.status?.phase)) return retire(snapshot, run, jobs);
  const inStatus = checkStatus(run.status ?? {}, ["status"]);
  const misshapen = [...malformed, ...checkSpec(run.spec, ["spec"]), ...inStatus];
  if (misshapen.length > 0) return refuse(inStatus.length > 0 ? { ...run, status: {} } : run, misshapen, nowMs);
  const { metrics, problems } = planRun(run.spec);
  const inSpec = problems.map(({ path, message }) => ({ path: ["spec", ...path], message }));
  if (inSpec.length > 0) return refuse(run, inSpec, nowMs);
  const startedAtMs = parseTime(run.status?.startedAt) ?? Math.floor(nowMs / 1000) * 1000;
  return advance({ snapshot, run, metrics, jobs, startedAtMs });
}

/** Only a run with a Job metric needs Jobs, so that a controller without one need not watch them. */
export function jobNeeds(run: KubeObject): Need[] {
  const metrics = (run as AnalysisRun).spec?.metrics;
  return Array.isArray(metrics) && metrics.some((metric) => metric?.provider?.job) ? [ownedBy(KINDS.job, run)] : [];
}

export function analysisRunNeeds(snapshot: ClusterSnapshot, run: KubeObject): readonly Need[] {
  return [...jobNeeds(run), ...listOwned<Job>(snapshot, KINDS.job, run).flatMap(jobPodNeeds)];
}

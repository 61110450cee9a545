// A Job is an object like any other, so the core creates and watches it. That survives a crash of the controller.
import { type Action, writeKey } from "../../actions/action.ts";
import type { Measurement, MetricResult } from "../../resources/analysis.ts";
import { KINDS, namespaceOf } from "../../resources/kinds.ts";
import { formatTime } from "../../support/time.ts";
import { isFinal, nextOrdinal, underWay } from "../assess.ts";
import type { MetricPlan } from "../plan.ts";
import { createJob, JOB_KEYS, JOB_METRIC_ANNOTATION, type Job, jobName, jobOutcome } from "./job-object.ts";
import { stuckContainer } from "./job-pods.ts";
import type { RunView, Source } from "./source.ts";

function start({ run, metrics }: RunView, plan: MetricPlan, result: MetricResult): Action {
  return createJob(run, plan, jobName(run, plan, metrics, nextOrdinal(result)));
}

function observe(view: RunView, plan: MetricPlan, result: MetricResult): Measurement | undefined {
  const { snapshot, run, metrics, jobs } = view;
  const now = formatTime(snapshot.nowMs);
  const started = underWay(result);
  const name = started?.metadata?.["job-name"] ?? jobName(run, plan, metrics, nextOrdinal(result));
  const job = jobs.find(({ metadata }) => metadata.name === name);
  const namespace = namespaceOf(run);
  if (job) {
    const stuck = stuckContainer(snapshot, job);
    const isGivenUp = stuck !== undefined && stuck.untilMs <= snapshot.nowMs;
    const outcome = isGivenUp ? { phase: "Inconclusive" as const, message: stuck.message } : jobOutcome(job);
    const metadata = { "job-name": name, "job-namespace": job.metadata.annotations?.[JOB_KEYS.runsIn] ?? namespace };
    return { startedAt: now, metadata, ...started, ...outcome, ...(isFinal(outcome.phase) && { finishedAt: now }) };
  }
  const creation = writeKey({ type: "CreateJob", target: { ...KINDS.job, namespace, name } });
  const refusal = snapshot.feedback.refusals?.find((refused) => writeKey(refused) === creation);
  const message = started ? `Job "${name}" was deleted before it finished` : refusal?.message;
  if (message === undefined) return undefined;
  return { startedAt: now, ...started, phase: "Error", message, finishedAt: now };
}

export const jobSource: Source = { outlivesController: true, start, observe };

/** When a Job that cannot start will have waited too long. */
export function nextPatienceEndMs({ snapshot, jobs }: RunView): number {
  const ends = jobs.map((job) => stuckContainer(snapshot, job)?.untilMs ?? Infinity);
  return Math.min(...ends.filter((ms) => ms > snapshot.nowMs));
}

/** Jobs that have dropped out of the measurements that status keeps, or were given up on and must not start late. */
export function expiredJobs({ jobs }: RunView, result: MetricResult): Job[] {
  const firstKept = nextOrdinal(result) - (result.measurements ?? []).filter(({ phase }) => isFinal(phase)).length;
  const givenUp = (result.measurements ?? [])
    .filter(({ phase }) => phase === "Inconclusive")
    .map(({ metadata }) => metadata?.["job-name"]);
  return jobs
    .filter(({ metadata }) => metadata.annotations?.[JOB_METRIC_ANNOTATION] === result.name)
    .filter(
      (job) =>
        Number(job.metadata.name.split(".").at(-1)) < firstKept ||
        (givenUp.includes(job.metadata.name) && jobOutcome(job).phase === "Running"),
    );
}

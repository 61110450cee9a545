// A Job is an object like any other, so the core creates and watches it. That survives a crash of the controller.
import { type Action, writeKey } from "../../actions/action.ts";
import type { Measurement, MetricResult } from "../../resources/analysis.ts";
import { KINDS, namespaceOf } from "../../resources/kinds.ts";
import { formatTime } from "../../support/time.ts";
import { isFinal, nextOrdinal, underWay } from "../assess.ts";
import type { MetricPlan } from "../plan.ts";
import { createJob, JOB_METRIC_ANNOTATION, type Job, jobName, jobOutcome } from "./job-object.ts";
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
    const outcome = jobOutcome(job);
    const metadata = { "job-name": name, "job-namespace": namespace };
    return { startedAt: now, metadata, ...started, ...outcome, ...(isFinal(outcome.phase) && { finishedAt: now }) };
  }
  const creation = writeKey({ type: "CreateJob", target: { ...KINDS.job, namespace, name } });
  const refusal = snapshot.feedback.refusals?.find((refused) => writeKey(refused) === creation);
  const message = started ? `Job "${name}" was deleted before it finished` : refusal?.message;
  if (message === undefined) return undefined;
  return { startedAt: now, ...started, phase: "Error", message, finishedAt: now };
}

export const jobSource: Source = { outlivesController: true, start, observe };

/** Finished Jobs that have dropped out of the measurements that status keeps. */
export function expiredJobs({ jobs }: RunView, result: MetricResult): Job[] {
  const firstKept = nextOrdinal(result) - (result.measurements ?? []).filter(({ phase }) => isFinal(phase)).length;
  return jobs
    .filter(({ metadata }) => metadata.annotations?.[JOB_METRIC_ANNOTATION] === result.name)
    .filter(({ metadata }) => Number(metadata.name.split(".").at(-1)) < firstKept);
}

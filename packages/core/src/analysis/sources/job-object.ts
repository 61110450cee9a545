// The Job that stands for one measurement.

import { targetOf, type WriteAction } from "../../actions/action.ts";
import type { AnalysisRun } from "../../resources/analysis.ts";
import { KINDS, namespaceOf, ownerReferenceTo } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import type { MetricPlan } from "../plan.ts";
import { jobConfigOf } from "./job-secrets.ts";

const KEY = "analysisrun.argoproj.io";
const NAME_LENGTH_MAX = 63;

/** On a Job: the metric that it measures. */
export const JOB_METRIC_ANNOTATION = `${KEY}/metric-name`;

/** What ties a Job to its run where it can have no owner. `runsIn` is only in a snapshot, on a Job that is shown beside its run. */
export const JOB_KEYS = { uid: `${KEY}/uid`, name: `${KEY}/name`, runsIn: "rollstate/runs-in" } as const;

export interface Job extends KubeObject {
  readonly status?: {
    readonly active?: number;
    readonly ready?: number;
    readonly conditions?: readonly { type?: string; status?: string; message?: string }[];
  };
}

/** `<uid>.<metric>.<ordinal>`. A metric's name is cut to fit, and its position stands in if two would then be alike. */
export function jobName(run: AnalysisRun, metric: MetricPlan, all: readonly MetricPlan[], ordinal: number): string {
  const prefix = run.metadata.uid ?? run.metadata.name;
  const room = Math.max(1, NAME_LENGTH_MAX - `${prefix}..${ordinal}`.length);
  const shorten = ({ name }: MetricPlan): string =>
    name
      .toLowerCase()
      .slice(0, room)
      .split(".")
      .map((label) => label.replace(/[^a-z0-9]/g, "-").replace(/^-+|-+$/g, ""))
      .filter(Boolean)
      .join(".");
  const short = shorten(metric);
  const ambiguous = short === "" || all.find((other) => shorten(other) === short) !== metric;
  return `${prefix}${ambiguous ? `-${all.indexOf(metric)}` : `.${short}`}.${ordinal}`;
}

export function createJob(run: AnalysisRun, metric: MetricPlan, name: string): WriteAction {
  const { metadata, spec } = jobConfigOf(metric.query);
  const namespace = namespaceOf(run);
  const object = {
    ...KINDS.job,
    metadata: {
      name,
      namespace,
      labels: { ...metadata?.labels, [JOB_KEYS.uid]: run.metadata.uid ?? "" },
      annotations: {
        ...metadata?.annotations,
        [JOB_KEYS.name]: run.metadata.name,
        [`${KEY}/namespace`]: namespace,
        [JOB_METRIC_ANNOTATION]: metric.name,
      },
      ownerReferences: [ownerReferenceTo(run)],
    },
    spec,
  };
  return {
    type: "CreateJob",
    reason: `metric "${metric.name}" is due`,
    target: targetOf(object),
    object,
  };
}

export function jobOutcome({ status }: Job): { phase: "Running" | "Successful" | "Failed"; message?: string } {
  const conditions = Array.isArray(status?.conditions) ? status.conditions : [];
  const holding = (type: string): { message?: string } | undefined =>
    conditions.find((condition) => condition?.type === type && condition.status === "True");
  const failed = holding("Failed");
  if (failed) return { phase: "Failed", ...(failed.message && { message: String(failed.message) }) };
  return { phase: holding("Complete") ? "Successful" : "Running" };
}

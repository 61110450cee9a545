import type { Action } from "../../actions/action.ts";
import type { ClusterSnapshot } from "../../cluster/snapshot.ts";
import type { AnalysisRun, Measurement, MetricResult } from "../../resources/analysis.ts";
import type { MetricPlan } from "../plan.ts";
import type { Job } from "./job-object.ts";

export interface RunView {
  readonly snapshot: ClusterSnapshot;
  readonly run: AnalysisRun;
  readonly metrics: readonly MetricPlan[];
  readonly jobs: readonly Job[];
  readonly startedAtMs: number;
}

/** A way to take a metric's measurements. `result` holds those taken so far. */
export interface Source {
  /** Whether a measurement that status shows as under way goes on by itself. If not, it is started again. */
  readonly outlivesController: boolean;
  start(view: RunView, plan: MetricPlan, result: MetricResult): Action;
  /** What has become of the next measurement, if anything. */
  observe(view: RunView, plan: MetricPlan, result: MetricResult): Measurement | undefined;
}

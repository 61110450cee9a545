import type { Target } from "../actions/action.ts";
import type { SecretKeyRef } from "../resources/analysis.ts";
import type { StringMap } from "../resources/common.ts";

export interface Conditions {
  readonly successCondition?: string;
  readonly failureCondition?: string;
  /** The work that each may take. Set where a run has so many that each gets less than usual. */
  readonly stepsMax?: number;
}

/** A string that is made with secrets. Where it belongs, the action has `*****` in place of each. */
export interface SecretText {
  /** From the root of the action: `["config", "headers", 0, "value"]`. */
  readonly path: readonly (string | number)[];
  /** To be joined. The Secrets are in the run's namespace. */
  readonly parts: readonly (string | SecretKeyRef)[];
}

/** What to ask whom, with the run's arguments filled in. */
export interface Query extends Conditions {
  /** `prometheus`, `web` and so on, or the name of a plugin. */
  readonly provider: string;
  /** What the metric says under that name. */
  readonly config: unknown;
  readonly secrets: readonly SecretText[];
}

/** Ask a metric's provider for a value. It is not a write: start it, and go on with the list. */
export interface Measure extends Query {
  readonly type: "Measure";
  readonly reason: string;
  /** The AnalysisRun. */
  readonly target: Target;
  /**
   * Names this one measurement. Passes repeat the action until a result with this id is in the snapshot. One that a
   * pass no longer lists may be cancelled.
   */
  readonly id: string;
  readonly metric: string;
  /** Set when a measurement that is `running` is to go on: the metadata that status keeps of it. */
  readonly resumed?: StringMap;
  /** For Kayenta, whose window follows the run. The interval is the metric's, or 0. */
  readonly schedule?: { readonly runStartedAt: string; readonly intervalMs: number };
}

export type Verdict = "Successful" | "Failed" | "Inconclusive";

/** What a provider found. */
export type Reading = {
  /** For the measurement in status. */
  readonly metadata?: StringMap;
} /** For the conditions to judge, as `result`: JSON, in which numbers may also be NaN or infinite. A Date is a time. */ & (
  | { readonly kind: "value"; readonly value: unknown }
  /** Already judged, so the conditions are skipped. `shown` is the value as the run's status is to show it. */
  | { readonly kind: "verdict"; readonly verdict: Verdict; readonly shown?: string; readonly message?: string }
  /** Begun, and to be asked about again after a time, by this controller or by the next. */
  | { readonly kind: "running"; readonly message: string; readonly resumeAfterMs: number }
  | { readonly kind: "error"; readonly message: string }
);

/** The answer to a `Measure`. Drop it once a pass that saw it has been applied in full. Losing it sooner is safe. */
export type MeasurementResult = Reading & {
  readonly id: string;
  readonly startedAt?: string;
};

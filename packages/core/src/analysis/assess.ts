// From a metric's measurements to its phase.
import type { Measurement, MetricResult } from "../resources/analysis.ts";
import type { RunPhase } from "../resources/common.ts";
import { parseTime } from "../support/time.ts";
import type { Limits } from "./plan.ts";

export type FinalPhase = Exclude<RunPhase, "Pending" | "Running">;

export interface Conclusion {
  readonly phase: FinalPhase;
  /** Why it is not a success. */
  readonly cause?: string;
}

// Argo's words for a run, and for a measurement under way, that were stopped.
export const RUN_TERMINATED = "Run Terminated";
export const MEASUREMENT_TERMINATED = "Metric Terminated";

/** The worst first. */
export const BAD_PHASES: readonly FinalPhase[] = ["Failed", "Error", "Inconclusive"];

export const COUNTER_OF = {
  Successful: "successful",
  Failed: "failed",
  Inconclusive: "inconclusive",
  Error: "error",
} as const satisfies Record<FinalPhase, string>;

export function isFinal(phase: string | undefined): phase is FinalPhase {
  return phase === "Successful" || BAD_PHASES.includes(phase as FinalPhase);
}

/** Counts from 1. It rises with every finished measurement, so it names the next one, and no result counts twice. */
export function nextOrdinal({ count = 0, error = 0 }: MetricResult): number {
  return count + error + 1;
}

export function underWay(result: MetricResult): Measurement | undefined {
  const last = result.measurements?.at(-1);
  return isFinal(last?.phase) ? undefined : last;
}

/** When the provider is to be asked again about the measurement under way, if it has said. */
export function resumeMsOf(result: MetricResult): number | undefined {
  const resumeAt = underWay(result)?.resumeAt;
  return typeof resumeAt === "string" ? parseTime(resumeAt) : undefined;
}

/** Adds a measurement, in place of the one under way, and counts it if it has finished. */
export function record(result: MetricResult, measurement: Measurement, measurementsKept: number): MetricResult {
  const finished = (result.measurements ?? []).filter(({ phase }) => isFinal(phase));
  const measurements = [...finished, measurement].slice(-measurementsKept);
  const { phase } = measurement;
  if (!isFinal(phase)) return { ...result, measurements };
  const { consecutiveError = 0, consecutiveSuccess = 0, ...rest } = result;
  return {
    ...rest,
    measurements,
    [COUNTER_OF[phase]]: (result[COUNTER_OF[phase]] ?? 0) + 1,
    ...(phase === "Error" ? { consecutiveError: consecutiveError + 1 } : { count: (result.count ?? 0) + 1 }),
    ...(phase === "Successful" && { consecutiveSuccess: consecutiveSuccess + 1 }),
  };
}

/** How a metric has ended by its own measurements, if it has. The first rule that applies wins. */
export function conclude(limits: Limits, result: MetricResult): Conclusion | undefined {
  const { count = 0, failed = 0, inconclusive = 0, consecutiveError = 0, consecutiveSuccess = 0 } = result;
  const { consecutiveErrorLimit, inconclusiveLimit, failureLimit, consecutiveSuccessLimit } = limits;
  if (result.measurements?.at(-1)?.message === MEASUREMENT_TERMINATED) return undefined;
  if (consecutiveError > consecutiveErrorLimit) {
    const cause = `consecutiveErrors (${consecutiveError}) > consecutiveErrorLimit (${consecutiveErrorLimit})`;
    return { phase: "Error", cause };
  }
  if (inconclusive > inconclusiveLimit) {
    return {
      phase: "Inconclusive",
      cause: `inconclusive (${inconclusive}) > inconclusiveLimit (${inconclusiveLimit})`,
    };
  }
  if (failed > failureLimit) return { phase: "Failed", cause: `failed (${failed}) > failureLimit (${failureLimit})` };
  if (consecutiveSuccess >= consecutiveSuccessLimit) return { phase: "Successful" };
  if (count < limits.count) return undefined;
  if (consecutiveSuccessLimit === Infinity) return { phase: "Successful" };
  return {
    phase: failureLimit === Infinity ? "Failed" : "Inconclusive",
    cause: `consecutiveSuccess (${consecutiveSuccess}) < consecutiveSuccessLimit (${consecutiveSuccessLimit})`,
  };
}

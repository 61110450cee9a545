import type { Measure, Reading } from "@rollstate/core/internal";
import type { Reach } from "../calls/outside.ts";

/** What a provider may use for one measurement. */
export interface MeasurementContext extends Omit<Reach, "disclose">, Pick<Measure, "resumed" | "schedule"> {
  /** As a handler's. Only a context that a test has built may lack it. */
  readonly disclose?: Reach["disclose"];
  /** Of the AnalysisRun. */
  readonly namespace: string;
  readonly nowMs: number;
  /** A Secret's decoded data, from the run's namespace or the controller's. All of it counts as secret. */
  readSecret(name: string, from: "run" | "controller"): Promise<Readonly<Record<string, string>> | undefined>;
}

/** A source of measurements. */
export interface MetricProvider {
  /** The key under a metric's `provider`, or under its `provider.plugin`. It replaces a built-in one of that name. */
  readonly name: string;
  /** After this, a measurement is aborted and counts as an Error. Ten minutes by default. */
  readonly timeoutMs?: number;
  /** `config` is what the metric says under that key, with arguments and secrets filled in. A throw is an Error. */
  measure(config: unknown, context: MeasurementContext): Promise<Reading>;
}

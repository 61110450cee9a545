import type { Measure, MeasurementResult, Reading } from "@rollstate/core";
import { isGroupedByTag } from "@rollstate/core/internal";
import type { EventValues, Verdict } from "../scenario/scenario.ts";
import { field, text } from "../view/fields.ts";
import type { Environment } from "./cluster.ts";

type Script = EventValues["metric"] | undefined;

/** JSON has no way to write these numbers. */
const SPELT_OUT = new Map<unknown, number>([
  ["NaN", Number.NaN],
  ["+Inf", Infinity],
  ["-Inf", -Infinity],
]);

export function scriptFor({ metrics }: Environment, metric: string, query?: string): Script {
  return metrics.get(metric) ?? metrics.get(query ?? metric) ?? metrics.get("*");
}

/** A list of verdicts repeats. `taken` counts the metric's earlier measurements in this run. */
export function scriptedVerdict(script: Script, taken: number): Verdict {
  const verdicts = [script?.verdict ?? "Successful"].flat();
  return verdicts[taken % verdicts.length] ?? "Successful";
}

/** As a query answers that lacks its `sum`: with a series for every pod and path. */
function repeatedTo(series: readonly unknown[], bytes = 0): readonly unknown[] {
  const times = Math.ceil(bytes / JSON.stringify(series).length);
  return times > 1 ? new Array<readonly unknown[]>(times).fill(series).flat() : series;
}

/** These give a list even of one number. */
const GIVE_LISTS = ["prometheus", "prometheus+sigv4", "graphite", "influxdb"];
/** To these, a query that finds nothing is an Error. */
const NEED_ROWS = ["newRelic", "wavefront", "influxdb"];

function kayentaReading(score: unknown, config: unknown): Reading {
  if (typeof score !== "number") return { kind: "error", message: "Kayenta's execution ended without a score" };
  const reaches = (threshold: string): boolean => Math.trunc(score) >= Number(field(config, "threshold", threshold));
  const verdict = reaches("pass") ? "Successful" : reaches("marginal") ? "Inconclusive" : "Failed";
  return { kind: "verdict", verdict, shown: `${Math.trunc(score)}` };
}

/** A scripted value in the shape that its provider gives. */
function readingOf({ provider, config }: Measure, { value, bytes }: NonNullable<Script>): Reading {
  if (provider === "kayenta") return kayentaReading(value, config);
  const items = [value].flat().map((item) => SPELT_OUT.get(item) ?? item);
  if (items.length === 0 && NEED_ROWS.includes(provider)) return { kind: "error", message: "the query gave no data" };
  const list = repeatedTo(items, bytes);
  if (provider === "cloudWatch" && items.every((item) => typeof item === "number")) {
    const series = { Id: "", Label: "", StatusCode: "Complete", Timestamps: [], Values: list, Messages: [] };
    return { kind: "value", value: [series] };
  }
  if (provider === "datadog" && isGroupedByTag(config)) return { kind: "value", value: list.length > 0 ? list : null };
  const isList = GIVE_LISTS.includes(provider) || (Array.isArray(value) && !isUnwrapped(provider, list));
  return { kind: "value", value: isList ? list : items[0] };
}

/** One row, or one series, comes without its list. */
function isUnwrapped(provider: string, list: readonly unknown[]): boolean {
  return list.length === 1 && (provider === "newRelic" || provider === "wavefront");
}

/** What the metric's provider answers. A metric that no event has scripted passes. */
export function measure(environment: Environment, action: Measure, taken: number): MeasurementResult {
  const { id, metric, config } = action;
  const script = scriptFor(environment, metric, text(config, "query"));
  if (script?.value !== undefined && script.value !== null) return { id, ...readingOf(action, script) };
  const verdict = script?.value === null ? "Error" : scriptedVerdict(script, taken);
  if (verdict !== "Error") return { id, kind: "verdict", verdict };
  return { id, kind: "error", message: "the provider failed".padEnd(script?.bytes ?? 0, ", and says so at length") };
}

// The adapter asks the provider: a `Measure` action goes out, and its result comes back in a later snapshot.
import { type Action, targetOf } from "../../actions/action.ts";
import type { Measurement, MetricResult } from "../../resources/analysis.ts";
import { namespaceOf } from "../../resources/kinds.ts";
import { formatTime, parseTime } from "../../support/time.ts";
import { nextOrdinal } from "../assess.ts";
import { judgeReading } from "../judge.ts";
import type { MetricPlan } from "../plan.ts";
import type { RunView, Source } from "./source.ts";

function measurementId({ run }: RunView, result: MetricResult): string {
  return [run.metadata.uid ?? `${namespaceOf(run)}/${run.metadata.name}`, result.name, nextOrdinal(result)].join("/");
}

function start(view: RunView, { name, query }: MetricPlan, result: MetricResult): Action {
  const id = measurementId(view, result);
  return { type: "Measure", reason: `metric "${name}" is due`, target: targetOf(view.run), id, metric: name, ...query };
}

function observe(view: RunView, plan: MetricPlan, result: MetricResult): Measurement | undefined {
  const { nowMs, feedback } = view.snapshot;
  const id = measurementId(view, result);
  const answer = feedback.measurements?.find((candidate) => candidate.id === id);
  if (!answer) return undefined;
  const judged = judgeReading(answer, plan.query, nowMs);
  return {
    phase: judged.kind === "error" ? "Error" : judged.verdict,
    ...(judged.shown && { value: judged.shown }),
    ...(judged.message && { message: judged.message }),
    startedAt: formatTime(parseTime(answer.startedAt) ?? nowMs),
    finishedAt: formatTime(nowMs),
  };
}

export const providerSource: Source = { outlivesController: false, start, observe };

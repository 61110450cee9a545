import { holdsFor, judgeReading, messageOf } from "@rollstate/core/internal";
import { formatDuration } from "../text.ts";
import { type Analysis, isGate, type Metric } from "./metrics.ts";
import { resultsOf } from "./results.ts";
import { type Hit, hitIf, type Rule } from "./rule.ts";
import { hasNewPods, hasWeight, longestMs, passingMs } from "./steps.ts";
import type { Subject } from "./subject.ts";

export const analysisCannotFail: Rule = {
  id: "analysis-cannot-fail",
  reason: "An analysis that cannot fail looks like a gate, and stops nothing.",
  remedy: "give a metric a condition that bad values break, a failureLimit below its count, and no dryRun entry",
  find: ({ analyses }) =>
    analyses.flatMap(({ metrics, path }) => [
      ...metrics.flatMap(({ name, source, defect, dryRun }) =>
        source && defect && !dryRun ? [{ ...source, message: `metric "${name}" cannot fail: ${defect}` }] : [],
      ),
      ...hitIf(
        metrics.every(({ dryRun }) => dryRun),
        path,
        "this analysis cannot fail: every metric in it is a dry run",
      ),
    ]),
};

type Field = "successCondition" | "failureCondition";

/** What `faultOf` says about each condition that can be judged here, which one with a secret in it cannot. */
function conditionHits({ analyses }: Subject, faultOf: (metric: Metric, field: Field) => string | false): Hit[] {
  return analyses
    .flatMap(({ metrics }) => metrics)
    .flatMap((metric) =>
      (["successCondition", "failureCondition"] as const)
        .flatMap((field) => {
          const { name, source, dryRun, query } = metric;
          if (!source || dryRun || !query[field] || query.secrets.some(({ path }) => path[0] === field)) return [];
          const fault = faultOf(metric, field);
          return fault ? { ...source, path: [...source.path, field], message: `metric "${name}" ${fault}` } : [];
        })
        .slice(0, 1),
    );
}

function errorOn(value: unknown, { query }: Metric, field: Field): string | undefined {
  try {
    return void holdsFor(query[field] ?? "", value, { provider: query.provider, nowMs: 0 });
  } catch (error) {
    return messageOf(error);
  }
}

/** A list is never equal to a number, which is no error, and no test either. */
const EQUALS_NUMBER = /\bresult\s*[!=]=\s*-?[\d.]|\d\s*[!=]=\s*result\s*($|[^\s[.?])/;

function typeFault(metric: Metric, field: Field): string | false {
  const results = resultsOf(metric.query);
  if (!results) return false;
  const error = results.some.map((value) => errorOn(value, metric, field)).find(Boolean);
  if (error) return `gets ${results.shape} from its query, on which this ends in an error: ${error}`;
  const isVector = Array.isArray(results.some[0]);
  return isVector && EQUALS_NUMBER.test(metric.query[field] ?? "") && "gets a vector, which never equals a number";
}

export const analysisWrongType: Rule = {
  id: "analysis-wrong-type",
  reason: "A condition that takes a vector for a number, or a number for a vector, cannot tell good from bad.",
  remedy: "write `result[0]` for a vector, and `result` for a number, such as Datadog's or that of `scalar(…)`",
  find: (subject) => conditionHits(subject, typeFault),
};

export const analysisEmptyData: Rule = {
  id: "analysis-errors-on-empty-data",
  reason: "A new revision often has no data yet. A condition that errs on that aborts a good release.",
  remedy: "say what no data means, as in `len(result) > 0 && result[0] < 0.01`, or `default(result, 0)` for Datadog",
  find: (subject) =>
    conditionHits(
      subject,
      (metric, field) =>
        !typeFault(metric, field) &&
        (resultsOf(metric.query)?.none ?? []).some((value) => errorOn(value, metric, field)) &&
        "ends in an error when its query finds no data",
    ),
};

/** A rate needs two samples, and few scrape more often than every 30 seconds. */
const FIRST_DATA_MS = 60_000;

/** The steps that give a metric data. Pods that wait for their weight serve nothing, unless a route is made for them. */
function servingSteps({ settings }: Subject, upTo: number): number[] {
  const hasRoute = settings.steps.some((step) => step.setHeaderRoute || step.setMirrorRoute);
  const serves = !hasRoute && hasWeight(settings, upTo) ? hasWeight : hasNewPods;
  return [...settings.steps.keys()].filter((index) => index <= upTo && serves(settings, index));
}

/** How long the new revision has served when the metric is last measured. */
function ageAtEndMs(subject: Subject, { purpose, stepIndex }: Analysis, metric: Metric): number {
  const { canary, steps } = subject.settings;
  if (purpose === "PrePromotion" || purpose === "PostPromotion") return passingMs(metric);
  // An analysis before there is a new pod is about something else, such as the health of stable.
  if (stepIndex !== undefined && !hasNewPods(subject.settings, stepIndex)) return Infinity;
  const start = stepIndex ?? canary.analysis?.startingStep ?? 0;
  const serving = servingSteps(subject, stepIndex ?? steps.length);
  const [before, during] = [serving.filter((index) => index < start), serving.filter((index) => index >= start)];
  const ownMs = Math.min(passingMs(metric), longestMs(subject, during));
  // An experiment starts pods of its own.
  return purpose === "Experiment" ? ownMs : longestMs(subject, before) + ownMs;
}

function passesOnNothing({ query }: Metric): boolean {
  return (resultsOf(query)?.none ?? []).some((value) => {
    const judged = judgeReading({ kind: "value", value }, query, 0);
    return judged.kind === "verdict" && judged.verdict === "Successful";
  });
}

export const analysisBeforeData: Rule = {
  id: "analysis-passes-without-data",
  reason: "A metric that takes no data for success, and is over before any can arrive, passes every revision.",
  remedy: "give it an initialDelay, or an interval and a count, that last until there is data, and let no data fail it",
  find: (subject) =>
    subject.analyses.flatMap((analysis) =>
      analysis.metrics.flatMap((metric) => {
        if (!metric.source || !isGate(metric) || !passesOnNothing(metric)) return [];
        const ageMs = ageAtEndMs(subject, analysis, metric);
        const message = `metric "${metric.name}" passes when its query finds no data, and can be over when the new revision has served for ${formatDuration(ageMs)}`;
        return ageMs < FIRST_DATA_MS ? { ...metric.source, message } : [];
      }),
    ),
};

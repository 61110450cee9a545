// Keeps a run's status within the size of one object. A verdict rests on the counters and on each metric's last
// measurement's phase and time, so texts and earlier measurements can go without changing any.
import type { AnalysisRun, AnalysisRunStatus, Measurement, MetricResult } from "../resources/analysis.ts";
import { clip, STATUS_BYTES_MAX, storedBytes } from "../support/size.ts";
import { isFinal } from "./assess.ts";

/** For spec and status together. The rest of etcd's 1.5 MiB is left for metadata. */
const RUN_BYTES_MAX = 1280 * 1024;
const EARLIER_TEXT_LENGTH = 256;
/** The last still has room for "Metric Terminated", which `conclude` reads. */
const LAST_TEXT_LENGTHS = [1024, 256, 32];

type Cut = (result: MetricResult) => MetricResult;

export function clipped(measurement: Measurement, lengthMax?: number): Measurement {
  const { value, message, metadata, phase } = measurement;
  // Half of a list or an id is of no use, and a measurement under way needs its metadata to go on.
  const fits = ([, text]: [string, string]): boolean => text.length <= (lengthMax ?? Infinity) || !isFinal(phase);
  return {
    ...measurement,
    ...(metadata && { metadata: Object.fromEntries(Object.entries(metadata).filter(fits)) }),
    ...(value && { value: clip(value, lengthMax) }),
    ...(message && { message: clip(message, lengthMax) }),
  };
}

const shortenEarlier: Cut = (result) => ({
  ...result,
  measurements: result.measurements?.map((one, index, all) =>
    index < all.length - 1 ? clipped(one, EARLIER_TEXT_LENGTH) : one,
  ),
});

function keepLast(count: number): Cut {
  return (result) => ({ ...result, measurements: result.measurements?.slice(-count) });
}

function shortenAll(lengthMax: number): Cut {
  return ({ message, metadata, measurements, ...rest }) => ({
    ...rest,
    ...(message && { message: clip(message, lengthMax) }),
    ...(metadata && {
      metadata: Object.fromEntries(Object.entries(metadata).map(([key, text]) => [key, clip(text, lengthMax)])),
    }),
    measurements: measurements?.map((one) => clipped(one, lengthMax)),
  });
}

/** What a person would miss least comes first. */
function* cutsFor(results: readonly MetricResult[]): Generator<Cut> {
  yield shortenEarlier;
  const longest = results.reduce((most, { measurements = [] }) => Math.max(most, measurements.length), 0);
  for (let count = longest >> 1; count > 0; count >>= 1) yield keepLast(count);
  yield* LAST_TEXT_LENGTHS.map(shortenAll);
}

export function fitted({ spec }: AnalysisRun, status: AnalysisRunStatus): AnalysisRunStatus {
  let { metricResults } = status;
  if (!metricResults) return status;
  const bytesMax = Math.min(STATUS_BYTES_MAX, RUN_BYTES_MAX - storedBytes(spec));
  for (const cut of cutsFor(metricResults)) {
    if (storedBytes(metricResults) <= bytesMax) break;
    metricResults = metricResults.map(cut);
  }
  return { ...status, metricResults };
}

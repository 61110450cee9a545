// Only times, durations, months and weekdays have methods. Those of conditions do the work.
import { callTimeMethod, civilOf, GoDuration, GoTime } from "@rollstate/core/internal";
import { formatInstant, timeText } from "../format/time.ts";
import { Instant, Integer, type IntegerType, type Value } from "../value.ts";
import { define, type Parameter, type TemplateFunction } from "./define.ts";

type Signatures = readonly (readonly [names: string, parameters: readonly Parameter[], integer?: IntegerType])[];

const OF_TIME: Signatures = [
  ["Year Day Hour Minute Second Nanosecond YearDay IsZero UTC Local", []],
  ["Unix UnixMilli UnixMicro UnixNano", [], "int64"],
  ["Before After Equal Compare", ["time"]],
  ["Add Truncate Round", ["duration"]],
  ["AddDate", ["int", "int", "int"]],
];
const OF_DURATION: Signatures = [
  ["Hours Minutes Seconds Milliseconds Microseconds Nanoseconds Abs", [], "int64"],
  ["Truncate Round", ["duration"]],
];

/** A span too long for 64 bits becomes the longest that fits. */
export function between(from: GoTime, to: GoTime): bigint {
  const [ns, most] = [to.ns - from.ns, 2n ** 63n - 1n];
  return ns > most ? most : ns < -most ? -most - 1n : ns;
}

function borrowed(receiver: Instant | GoDuration, name: string, signatures: Signatures): TemplateFunction | undefined {
  const [, fixed, integer] = signatures.find(([names]) => names.split(" ").includes(name)) ?? [];
  if (!fixed) return undefined;
  return {
    fixed,
    rest: undefined,
    call(...given: unknown[]): Value {
      const context = given.pop() as Parameters<typeof callTimeMethod>[3];
      const args = (given as (number | bigint | Instant)[]).map((arg) =>
        typeof arg === "bigint" ? new GoDuration(arg) : arg,
      );
      const result = callTimeMethod(receiver, name, args, context);
      if (typeof result === "bigint") return new Integer(result, integer);
      if (result instanceof GoDuration) return new Integer(result.ns, "time.Duration");
      return result instanceof GoTime ? new Instant(result) : (result as number | boolean);
    },
  };
}

function ofTime(time: Instant, name: string): TemplateFunction | undefined {
  if (name === "Format") return define(["string"], (layout, { budget }) => formatInstant(time, layout, budget));
  if (name === "Month") return define([], () => new Integer(civilOf(time).month, "time.Month"));
  if (name === "Weekday") return define([], () => new Integer(civilOf(time).weekday, "time.Weekday"));
  if (name === "Sub") return define(["time"], (other) => new Integer(between(other, time), "time.Duration"));
  return borrowed(time, name, OF_TIME);
}

export function methodOf(receiver: Value, name: string): TemplateFunction | undefined {
  const isOfTime = receiver instanceof Instant || (receiver instanceof Integer && receiver.type.startsWith("time."));
  if (!isOfTime) return undefined;
  if (name === "String") return define([], ({ budget }) => timeText(receiver, budget) ?? "");
  if (receiver instanceof Instant) return ofTime(receiver, name);
  return receiver.type === "time.Duration" ? borrowed(new GoDuration(receiver.value), name, OF_DURATION) : undefined;
}

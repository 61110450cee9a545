import { type Budget, formatByLayout, GoDuration, GoTime, printGoValue } from "@rollstate/core/internal";
import { Instant, Integer, type Value } from "../value.ts";

const STEPS_PER_LAYOUT_BYTE = 2;
const DAY_NS = 86_400_000_000_000n;

export function formatInstant(time: Instant, layout: string, budget: Budget): string {
  budget.spend(10 + layout.length * STEPS_PER_LAYOUT_BYTE);
  if (time.zoneName === undefined) return formatByLayout(time, layout);
  return layout
    .split("MST")
    .map((part) => formatByLayout(time, part))
    .join(time.zoneName);
}

/** What the method `String` gives, for the types of Go's package time. */
export function timeText(value: Value, budget: Budget): string | undefined {
  if (value instanceof Instant) return formatInstant(value, "2006-01-02 15:04:05.999999999 -0700 MST", budget);
  if (!(value instanceof Integer) || !value.type.startsWith("time.")) return undefined;
  budget.spend(10);
  if (value.type === "time.Duration") return printGoValue(new GoDuration(value.value), budget);
  // The fourth day of 1970 was a Sunday, and each further 31 days lead into the next month.
  if (value.type === "time.Weekday") return formatByLayout(new GoTime((3n + value.value) * DAY_NS), "Monday");
  return formatByLayout(new GoTime((value.value - 1n) * 31n * DAY_NS), "January");
}

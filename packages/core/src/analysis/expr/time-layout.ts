// Go describes a format by writing out one reference time in it: Mon Jan 2 15:04:05 MST 2006.
import { fail } from "./error.ts";
import { Time } from "./value.ts";

export const RFC_3339_NANO = "2006-01-02T15:04:05.999999999Z07:00";
export const NS_PER_MS = 1_000_000n;
const NS_PER_SECOND = 1_000_000_000n;

const MONTHS = "January February March April May June July August September October November December".split(" ");
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const ELEMENT = /(January|Jan|Monday|Mon|MST|2006|_2(?!006)|0[1-6]|15|[1-5]|PM|pm|[-Z]07(?::?00)?|[.,](?:0+|9+)(?!\d))/;

/** A time as a wall clock shows it. */
export interface Civil {
  year: number;
  month: number;
  day: number;
  hour: number;
  minute: number;
  second: number;
  nanosecond: number;
  weekday: number;
  offsetSeconds: number;
}

/** Rounds down, also before the epoch. */
export function floorTo(ns: bigint, unit: bigint): bigint {
  return ns - (((ns % unit) + unit) % unit);
}

export function civilOf({ ns, offsetSeconds }: Time): Civil {
  const whole = floorTo(ns, NS_PER_SECOND);
  const date = new Date(Number(whole / NS_PER_MS) + offsetSeconds * 1000);
  if (Number.isNaN(date.getTime())) fail("the time is out of range");
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
    nanosecond: Number(ns - whole),
    weekday: date.getUTCDay(),
    offsetSeconds,
  };
}

/** Fields that overflow carry over, so that the 32nd of January is in February. */
export function timeOf({ year, month, day, hour, minute, second, nanosecond, offsetSeconds }: Civil): Time {
  const midnightMs = new Date(0).setUTCFullYear(year, month - 1, day);
  if (Number.isNaN(midnightMs)) fail("the time is out of range");
  const seconds = midnightMs / 1000 + hour * 3600 + minute * 60 + second - offsetSeconds;
  return new Time(BigInt(seconds) * NS_PER_SECOND + BigInt(nanosecond), offsetSeconds);
}

interface Element {
  /** A regular expression without groups. */
  readonly pattern: string;
  format(civil: Civil): string;
  read(text: string, civil: Civil & { afternoon?: boolean; zoned?: boolean }): void;
}

function pad(value: number, width: number, fill = "0"): string {
  return String(value).padStart(width, fill);
}

function numeric(field: keyof Civil, width: number, pattern = width > 1 ? `\\d{${width}}` : "\\d\\d?"): Element {
  return {
    pattern,
    format: (civil) => pad(civil[field], width),
    read: (text, civil) => Object.assign(civil, { [field]: Number(text) }),
  };
}

function named(field: "month" | "weekday", length?: number): Element {
  const [names, first] = field === "month" ? [MONTHS, 1] : [WEEKDAYS, 0];
  const written = names.map((name) => name.slice(0, length));
  return {
    pattern: written.flatMap((name) => [name, name.toLowerCase(), name.toUpperCase()]).join("|"),
    format: (civil) => written[civil[field] - first] ?? "",
    read: (text, civil) =>
      Object.assign(civil, { [field]: written.findIndex((name) => name.toLowerCase() === text.toLowerCase()) + first }),
  };
}

function secondsOf(offset: string): number {
  const [hours = "0", minutes = "0", seconds = "0"] = offset.match(/\d\d/g) ?? [];
  return (offset.includes("-") ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

function zone(layout: string): Element {
  return {
    pattern: `[-+]${layout.slice(1).replace(/\d/g, "\\d")}${layout.startsWith("Z") ? "|Z" : ""}`,
    format({ offsetSeconds }) {
      if (offsetSeconds === 0 && layout.startsWith("Z")) return "Z";
      const minutes = Math.floor(Math.abs(offsetSeconds) / 60);
      const tail = layout.slice(3).replace("00", pad(minutes % 60, 2));
      return `${offsetSeconds < 0 ? "-" : "+"}${pad(Math.floor(minutes / 60), 2)}${tail}`;
    },
    read: (text, civil) => Object.assign(civil, { offsetSeconds: secondsOf(text), zoned: true }),
  };
}

/** Zeros ask for just so many digits; nines for as few as it takes. */
function fraction(layout: string): Element {
  const fixed = layout.endsWith("0");
  return {
    pattern: fixed ? `[.,]\\d{${layout.length - 1}}` : "(?:[.,]\\d+)?",
    format({ nanosecond }) {
      const text = `${layout[0]}${pad(nanosecond, 9)}`.slice(0, layout.length);
      return fixed ? text : text.replace(/[.,]?0*$/, "");
    },
    read: (text, civil) => Object.assign(civil, { nanosecond: Number(text.slice(1, 10).padEnd(9, "0")) }),
  };
}

function halfOfDay(morning: string, afternoon: string): Element {
  return {
    pattern: `${morning}|${afternoon}`,
    format: ({ hour }) => (hour < 12 ? morning : afternoon),
    read: (text, civil) => Object.assign(civil, { afternoon: text === afternoon }),
  };
}

const ELEMENTS: Readonly<Record<string, Element>> = {
  "2006": numeric("year", 4),
  "06": {
    pattern: "\\d\\d",
    format: ({ year }) => pad(year % 100, 2),
    read: (text, civil) => Object.assign(civil, { year: Number(text) + (Number(text) < 69 ? 2000 : 1900) }),
  },
  January: named("month"),
  Jan: named("month", 3),
  "01": numeric("month", 2),
  "1": numeric("month", 1),
  Monday: named("weekday"),
  Mon: named("weekday", 3),
  "02": numeric("day", 2),
  "2": numeric("day", 1),
  _2: { ...numeric("day", 2, " ?\\d\\d?"), format: ({ day }) => pad(day, 2, " ") },
  "15": numeric("hour", 2, "\\d\\d?"),
  "03": { ...numeric("hour", 2), format: ({ hour }) => pad(hour % 12 || 12, 2) },
  "3": { ...numeric("hour", 1), format: ({ hour }) => String(hour % 12 || 12) },
  "04": numeric("minute", 2),
  "4": numeric("minute", 1),
  "05": numeric("second", 2),
  "5": numeric("second", 1),
  PM: halfOfDay("AM", "PM"),
  pm: halfOfDay("am", "pm"),
  // An abbreviation names no offset for certain, so it leaves the time in the zone that it is read in.
  MST: {
    pattern: "[A-Z]{3,5}",
    format: (civil) => (civil.offsetSeconds === 0 ? "UTC" : zone("-0700").format(civil)),
    read: (text, civil) => Object.assign(civil, text === "UTC" && { zoned: true }),
  },
};

function elementOf(layout: string): Element {
  return ELEMENTS[layout] ?? (/^[.,]/.test(layout) ? fraction(layout) : zone(layout));
}

export function formatByLayout(time: Time, layout: string): string {
  const civil = civilOf(time);
  return layout.replace(new RegExp(ELEMENT, "g"), (element) => elementOf(element).format(civil));
}

/** Undefined for an unknown zone. */
export function offsetIn(timeZone: string, { ns }: Time): number | undefined {
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
    return secondsOf(
      format.formatToParts(Number(ns / NS_PER_MS)).find(({ type }) => type === "timeZoneName")?.value ?? "",
    );
  } catch {
    return undefined;
  }
}

function inZone(civil: Civil, timeZone: string): Time {
  const near = (time: Time): Time =>
    timeOf({ ...civil, offsetSeconds: offsetIn(timeZone, time) ?? fail(`unknown time zone ${timeZone}`) });
  // The offset depends on the instant, which depends on the offset. A second look settles it.
  return near(near(timeOf(civil)));
}

/** Undefined if the text does not fit the layout, or names a day or an hour that does not exist. */
export function parseByLayout(text: string, layout: string, timeZone?: string): Time | undefined {
  const civil: Parameters<Element["read"]>[1] = { ...civilOf(new Time(0n)), year: 0 };
  // Seconds may have a fraction although the layout shows none.
  const parts = layout
    .split(ELEMENT)
    .flatMap((part, index, all) =>
      index % 2 === 1 && /^0?5$/.test(part) && !(all[index + 1] === "" && /^[.,]/.test(all[index + 2] ?? ""))
        ? [part, "", ".9"]
        : [part],
    );
  let rest = text;
  for (const [index, part] of parts.entries()) {
    const element = index % 2 === 1 ? elementOf(part) : undefined;
    const taken = element ? new RegExp(`^(?:${element.pattern})`).exec(rest)?.[0] : part;
    if (taken === undefined || !rest.startsWith(taken)) return undefined;
    element?.read(taken, civil);
    rest = rest.slice(taken.length);
  }
  if (civil.afternoon !== undefined && civil.hour <= 12) civil.hour = (civil.hour % 12) + (civil.afternoon ? 12 : 0);
  const again = civilOf(timeOf(civil));
  const exists = (["month", "day", "hour", "minute", "second"] as const).every(
    (field) => again[field] === civil[field],
  );
  if (rest !== "" || !exists) return undefined;
  return timeZone && !civil.zoned ? inZone(civil, timeZone) : timeOf(civil);
}

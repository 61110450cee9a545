import { pino } from "pino";

type Write = (fields: object, message: string) => void;

/** What the adapter needs of a logger. A pino logger is one. */
export interface Log {
  readonly debug: Write;
  readonly info: Write;
  readonly warn: Write;
  readonly error: Write;
}

/** As `time="…" level=info msg="…"`, which is what Argo Rollouts calls text. */
export function asText(line: string): string {
  const { time, level, msg, ...fields } = JSON.parse(line) as Record<string, unknown>;
  const pairs = Object.entries({ time, level: level === "warn" ? "warning" : level, msg, ...fields });
  const shown = (value: unknown): string => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return /^[\w./@^+-]+$/.test(text) ? text : JSON.stringify(text);
  };
  return `${pairs.map(([key, value]) => `${key}=${shown(value)}`).join(" ")}\n`;
}

/** Lines on standard output. */
export function createLog(level: keyof Log | "silent" = "info", format: "json" | "text" = "json"): Log {
  const formatters = { level: (label: string) => ({ level: label }) };
  const hooks = format === "text" ? { streamWrite: asText } : {};
  return pino({ level, base: undefined, timestamp: pino.stdTimeFunctions.isoTime, formatters, hooks });
}

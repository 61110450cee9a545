// From what a provider found to what the core is told: short, and with no secret in it.
import { type Conditions, judgeReading, MASK, type Measure, parseJson, type Reading } from "@rollstate/core/internal";
import { redacted } from "../calls/redact.ts";
import { type Secrecy, WITHHELD } from "../calls/secrecy.ts";

/** More than status shows. */
const TEXT_LENGTH_MAX = 8192;
const METADATA_LENGTH_MAX = 16_384;

type Judged = ReturnType<typeof judgeReading>;

/** A copy, as a slice would keep the whole text alive. */
export function shortened(text: string): string {
  return text.length > TEXT_LENGTH_MAX ? Buffer.from(text.slice(0, TEXT_LENGTH_MAX)).toString() : text;
}

function short({ shown, message, ...rest }: Judged): Reading {
  if (rest.kind === "error") return { kind: "error", message: shortened(message ?? "") };
  return { ...rest, ...(shown && { shown: shortened(shown) }), ...(message && { message: shortened(message) }) };
}

/** The names and quoted texts of the conditions. Whoever reads status can read those in the spec. */
function wordsOf({ successCondition = "", failureCondition = "" }: Conditions): Set<string> {
  const source = `${successCondition}\n${failureCondition}`;
  const quoted = Array.from(
    source.matchAll(/"([^"\n]*)"|'([^'\n]*)'/g),
    ([, double, single]) => double ?? single ?? "",
  );
  return new Set(["", ...quoted, ...(source.match(/\w+/g) ?? [])]);
}

function placeOf(message: string | undefined): string {
  return /\(\d+:\d+\)$/.exec(message ?? "")?.[0] ?? "";
}

/**
 * A value is the core's to judge. But one that is long would weigh on every pass, and masking would change it, so those
 * are judged here, by the core's own function. `revealed` is the action with its secrets filled in.
 */
export function reported(
  reading: Reading,
  { action, revealed, secrecy, nowMs }: { action: Measure; revealed: Measure; secrecy: Secrecy; nowMs: number },
): Reading {
  if (reading.kind === "error") return short({ kind: "error", message: secrecy.message(reading.message) });
  if (reading.kind === "running") return { ...reading, message: shortened(secrecy.text(reading.message)) };
  if (reading.kind === "verdict") {
    const { shown, message } = reading;
    return short({ ...reading, shown: shown && secrecy.text(shown), message: message && secrecy.text(message) });
  }
  const show = (value: unknown, provider?: string): string | undefined =>
    judgeReading({ kind: "value", value }, { provider }, nowMs).shown;
  const whole = show(reading.value);
  const words = wordsOf(action);
  const clean = secrecy.isNeeded ? redacted(reading.value, secrecy, (text) => words.has(text)) : reading.value;
  const shown = secrecy.isNeeded ? show(clean) : whole;
  const hasSecretCondition = action.secrets.some(({ path }) => path[0] !== "config");
  const isPlain = shown === whole && !hasSecretCondition;
  if (isPlain && whole !== undefined && whole.length <= TEXT_LENGTH_MAX) return reading;

  const judged = judgeReading(reading, revealed, nowMs);
  if (isPlain) return short(judged);
  if (judged.kind === "verdict") return short({ ...judged, shown: show(clean, action.provider) ?? MASK });
  if (hasSecretCondition) return { kind: "error", message: `a condition failed, and its error is ${WITHHELD}` };
  // An error may quote the value. One that the clean value gives in the same place cannot.
  const place = placeOf(judged.message);
  const { message } = judgeReading({ kind: "value", value: clean }, action, nowMs);
  const fallback = `a condition failed, and its error is ${WITHHELD} ${place}`.trim();
  return short({ kind: "error", message: message && placeOf(message) === place ? message : fallback });
}

/** An id, a number, or a list of them in JSON may pass. Tags and paths are words with a few more separators. */
function cleanMetadata(text: string, secrecy: Secrecy): string {
  const isName = (name: string): boolean => secrecy.isHarmlessWord(name.replace(/[/:,]/g, "."));
  if (!secrecy.isNeeded || secrecy.isClean(text) || isName(text)) return text;
  const json = parseJson(text);
  return Array.isArray(json) ? JSON.stringify(redacted(json, secrecy, isName)) : MASK;
}

/** It replaces the reading's own. */
export function reportedMetadata(reading: Reading, secrecy: Secrecy): Pick<Reading, "metadata"> {
  if (!reading.metadata) return {};
  const entries = Object.entries(reading.metadata).filter(([, text]) => text.length <= METADATA_LENGTH_MAX);
  return { metadata: Object.fromEntries(entries.map(([key, text]) => [key, cleanMetadata(text, secrecy)])) };
}

import { judgeReading, MASK, type Measure, type Reading } from "@rollstate/core/internal";
import { formEncode } from "./fields.ts";

/** The ways in which a server, or an error about a request, is likely to repeat a secret. */
function spellings(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return [
    secret,
    JSON.stringify(secret).slice(1, -1),
    formEncode(secret),
    // As a URL's host name.
    secret.toLowerCase(),
    encodeURIComponent(bytes.toString()),
    encodeURI(bytes.toString()),
    bytes.toString("base64"),
  ];
}

function maskerOf(secrets: Iterable<string>): (text: string) => string {
  const alternatives = [...secrets]
    .flatMap((secret) => (secret.trim() ? [...spellings(secret), ...spellings(secret.trim())] : []))
    // The longest first, so that a secret which starts with another is masked whole.
    .sort((a, b) => b.length - a.length);
  return (text) => alternatives.reduce((masked, secret) => masked.replaceAll(secret, MASK), text);
}

/**
 * The reading with no secret in it. A value is the core's to judge, but masking would change it. So a value that holds
 * a secret, or whose conditions do, is judged here, by the core's own function. `revealed` has its secrets filled in.
 */
export function concealed(reading: Reading, revealed: Measure, secrets: ReadonlySet<string>, nowMs: number): Reading {
  if (secrets.size === 0) return reading;
  const mask = maskerOf(secrets);
  const secretCondition = revealed.secrets.some(({ path }) => path[0] !== "config");
  const judged = judgeReading(reading, revealed, nowMs);
  const shown = judged.shown && mask(judged.shown);
  if (reading.kind === "value" && !secretCondition && shown === judged.shown) return reading;
  if (judged.kind === "verdict") {
    const { verdict, message } = judged;
    return { kind: "verdict", verdict, ...(shown && { shown }), ...(message && { message: mask(message) }) };
  }
  // The interpreter's error may quote a piece of a secret, which no mask would find.
  const message =
    reading.kind === "value" ? "a condition failed on a secret, so its error is withheld" : judged.message;
  return { kind: "error", message: mask(message) };
}

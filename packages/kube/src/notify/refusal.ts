import { OwnError } from "../calls/own-error.ts";
import type { Secrecy } from "../calls/secrecy.ts";

/** A server's refusal of a message. Its text is safe to show. */
export class Refusal extends OwnError {
  constructor(
    message: string,
    readonly isTransient: boolean,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

const PHRASE = /^[\w .,:'-]{1,200}$/;

/**
 * `what`, with the server's reason if that is safe. Most messages involve a credential, yet `channel_not_found` is what
 * a user needs to know. So a short phrase is shown, if it shares no run of characters with any secret.
 */
export function withReason(what: string, reason: unknown, secrecy: Secrecy): string {
  const whole = typeof reason === "string" ? reason.trim().slice(0, 1000) : "";
  const [phrase = ""] = whole
    .split(": ", 2)
    .join(": ")
    .split(/[;\r\n]/);
  // The cut may fall within a secret, so what follows it is searched too.
  const searched = whole.replace(/\W/g, "").slice(0, phrase.replace(/\W/g, "").length + 8);
  return PHRASE.test(phrase) && secrecy.isHarmlessWord(searched) ? `${what}: ${phrase}` : what;
}

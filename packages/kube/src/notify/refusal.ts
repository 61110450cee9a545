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
  const phrase = typeof reason === "string" ? reason.trim().split(": ", 2).join(": ") : "";
  const isSafe = PHRASE.test(phrase) && secrecy.isHarmlessWord(phrase.replace(/\W/g, ""));
  return isSafe ? `${what}: ${phrase}` : what;
}

// One attempt to send one notification, under the limits of all that reaches outside the cluster.
import { createHash } from "node:crypto";
import type { Content, Service, Thread } from "@rollstate/notify";
import { HostNotAllowed } from "../calls/http.ts";
import { lookupFor } from "../calls/lookup.ts";
import { type OutsideOptions, Trip } from "../calls/outside.ts";
import { sharesByNamespace } from "../calls/shares.ts";
import { Refusal } from "./refusal.ts";
import { SEND_TIMEOUT_MS, sendHttp } from "./send-http.ts";
import { sendMail } from "./send-mail.ts";

export interface Outgoing {
  readonly service: Service;
  readonly recipient: string;
  readonly content: Content;
  /** Of the configuration, whose share of the controller this takes. */
  readonly namespace: string;
  /** The values of the configuration's Secret. */
  readonly secrets: readonly string[];
}

export type SendResult =
  | { readonly kind: "sent" }
  | {
      readonly kind: "failed";
      /** Holds no secret. */
      readonly message: string;
      /** Whether another attempt could succeed. */
      readonly isTransient: boolean;
      /** How long the server has asked to wait. */
      readonly retryAfterMs?: number | undefined;
    };

export interface Sender {
  /** Never rejects. */
  send(outgoing: Outgoing, signal: AbortSignal): Promise<SendResult>;
}

const THREADS_MAX = 10_000;
const THREAD_LENGTH_MAX = 256;

/** Each part of a URL can be a token, and a server may repeat it alone. */
function withParts(credential: string): string[] {
  if (!/^https?:/i.test(credential) || !URL.canParse(credential)) return [credential];
  const { pathname, searchParams } = new URL(credential);
  return [credential, ...[...pathname.split("/"), ...searchParams.values()].filter(({ length }) => length >= 4)];
}

export function createSender({ allowedHosts }: Pick<OutsideOptions, "allowedHosts">): Sender {
  const shareOf = sharesByNamespace();
  /** The least recently used comes first. */
  const threads = new Map<string, Thread>();

  function remember(key: string, thread: Thread): void {
    threads.delete(key);
    if (thread.channel.length + thread.id.length <= THREAD_LENGTH_MAX) threads.set(key, thread);
    if (threads.size > THREADS_MAX) threads.delete(threads.keys().next().value ?? "");
  }

  async function send(outgoing: Outgoing, cancelled: AbortSignal): Promise<SendResult> {
    const { service, recipient, content, namespace, secrets } = outgoing;
    const problem = service.problemWith(recipient);
    if (problem) return { kind: "failed", message: problem, isTransient: false };
    const trip = new Trip({ allowedHosts, readSecret: async () => undefined }, namespace, shareOf(namespace));
    const { secrecy } = trip;
    for (const secret of [...secrets, ...service.credentials()].flatMap(withParts)) secrecy.conceal(secret);
    const group = service.groupOf(content);
    // The namespace keeps one tenant from answering or replacing another's messages.
    const key =
      group &&
      createHash("sha256")
        .update(JSON.stringify([namespace, service.name, recipient, group]))
        .digest("base64");
    try {
      await trip.run(SEND_TIMEOUT_MS, cancelled, async (reach) => {
        const known = key ? threads.get(key) : undefined;
        for (const sending of service.sendings(content, recipient, known)) {
          const { signal } = reach;
          if (sending.kind === "mail")
            return sendMail(sending, { allowedHosts, signal, lookup: lookupFor(namespace, signal), secrecy });
          const started = await sendHttp(sending, service, reach, secrecy);
          const thread = known ?? started;
          if (key && thread) remember(key, thread);
        }
      });
      return { kind: "sent" };
    } catch (error) {
      const { isTransient = !(error instanceof HostNotAllowed), retryAfterMs } = error instanceof Refusal ? error : {};
      return { kind: "failed", message: secrecy.message(error), isTransient, retryAfterMs };
    }
  }

  return { send };
}

// One attempt at one message: read the Secret, render, send. Each recipient has its own line, so none waits for another.
import {
  type Composed,
  type Configuration,
  compose,
  type KeyProblem,
  type Message,
  needsSecret,
  type Retry,
  SECRET_NAME,
  type Secrets,
  secretKeysOf,
  serviceProblems,
} from "@rollstate/notify";
import pLimit, { type LimitFunction } from "p-limit";
import { type OutsideOptions, Trip } from "../calls/outside.ts";
import { sharesByNamespace } from "../calls/shares.ts";
import { messageOf } from "../support/errors.ts";
import { createSender, type SendResult } from "./sender.ts";

/** To one recipient, about different objects. */
const SENDS_AT_ONCE = 4;
const PREPARE_TIMEOUT_MS = 60_000;

export type Attempt = SendResult & {
  /** What the service's options say of trying again. */
  readonly retry?: Retry | undefined;
  readonly seconds: number;
};

export interface Courier {
  /** Never rejects. Gives nothing if `isWanted` no longer holds when its turn comes. */
  deliver(message: Message, isWanted: () => boolean, signal: AbortSignal): Promise<Attempt | undefined>;
  /** What is wrong with a configuration's services, given its Secret. */
  inspect(configuration: Configuration, signal: AbortSignal): Promise<KeyProblem[]>;
}

export function createCourier(outside: OutsideOptions): Courier {
  const sender = createSender(outside);
  const shareOf = sharesByNamespace();
  const lines = new Map<string, { readonly limit: LimitFunction; users: number }>();

  /** A configuration gets the Secret of its own namespace, and `work` counts against that namespace's share. */
  function withSecret<T>(namespace: string, isNeeded: boolean, signal: AbortSignal, work: (secrets: Secrets) => T) {
    const share = shareOf(namespace);
    const trip = new Trip(outside, namespace, share);
    return trip.run(PREPARE_TIMEOUT_MS, signal, async () => {
      const secrets = isNeeded ? await trip.readSecret(namespace, SECRET_NAME) : undefined;
      await share.turn();
      return work(secrets ?? {});
    });
  }

  async function attempt(message: Message, signal: AbortSignal): Promise<SendResult & Pick<Attempt, "retry">> {
    const { route } = message;
    const { namespace } = route.configuration;
    let composed: Composed;
    let isTransient = true;
    try {
      composed = await withSecret(namespace, needsSecret(route), signal, (secrets) => {
        isTransient = false;
        return compose(message, secrets, Date.now());
      });
    } catch (error) {
      return { kind: "failed", message: messageOf(error), isTransient };
    }
    const result = await sender.send({ ...composed, recipient: route.recipient, namespace }, signal);
    return { ...result, retry: composed.service.retry };
  }

  return {
    deliver(message, isWanted, signal) {
      const line = lines.get(message.destination) ?? { limit: pLimit(SENDS_AT_ONCE), users: 0 };
      lines.set(message.destination, line);
      line.users++;
      return line.limit(async () => {
        const startedMs = performance.now();
        const result = isWanted() ? await attempt(message, signal) : undefined;
        if (--line.users === 0) lines.delete(message.destination);
        return result && { ...result, seconds: (performance.now() - startedMs) / 1000 };
      });
    },
    inspect(configuration, signal) {
      const wanted = [...configuration.services.values()].flatMap((entry) =>
        secretKeysOf(entry).map((name) => ({ key: entry.key, name })),
      );
      return withSecret(configuration.namespace, wanted.length > 0, signal, (secrets) => {
        // The name is left out, as it may be part of a password that is spelt out.
        const lacking = new Set(wanted.flatMap(({ key, name }) => (Object.hasOwn(secrets, name) ? [] : key)));
        const message = `it has a $key that the Secret ${SECRET_NAME} lacks, which is left as it is`;
        return [...[...lacking].map((key) => ({ key, message })), ...serviceProblems(configuration, secrets)];
      }).catch((error) => (signal.aborted ? [] : [{ key: SECRET_NAME, message: messageOf(error) }]));
    },
  };
}

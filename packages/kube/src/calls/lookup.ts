// Node resolves two names at a time in the whole process, and cannot cancel either. A tenant whose name server hangs
// would hold both turns, so each namespace gets one.
import dns from "node:dns";
import type { LookupFunction } from "node:net";
import pLimit, { type LimitFunction } from "p-limit";

const lines = new Map<string, LimitFunction>();

/** Resolves names for one namespace, one after the other. One that is no longer wanted by its turn is skipped. */
export function lookupFor(namespace: string, signal: AbortSignal): LookupFunction {
  const line = lines.get(namespace) ?? pLimit(1);
  lines.set(namespace, line);
  return (hostname, options, answer) => {
    const resolve = (done: () => void): void =>
      dns.lookup(hostname, options, (...result) => {
        done();
        answer(...result);
      });
    line(() => (signal.aborted ? undefined : new Promise<void>(resolve))).catch((error) => answer(error, []));
  };
}

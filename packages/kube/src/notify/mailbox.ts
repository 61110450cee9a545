import type { ActionEvent } from "@rollstate/core";
import { keyOf, messageOf, refOf } from "@rollstate/core/internal";
import { LETTER_AGE_MAX_MS, type LookOptions, type Message, Outbox, type Sight } from "@rollstate/notify";
import type { Around } from "../api/execute.ts";
import { pause } from "../support/pause.ts";
import type { Attempt, Courier } from "./courier.ts";
import { Ledger, type LedgerOptions } from "./ledger.ts";

const RETRY = { retriesMax: Number.POSITIVE_INFINITY, waitMinMs: 1000, waitMaxMs: 5 * 60_000 };
const RETRY_AFTER_MS_MAX = 15 * 60_000;
/** How often a condition that reads the clock is evaluated. */
const CLOCK_MS = 60_000;

export interface MailboxOptions extends Omit<LedgerOptions, "onFailure"> {
  readonly courier: Courier;
  /** Aborted at a shutdown, after which no message is tried again. */
  readonly closing: AbortSignal;
  maySend(): boolean;
  mayRetry(): boolean;
  /** Runs a save that nothing waits for. */
  inBackground(save: () => Promise<void>): void;
  /** Asks for a pass. */
  wake(): void;
  record(event: ActionEvent): void;
  onAttempt(message: Message, attempt: Attempt): void;
  /** It has nothing left to send, to store or to remember, and may be dropped. */
  onEmpty(): void;
}

/** Carries out one object's Outbox: stores it around each write, and sends to each recipient in order. */
export class Mailbox {
  readonly ledger: Ledger;
  private readonly outbox: Outbox;
  /** By destination. */
  private readonly lanes = new Map<string, Promise<void>>();
  private isSaveDue = false;
  private isInPass = false;
  private clock: NodeJS.Timeout | undefined;

  constructor(private readonly options: MailboxOptions) {
    this.outbox = new Outbox(options.current(), ({ route }, why) => this.complain(`gave up sending ${route}: ${why}`));
    this.ledger = new Ledger(this.outbox, {
      ...options,
      // A timer may fire a little early.
      onFailure: (retryMs) => setTimeout(() => this.saveSoon(), retryMs + 2).unref(),
    });
  }

  /** At the start of a pass. */
  look(sight: Sight, options: LookOptions): void {
    this.isInPass = true;
    this.ledger.restart();
    this.guarded(() => this.outbox.look(sight, options));
    clearTimeout(this.clock);
    if (sight.routes.some(({ condition }) => condition.readsClock))
      this.clock = setTimeout(this.options.wake, CLOCK_MS).unref();
    this.carryOn();
  }

  /** Makes a write of a pass, once all that it could hide or cause is stored. */
  readonly around: Around = (action, send) => {
    const { outbox, ledger } = this;
    return ledger.inTurn(async () => {
      this.guarded(() => outbox.announce(action, this.options.current()));
      await ledger.save();
      // The Lease may have run out meanwhile.
      const result = this.options.mayWrite() ? await send(ledger.rebased(action)) : undefined;
      // One that is stale or refused may have been made all the same, by an earlier try whose answer was lost.
      if (!result || result.outcome.kind === "applied") outbox.written(result !== undefined);
      this.carryOn();
      return result;
    });
  };

  endPass(): void {
    this.isInPass = false;
    this.saveSoon();
  }

  /** Resolves when nothing is being sent, and all is stored that can be. */
  async flush(): Promise<void> {
    while (this.lanes.size > 0) await Promise.all(this.lanes.values());
    await this.save();
  }

  /** A bug in here must not stop an update, and least of all an abort. */
  private guarded(work: () => void): void {
    const { log, current } = this.options;
    try {
      work();
    } catch (error) {
      log.error({ subject: keyOf(refOf(current())) }, `cannot work out its notifications: ${messageOf(error)}`);
    }
  }

  private async save(): Promise<void> {
    const { outbox, ledger, options } = this;
    await ledger.inTurn(async () => {
      await ledger.save();
      const isIdle = !this.isInPass && this.lanes.size === 0;
      if (isIdle && outbox.isEmpty && !outbox.unsaved(options.current())) options.onEmpty();
    });
  }

  /** After this turn of the event loop, as the pass's next write may store the same on its way. */
  private saveSoon(): void {
    if (this.isSaveDue) return;
    this.isSaveDue = true;
    setImmediate(this.options.inBackground, () => {
      this.isSaveDue = false;
      return this.save();
    });
  }

  private carryOn(): void {
    this.saveSoon();
    for (const { destination } of this.outbox.messages()) {
      if (this.lanes.has(destination)) continue;
      this.lanes.set(
        destination,
        Promise.resolve().then(() => this.drain(destination)),
      );
    }
  }

  private async drain(destination: string): Promise<void> {
    const { courier, signal, closing, maySend, onAttempt } = this.options;
    const next = (): Message | undefined => this.outbox.messages().find((each) => each.destination === destination);
    let failures = 0;
    for (let message = next(); message && maySend(); message = next()) {
      const { letter } = message;
      const attempt = await courier.deliver(message, () => maySend() && next()?.letter === letter, signal);
      if (!attempt || (attempt.kind === "failed" && signal.aborted)) continue;
      onAttempt(message, attempt);
      const waitMs = this.conclude(message, attempt, ++failures);
      if (waitMs === undefined) {
        failures = 0;
        // Before the next one, so that a death repeats only the one that was being sent.
        await this.save();
        continue;
      }
      await pause(waitMs, closing);
      if (closing.aborted) break;
    }
    this.lanes.delete(destination);
    this.saveSoon();
  }

  /** Gives the time until the next attempt, if there is to be one. */
  private conclude({ letter, route }: Message, attempt: Attempt, count: number): number | undefined {
    const { log, current } = this.options;
    const { trigger, service, recipient } = route;
    if (attempt.kind === "sent") {
      log.info({ subject: keyOf(refOf(current())), trigger, service, recipient }, "sent a notification");
      this.outbox.sent(letter, Date.now());
      return undefined;
    }
    const { retriesMax, waitMinMs, waitMaxMs } = attempt.retry ?? RETRY;
    const what = `${trigger} to ${service}${recipient && `:${recipient}`}`;
    const isOld = Date.now() > letter.at * 1000 + LETTER_AGE_MAX_MS;
    if (!attempt.isTransient || count > retriesMax || isOld || !this.options.mayRetry()) {
      this.outbox.abandon(letter);
      this.complain(`gave up sending ${what}: ${attempt.message}`);
      return undefined;
    }
    if (count === 1) this.complain(`could not send ${what}, and will try again: ${attempt.message}`);
    // Jitter keeps many Rollouts' messages from returning to a recovered server all at once.
    const backOffMs = Math.min(waitMinMs * 2 ** (count - 1) * (1 + Math.random() / 4), waitMaxMs);
    return Math.min(Math.max(backOffMs, attempt.retryAfterMs ?? 0, 100), RETRY_AFTER_MS_MAX);
  }

  private complain(message: string): void {
    const { log, current, record } = this.options;
    log.warn({ subject: keyOf(refOf(current())) }, message);
    record({ type: "Warning", reason: "NotificationFailed", message });
  }
}

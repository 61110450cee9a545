import { Pacer } from "../support/pacer.ts";
import { Pool } from "./pool.ts";

/** Longer waits are cut to this, which `setTimeout` can hold and which bounds the harm of a clock that jumps. */
const DELAY_MS_MAX = 15 * 60_000;
/** Of routine news. Each pod that starts is news several times over, and a busy controller takes it all in one pass. */
const NEWS_PACE = { burst: 200, gapMs: 40, waitMsMax: 1000 };

export interface QueueOptions<Key> {
  /** Must not reject. It resolves with the milliseconds until its key is due again, if it is. */
  work(key: Key): Promise<number | undefined>;
  readonly concurrency: number;
  namespaceOf(key: Key): string;
  isUrgent(key: Key): boolean;
}

/**
 * Runs `work` for each key that is added, and never twice at once for one key. A key that is added while it runs, runs
 * again. Urgent keys have workers of their own, so they wait for no routine work and cannot starve it either.
 */
export class Queue<Key> {
  private readonly urgent: Pool<Key>;
  private readonly routine: Pool<Key>;
  private readonly running = new Set<Key>();
  private readonly runs = new Set<Promise<void>>();
  /** With whether it is urgent. */
  private readonly again = new Map<Key, boolean>();
  private readonly timers = new Map<Key, NodeJS.Timeout>();
  /** Keys with news that waits for more. */
  private readonly gathering = new Map<Key, NodeJS.Timeout>();
  private readonly news = new Pacer(NEWS_PACE);
  private scheduled = false;
  private stopped = false;

  constructor(private readonly options: QueueOptions<Key>) {
    this.urgent = new Pool(this.start, options.concurrency, this.schedule);
    this.routine = new Pool(this.start, options.concurrency, this.schedule);
  }

  get depth(): number {
    return this.urgent.depth + this.routine.depth + this.gathering.size;
  }

  /** Cuts any wait short. */
  add(key: Key, urgent = this.options.isUrgent(key)): void {
    if (this.stopped) return;
    for (const waits of [this.timers, this.gathering]) {
      clearTimeout(waits.get(key));
      waits.delete(key);
    }
    if (this.running.has(key)) this.again.set(key, this.again.get(key) || urgent);
    else if (!this.urgent.has(key)) {
      if (urgent) this.routine.delete(key);
      (urgent ? this.urgent : this.routine).add(key, this.options.namespaceOf(key));
      this.schedule();
    }
  }

  /** Adds a key whose input has changed: at once, unless the news is routine and there has been a lot of it. */
  tell(key: Key, urgent = this.options.isUrgent(key)): void {
    const isDue = this.running.has(key) || this.routine.has(key) || this.urgent.has(key);
    if (!urgent && this.gathering.has(key)) return;
    const waitMs = urgent || isDue || this.stopped ? 0 : this.news.take();
    if (waitMs === 0) this.add(key, urgent);
    else
      this.gathering.set(
        key,
        setTimeout(() => this.add(key), waitMs),
      );
  }

  /** Starts nothing more, and resolves when what runs has ended. */
  async stop(): Promise<void> {
    this.stopped = true;
    for (const timer of [...this.timers.values(), ...this.gathering.values()]) clearTimeout(timer);
    await Promise.all(this.runs);
  }

  /** Waits for the event loop's next turn, so that changes which arrive together share a pass and I/O never starves. */
  private readonly schedule = (): void => {
    if (this.scheduled || this.depth === this.gathering.size) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      if (this.stopped) return;
      this.urgent.fill();
      this.routine.fill();
    });
  };

  private readonly start = async (key: Key): Promise<void> => {
    const run = this.run(key);
    this.runs.add(run);
    await run;
    this.runs.delete(run);
  };

  private async run(key: Key): Promise<void> {
    this.running.add(key);
    const delayMs = await this.options.work(key);
    const urgent = this.again.get(key);
    this.running.delete(key);
    if (this.again.delete(key)) this.tell(key, urgent);
    else if (delayMs !== undefined && !this.stopped) {
      const timer = setTimeout(() => this.add(key), Math.max(1, Math.min(delayMs, DELAY_MS_MAX)));
      this.timers.set(key, timer);
    }
  }
}

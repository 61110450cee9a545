export interface Pace {
  readonly burst: number;
  readonly gapMs: number;
  /** Turns that would wait longer go after this long, and are not owed later. */
  readonly waitMsMax?: number;
}

/** Lets a burst through at once, and after it one each `gapMs`. Unused turns add up to a burst again. */
export class Pacer {
  private nextMs = Number.NEGATIVE_INFINITY;

  constructor(private readonly pace: Pace) {}

  /** How many turns could be taken now without a wait. */
  get turnsLeft(): number {
    const { burst, gapMs } = this.pace;
    return Math.min(burst, (performance.now() - this.nextMs) / gapMs);
  }

  /** Takes a turn, and gives the milliseconds to wait for it. */
  take(): number {
    const { burst, gapMs, waitMsMax = Number.POSITIVE_INFINITY } = this.pace;
    const nowMs = performance.now();
    this.nextMs = Math.min(Math.max(this.nextMs, nowMs - burst * gapMs) + gapMs, nowMs + waitMsMax);
    return Math.max(0, this.nextMs - nowMs);
  }
}

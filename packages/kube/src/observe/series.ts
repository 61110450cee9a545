// The series that each object has. prom-client would hold all of them as objects and as text at once, and hold the
// event loop for seconds at 10,000 Rollouts, so these are written out as they are sent.

export type Labels = Readonly<Record<string, string>>;

const BUCKETS = [0.01, 0.15, 0.25, 0.5, 1];
const ESCAPES: Labels = { "\\": "\\\\", '"': '\\"', "\n": "\\n" };

export function heading(name: string, type: "gauge" | "counter" | "histogram", help: string): string {
  return `\n# HELP ${name} ${help}\n# TYPE ${name} ${type}\n`;
}

/** One line of Prometheus' text format. */
export function sample(name: string, labels: Labels, value: number): string {
  const pairs = Object.entries(labels).map(
    ([key, text]) => `${key}="${`${text}`.replace(/[\\"\n]/g, (special) => ESCAPES[special] ?? special)}"`,
  );
  return `${name}{${pairs.join(",")}} ${Number(value)}\n`;
}

class Histogram {
  private count = 0;
  private seconds = 0;
  private readonly within = BUCKETS.map(() => 0);

  observe(seconds: number): void {
    this.count++;
    this.seconds += seconds;
    for (const [index, bound] of BUCKETS.entries())
      if (seconds <= bound) this.within[index] = (this.within[index] ?? 0) + 1;
  }

  lines(name: string, labels: Labels): string {
    const { count, seconds } = this;
    const bucket = (within: number, index: number): string =>
      sample(`${name}_bucket`, { le: `${BUCKETS[index] ?? "+Inf"}`, ...labels }, within);
    const buckets = [...this.within, count].map(bucket).join("");
    return buckets + sample(`${name}_sum`, labels, seconds) + sample(`${name}_count`, labels, count);
  }
}

/** The counters that go by an Event's type and reason, with their help. */
export const EVENT_COUNTERS = {
  rollout_events_total: "Events.",
  notification_send_success: "Notifications that were sent.",
  notification_send_error: "Attempts to send a notification that failed.",
};

/** All that has been counted of one object. */
export class Tally {
  readonly passes = new Histogram();
  failedPasses = 0;
  sends: Histogram | undefined;
  /** By counter, type and reason. */
  private counts: Map<string, { readonly name: string; readonly labels: Labels; count: number }> | undefined;

  constructor(readonly labels: Labels) {}

  passed(seconds: number, failed: boolean): void {
    this.passes.observe(seconds);
    if (failed) this.failedPasses++;
  }

  sent(seconds: number): void {
    this.sends ??= new Histogram();
    this.sends.observe(seconds);
  }

  count(name: keyof typeof EVENT_COUNTERS, type: string, reason: string): void {
    this.counts ??= new Map();
    const key = `${name} ${type} ${reason}`;
    const series = this.counts.get(key) ?? { name, labels: { type, reason }, count: 0 };
    series.count++;
    this.counts.set(key, series);
  }

  *counted(name: string): Iterable<string> {
    for (const series of this.counts?.values() ?? [])
      if (series.name === name) yield sample(name, { ...this.labels, ...series.labels }, series.count);
  }
}

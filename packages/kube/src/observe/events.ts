import type { ActionEvent, KubeObject } from "@rollstate/core";
import { FIELD_MANAGER, formatTime, keyOf, namespaceOf, pathOf } from "@rollstate/core/internal";
import { bodyOf } from "../api/answer.ts";
import type { Client } from "../api/client.ts";
import { messageOf } from "../support/errors.ts";
import { type Pace, Pacer } from "../support/pacer.ts";
import { dropOldest, EventLine, type Pending } from "./event-line.ts";
import type { Log } from "./log.ts";

export const EVENT = { apiVersion: "v1", kind: "Event" } as const;
const MESSAGE_LENGTH_MAX = 1024;
const NAME_PREFIX_LENGTH_MAX = 230;
const BACKLOG_MAX = 10_000;
const REMEMBERED_MAX = 1000;

/** Of all namespaces together: Events must not compete with the work itself. */
const PACE: Pace = { burst: 300, gapMs: 100 };

/** The newest messages matter most, so the oldest are cut. */
function joined(messages: Iterable<string>): string {
  const all = [...messages];
  while (all.length > 1 && all.join("; ").length > MESSAGE_LENGTH_MAX) all.shift();
  return all.join("; ").slice(0, MESSAGE_LENGTH_MAX);
}

/**
 * Records Kubernetes Events in the background, as well as it can. No pass waits for one. Each namespace has one
 * request in flight, so its Events arrive in order, and a webhook that hangs on them holds up no other's.
 */
export class EventRecorder {
  /** By namespace, in the order of their turns. */
  private readonly lines = new Map<string, EventLine>();
  private readonly inFlight = new Map<string, Promise<void>>();
  /** A warning tends to recur. It then raises the count of the Event that we made for it. */
  private readonly warned = new Map<string, { readonly name: string; readonly count: number }>();
  private readonly pacer: Pacer;
  /** What one namespace may count on. */
  private readonly share: Pace;
  private timer: NodeJS.Timeout | undefined;
  private waiting = 0;
  private created = 0;
  private lastWasWarning = false;
  private isFlushing = false;

  constructor(
    private readonly client: Client,
    private readonly log: Log,
    private readonly signal: AbortSignal,
    private readonly pace: Pace = PACE,
  ) {
    this.pacer = new Pacer(pace);
    this.share = { burst: pace.burst / 2, gapMs: pace.gapMs * 2 };
  }

  record(object: KubeObject, event: ActionEvent): void {
    const namespace = namespaceOf(object);
    const line = this.lines.get(namespace) ?? new EventLine(this.share);
    this.lines.set(namespace, line);
    if (!this.hasTurn(line) || line.size >= this.share.burst) line.isBackedUp = true;
    const { size } = line;
    line.add(object, event);
    this.waiting += line.size - size;
    if (this.waiting > BACKLOG_MAX) this.giveUpOne();
    this.resume();
  }

  /** The namespace with the most that wait pays for a full backlog, whoever has just added to it. */
  private giveUpOne(): void {
    const longest = [...this.lines.values()].reduce((a, b) => (b.size > a.size ? b : a));
    longest.dropOldest();
    this.waiting--;
  }

  /** Sends what is left without waiting, until the signal aborts. */
  async flush(): Promise<void> {
    this.isFlushing = true;
    this.resume();
    while (this.inFlight.size > 0) await Promise.all(this.inFlight.values());
  }

  /** Beyond its share, a namespace gets only the turns that leave half a burst to the others. */
  private hasTurn({ pacer }: EventLine): boolean {
    return this.pacer.turnsLeft >= 1 + (pacer.turnsLeft >= 1 ? 0 : this.share.burst);
  }

  /** Namespaces take turns. One with a warning goes first, but not twice running, or warnings could take every turn. */
  private next(): [namespace: string, line: EventLine] | undefined {
    if (this.isFlushing ? this.inFlight.size >= this.pace.burst : this.pacer.turnsLeft < 1) return undefined;
    let first: [string, EventLine] | undefined;
    for (const [namespace, line] of this.lines) {
      if (line.size === 0 && line.pacer.turnsLeft >= this.share.burst) this.lines.delete(namespace);
      if (line.size === 0 || this.inFlight.has(namespace) || !(this.isFlushing || this.hasTurn(line))) continue;
      if (line.hasWarning || this.lastWasWarning) return [namespace, line];
      first ??= [namespace, line];
    }
    return first;
  }

  private resume(): void {
    if (this.signal.aborted) return;
    for (let next = this.next(); next; next = this.next()) this.start(...next);
    if (this.waiting === 0 || this.timer) return;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.resume();
    }, this.pace.gapMs).unref();
  }

  private start(namespace: string, line: EventLine): void {
    const pending = line.shift();
    if (!pending) return;
    this.waiting--;
    this.lastWasWarning = pending.type === "Warning";
    this.pacer.take();
    if (line.pacer.turnsLeft >= 1) line.pacer.take();
    this.lines.delete(namespace);
    this.lines.set(namespace, line);
    const sent = this.send(pending)
      .catch((error) => {
        if (this.signal.aborted) return;
        this.log.warn({ subject: keyOf(pending.involvedObject) }, `cannot record an Event: ${messageOf(error)}`);
      })
      .finally(() => {
        this.inFlight.delete(namespace);
        this.resume();
      });
    this.inFlight.set(namespace, sent);
  }

  private async send({ messages, firstMs, lastMs, count, ...event }: Pending): Promise<void> {
    const { signal } = this;
    const { namespace } = event.involvedObject;
    const message = joined(messages);
    const lastTimestamp = formatTime(lastMs);
    const key = `${event.involvedObject.uid} ${event.reason} ${message}`;
    const earlier = this.warned.get(key);
    if (earlier) {
      const body = { count: earlier.count + count, lastTimestamp };
      const path = pathOf({ ...EVENT, namespace, name: earlier.name });
      const request = { method: "PATCH", path, contentType: "application/merge-patch+json", body } as const;
      const response = await this.client.send(request, { signal });
      this.warned.set(key, { ...earlier, count: body.count });
      // Events expire, and then a new one is made.
      if (response.status !== 404) return void bodyOf(response);
    }
    const prefix = event.involvedObject.name.slice(0, NAME_PREFIX_LENGTH_MAX).replace(/[.-]+$/, "");
    // Times have whole seconds, so it is by their names that Events are listed in order.
    const name = `${prefix}.${firstMs.toString(16)}${(this.created++).toString(16).padStart(8, "0")}`;
    const times = { firstTimestamp: formatTime(firstMs), lastTimestamp };
    const source = { source: { component: FIELD_MANAGER }, reportingComponent: FIELD_MANAGER };
    const body = { ...EVENT, metadata: { name }, ...event, message, count, ...times, ...source };
    bodyOf(await this.client.send({ method: "POST", path: pathOf({ ...EVENT, namespace }), body }, { signal }));
    if (event.type === "Warning") this.warned.set(key, { name, count });
    dropOldest(this.warned, REMEMBERED_MAX);
  }
}

import { setMaxListeners } from "node:events";
import {
  type Action,
  type ActionEvent,
  type Call,
  type ClusterSnapshot,
  isWrite,
  type Kind,
  type KubeObject,
  type Measure,
  recentWritesAfter,
  reconcileSubject,
  refusalsAfter,
  retryDelayMs,
  snapshotOf,
} from "@rollstate/core";
import { failureIn, isKind, isUrgent, KINDS, keyOf, namespaceOf, RECONCILE_FAILED } from "@rollstate/core/internal";
import { type ExecuteOptions, executeAround, type WriteResult } from "../api/execute.ts";
import { readSnapshot } from "../api/snapshot.ts";
import { catchUp, readWhole } from "../cache/catch-up.ts";
import { isStub } from "../cache/stub.ts";
import type { Caller } from "../calls/caller.ts";
import { type NotificationSettings, Notifier } from "../notify/notifier.ts";
import { EventOrder } from "../observe/event-order.ts";
import { EventRecorder } from "../observe/events.ts";
import type { Metrics } from "../observe/metrics.ts";
import type { Measurer } from "../providers/index.ts";
import { messageOf } from "../support/errors.ts";
import { Pacer } from "../support/pacer.ts";
import { firstAbort, pause } from "../support/pause.ts";
import { logPlan, survey } from "./dry-run.ts";
import type { Term } from "./election.ts";
import { Flights } from "./flights.ts";
import { hasOwnPasses } from "./ownership.ts";
import { Queue } from "./queue.ts";
import { type Observation, type Subject, Subjects, type SubjectsOptions } from "./subjects.ts";

/** How long a shutdown waits for writes in flight and for Events. */
const GRACE_MS = 5000;
/** Of one object's passes that write. When another client undoes each write, the fight must not flood the server. */
const WRITING_PACE = { burst: 50, gapMs: 200 };

export interface LoopOptions extends Omit<SubjectsOptions, "wake" | "onForgotten" | "isEcho"> {
  readonly concurrency: number;
  readonly dryRun: boolean;
  readonly measure: Measurer["measure"];
  readonly call: Caller["call"];
  readonly notifications: NotificationSettings | undefined;
  readonly metrics: Metrics | undefined;
  readonly term: Term | undefined;
  /** Told of each subject that is deleted, or goes to another shard. */
  onLeft?(object: KubeObject, signal: AbortSignal): void;
}

type PassResult = "done" | "stale" | "failed";

/** Runs passes for one spell of leadership. It starts with an empty cache, so that no predecessor's write is missed. */
export class Loop {
  private readonly subjects: Subjects;
  private readonly queue: Queue<string>;
  private readonly events: EventRecorder;
  private readonly notifier: Notifier | undefined;
  /** Ends even the requests in flight. */
  private readonly halt = new AbortController();
  private phase: "starting" | "running" | "stopping" = "starting";
  private unanswered = false;

  constructor(private readonly options: LoopOptions) {
    setMaxListeners(0, this.halt.signal);
    options.term?.signal.addEventListener("abort", () => this.halt.abort());
    this.queue = new Queue({
      work: (key) => this.work(key),
      concurrency: options.concurrency,
      namespaceOf: (key) => {
        const subject = this.subjects.get(key);
        return subject ? namespaceOf(subject.object) : "";
      },
      isUrgent: (key) => this.isUrgent(this.subjects.get(key)),
    });
    this.events = new EventRecorder(options.client, options.log, this.halt.signal);
    this.subjects = new Subjects({
      ...options,
      wake: (subject, changed) =>
        this.phase === "running" && this.queue.tell(subject.key, this.isUrgent(subject, changed)),
      isEcho: (before, after) => this.notifier?.isEcho(before, after) ?? false,
      onForgotten: (subject) => {
        options.metrics?.forget(options.managed.seen(subject.object));
        this.notifier?.forget(subject);
        if (this.phase === "running" && !options.dryRun) options.onLeft?.(subject.object, this.halt.signal);
      },
    });
    this.notifier =
      options.notifications &&
      new Notifier({
        ...options,
        ...options.notifications,
        subjects: this.subjects,
        halt: this.halt.signal,
        wake: ({ key }) => this.phase === "running" && this.queue.add(key),
        record: (subject, event) => this.record(subject, event),
      });
  }

  get listed(): boolean {
    return this.subjects.listed;
  }

  get queueDepth(): number {
    return this.queue.depth;
  }

  /** What is cached of a kind, less other instances' objects. */
  objectsOf(kind: Kind): readonly KubeObject[] {
    const { managed } = this.options;
    return this.subjects.cache
      .objectsOf(isKind(kind, KINDS.rollout) ? managed.kind : kind)
      .filter((object) => (hasOwnPasses(object, managed) ? this.subjects.has(object) : !isStub(object)))
      .map(managed.seen);
  }

  /** Resolves after the signal aborts or the term is lost: with true if no write was left unanswered. */
  async run(signal: AbortSignal): Promise<boolean> {
    const { dryRun, log } = this.options;
    const stopped = firstAbort([signal, this.halt.signal]);
    const { subjects, notifier } = this;
    if (notifier) await Promise.race([notifier.ready(), stopped]);
    if (dryRun)
      await survey(subjects, notifier, this.options, signal).catch((error) => log.error({}, messageOf(error)));
    this.phase = "running";
    for (const { key } of this.subjects.all()) this.queue.add(key);
    await stopped;

    this.phase = "stopping";
    const grace = setTimeout(() => this.halt.abort(), GRACE_MS);
    await this.queue.stop();
    // A channel that hangs uses up the grace, so Events must not wait for it.
    await Promise.all([notifier?.close(), this.events.flush()]);
    const clean = !this.unanswered;
    this.subjects.close();
    await this.events.flush();
    clearTimeout(grace);
    return clean;
  }

  private isUrgent(subject: Subject | undefined, changed?: KubeObject): boolean {
    const { managed } = this.options;
    if (!subject || !hasOwnPasses(subject.object, managed)) return false;
    return isUrgent(managed.seen(subject.object), changed && managed.seen(changed));
  }

  private async work(key: string): Promise<number | undefined> {
    const subject = this.subjects.get(key);
    if (!subject) return undefined;
    const startedMs = performance.now();
    let wakeAtMs: number | undefined;
    let result: PassResult;
    try {
      result = await this.pass(subject, (atMs) => (wakeAtMs = atMs));
    } catch (error) {
      result = "failed";
      if (this.phase === "running") this.report(subject, messageOf(error));
    }
    if (this.subjects.get(key) !== subject) return undefined;
    const failed = result === "failed" || subject.failure !== undefined;
    this.options.metrics?.passed(
      this.options.managed.seen(subject.object),
      (performance.now() - startedMs) / 1000,
      failed,
    );
    subject.failures = result === "done" ? 0 : subject.failures + 1;
    if (subject.failures > 0) return retryDelayMs(subject.failures);
    return wakeAtMs === undefined ? undefined : wakeAtMs - Date.now();
  }

  /** A Rollout that needs what we may not read gets a pass that fails, or its status would go on saying that all is well. */
  private observe(subject: Subject): Observation<readonly Action[]> {
    const { reconciler, kind } = this.options.managed;
    const decide = (snapshot: ClusterSnapshot) => reconcileSubject(reconciler, snapshot, subject.object);
    const seen = this.subjects.observe(subject, decide);
    if (seen.kind !== "unreadable" || !seen.isDenied || !isKind(subject.object, kind)) return seen;
    const snapshot = snapshotOf([], new Date(), { failure: { message: seen.message } });
    return { kind: "ready", snapshot, decided: decide(snapshot) };
  }

  private async pass(subject: Subject, wakeAt: (ms: number) => void): Promise<PassResult> {
    const { client, managed, log, dryRun } = this.options;
    const { reconciler } = managed;
    const { signal } = this.halt;
    const seen = this.observe(subject);
    if (seen.kind === "listing") return "done";
    if (seen.kind === "unreadable") throw new Error(seen.message);
    if (seen.kind === "partial") return readWhole(client, this.subjects.cache, seen.stubs, signal).then(() => "stale");
    let actions = seen.decided;
    const before = managed.seen(subject.object);
    // Another controller may have claimed this for a Rollout that our watch has yet to show.
    if (!hasOwnPasses(subject.object, managed) && actions.some(isWrite)) {
      const { object } = subject;
      actions = reconcileSubject(reconciler, await readSnapshot(client, object, reconciler, { signal }), object);
    }
    this.noteFailure(subject, actions);
    if (dryRun) logPlan(subject, actions, log);

    const isTimer = (action: Action): boolean => action.type === "WakeAt";
    const events = new EventOrder(actions, (event) => this.record(subject, event));
    const execution: ExecuteOptions = {
      signal,
      mayProceed: () => this.mayWrite(subject),
      onResult: (result) => {
        this.options.metrics?.wrote(before, result);
        return this.written(subject, result, events);
      },
      onUnanswered: ({ type }, error) =>
        log.warn({ subject: subject.key, action: type }, `cannot tell whether a write was made: ${messageOf(error)}`),
      onMeasure: (action) => this.measure(subject, action),
      onCall: (action) => this.call(subject, action),
      onWakeAt: ({ at }) => wakeAt(Date.parse(at)),
    };
    const mailbox = this.notifier?.look(subject, seen.snapshot, actions);
    const allowed = dryRun ? actions.filter(isTimer) : actions;
    const outcomes = await executeAround(client, allowed, execution, mailbox?.around).finally(() => {
      events.end();
      mailbox?.endPass();
    });
    if (outcomes.length > 0) await this.rest(subject);
    subject.refusals = refusalsAfter(subject.refusals, actions, outcomes);
    subject.recentWrites = recentWritesAfter(subject.recentWrites ?? [], actions, outcomes, Date.now());
    const last = outcomes.at(-1)?.kind ?? "applied";
    if (last !== "applied") return last === "stale" ? "stale" : "failed";
    // A pass that failed has not looked at the results.
    if (subject.failure) return "done";
    subject.measurements?.settle(seen.snapshot.feedback.measurements, actions);
    subject.calls?.settle(seen.snapshot.feedback.calls, actions);
    return "done";
  }

  /** Counts each failed pass. It is logged and recorded when it is news, and not on every retry. */
  private noteFailure(subject: Subject, actions: readonly Action[]): void {
    const { log, metrics, dryRun } = this.options;
    const { failure: last } = subject;
    const failure = failureIn(actions);
    subject.failure = failure;
    if (!failure) return;
    metrics?.failed(subject.object, failure);
    const { message, ...detail } = failure;
    if (message !== last?.message) log.error({ subject: subject.key, ...detail }, message);
    // A failed pass's write of status brings its own Event. A Service has no status, and a failed step's write has none.
    const told = actions
      .filter(isWrite)
      .some(({ events }) => events?.some(({ reason }) => reason === RECONCILE_FAILED));
    if (last || dryRun || told) return;
    this.record(subject, { type: "Warning", reason: RECONCILE_FAILED, message });
  }

  private async rest(subject: Subject): Promise<void> {
    subject.pacer ??= new Pacer(WRITING_PACE);
    const waitMs = subject.pacer.take();
    if (waitMs > 0) await pause(waitMs, this.halt.signal);
  }

  private mayWrite(subject: Subject): boolean {
    this.options.term?.check();
    return this.phase === "running" && this.subjects.get(subject.key) === subject;
  }

  private async written(subject: Subject, written: WriteResult, events: EventOrder): Promise<void> {
    const { client, log } = this.options;
    const { action, outcome } = written;
    const about = { subject: subject.key, action: action.type, target: keyOf(action.target) };
    if (outcome.kind === "unknown" && this.phase === "stopping") this.unanswered = true;
    if (outcome.kind === "refused") log.warn({ ...about, refusal: outcome.message }, `refused: ${action.reason}`);
    else if (outcome.kind !== "applied") log.debug(about, `${outcome.kind}: ${action.reason}`);
    else {
      log[action.type === "UpdateStatus" ? "debug" : "info"](about, action.reason);
      events.wasApplied(action);
    }
    await catchUp(client, this.subjects.cache, written, this.halt.signal);
  }

  private measure(subject: Subject, action: Measure): void {
    subject.measurements ??= new Flights(this.options.measure, () => this.queue.add(subject.key));
    subject.measurements.start(action);
  }

  private call(subject: Subject, action: Call): void {
    subject.calls ??= new Flights(this.options.call, () => this.queue.add(subject.key));
    subject.calls.start(action);
  }

  private report(subject: Subject, message: string): void {
    this.options.log.error({ subject: subject.key }, message);
    if (!this.options.dryRun) this.record(subject, { type: "Warning", reason: "ReconciliationError", message });
  }

  private record(subject: Subject, event: ActionEvent): void {
    const { object, key } = subject;
    this.events.record(object, event);
    // A write may be answered after its subject has gone, and nothing would remove the series again.
    if (this.subjects.get(key) === subject) this.options.metrics?.recorded(this.options.managed.seen(object), event);
  }
}

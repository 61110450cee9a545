import { setMaxListeners } from "node:events";
import type { ActionEvent, ClusterSnapshot, KubeObject } from "@rollstate/core";
import { ANNOTATIONS, isKind, KINDS, namespaceOf, refOf } from "@rollstate/core/internal";
import {
  type Configuration,
  isNotifiable,
  type KeyProblem,
  type Route,
  type Routing,
  routingOf,
  subscribingAnnotations,
} from "@rollstate/notify";
import pLimit from "p-limit";
import type { Client } from "../api/client.ts";
import type { Term } from "../loop/election.ts";
import type { Subject, Subjects } from "../loop/subjects.ts";
import type { Log } from "../observe/log.ts";
import type { Metrics } from "../observe/metrics.ts";
import { Configurations } from "./configurations.ts";
import type { Courier } from "./courier.ts";
import { Mailbox } from "./mailbox.ts";

/** Of a shutdown's grace, the part in which a send may begin. The rest is for it to end and be recorded. */
const LAST_SEND_MS = 2500;
const BACKGROUND_SAVES_AT_ONCE = 8;
const TOLD_MAX = 1000;

/** What outlasts a spell of leadership. */
export interface NotificationSettings {
  readonly courier: Courier;
  /** The controller's namespace. */
  readonly home: string;
  readonly selfService: boolean;
}

export interface NotifierOptions extends NotificationSettings {
  readonly client: Client;
  readonly log: Log;
  readonly namespaces: readonly string[];
  readonly dryRun: boolean;
  readonly metrics: Metrics | undefined;
  readonly term: Term | undefined;
  readonly subjects: Subjects;
  /** Ends even the requests in flight. */
  readonly halt: AbortSignal;
  wake(subject: Subject): void;
  record(subject: Subject, event: ActionEvent): void;
}

interface KnownRouting extends Routing {
  /** All that it was made from. */
  readonly configurations: readonly Configuration[];
  readonly metadata: string;
}

/** Notifications, for one spell of leadership. A subject that nobody subscribes to gets no Mailbox. */
export class Notifier {
  private readonly configurations: Configurations;
  /** By uid. */
  private readonly mailboxes = new Map<string | undefined, Mailbox>();
  private readonly routings = new WeakMap<Subject, KnownRouting>();
  private readonly seen = new WeakSet<Subject>();
  /** What is wrong for every object alike is logged once. */
  private readonly told = new Set<string>();
  private readonly inspections = new Set<Promise<void>>();
  private readonly background = pLimit(BACKGROUND_SAVES_AT_ONCE);
  private readonly closing = new AbortController();
  private lastSendMs = Number.POSITIVE_INFINITY;

  constructor(private readonly options: NotifierOptions) {
    const { selfService, namespaces } = options;
    setMaxListeners(0, this.closing.signal);
    this.configurations = new Configurations({
      ...options,
      selfService: !selfService ? [] : namespaces.length > 0 ? namespaces : [""],
      signal: this.closing.signal,
      onChange: (namespace, configuration) => this.reconfigured(namespace, configuration),
    });
  }

  /** Resolves once the configuration has been read, or cannot be. A dry run also waits to hear of its Secret. */
  async ready(): Promise<void> {
    await this.configurations.ready;
    if (this.options.dryRun) await Promise.all(this.inspections);
  }

  /** The subscriptions of an object that cannot work. */
  problemsOf(object: KubeObject): readonly KeyProblem[] {
    return routingOf(object, this.configurations.in(namespaceOf(object))).problems;
  }

  /** At the start of a pass. Its writes must go through the Mailbox, if there is one. */
  look(subject: Subject, snapshot: ClusterSnapshot): Mailbox | undefined {
    const { object } = subject;
    if (this.options.dryRun || !isNotifiable(object)) return undefined;
    const namespace = namespaceOf(object);
    const configurations = this.configurations.in(namespace);
    const isRead = this.configurations.isRead(namespace);
    const isStart = !this.seen.has(subject);
    if (isRead || configurations.length > 0) this.seen.add(subject);
    const routes = this.routesOf(subject, configurations);
    const known = this.mailboxes.get(object.metadata.uid);
    if (!known && routes.length === 0 && object.metadata.annotations?.[ANNOTATIONS.outbox] === undefined)
      return undefined;
    const mailbox = known ?? this.open(subject);
    const onError = ({ configuration, trigger }: Route, message: string): void =>
      this.tell(configuration.namespace, `trigger.${trigger}`, message, subject.key);
    const isUncertain = !isRead || configurations.some(({ problems }) => problems.length > 0);
    mailbox.look({ snapshot, object, routes, onError }, { isStart, isUncertain });
    return mailbox;
  }

  isEcho(before: KubeObject, after: KubeObject): boolean {
    return this.mailboxes.get(after.metadata.uid)?.ledger.isEcho(before, after) ?? false;
  }

  forget({ object }: Subject): void {
    this.mailboxes.delete(object.metadata.uid);
  }

  /** Sends what can be sent at once, and stores the rest for a successor. */
  async close(): Promise<void> {
    this.lastSendMs = performance.now() + LAST_SEND_MS;
    this.closing.abort();
    await Promise.all([...this.mailboxes.values()].map((mailbox) => mailbox.flush()));
  }

  private routesOf(subject: Subject, configurations: readonly Configuration[]): readonly Route[] {
    const { object } = subject;
    const annotations = subscribingAnnotations(object);
    if (annotations.length === 0 && configurations.every(({ subscriptions }) => subscriptions.length === 0)) return [];
    const metadata = JSON.stringify([annotations, object.metadata.labels]);
    const known = this.routings.get(subject);
    const isSame = (each: Configuration, index: number): boolean => each === known?.configurations[index];
    if (known?.metadata === metadata && known.configurations.length === configurations.length)
      if (configurations.every(isSame)) return known.routes;
    const routing = routingOf(object, configurations);
    this.routings.set(subject, { ...routing, configurations, metadata });
    for (const problem of routing.problems) {
      const isKnown = known?.problems.some(({ key, message }) => key === problem.key && message === problem.message);
      if (!isKnown) this.reportSubscription(subject, problem, annotations);
    }
    return routing.routes;
  }

  private reportSubscription(subject: Subject, { key, message }: KeyProblem, annotations: readonly string[][]): void {
    const { log, record } = this.options;
    if (!annotations.some(([annotation]) => annotation === key)) this.tell(undefined, key, message, subject.key);
    else if (isKind(subject.object, KINDS.rollout)) {
      log.warn({ subject: subject.key, key }, `a subscription cannot work: ${message}`);
      record(subject, { type: "Warning", reason: "InvalidSubscription", message: `${key}: ${message}` });
    }
  }

  private tell(namespace: string | undefined, key: string, message: string, subject?: string): void {
    const line = `${namespace} ${key} ${message}`;
    if (this.told.has(line) || this.told.size >= TOLD_MAX) return;
    this.told.add(line);
    this.options.log.warn({ namespace, key, subject }, `notifications: ${key}: ${message}`);
  }

  private reconfigured(namespace: string, configuration: Configuration | undefined): void {
    const { log, home, courier, subjects, wake } = this.options;
    this.told.clear();
    if (configuration) {
      const { services, triggers, templates, problems } = configuration;
      const read = { services: [...services.keys()], triggers: triggers.size, templates: templates.size };
      log.info({ namespace, ...read }, "read the configuration of notifications");
      for (const { key, message } of problems) this.tell(namespace, key, message);
      const inspection = courier.inspect(configuration, this.closing.signal).then((found) => {
        for (const { key, message } of found) this.tell(namespace, key, message);
        this.inspections.delete(inspection);
      });
      this.inspections.add(inspection);
    }
    const isGlobal = (configuration?.subscriptions.length ?? 0) > 0;
    for (const subject of subjects.all()) {
      const { object } = subject;
      if (namespace !== home && namespace !== namespaceOf(object)) continue;
      if (this.routings.has(subject) || (isGlobal && isKind(object, KINDS.rollout))) wake(subject);
    }
  }

  private open(subject: Subject): Mailbox {
    const { client, log, courier, halt, term, subjects, metrics, wake, record } = this.options;
    const { uid } = subject.object.metadata;
    const isOurs = (): boolean => this.mailboxes.get(uid) === mailbox;
    // Nobody else will send what is left of a deleted object's. One that went to another shard takes its messages along.
    const isDeleted = (): boolean => subjects.cache.get(refOf(subject.object))?.metadata.uid !== uid;
    const isLeading = (): boolean => {
      term?.check();
      return !halt.aborted;
    };
    const mailbox: Mailbox = new Mailbox({
      client,
      log,
      courier,
      signal: halt,
      closing: this.closing.signal,
      current: () => subject.object,
      answered: (object) => subjects.cache.answered(object),
      mayWrite: () => isLeading() && isOurs(),
      maySend: () => isLeading() && performance.now() < this.lastSendMs && (isOurs() || isDeleted()),
      mayRetry: isOurs,
      inBackground: (save) => void this.background(save),
      wake: () => isOurs() && wake(subject),
      record: (event) => isOurs() && record(subject, event),
      onAttempt: ({ letter, route }, { kind, seconds }) => {
        const { type = "Normal", reason = route.trigger } = letter.event ?? {};
        if (isOurs()) metrics?.notified(subject.object, { type, reason }, seconds, kind === "sent");
      },
    });
    this.mailboxes.set(uid, mailbox);
    return mailbox;
  }
}

import { setMaxListeners } from "node:events";
import { type Action, type ActionEvent, type ClusterSnapshot, isWrite, type KubeObject } from "@rollstate/core";
import { ANNOTATIONS, isKind, KINDS, namespaceOf, refOf } from "@rollstate/core/internal";
import {
  CONFIG_MAP_NAME,
  type Configuration,
  isNotifiable,
  isOnState,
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
/** How long a deleted object's messages wait for their turn. Behind a channel that hangs, they would pile up. */
const ORPHANS_MS = 10 * 60_000;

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

/** Notifications, for one spell of leadership. A subject has a Mailbox only while there is something to send or follow. */
export class Notifier {
  private readonly configurations: Configurations;
  /** By uid. */
  private readonly mailboxes = new Map<string | undefined, Mailbox>();
  private readonly routings = new WeakMap<Subject, KnownRouting>();
  /** When each Mailbox's subject was deleted, or went to another shard. */
  private readonly leftAtMs = new WeakMap<Mailbox, number>();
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
    return this.routingOf(object, this.configurations.in(namespaceOf(object))).problems;
  }

  /** At the start of a pass. If it gives a Mailbox, the pass's writes must go through that, and `endPass` follow. */
  look(subject: Subject, snapshot: ClusterSnapshot, actions: readonly Action[]): Mailbox | undefined {
    const { object } = subject;
    if (this.options.dryRun || !isNotifiable(object)) return undefined;
    const known = this.mailboxes.get(object.metadata.uid);
    const hasOutbox = known !== undefined || object.metadata.annotations?.[ANNOTATIONS.outbox] !== undefined;
    const hasEvents = actions.some((action) => isWrite(action) && action.events?.length);
    if (!hasOutbox && !hasEvents && !isKind(object, KINDS.rollout)) return undefined;
    const namespace = namespaceOf(object);
    const configurations = this.configurations.in(namespace);
    const isRead = this.configurations.isRead(namespace);
    const isStart = !this.seen.has(subject);
    if (isRead || configurations.length > 0) this.seen.add(subject);
    const routes = this.routesOf(subject, configurations);
    if (!hasOutbox && !routes.some((route) => hasEvents || isOnState(object, route))) return undefined;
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
    const mailbox = this.mailboxes.get(object.metadata.uid);
    if (mailbox) this.leftAtMs.set(mailbox, performance.now());
    this.mailboxes.delete(object.metadata.uid);
  }

  /** Sends what can be sent at once, and stores the rest for a successor. */
  async close(): Promise<void> {
    this.lastSendMs = performance.now() + LAST_SEND_MS;
    this.closing.abort();
    await Promise.all([...this.mailboxes.values()].map((mailbox) => mailbox.flush()));
  }

  private routingOf(object: KubeObject, configurations: readonly Configuration[]): Routing {
    const { routes, problems } = routingOf(object, configurations);
    if (this.configurations.isRead(namespaceOf(object))) return { routes, problems };
    const unread = `the controller cannot read a ConfigMap ${CONFIG_MAP_NAME}, and its log says why`;
    const explained = (message: string): string => (configurations.length > 0 ? `${message}, or ${unread}` : unread);
    return { routes, problems: problems.map(({ key, message }) => ({ key, message: explained(message) })) };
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
    const routing = this.routingOf(object, configurations);
    // Runs are many, and each needs its routes only a few times.
    if (isKind(object, KINDS.rollout)) this.routings.set(subject, { ...routing, configurations, metadata });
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
      const isSubscribed = this.routings.has(subject) || this.mailboxes.has(object.metadata.uid);
      if (isSubscribed || (isGlobal && isKind(object, KINDS.rollout))) wake(subject);
    }
  }

  private open(subject: Subject): Mailbox {
    const { client, log, courier, halt, term, subjects, metrics, wake, record } = this.options;
    const { uid } = subject.object.metadata;
    const isOurs = (): boolean => this.mailboxes.get(uid) === mailbox;
    // Nobody else will send what is left of a deleted object's. One that went to another shard takes its messages along.
    const isJustDeleted = (): boolean =>
      subjects.cache.get(refOf(subject.object))?.metadata.uid !== uid &&
      performance.now() < (this.leftAtMs.get(mailbox) ?? 0) + ORPHANS_MS;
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
      maySend: () => isLeading() && performance.now() < this.lastSendMs && (isOurs() || isJustDeleted()),
      mayRetry: isOurs,
      inBackground: (save) => void this.background(save),
      wake: () => isOurs() && wake(subject),
      record: (event) => isOurs() && record(subject, event),
      onEmpty: () => isOurs() && this.mailboxes.delete(uid),
      onAttempt: ({ letter, route }, { kind, seconds }) => {
        const { type = "Normal", reason = route.trigger } = letter.event ?? {};
        if (isOurs()) metrics?.notified(subject.object, { type, reason }, seconds, kind === "sent");
      },
    });
    this.mailboxes.set(uid, mailbox);
    return mailbox;
  }
}

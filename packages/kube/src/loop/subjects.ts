import {
  type Call,
  type CallResult,
  type ClusterSnapshot,
  type Failure,
  type Gathered,
  gather,
  type Kind,
  type KubeObject,
  type Measure,
  type MeasurementResult,
  type Need,
  type RecentWrite,
  type Refusal,
  snapshotOf,
  topicOf,
  topicsOf,
} from "@rollstate/core";
import { CLAIMABLE_KINDS, isClaimable, isKind, KINDS, keyOf, refOf, sameJson } from "@rollstate/core/internal";
import type { Client } from "../api/client.ts";
import type { Collection } from "../api/read.ts";
import { Cache, type Source } from "../cache/cache.ts";
import { isStub, stubOf } from "../cache/stub.ts";
import { TopicIndex } from "../cache/topic-index.ts";
import type { Log } from "../observe/log.ts";
import type { Pacer } from "../support/pacer.ts";
import type { Flights } from "./flights.ts";
import type { Managed } from "./managed.ts";
import { hasOwnPasses, Ownership, RUN_KINDS } from "./ownership.ts";
import { UntoldClaims } from "./untold-claims.ts";

const SWEEP_MS = 60_000;

/** An object that passes run over, and all that is remembered between them. Losing it is safe. */
export interface Subject {
  readonly key: string;
  object: KubeObject;
  /** What its last pass read: a change to any of it wakes the subject. */
  topics: readonly string[];
  /** Those of them that it could do without. */
  optionalTopics?: readonly string[];
  sources: readonly Source[];
  refusals: readonly Refusal[];
  recentWrites?: readonly RecentWrite[];
  /** Failed passes in a row. */
  failures: number;
  /** What its last pass failed with, if it did. */
  failure?: Failure;
  /** Spaces out its passes that write. */
  pacer?: Pacer;
  measurements?: Flights<Measure, MeasurementResult>;
  calls?: Flights<Call, CallResult>;
  /** In a dry run, what was last logged. */
  plan?: string;
}

export type Observation<T> =
  | { readonly kind: "ready"; readonly snapshot: ClusterSnapshot; readonly decided: T }
  /** A kind that it needs has not been listed. The subject is woken when that changes. */
  | { readonly kind: "listing" }
  /** It needs objects of which only stubs are cached. They are kept whole once they have been read. */
  | { readonly kind: "partial"; readonly stubs: readonly KubeObject[] }
  /** `isDenied` is set if the role lacks a kind that this subject asks for, so that waiting will not help. */
  | { readonly kind: "unreadable"; readonly message: string; readonly isDenied: boolean };

export interface SubjectsOptions {
  readonly client: Client;
  readonly log: Log;
  readonly managed: Managed;
  /** Empty for all. */
  readonly namespaces: readonly string[];
  /** What passes read of an object. */
  trim(object: KubeObject): KubeObject;
  /** `changed` is the object that it reads, if that is the cause. */
  wake(subject: Subject, changed?: KubeObject): void;
  /** Whether a change to a subject is only the controller's own bookkeeping, which wakes nobody. */
  isEcho?(before: KubeObject, after: KubeObject): boolean;
  onForgotten(subject: Subject): void;
}

/** Knows which objects are ours to reconcile, what each one reads, and whom a change wakes. */
export class Subjects {
  readonly cache: Cache;
  private readonly byKey = new Map<string, Subject>();
  private readonly readers = new TopicIndex<Subject>();
  /** By `Source.key`. */
  private readonly users = new TopicIndex<Subject>();
  private readonly untold = new UntoldClaims(this.readers, (claim) => {
    if (this.get(claim.key) === claim) this.wakeIfListed(claim);
  });
  private readonly ownership: Ownership;
  private readonly always: readonly Source[];
  private readonly sweeper: NodeJS.Timeout;
  /** Since the last sweep, a Rollout has come from another shard, gone to one, or been deleted there. */
  private reshuffled = false;

  constructor(private readonly options: SubjectsOptions) {
    const { client, log, namespaces, managed } = options;
    this.ownership = new Ownership(managed, namespaces, (ref) => this.cache.get(ref));
    this.cache = new Cache({
      client,
      log,
      clusterWide: namespaces.length === 0,
      firstKind: managed.kind,
      keep: (object) =>
        this.isWanted(object) ? options.trim(object) : stubOf(object, this.ownership.holdersOf(object)),
      onChange: (before, after, topics) => this.changed(before, after, topics),
      onState: (source) => this.stateChanged(source),
    });
    const { analysisOnly } = managed;
    this.always = this.watch(
      analysisOnly ? [KINDS.analysisRun] : [managed.kind, ...RUN_KINDS, KINDS.replicaSet, KINDS.service],
    );
    // A Rollout that was deleted while no controller ran asks for nothing, so its claims must be looked for.
    if (!analysisOnly) this.watch(CLAIMABLE_KINDS);
    this.sweeper = setInterval(() => this.sweep(), SWEEP_MS);
  }

  get listed(): boolean {
    return this.always.every(({ state }) => state.kind === "listed");
  }

  get(key: string): Subject | undefined {
    return this.byKey.get(key);
  }

  all(): Subject[] {
    return [...this.byKey.values()];
  }

  /** Whether this controller runs passes over it. */
  has(object: KubeObject): boolean {
    return this.byKey.has(keyOf(refOf(object)));
  }

  /** What the pure `decide` makes of a pass's snapshot. From now on, a change to anything in it wakes the subject. */
  observe<T>(subject: Subject, decide: (snapshot: ClusterSnapshot) => T): Observation<T> {
    if (isStub(subject.object)) return { kind: "partial", stubs: [subject.object] };
    let needs: readonly Need[] | undefined;
    const look = (): Observation<T> => {
      const stubs: KubeObject[] = [];
      const gathered = gather(subject.object, this.options.managed.reconciler.needs, (topic, need) => {
        const whole: KubeObject[] = [];
        for (const object of this.cache.lookup(topic, need)) (isStub(object) ? stubs : whole).push(object);
        return whole;
      });
      needs = gathered.needs;
      return this.observation(subject, gathered, stubs, decide);
    };
    try {
      return this.options.managed.asOnePass?.(subject.object, look) ?? look();
    } finally {
      if (needs) this.subscribe(subject, needs);
    }
  }

  close(): void {
    clearInterval(this.sweeper);
    this.untold.clear();
    this.cache.close();
    for (const subject of this.byKey.values()) this.forget(subject);
  }

  private observation<T>(
    subject: Subject,
    { objects, needs, failure }: Gathered,
    stubs: readonly KubeObject[],
    decide: (snapshot: ClusterSnapshot) => T,
  ): Observation<T> {
    const servedVersions: Record<string, string> = {};
    let isListed = true;
    for (const need of needs) {
      const source = this.cache.sourceOf(need);
      const state = source?.unlisted?.stateFor(need) ?? source?.state;
      if (state?.kind === "failing") {
        if (need.optional) continue;
        // A role that lacks a kind which every Rollout needs is the operator's matter, and says nothing of any one.
        const isDenied = state.forbidden && !this.always.some((each) => each === source);
        return { kind: "unreadable", message: state.message, isDenied };
      }
      if (!source || state?.kind !== "listed") isListed = false;
      else if (state.apiVersion) servedVersions[source.groupKind] = state.apiVersion;
    }
    if (!isListed) return { kind: "listing" };
    if (stubs.length > 0) return { kind: "partial", stubs };
    const snapshot = snapshotOf(objects, new Date(), {
      refusals: subject.refusals,
      recentWrites: subject.recentWrites,
      measurements: subject.measurements?.results(),
      calls: subject.calls?.results(),
      servedVersions,
      failure,
      answered: "all",
    });
    return { kind: "ready", snapshot, decided: decide(snapshot) };
  }

  private watch(kinds: readonly Kind[]): Source[] {
    const scopes = this.options.namespaces.length > 0 ? this.options.namespaces : [""];
    return scopes.flatMap((namespace) => kinds.map((kind) => this.cache.require({ ...kind, namespace })));
  }

  private isWanted(object: KubeObject): boolean {
    return topicsOf(object).some((topic) => this.readers.has(topic)) || this.ownership.isNear(object);
  }

  /** Ends the watches that nobody needs, and lets a Rollout's other objects follow it from shard to shard. */
  private sweep(): void {
    this.cache.retain((source) => this.always.includes(source) || this.users.has(source.key));
    this.untold.tellAll();
    if (!this.reshuffled) return;
    this.reshuffled = false;
    const all = this.cache.all();
    for (const object of all.filter(isClaimable))
      if (this.has(object) !== this.ownership.isSubject(object)) this.enrol(object, object);
    for (const object of all) if (!isStub(object) && !this.isWanted(object)) this.cache.exchange(object);
  }

  private changed(before: KubeObject | undefined, after: KubeObject | undefined, topics: readonly string[]): void {
    const echoed = before && after && this.options.isEcho?.(before, after) && this.byKey.get(keyOf(refOf(after)));
    if (echoed) {
      echoed.object = after;
      return;
    }
    const wasOurs = before && hasOwnPasses(before, this.options.managed) ? this.has(before) : undefined;
    const isOurs = this.enrol(before, after);
    if (wasOurs !== undefined && (after ? wasOurs !== isOurs : !wasOurs)) this.reshuffled = true;
    for (const topic of topics) {
      for (const reader of this.readers.get(topic)) {
        const isClaim = !hasOwnPasses(reader.object, this.options.managed);
        if (!(isClaim && before && after && this.untold.withhold(reader, before, after)))
          this.wakeIfListed(reader, after);
      }
    }
  }

  /** Makes or keeps the object a subject if it is ours, which it tells. */
  private enrol(before: KubeObject | undefined, after: KubeObject | undefined): boolean {
    const ours = after && this.ownership.isSubject(after) ? after : undefined;
    const known = before && this.byKey.get(keyOf(refOf(before)));
    if (known && known.object.metadata.uid !== ours?.metadata.uid) this.forget(known);
    if (!ours) return false;
    const key = keyOf(refOf(ours));
    const subject = this.byKey.get(key) ?? { key, object: ours, topics: [], sources: [], refusals: [], failures: 0 };
    subject.object = ours;
    this.byKey.set(key, subject);
    if (subject.sources.length === 0) this.use(subject, [refOf(ours)]);
    this.options.wake(subject);
    return true;
  }

  private stateChanged(source: Source): void {
    const { state, groupKind: kind } = source;
    // A host that uses no analysis needs none of Argo's CRDs.
    const isStock = isKind(this.options.managed.kind, KINDS.rollout);
    if (isStock && state.kind === "listed" && !state.apiVersion && this.always.includes(source)) {
      this.options.log.warn({ kind }, "its CRD is not installed: apply Argo's, or those of `rollstate install --crds`");
    }
    for (const subject of this.users.get(source.key)) {
      if (state.kind === "failing") this.options.wake(subject);
      else this.wakeIfListed(subject);
    }
  }

  /** One that still waits for a list can do nothing, and the last list to arrive wakes it. */
  private wakeIfListed(subject: Subject, changed?: KubeObject): void {
    if (subject.sources.every(({ state }) => state.kind !== "listing")) this.options.wake(subject, changed);
  }

  private subscribe(subject: Subject, needs: readonly Need[]): void {
    const topics = needs.map(topicOf);
    const optional = topics.filter((_, index) => needs[index]?.optional);
    if (sameJson(topics, subject.topics) && sameJson(optional, subject.optionalTopics ?? [])) return;
    for (const topic of subject.topics) this.readers.delete(topic, subject);
    for (const topic of topics) this.readers.add(topic, subject);
    subject.topics = topics;
    subject.optionalTopics = optional.length > 0 ? optional : undefined;
    this.untold.tellOf(subject);
    this.use(subject, [refOf(subject.object), ...needs]);
  }

  private use(subject: Subject, collections: readonly Collection[]): void {
    for (const { key } of subject.sources) this.users.delete(key, subject);
    subject.sources = [...new Set(collections.map((collection) => this.cache.require(collection)))];
    for (const { key } of subject.sources) this.users.add(key, subject);
  }

  private forget(subject: Subject): void {
    this.subscribe(subject, []);
    this.use(subject, []);
    this.byKey.delete(subject.key);
    subject.measurements?.cancel();
    subject.calls?.cancel();
    this.options.onForgotten(subject);
  }
}

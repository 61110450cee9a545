import { setMaxListeners } from "node:events";
import { type Kind, type KubeObject, type Need, type ObjectRef, topicsOf } from "@rollstate/core";
import { controllerOf, groupKind, KINDS, refOf } from "@rollstate/core/internal";
import { ApiError } from "../api/answer.ts";
import type { Client } from "../api/client.ts";
import type { Collection } from "../api/read.ts";
import { type WatchHandlers, watch } from "../api/watch.ts";
import type { Log } from "../observe/log.ts";
import { messageOf } from "../support/errors.ts";
import { shared } from "./shared.ts";
import { Store } from "./store.ts";
import { isStub } from "./stub.ts";
import { TopicIndex } from "./topic-index.ts";
import { Unlisted } from "./unlisted.ts";

/** Large or sensitive, and seldom needed: these are watched only in the namespaces that need them. */
const WATCHED_BY_NAMESPACE = new Set([KINDS.pod, KINDS.configMap, KINDS.secret, KINDS.job].map(groupKind));

/** A role may well leave out a router's kind that nothing uses, and that must not fill the log. */
const SAME_WARNING_MS = 60_000;

export type SourceState =
  | { readonly kind: "listing" }
  | { readonly kind: "failing"; readonly message: string; readonly forbidden: boolean }
  /** Without `apiVersion`, the kind has no CRD. */
  | { readonly kind: "listed"; readonly apiVersion: string | undefined };

/** One watch, and what it has seen. */
export interface Source {
  readonly key: string;
  readonly groupKind: string;
  readonly plural: string | undefined;
  readonly store: Store;
  readonly stop: AbortController;
  /** Resolves once it is no longer listing. */
  readonly settled: Promise<void>;
  state: SourceState;
  /** Set while it makes do without a list. Only this can then say whether a need is answered. */
  unlisted?: Unlisted;
}

export interface CacheOptions {
  readonly client: Client;
  readonly log: Log;
  /** Whether one watch may span all namespaces. */
  readonly clusterWide: boolean;
  /** Listed before any other kind, since `keep` judges the others by it. */
  readonly firstKind: Kind;
  /** What to hold of an object: the part that is read, or a stub. */
  keep(object: KubeObject): KubeObject;
  /** `topics` are those of the object as it was and as it is. */
  onChange(before: KubeObject | undefined, after: KubeObject | undefined, topics: readonly string[]): void;
  onState(source: Source): void;
}

/** The cluster as far as it is watched. A kind is watched from the moment that it is first asked for. */
export class Cache {
  private readonly sources = new Map<string, Source>();
  private readonly index = new TopicIndex<KubeObject>();
  /** In a list, the next object tends to be its sibling. */
  private lastKept: KubeObject | undefined;
  private closed = false;

  constructor(private readonly options: CacheOptions) {}

  readonly lookup = (topic: string, need: Need): Iterable<KubeObject> => {
    if (need.name === undefined) return this.index.get(topic);
    const object = this.storeOf(need)?.get(need.namespace, need.name);
    return object ? [object] : [];
  };

  /** The watch that covers a collection, which is started if need be. */
  require(collection: Collection): Source {
    const key = this.keyOf(collection);
    const source = this.sources.get(key) ?? this.start(collection);
    this.sources.set(key, source);
    return source;
  }

  /** Starts no watch. */
  sourceOf(collection: Collection): Source | undefined {
    return this.sources.get(this.keyOf(collection));
  }

  get(ref: ObjectRef): KubeObject | undefined {
    return this.storeOf(ref)?.get(ref.namespace, ref.name);
  }

  /** All that is cached of a kind. */
  objectsOf(kind: Kind): KubeObject[] {
    const wanted = groupKind(kind);
    return [...this.sources.values()].flatMap((source) => (source.groupKind === wanted ? source.store.objects() : []));
  }

  all(): KubeObject[] {
    return [...this.sources.values()].flatMap(({ store }) => store.objects());
  }

  answered(object: KubeObject): void {
    this.storeOf(refOf(object))?.answered(this.keptIfNew(object));
  }

  /** Holds what `keep` now makes of the object, even if its version is known. */
  exchange(object: KubeObject): void {
    this.storeOf(refOf(object))?.exchange(this.kept(object));
  }

  gone(ref: ObjectRef, uid: string | undefined): void {
    this.storeOf(ref)?.gone(ref.namespace, ref.name, uid);
  }

  /** Ends every other watch that has had its answer, and forgets what it saw. */
  retain(isWanted: (source: Source) => boolean): void {
    for (const [key, source] of this.sources) {
      const { state } = source;
      if (isWanted(source) || state.kind === "listing" || (state.kind === "failing" && !state.forbidden)) continue;
      source.stop.abort();
      this.sources.delete(key);
      for (const object of source.store.objects()) this.changed(object, undefined);
    }
  }

  close(): void {
    this.closed = true;
    for (const { stop } of this.sources.values()) stop.abort();
  }

  private scopeOf(collection: Collection): string {
    return this.options.clusterWide && !WATCHED_BY_NAMESPACE.has(groupKind(collection)) ? "" : collection.namespace;
  }

  private keyOf(collection: Collection): string {
    return `${groupKind(collection)}/${this.scopeOf(collection)}`;
  }

  private storeOf(collection: Collection): Store | undefined {
    return this.sourceOf(collection)?.store;
  }

  private readonly kept = (given: KubeObject): KubeObject => {
    const object = this.options.keep(given);
    const isAlike = (other: KubeObject | undefined) => other && isStub(other) === isStub(object);
    const known = this.get(refOf(object));
    this.lastKept = shared(object, isAlike(known) ? known : [this.siblingOf(object), this.lastKept].find(isAlike));
    return this.lastKept;
  };

  /** Each write of ours arrives twice: in its answer, and in the watch. */
  private keptIfNew(object: KubeObject): KubeObject {
    const known = this.get(refOf(object));
    const { resourceVersion } = object.metadata;
    return resourceVersion && known?.metadata.resourceVersion === resourceVersion ? known : this.kept(object);
  }

  private siblingOf(object: KubeObject): KubeObject | undefined {
    const [, ofOwner = ""] = topicsOf(object);
    const [sibling] = controllerOf(object) ? this.index.get(ofOwner) : [];
    return sibling;
  }

  private changed(before: KubeObject | undefined, after: KubeObject | undefined): void {
    const [was, is] = [before ? topicsOf(before) : [], after ? topicsOf(after) : []];
    // The first topic is its name, by which its store finds it.
    if (before) for (const topic of was.slice(1)) this.index.delete(topic, before);
    if (after) for (const topic of is.slice(1)) this.index.add(topic, after);
    this.options.onChange(before, after, [...is, ...was.filter((topic) => !is.includes(topic))]);
  }

  private start(collection: Collection): Source {
    const { client, firstKind, onState } = this.options;
    const { apiVersion, kind, plural } = collection;
    const target = { apiVersion, kind, plural, namespace: this.scopeOf(collection) };
    let settle: () => void;
    const source: Source = {
      key: this.keyOf(target),
      groupKind: groupKind(target),
      plural,
      store: new Store((before, after) => this.changed(before, after)),
      stop: new AbortController(),
      settled: new Promise((resolve) => (settle = resolve)),
      state: { kind: "listing" },
    };
    const { signal } = source.stop;
    setMaxListeners(0, signal);
    if (this.closed) return source;
    const become = (state: SourceState): void => {
      source.state = state;
      settle();
      onState(source);
    };
    const handlers = this.handlersFor(source, target.namespace, become);
    const withoutList = (served: Collection, denial: unknown): Promise<void> =>
      new Unlisted({ ...this.options, source, target: served, denial, keep: this.kept, become }).follow();
    const first = this.sourceOf({ ...firstKind, namespace: target.namespace });
    void Promise.resolve(first?.settled).then(() =>
      watch(client, target, handlers, { signal, keep: this.kept, withoutList }),
    );
    return source;
  }

  private handlersFor(source: Source, namespace: string, become: (state: SourceState) => void): WatchHandlers {
    const { log } = this.options;
    const about = { kind: source.groupKind, namespace: namespace || undefined };
    let warned = { message: "", atMs: 0 };
    return {
      listed(listing, apiVersion) {
        if (source.stop.signal.aborted) return;
        source.store.listed(listing);
        const wasUnlisted = source.unlisted !== undefined;
        source.unlisted = undefined;
        if (!wasUnlisted && source.state.kind === "listed" && source.state.apiVersion === apiVersion) return;
        if (apiVersion) log.info({ ...about, apiVersion }, "watching");
        else log.debug(about, "the cluster has no such kind yet");
        become({ kind: "listed", apiVersion });
      },
      changed: ({ object, deleted }) => source.store.watched({ object: this.keptIfNew(object), deleted }),
      failed(error) {
        const message = `cannot read ${about.kind}: ${messageOf(error)}`;
        const atMs = performance.now();
        if (message !== warned.message || atMs - warned.atMs > SAME_WARNING_MS) {
          warned = { message, atMs };
          log.warn(about, message);
        }
        const forbidden = error instanceof ApiError && error.status === 403;
        // What was once listed is only stale, and passes may go on with it. But a kind that has come since it was
        // found absent, and may not be read, is not empty.
        if (source.state.kind === "listed" && (source.state.apiVersion || !forbidden)) return;
        become({ kind: "failing", message, forbidden });
      },
    };
  }
}

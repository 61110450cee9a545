// The controller's memory and its watches. It has no resync: a wake-up that the core forgets shows as a hang.
import type { Action, CacheEntry, KubeObject, MeasurementResult, Outcome, RecentWrite, Refusal } from "@rollstate/core";
import { isSubject, newerEntry, topicsOf } from "@rollstate/core";
import { addressOfObject } from "../cluster/cluster.ts";
import { withEntry, without } from "../cluster/maps.ts";
import type { World } from "../world/world.ts";
import type { Calls, Reply } from "./calls.ts";

export interface Cached extends CacheEntry {
  readonly topics: readonly string[];
}

export type Cache = ReadonlyMap<string, Cached>;

/** What is kept between passes over one subject. */
export interface Tracked {
  readonly topics: readonly string[];
  readonly timerMs: number;
  /** The last pass's `WakeAt`, which a failed pass never gets to. */
  readonly wantedMs: number;
  /** Whether that time moves on with each failed pass, and so never comes. */
  readonly polling: boolean;
  /** Failed passes in a row. */
  readonly failures: number;
  /** Timers in a row that led to no change outside analysis. */
  readonly idleWakes: number;
  /** If it has a window: whether that was open at the last pass, and how often it has opened since the last event. */
  readonly window?: { readonly isOpen: boolean; readonly openings: number };
  readonly refusals: readonly Refusal[];
  readonly recentWrites: readonly RecentWrite[];
  readonly measurements: readonly MeasurementResult[];
  readonly calls: Calls;
}

export const UNTRACKED: Tracked = {
  topics: [],
  timerMs: Infinity,
  wantedMs: Infinity,
  polling: false,
  failures: 0,
  idleWakes: 0,
  refusals: [],
  recentWrites: [],
  measurements: [],
  calls: { flying: [], arrived: [] },
};

/** A pass that has writes left to send. */
export interface Pass {
  readonly address: string;
  readonly subject: KubeObject;
  readonly topics: readonly string[];
  readonly actions: readonly Action[];
  /** One for each write sent so far. */
  readonly outcomes: readonly Outcome[];
  /** The answers to calls that were in its snapshot. */
  readonly replies: readonly Reply[];
  /** All that the controller knew when it decided. */
  readonly cache: Cache;
}

export interface Controller {
  /** Set while it is down. */
  restartsMs: number | undefined;
  /** By address. */
  cache: Cache;
  /** Watch events on their way, in order. */
  inbox: readonly { readonly atMs: number; readonly news: CacheEntry }[];
  /** The addresses of the subjects that are due a pass. */
  queue: readonly string[];
  subjects: ReadonlyMap<string, Tracked>;
  pass: Pass | undefined;
}

export function freshController(restartsMs?: number): Controller {
  return { restartsMs, cache: new Map(), inbox: [], queue: [], subjects: new Map(), pass: undefined };
}

export function wake(controller: Controller, address: string): void {
  if (!controller.queue.includes(address)) controller.queue = [...controller.queue, address];
}

/** Takes news from a watch, a read or the answer to a write into the cache, and wakes whom it concerns. */
export function learn(controller: Controller, news: CacheEntry): void {
  const { object, deleted } = news;
  const address = addressOfObject(object);
  const known = controller.cache.get(address);
  if (newerEntry(known, news) === known) return;
  const sameOwners = known && known.object.metadata.ownerReferences === object.metadata.ownerReferences;
  const topics = sameOwners ? known.topics : topicsOf(object);
  controller.cache = withEntry(controller.cache, address, { object, deleted, topics });
  if (!deleted && isSubject(object)) wake(controller, address);
  else controller.subjects = without(controller.subjects, address);
  const touched = sameOwners || !known ? topics : [...topics, ...known.topics];
  const concerns = (needed: readonly string[]): boolean => touched.some((topic) => needed.includes(topic));
  const { pass } = controller;
  for (const [other, tracked] of controller.subjects)
    if (concerns(other === pass?.address ? pass.topics : tracked.topics)) wake(controller, other);
  if (pass && concerns(pass.topics)) wake(controller, pass.address);
}

/** Hands the cluster's changes to the watches, which deliver them at once unless their kind lags. */
export function watch({ cluster, controller, faults }: World): void {
  const { changes, nowMs } = cluster;
  cluster.changes = [];
  if (controller.restartsMs !== undefined) return;
  for (const news of changes) {
    const { kind, metadata } = news.object;
    const lag = faults.lags.get(kind);
    const lagging = lag !== undefined && nowMs < lag.untilMs;
    const ahead = controller.inbox.findLast((waiting) => waiting.news.object.kind === kind);
    if (!lagging && !ahead) {
      learn(controller, news);
      continue;
    }
    const stalled = lagging && lag.byMs === undefined;
    const atMs = Math.max(stalled ? lag.untilMs : nowMs + (lagging ? (lag.byMs ?? 0) : 0), ahead?.atMs ?? 0);
    const overtaken = ({ object }: CacheEntry): boolean =>
      stalled && object.kind === kind && object.metadata.name === metadata.name;
    controller.inbox = [...controller.inbox.filter((waiting) => !overtaken(waiting.news)), { atMs, news }];
  }
}

/** Lists every kind, as a controller does before its first pass. */
export function relist({ cluster, controller }: World, kind?: string): void {
  for (const object of cluster.objects.values()) {
    if (kind === undefined || object.kind === kind) learn(controller, { object, deleted: false });
  }
}

export function lookup(cache: Cache, topic: string): KubeObject[] {
  const found: KubeObject[] = [];
  for (const { object, deleted, topics } of cache.values()) if (!deleted && topics.includes(topic)) found.push(object);
  return found;
}

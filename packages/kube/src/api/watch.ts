import { type CacheEntry, type KubeObject, retryDelayMs } from "@rollstate/core";
import { pathOf } from "@rollstate/core/internal";
import { pause } from "../support/pause.ts";
import { ApiError, bodyOf, parseAnswer } from "./answer.ts";
import type { Client } from "./client.ts";
import { type Collection, type Listing, readList, servedVersion, slim } from "./read.ts";
import { isDenied } from "./rights.ts";

export interface WatchHandlers {
  /** Everything there is, in place of what was known. Without `apiVersion`, the cluster has no such kind. */
  listed(listing: Listing, apiVersion: string | undefined): void;
  changed(news: CacheEntry): void;
  /** The watch goes on by itself. */
  failed(error: unknown): void;
}

export interface WatchTimes {
  /** The server is asked to end each watch after this long, so a longer silence is a stalled connection. */
  readonly watchMs: number;
  /** How often to look for a kind whose CRD is not installed. */
  readonly absentMs: number;
}

export interface WatchOptions {
  readonly signal: AbortSignal;
  readonly times?: WatchTimes;
  /** What to hold of each item while a list is read, so that a long one is never in memory whole. */
  keep?(object: KubeObject): KubeObject;
  /** Takes over if the role does not allow a list. It resolves only once the signal has aborted. */
  withoutList?(served: Collection, denial: unknown): Promise<void>;
}

const TIMES: WatchTimes = { watchMs: 40_000, absentMs: 10_000 };
/** A watch that ends sooner than this counts as failed, or a proxy that cuts each one would be called in a loop. */
const HEALTHY_WATCH_MS_MIN = 1000;

export type WatchEvent =
  | { readonly type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK"; readonly object: KubeObject }
  | { readonly type: "ERROR"; readonly object: { readonly code: number } };

/** The place in history is gone (410), lies ahead of the server's (504), or the kind itself is gone (404). */
function lostPlace(error: unknown): error is ApiError {
  return error instanceof ApiError && [404, 410, 504].includes(error.status);
}

/** Lists a collection, or one `name` in it, and reports each change until the signal aborts. Never rejects. */
export async function watch(
  client: Client,
  target: Collection & { readonly name?: string },
  handlers: WatchHandlers,
  { signal, times = TIMES, keep, withoutList }: WatchOptions,
): Promise<void> {
  async function list(): Promise<{ apiVersion: string; resourceVersion: string } | undefined> {
    const apiVersion = await servedVersion(client, target, signal);
    let listing: Listing = { objects: [], resourceVersion: "" };
    try {
      if (apiVersion) listing = await readList(client, { ...target, apiVersion }, signal, keep);
    } catch (error) {
      if (apiVersion && isDenied("list", error)) await withoutList?.({ ...target, apiVersion }, error);
      throw error;
    }
    handlers.listed(listing, apiVersion);
    return apiVersion ? { apiVersion, resourceVersion: listing.resourceVersion } : undefined;
  }

  async function follow(place: { apiVersion: string; resourceVersion: string }): Promise<void> {
    const query = new URLSearchParams({
      watch: "true",
      allowWatchBookmarks: "true",
      resourceVersion: place.resourceVersion,
      timeoutSeconds: `${Math.ceil(times.watchMs / 1000)}`,
      ...(target.name && { fieldSelector: `metadata.name=${target.name}` }),
    });
    const onLine = (line: string): void => {
      const event = parseAnswer(line) as WatchEvent;
      if (event.type === "ERROR") throw new ApiError({ status: event.object.code, body: event.object });
      if (event.type !== "BOOKMARK")
        handlers.changed({ object: slim(event.object), deleted: event.type === "DELETED" });
      place.resourceVersion = event.object.metadata.resourceVersion ?? place.resourceVersion;
    };
    const path = `${pathOf({ ...target, apiVersion: place.apiVersion, name: "" })}?${query}`;
    bodyOf(await client.send({ method: "GET", path }, { signal, onLine, silenceMs: times.watchMs * 1.25 }));
  }

  let place: Awaited<ReturnType<typeof list>>;
  let failures = 0;
  while (!signal.aborted) {
    let watchingSinceMs = Number.POSITIVE_INFINITY;
    try {
      place ??= await list();
      watchingSinceMs = performance.now();
      await (place ? follow(place) : pause(times.absentMs, signal));
    } catch (error) {
      const routine = place !== undefined && lostPlace(error);
      // Where only the watch is forbidden, lists keep the news coming.
      if (routine || (error instanceof ApiError && error.status === 403)) place = undefined;
      if (!routine && !signal.aborted) handlers.failed(error);
    }
    failures = performance.now() - watchingSinceMs < HEALTHY_WATCH_MS_MIN ? failures + 1 : 0;
    // Jitter keeps a controller's many watches from returning to a restarted server all at once.
    if (failures > 0) await pause(retryDelayMs(failures) * (0.5 + Math.random() / 2), signal);
  }
}

import type { KubeObject } from "../resources/kubernetes.ts";

/** What a cache knows of one name: its latest object, which stays as a tombstone once deleted. */
export interface CacheEntry {
  readonly object: KubeObject;
  readonly deleted: boolean;
}

/** Positive if the first resource version is the later. */
export function compareVersions(left = "", right = ""): number {
  // Decimal strings that can outgrow a double.
  return left.length - right.length || (left < right ? -1 : left > right ? 1 : 0);
}

/**
 * The entry to keep when news arrives from a watch, a list, or the answer to a write. It never moves backwards, which
 * is how a snapshot stays as new as the controller's own last write. A tombstone may go once the watch has passed it.
 */
export function newerEntry(known: CacheEntry | undefined, news: CacheEntry): CacheEntry {
  if (!known) return news;
  // A delete's answer may carry no version, but a uid never comes back.
  if (known.object.metadata.uid === news.object.metadata.uid && known.deleted !== news.deleted) {
    return known.deleted ? known : news;
  }
  return compareVersions(news.object.metadata.resourceVersion, known.object.metadata.resourceVersion) > 0
    ? news
    : known;
}

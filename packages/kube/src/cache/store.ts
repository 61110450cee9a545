import { type CacheEntry, type KubeObject, newerEntry } from "@rollstate/core";
import { compareVersions, namespaceOf } from "@rollstate/core/internal";
import type { Listing } from "../api/read.ts";

export type OnChange = (before: KubeObject | undefined, after: KubeObject | undefined) => void;

function keyIn(object: KubeObject): string {
  return `${namespaceOf(object)}/${object.metadata.name}`;
}

function isAfter(version: string | undefined, other: string): boolean {
  return compareVersions(version, other) > 0;
}

function live(entry: CacheEntry | undefined): KubeObject | undefined {
  return entry?.deleted ? undefined : entry?.object;
}

/** The objects of one watched collection. It joins the watch with the answers to our own requests, which run ahead. */
export class Store {
  private readonly entries = new Map<string, CacheEntry>();
  /** The watch has told us all up to this version. */
  private position = "";

  constructor(private readonly onChange: OnChange) {}

  get(namespace: string, name: string): KubeObject | undefined {
    return live(this.entries.get(`${namespace}/${name}`));
  }

  objects(): KubeObject[] {
    const objects: KubeObject[] = [];
    for (const { object, deleted } of this.entries.values()) if (!deleted) objects.push(object);
    return objects;
  }

  /** A whole list. What we wrote after it was taken stays. An empty version means that the kind is gone. */
  listed({ objects, resourceVersion }: Listing): void {
    // A consistent list goes backwards only when etcd was restored, and then no version that we know counts.
    const rewound = isAfter(this.position, resourceVersion);
    const listed = new Map(rewound ? [] : objects.map((object) => [keyIn(object), object.apiVersion]));
    for (const [key, { object }] of this.entries) {
      // An object keeps its resource version when its CRD moves on to another API version.
      if (listed.get(key) === object.apiVersion) continue;
      if (rewound || !isAfter(object.metadata.resourceVersion, resourceVersion)) this.set(key, undefined);
    }
    for (const object of objects) this.merge({ object, deleted: false });
    this.position = resourceVersion;
  }

  watched(news: CacheEntry): void {
    const key = keyIn(news.object);
    this.position = news.object.metadata.resourceVersion ?? this.position;
    this.merge(news);
    // `position` guards against late answers from here on, so the tombstone can go.
    if (news.deleted && this.entries.get(key)?.object.metadata.uid === news.object.metadata.uid)
      this.entries.delete(key);
  }

  /** News that comes in no order, so it says nothing of what else has been seen. */
  shown(news: CacheEntry): void {
    this.merge(news);
  }

  /** An object in the answer to a read or a write. */
  answered(object: KubeObject): void {
    if (isAfter(object.metadata.resourceVersion, this.position)) this.merge({ object, deleted: false });
  }

  /** Puts one form of an object in place of another, such as the whole for its stub, unless that would go backwards. */
  exchange(object: KubeObject): void {
    const key = keyIn(object);
    const known = live(this.entries.get(key));
    if (known && !isAfter(known.metadata.resourceVersion, object.metadata.resourceVersion ?? ""))
      this.set(key, { object, deleted: false });
  }

  /** An answer showed that the object with this uid is gone. */
  gone(namespace: string, name: string, uid: string | undefined): void {
    const object = this.get(namespace, name);
    if (object && object.metadata.uid === uid) this.merge({ object, deleted: true });
  }

  private merge(news: CacheEntry): void {
    const key = keyIn(news.object);
    const known = this.entries.get(key);
    const kept = newerEntry(known, news);
    if (kept !== known) this.set(key, kept);
  }

  private set(key: string, entry: CacheEntry | undefined): void {
    const before = live(this.entries.get(key));
    if (entry) this.entries.set(key, entry);
    else this.entries.delete(key);
    if (before || live(entry)) this.onChange(before, live(entry));
  }
}

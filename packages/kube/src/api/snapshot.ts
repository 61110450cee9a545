import {
  type ClusterSnapshot,
  type Feedback,
  gather,
  type KubeObject,
  type Need,
  type Reconciler,
  snapshotOf,
  topicOf,
  topicsOf,
} from "@rollstate/core";
import { groupKind } from "@rollstate/core/internal";
import type { Client } from "./client.ts";
import { type Listing, readList, readObject, servedVersion } from "./read.ts";

function once<T>(known: Map<string, T>, key: string, make: () => T): T {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

/** Reads all that one pass over `subject` needs, straight from the API server. */
export async function readSnapshot(
  client: Client,
  subject: KubeObject,
  reconciler: Pick<Reconciler, "needs">,
  { signal, feedback }: { readonly signal?: AbortSignal; readonly feedback?: Feedback } = {},
): Promise<ClusterSnapshot> {
  const found = new Map<string, readonly KubeObject[]>();
  const versions = new Map<string, Promise<string | undefined>>();
  // Each is listed once. Between two lists, an object that changes its owner could be missed by both.
  const lists = new Map<string, Promise<Listing>>();
  const servedVersions: Record<string, string> = {};

  async function fetch(need: Need): Promise<readonly KubeObject[]> {
    const kind = groupKind(need);
    const apiVersion = await once(versions, kind, () => servedVersion(client, need, signal));
    if (!apiVersion || need.name === "") return [];
    servedVersions[kind] = apiVersion;
    if (need.name) {
      const object = await readObject(client, { ...need, apiVersion, name: need.name }, { signal });
      return object ? [object] : [];
    }
    const { objects } = await once(lists, `${kind}/${need.namespace}`, () =>
      readList(client, { ...need, apiVersion }, signal),
    );
    return objects.filter((object) => topicsOf(object).includes(topicOf(need)));
  }

  const unreadable = new Set<string>();
  async function read(need: Need): Promise<void> {
    try {
      found.set(topicOf(need), await fetch(need));
    } catch (error) {
      if (!need.optional || signal?.aborted) throw error;
      unreadable.add(topicOf(need));
    }
  }

  for (;;) {
    const { objects, needs, failure } = gather(subject, reconciler.needs, (topic) => found.get(topic) ?? []);
    const answered = needs.filter((need) => found.has(topicOf(need)));
    const unread = needs.filter(
      (need) => !answered.includes(need) && !(need.optional && unreadable.has(topicOf(need))),
    );
    if (unread.length === 0)
      return snapshotOf(objects, new Date(), {
        servedVersions,
        ...feedback,
        answered,
        ...(failure && { failure }),
      });
    await Promise.all(unread.map(read));
  }
}

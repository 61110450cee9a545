// What a view is drawn from: some collections of objects, and what kept any of them from being read.
import { setTimeout as sleep } from "node:timers/promises";
import type { Kind, KubeObject } from "@rollstate/core";
import { keyOf, messageOf, refOf } from "@rollstate/core/internal";
import { ApiError, type Client, readObject } from "@rollstate/kube";
import { readList, watch } from "@rollstate/kube/internal";

const RETRY_MS = 2000;
const NO_CRD = "the cluster has no such kind, so its CRD is not installed";

/** A kind in one namespace, or with an empty one in all. With a name, only that object. */
export interface Target extends Kind {
  readonly namespace: string;
  readonly name?: string;
}

export interface Seen {
  readonly target: Target;
  /** By key. Undefined if they have never been read, which is not the same as none. */
  objects?: Map<string, KubeObject>;
  /** Why they have not been read, or are no longer followed. */
  failure?: string;
}

export function objectsIn<T extends KubeObject>(seen: Seen | undefined): T[] {
  return [...(seen?.objects?.values() ?? [])] as T[];
}

function byKey(objects: readonly KubeObject[]): Map<string, KubeObject> {
  return new Map(objects.map((object) => [keyOf(refOf(object)), object]));
}

export async function readOnce(client: Client, target: Target, signal?: AbortSignal): Promise<Seen> {
  const { name, namespace } = target;
  try {
    if (!name || !namespace) return { target, objects: byKey((await readList(client, target, signal)).objects) };
    const object = await readObject(client, { ...target, name }, { signal });
    return { target, objects: byKey(object ? [object] : []) };
  } catch (error) {
    return { target, failure: error instanceof ApiError && error.status === 404 ? NO_CRD : messageOf(error) };
  }
}

/** Keeps `seen` up to date until the signal aborts. `changed` gets the key of the one object that changed, if so. */
export async function follow(
  client: Client,
  seen: Seen,
  changed: (key?: string) => void,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    // A watch that resumes does not say so. One that starts anew does, by its list.
    const broken = new AbortController();
    const end = (): void => broken.abort();
    signal.addEventListener("abort", end);
    let hasListed = false;
    await watch(
      client,
      seen.target,
      {
        listed({ objects }, apiVersion) {
          hasListed = true;
          Object.assign(seen, apiVersion ? { objects: byKey(objects), failure: undefined } : { failure: NO_CRD });
          changed();
        },
        changed({ object, deleted }) {
          const key = keyOf(refOf(object));
          if (deleted) seen.objects?.delete(key);
          else seen.objects?.set(key, object);
          changed(key);
        },
        failed(error) {
          end();
          // Where only the watch is forbidden, lists keep the news coming.
          if (hasListed && error instanceof ApiError && error.status === 403) return;
          seen.failure = messageOf(error);
          changed();
        },
      },
      { signal: broken.signal },
    );
    signal.removeEventListener("abort", end);
    await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
  }
}

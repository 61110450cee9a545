import { type ApiResponse, type KubeObject, type ObjectRef, retryDelayMs, toRequest } from "@rollstate/core";
import { isKubeObject, isRecord, pathOf, refOf } from "@rollstate/core/internal";
import { bodyOf } from "../api/answer.ts";
import type { Client } from "../api/client.ts";
import type { WriteResult } from "../api/execute.ts";
import { slim } from "../api/read.ts";
import { pause } from "../support/pause.ts";
import type { Cache } from "./cache.ts";

/** A deletion is never taken back, so a 404 from a proxy, or for a version that is not served, must not pass for one. */
export function isNotFound({ status, body }: ApiResponse, { name }: ObjectRef): boolean {
  return status === 404 && isRecord(body) && isRecord(body.details) && body.details.name === name;
}

/** Tries until the server has answered, since the cache may be behind a write of ours that only seemed to fail. */
async function readAgain(client: Client, cache: Cache, ref: ObjectRef, signal: AbortSignal): Promise<void> {
  for (let failures = 1; !signal.aborted; failures++) {
    // Taken first: a namesake that arrives during the read is not the one that was found missing.
    const uid = cache.get(ref)?.metadata.uid;
    try {
      const response = await client.send({ method: "GET", path: pathOf(ref) }, { signal });
      if (isNotFound(response, ref)) return cache.gone(ref, uid);
      if (response.status === 404 || response.status === 403) return;
      return cache.answered(slim(bodyOf<KubeObject>(response)));
    } catch {
      await pause(retryDelayMs(failures), signal);
    }
  }
}

/** Reads the objects that these stubs stand for. Rejects if one cannot be read. */
export async function readWhole(
  client: Client,
  cache: Cache,
  stubs: readonly KubeObject[],
  signal: AbortSignal,
): Promise<void> {
  for (const stub of stubs) {
    const ref = refOf(stub);
    // Another pass may have read it meanwhile.
    if (cache.get(ref) !== stub) continue;
    const response = await client.send(
      { method: "GET", path: pathOf({ ...ref, plural: cache.require(ref).plural }) },
      { signal },
    );
    if (isNotFound(response, ref)) cache.gone(ref, stub.metadata.uid);
    else cache.exchange(slim(bodyOf<KubeObject>(response)));
  }
}

/** Keeps the snapshot contract: once this resolves, the cache is at least as new as the write. */
export async function catchUp(client: Client, cache: Cache, written: WriteResult, signal: AbortSignal): Promise<void> {
  const { action, outcome, response } = written;
  const { target } = action;
  if (!response) return;
  const object = isKubeObject(response.body) && response.body.kind === target.kind ? response.body : undefined;
  if (outcome.kind === "applied") {
    // An object that finalizers or a grace period keep alive comes back marked.
    const deleted = toRequest(action).method === "DELETE" && !object?.metadata.deletionTimestamp;
    if (deleted) return cache.gone(target, target.uid);
    if (object) return cache.answered(slim(object));
  }
  await readAgain(client, cache, target, signal);
}

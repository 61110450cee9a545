import type { Rollout } from "@rollstate/core";
import { KINDS, refTo } from "@rollstate/core/internal";
import { type Client, type ConnectOptions, connect, readObject } from "@rollstate/kube";

export interface RolloutFlags extends ConnectOptions {
  readonly namespace?: string;
}

export async function readRollout(
  client: Client,
  namespace: string,
  name: string,
  signal?: AbortSignal,
): Promise<Rollout> {
  const found = await readObject<Rollout>(client, refTo(KINDS.rollout, namespace, name), { signal });
  if (found) return found;
  throw new Error(`there is no Rollout "${name}" in the namespace "${namespace}"`);
}

/** Connects, reads the named Rollout, and closes the connection once `use` is done. */
export async function withRollout<T>(
  name: string,
  flags: RolloutFlags,
  use: (client: Client, rollout: Rollout) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  // Under the controller's name, its later writes would pass for the author of a template that `undo` wrote.
  const client = await connect({ ...flags, fieldManager: "rollstate-cli" });
  try {
    return await use(client, await readRollout(client, flags.namespace || client.namespace, name, signal));
  } finally {
    client.close();
  }
}

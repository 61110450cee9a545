import type { Kind, KubeObject, Rollout } from "@rollstate/core";
import { KINDS, messageOf, parsePauseDuration, pathOf, refOf, refTo } from "@rollstate/core/internal";
import { type Client, type ClientRequest, type ConnectOptions, connect, readObject } from "@rollstate/kube";

export interface RolloutFlags extends ConnectOptions {
  readonly namespace?: string;
  readonly requestTimeout?: string;
}

export async function readExisting<T extends KubeObject>(
  client: Client,
  kind: Kind,
  namespace: string,
  name: string,
  signal?: AbortSignal,
): Promise<T> {
  const found = await readObject<T>(client, refTo(kind, namespace, name), { signal });
  if (found) return found;
  throw new Error(`there is no ${kind.kind} "${name}" in the namespace "${namespace}"`);
}

export function readRollout(client: Client, namespace: string, name: string, signal?: AbortSignal): Promise<Rollout> {
  return readExisting(client, KINDS.rollout, namespace, name, signal);
}

export function mergePatch(object: KubeObject, body: object, subresource = ""): ClientRequest {
  const path = pathOf(refOf(object)) + subresource;
  return { method: "PATCH", path, contentType: "application/merge-patch+json", body };
}

/** A longer timer would fire at once. */
const TIMER_MS_MAX = 2 ** 31 - 1;

export function abortsAfter(ms: number | undefined): AbortSignal | undefined {
  return ms === undefined ? undefined : AbortSignal.timeout(Math.min(Math.ceil(ms), TIMER_MS_MAX));
}

/** kubectl's `--request-timeout`, where a bare number counts seconds and zero is no limit. A watch is not cut short. */
function impatient(client: Client, timeout = "0"): Client {
  const ms = parsePauseDuration(timeout) ?? -1;
  if (ms < 0) throw new Error(`--request-timeout "${timeout}" is not a duration such as 30s`);
  return {
    ...client,
    send(request, options = {}) {
      const timeUp = options.onLine ? undefined : abortsAfter(ms || undefined);
      if (!timeUp) return client.send(request, options);
      const signal = AbortSignal.any(options.signal ? [options.signal, timeUp] : [timeUp]);
      return client.send(request, { ...options, signal }).catch((error) => {
        throw timeUp.aborted ? new Error(`no answer within ${timeout} from the API server`) : error;
      });
    },
  };
}

/** Connects, and closes the connection once `use` is done. */
export async function withClient<T>(
  flags: RolloutFlags,
  use: (client: Client, namespace: string) => Promise<T>,
): Promise<T> {
  // Under the controller's name, its later writes would pass for the author of a template that `undo` wrote.
  const client = await connect({ ...flags, fieldManager: "rollstate-cli" });
  try {
    return await use(impatient(client, flags.requestTimeout), flags.namespace || client.namespace);
  } finally {
    client.close();
  }
}

export function withRollout<T>(
  name: string,
  flags: RolloutFlags,
  use: (client: Client, rollout: Rollout) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  return withClient(flags, async (client, namespace) =>
    use(client, await readRollout(client, namespace, name, signal)),
  );
}

/** One that fails does not stop the rest: a mistyped name must not keep the next Rollout from being aborted. */
export function withEach<T extends KubeObject>(
  kind: Kind,
  names: readonly string[],
  flags: RolloutFlags,
  use: (client: Client, object: T) => Promise<void>,
): Promise<void> {
  return withClient(flags, async (client, namespace) => {
    const failures: string[] = [];
    for (const name of names) {
      await readExisting<T>(client, kind, namespace, name)
        .then((object) => use(client, object))
        .catch((error) => {
          if (names.length === 1) throw error;
          failures.push(`${name}: ${messageOf(error)}`);
        });
    }
    if (failures.length > 0) throw new Error(failures.join("; "));
  });
}

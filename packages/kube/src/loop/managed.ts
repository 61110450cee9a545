import { type Host, isSubject, type Kind, type KubeObject, type Reconciler, withHost } from "@rollstate/core";
import { instanceIdOf, KINDS, pluralOf, seenBy } from "@rollstate/core/internal";
import type { Client } from "../api/client.ts";
import { read } from "../api/read.ts";

/** What a controller rolls out: Rollouts, or a host's objects. */
export interface Managed {
  readonly kind: Kind;
  readonly reconciler: Reconciler<KubeObject>;
  /** The instance label that its subjects have, as they are `seen`. */
  readonly instanceId: string | undefined;
  /** Only AnalysisRuns are watched and have passes. */
  readonly analysisOnly?: boolean;
  isSubject(object: KubeObject): boolean;
  /** The object as a pass sees it, in which a host's is a Rollout. */
  seen(object: KubeObject): KubeObject;
  /** Runs all that a pass asks of the reconciler under one time limit. `work` may be cut short, so it must be pure. */
  asOnePass?<T extends object>(subject: KubeObject, work: () => T): T;
}

export function managedBy<T extends KubeObject>(
  reconciler: Reconciler,
  host: Host<T> | undefined,
  shard: string | undefined,
): Managed {
  if (reconciler.host) throw new TypeError("give the host as the option `host`, and a reconciler without one");
  if (!host)
    return { kind: KINDS.rollout, reconciler, instanceId: shard || undefined, isSubject, seen: (object) => object };
  const hosted = withHost(host, reconciler);
  return {
    kind: { apiVersion: host.apiVersion, kind: host.kind, plural: host.plural },
    reconciler: hosted,
    instanceId: instanceIdOf(host, shard),
    isSubject: hosted.isSubject,
    seen: (object) => seenBy(host, object).object,
  };
}

interface Discovery {
  readonly resources: readonly { readonly name: string; readonly kind: string; readonly namespaced: boolean }[];
}

/** Each of these would otherwise give a controller whose every write is answered with "not found". */
export async function checkDefinition(client: Client, host: Kind, signal: AbortSignal): Promise<void> {
  const { apiVersion, kind, plural = pluralOf(kind) } = host;
  const served = (await read<Discovery>(client, `/apis/${apiVersion}`, signal))?.resources ?? [];
  const resource = served.find((each) => each.kind === kind && !each.name.includes("/"));
  if (!resource) throw new Error(`the cluster does not serve ${kind} in ${apiVersion}: apply its CRD first`);
  if (resource.name !== plural) throw new Error(`the host of ${kind} needs plural: "${resource.name}"`);
  if (!resource.namespaced) throw new Error(`${kind} must be namespaced, as it owns ReplicaSets`);
  if (!served.some(({ name }) => name === `${plural}/status`))
    throw new Error(`the CRD of ${kind} needs the status subresource`);
}

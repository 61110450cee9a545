// Names for completion. A cluster that refuses or is slow gives none: a prompt has no place for an error.
import type { Kind } from "@rollstate/core";
import { KINDS } from "@rollstate/core/internal";
import type { Client } from "@rollstate/kube";
import { contextNames, readList } from "@rollstate/kube/internal";
import { containersOf, holderOf } from "../image.ts";
import type { KindName } from "../kinds.ts";
import { type RolloutFlags, readRollout, withClient } from "../rollout.ts";

const PATIENCE_MS = 3000;

function ask(
  flags: RolloutFlags,
  read: (client: Client, namespace: string, signal: AbortSignal) => Promise<string[]>,
): Promise<string[]> {
  return withClient(flags, (client, namespace) => read(client, namespace, AbortSignal.timeout(PATIENCE_MS))).catch(
    () => [],
  );
}

async function namesOf(client: Client, kind: Kind, namespace: string, signal: AbortSignal): Promise<string[]> {
  return (await readList(client, { ...kind, namespace }, signal)).objects.map(({ metadata }) => metadata.name);
}

export function names(kind: KindName, flags: RolloutFlags): Promise<string[]> {
  return ask(flags, (client, namespace, signal) => namesOf(client, KINDS[kind], namespace, signal));
}

export function namespaces(flags: RolloutFlags): Promise<string[]> {
  return ask(flags, (client, _, signal) => namesOf(client, { apiVersion: "v1", kind: "Namespace" }, "", signal));
}

/** With the image that each has now, of which most updates change only the end. */
export function containers(name: string, flags: RolloutFlags): Promise<string[]> {
  return ask(flags, async (client, namespace, signal) => {
    const holder = await holderOf(client, await readRollout(client, namespace, name, signal), signal);
    return containersOf(holder).map((container) => `${container.name}=${container.image ?? ""}`);
  });
}

export function contexts(flags: RolloutFlags): Promise<string[]> {
  return contextNames(flags).catch(() => []);
}

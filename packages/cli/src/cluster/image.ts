import type { KubeObject, Rollout } from "@rollstate/core";
import {
  type Container,
  edited,
  pathOf,
  refOf,
  sameJson,
  type Workload,
  workloadRefOf,
} from "@rollstate/core/internal";
import type { Client } from "@rollstate/kube";
import { bodyOf } from "@rollstate/kube/internal";
import { plain } from "../terminal/text.ts";
import { type RolloutFlags, readExisting, withRollout } from "./rollout.ts";
import { warnIfHeld } from "./verbs.ts";

export interface ImageChange {
  /** Or `*`, for all. */
  readonly container: string;
  readonly image: string;
}

const CONTAINER_LISTS = ["initContainers", "containers", "ephemeralContainers"];
/** The controller's own writes to a Rollout's status conflict with ours. */
const TRIES_MAX = 8;

export function containersOf(holder: Workload): Container[] {
  const pod = (holder.template ?? holder.spec?.template)?.spec;
  return CONTAINER_LISTS.flatMap((list) => (pod?.[list] ?? []) as Container[]);
}

/** The Rollout or workload with these images. Throws unless each change names a container. */
function withImages(holder: Workload, changes: readonly ImageChange[]): Workload {
  return edited(holder, (draft) => {
    const containers = containersOf(draft);
    for (const { container, image } of changes) {
      const named = containers.filter(({ name }) => container === "*" || name === container);
      if (named.length === 0) {
        const known = containers.map(({ name }) => name).join(", ") || "none";
        throw new Error(
          `the ${holder.kind} "${holder.metadata.name}" has no container "${container}" (it has: ${known})`,
        );
      }
      for (const each of named) Object.assign(each, { image });
    }
  });
}

/** An update and no patch, as the plugin sends, so that a role that was made for the plugin allows it. */
async function update(client: Client, first: KubeObject, changes: readonly ImageChange[]): Promise<boolean> {
  const ref = refOf(first);
  for (let tries = 1, holder = first; ; tries++) {
    const changed = withImages(holder, changes);
    if (sameJson(changed, holder)) return false;
    // What was read holds only a part of these. Left out, they stay as they are.
    const body = { ...changed, metadata: { ...changed.metadata, managedFields: undefined } };
    const response = await client.send({ method: "PUT", path: pathOf(ref), body });
    if (response.status !== 409 || tries === TRIES_MAX) return Boolean(bodyOf(response));
    holder = await readExisting(client, ref, ref.namespace, ref.name);
  }
}

/** The object that has the Rollout's pod template. */
export async function holderOf(client: Client, rollout: Rollout, signal?: AbortSignal): Promise<KubeObject> {
  const { workloadRef } = rollout.spec;
  if (!workloadRef) return rollout;
  const ref = workloadRefOf(rollout);
  if (!ref) throw new Error(`the Rollout's workloadRef names a "${workloadRef.kind}", which is no workload`);
  return readExisting(client, ref, ref.namespace, ref.name, signal);
}

export function setImage(name: string, changes: readonly ImageChange[], flags: RolloutFlags): Promise<void> {
  return withRollout(name, flags, async (client, rollout) => {
    const holder = await holderOf(client, rollout);
    const done = (await update(client, holder, changes)) ? "image updated" : "needs no change";
    process.stdout.write(`${plain(`${holder.kind.toLowerCase()} ${holder.metadata.name} ${done}`)}\n`);
    await warnIfHeld(client, rollout);
  });
}

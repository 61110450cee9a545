// Configuration joins the revision by way of the template: each reference is pointed at an immutable copy that is
// named for its content. Everything downstream sees only a template that changed.

import { edited } from "../../actions/edit.ts";
import { type Need, ownedBy } from "../../cluster/need.ts";
import { type ClusterSnapshot, find, listOwned } from "../../cluster/snapshot.ts";
import { stringMap } from "../../resources/common.ts";
import { ANNOTATIONS } from "../../resources/keys.ts";
import { namespaceOf, type ObjectRef } from "../../resources/kinds.ts";
import type { PodTemplate } from "../../resources/kubernetes.ts";
import type { Rollout } from "../../resources/rollout.ts";
import { parseJson } from "../../support/json.ts";
import type { Wait } from "../explanation.ts";
import { absentName, type ConfigObject, type Copy, copyOf, isAbsentName, originalName } from "./config-copies.ts";
import { type ConfigKind, type ConfigReference, configReferences } from "./config-references.ts";

export interface TrackedConfig {
  /** The template, pointing at copies. */
  readonly template: PodTemplate;
  /** The copies that the Rollout owns. */
  readonly copies: readonly ConfigObject[];
  /** Those that the template needs and that it does not own yet. */
  readonly pending: readonly Copy[];
  /** The names that stand for what the originals hold now, by `Kind/original`. */
  readonly latest: ReadonlyMap<string, string>;
  readonly missing: readonly ObjectRef[];
}

const SWITCHES = { ConfigMap: ANNOTATIONS.trackConfig, Secret: ANNOTATIONS.trackSecrets } as const;
const CONFIG_KINDS = ["ConfigMap", "Secret"] as const;

function trackedKinds({ metadata }: Rollout): ConfigKind[] {
  return CONFIG_KINDS.filter((kind) => metadata.annotations?.[SWITCHES[kind]] === "true");
}

function originalOf(rollout: Rollout, { kind, name }: ConfigReference): ObjectRef {
  return { apiVersion: "v1", kind, namespace: namespaceOf(rollout), name };
}

function trackedReferences(rollout: Rollout, template: PodTemplate): ConfigReference[] {
  const kinds = trackedKinds(rollout);
  return kinds.length === 0 ? [] : configReferences(template).filter(({ kind }) => kinds.includes(kind));
}

export function configNeeds(rollout: Rollout, template: PodTemplate, { pending }: TrackedConfig): Need[] {
  return [
    ...trackedKinds(rollout).map((kind) => ownedBy({ apiVersion: "v1", kind }, rollout)),
    ...trackedReferences(rollout, template).map((reference) => originalOf(rollout, reference)),
    ...pending.flatMap(({ consulted }) => consulted),
  ];
}

/** What `undo` recorded: from the copy that it rolled back from, to the copy that it went back to. */
export function configRollbacks({ metadata }: Rollout): ReadonlyMap<string, string> {
  const text = metadata.annotations?.[ANNOTATIONS.configRollback];
  return new Map(text === undefined ? [] : Object.entries(stringMap.safeParse(parseJson(text)).data ?? {}));
}

/** It opted out, or is itself a copy: a template may name one outright, as after Argo's `undo`. */
function isLeftAlone(original: ConfigObject): boolean {
  return originalName(original) !== undefined || original.metadata.annotations?.[ANNOTATIONS.trackConfig] === "false";
}

export function trackConfig(snapshot: ClusterSnapshot, rollout: Rollout, template: PodTemplate): TrackedConfig {
  const kinds = trackedKinds(rollout);
  const latest = new Map<string, string>();
  if (kinds.length === 0) return { template, copies: [], pending: [], latest, missing: [] };

  const copies = kinds
    .flatMap((kind) => listOwned<ConfigObject>(snapshot, { apiVersion: "v1", kind }, rollout))
    .filter(originalName);
  const rollbacks = configRollbacks(rollout);
  const isUsable = (name: string): boolean =>
    isAbsentName(name) || copies.some(({ metadata }) => metadata.name === name);
  const pending = new Map<string, Copy>();
  const missing = new Map<string, ObjectRef>();
  const pointed = edited(template, (draft) => {
    for (const reference of trackedReferences(rollout, draft)) {
      const key = `${reference.kind}/${reference.name}`;
      const original = find<ConfigObject>(snapshot, originalOf(rollout, reference));
      if (!original && !reference.optional) missing.set(key, originalOf(rollout, reference));
      if (original ? isLeftAlone(original) : !reference.optional) continue;
      const copy = original && copyOf(snapshot, rollout, original, copies);
      const name = copy?.object.metadata.name ?? absentName(reference.name);
      latest.set(key, name);
      const earlier = rollbacks.get(name);
      const rolledBack = earlier !== undefined && isUsable(earlier);
      if (!rolledBack && copy && copy.state !== "owned") pending.set(key, copy);
      reference.holder[reference.field] = rolledBack ? earlier : name;
    }
  });
  return { template: pointed, copies, pending: [...pending.values()], latest, missing: [...missing.values()] };
}

export function configWait({ missing }: TrackedConfig): Wait | undefined {
  if (missing.length === 0) return undefined;
  return { on: "object", message: `waiting for ${missing.map(({ kind, name }) => `${kind} "${name}"`).join(", ")}` };
}

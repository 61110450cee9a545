// What the controller adds to a ReplicaSet's pod template, and how to take it out again. None of it is identity.

import type { Draft } from "immer";
import * as z from "zod/mini";
import { edited } from "../../actions/edit.ts";
import { type PodMetadata, podMetadata } from "../../resources/common.ts";
import { ANNOTATIONS, LABELS } from "../../resources/keys.ts";
import type { LabelSelector, Labels, PodTemplate, ReplicaSet } from "../../resources/kubernetes.ts";
import type { CanaryStrategy } from "../../resources/rollout.ts";
import { parseJson, sameJson } from "../../support/json.ts";

interface AffinityTerm {
  labelSelector?: LabelSelector;
  namespaces?: string[];
  topologyKey?: string;
  podAffinityTerm?: AffinityTerm;
}

interface Affinity {
  podAntiAffinity?: Partial<Record<typeof REQUIRED | typeof PREFERRED, AffinityTerm[]>>;
}

const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

/** The ephemeral metadata that a ReplicaSet's template is on record as carrying. */
export function recordedMetadata({ metadata }: ReplicaSet): PodMetadata | undefined {
  const text = metadata.annotations?.[ANNOTATIONS.ephemeralMetadata];
  return text === undefined ? undefined : podMetadata.safeParse(parseJson(text)).data;
}

const FIELDS = ["labels", "annotations"] as const;
const ownValues = z._default(z.record(z.string(), z.nullable(z.string())), {});
const displacedMetadata = z.object({ labels: ownValues, annotations: ownValues });

type Displaced = z.infer<typeof displacedMetadata>;
type MetadataDraft = Draft<{ labels?: Labels; annotations?: Labels }>;

/**
 * Each key that ephemeral metadata has ever set here, with the template's own value. Argo keeps no such values, but the
 * ReplicaSet's own labels are those of its template before any role.
 */
function displacedOf(replicaSet: ReplicaSet, roles: readonly PodMetadata[] = []): Displaced {
  const text = replicaSet.metadata.annotations?.[ANNOTATIONS.displacedMetadata] ?? "{}";
  const displaced = displacedMetadata.safeParse(parseJson(text)).data ?? { labels: {}, annotations: {} };
  const recorded = recordedMetadata(replicaSet);
  for (const field of FIELDS) {
    for (const [key, value] of Object.entries(recorded?.[field] ?? {})) {
      const own = field === "labels" ? replicaSet.metadata.labels?.[key] : undefined;
      if (!(key in displaced[field])) displaced[field][key] = own === undefined || own === value ? null : own;
    }
  }
  // Another writer may have put the records back to before a role, and left its labels.
  for (const [key, value] of roles.flatMap((role) => Object.entries(role.labels ?? {}))) {
    const own = replicaSet.metadata.labels?.[key] ?? replicaSet.spec.selector?.matchLabels?.[key] ?? null;
    const isStray = own !== value && replicaSet.spec.template.metadata?.labels?.[key] === value;
    if (isStray && (displaced.labels[key] ?? value) === value) displaced.labels[key] = own;
  }
  return displaced;
}

/** Whether the record says so, and nobody has put other values into the template since. */
export function hasEphemeralMetadata(
  replicaSet: ReplicaSet,
  wanted: PodMetadata | undefined,
  roles: readonly PodMetadata[],
): boolean {
  if (!sameJson(recordedMetadata(replicaSet), wanted)) return false;
  if (roles.length === 0 && !hasHadEphemeralMetadata(replicaSet)) return true;
  const displaced = displacedOf(replicaSet, roles);
  return FIELDS.every((field) =>
    Object.entries({ ...displaced[field], ...wanted?.[field] }).every(
      ([key, value]) => (replicaSet.spec.template.metadata?.[field]?.[key] ?? null) === value,
    ),
  );
}

export function hasHadEphemeralMetadata({ metadata }: ReplicaSet): boolean {
  return (
    (metadata.annotations?.[ANNOTATIONS.displacedMetadata] ?? metadata.annotations?.[ANNOTATIONS.ephemeralMetadata]) !==
    undefined
  );
}

/** Gives each displaced key the value that `source` has for it, or else its own back, or else removes it. */
function setDisplaced(metadata: MetadataDraft, displaced: Displaced, source: PodMetadata | undefined): void {
  for (const field of FIELDS) {
    for (const [key, own] of Object.entries(displaced[field])) {
      const value = source?.[field]?.[key] ?? own;
      if (value === null) {
        delete metadata[field]?.[key];
      } else {
        metadata[field] ??= {};
        metadata[field][key] = value;
      }
    }
  }
}

/** Puts ephemeral metadata, such as `canaryMetadata`, on a ReplicaSet's template in place of the last, and records both. */
export function setEphemeralMetadata(
  replicaSet: Draft<ReplicaSet>,
  wanted: PodMetadata | undefined,
  roles: readonly PodMetadata[],
): void {
  const displaced = displacedOf(replicaSet, roles);
  replicaSet.spec.template.metadata ??= {};
  const { metadata } = replicaSet.spec.template;
  for (const field of FIELDS) {
    for (const key in wanted?.[field])
      if (!(key in displaced[field])) displaced[field][key] = metadata[field]?.[key] ?? null;
  }
  setDisplaced(metadata, displaced, wanted);
  replicaSet.metadata.annotations ??= {};
  const { annotations } = replicaSet.metadata;
  annotations[ANNOTATIONS.displacedMetadata] = JSON.stringify(displaced);
  if (wanted) annotations[ANNOTATIONS.ephemeralMetadata] = JSON.stringify(wanted);
  else delete annotations[ANNOTATIONS.ephemeralMetadata];
}

/** Brings a running pod in line with its ReplicaSet's template, in the keys of ephemeral metadata and no others. */
export function syncPodMetadata(pod: MetadataDraft, replicaSet: ReplicaSet, roles: readonly PodMetadata[]): void {
  const displaced = displacedOf(replicaSet);
  // Another controller that stopped between a template and its pods has left no record of what those still carry.
  for (const field of FIELDS) {
    for (const [key, value] of roles.flatMap((role) => Object.entries(role[field] ?? {})))
      if (pod[field]?.[key] === value) displaced[field][key] ??= null;
  }
  setDisplaced(pod, displaced, replicaSet.spec.template.metadata);
}

function termAgainst(hash: string | undefined, namespace: string | undefined): object {
  return {
    labelSelector: { matchExpressions: [{ key: LABELS.podTemplateHash, operator: "In", values: [hash] }] },
    namespaces: [namespace],
    topologyKey: "kubernetes.io/hostname",
  };
}

/** Whether it is the very term that we and Argo add. Any other is the user's, even if it is about the hash label. */
function isInjected(given: AffinityTerm): boolean {
  const term = given.podAffinityTerm ?? given;
  return sameJson(term, termAgainst(term.labelSelector?.matchExpressions?.[0]?.values?.[0], term.namespaces?.[0]));
}

function mentionsHash(term: AffinityTerm): boolean {
  const { labelSelector } = term.podAffinityTerm ?? term;
  return labelSelector?.matchExpressions?.some(({ key }) => key === LABELS.podTemplateHash) === true;
}

function dropAntiAffinity(template: Draft<PodTemplate>, isDropped = isInjected): void {
  const affinity = template.spec?.affinity as Affinity | undefined;
  const rules = affinity?.podAntiAffinity;
  if (!rules || ![...(rules[REQUIRED] ?? []), ...(rules[PREFERRED] ?? [])].some(isDropped)) return;
  for (const mode of [REQUIRED, PREFERRED] as const) {
    rules[mode] = rules[mode]?.filter((term) => !isDropped(term));
    if (!rules[mode]?.length) delete rules[mode];
  }
  if (Object.keys(rules).length === 0) delete affinity.podAntiAffinity;
  if (Object.keys(affinity).length === 0) delete template.spec?.affinity;
}

/** Keeps the template's pods off the nodes of the stable revision, in place of any earlier such rule. */
export function avoidStable(
  template: Draft<PodTemplate>,
  antiAffinity: NonNullable<CanaryStrategy["antiAffinity"]>,
  stable: { hash: string; namespace: string },
): void {
  dropAntiAffinity(template);
  const term = termAgainst(stable.hash, stable.namespace);
  const weight = antiAffinity[PREFERRED]?.weight;
  const [mode, added] = weight
    ? ([PREFERRED, { weight, podAffinityTerm: term }] as const)
    : ([REQUIRED, term] as const);
  const affinity = (template.spec?.affinity ?? {}) as Affinity;
  const podAntiAffinity = { ...affinity.podAntiAffinity, [mode]: [...(affinity.podAntiAffinity?.[mode] ?? []), added] };
  template.spec ??= {};
  template.spec.affinity = { ...affinity, podAntiAffinity };
}

/** A ReplicaSet's template as its user wrote it, apart from the API server's defaults. */
export function bareTemplate(replicaSet: ReplicaSet): PodTemplate {
  return edited(replicaSet.spec.template, (template) => {
    dropAntiAffinity(template);
    if (!template.metadata) return;
    if (hasHadEphemeralMetadata(replicaSet)) setDisplaced(template.metadata, displacedOf(replicaSet), undefined);
    delete template.metadata.labels?.[LABELS.podTemplateHash];
  });
}

export function withoutAntiAffinity(template: PodTemplate): PodTemplate {
  return edited(template, (draft) => dropAntiAffinity(draft));
}

/** What release 0.1 took the digest of under `antiAffinity`. It took every term about the hash label for its own. */
export function withoutHashTerms(template: PodTemplate): PodTemplate {
  return edited(template, (draft) => dropAntiAffinity(draft, mentionsHash));
}

import type { KubeObject, ObjectRef, Rollout } from "@rollstate/core";
import { groupKind, isKind, isRecord, KINDS, type Labels } from "@rollstate/core/internal";
import { valueAt } from "../values.ts";
import { ROUTER_STAND_INS } from "./routers.ts";
import { type Body, labelsMatching, type Surroundings } from "./surroundings.ts";

/** Its pods have every label that the Rollout and its real Services select. */
function workload({ ref, rollout, found }: Surroundings): Body {
  const selectors = found
    .filter((object) => isKind(object, KINDS.service))
    .map((service) => valueAt(service, ["spec", "selector"]));
  const selected: Labels = Object.assign(
    {},
    ...selectors.filter(isRecord),
    labelsMatching(rollout.spec.selector ?? {}),
  );
  const labels = Object.keys(selected).length > 0 ? selected : { app: "stand-in" };
  const template = { metadata: { labels }, spec: { containers: [{ name: "app", image: `${ref.name}:v1` }] } };
  if (isKind(ref, KINDS.podTemplate)) return { template };
  return { spec: { replicas: 0, selector: { matchLabels: labels }, template } };
}

function service({ podLabels }: Surroundings): Body {
  return { spec: { selector: podLabels, ports: [{ port: 80 }] } };
}

function analysesIn(value: unknown): Record<string, unknown>[] {
  if (typeof value !== "object" || value === null) return [];
  const inner = Object.values(value).flatMap(analysesIn);
  return isRecord(value) && ("dryRun" in value || "measurementRetention" in value) ? [value, ...inner] : inner;
}

function listed(value: unknown, field: string): string[] {
  return (Array.isArray(value) ? value : []).map((item) => valueAt(item, [field])).filter((x) => typeof x === "string");
}

/** A `dryRun` or `measurementRetention` entry must match a metric, so one of an analysis's stand-ins takes its name. */
function metricNames({ ref, rollout, found }: Surroundings): string[] {
  const realMetrics = found.flatMap((object) => listed(valueAt(object, ["spec", "metrics"]), "name"));
  const isAbsent = (name: string): boolean =>
    !found.some((object) => object.kind === ref.kind && object.metadata.name === name);
  const expected = analysesIn(rollout.spec.strategy)
    .filter(({ templates, analyses }) => listed(analyses ?? templates, "templateName").find(isAbsent) === ref.name)
    .flatMap(({ dryRun, measurementRetention }) => [dryRun, measurementRetention])
    .flatMap((entries) => listed(entries, "metricName"))
    .map((pattern) => (pattern.split("|")[0] ?? "").replace(/\.[*+]|[\\^$()]/g, ""));
  const names = [...new Set([ref.name, ...expected])].filter((name) => name && !realMetrics.includes(name));
  return names.length > 0 ? names : [`${ref.name}-stand-in`];
}

/** Each metric is measured once, and passes. */
function analysisTemplate(surroundings: Surroundings): Body {
  const provider = { prometheus: { address: "http://stand-in.invalid", query: "vector(1)" } };
  return { spec: { metrics: metricNames(surroundings).map((name) => ({ name, provider })) } };
}

const STAND_INS: Readonly<Record<string, (surroundings: Surroundings) => Body>> = {
  ...ROUTER_STAND_INS,
  Service: service,
  "Deployment.apps": workload,
  "ReplicaSet.apps": workload,
  PodTemplate: workload,
  "AnalysisTemplate.argoproj.io": analysisTemplate,
  "ClusterAnalysisTemplate.argoproj.io": analysisTemplate,
  ConfigMap: () => ({ data: {} }),
  Secret: () => ({ data: {} }),
};

function podLabelsOf({ spec }: Rollout, objects: readonly KubeObject[]): Labels {
  const { workloadRef } = spec;
  const source = objects.find(({ kind, metadata }) => kind === workloadRef?.kind && metadata.name === workloadRef.name);
  const choices = [
    spec.selector?.matchLabels,
    spec.template?.metadata?.labels,
    valueAt(source, ["spec", "template", "metadata", "labels"]),
    valueAt(source, ["template", "metadata", "labels"]),
  ];
  return (choices.find((labels) => isRecord(labels) && Object.keys(labels).length > 0) ?? {}) as Labels;
}

/** The least that makes each reference valid. A kind that only a user's own router knows gets none. */
export function standInsFor(refs: readonly ObjectRef[], rollout: Rollout, found: readonly KubeObject[]): KubeObject[] {
  const standIns: KubeObject[] = [];
  const isWorkload = (ref: ObjectRef): number => Number(STAND_INS[groupKind(ref)] === workload);
  // A workload comes first, as Services select its pods.
  for (const ref of refs.toSorted((a, b) => isWorkload(b) - isWorkload(a))) {
    const { apiVersion, kind, name, namespace } = ref;
    if (!Object.hasOwn(STAND_INS, groupKind(ref))) continue;
    const podLabels = podLabelsOf(rollout, [...found, ...standIns]);
    const { metadata, ...body } = STAND_INS[groupKind(ref)]?.({ ref, rollout, found, podLabels }) ?? {};
    standIns.push({ apiVersion, kind, metadata: { ...metadata, name, ...(namespace && { namespace }) }, ...body });
  }
  return standIns;
}

// Objects that bear on a Rollout although it does not name them.
import type { Kind, KubeObject } from "@rollstate/core";
import { groupKind, isKind, isRecord, KINDS, type Labels } from "@rollstate/core/internal";
import { groupBy } from "../group-by.ts";
import type { ResolvedApplication } from "../manifests/application.ts";
import type { Manifest } from "../manifests/manifest.ts";
import { valueAt } from "../manifests/values.ts";
import { type Notifiers, notifiersAmong } from "../notifications/notifiers.ts";
import { type Ordering, orderingOf } from "./order.ts";
import { routesIn } from "./traffic/routes.ts";

export interface Autoscaler {
  readonly title: string;
  readonly min: number;
  readonly max: number;
}

export interface Neighbourhood {
  readonly ordering: Ordering;
  notifiersOf(application: ResolvedApplication): Notifiers;
  autoscalerOf(application: ResolvedApplication): Autoscaler | undefined;
  /** Those whose target has this name, whatever its kind. */
  autoscalersNaming(application: ResolvedApplication, name: string): Manifest[];
  servicesSelecting(application: ResolvedApplication, labels: Labels): Manifest[];
  /** Ingresses, routes and the like that have the Service as a backend. */
  routersTo(application: ResolvedApplication, service: string): Manifest[];
}

type Bound = readonly [field: string, fallback: number];

const AUTOSCALERS: readonly (Kind & { readonly min: Bound; readonly max: Bound })[] = [
  { apiVersion: "autoscaling/v2", kind: "HorizontalPodAutoscaler", min: ["minReplicas", 1], max: ["maxReplicas", 1] },
  { apiVersion: "keda.sh/v1alpha1", kind: "ScaledObject", min: ["minReplicaCount", 0], max: ["maxReplicaCount", 100] },
];

function targetOf(object: KubeObject): string[] {
  const name = valueAt(object, ["spec", "scaleTargetRef", "name"]);
  return AUTOSCALERS.some((known) => isKind(object, known)) ? [String(name)] : [];
}

function backendsOf(object: KubeObject): string[] {
  return [...new Set(routesIn(object).flatMap(({ backends }) => backends.map(({ service }) => service)))];
}

function pairsOf(labels: unknown): string[] {
  return Object.entries(isRecord(labels) ? labels : {}).map(([key, value]) => `${key}=${value}`);
}

function selectorOf(object: KubeObject): string[] {
  return isKind(object, KINDS.service) ? pairsOf(valueAt(object, ["spec", "selector"])) : [];
}

function autoscalerFrom({ object }: Manifest): Autoscaler[] {
  const read = ([field, fallback]: Bound): number => {
    const value = valueAt(object, ["spec", field]);
    return typeof value === "number" && Number.isInteger(value) && value < 2 ** 31 ? value : fallback;
  };
  return AUTOSCALERS.filter((known) => isKind(object, known)).map(({ min, max }) => ({
    title: `${object.kind} "${object.metadata.name}"`,
    min: read(min),
    max: Math.max(read(min), read(max)),
  }));
}

/** One object for each name that has the key. Asking for all of a kind would make a big input take quadratic time. */
function indexOf(manifests: readonly Manifest[], keysOf: (object: KubeObject) => string[]): Map<string, KubeObject[]> {
  const objects = manifests.map(({ object }) => object);
  const distinct = new Map(objects.map((each) => [`${each.kind}/${each.metadata.name} ${keysOf(each)}`, each]));
  return groupBy(distinct.values(), keysOf);
}

export function neighbourhoodOf(manifests: readonly Manifest[]): Neighbourhood {
  const byTarget = indexOf(manifests, targetOf);
  const byLabel = indexOf(manifests, selectorOf);
  const byBackend = indexOf(manifests, backendsOf);
  const rarest = (pairs: string[]): string[] =>
    pairs.toSorted((a, b) => Number(byLabel.get(a)?.length) - Number(byLabel.get(b)?.length)).slice(0, 1);
  const byRarestLabel = indexOf(manifests, (object) => rarest(selectorOf(object)));
  const homes = new Set(
    manifests.flatMap(({ file, object }) => (isKind(object, KINDS.rollout) ? `${object.metadata.name}\n${file}` : [])),
  );
  // A file with another version of the same Rollout is deployed in its place, and not beside it.
  const isAlternative = ({ name, file, target }: ResolvedApplication, other: Manifest): boolean =>
    !target && other.file !== file && homes.has(`${name}\n${other.file}`);
  const beside = (application: ResolvedApplication, namesakes: readonly KubeObject[] = []): Manifest[] =>
    [...new Map(namesakes.map((each) => [`${groupKind(each)}/${each.metadata.name}`, each])).values()]
      .flatMap((object) => application.neighbours(object, object.metadata.name))
      .filter((other) => !isAlternative(application, other));
  const autoscalersNaming = (application: ResolvedApplication, name: string): Manifest[] =>
    beside(application, byTarget.get(name)).filter(({ object }) => targetOf(object).includes(name));
  return {
    ordering: orderingOf(manifests),
    notifiersOf: notifiersAmong(manifests),
    autoscalersNaming,
    autoscalerOf: (application) =>
      autoscalersNaming(application, application.name)
        .filter(({ object }) => valueAt(object, ["spec", "scaleTargetRef", "kind"]) === KINDS.rollout.kind)
        .flatMap(autoscalerFrom)[0],
    routersTo: (application, service) =>
      beside(application, byBackend.get(service)).filter(({ object }) => backendsOf(object).includes(service)),
    servicesSelecting(application, labels) {
      const pairs = pairsOf(labels);
      return pairs
        .flatMap((pair) => beside(application, byRarestLabel.get(pair)))
        .filter(({ object }) => selectorOf(object).length > 0 && selectorOf(object).every((p) => pairs.includes(p)));
    },
  };
}

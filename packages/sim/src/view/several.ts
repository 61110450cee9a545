// Telling the Rollouts of one cluster apart, and what is whose.
import type { KubeObject, Rollout } from "@rollstate/core";
import { controllerOf, isKind, KINDS, namespaceOf } from "@rollstate/core/internal";

export function rolloutsAmong(objects: readonly KubeObject[]): Rollout[] {
  return objects.filter((object) => isKind(object, KINDS.rollout)) as Rollout[];
}

export function isNamesake(a: KubeObject, b: KubeObject): boolean {
  return a.metadata.name === b.metadata.name && namespaceOf(a) === namespaceOf(b);
}

/** Whether it is what `from` means by `label`: a name in its own namespace, or `namespace/name`. */
export function isNamed(rollout: KubeObject, label: string | undefined, from: KubeObject): boolean {
  return fullName(rollout) === (label?.includes("/") ? label : `${namespaceOf(from)}/${label}`);
}

/** The Rollout among `objects` that was made from this manifest. */
export function storedAs(objects: readonly KubeObject[], manifest: Rollout): Rollout | undefined {
  return objects.find((each) => isNamesake(each, manifest) && isKind(each, KINDS.rollout)) as Rollout | undefined;
}

const fullName = (rollout: KubeObject): string => `${namespaceOf(rollout)}/${rollout.metadata.name}`;

/** Its name, with its namespace in front if another has that name too. */
export function labelAmong(rollouts: readonly KubeObject[], rollout: KubeObject): string {
  const { name } = rollout.metadata;
  return rollouts.filter(({ metadata }) => metadata.name === name).length > 1 ? fullName(rollout) : name;
}

/** The index of the one Rollout that `name` or `namespace/name` means, or why there is none. */
export function indexOfRollout(rollouts: readonly KubeObject[], label: string): number | string {
  const named = rollouts.filter((each) => each.metadata.name === label || fullName(each) === label);
  const [first] = named;
  if (first && named.length === 1) return rollouts.indexOf(first);
  const labels = (first ? named : rollouts).map((each) => labelAmong(rollouts, each)).join(", ");
  return `${first ? "several Rollouts are" : "no Rollout is"} named "${label}": choose from ${labels}`;
}

/** Routers' objects may serve a Rollout from another namespace. These never do. */
const LOCAL_KINDS = new Set([
  ...["Service", "Ingress", "ReplicaSet", "Deployment", "PodTemplate", "Pod", "Job", "ConfigMap", "Secret"],
  ...["Experiment", "AnalysisRun", "AnalysisTemplate"],
  ...["ResourceQuota", "PodDisruptionBudget", "HorizontalPodAutoscaler"],
]);

/** The cluster without other Rollouts' ReplicaSets, pods and trials, and without what other namespaces keep to themselves. */
export function sceneOf(rollout: Rollout, objects: readonly KubeObject[]): KubeObject[] {
  const climbing = new Set<string | undefined>();
  const byUid = new Map(objects.map((object) => [object.metadata.uid, object]));
  const isOthers = (object: KubeObject): boolean => {
    const owner = controllerOf(object);
    if (!owner || climbing.has(object.metadata.uid)) return false;
    if (owner.kind === KINDS.rollout.kind) return owner.name !== rollout.metadata.name;
    // Owners can be patched into a circle.
    climbing.add(object.metadata.uid);
    const parent = byUid.get(owner.uid);
    const inherited = parent !== undefined && isOthers(parent);
    climbing.delete(object.metadata.uid);
    return inherited;
  };
  // Traffic goes through a Service or an Ingress whoever made it.
  const carriesTraffic = ({ kind }: KubeObject): boolean => kind === "Service" || kind === "Ingress";
  return objects.filter(
    (object) =>
      !LOCAL_KINDS.has(object.kind) ||
      (namespaceOf(object) === namespaceOf(rollout) && (carriesTraffic(object) || !isOthers(object))),
  );
}

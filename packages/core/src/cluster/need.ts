import type { Failure } from "../failure/failure.ts";
import { controllerOf, groupKind, type Kind, namespaceOf } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/kubernetes.ts";
import { type ClientObject, isKubeObject, objectOf } from "./intake.ts";

/** Objects that a pass reads: one by `name`, those with a controller's uid as `owner`, or else the whole namespace. */
export interface Need extends Kind {
  readonly namespace: string;
  readonly name?: string;
  /** Empty for objects that have no controller. */
  readonly owner?: string;
  /** Set if the pass is to go ahead without these objects when they cannot be read. */
  readonly optional?: true;
  /** Set when the other needs could not be worked out. `gather` hands it on. */
  readonly failure?: Failure;
}

export function ownedBy({ apiVersion, kind }: Kind, owner: KubeObject): Need {
  return { apiVersion, kind, namespace: namespaceOf(owner), owner: owner.metadata.uid ?? "" };
}

/** The index key for a need. An object meets the need exactly when `topicsOf` it includes this key. */
export function topicOf(need: Need): string {
  const scope = `${groupKind(need)}/${need.namespace}`;
  if (need.name !== undefined) return `${scope}/${need.name}`;
  return need.owner === undefined ? scope : `${scope}@${need.owner}`;
}

/** Index a cache by these keys. A change wakes whoever needs a topic of the object, as it was or as it is. */
export function topicsOf(given: ClientObject): readonly string[] {
  // This throws for an object with no kind, which would be filed where no need finds it.
  const object = isKubeObject(given) ? given : objectOf(given);
  const scope = `${groupKind(object)}/${namespaceOf(object)}`;
  const owner = controllerOf(object)?.uid;
  return [`${scope}/${object.metadata.name}`, `${scope}@${typeof owner === "string" ? owner : ""}`, scope];
}

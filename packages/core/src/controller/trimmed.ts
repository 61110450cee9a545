// What a cache may leave out when only the built-in reconciler reads it. A write is a patch of the fields that a pass
// changes, so what it never saw stays on the server.
import { isKind, KINDS } from "../resources/kinds.ts";
import type { KubeObject, ManagedFields, ObjectMeta, Pod } from "../resources/kubernetes.ts";
import type { Rollout } from "../resources/rollout.ts";
import { isRecord } from "../support/json.ts";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** A pass asks only who wrote the pod template. */
function pathToTemplate(fields: unknown): ManagedFields["fieldsV1"] {
  if (!isRecord(fields)) return undefined;
  if ("f:template" in fields) return { "f:template": {} };
  const inSpec = pathToTemplate(fields["f:spec"]);
  return inSpec && { "f:spec": inSpec };
}

function trimmedWriter({ manager, time, subresource, fieldsV1 }: ManagedFields): ManagedFields {
  return { manager, time, subresource, fieldsV1: pathToTemplate(fieldsV1) };
}

/** Other kinds' annotations are copied to the objects that a pass makes. An analysis can take any field of a Rollout. */
function mayReadLastApplied(object: KubeObject): boolean {
  if (isKind(object, KINDS.rollout))
    return JSON.stringify((object as Rollout).spec?.strategy ?? "").includes("kubectl");
  return !isKind(object, KINDS.service) && !isKind(object, KINDS.deployment);
}

function trimmedMetadata(object: KubeObject): ObjectMeta {
  const { managedFields, annotations } = object.metadata;
  return {
    ...object.metadata,
    ...(managedFields && { managedFields: managedFields.map(trimmedWriter) }),
    // The key stays, or the annotations could look empty and be removed with the last of ours.
    ...(annotations?.[LAST_APPLIED] &&
      !mayReadLastApplied(object) && { annotations: { ...annotations, [LAST_APPLIED]: "" } }),
  };
}

/** An object from an API server, without the large fields that no pass reads. Every pass decides the same on it. */
export function trimmed(object: KubeObject): KubeObject {
  const metadata = trimmedMetadata(object);
  if (!isKind(object, KINDS.pod)) return { ...object, metadata };
  const { apiVersion, kind, status } = object as Pod;
  const waiting = [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])]
    .filter(({ state }) => state?.waiting)
    .map(({ name, state }) => ({ name, state }));
  const ofWaiting = waiting.length > 0 && { startTime: status?.startTime, containerStatuses: waiting };
  const pod: Pod = { apiVersion, kind, metadata, status: { conditions: status?.conditions, ...ofWaiting } };
  return pod;
}

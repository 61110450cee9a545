// What kubectl, a GitOps tool or another controller does to any object.

import type { KubeObject, Rollout } from "@rollstate/core";
import { isKind, KINDS, namespaceOf, pathOf, refOf } from "@rollstate/core/internal";
import { REPORTING_ROUTES } from "../../cluster/api-server.ts";
import { addressOfObject } from "../../cluster/cluster.ts";
import { copyOf } from "../../cluster/maps.ts";
import { mergePatchTo } from "../../cluster/merge-patch.ts";
import type { EventValues } from "../../scenario/scenario.ts";
import { answersTo, nameOf, type Which } from "../../scenario/which.ts";
import { field } from "../../view/fields.ts";
import { storedAs } from "../../view/several.ts";
import { historyOf, manifestsIn, playerFor, playerOf, remember } from "../players.ts";
import { presentView, type Session } from "../world.ts";
import { type Effects, type Failure, merging, replacing, request, within } from "./effect.ts";

/** An object that names no namespace goes into the Rollout's. */
export function inNamespaceOf(rollout: Rollout, object: KubeObject): KubeObject {
  if (object.metadata.namespace || object.kind === KINDS.clusterAnalysisTemplate.kind) return object;
  return { ...object, metadata: { ...object.metadata, namespace: namespaceOf(rollout) } };
}

export function create(session: Session, manifest: KubeObject): Failure {
  const { world } = session;
  const body = inNamespaceOf(playerOf(session).manifest, manifest);
  const path = pathOf({ ...refOf(body), name: "" });
  const failure = request(session, "kubectl-create", { method: "POST", path, contentType: "application/json", body });
  const isNewcomer = isKind(body, KINDS.rollout) && !storedAs(manifestsIn(world), body as Rollout);
  if (isNewcomer && failure === undefined) world.players = [...world.players, playerFor(body as Rollout)];
  return failure;
}

/** The manifest that was last applied for an object. */
function manifestOf({ world, setup }: Session, object: KubeObject): KubeObject | undefined {
  const address = addressOfObject(object);
  return [...world.applied, ...setup.manifests].find((manifest) => addressOfObject(manifest) === address);
}

/** From now on, this is the manifest that the object is put back to. */
export function declare({ world }: Session, manifest: KubeObject): void {
  const address = addressOfObject(manifest);
  world.applied = [...world.applied.filter((earlier) => addressOfObject(earlier) !== address), manifest];
}

/** As `kubectl apply`: a field that no manifest has named stays, such as the hash in a Service's selector. */
function apply(session: Session, given: KubeObject): Failure {
  const manifest = inNamespaceOf(playerOf(session).manifest, given);
  const object = session.world.cluster.objects.get(addressOfObject(manifest));
  const failure = object
    ? request(session, "kubectl-apply", merging(object, mergePatchTo(manifest, manifestOf(session, object))))
    : create(session, manifest);
  if (failure === undefined) declare(session, manifest);
  return failure;
}

function onObject(session: Session, which: Which, addressed: boolean, act: (object: KubeObject) => Failure): Failure {
  const object = within(session, addressed, session.world.cluster.objects.values()).findLast((each) =>
    answersTo(which, each),
  );
  return object ? act(object) : `there is no ${nameOf(which)}`;
}

function markStable(session: Session): Failure {
  const { rollout, stepCount } = presentView(session);
  const progress = { stableRS: rollout.status?.currentPodHash, ...(stepCount > 0 && { currentStepIndex: stepCount }) };
  const status = { ...progress, pauseConditions: null, controllerPause: null };
  return request(session, "rollouts-controller", merging(rollout, { status }, "/status"));
}

/** Leaves the ReplicaSets as another controller would have made them, without the annotations that only ours writes. */
function takeover(session: Session): Failure {
  // Whatever strategies the Rollout had earlier, it was that controller which acted on them.
  const inherited = new Set(presentView(session).objects.map(({ metadata }) => metadata.uid));
  remember(session, { ...historyOf(session), wirings: [], inherited });
  const patches = presentView(session).revisions.map(({ replicaSet }) => {
    const ours = Object.keys(replicaSet.metadata.annotations ?? {}).filter((key) => key.startsWith("rollstate/"));
    return merging(replicaSet, { metadata: { annotations: Object.fromEntries(ours.map((key) => [key, null])) } });
  });
  return request(session, "rollouts-controller", ...patches);
}

/** As a GitOps tool syncs. It leaves the replica count alone, as it is set up to beside an autoscaler. */
function revert(session: Session, object: KubeObject): Failure {
  const manifest = manifestOf(session, object);
  if (!manifest) return `${object.kind} "${object.metadata.name}" is not among the manifests`;
  const replicas = field(object, "spec", "replicas");
  const spec = field(manifest, "spec") && { ...(field(manifest, "spec") as object), replicas };
  const values = {
    "/spec": spec,
    "/data": field(manifest, "data"),
    "/metadata/annotations": { ...object.metadata.annotations, ...manifest.metadata.annotations },
  };
  return request(session, "argocd-controller", replacing(object, values));
}

const PROPAGATION = { background: "Background", foreground: "Foreground", orphan: "Orphan" };

function remove(
  session: Session,
  object: KubeObject,
  cascade: EventValues["delete"]["cascade"] = "background",
): Failure {
  const { world } = session;
  const body = { propagationPolicy: PROPAGATION[cascade] };
  world.deleted = [...world.deleted.filter((earlier) => addressOfObject(earlier) !== addressOfObject(object)), object];
  return request(session, "kubectl", {
    method: "DELETE",
    path: pathOf(refOf(object)),
    contentType: "application/json",
    body,
  });
}

/** As from a backup, with no status and no owner. A Rollout gets its manifest's labels and annotations. */
function restore(session: Session, which: Which, addressed: boolean): Failure {
  const object = within(session, addressed, session.world.deleted).findLast((each) => answersTo(which, each));
  if (!object) return `no ${nameOf(which)} was deleted`;
  const { name, namespace, labels, annotations } = (
    (object.kind === "Rollout" && manifestOf(session, object)) ||
    object
  ).metadata;
  const restored = { ...object, metadata: { name, namespace, labels, annotations }, status: undefined };
  return create(session, restored);
}

export const WRITERS = {
  markStable,
  takeover,
  patch: (session, value, addressed) =>
    onObject(session, value, addressed, (object) => {
      const reports = REPORTING_ROUTES.includes(object.kind) && field(value.merge, "status") !== undefined;
      return request(session, "kubectl-patch", merging(object, copyOf(value.merge), reports ? "/status" : ""));
    }),
  create: (session, object) => create(session, copyOf(object)),
  apply: (session, object) => apply(session, copyOf(object)),
  delete: (session, value, addressed) =>
    onObject(session, value, addressed, (object) => remove(session, object, value.cascade)),
  restore,
  recreate: (session, which, addressed) =>
    onObject(
      session,
      which,
      addressed,
      (object) => remove(session, object) ?? create(session, manifestOf(session, object) ?? object),
    ),
  revert: (session, which, addressed) => onObject(session, which, addressed, (object) => revert(session, object)),
} satisfies Partial<Effects>;

// A dump that was taken during an update has traffic on revisions that a simulation from the first deploy never makes.

import { type KubeObject, type Rollout, snapshotOf } from "@rollstate/core";
import { applyJsonPatch, builtInRouters, type Edit, keyOf, refOf, routersOf } from "@rollstate/core/internal";
import type { Manifest } from "./manifest.ts";
import { ANY_TIME } from "./references.ts";
import { valueAt, without } from "./values.ts";

/** An object needs a few at most: its managed routes, its weights, and perhaps its deletion. */
const EDITS_PER_OBJECT_MAX = 4;

/** The controller's record of what it wrote on an Ingress, which it keeps even at rest. */
const ALB_RECORD = "rollouts.argoproj.io/managed-alb-annotations";

function afterEdit(manifest: Manifest, edit: Edit): Manifest[] {
  if (keyOf(refOf(manifest.object)) !== keyOf(edit.target)) return [manifest];
  if (edit.verb !== "patch") return [];
  return [{ ...manifest, object: (applyJsonPatch(manifest.object, edit.patch) ?? manifest.object) as KubeObject }];
}

/** What the routers would write next to end the update. */
function editsToRest(rollout: Rollout, objects: readonly KubeObject[]): Edit[] {
  return routersOf(snapshotOf([rollout, ...objects], ANY_TIME), rollout, builtInRouters).flatMap(
    ({ router, context }) => [
      ...(router.setManagedRoutes?.(context, []) ?? []),
      ...router.setWeights(context, { stable: context.totalWeight, canary: 0, arms: [] }),
    ],
  );
}

/** A valid Rollout's references, with all the weight on stable, and no experiment's arm or managed route. */
export function atRest(
  rollout: Manifest<Rollout>,
  references: readonly Manifest[],
  standIns: readonly KubeObject[],
): readonly Manifest[] {
  if (valueAt(rollout.written, ["status", "currentPodHash"]) === undefined) return references;
  // Status tells the arms of an experiment from other people's destinations.
  const weights = valueAt(rollout.written, ["status", "canary", "weights"]);
  const running = { ...rollout.object, status: { canary: { weights } } } as Rollout;
  let manifests = references;
  for (let left = references.length * EDITS_PER_OBJECT_MAX; left > 0; left--) {
    const objects = manifests.map(({ object }) => object);
    const present = new Set(objects.map((object) => keyOf(refOf(object))));
    const edit = editsToRest(running, [...objects, ...standIns]).find(({ target }) => present.has(keyOf(target)));
    if (!edit) break;
    manifests = manifests.flatMap((manifest) => afterEdit(manifest, edit));
  }
  return manifests.map((manifest) => ({
    ...manifest,
    object: without(manifest.object, ["metadata", "annotations"], [ALB_RECORD]) as KubeObject,
  }));
}

// Writes that are answered with success, and do not last.
import { type ApiResponse, type KubeObject, toRequest, type WriteAction } from "@rollstate/core";
import { execute } from "../cluster/api-server.ts";
import { addressOf } from "../cluster/cluster.ts";
import { mergePatchTo } from "../cluster/merge-patch.ts";
import { answersTo, type Which } from "../scenario/which.ts";
import { field } from "../view/fields.ts";
import { stir } from "../world/polling.ts";
import type { World } from "../world/world.ts";

export interface Undoing extends Which {
  readonly untilMs: number;
  /** How many more writes it takes. */
  readonly times: number;
  /** When another writer puts the object back. Without it the write is never stored, as when a webhook undoes it. */
  readonly afterMs?: number;
}

/** What an edit can change, apart from status. */
function contentOf(object: unknown): object {
  return { metadata: { annotations: field(object, "metadata", "annotations") ?? {} }, spec: field(object, "spec") };
}

/** The answer to a write that is not stored. For one that will be put back, it sets the date. */
export function undo(world: World, action: WriteAction): ApiResponse | undefined {
  const { cluster, faults } = world;
  if (faults.undoings.length === 0 || action.type === "UpdateStatus") return undefined;
  const object: KubeObject | undefined = cluster.objects.get(addressOf(action.target));
  const undoing = faults.undoings.find(
    (each) => each.times > 0 && each.untilMs > cluster.nowMs && object && answersTo(each, object),
  );
  const request = toRequest(action);
  if (!object || !undoing || request.method !== "PATCH") return undefined;
  const { status, body } = execute({ ...cluster }, request);
  if (status >= 300) return undefined;
  world.faults = {
    ...faults,
    undoings: faults.undoings.map((each) => (each === undoing ? { ...each, times: each.times - 1 } : each)),
  };
  // Each try brings the last one nearer, so it is more than polling.
  if (undoing.times < Infinity) stir(world);
  if (undoing.afterMs === undefined) return { status, body: object };
  const patch = {
    kind: object.kind,
    name: object.metadata.name,
    merge: mergePatchTo(contentOf(object), contentOf(body)),
  };
  world.agenda = [...world.agenda, { atMs: cluster.nowMs + undoing.afterMs, event: { patch } }];
  return undefined;
}

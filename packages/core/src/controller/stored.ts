// An admission webhook can take a change out of a write, which the API server then answers with 200 all the same.
import type { PatchOperation, WriteAction } from "../actions/action.ts";
import { toRequest } from "../actions/request.ts";
import type { KubeObject } from "../resources/kubernetes.ts";
import { isRecord } from "../support/json.ts";

/** Whether all that was written is there. The server may add defaults, and leave out what is zero or empty. */
function holds(stored: unknown, written: unknown): boolean {
  if (Array.isArray(written)) return written.every((item) => [stored].flat().some((each) => holds(each, item)));
  if (!isRecord(written)) return stored === written || written == null || (stored == null && !written);
  return Object.entries(written).every(([key, value]) => holds(isRecord(stored) ? stored[key] : undefined, value));
}

function valueAt(object: unknown, pointer: string): unknown {
  const keys = pointer.split("/").slice(1);
  return keys.reduce((value, key) => Object(value)[key.replaceAll("~1", "/").replaceAll("~0", "~")], object);
}

/** The path of all that an operation may change. Adding to a list, or removing from one, moves its other items. */
function reachOf({ op, path }: PatchOperation): string {
  return `${op === "replace" ? path : path.replace(/\/(\d+|-)$/, "")}/`;
}

/** An operation that a later one has built on cannot be told from the result, and is given the benefit of the doubt. */
function isKept(object: KubeObject, operation: PatchOperation, later: readonly PatchOperation[]): boolean {
  const [path, reach] = [`${operation.path}/`, reachOf(operation)];
  if (later.map(reachOf).some((other) => path.startsWith(other) || other.startsWith(path))) return true;
  if (operation.op === "remove") return reach !== path || valueAt(object, operation.path) === undefined;
  if (reach === path) return holds(valueAt(object, operation.path), operation.value);
  return holds(valueAt(object, reach.slice(0, -1)), [operation.value]);
}

/** Whether `answer`, the object as the server stored it, has the change that the action made. */
export function wasStored(action: WriteAction, answer: KubeObject): boolean {
  if (action.type === "UpdateStatus") {
    // An older CRD of Argo's prunes only fields that nothing depends on. A host's may prune anything.
    const { field, status } = action;
    const needed = field && { ...(valueAt(status, `/${field}`) as object), duration: undefined };
    return !field || holds(valueAt(answer, `/status/${field}`), needed);
  }
  if ("verb" in action && action.verb === "create") {
    const { metadata, spec } = action.object as KubeObject & { spec?: unknown };
    return holds(answer, { metadata: { annotations: metadata.annotations }, spec });
  }
  const { method, body } = toRequest(action);
  if (method !== "PATCH") return true;
  const { resourceVersion } = action.target;
  if (resourceVersion !== undefined && answer.metadata.resourceVersion === resourceVersion) return false;
  const changes = (body as readonly PatchOperation[]).filter(({ op }) => op !== "test");
  return changes.every((change, index) => isKept(answer, change, changes.slice(index + 1)));
}

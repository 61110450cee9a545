// Nothing can be stored together with a write of status, or of a router's object. So a write's messages are stored
// before it, with what it is about to change. Whoever finds them later can tell from that whether it was made.
import type { ClusterSnapshot, KubeObject, ObjectRef, WriteAction } from "@rollstate/core";
import { toRequest } from "@rollstate/core";
import {
  compareText,
  find,
  isRecord,
  type PatchOperation,
  pointer,
  refTo,
  sameJson,
  shortHash,
} from "@rollstate/core/internal";

export interface Witness {
  readonly target: ObjectRef;
  /** JSON pointers. */
  readonly fields: readonly string[];
  /** A digest of those fields before the write. */
  readonly was: string;
}

/** What `promote`, `abort`, `retry` and `pause` write. A change to it is no sign that the controller wrote. */
const WRITTEN_BY_PEOPLE = [
  "abort",
  "abortedAt",
  "promoteFull",
  "pauseConditions",
  "controllerPause",
  "currentStepIndex",
];
const FIELDS_MAX = 16;

function valueAt(object: unknown, path: string): unknown {
  const keys = path.split("/").slice(1);
  return keys.reduce((value, key) => Object(value)[key.replaceAll("~1", "/").replaceAll("~0", "~")], object);
}

function digestOf(object: KubeObject | undefined, fields: readonly string[]): string {
  const sorted = (_: string, value: unknown): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value;
  const values = fields.map((field) => valueAt(object, field));
  return shortHash(JSON.stringify(values, sorted));
}

function statusFields(before: unknown, after: object): string[] {
  const keys = [...new Set([...Object.keys(after), ...Object.keys(before ?? {})])];
  const changed = keys.filter((key) => !sameJson(Object(before)[key], Object(after)[key]));
  const ours = changed.filter((key) => !WRITTEN_BY_PEOPLE.includes(key));
  return (ours.length > 0 ? ours : changed).map((key) => pointer(["status", key]));
}

function fieldsChangedBy(action: WriteAction, before: KubeObject | undefined): string[] {
  if (action.type === "UpdateStatus") return statusFields(valueAt(before, "/status"), action.status);
  if (action.type === "ScaleReplicaSet") return ["/spec/replicas"];
  const { method, body } = toRequest(action);
  if (method !== "PATCH") return ["/metadata/uid", "/metadata/deletionTimestamp"];
  const changes = (body as readonly PatchOperation[]).filter(({ op }) => op !== "test");
  // Adding to a list, or removing from one, moves its other items.
  return [...new Set(changes.map(({ path }) => path.replace(/\/(\d+|-)$/, "")))];
}

/** `snapshot` is the one that the write was decided on. */
export function witnessOf(snapshot: ClusterSnapshot, action: WriteAction): Witness {
  const { target } = action;
  const before = find(snapshot, target);
  const fields = fieldsChangedBy(action, before).slice(0, FIELDS_MAX);
  return { target: refTo(target, target.namespace, target.name), fields, was: digestOf(before, fields) };
}

export function wasWritten(snapshot: ClusterSnapshot, { target, fields, was }: Witness): boolean {
  return digestOf(find(snapshot, target), fields) !== was;
}

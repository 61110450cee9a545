// Routers read objects that nobody has validated, and are asked to write on every pass. So they read through helpers
// that cannot throw, and state the fields that they want, which costs no draft when all is as asked.
import { createObject, type Edit, edited, editObject } from "../../actions/edit.ts";
import { find } from "../../cluster/snapshot.ts";
import { groupKind, type Kind, type ObjectRef, ownerReferenceTo } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import { isRecord, sameJson } from "../../support/json.ts";
import type { RouterContext } from "../router.ts";

export type Json = Readonly<Record<string, unknown>>;
export type Path = readonly (string | number)[];

/** A value that an object should hold. Undefined means that the field should be absent. */
export type Field = readonly [path: Path, value: unknown];

export function at(value: unknown, ...path: Path): unknown {
  let reached = value;
  for (const key of path) {
    if (typeof reached !== "object" || reached === null || !Object.hasOwn(reached, key)) return undefined;
    reached = (reached as Json)[key];
  }
  return reached ?? undefined;
}

export function textAt(value: unknown, ...path: Path): string {
  const text = at(value, ...path);
  return typeof text === "string" ? text : "";
}

export function listAt(value: unknown, ...path: Path): readonly unknown[] {
  const list = at(value, ...path);
  return Array.isArray(list) ? list : [];
}

export function recordAt(value: unknown, ...path: Path): Json {
  const record = at(value, ...path);
  return isRecord(record) ? record : {};
}

/** A list of objects. Anything else in it reads as empty, so that indexes stay true. */
export function itemsAt(value: unknown, ...path: Path): readonly Json[] {
  const list = listAt(value, ...path);
  return list.every(isRecord) ? list : list.map((item) => recordAt(item));
}

export function annotation(key: string): Path {
  return ["metadata", "annotations", key];
}

/** The JSON in an annotation, or undefined if there is none to be read. */
export function jsonAnnotation(object: KubeObject | undefined, key: string): unknown {
  const text = textAt(object, ...annotation(key));
  try {
    return text === "" ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

function put(holder: Record<string, unknown>, [key, ...rest]: Path, value: unknown): void {
  const name = String(key);
  if (rest.length === 0) {
    if (value === undefined) delete holder[name];
    else holder[name] = value;
    return;
  }
  const child = at(holder, name);
  const fits = typeof rest[0] === "number" ? Array.isArray(child) : isRecord(child);
  if (!fits) holder[name] = {};
  put(holder[name] as Record<string, unknown>, rest, value);
}

function putAll(draft: object, fields: readonly Field[]): void {
  for (const [path, value] of fields) put(draft as Record<string, unknown>, path, value);
  for (const map of ["annotations", "labels"]) {
    const entries = at(draft, "metadata", map);
    if (isRecord(entries) && Object.keys(entries).length === 0) putAll(draft, [[["metadata", map], undefined]]);
  }
}

/** The edit that gives the object these fields, none of which may lie inside another, or none if it has them. */
export function setFields(object: KubeObject, fields: readonly Field[]): Edit[] {
  const differing = fields.filter(([path, value]) => !sameJson(at(object, ...path), value));
  return differing.length === 0 ? [] : editObject(object, (draft) => putAll(draft, differing));
}

export function createWith({ apiVersion, kind, namespace, name }: ObjectRef, fields: readonly Field[]): Edit {
  const present = fields.filter(([, value]) => value !== undefined);
  return createObject(edited({ apiVersion, kind, metadata: { name, namespace } }, (draft) => putAll(draft, present)));
}

/** Gives the Rollout's own object these fields, and creates it if need be. */
export function ensureOwned({ snapshot, rollout }: RouterContext, ref: ObjectRef, fields: readonly Field[]): Edit[] {
  const existing = find(snapshot, ref);
  if (existing) return setFields(existing, fields);
  return [createWith(ref, [[["metadata", "ownerReferences"], [ownerReferenceTo(rollout)]], ...fields])];
}

/** An object by name, beside the Rollout unless told otherwise, in the version that the cluster serves. */
export function refTo(context: RouterContext, kind: Kind, name: string, namespace?: string): ObjectRef {
  return {
    apiVersion: context.snapshot.feedback.servedVersions?.[groupKind(kind)] ?? kind.apiVersion,
    kind: kind.kind,
    namespace: namespace || context.namespace,
    name,
  };
}

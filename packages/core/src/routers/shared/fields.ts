// Routers read objects that nobody has validated, so they read through helpers that cannot throw.
import type { KubeObject } from "../../resources/kubernetes.ts";
import { isRecord, parseJson } from "../../support/json.ts";

export type Json = Readonly<Record<string, unknown>>;
export type Path = readonly (string | number)[];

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
  return text === "" ? undefined : parseJson(text);
}

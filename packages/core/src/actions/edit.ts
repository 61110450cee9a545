import { type Draft, enablePatches, Immer, type Patch } from "immer";
import { ownerReferenceTo } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/kubernetes.ts";
import { sameJson } from "../support/json.ts";
import { type Change, type PatchOperation, type Target, targetOf } from "./action.ts";

enablePatches();
// Freezing a result would also freeze the parts that it shares with the caller's input.
const immer = new Immer({ autoFreeze: false });

/** One change to one object. */
export type Edit = { readonly target: Target } & Change;

export function pointer(path: readonly (string | number)[]): string {
  return path.map((part) => `/${String(part).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}

function toOperation({ op, path, value }: Patch): PatchOperation {
  return op === "remove" ? { op, path: pointer(path) } : { op, path: pointer(path), value };
}

/** The JSON patch that does what `recipe` does to a draft. Empty when the result equals the original. */
export function patchOf<T>(original: T, recipe: (draft: Draft<T>) => void): readonly PatchOperation[] {
  const [result, patches] = immer.produceWithPatches(original, (draft: Draft<T>) => void recipe(draft));
  return sameJson(original, result) ? [] : patches.map(toOperation);
}

/** A changed copy, which shares what did not change. */
export function edited<T>(original: T, recipe: (draft: Draft<T>) => void): T {
  return immer.produce(original, (draft: Draft<T>) => void recipe(draft));
}

/** The edit that `recipe` makes to a draft of the object, or none if that changes nothing. */
export function editObject<T extends KubeObject>(object: T, recipe: (draft: Draft<T>) => void): Edit[] {
  const patch = patchOf(object, recipe);
  return patch.length === 0 ? [] : [{ target: targetOf(object), verb: "patch", patch }];
}

export function createObject(object: KubeObject): Edit {
  return { target: targetOf(object), verb: "create", object };
}

export function deleteObject(object: KubeObject): Edit {
  return { target: targetOf(object), verb: "delete" };
}

/** The JSON patch that sets these annotations, and removes those that are undefined. */
export function annotationPatch(
  object: KubeObject,
  values: Record<string, string | undefined>,
): readonly PatchOperation[] {
  return patchOf(object, ({ metadata }) => {
    metadata.annotations ??= {};
    for (const [key, value] of Object.entries(values)) {
      if (value === undefined) delete metadata.annotations[key];
      else metadata.annotations[key] = value;
    }
  });
}

/** Makes `owner` the controller of a draft that has none. */
export function adopt({ metadata }: Draft<KubeObject>, owner: KubeObject): void {
  metadata.ownerReferences = [...(metadata.ownerReferences ?? []), ownerReferenceTo(owner)];
}
export { applyJsonPatch } from "./json-patch.ts";

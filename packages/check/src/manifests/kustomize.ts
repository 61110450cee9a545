import { isRecord } from "@rollstate/core/internal";
import { nearest } from "../spelling.ts";
import { type Candidate, ENVELOPE } from "./manifest.ts";
import { folderOf, normalised } from "./paths.ts";
import { readDocuments, type Source } from "./text/documents.ts";
import { childrenOf, valueAt } from "./values.ts";

export function isKustomization({ path }: Source): boolean {
  return /(^|\/)(kustomization\.ya?ml|Kustomization)$/.test(path);
}

/** The normalised paths of the files that a kustomization applies as patches. */
export function patchFilesOf(kustomization: Source): string[] {
  const [document] = readDocuments(kustomization).documents;
  return ["patches", "patchesStrategicMerge", "patchesJson6902"]
    .flatMap((field) => valueAt(document?.value, [field]))
    .map((entry) => (isRecord(entry) ? entry.path : entry))
    .filter((path) => typeof path === "string")
    .map((path) => normalised(`${folderOf(kustomization.path)}/${path}`));
}

const DIRECTIVE = /^\$(patch$|retainKeys$|setElementOrder\/|deleteFromPrimitiveList\/)/;

function hasDirective(value: unknown): boolean {
  return childrenOf(value).some(([key, child]) => DIRECTIVE.test(String(key)) || hasDirective(child));
}

/**
 * A patch that no kustomization in the input lists. It has no selector, and is also incomplete in some other way:
 * a whole Rollout that lacks only its selector is a mistake to report.
 */
export function looksLikePatch({ object }: Candidate): boolean {
  if (object.kind !== "Rollout" && object.kind !== "Deployment") return false;
  if (hasDirective(object)) return true;
  const has = (...path: string[]): boolean => valueAt(object.spec, path) !== undefined;
  const strayKeys = Object.keys(object).some((key) => !ENVELOPE.includes(key));
  // Misspelt, either is still a mistake to report.
  const fields = Object.keys(isRecord(object.spec) ? object.spec : {});
  if (strayKeys || fields.some((field) => nearest(field, ["selector", "workloadRef"]))) return false;
  const hasPods = has("template", "metadata", "labels") && has("template", "spec", "containers");
  return !(hasPods && (has("strategy") || object.kind === "Deployment"));
}

import type { AnalysisArgument } from "../resources/analysis.ts";
import { namespaceOf } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/kubernetes.ts";
import type { Problem } from "../resources/problem.ts";
import type { RolloutArgument } from "../resources/steps.ts";
import { compareText } from "../support/json.ts";

interface ArgumentSources {
  readonly rollout: KubeObject;
  /** A hash that is not known yet gives the empty string. */
  readonly stableHash?: string | undefined;
  readonly latestHash?: string | undefined;
}

const SUBSCRIPT = /^metadata\.(labels|annotations)(?:\['(.+)'\])?$/;

function ownField(holder: unknown, key: string): unknown {
  if (typeof holder !== "object" || holder === null) return undefined;
  return Object.prototype.propertyIsEnumerable.call(holder, key) ? Reflect.get(holder, key) : undefined;
}

/** The paths of Kubernetes' downward API, in which a missing label is empty. */
function metadataField(rollout: KubeObject, fieldPath: string): string | undefined {
  if (fieldPath === "metadata.name") return rollout.metadata.name;
  if (fieldPath === "metadata.namespace") return namespaceOf(rollout);
  if (fieldPath === "metadata.uid") return rollout.metadata.uid ?? "";
  const [, field, key] = SUBSCRIPT.exec(fieldPath) ?? [];
  if (field !== "labels" && field !== "annotations") return undefined;
  const map = rollout.metadata[field] ?? {};
  if (key !== undefined) return String(ownField(map, key) ?? "");
  return Object.entries(map)
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`)
    .join("\n");
}

function scalarField(rollout: KubeObject, fieldPath: string): string | undefined {
  const keys = fieldPath.split(/[.[\]]+/).filter(Boolean);
  const value = keys.reduce<unknown>(ownField, rollout);
  // Status is filled in as an update goes on, so its fields cannot be demanded before.
  if (value === undefined && keys[0] === "status") return "";
  return value === undefined || typeof value === "object" ? undefined : String(value);
}

/** Turns the arguments that a Rollout gives into plain values. `path` leads to the list. */
export function resolveRolloutArguments(
  args: readonly RolloutArgument[] | undefined,
  { rollout, stableHash = "", latestHash = "" }: ArgumentSources,
  path: Problem["path"],
): { readonly args: AnalysisArgument[]; readonly problems: readonly Problem[] } {
  const problems: Problem[] = [];
  const resolved = (args ?? []).map(({ name, value = "", valueFrom }, index) => {
    const hash = valueFrom?.podTemplateHashValue;
    if (hash) return { name, value: hash === "Stable" ? stableHash : latestHash };
    const fieldPath = valueFrom?.fieldRef?.fieldPath;
    if (fieldPath === undefined) return { name, value };
    const field = (fieldPath.startsWith("metadata") ? metadataField : scalarField)(rollout, fieldPath);
    if (field === undefined) {
      const message = `"${fieldPath}" does not lead to a string, number or boolean of the Rollout`;
      problems.push({ path: [...path, index, "valueFrom", "fieldRef", "fieldPath"], message });
    }
    return { name, value: field ?? "" };
  });
  return { args: resolved, problems };
}

// Objects that are checked although no Rollout leads to them.
import type { Problem } from "@rollstate/core";
import {
  analysisTemplateSpec,
  conditionProblem,
  experimentProblems,
  isKind,
  KINDS,
  schemaProblems,
} from "@rollstate/core/internal";
import type { Diagnostic } from "../manifests/diagnostic.ts";
import type { Manifest } from "../manifests/manifest.ts";
import { validateManifest } from "../manifests/validation/validate.ts";
import { valueAt } from "../manifests/values.ts";

/** As far as a template can be judged without the arguments that a Rollout gives it. */
function templateProblems({ object }: Manifest): Problem[] {
  const spec = valueAt(object, ["spec"]);
  const metrics = analysisTemplateSpec.safeParse(spec).data?.metrics ?? [];
  const conditions = metrics.flatMap((metric, index) =>
    (["successCondition", "failureCondition"] as const).flatMap((field) => {
      const text = metric[field];
      const message = text && !text.includes("{{") && conditionProblem(text);
      return message ? [{ path: ["spec", "metrics", index, field], message }] : [];
    }),
  );
  return [...schemaProblems(analysisTemplateSpec, spec, ["spec"]), ...conditions];
}

/** The errors in an Experiment, or in a template that no Rollout of the input uses. Other kinds have none here. */
export function standaloneDiagnostics(manifest: Manifest): Diagnostic[] {
  const { object } = manifest;
  if (isKind(object, KINDS.experiment)) return validateManifest(manifest, experimentProblems(object));
  const isTemplate = isKind(object, KINDS.analysisTemplate) || isKind(object, KINDS.clusterAnalysisTemplate);
  return isTemplate ? validateManifest(manifest, templateProblems(manifest)) : [];
}

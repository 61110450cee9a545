import type { Kind, KubeObject, ObjectRef } from "@rollstate/core";
import { isKind, KINDS } from "@rollstate/core/internal";
import { didYouMean } from "../spelling.ts";
import type { Catalogue } from "./catalogue.ts";
import type { Diagnostic } from "./diagnostic.ts";
import { diagnosticAt } from "./manifest.ts";
import type { Absence, References } from "./references.ts";

/** Groups that Kubernetes closed, where a kind of the right name is a slip and not another product's. */
const CLOSED_GROUPS = ["v1", "apps/v1", "extensions/v1beta1"];

/** What keeps an object of the very name from being the one that is meant. */
function namesakeAdvice(ref: ObjectRef, find: (kind: Kind) => KubeObject | undefined): string | undefined {
  const elsewhere = find(ref);
  if (elsewhere) return `there is one in the namespace ${elsewhere.metadata.namespace}, but not in ${ref.namespace}`;
  if (isKind(ref, KINDS.analysisTemplate) && find(KINDS.clusterAnalysisTemplate)) {
    return "to use the ClusterAnalysisTemplate of this name, add clusterScope: true";
  }
  if (isKind(ref, KINDS.clusterAnalysisTemplate) && find(KINDS.analysisTemplate)) {
    return "to use the AnalysisTemplate of this name, remove clusterScope";
  }
  const stray = CLOSED_GROUPS.map((apiVersion) => find({ apiVersion, kind: ref.kind })).find(Boolean);
  return stray && `there is one of ${stray.apiVersion}, which is not served: convert it to ${ref.apiVersion}`;
}

/** A stand-in would hide a slip that stops the update on a cluster, so what was probably meant is named. */
function probablyMeant({ ref }: Absence, { rollout, matches }: References, catalogue: Catalogue): string | undefined {
  const advice = namesakeAdvice(
    ref,
    ({ apiVersion, kind }) =>
      catalogue(rollout, { apiVersion, kind, name: ref.name, namespace: undefined })[0]?.manifest.object,
  );
  if (advice) return advice;
  const used = matches.filter(({ manifest }) => isKind(manifest.object, ref));
  const unused = catalogue(rollout, { apiVersion: ref.apiVersion, kind: ref.kind, namespace: ref.namespace })
    .map(({ manifest }) => manifest.object.metadata.name)
    .filter((name) => !used.some(({ manifest }) => manifest.object.metadata.name === name));
  return didYouMean(ref.name, unused);
}

export function standInNotices(references: References, catalogue: Catalogue): Diagnostic[] {
  const { rollout, absences, standIns } = references;
  return absences
    .filter(({ ref }) => standIns.some((object) => isKind(object, ref) && object.metadata.name === ref.name))
    .map((absence) => {
      const remedy = probablyMeant(absence, references, catalogue);
      return diagnosticAt(rollout, {
        severity: "notice",
        code: "stand-in",
        path: absence.path,
        message: `${absence.ref.kind} "${absence.ref.name}" is not in the input, so a stand-in is used`,
        ...(remedy && { remedy }),
      });
    });
}

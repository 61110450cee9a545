// What a text may turn into, told without rendering it. These err on the side of yes.
import { gunzipSync } from "node:zlib";
import { LIMITS } from "@rollstate/check/internal";
import { CONFIG_MAP_NAME } from "@rollstate/notify";
import type { Checkout } from "./checkout.ts";

const PATTERNS = {
  /** A template may compute the kind, and values may supply it. */
  rollout: /\bRollout\b|argoproj\.io\/[\s\S]{0,200}^kind: *"?\{\{/m,
  /** Values that shape a Rollout, for a chart that is somewhere else. */
  strategy:
    /\b(setWeight|setCanaryScale|blueGreen|trafficRouting|autoPromotionEnabled|(argoR|r)ollout\W+enabled\W+(value\W+)?true)\b/,
  analysis: /\bkind\W+((Cluster)?AnalysisTemplate|Experiment)\b/,
  /** An object that points to more manifests. */
  pointer: /\bkind\W+(Application(Set)?|HelmRelease)\b|kustomize\.toolkit\.fluxcd\.io\/v/,
  suppression: /ignore\.rollstate\//,
};

export type Topic = keyof typeof PATTERNS;

/** These kinds name a Rollout without making one, and so do the texts of notifications. */
function onlyRefers(document: string): boolean {
  const kinds = document.match(/^kind:.*/gm) ?? [];
  const refers = (line: string): boolean =>
    /: *(\w+Autoscaler|ScaledObject|\w*AnalysisTemplate|\w*Policy)$/.test(line) ||
    (/: *ConfigMap$/.test(line) && document.includes(CONFIG_MAP_NAME));
  return kinds.length > 0 && kinds.every(refers);
}

export function topicsOf(text: string): Topic[] {
  const documents = text.replace(/^[ \t]*#.*/gm, "").split(/^---/m);
  const objects = documents.filter((document) => !/^kind: CustomResourceDefinition$/m.test(document));
  const isAbout = (topic: Topic, document: string): boolean =>
    PATTERNS[topic].test(document) && !(topic === "rollout" && onlyRefers(document));
  return (Object.keys(PATTERNS) as Topic[]).filter((topic) => objects.some((document) => isAbout(topic, document)));
}

export function topicsOfFile(checkout: Checkout, file: string): Topic[] {
  if (/\.(md|txt)$/.test(file)) return [];
  if (!file.endsWith(".tgz")) return topicsOf(checkout.text(file));
  try {
    return topicsOf(gunzipSync(checkout.content(file), { maxOutputLength: LIMITS.fileBytes }).toString());
  } catch {
    // Such as a pointer of Git LFS, in place of a packaged chart.
    return ["rollout"];
  }
}

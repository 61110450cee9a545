import type { KubeObject, Problem } from "@rollstate/core";
import { analysisTemplateSpec, formatPath, groupKind, isKind, KINDS, rolloutSpec } from "@rollstate/core/internal";
import * as z from "zod";
import type { Diagnostic, FieldPath } from "../diagnostic.ts";
import { diagnosticAt, type Manifest } from "../manifest.ts";
import { valueAt } from "../values.ts";
import { Field } from "./field.ts";
import { dnsLabelProblems, metadataProblems, objectNameProblems } from "./metadata.ts";
import { podTemplateProblems } from "./pod-template.ts";
import { type Schema, shapeProblems } from "./schema.ts";
import { suggest } from "./suggest.ts";

export function resourceSchema(spec: Schema): Schema {
  const properties = { apiVersion: {}, kind: {}, metadata: { $ref: "ObjectMeta" }, spec };
  return { type: "object", properties, required: ["spec"], additionalProperties: false };
}

export function fromZod(schema: z.core.$ZodType): Schema {
  return z.toJSONSchema(schema, { unrepresentable: "any", io: "input" }) as Schema;
}

const ROLLOUT_SPEC = fromZod(rolloutSpec);
const POD_TEMPLATE: Schema = { $ref: "PodTemplateSpec" };
export const ROLLOUT = resourceSchema({
  ...ROLLOUT_SPEC,
  properties: { ...ROLLOUT_SPEC.properties, template: POD_TEMPLATE },
});

interface Rules {
  readonly schema: Schema;
  /** The part of the schema to check here, where the core checks the rest. */
  readonly checked?: Schema;
  readonly podTemplate?: FieldPath;
  /** The only version that clusters still serve. */
  readonly apiVersion?: string;
}

const ANALYSIS_TEMPLATE: Rules = { schema: resourceSchema(fromZod(analysisTemplateSpec)) };

/** Its template is at most the empty outline that Go clients write. */
const ROLLOUT_OF_WORKLOAD: Rules = { schema: ROLLOUT, checked: resourceSchema({}) };

const RULES: Readonly<Record<string, Rules>> = {
  "AnalysisTemplate.argoproj.io": ANALYSIS_TEMPLATE,
  "ClusterAnalysisTemplate.argoproj.io": ANALYSIS_TEMPLATE,
  "Rollout.argoproj.io": {
    schema: ROLLOUT,
    checked: resourceSchema({ properties: { template: POD_TEMPLATE } }),
    podTemplate: ["spec", "template"],
  },
  "Deployment.apps": { schema: { $ref: "Deployment" }, podTemplate: ["spec", "template"], apiVersion: "apps/v1" },
  "ReplicaSet.apps": { schema: { $ref: "ReplicaSet" }, podTemplate: ["spec", "template"], apiVersion: "apps/v1" },
  PodTemplate: { schema: { $ref: "PodTemplate" }, podTemplate: ["template"] },
  Service: { schema: { $ref: "Service" } },
  ConfigMap: { schema: { $ref: "ConfigMap" } },
  "Ingress.networking.k8s.io": { schema: { $ref: "Ingress" }, apiVersion: "networking.k8s.io/v1" },
};

const ANY_OBJECT: Rules = { schema: { properties: { metadata: { $ref: "ObjectMeta" } } } };

function rulesFor(object: KubeObject): Rules {
  if (isKind(object, KINDS.rollout) && valueAt(object, ["spec", "workloadRef"])) return ROLLOUT_OF_WORKLOAD;
  const key = groupKind(object);
  return (Object.hasOwn(RULES, key) && RULES[key]) || ANY_OBJECT;
}

function ownProblems({ object }: Manifest, { schema, checked = schema, podTemplate, apiVersion }: Rules): Problem[] {
  if (apiVersion && object.apiVersion !== apiVersion) {
    return [{ path: ["apiVersion"], message: `${object.apiVersion} is no longer served; convert it to ${apiVersion}` }];
  }
  const metadata = new Field(object).get("metadata");
  return [
    ...shapeProblems(object, checked, []),
    ...(isKind(object, KINDS.service) ? dnsLabelProblems : objectNameProblems)(metadata.get("name")),
    ...dnsLabelProblems(metadata.get("namespace")),
    ...metadataProblems(metadata),
    ...(podTemplate ? podTemplateProblems(new Field(object).get(...podTemplate)) : []),
  ];
}

/** Every error in one object, located, and with what to write instead. `known` is what the core found in it. */
export function validateManifest(manifest: Manifest, known: readonly Problem[] = []): Diagnostic[] {
  const rules = rulesFor(manifest.object);
  const own = ownProblems(manifest, rules);
  const ownPaths = new Set(own.map(({ path }) => formatPath(path)));
  const advised = [...own, ...known.filter(({ path }) => !ownPaths.has(formatPath(path)))].map((problem) => ({
    ...problem,
    advice: suggest(manifest, rules.schema, problem.path),
  }));
  const explained = new Set(advised.flatMap(({ advice }) => (advice?.meant ? formatPath(advice.meant) : [])));
  return advised
    .filter(({ path }) => !explained.has(formatPath(path)))
    .map(({ path, message, advice }) =>
      diagnosticAt(manifest, {
        severity: "error",
        code: "invalid",
        path,
        message: advice && message.startsWith("unknown field") ? "unknown field" : message,
        ...(advice && { remedy: advice.text }),
      }),
    );
}

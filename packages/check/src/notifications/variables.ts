// The fields that the variables of triggers and templates can have.
import {
  analysisRunSpec,
  analysisRunStatus,
  experimentSpec,
  experimentStatus,
  rolloutStatus,
} from "@rollstate/core/internal";
import type { FieldPath } from "../manifests/diagnostic.ts";
import { childSchema, type Schema } from "../manifests/validation/schema.ts";
import { fromZod, ROLLOUT, resourceSchema } from "../manifests/validation/validate.ts";
import { didYouMean, nearest } from "../spelling.ts";

const TEXT: Schema = { type: "string" };
const ARGO_CD_VARIABLES = ["app", "context", "repo", "sync", "strings"];

function closed(properties: Schema["properties"]): Schema {
  return { type: "object", properties, additionalProperties: false };
}

function withStatus({ properties }: Schema, status: Schema, more = {}): Schema {
  return closed({ ...properties, status: closed({ ...status.properties, ...more }) });
}

function variableSchemas(): Schema[] {
  const run = withStatus(resourceSchema(fromZod(analysisRunSpec)), fromZod(analysisRunStatus));
  const experiment = withStatus(resourceSchema(fromZod(experimentSpec)), fromZod(experimentStatus));
  const rollout = withStatus(ROLLOUT, fromZod(rolloutStatus), { alb: {}, albs: {} });
  const rest = { recipient: TEXT, serviceType: TEXT, secrets: {}, time: closed({ Now: {}, Parse: {} }) };
  // An Event of an Experiment or an AnalysisRun gives that object as `rollout`.
  return [rollout, experiment, run].map((object) =>
    closed({ rollout: object, analysisRuns: { type: "array", items: run }, ...rest }),
  );
}

const ROOTS = variableSchemas();

function fieldsOf(schemas: readonly Schema[]): string[] {
  return [...new Set(schemas.flatMap(({ properties = {} }) => Object.keys(properties)))];
}

function childOf(schema: Schema, part: string | number): Schema | undefined {
  if (typeof part === "number") return childSchema(schema, part);
  if (schema.type !== undefined && schema.type !== "object") return undefined;
  // Where a schema admits fields that it does not list, only a slip for one that it lists is known to be wrong.
  const fields = fieldsOf([schema]);
  return !fields.includes(part) && nearest(part, fields) ? undefined : childSchema(schema, part);
}

/** Why no object could have a value at this path. */
export function problemWithPath(path: FieldPath): string | undefined {
  let schemas = ROOTS;
  for (const [index, part] of path.entries()) {
    const children = schemas.flatMap((schema) => childOf(schema, part) ?? []);
    if (children.length > 0) schemas = children;
    else return whyNot(path.slice(0, index), `${part}`, schemas);
  }
  return undefined;
}

function whyNot(path: FieldPath, field: string, schemas: readonly Schema[]): string {
  const parent = path.map((part) => (typeof part === "number" ? "[]" : `.${part}`)).join("");
  const fields = fieldsOf(schemas);
  const guess = didYouMean(field, fields);
  if (parent === "") {
    const why = ARGO_CD_VARIABLES.includes(field)
      ? `"${field}" is a variable of Argo CD`
      : `no variable is named "${field}"`;
    return `${why}; ${guess ?? `there are ${fields.join(", ")}`}`;
  }
  if (schemas.every(({ type }) => type === "array")) return `${parent} is a list, so it has no field "${field}"`;
  const advice = guess ?? (fieldsOf(ROOTS).includes(field) && `within a range or a with, write $.${field}`);
  return `${parent} has no field "${field}"${advice ? `; ${advice}` : ""}`;
}

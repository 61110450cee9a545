import { isRecord, withoutNulls } from "@rollstate/core/internal";
import { z } from "zod";
import { type Diagnostic, type FieldPath, inReadingOrder, isError } from "../manifests/diagnostic.ts";
import { type Document, readDocuments, type Source } from "../manifests/text/documents.ts";
import { type Schema, schemaAt } from "../manifests/validation/schema.ts";
import { type Config, configSchema } from "./config.ts";
import { didYouMean } from "./spelling.ts";

export function configJsonSchema(): object {
  return z.toJSONSchema(configSchema, { target: "draft-7", io: "input" });
}

function errorAt({ locate }: Document, path: FieldPath, message: string, remedy?: string): Diagnostic {
  return { ...locate(path), severity: "error", code: "invalid", path, message, ...(remedy && { remedy }) };
}

function errorsOf(document: Document, issue: z.core.$ZodIssue): Diagnostic[] {
  const path = issue.path as FieldPath;
  if (issue.code !== "unrecognized_keys") return [errorAt(document, path, issue.message)];
  const fields = Object.keys(schemaAt(configJsonSchema() as Schema, path)?.properties ?? {});
  return issue.keys.map((key) =>
    errorAt(document, [...path, key], "unknown field", didYouMean(key, fields) ?? `write one of ${fields.join(", ")}`),
  );
}

/** Reads a config file, in YAML or JSON. With any error there is no config. */
export function readConfig(source: Source): { readonly config?: Config; readonly diagnostics: readonly Diagnostic[] } {
  const { documents, diagnostics } = readDocuments(source);
  const [document, second] = documents.filter(({ value }) => value !== null);
  if (diagnostics.some(isError)) return { diagnostics };
  if (second) return { diagnostics: [errorAt(second, [], "a config must be one document")] };
  if (!document) return { config: {}, diagnostics };
  const { data, error } = configSchema.safeParse(withOffAsText(withoutEmptySettings(document.value)));
  const errors = error?.issues.flatMap((issue) => errorsOf(document, issue)) ?? [];
  return { config: data, diagnostics: inReadingOrder([...diagnostics, ...errors]) };
}

/** In a policy, a field with no value is an error, as it would silently be no limit. */
function withoutEmptySettings(value: unknown): unknown {
  const policies = isRecord(value) && value.policies;
  return policies ? { ...Object(withoutNulls(value)), policies } : withoutNulls(value);
}

/** To YAML as kubectl reads it, a bare `off` is false. */
function withOffAsText(value: unknown): unknown {
  if (!isRecord(value) || !isRecord(value.rules)) return value;
  const rules = Object.entries(value.rules).map(([id, level]) => [id, level === false ? "off" : level]);
  return { ...value, rules: Object.fromEntries(rules) };
}

// The YAML inside a ConfigMap's key or an annotation, read as Go reads it.
import { isRecord } from "@rollstate/core/internal";
import { parseDocument, type ScalarTag } from "yaml";
import * as z from "zod/mini";

const OLD_BOOLEANS: ScalarTag = {
  tag: "tag:yaml.org,2002:bool",
  default: true,
  test: /^(?:[Yy]es|YES|[Oo]n|ON|[Nn]o|NO|[Oo]ff|OFF)$/,
  resolve: (word) => /^(yes|on)$/i.test(word),
};

/** The error quotes nothing, as a service's options may spell out a token. */
export function parseYaml(source: string): unknown {
  const options = { merge: true, uniqueKeys: false, customTags: [OLD_BOOLEANS], prettyErrors: false };
  const document = parseDocument(source, { ...options, logLevel: "error" });
  const [error] = document.errors;
  if (error) {
    const line = source.slice(0, error.pos[0]).split("\n").length;
    throw new Error(`line ${line} is not valid YAML (${error.code.toLowerCase().replaceAll("_", " ")})`);
  }
  try {
    // An alias may make a circle, which JSON refuses.
    return JSON.parse(JSON.stringify(document.toJS() ?? null));
  } catch {
    throw new Error("an alias in its YAML has no anchor, or stands for too much");
  }
}

/** A number or a boolean counts as its text, and what is left out as empty. */
export const text = z.pipe(
  z.optional(z.nullable(z.union([z.string(), z.number(), z.boolean()], "must be a text"))),
  z.transform((value) => `${value ?? ""}`),
);

export function listOf<Item>(item: z.ZodMiniType<Item>): z.ZodMiniType<Item[]> {
  return z.pipe(
    z.optional(z.nullable(z.array(item, "must be a list"))),
    z.transform((items) => items ?? []),
  );
}

/** Go finds a field whatever its case, and passes over those that it does not know. */
export function mapOf<Shape extends z.core.$ZodShape>(shape: Shape): z.ZodMiniType<z.output<z.ZodMiniObject<Shape>>> {
  const names = new Map(Object.keys(shape).map((name) => [name.toLowerCase(), name]));
  const renamed = (value: unknown): unknown =>
    isRecord(value)
      ? Object.fromEntries(Object.entries(value).map(([key, field]) => [names.get(key.toLowerCase()) ?? "", field]))
      : value;
  return z.pipe(z.transform(renamed), z.object(shape, "must be a map"));
}

/** Throws an error that names the place. */
export function readYaml<T>(schema: z.ZodMiniType<T>, source: string): T {
  const result = schema.safeParse(parseYaml(source));
  if (result.success) return result.data;
  const [{ path = [], message = "" } = {}] = result.error.issues;
  throw new Error(`${z.core.toDotPath(path) || "it"} ${message}`);
}

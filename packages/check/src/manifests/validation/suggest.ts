import { formatPath, isRecord } from "@rollstate/core/internal";
import { didYouMean, nearest } from "../../spelling.ts";
import type { FieldPath } from "../diagnostic.ts";
import type { Manifest } from "../manifest.ts";
import { valueAt } from "../values.ts";
import { childSchema, resolved, type Schema, schemaAt } from "./schema.ts";

export interface Suggestion {
  readonly text: string;
  /** Where the field was meant to be. That it is missing there needs no error of its own. */
  readonly meant?: FieldPath;
}

const MOVES_MAX = 5;
const PLACEHOLDER = /\$\{\w[^{}]*\}|^\$[A-Z_]+$/;

/** A Deployment's fields, which are easily left behind when one is turned into a Rollout. */
const DEPLOYMENT_STRATEGY = /^spec\.strategy\.(type|rollingUpdate)$/;

function fieldsOf(schema: Schema | undefined): string[] {
  return Object.keys(schema?.properties ?? {});
}

/** The nearest place that has a field of this name, searching up and down, and first where the user wrote something. */
function placeFor(key: string, start: FieldPath, root: Schema, object: unknown): FieldPath | undefined {
  const seen = new Set([formatPath(start)]);
  const itemsOf = (path: FieldPath): FieldPath => (schemaAt(root, path)?.items ? [...path, 0] : path);
  let ring = [start];
  for (let moves = 0; moves < MOVES_MAX; moves++) {
    const next = ring.flatMap((path) => [
      path.slice(0, typeof path.at(-1) === "number" ? -2 : -1),
      ...fieldsOf(schemaAt(root, path)).map((field) => itemsOf([...path, field])),
    ]);
    // Past the first move, a place that the user never wrote is too far a guess.
    const isWritten = (path: FieldPath): boolean => valueAt(object, path) !== undefined;
    const fresh = next.filter((path) => !seen.has(formatPath(path)) && seen.add(formatPath(path)));
    ring = fresh.filter(isWritten);
    const hasField = (path: FieldPath): boolean => fieldsOf(schemaAt(root, path)).includes(key);
    const place = ring.find(hasField) ?? (moves === 0 ? fresh.find(hasField) : undefined);
    if (place) return place;
  }
  return undefined;
}

function forUnknownField(key: string, parent: FieldPath, root: Schema, object: unknown): Suggestion {
  if (DEPLOYMENT_STRATEGY.test(formatPath([...parent, key]))) {
    return { text: "this is a Deployment's field; a Rollout's strategy is canary or blueGreen" };
  }
  const fields = fieldsOf(schemaAt(root, parent));
  const absent = fields.filter((field) => valueAt(object, [...parent, field]) === undefined);
  const place = placeFor(key, parent, root, object);
  const partial = absent.filter((field) => key.length > 3 && field.toLowerCase().includes(key.toLowerCase()));
  const isWritten = place && valueAt(object, place) !== undefined;
  const spelling = nearest(key, place ? absent : fields) ?? (isWritten || partial.length > 1 ? undefined : partial[0]);
  if (spelling) return { text: `did you mean ${spelling}?`, meant: [...parent, spelling] };
  if (place) return { text: `move it to ${formatPath([...place, key])}`, meant: [...place, key] };
  return { text: fields.length > 0 && fields.length <= 12 ? `the fields here are ${fields.join(", ")}` : "remove it" };
}

/** Text where a map belongs: `- pause`, `pause: 10m`, or `setWeight:10`. */
function forTextAsMap(text: string, schema: Schema): string | undefined {
  const fields = fieldsOf(schema);
  const [, key = "", rest] = /^(\w+):(\S.*)$/.exec(text) ?? [];
  if (fields.includes(key)) return `put a space after the colon: ${key}: ${rest}`;
  if (fields.includes(text))
    return `write ${text}: ${childSchema(schema, text)?.type === "object" ? "{}" : "and its value"}`;
  return fields.length === 1 ? `write { ${fields[0]}: ${text} }` : undefined;
}

function forValue(value: unknown, schema: Schema): string | undefined {
  const { type, format } = schema;
  if (type === "string" && typeof value === "boolean")
    return "put it in quotes: yes, no, on and off are not text either";
  if (type === "string" && typeof value === "number") return "put it in quotes";
  if (typeof value === "string" && PLACEHOLDER.test(value)) return "fill this placeholder in first, as envsubst does";
  if (type === "object" && typeof value !== "object") return forTextAsMap(String(value), schema);
  if (type === "array" && !Array.isArray(value)) return 'start each item with "- "';
  if (type === "object" && Array.isArray(value)) return 'write key: value pairs, with no "- " before them';
  if (typeof value !== "string") return undefined;
  if (type === "boolean" && /^(true|false)$/i.test(value)) return `write ${value.toLowerCase()}, without quotes`;
  if (type === "integer" && /^\d+\s*%?$/.test(value)) return `write ${Number.parseInt(value, 10)}, as a bare number`;
  const size = format === "quantity" ? /^([\d.]+)\s*([kmgt])i?b?$/i.exec(value) : null;
  if (size) return `did you mean ${size[1]}${size[2]?.toUpperCase()}i?`;
  return schema.enum?.includes(value) ? undefined : didYouMean(value, (schema.enum ?? []).map(String));
}

/** `pause:` with nothing after it is null, and so absent, although it reads like an empty map. */
function forEmptyField(written: unknown, schema: Schema): string | undefined {
  const empty = Object.entries(isRecord(written) ? written : {}).find(
    ([key, field]) => field === null && childSchema(schema, key)?.type === "object",
  );
  return empty && `an empty field counts as absent; write ${empty[0]}: {}, or indent what belongs under it`;
}

/** What to write instead, as far as the schema alone can tell. */
export function suggest({ object, written }: Manifest, root: Schema, path: FieldPath): Suggestion | undefined {
  const [parent, key] = [path.slice(0, -1), path.at(-1)];
  const [value, schema] = [valueAt(object, path), schemaAt(root, path)];
  if (value === undefined) return undefined;
  if (!schema) {
    return typeof key === "string" && schemaAt(root, parent) ? forUnknownField(key, parent, root, object) : undefined;
  }
  const text = forValue(value, resolved(schema)) ?? forEmptyField(valueAt(written, path), schema);
  return text === undefined ? undefined : { text };
}

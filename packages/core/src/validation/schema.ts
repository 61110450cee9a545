import type * as z from "zod/mini";
import en from "zod/v4/locales/en.js";
import { edited } from "../actions/edit.ts";
import type { Problem } from "../resources/problem.ts";
import { isRecord } from "../support/json.ts";
import { acceptorOf } from "./accepts.ts";
import type { Path } from "./findings.ts";

/** What is left of a value once every part that the schema refused is taken out. */
export type Salvaged<T> = T extends readonly (infer Item)[]
  ? readonly (Salvaged<Item> | undefined)[]
  : T extends object
    ? { readonly [Key in keyof T]?: Salvaged<T[Key]> }
    : T;

const IN_ENGLISH = { error: en().localeError };

const TYPE_NAMES: Readonly<Record<string, string>> = {
  object: "a mapping",
  record: "a mapping",
  array: "a list",
  string: "a string",
  boolean: "true or false",
  number: "a whole number",
  int: "a whole number",
};

function childOf(value: unknown, key: string | number): unknown {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>)[key] : undefined;
}

function show(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (isRecord(value)) return "a mapping";
  return typeof value === "string"
    ? JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value)
    : String(value);
}

function wantedBy(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return TYPE_NAMES[issue.expected] ?? issue.expected;
    case "invalid_value":
      return `one of ${issue.values.map(show).join(", ")}`;
    case "too_small":
      return `a number of at least ${issue.minimum}`;
    case "too_big":
      return `a number of at most ${issue.maximum}`;
    case "invalid_union":
      return [...new Set(issue.errors.flatMap((errors) => errors.slice(0, 1).map(wantedBy)))].join(" or ");
    default:
      return `another value (${issue.message})`;
  }
}

function messageOf(issue: z.core.$ZodIssue, found: unknown): string {
  if (found === undefined) return `required: write ${wantedBy(issue)}`;
  const needsQuotes = issue.code === "invalid_type" && issue.expected === "string" && typeof found !== "object";
  return needsQuotes ? `write a string, in quotes: "${found}"` : `write ${wantedBy(issue)}, not ${show(found)}`;
}

/** One problem for each field that the schema refuses in `value`, which stands at `root`. */
export function schemaProblems(schema: z.ZodMiniType, value: unknown, root: Path): Problem[] {
  const issues = schema.safeParse(value, IN_ENGLISH).error?.issues;
  if (!issues) return [];
  const byField = new Map<string, Problem>();
  for (const issue of issues) {
    const inner = issue.path as Path;
    const path = [...root, ...inner];
    const problems =
      issue.code === "unrecognized_keys"
        ? issue.keys.map((key) => ({ path: [...path, key], message: `unknown field "${key}": correct or remove it` }))
        : [{ path, message: messageOf(issue, inner.reduce(childOf, value)) }];
    for (const problem of problems) byField.set(JSON.stringify(problem.path), problem);
  }
  return [...byField.values()];
}

/** `schemaProblems` for a schema that every pass asks. */
export function checkerOf(schema: z.ZodMiniType): (value: unknown, root?: Path) => Problem[] {
  let accepts: ReturnType<typeof acceptorOf> | undefined;
  return (value, root = []) => {
    accepts ??= acceptorOf(schema);
    return accepts(value) ? [] : schemaProblems(schema, value, root);
  };
}

/** Takes out what `schemaProblems` refused, so that the rest can still be judged. */
export function salvage<T>(root: object, refused: readonly Problem[]): Salvaged<T> {
  const emptied = edited(root, (draft) => {
    for (const { path } of refused) {
      const holder = path.slice(0, -1).reduce(childOf, draft);
      const key = path.at(-1) ?? "";
      if (Array.isArray(holder)) holder[Number(key)] = undefined;
      else if (isRecord(holder)) delete holder[key];
    }
  });
  return emptied as Salvaged<T>;
}

// Reads YAML as Argo's Go structs do: a key's case does not count, null is absent, and any scalar can be a text.
import { isRecord, parseDuration } from "@rollstate/core/internal";
import * as z from "zod";

/** The fields of a mapping under the given names, however it capitalises them. */
export function respelt(mapping: Readonly<Record<string, unknown>>, names: readonly string[]): Record<string, unknown> {
  const byLowerCase = new Map(names.map((name) => [name.toLowerCase(), name]));
  return Object.fromEntries(
    Object.entries(mapping).flatMap(([key, value]) => {
      const name = byLowerCase.get(key.toLowerCase());
      return name === undefined || value === null ? [] : [[name, value]];
    }),
  );
}

export type Struct<Fields> = z.ZodType<Fields> & { readonly out: { readonly shape: object } };

export function struct<Shape extends z.ZodRawShape>(shape: Shape): Struct<z.output<z.ZodObject<Shape>>> {
  return z.preprocess(
    (value) => (isRecord(value) ? respelt(value, Object.keys(shape)) : (value ?? {})),
    z.object(shape, "must be a mapping"),
  );
}

export const text = z
  .union([z.string(), z.number(), z.boolean()], {
    error: ({ input }) => (input === undefined ? "is missing" : "must be a text"),
  })
  .transform(String);

/** For headers and addresses. A Secret that was made from a file ends in a newline. */
export const line = text
  .transform((value) => value.trim())
  .refine((value) => !/\p{Cc}/u.test(value.replaceAll("\t", "")), "must be one line");

export const filled = line.refine(Boolean, "is empty");

export const url = line.refine((value) => /^https?:\/\/[^\s/]/i.test(value), "must be an HTTP(S) URL");

/** What comes from a Secret is a text, so `"true"` and `"587"` are read as what they spell. */
export const flag = z.union([z.boolean(), line.pipe(z.stringbool())], "must be true or false").default(false);

export const whole = line.pipe(z.string().regex(/^-?\d+$/, "must be a whole number")).transform(Number);

/** Go's nanoseconds, or a duration such as `5s`, in milliseconds. */
export const durationMs = line
  .transform((value) => (/^\d+$/.test(value) ? Number(value) / 1e6 : parseDuration(value)))
  .pipe(z.number("must be a duration, such as 5s").min(0, "must not be negative"));

/** One bad entry, such as a key that the Secret lacks, must not silence the other recipients, so none is checked here. */
export const byRecipient = z
  .record(z.string(), text.nullable(), "must be a mapping from recipients")
  .transform(
    (entries) => new Map(Object.entries(entries).map(([recipient, value]) => [recipient, value?.trim() ?? ""])),
  );

export function problemWithEntry(
  option: string,
  entries: ReadonlyMap<string, string>,
  recipient: string,
  schema: z.ZodType = url,
): string | undefined {
  if (!entries.has(recipient)) return `${option} has no entry for "${recipient}"`;
  const [issue] = schema.safeParse(entries.get(recipient)).error?.issues ?? [];
  return issue && `${option}.${recipient} ${issue.message}`;
}

/** The error names the field, and quotes no value. */
export function read<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw new Error(error.issues.map(({ path, message }) => `${path.join(".") || "it"} ${message}`).join(", and "));
}

import { parseJson, type Reading } from "@rollstate/core/internal";
import * as z from "zod";
import type { HttpReply } from "../calls/http.ts";
import { OwnError, quoting } from "../calls/own-error.ts";

export function isSuccess({ status }: HttpReply): boolean {
  return status >= 200 && status < 300;
}

/** It names fields and types, and quotes no value. */
export function describeMismatch({ issues: [first] }: z.core.$ZodError): string {
  return [first?.path.join("."), first?.message].filter(Boolean).join(": ");
}

/** For one of rollstate's own schemas. */
export function parsed<T>(schema: z.core.$ZodType<T>, input: unknown): T {
  const result = z.safeParse(schema, input);
  if (result.success) return result.data;
  throw new OwnError(describeMismatch(result.error));
}

/**
 * A list that is read up to its first wrong item, where zod's own would describe each of a million. Some versions of
 * Prometheus, and servers that imitate it, write an empty one as null.
 */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z
    .custom<unknown[] | null>((list) => list === null || Array.isArray(list), "expected an array")
    .transform((list, context) => {
      const items: T[] = [];
      for (const [index, given] of list?.entries() ?? []) {
        const result = item.safeParse(given);
        if (!result.success) {
          const [{ path = [], message = "" } = {}] = result.error.issues;
          context.addIssue({ code: "custom", path: [index, ...path], message });
          return z.NEVER;
        }
        items.push(result.data);
      }
      return items;
    });
}

/** JSON has no NaN or infinities, so some servers write every number as a text. */
export const numberText = z
  .string()
  .regex(/^(NaN|[-+]?Inf|[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?)$/, "expected a number")
  .transform((text) => Number(text.replace("Inf", "Infinity")));

export function bodyOf(source: string, reply: HttpReply): string {
  if (!isSuccess(reply)) throw quoting(`${source} answered ${reply.status}`, reply.body.trim());
  return reply.body;
}

/** The body of a successful reply from `source`, in the shape that its API documents. */
export function readReply<T>(source: string, schema: z.ZodType<T>, reply: HttpReply): T {
  const result = schema.safeParse(parseJson(bodyOf(source, reply)));
  if (result.success) return result.data;
  throw new OwnError(`the answer is not one of ${source}: ${describeMismatch(result.error)}`);
}

/** Metadata that counts what a reply held and the conditions do not get to see. */
export function leftOut(name: string, count: number): Pick<Reading, "metadata"> {
  return count > 0 ? { metadata: { [name]: `${count}` } } : {};
}

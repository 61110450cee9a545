// The two annotations that outlive a controller: Argo's record of what was sent on state, and ours of what is unsent.
// Anyone who may edit the object may write them, so they only refer to its subscriptions, and hold no message's text.
import type { ActionEvent, KubeObject } from "@rollstate/core";
import { ANNOTATIONS, compareText, isRecord, parseJson } from "@rollstate/core/internal";
import * as z from "zod/mini";
import { NOTIFIED } from "./names.ts";
import type { Standing } from "./variables.ts";
import type { Witness } from "./witness.ts";

/** A message that is due. */
export interface Letter extends Standing {
  /** The key of its route. */
  readonly route: string;
  /** When it fell due, in Unix seconds. */
  readonly at: number;
  /** Without one, it is sent on state. */
  readonly event?: Pick<ActionEvent, "type" | "reason">;
  readonly oncePer?: string;
  /** Its condition has stopped holding, so that it is not to be recorded as sent. */
  isPast?: boolean;
}

export interface Unsent {
  readonly letters?: readonly Letter[];
  /** Those that are due if a write was made. */
  readonly ahead?: { readonly witness: Witness; readonly letters: readonly Letter[] };
}

/** From a route's key, with any value of `oncePer` in front, to Unix seconds. */
export type Notified = Map<string, number>;

const NOTIFIED_MAX = 100;
/** More than an Outbox ever stores. */
const LETTERS_MAX = 1000;

const word = z.string().check(z.maxLength(128));
const letters = z
  .array(
    z.object({
      route: z.string(),
      at: z.number(),
      event: z.optional(z.object({ type: z.enum(["Normal", "Warning"]), reason: word })),
      revision: z.optional(z.int()),
      stepIndex: z.optional(z.int()),
      oncePer: z.optional(z.string()),
      isPast: z.optional(z.boolean()),
    }),
  )
  .check(z.maxLength(LETTERS_MAX));
const target = z.object({ apiVersion: z.string(), kind: z.string(), namespace: z.string(), name: z.string() });
const witness = z.object({ target, fields: z.array(z.string()).check(z.maxLength(16)), was: z.string() });
const UNSENT = z.object({ letters: z.optional(letters), ahead: z.optional(z.object({ witness, letters })) });

export function recordKeyOf({ route, oncePer }: Pick<Letter, "route" | "oncePer">): string {
  return oncePer ? `${oncePer}:${route}` : route;
}

/** Undefined if the object has no such annotation. One that cannot be read counts as empty. */
export function readUnsent({ metadata }: KubeObject): Unsent | undefined {
  const text = metadata.annotations?.[ANNOTATIONS.outbox];
  return text === undefined ? undefined : (UNSENT.safeParse(parseJson(text)).data ?? {});
}

export function readNotified({ metadata }: KubeObject): Notified {
  const record = parseJson(metadata.annotations?.[NOTIFIED] ?? "{}");
  const entries = Object.entries(isRecord(record) ? record : {});
  return new Map(entries.filter((entry): entry is [string, number] => typeof entry[1] === "number"));
}

/** Keeps the newest, as Argo does, and all that are `holding`, which would otherwise be sent again. */
export function trimNotified(notified: Notified, holding: ReadonlySet<string>): void {
  const oldest = [...notified].filter(([key]) => !holding.has(key)).sort(([, a], [, b]) => a - b);
  for (const [key] of oldest.slice(0, Math.max(0, notified.size - NOTIFIED_MAX))) notified.delete(key);
}

export function formatNotified(notified: Notified): string | null {
  const entries = [...notified].sort(([a], [b]) => compareText(a, b));
  return entries.length > 0 ? JSON.stringify(Object.fromEntries(entries)) : null;
}

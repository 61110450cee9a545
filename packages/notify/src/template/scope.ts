import { Budget, toBytes } from "@rollstate/core/internal";
import type { Context } from "./functions/define.ts";
import { instantAt, timeVariable } from "./functions/time.ts";
import { STEPS_MAX } from "./limits.ts";
import { Marks } from "./marks.ts";
import { BYTES, byteList, Dict, fromJson, type Value } from "./value.ts";

/** What the fields of one notification share: their variables, the time, and the work that they may do. */
export interface Scope {
  readonly root: Value;
  readonly context: Context;
}

/**
 * The variables are JSON, in which a number is a float64 and a bigint an int64. They are never changed. As in Argo,
 * `time` is added, and each text in `secrets` becomes a list of bytes.
 */
export function createScope(variables: Readonly<Record<string, unknown>>, nowMs: number): Scope {
  const budget = new Budget(STEPS_MAX, "the templates take too much work");
  const context: Context = {
    budget,
    now: instantAt(nowMs),
    escapes: new Marks(/\\/),
    markup: new Marks(/[<&]/),
    patterns: new Map(),
  };
  const root = fromJson(variables) as Dict;
  root.items.set("time", timeVariable(context));
  const secrets = Object.entries(variables.secrets ?? {}).map(([key, secret]) => [key, String(secret)] as const);
  root.items.set("secrets", new Dict(new Map(secrets.map(([key, secret]) => [key, byteList(toBytes(secret))])), BYTES));
  return { root, context };
}

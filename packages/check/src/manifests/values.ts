// Reading values of any shape, as files hold them before they are validated.
import { isRecord } from "@rollstate/core/internal";
import type { FieldPath } from "./diagnostic.ts";

export function valueAt(root: unknown, path: FieldPath): unknown {
  return path.reduce<unknown>(
    (value, part) =>
      typeof value === "object" && value !== null && Object.hasOwn(value, part) ? Reflect.get(value, part) : undefined,
    root,
  );
}

export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

export function without(value: unknown, [first, ...rest]: readonly string[], keys: readonly string[]): unknown {
  if (!isRecord(value)) return value;
  if (first === undefined) return Object.fromEntries(Object.entries(value).filter(([key]) => !keys.includes(key)));
  return Object.hasOwn(value, first) ? { ...value, [first]: without(value[first], rest, keys) } : value;
}

/** A list's items by index, a map's fields by key, and nothing of anything else. */
export function childrenOf(value: unknown): [string | number, unknown][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isRecord(value) ? Object.entries(value) : [];
}

/** The first place, at any depth, whose value passes the test. */
export function pathWhere(value: unknown, test: (value: unknown) => boolean): FieldPath | undefined {
  if (test(value)) return [];
  for (const [key, child] of childrenOf(value)) {
    const path = pathWhere(child, test);
    if (path) return [key, ...path];
  }
  return undefined;
}

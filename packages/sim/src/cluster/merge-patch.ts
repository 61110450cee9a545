import { isRecord } from "@rollstate/core/internal";

/** The merge patch that sets all of `wanted`, and removes the fields that only `earlier` has. */
export function mergePatchTo(wanted: object, earlier: unknown): Record<string, unknown> {
  const was = isRecord(earlier) ? earlier : {};
  const removed = Object.keys(was).map((key) => [key, null]);
  const set = Object.entries(wanted).map(([key, value]) => [
    key,
    isRecord(value) ? mergePatchTo(value, was[key]) : (value ?? null),
  ]);
  return Object.fromEntries([...removed, ...set]);
}

import { isRecord, MASK } from "@rollstate/core/internal";
import type { Secrecy } from "./secrecy.ts";

/** Beyond these, there is only the mask. They bound the work, whatever a reply holds. */
const VALUES_MAX = 10_000;
const DEPTH_MAX = 32;

/** JSON with the mask in place of each text and key that is not clean, and of each number that may be a secret. */
export function redacted(json: unknown, secrecy: Secrecy, isClean: (text: string) => boolean): unknown {
  let left = VALUES_MAX;
  const mayShow = (text: string): boolean => isClean(text) || secrecy.isClean(text);
  function visit(value: unknown, depth: number): unknown {
    if (--left < 0 || depth > DEPTH_MAX) return MASK;
    if (typeof value === "boolean" || value === null || value === undefined || value instanceof Date) return value;
    if (typeof value === "string") return mayShow(value) ? value : MASK;
    if (typeof value === "number") return secrecy.isHarmlessNumber(value) ? value : MASK;
    if (Array.isArray(value)) {
      const items = value.slice(0, left + 1);
      return secrecy.couldBeSpelt(items) ? MASK : items.map((item) => visit(item, depth + 1));
    }
    if (!isRecord(value)) return MASK;
    const entries = Object.keys(value)
      .slice(0, left + 1)
      .map((key) => {
        const item = visit(value[key], depth + 1);
        return mayShow(key) ? [key, item] : [MASK, MASK];
      });
    return Object.fromEntries(entries);
  }
  return visit(json, 0);
}

// Reading from lists, strings and maps.
import { toText } from "./bytes.ts";
import { fail } from "./error.ts";
import { AnyKeyMap, asInt, asKey, isList, isMap, isNumber, NO_DATA, typeOf, type Value } from "./value.ts";

/** What is at a key, or why nothing can be. A key that a map lacks gives nil; an index out of range does not. */
export function lookUp(base: Value, key: Value): { readonly value: Value } | { readonly error: string } {
  if (isMap(base)) {
    const value = base.get(asKey(base, key));
    return { value: value === undefined && base instanceof AnyKeyMap ? base.absent : (value ?? null) };
  }
  if ((!isList(base) && typeof base !== "string") || !isNumber(key)) {
    return { error: `cannot fetch ${typeof key === "string" ? toText(key) : typeOf(key)} from ${typeOf(base)}` };
  }
  const found = base.at(Number(asInt(key)));
  if (found === undefined) return { error: `index ${key} is out of range: the length is ${base.length}` };
  return { value: typeof base === "string" ? BigInt(String(found).charCodeAt(0)) : found };
}

export function fetchFrom(base: Value, key: Value): Value {
  const found = lookUp(base, key);
  return "error" in found ? fail(found.error) : found.value;
}

export function slice(base: Value, from: Value | undefined, to: Value | undefined): Value {
  if (!isList(base) && typeof base !== "string") return fail(`cannot slice ${typeOf(base)}`);
  if (base === NO_DATA) return base;
  return base.slice(from === undefined ? 0 : Number(asInt(from)), to === undefined ? Infinity : Number(asInt(to)));
}

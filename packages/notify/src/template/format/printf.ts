// As in Go, a format that does not fit its arguments is no error. The text says what is wrong, as in %!d(MISSING).
import type { Budget } from "@rollstate/core/internal";
import { Integer, typeOf, type Value } from "../value.ts";
import { formatValue, show } from "./value.ts";

const INDEX = String.raw`(?:\[([^\]%]*)\])?`;
const DIRECTIVE = new RegExp(
  String.raw`%([-+# 0]*)(?:${INDEX}(\*)|(\d*))(?:(\.)(?:${INDEX}(\*)|(\d*)))?${INDEX}([\xc2-\xf4][\x80-\xbf]*|.|$)`,
  "gs",
);
/** Go's own limit. */
const WIDTH_MAX = 1_000_000;
const STEPS_PER_DIRECTIVE = 5;

/** Puts a space between two values where neither is a string. */
export function print(values: readonly Value[], budget: Budget): string {
  const spaced = (index: number): boolean =>
    index > 0 && typeof values[index - 1] !== "string" && typeof values[index] !== "string";
  return values.map((value, index) => (spaced(index) ? " " : "") + show(value, budget)).join("");
}

class Arguments {
  readonly #values: readonly Value[];
  #next = 0;
  #isReordered = false;

  constructor(values: readonly Value[]) {
    this.#values = values;
  }

  /** Follows an index such as [2], if there is one. False if it names no argument. */
  seek(index: string | undefined): boolean {
    if (index === undefined) return true;
    this.#isReordered = true;
    const exists = /^\d+$/.test(index) && Number(index) >= 1 && Number(index) <= this.#values.length;
    if (exists) this.#next = Number(index) - 1;
    return exists;
  }

  take(): Value | undefined {
    return this.#values[this.#next++];
  }

  /** For a width or a precision written as a star. */
  takeCount(): number | undefined {
    const value = this.take();
    return value instanceof Integer && Math.abs(Number(value.value)) <= WIDTH_MAX ? Number(value.value) : undefined;
  }

  get unused(): readonly Value[] {
    return this.#isReordered ? [] : this.#values.slice(this.#next);
  }
}

function fill(parts: readonly (string | undefined)[], args: Arguments, budget: Budget): string {
  const [
    flags = "",
    widthIndex,
    widthStar,
    widthDigits,
    dot,
    precisionIndex,
    precisionStar,
    precisionDigits,
    index,
    verb,
  ] = parts;
  budget.spend(STEPS_PER_DIRECTIVE);
  const hasWidthIndex = args.seek(widthIndex);
  const width = widthStar ? args.takeCount() : Number(widthDigits);
  const hasPrecisionIndex = args.seek(precisionIndex);
  const counted = precisionStar ? args.takeCount() : dot ? Number(precisionDigits) : undefined;
  const precision = counted !== undefined && counted >= 0 ? counted : undefined;
  const hasIndex = args.seek(index);
  const complaints =
    (width === undefined ? "%!(BADWIDTH)" : "") + (dot && precision === undefined ? "%!(BADPREC)" : "");
  if (!verb) return `${complaints}%!(NOVERB)`;
  if (verb === "%") return `${complaints}%`;
  if (!hasWidthIndex || !hasPrecisionIndex || !hasIndex) return `${complaints}%!${verb}(BADINDEX)`;
  const value = args.take();
  if (value === undefined) return `${complaints}%!${verb}(MISSING)`;
  const given = new Set(width !== undefined && width < 0 ? `${flags}-` : flags);
  // With %v, a plus asks for the names of a struct's fields, and not for a sign.
  if (verb === "v") given.delete("+");
  const allFlags = [...given].join("");
  return complaints + formatValue(value, { verb, flags: allFlags, width: Math.abs(width ?? 0), precision }, budget);
}

export function printf(format: string, values: readonly Value[], budget: Budget): string {
  const args = new Arguments(values);
  const text = format.replace(DIRECTIVE, (_, ...parts: (string | undefined)[]) => fill(parts, args, budget));
  const unused = args.unused.map((value) => (value === null ? "<nil>" : `${typeOf(value)}=${show(value, budget)}`));
  return unused.length > 0 ? `${text}%!(EXTRA ${unused.join(", ")})` : text;
}

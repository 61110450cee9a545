// Which special characters in a value did the template write itself, as in `join "\\n"` or `printf "<%s>"`?
// Those are meant as escapes or as markup. In any other value they are somebody's text.
import { Dict, List, type Missing, type Value } from "./value.ts";

/** Follows some characters from where they are written, through variables and functions. */
export class Marks {
  readonly #values = new Set<Value | Missing>();
  readonly #characters: RegExp;

  constructor(characters: RegExp) {
    this.#characters = characters;
  }

  has(value: Value | Missing): boolean {
    return this.#values.has(value);
  }

  mark<Marked extends Value>(value: Marked): Marked {
    if (typeof value === "string" ? this.#characters.test(value) : value instanceof List || value instanceof Dict)
      this.#values.add(value);
    return value;
  }

  /** For the result of a function. One that only picks an argument, as `default` does, has made nothing. */
  passOn(args: readonly (Value | Missing)[], result: Value): void {
    if (!args.some((value) => this.has(value)) || args.includes(result)) return;
    const isCutUp = (result instanceof List || result instanceof Dict) && result.itemType === "string";
    if (isCutUp) for (const part of result.items.values()) this.mark(part);
    this.mark(result);
  }
}

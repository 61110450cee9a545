import type { Problem } from "@rollstate/core";
import { isRecord } from "@rollstate/core/internal";
import type { FieldPath } from "../diagnostic.ts";
import { valueAt } from "../values.ts";

/** A place in an object of any shape. Rules pass over what has the wrong type, since the schema reports that. */
export class Field {
  constructor(
    readonly value: unknown,
    readonly path: FieldPath = [],
  ) {}

  get(...path: FieldPath): Field {
    return new Field(valueAt(this.value, path), [...this.path, ...path]);
  }

  get present(): boolean {
    return this.value !== undefined;
  }

  get text(): string | undefined {
    return typeof this.value === "string" ? this.value : undefined;
  }

  get items(): Field[] {
    return Array.isArray(this.value) ? this.value.map((_, index) => this.get(index)) : [];
  }

  get keys(): string[] {
    return isRecord(this.value) ? Object.keys(this.value) : [];
  }

  problemIf(condition: unknown, message: string): Problem[] {
    return condition ? [{ path: this.path, message }] : [];
  }
}

/** A problem for each field whose text an earlier one has too. */
export function repeats(fields: readonly Field[], what: string): Problem[] {
  const seen = new Set<string>();
  return fields.flatMap((field) => {
    if (!field.text) return [];
    const repeated = seen.has(field.text);
    seen.add(field.text);
    return field.problemIf(repeated, `another ${what} is "${field.text}" too`);
  });
}

import { failExpression as fail } from "@rollstate/core/internal";

/** The variables in reach, each found at once however many there are. An inner one hides an outer one. */
export class Variables<Value> {
  readonly #cells = new Map<string, { value: Value }[]>();
  readonly #declared: string[] = [];

  /** `$` is always there. */
  constructor(root: Value) {
    this.declare("$", root);
  }

  declare(name: string, value: Value): void {
    const cells = this.#cells.get(name) ?? [];
    cells.push({ value });
    this.#cells.set(name, cells);
    this.#declared.push(name);
  }

  get(name: string, at?: number): Value {
    return this.#cell(name, at).value;
  }

  set(name: string, value: Value): void {
    this.#cell(name).value = value;
  }

  /** What `work` declares ends with it. */
  within<Result>(work: () => Result): Result {
    const count = this.#declared.length;
    const result = work();
    for (const name of this.#declared.splice(count)) this.#cells.get(name)?.pop();
    return result;
  }

  #cell(name: string, at?: number): { value: Value } {
    return this.#cells.get(name)?.at(-1) ?? fail(`the variable ${name} is not defined here`, at);
  }
}

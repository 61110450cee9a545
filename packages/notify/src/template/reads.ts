// Which fields of its variables a template reads, as far as that can be told without running it.
import { toText } from "@rollstate/core/internal";
import type { Body, Command, Operand, Pipeline, Program } from "./syntax.ts";
import { Variables } from "./variables.ts";

/** From the root. A number stands for any item of a list. */
export type Path = readonly (string | number)[];

/** Undefined for a value that is computed. */
type Known = Path | undefined;

/** Deeper than any object of Kubernetes. */
const DEPTH_MAX = 32;
/** They can give the variables new fields. */
const CHANGING = /^(set|(merge|mustMerge)(Overwrite)?)$/;
const PICKING = /^(first|last|mustFirst|mustLast)$/;

export function readsOf({ body }: Program): Path[] {
  const reader = new Reader();
  reader.walk(body, []);
  return reader.changesVariables ? [] : reader.paths;
}

function keyOf(operand: Operand): string | number {
  return operand.kind === "constant" && typeof operand.value === "string" ? toText(operand.value) : 0;
}

class Reader {
  readonly paths: Path[] = [];
  changesVariables = false;
  readonly #variables = new Variables<Known>([]);
  readonly #assigned = new Set<string>();

  walk(body: Body, dot: Known): void {
    for (const node of body) {
      if (!("pipeline" in node) || !node.pipeline) continue;
      const { pipeline } = node;
      if (!("body" in node)) this.#pipeline(pipeline, dot);
      else
        this.#variables.within(() => {
          const value = this.#pipeline(pipeline, dot);
          const inner = node.kind === "range" ? value && [...value, 0] : value;
          const [last, first] = [...pipeline.variables].reverse();
          if (first) this.#variables.set(first, undefined);
          if (last) this.#variables.set(last, inner);
          this.walk(node.body, node.kind === "if" ? dot : inner);
          this.walk(node.otherwise, dot);
        });
    }
  }

  #pipeline({ commands, variables, assigns }: Pipeline, dot: Known): Known {
    const value = commands.reduce<Known>((piped, command) => this.#command(command, piped, dot), undefined);
    for (const name of variables) {
      // Whether an assignment runs is not known, so neither is the variable from then on.
      if (assigns) this.#assigned.add(name);
      this.#variables.declare(name, value);
    }
    return value;
  }

  #command([first, ...operands]: Command, piped: Known, dot: Known): Known {
    const [value, ...args] = [first, ...operands].map((operand) => this.#operand(operand, dot));
    if (first.kind !== "function") return value;
    const subject = args.length > 0 ? args[0] : piped;
    if (PICKING.test(first.name)) return this.#read(subject, [0]);
    return first.name === "index" && args.length > 1 ? this.#read(subject, operands.slice(1).map(keyOf)) : undefined;
  }

  #operand(operand: Operand, dot: Known): Known {
    if (operand.kind === "function") this.changesVariables ||= CHANGING.test(operand.name);
    if (operand.kind === "fields") return this.#read(this.#operand(operand.receiver, dot), operand.names.map(toText));
    if (operand.kind === "parentheses") return this.#pipeline(operand.pipeline, dot);
    if (operand.kind === "variable")
      return this.#assigned.has(operand.name) ? undefined : this.#variables.get(operand.name);
    return operand.kind === "dot" ? dot : undefined;
  }

  #read(from: Known, parts: Path): Known {
    const path = from && from.length < DEPTH_MAX ? [...from, ...parts] : undefined;
    if (path) this.paths.push(path);
    return path;
  }
}

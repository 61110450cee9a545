// Command lines as kubectl reads them, which is more freely than Commander does.
import { basename } from "node:path";
import type { Command, Option } from "commander";

/** One flag with its value, or one operand. */
export interface Term {
  readonly words: readonly string[];
  readonly option?: Option;
  /** Written after `=`, or in the next word. */
  readonly value?: string;
  readonly isOperand: boolean;
}

/** The heading, in the help, of the commands that stand in for the kubectl plugin's. */
export const DAILY = "Daily commands:";

/** Under this name on the PATH, kubectl runs us for `kubectl argo rollouts`. */
export const PLUGIN = "kubectl-argo-rollouts";

/** The command that shells and kubectl call with the words so far, the last of which may be empty. */
export const COMPLETE = "__complete";

const TRUE = /^(1|t|true)$/i;
const FALSE = /^(0|f|false)$/i;

export function isKubectlPlugin(): boolean {
  return basename(process.argv[1] ?? "") === PLUGIN;
}

function commandNamed(program: Command, name: string | undefined): Command | undefined {
  return program.commands.find((command) => command.name() === name);
}

function optionNamed({ options }: Command, flag: string): Option | undefined {
  return options.find(({ long, short }) => flag === long || flag === short);
}

export function termsOf(command: Command, words: readonly string[]): Term[] {
  const terms: Term[] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--")
      return [
        ...terms,
        { words: [word], isOperand: false },
        ...rest.map((each) => ({ words: [each], isOperand: true })),
      ];
    const [, flag = "", attached] = /^(--[^=]+|-[^-])(?:=?(.+)|=)?$/s.exec(word) ?? [];
    const option = optionNamed(command, flag);
    const next = option?.required && word === flag ? rest.splice(0, 1) : [];
    terms.push({ words: [word, ...next], option, value: attached ?? next[0], isOperand: flag === "" });
  }
  return terms;
}

export function isWholeFlag({ option, value }: Term): boolean {
  return option !== undefined && (!option.required || value !== undefined);
}

/** `-n=shop` and `--watch=false`, in words that Commander knows. */
export function respelt(command: Command, { words, option, value = "" }: Term): readonly string[] {
  if (!option?.long || words.length > 1 || !/^(--[^=]+|-[^-])=/.test(words[0] ?? "")) return words;
  if (option.required || option.optional) return [`${option.long}=${value}`];
  if (TRUE.test(value)) return [option.long];
  if (!FALSE.test(value)) return words;
  const negation = `--no-${option.name()}`;
  return optionNamed(command, negation) ? [negation] : [];
}

/** The command that a line names, which may follow flags of its own, and all the other words. */
export function commandIn(
  program: Command,
  words: readonly string[],
): { command: Command; rest: string[] } | undefined {
  for (const [index, word] of words.entries()) {
    const command = commandNamed(program, word);
    const before = words.slice(0, index);
    if (command && termsOf(command, before).every(isWholeFlag))
      return { command, rest: [...before, ...words.slice(index + 1)] };
  }
  return undefined;
}

/** Rewrites a line that was written for `kubectl argo rollouts`. Any other is left as it is. */
export function fromKubectl(program: Command, words: readonly string[]): string[] {
  if (words[0] === COMPLETE) return [COMPLETE, "--", ...words.slice(1)];
  const { command, rest = [] } = commandIn(program, words) ?? {};
  if (!command || command.helpGroup() !== DAILY) return [...words];
  return [command.name(), ...termsOf(command, rest).flatMap((term) => respelt(command, term))];
}

// What may come next on a command line, read from the commands' own definitions.
import type { Command, Option } from "commander";
import { plain } from "../../terminal/text.ts";
import { type KindName, kindSpelt } from "../kinds.ts";
import type { RolloutFlags } from "../rollout.ts";
import { commandIn, DAILY, isWholeFlag, respelt, type Term, termsOf } from "../words.ts";
import { NO_PATHS, PATHS } from "./scripts.ts";

type Candidate = readonly [word: string, meaning?: string];
type Answer = readonly Candidate[] | "files";

const PATH_VALUE = /[<[](path|file|module|folder)\b/;
const lookUp = () => import("./names.ts");
const bare = (words: readonly string[]): Candidate[] => words.map((word) => [word]);

/** The flags on the line, so that names come from the cluster and the namespace that the command will use. */
function flagsIn(command: Command, terms: readonly Term[]): RolloutFlags {
  command.parseOptions(terms.filter(isWholeFlag).flatMap((term) => respelt(command, term)));
  return command.opts();
}

async function valuesOf(option: Option, flags: RolloutFlags): Promise<Answer> {
  if (option.argChoices) return bare(option.argChoices);
  if (PATH_VALUE.test(option.flags)) return "files";
  if (option.long === "--context") return bare(await (await lookUp()).contexts(flags));
  return option.long?.endsWith("namespace") ? bare(await (await lookUp()).namespaces(flags)) : [];
}

async function operandsOf(command: Command, terms: readonly Term[]): Promise<Answer> {
  const given = terms.flatMap(({ isOperand, words }) => (isOperand ? words : []));
  const last = command.registeredArguments.at(-1);
  const argument = command.registeredArguments[given.length] ?? (last?.variadic ? last : undefined);
  if (!argument) return [];
  if (argument.argChoices) return bare(argument.argChoices);
  if (command.helpGroup() !== DAILY) return "files";
  const flags = flagsIn(command, terms);
  if (argument.name() === "container=image") return bare(await (await lookUp()).containers(given[1] ?? "", flags));
  const kinds: KindName[] = argument.name() === "name" ? ["rollout", "experiment", "analysisRun"] : [];
  const names = await (await lookUp()).names(kindSpelt(given[0], kinds) ?? "rollout", flags);
  const kindWords = command.name() === "retry" && given.length === 0 ? ["rollout", "experiment"] : [];
  return bare([...kindWords, ...names.filter((name) => !argument.variadic || !given.includes(name))]);
}

async function answerTo(program: Command, before: readonly string[], word: string): Promise<Answer> {
  const help = program.createHelp();
  const { command = program, rest = [] } = commandIn(program, before) ?? {};
  const terms = termsOf(command, rest);
  const open = terms.at(-1);
  if (open?.option && !isWholeFlag(open)) return valuesOf(open.option, flagsIn(command, terms));
  if (word.startsWith("-")) return help.visibleOptions(command).map((each) => [each.long ?? "", each.description]);
  if (command !== program) return operandsOf(command, terms);
  return help.visibleCommands(program).map((each) => [each.name(), each.description()]);
}

/**
 * `words` ends with the one that is being typed. The answer is in Cobra's form, which kubectl reads from a plugin: a
 * line for each word, with a tab and its meaning, and then a directive. For `--flag=` it has the values alone.
 */
export async function completionLines(program: Command, words: readonly string[]): Promise<string> {
  const [, flag, word = ""] = /^(?:(--[^=]+)=)?(.*)$/s.exec(words.at(-1) ?? "") ?? [];
  const answer = await answerTo(program, [...words.slice(0, -1), ...(flag ? [flag] : [])], word);
  if (answer === "files") return `${PATHS}\n`;
  const lines = answer
    .filter(([candidate]) => candidate.startsWith(word))
    .map(([candidate, meaning]) => `${plain(candidate)}${meaning ? `\t${meaning}` : ""}\n`);
  return `${lines.join("")}${NO_PATHS}\n`;
}

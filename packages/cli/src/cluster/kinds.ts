// The kinds that a command can name, without the core, which the command line must start without.
import { Argument, InvalidArgumentError } from "commander";

/** A key of the core's `KINDS`. */
export type KindName = "rollout" | "experiment" | "analysisRun";

/** As kubectl takes them: singular, plural and short. */
const SPELLINGS: Readonly<Record<KindName, readonly [string, string, string]>> = {
  rollout: ["rollout", "rollouts", "ro"],
  experiment: ["experiment", "experiments", "exp"],
  analysisRun: ["analysisrun", "analysisruns", "ar"],
};

export function kindSpelt(word: string | undefined, among: readonly KindName[]): KindName | undefined {
  return among.find((kind) => SPELLINGS[kind].includes(word?.toLowerCase() ?? ""));
}

/** Help and completion offer one spelling of each kind, and all are accepted. */
export function kindArgument(among: readonly KindName[], number: "singular" | "plural" = "singular"): Argument {
  const offered = among.map((kind) => SPELLINGS[kind][number === "plural" ? 1 : 0]);
  return new Argument(`<${offered.join("|")}>`).choices(offered).argParser((word) => {
    const kind = kindSpelt(word, among);
    if (!kind) throw new InvalidArgumentError(`Give ${offered.join(" or ")}.`);
    return kind;
  });
}

/** `retry web` names a Rollout, and so does `retry rollout`: a first word is a kind only if a name follows. */
export function retryTargets(words: readonly string[]): { kind: KindName; names: readonly string[] } {
  const kind = words.length > 1 ? kindSpelt(words[0], ["rollout", "experiment"]) : undefined;
  return kind ? { kind, names: words.slice(1) } : { kind: "rollout", names: words };
}

import { Argument, type Command } from "commander";
import { COMPLETE, isKubectlPlugin, PLUGIN } from "../words.ts";
import { SCRIPTS } from "./scripts.ts";

export function registerCompletion(program: Command): void {
  program
    .command("completion")
    .description("print a script that completes commands, flags and names in your shell")
    .addArgument(new Argument("<shell>").choices(Object.keys(SCRIPTS)))
    .addHelpText(
      "after",
      "\nFor bash or zsh: source <(rollstate completion bash)\nFor fish: rollstate completion fish | source",
    )
    .action((shell: keyof typeof SCRIPTS) => {
      process.stdout.write(SCRIPTS[shell](isKubectlPlugin() ? PLUGIN : program.name()));
    });
  program.command(`${COMPLETE} [word...]`, { hidden: true }).action(async (words: string[]) => {
    const { completionLines } = await import("./candidates.ts");
    process.stdout.write(await completionLines(program, words));
  });
}

import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { registerCheck } from "./check/command.ts";
import { registerClusterCommands } from "./cluster/commands.ts";
import { registerCompletion } from "./cluster/completion/command.ts";
import { registerSimulate } from "./simulate/command.ts";
import { plainLines } from "./terminal/text.ts";

export function createProgram(): Command {
  // Commands inherit these settings, and load their own code only when they run.
  const program = new Command("rollstate")
    .description("Progressive delivery for Kubernetes: simulate it, check it and run it.")
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(plainLines(text)) })
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .showHelpAfterError("Add --help to see the usage.");
  registerSimulate(program);
  registerCheck(program);
  registerClusterCommands(program);
  registerCompletion(program);

  return program;
}

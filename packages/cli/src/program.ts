import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { registerCheck } from "./check/command.ts";
import { registerClusterCommands } from "./cluster/commands.ts";
import { registerSimulate } from "./simulate/command.ts";
import { plainLines } from "./terminal/text.ts";

export function createProgram(): Command {
  // Commands inherit these settings, and load their own code only when they run.
  const program = new Command("rollstate")
    .description("Progressive delivery for Kubernetes: simulate it, check it and run it.")
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(plainLines(text)) })
    .showHelpAfterError("Add --help to see the usage.");
  registerSimulate(program);
  registerCheck(program);
  registerClusterCommands(program);

  return program;
}

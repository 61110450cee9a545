import type { HoldName } from "@rollstate/core/internal";
import { Argument, type Command, Option } from "commander";
import { pluginOption } from "../files/options.ts";
import type { ExplainFlags } from "./explain.ts";
import { connecting, ownNamespaceOption, repeated, wholeNumber } from "./options.ts";
import type { RolloutFlags } from "./rollout.ts";
import type { StatusFlags } from "./status.ts";

function rolloutCommand(program: Command, usage: string, description: string): Command {
  const command = program.command(usage).description(description);
  return connecting(command.option("-n, --namespace <name>", "default: the context's namespace"));
}

function registerVerbs(program: Command): void {
  const verbs = () => import("./verbs.ts");
  rolloutCommand(program, "promote <rollout>", "resume a paused update, or else skip its present step")
    .option("--full", "skip every remaining step and analysis")
    .action(async (name: string, flags: RolloutFlags & { full?: boolean }) =>
      (await verbs()).give(flags.full ? "promote-full" : "promote", name, flags),
    );
  const plainVerbs = [
    ["pause", "hold an update where it is"],
    ["abort", "stop an update and go back to the stable revision"],
    ["retry", "start an aborted update again"],
  ] as const;
  for (const [verb, description] of plainVerbs) {
    rolloutCommand(program, `${verb} <rollout>`, description).action(async (name: string, flags: RolloutFlags) =>
      (await verbs()).give(verb, name, flags),
    );
  }
  rolloutCommand(program, "undo <rollout>", "put an earlier revision's pod template back")
    .option("--to-revision <number>", "default: the one before the newest", wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .action(async (name: string, flags: RolloutFlags & { toRevision?: number }) =>
      (await verbs()).undo(name, flags.toRevision, flags),
    );
  rolloutCommand(program, "override", "let the present revision, and no other, past its window or its order")
    .addArgument(new Argument("<hold>").choices(["window", "order"]))
    .argument("<rollout>")
    .requiredOption("--reason <text>", "shown in the Rollout's status and in an Event")
    .action(async (hold: HoldName, name: string, flags: RolloutFlags & { reason: string }) =>
      (await verbs()).override(hold, name, flags.reason, flags),
    );
}

function registerQuestions(program: Command): void {
  rolloutCommand(program, "status <rollout>", "show a Rollout's phase, with an exit code for pipelines")
    .option("-w, --watch", "wait until it is Healthy or Degraded")
    .addOption(
      new Option("--timeout <duration>", "stop waiting after this long, as in 10m; 0 for never").implies({
        watch: true,
      }),
    )
    .addHelpText("after", "\nExit code: 0 Healthy, 1 Degraded, 2 could not tell, 3 not finished.")
    .action(async (name: string, flags: StatusFlags) => {
      process.exitCode = await (await import("./status.ts")).status(name, flags);
    });
  rolloutCommand(program, "explain [rollout]", "say why a Rollout is where it is, and what happens next")
    .option("-f, --file <path>", "read a dump in place of a cluster, or - for standard input (repeatable)", repeated)
    .addOption(pluginOption())
    .addOption(ownNamespaceOption())
    .option("--at <time>", "explain as of this RFC 3339 time (default: now)")
    .addOption(new Option("--format <format>", "what to print").choices(["text", "json"]).default("text"))
    .action(async (name: string | undefined, flags: ExplainFlags) =>
      (await import("./explain.ts")).explain(name, flags),
    );
}

export function registerDailyCommands(program: Command): void {
  registerQuestions(program);
  registerVerbs(program);
}

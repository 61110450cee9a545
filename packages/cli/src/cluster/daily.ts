// The commands that people and pipelines give, with the spellings of Argo's kubectl plugin.
import type { HoldName } from "@rollstate/core/internal";
import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { pluginOption } from "../files/options.ts";
import type { ExplainFlags } from "./explain.ts";
import type { ImageChange } from "./image.ts";
import { type KindName, kindArgument, retryTargets } from "./kinds.ts";
import { connecting, notEmpty, ownNamespaceOption, repeated, wholeNumber } from "./options.ts";
import type { RolloutFlags } from "./rollout.ts";
import type { StatusFlags } from "./status.ts";
import type { PromoteFlags } from "./verbs.ts";
import type { GetFlags } from "./view/get.ts";
import type { ListFlags } from "./view/list.ts";
import { DAILY, isKubectlPlugin } from "./words.ts";

/** The plugin's flags that change only its logging, its cache or its compression. */
const WITHOUT_EFFECT = ["--loglevel <level>", "-v, --kloglevel <level>", "--cache-dir <path>", "--disable-compression"];

const LACKING = {
  create:
    "use kubectl create -f FILE, and then rollstate get --watch. To run an AnalysisTemplate by itself, " +
    "create an AnalysisRun with its metrics and args, or use the plugin's own create analysisrun",
  dashboard: "use rollstate get --watch, or the plugin's own dashboard, which reads the same objects",
  lint: "use rollstate check FILE",
  notifications:
    "use rollstate check FILE to find a template that cannot work, and rollstate simulate FILE to see what would be sent",
};

const verbs = () => import("./verbs.ts");
const runs = () => import("./runs.ts");
const hidden = (flags: string): Option => new Option(flags).hideHelp();

function daily(program: Command, usage: string, description: string): Command {
  const command = program.command(usage).description(description).helpGroup(DAILY);
  for (const flags of [...WITHOUT_EFFECT, "--request-timeout <duration>"]) command.addOption(hidden(flags));
  return connecting(command.option("-n, --namespace <name>", "default: the context's namespace"));
}

function imageChange(text: string, earlier: readonly ImageChange[] = []): ImageChange[] {
  const [, container, image] = /^([^=\s]+)=([^=\s]+)$/.exec(text) ?? [];
  if (!container || !image) throw new InvalidArgumentError("Give CONTAINER=IMAGE, such as app=web:v2.");
  return [...earlier, { container, image }];
}

function registerViews(program: Command): void {
  daily(program, "get", "show a Rollout or an Experiment, with a tree of all that it runs")
    .addArgument(kindArgument(["rollout", "experiment"]))
    .argument("<name>")
    .option("-w, --watch", "keep showing it as it changes")
    .option("--timeout-seconds <count>", "stop watching after this long; 0 for never", wholeNumber(0, 2_000_000))
    .option("--no-color", "use no colour")
    .action(async (kind: KindName, name: string, flags: GetFlags) =>
      (await import("./view/get.ts")).get(kind, name, flags),
    );
  daily(program, "list", "show Rollouts or Experiments, one a line")
    .addArgument(kindArgument(["rollout", "experiment"], "plural"))
    .option("-A, --all-namespaces", "look in every namespace")
    .option("--name <name>", "show only those of this name")
    .option("-w, --watch", "add a line for each change")
    .option("--timestamps", "begin each line with the time")
    .action(async (kind: KindName, flags: ListFlags) => (await import("./view/list.ts")).list(kind, flags));
}

function registerQuestions(program: Command): void {
  daily(program, "status <rollout>", "show a Rollout's phase, with an exit code for pipelines")
    .option("-w, --watch", "wait until it is Healthy or Degraded")
    .addOption(hidden("--no-watch"))
    .addOption(
      new Option("-t, --timeout <duration>", "stop waiting after this long, as in 10m; 0 for never").implies({
        watch: true,
      }),
    )
    .addHelpText("after", "\nExit code: 0 Healthy, 1 Degraded, 2 could not tell, 3 not finished.")
    .action(async (name: string, flags: StatusFlags) => {
      const watch = flags.watch ?? isKubectlPlugin();
      process.exitCode = await (await import("./status.ts")).status(name, { ...flags, watch });
    });
  daily(program, "explain [rollout]", "say why a Rollout is where it is, and what happens next")
    .option("-f, --file <path>", "read a dump in place of a cluster, or - for standard input (repeatable)", repeated)
    .addOption(pluginOption())
    .addOption(ownNamespaceOption())
    .option("--at <time>", "explain as of this RFC 3339 time (default: now)")
    .addOption(new Option("--format <format>", "what to print").choices(["text", "json"]).default("text"))
    .action(async (name: string | undefined, flags: ExplainFlags) =>
      (await import("./explain.ts")).explain(name, flags),
    );
}

function registerEdits(program: Command): void {
  daily(program, "set", "set a container's image, which starts an update")
    .usage("[options] image <rollout> <container=image...>")
    .addArgument(new Argument("<field>", "what to set").choices(["image"]))
    .argument("<rollout>")
    .argument("<container=image...>", "* names every container", imageChange)
    .action(async (_: string, name: string, changes: ImageChange[], flags: RolloutFlags) =>
      (await import("./image.ts")).setImage(name, changes, flags),
    );
  daily(program, "undo <rollout>", "put an earlier revision's pod template back")
    .option("--to-revision <number>", "default: the one before the newest", wholeNumber(0, Number.MAX_SAFE_INTEGER))
    .action(async (name: string, flags: RolloutFlags & { toRevision?: number }) =>
      (await verbs()).undo(name, flags.toRevision, flags),
    );
  daily(program, "restart <rollout>", "replace a Rollout's pods, with no new revision")
    .option("-i, --in <duration>", "wait this long first, as in 5m", notEmpty, "0s")
    .action(async (name: string, flags: RolloutFlags & { in: string }) =>
      (await verbs()).restart(name, flags.in, flags),
    );
}

function registerVerbs(program: Command): void {
  daily(program, "promote <rollout>", "resume a paused update, or else skip its present step")
    .option("--full", "skip every remaining step and analysis")
    .addOption(hidden("-c, --skip-current-step").conflicts(["full", "skipAllSteps"]))
    .addOption(hidden("-a, --skip-all-steps").conflicts("full"))
    .action(async (name: string, flags: PromoteFlags) => (await verbs()).promote(name, flags));
  const plainVerbs = [
    ["pause", "hold an update where it is"],
    ["abort", "stop an update and go back to the stable revision"],
  ] as const;
  for (const [verb, description] of plainVerbs) {
    daily(program, `${verb} <rollout...>`, description).action(async (names: string[], flags: RolloutFlags) =>
      (await verbs()).give(verb, names, flags),
    );
  }
  daily(program, "retry <name...>", "start an aborted update, or an Experiment, again")
    .usage("[options] [rollout|experiment] <name...>")
    .action(async (words: string[], flags: RolloutFlags) => {
      const { kind, names } = retryTargets(words);
      await (kind === "rollout"
        ? (await verbs()).give("retry", names, flags)
        : (await runs()).retryExperiments(names, flags));
    });
  daily(program, "terminate", "end an AnalysisRun or an Experiment early")
    .addArgument(kindArgument(["analysisRun", "experiment"]))
    .argument("<name...>")
    .action(async (kind: KindName, names: string[], flags: RolloutFlags) =>
      (await runs()).terminate(kind, names, flags),
    );
  daily(program, "override", "let the present revision, and no other, past its window or its order")
    .addArgument(new Argument("<hold>").choices(["window", "order"]))
    .argument("<rollout>")
    .requiredOption("--reason <text>", "shown in the Rollout's status and in an Event")
    .action(async (hold: HoldName, name: string, flags: RolloutFlags & { reason: string }) =>
      (await verbs()).override(hold, name, flags.reason, flags),
    );
}

/** What only a script that was written for the plugin would ask for. */
function registerPluginOnly(program: Command): void {
  const unlisted = (name: string): Command =>
    connecting(program.command(name, { hidden: true }).helpGroup(DAILY)).addOption(hidden("-n, --namespace <name>"));
  unlisted("version")
    .option("--short")
    .action(() => void process.stdout.write(`rollstate: v${program.version()}\n`));
  for (const [name, advice] of Object.entries(LACKING)) {
    const refusal = `rollstate does not have the kubectl plugin's command "${name}": ${advice}`;
    unlisted(name)
      .configureHelp({ formatHelp: () => `${refusal}\n` })
      .helpOption(false)
      .allowUnknownOption()
      .allowExcessArguments()
      .action(() => {
        throw new Error(refusal);
      });
  }
}

export function registerDailyCommands(program: Command): void {
  registerViews(program);
  registerQuestions(program);
  registerVerbs(program);
  registerEdits(program);
  // "Missing name" alone would puzzle someone who typed `get web`.
  for (const command of program.commands.filter((each) => each.helpGroup() === DAILY))
    command.showHelpAfterError(`Usage: ${program.createHelp().commandUsage(command)}`);
  registerPluginOnly(program);
}

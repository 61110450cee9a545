import { type Command, InvalidArgumentError, Option } from "commander";
import { contextOption, pluginOption } from "../files/options.ts";

export interface SimulateFlags {
  readonly context?: readonly string[];
  readonly plugin?: readonly string[];
  readonly rollout?: string;
  readonly scenario?: string;
  readonly image?: string;
  readonly podStartup?: string;
  readonly abortAtStep?: number;
  readonly newerRevisionAtStep?: number;
  readonly podsNeverStart?: boolean;
  readonly failAnalysis?: string;
  readonly format: "text" | "json" | "html";
  readonly verbose?: boolean;
}

function stepIndex(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a step's index, counted from 0.");
  return Number(text);
}

function imageName(text: string): string {
  if (!/^\S+$/.test(text)) throw new InvalidArgumentError("Give an image, such as web:v2.");
  return text;
}

/** A question about the default story. A scenario asks its own. */
function question(flags: string, description: string): Option {
  return new Option(flags, description).conflicts("scenario");
}

const EXAMPLES = `
Examples:
  rollstate simulate k8s/
  helm template ./chart | rollstate simulate -
  rollstate simulate k8s/ --abort-at-step 2
  rollstate simulate k8s/ --scenario outage.yaml

Exit code: 0 when every invariant held, 1 when one broke, 2 on bad input.`;

export function registerSimulate(program: Command): void {
  program
    .command("simulate")
    .description("show what an update of each Rollout would do, with no cluster")
    .argument("[path...]", "files and folders of manifests, or - for standard input")
    .addOption(contextOption())
    .addOption(pluginOption())
    .option("--rollout <name>", "simulate only the Rollouts of this name")
    .addOption(
      question("--image <image>", "the image to deploy (default: the present one, with another tag)").argParser(
        imageName,
      ),
    )
    .option("--pod-startup <duration>", "how long a pod takes to turn ready (default: 10s, or a scenario's own)")
    .addOption(
      question("--abort-at-step <index>", "abort when the update reaches this step, counted from 0").argParser(
        stepIndex,
      ),
    )
    .addOption(
      question("--newer-revision-at-step <index>", "deploy yet another revision at this step").argParser(stepIndex),
    )
    .addOption(question("--pods-never-start", "no pod of the new revision turns ready"))
    .addOption(question("--fail-analysis <name>", "the analysis template or metric of this name fails"))
    .option("--scenario <file>", "play these events instead (YAML or JSON)")
    .addOption(new Option("--format <format>", "what to print").choices(["text", "json", "html"]).default("text"))
    .option("--verbose", "show every write and Kubernetes Event in the timeline")
    .addHelpText("after", EXAMPLES)
    .action(async (paths: string[], flags: SimulateFlags) => {
      const { runSimulate } = await import("./run.ts");
      process.exitCode = await runSimulate(paths, flags);
    });
}

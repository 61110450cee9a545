import { Command, InvalidArgumentError, Option } from "commander";
import { acceptingArgos } from "./argo-flags.ts";
import { verifyingWithAws } from "./aws-flags.ts";
import type { ControllerFlags } from "./controller.ts";
import { registerDailyCommands } from "./daily.ts";
import type { InstallFlags } from "./install.ts";
import { connecting, notEmpty, ownNamespaceOption, repeated, trueOrFalse, wholeNumber } from "./options.ts";

function sharding(command: Command): Command {
  return command
    .option("--watch-namespace <name>", "manage only this namespace (repeatable)", repeated)
    .option("--instance-id <id>", "manage only objects labelled with this controller instance id", notEmpty);
}

/** The flags that `install` passes on as they are. */
function controlling(command: Command): Command {
  const port = wholeNumber(0, 65_535);
  return verifyingWithAws(command)
    .option("--dry-run", "write nothing, and log what would be done")
    .option("--leader-elect [boolean]", "act only while holding the Lease", trueOrFalse, true)
    .option("--lease-namespace <name>", "default: the pod's namespace, or else argo-rollouts")
    .option("--lease-name <name>", "default: Argo Rollouts' Lease, with any instance id appended")
    .option(
      "--allow-host <host>",
      "send metric queries, webhooks and notifications only to host, host:port or *.suffix (repeatable)",
      repeated,
    )
    .addOption(ownNamespaceOption())
    .option("--self-service-notification-enabled [boolean]", "let each namespace configure notifications", trueOrFalse)
    .option("--concurrency <count>", "passes at a time (default: 16)", wholeNumber(1, 1000))
    .option("--metrics-port <port>", "serves /metrics; 0 for off", port, 8090)
    .option("--health-port <port>", "serves /healthz and /readyz; 0 for off", port, 8080)
    .addOption(new Option("--log-level <level>").choices(["debug", "info", "warn", "error"]).default("info"));
}

function binding(command: Command, byDefault: string): Command {
  return command.option("--bind-address <address>", "for both ports; * for every interface", notEmpty, byDefault);
}

/** Those of `controlling` that were given, as the controller's arguments. */
function controllerArguments(install: Command): string[] {
  return controlling(new Command()).options.flatMap((option) => {
    const name = option.attributeName();
    if (install.getOptionValueSource(name) !== "cli") return [];
    return [install.getOptionValue(name)]
      .flat()
      .map((value) => (option.isBoolean() ? `${option.long}` : `${option.long}=${value}`));
  });
}

function variable(text: string, earlier: InstallFlags["env"] = []): InstallFlags["env"] {
  const [, name, value] = /^([A-Za-z_]\w*)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError("Give NAME=VALUE.");
  return [...earlier, { name, value }];
}

function registerController(program: Command): void {
  const command = connecting(program.command("controller").description("run Rollouts on a cluster"));
  acceptingArgos(binding(controlling(sharding(command)), "127.0.0.1"))
    .option(
      "--drop-in",
      "at start, read Argo Rollouts' plugins, Istio's primary cluster and the Lease's name from the cluster",
    )
    .action(async (flags: ControllerFlags) => (await import("./controller.ts")).controller(flags));
}

function registerInstall(program: Command): void {
  const command = program
    .command("install")
    .description("print the controller's RBAC and Deployment, for kubectl apply");
  binding(controlling(sharding(command)), "*")
    .option("-n, --namespace <name>", "where the controller runs (default: argo-rollouts)")
    .option("--image <image>", "the image that you built from the Dockerfile")
    .option("--env <name=value>", "a variable for the controller, such as HTTPS_PROXY (repeatable)", variable)
    .option("--router <name>", "grant access only to this router's objects (repeatable; default: all)", repeated)
    .option("--track-secrets", "allow watching and copying Secrets, for Rollouts that track them")
    .option("--rollouts <count>", "how many to request memory for (default: 1000)", wholeNumber(0, 1_000_000))
    .option("--crds", "also print the CRDs, for a cluster that does not have Argo Rollouts' own")
    .action(async (flags: InstallFlags) =>
      (await import("./install.ts")).install({ ...flags, args: controllerArguments(command) }),
    );
}

/** Adds the commands that talk to a cluster. Each loads the adapter only when it runs. */
export function registerClusterCommands(program: Command): void {
  registerDailyCommands(program);
  registerController(program);
  registerInstall(program);
}

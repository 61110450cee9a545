// The flags of Argo Rollouts' controller that ours does not already have under the same name.
import { type Command, InvalidArgumentError, Option } from "commander";
import { trueOrFalse, wholeNumber } from "./options.ts";

export interface ArgoFlags {
  readonly namespaced?: boolean;
  readonly namespace?: string;
  readonly controllers?: readonly string[];
  readonly logformat?: "json" | "text";
  readonly rolloutThreads?: number;
  readonly leaderElectionLeaseDuration?: string;
  readonly leaderElectionRenewDeadline?: string;
  readonly leaderElectionRetryPeriod?: string;
  readonly istioApiVersion?: string;
  readonly trafficSplitApiVersion?: string;
  readonly appmeshCrdVersion?: string;
  readonly ambassadorApiVersion?: string;
  readonly traefikApiGroup?: string;
  readonly traefikApiVersion?: string;
  readonly ingressApiVersion?: string;
}

const LEVELS = {
  trace: "debug",
  debug: "debug",
  info: "info",
  warn: "warn",
  warning: "warn",
  error: "error",
  fatal: "error",
  panic: "error",
} as const;

/** They tune Go, or work that rollstate does in another way. Argo's 40 requests a second would only slow it. */
const WITHOUT_EFFECT = [
  "--qps <number>",
  "--burst <number>",
  "--rollout-resync <seconds>",
  "--analysis-threads <count>",
  "--experiment-threads <count>",
  "--service-threads <count>",
  "--ingress-threads <count>",
  "--ephemeral-metadata-threads <count>",
  "--ephemeral-metadata-update-pod-retries <count>",
  "--kloglevel <level>",
  "--enable-pprof-address <address>",
  "--request-timeout <duration>",
  "--disable-compression [boolean]",
  // An Ingress that a Rollout names is followed whatever its class.
  "--alb-ingress-classes <class>",
  "--nginx-ingress-classes <class>",
];

const TEXTS = [
  "-n, --namespace <name>",
  "--leader-election-lease-duration <duration>",
  "--leader-election-renew-deadline <duration>",
  "--leader-election-retry-period <duration>",
  "--istio-api-version <version>",
  "--traffic-split-api-version <version>",
  "--appmesh-crd-version <version>",
  "--ambassador-api-version <version>",
  "--traefik-api-group <group>",
  "--traefik-api-version <version>",
  "--ingress-api-version <version>",
];

function level(text: string): string {
  const found = Object.entries(LEVELS).find(([name]) => name === text.toLowerCase());
  if (!found) throw new InvalidArgumentError("Give debug, info, warn or error.");
  return found[1];
}

function controllers(text: string, earlier: readonly string[] = []): string[] {
  const names = text.split(",").filter(Boolean);
  if (names.some((name) => name !== "analysis")) throw new InvalidArgumentError("Only analysis can run alone.");
  return [...earlier, ...names];
}

/** Argo's name for a flag of ours. The last one given wins, as a chart's `extraArgs` expect. */
function synonym(flags: string, ours: string): Option {
  return Object.assign(new Option(flags), { attributeName: () => ours });
}

export function acceptingArgos(command: Command): Command {
  const port = wholeNumber(0, 65_535);
  const options = [
    ...[...TEXTS, ...WITHOUT_EFFECT].map((flags) => new Option(flags)),
    ...["--namespaced", "--alb-verify-weight"].map((flag) => new Option(`${flag} [boolean]`).argParser(trueOrFalse)),
    synonym("--healthzPort <port>", "healthPort").argParser(port),
    ...["--metricsPort", "--metricsport"].map((flag) => synonym(`${flag} <port>`, "metricsPort").argParser(port)),
    synonym("--loglevel <level>", "logLevel").argParser(level),
    new Option("--logformat <format>").argParser((text) => (text.toLowerCase() === "json" ? "json" : "text")),
    new Option("--controllers <names>").argParser(controllers),
    new Option("--rollout-threads <count>").argParser(wholeNumber(0, Number.MAX_SAFE_INTEGER)),
  ];
  for (const option of options) command.addOption(option.hideHelp());
  return command.addHelpText(
    "after",
    "\nThe flags of Argo Rollouts' controller are accepted too: see docs/migration.md.",
  );
}

/** The names of those that were given. */
export function flagsWithoutEffect(flags: object): string[] {
  return WITHOUT_EFFECT.map((usage) => new Option(usage))
    .filter((option) => option.attributeName() in flags)
    .map(({ long }) => `${long}`);
}

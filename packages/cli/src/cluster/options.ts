import { type Command, InvalidArgumentError, Option } from "commander";

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

/** An empty value, as from an unset shell variable, must not widen a limit to everything. */
export function notEmpty(value: string): string {
  if (value === "") throw new InvalidArgumentError("Give a value that is not empty.");
  return value;
}

export function repeated(value: string, values: readonly string[] = []): string[] {
  return [...values, notEmpty(value)];
}

/** In any of Go's spellings. */
export function trueOrFalse(text: string): boolean {
  if (!/^(1|t|true|0|f|false)$/i.test(text)) throw new InvalidArgumentError("Give true or false.");
  return /^[1t]/i.test(text);
}

const KUBECTL_OVERRIDES = [
  "--cluster <name>",
  "--user <name>",
  "-s, --server <url>",
  "--certificate-authority <file>",
  "--tls-server-name <name>",
  "--proxy-url <url>",
  "--token <token>",
  "--client-certificate <file>",
  "--client-key <file>",
  "--username <name>",
  "--password <password>",
  "--as <user>",
  "--as-uid <uid>",
];

export function connecting(command: Command): Command {
  const overrides = [
    ...KUBECTL_OVERRIDES.map((flags) => new Option(flags)),
    new Option("--as-group <group>").argParser(repeated),
    // A value only after `=`, or it would swallow the name that follows.
    new Option("--insecure-skip-tls-verify"),
    new Option("--insecure-skip-tls-verify=true").implies({ insecureSkipTlsVerify: true }),
    new Option("--insecure-skip-tls-verify=false").implies({ insecureSkipTlsVerify: false }),
  ];
  for (const option of overrides) command.addOption(option.hideHelp());
  return command
    .option("--kubeconfig <file>", "default: KUBECONFIG, then ~/.kube/config, then the pod's service account")
    .option(
      "--context <name>",
      "the kubeconfig context to use; kubectl's --server, --token, --as and the like also work",
    );
}

export function ownNamespaceOption(): Option {
  return new Option("--own-namespace-only", "keep each Rollout to objects of its own namespace");
}

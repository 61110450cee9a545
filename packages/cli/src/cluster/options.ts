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

export function connecting(command: Command): Command {
  return command
    .option("--kubeconfig <file>", "default: KUBECONFIG, then ~/.kube/config, then the pod's service account")
    .option("--context <name>", "the kubeconfig context to use");
}

export function ownNamespaceOption(): Option {
  return new Option("--own-namespace-only", "keep each Rollout to objects of its own namespace");
}

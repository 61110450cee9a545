import type { KubeObject } from "@rollstate/core";
import type { WorstFigures } from "../behaviour/figures.ts";
import type { Change } from "../change/change.ts";
import type { Finding, RuleInfo, SuppressedFinding } from "../findings/finding.ts";
import type { RolloutIdentity } from "../manifests/application.ts";
import { NOTIFICATION_UNCHECKED } from "../notifications/rules.ts";
import { isBlocking } from "../rules/input.ts";

export interface RolloutReport extends RolloutIdentity {
  /** The sizes at which it was simulated. */
  readonly replicas: readonly number[];
  /** What was simulated at the first of them. Secrets are empty. */
  readonly manifests: readonly KubeObject[];
  /** Absent when it could not be simulated, or is just as in the base. */
  readonly figures?: WorstFigures;
  /** By the explorer. */
  readonly statesSearched?: number;
  /** Given a base. */
  readonly change?: Change;
  /** The positions in the report's `findings` of those that bear on it. */
  readonly findingIndexes: readonly number[];
}

export interface Report {
  /** By file, line, column and rule. */
  readonly findings: readonly Finding[];
  readonly suppressed: readonly SuppressedFinding[];
  readonly rollouts: readonly RolloutReport[];
  /** Given a base: the Rollouts that only it has, and how many findings it had too. */
  readonly base?: {
    readonly removed: readonly RolloutIdentity[];
    readonly findingsLeftOut: number;
    /** How many targets were not rendered, since the change touches nothing that they are made from. */
    readonly targetsLeftOut?: number;
    /** The change edits what it is judged by, so nothing was left out. */
    readonly judgedInFull?: boolean;
  };
  /** The policies whose scope holds no Rollout of the input. */
  readonly idlePolicies: readonly string[];
  /** Each rule that has a finding. */
  readonly rules: readonly RuleInfo[];
}

export interface VerdictOptions {
  /** Whether a warning fails too. Default: false. */
  readonly strict?: boolean;
}

export function failsCheck({ severity, rule }: Finding, strict: boolean): boolean {
  return (strict && rule !== NOTIFICATION_UNCHECKED.id) || severity === "error";
}

/** `incomplete` when something could not be checked, whatever else was found. */
export function verdictOf(
  { findings }: Report,
  { strict = false }: VerdictOptions = {},
): "passed" | "failed" | "incomplete" {
  if (findings.some(isBlocking)) return "incomplete";
  return findings.some((finding) => failsCheck(finding, strict)) ? "failed" : "passed";
}

export function titleOf({ name, namespace }: Pick<RolloutIdentity, "name" | "namespace">): string {
  return namespace === "default" ? name : `${namespace}/${name}`;
}

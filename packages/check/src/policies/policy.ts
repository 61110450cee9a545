import type { KubeObject, Rollout } from "@rollstate/core";
import type { WorstFigures } from "../behaviour/figures.ts";
import type { PolicyMoment } from "../behaviour/moment.ts";
import type { PolicyScope } from "../config/scope.ts";
import type { Severity } from "../findings/finding.ts";

/** What is wrong, or nothing. */
export type Objection = string | undefined | false;

/** A Rollout once all its stories are told. */
export interface PolicyOverview {
  readonly rollout: Rollout;
  /** The Rollout, and what it refers to. Secrets are empty. */
  readonly objects: readonly KubeObject[];
  readonly figures: WorstFigures;
}

/** A promise about behaviour. Its functions must be pure, as they are asked about many branches of one run. */
export interface Policy {
  /** The `rule` of its findings. */
  readonly id: string;
  readonly reason: string;
  readonly remedy?: string;
  /** Default: error. */
  readonly severity?: Severity;
  /** Default: every Rollout. */
  readonly scope?: PolicyScope;
  /** Asked after everything that happens in every story. An objection comes with its shortest counterexample. */
  atEveryMoment?(moment: PolicyMoment): Objection;
  /** Asked once for each Rollout, when its figures are known. */
  overall?(overview: PolicyOverview): Objection;
}

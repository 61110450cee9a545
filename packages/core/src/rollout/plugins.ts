import type { ClusterSnapshot } from "../cluster/snapshot.ts";
import type { Rollout } from "../resources/rollout.ts";
import type { Router } from "../routers/router.ts";

export interface StepContext {
  readonly snapshot: ClusterSnapshot;
  readonly rollout: Rollout;
  /** The step's `plugin.config`. */
  readonly config: unknown;
  readonly startedAt: string;
  /** The `state` of its last result in this attempt. */
  readonly state: unknown;
}

export interface StepResult {
  /** Failed aborts the update. */
  readonly phase: "Running" | "Successful" | "Failed";
  readonly message?: string;
  /** JSON to keep in status. A value that differs on every pass is a write on every pass. */
  readonly state?: unknown;
  /** When to ask again, if no change to the Rollout's objects comes first. */
  readonly wakeAt?: Date | string;
}

/** A pure gate for `plugin` steps of this name. */
export interface StepPlugin {
  readonly name: string;
  run(context: StepContext): StepResult;
}

export interface Hold {
  readonly reason: string;
  /** When to ask again. */
  readonly until?: Date | string;
}

/** Stops an update from going further, as `spec.paused` does. Scaling, aborts and rollbacks carry on. */
export type HoldRule = (snapshot: ClusterSnapshot, rollout: Rollout) => Hold | undefined;

export interface Plugins {
  /** Added to the built-in routers. One with a built-in's name replaces it. */
  readonly routers?: readonly Router[];
  readonly steps?: readonly StepPlugin[];
  readonly hold?: HoldRule;
  /** The metric providers that can be measured. A Rollout that needs another is invalid. Unset allows all. */
  readonly providerNames?: readonly string[];
}

/** A user's plugins together with what is built in. */
export interface Extensions extends Plugins {
  readonly routers: readonly Router[];
  readonly steps: readonly StepPlugin[];
}

import type { ClusterSnapshot } from "../cluster/snapshot.ts";
import type { SecretKeyRef } from "../resources/analysis.ts";
import type { Problem } from "../resources/problem.ts";
import type { Rollout } from "../resources/rollout.ts";
import type { Router } from "../routers/router.ts";
import type { View } from "./observe/view.ts";

export interface StepContext {
  readonly snapshot: ClusterSnapshot;
  readonly rollout: Rollout;
  /** The step's `plugin.config`. */
  readonly config: unknown;
  /** Names this step in this attempt, across restarts. Key whatever it does outside by this, as calls may repeat. */
  readonly id?: string;
  /** Of the newest revision. */
  readonly podTemplateHash?: string;
  readonly startedAt: string;
  /** The `state` of its last result in this attempt. */
  readonly state: unknown;
  /** What the handler gave for its last call, in the one pass that finds it. Keep what is needed later in `state`. */
  readonly answer?: unknown;
}

/** What a pass always gives a step. Only a context that a test has built may lack these two. */
export interface StepAttempt extends StepContext {
  readonly id: string;
  readonly podTemplateHash: string;
}

/** What a step asks of the world outside the cluster. */
export interface StepCall {
  /** The name of a handler that the controller has. */
  readonly handler: string;
  /** JSON. */
  readonly input?: unknown;
  /** Keys of Secrets in the Rollout's namespace, which the handler gets under these names. */
  readonly secrets?: Readonly<Record<string, SecretKeyRef>>;
  /** From an answer to the next call. Default: 30. */
  readonly intervalSeconds?: number;
}

export interface StepResult {
  /** Failed aborts the update. Error decides nothing: it is reported, and the step goes on as if Running. */
  readonly phase: "Running" | "Successful" | "Failed" | "Error";
  readonly message?: string;
  /** JSON to keep in status. A value that differs on every pass is a write on every pass. */
  readonly state?: unknown;
  /** When to ask again, if no change to the Rollout's objects comes first. */
  readonly wakeAt?: Date | string;
  /** Made for as long as the step returns it. A call that ends in an error is made again, and is no `answer`. */
  readonly call?: StepCall;
  /** The Rollout is Paused and its progress deadline stands still, unless the call is unanswered or in error. */
  readonly waitsForPerson?: boolean;
}

/** A pure gate for `plugin` steps of this name. */
export interface StepPlugin {
  readonly name: string;
  /** What is wrong with a step's `config`, with paths from there. Any problem makes the Rollout invalid. */
  validate?(config: unknown): readonly Problem[];
  /** Asked on every pass, until it is Successful or Failed. It may take a `StepAttempt`. */
  run(context: StepContext): StepResult;
  /** Asked likewise after an abort, if the step had started and not failed. Later steps go first. */
  abort?(context: StepAttempt): StepResult;
  /** Asked likewise when the update leaves the step unfinished, and after an abort if there is no `abort`. */
  terminate?(context: StepAttempt): StepResult;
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
  /** Added to the built-in steps, likewise. */
  readonly steps?: readonly StepPlugin[];
  readonly hold?: HoldRule;
  /** The metric providers that can be measured. A Rollout that needs another is invalid. Unset allows all. */
  readonly providerNames?: readonly string[];
  /** Keeps every router, yours too, to the Rollout's namespace. A Rollout that needs another is invalid. */
  readonly ownNamespaceOnly?: boolean;
}

/** Under this key, plugins may carry `Extensions.verify`. So a bundle of the core holds it only if it is used. */
export const VERIFIER: unique symbol = Symbol.for("rollstate.verifier");

/** A user's plugins together with what is built in. */
export interface Extensions extends Plugins {
  readonly routers: readonly Router[];
  readonly steps: readonly StepPlugin[];
  /** Adds what is known outside the cluster of whether traffic is in effect. */
  readonly verify?: ((view: View) => View) | undefined;
}

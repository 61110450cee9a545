import type {
  ActionEvent,
  Call,
  CallResult,
  KubeObject,
  ObjectRef,
  Outcome,
  Problem,
  WriteAction,
} from "@rollstate/core";
import type { Coverage } from "../coverage/coverage.ts";
import type { View } from "../view/public.ts";
import type { Scenario, ScenarioEvent } from "./scenario.ts";

/** The true cluster at one point of a run. */
export interface Moment {
  /** Virtual time since the run began. */
  readonly atMs: number;
  objects(): readonly KubeObject[];
  /** Of the Rollout with this name. Default: the one that the entry is about, or else the first. */
  view(rollout?: string): View;
}

export type Happening = Occurrence & {
  /** Where there are several Rollouts, the one that it is about, if it is about one. */
  readonly rollout?: string;
};

type Occurrence =
  | { readonly type: "write"; readonly subject: ObjectRef; readonly action: WriteAction; readonly outcome: Outcome }
  /** A call that the controller starts, and the answer that is then on its way. */
  | { readonly type: "call"; readonly subject: ObjectRef; readonly call: Call; readonly result: CallResult }
  /** A scenario's event, at the moment it takes effect. */
  | { readonly type: "event"; readonly event: ScenarioEvent; readonly failure?: string }
  /** A Kubernetes Event that the controller recorded. */
  | { readonly type: "record"; readonly subject: ObjectRef; readonly event: ActionEvent }
  /** The number of a workload's available pods changed by itself. */
  | { readonly type: "pods"; readonly workload: string; readonly available: number };

/** Something that happened, one line about it for a person, and the cluster just after. */
export type TraceEntry = Happening & Moment & { readonly text: string };

export interface Violation {
  /** The invariant's id. */
  readonly invariant: string;
  /** Where there are several Rollouts, the one that was being judged. */
  readonly rollout?: string;
  readonly message: string;
  readonly atMs: number;
  /** How many entries of `trace`, then of `aftermath`, lead up to it. */
  readonly traceLength: number;
}

export interface Checkpoint {
  readonly atMs: number;
  readonly objects: readonly KubeObject[];
}

export interface Run {
  /** Replays this run exactly. */
  readonly scenario: Scenario;
  /** One for the manifests, then one for each of the scenario's events. */
  readonly checkpoints: readonly Checkpoint[];
  readonly trace: readonly TraceEntry[];
  /** What followed the last checkpoint, while liveness was judged: faults stop, pods start and people approve. */
  readonly aftermath: readonly TraceEntry[];
  /** The ids of the invariants that were checked. */
  readonly invariants: readonly string[];
  /** The first of each invariant, for each Rollout. */
  readonly violations: readonly Violation[];
  /** The manifests and events that the API server turned down, by their path in the scenario. */
  readonly problems: readonly Problem[];
  /** What was asked for and had no effect, such as a metric that no analysis has, and outages that no invariant covers. */
  readonly notes: readonly string[];
  /** What it reached, its aftermath included. Only a run that was written by hand lacks it. */
  coverage?(): Coverage;
}

import type { Action, Explanation, KubeObject, MeasurementResult, WriteAction } from "@rollstate/core";
import type { Reply } from "../controller/calls.ts";
import type { Tick, Verdict } from "../temporal/formula.ts";
import type { View } from "../view/public.ts";
import type { View as FullView } from "../view/view.ts";
import type { History } from "./history.ts";

/** One write of the controller's, and the cluster on both sides of it. */
export interface WriteContext {
  readonly before: View;
  readonly after: View;
  readonly action: WriteAction;
  /** The object whose pass made the write. */
  readonly subject: KubeObject;
  readonly nowMs: number;
}

/** What the built-in invariants are also told. */
export interface WriteEvidence extends WriteContext {
  readonly before: FullView;
  readonly after: FullView;
  /** What happened before the write that no object shows. */
  readonly history: History;
  readonly manifests: readonly KubeObject[];
  /** What the providers had answered to the subject. */
  readonly measurements: readonly MeasurementResult[];
  /** What handlers had answered to the subject. */
  readonly replies: readonly Reply[];
  /** Whether the API server turned the last try at such a write down. */
  isBeingRefused(type: WriteAction["type"], name: string): boolean;
  /** The writes that another writer has put back three times or more, each with the time when it was last made. */
  readonly contested: readonly { readonly type: WriteAction["type"]; readonly sinceMs: number }[];
  /** The object as the controller knew it when it decided, if it knew it at all. */
  asDecided<T extends KubeObject>(object: T): T;
}

/** A write that the API server turned down, with no fault injected. */
export interface RejectionContext {
  readonly action: WriteAction;
  readonly message: string;
  /** Whether the object had changed in a way that the controller could not have seen. */
  readonly overtaken: boolean;
  readonly refused: boolean;
}

/** A cluster in which edits and passing faults have stopped, and nothing is due. */
export interface RestContext {
  readonly view: View;
  readonly nowMs: number;
  /** The reconciler's own account. */
  readonly explanation: Explanation;
  /** What one more pass over each subject would do. */
  readonly actions: readonly Action[];
  /** Those of them that a standing fault refuses. */
  readonly refused: readonly WriteAction[];
}

export interface RestEvidence extends RestContext {
  readonly view: FullView;
  /** The API server's answer to a refused write, as JSON. */
  answerTo(write: WriteAction): string;
  readonly history: History;
}

/** Each check returns what is wrong, or nothing. Throwing counts as a breach. */
export type Breach = string | undefined | false;

/**
 * When an invariant has something to judge. Each test is given what the invariant's hook of that name is given.
 * It is only counted, for coverage, so a mistake in it cannot hide a breach.
 */
export interface Premise {
  /** As a clause, such as "a write took ready pods away". */
  readonly says: string;
  afterWrite?(context: WriteContext): boolean;
  afterRejection?(context: RejectionContext): boolean;
  atRest?(context: RestContext): boolean;
  overTime?(tick: Tick): boolean;
}

export interface Invariant {
  readonly id: string;
  /** A property test in which it never held has not tested this invariant. */
  readonly premise?: Premise;
  /**
   * Safety. It is asked about the true cluster, and if it objects, again about the cluster without the outside changes
   * that the controller could not yet see. Only a write that is wrong in both is a violation.
   */
  afterWrite?(context: WriteContext): Breach;
  afterRejection?(context: RejectionContext): Breach;
  /** Liveness. */
  atRest?(context: RestContext): Breach;
  /** Made by `always`, `never` and `eventually`. Its argument and its result may change in any release. */
  readonly overTime?: (tick: Tick) => Verdict;
  /** What `within` was given. */
  readonly timeLimit?: string;
}

export interface BuiltInPremise extends Premise {
  afterWrite?(context: WriteEvidence): boolean;
  atRest?(context: RestEvidence): boolean;
  afterDeletion?(view: FullView): boolean;
}

export interface BuiltInInvariant extends Invariant {
  readonly premise?: BuiltInPremise;
  afterWrite?(context: WriteEvidence): Breach;
  atRest?(context: RestEvidence): Breach;
  /** Asked in place of `atRest` while the Rollout is deleted. */
  afterDeletion?(view: FullView): Breach;
}

import { type Action, type WriteAction, writeKey } from "../../actions/action.ts";
import { keyOf } from "../../resources/kinds.ts";
import { type DesiredState, named, type RevisionTarget } from "../decide/desired-state.ts";
import type { SwitchState, Wait } from "../explanation.ts";
import type { Revision } from "../observe/revisions.ts";
import type { Traffic } from "../observe/traffic.ts";

/** All that the stages which move pods and traffic may know of the cluster. It has no spec, and so no strategy. */
export interface Observed {
  readonly rolloutName: string;
  readonly revisions: readonly Revision[];
  readonly traffic: Traffic;
}

/**
 * The actions of one pass so far, and the cluster as they leave it. A list stops at its first failure, so each write
 * may count on those before it.
 */
export class Plan {
  readonly actions: Action[] = [];
  readonly waits: Wait[] = [];
  /** The state in which each selector was found when its turn came. */
  readonly switches = new Map<string, SwitchState>();
  readonly sizes = new Map<Revision, number>();
  /** The revision of each ready pod that has been evicted. */
  readonly evicted: Revision[] = [];
  readonly rolloutName: string;
  readonly revisions: readonly Revision[];
  traffic: Traffic;
  /** Set if the strategy cannot be recorded now. A selector that was pinned meanwhile could be forgotten. */
  lacksRecord = false;
  /** Set once an open stable Service has been pinned. What its revision then owes to former routes has to be seen first. */
  pinsStableService = false;
  /** Which writes are taken now, by their `writeKey`. */
  admits: (write: string) => boolean = () => true;
  private readonly written = new Set<string>();

  constructor(
    observed: Observed,
    readonly desired: DesiredState,
  ) {
    ({ rolloutName: this.rolloutName, revisions: this.revisions, traffic: this.traffic } = observed);
  }

  targetOf({ name }: Revision): RevisionTarget {
    return named(this.desired.revisions, name);
  }

  /** A role's labels were checked against the present Services only, so whom a former one then reaches has to be seen first. */
  get editsPodTemplate(): boolean {
    return this.actions.some(
      (action) =>
        action.type === "UpdateReplicaSet" && action.patch.some(({ path }) => path.startsWith("/spec/template")),
    );
  }

  /** False if the write is left for later. A second write to one object always is: it would fail its precondition. */
  add(action: WriteAction): boolean {
    const object = keyOf(action.target);
    if (this.written.has(object) || !this.admits(writeKey(action))) return false;
    this.written.add(object);
    this.actions.push(action);
    return true;
  }

  wait(wait: Wait): void {
    if (!this.waits.some(({ message }) => message === wait.message)) this.waits.push(wait);
  }
}

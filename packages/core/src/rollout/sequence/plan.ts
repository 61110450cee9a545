import { type Action, type WriteAction, writeKey } from "../../actions/action.ts";
import { keyOf } from "../../resources/kinds.ts";
import type { Attempt } from "../classify/attempt.ts";
import type { Target } from "../decide/target.ts";
import type { Wait } from "../explanation.ts";
import type { Revision } from "../observe/revisions.ts";
import type { Traffic } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";
import type { Situation } from "./safety.ts";

export type Stage = (plan: Plan) => void;

/**
 * The actions of one pass so far, and the cluster as they leave it. A list stops at its first failure, so each write
 * may count on those before it.
 */
export class Plan implements Situation {
  readonly actions: Action[] = [];
  readonly waits: Wait[] = [];
  readonly sizes = new Map<Revision, number>();
  /** The revision of each ready pod that has been evicted. */
  readonly evicted: Revision[] = [];
  traffic: Traffic;
  private admits: (write: string) => boolean = () => true;
  private readonly written = new Set<string>();

  constructor(
    readonly view: View,
    readonly target: Target,
    readonly attempt: Attempt,
  ) {
    this.traffic = view.traffic;
  }

  /** Runs the stages, and takes only the writes that `admits` accepts, by their `writeKey`. */
  run(stages: readonly Stage[], admits: (write: string) => boolean): void {
    this.admits = admits;
    for (const stage of stages) stage(this);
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

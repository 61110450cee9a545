import { type Action, type ActionEvent, isWrite } from "@rollstate/core";

/**
 * Status is written first, but its Events belong on both sides of the other writes': a step ends, pods are scaled, and
 * so the update is complete. This is the order in which Argo tells it. Any other reason has the place 0.
 */
const PLACES: Readonly<Record<string, number>> = {
  RolloutAddedToInformer: -3,
  RolloutUpdated: -3,
  NewReplicaSetCreated: -2,
  RolloutNotCompleted: -1,
  ScalingReplicaSet: 1,
  SwitchService: 1,
  TrafficWeightUpdated: 1,
  RolloutAborted: 2,
  RolloutCompleted: 2,
};

/** Tells the Events of one pass in order, each as soon as its write and those of all before it have been applied. */
export class EventOrder {
  private readonly untold: { readonly action: Action; readonly event: ActionEvent }[];
  private readonly applied = new Set<Action>();

  constructor(
    actions: readonly Action[],
    private readonly tell: (event: ActionEvent) => void,
  ) {
    this.untold = actions
      .filter(isWrite)
      .flatMap((action) => (action.events ?? []).map((event) => ({ action, event })))
      .sort((a, b) => (PLACES[a.event.reason] ?? 0) - (PLACES[b.event.reason] ?? 0));
  }

  wasApplied(action: Action): void {
    this.applied.add(action);
    const firstUnapplied = this.untold.findIndex(({ action }) => !this.applied.has(action));
    for (const { event } of this.untold.splice(0, firstUnapplied < 0 ? this.untold.length : firstUnapplied))
      this.tell(event);
  }

  /** For a pass that was cut short: what did happen is still told. */
  end(): void {
    for (const { action, event } of this.untold.splice(0)) if (this.applied.has(action)) this.tell(event);
  }
}

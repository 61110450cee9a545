// Whether a fault is in the way. A fault lasts longer than its event: until what it did has been made good.
import { groupOf } from "../cluster/pods.ts";
import { isPolicy } from "../controller/faults.ts";
import { saysInvalid, stableOf } from "../invariants/terms.ts";
import { type ScenarioEvent, verbOf } from "../scenario/scenario.ts";
import { text } from "../view/fields.ts";
import type { View } from "../view/view.ts";
import { WRITERS } from "../world/effects/writers.ts";
import type { World } from "../world/world.ts";

/** What faults have left behind. */
export interface Setbacks {
  /** The controller has not been idle over a valid Rollout since it was cut off, or since another writer changed an object. */
  readonly catchingUp?: boolean;
  /** Stable has not had all its pods yet, or since some died or such a change. A subset is pinned to it only then. */
  readonly recovering?: boolean;
}

/** A timer that has fired is at Infinity until its pass is over. */
const isLate = (timerMs: number, wantedMs: number): boolean => timerMs > wantedMs && timerMs < Infinity;

/** Writes that still fail at the end, with nothing there to refuse them, are wrong writes. */
function isCutOff({ controller, faults, cluster }: World, isEnd: boolean): boolean {
  const { nowMs, environment, objects } = cluster;
  const lasts = ({ untilMs }: { readonly untilMs: number }): boolean => untilMs > nowMs;
  const excusesFailures = !isEnd || faults.refusals.length > 0 || [...objects.values()].some(isPolicy);
  return (
    controller.restartsMs !== undefined ||
    controller.inbox.length > 0 ||
    environment.statusHeldUntilMs > nowMs ||
    [faults.lateTimers, ...faults.lags.values()].some(lasts) ||
    [...controller.subjects.values()].some(
      ({ failures, timerMs, wantedMs, recentWrites }) =>
        (failures > 0 ? excusesFailures : isLate(timerMs, wantedMs)) ||
        recentWrites.some(({ undoings }) => undoings > 0),
    )
  );
}

/** Pods that are only on their way are no fault. Nor are those that the explorer has yet to start, unless time passes. */
function isStableHeldBack({ cluster }: World, view: View, timePasses: boolean): boolean {
  const stable = stableOf(view);
  if (!stable || stable.ready >= stable.size) return false;
  const { dueMs, failedCreate } = groupOf(cluster, stable.replicaSet);
  const cap = cluster.environment.readyCaps.get(stable.image) ?? Infinity;
  return (timePasses && dueMs === Infinity) || failedCreate !== undefined || cap < stable.size;
}

/** An edit of the Rollout is what people are meant to do. */
function meddles(event: ScenarioEvent): boolean {
  const verb = verbOf(event);
  return verb in WRITERS && !(["patch", "apply"].includes(verb) && text(event, verb, "kind") === "Rollout");
}

interface Occasion {
  readonly view: View;
  readonly previous: View;
  /** Whichever Rollout it was for, as an object may be shared. */
  readonly event: ScenarioEvent | undefined;
  readonly stillMs: number;
  readonly isEnd: boolean;
}

export function hindranceAfter(
  was: Setbacks,
  world: World,
  { view, previous, event, stillMs, isEnd }: Occasion,
): { readonly hindered: boolean; readonly setbacks: Setbacks } {
  const { controller, cluster } = world;
  const isBusy = controller.pass !== undefined || controller.queue.length + cluster.changes.length > 0;
  const isMeddling = event !== undefined && meddles(event);
  const isUnsettled = isBusy || saysInvalid(view);
  const catchingUp = isCutOff(world, isEnd) || isMeddling || (!!was.catchingUp && isUnsettled);
  const { ready = 0, size = 0 } = stableOf(view) ?? {};
  const losesPods = event !== undefined && ready < (stableOf(previous)?.ready ?? 0);
  const recovering = losesPods || isMeddling || (was.recovering !== false && (ready < size || catchingUp || isBusy));
  const hindered = catchingUp || recovering || isStableHeldBack(world, view, stillMs > 0);
  return { hindered, setbacks: { catchingUp, recovering } };
}

// What becomes of objects that an Experiment no longer needs: all of them once it has finished, and before that
// those that an edit has left without a template. Weight goes first, then pods after their delay, then Services.
import { match } from "ts-pattern";
import { type Action, targetOf, wakeAt } from "../actions/action.ts";
import { isFinal } from "../analysis/assess.ts";
import type { AnalysisRun } from "../resources/analysis.ts";
import type { ReplicaSet, Service } from "../resources/kubernetes.ts";
import { parseTime } from "../support/time.ts";
import { deadlineOf, ownedObjects, sizeOf } from "./arms.ts";
import { namesAwaited } from "./holder.ts";
import { templateNameOf } from "./objects.ts";
import type { ExperimentView } from "./observe.ts";
import { resize, stampDeadline } from "./replica-set-writes.ts";

type Retirement = { readonly replicaSet: ReplicaSet } & (
  | { readonly kind: "still-serving" }
  | { readonly kind: "unrouted" | "draining"; readonly untilMs: number }
  | { readonly kind: "due" }
);

export interface Leftovers {
  /** Those that still have pods. */
  readonly replicaSets: readonly Retirement[];
  readonly services: readonly Service[];
  /** Those that nobody has told to stop. */
  readonly runs: readonly AnalysisRun[];
}

function retirementOf(view: ExperimentView, replicaSet: ReplicaSet): Retirement {
  const { nowMs } = view.snapshot;
  if (view.routed) return { kind: "still-serving", replicaSet };
  if (view.scaleDownDelaySeconds === 0) return { kind: "due", replicaSet };
  const untilMs = parseTime(deadlineOf(replicaSet));
  if (untilMs === undefined) {
    // A deadline is stored in whole seconds. Round up, so that the pods get all of their delay.
    return { kind: "unrouted", replicaSet, untilMs: Math.ceil(nowMs / 1000 + view.scaleDownDelaySeconds) * 1000 };
  }
  return nowMs < untilMs ? { kind: "draining", replicaSet, untilMs } : { kind: "due", replicaSet };
}

export function leftoversOf(view: ExperimentView, runNames: readonly string[]): Leftovers {
  const { snapshot, experiment, finished } = view;
  // An invalid spec does not say what is needed.
  if (!finished && view.problems.length > 0) return { replicaSets: [], services: [], runs: [] };
  const inUse = finished ? [] : view.arms;
  return {
    replicaSets: ownedObjects<ReplicaSet>(snapshot, "replicaSet", experiment)
      .filter((replicaSet) => sizeOf(replicaSet) > 0 && !inUse.some((arm) => arm.replicaSet === replicaSet))
      .map((replicaSet) => retirementOf(view, replicaSet)),
    services: ownedObjects<Service>(snapshot, "service", experiment).filter(
      (service) => !inUse.some((arm) => arm.service === service),
    ),
    runs: ownedObjects<AnalysisRun>(snapshot, "analysisRun", experiment)
      .filter((run) => !isFinal(run.status?.phase) && !run.spec?.terminate)
      .filter((run) => finished || !runNames.includes(run.metadata.name)),
  };
}

function retire(retirement: Retirement): Action[] {
  const { replicaSet } = retirement;
  const wake = (untilMs: number) => wakeAt(untilMs, `ReplicaSet ${replicaSet.metadata.name} is due to be scaled down`);
  return match(retirement)
    .with({ kind: "still-serving" }, () => resize(replicaSet, sizeOf(replicaSet), "The Rollout may still route to it"))
    .with({ kind: "unrouted" }, ({ untilMs }) => [stampDeadline(replicaSet, untilMs), wake(untilMs)])
    .with({ kind: "draining" }, ({ untilMs }) => [wake(untilMs)])
    .with({ kind: "due" }, () => resize(replicaSet, 0, "The experiment no longer needs it, and its delay is over"))
    .exhaustive();
}

/** A Service outlives its weight for as long as its pods do, since routers lag, unless a successor needs the name. */
function deleteServices(view: ExperimentView, { services, replicaSets }: Leftovers): Action[] {
  if (view.routed || services.length === 0) return [];
  const awaited = namesAwaited(view.snapshot, view.experiment);
  return services.flatMap((service): Action[] => {
    const hasPods = replicaSets.some(({ replicaSet }) => templateNameOf(replicaSet) === templateNameOf(service));
    if (hasPods && !awaited.includes(service.metadata.name)) return [];
    const reason = hasPods
      ? "It has no weight, and the next experiment needs its name"
      : "The experiment is done with it";
    return [{ type: "DeleteObject", reason, target: targetOf(service) }];
  });
}

function terminate(run: AnalysisRun): Action {
  return {
    type: "Terminate",
    reason: "The experiment no longer needs this analysis",
    target: targetOf(run),
    patch: [{ op: "add", path: "/spec/terminate", value: true }],
    events: [{ type: "Normal", reason: "AnalysisRunTerminating", message: `Terminating ${run.metadata.name}` }],
  };
}

export function tearDown(view: ExperimentView, leftovers: Leftovers): Action[] {
  return [
    ...leftovers.runs.map(terminate),
    ...leftovers.replicaSets.flatMap(retire),
    ...deleteServices(view, leftovers),
  ];
}

// Taking over from the Deployment that `workloadRef` names, under `scaleDown`.
//
// Until the Rollout's own pods have all been ready, the Deployment makes up for those that are not: of 10 pods it keeps
// 2 while 8 of ours are ready, and has 10 again if those fail. Once it has reached 0 its size is no longer ours to set,
// so a person can go back by scaling it up and then scaling the Rollout to 0.
import { targetOf } from "../../../actions/action.ts";
import { annotationPatch } from "../../../actions/edit.ts";
import { ANNOTATIONS } from "../../../resources/keys.ts";
import { KINDS } from "../../../resources/kinds.ts";
import type { Workload } from "../../../resources/kubernetes.ts";
import { missedLabel } from "../../observe/reach.ts";
import type { View } from "../../observe/view.ts";
import type { Plan } from "../plan.ts";
import { readyOf } from "../safety.ts";

interface Migration {
  readonly deployment: Workload;
  readonly size: number;
  /** The size that someone other than us last gave it. */
  readonly fullSize: number;
  /** `overruled` is for a Deployment that someone has resized since we shrank it. */
  readonly state: "unstarted" | "started" | "overruled";
}

/** Only the first revision starts a migration. One that is under way outlasts it, as a template may need repair. */
function migrationOf({ workload: deployment, rollout, newestNumber }: View): Migration | undefined {
  if (deployment?.kind !== KINDS.deployment.kind) return undefined;
  const size = deployment.spec?.replicas ?? 1;
  const [, from, to] = /^(\d+):(\d+)$/.exec(deployment.metadata.annotations?.[ANNOTATIONS.scaledDown] ?? "") ?? [];
  if (Number(to) === size) return { deployment, size, fullSize: Number(from), state: "started" };
  if (to !== undefined) return { deployment, size, fullSize: size, state: "overruled" };
  const finished = rollout.metadata.annotations?.[ANNOTATIONS.migratedFrom] === deployment.metadata.name;
  const asked = (rollout.spec.workloadRef?.scaleDown || "never") !== "never";
  return asked && !finished && newestNumber === 1
    ? { deployment, size, fullSize: size, state: "unstarted" }
    : undefined;
}

/** For a Rollout with no `spec.replicas`, as under an autoscaler. One pod must not replace a Deployment's ten. */
export function defaultReplicas(view: View): number {
  return Math.max(1, migrationOf(view)?.fullSize ?? 1);
}

/** The value for the Rollout's annotation. Going to 0 replicas clears it, so that the move can be made again. */
export function migratedFrom(view: View): string | undefined {
  if (!view.workload || view.settings.replicas === 0) return undefined;
  const migration = migrationOf(view);
  return migration?.size === 0
    ? migration.deployment.metadata.name
    : view.rollout.metadata.annotations?.[ANNOTATIONS.migratedFrom];
}

/** Pods that the stable Service cannot select stand in for none of the Deployment's. */
function readyInItsPlace(plan: Plan): number {
  const stableSide = plan.traffic.selectors.filter(({ side, former }) => side === "stable" && !former);
  return plan.revisions
    .filter((revision) => !stableSide.some((selector) => missedLabel(selector, revision)))
    .reduce((sum, revision) => sum + readyOf(plan, revision), 0);
}

function wantedSize(plan: Plan, view: View, { size, fullSize, state }: Migration): number {
  const { rollout, status, settings, problems } = view;
  // A Rollout of 0 replicas is Healthy with no pod to offer.
  if (!rollout.spec.replicas) return fullSize;
  // An invalid spec stops the move, but not the way back.
  const mode = (problems.length === 0 && rollout.spec.workloadRef?.scaleDown) || "never";
  const ready = readyInItsPlace(plan);
  // A pod goes only for a ready one of ours. Those that the Rollout is not meant to replace go last.
  const needed = ready >= settings.replicas ? 0 : Math.min(fullSize, Math.max(fullSize, settings.replicas) - ready);
  const healthy = status.phase === "Healthy" && plan.actions.length === 0;
  const mayShrink = mode !== "never" && (healthy || (mode === "progressively" && state !== "overruled"));
  return mayShrink ? needed : Math.max(size, needed);
}

export function scaleDeployment(plan: Plan, view: View): void {
  const migration = migrationOf(view);
  if (!migration) return;
  const { deployment, size, fullSize, state } = migration;
  const replicas = wantedSize(plan, view, migration);
  const ended = replicas === 0 || view.rollout.spec.replicas === 0;
  if (replicas === size && (state === "unstarted" || !ended)) return;
  // The record changes in the same write as the size, so it cannot mistake our own change for someone else's.
  const record = ended ? undefined : `${fullSize}:${replicas}`;
  const recorded = deployment.metadata.annotations?.[ANNOTATIONS.scaledDown];
  const patch = [
    ...(record === recorded ? [] : annotationPatch(deployment, { [ANNOTATIONS.scaledDown]: record })),
    { op: "add", path: "/spec/replicas", value: replicas } as const,
  ];
  const reason = `the Rollout's own pods leave it ${replicas} to run`;
  plan.add({ type: "ScaleWorkload", reason, target: targetOf(deployment), patch });
}

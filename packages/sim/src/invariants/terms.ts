// The terms that the promises are written in. They are worked out here from the spec, and share nothing with the core.

import type { CanaryStep, KubeObject, WriteAction } from "@rollstate/core";
import type { BlueGreenStrategy, CanaryStrategy } from "@rollstate/core/internal";
import { addressOf, addressOfObject } from "../cluster/cluster.ts";
import { sumOf } from "../cluster/maps.ts";
import { field, items } from "../view/fields.ts";
import type { Revision, View } from "../view/view.ts";
import { isOwn } from "../view/view.ts";

/** Shares are quotients, so equal ones can differ in their last digit. */
export const EPSILON = 1e-9;
const DELAY_SECONDS = 30;

export const percent = (share: number): string => `${Math.round(share * 1000) / 10}%`;

export function canaryOf({ rollout }: View): CanaryStrategy | undefined {
  return rollout.spec?.strategy?.canary;
}

export function blueGreenOf({ rollout }: View): BlueGreenStrategy | undefined {
  return rollout.spec?.strategy?.blueGreen;
}

export function strategyOf(view: View): CanaryStrategy | BlueGreenStrategy | undefined {
  return canaryOf(view) ?? blueGreenOf(view);
}

export function stepsOf(view: View): readonly (CanaryStep | undefined)[] {
  return items(canaryOf(view), "steps") as CanaryStep[];
}

export function isPlainCanary(view: View): boolean {
  const canary = canaryOf(view);
  return canary !== undefined && canary.trafficRouting === undefined;
}

/** The one of a ping-pong pair that status does not call stable. */
export function idlePingPong(view: View): string | undefined {
  const { pingService, pongService } = canaryOf(view)?.pingPong ?? {};
  return view.rollout.status?.canary?.stablePingPong === "ping" ? pongService : pingService;
}

export function totalWeight(view: View): number {
  return canaryOf(view)?.trafficRouting?.maxTrafficWeight ?? 100;
}

export function stableOf({ revisions }: View): Revision | undefined {
  return revisions.find(({ role }) => role === "stable");
}

/** The revision that status calls current. Once promoted, it is the stable one. */
export function newestOf({ revisions, rollout }: View): Revision | undefined {
  return revisions.find(({ hash, role }) => hash === rollout.status?.currentPodHash && role !== "experiment");
}

/** Its own revisions, adopted yet or not, in order of creation. */
export function withOrphans({ revisions, orphans, objects }: View): Revision[] {
  const place = ({ replicaSet }: Revision): number => objects.indexOf(replicaSet);
  const own = revisions.filter(isOwn);
  return orphans.length === 0 ? own : [...own, ...orphans].sort((a, b) => place(a) - place(b));
}

/** The ready pods of an earlier Rollout's ReplicaSets that this one has yet to adopt. They serve all the same. */
export function orphanedPods({ orphans }: View): number {
  return sumOf(orphans, ({ hash, ready }) => (hash ? ready : 0));
}

export function isPromoted({ rollout: { status } }: View): boolean {
  return status?.stableRS === status?.currentPodHash;
}

export function saysInvalid({ rollout }: View): boolean {
  return rollout.status?.conditions?.some(({ type }) => type === "InvalidSpec") ?? false;
}

function podsOf(amount: number | string | undefined, replicas: number, round: (pods: number) => number): number {
  return typeof amount === "number" ? amount : round((Number.parseFloat(amount ?? "25") * replicas) / 100);
}

export function maxSurge(view: View): number {
  return podsOf(canaryOf(view)?.maxSurge, view.replicas, Math.ceil);
}

export function maxUnavailable(view: View): number {
  const pods = podsOf(strategyOf(view)?.maxUnavailable, view.replicas, Math.floor);
  // With no room either way, nothing could ever move.
  return pods === 0 && canaryOf(view) && maxSurge(view) === 0 ? 1 : pods;
}

/** How many ready pods stand for `wanted`, under `replicaProgressThreshold`. */
export function enoughOf(view: View, wanted: number): number {
  const threshold = canaryOf(view)?.replicaProgressThreshold;
  if (!threshold) return wanted;
  return Math.min(wanted, threshold.type === "Percent" ? Math.ceil((wanted * threshold.value) / 100) : threshold.value);
}

/** The size that a `setCanaryScale` step has chosen for the canary, if one is in force at this step. */
export function chosenCanarySize(view: View, step = view.step ?? 0): number | undefined {
  if (step >= view.stepCount) return undefined;
  const scale = stepsOf(view).findLast((each, index) => index <= step && each?.setCanaryScale)?.setCanaryScale;
  if (scale?.matchTrafficWeight) return undefined;
  return (
    scale?.replicas ??
    (scale?.weight === undefined ? undefined : Math.ceil((scale.weight * view.replicas) / totalWeight(view)))
  );
}

export function delaySeconds(view: View, kind: "scaleDownDelaySeconds" | "abortScaleDownDelaySeconds"): number {
  return strategyOf(view)?.[kind] ?? DELAY_SECONDS;
}

/** How long the spec has a revision keep its pods once it has lost its traffic. Without a router, it has no such moment. */
export interface Delays {
  readonly promoted: number;
  readonly aborted: number;
}

export function delaysOf(view: View): Delays {
  if (isPlainCanary(view) || canaryOf(view)?.dynamicStableScale) return { promoted: 0, aborted: 0 };
  return {
    promoted: delaySeconds(view, "scaleDownDelaySeconds"),
    aborted: delaySeconds(view, "abortScaleDownDelaySeconds"),
  };
}

export function deadlineSeconds({ rollout }: View): number {
  return rollout.spec?.progressDeadlineSeconds ?? 600;
}

/** Whether the newest revision was stable recently enough for `rollbackWindow`. */
export function inRollbackWindow(view: View): boolean {
  const { spec, status } = view.rollout;
  const window = spec?.rollbackWindow?.revisions ?? 0;
  if (window === 0) return false;
  const hashes = withOrphans(view).map(({ hash }) => hash);
  const [newest, stable] = [hashes.indexOf(status?.currentPodHash ?? "-"), hashes.indexOf(status?.stableRS ?? "-")];
  return newest >= 0 && stable > newest && stable - newest <= window;
}

/** The object that a write is for. Kind and name are not enough: Istio and App Mesh both have a VirtualService. */
export function targetAmong(objects: readonly KubeObject[], { target }: WriteAction): KubeObject | undefined {
  return objects.find((each) => each.metadata.name === target.name && addressOfObject(each) === addressOf(target));
}

/** Each revision that exists after a write, with what it was before. Creating or adopting one moves no traffic. */
export function changesOf(before: View, after: View): { was: Revision; is: Revision }[] {
  return after.revisions.map((is) => {
    const was = before.revisions.find(({ name }) => name === is.name);
    if (was) return { is, was };
    const orphan = before.objects.find(({ metadata }) => metadata.uid === is.replicaSet.metadata.uid);
    return {
      is,
      was: { ...is, size: orphan ? Number(field(orphan, "spec", "replicas") ?? 1) : 0, ready: orphan ? is.ready : 0 },
    };
  });
}

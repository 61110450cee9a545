// Safety: enough pods, where the traffic goes.

import { ANNOTATIONS, LABELS, sameJson } from "@rollstate/core/internal";
import { findObject } from "../cluster/cluster.ts";
import { sumOf } from "../cluster/maps.ts";
import { runsPods } from "../cluster/pods.ts";
import { field, text } from "../view/fields.ts";
import { type Entry, isHeld, type Revision, type Split, type View } from "../view/view.ts";
import { idOf } from "../view/wiring.ts";
import { cutOffServices, isStableCutOff } from "./as-specified/asked.ts";
import { isLedAway, isPinnedService, isSurgeBound, routeNamed, strandingBreach } from "./handover.ts";
import type { Breach, BuiltInInvariant, WriteEvidence } from "./invariant.ts";
import { deploymentBreach } from "./migration.ts";
import { CHANGES_ROUTES, SHRINKS_DRAINED, SPENDS_BUDGET, TAKES_PODS } from "./premises.ts";
import { stableServiceWriteBreach } from "./services.ts";
import {
  canaryOf,
  changesOf,
  chosenCanarySize,
  type Delays,
  delaysOf,
  EPSILON,
  enoughOf,
  idlePingPong,
  isPlainCanary,
  isPromoted,
  maxSurge,
  maxUnavailable,
  orphanedPods,
  percent,
  stableOf,
  strategyOf,
  targetAmong,
} from "./terms.ts";

interface SplitChange {
  readonly was: Split | undefined;
  readonly is: Split;
}

/**
 * Of a route that a person has led away, the controller knows only the canary's part. The rest goes where it was sent.
 */
function withoutBlindSide(before: View, { was, is }: SplitChange): SplitChange {
  const isCanary = (name: string): boolean =>
    before.routing.followed.some(({ routers, canaryService }) => routers.length > 0 && canaryService === name);
  if (!was?.entries.some(({ name }) => isCanary(name)) || !isLedAway(before, was.name)) return { was, is };
  const known = (split: Split): Split => ({
    ...split,
    entries: split.entries.filter(({ name }) => isCanary(name)),
    downFor: split.downFor.filter(isCanary),
  });
  return { was: known(was), is: known(is) };
}

/**
 * Each split that the controller answers for after a write, with what it was before. A new route takes its requests
 * from the first. An unnamed route counts up to the write that releases it, and whenever its weights are written.
 */
function splitChanges({ before, after, action, history }: WriteEvidence): SplitChange[] {
  const changes: SplitChange[] = after.splits.map((is) => ({
    is,
    was: routeNamed(before, is.name) ?? before.splits[0],
  }));
  // A role's labels are checked against the Services that the spec names. What they hide from others is as asked.
  for (const is of action.type === "UpdateReplicaSet" ? [] : after.unnamed) {
    const was = before.unnamed.find(({ name }) => name === is.name);
    if (action.type !== "ReleaseObject" && history.forgotten?.includes(is.name)) continue;
    // Deleting the object of a route that has been given back leaves its clients with the Service that they call.
    if (!was || is.byHeader || (!isHeld(was) && action.type === "ReleaseObject" && action.verb === "delete")) continue;
    if (isHeld(was) || isHeld(is) || !sameJson(was.weights, is.weights)) changes.push({ was, is });
  }
  return changes.map((change) => withoutBlindSide(before, change));
}

export const stableCoversCanary: BuiltInInvariant = {
  id: "stable-covers-canary",
  premise: TAKES_PODS,
  afterWrite({ before, after, action, history }) {
    if (action.target.kind === "Deployment") return deploymentBreach(before, after, history.migration);
    // A restart has to take pods away. `pod-budget` says how many.
    if (after.ready >= before.ready || action.type === "EvictPod") return undefined;
    const floor = enoughOf(after, after.replicas) - (isPlainCanary(after) ? maxUnavailable(after) : 0);
    return (
      after.ready + orphanedPods(after) < floor &&
      `ready pods fell from ${before.ready} to ${after.ready}, and ${floor} are needed`
    );
  },
};

const isDead = ({ ready }: Entry): boolean => ready === 0;
const deadShare = (split: Split | undefined): number =>
  sumOf(split?.entries ?? [], (entry) => (isDead(entry) ? entry.share : 0));

/** How far a share may move merely because its weight is put on a coarser scale. */
function rounding({ was, is }: SplitChange): number {
  const [from = 0, to = 0] = [was, is].map((split) => sumOf(split?.weights ?? [], (weight) => weight));
  return to > 0 && to < from ? 0.5 / to + EPSILON : EPSILON;
}

/** A deleted Rollout's route goes back to the stable Service, even if a person has made that select no workload. */
function returnsToOwner({ action, after }: WriteEvidence, { entries }: Split): boolean {
  const selectsNothing = ({ pinned, workloads }: Entry): boolean => !pinned && workloads.length === 0;
  return (
    after.deleted &&
    action.type === "ReleaseObject" &&
    action.target.kind !== "Service" &&
    entries.length === 1 &&
    entries.every(selectsNothing)
  );
}

/** A ReplicaSet of one pod cannot be restarted without a gap. */
function evictsOnlyPod({ action, after }: WriteEvidence): boolean {
  const { type, target } = action;
  return (
    type === "EvictPod" && after.revisions.some(({ name, size }) => size === 1 && target.name.startsWith(`${name}-`))
  );
}

/**
 * AWS's controller gives a pod its readiness gate only if a Service selects it as it is created. Without one, the pod
 * counts as ready before the load balancer can reach it. Ping-pong is there to prevent that.
 */
function ungatedPodsBreach({ before, after }: WriteEvidence): Breach {
  const { pingPong, trafficRouting } = canaryOf(after) ?? {};
  // With no way back to stable, the idle Service may never come free, and the new revision may be the cure.
  if (!pingPong || !trafficRouting?.alb || !stableOf(after) || isStableCutOff(after)) return undefined;
  const used = [...after.splits, ...after.headerRoutes, ...after.unnamed].flatMap(({ entries }) => entries);
  const isSick = after.revisions.some(({ role, ready, size }) => role === "stable" && ready < size);
  const hasTrafficToReturn =
    used.some(({ name }) => name === idlePingPong(after)) ||
    before.revisions.some(({ role, pinnedShare }) => role === "old" && pinnedShare > 0);
  // A former Traefik route would fail as a whole if the idle Service were pointed at no pod.
  const idleName = idlePingPong(after) ?? "";
  const isVital = after.routing.unnamed.some(
    ({ route }) =>
      route.destinations.some(({ name, whenEmpty }) => name === idleName && whenEmpty === "route-fails") &&
      !routeNamed(before, route.name)?.downFor.includes(idleName),
  );
  if ((isSick && hasTrafficToReturn) || isVital) return undefined;
  const started = changesOf(before, after).find(
    ({ was, is }) => is.role === "new" && was.size === 0 && is.size > 0,
  )?.is;
  if (!started) return undefined;
  const pair = [pingPong.pingService, pingPong.pongService];
  const selects = (name: string): boolean => {
    const hash = text(findObject(after.objects, "Service", name), "spec", "selector", LABELS.podTemplateHash);
    return hash === undefined || hash === started.hash;
  };
  const idle = pair.find((name) => !used.some((entry) => entry.name === name));
  return idle && !pair.some(selects) && `${started.name} got its pods before the idle Service ${idle} selected it`;
}

export const noBlackhole: BuiltInInvariant = {
  id: "no-blackhole",
  premise: CHANGES_ROUTES,
  afterWrite(context) {
    const { before, after } = context;
    if (after.replicas === 0 || evictsOnlyPod(context)) return undefined;
    for (const { was, is } of splitChanges(context)) {
      if (returnsToOwner(context, is)) continue;
      if (is.downFor.length > 0 && is.failing > (was?.failing ?? 0) + EPSILON)
        return `${is.name} fails every request, whatever its weights, while "${is.downFor[0]}" has no ready pod`;
      if (deadShare(is) <= deadShare(was) + rounding({ was, is })) continue;
      const dead = is.entries.filter(isDead).map(({ name }) => `"${name}"`);
      return `${is.name} sends ${percent(deadShare(is))} to ${dead.join(" and ")}, with no ready pod`;
    }
    const broken = [...after.headerRoutes, ...after.unnamed.filter((each) => each.byHeader && isHeld(each))].find(
      (is) => deadShare(is) > deadShare(routeNamed(before, is.name)) + EPSILON,
    );
    if (broken) return `the header route ${broken.name} leads to no ready pod`;
    return stableServiceWriteBreach(context) || strandingBreach(context) || ungatedPodsBreach(context);
  },
};

/** Those of the workloads that have pods to offer. A selector with no hash may pick others too. */
function running({ objects, revisions }: View, workloads: readonly string[]): string[] {
  const isEmpty = (name: string): boolean =>
    revisions.some((each) => each.name === name && each.ready === 0) ||
    objects.some((each) => each.metadata.name === name && runsPods(each) && each.spec.replicas === 0);
  return workloads.filter((name) => !isEmpty(name));
}

/** Entries that select the same pods draw on them together. `needOf` may lower what a revision's traffic needs. */
function shortfall(view: View, split: Split | undefined, needOf: (need: number, workloads: string) => number): number {
  const pools = new Map<string, Entry>();
  for (const entry of split?.entries ?? []) {
    const key = running(view, entry.workloads).join() || entry.workloads.join();
    const pool = pools.get(key);
    pools.set(key, pool ? { ...pool, share: pool.share + entry.share } : entry);
  }
  const missing = ({ workloads, share, ready }: Entry): number =>
    Math.max(0, needOf(Math.floor(share * view.replicas + EPSILON), workloads.join()) - ready);
  return sumOf([...pools.values()], missing);
}

function shareIn(split: Split | undefined, workload: string): number {
  return sumOf(split?.entries ?? [], ({ share, workloads }) => (workloads.join() === workload ? share : 0));
}

/** Taking over from a former stable, or from a Deployment that has pods, is the way forward. */
function isWayBack({ before, history }: WriteEvidence, stable: string, { was, is }: SplitChange): boolean {
  const isPredecessor = (name: string): boolean => {
    const revision = [...before.revisions, ...before.orphans].find((each) => each.name === name);
    if (!revision) return field(findObject(before.objects, "Deployment", name), "spec", "replicas") !== 0;
    return (
      name !== stable &&
      revision.ready > 0 &&
      history.stables.includes(name) &&
      !history.attempt.unrecorded?.includes(revision.hash)
    );
  };
  const onPredecessors = (split: Split | undefined): number =>
    sumOf(split?.entries ?? [], ({ share, workloads }) => (workloads.some(isPredecessor) ? share : 0));
  const takesOver = onPredecessors(is) < onPredecessors(was) - EPSILON;
  return shareIn(is, stable) > shareIn(was, stable) && !canaryOf(before)?.dynamicStableScale && !takesOver;
}

function excusedNeed(context: WriteEvidence, change: SplitChange, need: number, name: string): number {
  const { before, after } = context;
  const names = [name, running(before, name.split(",")).join()];
  const revision = [...before.revisions, ...before.orphans].find((each) => names.includes(each.name));
  if (revision?.role === "experiment") return Math.min(need, revision.size);
  // An open Service that misses stable's pods depends on the new revision's, whatever else it happens to select.
  const roles = before.revisions.filter((each) => name.split(",").includes(each.name)).map(({ role }) => role);
  const isNew = revision?.role === "new" || (roles.includes("new") && !roles.includes("stable"));
  const chosen = isNew && !before.aborted ? chosenCanarySize(before) : undefined;
  const wayBack = revision?.role === "stable" && isWayBack(context, name, change);
  return enoughOf(after, Math.min(need, chosen ?? need)) - (wayBack ? Math.max(1, maxUnavailable(after)) : 0);
}

/** Every destination keeps its weight and its pods. Only rounding could then make it look worse. */
function onlyWidens({ was, is }: SplitChange): boolean {
  const keeps = (entry: Entry, index: number): boolean => {
    const { name, ready, workloads } = was?.entries[index] ?? entry;
    return name === entry.name && ready <= entry.ready && workloads.every((each) => entry.workloads.includes(each));
  };
  return sameJson(was?.weights, is.weights) && is.entries.every(keeps);
}

/** All the traffic is spread evenly over all the pods that had any. Counting those once for each selector flattered the past. */
function spreadsOverAll({ was, is: { entries } }: SplitChange): boolean {
  const covers = (wide: Entry): boolean =>
    was?.entries.every(
      ({ workloads, ready }) => ready <= wide.ready && workloads.every((each) => wide.workloads.includes(each)),
    ) ?? false;
  const hadAll = (wide: Entry): boolean =>
    was?.entries.some(({ workloads }) => workloads.length === wide.workloads.length) ?? false;
  return entries.length > 0 && entries.every((entry) => covers(entry) && hadAll(entry));
}

/** A stable Service that misses stable's pods may happen to select a superseded or aborted revision's, which are not kept for it. */
function dropsStandIn({ before, action }: WriteEvidence, { entries }: Split): boolean {
  const isOld = before.revisions.some(
    ({ name, role }) => name === action.target.name && (role === "old" || (role === "new" && before.aborted)),
  );
  return isOld && entries.some(({ name, pinned }) => !pinned && cutOffServices(before).includes(name));
}

/** Another writer has taken the hash off the stable Service. Waiting for pods would leave it open to another revision. */
function restoresPin({ before, after, action }: WriteEvidence): boolean {
  const { name } = action.target;
  const manager = targetAmong(before.objects, action)?.metadata.annotations?.[ANNOTATIONS.managedBy];
  const isRestored = action.type === "SwitchService" && manager !== undefined && !isPinnedService(before, name);
  const hasRival = !isPromoted(after) || after.revisions.some(({ role, size }) => role === "old" && size > 0);
  const isStable = after.routing.present.stableSide.includes(idOf("Service", name));
  const servesOthers = [...before.splits, ...before.unnamed]
    .flatMap(({ entries }) => entries.filter((entry) => entry.name === name))
    .some(({ workloads }) => workloads.some((each) => !before.revisions.some((own) => own.name === each)));
  return isRestored && isStable && hasRival && servesOthers && !before.deployment?.size;
}

export const capacityFollowsTraffic: BuiltInInvariant = {
  id: "capacity-follows-traffic",
  premise: CHANGES_ROUTES,
  afterWrite(context) {
    const { before, after, action } = context;
    // A deleted Rollout has no N. An adoption changes whose pods they are, and not where the traffic goes.
    if (["EvictPod", "UpdateStatus", "UpdateMetadata"].includes(action.type) || after.deleted) return undefined;
    if (restoresPin(context)) return undefined;
    for (const { was, is } of splitChanges(context)) {
      if (onlyWidens({ was, is }) || spreadsOverAll({ was, is }) || dropsStandIn(context, is)) continue;
      const [from, to] = [shortfall(before, was, (need) => need), shortfall(after, is, (need) => need)];
      const excused = (need: number, name: string): number => excusedNeed(context, { was, is }, need, name);
      // Requests that reached no pod are better off anywhere.
      const rescues = deadShare(is) < deadShare(was) - EPSILON || deadShare(was) > 1 - EPSILON;
      if (to <= from + Number(rescues) || shortfall(after, is, excused) <= shortfall(before, was, excused)) continue;
      const entries = is.entries.map(({ name, share, ready }) => `${percent(share)} to "${name}" with ${ready} ready`);
      return `the shortfall grew from ${from} to ${to} of ${after.replicas} pods: ${entries.join(", ")}`;
    }
    return undefined;
  },
};

/** How long a revision that lost its traffic is owed its pods, if it shrinks to `size`. */
function owedSeconds({ before, history }: WriteEvidence, { name, hash, role }: Revision, size: number): number {
  const { replicas, aborted, revisions } = before;
  if (size >= replicas) return 0;
  const delay = (after: keyof Delays): number => Math.min(delaysOf(before)[after], history.delays?.[after] ?? Infinity);
  if (role === "new") {
    const owed = aborted && replicas >= history.attempt.replicasPeak;
    // A former stable that could not be given its new number is still in the drain that its successor's promotion began.
    return owed ? Math.min(delay("aborted"), history.stables.includes(name) ? delay("promoted") : Infinity) : 0;
  }
  const draining = revisions.filter((each) => each.role === "old" && each.size > 0).length;
  const overLimit = draining > (strategyOf(before)?.scaleDownDelayRevisionLimit ?? Infinity);
  return history.stables.includes(name) && !overLimit && !history.attempt.unrecorded?.includes(hash)
    ? delay("promoted")
    : 0;
}

export const drainBeforeScaleDown: BuiltInInvariant = {
  id: "drain-before-scale-down",
  premise: SHRINKS_DRAINED,
  afterWrite(context) {
    const { before, after, history, nowMs } = context;
    for (const was of before.revisions) {
      const drainedMs = history.drainedMs.get(was.name);
      const size = after.revisions.find(({ name }) => name === was.name)?.size ?? 0;
      if (drainedMs === undefined || size >= was.ready) continue;
      const [owed, waited] = [owedSeconds(context, was, size), (nowMs - drainedMs) / 1000];
      if (waited < owed) return `${was.name} lost pods ${waited}s after it lost its traffic, and its delay is ${owed}s`;
    }
    return undefined;
  },
};

function evictionBreach({ before, after }: WriteEvidence): Breach {
  const floor = after.replicas - Math.max(1, maxUnavailable(after));
  return after.ready < Math.min(before.ready, floor) && `an eviction left ${after.ready} pods ready, below ${floor}`;
}

export const podBudget: BuiltInInvariant = {
  id: "pod-budget",
  premise: SPENDS_BUDGET,
  afterWrite(context) {
    const { before, after, action } = context;
    if (action.type === "EvictPod") return evictionBreach(context);
    if (!isPlainCanary(after)) return undefined;
    const [ceiling, floor] = [after.replicas + maxSurge(after), after.replicas - maxUnavailable(after)];
    // An adopted ReplicaSet's pods were there already.
    const grows = changesOf(before, after).some(({ was, is }) => is.size > was.size);
    // The pass that lets a former Service go was sized while that still had to be provided for.
    const isBound = (): boolean =>
      isSurgeBound(before) && isSurgeBound({ ...before, objects: before.objects.map(context.asDecided) });
    if (grows && after.size > Math.max(before.size, ceiling) && isBound())
      return `the total size rose to ${after.size}, above ${ceiling}`;
    const falls = after.ready < before.ready && after.ready + orphanedPods(after) < floor;
    return falls && `ready pods fell to ${after.ready}, below ${floor}`;
  },
};

// A proxy does not read the Rollout, so a route goes on carrying traffic when the spec stops naming it, or is invalid.
// The record says which routes those are. It is kept on a ReplicaSet, as status has no field for it and GitOps tools
// replace a Rollout's own annotations.

import * as z from "zod/mini";
import type { Need } from "../cluster/need.ts";
import type { ClusterSnapshot } from "../cluster/snapshot.ts";
import { ANNOTATIONS, LABELS } from "../resources/keys.ts";
import { controllerOf, isOwnedBy, KINDS, namespaceOf, refTo } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/kubernetes.ts";
import { type Rollout, type RolloutSpec, rolloutStrategy } from "../resources/rollout.ts";
import { parseJson, sameJson } from "../support/json.ts";
import { checkerOf } from "../validation/schema.ts";
import { builtInRouters } from "./built-in.ts";
import { routersOf } from "./configured.ts";
import type { Router } from "./router.ts";
import { servicesNamedBy } from "./services.ts";
import type { Side } from "./shared/side.ts";

export type Strategy = RolloutSpec["strategy"];

const wiring = z.object({
  /** The part of a strategy that names Services and routers. */
  strategy: rolloutStrategy,
  /** Which of a ping-pong pair was stable under it. */
  stablePingPong: z.optional(z.string()),
  /** The Rollout's revision number when it had given everything back. From then on it is only watched. */
  releasedAt: z.optional(z.int()),
});

const record = z.object({
  /** Counts the changes. Old ReplicaSets keep the record of their day, so the highest is the one in force. */
  serial: z.int(),
  /** The last one that could be followed. */
  strategy: rolloutStrategy,
  /** Those that may still carry traffic or pin a selector, or come to again, the latest first. */
  former: z.optional(z.array(wiring)),
});

/** A backup or another writer may bring an object back as it was, so a released wiring stays in sight for a while. */
const RELEASED = { forRevisions: 2, most: 4 };

const checkRecord = checkerOf(record);

export type Wiring = z.infer<typeof wiring>;
export type StrategyRecord = z.infer<typeof record>;

/** The record in force among these ReplicaSets. One that a person has spoilt is passed over. */
function recordOn(replicaSets: readonly KubeObject[]): StrategyRecord | undefined {
  const texts = new Set(replicaSets.map(({ metadata }) => metadata.annotations?.[ANNOTATIONS.strategies]));
  let latest: StrategyRecord | undefined;
  for (const text of [...texts].sort()) {
    const found = typeof text === "string" ? (parseJson(text) as StrategyRecord | undefined) : undefined;
    if (found && (!latest || found.serial > latest.serial) && checkRecord(found).length === 0) latest = found;
  }
  return latest;
}

/** The orphans that a namesake left count too, from before they are adopted. */
export function recordOf({ objects }: ClusterSnapshot, rollout: Rollout): StrategyRecord | undefined {
  const wasOurs = (object: KubeObject): boolean =>
    !controllerOf(object) &&
    namespaceOf(object) === namespaceOf(rollout) &&
    object.metadata.name === `${rollout.metadata.name}-${object.metadata.labels?.[LABELS.podTemplateHash]}`;
  return recordOn(
    objects.filter((one) => one.kind === KINDS.replicaSet.kind && (isOwnedBy(one, rollout) || wasOurs(one))),
  );
}

/** The record as it should be now: the same object, if it already is. Any wiring but the `unfinished` is released. */
export function nextRecord(
  last: StrategyRecord | undefined,
  rollout: Rollout,
  unfinished: readonly Wiring[],
  revision: number,
): StrategyRecord {
  const { strategy } = rollout.spec;
  const all = formerWirings(last, rollout).map((one): Wiring => {
    const isOver = !unfinished.some((other) => sameJson(other.strategy, one.strategy));
    return { ...one, releasedAt: isOver ? (one.releasedAt ?? revision) : undefined };
  });
  const watched = all
    .filter((one) => isReleased(one) && revision - one.releasedAt <= RELEASED.forRevisions && namesAny(one))
    .slice(0, RELEASED.most);
  const kept = all.filter((one) => !isReleased(one) || watched.includes(one));
  const former = kept.length > 0 ? kept : undefined;
  if (last && sameJson(last.strategy, strategy) && sameJson(last.former, former)) return last;
  return { serial: (last?.serial ?? 0) + 1, strategy, former };
}

export function isReleased(one: Wiring): one is Wiring & { releasedAt: number } {
  return one.releasedAt !== undefined;
}

function namesAny({ strategy }: Wiring): boolean {
  return Object.values(strategy.blueGreen ?? strategy.canary ?? {}).some(Boolean);
}

export function wiringOf({ canary, blueGreen }: Strategy, status: Rollout["status"]): Wiring {
  if (blueGreen) {
    const { activeService, previewService } = blueGreen;
    return { strategy: { blueGreen: { activeService, previewService } } };
  }
  const { stableService, canaryService, pingPong, trafficRouting } = canary ?? {};
  return {
    strategy: { canary: { stableService, canaryService, pingPong, trafficRouting } },
    stablePingPong: pingPong && status?.canary?.stablePingPong,
  };
}

/** Whether the record's latest strategy has the Rollout's Services and routers. */
export function namesWiring(last: StrategyRecord | undefined, { spec, status }: Rollout): boolean {
  return last !== undefined && sameJson(wiringOf(last.strategy, status), wiringOf(spec.strategy, status));
}

/** Whether a Service on this side may have clients of its own. Each of a ping-pong pair is stable in its turn. */
export function hasBeenStable({ strategy }: Wiring, side: Side): boolean {
  return side === "stable" || strategy.canary?.pingPong !== undefined;
}

/** The wirings in the record that are not the Rollout's present one, the latest first. */
export function formerWirings(last: StrategyRecord | undefined, { spec, status }: Rollout): Wiring[] {
  if (!last || (!last.former && sameJson(last.strategy, spec?.strategy))) return [];
  const present = wiringOf(spec?.strategy ?? {}, status);
  const all = [wiringOf(last.strategy, status), ...(last.former ?? [])];
  return all.filter(({ strategy }) => !sameJson(strategy, present.strategy));
}

/** A user's router leaves no mark by which to know its objects again, so it is not asked once it has been released. */
export function routersFor(one: Wiring, available: readonly Router[]): readonly Router[] {
  return isReleased(one) ? available.filter((router) => builtInRouters.includes(router)) : available;
}

/** The Rollout as a router would have been shown it under that wiring. */
export function wiredAs(rollout: Rollout, { strategy, stablePingPong }: Wiring): Rollout {
  const status = { ...rollout.status, canary: { ...rollout.status?.canary, stablePingPong } };
  return { ...rollout, spec: { ...rollout.spec, strategy }, status };
}

/** The Services and router objects that a Rollout names. */
export function trafficNeeds(snapshot: ClusterSnapshot, rollout: Rollout, available: readonly Router[]): Need[] {
  return [
    ...servicesNamedBy(rollout).map(({ name }) => refTo(KINDS.service, namespaceOf(rollout), name)),
    ...routersOf(snapshot, rollout, available).flatMap(({ router, context }) => [
      ...router.needs(context),
      ...(router.consults?.(context) ?? []),
    ]),
  ];
}

/** The wirings of each strategy in the record that the spec, which need not be valid, does not have now. */
function recordedWirings(snapshot: ClusterSnapshot, rollout: Rollout): Wiring[] {
  const last = recordOf(snapshot, rollout);
  if (!last) return [];
  const followed = sameJson(last.strategy, rollout.spec?.strategy) ? [] : [wiringOf(last.strategy, rollout.status)];
  return [...followed, ...(last.former ?? [])];
}

/** The Rollout under each of those that its own pass looks after. In an update, that takes a released one up again. */
export function recordedRollouts(snapshot: ClusterSnapshot, rollout: Rollout): Rollout[] {
  const isAtRest = rollout.status?.stableRS === rollout.status?.currentPodHash;
  return recordedWirings(snapshot, rollout).flatMap((one) =>
    isReleased(one) && isAtRest ? [] : wiredAs(rollout, one),
  );
}

/** What the record names beyond the spec. Whoever has left a router may have taken the right to read its objects away. */
export function recordedNeeds(snapshot: ClusterSnapshot, rollout: Rollout, available: readonly Router[]): Need[] {
  return recordedWirings(snapshot, rollout).flatMap((one) => {
    const needs = trafficNeeds(snapshot, wiredAs(rollout, one), routersFor(one, available));
    return isReleased(one) ? needs.map((need): Need => ({ ...need, optional: true })) : needs;
  });
}

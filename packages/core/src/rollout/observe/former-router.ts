// A router that only an earlier strategy names. Where two strategies name one object or subset, the later governs it.

import { keyOf, refOf } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import { type ConfiguredRouter, confinedTo, objectsOf, SIDES, type Side, stateOf } from "../../routers/index.ts";
import { NO_PODS } from "../../routers/shared/side.ts";
import { sameJson } from "../../support/json.ts";
import { isPinnedBy, type ObservedRouter, subsetName, waysOf } from "./traffic.ts";

export function governs(router: ConfiguredRouter, object: KubeObject): boolean {
  return objectsOf(router).some((one) => keyOf(refOf(one)) === keyOf(refOf(object)));
}

/** A user's router does not say where its subsets are, so all its objects may hold either. */
function holdsSubset({ router, context }: ConfiguredRouter, side: Side, object: KubeObject): boolean {
  const place = router.subsetAt?.(context, side);
  return !place || keyOf(place.holder) === keyOf(refOf(object));
}

/** The name that a later router has for this side's subset, which it may have on its other side. */
function governedName(former: ObservedRouter, side: Side, governor: ObservedRouter): string | undefined {
  const placeOf = ({ router, context }: ObservedRouter, one: Side): unknown => router.subsetAt?.(context, one) ?? one;
  const there = SIDES.find((one) => sameJson(placeOf(governor, one), placeOf(former, side)));
  // An idle canary subset may stand for stable's revision and select no pod, which is no way back for a route.
  const isAlike = there === side || (there && governor.state.subsets?.[there] === former.state.subsets?.[side]);
  return there && (isAlike ? subsetName(governor, there) : subsetName(former, side));
}

/** Shown, and let write, only what no later router governs. Undefined if they govern all its objects. */
export function formerRouter(
  configured: ConfiguredRouter,
  later: readonly ObservedRouter[],
  label: string,
): ObservedRouter | undefined {
  const { router, context } = configured;
  const namesakes = later.filter((other) => other.router.name === router.name);
  const objects = objectsOf(configured);
  const own = objects.filter((object) => !namesakes.some((other) => governs(other, object)));
  if (own.length === 0 && namesakes.length > 0) return undefined;
  // An object that holds a subset stays in sight, as the routes lead through that whoever governs it.
  const shared = objects.filter((object) => !own.includes(object) && isPinnedBy(context.rollout, object));
  const hidden = objects.filter((object) => !own.includes(object) && !shared.includes(object));
  const snapshot = { ...context.snapshot, objects: context.snapshot.objects.filter((one) => !hidden.includes(one)) };
  const seen = { router: confinedTo(router, own), context: { ...context, snapshot } };
  const state = stateOf(seen);
  // Routes that name no Services lead through subsets, and so to no pod while the object that holds those is missing.
  const lacksSubsets = state.splits.length > 0 && waysOf({ ...seen, state }).length === 0;
  const subsets = lacksSubsets ? { stable: NO_PODS, canary: NO_PODS } : state.subsets;
  const former = { ...seen, state: { ...state, subsets }, label };

  const governedNames: Partial<Record<Side, string>> = {};
  const pinnable = [...own];
  for (const side of SIDES) {
    const holder = shared.find((object) => holdsSubset(configured, side, object));
    if (!holder) continue;
    const governors = namesakes.filter((other) => governs(other, holder));
    governedNames[side] = governors.map((other) => governedName(former, side, other)).find(Boolean);
    if (!governedNames[side]) pinnable.push(holder);
  }
  return { ...former, governedNames, router: { ...seen.router, setSubsets: confinedTo(router, pinnable).setSubsets } };
}

// The writes to routers' objects: weights, and header and mirror routes.
import type { ActionEvent } from "../../actions/action.ts";
import type { Edit } from "../../actions/edit.ts";
import type { Side } from "../../routers/index.ts";
import type { ArmWeight, Weights } from "../../routers/router.ts";
import { sameJson } from "../../support/json.ts";
import { type Lane, type ObservedRouter, selectedHash, type Traffic } from "../observe/traffic.ts";
import type { Plan } from "./plan.ts";
import { capacityOf, mayShiftTo } from "./safety.ts";

interface Intent {
  readonly type: "SwitchSubsets" | "SetTrafficWeights" | "SetManagedRoutes";
  readonly reason: string;
  /** For when the last edit has been applied. */
  readonly events?: readonly ActionEvent[];
}

/** True if every edit was added. A router's edits are safe in their own order, so the first one left out ends them. */
export function addRouterEdits(
  plan: Plan,
  { router }: ObservedRouter,
  edits: readonly Edit[],
  intent: Intent,
): boolean {
  return edits.every((edit, index) => {
    const reason = router.eventReason?.(edit);
    const message = `${edit.target.kind} ${edit.target.name}: ${intent.reason}`;
    const own: ActionEvent[] = reason ? [{ type: "Normal", reason, message }] : [];
    return plan.add({ ...intent, ...edit, events: [...own, ...((index === edits.length - 1 && intent.events) || [])] });
  });
}

function withLanes(traffic: Traffic, router: ObservedRouter, change: Partial<Lane>): Traffic {
  return { ...traffic, lanes: traffic.lanes.map((lane) => (lane.router === router ? { ...lane, ...change } : lane)) };
}

export function setManagedRoutes(plan: Plan): void {
  const routes = plan.target.managedRoutes;
  const reason =
    routes.length > 0
      ? `the steps ask for routes ${routes.map(({ name }) => name).join(", ")}`
      : "no header or mirror route is wanted now";
  for (const observed of plan.traffic.routers) {
    const edits = observed.router.setManagedRoutes?.(observed.context, routes) ?? [];
    const complete = addRouterEdits(plan, observed, edits, { type: "SetManagedRoutes", reason });
    if (edits.length > 0 && (complete || routes.length > 0)) {
      plan.traffic = withLanes(plan.traffic, observed, { hasManagedRoutes: routes.length > 0 });
    }
  }
}

function isInPlace({ traffic, target }: Plan, side: Side): boolean {
  return traffic.selectors.every(
    (selector) => selector.side !== side || selector.hash === target.selects(selector).hash,
  );
}

/** Canary weights from `wanted` back to the live one: the whole way, then as far as one side's ready pods carry it. */
function stagesTowards(plan: Plan, lane: Lane, wanted: number): number[] {
  const live = lane.weights.canary;
  if (live === wanted) return [wanted];
  const { replicas, totalWeight } = plan.view.settings;
  const carriedBy = (side: Side): number[] => {
    const pods = capacityOf(plan, selectedHash(plan.traffic, lane[side])).credited;
    // Their own share, and the most that does not add up to a further pod's.
    return [Math.floor((pods * totalWeight) / replicas), Math.ceil(((pods + 1) * totalWeight) / replicas) - 1];
  };
  const between = [...carriedBy("stable").map((weight) => totalWeight - weight), ...carriedBy("canary")]
    .filter((weight) => (weight - live) * (wanted - weight) > 0)
    .sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted));
  return [wanted, ...between, live];
}

/** The safe weights nearest to the target. A side gains traffic only while it selects the revision that it should. */
function nextWeights(
  plan: Plan,
  observed: ObservedRouter,
  wanted: Pick<Weights, "canary" | "arms">,
): Weights | undefined {
  const lanes = plan.traffic.lanes.filter(({ router }) => router === observed);
  const [first] = lanes;
  if (!first) return undefined;
  // Staying as it is needs no permission.
  const settled = ({ weights }: Lane): boolean =>
    weights.canary === wanted.canary && sameJson(weights.arms, wanted.arms);
  if (lanes.every(settled)) return { stable: first.weights.stable, canary: wanted.canary, arms: wanted.arms };
  const { totalWeight } = plan.view.settings;
  const stableMayGain = isInPlace(plan, "stable");
  const permitted = (weights: Weights): boolean =>
    weights.stable >= 0 &&
    lanes.every((lane) => weights.canary <= Math.max(lane.weights.canary, wanted.canary)) &&
    lanes.every((lane) => stableMayGain || weights.stable <= lane.weights.stable) &&
    mayShiftTo(plan, withLanes(plan.traffic, observed, { weights }));
  const dividing = (canary: number, arms: readonly ArmWeight[]): Weights => ({
    stable: arms.reduce((rest, { weight }) => rest - weight, totalWeight - canary),
    canary,
    arms,
  });
  return stagesTowards(plan, first, wanted.canary)
    .flatMap((canary) => [dividing(canary, wanted.arms), dividing(canary, first.weights.arms)])
    .find(permitted);
}

export function setWeights(plan: Plan): void {
  const { target, view } = plan;
  const toCanary = plan.traffic.selectors.every(({ side, hash }) => side !== "canary" || hash === view.current.hash);
  for (const observed of plan.traffic.routers) {
    const wanted = {
      canary: toCanary ? target.canaryWeight : 0,
      arms: observed.router.supports?.arms ? target.arms : [],
    };
    const weights = nextWeights(plan, observed, wanted);
    if (weights?.canary !== wanted.canary || weights.arms !== wanted.arms) {
      plan.wait({
        on: "pods",
        message: `${observed.router.name} moves the rest of the traffic once ready pods can take it`,
      });
    }
    const edits = weights ? observed.router.setWeights(observed.context, weights) : [];
    if (!weights || edits.length === 0) continue;

    const from = observed.routes.splits[0]?.canary ?? 0;
    const parts = [
      `${weights.stable} to stable`,
      `${weights.canary} to the canary`,
      ...weights.arms.map((arm) => `${arm.weight} to ${arm.service}`),
    ];
    const message = `Traffic weight updated from ${from} to ${weights.canary}`;
    const events: ActionEvent[] =
      from === weights.canary ? [] : [{ type: "Normal", reason: "TrafficWeightUpdated", message }];
    if (
      addRouterEdits(plan, observed, edits, { type: "SetTrafficWeights", reason: `send ${parts.join(", ")}`, events })
    ) {
      plan.traffic = withLanes(plan.traffic, observed, { weights });
    } else {
      // Some of its objects may have the new weights and some the old, so from here on both must be provided for.
      const half = plan.traffic.lanes.filter(({ router }) => router === observed).map((lane) => ({ ...lane, weights }));
      plan.traffic = { ...plan.traffic, lanes: [...plan.traffic.lanes, ...half] };
    }
  }
}

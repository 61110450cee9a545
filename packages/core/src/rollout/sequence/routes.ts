// The writes to routers' objects: weights, and header and mirror routes.
import type { ActionEvent } from "../../actions/action.ts";
import type { Edit } from "../../actions/edit.ts";
import type { Side } from "../../routers/index.ts";
import type { Weights } from "../../routers/router.ts";
import { sameJson } from "../../support/json.ts";
import { named } from "../decide/desired-state.ts";
import { reachesNoRevision } from "../observe/reach.ts";
import {
  type ObservedRouter,
  selectedHash,
  sideSelects,
  type Traffic,
  type WeightedRoute,
} from "../observe/traffic.ts";
import { unverifiedWait } from "../observe/verified.ts";
import { weightsOf } from "../observe/weights.ts";
import type { Plan } from "./plan.ts";
import { mayShiftTo, readyPlusTolerated, toleratedOf } from "./safety.ts";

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

export function withRoutes(traffic: Traffic, router: ObservedRouter, change: Partial<WeightedRoute>): Traffic {
  return {
    ...traffic,
    routes: traffic.routes.map((route) => (route.router === router ? { ...route, ...change } : route)),
  };
}

export function setManagedRoutes(plan: Plan): void {
  const routes = plan.desired.managedRoutes;
  const reason =
    routes.length > 0
      ? `the steps ask for routes ${routes.map(({ name }) => name).join(", ")}`
      : "no header or mirror route is wanted now";
  for (const observed of plan.traffic.routers) {
    const edits = observed.router.setManagedRoutes?.(observed.context, routes) ?? [];
    const complete = addRouterEdits(plan, observed, edits, { type: "SetManagedRoutes", reason });
    if (edits.length > 0 && (complete || routes.length > 0)) {
      plan.traffic = withRoutes(plan.traffic, observed, { hasManagedRoutes: routes.length > 0 });
    }
  }
}

/** Whether the stable side reaches no other revision than it should. One that reaches none is for `mayShiftTo` to judge. */
function stableIsInPlace({ traffic, desired, revisions }: Plan): boolean {
  return desired.selectors.every(({ name, side, revision }) => {
    const selector = named(traffic.selectors, name);
    const wanted = revision && named(revisions, revision).hash;
    return side !== "stable" || selector.former || selector.hash === wanted || reachesNoRevision(selector, revisions);
  });
}

/** Canary weights from `wanted` back to the live one: the whole way, then as far as one side's ready pods carry it. */
function weightsTowards(plan: Plan, route: WeightedRoute, wanted: number): number[] {
  const live = route.weights.canary;
  if (live === wanted) return [wanted];
  const { replicas, totalWeight } = plan.desired.limits;
  const carriedBy = (side: Side): number[] => {
    const hash = selectedHash(plan.traffic, route[side]);
    const pods = readyPlusTolerated(plan, hash);
    const share = (pods * totalWeight) / replicas;
    // 1 pod of 4 carries 25 as its own share. Where missing pods are borne, it takes up to 49 before a second is needed.
    const mayStretch = plan.revisions.some((one) => one.hash === hash && toleratedOf(plan, one) > 0);
    return [Math.floor(share), mayStretch ? Math.ceil(((pods + 1) * totalWeight) / replicas) - 1 : Math.ceil(share)];
  };
  const between = [...carriedBy("stable").map((weight) => totalWeight - weight), ...carriedBy("canary")]
    .filter((weight) => (weight - live) * (wanted - weight) > 0)
    .sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted));
  return [wanted, ...between, live];
}

/** The safe weights nearest to the target. A side gains traffic only while it selects the revision that it should. */
export function nextWeights(
  plan: Plan,
  observed: ObservedRouter,
  wanted: Pick<Weights, "canary" | "arms">,
): Weights | undefined {
  const routes = plan.traffic.routes.filter(({ router }) => router === observed);
  const [first] = routes;
  if (!first) return undefined;
  // Weights that are already as wanted move no traffic. Judging them could only take traffic from pods that serve it.
  const settled = ({ weights }: WeightedRoute): boolean =>
    weights.canary === wanted.canary && sameJson(weights.arms, wanted.arms);
  if (routes.every(settled)) return { stable: first.weights.stable, canary: wanted.canary, arms: wanted.arms };
  const { totalWeight } = plan.desired.limits;
  const stableMayGain = stableIsInPlace(plan);
  const permitted = (weights: Weights): boolean =>
    weights.stable >= 0 &&
    routes.every((route) => weights.canary <= Math.max(route.weights.canary, wanted.canary)) &&
    routes.every((route) => stableMayGain || weights.stable <= route.weights.stable) &&
    mayShiftTo(plan, withRoutes(plan.traffic, observed, { weights }));
  return weightsTowards(plan, first, wanted.canary)
    .flatMap((canary) => [wanted.arms, first.weights.arms].map((arms) => weightsOf(totalWeight, canary, arms)))
    .find(permitted);
}

/** Whether this router's own canary side selects the newest revision. Another's may take a pass longer. */
function leadsToNewest({ traffic, desired, revisions }: Plan, observed: ObservedRouter): boolean {
  const selectors = traffic.selectors.filter(({ router }) => !router || router === observed);
  return sideSelects({ ...traffic, selectors }, "canary", named(revisions, desired.newest.name).hash);
}

export function setWeights(plan: Plan): void {
  const unverified = unverifiedWait(plan.traffic);
  if (unverified) plan.wait(unverified);
  const { desired } = plan;
  for (const observed of plan.traffic.routers) {
    const wanted = {
      canary: leadsToNewest(plan, observed) ? desired.canaryWeight : 0,
      arms: observed.router.supports?.arms ? desired.arms : [],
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

    const from = observed.state.splits[0]?.canary ?? 0;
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
      plan.traffic = withRoutes(plan.traffic, observed, { weights, rewritten: true });
    } else {
      // Some of its objects may have the new weights and some the old, so from here on both must be provided for.
      const half = plan.traffic.routes
        .filter(({ router }) => router === observed)
        .map((route) => ({ ...route, weights, rewritten: true as const }));
      plan.traffic = { ...plan.traffic, routes: [...plan.traffic.routes, ...half] };
    }
  }
}

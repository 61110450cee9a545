// What becomes of the routes and selectors of earlier strategies: they go back to stable, follow it, and are let go.

import { canBeUnpinned, mayUnpin } from "../classify/handover.ts";
import type { Phase } from "../classify/phase.ts";
import { missedLabel } from "../observe/reach.ts";
import type { WeightedRoute } from "../observe/traffic.ts";
import { hasWeightOffStable, isDiverted, type Selector, selectedHash } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";

/** Whether stable must have the pods for all the traffic, as a former route sends it there or is about to. */
export function stableTakesFormerRoutes(view: View): boolean {
  const { traffic } = view;
  // Weight that moves between two Services which both select every pod needs no more of them.
  const isOpen = ({ stable, canary, weights }: WeightedRoute): boolean =>
    weights.arms.length === 0 && [stable, canary].every((name) => selectedHash(traffic, name) === undefined);
  // Clients that may not exist are no reason to exceed maxSurge. If their Service cannot be opened, no pod of theirs goes.
  const isLetGo = ({ presumed, stable }: WeightedRoute): boolean =>
    !!presumed && formerSelectors(view).some(({ selector, unpins }) => unpins && selector.name === stable);
  return traffic.handovers.some(({ routes }) =>
    routes.some(
      (route) =>
        (hasWeightOffStable(route) && !isOpen(route)) ||
        (!route.hasManagedRoutes && selectedHash(traffic, route.stable) && !isLetGo(route)),
    ),
  );
}

/** Whether a selector of the present strategy would hand a new revision what a former route still sends through it. */
export function leaksFormerTraffic({ traffic, stable }: View, phase: Phase, selector: Selector): boolean {
  const { name, side } = selector;
  if (side === "stable" || (phase.state === "promoting" && !phase.frozenBy)) return false;
  // A side with no weight is kept for the weight's return, which cannot come if it misses stable's pods.
  const leadsThere = (route: WeightedRoute): boolean =>
    route.canary === name || (route.stable === name && (route.weights.stable > 0 || !missedLabel(selector, stable)));
  return traffic.handovers.some(({ routes }) => routes.some((route) => isDiverted(route) && leadsThere(route)));
}

/** Until a router has been told of a renamed Service, its objects may still lead to the old one. */
function routersAreRewired({ traffic }: View): boolean {
  return traffic.routers.every(({ router, context, state: { splits } }) => {
    const [live] = splits;
    return !splits.some(({ replaced }) => replaced?.length) && (!live || router.setWeights(context, live).length === 0);
  });
}

/** The former selectors that may be written now. Each follows stable, unless it is time to let it select every pod. */
export function formerSelectors(view: View): { selector: Selector; unpins: boolean }[] {
  const { handovers } = view.traffic;
  const rewired = handovers.length === 0 || routersAreRewired(view);
  return handovers.flatMap((handover) =>
    handover.pinned
      .filter(({ side }) => rewired || side === "stable")
      .map((selector) => ({ selector, unpins: rewired && mayUnpin(view, handover) && canBeUnpinned(selector) })),
  );
}

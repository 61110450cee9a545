// A router may know that its proxies still follow earlier weights. What those were, it cannot say.
import type { Wait } from "../explanation.ts";
import { selectedHash, type Traffic, type WeightedRoute } from "./traffic.ts";

export function isUnverified({ router, rewritten }: WeightedRoute): boolean {
  const verified = router?.state.verified;
  return verified === false || (verified === true && rewritten === true);
}

/** Whether earlier weights may still be sending traffic to this revision, of which any amount is then possible. */
export function mayStillReach(traffic: Traffic, hash: string): boolean {
  if (traffic.unregistered?.reached.includes(hash)) return true;
  return traffic.routes.some(
    (route) => isUnverified(route) && [route.stable, route.canary].some((name) => selectedHash(traffic, name) === hash),
  );
}

export function unverifiedWait({ routes, unregistered }: Traffic): Wait | undefined {
  const name = routes.find(isUnverified)?.router?.router.name;
  return name === undefined
    ? unregistered?.wait
    : { on: "router", message: `${name} has not put its weights into effect yet` };
}

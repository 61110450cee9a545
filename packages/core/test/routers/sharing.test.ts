// Two Rollouts that each have a route of their own in one object. Neither may undo what the other writes.
import { describe, expect, test } from "vitest";
import { header, Rig, rolloutWith, weights } from "./rig.ts";
import { GATEWAY, gatewayRoute, ingress, managedRoutes, pathTo, to, virtualService } from "./setups.ts";

const NAMES = ["cart", "help"];
const sidesOf = (name) => [`${name}-live`, `${name}-next`];

function shared(routingOf, object) {
  const rollouts = NAMES.map((name) => {
    const [stableService, canaryService] = sidesOf(name);
    const rollout = rolloutWith({ ...routingOf(name), managedRoutes }, { stableService, canaryService });
    return { ...rollout, metadata: { ...rollout.metadata, name } };
  });
  return new Rig(rollouts, object);
}

const SHARED = {
  istio: () =>
    shared(
      (name) => ({ istio: { virtualService: { name: "edge", routes: [name] } } }),
      virtualService({ http: NAMES.map((name) => ({ name, route: sidesOf(name).map((host) => to(host)) })) }, "edge"),
    ),
  gateway: () =>
    shared(
      () => ({ plugins: { [GATEWAY]: { httpRoute: "edge" } } }),
      gatewayRoute(
        "HTTPRoute",
        NAMES.map((rule) => ({ backendRefs: sidesOf(rule).map((name) => ({ name, port: 80 })) })),
        "edge",
      ),
    ),
  alb: () =>
    shared(
      (name) => ({ alb: { ingress: "edge", rootService: name, servicePort: 80 } }),
      ingress(
        "edge",
        NAMES.map((name) => pathTo(name, { name: "use-annotation" }, `/${name}`)),
      ),
    ),
};

/** Lets both write until neither has more to write, and gives what each then reads. */
function settle(rig, wishes) {
  const forEachRollout = (act) =>
    NAMES.map((name) => {
      rig.rolloutName = name;
      return act(...wishes[name]);
    });
  const round = () => forEachRollout((weight, ...routes) => [...rig.weigh(weight), ...rig.route(...routes)]).flat();
  round();
  round();
  expect(round()).toEqual([]);
  return forEachRollout(() => rig.read()).map(({ splits, managedRoutes }) => [...splits, ...managedRoutes]);
}

describe.each(Object.entries(SHARED))("%s", (_, setUp) => {
  test("one at rest leaves the other's update alone, although they list the same managed routes", () => {
    const rig = setUp();
    expect(settle(rig, { cart: [0], help: [30, header("beta")] })).toEqual([[weights(0)], [weights(30), "beta"]]);
  });

  test("both may have a header route", () => {
    expect(settle(setUp(), { cart: [10, header("staff")], help: [30, header("beta")] })).toEqual([
      [weights(10), "staff"],
      [weights(30), "beta"],
    ]);
  });

  test("a route's name goes to the second only once the first is done with it", () => {
    const rig = setUp();
    const help = [30, header("beta")];
    expect(settle(rig, { cart: [10, header("beta")], help })).toEqual([[weights(10), "beta"], [weights(30)]]);
    expect(settle(rig, { cart: [0], help })).toEqual([[weights(0)], [weights(30), "beta"]]);
  });
});

test("a Gateway API route is labelled until the last update on it is over", () => {
  const rig = SHARED.gateway();
  const labelsAfter = (cart, help) => {
    settle(rig, { cart: [cart], help: [help] });
    return Object.values(rig.get("HTTPRoute", "edge").metadata.labels ?? {}).join();
  };
  expect([labelsAfter(10, 30), labelsAfter(0, 30), labelsAfter(0, 0)]).toEqual(["in-progress", "in-progress", ""]);
});

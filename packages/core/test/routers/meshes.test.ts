import { describe, expect, test } from "vitest";
import { HASH, weights } from "./rig.ts";
import { SETUPS, traefikService } from "./setups.ts";

describe("Traefik", () => {
  test("an absent weight counts 1", () => {
    const rig = SETUPS["traefik 3"]();
    rig.put(traefikService("traefik.io", [{ name: "cart-live", weight: 3 }, { name: "cart-next" }]));
    expect(rig.read().splits).toEqual([weights(25)]);
    rig.weigh(0);
    expect(rig.get("TraefikService").spec.weighted.services).toEqual([
      { name: "cart-live", weight: 100 },
      { name: "cart-next", weight: 0 },
    ]);
  });

  test("stands beside another service whose weight leaves no room", () => {
    const rig = SETUPS["traefik 3"]();
    rig.put(
      traefikService("traefik.io", [{ name: "cart-live" }, { name: "cart-next" }, { name: "legacy", weight: 100 }]),
    );
    rig.weigh(20);
    expect(rig.get("TraefikService").spec.weighted.services.map(({ weight }) => weight)).toEqual([80, 20, 100]);
    expect(rig.read().splits).toEqual([{ stable: 80, canary: 20, arms: [] }]);
  });

  test("misses its object in the group that the cluster serves", () => {
    const rig = SETUPS["traefik 3"]();
    rig.remove("TraefikService");
    rig.feedback = { servedVersions: { "TraefikService.traefik.io": "traefik.io/v1alpha1" } };
    expect(rig.read().problems[0].missing.apiVersion).toBe("traefik.io/v1alpha1");
  });
});

describe("App Mesh", () => {
  const hashesIn = (rig) =>
    ["live", "next"].map((name) => rig.get("VirtualNode", name).spec.podSelector.matchLabels[HASH]);

  test("the two nodes never come to rest on the same pods", () => {
    const rig = SETUPS.appMesh();
    rig.pin(undefined, "a");
    expect(hashesIn(rig)).toEqual([undefined, "a"]);
    rig.pin("a", "a");
    rig.weigh(0);
    expect(hashesIn(rig)).toEqual(["a", "canary-hash"]);
    rig.remove("Rollout");
    rig.release();
    expect(hashesIn(rig)).toEqual([undefined, "canary-hash"]);
  });

  test("the canary's node keeps its pods for as long as it has traffic", () => {
    const rig = SETUPS.appMesh();
    rig.pin("a", "b");
    rig.weigh(100);
    rig.pin("b", "b");
    expect(hashesIn(rig)).toEqual(["b", "b"]);
    expect(rig.weigh(0)).toEqual(["patch VirtualRouter cart", "patch VirtualNode next"]);
    expect(hashesIn(rig)).toEqual(["b", "canary-hash"]);
  });

  test("the canary's node gets its pods back before it gets traffic", () => {
    const rig = SETUPS.appMesh();
    rig.pin("a", "a");
    rig.weigh(0);
    expect(rig.weigh(30)).toEqual(["patch VirtualNode next", "patch VirtualRouter cart"]);
    expect(hashesIn(rig)).toEqual(["a", "a"]);
  });

  test("weighs only the listed routes, and names one that is missing", () => {
    const rig = SETUPS.appMesh();
    const list = (routes) =>
      rig.change("Rollout", "cart", ({ spec }) =>
        Object.assign(spec.strategy.canary.trafficRouting.appMesh.virtualService, { routes }),
      );
    list(["grpcRoute"]);
    rig.weigh(20);
    list(["httpRoute", "grpcRoute", "gone"]);
    expect(rig.read().splits).toEqual([weights(0), weights(20)]);
    expect(rig.problems()).toContain('routes[2]: VirtualRouter "cart" has no route "gone"');
  });

  test("leaves alone the routes to other workloads, but needs one of its own", () => {
    const rig = SETUPS.appMesh();
    const weightedTargets = ["help-live", "help-next"].map((name) => ({ virtualNodeRef: { name }, weight: 50 }));
    const help = { name: "help", tcpRoute: { action: { weightedTargets } } };
    rig.change("VirtualRouter", "cart", ({ spec }) => spec.routes.splice(0, 3, help));
    rig.weigh(20);
    expect(rig.read()).toMatchObject({ splits: [weights(20)], problems: [] });
    expect(rig.get("VirtualRouter").spec.routes[0]).toEqual(help);
    rig.change("VirtualRouter", "cart", ({ spec }) => spec.routes.pop());
    expect(rig.problems()).toContain('VirtualRouter "cart" has no route to "live" and "next"');
  });

  test("refuses a VirtualService without a router", () => {
    const rig = SETUPS.appMesh();
    rig.change("VirtualService", "cart", ({ spec }) => Object.assign(spec, { provider: { virtualNode: {} } }));
    expect(rig.problems()).toContain("must have a VirtualRouter as its provider");
  });
});

// What Argo Rollouts has mended since v1.9.1. Dotted VirtualService names are in routers/namesakes.test.ts.
import { createReconciler, snapshotOf } from "@rollstate/core";
import { describe, expect, test } from "vitest";
import { ANALYSIS, analysisTemplate, blueGreen, errors, nowOf, PROMOTE, play, routed } from "./rig.ts";

describe("a VirtualService with routes of steps and arms of an experiment", () => {
  const route = ["stable", "canary"].map((host, index) => ({ destination: { host }, weight: index === 0 ? 100 : 0 }));
  const http = [{ name: "main", route }];
  const virtualService = { apiVersion: "networking.istio.io/v1", kind: "VirtualService", metadata: { name: "shop" } };
  const trafficRouting = {
    istio: { virtualService: { name: "shop", routes: ["main"] } },
    managedRoutes: [{ name: "beta" }, { name: "shadow" }],
  };
  const steps = [
    { setWeight: 25 },
    { setHeaderRoute: { name: "beta", match: [{ headerName: "x-beta", headerValue: { exact: "yes" } }] } },
    { setMirrorRoute: { name: "shadow", match: [{ path: { prefix: "/" } }] } },
    {
      experiment: {
        duration: "10m",
        templates: ["a", "b", "c"].map((name) => ({ name, specRef: "canary", weight: 5 })),
      },
    },
  ];
  const httpOf = (sight) => sight.all("VirtualService")[0].spec.http;

  test.each([
    ["the promotion", { wait: "12m" }],
    ["an abort", { abort: true }],
  ])("is left with none of them after %s", (_, ending) => {
    const manifests = [{ ...virtualService, spec: { http } }, ...routed({ trafficRouting, steps })];
    const { after } = play(manifests, [{ deploy: "v2" }, ending]);
    expect(httpOf(after[0]).map(({ name, route }) => `${name}:${route.length}`)).toEqual([
      "beta:1",
      "shadow:5",
      "main:5",
    ]);
    expect(httpOf(after[1])).toEqual(http);
  });
});

describe("a scale-down deadline on the revision that a Rollout goes back to", () => {
  test("does not spare a canary its analysis", () => {
    const manifests = [analysisTemplate(), ...routed({ scaleDownDelaySeconds: 600, steps: [{ analysis: ANALYSIS }] })];
    const { after } = play(manifests, [errors([0]), { deploy: "v2" }, errors([9]), { deploy: "v1" }]);
    expect(after[2]).toMatchObject({ stable: "v2", deadlines: ["v1"] });
    expect(after[3]).toMatchObject({ phase: "Degraded", stable: "v2" });
  });

  test("spares blue-green its approval on the way back, and not on the way forward again", () => {
    const manifests = blueGreen({ autoPromotionEnabled: false, scaleDownDelaySeconds: 600 });
    const { after } = play(manifests, [{ deploy: "v2" }, PROMOTE, { deploy: "v1" }, { deploy: "v2" }, PROMOTE]);
    expect(after.slice(2)).toMatchObject([
      { phase: "Healthy", stable: "v1", deadlines: ["v2"] },
      { phase: "Paused", stable: "v1" },
      { phase: "Healthy", stable: "v2" },
    ]);
  });

  test("spares blue-green its approval only until it expires, even if no pass has seen that", () => {
    const { first, last } = play(blueGreen({ autoPromotionEnabled: false, scaleDownDelaySeconds: 600 }), [
      { deploy: "v2" },
      PROMOTE,
    ]);
    const rollout = {
      ...last.rollout,
      spec: first.rollout.spec,
      metadata: { ...last.rollout.metadata, generation: 3 },
    };
    const skipsAfter = (seconds) => {
      const snapshot = snapshotOf(last.objects, new Date(+nowOf(last) + seconds * 1000), { answered: "all" });
      const { status } = createReconciler()
        .reconcile(snapshot, rollout)
        .find(({ type }) => type === "UpdateStatus");
      return status.promoteFull === true;
    };
    expect([0, 601].map(skipsAfter)).toEqual([true, false]);
  });
});

// What an earlier strategy claimed is brought back to safety before it is let go.
import { describe, expect, test } from "vitest";
import { basic, blueGreen, cap, editSpec, gated, PROMOTE, play, routed, service } from "./rig.ts";

const v2 = { deploy: "v2" };
const LATER = { wait: "2m" };
const editCanary = (canary) => editSpec({ strategy: { canary } });
const recordOf = (sight, image) => JSON.parse(sight.replicaSet(image).metadata.annotations["rollstate/strategies"]);
const unreleased = (sight, image) => recordOf(sight, image).former?.filter(({ releasedAt }) => !releasedAt) ?? [];
const weightsOf = (sight) =>
  Object.fromEntries(
    sight.all("TrafficSplit")[0].spec.backends.map(({ service, weight }) => [service, Number(weight)]),
  );

describe("a dropped router", () => {
  const shrinking = routed({ steps: gated(75), dynamicStableScale: true });
  const dropped = editCanary({ trafficRouting: null, dynamicStableScale: null });

  test("gives its weight back only as stable's pods can take it, and the canary keeps the pods for the rest", () => {
    const { after } = play(shrinking, [v2, [cap("v1", 2), dropped, { abort: true }], cap("v1", 4)]);
    expect(weightsOf(after[0])).toEqual({ stable: 25, canary: 75 });
    expect(weightsOf(after[1])).toEqual({ stable: 50, canary: 50 });
    expect(after[1].pods).toBe("v1:4 v2:2");
    expect(unreleased(after[1], "v2")).toHaveLength(1);
    expect(weightsOf(after[2])).toEqual({ stable: 100, canary: 0 });
    expect(after[2].pods).toBe("v1:4");
  });

  test("leaves stable its pods until the update ends, as the route still leads to the stable Service", () => {
    const { after } = play(shrinking, [v2, dropped, PROMOTE]);
    expect(after[1]).toMatchObject({ pods: "v1:4 v2:3", selects: { stable: "v1" } });
    expect(after[2]).toMatchObject({ pods: "v2:4", selects: { stable: "v2" } });
    expect(unreleased(after[2], "v2")).toEqual([]);
  });

  test("does not hand its weight to the preview of a later revision", () => {
    const toBlueGreen = { activeService: "stable", previewService: "canary", autoPromotionEnabled: false };
    const edit = editSpec({ strategy: { canary: null, blueGreen: toBlueGreen } });
    const { after } = play(shrinking, [v2, [cap("v1", 1), edit, { deploy: "v3" }], cap("v1", 4)]);
    expect(after[1].selects.canary).toBe("v2");
    expect(after[2]).toMatchObject({ selects: { stable: "v1", canary: "v3" }, traffic: "v1:100" });
  });

  test("is weighed on its own scale", () => {
    const ingress = {
      apiVersion: "networking.k8s.io/v1",
      kind: "Ingress",
      metadata: { name: "shop" },
      spec: { rules: [{ http: { paths: [{ backend: { service: { name: "stable", port: { number: 80 } } } }] } }] },
    };
    const trafficRouting = { nginx: { stableIngress: "shop" }, maxTrafficWeight: 1000 };
    const manifests = [ingress, ...routed({ steps: gated(750), dynamicStableScale: true, trafficRouting })];
    const edit = editCanary({ trafficRouting: null, dynamicStableScale: null, steps: gated(25) });
    const { last } = play(manifests, [v2, [cap("v1", 2), edit]]);
    const canary = last.all("Ingress").find(({ metadata }) => metadata.name.endsWith("-canary"));
    expect(canary.metadata.annotations["nginx.ingress.kubernetes.io/canary-weight"]).toBe("500");
    expect(last.pods).toBe("v1:4 v2:2");
  });
});

describe("a Service that has been given back", () => {
  const manifests = [service("front"), ...blueGreen({ autoPromotionEnabled: false })];
  const givenBack = [editSpec({ strategy: { blueGreen: { activeService: "front" } } }), LATER];
  const HASH = "rollouts-pod-template-hash";
  const hashOfV1 = () => play(manifests, [LATER]).last.replicaSet("v1").metadata.labels[HASH];
  const pinned = (annotations) => ({
    patch: {
      kind: "Service",
      name: "active",
      merge: { metadata: { annotations }, spec: { selector: { [HASH]: hashOfV1() } } },
    },
  });

  test("is taken up again if it comes back with the Rollout's mark", () => {
    const mark = { "argo-rollouts.argoproj.io/managed-by-rollouts": manifests.at(-1).metadata.name };
    const { last } = play(manifests, [givenBack, v2, pinned(mark)]);
    expect(last.selects.active).toBe("v1");
    expect(unreleased(last, "v2")).toHaveLength(1);
  });

  test("is left alone if a person pins it", () => {
    const { last } = play(manifests, [givenBack, v2, pinned({}), PROMOTE, LATER]);
    expect(last.selects).toMatchObject({ active: "v1", front: "v2" });
    expect(unreleased(last, "v2")).toEqual([]);
  });

  test("is watched for two more revisions, and then forgotten", () => {
    const { after } = play(manifests, [givenBack, v2, { deploy: "v3" }, { deploy: "v4" }]);
    expect(recordOf(after[2], "v3").former).toMatchObject([{ releasedAt: 1 }]);
    expect(recordOf(after[3], "v4").former).toBeUndefined();
  });
});

describe("a Service that is no longer named", () => {
  const manifests = [service("front"), ...blueGreen({ autoPromotionEnabled: false })];
  const renamed = editSpec({ strategy: { blueGreen: { activeService: "front" } } });

  test("stays on stable during the update, and selects every pod only once the old ones are gone", () => {
    const { after } = play(manifests, [v2, renamed, PROMOTE, LATER]);
    expect(after[1].selects).toMatchObject({ active: "v1", front: "v1" });
    expect(after[2]).toMatchObject({ selects: { active: "v2", front: "v2" }, pods: "v1:4 v2:4" });
    expect(after[3].selects).toEqual({ active: undefined, front: "v2", preview: "v2" });
    expect(unreleased(after[3], "v2")).toEqual([]);
  });

  test("stays on stable through an abort, as a retry would otherwise reach its clients", () => {
    const { last } = play(manifests, [v2, renamed, { abort: true }, LATER, { retry: true }]);
    expect(last).toMatchObject({ selects: { active: "v1" }, pods: "v1:4 v2:4" });
  });

  test("is let go at once under a canary without a router, where pod counts divide the traffic", () => {
    const edit = editSpec({ strategy: { blueGreen: null, canary: { steps: gated(25) } } });
    const { last } = play(manifests, [v2, edit, LATER]);
    expect(last).toMatchObject({ selects: { active: undefined, preview: undefined }, pods: "v1:3 v2:1" });
  });
});

describe("a stable Service that a canary without a router no longer names", () => {
  const manifests = basic({ maxSurge: 1, maxUnavailable: 0 });
  const dropped = [editCanary({ stableService: null }), v2];

  test("is opened within maxSurge", () => {
    const { last, writes } = play(manifests, [dropped]);
    expect(last).toMatchObject({ phase: "Healthy", pods: "v2:4", selects: { stable: undefined } });
    expect(Math.max(...writes.map((write) => write.view().size))).toBe(5);
  });

  test("keeps its pods for as long as it cannot be opened", () => {
    const refused = { refuse: { kind: "Service", name: "stable", for: "1m" } };
    const { after } = play(manifests, [[refused, ...dropped], LATER], { settle: "1s" });
    expect(after[0]).toMatchObject({ pods: "v1:4 v2:1", selects: { stable: "v1" } });
    expect(after[1]).toMatchObject({ phase: "Healthy", pods: "v2:4", selects: { stable: undefined } });
  });
});

test("a record that a person has spoilt is written anew", () => {
  const { first } = play(routed({}), []);
  const name = first.replicaSet("v1").metadata.name;
  const merge = { metadata: { annotations: { "rollstate/strategies": '{"serial":9,"strategy":7}' } } };
  const { last } = play(routed({}), [{ patch: { kind: "ReplicaSet", name, merge } }]);
  expect(recordOf(last, "v1")).toEqual(recordOf(first, "v1"));
});

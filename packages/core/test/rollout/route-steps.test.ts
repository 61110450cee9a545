// Header and mirror routes, subsets, and several routers at once, as an update drives them.
import { describe, expect, test } from "vitest";
import { changed, eventsAfter, passOver, writesAfter } from "./passes.ts";
import { basic, cap, gated, HASH, PROMOTE, play, rollout, routed, service } from "./rig.ts";

const v2 = { deploy: "v2" };
const istioObject = (kind, name, spec) => ({ apiVersion: "networking.istio.io/v1", kind, metadata: { name }, spec });
const virtualService = (name, stable = { host: "stable" }, canary = { host: "canary" }) =>
  istioObject("VirtualService", name, {
    hosts: ["shop"],
    http: [
      {
        name: "main",
        route: [
          { destination: stable, weight: 100 },
          { destination: canary, weight: 0 },
        ],
      },
    ],
  });
const istio = { virtualService: { name: "shop", routes: ["main"] } };
const refuse = (kind, name?) => ({ refuse: { kind, name } });

describe("a header or mirror route", () => {
  const header = (name) => ({
    setHeaderRoute: { name, match: [{ headerName: "x-beta", headerValue: { exact: "yes" } }] },
  });
  const mirror = (name) => ({ setMirrorRoute: { name, match: [{ method: { exact: "GET" } }] } });
  const ONE_POD = { setCanaryScale: { replicas: 1 } };
  const PAUSE = { pause: {} };
  const stepping = (...steps) => [
    virtualService("shop"),
    ...routed({ trafficRouting: { istio, managedRoutes: [{ name: "beta" }, { name: "copy" }] }, steps }),
  ];
  const routesOf = ({ all }) =>
    all("VirtualService")[0]
      .spec.http.map(({ name }) => name)
      .join(" ");

  test("is made at its step, in its order of precedence, and lasts until a step or the promotion removes it", () => {
    const manifests = stepping(
      ONE_POD,
      PAUSE,
      mirror("copy"),
      PAUSE,
      header("beta"),
      PAUSE,
      { setMirrorRoute: { name: "copy" } },
      PAUSE,
    );
    const { after } = play(manifests, [v2, PROMOTE, PROMOTE, PROMOTE, PROMOTE]);
    expect(after.map(routesOf)).toEqual(["main", "copy main", "beta copy main", "beta main", "main"]);
  });

  test.each([
    ["an abort", { abort: true }],
    ["a full promote", [cap("v2", 1), { promote: "full" }]],
    ["the loss of the canary's pods", cap("v2", 0)],
    ["a newer revision that does not start", [cap("v3", 0), { deploy: "v3" }]],
  ])("goes on %s", (_, event) => {
    const { after } = play(stepping(ONE_POD, header("beta"), PAUSE), [v2, event]);
    expect(after.map(routesOf)).toEqual(["beta main", "main"]);
  });

  test.each([
    ["made", [header("beta")], [header("copy")]],
    ["made, for a mirror", [], [mirror("copy")]],
    ["removed", [header("beta"), header("copy")], [{ setHeaderRoute: { name: "copy" } }]],
  ])("holds its step until it is %s", (_, before, steps) => {
    const { last } = play(stepping(ONE_POD, ...before, PAUSE, ...steps, PAUSE), [
      v2,
      [refuse("VirtualService"), PROMOTE],
    ]);
    expect(last.step).toBe(before.length + 2);
  });

  test("waits for the canary's first pod without holding up the steps", () => {
    const { after } = play(stepping(header("beta"), PAUSE, ONE_POD, PAUSE), [v2, PROMOTE]);
    expect(after.map((sight) => [sight.step, routesOf(sight)])).toEqual([
      [1, "main"],
      [3, "beta main"],
    ]);
  });

  test("that cannot be removed leads to stable, and not to a newer revision that has not earned it", () => {
    const manifests = stepping(ONE_POD, header("beta"), PAUSE);
    const { last } = play(manifests, [v2, [refuse("VirtualService"), { deploy: "v3" }]]);
    expect(last).toMatchObject({ pods: "v1:4 v3:1", selects: { canary: "v1" } });
  });
});

describe("subsets", () => {
  const subsets = ["stable", "canary"];
  const destinationRule = { name: "shop", stableSubsetName: "stable", canarySubsetName: "canary" };
  const manifests = [
    service("shop"),
    virtualService("shop", ...subsets.map((subset) => ({ host: "shop", subset }))),
    istioObject("DestinationRule", "shop", {
      host: "shop",
      subsets: subsets.map((name) => ({ name, labels: { app: "shop" } })),
    }),
    rollout({ strategy: { canary: { trafficRouting: { istio: { ...istio, destinationRule } }, steps: gated(25) } } }),
  ];
  const selected = (sight) =>
    sight
      .all("DestinationRule")[0]
      .spec.subsets.map(({ labels }) =>
        ["v1", "v2"].find((image) => sight.replicaSet(image).metadata.labels[HASH] === labels[HASH]),
      );

  test("move as Services do: the canary's once it has a pod, and stable's at the promotion", () => {
    const story = play(manifests, [[cap("v2", 0), v2], cap("v2", null), PROMOTE]);
    expect(story.after.map((sight) => [...selected(sight), sight.traffic])).toEqual([
      ["v1", "v1", "v1:100"],
      ["v1", "v2", "v1:75 v2:25"],
      ["v2", "v2", "v2:100"],
    ]);
    expect(eventsAfter(story, story.first)).toEqual(
      expect.arrayContaining(
        ["UpdatedDestinationRule", "Updated VirtualService"].map((reason) =>
          expect.objectContaining({ type: "Normal", reason }),
        ),
      ),
    );
  });

  test("that cannot move get no weight", () => {
    const { last } = play(manifests, [[refuse("DestinationRule"), v2]]);
    expect(last.status.canary.weights.canary.weight).toBe(0);
  });
});

describe("several objects that divide traffic", () => {
  const both = [virtualService("shop"), ...routed({ trafficRouting: { istio, smi: {} }, steps: gated(25, 50) })];
  const virtualServices = ["east", "west"].map((name) => ({ name, routes: ["main"] }));
  const two = [
    virtualService("east"),
    virtualService("west"),
    ...routed({ trafficRouting: { istio: { virtualServices } }, dynamicStableScale: true, steps: gated(25, 75) }),
  ];

  test("all get a step's weight before it passes", () => {
    for (const [manifests, refusal] of [
      [both, refuse("TrafficSplit")],
      [both, refuse("VirtualService")],
      [two, refuse("VirtualService", "west")],
    ]) {
      expect(play(manifests, [v2, [refusal, PROMOTE]]).last.step).toBe(2);
    }
    expect(play(both, [v2, PROMOTE]).last).toMatchObject({ step: 3, traffic: "v1:50 v2:50" });
  });

  test.each(["east", "west"])("leave both revisions the pods for either weight while %s is behind", (name) => {
    expect(play(two, [v2, [refuse("VirtualService", name), PROMOTE]]).last.pods).toBe("v1:3 v2:3");
  });

  test("of one router announce a new weight once", () => {
    const story = play(two, [v2]);
    const announcing = writesAfter(story, story.first, "SetTrafficWeights").map(({ events }) =>
      events.some(({ reason }) => reason === "TrafficWeightUpdated"),
    );
    expect(announcing).toEqual([false, true]);
  });
});

describe("weight", () => {
  test("is not sent to a canary Service that still selects another revision", () => {
    const { last } = play(routed({ steps: gated(25) }), [[refuse("Service", "canary"), v2]]);
    expect(last.status.canary.weights.canary.weight).toBe(0);
  });

  test("is not given back to a stable Service that still selects the former stable", () => {
    const { last } = play(routed({ steps: gated(25) }), [v2, [refuse("Service", "stable"), PROMOTE], { wait: "30s" }]);
    expect(last).toMatchObject({ stable: "v2", traffic: "v2:100", pods: "v1:4 v2:4", deadlines: [] });
  });

  test("that a superseded canary had does not pass to its successor", () => {
    const { last } = play(routed({ steps: gated(25, 75) }), [v2, PROMOTE, [refuse("TrafficSplit"), { deploy: "v3" }]]);
    expect(last).toMatchObject({ traffic: "v1:100", selects: { canary: "v1" } });
  });

  test("is taken from a canary that is told to have no pods", () => {
    const steps = [...gated(25), { setCanaryScale: { replicas: 0 } }, { pause: {} }];
    expect(play(routed({ steps }), [v2, PROMOTE]).last).toMatchObject({ step: 3, traffic: "v1:100", pods: "v1:4" });
  });
});

describe("a Service", () => {
  const MANAGED_BY = "argo-rollouts.argoproj.io/managed-by-rollouts";

  test("that may be serving a Deployment is taken over only by a whole ReplicaSet", () => {
    const name = play(routed({}), []).first.replicaSet("v1").metadata.name;
    const start = (count) => ({ startPods: { replicaSet: name, count } });
    const { after } = play(basic({}), [start(3), start(1)], { podStartup: "never" });
    expect(after.map(({ selects }) => selects.stable)).toEqual([undefined, "v1"]);
  });

  test("that has lost its annotation gets it back, with no Event of a switch", () => {
    const unclaimed = changed(play(routed({}), []).last, { kind: "Service", name: "stable" }, ({ metadata }) => {
      delete metadata.annotations[MANAGED_BY];
    });
    expect(passOver(unclaimed).actions).toMatchObject([
      { type: "SwitchService", patch: [{ value: "shop" }], events: [] },
    ]);
  });
});

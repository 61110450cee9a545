// The rules that keep traffic on ready pods, each where no other rule would catch its absence.

import { edited } from "@rollstate/core/internal";
import { expect, test } from "vitest";
import { service as cartService } from "../routers/rig.ts";
import { SETUPS } from "../routers/setups.ts";
import { passOver, withRollout } from "./passes.ts";
import { basic, blueGreen, cap, gated, HASH, PROMOTE, play, rollout, routed, service } from "./rig.ts";

const v2 = { deploy: "v2" };
const unpin = { patch: { kind: "Service", name: "stable", merge: { spec: { selector: { [HASH]: null } } } } };
const refuse = (kind) => ({ refuse: { kind } });

test("a header route that can be neither removed nor turned away keeps the aborted canary's pod", () => {
  const destinations = [
    { destination: { host: "stable" }, weight: 100 },
    { destination: { host: "canary" }, weight: 0 },
  ];
  const spec = { hosts: ["shop"], http: [{ route: destinations }] };
  const match = [{ headerName: "x-beta", headerValue: { exact: "yes" } }];
  const manifests = [
    { apiVersion: "networking.istio.io/v1", kind: "VirtualService", metadata: { name: "shop" }, spec },
    ...routed({
      trafficRouting: { istio: { virtualService: { name: "shop" } }, managedRoutes: [{ name: "beta" }] },
      abortScaleDownDelaySeconds: 1,
      steps: [{ setCanaryScale: { replicas: 1 } }, { setHeaderRoute: { name: "beta", match } }, { pause: {} }],
    }),
  ];
  const { last } = play(manifests, [v2, [refuse("VirtualService"), refuse("Service"), { abort: true }]]);
  expect(last).toMatchObject({ pods: "v1:4 v2:1", deadlines: [] });
});

test("the sick pod that is excused on the way back is not excused on the way to a new stable", () => {
  const { last } = play(blueGreen({}), [[cap("v2", 3), v2], { markStable: true }]);
  expect(last).toMatchObject({ stable: "v2", traffic: "v1:100" });
});

test("a superseded canary's unready pods go, however few pods are ready", () => {
  const { last } = play(basic({ steps: gated(50) }), [
    v2,
    [cap("v1", 1), cap("v2", 0), cap("v3", 0)],
    { deploy: "v3" },
  ]);
  expect(last.replicaSet("v2").spec.replicas).toBe(0);
});

test("a Service whose hash a GitOps tool has removed waits for every pod only while there is one revision", () => {
  expect(play(basic({}), [cap("v1", 1), unpin]).last.selects.stable).toBeUndefined();
  expect(play(basic({ steps: gated(50) }), [v2, cap("v1", 1), unpin]).last.selects.stable).toBe("v1");
});

function pingPong(steps) {
  const backend = { service: { name: "root", port: { name: "use-annotation" } } };
  const spec = { rules: [{ http: { paths: [{ path: "/", pathType: "Prefix", backend }] } }] };
  const canary = {
    pingPong: { pingService: "ping", pongService: "pong" },
    trafficRouting: { alb: { ingress: "shop", rootService: "root", servicePort: 80 } },
    steps,
  };
  const ingress = { apiVersion: "networking.k8s.io/v1", kind: "Ingress", metadata: { name: "shop" }, spec };
  return [ingress, service("ping"), service("pong"), rollout({ strategy: { canary } })];
}

test("the pass that swaps ping and pong writes nothing else, as it read them in their old roles", () => {
  const { last } = play(pingPong(gated(100)), [v2]);
  expect(passOver(withRollout(last, ({ status }) => delete status.pauseConditions))).toMatchObject({
    status: { canary: { stablePingPong: "pong" } },
    writes: ["UpdateStatus"],
  });
});

test("ping and pong take turns as the canary's Service", () => {
  const { after } = play(pingPong(gated(50)), [v2, PROMOTE, { deploy: "v3" }]);
  expect([after[0], after[2]]).toMatchObject([
    { selects: { ping: "v1", pong: "v2" }, traffic: "v1:50 v2:50" },
    { selects: { ping: "v3", pong: "v2" }, traffic: "v2:50 v3:50" },
  ]);
});

test("an experiment's arm that loses its pods loses its weight, and the other keeps its own", () => {
  const templates = ["stable", "canary"].map((specRef) => ({ name: specRef, specRef, weight: 10 }));
  const { last } = play(routed({ steps: [{ experiment: { duration: "1m", templates } }] }), [v2, cap("v2", 0)]);
  expect(last.status.canary.weights.additional).toMatchObject([
    { serviceName: expect.stringMatching(/stable$/), weight: 10 },
  ]);
});

test("App Mesh's canary node selects a new revision before its pods start, as they get their sidecar by it", () => {
  const mesh = SETUPS.appMesh().objects.map((object) =>
    edited(object, ({ kind, spec }) => {
      if (kind === "Rollout") spec.strategy.canary.steps = gated(50);
    }),
  );
  const services = ["cart-live", "cart-next"].map((name) => cartService(name, undefined, { ports: [{ port: 80 }] }));
  const { last } = play([...mesh, ...services], [[cap("v2", 0), v2]]);
  const { stableRS, currentPodHash } = last.status;
  expect(last.all("VirtualNode").map(({ spec }) => spec.podSelector.matchLabels[HASH])).toEqual([
    stableRS,
    currentPodHash,
  ]);
});

test("a status that only counts pods waits for a pass with nothing else to write", () => {
  const { last } = play(routed({ steps: gated(100) }), [[cap("v2", 1), v2]]);
  const behind = withRollout(last, ({ status }) => Object.assign(status, { HPAReplicas: 1 }));
  const annotated = withRollout(behind, ({ metadata }) => Object.assign(metadata.annotations, { team: "web" }));
  expect([behind, annotated].map((sight) => passOver(sight).writes)).toEqual([["UpdateStatus"], ["UpdateReplicaSet"]]);
});

test("when both sides lack pods, an abort leaves the canary only the traffic that its ready pods carry", () => {
  const manifests = routed({ dynamicStableScale: true, steps: gated(75) });
  const { last } = play(manifests, [v2, [cap("v1", 1), cap("v2", 1), { abort: true }]]);
  expect(last.traffic).toBe("v1:75 v2:25");
});

test("one sick pod does not leave an unpinned stable Service on the canary's pods", () => {
  const manifests = routed({ steps: [{ setCanaryScale: { replicas: 1 } }, { pause: {} }] });
  expect(play(manifests, [v2, [cap("v1", 3), unpin]]).last.traffic).toBe("v1:100");
});

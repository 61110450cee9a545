import { expect, test } from "vitest";
import { builtInRouters, trafficNeeds } from "../../src/routers/index.ts";
import { HASH, header, MANAGED_BY, Rig, rolloutWith, service, weights } from "./rig.ts";
import {
  byHost,
  bySubset,
  destinationRule,
  managedRoutes,
  noServices,
  SETUPS,
  subsetNames,
  to,
  virtualService,
} from "./setups.ts";

const rigFor = (selection, spec, status = {}) =>
  new Rig(
    rolloutWith({ istio: { virtualService: { name: "cart", ...selection } }, managedRoutes }, {}, status),
    virtualService(spec),
  );
const routesIn = (rig, protocol = "http", name = "cart") => rig.get("VirtualService", name).spec[protocol];
const weightsIn = (...args) => routesIn(...args).map(({ route }) => route.map(({ weight }) => weight));
const arm = { service: "arm", weight: 10, hash: "h1" };

test("weighs only the listed routes: HTTP by name, TLS by port and hosts, TCP by port", () => {
  const rig = rigFor(
    { routes: ["b"], tlsRoutes: [{ port: 443, sniHosts: ["y", "x"] }], tcpRoutes: [{ port: 9 }] },
    {
      http: ["a", "b"].map((name) => ({ name, route: byHost() })),
      tls: [["x"], ["x", "y"]].map((sniHosts) => ({ match: [{ port: 443, sniHosts }], route: byHost() })),
      tcp: [8, 9].map((port) => ({ match: [{ port }], route: byHost() })),
    },
  );
  rig.weigh(20);
  for (const protocol of ["http", "tls", "tcp"])
    expect(weightsIn(rig, protocol)).toEqual([
      [100, 0],
      [80, 20],
    ]);
});

test.each([
  [{ routes: ["gone"] }, { http: [{ route: byHost() }] }, 'routes[0]: VirtualService "cart" has no http route "gone"'],
  [{ tcpRoutes: [{ port: 1 }] }, { tcp: [{ route: byHost() }] }, 'has no tcp route {"port":1}'],
  [{}, { http: [{ route: byHost() }, { route: byHost() }] }, "has 2 http routes: list those to weigh in routes"],
  [{}, { http: [{ route: [to("cart-live")] }] }, 'http[0] of VirtualService "cart" has no destination "cart-next"'],
  [{}, {}, "has no http, tls or tcp route"],
])("refuses %j of %j", (selection, spec, text) => {
  expect(rigFor(selection, spec).problems()).toContain(text);
});

test("passes over the list for a protocol that the VirtualService does not route at all", () => {
  const rig = rigFor({ routes: ["main"], tcpRoutes: [{ port: 1 }] }, { tls: [{ route: byHost() }] });
  expect(rig.problems()).toBe("");
  rig.weigh(20);
  expect(weightsIn(rig, "tls")).toEqual([[80, 20]]);
});

test("refuses a header step where there is no HTTP route", () => {
  const rig = rigFor({}, { tcp: [{ route: byHost() }] });
  rig.change("Rollout", "cart", ({ spec }) =>
    Object.assign(spec.strategy.canary, { steps: [{ setHeaderRoute: header("beta") }] }),
  );
  expect(rig.problems()).toContain("weigh an http route");
});

test("reaches other namespaces, where an arm gets stable's domain and its own port", () => {
  const port = { port: { number: 80 } };
  const route = [
    to("cart-live.shop.svc.cluster.local", 100, port),
    to("cart-next.shop.svc.cluster.local", undefined, port),
  ];
  const rig = new Rig(
    rolloutWith({ istio: { virtualServices: [{ name: "cart" }, { name: "edge.gateways" }] } }),
    virtualService({ http: [{ route: byHost() }] }),
    virtualService({ http: [{ route }] }, "edge", { namespace: "gateways" }),
    service("cart-live", "old", { ports: [{ port: 80, targetPort: 8080 }] }),
    service("arm", "h1", { ports: [{ port: 9090 }, { port: 8080 }] }),
  );
  expect(rig.weigh(0)).toEqual([]);
  expect(rig.weigh(0, [arm])).toEqual(["patch VirtualService cart", "patch VirtualService edge"]);
  expect(routesIn(rig, "http", "edge")[0].route[2]).toEqual(
    to("arm.shop.svc.cluster.local", 10, { port: { number: 8080 } }),
  );
});

test("a VirtualService that is listed twice is written once", () => {
  const rig = new Rig(
    rolloutWith({
      istio: {
        virtualServices: [
          { name: "cart", routes: ["a"] },
          { name: "cart.shop", routes: ["b", "a"] },
        ],
      },
    }),
    virtualService({ http: ["a", "b"].map((name) => ({ name, route: byHost() })) }),
  );
  expect(rig.weigh(20, [arm])).toHaveLength(1);
  expect(weightsIn(rig)).toEqual([
    [70, 20, 10],
    [70, 20, 10],
  ]);
});

test.each([
  [30, [50, 30, 20]],
  [100, [0, 80, 20]],
])("another destination keeps its share at weight %i", (canary, expected) => {
  const rig = rigFor({}, { http: [{ route: [to("cart-live", 80), to("cart-next", 0), to("legacy", 20)] }] });
  rig.weigh(canary);
  expect(weightsIn(rig)).toEqual([expected]);
  expect(rig.read().splits).toEqual([{ stable: expected[0], canary: expected[1], arms: [] }]);
});

test("removes the arms that Argo left, which status names", () => {
  const status = { canary: { weights: { additional: [{ serviceName: "arm", weight: 10 }] } } };
  const rig = rigFor({}, { http: [{ route: [to("cart-live", 90), to("cart-next", 0), to("arm", 10)] }] }, status);
  expect(rig.read().splits).toEqual([weights(0, [{ service: "arm", weight: 10 }])]);
  rig.weigh(0);
  expect(routesIn(rig)[0].route).toEqual(byHost());
});

test("pins both subsets, and keeps the others", () => {
  const rig = SETUPS["istio by subset"]();
  rig.pin("old", "new");
  expect(rig.get("DestinationRule").metadata.annotations).toEqual({ [MANAGED_BY]: "cart" });
  expect(rig.get("DestinationRule").spec.subsets.map(({ labels }) => labels)).toEqual([
    { app: "cart", [HASH]: "old" },
    { app: "cart", [HASH]: "new" },
    { tier: "archive" },
  ]);
});

test("refuses a DestinationRule that lacks a subset, or is another Rollout's", () => {
  const rig = SETUPS["istio by subset"]();
  rig.change("DestinationRule", "cart", (rule) => {
    rule.spec.subsets.shift();
    rule.metadata.annotations = { [MANAGED_BY]: "other" };
  });
  expect(rig.problems()).toMatch(/managed by Rollout "other".*stableSubsetName: .* no subset "live"/);
});

test("after every single write, each subset that is routed to exists", () => {
  const rig = SETUPS["istio by subset"]();
  const subsets = () => rig.get("DestinationRule").spec.subsets.map(({ name }) => name);
  const check = () =>
    expect(subsets()).toEqual(expect.arrayContaining(routesIn(rig)[0].route.map((one) => one.destination.subset)));
  for (const arms of [[arm], [{ ...arm, service: "other", hash: "h2" }], []]) {
    rig.settle(() => rig.edits("setWeights", weights(0, arms)), check);
    expect(rig.read().splits).toEqual([weights(0, arms)]);
  }
  expect(subsets()).toEqual(["live", "next", "archive"]);
});

const http = { name: "http", port: 8080 };
const toHttp = { name: "http", port: 80, targetPort: "http" };
const asSubset = to("cart", 10, { subset: "arm" });

test.each([
  ["its own Service, as in Argo", [http], [toHttp], false, to("arm", 10)],
  [
    "its own Service, if the host targets it by number",
    [http],
    [{ ...toHttp, targetPort: 8080 }],
    false,
    to("arm", 10),
  ],
  ["its subset, if it has several ports", [http, { name: "admin", port: 9090 }], [toHttp], false, asSubset],
  ["its subset, if the host has several", [http], [toHttp, { name: "admin", port: 9090 }], false, asSubset],
  ["its subset, if the host leads to an undeclared port", [http], [{ ...toHttp, targetPort: 3000 }], false, asSubset],
  ["its subset, if the host has another protocol", [http], [{ ...toHttp, appProtocol: "grpc" }], false, asSubset],
  ["its subset, if the host's port has another name", [http], [{ ...toHttp, name: "grpc" }], false, asSubset],
  ["its subset, if the host's ports are unknown", [http], [], false, asSubset],
  ["its subset, if the rule has a policy", [http], [toHttp], true, asSubset],
])("with a DestinationRule, an arm is reached through %s", (_, armPorts, hostPorts, hasPolicy, destination) => {
  const rig = SETUPS["istio by subset"]();
  rig.put(service("arm", undefined, { ports: armPorts }));
  rig.put(service("cart", undefined, { ports: hostPorts }));
  rig.change("Rollout", "cart", ({ spec }) => {
    spec.strategy.canary.steps = [{ experiment: { templates: [{ name: "a", specRef: "canary", weight: 10 }] } }];
  });
  rig.change("DestinationRule", "cart", ({ spec }) => {
    if (!hasPolicy) delete spec.trafficPolicy;
  });
  const { snapshot, rollout } = rig.configured.context;
  const asked = trafficNeeds(snapshot, rollout, builtInRouters).filter(({ kind }) => kind === "Service");
  expect(asked.map(({ name }) => name)).toEqual(hasPolicy ? [] : ["cart"]);
  rig.weigh(0, [arm]);
  expect(routesIn(rig)[0].route[2]).toEqual(destination);
  expect(rig.get("DestinationRule").spec.subsets.at(-1)).toEqual({ name: "arm", labels: { [HASH]: "h1" } });
  expect(rig.read().splits).toEqual([weights(0, [arm])]);
  rig.settle(() => rig.edits("setWeights", weights(0)));
  expect([routesIn(rig)[0].route.length, rig.get("DestinationRule").spec.subsets.length]).toEqual([2, 3]);
});

test("an arm whose labels leave the host's selector is reached through its own Service", () => {
  const templates = [{ name: "a", specRef: "canary", weight: 10, metadata: { labels: { app: "trial" } } }];
  const rig = new Rig(
    rolloutWith(
      { istio: { virtualService: { name: "cart" }, destinationRule: subsetNames } },
      { ...noServices, steps: [{ experiment: { templates } }] },
    ),
    virtualService({ http: [{ route: bySubset() }] }),
    destinationRule(),
  );
  expect(rig.weigh(0, [arm])).toEqual(["patch VirtualService cart"]);
  expect(routesIn(rig)[0].route[2]).toEqual(to("arm", 10));
});

test("managed routes go first, and a mirror's weights follow the split", () => {
  const rig = SETUPS["istio by subset"]();
  const mirror = {
    name: "staff",
    percentage: 35,
    match: [{ method: { exact: "GET" }, path: { prefix: "/", regex: "" } }],
  };
  const routes = [
    header("beta", ["a", { exact: "1" }], ["b", { prefix: "2" }]),
    { kind: "mirror", percentage: 100, ...mirror },
  ];
  rig.route(...routes);
  rig.weigh(20, [arm]);
  const weighted = [
    to("cart", 70, { subset: "live" }),
    to("cart", 20, { subset: "next" }),
    to("cart", 10, { subset: "arm" }),
  ];
  expect(routesIn(rig)).toEqual([
    {
      name: "beta",
      match: [{ headers: { a: { exact: "1" } } }, { headers: { b: { prefix: "2" } } }],
      route: [to("cart", 100, { subset: "next" })],
    },
    {
      name: "staff",
      match: [{ method: { exact: "GET" }, uri: { prefix: "/" } }],
      route: weighted,
      mirror: { host: "cart", subset: "next" },
      mirrorPercentage: { value: 35 },
    },
    { route: weighted },
  ]);
  expect(rig.route(...routes)).toEqual([]);
});

test("still removes a route that was struck from managedRoutes", () => {
  const rig = SETUPS["istio by host"]();
  rig.route(header("beta"));
  rig.put(rolloutWith({ istio: { virtualService: { name: "cart" } } }));
  expect(rig.read()).toMatchObject({ managedRoutes: ["beta"], problems: [] });
  rig.route();
  expect(routesIn(rig)).toHaveLength(1);
});

test("takes the ping-pong Services only when no others are named", () => {
  const routing = { istio: { virtualService: { name: "cart" } } };
  const pingPong = { pingService: "ping", pongService: "pong" };
  const contextOf = (canary) => new Rig(rolloutWith(routing, { pingPong, ...canary })).configured.context;
  expect(contextOf(noServices)).toMatchObject({ stableService: "pong", canaryService: "ping", pingPong: true });
  expect(contextOf({})).toMatchObject({ stableService: "cart-live", pingPong: false });
});

// A router's problems point at the field that a person has to change.
import { expect, test } from "vitest";
import { formatPath } from "../../src/resources/problem.ts";
import { builtInRouters } from "../../src/routers/index.ts";
import { specProblems } from "../../src/validation/index.ts";
import { Rig, rolloutWith } from "./rig.ts";
import {
  albConfig,
  backendRefs,
  byHost,
  GATEWAY,
  gatewayRoute,
  ingress,
  noServices,
  pathTo,
  SETUPS,
  subsetNames,
  virtualService,
} from "./setups.ts";

const pathsOf = (problems = []) =>
  problems.map(({ path }) => formatPath(path).replace(/^spec\.strategy\.canary\.(trafficRouting\.)?/, ""));
const virtualNodeGroup = { stableVirtualNodeRef: { name: "live" }, canaryVirtualNodeRef: { name: "next" } };
const sticky = (durationSeconds) => ({ alb: { ...albConfig, stickinessConfig: { enabled: true, durationSeconds } } });
const gateway = (config) => ({ plugins: { [GATEWAY]: config } });
const nginx = (additionalIngressAnnotations = {}) => ({
  nginx: { stableIngress: "cart", additionalIngressAnnotations },
});
const atGateway = (field) => `plugins.${GATEWAY}.${field}`;

test.each([
  [sticky(1), []],
  [sticky(604_800), []],
  [sticky(604_801), ["alb.stickinessConfig.durationSeconds"]],
  [{ alb: albConfig, managedRoutes: [{ name: "cart-root" }] }, ["alb"]],
  [{ apisix: { route: { name: "cart" } }, managedRoutes: [{ name: "cart" }] }, ["apisix.route.name"]],
  [{ appMesh: { virtualNodeGroup } }, ["appMesh.virtualService"]],
  [{ istio: {} }, ["istio"]],
  [
    { istio: { virtualService: { name: "cart" }, destinationRule: { ...subsetNames, canarySubsetName: "live" } } },
    ["istio.destinationRule.canarySubsetName"],
  ],
  [{ ...nginx({ "canary-weight-total": "1000" }), maxTrafficWeight: 1000 }, []],
  [{ ...nginx(), ambassador: { mappings: ["cart"] }, maxTrafficWeight: 1000 }, ["maxTrafficWeight"]],
  [
    { ...nginx(), appMesh: { virtualService: { name: "cart" }, virtualNodeGroup }, maxTrafficWeight: 1000 },
    ["maxTrafficWeight"],
  ],
  [{ ...gateway({ httpRoute: "cart" }), maxTrafficWeight: 1_000_001 }, ["maxTrafficWeight"]],
  [gateway({ httpRouteSelector: { matchLabels: { app: "?" } } }), [atGateway("httpRouteSelector.matchLabels.app")]],
])("%j is refused at %j", (trafficRouting, paths) => {
  expect(pathsOf(specProblems(rolloutWith(trafficRouting), { routers: builtInRouters }))).toEqual(paths);
});

test.each([
  ["ambassador", "Mapping", "cart", "ambassador.mappings[0]"],
  ["apisix", "ApisixRoute", "cart", "apisix.route.name"],
  ["appMesh", "VirtualService", "cart", "appMesh.virtualService.name"],
  ["appMesh", "VirtualNode", "next", "appMesh.virtualNodeGroup.canaryVirtualNodeRef.name"],
  ["gateway http", "HTTPRoute", "cart", atGateway("httpRoute")],
  ["istio by host", "VirtualService", "cart", "istio.virtualService.name"],
  ["istio by subset", "DestinationRule", "cart", "istio.destinationRule.name"],
  ["traefik 3", "TraefikService", "cart", "traefik.weightedTraefikServiceName"],
])("%s: a missing %s %s is reported at %s", (setup, kind, name, path) => {
  const rig = SETUPS[setup]();
  rig.remove(kind, name);
  expect(pathsOf(rig.read().problems)).toEqual([path]);
});

test.each([
  [gateway({ httpRoutes: [{ name: "cart" }] }), atGateway("httpRoutes[0].name")],
  [gateway({ httpRouteSelector: { matchLabels: { app: "cart" } } }), atGateway("httpRouteSelector")],
  [{ nginx: { stableIngresses: ["cart"] } }, "nginx.stableIngresses[0]"],
])("what %j finds nothing for is reported at %s", (trafficRouting, path) => {
  expect(pathsOf(new Rig(rolloutWith(trafficRouting)).read().problems)).toEqual([path]);
});

test("one rule of an Ingress that leads to stable is enough", () => {
  const rules = ["help", "cart-live"].map((name) => ({ http: { paths: [pathTo(name, { number: 80 })] } }));
  expect(new Rig(rolloutWith(nginx()), ingress("cart", [], {}, { rules })).problems()).toBe("");
});

test("one route that can carry a header step is enough", () => {
  const steps = [{ setHeaderRoute: { name: "beta", match: [{ headerName: "x", headerValue: { exact: "1" } }] } }];
  const problemsOf = (trafficRouting, ...objects) =>
    new Rig(rolloutWith({ ...trafficRouting, managedRoutes: [{ name: "beta" }] }, { steps }), objects).problems();
  const routes = ["HTTPRoute", "TCPRoute"].map((kind) => gatewayRoute(kind, [{ backendRefs: backendRefs() }]));
  expect(problemsOf(gateway({ httpRoute: "cart", tcpRoute: "cart" }), ...routes)).toBe("");
  const protocols = ["http", "tcp"];
  const services = protocols.map((protocol) => virtualService({ [protocol]: [{ route: byHost() }] }, protocol));
  expect(problemsOf({ istio: { virtualServices: protocols.map((name) => ({ name })) } }, ...services)).toBe("");
});

test("Istio takes the ping-pong Services only where the Rollout names no others", () => {
  const pingPong = { pingService: "ping", pongService: "pong" };
  const stableOf = (services) =>
    new Rig(rolloutWith({ istio: { virtualService: { name: "cart" } } }, { pingPong, ...services })).configured.context
      .stableService;
  expect([{}, noServices].map(stableOf)).toEqual(["cart-live", "pong"]);
});

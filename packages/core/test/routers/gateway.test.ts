import { expect, test } from "vitest";
import { header, Rig, rolloutWith, service, weights } from "./rig.ts";
import { backendRefs, GATEWAY, gatewayRoute, managedRoutes, SETUPS } from "./setups.ts";

const rigFor = (config, ...routes) => new Rig(rolloutWith({ plugins: { [GATEWAY]: config }, managedRoutes }), routes);
const route = (name, metadata = {}) => gatewayRoute("HTTPRoute", [{ backendRefs: backendRefs() }], name, metadata);
const rulesIn = (rig) => rig.get("HTTPRoute").spec.rules;

test("an absent weight counts 1, and a rule with one Service is left alone", () => {
  const pinned = ["cart-live", "cart-next"].map((name) => ({
    matches: [{ headers: [{ name, value: "1" }] }],
    backendRefs: [{ name }],
  }));
  const rig = rigFor(
    { httpRoute: "cart" },
    gatewayRoute("HTTPRoute", [...pinned, { backendRefs: [{ name: "cart-live" }, { name: "cart-next" }] }]),
  );
  expect(rig.read().splits).toEqual([weights(50)]);
  rig.weigh(100);
  rig.route();
  expect(rulesIn(rig)).toEqual([
    ...pinned,
    {
      backendRefs: [
        { name: "cart-live", weight: 0 },
        { name: "cart-next", weight: 100 },
      ],
    },
  ]);
});

test("refuses a route with no rule for both Services, and a selector that finds nothing", () => {
  expect(
    rigFor({ httpRoute: "cart" }, gatewayRoute("HTTPRoute", [{ backendRefs: [{ name: "cart-live" }] }])).problems(),
  ).toContain("has no rule with both");
  expect(rigFor({ httpRouteSelector: { matchLabels: { a: "b" } } }, route("cart")).problems()).toContain(
    "no HTTPRoute has the selected labels",
  );
});

test("finds routes by name and label in another namespace, and adds header routes only where asked", () => {
  const labelled = { namespace: "edge", labels: { app: "cart" } };
  const rig = rigFor(
    {
      namespace: "edge",
      httpRoutes: [{ name: "a", useHeaderRoutes: true }, { name: "b" }],
      httpRouteSelector: { matchLabels: { app: "cart" } },
    },
    route("a", labelled),
    route("b", { namespace: "edge" }),
    route("c", labelled),
    route("d", { namespace: "edge" }),
    route("e", { labels: { app: "cart" } }),
  );
  expect(rig.weigh(10)).toEqual(["patch HTTPRoute a", "patch HTTPRoute b", "patch HTTPRoute c"]);
  expect(rig.route(header("beta"))).toEqual(["patch HTTPRoute a"]);
});

test("refuses a header step that no route would take", () => {
  const routing = { plugins: { [GATEWAY]: { httpRoutes: [{ name: "cart" }] } }, managedRoutes };
  const rig = new Rig(rolloutWith(routing, { steps: [{ setHeaderRoute: header("beta") }] }), route("cart"));
  expect(rig.problems()).toContain("set useHeaderRoutes");
});

test("a route that loses its label goes back to stable", () => {
  const labels = { app: "cart" };
  const rig = rigFor({ httpRouteSelector: { matchLabels: labels } }, route("cart", { labels }), service("cart-live"));
  rig.weigh(10);
  expect(rig.release()).toEqual([]);
  rig.change("HTTPRoute", "cart", ({ metadata }) => delete metadata.labels.app);
  rig.release();
  expect(rig.get("HTTPRoute")).toEqual(route("cart"));
});

test.each([
  [{}, { "rollouts.argoproj.io/gatewayapi-canary": "in-progress" }],
  [{ inProgressLabelKey: "busy", inProgressLabelValue: "yes" }, { busy: "yes" }],
  [{ disableInProgressLabel: true }, undefined],
])("labels a route during an update, given %j", (config, labels) => {
  const rig = rigFor({ httpRoute: "cart", ...config }, route("cart"));
  rig.weigh(10);
  expect(rig.get("HTTPRoute").metadata.labels).toEqual(labels);
});

test("an arm's port is the container port behind stable's", () => {
  const rig = SETUPS["gateway http"]();
  rig.put(service("cart-live", "old", { ports: [{ port: 80, targetPort: "web" }] }));
  rig.change("Rollout", "cart", ({ spec }) => {
    spec.template.spec.containers[0].ports = [
      { name: "metrics", containerPort: 9090 },
      { name: "web", containerPort: 8080 },
    ];
  });
  rig.weigh(0, [{ service: "arm", weight: 10 }]);
  expect(rulesIn(rig)[0].backendRefs[2]).toEqual({ name: "arm", port: 8080, weight: 10 });
});

test("a header route repeats each weighted rule, with its matches and filters", () => {
  const filters = [{ type: "URLRewrite", urlRewrite: { hostname: "cart" } }];
  const own = { type: "Exact", name: "x-shop", value: "1" };
  const rules = [
    { matches: [{ path: { value: "/a" }, headers: [own] }], filters, backendRefs: backendRefs() },
    { backendRefs: backendRefs() },
  ];
  const rig = rigFor({ httpRoute: "cart" }, gatewayRoute("HTTPRoute", rules));
  rig.route(header("beta", ["x-v", { prefix: "1.2" }]));
  const added = { type: "RegularExpression", name: "x-v", value: "1\\.2.*" };
  const toCanary = [{ name: "cart-next", port: 80, weight: 1 }];
  expect(rulesIn(rig)).toEqual([
    ...rules,
    { name: "beta", matches: [{ path: { value: "/a" }, headers: [own, added] }], filters, backendRefs: toCanary },
    { name: "beta-1", matches: [{ headers: [added] }], backendRefs: toCanary },
  ]);
});

test("knows its header rules where the API server drops their names", () => {
  const rig = SETUPS["gateway http"]();
  rig.admit = (one) => ({ ...one, spec: { ...one.spec, rules: one.spec.rules.map(({ name: _, ...rule }) => rule) } });
  expect(rig.route(header("beta"))).toHaveLength(1);
  expect(rig.read().managedRoutes).toEqual(["beta"]);
  rig.route();
  expect(rig.get("HTTPRoute")).toEqual(route("cart"));
});

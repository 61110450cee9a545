// A user's router, played through the simulator. It keeps its routing in a ConfigMap of its own.
import { createObject, createReconciler, editObject, find, snapshotOf } from "@rollstate/core";
import { assertNoViolation, simulate } from "@rollstate/sim";
import { expect, test } from "vitest";
import { rolloutWith, service } from "./rig.ts";

const refOf = ({ namespace, config }) => ({ apiVersion: "v1", kind: "ConfigMap", namespace, name: config.map.name });

function write(context, data) {
  const { name, namespace, ...kind } = refOf(context);
  const map = find(context.snapshot, refOf(context));
  return map
    ? editObject(map, (draft) => Object.assign(draft.data, data))
    : [createObject({ ...kind, metadata: { name, namespace }, data })];
}

const router = {
  name: "acme/map",
  supports: { headerRoutes: ["exact"], mirrorRoutes: true },
  validate: ({ config, path }) => (config.map?.name ? [] : [{ path, message: "name the ConfigMap" }]),
  needs: (context) => [refOf(context)],
  read(context) {
    const { weight = 0, routes = "[]" } = find(context.snapshot, refOf(context))?.data ?? {};
    return {
      splits: [{ stable: context.totalWeight - weight, canary: Number(weight), arms: [] }],
      managedRoutes: JSON.parse(routes).map(({ name }) => name),
    };
  },
  setWeights: (context, { canary }) => write(context, { weight: String(canary) }),
  setManagedRoutes: (context, routes) => write(context, { routes: JSON.stringify(routes) }),
};

const beta = { name: "beta", match: [{ headerName: "x-beta", headerValue: { exact: "yes" } }] };
const shadow = { name: "shadow", match: [{ path: { prefix: "/" } }] };
const steps = [{ setWeight: 25 }, { setHeaderRoute: beta }, { setMirrorRoute: shadow }, { pause: {} }];
const managedRoutes = [{ name: "shadow" }, { name: "beta" }];

const manifestsWith = (config = { map: { name: "routing" } }) => [
  rolloutWith({ plugins: { [router.name]: config }, managedRoutes }, { steps }),
  ...["cart-live", "cart-next"].map((name) => service(name, undefined, { ports: [{ port: 80 }] })),
];

const ofKind = ({ objects }, kind) => objects.find((object) => object.kind === kind);

test("is given the weights, and the routes in force in their order of precedence", () => {
  const events = [{ deploy: "cart:2" }, { promote: true }];
  const run = simulate({ manifests: manifestsWith(), events }, { routers: [router] });
  assertNoViolation(run);
  const [, paused, promoted] = run.checkpoints.map((checkpoint) => ofKind(checkpoint, "ConfigMap").data);
  expect(paused.weight).toBe("25");
  expect(JSON.parse(paused.routes)).toEqual([
    { kind: "mirror", ...shadow, percentage: 100 },
    { kind: "header", ...beta },
  ]);
  expect(promoted).toEqual({ weight: "0", routes: "[]" });
});

test("can do ping-pong, if it says so", () => {
  const [, ...services] = manifestsWith();
  const pingPong = { pingService: "cart-live", pongService: "cart-next" };
  const canary = { pingPong, stableService: undefined, canaryService: undefined, steps: [{ setWeight: 25 }] };
  const manifests = [rolloutWith({ plugins: { [router.name]: { map: { name: "routing" } } } }, canary), ...services];
  // Here the weights belong to the two Services, which change sides at each promotion.
  const able = {
    ...router,
    supports: { pingPong: true },
    setManagedRoutes: undefined,
    read(context) {
      const data = find(context.snapshot, refOf(context))?.data ?? { [context.stableService]: 100 };
      const [stable, canary] = [context.stableService, context.canaryService].map((name) => Number(data[name] ?? 0));
      return { splits: [{ stable, canary, arms: [] }] };
    },
    setWeights: (context, { stable, canary }) =>
      write(context, { [context.stableService]: `${stable}`, [context.canaryService]: `${canary}` }),
  };
  const run = simulate({ manifests, events: [{ deploy: "cart:2" }, { deploy: "cart:3" }] }, { routers: [able] });
  assertNoViolation(run);
  expect(run.checkpoints.slice(1).map((checkpoint) => ofKind(checkpoint, "ConfigMap").data)).toEqual([
    { "cart-live": "0", "cart-next": "100" },
    { "cart-live": "100", "cart-next": "0" },
  ]);
  const [refused] = simulate({ manifests, events: [] }, { routers: [router] }).checkpoints;
  expect(ofKind(refused, "Rollout").status.message).toContain("pingPong: acme/map cannot do this");
});

test("is asked nothing more about a config that it has refused", () => {
  const [checkpoint] = simulate({ manifests: manifestsWith({}), events: [] }, { routers: [router] }).checkpoints;
  expect(ofKind(checkpoint, "Rollout").status.message).toMatch(/invalid: [\w./]+: name the ConfigMap$/);
});

const reading = (change) => ({ read: (context) => ({ ...router.read(context), ...change }) });

test.each([
  ["read no split", reading({ splits: [] })],
  ["read a weight that is not a whole number", reading({ splits: [{ stable: 100, canary: Number.NaN, arms: [] }] })],
  ["reads subsets, but has no setSubsets", reading({ subsets: {} })],
  ["supports managed routes, but has no setManagedRoutes", { setManagedRoutes: undefined }],
])("fails the pass if it %s", (fault, change) => {
  const manifests = manifestsWith();
  const { validate } = createReconciler({ routers: [{ ...router, ...change }] });
  expect(validate(snapshotOf(manifests, "2030-01-01T00:00:00Z"), manifests[0])).toMatchObject([
    { message: expect.stringContaining(`router "acme/map" ${fault}`), failure: { plugin: "acme/map" } },
  ]);
});

test("that throws has nothing released", () => {
  const [rollout] = manifestsWith();
  const former = service("cart-former", "old");
  const releasedWith = (own) =>
    createReconciler({ routers: [own] }).release(snapshotOf([rollout], "2030-01-01T00:00:00Z"), former);
  expect(releasedWith(router)).toHaveLength(1);
  expect(releasedWith({ ...router, needs: ({ config }) => [config.no.such.field] })).toMatchObject([
    { type: "WakeAt", failure: { plugin: "acme/map" } },
  ]);
});

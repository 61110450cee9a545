// Whole updates through each router, in the simulator and under every invariant.
import { assertNoViolation, simulate, viewOf } from "@rollstate/sim";
import { describe, expect, test } from "vitest";
import { Rig, rolloutWith, service } from "./rig.ts";
import { albConfig, byHost, ingress, pathTo, rootPath, SETUPS, virtualService } from "./setups.ts";

const PAUSED_AT_25 = [{ setWeight: 25 }, { pause: {} }];
const DEPLOY = { deploy: "cart:2" };
const editRouting = (trafficRouting) => ({
  patch: { kind: "Rollout", name: "cart", merge: { spec: { strategy: { canary: { trafficRouting } } } } },
});

function play(rig, steps, events) {
  rig.change("Rollout", "cart", ({ spec }) => {
    spec.replicas = 4;
    spec.template.spec.containers[0].ports = [{ containerPort: 80 }];
    spec.strategy.canary.steps = steps;
  });
  const services = ["cart", "cart-live", "cart-next"].map((name) =>
    service(name, undefined, { ports: [{ port: 80 }] }),
  );
  const run = simulate({ manifests: [...rig.objects, ...services], events });
  expect(run.problems).toEqual([]);
  assertNoViolation(run);
  return run;
}

const ofKind = (objects, kind) => objects.find((one) => one.kind === kind);
const secondWeights = (lists) => lists.map((destinations) => destinations[1].weight);

function apisixWithTwoRules() {
  const rig = SETUPS.apisix();
  rig.change("ApisixRoute", "cart", ({ spec }) => {
    spec.http[1] = { ...spec.http[0], name: "other" };
  });
  return rig;
}

function appMeshWithTwoRoutes() {
  const rig = SETUPS.appMesh();
  rig.change("VirtualRouter", "cart", ({ spec }) => spec.routes.splice(2));
  rig.change("Rollout", "cart", ({ spec }) => {
    spec.strategy.canary.trafficRouting.appMesh.virtualService.routes = ["httpRoute"];
  });
  return rig;
}

describe.each([
  {
    router: "Istio",
    setUp: () =>
      new Rig(
        rolloutWith({ istio: { virtualService: { name: "cart", routes: ["one"] } } }),
        virtualService({ http: ["one", "other"].map((name) => ({ name, route: byHost() })) }),
      ),
    edit: { istio: { virtualService: { routes: ["other"] } } },
    canaryWeights: (objects) => secondWeights(ofKind(objects, "VirtualService").spec.http.map(({ route }) => route)),
  },
  {
    router: "APISIX",
    setUp: apisixWithTwoRules,
    edit: { apisix: { route: { rules: ["other"] } } },
    canaryWeights: (objects) => secondWeights(ofKind(objects, "ApisixRoute").spec.http.map(({ backends }) => backends)),
  },
  {
    router: "App Mesh",
    setUp: appMeshWithTwoRoutes,
    edit: { appMesh: { virtualService: { routes: ["http2Route"] } } },
    canaryWeights: (objects) =>
      secondWeights(
        ofKind(objects, "VirtualRouter").spec.routes.map((route) => route[route.name].action.weightedTargets),
      ),
  },
  {
    router: "ALB",
    setUp: () =>
      new Rig(
        rolloutWith({ alb: albConfig }),
        ingress("cart", [rootPath, pathTo("cart", { name: "use-annotation" }, "/other")]),
      ),
    edit: { alb: { rootService: "cart" } },
    canaryWeights: (objects) =>
      ["cart-root", "cart"].map((root) => {
        const action = ofKind(objects, "Ingress").metadata.annotations[`alb.ingress.kubernetes.io/actions.${root}`];
        const groups = action ? JSON.parse(action).ForwardConfig.TargetGroups : [];
        return groups.find(({ ServiceName }) => ServiceName === "cart-next")?.Weight ?? 0;
      }),
  },
])("$router: a route that the Rollout stops naming in mid-update", ({ setUp, edit, canaryWeights }) => {
  const weightsAfter = (...events) =>
    play(setUp(), PAUSED_AT_25, [DEPLOY, editRouting(edit), ...events])
      .checkpoints.slice(1)
      .map(({ objects }) => canaryWeights(objects).join());

  test("follows the others back to stable, and is left alone from then on", () => {
    expect(weightsAfter({ abort: true }, { retry: true })).toEqual(["25,0", "25,25", "0,0", "0,25"]);
  });

  test("goes back to stable when the Rollout is deleted", () => {
    expect(weightsAfter({ delete: { kind: "Rollout", name: "cart" } }).at(-1)).toBe("0,0");
  });
});

test.each(["smi", "istio by host", "alb", "gateway http"])(
  "%s: an experiment's arm has a name, a Service and a ready pod for as long as it has weight",
  (name) => {
    const templates = ["stable", "canary"].map((specRef) => ({ name: `${specRef}-arm`, specRef, weight: 10 }));
    const steps = [{ experiment: { templates, duration: "20s", scaleDownDelaySeconds: 0 } }, { pause: {} }];
    const { trace } = play(SETUPS[name](), steps, [DEPLOY, { wait: "1m" }]);
    const served = trace.map((entry) => {
      const arms = viewOf(entry.objects()).revisions.filter(({ role, share }) => role === "experiment" && share > 0);
      for (const arm of arms) expect([arm.size, arm.ready]).toEqual([1, 1]);
      return arms.length;
    });
    expect([Math.max(...served), served.at(-1)]).toEqual([2, 0]);
  },
);

const mentions = (value, name) => new RegExp(`"${name}[".]`).test(JSON.stringify(value));

function splitsIn(value) {
  if (Array.isArray(value) && value.some((one) => one.weight !== undefined))
    return mentions(value, "cart-next") ? [value] : [];
  return typeof value === "object" && value ? Object.values(value).flatMap(splitsIn) : [];
}

/** Adds the Service `cart-spare`, also to each of the user's splits. */
function withSpare(rig) {
  for (const { kind, metadata } of rig.objects) {
    rig.change(kind, metadata.name, ({ spec }) => {
      for (const split of splitsIn(spec)) {
        const canary = split.find((one) => mentions(one, "cart-next"));
        split.push({ ...JSON.parse(JSON.stringify(canary).replace("cart-next", "cart-spare")), weight: 0 });
      }
    });
  }
  rig.put(service("cart-spare", undefined, { ports: [{ port: 80 }] }));
  return rig;
}

function swap(field) {
  const canary = { dynamicStableScale: true, [field]: "cart-spare" };
  return { patch: { kind: "Rollout", name: "cart", merge: { spec: { strategy: { canary } } } } };
}

describe.each([
  ["istio by host", "VirtualService"],
  ["gateway http", "HTTPRoute"],
  ["traefik 3", "TraefikService"],
  ["apisix", "ApisixRoute"],
])("%s: a Service that the Rollout swaps for another in mid-update", (name, kind) => {
  /** The weights of stable, the canary and the spare, from the deploy on. */
  function weightsAfter(field, ...events) {
    return play(withSpare(SETUPS[name]()), PAUSED_AT_25, [DEPLOY, [swap(field), ...events]])
      .checkpoints.slice(1)
      .map(({ objects }) => {
        const [split] = splitsIn(ofKind(objects, kind).spec);
        const weightOf = (word) => split.find((one) => mentions(one, word)).weight;
        return ["cart-live", "cart-next", "cart-spare"].map(weightOf).join();
      });
  }

  test("hands its weight over", () => {
    expect(weightsAfter("canaryService")).toEqual(["75,25,0", "75,0,25"]);
    expect(weightsAfter("stableService")).toEqual(["75,25,0", "0,25,75"]);
  });

  test("keeps none after an abort or a promotion", () => {
    expect(weightsAfter("canaryService", { abort: true }).at(-1)).toBe("100,0,0");
    expect(weightsAfter("stableService", { promote: "full" }).at(-1)).toBe("0,0,100");
  });
});

describe.each(["smi", "alb", "istio by host", "traefik 3"])("%s: a swap of Services with a rollback", (name) => {
  test.each(["stableService", "canaryService"])("in %s leaves no traffic short of pods on its way", (field) => {
    const rig = withSpare(SETUPS[name]());
    const { checkpoints } = play(
      rig,
      [{ setWeight: 50 }, { pause: {} }],
      [DEPLOY, [swap(field), { deploy: "cart:1" }]],
    );
    const { phase, splits } = viewOf(checkpoints.at(-1).objects);
    const served = splits.flatMap(({ entries }) => entries.map((entry) => entry.name));
    expect([phase, ...new Set(served)]).toEqual(["Healthy", field === "stableService" ? "cart-spare" : "cart-live"]);
  });
});

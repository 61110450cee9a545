// What the reconciler relies on in every router. The rig freezes all input, and shows a router only what it needs.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { groupKind } from "../../src/resources/kinds.ts";
import { builtInRouters, isClaimed, ROUTER_KINDS } from "../../src/routers/index.ts";
import { specProblems } from "../../src/validation/index.ts";
import { header, service, weights } from "./rig.ts";
import { SETUPS } from "./setups.ts";

const armsOf = (router) =>
  fc.uniqueArray(
    fc.record(
      {
        service: fc.constantFrom("arm-a", "arm-b"),
        weight: fc.integer({ min: 1, max: 20 }),
        hash: fc.constantFrom("h1", "h2"),
      },
      { noNullPrototype: true },
    ),
    {
      selector: (arm) => arm.service,
      maxLength: router.supports?.arms ? 2 : 0,
    },
  );

const weightsFor = (router) =>
  armsOf(router).chain((arms) =>
    fc
      .oneof(fc.constant(0), fc.integer({ min: 0, max: weights(0, arms).stable }))
      .map((canary) => weights(canary, arms)),
  );

const shares = ({ stable, canary, arms }) => ({
  stable,
  canary,
  ...Object.fromEntries(arms.map((arm) => [arm.service, arm.weight])),
});

function pathsIn(value, path = []) {
  if (typeof value !== "object" || value === null) return [path];
  return [path, ...Object.entries(value).flatMap(([key, child]) => pathsIn(child, [...path, key]))];
}

test("every built-in router is put through the contract", () => {
  const covered = new Set(Object.values(SETUPS).map((setUp) => setUp().configured.router));
  expect(covered).toEqual(new Set(builtInRouters));
});

describe.each(Object.entries(SETUPS))("%s", (name, setUp) => {
  const { router } = setUp().configured;
  const hasHeaderRoutes = Boolean(router.supports?.headerRoutes) && !/tcp|tls/.test(name);

  /** Mid-update, with everything in use that the router can do. */
  function busy(rig = setUp()) {
    if (rig.read().subsets) rig.pin("old", "new");
    rig.weigh(30, router.supports?.arms ? [{ service: "arm-a", weight: 10, hash: "h1" }] : []);
    if (hasHeaderRoutes) rig.route(header("beta"));
    return rig;
  }

  test("accepts its set-up, and reads all traffic as stable's", () => {
    const rig = setUp();
    expect(specProblems(rig.get("Rollout"), { routers: builtInRouters })).toEqual([]);
    expect(rig.problems()).toBe("");
    expect(new Set(rig.read().splits.map((split) => JSON.stringify(split)))).toEqual(
      new Set([JSON.stringify(weights(0))]),
    );
  });

  test("weights read back after one pass, with one edit an object, and then nothing is written", () => {
    const property = fc.property(fc.array(weightsFor(router), { minLength: 1, maxLength: 4 }), (sequence) => {
      const rig = setUp();
      for (const wanted of sequence) {
        const edits = rig.edits("setWeights", wanted);
        expect(new Set(edits.map(({ target }) => `${target.kind}/${target.name}`)).size).toBe(edits.length);
        for (const edit of edits) rig.apply(edit);
        expect(rig.problems()).toBe("");
        for (const split of rig.read().splits) expect(shares(split)).toEqual(shares(wanted));
        // All that may follow is taking away what the first pass drained.
        for (const write of rig.weigh(wanted.canary, wanted.arms))
          expect(write).toMatch(/^(patch DestinationRule|delete Mapping) /);
      }
    });
    fc.assert(property, { seed: 7, numRuns: 15 });
  });

  test("a whole update leaves the user's objects as they were at rest", () => {
    const rig = setUp();
    const rest = () => {
      if (hasHeaderRoutes) rig.route();
      rig.weigh(0);
      if (rig.read().subsets) rig.pin("old", "old");
      return new Set(rig.objects);
    };
    const before = rest();
    busy(rig);
    expect(new Set(rig.objects)).not.toEqual(before);
    expect(rest()).toEqual(before);
  });

  test("others' fields survive, on its own objects too", () => {
    const rig = busy();
    const marked = rig.objects.filter(({ kind }) => kind !== "Rollout");
    for (const { kind, metadata } of marked) {
      rig.change(kind, metadata.name, (one) => {
        one.metadata.labels = { ...one.metadata.labels, team: "checkout" };
        one.metadata.annotations = { ...one.metadata.annotations, note: "keep" };
        one.status = { seen: true };
      });
    }
    expect(rig.weigh(60)).not.toEqual([]);
    for (const { kind, metadata } of marked) {
      expect(rig.get(kind, metadata.name)).toMatchObject({
        metadata: { labels: { team: "checkout" }, annotations: { note: "keep" } },
        status: { seen: true },
      });
    }
  });

  if (hasHeaderRoutes)
    test("header routes read back, and leave the weights alone", () => {
      const rig = setUp();
      rig.weigh(30);
      for (const names of [["beta"], ["beta", "staff"], ["staff"], []]) {
        const routes = names.map((route) => header(route, [`x-${route}`, { exact: "yes" }]));
        for (const edit of rig.edits("setManagedRoutes", routes)) rig.apply(edit);
        expect(rig.read().managedRoutes).toEqual(names);
        expect([...rig.route(...routes), ...rig.weigh(30)]).toEqual([]);
      }
    });

  if (setUp().read().subsets)
    test("subsets read back", () => {
      const rig = setUp();
      for (const [stable, canary] of [
        ["a", "a"],
        ["a", "b"],
        ["b", "b"],
        [undefined, "c"],
      ]) {
        for (const edit of rig.edits("setSubsets", { stable, canary })) rig.apply(edit);
        expect(rig.read().subsets).toEqual({ stable, canary });
        expect(rig.pin(stable, canary)).toEqual([]);
      }
    });

  test("names each object that is missing", () => {
    for (const { kind, metadata } of setUp().objects.filter((one) => one.kind !== "Rollout")) {
      const rig = setUp();
      rig.remove(kind, metadata.name);
      expect(rig.read().problems).toMatchObject([{ missing: { kind, name: metadata.name, namespace: "shop" } }]);
    }
  });

  test("uses only the kinds and verbs that it declares", () => {
    const rig = setUp();
    const declared = (target) =>
      ROUTER_KINDS.find((entry) => entry.router === router.name && groupKind(entry.kind) === groupKind(target));
    const apply = rig.apply.bind(rig);
    rig.apply = (edit) => {
      expect(declared(edit.target).verbs).toContain(edit.verb);
      apply(edit);
    };
    busy(rig).weigh(0);
    expect(router.needs(rig.configured.context).filter((need) => !declared(need))).toEqual([]);
  });

  test("never throws, whichever field of an object is malformed", () => {
    const rig = busy();
    const intact = rig.objects;
    for (const one of intact.filter(({ kind }) => kind !== "Rollout")) {
      const paths = pathsIn(one).filter(
        ([top, key]) => top === "spec" || (top === "metadata" && key && !key.startsWith("name")),
      );
      for (const [index, path] of paths.entries()) {
        rig.objects = intact;
        rig.change(one.kind, one.metadata.name, (copy) => {
          path.slice(0, -1).reduce((holder, key) => holder[key], copy)[path.at(-1)] = [null, "{", -1, [null], {}][
            index % 5
          ];
        });
        const { splits, problems } = rig.read();
        for (const share of splits.flatMap((split) => Object.values(shares(split))))
          expect(Number.isInteger(share) && share >= 0).toBe(true);
        if (problems?.length) continue;
        rig.weigh(50);
        if (hasHeaderRoutes) rig.route(header("staff"));
      }
    }
  });

  test("once the Rollout stops naming it, no traffic is left off stable and nothing is claimed", () => {
    const rig = busy();
    const rollout = rig.get("Rollout");
    for (const one of [service("cart-live", "old"), service("cart-next", "new")]) rig.put(one);
    expect(rig.release().filter((write) => !write.includes("Service cart-"))).toEqual([]);

    rig.change("Rollout", "cart", (one) => {
      one.spec.strategy.canary = {};
    });
    rig.release();
    expect(rig.objects.filter(isClaimed)).toEqual([]);
    rig.put(rollout);
    for (const split of rig.read().splits) expect(split).toEqual(weights(0));
    expect(rig.read().managedRoutes ?? []).toEqual([]);
  });
});

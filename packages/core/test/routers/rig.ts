import { applyPatches, enablePatches, freeze } from "immer";
import { topicsOf } from "../../src/cluster/need.ts";
import { snapshotOf } from "../../src/cluster/snapshot.ts";
import { gather } from "../../src/controller/gather.ts";
import { formatProblems } from "../../src/resources/problem.ts";
import { builtInRouters, isClaimed, release, releaseNeeds, routersOf } from "../../src/routers/index.ts";

enablePatches();

export const HASH = "rollouts-pod-template-hash";
export const MANAGED_BY = "argo-rollouts.argoproj.io/managed-by-rollouts";
const NOW = "2030-01-01T00:00:00Z";

export const object = (apiVersion, kind, name, spec, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: "shop", ...metadata },
  spec,
});

export const service = (name, hash?, spec = {}) =>
  object(
    "v1",
    "Service",
    name,
    { selector: { app: "cart", ...(hash && { [HASH]: hash }) }, ...spec },
    hash && { annotations: { [MANAGED_BY]: "cart" } },
  );

export function rolloutWith(trafficRouting, canary = {}, status = {}) {
  const spec = {
    selector: { matchLabels: { app: "cart" } },
    template: { metadata: { labels: { app: "cart" } }, spec: { containers: [{ name: "cart", image: "cart:1" }] } },
    strategy: { canary: { stableService: "cart-live", canaryService: "cart-next", trafficRouting, ...canary } },
  };
  return { ...object("argoproj.io/v1alpha1", "Rollout", "cart", spec, { uid: "cart-uid" }), status };
}

export const weights = (canary, arms = [], total = 100) => ({
  stable: total - canary - arms.reduce((sum, arm) => sum + arm.weight, 0),
  canary,
  arms,
});

export const header = (name, ...match) => ({
  kind: "header",
  name,
  match: (match.length > 0 ? match : [["x-beta", { exact: "yes" }]]).map(([headerName, headerValue]) => ({
    headerName,
    headerValue,
  })),
});

const asStored = (value) => freeze(JSON.parse(JSON.stringify(value)), true);

/** A few deep-frozen objects, and a Rollout's first router at work on them. */
export class Rig {
  objects;
  feedback = {};
  /** Whose router is at work, where there are several Rollouts. */
  rolloutName = "cart";
  /** Stands in for an API server's defaulting and pruning. */
  admit = (stored) => stored;

  constructor(...objects) {
    this.objects = objects.flat().map(asStored);
  }

  get(kind, name = "cart") {
    return this.objects.find((one) => one.kind === kind && one.metadata.name === name);
  }

  remove(kind, name = "cart") {
    this.objects = this.objects.filter((one) => one !== this.get(kind, name));
  }

  put(replacement) {
    this.remove(replacement.kind, replacement.metadata.name);
    this.objects.push(asStored(this.admit(replacement)));
  }

  change(kind, name, recipe) {
    const copy = structuredClone(this.get(kind, name));
    recipe(copy);
    this.put(copy);
  }

  /** Only what was asked for, as a controller would gather it. */
  snapshotFor(subject, needsOf) {
    const lookup = (topic) => this.objects.filter((one) => topicsOf(one).includes(topic));
    return snapshotOf(gather(subject, needsOf, lookup).objects, NOW, this.feedback);
  }

  get configured() {
    const rollout = this.get("Rollout", this.rolloutName);
    const services = { apiVersion: "v1", kind: "Service", namespace: "shop" };
    const needsOf = (snapshot) => [
      services,
      ...routersOf(snapshot, rollout, builtInRouters).flatMap(({ router, context }) => router.needs(context)),
    ];
    return routersOf(this.snapshotFor(rollout, needsOf), rollout, builtInRouters)[0];
  }

  read() {
    const { router, context } = this.configured;
    return router.read(context);
  }

  problems() {
    return formatProblems(this.read().problems ?? []).replaceAll("spec.strategy.canary.trafficRouting.", "");
  }

  edits(method, wanted) {
    const { router, context } = this.configured;
    return router[method](context, asStored(wanted));
  }

  apply({ verb, target, object: created, patch }) {
    const present = this.get(target.kind, target.name);
    if ((verb === "create") === Boolean(present)) throw new Error(`cannot ${verb} ${target.kind} ${target.name}`);
    if (verb === "create") return this.put(created);
    if (present.apiVersion !== target.apiVersion) throw new Error(`${target.name} is not ${target.apiVersion}`);
    if (verb === "delete") return this.remove(target.kind, target.name);
    const keysOf = (path) =>
      path
        .split("/")
        .slice(1)
        .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    this.put(
      applyPatches(
        present,
        asStored(patch).map((operation) => ({ ...operation, path: keysOf(operation.path) })),
      ),
    );
  }

  /** Applies passes until one is empty, and gives the writes. */
  settle(nextPass, afterEach = () => {}) {
    const writes = [];
    for (let pass = 0; pass < 8; pass++) {
      const edits = nextPass();
      if (edits.length === 0) return writes;
      for (const edit of edits) {
        this.apply(edit);
        writes.push(`${edit.verb} ${edit.target.kind} ${edit.target.name}`);
        afterEach();
      }
    }
    throw new Error(`never went quiet: ${writes.join(", ")}`);
  }

  weigh(...args) {
    return this.settle(() => this.edits("setWeights", weights(...args)));
  }

  route(...routes) {
    return this.settle(() => this.edits("setManagedRoutes", routes));
  }

  pin(stable, canary) {
    return this.settle(() => this.edits("setSubsets", { stable, canary }));
  }

  release(afterEach?) {
    const passOver = (one) =>
      release(
        this.snapshotFor(one, () => releaseNeeds(one)),
        one,
        builtInRouters,
      );
    return this.settle(() => this.objects.filter(isClaimed).flatMap(passOver), afterEach);
  }
}

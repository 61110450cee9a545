import { find } from "../cluster/snapshot.ts";
import { PRECISION, parseQuantity } from "../identity/quantity.ts";
import type { Kind, ObjectRef } from "../resources/kinds.ts";
import type { Problem } from "../resources/problem.ts";
import type { TrafficRouting } from "../resources/traffic-routing.ts";
import { objectNameFault } from "../validation/object-names.ts";
import type { InternalRouter, RouterContext, RouterSettings } from "./router.ts";
import { claimWeights } from "./shared/claim.ts";
import { faultAt } from "./shared/demands.ts";
import { itemsAt, textAt } from "./shared/fields.ts";
import { servedRef } from "./shared/names.ts";
import { ownedByStranger } from "./shared/problems.ts";
import { bothServices } from "./shared/settings.ts";
import { allToStable, byService, inOrder, weightOr } from "./shared/split.ts";
import { readOwnSplit } from "./shared/weighted.ts";
import { ensureOwned } from "./shared/writes.ts";

type Config = NonNullable<TrafficRouting["smi"]>;
type Context = RouterContext<Config>;

export const TRAFFIC_SPLIT: Kind = { apiVersion: "split.smi-spec.io/v1alpha1", kind: "TrafficSplit" };

/** v1alpha1 weights are quantities, such as `500m`. Later versions have integers. */
function weightOf({ weight }: { weight?: unknown }): number {
  return weightOr(0, Number(parseQuantity(weight, PRECISION.nano)?.nanos) / 1e9);
}

function splitRef(context: Context): ObjectRef {
  return servedRef(context, TRAFFIC_SPLIT, context.config.trafficSplitName || context.rollout.metadata.name);
}

function validate(settings: RouterSettings<Config>): Problem[] {
  const name = settings.config.trafficSplitName;
  const fault = name ? objectNameFault(name, "a TrafficSplit") : undefined;
  return [...bothServices(settings), ...faultAt([...settings.path, "trafficSplitName"], fault)];
}

/** Creates and owns one TrafficSplit. */
export const smi: InternalRouter<Config> = {
  name: "smi",
  supports: { arms: true },
  validate,
  needs: (context) => [splitRef(context)],

  read(context) {
    const ref = splitRef(context);
    const problems = ownedByStranger(context, context.path, ref);
    const split = find(context.snapshot, ref);
    const backends = itemsAt(split, "spec", "backends");
    if (backends.length === 0) return { splits: [allToStable(context.totalWeight)], problems };
    // Nobody else writes here, so any further backend is an arm.
    const arms = backends.map((backend) => textAt(backend, "service"));
    const dialect = { ...byService(context, "service", 0), arms, weightOf };
    return { splits: [readOwnSplit(context, split, dialect, backends, true)], problems };
  },

  setWeights(context, weights) {
    const ref = splitRef(context);
    const existing = find(context.snapshot, ref);
    const present = itemsAt(existing, "spec", "backends");
    const usesQuantities = (existing ?? ref).apiVersion === TRAFFIC_SPLIT.apiVersion;
    const backends = inOrder(context, weights).map(({ service, weight }) => {
      const before = present.find((backend) => backend.service === service);
      if (before && weightOf(before) === weight) return before;
      return { ...before, service, weight: usesQuantities ? String(weight) : weight };
    });
    return ensureOwned(context, ref, [
      [["spec", "service"], context.config.rootService || context.stableService],
      [["spec", "backends"], backends],
      ...claimWeights(context, existing, weights),
    ]);
  },

  eventReason: ({ verb }) => (verb === "create" ? "TrafficSplitCreated" : undefined),
};

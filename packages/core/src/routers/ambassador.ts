import { deleteObject, type Edit } from "../actions/edit.ts";
import { find } from "../cluster/snapshot.ts";
import { describeHolder } from "../host/holder.ts";
import { controllerOf, type Kind, type ObjectRef, refOf } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/kubernetes.ts";
import { notFound, type Problem } from "../resources/problem.ts";
import type { TrafficRouting } from "../resources/traffic-routing.ts";
import type { Router, RouterContext, RouterSettings, RouterState } from "./router.ts";
import { claimFields, claimsOn, ourClaim } from "./shared/claim.ts";
import { at, type Path, recordAt, textAt } from "./shared/fields.ts";
import { canaryName, canaryNameProblems, servedRef } from "./shared/names.ts";
import { describe, invalid, together } from "./shared/problems.ts";
import { bothServices, distinct, TOTAL_PATH } from "./shared/settings.ts";
import { replacedCanary, rescale, weightOr } from "./shared/split.ts";
import { createWith, type Field, setFields } from "./shared/writes.ts";

type Config = NonNullable<TrafficRouting["ambassador"]>;
type Context = RouterContext<Config>;

export const MAPPING: Kind = { apiVersion: "getambassador.io/v2", kind: "Mapping" };

/** `spec.service` is `[scheme://]service[.namespace][:port]`. */
const SERVICE = /^((?:\w+:\/\/)?)([^.:]*)/;

interface Pair {
  readonly path: Path;
  readonly base: ObjectRef;
  readonly canary: ObjectRef;
}

function pairsOf(context: Context): readonly Pair[] {
  const pairs = context.config.mappings.map((name, index) => ({
    path: [...context.path, "mappings", index],
    base: servedRef(context, MAPPING, name),
    canary: servedRef(context, MAPPING, canaryName(name)),
  }));
  return distinct(pairs, ({ base }) => base.name);
}

function validate(settings: RouterSettings<Config>): Problem[] {
  const problems = bothServices(settings);
  if (settings.config.mappings.length === 0) {
    problems.push({ path: [...settings.path, "mappings"], message: "required: list at least one Mapping" });
  }
  if (settings.totalWeight !== 100)
    problems.push({ path: TOTAL_PATH, message: "ambassador takes percentages: remove this" });
  return problems;
}

function serviceOf(mapping: KubeObject): string | undefined {
  return SERVICE.exec(textAt(mapping, "spec", "service"))?.[2];
}

/** A canary Mapping has no owner, so one that Argo left is known by the Service that it leads to. */
function holderOf(context: Context, canary: KubeObject): string | undefined {
  const owner = controllerOf(canary);
  if (owner) return `belongs to ${owner.kind} "${owner.name}"`;
  if (ourClaim(context, canary)) return undefined;
  const [claim] = claimsOn(canary);
  if (claim) return `belongs to ${describeHolder(claim.rollout)}`;
  return serviceOf(canary) === context.canaryService ? undefined : `leads to "${serviceOf(canary)}"`;
}

function readPair(context: Context, pair: Pair): RouterState {
  const base = find(context.snapshot, pair.base);
  if (!base) return invalid(notFound(pair.path, pair.base));
  const canary = find(context.snapshot, pair.canary);
  const holder = canary && holderOf(context, canary);
  const faults = [
    at(base, "spec", "weight") ? `${describe(base)} has a weight: remove it` : [],
    serviceOf(base) === context.stableService
      ? []
      : `${describe(base)} must lead to Service "${context.stableService}"`,
    holder ? `${describe(canary)} already exists and ${holder}: delete it, or rename the Mapping` : [],
  ].flat();
  // Mappings without a weight share the traffic equally.
  const percent = canary ? Math.min(100, weightOr(50, at(canary, "spec", "weight"))) : 0;
  const replaced = canary && percent > 0 && !holder && replacedCanary(context, [serviceOf(canary)]);
  const share = (part: number): number => rescale(part, 100, context.totalWeight);
  return {
    splits: [{ stable: share(100 - percent), canary: share(percent), arms: [], ...replaced }],
    problems: faults.map((message) => ({ path: pair.path, message })),
  };
}

function weighPair(context: Context, pair: Pair, weight: number): Edit[] {
  const base = find(context.snapshot, pair.base);
  const canary = find(context.snapshot, pair.canary);
  const claim = (): Field[] => claimFields(context, canary, { weighted: true });
  if (weight === 0) {
    if (!canary) return [];
    // Drained first, and deleted once that is seen, as Argo does.
    if (at(canary, "spec", "weight") === 0) return [deleteObject(canary)];
    return setFields(canary, [[["spec", "weight"], 0], ...claim()]);
  }
  if (!base) return [];
  const service = textAt(base, "spec", "service").replace(SERVICE, (_, scheme) => scheme + context.canaryService);
  const fields: Field[] = [[["spec"], { ...recordAt(base, "spec"), service, weight }], ...claim()];
  // The versions spell a spec differently, so the copy is made in the base's.
  return canary ? setFields(canary, fields) : [createWith({ ...refOf(base), name: pair.canary.name }, fields)];
}

/** Keeps a weighted copy of each Mapping for as long as the canary has traffic. */
export const ambassador: Router<Config> = {
  name: "ambassador",
  validate,
  needs: (context) => pairsOf(context).flatMap(({ base, canary }) => [base, canary]),
  read(context) {
    const pairs = pairsOf(context);
    return together([...pairs.map((pair) => readPair(context, pair)), invalid(...canaryNameProblems(pairs))]);
  },
  setWeights: (context, weights) => pairsOf(context).flatMap((pair) => weighPair(context, pair, weights.canary)),
};

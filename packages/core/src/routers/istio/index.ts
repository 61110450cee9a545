import { find } from "../../cluster/snapshot.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import { notFound, type Problem } from "../../resources/problem.ts";
import type { InternalRouter, LiveWeights, RouterSettings, RouterState } from "../router.ts";
import { MATCH_KINDS } from "../shared/managed.ts";
import { invalid, together } from "../shared/problems.ts";
import { bothServices, oneSpelling } from "../shared/settings.ts";
import { readWeighted, weighWeighted } from "../shared/weighted.ts";
import {
  type Config,
  type Context,
  DESTINATION_RULE,
  ruleOf,
  ruleRefOf,
  selectionsOf,
  virtualServiceNeeds,
  virtualServicesOf,
} from "./config.ts";
import { hashOfSubset, pinSubsets, readSubsets, ruleProblems, setArmSubsets } from "./destination-rule.ts";
import { routeStepProblems } from "./limits.ts";
import { managedRoutesIn, setManagedRoutes } from "./managed-routes.ts";
import { isSubsetArm, replaceableHost, weightedRoutesOf } from "./virtual-service.ts";

function validate(settings: RouterSettings<Config>): Problem[] {
  const subsets = settings.config.destinationRule;
  const problems = [...oneSpelling(settings, "virtualService", "virtualServices")];
  if (!subsets) problems.push(...bothServices(settings));
  else if (subsets.canarySubsetName === subsets.stableSubsetName) {
    const path = [...settings.path, "destinationRule", "canarySubsetName"];
    problems.push({ path, message: "name a subset other than stableSubsetName" });
  }
  for (const { value, path } of selectionsOf(settings)) {
    for (const [index, name] of value.routes?.entries() ?? []) {
      if (!settings.managedRoutes.includes(name)) continue;
      const message = `"${name}" is also in managedRoutes, whose routes are removed after each update: list it only here`;
      problems.push({ path: [...path, "routes", index], message });
    }
  }
  return problems;
}

function presentVirtualServices(context: Context): KubeObject[] {
  return virtualServicesOf(context).flatMap(({ value }) => find(context.snapshot, value) ?? []);
}

function withArmHashes(weights: LiveWeights, rule: KubeObject | undefined): LiveWeights {
  const arms = weights.arms.map((arm) => {
    const hash = rule && hashOfSubset(rule, arm.service);
    return hash ? { ...arm, hash } : arm;
  });
  return { ...weights, arms };
}

function read(context: Context): RouterState {
  const ruleRef = ruleRefOf(context);
  const rule = ruleOf(context);
  const parts = virtualServicesOf(context).map(({ value: ref, path }): RouterState => {
    const object = find(context.snapshot, ref);
    if (!object) return invalid(notFound(path, ref));
    const weighted = weightedRoutesOf(context, object);
    const { splits } = readWeighted(context, weighted);
    return {
      splits: splits.map((split) => withArmHashes(split, rule)),
      managedRoutes: managedRoutesIn(context, object),
      problems: weighted.problems,
    };
  });
  if (parts.every(({ problems }) => !problems?.length)) {
    parts.push(invalid(...routeStepProblems(context, presentVirtualServices(context))));
  }
  if (!ruleRef) return together(parts);
  if (!rule) return together([...parts, invalid(notFound([...context.path, "destinationRule", "name"], ruleRef))]);
  return { ...together([...parts, invalid(...ruleProblems(context, rule))]), subsets: readSubsets(context, rule) };
}

/** Weighs routes of VirtualServices, between two Services or between two subsets of a DestinationRule. */
export const istio: InternalRouter<Config> = {
  name: "istio",
  supports: { arms: true, headerRoutes: MATCH_KINDS, mirrorRoutes: true, pingPong: true },
  validate,
  needs: (context) => [...virtualServiceNeeds(context), ruleRefOf(context) ?? []].flat(),
  consults: replaceableHost,
  read,

  subsetAt(context, side) {
    const holder = ruleRefOf(context);
    return holder && { holder, name: context.config.destinationRule?.[`${side}SubsetName`] };
  },

  setWeights(context, weights) {
    const objects = presentVirtualServices(context);
    const rule = ruleOf(context);
    const subsetArms = weights.arms.filter((arm) => isSubsetArm(context, arm));
    // Subsets come first: Istio answers 503 on a route to one that does not exist.
    return [
      ...(rule ? setArmSubsets(context, rule, subsetArms, objects) : []),
      ...objects.flatMap((object) => weighWeighted(context, weightedRoutesOf(context, object), weights)),
    ];
  },

  setSubsets(context, subsets) {
    const rule = ruleOf(context);
    return rule ? pinSubsets(context, rule, subsets) : [];
  },

  setManagedRoutes: (context, routes) =>
    presentVirtualServices(context).flatMap((object) => setManagedRoutes(context, object, routes)),

  eventReason: ({ target }) =>
    target.kind === DESTINATION_RULE.kind ? "UpdatedDestinationRule" : "Updated VirtualService",
};

import type { Edit } from "../../actions/edit.ts";
import { find } from "../../cluster/snapshot.ts";
import { describeHolder } from "../../host/holder.ts";
import type { ObjectRef } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import { notFound, type Problem } from "../../resources/problem.ts";
import type { InternalRouter, LiveWeights, RouterSettings, RouterState, Weights } from "../router.ts";
import { armsOn, claimWeights, withFreeNames } from "../shared/claim.ts";
import { itemsAt, textAt } from "../shared/fields.ts";
import { INGRESS, lacksBackend } from "../shared/ingress.ts";
import { headerRoutesIn } from "../shared/managed.ts";
import { servedRef } from "../shared/names.ts";
import { describe, invalid, together } from "../shared/problems.ts";
import { bothServices, distinct, type Listed, listed, oneSpelling, totalAtMost } from "../shared/settings.ts";
import { allToStable, byService, inOrder } from "../shared/split.ts";
import { readOwnSplit } from "../shared/weighted.ts";
import { setFields } from "../shared/writes.ts";
import { ACTIONS, CONDITIONS, forwardFields, ownedKeys, ownersOf, readForward } from "./annotations.ts";
import { type Config, type Context, forwardTo, keyOf, owning, rootOf } from "./config.ts";
import { headerRoutesOn, setHeaderRoutes } from "./header-routes.ts";
import { ingressProblems, stepProblems } from "./limits.ts";

const WEIGHT_MAX = 999;
const STICKY_SECONDS_MAX = 604_800;

function refsOf(context: Context): readonly Listed<ObjectRef>[] {
  const names = distinct(listed<string>(context, "ingress", "ingresses"), ({ value }) => value);
  return names.map(({ value, path }) => ({ value: servedRef(context, INGRESS, value), path }));
}

function ingressesOf(context: Context): KubeObject[] {
  return refsOf(context).flatMap(({ value }) => find(context.snapshot, value) ?? []);
}

function validate(settings: RouterSettings<Config>): Problem[] {
  const { path, pingPong, managedRoutes } = settings;
  const { rootService, stickinessConfig: sticky } = settings.config;
  const problems = [
    ...bothServices(settings),
    ...oneSpelling(settings, "ingress", "ingresses"),
    ...totalAtMost(settings, WEIGHT_MAX),
  ];
  if (pingPong && !rootService) {
    problems.push({ path: [...path, "rootService"], message: "required with pingPong: name the Ingress's backend" });
  }
  if (sticky?.enabled && (sticky.durationSeconds < 1 || sticky.durationSeconds > STICKY_SECONDS_MAX)) {
    const message = `write a number from 1 to ${STICKY_SECONDS_MAX}, which is 7 days`;
    problems.push({ path: [...path, "stickinessConfig", "durationSeconds"], message });
  }
  if (managedRoutes.includes(rootOf(settings))) {
    problems.push({
      path,
      message: `"${rootOf(settings)}" is also in managedRoutes: give the header route another name`,
    });
  }
  return problems;
}

function rootKeyOf(context: Context): string {
  return keyOf(context, ACTIONS, rootOf(context));
}

function splitIn(context: Context, ingress: KubeObject, key: string): LiveWeights {
  const groups = readForward(ingress, key)?.groups;
  if (!groups) return allToStable(context.totalWeight);
  const dialect = { ...byService(context, "service", 1), arms: armsOn(context, ingress) };
  return readOwnSplit(
    context,
    ingress,
    dialect,
    groups,
    ownedKeys(ingress, context.rollout.metadata.name).includes(key),
  );
}

/** The root's action, and a former root's until it is back on stable, as it would keep its canary weight for ever. */
function weighedKeys(context: Context, ingress: KubeObject): string[] {
  const root = rootKeyOf(context);
  const owned = ownedKeys(ingress, context.rollout.metadata.name);
  const former = owned.filter((key) => {
    const isHeaderRoute = key.includes(CONDITIONS) || owned.includes(key.replace(ACTIONS, CONDITIONS));
    if (key === root || isHeaderRoute) return false;
    const { canary, arms } = splitIn(context, ingress, key);
    return canary > 0 || arms.length > 0;
  });
  return [root, ...former];
}

function readIngress(context: Context, { value: ref, path }: Listed<ObjectRef>): RouterState {
  const ingress = find(context.snapshot, ref);
  if (!ingress) return invalid(notFound(path, ref));
  const key = rootKeyOf(context);
  const rivals = ownersOf(ingress)
    .filter((owner) => owner !== context.rollout.metadata.name && ownedKeys(ingress, owner).includes(key))
    .map((owner) => ({
      path,
      message: `${key} on ${describe(ingress)} is managed by ${describeHolder(owner)}: use another rootService`,
    }));
  return {
    splits: weighedKeys(context, ingress).map((weighed) => splitIn(context, ingress, weighed)),
    managedRoutes: headerRoutesOn(context, ingress),
    problems: [...lacksBackend(path, ingress, rootOf(context)), ...rivals, ...ingressProblems(context, ingress)],
  };
}

function weigh(context: Context, ingress: KubeObject, weights: Weights): Edit[] {
  const forward = forwardTo(context, inOrder(context, weights));
  return setFields(ingress, [
    ...weighedKeys(context, ingress).flatMap((key) => forwardFields(ingress, key, forward)),
    ...owning(context, ingress, [rootKeyOf(context)], []),
    ...claimWeights(context, ingress, weights),
  ]);
}

/** What an Ingress asks of its load balancers. */
export interface IngressPlan {
  readonly ingress: string;
  readonly hostnames: readonly string[];
  /** Of the root's action. `tag` is how the AWS Load Balancer Controller marks the target group. */
  readonly groups: readonly { readonly service: string; readonly tag: string; readonly weight: number }[];
  /** Those of the Rollout's other actions, such as a former root's. */
  readonly others: readonly IngressPlan["groups"][];
}

export function plansOf(context: Context): IngressPlan[] {
  const root = rootKeyOf(context);
  return ingressesOf(context).map((ingress) => {
    const { name } = ingress.metadata;
    const groupsAt = (key: string): IngressPlan["groups"] =>
      (readForward(ingress, key)?.groups ?? []).map(({ service, port, weight }) => {
        return { service, tag: `${context.namespace}/${name}-${service}:${port}`, weight };
      });
    return {
      ingress: name,
      hostnames: itemsAt(ingress, "status", "loadBalancer", "ingress").flatMap(
        (each) => textAt(each, "hostname") || [],
      ),
      groups: groupsAt(root),
      others: ownedKeys(ingress, context.rollout.metadata.name)
        .filter((key) => key !== root)
        .map(groupsAt)
        .filter(({ length }) => length > 1),
    };
  });
}

/** Writes the forward action of an Ingress's root backend, for the AWS Load Balancer Controller. */
export const alb: InternalRouter<Config> = {
  name: "alb",
  supports: { arms: true, headerRoutes: ["exact"], pingPong: true },
  prefersPingPong: true,
  validate,
  needs: (context) => refsOf(context).map(({ value }) => value),
  read: (context) =>
    together([...refsOf(context).map((ref) => readIngress(context, ref)), invalid(...stepProblems(context))]),
  setWeights: (context, weights) => ingressesOf(context).flatMap((ingress) => weigh(context, ingress, weights)),
  setManagedRoutes: (context, routes) =>
    ingressesOf(context).flatMap((ingress) =>
      setHeaderRoutes(context, ingress, withFreeNames(context, ingress, headerRoutesIn(routes))),
    ),
  eventReason: () => "PatchingALBIngress",
};

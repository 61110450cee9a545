import { deleteObject, type Edit } from "../../actions/edit.ts";
import type { ClusterSnapshot } from "../../cluster/snapshot.ts";
import { controllerOf, isKind, isOwnedBy, KINDS, keyOf, namespaceOf, refOf, refTo } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import type { Rollout } from "../../resources/rollout.ts";
import { APISIX_ROUTE } from "../apisix.ts";
import { builtInRouters } from "../built-in.ts";
import { accepts, routerNamed } from "../configured.ts";
import type { Router, RouterContext } from "../router.ts";
import { type Claim, claimFields, claimsOn, ourClaim } from "../shared/claim.ts";
import { at, itemsAt, recordAt, textAt } from "../shared/fields.ts";
import { INGRESS } from "../shared/ingress.ts";
import { ROUTING_PATH } from "../shared/settings.ts";
import { allToStable } from "../shared/split.ts";
import { setFields } from "../shared/writes.ts";
import { TRAFFIC_SPLIT } from "../smi.ts";
import {
  afterAbort,
  type Cleanup,
  canTakeAll,
  isSettledOn,
  isStableWhole,
  missesStable,
  servesBesideStable,
} from "./cleanup.ts";

const NO_OBJECTS: ClusterSnapshot = { nowMs: 0, objects: [], feedback: {} };

/** The router's context as it was when the claim was written, without the Rollout. */
function contextOf(claim: Claim): RouterContext {
  const { namespace, config, stableService, canaryService, totalWeight, routes } = claim;
  const rollout = { ...KINDS.rollout, metadata: { name: claim.rollout, namespace }, spec: { strategy: {} } };
  const path = [...ROUTING_PATH, claim.router];
  return {
    snapshot: NO_OBJECTS,
    rollout,
    namespace,
    path,
    config,
    stableService,
    canaryService,
    totalWeight,
    pingPong: false,
    managedRoutes: routes,
  };
}

function backToStable(
  router: Router,
  context: RouterContext,
  object: KubeObject,
  rollout: Rollout | undefined,
): readonly Edit[] {
  const { snapshot, stableService } = context;
  const service = refTo(KINDS.service, context.namespace, stableService);
  // A Rollout that has since been kept to its own namespace cannot take its traffic back in another, so this does.
  const isCutOff = rollout?.status?.stableRS && namespaceOf(object) !== context.namespace;
  if (rollout && missesStable(snapshot, service, rollout)) return [];
  const isWhole = rollout !== undefined && isStableWhole(snapshot, rollout);
  // Traffic is not taken from pods that serve it for a stable revision that lacks its own.
  if (rollout && !isWhole && (isCutOff || servesBesideStable(snapshot, rollout))) return [];
  // A Rollout that is being deleted is losing its pods, so its Service has to lose the hash first.
  const judged = rollout?.metadata.deletionTimestamp ? undefined : isWhole ? afterAbort(rollout) : rollout;
  if (stableService !== "" && !canTakeAll(snapshot, service, judged)) return [];
  const { subsets, problems } = router.read(context);
  if (!isSettledOn(subsets?.stable, judged)) return [];
  const edits = [
    ...(router.setManagedRoutes?.(context, []) ?? []),
    ...router.setWeights(context, allToStable(context.totalWeight)),
  ];
  const own = edits.find(({ target }) => keyOf(target) === keyOf(refOf(object)));
  if (own) return [own];
  // Another object goes first, as a route does before the subset that it leads to.
  if (edits.length > 0) return [];
  // Weight that cannot be reached through a missing object stays claimed, to be taken back if that is restored.
  if (ourClaim(context, object)?.weighted && problems?.some(({ missing }) => missing)) return [];
  return setFields(object, claimFields(context, object, { weighted: false, arms: [], routes: [] }));
}

/** Weight, arms or managed routes that would outlive the pods and Services behind them. */
export function trafficCleanups(object: KubeObject): Cleanup[] {
  return claimsOn(object).flatMap((claim) => {
    const router = routerNamed(claim.router, builtInRouters);
    const context = contextOf(claim);
    if (!router || !accepts(router, context)) return [];
    const stable = claim.stableService === "" ? [] : [refTo(KINDS.service, claim.namespace, claim.stableService)];
    return {
      rollout: refTo(KINDS.rollout, claim.namespace, claim.rollout),
      router: router.name,
      needs: [...stable, ...router.needs(context)],
      undo: (snapshot, rollout) => backToStable(router, { ...context, snapshot }, object, rollout),
    } satisfies Cleanup;
  });
}

/** Other code may also make a Rollout the owner of an Ingress or a route, and deleting that would cut off traffic. */
function isRouterMade(object: KubeObject): boolean {
  if (isKind(object, INGRESS)) {
    const annotations = Object.entries(recordAt(object, "metadata", "annotations"));
    return annotations.some(([key, value]) => key.endsWith("/canary") && value === "true");
  }
  if (!isKind(object, APISIX_ROUTE)) return isKind(object, TRAFFIC_SPLIT);
  const rules = itemsAt(object, "spec", "http");
  return (
    rules.length > 0 &&
    rules.every((rule) => at(itemsAt(rule, "match", "exprs").at(-1), "subject", "scope") === "Header")
  );
}

/** A canary Ingress, TrafficSplit or header route that a Rollout made. */
export function ownerCleanups(object: KubeObject): Cleanup[] {
  const owner = controllerOf(object);
  if (owner?.kind !== KINDS.rollout.kind || textAt(owner, "apiVersion") !== KINDS.rollout.apiVersion) return [];
  if (!isRouterMade(object)) return [];
  // Without its TrafficSplit, a root Service sends traffic to the pods that it selects itself.
  const roots = isKind(object, TRAFFIC_SPLIT)
    ? [refTo(KINDS.service, namespaceOf(object), textAt(object, "spec", "service"))]
    : [];
  // The garbage collector sees to the objects of a Rollout that is gone, unless told to orphan them.
  const undo: Cleanup["undo"] = (snapshot, rollout) =>
    rollout && isOwnedBy(object, rollout) && roots.every((root) => canTakeAll(snapshot, root, rollout))
      ? [deleteObject(object)]
      : [];
  return [{ rollout: refTo(KINDS.rollout, namespaceOf(object), textAt(owner, "name")), needs: roots, undo }];
}

import type { Edit } from "../actions/edit.ts";
import { find } from "../cluster/snapshot.ts";
import { ANNOTATIONS, LABELS } from "../resources/keys.ts";
import { type Kind, namespaceOf, type ObjectRef } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/kubernetes.ts";
import { notFound, type Problem } from "../resources/problem.ts";
import type { TrafficRouting } from "../resources/traffic-routing.ts";
import type { InternalRouter, RouterContext, RouterSettings, RouterState, Subsets } from "./router.ts";
import { annotation, at, itemsAt, type Path, recordAt, textAt } from "./shared/fields.ts";
import { servedRef } from "./shared/names.ts";
import { describe, invalid, managedByStranger, together } from "./shared/problems.ts";
import { bothServices, totalAtMost } from "./shared/settings.ts";
import { NO_PODS, SIDES, type Side } from "./shared/side.ts";
import { type Dialect, lackedSides, weightOr } from "./shared/split.ts";
import { isObserved } from "./shared/verified.ts";
import {
  readWeighted,
  type Selected,
  type Weighted,
  weightedIn,
  weighWeighted,
  withFormerRoutes,
} from "./shared/weighted.ts";
import { setFields } from "./shared/writes.ts";

type Config = NonNullable<TrafficRouting["appMesh"]>;
type Context = RouterContext<Config>;

const API_VERSION = "appmesh.k8s.aws/v1beta2";
export const MESH_SERVICE: Kind = { apiVersion: API_VERSION, kind: "VirtualService" };
export const MESH_ROUTER: Kind = { apiVersion: API_VERSION, kind: "VirtualRouter" };
export const MESH_NODE: Kind = { apiVersion: API_VERSION, kind: "VirtualNode" };

export const NODE_HASH: Path = ["spec", "podSelector", "matchLabels", LABELS.podTemplateHash];
/** `stable` or `canary`, so that a node can be given back without its Rollout. */
export const NODE_SIDE: Path = annotation("rollstate/side");

/** A pod may belong to only one node, so a node with no revision of its own selects a hash that no pod has. */
const PLACEHOLDERS = { stable: "stable-hash", canary: "canary-hash" } as const;
const ROUTE_TYPES = ["httpRoute", "http2Route", "grpcRoute", "tcpRoute"];

function nodeName({ config }: RouterSettings<Config>, side: Side): string {
  return config.virtualNodeGroup?.[`${side}VirtualNodeRef`].name ?? "";
}

function nodeRef(context: Context, side: Side): ObjectRef {
  return servedRef(context, MESH_NODE, nodeName(context, side));
}

function serviceRef(context: Context): ObjectRef {
  return servedRef(context, MESH_SERVICE, context.config.virtualService?.name ?? "");
}

function routerRef(context: Context): ObjectRef | undefined {
  const service = find(context.snapshot, serviceRef(context));
  const ref = recordAt(service, "spec", "provider", "virtualRouter", "virtualRouterRef");
  return textAt(ref, "name")
    ? servedRef(context, MESH_ROUTER, textAt(ref, "name"), textAt(ref, "namespace"))
    : undefined;
}

function validate(settings: RouterSettings<Config>): Problem[] {
  const { path, config } = settings;
  const { virtualService, virtualNodeGroup } = config;
  const problems = [...bothServices(settings), ...totalAtMost(settings, 100)];
  if (!virtualService)
    problems.push({ path: [...path, "virtualService"], message: "required: name the VirtualService" });
  if (nodeName(settings, "stable") === nodeName(settings, "canary")) {
    const message = `${virtualNodeGroup ? "" : "required: "}name two different VirtualNodes`;
    problems.push({ path: [...path, "virtualNodeGroup"], message });
  }
  return problems;
}

function dialectOf(context: Context, router: KubeObject): Dialect {
  return {
    stable: nodeName(context, "stable"),
    canary: nodeName(context, "canary"),
    arms: [],
    nameOf({ virtualNodeRef }) {
      const namespace = textAt(virtualNodeRef, "namespace") || namespaceOf(router);
      return `${namespace === context.namespace ? "" : `${namespace}/`}${textAt(virtualNodeRef, "name")}`;
    },
    weightOf: ({ weight }) => weightOr(0, weight),
  };
}

function selectRoutes(context: Context, router: KubeObject): Weighted {
  const path = [...context.path, "virtualService"];
  const wanted = context.config.virtualService?.routes ?? [];
  const dialect = dialectOf(context, router);
  const routes = itemsAt(router, "spec", "routes");
  const selected = routes.flatMap((route, index): Selected[] => {
    const name = textAt(route, "name");
    const inner = [ROUTE_TYPES.find((type) => route[type]) ?? "", "action", "weightedTargets"];
    const split = { path: ["spec", "routes", index, ...inner], destinations: itemsAt(route, ...inner) };
    // A VirtualRouter may also serve other workloads, whose routes lead to neither node.
    const isOurs = wanted.length > 0 ? wanted.includes(name) : lackedSides(dialect, split.destinations).length < 2;
    return isOurs ? [{ split, path, place: `route "${name}" of ${describe(router)}` }] : [];
  });
  const problems: Problem[] = [];
  for (const [index, name] of wanted.entries()) {
    if (routes.some((route) => route.name === name)) continue;
    const message = `${describe(router)} has no route "${name}": add it, or correct this`;
    problems.push({ path: [...path, "routes", index], message });
  }
  if (selected.length === 0 && wanted.length === 0) {
    problems.push({
      path,
      message: `${describe(router)} has no route to "${dialect.stable}" and "${dialect.canary}": add one`,
    });
  }
  return weightedIn(router, dialect, selected, problems);
}

function weighted(context: Context, router: KubeObject): Weighted {
  return withFormerRoutes(context, router, selectRoutes);
}

function readRouter(context: Context): RouterState {
  const path = [...context.path, "virtualService", "name"];
  const service = find(context.snapshot, serviceRef(context));
  if (!service) return invalid(notFound(path, serviceRef(context)));
  const ref = routerRef(context);
  if (!ref) return invalid({ path, message: `${describe(service)} must have a VirtualRouter as its provider` });
  const router = find(context.snapshot, ref);
  if (!router) return invalid(notFound(path, ref));
  return { ...readWeighted(context, weighted(context, router)), verified: isObserved(router, [at(router, "status")]) };
}

function read(context: Context): RouterState {
  const problems: Problem[] = [];
  const [stable, canary] = SIDES.map((side) => {
    const path = [...context.path, "virtualNodeGroup", `${side}VirtualNodeRef`, "name"];
    const node = find(context.snapshot, nodeRef(context, side));
    problems.push(...(node ? managedByStranger(context, path, node) : [notFound(path, nodeRef(context, side))]));
    return node ? textAt(node, ...NODE_HASH) || undefined : NO_PODS;
  });
  const stableHash = stable === PLACEHOLDERS.stable ? undefined : stable;
  const state = together([readRouter(context), invalid(...problems)]);
  // An idle node stands for stable's revision. One that has weight selects no pod, like any other unknown hash.
  const isIdle = canary === PLACEHOLDERS.canary && state.splits.every((split) => split.canary === 0);
  return { ...state, subsets: { stable: stableHash, canary: isIdle ? stableHash : canary } };
}

function setSubsets(context: Context, hashes: Subsets): Edit[] {
  // Stable first: a pod that two nodes select is refused and made again, but one that none selects has no sidecar.
  return SIDES.flatMap((side) => {
    const node = find(context.snapshot, nodeRef(context, side));
    if (!node) return [];
    return setFields(node, [
      [NODE_HASH, hashes[side]],
      [annotation(ANNOTATIONS.managedBy), context.rollout.metadata.name],
      [NODE_SIDE, side],
    ]);
  });
}

/** Whether a node is still marked with the side that it had before an edit. It would be given back as that one. */
function hasSwappedNodes(context: Context): boolean {
  return SIDES.some(
    (side) => ![side, ""].includes(textAt(find(context.snapshot, nodeRef(context, side)), ...NODE_SIDE)),
  );
}

/** Weighs two VirtualNodes in the routes of a VirtualService's VirtualRouter, and points each at its revision. */
export const appMesh: InternalRouter<Config> = {
  name: "appMesh",
  subsetsBeforePods: true,
  subsetAt: (context, side) => ({ holder: nodeRef(context, side) }),
  validate,
  needs: (context) =>
    [serviceRef(context), routerRef(context) ?? [], SIDES.map((side) => nodeRef(context, side))].flat(),
  read,

  setWeights(context, weights) {
    const ref = routerRef(context);
    const router = ref && find(context.snapshot, ref);
    const edits = router ? weighWeighted(context, weighted(context, router), weights) : [];
    const [stable, canary] = SIDES.map((side) => textAt(find(context.snapshot, nodeRef(context, side)), ...NODE_HASH));
    // While both sides are one revision, the canary's node selects its pods only for as long as it has traffic.
    const isIdle = canary === PLACEHOLDERS.canary && read(context).subsets?.canary !== PLACEHOLDERS.canary;
    if (hasSwappedNodes(context))
      return [...setSubsets(context, { stable: stable || undefined, canary: canary || undefined }), ...edits];
    if (stable === "" || (canary !== stable && !isIdle)) return edits;
    if (weights.canary > 0) return [...setSubsets(context, { stable, canary: stable }), ...edits];
    return [...edits, ...setSubsets(context, { stable, canary: PLACEHOLDERS.canary })];
  },

  setSubsets,
};

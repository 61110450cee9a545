// Which fields of an object a user's router answers for. Their names say nothing, so the router is asked: a field is
// its own if it follows what the router is told. One that it overwrites whatever it is told is lost.
import type { Edit, KubeObject, ManagedRoute, Router, RouterContext, WriteAction } from "@rollstate/core";
import { applyJsonPatch, type ConfiguredRouter, isRecord, sameJson } from "@rollstate/core/internal";
import { addressOf, addressOfObject } from "../../cluster/cluster.ts";

/** A header route, or else a mirror route, of the kind that the router supports. */
export function sampleRoute({ supports }: Router, name: string): ManagedRoute | undefined {
  const [way] = supports?.headerRoutes ?? [];
  if (way) return { kind: "header", name, match: [{ headerName: `x-${name}`, headerValue: { [way]: "yes" } }] };
  if (!supports?.mirrorRoutes) return undefined;
  return { kind: "mirror", name, match: [{ path: { prefix: "/" } }], percentage: 100 };
}

type Request = (context: RouterContext) => readonly Edit[] | undefined;

/** Several different things that a router may be told in a write of this type. */
function requestsOf(configured: ConfiguredRouter, type: WriteAction["type"]): Request[] {
  const { router } = configured;
  const { totalWeight, managedRoutes } = configured.context;
  if (type === "SetTrafficWeights") {
    return [0, Math.floor(totalWeight / 2), totalWeight].map(
      (canary) => (context) => router.setWeights(context, { stable: totalWeight - canary, canary, arms: [] }),
    );
  }
  if (type === "SwitchSubsets")
    return ["one", "other"].map((hash) => (context) => router.setSubsets?.(context, { stable: hash, canary: hash }));
  if (type !== "SetManagedRoutes") return [];
  const all = managedRoutes.flatMap((name) => sampleRoute(router, name) ?? []);
  return [[], all].map((routes) => (context) => router.setManagedRoutes?.(context, routes));
}

function withEdit(objects: readonly KubeObject[], edit: Edit): readonly KubeObject[] {
  if (edit.verb === "create") return [...objects, edit.object];
  return objects.flatMap((object) => {
    if (addressOfObject(object) !== addressOf(edit.target)) return object;
    return edit.verb === "patch" ? ((applyJsonPatch(object, edit.patch) as KubeObject | undefined) ?? object) : [];
  });
}

/** The object after each request. Another comes first, as a router that finds all as it was told writes nothing. */
function outcomesOf(configured: ConfiguredRouter, type: WriteAction["type"], live: KubeObject): unknown[] {
  const told = (context: RouterContext, request: Request): RouterContext => {
    const objects = (request(context) ?? []).reduce(withEdit, context.snapshot.objects);
    return { ...context, snapshot: { ...context.snapshot, objects } };
  };
  return requestsOf(configured, type).map((request, index, all) => {
    const { snapshot } = told(told(configured.context, all.at(index - 1) as Request), request);
    return snapshot.objects.find((object) => addressOfObject(object) === addressOfObject(live));
  });
}

const isBranch = (value: unknown): value is Record<string, unknown> => Array.isArray(value) || isRecord(value);

/** `given`, without each value that differs among the `outcomes`. */
export function withoutVarying(given: unknown, outcomes: readonly unknown[]): unknown {
  if (outcomes.every((outcome) => sameJson(outcome ?? null, outcomes[0] ?? null))) return given;
  if (!isBranch(given)) return undefined;
  const kept = Object.entries(given).flatMap(([key, value]) => {
    const rest = withoutVarying(
      value,
      outcomes.map((outcome) => (isBranch(outcome) ? outcome[key] : undefined)),
    );
    return rest === undefined ? [] : [[key, rest] as const];
  });
  if (kept.length === 0) return undefined;
  return Array.isArray(given) ? kept.map(([, value]) => value) : Object.fromEntries(kept);
}

/**
 * The manifest without the fields that these routers set in a write of this type, or undefined if none of them writes
 * the object.
 */
export function othersFields(
  routers: readonly ConfiguredRouter[],
  type: WriteAction["type"],
  manifest: KubeObject,
  live: KubeObject,
): unknown {
  const outcomes = routers
    .map((router) => outcomesOf(router, type, live))
    .filter((each) => each.some((outcome) => outcome !== live));
  return outcomes.length > 0 ? (withoutVarying(manifest, outcomes.flat()) ?? {}) : undefined;
}

import type { Edit } from "../../actions/edit.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import { sameJson } from "../../support/json.ts";
import type { ManagedRoute } from "../router.ts";
import { claimFields, othersRoutesOn, routesOn, withFreeNames } from "../shared/claim.ts";
import { itemsAt, type Json, recordAt, textAt } from "../shared/fields.ts";
import { type HeaderRoute, type MirrorRoute, tidyMatch } from "../shared/managed.ts";
import { destinationOf, type Split } from "../shared/split.ts";
import type { Weighted } from "../shared/weighted.ts";
import { setFields } from "../shared/writes.ts";
import type { Context } from "./config.ts";
import { weightedRoutesOf } from "./virtual-service.ts";

/** The route from which managed routes take their destinations. */
export function firstHttpSplit({ splits }: Weighted): Split | undefined {
  return splits.find(({ path }) => path[1] === "http");
}

export function managedRoutesIn(context: Context, object: KubeObject): string[] {
  const managed = routesOn(context, object);
  return itemsAt(object, "spec", "http")
    .map((route) => textAt(route, "name"))
    .filter((name) => managed.includes(name));
}

/** Istio takes a request that meets any one entry of `match`. */
function headerRoute({ name, match: headers }: HeaderRoute, canary: Json): Json {
  return {
    name,
    match: headers.map(({ headerName, headerValue }) => ({ headers: { [headerName]: tidyMatch(headerValue) } })),
    route: [{ ...canary, weight: 100 }],
  };
}

function mirrorRoute({ name, match: requests, percentage }: MirrorRoute, canary: Json, split: Split): Json {
  return {
    name,
    match: requests.map(({ method, path, headers }) => ({
      ...(method && { method: tidyMatch(method) }),
      ...(path && { uri: tidyMatch(path) }),
      ...(headers && { headers: Object.fromEntries(Object.entries(headers).map(([key, v]) => [key, tidyMatch(v)])) }),
    })),
    route: split.destinations,
    mirror: recordAt(canary, "destination"),
    mirrorPercentage: { value: percentage },
  };
}

function build(weighted: Weighted, routes: readonly ManagedRoute[]): Json[] {
  const split = firstHttpSplit(weighted);
  const canary = split && destinationOf(weighted.dialect, split.destinations, weighted.dialect.canary);
  if (!split || !canary) return [];
  return routes.map((route) =>
    route.kind === "header" ? headerRoute(route, canary) : mirrorRoute(route, canary, split),
  );
}

function without(routes: readonly Json[], names: readonly string[]): Json[] {
  return routes.filter((route) => !names.includes(textAt(route, "name")));
}

/** Managed routes go first, because Istio takes the first route that matches. */
export function setManagedRoutes(context: Context, object: KubeObject, routes: readonly ManagedRoute[]): Edit[] {
  const wanted = withFreeNames(context, object, routes);
  const built = wanted.length > 0 ? build(weightedRoutesOf(context, object), wanted) : [];
  const names = built.map((route) => textAt(route, "name"));
  const replaced = [...managedRoutesIn(context, object), ...names];
  const claim = claimFields(context, object, { routes: names });
  if (replaced.length === 0) return setFields(object, claim);
  const present = itemsAt(object, "spec", "http");
  const http = [...built, ...without(present, replaced)];
  // Another Rollout's managed routes may stand ahead of ours, as both cannot be first.
  const others = othersRoutesOn(context, object);
  const isInPlace = sameJson(without(present, others), without(http, others));
  return setFields(object, isInPlace ? claim : [[["spec", "http"], http], ...claim]);
}

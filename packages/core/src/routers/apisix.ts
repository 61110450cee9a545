import { deleteObject } from "../actions/edit.ts";
import { find } from "../cluster/snapshot.ts";
import { isOwnedBy, type Kind, type ObjectRef } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/kubernetes.ts";
import { notFound, type Problem } from "../resources/problem.ts";
import type { TrafficRouting } from "../resources/traffic-routing.ts";
import { objectNameFault } from "../validation/object-names.ts";
import type { Router, RouterContext, RouterSettings } from "./router.ts";
import { faultAt, headerSteps } from "./shared/demands.ts";
import { annotation, at, itemsAt, type Json, listAt, recordAt } from "./shared/fields.ts";
import { INGRESS_CLASS_ANNOTATION } from "./shared/ingress.ts";
import { type HeaderRoute, headerRoutesIn, MATCH_KINDS, prefixPattern } from "./shared/managed.ts";
import { servedRef } from "./shared/names.ts";
import { describe, invalid, isInherited, ownedByStranger, together } from "./shared/problems.ts";
import { bothServices } from "./shared/settings.ts";
import { byService, destinationOf } from "./shared/split.ts";
import { isObserved } from "./shared/verified.ts";
import {
  readWeighted,
  type Selected,
  type Weighted,
  weightedIn,
  weighWeighted,
  withFormerRoutes,
} from "./shared/weighted.ts";
import { ensureOwned, type Field } from "./shared/writes.ts";

type Config = NonNullable<TrafficRouting["apisix"]>;
type Context = RouterContext<Config>;

export const APISIX_ROUTE: Kind = { apiVersion: "apisix.apache.org/v2", kind: "ApisixRoute" };

function routeOf({ config }: RouterSettings<Config>): NonNullable<Config["route"]> {
  return config.route ?? { name: "" };
}

function refNamed(context: Context, name: string): ObjectRef {
  return servedRef(context, APISIX_ROUTE, name);
}

function validate(settings: RouterSettings<Config>): Problem[] {
  const { name } = routeOf(settings);
  const path = [...settings.path, "route", "name"];
  const problems = bothServices(settings);
  if (name === "") problems.push({ path, message: "required: name the ApisixRoute" });
  else if (settings.managedRoutes.includes(name)) {
    problems.push({ path, message: `"${name}" is also in managedRoutes: give the header route another name` });
  }
  return problems;
}

function selectRules(context: Context, object: KubeObject): Weighted {
  const { name, rules = [] } = routeOf(context);
  const http = itemsAt(object, "spec", "http");
  const problems: Problem[] = [];
  const selected = [...new Set(rules.length > 0 ? rules : [name])].flatMap((rule): Selected[] => {
    const path = [...context.path, "route", ...(rules.length > 0 ? ["rules", rules.indexOf(rule)] : ["name"])];
    const index = http.findIndex((candidate) => candidate.name === rule);
    if (index < 0) {
      problems.push({ path, message: `${describe(object)} has no http rule "${rule}": list those to weigh in rules` });
      return [];
    }
    const split = { path: ["spec", "http", index, "backends"], destinations: itemsAt(http[index], "backends") };
    return [{ split, path, place: `rule "${rule}" of ${describe(object)}` }];
  });
  return weightedIn(object, byService(context, "serviceName", 100), selected, problems);
}

function weighted(context: Context): Weighted | undefined {
  const object = find(context.snapshot, refNamed(context, routeOf(context).name));
  return object && withFormerRoutes(context, object, selectRules);
}

function headerExpressions({ match }: HeaderRoute): Json[] {
  return match.map(({ headerName, headerValue: { exact, prefix = "", regex } }) => ({
    subject: { scope: "Header", name: headerName },
    ...(exact ? { op: "Equal", value: exact } : { op: "RegexMatch", value: regex || `^${prefixPattern(prefix)}` }),
  }));
}

/** The weighted rules again, for the canary alone, narrowed by the headers and just ahead in priority. */
function headerFields({ object, dialect, splits }: Weighted, route: HeaderRoute): Field[] {
  const rules = splits.map(({ path, destinations }) => {
    // `upstreams` are further destinations, which would take a share of the canary's requests.
    const { upstreams: _, ...rule } = recordAt(object, ...path.slice(0, -1));
    return {
      ...rule,
      // Any more could outrank another Service's rule. All header routes lead to the canary, so their order is moot.
      priority: (typeof rule.priority === "number" ? rule.priority : 0) + 1,
      match: { ...recordAt(rule, "match"), exprs: [...listAt(rule, "match", "exprs"), ...headerExpressions(route)] },
      backends: [{ ...destinationOf(dialect, destinations, dialect.canary), weight: 100 }],
    };
  });
  const copied = [annotation(INGRESS_CLASS_ANNOTATION), ["spec", "ingressClassName"]];
  return [...copied.map((path): Field => [path, at(object, ...path)]), [["spec", "http"], rules]];
}

function ownHeaderRoutes(context: Context): KubeObject[] {
  return [...new Set(context.managedRoutes)]
    .flatMap((name) => find(context.snapshot, refNamed(context, name)) ?? [])
    .filter((object) => isOwnedBy(object, context.rollout) || isInherited(context, object));
}

/** Weighs rules of an ApisixRoute. Each header route is a further ApisixRoute, which the Rollout owns. */
export const apisix: Router<Config> = {
  name: "apisix",
  supports: { headerRoutes: MATCH_KINDS },
  validate,
  needs: (context) => [routeOf(context).name, ...context.managedRoutes].map((name) => refNamed(context, name)),

  read(context) {
    const base = weighted(context);
    // They are objects of their own, which go on taking requests when the route that they came from is deleted.
    const managedRoutes = ownHeaderRoutes(context).map(({ metadata }) => metadata.name);
    if (!base) {
      const missing = notFound([...context.path, "route", "name"], refNamed(context, routeOf(context).name));
      return { ...invalid(missing), managedRoutes };
    }
    const problems = [
      ...context.managedRoutes.flatMap((name, index) =>
        ownedByStranger(context, [...context.path.slice(0, -1), "managedRoutes", index], refNamed(context, name)),
      ),
      ...headerSteps(context).flatMap(({ path, route }) =>
        faultAt([...path, "name"], objectNameFault(route.name, "an ApisixRoute")),
      ),
    ];
    const verified = isObserved(base.object, itemsAt(base.object, "status", "conditions"));
    return together([readWeighted(context, base), { splits: [], managedRoutes, problems, verified }]);
  },

  setWeights(context, weights) {
    const base = weighted(context);
    return base ? weighWeighted(context, base, weights) : [];
  },

  setManagedRoutes(context, routes) {
    const wanted = headerRoutesIn(routes);
    const unwanted = ownHeaderRoutes(context).filter(
      ({ metadata }) => !wanted.some(({ name }) => name === metadata.name),
    );
    const base = wanted.length > 0 ? weighted(context) : undefined;
    const written = wanted.flatMap((route) =>
      base ? ensureOwned(context, refNamed(context, route.name), headerFields(base, route)) : [],
    );
    return [...unwanted.map(deleteObject), ...written];
  },
};

import type { Edit } from "../../actions/edit.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import { sameJson } from "../../support/json.ts";
import type { RouterContext } from "../router.ts";
import { claimFields, ourClaim, routesOn } from "../shared/claim.ts";
import { itemsAt, type Json, listAt, recordAt, textAt } from "../shared/fields.ts";
import { type HeaderRoute, prefixPattern } from "../shared/managed.ts";
import { destinationOf } from "../shared/split.ts";
import type { Weighted } from "../shared/weighted.ts";
import { setFields } from "../shared/writes.ts";

/** Says which header route a rule serves, if any. A weighted rule never does, whatever its name. */
export function headerRouteFinder(context: RouterContext, object: KubeObject): (rule: Json) => string | undefined {
  const names = routesOn(context, object);
  const written = ourClaim(context, object)?.rules ?? [];
  return (rule) => {
    if (names.length === 0 || itemsAt(rule, "backendRefs").length !== 1) return undefined;
    const name = textAt(rule, "name");
    // Before Gateway API 1.4, the standard CRDs drop a rule's name.
    if (name === "") return written.find(({ matches }) => sameJson(matches, rule.matches))?.route;
    return names.find((route) => route === name) ?? names.find((route) => route === name.replace(/-\d+$/, ""));
  };
}

function headerMatches({ match }: HeaderRoute): Json[] {
  return match.map(({ headerName: name, headerValue: { exact, prefix = "", regex } }) =>
    exact
      ? { type: "Exact", name, value: exact }
      : { type: "RegularExpression", name, value: regex || prefixPattern(prefix) },
  );
}

/** Each weighted rule again, for the canary alone. With more headers to match, it takes precedence. */
function rulesFor({ object, dialect, splits }: Weighted, route: HeaderRoute): Json[] {
  const headers = headerMatches(route);
  return splits.map(({ path, destinations }, index) => {
    const rule = recordAt(object, ...path.slice(0, -1));
    const matches = itemsAt(rule, "matches");
    return {
      ...rule,
      name: index === 0 ? route.name : `${route.name}-${index}`,
      matches: (matches.length > 0 ? matches : [{}]).map((match) => ({
        ...match,
        // A header may be named only once in a match.
        headers: [...itemsAt(match, "headers"), ...headers].filter(
          ({ name }, position, all) => all.findLastIndex((other) => other.name === name) === position,
        ),
      })),
      backendRefs: [{ ...destinationOf(dialect, destinations, dialect.canary), weight: 1 }],
    };
  });
}

export function setHeaderRoutes(context: RouterContext, weighted: Weighted, routes: readonly HeaderRoute[]): Edit[] {
  const { object } = weighted;
  const headerRouteOf = headerRouteFinder(context, object);
  const rules = itemsAt(object, "spec", "rules");
  const present = rules.filter(headerRouteOf);
  const wanted = routes.flatMap((route) => rulesFor(weighted, route).map((rule) => ({ route: route.name, rule })));
  const claim = claimFields(context, object, {
    routes: [...new Set(wanted.map(({ route }) => route))],
    rules:
      wanted.length > 0 ? wanted.map(({ route, rule }) => ({ route, matches: listAt(rule, "matches") })) : undefined,
  });
  const stored = wanted.map(({ rule }, index) => (present[index]?.name ? rule : { ...rule, name: undefined }));
  if (sameJson(present, stored)) return setFields(object, claim);
  const others = rules.filter((rule) => !present.includes(rule));
  return setFields(object, [
    [
      ["spec", "rules"],
      [...others, ...wanted.map(({ rule }) => rule)],
    ],
    ...claim,
  ]);
}

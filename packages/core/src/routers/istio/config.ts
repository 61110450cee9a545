import type { Kind, ObjectRef } from "../../resources/kinds.ts";
import type { TrafficRouting } from "../../resources/traffic-routing.ts";
import type { RouterContext, RouterSettings } from "../router.ts";
import { type Path, refTo } from "../shared/fields.ts";
import { type Listed, listed } from "../shared/settings.ts";

export type Config = NonNullable<TrafficRouting["istio"]>;
export type Context = RouterContext<Config>;
export type RouteSelection = NonNullable<Config["virtualService"]>;

export const VIRTUAL_SERVICE: Kind = { apiVersion: "networking.istio.io/v1alpha3", kind: "VirtualService" };
export const DESTINATION_RULE: Kind = { apiVersion: "networking.istio.io/v1alpha3", kind: "DestinationRule" };

/** One VirtualService, and each entry of the Rollout that selects routes in it. */
export interface Named {
  readonly ref: ObjectRef;
  readonly path: Path;
  readonly selections: Listed<RouteSelection>[];
}

export function selectionsOf(settings: RouterSettings<Config>): Listed<RouteSelection>[] {
  return listed(settings, "virtualService", "virtualServices");
}

export function virtualServicesOf(context: Context): readonly Named[] {
  const named: Named[] = [];
  for (const selection of selectionsOf(context)) {
    const [name = "", namespace] = selection.value.name.split(".");
    const ref = refTo(context, VIRTUAL_SERVICE, name, namespace);
    const twin = named.find((other) => other.ref.name === name && other.ref.namespace === ref.namespace);
    if (twin) twin.selections.push(selection);
    else named.push({ ref, path: [...selection.path, "name"], selections: [selection] });
  }
  return named;
}

export function ruleRefOf(context: Context): ObjectRef | undefined {
  const config = context.config.destinationRule;
  return config && refTo(context, DESTINATION_RULE, config.name);
}

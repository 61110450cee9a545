import { type Kind, keyOf, namespaceOf, type ObjectRef } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import type { TrafficRouting } from "../../resources/traffic-routing.ts";
import type { RouterContext, RouterSettings } from "../router.ts";
import { servedRef } from "../shared/names.ts";
import { distinct, type Listed, listed } from "../shared/settings.ts";

export type Config = NonNullable<TrafficRouting["istio"]>;
export type Context = RouterContext<Config>;
export type RouteSelection = NonNullable<Config["virtualService"]>;

export const VIRTUAL_SERVICE: Kind = { apiVersion: "networking.istio.io/v1alpha3", kind: "VirtualService" };
export const DESTINATION_RULE: Kind = { apiVersion: "networking.istio.io/v1alpha3", kind: "DestinationRule" };

export function selectionsOf(settings: RouterSettings<Config>): Listed<RouteSelection>[] {
  return listed(settings, "virtualService", "virtualServices");
}

function refOfSelection(context: Context, selection: RouteSelection): ObjectRef {
  const [name = "", namespace] = selection.name.split(".");
  return servedRef(context, VIRTUAL_SERVICE, name, namespace);
}

/** Each VirtualService once, although several entries may select routes in it. */
export function virtualServicesOf(context: Context): readonly Listed<ObjectRef>[] {
  const named = selectionsOf(context).map(({ value, path }) => ({
    value: refOfSelection(context, value),
    path: [...path, "name"],
  }));
  return distinct(named, ({ value }) => keyOf(value));
}

export function selectionsIn(context: Context, object: KubeObject): Listed<RouteSelection>[] {
  return selectionsOf(context).filter(({ value }) => {
    const { name, namespace } = refOfSelection(context, value);
    return name === object.metadata.name && namespace === namespaceOf(object);
  });
}

export function ruleRefOf(context: Context): ObjectRef | undefined {
  const config = context.config.destinationRule;
  return config && servedRef(context, DESTINATION_RULE, config.name);
}

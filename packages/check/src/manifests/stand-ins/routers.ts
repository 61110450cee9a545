// Each router's objects as a team would have them before a first update: all the weight on stable.
import type { LabelSelector, TrafficRouting } from "@rollstate/core/internal";
import { valueAt } from "../values.ts";
import { type Body, labelsMatching, type Surroundings } from "./surroundings.ts";

function routingOf({ rollout }: Surroundings): TrafficRouting {
  return rollout.spec.strategy.canary?.trafficRouting ?? {};
}

function servicesOf({ rollout }: Surroundings): [stable: string, canary: string] {
  const { stableService, canaryService, pingPong } = rollout.spec.strategy.canary ?? {};
  return [stableService ?? pingPong?.pingService ?? "", canaryService ?? pingPong?.pongService ?? ""];
}

function split(sides: readonly (string | undefined)[], destination: (side: string) => Body): Body[] {
  return sides.map((side = "", index) => ({ ...destination(side), weight: index === 0 ? 100 : 0 }));
}

/** With no name listed, a router takes the only route there is. */
function namesOrOne(names: readonly string[] | undefined): readonly string[] {
  return names?.length ? names : ["primary"];
}

function ingress(surroundings: Surroundings): Body {
  const { alb, nginx } = routingOf(surroundings);
  const [stable] = servicesOf(surroundings);
  const isNamed = (one?: string, many: readonly string[] = []): boolean =>
    [one, ...many].includes(surroundings.ref.name);
  const backends = [
    isNamed(alb?.ingress, alb?.ingresses) && { name: alb?.rootService || stable, port: { name: "use-annotation" } },
    isNamed(nginx?.stableIngress, nginx?.stableIngresses) && { name: stable, port: { number: 80 } },
  ];
  const paths = backends.filter(Boolean).map((service) => ({ path: "/", pathType: "Prefix", backend: { service } }));
  return { spec: { rules: [{ http: { paths } }] } };
}

function subsetHost({ rollout, found }: Surroundings): unknown {
  const rule = found.find(({ kind }) => kind === "DestinationRule");
  return valueAt(rule, ["spec", "host"]) ?? rollout.metadata.name;
}

function istioVirtualService(surroundings: Surroundings): Body {
  const { name, namespace } = surroundings.ref;
  const { virtualService, virtualServices = [], destinationRule } = routingOf(surroundings).istio ?? {};
  const entries = [virtualService ?? [], virtualServices]
    .flat()
    .filter((entry) => entry.name === name || entry.name.startsWith(`${name}.${namespace}`));
  const route = destinationRule
    ? split([destinationRule.stableSubsetName, destinationRule.canarySubsetName], (subset) => ({
        destination: { host: subsetHost(surroundings), subset },
      }))
    : split(servicesOf(surroundings), (host) => ({ destination: { host } }));
  const tls = entries.flatMap(({ tlsRoutes = [] }) => tlsRoutes.map((match) => ({ match: [match], route })));
  const tcp = entries.flatMap(({ tcpRoutes = [] }) => tcpRoutes.map((match) => ({ match: [match], route })));
  const names = entries.flatMap(({ routes = [] }) => routes);
  const http = (tls.length + tcp.length > 0 ? names : namesOrOne(names)).map((name) => ({ name, route }));
  const protocols = Object.entries({ http, tls, tcp }).filter(([, routes]) => routes.length > 0);
  return { spec: { hosts: [name], ...Object.fromEntries(protocols) } };
}

function destinationRule(surroundings: Surroundings): Body {
  const rule = routingOf(surroundings).istio?.destinationRule;
  const names = [rule?.stableSubsetName, rule?.canarySubsetName, ...(rule?.additionalSubsetNames ?? [])];
  const subsets = names.map((name) => ({ name, labels: surroundings.podLabels }));
  return { spec: { host: subsetHost(surroundings), subsets } };
}

function traefikService(surroundings: Surroundings): Body {
  return { spec: { weighted: { services: split(servicesOf(surroundings), (name) => ({ name, port: 80 })) } } };
}

function apisixRoute(surroundings: Surroundings): Body {
  const backends = split(servicesOf(surroundings), (serviceName) => ({ serviceName, servicePort: 80 }));
  const { rules } = routingOf(surroundings).apisix?.route ?? {};
  const names = rules?.length ? rules : [surroundings.ref.name];
  return { spec: { http: names.map((name) => ({ name, match: { paths: ["/*"] }, backends })) } };
}

function mapping(surroundings: Surroundings): Body {
  return { spec: { prefix: "/", service: servicesOf(surroundings)[0] } };
}

function virtualRouter(surroundings: Surroundings): Body {
  const { virtualService, virtualNodeGroup: nodes } = routingOf(surroundings).appMesh ?? {};
  const sides = [nodes?.stableVirtualNodeRef.name, nodes?.canaryVirtualNodeRef.name];
  const weightedTargets = split(sides, (name) => ({ virtualNodeRef: { name } }));
  const httpRoute = { match: { prefix: "/" }, action: { weightedTargets } };
  return { spec: { routes: namesOrOne(virtualService?.routes).map((name) => ({ name, httpRoute })) } };
}

function gatewayRoute(surroundings: Surroundings): Body {
  const home = surroundings.rollout.metadata.namespace;
  const elsewhere = surroundings.ref.namespace !== home && { namespace: home };
  const backendRefs = split(servicesOf(surroundings), (name) => ({ name, ...elsewhere, port: 80 }));
  const field = surroundings.ref.kind.replace(/^\w+(?=Route)/, (protocol) => protocol.toLowerCase());
  const selector = valueAt(routingOf(surroundings).plugins, ["argoproj-labs/gatewayAPI", `${field}Selector`]);
  const labels = labelsMatching((selector ?? {}) as LabelSelector);
  return { metadata: { labels }, spec: { rules: [{ backendRefs }] } };
}

export const ROUTER_STAND_INS: Readonly<Record<string, (surroundings: Surroundings) => Body>> = {
  "Ingress.networking.k8s.io": ingress,
  "VirtualService.networking.istio.io": istioVirtualService,
  "DestinationRule.networking.istio.io": destinationRule,
  "TraefikService.traefik.io": traefikService,
  "TraefikService.traefik.containo.us": traefikService,
  "ApisixRoute.apisix.apache.org": apisixRoute,
  "Mapping.getambassador.io": mapping,
  "VirtualService.appmesh.k8s.aws": ({ ref: { name } }) => ({
    spec: { provider: { virtualRouter: { virtualRouterRef: { name } } } },
  }),
  "VirtualRouter.appmesh.k8s.aws": virtualRouter,
  "VirtualNode.appmesh.k8s.aws": ({ podLabels }) => ({ spec: { podSelector: { matchLabels: podLabels } } }),
  "HTTPRoute.gateway.networking.k8s.io": gatewayRoute,
  "GRPCRoute.gateway.networking.k8s.io": gatewayRoute,
  "TCPRoute.gateway.networking.k8s.io": gatewayRoute,
  "TLSRoute.gateway.networking.k8s.io": gatewayRoute,
};

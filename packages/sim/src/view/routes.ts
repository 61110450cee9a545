// Where each router's objects send traffic, read as its data plane would. None of this is shared with the core's
// routers, so that a mistake in how they write an object cannot hide behind the same mistake in reading it.
import type { KubeObject, Rollout, Router } from "@rollstate/core";
import { LABELS, type Labels, namespaceOf, routersOf } from "@rollstate/core/internal";
import { findObject } from "../cluster/cluster.ts";
import { field, items, labels, oneOrMany, parsedJson, text } from "./fields.ts";

export interface Destination {
  readonly name: string;
  readonly weight: number;
  /** Undefined when the Service or subset does not exist. */
  readonly selector: Labels | undefined;
}

export interface Route {
  readonly name: string;
  /** A header route takes the requests that match it, and none of the weighted traffic. */
  readonly byHeader?: boolean;
  readonly destinations: readonly Destination[];
}

interface Reading {
  readonly rollout: Rollout;
  readonly objects: readonly KubeObject[];
  readonly config: unknown;
  readonly stable: string;
  readonly canary: string;
  readonly managed: readonly unknown[];
}

function objectsIn({ rollout, objects }: Reading, namespace = namespaceOf(rollout)): KubeObject[] {
  return objects.filter((each) => namespaceOf(each) === namespace);
}

function object(
  { rollout, objects }: Reading,
  kind: string,
  name: unknown,
  namespace = namespaceOf(rollout),
): KubeObject | undefined {
  return objects.find((each) => each.metadata.name === name && each.kind === kind && namespaceOf(each) === namespace);
}

function service(reading: Reading, name: string | undefined, weight: unknown): Destination {
  const selector = labels(object(reading, "Service", name), "spec", "selector");
  return { name: name ?? "", weight: Number(weight ?? 0), selector };
}

/** `web` of `http://web.shop.svc:80`. */
function serviceIn(host: string | undefined): string | undefined {
  return host?.replace(/^\w+:\/\//, "").split(/[.:]/)[0];
}

function smi(reading: Reading): Route[] {
  const name = text(reading.config, "trafficSplitName") ?? reading.rollout.metadata.name;
  const split = object(reading, "TrafficSplit", name);
  const backends = split ? items(split, "spec", "backends") : [{ service: reading.stable, weight: 100 }];
  const destinations = backends.map((backend) => service(reading, text(backend, "service"), field(backend, "weight")));
  return [{ name: `TrafficSplit ${name}`, destinations }];
}

function traefik(reading: Reading): Route[] {
  const name = text(reading.config, "weightedTraefikServiceName");
  const services = items(object(reading, "TraefikService", name), "spec", "weighted", "services");
  const destinations = services.map((each) => service(reading, text(each, "name"), field(each, "weight") ?? 1));
  return [{ name: `TraefikService ${name}`, destinations }];
}

function backendsOf(ingress: unknown): (string | undefined)[] {
  const paths = items(ingress, "spec", "rules").flatMap((rule) => items(rule, "http", "paths"));
  return paths.map((path) => text(path, "backend", "service", "name") ?? text(path, "backend", "serviceName"));
}

function nginx(reading: Reading): Route[] {
  const prefix = text(reading.config, "annotationPrefix") ?? "nginx.ingress.kubernetes.io";
  return oneOrMany(reading.config, "stableIngress", "stableIngresses").map((name) => {
    const twin = object(reading, "Ingress", `${`${reading.rollout.metadata.name}-${name}`.slice(0, 246)}-canary`);
    const setting = (key: string): string | undefined => twin?.metadata.annotations?.[`${prefix}/${key}`];
    const weight = setting("canary") === "true" ? Number(setting("canary-weight") ?? 0) : 0;
    const total = Number(setting("canary-weight-total") ?? 100);
    // The twin repeats the paths that lead elsewhere. Only the one that differs takes the weight.
    const shared = backendsOf(object(reading, "Ingress", name));
    const backends = backendsOf(twin);
    const differing = backends.find((backend) => !shared.includes(backend));
    const canary = service(
      reading,
      differing ?? backends.find((backend) => backend === reading.canary) ?? reading.stable,
      weight,
    );
    return { name: `Ingress ${name}`, destinations: [service(reading, reading.stable, total - weight), canary] };
  });
}

function alb(reading: Reading): Route[] {
  const prefix = text(reading.config, "annotationPrefix") ?? "alb.ingress.kubernetes.io";
  const root = text(reading.config, "rootService") ?? reading.stable;
  return oneOrMany(reading.config, "ingress", "ingresses").flatMap((name) => {
    const ingress = object(reading, "Ingress", name);
    const forwarded = (backend: string | undefined): Destination[] => {
      const action = parsedJson(ingress?.metadata.annotations?.[`${prefix}/actions.${backend}`]);
      if (!action) return [service(reading, backend, 100)];
      // The load balancer controller decodes these keys in either case.
      const key = (value: unknown, upper: string): unknown =>
        field(value, upper) ?? field(value, upper.charAt(0).toLowerCase() + upper.slice(1));
      const groups = items(key(key(action, "ForwardConfig"), "TargetGroups"));
      return groups.map((group) => service(reading, text(key(group, "ServiceName")), key(group, "Weight") ?? 1));
    };
    const headerRoutes = backendsOf(ingress)
      .filter((backend) => reading.managed.includes(backend))
      .map((backend) => ({ name: `Ingress ${name} ${backend}`, byHeader: true, destinations: forwarded(backend) }));
    return [{ name: `Ingress ${name}`, destinations: forwarded(root) }, ...headerRoutes];
  });
}

function istioDestination(reading: Reading, target: unknown, alone: boolean): Destination {
  const host = service(reading, serviceIn(text(target, "destination", "host")), alone ? 100 : field(target, "weight"));
  const name = text(target, "destination", "subset");
  if (name === undefined) return host;
  const rule = object(reading, "DestinationRule", text(reading.config, "destinationRule", "name"));
  const subset = items(rule, "spec", "subsets").find((each) => text(each, "name") === name);
  return {
    name,
    weight: host.weight,
    selector: subset ? { ...host.selector, ...labels(subset, "labels") } : undefined,
  };
}

function istioRoutes(reading: Reading, reference: unknown): Route[] {
  const name = text(reference, "name");
  const [shortName, namespace] = name?.split(".") ?? [];
  const found = object(reading, "VirtualService", shortName, namespace) ?? object(reading, "VirtualService", name);
  const [http, tls, tcp] = ["routes", "tlsRoutes", "tcpRoutes"].map((key) => items(reference, key));
  const unlisted = !http?.length && !tls?.length && !tcp?.length;
  const matches = (route: unknown, wanted: unknown): boolean => {
    const hosts = items(route, "match").flatMap((match) => items(match, "sniHosts"));
    const port = field(wanted, "port");
    const onPort = port === undefined || items(route, "match").some((match) => field(match, "port") === port);
    return onPort && items(wanted, "sniHosts").every((host) => hosts.includes(host));
  };
  return Object.entries({ http, tls, tcp }).flatMap(([protocol, listed = []]) =>
    items(found, "spec", protocol).flatMap((route, index) => {
      const routeName = text(route, "name");
      const managed = reading.managed.includes(routeName);
      const named = protocol === "http" ? listed.includes(routeName) : listed.some((wanted) => matches(route, wanted));
      if (!managed && !named && !unlisted) return [];
      const targets = items(route, "route");
      const label = protocol === "http" ? (routeName ?? protocol) : `${protocol} ${index}`;
      return {
        name: `VirtualService ${name} ${label}`,
        // A mirror route splits the requests that it matches, like any other.
        byHeader: managed && field(route, "mirror") === undefined,
        destinations: targets.map((target) => istioDestination(reading, target, targets.length === 1)),
      };
    }),
  );
}

function istio(reading: Reading): Route[] {
  return oneOrMany(reading.config, "virtualService", "virtualServices").flatMap((each) => istioRoutes(reading, each));
}

function ambassador(reading: Reading): Route[] {
  return items(reading.config, "mappings").map((name) => {
    const twin = object(reading, "Mapping", `${String(name).slice(0, 246)}-canary`);
    const weight = Number(field(twin, "spec", "weight") ?? 0);
    const target = (mapping: unknown, share: number): Destination =>
      service(reading, serviceIn(text(mapping, "spec", "service")), share);
    const destinations = [target(object(reading, "Mapping", name), 100 - weight), target(twin, weight)];
    return { name: `Mapping ${name}`, destinations };
  });
}

function apisix(reading: Reading): Route[] {
  const main = text(reading.config, "route", "name");
  const listed = items(reading.config, "route", "rules");
  return [main, ...reading.managed].flatMap((name) =>
    items(object(reading, "ApisixRoute", name), "spec", "http")
      .filter((rule) => name !== main || (listed.length > 0 ? listed : [main]).includes(text(rule, "name")))
      .map((rule) => {
        const backends = items(rule, "backends");
        const weightOf = (backend: unknown): unknown =>
          backends.length === 1 ? 100 : (field(backend, "weight") ?? 100);
        const destinations = backends.map((each) => service(reading, text(each, "serviceName"), weightOf(each)));
        return { name: `ApisixRoute ${name} ${text(rule, "name")}`, byHeader: name !== main, destinations };
      }),
  );
}

function appMesh(reading: Reading): Route[] {
  const mesh = reading.objects.filter(({ apiVersion }) => apiVersion.startsWith("appmesh."));
  const virtualService = findObject(mesh, "VirtualService", text(reading.config, "virtualService", "name"));
  const name = text(virtualService, "spec", "provider", "virtualRouter", "virtualRouterRef", "name");
  const listed = items(reading.config, "virtualService", "routes");
  const node = (target: unknown): Destination => {
    const nodeName = text(target, "virtualNodeRef", "name") ?? "";
    const selector = labels(findObject(mesh, "VirtualNode", nodeName), "spec", "podSelector", "matchLabels");
    return { name: nodeName, weight: Number(field(target, "weight") ?? 0), selector };
  };
  return items(findObject(mesh, "VirtualRouter", name), "spec", "routes")
    .filter((route) => listed.length === 0 || listed.includes(text(route, "name")))
    .map((route) => ({
      name: `VirtualRouter ${name} ${text(route, "name")}`,
      destinations: ["httpRoute", "http2Route", "grpcRoute", "tcpRoute"]
        .flatMap((protocol) => items(route, protocol, "action", "weightedTargets"))
        .map(node),
    }));
}

/** A user may have a rule of their own that leads to the canary alone. Older CRDs drop a rule's name. */
function isManagedRule({ managed }: Reading, rule: unknown): boolean {
  const name = text(rule, "name");
  if (name !== undefined) return managed.includes(name) || managed.includes(name.replace(/-\d+$/, ""));
  return managed.length > 0 && items(rule, "matches").some((match) => items(match, "headers").length > 0);
}

function gatewayApi(reading: Reading): Route[] {
  const isNamed = ({ kind, metadata }: KubeObject): boolean => {
    const key = `${kind.slice(0, -"Route".length).toLowerCase()}Route`;
    const names = oneOrMany(reading.config, key, `${key}s`).map((each) => text(each) ?? text(each, "name"));
    const selector = field(reading.config, `${key}Selector`);
    const wanted = Object.entries(labels(selector, "matchLabels") ?? {});
    return names.includes(metadata.name) || (!!selector && wanted.every(([k, v]) => metadata.labels?.[k] === v));
  };
  return objectsIn(reading, text(reading.config, "namespace"))
    .filter((each) => each.apiVersion.startsWith("gateway.networking.") && isNamed(each))
    .flatMap((route) => {
      const label = `${route.kind} ${route.metadata.name}`;
      const routes: Route[] = [];
      for (const rule of items(route, "spec", "rules")) {
        const destinations = items(rule, "backendRefs").map((each) =>
          service(reading, text(each, "name"), field(each, "weight") ?? 1),
        );
        const leadsTo = (wanted: string): boolean => destinations.some(({ name }) => name === wanted);
        if (!leadsTo(reading.canary)) continue;
        if (leadsTo(reading.stable))
          routes.push({ name: `${label} ${routes.filter((each) => !each.byHeader).length}`, destinations });
        else if (isManagedRule(reading, rule))
          routes.push({ name: `${label} by header`, byHeader: true, destinations });
      }
      return routes;
    });
}

const READERS = new Map(
  Object.entries({
    smi,
    traefik,
    nginx,
    alb,
    istio,
    ambassador,
    apisix,
    appMesh,
    "argoproj-labs/gatewayAPI": gatewayApi,
  }),
);

/** Only its author knows how a user's router reads. */
function customRoutes(reading: Reading, routers: readonly Router[]): Route[] {
  const snapshot = { nowMs: 0, objects: reading.objects, feedback: {} };
  return routersOf(snapshot, reading.rollout, routers).flatMap(({ router, context }) => {
    const { splits, subsets, managedRoutes = [] } = router.read(context);
    const side = (name: string, hash: string | undefined, weight: number): Destination =>
      subsets
        ? { name, weight, selector: hash ? { [LABELS.podTemplateHash]: hash } : {} }
        : service(reading, name, weight);
    const canary = (weight: number): Destination => side(context.canaryService, subsets?.canary, weight);
    const headerNames = items(reading.rollout, "spec", "strategy", "canary", "steps").map((step) =>
      text(step, "setHeaderRoute", "name"),
    );
    const weighted = splits.map((weights, index) => ({
      name: `${router.name} ${index}`,
      destinations: [
        side(context.stableService, subsets?.stable, weights.stable),
        canary(weights.canary),
        ...weights.arms.map((arm) => side(arm.service, arm.hash, arm.weight)),
      ],
    }));
    const byHeader = managedRoutes
      .filter((name) => headerNames.includes(name))
      .map((name) => ({ name: `${router.name} ${name}`, byHeader: true, destinations: [canary(100)] }));
    return [...weighted, ...byHeader];
  });
}

/** The routes that production traffic takes to the Rollout's pods. A canary without a router has none. */
export function routesOf(rollout: Rollout, objects: readonly KubeObject[], routers: readonly Router[]): Route[] {
  const canary = field(rollout, "spec", "strategy", "canary");
  const routing = labels(canary, "trafficRouting");
  const reading: Reading = {
    rollout,
    objects,
    config: undefined,
    stable: text(canary, "stableService") ?? text(canary, "pingPong", "pongService") ?? "",
    canary: text(canary, "canaryService") ?? text(canary, "pingPong", "pingService") ?? "",
    managed: items(routing, "managedRoutes").map((route) => text(route, "name")),
  };
  const active = text(rollout, "spec", "strategy", "blueGreen", "activeService");
  if (active) return [{ name: `Service ${active}`, destinations: [service(reading, active, 100)] }];
  const routes = routers.length > 0 && routing ? customRoutes(reading, routers) : [];
  for (const [name, config] of Object.entries({ ...routing, ...labels(routing, "plugins") })) {
    const read = routers.some((router) => router.name === name) ? undefined : READERS.get(name);
    if (read) routes.push(...read({ ...reading, config }));
  }
  return routes;
}

// Each file here reads one router's objects as its data plane would. None of this is shared with the core's routers,
// so that a mistake in how they write an object cannot hide behind the same mistake in reading it.

import type { KubeObject, Rollout } from "@rollstate/core";
import {
  ANNOTATIONS,
  type ConfiguredRouter,
  LABELS,
  type Labels,
  namespaceOf,
  sameJson,
} from "@rollstate/core/internal";
import { items, labels, text } from "../fields.ts";
import { idOf, type Wiring } from "../wiring.ts";
import { narrows } from "./conditions.ts";

export interface Destination {
  readonly id: string;
  readonly name: string;
  readonly weight: number;
  /** Undefined when the Service or subset does not exist, or selects nothing. */
  readonly selector: Labels | undefined;
  /** Set for a Service that no Rollout has marked as its own, so that any hash in its selector is a person's. */
  readonly unmarked?: boolean;
  /**
   * What the proxy does while it has no ready pod. Most fail just the requests that its weight sends it. Some fail the
   * whole route, whatever its weight, and some serve its requests elsewhere.
   */
  readonly whenEmpty?: "route-fails" | "skipped";
}

export interface Route {
  readonly name: string;
  /** The object that holds its weights, if there is one yet. */
  readonly object: KubeObject | undefined;
  /** A header route takes the requests that match it, and none of the weighted traffic. */
  readonly byHeader?: boolean;
  /** It also sends a copy of its requests to the canary. */
  readonly mirrors?: boolean;
  readonly destinations: readonly Destination[];
  /** For a route that the controller copies from the user's: how it takes other requests, or treats them otherwise. */
  readonly flaw?: string | undefined;
  /** The name under which a strategy has its router. */
  readonly router?: string;
  /** The user's router that it was read through. */
  readonly readBy?: ConfiguredRouter;
}

export interface Reading {
  readonly rollout: Rollout;
  readonly objects: readonly KubeObject[];
  readonly wiring: Wiring;
  /** What the wiring has under this router's name. */
  readonly config: unknown;
}

export interface Reader {
  read(reading: Reading): Route[];
  /** The settings under which `read` would come to this object, if it is one of this router's. */
  configsFor(object: KubeObject, rollout: Rollout): unknown[];
}

export const isPinned = ({ selector }: Destination): boolean => selector?.[LABELS.podTemplateHash] !== undefined;

export function objectNamed(
  { rollout, objects }: Reading,
  kind: string,
  name: unknown,
  namespace = namespaceOf(rollout),
): KubeObject | undefined {
  return objects.find((each) => each.metadata.name === name && each.kind === kind && namespaceOf(each) === namespace);
}

export function service(reading: Reading, name: string | undefined, weight: unknown): Destination {
  const object = objectNamed(reading, "Service", name);
  const given = labels(object, "spec", "selector");
  const unmarked = object?.metadata.annotations?.[ANNOTATIONS.managedBy] === undefined;
  // Kubernetes makes no endpoints for a Service with an empty selector.
  const selector = given && Object.keys(given).length > 0 ? given : undefined;
  return { id: idOf("Service", name), name: name ?? "", weight: Number(weight ?? 0), selector, unmarked };
}

/** `web` of `http://web.shop.svc:80`. */
export function serviceIn(host: string | undefined): string | undefined {
  return host?.replace(/^\w+:\/\//, "").split(/[.:]/)[0];
}

export interface IngressPath {
  /** Its host and path. */
  readonly place: string;
  readonly pathType: string | undefined;
  readonly backend: string | undefined;
}

export function pathsOf(ingress: unknown): IngressPath[] {
  return items(ingress, "spec", "rules").flatMap((rule) =>
    items(rule, "http", "paths").map((path) => ({
      place: `${text(rule, "host") ?? ""}${text(path, "path") ?? "/"}`,
      pathType: text(path, "pathType"),
      backend: text(path, "backend", "service", "name") ?? text(path, "backend", "serviceName"),
    })),
  );
}

/** A managed route that stands for several of the user's has a number after its name. */
export function isManaged({ wiring: { managedRoutes } }: Reading, name: string | undefined): boolean {
  return name !== undefined && (managedRoutes.includes(name) || managedRoutes.includes(name.replace(/-\d+$/, "")));
}

/** What decides which requests a route takes, and how they arrive. */
export interface Terms {
  /** A request has to meet one of these. With none, every request does. */
  readonly matches: readonly unknown[];
  readonly port: unknown;
  readonly rewrite: unknown;
}

/** What a header route fails to keep of the weighted routes that it could have come from. */
export function flawIn(copy: Terms, sources: readonly Terms[]): string | undefined {
  if (sources.length === 0) return undefined;
  const alternatives = ({ matches }: Terms): readonly unknown[] => (matches.length > 0 ? matches : [{}]);
  for (const match of alternatives(copy)) {
    const wider = sources.filter((source) => alternatives(source).some((each) => narrows(match, each)));
    if (wider.length === 0) return "takes requests that the route which it came from does not match";
    const alike = wider.filter(({ rewrite }) => sameJson(rewrite ?? null, copy.rewrite ?? null));
    if (alike.length === 0) return "does not rewrite requests as the route which it came from does";
    if (!alike.some(({ port }) => String(port) === String(copy.port)))
      return "has another port than the route which it came from";
  }
  return undefined;
}

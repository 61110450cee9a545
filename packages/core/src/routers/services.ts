// The Services that a strategy names, and the side that each is on. The Rollout need not be valid.
import { LABELS } from "../resources/keys.ts";
import type { ReplicaSet, Service } from "../resources/kubernetes.ts";
import type { Rollout } from "../resources/rollout.ts";
import type { Side } from "./shared/side.ts";

export interface NamedService {
  readonly name: string;
  readonly side: Side;
  /** From `spec.strategy`. */
  readonly path: readonly string[];
}

/** The field of `pingPong` that names each side. Pong is stable until status says otherwise. */
export function pingPongFields(status: Rollout["status"]): Record<Side, string> {
  return status?.canary?.stablePingPong === "ping"
    ? { stable: "pingService", canary: "pongService" }
    : { stable: "pongService", canary: "pingService" };
}

export function servicesNamedBy({ spec, status }: Rollout): NamedService[] {
  const { canary, blueGreen } = spec?.strategy ?? {};
  const sideOf = (field: string): Side => (pingPongFields(status).stable === field ? "stable" : "canary");
  const fields: Partial<NamedService>[] = [
    { name: blueGreen?.activeService, side: "stable", path: ["blueGreen", "activeService"] },
    { name: blueGreen?.previewService, side: "canary", path: ["blueGreen", "previewService"] },
    { name: canary?.stableService, side: "stable", path: ["canary", "stableService"] },
    { name: canary?.canaryService, side: "canary", path: ["canary", "canaryService"] },
    { name: canary?.pingPong?.pingService, side: sideOf("pingService"), path: ["canary", "pingPong", "pingService"] },
    { name: canary?.pingPong?.pongService, side: sideOf("pongService"), path: ["canary", "pingPong", "pongService"] },
  ];
  return fields.filter((field): field is NamedService => typeof field.name === "string" && field.name !== "");
}

/** A label, other than the hash, that the Service asks for and the ReplicaSet's pods lack, as `key=value`. */
export function lackedLabel(service: Service | undefined, { spec }: ReplicaSet): string | undefined {
  const [wanted, labels] = [service?.spec?.selector, spec.template.metadata?.labels];
  for (const key in wanted) {
    if (key !== LABELS.podTemplateHash && labels?.[key] !== wanted[key]) return `${key}=${wanted[key]}`;
  }
  return undefined;
}

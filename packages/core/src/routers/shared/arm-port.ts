import { find } from "../../cluster/snapshot.ts";
import { KINDS } from "../../resources/kinds.ts";
import type { RouterContext } from "../router.ts";
import { at, itemsAt, type Json } from "./fields.ts";
import { servedRef } from "./names.ts";

function portsOf(context: RouterContext, service: string): readonly Json[] {
  return itemsAt(find(context.snapshot, servedRef(context, KINDS.service, service)), "spec", "ports");
}

/** Whether each Service has one port, and both lead to the same place under the name that tells a mesh its protocol. */
export function servesAlike(context: RouterContext, armService: string, service: string): boolean {
  const [[arm, ...more], [usual, ...others]] = [portsOf(context, armService), portsOf(context, service)];
  if (!arm || !usual || more.length + others.length > 0) return false;
  const leadsThere = [arm.port, arm.name].includes(usual.targetPort ?? usual.port);
  return leadsThere && arm.name === usual.name && arm.appProtocol === usual.appProtocol;
}

/**
 * The port of an arm's Service that does what `stablePort` does on the stable Service. They often differ, because an
 * Experiment's Service exposes the container ports as they are.
 */
export function armPort(context: RouterContext, armService: string, stablePort: unknown): unknown {
  const containerPorts = itemsAt(context.rollout, "spec", "template", "spec", "containers")
    .flatMap((container) => itemsAt(container, "ports"))
    .map(({ name, containerPort }): Json => ({ name, port: containerPort }));
  const exposed = portsOf(context, armService);
  const offered = exposed.length > 0 ? exposed : containerPorts;
  const stable = portsOf(context, context.stableService).find(({ port }) => port === stablePort);
  const target = at(stable, "targetPort") ?? stablePort;
  const number = containerPorts.find(({ name }) => name === target)?.port ?? target;
  return (offered.find(({ name, port }) => port === number || name === target) ?? offered[0])?.port ?? stablePort;
}

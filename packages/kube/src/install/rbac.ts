import type { Kind } from "@rollstate/core";
import { BINDING_API_VERSION, KINDS, pluralOf, ROUTER_KINDS, type TargetGroupOptions } from "@rollstate/core/internal";
import { CONFIG_MAP_NAME, SECRET_NAME } from "@rollstate/notify";
import { LEASE } from "../loop/election.ts";
import { EVENT } from "../observe/events.ts";

export interface PolicyRule {
  readonly apiGroups: readonly string[];
  readonly resources: readonly string[];
  readonly verbs: readonly string[];
  readonly resourceNames?: readonly string[];
}

export const READ = ["get", "list", "watch"] as const;
const MANAGE = [...READ, "create", "patch", "delete"] as const;

/** Kinds of one API group. */
export function rule(kinds: readonly Kind[], verbs: readonly string[], subresource = ""): PolicyRule {
  const group = kinds[0]?.apiVersion.split("/").at(-2) ?? "";
  return { apiGroups: [group], resources: kinds.map(({ kind }) => pluralOf(kind) + subresource), verbs };
}

function routerRules(names: readonly string[] | undefined): PolicyRule[] {
  const known = [...new Set(ROUTER_KINDS.map(({ router }) => router))];
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`there is no router "${unknown}": choose from ${known.join(", ")}`);
  const chosen = ROUTER_KINDS.filter(({ router }) => names?.includes(router) ?? true);
  return chosen.map(({ kind, verbs }) => rule([kind], [...READ, ...verbs]));
}

function targetGroupRules({ bindingApiVersion = BINDING_API_VERSION }: TargetGroupOptions): PolicyRule[] {
  return [
    rule([{ apiVersion: bindingApiVersion, kind: "TargetGroupBinding" }], ["list"]),
    { apiGroups: [""], resources: ["endpoints"], verbs: ["get"] },
  ];
}

interface Features {
  readonly routers?: readonly string[];
  readonly trackSecrets?: boolean;
  readonly verifyTargetGroups?: TargetGroupOptions | undefined;
}

/** What the controller does in the namespaces that it manages, and no more. */
export function workloadRules(options: Features): PolicyRule[] {
  return [
    rule([KINDS.rollout], [...READ, "patch"]),
    rule([KINDS.rollout], ["patch"], "/status"),
    // Where owner references are policed, as on OpenShift, `blockOwnerDeletion` needs this.
    rule([KINDS.rollout, KINDS.experiment, KINDS.analysisRun], ["update"], "/finalizers"),
    rule([KINDS.experiment, KINDS.analysisRun], MANAGE),
    rule([KINDS.analysisTemplate], READ),
    rule([KINDS.replicaSet], MANAGE),
    rule([KINDS.deployment], [...READ, "patch"]),
    rule([KINDS.podTemplate], READ),
    rule([KINDS.service, KINDS.configMap], MANAGE),
    rule([KINDS.secret], options.trackSecrets ? MANAGE : ["get"]),
    rule([KINDS.pod], [...READ, "patch"]),
    rule([KINDS.pod], ["create"], "/eviction"),
    rule([KINDS.job], [...READ, "create", "delete"]),
    rule([EVENT], ["create", "patch"]),
    ...routerRules(options.routers),
    ...(options.verifyTargetGroups ? targetGroupRules(options.verifyTargetGroups) : []),
  ];
}

/** What it reads in its own namespace, where it does not manage that: shared credentials, and whom to notify how. */
export function homeRules(): PolicyRule[] {
  const secrets = ["datadog", "newrelic", "wavefront-api-tokens", "influxdb", SECRET_NAME];
  return [
    { ...rule([KINDS.secret], ["get"]), resourceNames: secrets },
    { ...rule([KINDS.configMap], READ), resourceNames: [CONFIG_MAP_NAME] },
  ];
}

/** For a namespace that only runs analyses' Jobs. */
export function jobRules(): PolicyRule[] {
  return [rule([KINDS.job], [...READ, "create", "delete"]), rule([KINDS.pod], READ)];
}

export function leaseRules(name: string): PolicyRule[] {
  // A create cannot be limited by name.
  return [rule([LEASE], ["create"]), { ...rule([LEASE], ["get", "update"]), resourceNames: [name] }];
}

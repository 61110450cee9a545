// What Argo Rollouts' flags mean to `runController`.
import { parseDuration } from "@rollstate/core/internal";
import type { ControllerOptions } from "@rollstate/kube";
import type { ArgoFlags } from "./argo-flags.ts";

const TRAEFIK_GROUPS = ["traefik.io", "traefik.containo.us"];
const AMBASSADOR_GROUP = "getambassador.io";

function refuse(flag: string, value: string, instead: string): never {
  throw new Error(`${flag}=${value} is not supported: ${instead}`);
}

export function apiVersionsOf(flags: ArgoFlags): ControllerOptions["apiVersions"] {
  const { ambassadorApiVersion: ambassador = "", traefikApiGroup: traefik, ingressApiVersion: ingress } = flags;
  if (ingress === "extensions/v1beta1")
    refuse("--ingress-api-version", ingress, "rollstate uses the Ingresses of networking.k8s.io");
  if (ambassador.includes("/") && !ambassador.startsWith(`${AMBASSADOR_GROUP}/`))
    refuse("--ambassador-api-version", ambassador, `rollstate uses the Mappings of ${AMBASSADOR_GROUP}`);
  if (traefik && !TRAEFIK_GROUPS.includes(traefik))
    refuse("--traefik-api-group", traefik, `give ${TRAEFIK_GROUPS.join(" or ")}`);
  const traefikVersion = flags.traefikApiVersion?.split("/").at(-1);
  const chosen = [
    ["networking.istio.io", flags.istioApiVersion],
    ["split.smi-spec.io", flags.trafficSplitApiVersion],
    ["appmesh.k8s.aws", flags.appmeshCrdVersion],
    [AMBASSADOR_GROUP, ambassador.split("/").at(-1)],
    ...TRAEFIK_GROUPS.map((group) => [group, !traefik || group === traefik ? traefikVersion : false]),
  ];
  return Object.fromEntries(chosen.filter(([, version]) => version || version === false));
}

function milliseconds(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const ms = parseDuration(text);
  if (ms === undefined) throw new Error(`--leader-election-${flag}=${text} is not a duration, such as 15s`);
  return Math.round(ms);
}

export function leaseTimesOf(flags: ArgoFlags): Exclude<ControllerOptions["lease"], false | undefined> {
  return {
    durationMs: milliseconds("lease-duration", flags.leaderElectionLeaseDuration),
    renewDeadlineMs: milliseconds("renew-deadline", flags.leaderElectionRenewDeadline),
    retryPeriodMs: milliseconds("retry-period", flags.leaderElectionRetryPeriod),
  };
}

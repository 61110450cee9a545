import { KINDS, type TargetGroupOptions } from "@rollstate/core/internal";
import manifest from "../../package.json" with { type: "json" };
import { DEFAULT_NAMESPACE, leaseNameFor } from "../loop/election.ts";
import { customResourceDefinitions, DEFINED_KINDS } from "./crds.ts";
import { homeRules, jobRules, leaseRules, type PolicyRule, READ, rule, workloadRules } from "./rbac.ts";

const RBAC = "rbac.authorization.k8s.io";
const LOOPBACK = /^(localhost|127\..*|::1)$/;
const DNS_LABEL = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
const ALLOWED_HOST = /^((\*\.)?[\w.-]+|\[[\da-f:]+\])(:\d+)?$/i;

export interface InstallOptions {
  /** Where the controller runs and keeps its Lease. Default: `argo-rollouts`, so that it shares Argo's. */
  readonly namespace?: string;
  /** Manage only these, with a Role in each. Default: all, with a ClusterRole. */
  readonly watchNamespaces?: readonly string[];
  readonly instanceId?: string;
  readonly image?: string;
  /** Grant access only to these routers' objects. Default: every built-in router's. */
  readonly routers?: readonly string[];
  /** Also allow watching and copying Secrets, for Rollouts that track them. */
  readonly trackSecrets?: boolean;
  /** Also allow reading what the verification of target groups needs. */
  readonly verifyTargetGroups?: TargetGroupOptions | undefined;
  /** Also the CRDs, and the roles that let a namespace's users work with them. */
  readonly crds?: boolean;
  /** How many Rollouts to request memory for. Default: 1,000. */
  readonly rollouts?: number;
  /** The controller's other flags. Those that also shape the manifests are given again below. */
  readonly args?: readonly string[];
  readonly env?: readonly { readonly name: string; readonly value: string }[];
  readonly leaderElect?: boolean;
  readonly leaseNamespace?: string;
  readonly leaseName?: string;
  readonly dryRun?: boolean;
  readonly allowHost?: readonly string[];
  /** 0 for none. */
  readonly healthPort?: number;
  readonly metricsPort?: number;
  readonly bindAddress?: string;
}

interface Account {
  readonly name: string;
  readonly namespace: string;
}

/** A role and its binding: in one namespace, or without one in the whole cluster. */
function grant(account: Account, name: string, rules: readonly PolicyRule[], namespace?: string): object[] {
  const kind = namespace ? "Role" : "ClusterRole";
  // Two installations must not take each other's bindings.
  const unique = namespace === account.namespace ? name : `${name}.${account.namespace}`;
  const metadata = { name: unique, ...(namespace && { namespace }) };
  const binding = {
    roleRef: { apiGroup: RBAC, kind, name: unique },
    subjects: [{ kind: "ServiceAccount", ...account }],
  };
  return [
    { apiVersion: `${RBAC}/v1`, kind, metadata, rules },
    { apiVersion: `${RBAC}/v1`, kind: `${kind}Binding`, metadata, ...binding },
  ];
}

function userRoles(): object[] {
  const role = (name: string, rules: readonly PolicyRule[]): object => ({
    apiVersion: `${RBAC}/v1`,
    kind: "ClusterRole",
    metadata: { name: `rollstate-${name}`, labels: { [`${RBAC}/aggregate-to-${name}`]: "true" } },
    rules,
  });
  const subresources = ["/status", "/scale"].map((path) => rule([KINDS.rollout], ["get", "update", "patch"], path));
  return [
    role("view", [rule(DEFINED_KINDS, READ)]),
    role("edit", [rule(DEFINED_KINDS, ["create", "update", "patch", "delete"]), ...subresources]),
  ];
}

function electsLeader({ leaderElect = true, dryRun }: InstallOptions): boolean {
  return leaderElect && !dryRun;
}

/** A line through the peaks that were measured for 1,000 and 10,000 Rollouts, rounded up. */
function memoryFor(rollouts = 1000): string {
  return `${Math.ceil((156 + (36 * rollouts) / 1000) / 32) * 32}Mi`;
}

function deployment(account: Account, options: InstallOptions): object {
  const { image = `rollstate:${manifest.version}`, instanceId, watchNamespaces = [], args = [], env } = options;
  const { healthPort = 8080, metricsPort = 8090, bindAddress = "*" } = options;
  if (healthPort !== 0 && healthPort === metricsPort) throw new Error("the health and metrics ports must differ");
  // The kubelet probes the pod's own address.
  const isProbed = healthPort !== 0 && !LOOPBACK.test(bindAddress);
  const ports = Object.entries({ health: healthPort, metrics: metricsPort }).filter(([, port]) => port !== 0);
  // With no Lease, two must never run at once, not even during an upgrade.
  const copies = electsLeader(options) ? { replicas: 2 } : { replicas: 1, strategy: { type: "Recreate" } };
  const labels = { "app.kubernetes.io/name": "rollstate", "app.kubernetes.io/instance": account.name };
  const container = {
    name: "controller",
    image,
    args: [
      "controller",
      `--bind-address=${bindAddress}`,
      ...(instanceId ? [`--instance-id=${instanceId}`] : []),
      ...watchNamespaces.map((namespace) => `--watch-namespace=${namespace}`),
      ...args,
    ],
    ...(env && { env }),
    ports: ports.map(([name, containerPort]) => ({ name, containerPort })),
    ...(isProbed && {
      livenessProbe: { httpGet: { path: "/healthz", port: "health" }, initialDelaySeconds: 10, timeoutSeconds: 10 },
      readinessProbe: { httpGet: { path: "/readyz", port: "health" }, timeoutSeconds: 5 },
    }),
    resources: { requests: { cpu: "100m", memory: memoryFor(options.rollouts) } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ["ALL"] } },
  };
  const spread = { maxSkew: 1, topologyKey: "kubernetes.io/hostname", whenUnsatisfiable: "ScheduleAnyway" };
  const pod = {
    serviceAccountName: account.name,
    securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
    topologySpreadConstraints: [{ ...spread, labelSelector: { matchLabels: labels } }],
    containers: [container],
  };
  return {
    ...KINDS.deployment,
    metadata: { ...account, labels },
    spec: { ...copies, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
  };
}

/** The objects that run the controller in a cluster, in the order in which to apply them. */
export function installManifests(options: InstallOptions = {}): object[] {
  const { namespace = DEFAULT_NAMESPACE, watchNamespaces = [], instanceId } = options;
  const leaseNamespace = options.leaseNamespace || namespace;
  const leaseName = options.leaseName || leaseNameFor(instanceId);
  const jobNamespace = options.env?.findLast(({ name }) => name === "ARGO_ROLLOUTS_ANALYSIS_JOB_NAMESPACE")?.value;
  const account = { name: instanceId ? `rollstate-${instanceId}` : "rollstate", namespace };
  const bad = [account.name, namespace, leaseNamespace, jobNamespace || namespace, ...watchNamespaces].find(
    (name) => !DNS_LABEL.test(name),
  );
  if (bad !== undefined) throw new Error(`"${bad}" is not a valid name: use at most 63 of a-z, 0-9 and "-"`);
  // It would match no host, and the first to notice would be an analysis that fails.
  if (options.allowHost?.some((host) => !ALLOWED_HOST.test(host)))
    throw new Error("each --allow-host takes one host, host:port or *.suffix, with no scheme or path");

  const workloads = workloadRules(options);
  const templates = rule([KINDS.clusterAnalysisTemplate], READ);
  const isWatched = (name: string): boolean => watchNamespaces.length === 0 || watchNamespaces.includes(name);
  return [
    ...(options.crds ? [...customResourceDefinitions(), ...userRoles()] : []),
    { apiVersion: "v1", kind: "ServiceAccount", metadata: account },
    ...grant(account, account.name, watchNamespaces.length > 0 ? [templates] : [...workloads, templates]),
    ...watchNamespaces.flatMap((watched) => grant(account, account.name, workloads, watched)),
    ...(isWatched(namespace) ? [] : grant(account, `${account.name}-metrics`, homeRules(), namespace)),
    ...(!jobNamespace || isWatched(jobNamespace)
      ? []
      : grant(account, `${account.name}-jobs`, jobRules(), jobNamespace)),
    ...(electsLeader(options) ? grant(account, `${account.name}-election`, leaseRules(leaseName), leaseNamespace) : []),
    deployment(account, options),
  ];
}

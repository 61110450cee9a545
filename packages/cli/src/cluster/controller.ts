import { setFlagsFromString } from "node:v8";
import {
  type Client,
  type ConnectOptions,
  type ControllerOptions,
  connect,
  type Log,
  runController,
} from "@rollstate/kube";
import {
  argosLeaseName,
  connectWith,
  createLog,
  homeNamespace,
  inCluster,
  istioPrimary,
  leaseTimes,
  namespaceMeantBy,
  pluginObstacles,
} from "@rollstate/kube/internal";
import { type ArgoFlags, flagsWithoutEffect } from "./argo-flags.ts";
import { apiVersionsOf, leaseTimesOf } from "./argo-options.ts";
import { type AwsFlags, targetGroupOptionsOf } from "./aws-flags.ts";

export interface ControllerFlags extends ConnectOptions, ArgoFlags, AwsFlags {
  readonly watchNamespace?: readonly string[];
  readonly instanceId?: string;
  readonly dropIn?: boolean;
  readonly dryRun?: boolean;
  readonly leaderElect: boolean;
  readonly leaseNamespace?: string;
  readonly leaseName?: string;
  readonly allowHost?: readonly string[];
  readonly ownNamespaceOnly?: boolean;
  readonly concurrency?: number;
  readonly metricsPort: number;
  readonly healthPort: number;
  readonly bindAddress: string;
  readonly logLevel: keyof Log;
  readonly selfServiceNotificationEnabled?: boolean;
}

const CONCURRENCY = { byDefault: 16, max: 1000 };

/** V8 sizes its heap for throughput, at up to four times what is live. A controller is judged by its footprint. */
function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=30");
}

/** More threads ask for more at a time. Argo's default of 10, which charts spell out, is no wish for less. */
function concurrencyOf({ concurrency, rolloutThreads = 0 }: ControllerFlags): number {
  return concurrency ?? Math.min(Math.max(rolloutThreads, CONCURRENCY.byDefault), CONCURRENCY.max);
}

async function analysisJobs(): Promise<ControllerOptions["analysisJobs"]> {
  const { ARGO_ROLLOUTS_ANALYSIS_JOB_NAMESPACE: namespace, ARGO_ROLLOUTS_ANALYSIS_JOB_KUBECONFIG: kubeconfig } =
    process.env;
  if (!kubeconfig) return namespace ? { namespace } : undefined;
  const client = kubeconfig === "in-cluster" ? connectWith(inCluster()) : await connect({ kubeconfig });
  return { namespace: namespace || undefined, client };
}

/** What Argo's controller would have read from the cluster as it started. */
async function takeOver(flags: ControllerFlags, client: Client, watched: string | undefined, log: Log) {
  const { instanceId, leaderElect, dryRun, leaseName, leaseNamespace = homeNamespace(), controllers = [] } = flags;
  const obstacles = await pluginObstacles(client, homeNamespace(), log);
  // Leading would freeze each Rollout that has such a plugin. And behind a readiness probe, Argo's pods stay.
  if (obstacles.length > 0 && !dryRun) throw new Error(obstacles.join("; "));
  for (const obstacle of obstacles) log.warn({}, obstacle);
  const needsLeaseName = instanceId && leaderElect && !dryRun && !leaseName;
  return {
    leaseName: needsLeaseName ? await argosLeaseName(client, leaseNamespace, instanceId) : undefined,
    istioClient:
      controllers.length > 0 ? undefined : await istioPrimary(client, { home: homeNamespace(), watched }, log),
  };
}

export async function controller(flags: ControllerFlags): Promise<void> {
  keepHeapSmall();
  const [apiVersions, times] = [apiVersionsOf(flags), flags.leaderElect && leaseTimes(leaseTimesOf(flags))];
  if (flags.namespaced && flags.watchNamespace) throw new Error("give --namespaced or --watch-namespace, not both");
  const log = createLog(flags.logLevel, flags.logformat);
  const idle = flagsWithoutEffect(flags);
  if (idle.length > 0)
    log.info({ flags: idle.join(",") }, "these flags tune Argo's controller, and have no effect here");
  if (flags.namespace && !flags.namespaced) log.warn({}, "--namespace limits nothing without --namespaced");

  const [client, jobs] = [await connect(flags), await analysisJobs()];
  const watched = flags.namespaced ? flags.namespace || namespaceMeantBy(client) : undefined;
  const found = flags.dropIn ? await takeOver(flags, client, watched, log) : undefined;
  const stop = new AbortController();
  // Only once, so that a second signal ends the process at once.
  for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => stop.abort());
  const endpoint = (port: number) => (port === 0 ? undefined : { port, host: flags.bindAddress });
  await runController({
    client,
    signal: stop.signal,
    log,
    namespaces: watched ? [watched] : flags.watchNamespace,
    instanceId: flags.instanceId,
    dryRun: flags.dryRun,
    lease: times && { namespace: flags.leaseNamespace, name: flags.leaseName || found?.leaseName, ...times },
    allowedHosts: flags.allowHost,
    ownNamespaceOnly: flags.ownNamespaceOnly,
    verifyTargetGroups: targetGroupOptionsOf(flags),
    notifications: { selfService: flags.selfServiceNotificationEnabled },
    concurrency: concurrencyOf(flags),
    metricsEndpoint: endpoint(flags.metricsPort),
    healthEndpoint: endpoint(flags.healthPort),
    analysisOnly: flags.controllers?.includes("analysis"),
    apiVersions,
    analysisJobs: jobs,
    istioClient: found?.istioClient,
  }).finally(() => {
    for (const each of [client, jobs?.client, found?.istioClient]) each?.close();
  });
}

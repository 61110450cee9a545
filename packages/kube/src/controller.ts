import { createReconciler, type Host, type KubeObject, type Plugins, type Reconciler } from "@rollstate/core";
import {
  groupKind,
  KINDS,
  pathOf,
  type TargetGroupOptions,
  trimmed,
  verifyingTargetGroups,
} from "@rollstate/core/internal";
import { type Client, type ClientSettings, settingsOf } from "./api/client.ts";
import { read } from "./api/read.ts";
import { createCaller } from "./calls/caller.ts";
import type { CallHandler } from "./calls/handler.ts";
import type { OutsideOptions } from "./calls/outside.ts";
import { targetGroupHandlers } from "./calls/target-groups.ts";
import { clientFor, jobCollector, mayBeAnotherClusters, type Whereabouts } from "./elsewhere/index.ts";
import { reconcilingJobsAway } from "./elsewhere/job-reconciler.ts";
import { Candidate, homeNamespace, type LeaseRef, leaseNameFor, leaseTimes } from "./loop/election.ts";
import { serveInThread } from "./loop/lease-thread.ts";
import { Loop, type LoopOptions } from "./loop/loop.ts";
import { checkDefinition, managedBy } from "./loop/managed.ts";
import { timeLimited } from "./loop/time-limit.ts";
import { createCourier } from "./notify/courier.ts";
import type { NotificationSettings } from "./notify/notifier.ts";
import { createLog, type Log } from "./observe/log.ts";
import { type Endpoint, type Page, type Pages, serve } from "./observe/server.ts";
import { createMeasurer, type MetricProvider } from "./providers/index.ts";

export interface ControllerOptions<T extends KubeObject = KubeObject> extends Whereabouts {
  readonly client: Client;
  /** A resource of your own, to manage in place of Rollouts. */
  readonly host?: Host<T>;
  /** Abort it to shut down. Without one, the controller runs for as long as the process does. */
  readonly signal?: AbortSignal;
  /** Your routers, steps and hold. */
  readonly plugins?: Omit<Plugins, "providerNames">;
  /** Wrap the core's function of this name to change a part, such as `needs`. Pass the plugins on to it. */
  readonly createReconciler?: (plugins: Plugins) => Reconciler;
  /** Added to the built-in metric providers. */
  readonly providers?: readonly MetricProvider[];
  /** Added to the built-in handlers of the calls that steps make. */
  readonly handlers?: readonly CallHandler[];
  /** The only hosts that metrics, calls and notifications may reach: `host`, `host:port` or `*.suffix`. Default: any. */
  readonly allowedHosts?: readonly string[];
  /** Keeps each Rollout to objects of its own namespace. One that names another is invalid. */
  readonly ownNamespaceOnly?: boolean;
  /** Has AWS confirm an ALB's weights, and the pods of a Service that has switched. Default: neither. */
  readonly verifyTargetGroups?: TargetGroupOptions | undefined;
  /** The only namespaces to manage. Default, or when empty: all. */
  readonly namespaces?: readonly string[];
  /** Takes only objects that are labelled with this id. Default: only those with no such label. */
  readonly instanceId?: string;
  /** The Lease to hold while acting, or false for none. Default: Argo's or one for the host, in the pod's namespace or `argo-rollouts`. */
  readonly lease?: false | Partial<LeaseRef>;
  /** Runs AnalysisRuns only, and leaves Rollouts and Experiments to another controller. */
  readonly analysisOnly?: boolean;
  /** With `selfService`, a namespace may have its own configuration. False sends none, and nor does a `host`'s controller. */
  readonly notifications?: false | { readonly selfService?: boolean };
  /** Logs what it would do. Takes no Lease, measures and calls nothing, and writes nothing. */
  readonly dryRun?: boolean;
  /** Passes at a time. Default: 16. */
  readonly concurrency?: number;
  /** Where to serve `/metrics`. Default: nowhere. */
  readonly metricsEndpoint?: Endpoint;
  /** Where to serve `/healthz` and `/readyz`. Default: nowhere. */
  readonly healthEndpoint?: Endpoint;
  /** Default: JSON lines on standard output. */
  readonly log?: Log;
}

type Role = { readonly kind: "starting" | "standby" } | { readonly kind: "leading"; readonly loop: Loop };

function secretReader(
  client: Client,
): (namespace: string, name: string) => Promise<Record<string, string> | undefined> {
  return async (namespace, name) => {
    const secret = await read<{ data?: Record<string, string> }>(client, pathOf({ ...KINDS.secret, namespace, name }));
    const entries = Object.entries(secret?.data ?? {});
    return secret && Object.fromEntries(entries.map(([key, value]) => [key, Buffer.from(value, "base64").toString()]));
  };
}

/** Leads whenever it can. After losing the Lease it stands by again, having forgotten everything. */
async function takeTurns(
  options: Omit<LoopOptions, "term">,
  { leaseRef, clientSettings }: { leaseRef: LeaseRef | undefined; clientSettings: ClientSettings | undefined },
  signal: AbortSignal,
  become: (role: Role) => void,
): Promise<void> {
  const { client, log } = options;
  const candidate = leaseRef && new Candidate(client, leaseRef, log);
  const lease = leaseRef && `${leaseRef.namespace}/${leaseRef.name}`;
  while (!signal.aborted) {
    let leader: string | undefined;
    const victory = await candidate?.campaign(signal, (holder) => {
      if (holder !== leader) log.info({ lease, holder }, "standing by");
      leader = holder;
      become({ kind: "standby" });
    });
    if (candidate && !victory) return;
    const apart = victory && clientSettings && serveInThread(victory, clientSettings, log);
    const term = apart ?? (victory && candidate?.serve(victory));
    if (term) log.info({ lease, renewedBy: apart ? "its own thread" : "the main thread" }, "leading");
    const loop = new Loop({ ...options, term });
    become({ kind: "leading", loop });
    const clean = await loop.run(signal);
    become({ kind: "starting" });
    if (term?.signal.aborted) log.warn({ lease }, "lost the Lease, and stopped writing");
    await term?.end({ free: clean });
  }
}

/** Each of these would otherwise give a controller that runs and manages nothing. */
function checkLimits(concurrency: number, namespaces: readonly string[]): void {
  if (!Number.isInteger(concurrency) || concurrency < 1) {
    throw new Error(`concurrency must be a whole number from 1, and is ${concurrency}`);
  }
  if (namespaces.includes("")) throw new Error("namespaces holds an empty name: leave it out to manage all");
}

function leaseOf({ lease = {}, dryRun, instanceId, host }: ControllerOptions, home: string): LeaseRef | undefined {
  if (!lease || dryRun) return undefined;
  // A host's controller runs beside the one for Rollouts, and must not wait for it.
  const name = host ? [groupKind(host).toLowerCase(), instanceId].filter(Boolean).join("-") : leaseNameFor(instanceId);
  return { namespace: lease.namespace || home, name: lease.name || name, ...leaseTimes(lease) };
}

function notificationsOf(
  { notifications = {}, host }: ControllerOptions,
  outside: OutsideOptions,
  home: string,
): NotificationSettings | undefined {
  if (!notifications || host) return undefined;
  return { courier: createCourier(outside), home, selfService: notifications.selfService ?? false };
}

function probes(ready: () => boolean): Pages {
  const probe = (ok: boolean): Page => ({ status: ok ? 200 : 503, text: ok ? "ok\n" : "not ready\n" });
  return { "/healthz": () => probe(true), "/readyz": () => probe(ready()) };
}

/** Runs the whole control loop until `signal` aborts. Rejects only if it cannot start, as when a port is taken. */
export async function runController<T extends KubeObject = KubeObject>(options: ControllerOptions<T>): Promise<void> {
  const { signal = new AbortController().signal, log = createLog(), metricsEndpoint, healthEndpoint } = options;
  const { namespaces = [], instanceId, dryRun = false, concurrency = 16, providers, allowedHosts } = options;
  checkLimits(concurrency, namespaces);
  let role: Role = { kind: "starting" };
  const loop = (): Loop | undefined => (role.kind === "leading" ? role.loop : undefined);
  const ready = (): boolean => role.kind === "standby" || (loop()?.listed ?? false);
  const metrics = metricsEndpoint && new (await import("./observe/metrics.ts")).Metrics(loop);
  const client = clientFor(options, (each) => metrics?.counting(each) ?? each, log);

  const controllerNamespace = homeNamespace();
  const outside = { allowedHosts, readSecret: secretReader(client) };
  const ownNamespaceOnly = options.ownNamespaceOnly || options.plugins?.ownNamespaceOnly;
  const measurer = createMeasurer({ ...outside, providers, controllerNamespace, ownNamespaceOnly });
  const verifying = options.verifyTargetGroups;
  const handlers = [...(options.handlers ?? []), ...(verifying ? targetGroupHandlers(client) : [])];
  const { call } = createCaller({ ...outside, handlers });
  const reconciler = (options.createReconciler ?? createReconciler)({
    ...options.plugins,
    ...(verifying && verifyingTargetGroups(verifying)),
    ...(ownNamespaceOnly && { ownNamespaceOnly }),
    providerNames: measurer.providerNames,
  });
  const { measure } = measurer;
  const { analysisJobs, analysisOnly } = options;
  const placed = analysisJobs ? reconcilingJobsAway(reconciler, analysisJobs.namespace) : reconciler;
  const unlimited = managedBy(placed, options.host, instanceId);
  const limited = timeLimited(unlimited);
  const isSubject = (object: KubeObject): boolean =>
    unlimited.isSubject(object) && !mayBeAnotherClusters(options, object);
  const managed = { ...unlimited, reconciler: limited, asOnePass: limited.asOnePass, analysisOnly, isSubject };
  if (options.host) await checkDefinition(client, options.host, signal);
  // A user's own code may read any field.
  const trim = options.createReconciler || options.plugins ? (object: KubeObject) => object : trimmed;
  const notifications = notificationsOf(options, outside, controllerNamespace);
  const effects = { measure, call, notifications, onLeft: jobCollector(options, client, log) };
  const settings = { client, log, managed, trim, namespaces, dryRun, concurrency, metrics, ...effects };

  const closers: (() => void)[] = [];
  try {
    if (metricsEndpoint && metrics) closers.push(await serve(metricsEndpoint, { "/metrics": () => metrics.page() }));
    if (healthEndpoint) closers.push(await serve(healthEndpoint, probes(ready)));
    const election = { leaseRef: leaseOf(options, controllerNamespace), clientSettings: settingsOf(options.client) };
    await takeTurns(settings, election, signal, (next) => (role = next));
    log.info({}, "stopped");
  } finally {
    for (const close of closers) close();
  }
}

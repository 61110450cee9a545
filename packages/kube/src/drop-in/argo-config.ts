// What Argo Rollouts reads from the cluster as it starts.
import { builtInRouters, builtInSteps, KINDS, pathOf } from "@rollstate/core/internal";
import * as z from "zod";
import { ApiError, bodyOf } from "../api/answer.ts";
import { type Client, connectWith } from "../api/client.ts";
import { read } from "../api/read.ts";
import { embeddedContext } from "../auth/kubeconfig.ts";
import { LEASE, leaseNameFor } from "../loop/election.ts";
import type { Log } from "../observe/log.ts";
import { builtInProviderNames } from "../providers/index.ts";

const CONFIG_MAP = "argo-rollouts-config";
const PRIMARY_LABEL = "istio.argoproj.io/primary-cluster=true";

const pluginList = z.array(z.object({ name: z.string(), disabled: z.boolean().nullish() })).nullish();

interface Stored {
  readonly metadata: { readonly namespace: string; readonly name: string };
  readonly data?: Readonly<Record<string, string>>;
}

function unlessForbidden(log: Log, consequence: string): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof ApiError && error.status === 403)) throw error;
    log.warn({}, `${consequence}: ${error.message}`);
  };
}

/** What stands in the way in Argo's list of plugins. They are programs that speak Go's RPC, so only a built-in equal will do. */
export async function pluginObstacles(client: Client, namespace: string, log: Log): Promise<string[]> {
  const config = await read<Stored>(client, pathOf({ ...KINDS.configMap, namespace, name: CONFIG_MAP })).catch(
    unlessForbidden(log, "cannot tell which plugins are configured"),
  );
  const builtIn = {
    trafficRouterPlugins: builtInRouters.map(({ name }) => name),
    stepPlugins: builtInSteps.map(({ name }) => name),
    metricProviderPlugins: builtInProviderNames,
  };
  const obstacles: string[] = [];
  for (const [key, names] of Object.entries(builtIn)) {
    const text = config?.data?.[key];
    if (!text) continue;
    const place = `${key} of the ConfigMap ${namespace}/${CONFIG_MAP}`;
    const document = (await import("yaml")).parseDocument(text);
    const { success, data } = pluginList.safeParse(document.errors.length > 0 ? false : document.toJS());
    if (!success) obstacles.push(`${place} is not a list of plugins with names`);
    for (const { name: plugin, disabled } of data ?? []) {
      if (names.includes(plugin)) log.info({ key, plugin }, "this plugin is built in, so nothing is downloaded");
      else if (disabled) log.warn({ key, plugin }, "a Rollout that uses this disabled plugin is invalid");
      else obstacles.push(`rollstate cannot run the plugin ${plugin}: once nothing uses it, remove it from ${place}`);
    }
  }
  return obstacles;
}

/**
 * A client for Istio's primary cluster, if a Secret names one. Argo takes it from any namespace that it watches, which
 * would let a tenant redirect everyone's routes. Here it must be in `home`, or in the one namespace that is watched.
 */
export async function istioPrimary(
  client: Client,
  { home, watched }: { readonly home: string; readonly watched: string | undefined },
  log: Log,
): Promise<Client | undefined> {
  const query = new URLSearchParams({ labelSelector: PRIMARY_LABEL });
  const list = await client
    .send({ method: "GET", path: `${pathOf({ ...KINDS.secret, namespace: watched })}?${query}` })
    .then(bodyOf<{ items: readonly Stored[] | null }>)
    .catch(unlessForbidden(log, "cannot look for the Secret of Istio's primary cluster"));
  const trusted = watched ?? home;
  const all = list?.items ?? [];
  for (const { namespace, name } of all.map(({ metadata }) => metadata)) {
    if (namespace === trusted) continue;
    log.warn(
      { secret: `${namespace}/${name}` },
      `ignored: the Secret of Istio's primary cluster must be in ${trusted}`,
    );
  }
  const secrets = all.filter(({ metadata }) => metadata.namespace === trusted);
  if (secrets.length === 0) return undefined;
  const source = `in the Secret ${secrets.map(({ metadata }) => `${trusted}/${metadata.name}`).join(" and ")}`;
  const [only, ...others] = secrets.flatMap(({ data }) => Object.entries(data ?? {}));
  if (!only || others.length > 0) throw new Error(`Istio's primary cluster needs exactly one kubeconfig ${source}`);
  const [cluster, base64] = only;
  const context = await embeddedContext(Buffer.from(base64, "base64").toString(), source);
  log.info({ cluster }, "Istio's objects are in its primary cluster");
  return connectWith(context);
}

/** Until v1.10 Argo's Lease has no instance id in its name. The pod that this one replaces must be waited for. */
export async function argosLeaseName(client: Client, namespace: string, instanceId: string): Promise<string> {
  const name = leaseNameFor(instanceId);
  return (await read(client, pathOf({ ...LEASE, namespace, name }))) ? name : leaseNameFor();
}

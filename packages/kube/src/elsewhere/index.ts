import type { KubeObject } from "@rollstate/core";
import { isKind, jobNeeds, KINDS } from "@rollstate/core/internal";
import type { Client } from "../api/client.ts";
import { withinRights } from "../api/rights.ts";
import { type ApiVersions, withVersions } from "../api/versions.ts";
import type { LoopOptions } from "../loop/loop.ts";
import type { Log } from "../observe/log.ts";
import { withIstioIn } from "./istio.ts";
import { type AnalysisJobs, withJobsAway } from "./job-client.ts";
import { collectJobs } from "./job-collector.ts";

/** Where objects are, if not where a pass expects them. */
export interface Whereabouts {
  /** By API group: the version to use if the cluster serves it, or false to leave the group alone. Default: discovered. */
  readonly apiVersions?: ApiVersions;
  /** For the cluster that holds Istio's objects. Default: the controller's own. */
  readonly istioClient?: Client;
  /** Runs analyses' Jobs in another namespace or cluster. Default: beside their run. */
  readonly analysisJobs?: AnalysisJobs;
}

/** One client for all that a controller reads and writes. `counted` is put around each that really sends. */
export function clientFor(
  { client: own, apiVersions, istioClient, analysisJobs }: Whereabouts & { readonly client: Client },
  counted: (client: Client) => Client,
  log: Log,
): Client {
  let client = withinRights(counted(own), log);
  if (istioClient) client = withIstioIn(client, withinRights(counted(istioClient), log));
  if (apiVersions) client = withVersions(client, apiVersions);
  if (!analysisJobs) return client;
  return withJobsAway(client, { ...analysisJobs, client: analysisJobs.client && counted(analysisJobs.client) }, log);
}

export function jobCollector({ analysisJobs }: Whereabouts, client: Client, log: Log): LoopOptions["onLeft"] {
  if (!analysisJobs) return undefined;
  return (object, signal) => {
    if (isKind(object, KINDS.analysisRun) && jobNeeds(object).length > 0)
      void collectJobs(object, { client, log, namespace: analysisJobs.namespace, signal });
  };
}

/** In a primary cluster that others share, a Rollout that is not found here may be alive there, and need its weights. */
export function mayBeAnotherClusters({ istioClient }: Whereabouts, { kind, apiVersion }: KubeObject): boolean {
  return istioClient !== undefined && kind === "VirtualService" && apiVersion.startsWith("networking.istio.io/");
}

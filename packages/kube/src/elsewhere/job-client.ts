// Analysis Jobs that run in another namespace or cluster, and their pods, are kinds of their own to the cache. So they
// have their own watches, and never mix with the Jobs of steps or the pods of Rollouts.
import type { ApiResponse, Kind, KubeObject } from "@rollstate/core";
import { isRecord, JOB_KEYS, KINDS, ownerReferenceTo, pathOf, pluralOf, trimmed } from "@rollstate/core/internal";
import { ApiError, parseAnswer } from "../api/answer.ts";
import type { Client } from "../api/client.ts";
import type { ClientRequest, SendOptions } from "../api/transport.ts";
import type { Log } from "../observe/log.ts";
import { pause } from "../support/pause.ts";

export interface AnalysisJobs {
  /** Default: the namespace that has the name of the run's. */
  readonly namespace?: string;
  /** For the cluster that runs them. Default: the controller's own. */
  readonly client?: Client;
}

/** With no group in their version, nobody looks for their CRD. */
export const AWAY_JOB: Kind = { apiVersion: "elsewhere", kind: "AnalysisJob" };
export const AWAY_POD: Kind = { apiVersion: "elsewhere", kind: "AnalysisPod" };

const AWAY_PATH = /^\/api\/elsewhere(?:\/namespaces\/([^/]+))?\/([^/?]+)(?:\/([^/?]+))?(?:\?(.*))?$/;
const PODS_RETRY_MS = 5 * 60_000;

/** The owner that a Job cannot have there is told by its label, so that the cache files it under its run. */
function jobAsCached(job: KubeObject): KubeObject {
  const { labels, annotations } = job.metadata;
  const metadata = { name: annotations?.[JOB_KEYS.name] ?? "", uid: labels?.[JOB_KEYS.uid] };
  const ownerReferences = [ownerReferenceTo({ ...KINDS.analysisRun, metadata })];
  return { ...job, ...AWAY_JOB, metadata: { ...job.metadata, ownerReferences } };
}

function podAsCached(pod: KubeObject): KubeObject {
  return { ...trimmed({ ...pod, ...KINDS.pod }), ...AWAY_POD };
}

/** An answer is an object, a list of them, or a Status. */
function asCached(body: unknown, convert: (object: KubeObject) => KubeObject): unknown {
  if (!isRecord(body) || body.kind === "Status") return body;
  return "items" in body
    ? { ...body, items: (body.items as KubeObject[] | null)?.map(convert) }
    : convert(body as unknown as KubeObject);
}

/** Sends the requests for `AWAY_JOB` and `AWAY_POD` to where the Jobs run, and all others as they are. */
export function withJobsAway(home: Client, place: AnalysisJobs, log: Pick<Log, "warn">): Client {
  const { client = home } = place;

  /** Pods only tell early that a Job cannot start. Without them it is waited for, which decides nothing. */
  async function withoutPods(denial: ApiResponse, options: SendOptions): Promise<ApiResponse> {
    if (!options.onLine) return { status: 200, body: { items: [], metadata: { resourceVersion: "" } } };
    log.warn({}, `cannot tell whether an analysis Job's image can be pulled: ${new ApiError(denial).message}`);
    await pause(PODS_RETRY_MS, options.signal);
    return { status: 410, body: {} };
  }

  async function send(request: ClientRequest, options: SendOptions = {}): Promise<ApiResponse> {
    const [, namespace = place.namespace, plural, name, search] = AWAY_PATH.exec(request.path) ?? [];
    if (!plural) return home.send(request, options);
    const isJob = plural === pluralOf(AWAY_JOB.kind);
    const [kind, convert] = isJob ? [KINDS.job, jobAsCached] : [KINDS.pod, podAsCached];
    const query = new URLSearchParams(search);
    if (request.method === "GET" && !name && !query.has("labelSelector")) query.set("labelSelector", JOB_KEYS.uid);
    const path = pathOf({ ...kind, namespace, name }) + (query.size > 0 ? `?${query}` : "");
    const body = request.method === "POST" ? { ...(request.body as object), ...kind } : request.body;
    const onLine = (line: string): void => {
      const { type, object } = parseAnswer(line) as { type: string; object: unknown };
      options.onLine?.(JSON.stringify({ type, object: asCached(object, convert) }));
    };
    const response = await client.send({ ...request, path, body }, { ...options, onLine: options.onLine && onLine });
    if (response.status === 403 && !isJob && !name) return withoutPods(response, options);
    return response.status < 300 ? { ...response, body: asCached(response.body, convert) } : response;
  }

  return { ...home, send };
}

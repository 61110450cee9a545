// A Job that runs elsewhere has no owner, so it would outlast its run.
import { type KubeObject, retryDelayMs, toRequest } from "@rollstate/core";
import { JOB_KEYS, keyOf, pathOf, refOf, targetOf } from "@rollstate/core/internal";
import { bodyOf } from "../api/answer.ts";
import type { Client } from "../api/client.ts";
import { readObject } from "../api/read.ts";
import type { Log } from "../observe/log.ts";
import { messageOf } from "../support/errors.ts";
import { pause } from "../support/pause.ts";
import { AWAY_JOB } from "./job-client.ts";

const TRIES_MAX = 10;

export interface CollectorOptions {
  readonly client: Client;
  readonly log: Log;
  /** Where the Jobs run, if not in a namespace of the same name as their run's. */
  readonly namespace: string | undefined;
  readonly signal: AbortSignal;
}

async function deleteJobsOf(run: KubeObject, { client, log, namespace, signal }: CollectorOptions): Promise<void> {
  const ref = refOf(run);
  const { uid } = run.metadata;
  // It may only have gone to another shard.
  const present = await readObject(client, ref, { signal });
  if (present?.metadata.uid === uid) return;
  const query = new URLSearchParams({ labelSelector: `${JOB_KEYS.uid}=${uid}` });
  const path = `${pathOf({ ...AWAY_JOB, namespace: namespace ?? ref.namespace })}?${query}`;
  const { items = [] } = bodyOf<{ items?: KubeObject[] }>(await client.send({ method: "GET", path }, { signal }));
  for (const job of items) {
    const action = { type: "DeleteObject", reason: "its AnalysisRun is gone", target: targetOf(job) } as const;
    const response = await client.send(toRequest(action), { signal });
    if (response.status !== 404) bodyOf(response);
    log.info({ subject: keyOf(ref), action: action.type, target: keyOf(action.target) }, action.reason);
  }
}

/**
 * Deletes the Jobs of a run that this controller had, if that run is gone. Any other Job with no run here may be another
 * cluster's. Never rejects.
 */
export async function collectJobs(run: KubeObject, options: CollectorOptions): Promise<void> {
  const { log, signal } = options;
  for (let tries = 1; tries <= TRIES_MAX && !signal.aborted; tries++) {
    try {
      return await deleteJobsOf(run, options);
    } catch (error) {
      if (tries === TRIES_MAX) log.warn({ subject: keyOf(refOf(run)) }, `cannot delete its Jobs: ${messageOf(error)}`);
      await pause(retryDelayMs(tries), signal);
    }
  }
}

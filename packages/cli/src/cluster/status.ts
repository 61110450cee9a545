import type { KubeObject, Rollout } from "@rollstate/core";
import { KINDS, namespaceOf, parseDuration, refOf } from "@rollstate/core/internal";
import { ApiError, type Client, readObject } from "@rollstate/kube";
import { watch } from "@rollstate/kube/internal";
import { EXIT } from "../exit.ts";
import { paintFor, type Tone } from "../terminal/style.ts";
import { plain } from "../terminal/text.ts";
import { type RolloutFlags, withRollout } from "./rollout.ts";

const EXIT_UNFINISHED = 3;
const TIMEOUT_MS_MAX = 2 ** 31 - 1;
const WORKLOAD_KINDS = [KINDS.deployment, KINDS.replicaSet, KINDS.podTemplate];
const EXIT_BY_PHASE = new Map<string, number>([
  ["Healthy", EXIT.ok],
  ["Degraded", EXIT.broken],
]);

export interface StatusFlags extends RolloutFlags {
  readonly watch?: boolean;
  readonly timeout?: string;
}

export interface Standing {
  readonly phase: string;
  readonly message?: string;
}

export function toneOf(phase: string): Tone {
  return phase === "Healthy" ? "green" : phase === "Degraded" ? "red" : "yellow";
}

/** A status that was written before the latest edit or command is old news, and a pipeline must not act on it. */
export function standingOf({ metadata, status }: Rollout, workload?: KubeObject): Standing {
  const awaiting = (what: string): Standing => ({
    phase: "Progressing",
    message: `waiting for the controller to ${what}`,
  });
  if (!status?.phase || Number(status.observedGeneration) < (metadata.generation ?? 0)) return awaiting("see the spec");
  if (Number(status.workloadObservedGeneration ?? 0) < (workload?.metadata.generation ?? 0)) {
    // An invalid Rollout need not get as far as its workload.
    if (!status.message?.startsWith("InvalidSpec")) return awaiting("see the workload");
  }
  if (status.abortedAt && !status.abort && status.message?.startsWith("RolloutAborted")) return awaiting("retry");
  if (status.controllerPause && !status.pauseConditions?.length && status.phase === "Paused") return awaiting("resume");
  return { phase: status.phase, message: status.message };
}

async function readStanding(client: Client, rollout: Rollout): Promise<Standing> {
  const { workloadRef } = rollout.spec;
  const kind = WORKLOAD_KINDS.find(({ kind }) => kind === workloadRef?.kind);
  const ref = kind && workloadRef && { ...kind, namespace: namespaceOf(rollout), name: workloadRef.name };
  return standingOf(rollout, ref && (await readObject(client, ref)));
}

/** Shows each state of the Rollout, in order, until `show` says that it is the last or the time is up. */
async function follow(
  client: Client,
  rollout: Rollout,
  show: (rollout: Rollout) => Promise<boolean>,
  timeoutMs: number | undefined,
): Promise<void> {
  const stop = new AbortController();
  const timer = timeoutMs ? setTimeout(() => stop.abort(), Math.min(timeoutMs, TIMEOUT_MS_MAX)) : undefined;
  let shown = Promise.resolve();
  const next = (step: () => Promise<boolean>): void => {
    shown = shown.then(async () => void (!stop.signal.aborted && (await step()) && stop.abort()));
    shown.catch(() => stop.abort());
  };
  const see = (object: KubeObject | undefined): void =>
    next(() => (object ? show(object as Rollout) : Promise.reject(new Error("the Rollout was deleted"))));
  const failed = (error: unknown): void => {
    if (error instanceof ApiError && error.status < 429) next(() => Promise.reject(error));
    else process.stderr.write(`warning: ${plain(String(error))}\n`);
  };
  await watch(
    client,
    refOf(rollout),
    {
      listed: ({ objects }) => see(objects[0]),
      changed: ({ object, deleted }) => see(deleted ? undefined : object),
      failed,
    },
    { signal: stop.signal },
  );
  clearTimeout(timer);
  await shown;
}

export async function status(name: string, flags: StatusFlags): Promise<number> {
  const timeoutMs = flags.timeout === undefined ? undefined : (parseDuration(flags.timeout) ?? -1);
  if ((timeoutMs ?? 0) < 0) throw new Error(`--timeout "${flags.timeout}" is not a duration such as 90s or 10m`);
  const paint = paintFor(process.stdout);
  return withRollout(name, flags, async (client, first) => {
    let last: string | undefined;
    let exitCode: number | undefined;
    const show = async (rollout: Rollout): Promise<boolean> => {
      const { phase, message } = await readStanding(client, rollout);
      const line = paint(toneOf(phase), phase) + (message ? paint("none", `: ${message}`) : "");
      if (line !== last) process.stdout.write(`${line}\n`);
      last = line;
      exitCode = EXIT_BY_PHASE.get(phase);
      return exitCode !== undefined;
    };
    if (!(await show(first)) && flags.watch) {
      await follow(client, first, show, timeoutMs);
      if (exitCode === undefined) process.stderr.write(`not finished after ${plain(flags.timeout ?? "")}\n`);
    }
    return exitCode ?? EXIT_UNFINISHED;
  });
}

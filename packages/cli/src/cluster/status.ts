import type { KubeObject, Rollout } from "@rollstate/core";
import { messageOf, namespaceOf, parseDuration, refOf, workloadRefOf } from "@rollstate/core/internal";
import { ApiError, type Client, readObject } from "@rollstate/kube";
import { watch } from "@rollstate/kube/internal";
import { EXIT } from "../exit.ts";
import { paintFor } from "../terminal/style.ts";
import { plain } from "../terminal/text.ts";
import { abortsAfter, type RolloutFlags, readRollout, withRollout } from "./rollout.ts";
import { standingOf, toneOf } from "./standing.ts";

const EXIT_UNFINISHED = 3;
const EXIT_BY_PHASE = new Map<string, number>([
  ["Healthy", EXIT.ok],
  ["Degraded", EXIT.broken],
]);
/** How long after the timeout a read may still end. */
const LAST_READ_MS = 3000;

export interface StatusFlags extends RolloutFlags {
  readonly watch?: boolean;
  readonly timeout?: string;
}

/** Prints a Rollout's standing, and gives the exit code if it is a final one. */
type Show = (rollout: Rollout) => Promise<number | undefined>;

/** Zero, as for kubectl, is no limit. */
function timeoutMsOf(timeout = "0"): number | undefined {
  const ms = parseDuration(timeout) ?? -1;
  if (ms < 0) throw new Error(`--timeout "${timeout}" is not a duration such as 90s or 10m`);
  return ms || undefined;
}

function showing(client: Client, signal: AbortSignal | undefined): Show {
  const paint = paintFor(process.stdout);
  let last: string | undefined;
  return async (rollout) => {
    const ref = workloadRefOf(rollout);
    const workload = ref?.name ? await readObject(client, ref, { signal }) : undefined;
    const { phase, message } = standingOf(rollout, workload);
    const line = paint(toneOf(phase), phase) + (message ? paint("none", `: ${message}`) : "");
    if (line !== last) process.stdout.write(`${line}\n`);
    last = line;
    return EXIT_BY_PHASE.get(phase);
  };
}

/** Shows each state of the Rollout, in order, until one is final or the time is up. */
async function follow(client: Client, rollout: Rollout, show: Show, timeUp?: AbortSignal): Promise<number | undefined> {
  const stop = new AbortController();
  if (timeUp?.aborted) return undefined;
  timeUp?.addEventListener("abort", () => stop.abort());
  let exitCode = Promise.resolve<number | undefined>(undefined);
  const next = (step: () => Promise<number | undefined>): void => {
    exitCode = exitCode.then((code) => code ?? step());
    exitCode.then(
      (code) => code !== undefined && stop.abort(),
      () => stop.abort(),
    );
  };
  const see = (object: KubeObject | undefined): void =>
    next(() => (object ? show(object as Rollout) : Promise.reject(new Error("the Rollout was deleted"))));
  await watch(
    client,
    refOf(rollout),
    {
      listed: ({ objects }) => see(objects[0]),
      changed: ({ object, deleted }) => see(deleted ? undefined : object),
      failed(error) {
        if (error instanceof ApiError && error.status < 429) next(() => Promise.reject(error));
        else process.stderr.write(`warning: ${plain(messageOf(error))}\n`);
      },
    },
    { signal: stop.signal },
  );
  return exitCode;
}

export async function status(name: string, flags: StatusFlags): Promise<number> {
  const timeoutMs = timeoutMsOf(flags.timeout);
  const timeUp = abortsAfter(timeoutMs);
  const signal = abortsAfter(timeoutMs && timeoutMs + LAST_READ_MS);

  async function judge(client: Client, first: Rollout): Promise<number> {
    const show = showing(client, signal);
    const atOnce = await show(first);
    if (atOnce !== undefined || !flags.watch) return atOnce ?? EXIT_UNFINISHED;
    const followed = await follow(client, first, show, timeUp);
    // A quiet watch may be a dead one, so only a fresh read can say that the update has not finished.
    const exitCode = followed ?? (await show(await readRollout(client, namespaceOf(first), name, signal)));
    if (exitCode === undefined) process.stderr.write(`not finished after ${plain(flags.timeout ?? "")}\n`);
    return exitCode ?? EXIT_UNFINISHED;
  }

  return withRollout(name, flags, judge, signal).catch((error) => {
    if (!signal?.aborted) throw error;
    throw new Error(`no answer within ${flags.timeout} from the API server, or from the kubeconfig's exec plugin`);
  });
}

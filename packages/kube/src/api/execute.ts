import {
  type Action,
  type ApiResponse,
  type Call,
  isWrite,
  type Measure,
  type Outcome,
  outcomeOf,
  retryDelayMs,
  toRequest,
  type WakeAt,
  type WriteAction,
} from "@rollstate/core";
import { pause } from "../support/pause.ts";
import type { Client } from "./client.ts";

export interface WriteResult {
  readonly action: WriteAction;
  readonly outcome: Outcome;
  /** None when the list was cut short before an answer came. */
  readonly response: ApiResponse | undefined;
}

export interface ExecuteOptions {
  /** Stops at once, even with a write in flight. */
  readonly signal?: AbortSignal;
  /** Asked before each request. False cuts the list short, which is always safe. */
  mayProceed?(): boolean;
  /** Told how each write ended, before the next is sent. */
  onResult?(result: WriteResult): void | Promise<void>;
  /** Told of a write that got no answer, before it is sent again. */
  onUnanswered?(action: WriteAction, error: unknown): void;
  /** Told of each `Measure` that is reached, which is yours to start. */
  onMeasure?(action: Measure): void;
  /** Told of each `Call` that is reached, likewise. */
  onCall?(action: Call): void;
  /** Told of the `WakeAt`, if it is reached. The timer is yours to set. */
  onWakeAt?(action: WakeAt): void;
}

function mayProceed(options: ExecuteOptions): boolean {
  return (options.mayProceed?.() ?? true) && !options.signal?.aborted;
}

/** A write with an unknown outcome may still land, so nothing may follow it until it is answered. */
async function write(client: Client, action: WriteAction, options: ExecuteOptions): Promise<WriteResult> {
  const { signal } = options;
  const request = toRequest(action);
  for (let failures = 1; ; failures++) {
    let error: unknown;
    const response = await client.send(request, { signal }).catch((cause): undefined => {
      error = cause;
    });
    const outcome = outcomeOf(action, response);
    if (outcome.kind !== "unknown") return { action, outcome, response };
    options.onUnanswered?.(action, error ?? `the API server answered ${response?.status}`);
    await pause(retryDelayMs(failures), signal);
    if (!mayProceed(options)) return { action, outcome, response: undefined };
  }
}

/** Wraps each write. `send` may be given it with a newer precondition. To give nothing cuts the list short. */
export type Around = (
  action: WriteAction,
  send: (action: WriteAction) => Promise<WriteResult>,
) => Promise<WriteResult | undefined>;

export async function executeAround(
  client: Client,
  actions: readonly Action[],
  options: ExecuteOptions,
  around: Around = (action, send) => send(action),
): Promise<readonly Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const action of actions) {
    if (!mayProceed(options)) break;
    if (!isWrite(action)) {
      if (action.type === "Measure") options.onMeasure?.(action);
      else if (action.type === "Call") options.onCall?.(action);
      else options.onWakeAt?.(action);
      continue;
    }
    const done = await around(action, async (sent) => {
      const result = { ...(await write(client, sent, options)), action };
      await options.onResult?.(result);
      return result;
    });
    if (done) outcomes.push(done.outcome);
    if (done?.outcome.kind !== "applied") break;
  }
  return outcomes;
}

/** Applies actions in order and stops at the first failure. Gives one outcome for each write that was tried. */
export async function executeActions(
  client: Client,
  actions: readonly Action[],
  options: ExecuteOptions = {},
): Promise<readonly Outcome[]> {
  return executeAround(client, actions, options);
}

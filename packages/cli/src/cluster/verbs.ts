import {
  type Command,
  commandRequests,
  createReconciler,
  explain,
  overrideRequests,
  type Rollout,
  undoRequests,
  type Wait,
} from "@rollstate/core";
import {
  formatTime,
  type HoldName,
  KINDS,
  messageOf,
  namespaceOf,
  parseDuration,
  termsOf,
} from "@rollstate/core/internal";
import { type Client, type ClientRequest, readSnapshot } from "@rollstate/kube";
import { bodyOf } from "@rollstate/kube/internal";
import { plain } from "../terminal/text.ts";
import { mergePatch, type RolloutFlags, readRollout, withEach, withRollout } from "./rollout.ts";

export interface PromoteFlags extends RolloutFlags {
  readonly full?: boolean;
  readonly skipCurrentStep?: boolean;
  readonly skipAllSteps?: boolean;
}

const DONE: Readonly<Record<Command, string>> = {
  promote: "promoted",
  "promote-full": "fully promoted",
  abort: "aborted",
  retry: "retried",
  pause: "paused",
};

async function sendAll(client: Client, name: string, requests: readonly ClientRequest[], done: string): Promise<void> {
  for (const request of requests) bodyOf(await client.send(request));
  process.stdout.write(`rollout ${plain(name)} ${requests.length > 0 ? done : "needs no change"}\n`);
}

async function holdOn(client: Client, rollout: Rollout): Promise<Wait | undefined> {
  const { waitingFor } = explain(await readSnapshot(client, rollout, createReconciler()), rollout);
  return waitingFor.find(({ on }) => on === "hold");
}

function canBeHeld(rollout: Rollout): boolean {
  const { window, after } = termsOf(rollout);
  return window !== undefined || after.length > 0;
}

/** A held Rollout looks Paused, but has no pause to end. Each promote would skip a step, with nothing to show for it. */
async function refuseToSkipUnseen(client: Client, rollout: Rollout): Promise<void> {
  if (!canBeHeld(rollout) || rollout.spec.paused || rollout.status?.pauseConditions?.length) return;
  const hold = await holdOn(client, rollout);
  if (hold) throw new Error(`the update is ${hold.message}. Promoting would only skip a step: use rollstate override`);
}

/** Someone who is told "rolled back" in an incident must not walk away from an update that waits for Monday. */
export async function warnIfHeld(client: Client, before: Rollout): Promise<void> {
  if (!canBeHeld(before)) return;
  // The command has worked, also for someone who may not read what it takes to tell.
  const warning = await readRollout(client, namespaceOf(before), before.metadata.name)
    .then((rollout) => holdOn(client, rollout))
    .then((hold) => hold && `the update is ${hold.message}. To go on now, use rollstate override`)
    .catch((error) => `could not tell whether its order or window holds the update: ${messageOf(error)}`);
  if (warning) process.stderr.write(`warning: ${plain(warning)}\n`);
}

export function give(command: Command, names: readonly string[], flags: RolloutFlags): Promise<void> {
  return withEach<Rollout>(KINDS.rollout, names, flags, async (client, rollout) => {
    if (command === "promote") await refuseToSkipUnseen(client, rollout);
    await sendAll(client, rollout.metadata.name, commandRequests(command, rollout), DONE[command]);
    if (command !== "abort" && command !== "pause") await warnIfHeld(client, rollout);
  });
}

/** The plugin's deprecated flags move the index alone. The pause goes with its step, and does not end the next one. */
function skipping(rollout: Rollout, count: number): ClientRequest {
  const stepCount = rollout.spec.strategy?.canary?.steps?.length ?? 0;
  if (stepCount === 0) throw new Error(`the Rollout "${rollout.metadata.name}" has no steps to skip`);
  const currentStepIndex = Math.min((rollout.status?.currentStepIndex ?? 0) + count, stepCount);
  return mergePatch(
    rollout,
    { status: { currentStepIndex, pauseConditions: null, controllerPause: false } },
    "/status",
  );
}

export function promote(name: string, flags: PromoteFlags): Promise<void> {
  if (!flags.skipCurrentStep && !flags.skipAllSteps)
    return give(flags.full ? "promote-full" : "promote", [name], flags);
  return withRollout(name, flags, async (client, rollout) => {
    await sendAll(client, name, [skipping(rollout, flags.skipAllSteps ? Infinity : 1)], DONE.promote);
    await warnIfHeld(client, rollout);
  });
}

export function restart(name: string, delay: string, flags: RolloutFlags): Promise<void> {
  const delayMs = parseDuration(delay) ?? -1;
  if (delayMs < 0) throw new Error(`--in "${delay}" is not a duration such as 90s or 10m`);
  return withRollout(name, flags, (client, rollout) => {
    const request = mergePatch(rollout, { spec: { restartAt: formatTime(Date.now() + delayMs) } });
    return sendAll(client, name, [request], `restarts in ${delay}`);
  });
}

export function undo(name: string, toRevision: number | undefined, flags: RolloutFlags): Promise<void> {
  return withRollout(name, flags, async (client, rollout) => {
    const snapshot = await readSnapshot(client, rollout, createReconciler());
    const undone = undoRequests(snapshot, rollout, toRevision);
    if ("error" in undone) throw new Error(undone.error);
    await sendAll(client, name, undone.requests, `rolled back to revision ${undone.revision}`);
    await warnIfHeld(client, rollout);
  });
}

export function override(hold: HoldName, name: string, reason: string, flags: RolloutFlags): Promise<void> {
  return withRollout(name, flags, async (client, rollout) => {
    const snapshot = await readSnapshot(client, rollout, createReconciler());
    const given = overrideRequests(snapshot, rollout, hold, reason);
    if ("error" in given) throw new Error(given.error);
    await sendAll(client, name, given.requests, `has its ${hold} overridden for revision ${given.revision}`);
  });
}

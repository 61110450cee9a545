// One pass over a Rollout, top to bottom: observe, classify, decide, report, sequence.

import { type Action, targetOf, type WriteAction } from "../actions/action.ts";
import { type ClusterSnapshot, isKubeObject } from "../cluster/snapshot.ts";
import type { Problem } from "../resources/problem.ts";
import type { Rollout, RolloutStatus } from "../resources/rollout.ts";
import { sameJson } from "../support/json.ts";
import { isUsableTime } from "../support/time.ts";
import { type Classification, classify } from "./classify/classify.ts";
import { isAborted, isPromoted, type Phase } from "./classify/phase.ts";
import { rivalWaits } from "./classify/rivals.ts";
import { decide } from "./decide/decide.ts";
import type { Wait } from "./explanation.ts";
import { observe } from "./observe/observe.ts";
import { openServiceWaits } from "./observe/open-service.ts";
import { emptyServiceWaits } from "./observe/reach.ts";
import type { View } from "./observe/view.ts";
import type { Extensions } from "./plugins.ts";
import { eventsOf } from "./report/events.ts";
import { reportInvalid, withProblems } from "./report/invalid.ts";
import { nextStatus, onlyDescribes } from "./report/status.ts";
import type { StatusPhase } from "./report/status-phase.ts";
import { configWait } from "./revision/config.ts";
import type { Plan } from "./sequence/plan.ts";
import { type StatusUpdate, sequence } from "./sequence/sequence.ts";

export type Pass = { readonly actions: readonly Action[] } & (
  | {
      readonly problems: readonly Problem[];
      /** What an abort or a change of size still waits for. */
      readonly frozen?: { readonly view: View; readonly plan: Plan };
    }
  | { readonly view: View; readonly phase: Phase; readonly statusPhase: StatusPhase; readonly plan: Plan }
);

function statusUpdateOf(view: View, phase: Phase, next: RolloutStatus): StatusUpdate | undefined {
  const { rollout, problems, nowMs } = view;
  const invalid = problems.length > 0 ? withProblems(rollout, next, problems, nowMs) : undefined;
  const status = invalid?.status ?? next;
  if (sameJson(view.status, status)) return undefined;
  const events = [
    ...(invalid?.events ?? []),
    ...view.checks.flatMap((check) => check.events),
    ...eventsOf(view, phase, status),
  ];
  const reason = events.map(({ message }) => message).join("; ") || status.message || "the rollout is healthy";
  const write: WriteAction = { type: "UpdateStatus", reason, target: targetOf(view.rollout), status, events };
  // While writes are being refused, no later pass is sure to be idle.
  const canWait = events.length === 0 && !view.snapshot.feedback.refusals?.length && onlyDescribes(view.status, status);
  return { write, canWait };
}

/** An update that stands still already need not be woken as its window closes. */
function holdWaits({ phase, holds }: Classification): (Wait | undefined)[] {
  if (isAborted(phase) || isPromoted(phase)) return [];
  const { waits, closing } = holds;
  const standsStill =
    phase.frozenBy?.on === "hold" || phase.frozenBy?.on === "person" || phase.gate?.state === "paused";
  return [...waits, closing && standsStill ? { on: closing.on, message: closing.message } : closing];
}

function waitsOf(view: View, states: Classification): Wait[] {
  const { phase, clock, endings } = states;
  const { config, identity, newest } = view;
  const waits = [
    phase.frozenBy,
    ...holdWaits(states),
    phase.gate?.state === "done" ? undefined : phase.gate?.wait,
    configWait(config),
  ];
  waits.push(
    endings.wait,
    ...view.checks.map(({ wait }) => wait),
    ...emptyServiceWaits(view),
    ...openServiceWaits(view),
    ...rivalWaits(view, phase),
  );
  if (phase.attempt.aborted)
    waits.push({ on: "person", message: "aborted until retried, or until the template changes" });
  if ("deadlineMs" in clock)
    waits.push({ on: "time", message: "the progress deadline", until: new Date(clock.deadlineMs).toISOString() });
  if (identity.predecessor && !view.namesakeWait)
    waits.push({ on: "object", message: `an earlier ReplicaSet named ${newest.name} has yet to be deleted` });
  return waits.filter((wait) => wait !== undefined);
}

function passOver(view: View): Pass {
  const states = classify(view);
  const { phase } = states;
  const desired = decide(view, states);
  const { status, statusPhase } = nextStatus(view, states);
  const update = statusUpdateOf(view, phase, status);
  const plan = sequence(view, desired, states, { status: update, waits: waitsOf(view, states) });
  if (view.problems.length > 0) return { problems: view.problems, frozen: { view, plan }, actions: plan.actions };
  return { view, phase, statusPhase, plan, actions: plan.actions };
}

export function runPass(snapshot: ClusterSnapshot, rollout: Rollout, extensions: Extensions): Pass {
  if (!isKubeObject(rollout)) {
    return {
      problems: [{ path: ["metadata", "name"], message: "a Rollout needs apiVersion, kind and a name" }],
      actions: [],
    };
  }
  if (!isUsableTime(snapshot.nowMs))
    return { problems: [{ path: [], message: "the snapshot's time is not a valid date" }], actions: [] };
  const invalid = (problems: readonly Problem[]): Pass => ({
    problems,
    actions: reportInvalid(rollout, problems, snapshot.nowMs),
  });
  const observation = observe(snapshot, rollout, extensions);
  const pass = "view" in observation ? passOver(observation.view) : invalid(observation.problems);
  // The garbage collector is taking its objects away, and must not be raced.
  return rollout.metadata.deletionTimestamp ? { ...pass, actions: [] } : pass;
}

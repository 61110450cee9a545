// Hands the policies, and the figures that need no clock, to the explorer.

import {
  type Disturbance,
  type ExploreOptions,
  explore,
  type Invariant,
  type Run,
  type View,
  type WriteContext,
} from "@rollstate/sim";
import { Halted, NEVER_PROMOTED, nextImage, RECONCILES } from "@rollstate/sim/internal";
import type { Policy } from "../policies/policy.ts";
import { isApproval } from "../rules/steps.ts";
import { counted } from "../text.ts";
import { bestOf, type WorstFigures, worstOf } from "./figures.ts";
import type { Trial } from "./job.ts";
import { type Circumstances, hasPlayedOut, momentOf, type PolicyMoment } from "./moment.ts";
import { overTimeOf } from "./over-time.ts";
import type { Tally } from "./tally.ts";

export interface Search {
  readonly trial: Trial;
  readonly tally: Tally;
  readonly firstImage: string;
  readonly disturbances: readonly Disturbance[];
  readonly options: Pick<ExploreOptions, "statesMax" | "disturbancesMax" | "reconciler" | "routers" | "onProgress">;
}

function asksPerson({ rollout, step = 0, phase }: View): boolean {
  const current = rollout.spec.strategy.canary?.steps?.[step];
  return phase === "Paused" || (current !== undefined && isApproval(current));
}

/** Past its progress deadline an update has failed, and a background analysis could measure it for ever. */
function isOverdue({ phase, aborted }: View): boolean {
  return phase === "Degraded" && !aborted;
}

/** A state has no past, so this is read off how far it has come. An abort forgets that, and counts as approved. */
function approvalsIn(view: View, { blindSteps }: Trial): Pick<Circumstances, "approvals" | "vetted"> {
  const { rollout, step = 0, aborted, revisions } = view;
  const { canary, blueGreen } = rollout.spec.strategy;
  const switched = revisions.some(({ hash, share }) => hash === rollout.status?.currentPodHash && share > 0);
  if (blueGreen?.autoPromotionEnabled === false) return { approvals: Number(switched), vetted: switched };
  const steps = (canary?.steps ?? []).slice(0, aborted ? undefined : step);
  const vetted = steps.some((each, index) => isApproval(each) && !blindSteps.includes(index));
  return { approvals: steps.filter(isApproval).length, vetted };
}

/**
 * Never objects for good. An invariant that objects is asked again, without the changes that the controller could not
 * see, and a reading counts as far as both views bear it out.
 */
function figureKeeper(kept: { figures: WorstFigures }, momentAt: (context: WriteContext) => PolicyMoment): Invariant {
  let claimed: WorstFigures | undefined;
  return {
    id: "figures",
    afterWrite(context) {
      const worst = worstOf(kept.figures, momentAt(context).readings);
      if (!claimed) {
        claimed = worst === kept.figures ? undefined : worst;
        return claimed && "a worse figure";
      }
      kept.figures = bestOf(worst, claimed);
      claimed = undefined;
      return undefined;
    },
  };
}

function storyOf({ trace }: Run, bad: boolean, replicas: number): string {
  const ordinary = ["podStartup", "startPods", "heal", "promote", "metric"];
  const [, ...disturbances] = trace
    .filter((entry) => entry.type === "event" && !ordinary.some((verb) => verb in entry.event))
    .map(({ text }) => text);
  const parts = [`${bad ? "a bad revision" : "an update"} whose pods start unevenly`, ...disturbances];
  return `${parts.join(", then ")}, with ${counted(replicas, "replica")}`;
}

function searchOnce(search: Search, bad: boolean): { states: number; unfinished?: string } {
  const { trial, tally, firstImage, options } = search;
  const ways = { firstImage, selectors: trial.selectors, bypasses: trial.bypasses };
  const momentAt = ({ before, after }: WriteContext): PolicyMoment =>
    momentOf(after, before, { ...ways, bad, ...approvalsIn(after, trial) });
  const open = tally.policies.filter((each) => (each.atEveryMoment || each.overTime) && !tally.breaches.has(each));
  // To the explorer a throw is a breach, but here it is a broken policy.
  const thrown: unknown[] = [];
  const asInvariant = (policy: Policy, index: number): Invariant => ({
    id: String(index),
    ...overTimeOf(policy, ways),
    afterWrite(context) {
      try {
        return policy.atEveryMoment?.(momentAt(context));
      } catch (error) {
        thrown.push(error);
        throw error;
      }
    },
  });
  const image = nextImage(firstImage);
  // An interruption can only cut a bad revision's run short.
  const kinds = bad && trial.failures.length > 0 ? [] : search.disturbances;
  // A second disturbance may still come after the first has played out.
  const deep = (options.disturbancesMax ?? 1) > 1 || tally.looksAhead;
  const kept = { figures: tally.figures };
  const result = explore(trial.manifests, {
    ...options,
    invariants: [figureKeeper(kept, momentAt), ...open.map(asInvariant)],
    opening: bad ? trial.failures : [],
    approves: asksPerson,
    endsAt: (view) => isOverdue(view) || (!deep && hasPlayedOut(view, image)),
    // A stable pod that dies is not the update's doing.
    disturbances: kinds.map((kind) => (kind === "pod-loss" ? { losePods: { image } } : kind)),
  });
  if (thrown.length > 0) throw thrown[0];
  const { states } = result;
  // A counterexample is replayed, and on past its end, where people skip gates. The next search finds its figures again.
  if (result.kind !== "violated") tally.figures = kept.figures;
  if (result.kind === "exhausted") {
    const isCutShort = result.notes.includes(NEVER_PROMOTED) && !(bad && trial.failures.length > 0);
    return { states, ...(isCutShort && { unfinished: NEVER_PROMOTED }) };
  }
  if (result.kind === "out-of-budget")
    return { states, unfinished: `the search stopped at ${counted(states, "state")}` };
  const run = result.counterexample;
  const failed = run.violations.find(({ invariant }) => invariant === RECONCILES);
  if (failed) throw new Halted(failed.invariant, failed.message);
  const [{ invariant = "", message = "", traceLength = 0 } = {}] = run.violations;
  const policy = open[Number.parseInt(invariant, 10)];
  if (!policy || (traceLength > run.trace.length && !policy.overTime))
    return { states, unfinished: "the search met a state in which the update does not come to rest" };
  const entryCount = Math.min(traceLength, run.trace.length) - run.trace.findIndex(({ type }) => type === "event");
  tally.breaches.set(policy, {
    story: storyOf(run, bad && trial.failures.length > 0, trial.replicas),
    message,
    scenario: run.scenario,
    entryCount,
  });
  const rest = searchOnce(search, bad);
  return { ...rest, states: states + rest.states };
}

/** Searches a good revision's update and, if an analysis can tell them apart, a bad one's. */
export function searchTrial(search: Search): { states: number; unfinished?: string } {
  const bad = searchOnce(search, true);
  if (bad.unfinished || search.trial.failures.length === 0) return bad;
  const good = searchOnce(search, false);
  return { ...good, states: bad.states + good.states };
}

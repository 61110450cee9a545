// Follows one Rollout through a run for all its invariants over time. A trail never changes, so branches share it.
import type { Invariant } from "../invariants/invariant.ts";
import { newestOf } from "../invariants/terms.ts";
import type { Happening } from "../scenario/run.ts";
import type { ScenarioEvent } from "../scenario/scenario.ts";
import { wantedImage } from "../view/template.ts";
import type { View } from "../view/view.ts";
import { type Progress, type Tick, type Verdict, WAITING } from "./formula.ts";
import { eventOf, NO_PAST, nowOf, type Past, pastAfter } from "./now.ts";

export interface Trail {
  readonly view: View;
  readonly past: Past;
  /** The one that the Rollout began with. */
  readonly firstStrategy: unknown;
  /** A deploy that status has yet to take up. Shown at once, it would begin promises that its own update then drops. */
  readonly deploy: ScenarioEvent | undefined;
  /** By the position of the invariant. */
  readonly progress: readonly Progress[];
}

/** Something that has happened, or else time that is about to pass. */
export interface Step extends Pick<Tick, "clock"> {
  readonly isEnd?: boolean;
  readonly view: View;
  readonly happening?: Happening;
  readonly hindered: boolean;
}

export interface Followed {
  readonly trail: Trail;
  /** One for each invariant. */
  readonly verdicts: readonly Verdict[];
}

export function follow(
  earlier: Trail | undefined,
  invariants: readonly Pick<Invariant, "overTime">[],
  { view, happening, hindered, clock, isEnd = false }: Step,
): Followed {
  const { view: previous = view, past: was = NO_PAST, deploy: awaited } = earlier ?? {};
  const firstStrategy = earlier?.firstStrategy ?? view.rollout.spec?.strategy;
  const happened = eventOf(happening);
  const past = pastAfter(was, previous, view, happened, firstStrategy);
  const begins = past.newest !== was.newest;
  const deploys = happened !== undefined && ("deploy" in happened || "undo" in happened);
  // One that the controller ignores must still begin what is promised of it.
  const isIgnored = isEnd && awaited !== undefined && newestOf(view)?.image !== wantedImage(view);
  const event = (deploys ? undefined : happened) ?? (begins || isIgnored ? awaited : undefined);
  const deploy = deploys ? happened : begins ? undefined : awaited;
  const action = happening?.type === "write" && happening.outcome.kind === "applied" ? happening.action : undefined;
  const now = nowOf(past, previous, view, { event, action, hindered });
  const reached = begins ? undefined : earlier?.progress;
  const verdicts = invariants.map((invariant, index) => {
    const progress = reached?.[index] ?? WAITING;
    return invariant.overTime?.({ now, progress, clock, isEnd }) ?? { progress };
  });
  return { trail: { view, past, firstStrategy, deploy, progress: verdicts.map(({ progress }) => progress) }, verdicts };
}

/** All that a later verdict depends on, where there is no clock. */
export function keyOfTrail(trail: Trail | undefined): string {
  return trail
    ? JSON.stringify([Object.values(trail.past), trail.deploy, trail.progress.map(({ stage }) => stage)])
    : "";
}

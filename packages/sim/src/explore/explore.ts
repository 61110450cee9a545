import type { KubeObject } from "@rollstate/core";
import { formatProblems } from "@rollstate/core/internal";
import { checkWholeNumber, type SimulateOptions } from "../scenario/options.ts";
import type { Run } from "../scenario/run.ts";
import { parseScenario, type ScenarioEvent } from "../scenario/scenario.ts";
import { simulate } from "../scenario/simulate.ts";
import { checkTestable } from "../testing/testable.ts";
import { rolloutsAmong } from "../view/several.ts";
import { ALL_DISTURBANCES, type Disturbance, disturbingMoves, type Move } from "./moves.ts";
import { type Bounds, Search } from "./search.ts";
import { SETTLING, startOf } from "./start.ts";
import { eventsLeftOut, watched } from "./unjudged.ts";

export interface ExploreOptions extends SimulateOptions, Bounds {
  /** How many disturbances one path may have. Default: 1. */
  readonly disturbancesMax?: number;
  /** Kinds of disturbance, and events of your own. Default: every kind. */
  readonly disturbances?: readonly (Disturbance | ScenarioEvent)[];
  /** Events that every path has, just before the deploy. */
  readonly opening?: readonly ScenarioEvent[];
  /** Set it if a reconciler or an invariant of yours goes by the date or the hour. Default: whether there is a hold rule. */
  readonly absoluteTime?: boolean;
}

export type Exploration = {
  readonly states: number;
  readonly transitions: number;
} & (
  | { readonly kind: "exhausted" }
  /** Every path with fewer than `disturbances` was searched, and is clean. */
  | { readonly kind: "out-of-budget"; readonly disturbances: number }
  /** No counterexample has fewer disturbances, and none with as many is shorter, if the budget was enough to tell. */
  | { readonly kind: "violated"; readonly counterexample: Run }
);

/** Apart from `Exploration`, so that a program can still make one of those without. */
type NotedExploration = Exploration & {
  /** What the search was given, and did not judge or never reached. */
  readonly notes: readonly string[];
};

function checkEvents(
  manifests: readonly KubeObject[],
  { opening = [], disturbances = [], host }: ExploreOptions,
): void {
  const unknown = disturbances.find((each) => typeof each === "string" && !ALL_DISTURBANCES.includes(each));
  if (unknown) throw new RangeError(`"${unknown}" is no disturbance; they are ${ALL_DISTURBANCES.join(", ")}`);
  const parsed = parseScenario(
    {
      manifests,
      events: [...opening, ...disturbances.filter((each) => typeof each !== "string")],
    },
    { host },
  );
  if (!parsed.ok) throw new Error(`invalid opening or disturbances: ${formatProblems(parsed.problems)}`);
}

export const NEVER_PROMOTED =
  "no path took the update to its promotion, so what comes after its last stop was not searched";

/** Enough of a path to get into a loop that the controller then keeps up by itself. */
const RUNAWAY_MOVES = 500;

/** About 40 MiB of worlds. */
const FRONTIER_MAX = 4000;

/** Searches every way in which one update of the Rollout in `manifests` can go, within the bounds. */
export function explore(manifests: readonly KubeObject[], options: ExploreOptions): NotedExploration {
  checkWholeNumber("statesMax", options?.statesMax, 1);
  if (options.disturbancesMax !== undefined) checkWholeNumber("disturbancesMax", options.disturbancesMax, 0);
  checkTestable(manifests, options);
  const rollouts = rolloutsAmong(manifests).map(({ metadata }) => metadata.name);
  if (rollouts.length > 1)
    throw new Error(
      `explore searches one Rollout, and was given ${rollouts.join(", ")}: use assertInvariants for several`,
    );
  checkEvents(manifests, options);
  const watches = options.invariants?.map(watched);
  const invariants = watches?.map(({ invariant }) => invariant);
  const result = exploreWithin(manifests, { ...options, invariants }, FRONTIER_MAX);
  const unjudged = watches?.flatMap(({ note }) => note(result.kind === "exhausted")) ?? [];
  return { ...result, notes: [...result.notes, ...unjudged, ...eventsLeftOut(options)] };
}

export function exploreWithin(
  manifests: readonly KubeObject[],
  options: ExploreOptions,
  frontierMax: number,
  claims = false,
): NotedExploration {
  const { setup, root, opening, disturbances, disturbancesMax, detail, isClean } = startOf(manifests, options);
  const search = new Search(setup, root, { ...detail, claims: claims || detail.claims }, options, frontierMax);
  const counts = () => ({ states: search.graph.keyCount, transitions: search.transitions, notes: [] });
  const replay = (path: readonly Move[]): Run =>
    simulate({ manifests, settle: "0s", events: [[SETTLING, ...path.flat()]] }, options);

  const violated = (counterexample: Run): NotedExploration => {
    // Only a search in strict order meets the shortest first.
    const strict = search.inOrder ? undefined : exploreWithin(manifests, options, Infinity, claims);
    return strict?.kind === "violated" ? strict : { kind: "violated", counterexample, ...counts() };
  };

  if (!isClean) return violated(replay([]));
  for (let used = 0; used <= disturbancesMax; used++) {
    const stop = search.addLayer((seed) => (used === 0 ? [opening] : disturbingMoves(seed, disturbances)));
    if (stop?.kind === "claim-acts") return exploreWithin(manifests, options, frontierMax, true);
    if (stop?.kind === "violated") return violated(replay(stop.path));
    if (stop) {
      // Passes that undo each other while something counts up never come back to a state, and use up any budget.
      const run = replay(search.graph.pathTo(search.graph.size - 1).slice(0, RUNAWAY_MOVES));
      const runsAway = run.violations.some(({ invariant }) => invariant === "goes-quiet");
      return runsAway
        ? { kind: "violated", counterexample: run, ...counts() }
        : { kind: "out-of-budget", disturbances: used, ...counts() };
    }
    const cycle = search.graph.findCycle();
    if (cycle) return violated(withCycle(replay(search.graph.pathTo(cycle.state)), cycle.length));
  }
  return { kind: "exhausted", ...counts(), notes: search.completes ? [] : [NEVER_PROMOTED] };
}

/** A replay takes one way out of each state, so it may miss a cycle that needs another. */
function withCycle(run: Run, length: number): Run {
  const message = `the state that this leads to can come back after ${length} moves, with no change of input`;
  const cycle = { invariant: "goes-quiet", message, atMs: run.trace.at(-1)?.atMs ?? 0, traceLength: run.trace.length };
  return run.violations.length > 0 ? run : { ...run, violations: [cycle] };
}

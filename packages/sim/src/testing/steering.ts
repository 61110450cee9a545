// Aims runs at what earlier ones did not reach. A run is deterministic, so a scenario that passed through a state does
// so again, and an event can be planted at that very write. The result is a scenario like any other.
import type { Rollout } from "@rollstate/core";
import { controllerOf } from "@rollstate/core/internal";
import { type Coverage, heldCounts, unreached } from "../coverage/coverage.ts";
import { eventName } from "../coverage/events.ts";
import { type Change, DECLARED, type Declared, stateName, transitionName } from "../coverage/machines.ts";
import type { Scenario, ScenarioEvent } from "../scenario/scenario.ts";
import type { TalliedRun } from "../scenario/simulate.ts";
import { nextImage } from "../scenario/story.ts";
import { labelAmong, rolloutsAmong } from "../view/several.ts";
import { wantedImage } from "../view/template.ts";
import { addressedTo } from "../world/addressing.ts";
import { hostedEvents } from "./hosted.ts";
import type { ScenarioConstraints } from "./scenario-arbitrary.ts";

/** A place in a scenario at which a machine has just come to a state. */
interface Foothold {
  readonly state: string;
  readonly seed: number;
  readonly scenario: Scenario;
  /** Counted from the scenario's first event. */
  readonly afterWrites: number;
  readonly rollout: Rollout;
  /** Of that Rollout, if there are several. */
  readonly label: string | undefined;
  readonly newest: string;
  readonly stable: string;
}

export interface Steered {
  /** Of the run that it was made from. */
  readonly seed: number;
  readonly scenario: Scenario;
  /** What it was meant to reach. */
  readonly aim: string;
}

/** A fault, and so not for a test with `faults: false`, has `true` beside it. */
type Nudge = readonly [make: (at: Foothold) => readonly ScenarioEvent[], isFault?: true];

const abort: Nudge = [() => [{ abort: true }]];
const retry: Nudge = [() => [{ retry: true }]];
const promote: Nudge = [() => [{ promote: true }]];
const promoteFull: Nudge = [() => [{ promote: "full" }]];
const pause: Nudge = [() => [{ pause: true }]];
const restart: Nudge = [() => [{ restart: true }]];
const deployNext: Nudge = [({ newest }) => [{ deploy: nextImage(nextImage(newest)) }]];
const deployStable: Nudge = [({ stable }) => [{ deploy: stable }]];
const undo: Nudge = [() => [{ undo: true }]];
const grow: Nudge = [({ rollout }) => [{ scale: 2 * (rollout.spec.replicas ?? 1) + 2 }]];
const empty: Nudge = [() => [{ scale: 0 }]];
const losePods: Nudge = [({ newest }) => [{ losePods: { image: newest, for: "20s" } }], true];
const doubt: Nudge = [() => [{ metric: { name: "*", verdict: "Inconclusive" } }], true];
const badEdit: Nudge = [
  ({ rollout }) => [
    { patch: { kind: "Rollout", name: rollout.metadata.name, merge: { spec: { progressDeadlineSeconds: -1 } } } },
  ],
];

/** What tends to bring a transition about, by its name or else by the state that it leads to. Some take a spec of their own. */
const NUDGES: Readonly<Record<string, readonly Nudge[]>> = {
  "rollout: steady": [deployStable],
  "rollout: updating": [deployNext, retry],
  "rollout: promoting": [promoteFull],
  "rollout: aborting": [abort],
  "rollout: aborted": [abort],
  "rollout: invalid": [badEdit],
  "rollout: steady -> promoting": [],
  "rollout: steady -> aborted": [],
  "rollout: aborted -> aborting": [],
  "step: shifting-traffic -> scaling": [losePods, grow],
  "step: analysing -> paused": [doubt],
  "step: experimenting -> paused": [doubt],
  "experiment: starting": [losePods],
  "experiment: concluding": [abort],
  "switch: in-place": [abort, deployStable],
  "switch: waiting-for-pods": [losePods, deployNext],
  "deadline: draining -> still-serving": [undo],
  "deadline: still-serving -> due": [deployNext, abort],
  "deadline: draining -> retired": [empty],
  "deadline: none": [undo],
};
/** For a premise, a plugin or a step, of whose causes nothing is known. */
const ANY_NUDGE = [abort, promote, deployNext, losePods, restart, pause, grow, promoteFull];

/** An aim may be out of reach for these manifests, so after this many runs the rest are left to chance. */
const TRIES_MAX = 3;
const FOOTHOLDS_MAX = 2;
/** How many scenarios are drawn to find one with an event that has not happened yet. */
const DRAWS_MAX = 24;
const DRAW_MISSES_MAX = 3;
/** Far from the seeds of the runs themselves. */
const DRAW_SEED_OFFSET = 2 ** 30;

function footholdOf({ run, start }: TalliedRun, seed: number, { machine, to, visit }: Change): Foothold | undefined {
  const { trace, scenario } = run;
  // In the aftermath, an event that is held back no longer happens.
  const seen = visit.traceLength > start ? trace[visit.traceLength - 1]?.view() : undefined;
  const views = seen ? [seen, ...(seen.others ?? [])] : [];
  const uids = [visit.subject.metadata.uid, controllerOf(visit.subject)?.uid];
  const view = views.find(({ rollout }) => uids.includes(rollout.metadata.uid ?? ""));
  const stable = view?.revisions.find(({ role }) => role === "stable")?.image;
  // A first deploy has no gates, and nothing to go back to.
  if (!view || stable === undefined) return undefined;
  // An event is planted ahead of the story, so it cannot name a Rollout that the story creates.
  const { name } = view.rollout.metadata;
  if (views.length > 1 && !rolloutsAmong(scenario.manifests).some(({ metadata }) => metadata.name === name))
    return undefined;
  // A write that is sent again has several entries. The pass's own first write comes before the event, if it has one.
  const sent = trace.slice(start, visit.traceLength).flatMap((entry) => (entry.type === "write" ? entry.action : []));
  const afterWrites = new Set(sent).size + Number(trace[visit.traceLength]?.type === "write");
  const newest = wantedImage(view);
  const { rollout } = view;
  const label =
    views.length > 1
      ? labelAmong(
          views.map((each) => each.rollout),
          rollout,
        )
      : undefined;
  return { state: stateName(machine, to), seed, scenario, afterWrites, rollout, label, newest, stable };
}

/** One thing to try, once. */
interface Try {
  readonly aim: string;
  readonly at: Foothold;
  readonly nudge: Nudge;
}

export class Steering {
  private readonly footholds = new Map<string, Foothold[]>();
  /** By aim, how many runs it has had. */
  private readonly tries = new Map<string, number>();
  private readonly tried = new Set<string>();
  private draws = 0;
  private turns = 0;

  constructor(
    private readonly constraints: ScenarioConstraints,
    private readonly firstSeed: number,
    private readonly draw: (seed: number) => Scenario,
  ) {}

  learn(played: TalliedRun, seed: number): void {
    const { run } = played;
    for (const change of played.findings().changes) {
      const known = this.footholds.get(stateName(change.machine, change.to)) ?? [];
      const isWanted = known.length < FOOTHOLDS_MAX && !known.some(({ scenario }) => scenario === run.scenario);
      const foothold = isWanted && footholdOf(played, seed, change);
      if (foothold) this.footholds.set(foothold.state, [...known, foothold]);
    }
  }

  /** A scenario that may reach something new, or undefined when nothing is left to try. */
  next(coverage: Coverage): Steered | undefined {
    const ways = [() => this.planted(coverage), () => this.drawn(coverage)];
    const [first, second] = this.turns++ % 3 === 1 ? ways.toReversed() : ways;
    return first?.() ?? second?.();
  }

  private footholdsIn(prefix: string): Foothold[] {
    return [...this.footholds].flatMap(([state, footholds]) => (state.startsWith(prefix) ? footholds : []));
  }

  private triesFor(coverage: Coverage): Try[] {
    // As an update begins it has no pods and no traffic, so there is more to disturb where it pauses or analyses.
    const places = ["step: paused", "step: analysing", "rollout: updating"].flatMap((state) => this.footholdsIn(state));
    const toward = (declared: Declared): Try[] => {
      const { machine, from, to } = declared;
      const source = stateName(machine, from === "any" ? "" : from);
      const nudges = NUDGES[transitionName(declared)] ?? NUDGES[stateName(machine, to)] ?? [];
      return (source === "rollout: updating" ? places : this.footholdsIn(source)).flatMap((at) =>
        nudges.map((nudge) => ({ aim: transitionName(declared), at, nudge })),
      );
    };
    const others = [coverage.plugins, coverage.steps, heldCounts(coverage)].flatMap(unreached);
    return [
      ...DECLARED.filter((each) => coverage.transitions[transitionName(each)] === 0).flatMap(toward),
      ...others.flatMap((aim) => places.flatMap((at) => ANY_NUDGE.map((nudge) => ({ aim, at, nudge })))),
    ];
  }

  private planted(coverage: Coverage): Steered | undefined {
    const { faults = true, host } = this.constraints;
    const triesOf = ({ aim }: Try): number => this.tries.get(aim) ?? 0;
    for (const { aim, at, nudge } of this.triesFor(coverage).toSorted((one, other) => triesOf(one) - triesOf(other))) {
      const [make, isFault] = nudge;
      if ((isFault && !faults) || (this.tries.get(aim) ?? 0) >= TRIES_MAX) continue;
      const plain = make(at).map((event) => addressedTo(at.label, { ...event, afterWrites: at.afterWrites }));
      const [events = []] = host ? hostedEvents(host, [plain]) : [plain];
      const key = JSON.stringify([at.seed, at.state, events]);
      if (events.length === 0 || this.tried.has(key)) continue;
      this.tried.add(key);
      this.tries.set(aim, (this.tries.get(aim) ?? 0) + 1);
      const [opening = [], ...later] = at.scenario.events;
      return { aim, seed: at.seed, scenario: { ...at.scenario, events: [[...events, ...[opening].flat()], ...later] } };
    }
    return undefined;
  }

  /** Drawing a scenario costs far less than playing it, so many are drawn, and the one with the most news is played. */
  private drawn({ events, faults }: Coverage): Steered | undefined {
    const wanted = [events, faults].flatMap(unreached).filter((name) => (this.tries.get(name) ?? 0) < DRAW_MISSES_MAX);
    let best: (Steered & { readonly news: readonly string[] }) | undefined;
    for (let left = wanted.length > 0 ? DRAWS_MAX : 0; left > 0; left--) {
      const seed = this.firstSeed + DRAW_SEED_OFFSET + this.draws++;
      const scenario = this.draw(seed);
      const names = scenario.events.flat().map(eventName);
      const news = wanted.filter((name) => names.includes(name));
      if (news.length > (best?.news.length ?? 0)) best = { seed, scenario, aim: news.join(", "), news };
    }
    // Some are never drawn under these constraints, and some do nothing to these manifests.
    for (const name of best?.news ?? wanted) this.tries.set(name, (this.tries.get(name) ?? 0) + 1);
    return best;
  }
}

import type { Host, KubeObject } from "@rollstate/core";
import fc from "fast-check";
import { FOR_ONE } from "../scenario/addresses.ts";
import { checkWholeNumber } from "../scenario/options.ts";
import type { Scenario, ScenarioEvent } from "../scenario/scenario.ts";
import { verbOf } from "../scenario/scenario.ts";
import { rolloutsAmong } from "../view/several.ts";
import { addressedTo } from "../world/addressing.ts";
import type { CustomEvent } from "../world/effects/custom.ts";
import { storedManifests } from "../world/hosting.ts";
import { FAMILIES, type FamilyName, familiesFor } from "./families/families.ts";
import type { Stage } from "./families/family.ts";
import { checkHosted, hostedEvents } from "./hosted.ts";
import { type Answers, withAnswers } from "./moves/answers.ts";
import { withCustomEvents } from "./moves/custom.ts";
import { machinery, metrics, otherWriters, pods } from "./moves/faults.ts";
import { castAfter, castOf, type Move } from "./moves/move.ts";
import { opening, people } from "./moves/people.ts";
import { eventsOfSeveral } from "./moves/several.ts";
import { manifestsArbitrary, sometimes, weighted } from "./rollout-arbitrary.ts";

export interface ScenarioConstraints {
  /** A resource of your own, of which `manifests` then hold one. Only the edits that it has are made. */
  readonly host?: Host;
  /** Rollouts and their objects, or an arbitrary of them. Default: `manifestsArbitrary()`. */
  readonly manifests?: readonly KubeObject[] | fc.Arbitrary<readonly KubeObject[]>;
  /** Whether anything goes wrong, besides what people do. Default: true. */
  readonly faults?: boolean;
  /**
   * The families of disturbances to draw from. Each run takes one to three. By default some runs take none, and your
   * own manifests meet only those that leave their design as it is.
   */
  readonly families?: readonly FamilyName[];
  /** By handler, the values that calls may be answered with. With `faults`, they are also late, lost, repeated or errors. */
  readonly answers?: Answers;
  /** Events and faults of your own, which are drawn among the others. */
  readonly customEvents?: readonly CustomEvent[];
  /** The most instants at which events happen. Default: 8. */
  readonly instantsMax?: number;
}

/** By its shape, as a user's fast-check may be another copy than ours. */
export function isArbitrary(
  manifests: ScenarioConstraints["manifests"],
): manifests is fc.Arbitrary<readonly KubeObject[]> {
  return typeof manifests === "object" && "generate" in manifests;
}

/** The moves of one instant, and the time that passes after them. */
type Instant = readonly [readonly Move[], string | undefined];

function instantArbitrary(faults: boolean): fc.Arbitrary<Instant> {
  const any = faults ? weighted([10, people], [6, machinery], [4, pods], [2, otherWriters], [1, metrics]) : people;
  const timed = fc.tuple(any, sometimes(3, fc.integer({ min: 1, max: 8 }))).map(
    ([make, afterWrites]): Move =>
      (cast) => {
        const events = make(cast);
        return afterWrites && events.length === 1 ? events.map((event) => ({ ...event, afterWrites })) : events;
      },
  );
  // With the second that follows each instant, some of these land exactly on a deadline.
  const wait = sometimes(2, fc.constantFrom("1s", "4s", "9s", "29s", "40s", "11m"));
  return fc.tuple(fc.array(timed, { minLength: 1, maxLength: 3 }), wait);
}

/** One family's part in a run. */
interface Subplot {
  readonly name: FamilyName;
  readonly stage: Stage | undefined;
  readonly moves: readonly { readonly instant: number; readonly lead: readonly ScenarioEvent[]; readonly make: Move }[];
}

/** How far the controller gets before a family's move: to rest, nowhere, or a few writes into its work. */
const lead = weighted<readonly ScenarioEvent[]>(
  [3, fc.constantFrom("0s", "3s", "12s").map((wait) => [{ wait }])],
  [1, fc.constant([])],
  [2, fc.integer({ min: 1, max: 7 }).map((length) => Array.from({ length }, () => ({ turn: "controller" })))],
);

function subplotsArbitrary(names: readonly FamilyName[], least: number): fc.Arbitrary<readonly Subplot[]> {
  if (names.length === 0) return fc.constant([]);
  const subplots = names.map((name) => {
    const { stage = fc.constant(undefined), moves } = FAMILIES[name];
    // Mostly early, while the update is still under way.
    const placed = fc.record({ instant: fc.constantFrom(0, 0, 0, 1, 1, 2, 3, 5), lead, make: moves });
    return fc.record({ name: fc.constant(name), stage, moves: fc.array(placed, { minLength: 1, maxLength: 2 }) });
  });
  return fc
    .tuple(
      fc.constantFrom(least, least, least, 1, 1, 1, 1, 2, 2, 3),
      fc.array(fc.oneof(...subplots), { minLength: 3, maxLength: 3 }),
    )
    .map(([count, drawn]) =>
      drawn.slice(0, count).filter(({ name }, at) => drawn.findIndex((each) => each.name === name) === at),
    );
}

function eventsOf(manifests: readonly KubeObject[], instants: readonly (readonly Move[])[]): ScenarioEvent[][] {
  let cast = castOf(manifests);
  // Once a story has created another Rollout, an event with no address would be that one's while this one is deleted.
  let address: string | undefined;
  return instants.map((moves) =>
    moves.flatMap((make) => {
      const events = make(cast);
      const { name } = cast.rollout.metadata;
      cast = events.reduce(castAfter, cast);
      if (events.some((event) => "create" in event && event.create.kind === "Rollout")) address = name;
      return events.map((event) => (FOR_ONE.includes(verbOf(event)) ? addressedTo(address, event) : event));
    }),
  );
}

function interleaved(instants: readonly Instant[], subplots: readonly Subplot[]): Move[][] {
  // Each family takes the place of an instant, so that a run with several costs no more.
  const kept = instants.slice(0, Math.max(1, instants.length - subplots.length));
  const placed = subplots.flatMap(({ moves }) => moves);
  return kept.map(([moves, wait], position) => [
    ...placed
      .filter(({ instant }) => instant % kept.length === position)
      .flatMap(({ lead, make }) => [() => lead, make]),
    ...moves,
    () => (wait ? [{ wait }] : []),
  ]);
}

/** An update of a Rollout, disturbed by people and by faults, also between two writes of one pass. */
export function scenarioArbitrary(constraints: ScenarioConstraints = {}): fc.Arbitrary<Scenario> {
  const { manifests = manifestsArbitrary(), faults = true, instantsMax = 8, families } = constraints;
  checkWholeNumber("instantsMax", instantsMax, 1);
  const { host } = constraints;
  if (host) checkHosted(host, constraints);
  const own = constraints.manifests !== undefined;
  const scenarios = fc
    .record({
      given: isArbitrary(manifests) ? manifests : fc.constant(manifests),
      podStartup: fc.constantFrom("0s", "2s", "10s"),
      begin: opening,
      instants: fc.array(instantArbitrary(faults), { minLength: 1, maxLength: instantsMax, size: "max" }),
      // Drawn last, so that a new family changes nothing else about a seed.
      subplots: subplotsArbitrary(familiesFor(families, { own, faults }), families ? 1 : 0),
    })
    .map(({ given, podStartup, begin, instants, subplots }) => {
      const stages = subplots.flatMap(({ stage }) => stage ?? []);
      const plain: Omit<Scenario, "events"> = { manifests: given, podStartup, settle: "1s" };
      const start = own ? plain : stages.reduce((scenario, { arrange }) => arrange?.(scenario) ?? scenario, plain);
      const [first = [], ...later] = interleaved(instants, subplots);
      const before = stages.flatMap(({ prologue }) => prologue ?? []);
      const story = stages.find((stage) => stage.opening)?.opening ?? begin;
      if (rolloutsAmong(start.manifests).length > 1)
        return { ...start, events: eventsOfSeveral(start.manifests, [...before, story], [first, ...later]) };
      const events = eventsOf(storedManifests(host, start.manifests), [[...before, story, ...first], ...later]);
      return { ...start, events: host ? hostedEvents(host, events) : events };
    });
  return withCustomEvents(withAnswers(scenarios, constraints.answers ?? {}, faults), constraints);
}

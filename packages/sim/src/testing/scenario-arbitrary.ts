import type { KubeObject, Rollout } from "@rollstate/core";
import fc from "fast-check";
import { checkWholeNumber } from "../scenario/options.ts";
import { API_FAULTS, type Scenario, type ScenarioEvent } from "../scenario/scenario.ts";
import { nextImage } from "../scenario/story.ts";
import { items, labels, text } from "../view/fields.ts";
import { wantedImage } from "../view/template.ts";
import { rolloutAmong } from "../view/view.ts";
import { manifestsArbitrary, replicas, sometimes, weighted } from "./rollout-arbitrary.ts";

/** What events can be about, in some manifests. */
interface Cast {
  readonly rollout: Rollout;
  /** Three revisions' images: the next, the one after, and the first. */
  readonly images: readonly string[];
  readonly manifests: readonly KubeObject[];
  readonly metrics: readonly string[];
  /** The kinds that the controller watches and writes. The busiest come up most. */
  readonly kinds: readonly string[];
}

function castOf(manifests: readonly KubeObject[]): Cast {
  const rollout = rolloutAmong(manifests);
  if (!rollout) throw new Error("there is no Rollout among the manifests");
  const first = wantedImage({ rollout, objects: manifests });
  const words = JSON.stringify(rollout.spec);
  const made = { smi: "TrafficSplit", experiment: "Experiment", templateName: "AnalysisRun" };
  return {
    rollout,
    images: [nextImage(first), nextImage(nextImage(first)), first],
    manifests,
    metrics: manifests.flatMap((each) =>
      items(each, "spec", "metrics").flatMap((metric) => text(metric, "name") ?? []),
    ),
    kinds: [
      "ReplicaSet",
      "ReplicaSet",
      ...new Set(manifests.map(({ kind }) => kind)),
      ...Object.entries(made).flatMap(([word, kind]) => (words.includes(`"${word}"`) ? kind : [])),
    ],
  };
}

/** Events are drawn before the manifests are known, so that each shrinks by itself. */
type Move = (cast: Cast) => readonly ScenarioEvent[];

function move<T>(arbitrary: fc.Arbitrary<T>, make: (value: T, cast: Cast) => ScenarioEvent | ScenarioEvent[]) {
  return arbitrary.map(
    (value): Move =>
      (cast) =>
        [make(value, cast)].flat(),
  );
}

const fixed = (...events: ScenarioEvent[]) => move(fc.constantFrom(...events), (event) => event);
const index = fc.nat(59);
const pick = <T>(list: readonly T[], position: number): T => list[position % list.length] as T;
const shortWhile = fc.constantFrom("5s", "1s", "20s", "45s");
const named = ({ kind, metadata }: KubeObject) => ({ kind, name: metadata.name });

function editSpec({ rollout }: Cast, spec: object): ScenarioEvent {
  return { patch: { ...named(rollout), merge: { spec } } };
}

/** Drops the first step, or repeats the last. */
function editSteps(drop: boolean, cast: Cast): ScenarioEvent[] {
  const steps = cast.rollout.spec.strategy?.canary?.steps ?? [];
  const edited = drop ? steps.slice(1) : [...steps, ...steps.slice(-1)];
  return steps.length > 0 ? [editSpec(cast, { strategy: { canary: { steps: edited } } })] : [];
}

function breakSpec(duration: string, cast: Cast): ScenarioEvent[] {
  const { progressDeadlineSeconds = null } = cast.rollout.spec;
  return [
    editSpec(cast, { progressDeadlineSeconds: -1 }),
    { wait: duration },
    editSpec(cast, { progressDeadlineSeconds }),
  ];
}

function editConfig(value: string, { manifests }: Cast): ScenarioEvent[] {
  const config = manifests.find(({ kind }) => kind === "ConfigMap");
  const [key = "key"] = Object.keys(labels(config, "data") ?? {});
  return config ? [{ patch: { ...named(config), merge: { data: { [key]: value } } } }] : [];
}

/** Goes back and forth between two revisions, faster than their delays run out. */
function changeOfMind(turns: readonly [number, string][], { images }: Cast): ScenarioEvent[] {
  const start = turns[0]?.[0] ?? 0;
  return turns.flatMap(([, wait], turn) => [{ deploy: pick(images, start + (turn % 2)) }, { wait }]);
}

/** How the story begins: on a cluster that is still starting, at rest, or with an earlier update behind it. */
const opening = weighted(
  [7, move(fc.constant(0), (_, { images }) => [{ wait: "rest" }, { deploy: pick(images, 0) }])],
  [1, move(fc.constant(0), (_, { images }) => ({ deploy: pick(images, 0) }))],
  [
    2,
    move(fc.tuple(fc.constantFrom(2, 1), fc.constantFrom("rest", "12s")), ([next, wait], { images }) => [
      { wait: "rest" },
      { deploy: pick(images, 0) },
      { wait: "0s" },
      { promote: "full" },
      { wait },
      { deploy: pick(images, next) },
    ]),
  ],
);

const people = weighted(
  [8, fixed({ promote: true })],
  [6, move(index, (position, { images }) => ({ deploy: pick(images, position) }))],
  [2, move(fc.array(fc.tuple(index, fc.constantFrom("1s", "12s")), { minLength: 2, maxLength: 3 }), changeOfMind)],
  [4, fixed({ abort: true })],
  [4, move(replicas, (scale) => ({ scale }))],
  [2, fixed({ retry: true })],
  [2, fixed({ promote: "full" })],
  [2, fixed({ pause: true }, { pause: false })],
  [2, fixed({ restart: true }, { undo: true })],
  [1, move(fc.boolean(), editSteps)],
  [1, move(shortWhile, breakSpec)],
  [2, move(fc.constantFrom("b", "a", "c"), editConfig)],
);

const otherWriters = weighted(
  [4, move(index, (position, { manifests }) => ({ revert: named(pick(manifests, position)) }))],
  [2, move(index, (position, { manifests }) => ({ recreate: named(pick(manifests, position)) }))],
  [1, move(index, (position, { images }) => ({ delete: { kind: "ReplicaSet", image: pick(images, position) } }))],
  [
    1,
    fixed(
      { delete: { kind: "AnalysisRun" } },
      { delete: { kind: "Experiment" } },
      { delete: { kind: "TrafficSplit" } },
    ),
  ],
  // As a controller does that has not yet seen pods fail, so only once the steps are done.
  [
    1,
    move(index, (_, { rollout }) => ({ markStable: true, atStep: rollout.spec.strategy?.canary?.steps?.length ?? 0 })),
  ],
);

function onImage<T>(arbitrary: fc.Arbitrary<T>, make: (image: string, value: T) => ScenarioEvent) {
  return move(fc.tuple(index, arbitrary), ([position, value], { images }) => make(pick(images, position), value));
}

const pods = weighted(
  [4, onImage(fc.constantFrom(0, 1, 2, 3, null), (image, max) => ({ ready: { image, max } }))],
  [
    3,
    onImage(fc.record({ count: fc.constantFrom(1, 2, 100), for: shortWhile }), (image, loss) => ({
      losePods: { image, ...loss },
    })),
  ],
  [1, onImage(fc.constantFrom("4s", "20s"), (image, every) => ({ flap: { image, every, times: 3 } }))],
  [1, move(shortWhile, (podStartup) => ({ podStartup }))],
  [3, move(shortWhile, (statusLag) => ({ statusLag }))],
);

const reading = fc.constantFrom<object>(
  { verdict: "Failed" },
  { value: 0.9 },
  { value: 1 },
  { verdict: "Error" },
  { verdict: ["Successful", "Failed"] },
  { value: [] },
  { value: "NaN" },
);
const metrics = move(fc.tuple(index, reading), ([position, script], cast) =>
  cast.metrics.length > 0 ? { metric: { name: pick(cast.metrics, position), ...script } } : [],
);

function onKind<T>(arbitrary: fc.Arbitrary<T>, make: (kind: string, value: T) => ScenarioEvent) {
  return move(fc.tuple(index, arbitrary), ([position, value], { kinds }) => make(pick(kinds, position), value));
}

const machinery = weighted(
  [5, move(fc.constantFrom("0s", "5s", "40s", "15m"), (crash) => ({ crash }))],
  [4, onKind(fc.constantFrom("1s", "4s", "35s"), (kind, by) => ({ lag: { kind, by, for: "1m" } }))],
  [4, onKind(shortWhile, (kind, duration) => ({ stall: { kind, for: duration } }))],
  [5, move(fc.constantFrom(...API_FAULTS), (fail) => ({ fail }))],
  [1, onKind(shortWhile, (kind, duration) => ({ refuse: { kind, for: duration } }))],
  [
    1,
    onImage(fc.constantFrom("20s", "forever"), (image, duration) => ({
      refuse: { kind: "ReplicaSet", image, for: duration },
    })),
  ],
  [1, move(shortWhile, (by) => ({ lateTimers: { by, for: "2m" } }))],
);

export interface ScenarioConstraints {
  /** One Rollout and its objects, or an arbitrary of them. Default: `manifestsArbitrary()`. */
  readonly manifests?: readonly KubeObject[] | fc.Arbitrary<readonly KubeObject[]>;
  /** Whether anything goes wrong, besides what people do. Default: true. */
  readonly faults?: boolean;
  /** The most instants at which events happen. Default: 8. */
  readonly instantsMax?: number;
}

/** By its shape, as a user's fast-check may be another copy than ours. */
export function isArbitrary(
  manifests: ScenarioConstraints["manifests"],
): manifests is fc.Arbitrary<readonly KubeObject[]> {
  return typeof manifests === "object" && "generate" in manifests;
}

/** An update of a Rollout, disturbed by people and by faults, also between two writes of one pass. */
export function scenarioArbitrary(constraints: ScenarioConstraints = {}): fc.Arbitrary<Scenario> {
  const { manifests = manifestsArbitrary(), faults = true, instantsMax = 8 } = constraints;
  checkWholeNumber("instantsMax", instantsMax, 1);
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
  const instant = fc.tuple(fc.array(timed, { minLength: 1, maxLength: 3 }), wait);
  return fc
    .record({
      given: isArbitrary(manifests) ? manifests : fc.constant(manifests),
      podStartup: fc.constantFrom("0s", "2s", "10s"),
      begin: opening,
      instants: fc.array(instant, { minLength: 1, maxLength: instantsMax, size: "max" }),
    })
    .map(({ given, podStartup, begin, instants }) => {
      const cast = castOf(given);
      const events = instants.map(([moves, duration], position): ScenarioEvent[] => [
        ...(position === 0 ? begin(cast) : []),
        ...moves.flatMap((make) => make(cast)),
        ...(duration ? [{ wait: duration }] : []),
      ]);
      return { manifests: given, podStartup, settle: "1s", events };
    });
}

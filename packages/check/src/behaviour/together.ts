// Plays a party of Rollouts in one world. Only what goes wrong there, and not for the Rollout alone, is put down to sharing.

import type { KubeObject, Plugins, Reconciler, Rollout } from "@rollstate/core";
import { claimsOn, keyOf, namespaceOf, refOf } from "@rollstate/core/internal";
import { type Run, type Scenario, type ScenarioEvent, type SimulateOptions, simulate, type View } from "@rollstate/sim";
import { Halted, nextImage, RECONCILES, wantedImage } from "@rollstate/sim/internal";
import type { PolicyCounterexample } from "../findings/finding.ts";
import { withOrderOf } from "./holds.ts";
import { type Job, simulatedRollout, withoutSecrets } from "./job.ts";
import { newestImage } from "./moment.ts";
import { namedBy, type Party, splitRootOf, surroundingsOf } from "./parties.ts";

/** Plain JSON, as a job is. */
export interface Gathering {
  readonly objects: readonly KubeObject[];
  readonly members: readonly { readonly rollout: Rollout; readonly alone: Rollout }[];
  /** See `Surroundings`. */
  readonly disputed?: string;
}

/** What a member suffers or does among the others. */
export interface Clash {
  /** As `namespace/name`. */
  readonly rollout: string;
  readonly message: string;
  readonly counterexample?: PolicyCounterexample;
}

export const labelOf = (rollout: KubeObject): string => `${namespaceOf(rollout)}/${rollout.metadata.name}`;

export function jobOfParty(party: Party, plugins: Plugins, reconciler: Reconciler): Job {
  const { objects, disputed } = surroundingsOf(party);
  const present = party.map(({ rollout }) => keyOf(refOf(rollout.object)));
  const members = party.map((application, index) => {
    const { spec } = application.rollout.object;
    const simulated = simulatedRollout(application.rollout.object, plugins);
    const alone = { ...simulated, spec: { ...simulated.spec, replicas: Math.max(1, spec.replicas ?? 1) } };
    // It would wait for ever for a Rollout that is in another party, or in a circle, which has a rule of its own.
    const named = namedBy(application, reconciler);
    const waits = named.length > 0 && named.every((key) => present.slice(0, index).includes(key));
    return { alone, rollout: waits ? withOrderOf(application.rollout.object, alone) : alone };
  });
  const together = {
    objects: objects.map(withoutSecrets),
    members,
    ...(disputed && { disputed: `${disputed.kind} "${disputed.metadata.name}"` }),
  };
  return { name: party.map(({ name }) => name).join(", "), trials: [], policies: [], together };
}

interface Story {
  readonly title: string;
  /** The labels of those that are aborted once their update is under way. */
  readonly aborted: readonly string[];
}

function storiesOf(rollouts: readonly Rollout[]): Story[] {
  const halves = [0, 1].map((half) => rollouts.filter((_, index) => index % 2 === half));
  const title = "all are updated at once";
  return [
    { title, aborted: [] },
    ...halves.map((half) => ({
      title: `${title}, with an abort of ${half.map(({ metadata }) => metadata.name).join(" and ")}`,
      aborted: half.map(labelOf),
    })),
  ];
}

const imageFor = (rollout: Rollout, objects: readonly KubeObject[]): string =>
  nextImage(wantedImage({ rollout, objects: objects.filter((each) => namespaceOf(each) === namespaceOf(rollout)) }));

function scenarioOf(objects: readonly KubeObject[], rollouts: readonly Rollout[], { aborted }: Story): Scenario {
  const events = rollouts.flatMap((each): ScenarioEvent[] => {
    const [rollout, steps] = [labelOf(each), each.spec.strategy.canary?.steps?.length ?? 0];
    // The last step has the most in place: weights, header routes and all.
    const abort = { abort: true as const, atStep: Math.max(0, steps - 1), rollout };
    return [...(aborted.includes(rollout) ? [abort] : []), { deploy: imageFor(each, objects), rollout }];
  });
  return { manifests: [...objects, ...rollouts], podStartup: "10s", settle: "rest", events: [events] };
}

function invalidityOf({ rollout }: View): string | undefined {
  return rollout.status?.conditions?.find(({ type }) => type === "InvalidSpec")?.message;
}

/** `kind` tells a fault that a Rollout has by itself from another that sharing adds to it. */
type Trouble = Omit<Clash, "rollout"> & { readonly kind: string };

/** What went wrong for one Rollout of a run, if anything did. */
function troubleIn(run: Run, rollout: Rollout, story: Story): Trouble | undefined {
  const entries = [...run.trace, ...run.aftermath];
  const views = entries.map((entry) => entry.view(labelOf(rollout)));
  const refusal = views.map(invalidityOf).findLast(Boolean);
  if (refusal)
    return { kind: "refused", message: `it is refused: ${refusal.replace(/^The Rollout "[^"]*" is invalid: /, "")}` };
  // Its progress deadline runs meanwhile, however long a person lets the other one stand.
  const wait = views.map(({ message }) => /route "[^"]*" of [^;]* is held by [^;]*/.exec(message)?.[0]).find(Boolean);
  if (wait) return { kind: "waits", message: `it has to wait, as ${wait}` };
  const isAbout = (label = labelOf(rollout)): boolean => [rollout.metadata.name, labelOf(rollout)].includes(label);
  const violation = run.violations.find((each) => isAbout(each.rollout));
  if (violation) {
    const { invariant, message, traceLength } = violation;
    const entryCount = traceLength - run.trace.findIndex(({ type }) => type === "event");
    const counterexample = { story: story.title, message, scenario: run.scenario, entryCount };
    return {
      kind: invariant,
      message: `it breaks ${invariant}: ${message}`,
      ...(entryCount > 0 && { counterexample }),
    };
  }
  const last = views.at(-1);
  const isDone = last?.phase === "Healthy" && newestImage(last) === imageFor(rollout, run.scenario.manifests);
  // Another's abort may be meant to hold it up.
  const isStuck = story.aborted.length === 0 && run.violations.length === 0 && !isDone;
  return isStuck ? { kind: "stuck", message: `its update never ends: ${last?.message}` } : undefined;
}

function play(scenario: Scenario, options: SimulateOptions): Run {
  const run = simulate(scenario, options);
  const failure = run.violations.find(({ invariant }) => invariant === RECONCILES);
  if (failure) throw new Halted(failure.invariant, failure.message);
  return run;
}

function clashesOf(
  run: Run,
  { objects, members, disputed }: Gathering,
  story: Story,
  options: SimulateOptions,
): Clash[] {
  return members.flatMap(({ rollout, alone }): Clash[] => {
    const found = troubleIn(run, rollout, story);
    if (!found) return [];
    const { kind, ...trouble } = found;
    // Who holds an object is all that does not depend on what is in it.
    const held = /\S+ "[^"]+" is managed by \S+ "[^"]+"/.exec(trouble.message);
    if (disputed) return held ? [{ rollout: labelOf(rollout), message: `it is refused: ${held[0]}` }] : [];
    const isOwnFault = troubleIn(play(scenarioOf(objects, [alone], story), options), alone, story)?.kind === kind;
    return isOwnFault ? [] : [{ rollout: labelOf(rollout), ...trouble }];
  });
}

/** Two that use one route's name get in each other's way whenever they overlap, even if in this run they did not. */
function routeClashes({ trace, aftermath }: Run): Clash[] {
  const holders = new Map<string, string>();
  const clashes = new Map<string, Clash>();
  for (const object of new Set([...trace, ...aftermath].flatMap((entry) => entry.objects()))) {
    for (const { namespace, rollout: name, routes } of claimsOn(object)) {
      for (const route of routes) {
        const [key, rollout] = [`${keyOf(refOf(object))}\n${route}`, `${namespace}/${name}`];
        const first = holders.get(key) ?? rollout;
        holders.set(key, first);
        const held = `route "${route}" of ${object.kind} "${object.metadata.name}" is held by ${first}`;
        const message = `it has to wait whenever ${held}: give each Rollout's routes their own names`;
        if (first !== rollout) clashes.set(rollout, { rollout, message });
      }
    }
  }
  return [...clashes.values()];
}

/** Each has a TrafficSplit of its own, so no write shows this. It is the mesh that follows only one. */
function splitClashes(rollouts: readonly Rollout[]): Clash[] {
  return rollouts.flatMap((rollout) => {
    const root = splitRootOf(rollout);
    const first = rollouts.find((each) => splitRootOf(each) === root && namespaceOf(each) === namespaceOf(rollout));
    const message = `its TrafficSplit and ${first?.metadata.name}'s both divide the Service "${root}", and a mesh follows only one`;
    return root && first !== rollout ? { rollout: labelOf(rollout), message } : [];
  });
}

/** Those of the first story that has any. Undefined if the API server turns a manifest down, and nothing is played. */
export function clashesIn(gathering: Gathering, options: SimulateOptions): Clash[] | undefined {
  const rollouts = gathering.members.map(({ rollout }) => rollout);
  for (const story of storiesOf(rollouts).slice(0, gathering.disputed ? 1 : undefined)) {
    // Two that undo each other go on for hundreds of writes. Only a fault of one's own is worth playing past.
    for (const bail of [true, false]) {
      const run = play(scenarioOf(gathering.objects, rollouts, story), { ...options, bail });
      if (run.problems.some(({ path }) => path[0] === "manifests")) return undefined;
      const clashes = clashesOf(run, gathering, story, options);
      if (clashes.length > 0) return clashes;
      const latent = gathering.disputed ? [] : routeClashes(run);
      if (latent.length > 0) return latent;
      if (run.violations.length === 0) break;
    }
  }
  return splitClashes(rollouts);
}

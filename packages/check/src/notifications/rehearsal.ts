// Renders a Rollout's notifications in simulated updates, at the moments when they fall due.
import type { KubeObject, ObjectRef, Rollout } from "@rollstate/core";
import { analysisUses, refOf } from "@rollstate/core/internal";
import {
  problemWithDestination,
  type Route,
  readConfiguration,
  rehearse,
  routingOf,
  type Scene,
  tryOut,
} from "@rollstate/notify";
import { type SimulateOptions, type Story, simulateUpdate, type TraceEntry } from "@rollstate/sim";
import { EPOCH_MS } from "@rollstate/sim/internal";
import type { Trial } from "../behaviour/job.ts";

export interface Rehearsing {
  readonly configMap: KubeObject;
  readonly isSelfService: boolean;
}

export interface Unsent {
  /** The annotation that asks for it, or the ConfigMap's `subscriptions`. */
  readonly source: string;
  readonly message: string;
  /** It fell due, and failed. Otherwise no story showed whether it works. */
  readonly isCertain: boolean;
}

/** The triggers of Events that are real, although not every Rollout has them in these stories. */
const OCCASIONAL =
  /^on-(rollout-(paused|resumed|step-completed|aborted)|(analysis-run|experiment)-(created|pending|running|successful|failed|error|inconclusive)|progress-deadline-exceeded|replica-set-create-error|scaling-replica-set|skip-steps|switch-service|traffic-weight-updated)$/;
/** Of each story, for a message that none sends. */
const SAMPLES = 4;

export function sceneOf(entry: TraceEntry, epochMs: number): Scene {
  const isWrite = entry.type === "write" && entry.outcome.kind === "applied";
  return { nowMs: epochMs + entry.atMs, objects: entry.objects, write: isWrite ? entry : undefined };
}

function storiesOf({ failures }: Trial): [title: string, story: Story][] {
  const metric = failures
    .flatMap((event) => ("metric" in event ? event.metric : []))
    .find(({ verdict }) => verdict !== "Successful");
  const bad: [string, Story][] = metric ? [["a bad revision", { failingAnalysis: metric.name }]] : [];
  return [["a plain update", {}], ["an abort", { abortAtStep: 0 }], ...bad];
}

function titleOf({ trigger, service, recipient }: Route): string {
  return `${trigger} to ${service}${recipient && `:${recipient}`}`;
}

/** A subscription is often for many Rollouts, of which some lack what its Event is about. */
function canFallDue({ condition, trigger }: Route, rollout: Rollout): boolean {
  if (condition.when) return true;
  const steps = rollout.spec.strategy.canary?.steps ?? [];
  if (trigger === "on-rollout-step-completed") return steps.length > 0;
  if (trigger.startsWith("on-experiment-")) return steps.some(({ experiment }) => experiment);
  return !trigger.startsWith("on-analysis-run-") || analysisUses(rollout).length > 0;
}

function doubtAbout(route: Route, ref: ObjectRef, samples: readonly Scene[]): string | undefined {
  if (!route.condition.when && !OCCASIONAL.test(route.trigger))
    return `the trigger ${route.trigger} has no \`when\`, and no simulated update has an Event of its name`;
  const error = tryOut(route, ref, samples);
  return error && `no simulated update sends ${titleOf(route)}, and it fails in each state that was tried: ${error}`;
}

export function unsentIn(trial: Trial, rehearsing: readonly Rehearsing[], options: SimulateOptions): Unsent[] {
  const configurations = rehearsing.map(({ configMap, isSelfService }) =>
    readConfiguration(configMap, { isSelfService }),
  );
  const rollout = trial.manifests.at(-1) as Rollout;
  const ref = refOf(rollout);
  // The others have a finding already.
  const routes = routingOf(rollout, configurations).routes.filter((route) => !problemWithDestination(route));
  const [due, samples] = [new Set<string>(), [] as Scene[]];
  const failures = new Map<string, Unsent>();
  const brokenTriggers = storiesOf(trial).map(([title, story]) => {
    const { trace, deployIndex } = simulateUpdate(trial.manifests, story, { ...options, invariants: [] });
    const scenes = trace.map((entry) => sceneOf(entry, EPOCH_MS));
    const { messages, problems } = rehearse(ref, scenes, configurations);
    // A failure in an update says more than one at the Rollout's creation.
    for (const { route, result, scene } of messages.toSorted(
      (a, b) => Number(a.scene < deployIndex) - Number(b.scene < deployIndex),
    )) {
      due.add(route.key);
      if (!("error" in result) || failures.has(route.key) || problemWithDestination(route)) continue;
      const when = scene < deployIndex ? "when the Rollout is created" : `in ${title}`;
      const message = `${titleOf(route)} cannot be sent ${when}: ${result.error}`;
      failures.set(route.key, { source: route.source, message, isCertain: true });
    }
    const stride = Math.ceil((scenes.length - deployIndex) / SAMPLES);
    samples.push(
      ...scenes
        .slice(deployIndex)
        .reverse()
        .filter((_, index) => index % stride === 0),
    );
    return new Map(problems.map(({ key, message }) => [key, message]));
  });
  const unsent = routes.flatMap((route): Unsent[] => {
    if (due.has(route.key) || (OCCASIONAL.test(route.trigger) && !canFallDue(route, rollout))) return [];
    const key = `trigger.${route.trigger}`;
    if (brokenTriggers.every((broken) => broken.has(key)))
      return [
        { source: route.source, message: `${key} fails every time: ${brokenTriggers[0]?.get(key)}`, isCertain: true },
      ];
    const message = doubtAbout(route, ref, samples);
    return message ? [{ source: route.source, message, isCertain: false }] : [];
  });
  return [...failures.values(), ...unsent];
}

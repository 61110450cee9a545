import type { KubeObject, Plugins, Rollout } from "@rollstate/core";
import { isKind, KINDS, type Labels } from "@rollstate/core/internal";
import type { ScenarioEvent } from "@rollstate/sim";
import type { Rehearsing } from "../notifications/rehearsal.ts";
import { rehearsingOf } from "../notifications/subscriptions.ts";
import { productionSelectors } from "../rules/experiments.ts";
import { withStandInPlugins } from "../rules/plugins.ts";
import { hasNewPods } from "../rules/steps.ts";
import { type Subject, settingsAt } from "../rules/subject.ts";
import type { Bypass } from "../rules/traffic/bypasses.ts";
import { failuresOf, withDistinctMetrics } from "./failures.ts";
import { type Hold, holdsOf, withoutHolds } from "./holds.ts";
import type { Gathering } from "./together.ts";

/** A Rollout at one size, ready to be simulated. */
export interface Trial {
  readonly replicas: number;
  readonly manifests: readonly KubeObject[];
  /** Played with the deploy, they make the revision a bad one. Empty when no analysis would notice. */
  readonly failures: readonly ScenarioEvent[];
  /** The steps during which the new revision has no pod, so that nobody can tell whether it is bad. */
  readonly blindSteps: readonly number[];
  /** Without a router, an experiment's pods that meet one of these share the traffic. */
  readonly selectors: readonly Labels[];
  /** The Services through which requests reach the pods around the router. */
  readonly bypasses: readonly Pick<Bypass, "service" | "selector" | "share">[];
  /** Its window and its order, which `manifests` are without. */
  readonly holds: readonly Hold[];
}

/** The simulation of one Rollout, or of a party of them. It is plain JSON, so it can be handed to another thread. */
export interface Job {
  /** The Rollout's. */
  readonly name: string;
  readonly trials: readonly Trial[];
  /** The positions of the policies that apply, among the config's and then the functions. */
  readonly policies: readonly number[];
  /** The ConfigMaps of its notifications, if it has any. */
  readonly rehearsing?: readonly Rehearsing[] | undefined;
  /** Set, in place of trials, for Rollouts that are played together. */
  readonly together?: Gathering;
}

/** Only what is known to be harmless is kept, since annotations and misspelt fields can hold the content too. */
export function withoutSecrets(object: KubeObject): KubeObject {
  if (!isKind(object, KINDS.secret)) return object;
  const { annotations: _, ...metadata } = object.metadata;
  return { apiVersion: object.apiVersion, kind: object.kind, metadata };
}

export function simulatedRollout(written: Rollout, plugins: Plugins): Rollout {
  const rollout = withoutHolds(withStandInPlugins(written, plugins));
  // A Rollout that is paused as written has to be resumed before any update starts.
  const { paused: _, ...spec } = rollout.spec;
  return { ...rollout, spec };
}

export function jobOf(subject: Subject, policies: readonly number[], plugins: Plugins): Job {
  const others = withDistinctMetrics(subject)
    .filter((object) => object !== subject.rollout)
    .map(withoutSecrets);
  const rollout = simulatedRollout(subject.rollout, plugins);
  const selectors = productionSelectors(subject);
  const bypasses = subject.bypasses.flatMap(({ service, selector, share }) =>
    share > 0 ? { service, selector, share } : [],
  );
  const trials = subject.sizes.map((replicas) => {
    const sized = { ...rollout, spec: { ...rollout.spec, replicas } };
    const settings = settingsAt(subject, replicas);
    const blindSteps = [...settings.steps.keys()].filter((index) => !hasNewPods(settings, index));
    const failures = failuresOf(subject, settings);
    return {
      replicas,
      manifests: [...others, sized],
      failures,
      blindSteps,
      selectors,
      bypasses,
      holds: holdsOf(subject.rollout),
    };
  });
  const rehearsing = rehearsingOf(subject);
  return { name: rollout.metadata.name, trials, policies, ...(rehearsing && { rehearsing }) };
}

import type { Problem } from "@rollstate/core";
import { messageOf } from "@rollstate/core/internal";
import { branchOf, Halted, RECONCILES } from "@rollstate/sim/internal";
import type { PolicyCounterexample } from "../findings/finding.ts";
import { type Unsent, unsentIn } from "../notifications/rehearsal.ts";
import type { AssessOptions } from "../options.ts";
import { policiesOf } from "../policies/limits.ts";
import type { WorstFigures } from "./figures.ts";
import type { Job } from "./job.ts";
import { newestImage } from "./moment.ts";
import { searchTrial } from "./search.ts";
import { simulatorOptions } from "./simulator.ts";
import { tellStories } from "./stories.ts";
import { Tally } from "./tally.ts";
import { type Clash, clashesIn } from "./together.ts";

/** Plain data, like the job that it answers. */
export type Assessment =
  | {
      readonly kind: "assessed";
      readonly figures: WorstFigures;
      /** One for each of the job's policies. */
      readonly counterexamples: readonly (PolicyCounterexample | undefined)[];
      /** The positions among those of the policies over time whose condition applied in no story. */
      readonly idle?: readonly number[];
      /** How many the explorer searched. */
      readonly states: number;
      /** Why the search proves less than was asked. */
      readonly unfinished: string | undefined;
      readonly unsent?: readonly Unsent[];
    }
  | { readonly kind: "played-together"; readonly clashes: readonly Clash[] }
  /** The simulated API server turned manifests down. */
  | { readonly kind: "refused"; readonly problems: readonly Problem[] }
  /** A pass or a plugin failed, so the simulation says nothing about the manifests. */
  | { readonly kind: "reconcile-failed"; readonly message: string }
  | { readonly kind: "failed"; readonly message: string };

const STATES_MAX = 200_000;
const AT_ONCE = "0s";
/** The others test the controller more than the manifest. */
const DISTURBANCES = ["abort", "newer-revision"] as const;

function simulateJob(job: Job, options: AssessOptions): Assessment {
  const { config = {}, plugins, exhaustive = false, onProgress } = options;
  const { maxStates = STATES_MAX, maxDisturbances, disturbances = DISTURBANCES } = config.exhaustive ?? {};
  const all = policiesOf(options);
  const tally = new Tally(job.policies.flatMap((index) => all[index] ?? []));
  const simulation = simulatorOptions(plugins);
  let firstImage = "";
  for (const trial of job.trials) {
    // Where pods miss a deadline that aborts, no story gets far enough to break a limit. Quicker pods would.
    for (const podStartup of [config.podStartup ?? "10s", AT_ONCE]) {
      const { branch, problems } = branchOf({ manifests: trial.manifests, podStartup }, simulation);
      if (problems.length > 0) return { kind: "refused", problems };
      const { phase, message } = branch.view;
      if (phase !== "Healthy")
        return { kind: "failed", message: `its first revision does not become healthy: ${message}` };
      firstImage = newestImage(branch.view) ?? "";
      const end = tellStories({ trial, tally, podStartup, everyWrite: exhaustive }, branch);
      if (!end.aborted) break;
      // The steps after the abort were never played, so the figures would flatter.
      if (podStartup === AT_ONCE) return { kind: "failed", message: `even a good revision is aborted: ${end.message}` };
    }
  }
  const exploring = { ...simulation, statesMax: maxStates, disturbancesMax: maxDisturbances, onProgress };
  const searches = (exhaustive ? job.trials : []).map((trial) =>
    searchTrial({ trial, tally, firstImage, disturbances, options: exploring }),
  );
  const [smallest] = job.trials;
  return {
    kind: "assessed",
    figures: tally.figures,
    counterexamples: tally.policies.map((policy) => tally.breaches.get(policy)),
    idle: tally.policies.flatMap((policy, index) => (policy.overTime && !tally.judged.has(policy) ? index : [])),
    states: searches.reduce((sum, { states }) => sum + states, 0),
    unfinished: searches.find(({ unfinished }) => unfinished)?.unfinished,
    ...(job.rehearsing && smallest && { unsent: unsentIn(smallest, job.rehearsing, simulation) }),
  };
}

/** Simulates one job of a plan, with the plan's options. A policy or plugin that throws fails this job alone. */
export function assess(job: Job, options: AssessOptions = {}): Assessment {
  try {
    if (!job.together) return simulateJob(job, options);
    const clashes = clashesIn(job.together, simulatorOptions(options.plugins));
    // Its own Rollout's job says what is wrong with the manifest.
    return clashes ? { kind: "played-together", clashes } : { kind: "refused", problems: [] };
  } catch (error) {
    const inPass = error instanceof Halted && error.invariant === RECONCILES;
    return { kind: inPass ? "reconcile-failed" : "failed", message: messageOf(error) };
  }
}

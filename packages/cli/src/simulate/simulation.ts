import type { Diagnostic } from "@rollstate/check";
import { diagnoseRefusal, manifestsBeside, type Play, type ResolvedApplication } from "@rollstate/check/internal";
import {
  type Run,
  type Scenario,
  type SimulateOptions,
  type Story,
  simulate,
  simulateUpdate,
  type TraceEntry,
  type UpdateFigures,
  type View,
  type Violation,
  viewOf,
} from "@rollstate/sim";
import { RECONCILES } from "@rollstate/sim/internal";
import { type Excerpt, excerptOf } from "../timeline/rows.ts";
import type { Notification } from "./notifications.ts";

/** One Rollout's run, in the form that every output format starts from. */
export interface Simulation extends Excerpt {
  readonly application: ResolvedApplication;
  readonly run: Run;
  readonly last: View;
  /** Absent for a scenario, which need not be one update. */
  readonly figures?: UpdateFigures;
  readonly notes: readonly string[];
  /** Only with Argo's notification ConfigMap among the manifests. */
  readonly notifications?: readonly Notification[];
}

/** A run in which the simulated API server turned a manifest or an event down is bad input, and is not shown. */
export type Outcome = Simulation | { readonly refusals: readonly Diagnostic[] };

function lastView({ checkpoints, violations, trace }: Run, { routers }: SimulateOptions, rollout?: string): View {
  // With the Rollout deleted, no checkpoint has one to look from.
  const end = trace.at(-1)?.view(rollout);
  if (end && (end.deleted || end.others?.length)) return end;
  // A user's router that failed in the run would fail again here.
  const failed = violations.some(({ invariant }) => invariant === RECONCILES);
  return viewOf(checkpoints.at(-1)?.objects ?? [], failed ? [] : routers);
}

/** What followed the last checkpoint is shown only as far as it leads up to a violation. */
function entriesOf({ trace, aftermath, violations }: Run): TraceEntry[] {
  return [...trace, ...aftermath].slice(0, Math.max(trace.length, ...violations.map(({ traceLength }) => traceLength)));
}

const labelOf = ({ namespace, name }: ResolvedApplication): string => `${namespace}/${name}`;

/** One Rollout's part in a run: its own violations, and those that are nobody's or of a Rollout that is not `shown`. */
function partOf(run: Run, own: ResolvedApplication, shown: readonly ResolvedApplication[]): Run {
  const isOthers = (label: string | undefined): boolean =>
    shown.some((each) => each !== own && (label === each.name || label === labelOf(each)));
  const named = ({ rollout, message, ...rest }: Violation): Violation => ({
    ...rest,
    message: rollout === undefined || [own.name, labelOf(own)].includes(rollout) ? message : `${rollout}: ${message}`,
  });
  return { ...run, violations: run.violations.filter(({ rollout }) => !isOthers(rollout)).map(named) };
}

/** The `company` is there first and stays at rest, so that a Rollout which it would refuse or hold up shows that. */
export function tellStory(
  application: ResolvedApplication,
  company: readonly ResolvedApplication[],
  story: Story,
  options: SimulateOptions,
): Outcome {
  const rollout = company.length > 0 ? labelOf(application) : undefined;
  const { objects, absent } = manifestsBeside(application, company);
  const run = simulateUpdate(objects, { ...story, rollout }, options);
  const others = company.flatMap((each) => [each.rollout, ...each.references]);
  const refusals = run.problems.map((problem) =>
    diagnoseRefusal(application, problem.path[0] === "manifests" ? problem : { ...problem, path: [] }, objects, others),
  );
  if (refusals.length > 0) return { refusals };
  const { figures } = run;
  const beside = `it was played beside ${company.map(({ name }) => name).join(", ")}, at rest`;
  const without = `it was played without its wait for ${absent.join(", ")}, which could not be played beside it`;
  const notes = [...(rollout ? [beside] : []), ...(absent.length > 0 ? [without] : []), ...run.notes];
  return {
    application,
    run: partOf(run, application, []),
    ...excerptOf(entriesOf(run).slice(run.deployIndex)),
    rollout,
    last: lastView(run, options, rollout),
    figures,
    notes,
  };
}

/** Plays each scenario once, however many Rollouts take part in it. */
export function scenarioPlayer(
  plays: readonly Play[],
  podStartup: string | undefined,
  options: SimulateOptions,
): (play: Play) => Outcome {
  let last: { readonly scenario: Scenario; readonly run: Run } | undefined;
  return ({ application, scenario, diagnose }) => {
    const isNew = last?.scenario !== scenario;
    const whole = last && !isNew ? last.run : simulate({ ...scenario, ...(podStartup && { podStartup }) }, options);
    last = { scenario, run: whole };
    if (whole.problems.length > 0) return { refusals: isNew ? whole.problems.map(diagnose) : [] };
    const run = partOf(
      whole,
      application,
      plays.flatMap((each) => (each.scenario === scenario ? each.application : [])),
    );
    const rollout = whole.trace.at(-1)?.view().others?.length ? labelOf(application) : undefined;
    const excerpt = { entries: entriesOf(run), startMs: 0, rollout };
    return { application, run, ...excerpt, last: lastView(run, options, rollout), notes: run.notes };
  };
}

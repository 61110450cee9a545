// Gates that an AnalysisRun or an Experiment opens. Each is named here, in status, before anything creates it.
import { match } from "ts-pattern";
import { type AnalysisRun, runStall, runVerdict } from "../../analysis/index.ts";
import { find } from "../../cluster/snapshot.ts";
import { wasContestedSince } from "../../controller/recent-writes.ts";
import { buildExperiment, experimentStall, experimentState, experimentVerdict } from "../../experiment/index.ts";
import type { Experiment } from "../../resources/experiment.ts";
import { isOwnedBy, KINDS, type Kind, namespaceOf, refTo } from "../../resources/kinds.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import { formatProblems } from "../../resources/problem.ts";
import { clip } from "../../support/size.ts";
import { parseTime } from "../../support/time.ts";
import { analysisUseAt, phaseToRecord, RUN_PURPOSES, type RunPurpose } from "../observe/runs.ts";
import type { View } from "../observe/view.ts";
import type { Attempt, PauseReason } from "./attempt.ts";
import { type ClosedGate, DONE, type Gate, isClosed, uncontestedGate, type Verdict } from "./gate.ts";

interface Naming {
  readonly kind: Kind;
  /** What follows `<rollout>-<hash>-<revision>`. */
  readonly suffix: string;
  /** Between that and the count, for a second try. */
  readonly separator: "." | "-";
}

const PURPOSE_TITLES = {
  Step: "Step-based analysis",
  Background: "Background analysis",
  PrePromotion: "Blue/green pre-promotion analysis",
  PostPromotion: "Blue/green post-promotion analysis",
} as const;

function lookUp<T extends KubeObject>({ snapshot, rollout }: View, kind: Kind, name: string): T | undefined {
  return find<T>(snapshot, refTo(kind, namespaceOf(rollout), name));
}

/** The recorded name, unless it was made for another step or has turned out to be a stranger's. */
function usableName(view: View, { kind, suffix }: Naming, name: string | undefined): string | undefined {
  if (name === undefined) return undefined;
  const forThisGate = new RegExp(`^-[^-]+-\\d+${suffix}([.-]\\d+)?$`).test(
    name.slice(view.rollout.metadata.name.length),
  );
  const holder = lookUp(view, kind, name);
  return forThisGate && (!holder || isOwnedBy(holder, view.rollout)) ? name : undefined;
}

/** A name that nothing has, so that no earlier attempt's result can be taken for this one's. */
function freshName(view: View, { kind, suffix, separator }: Naming, after: string | undefined): string {
  const base = `${view.rollout.metadata.name}-${view.newest.hash}-${view.newestNumber}${suffix}`;
  const lastCount = after?.startsWith(base) ? Number(after.slice(base.length + 1)) : Number.NaN;
  for (let count = Number.isSafeInteger(lastCount) ? lastCount + 1 : 0; ; count++) {
    const name = count === 0 ? base : `${base}${separator}${count}`;
    if (!lookUp(view, kind, name)) return name;
  }
}

/** As in Argo, a person's promote passes a step's analysis, and starts any other run again. */
function undecided(pause: PauseReason, outcome: string, promotePasses: boolean): Gate {
  const message = `${outcome}: promote to ${promotePasses ? "pass the step" : "run it again"}, or abort`;
  return { state: "paused", pause, wait: { on: "person", message } };
}

function failed(title: string, message: string): Gate {
  return { state: "failed", cause: `${title} phase error/failed${message && `: ${message}`}` };
}

/** Nothing announces a run's silence, so a gate looks again when that would begin. */
function unfinishedRun({ snapshot }: View, name: string, run: AnalysisRun | undefined): Gate {
  const { cause, fromMs } = runStall(snapshot, name, run);
  if (cause) return { state: "analysing", stalled: true, wait: { on: "analysis", message: cause } };
  const until = fromMs === undefined ? undefined : new Date(Math.ceil(fromMs)).toISOString();
  return { state: "analysing", wait: { on: "analysis", message: `AnalysisRun ${name} is running`, until } };
}

/**
 * A run that passes while another writer keeps putting our writes back may not have measured the new revision at all.
 * It is left to run, as it may still fail, but its pass waits for the contest to end, and counts only if it began after it.
 */
function doubtAbout(view: View, passed: KubeObject | false | undefined): ClosedGate | "spoilt" | undefined {
  if (!passed) return undefined;
  const gate = uncontestedGate(view);
  if (isClosed(gate)) return gate;
  return wasContestedSince(view.snapshot, parseTime(passed.metadata.creationTimestamp) ?? Infinity)
    ? "spoilt"
    : undefined;
}

export function analysisGate(view: View, attempt: Attempt, purpose: RunPurpose): Verdict {
  if (!analysisUseAt(view.rollout, purpose, attempt.stepIndex)) return { gate: DONE, attempt };
  const suffix = { Step: `-${attempt.stepIndex}`, Background: "", PrePromotion: "-pre", PostPromotion: "-post" }[
    purpose
  ];
  const naming: Naming = { kind: KINDS.analysisRun, suffix, separator: "." };
  const recorded = attempt.runs[purpose];
  const usable = usableName(view, naming, recorded?.name);
  const earlier = usable === undefined ? undefined : lookUp<AnalysisRun>(view, naming.kind, usable);
  const isNews = purpose !== "Background" && recorded?.status !== "Successful";
  const doubt = doubtAbout(view, isNews && earlier && runVerdict(earlier).kind === "passed" && earlier);
  if (doubt && doubt !== "spoilt") return { gate: doubt, attempt };
  const triedAgain = doubt || (attempt.resumed && recorded?.status === "Inconclusive");
  const kept = triedAgain ? undefined : usable;
  if (kept === undefined && view.externalPause) {
    return {
      gate: { state: "analysing", wait: view.externalPause },
      attempt: { ...attempt, runs: { ...attempt.runs, [purpose]: undefined } },
    };
  }

  const name = kept ?? freshName(view, naming, recorded?.name);
  const run = kept === undefined ? undefined : earlier;
  // A run that passed may since have been cleaned away.
  if (!run && kept && recorded?.status === "Successful") return { gate: DONE, attempt };
  const { kind, message } = run ? runVerdict(run) : ({ kind: "running", message: "" } as const);
  const gate = match<typeof kind, Gate>(kind)
    .with("running", () => unfinishedRun(view, name, run))
    .with("passed", () => DONE)
    .with("failed", () => failed(PURPOSE_TITLES[purpose], message))
    .with("inconclusive", "cancelled", () =>
      undecided("InconclusiveAnalysisRun", `AnalysisRun ${name} was ${kind}`, purpose === "Step"),
    )
    .exhaustive();
  const status = (run && phaseToRecord(run)) ?? "Pending";
  const runs = { ...attempt.runs, [purpose]: { name, status, message: clip(message) || undefined } };
  return { gate, attempt: { ...attempt, runs } };
}

function unfinishedExperiment({ snapshot }: View, name: string, experiment: Experiment | undefined): Gate {
  const cause = experimentStall(snapshot, name, experiment);
  if (cause) return { state: "experimenting", stalled: true, wait: { on: "experiment", message: cause } };
  const details = experiment ? experimentState(snapshot, experiment).waitingFor.map(({ message }) => message) : [];
  const message = [`Experiment ${name} has not finished`, ...details].join("; ");
  return { state: "experimenting", wait: { on: "experiment", message } };
}

/** Undefined until both revisions have a ReplicaSet to copy. */
export function stepExperiment(
  view: View,
  stepIndex: number,
  name: string,
): ReturnType<typeof buildExperiment> | undefined {
  const { rollout, settings, newestNumber: revision } = view;
  const step = settings.steps[stepIndex]?.experiment;
  const [stable, canary] = [view.stable.replicaSet, view.newest.replicaSet];
  return step && stable && canary && buildExperiment({ rollout, name, revision, step, stable, canary });
}

/**
 * A run that status names may fail while an earlier gate has closed again, as when pods die. That still ends the
 * update.
 */
export function failedRunCause(view: View, attempt: Attempt): string | undefined {
  if (attempt.skipsGates) return undefined;
  const gates = RUN_PURPOSES.flatMap((purpose) =>
    attempt.runs[purpose] ? analysisGate(view, attempt, purpose).gate : [],
  );
  const experiment = view.runs.experiments.find(({ metadata }) => metadata.name === attempt.experiment);
  if (experiment && experimentVerdict(experiment).kind === "failed") gates.push(experimentGate(view, attempt).gate);
  return gates.find((gate) => gate.state === "failed")?.cause;
}

export function experimentGate(view: View, attempt: Attempt): Verdict {
  const naming: Naming = { kind: KINDS.experiment, suffix: `-${attempt.stepIndex}`, separator: "-" };
  const usable = usableName(view, naming, attempt.experiment);
  const earlier = usable === undefined ? undefined : lookUp<Experiment>(view, naming.kind, usable);
  const outcome = earlier && experimentVerdict(earlier).kind;
  const doubt = doubtAbout(view, outcome === "passed" && earlier);
  if (doubt && doubt !== "spoilt") return { gate: doubt, attempt };
  const triedAgain = doubt || (attempt.resumed && (outcome === "inconclusive" || outcome === "terminated"));
  const kept = triedAgain ? undefined : usable;
  if (kept === undefined && view.externalPause) {
    return {
      gate: { state: "experimenting", wait: view.externalPause },
      attempt: { ...attempt, experiment: undefined },
    };
  }

  const name = kept ?? freshName(view, naming, attempt.experiment);
  const experiment = kept === undefined ? undefined : earlier;
  const built = experiment ? undefined : stepExperiment(view, attempt.stepIndex, name);
  if (built && "problems" in built) {
    return {
      gate: { state: "failed", cause: `Experiment ${name} cannot be made: ${formatProblems(built.problems)}` },
      attempt,
    };
  }
  const { kind, message } = experiment ? experimentVerdict(experiment) : ({ kind: "unfinished", message: "" } as const);
  const gate = match<typeof kind, Gate>(kind)
    .with("unfinished", () => unfinishedExperiment(view, name, experiment))
    .with("passed", () => DONE)
    .with("failed", () => failed("Experiment analysis", message))
    .with("inconclusive", "terminated", () =>
      undecided("InconclusiveExperiment", `Experiment ${name} was ${kind}`, false),
    )
    .exhaustive();
  return { gate, attempt: { ...attempt, experiment: name } };
}

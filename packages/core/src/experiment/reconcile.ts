import { match } from "ts-pattern";
import { type Action, isWrite } from "../actions/action.ts";
import { deferRefused, lapsedRefusalTimers } from "../actions/refused.ts";
import type { ClusterSnapshot } from "../cluster/snapshot.ts";
import { contestTimers, isBackingOff } from "../controller/recent-writes.ts";
import type { KubeObject } from "../resources/kubernetes.ts";
import type { Problem } from "../resources/problem.ts";
import { compareText } from "../support/json.ts";
import { assess } from "./assess.ts";
import { classify, type ExperimentState } from "./classify.ts";
import { observe } from "./observe.ts";
import { provide } from "./provide.ts";
import { updateStatus } from "./status.ts";
import { leftoversOf, tearDown } from "./teardown.ts";

function examine(snapshot: ClusterSnapshot, experiment: KubeObject, malformed: readonly Problem[] = []) {
  const view = observe(snapshot, experiment, malformed);
  const assessment = assess(view);
  const runNames = assessment.analyses.map(({ status }) => status.analysisRun);
  const leftovers = leftoversOf(view, runNames);
  return { view, assessment, leftovers, state: classify(view, assessment, leftovers) };
}

/** Where an Experiment stands, and what it waits for. */
export function experimentState(snapshot: ClusterSnapshot, experiment: KubeObject): ExperimentState {
  return examine(snapshot, experiment).state;
}

/**
 * One pass over an Experiment. Each write rests only on what was observed, never on an earlier write of the same
 * pass: a run is created once status is seen to name it, and nothing is torn down until a final phase is seen.
 * That is what lets a refused write go last.
 */
export function reconcileExperiment(
  snapshot: ClusterSnapshot,
  experiment: KubeObject,
  malformed: readonly Problem[] = [],
): readonly Action[] {
  if (experiment.metadata.deletionTimestamp) return [];
  const { view, assessment, leftovers, state } = examine(snapshot, experiment, malformed);
  const run = () => [...provide(view, assessment), ...tearDown(view, leftovers)];
  const work = match(state.kind)
    .with("invalid", "finished", () => [])
    .with("waiting-for-name", "starting", "running", run)
    .with("concluding", () => (assessment.outcome ? [] : run()))
    .with("tearing-down", () => tearDown(view, leftovers))
    .exhaustive();
  const writes = [
    ...updateStatus(view, assessment, state),
    ...work.filter((action) => isWrite(action) && !isBackingOff(snapshot, action)),
  ];
  const wakes = [
    ...work.filter((action) => action.type === "WakeAt"),
    ...contestTimers(snapshot),
    ...(writes.length === 0 ? lapsedRefusalTimers(snapshot) : []),
  ].sort((a, b) => compareText(a.at, b.at));
  return deferRefused([...writes, ...wakes.slice(0, 1)], snapshot.feedback.refusals);
}

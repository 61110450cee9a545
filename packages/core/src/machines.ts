// Every state machine's transitions, from one pass to the next. States are derived from the cluster and never stored, so
// these tables drive nothing. They are the specification: the diagrams in docs/states.md are drawn from them,
// and a test holds simulated runs to them, in both directions.
import type { ExperimentState } from "./experiment/index.ts";
import type { DeadlineState, RolloutState, StepState, SwitchState } from "./rollout/explanation.ts";

/** `none` is before and after the thing exists. `any` is each of the machine's other states. */
type Transition<State> = readonly [from: State | "none" | "any", to: State | "none" | "any", cause: string];

/** A pass that fails has no state to tell, and the next one that works carries on from the cluster. */
const rollout: readonly Transition<Exclude<RolloutState, "failed">>[] = [
  ["none", "steady", "first deploy"],
  ["none", "updating", "created paused, or again in mid-update"],
  ["none", "promoting", "created again over its ReplicaSets, with no gate"],
  ["steady", "updating", "new template"],
  ["steady", "promoting", "new template with no gate, or traffic strays"],
  ["steady", "aborted", "the first gate fails at once"],
  ["updating", "promoting", "gates passed"],
  ["updating", "steady", "back to stable's template"],
  ["updating", "aborting", "abort"],
  ["updating", "aborted", "abort, with nothing to take back"],
  ["promoting", "steady", "stable, with all the traffic"],
  ["promoting", "updating", "new template"],
  ["promoting", "aborting", "abort"],
  ["promoting", "aborted", "abort, with nothing to take back"],
  ["aborting", "aborted", "traffic is back"],
  ["aborting", "updating", "retry, or new template"],
  ["aborting", "promoting", "full promotion"],
  ["aborting", "steady", "back to stable's template"],
  ["aborted", "updating", "retry, or new template"],
  ["aborted", "promoting", "full promotion"],
  ["aborted", "steady", "back to stable's template"],
  ["aborted", "aborting", "traffic strays"],
  ["none", "invalid", "created wrong"],
  ["any", "invalid", "bad edit"],
  ["invalid", "any", "repair"],
];

/** One canary step in one attempt. A step that holds several things goes through each of them in turn. */
const step: readonly Transition<StepState>[] = [
  ["none", "scaling", "setWeight, setCanaryScale"],
  ["none", "shifting-traffic", "a weight or route whose pods are there"],
  ["none", "paused", "pause"],
  ["none", "analysing", "analysis"],
  ["none", "experimenting", "experiment"],
  ["none", "running-plugin", "plugin"],
  ["none", "done", "nothing to wait for, but frozen"],
  ["scaling", "shifting-traffic", "pods ready"],
  ["scaling", "paused", "pods ready, and the step also pauses"],
  ["shifting-traffic", "paused", "traffic moved, and the step also pauses"],
  ["shifting-traffic", "scaling", "pod lost"],
  ["paused", "scaling", "pod lost"],
  ["analysing", "paused", "inconclusive"],
  ["experimenting", "paused", "inconclusive"],
  ["paused", "experimenting", "run again"],
  ["any", "done", "passed, or promoted"],
  ["done", "scaling", "pod lost while frozen"],
];

const experiment: readonly Transition<ExperimentState["kind"]>[] = [
  ["none", "starting", "created"],
  ["none", "waiting-for-name", "a predecessor has its Service"],
  ["none", "concluding", "terminated at once"],
  ["waiting-for-name", "starting", "name is free"],
  ["waiting-for-name", "concluding", "terminated"],
  ["starting", "running", "pods ready"],
  ["starting", "concluding", "terminated, or deadline"],
  ["running", "starting", "pod lost"],
  ["running", "concluding", "duration over, verdict, or terminated"],
  ["concluding", "tearing-down", "outcome written"],
  ["concluding", "finished", "nothing was made"],
  ["tearing-down", "finished", "pods and Services gone"],
  ["none", "invalid", "created wrong"],
  ["any", "invalid", "bad edit"],
  ["invalid", "any", "repair"],
];

/** One Service or subset. */
const selectorSwitch: readonly Transition<SwitchState>[] = [
  ["none", "any", "first named"],
  ["in-place", "waiting-for-pods", "another revision is wanted"],
  ["in-place", "ready-to-switch", "a ready one is wanted"],
  ["waiting-for-pods", "ready-to-switch", "pods ready"],
  ["waiting-for-pods", "in-place", "no longer wanted"],
  ["ready-to-switch", "in-place", "written"],
  ["ready-to-switch", "waiting-for-pods", "pods lost first"],
];

/** One ReplicaSet on its way out. */
const deadline: readonly Transition<DeadlineState>[] = [
  ["none", "any", "no longer needed"],
  ["still-serving", "draining", "traffic left"],
  ["still-serving", "due", "traffic left, and no delay"],
  ["still-serving", "retired", "shrank with its traffic"],
  ["draining", "still-serving", "traffic came back"],
  ["draining", "due", "delay over"],
  ["draining", "retired", "scaled to 0 replicas"],
  ["due", "retired", "scaled down"],
  ["retired", "due", "another writer scaled it up"],
  ["any", "none", "needed again"],
];

export const MACHINES = { rollout, step, experiment, switch: selectorSwitch, deadline } as const;

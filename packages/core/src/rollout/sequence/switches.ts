// A selector's move to another revision, as states that follow one another.
import type { ActionEvent } from "../../actions/action.ts";
import { editObject } from "../../actions/edit.ts";
import { ANNOTATIONS, LABELS } from "../../resources/keys.ts";
import { podsWait } from "../classify/gate.ts";
import { fateOf } from "../decide/target.ts";
import type { SwitchState } from "../explanation.ts";
import type { Revision } from "../observe/revisions.ts";
import type { Selector, Traffic } from "../observe/traffic.ts";
import type { Plan } from "./plan.ts";
import { addRouterEdits } from "./routes.ts";
import { mayShiftTo, type Situation } from "./safety.ts";

function switched(traffic: Traffic, { name }: Selector, { hash }: Revision): Traffic {
  return {
    ...traffic,
    selectors: traffic.selectors.map((other) => (other.name === name ? { ...other, hash } : other)),
  };
}

/** A selector that was never pinned, or is not now, may be serving a Deployment's pods, so it waits for a whole ReplicaSet. */
function podsNeeded({ view, target }: Situation, selector: Selector, revision: Revision): number {
  const { settings, workload } = view;
  if (selector.movesFirst || settings.replicas === 0) return 0;
  const wasPinned = selector.service?.metadata.annotations?.[ANNOTATIONS.managedBy] !== undefined;
  const workloadRuns = workload?.spec !== undefined && workload.spec.replicas !== 0;
  const servesOnlyOurs = selector.hash !== undefined || (wasPinned && !workloadRuns);
  return servesOnlyOurs ? 1 : Math.max(1, fateOf(target, revision).size);
}

export function switchState(situation: Situation, selector: Selector): SwitchState {
  const revision = situation.target.selects(selector);
  if (selector.hash === revision.hash) return "in-place";
  const safe =
    revision.ready >= podsNeeded(situation, selector, revision) &&
    mayShiftTo(situation, switched(situation.traffic, selector, revision));
  return safe ? "ready-to-switch" : "waiting-for-pods";
}

function switchService(
  plan: Plan,
  { name, service, hash: from }: Selector,
  { hash }: Revision,
  reason: string,
): boolean {
  const owner = plan.view.rollout.metadata.name;
  if (!service || (from === hash && service.metadata.annotations?.[ANNOTATIONS.managedBy] === owner)) return false;
  const message = `Switched selector for service '${name}' from '${from ?? ""}' to '${hash}'`;
  const events: ActionEvent[] = from === hash ? [] : [{ type: "Normal", reason: "SwitchService", message }];
  const edits = editObject(service, (draft) => {
    draft.metadata.annotations ??= {};
    draft.metadata.annotations[ANNOTATIONS.managedBy] = owner;
    draft.spec ??= {};
    draft.spec.selector ??= {};
    draft.spec.selector[LABELS.podTemplateHash] = hash;
  });
  return edits.every((edit) => plan.add({ type: "SwitchService", reason, ...edit, events }));
}

function switchSubset(
  plan: Plan,
  { router: observed, side, hash: from }: Selector,
  { hash }: Revision,
  reason: string,
): boolean {
  if (!observed?.routes.subsets || from === hash) return false;
  const hashOn = (wanted: Selector["side"]): string | undefined =>
    wanted === side
      ? hash
      : plan.traffic.selectors.find((other) => other.router === observed && other.side === wanted)?.hash;
  const edits =
    observed.router.setSubsets?.(observed.context, { stable: hashOn("stable"), canary: hashOn("canary") }) ?? [];
  return addRouterEdits(plan, observed, edits, { type: "SwitchSubsets", reason });
}

export function switchAll(plan: Plan, selectors: readonly Selector[]): void {
  for (const selector of selectors) {
    const revision = plan.target.selects(selector);
    if (switchState(plan, selector) === "waiting-for-pods") {
      const { message } = podsWait(revision, Math.max(revision.ready + 1, fateOf(plan.target, revision).size));
      plan.wait({ on: "pods", message: `${selector.name} cannot move yet: ${message}` });
      continue;
    }
    const reason = `${selector.name} should select ReplicaSet ${revision.name}`;
    const done = (selector.service ? switchService : switchSubset)(plan, selector, revision, reason);
    if (done) plan.traffic = switched(plan.traffic, selector, revision);
  }
}

export function switchAheadOfPods(plan: Plan): void {
  switchAll(
    plan,
    plan.traffic.selectors.filter(({ movesFirst }) => movesFirst),
  );
}

export function switchSelectors(plan: Plan): void {
  switchAll(
    plan,
    plan.traffic.selectors.filter(({ movesFirst }) => !movesFirst),
  );
}

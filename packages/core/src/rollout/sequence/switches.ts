// The writes that move a Service or subset to another revision.

import type { ActionEvent } from "../../actions/action.ts";
import { editObject } from "../../actions/edit.ts";
import { ANNOTATIONS, LABELS } from "../../resources/keys.ts";
import type { Side } from "../../routers/index.ts";
import { named, type SelectorTarget } from "../decide/desired-state.ts";
import type { SwitchState } from "../explanation.ts";
import { missedLabel } from "../observe/reach.ts";
import { podsWait, type Revision } from "../observe/revisions.ts";
import type { Selector, Traffic } from "../observe/traffic.ts";
import { selectedHash, subsetName } from "../observe/traffic.ts";
import type { Plan } from "./plan.ts";
import { addRouterEdits } from "./routes.ts";
import { mayShiftTo, readyOf } from "./safety.ts";

function switched(traffic: Traffic, name: string, hash: string | undefined): Traffic {
  return { ...traffic, selectors: traffic.selectors.map((one) => (one.name === name ? { ...one, hash } : one)) };
}

function revisionNamed({ revisions }: Plan, name: string | undefined): Revision | undefined {
  return name === undefined ? undefined : named(revisions, name);
}

/** Why a selector has to stay although the pods may be ready for it. */
function obstacleTo(plan: Plan, selector: Selector, revision: Revision | undefined): string | undefined {
  const label = revision && missedLabel(selector, revision);
  if (label) return `the pods of ReplicaSet ${revision.name} lack the label ${label}`;
  if (selector.hash === undefined && plan.lacksRecord) return "the strategy has yet to be recorded on a ReplicaSet";
  return selector.former && plan.editsPodTemplate ? "the labels of a ReplicaSet's pods are being changed" : undefined;
}

export function switchState(plan: Plan, { name, revision: wanted, minReady }: SelectorTarget): SwitchState {
  const [selector, revision] = [named(plan.traffic.selectors, name), revisionNamed(plan, wanted)];
  const [hash, ready] = [revision?.hash, revision ? readyOf(plan, revision) : 0];
  if (selector.hash === hash) return "in-place";
  if (obstacleTo(plan, selector, revision)) return "waiting-for-pods";
  // A selector that loses its hash loses no pod.
  const safe = ready >= minReady && (hash === undefined || mayShiftTo(plan, switched(plan.traffic, name, hash)));
  return safe ? "ready-to-switch" : "waiting-for-pods";
}

function switchService(
  plan: Plan,
  { name, service, hash: from }: Selector,
  hash: string | undefined,
  reason: string,
): boolean {
  const owner = hash === undefined ? undefined : plan.rolloutName;
  if (!service || (from === hash && service.metadata.annotations?.[ANNOTATIONS.managedBy] === owner)) return false;
  const message = `Switched selector for service '${name}' from '${from ?? ""}' to '${hash ?? ""}'`;
  const events: ActionEvent[] = from === hash ? [] : [{ type: "Normal", reason: "SwitchService", message }];
  const edits = editObject(service, (draft) => {
    if (hash === undefined) {
      delete draft.metadata.annotations?.[ANNOTATIONS.managedBy];
      delete draft.spec?.selector?.[LABELS.podTemplateHash];
      return;
    }
    draft.metadata.annotations ??= {};
    draft.metadata.annotations[ANNOTATIONS.managedBy] = plan.rolloutName;
    draft.spec ??= {};
    draft.spec.selector ??= {};
    draft.spec.selector[LABELS.podTemplateHash] = hash;
  });
  return edits.every((edit) => plan.add({ type: "SwitchService", reason, ...edit, events }));
}

function switchSubset(
  plan: Plan,
  { router, side, hash: from }: Selector,
  hash: string | undefined,
  reason: string,
): boolean {
  if (!router || from === hash) return false;
  const hashOn = (wanted: Side): string | undefined =>
    wanted === side ? hash : selectedHash(plan.traffic, subsetName(router, wanted));
  const edits = router.router.setSubsets?.(router.context, { stable: hashOn("stable"), canary: hashOn("canary") });
  // A router has no edit for a subset that is gone, and nothing may count on that one having moved.
  return !!edits?.length && addRouterEdits(plan, router, edits, { type: "SwitchSubsets", reason });
}

function waitForPods(plan: Plan, selector: Selector, revision: Revision | undefined): void {
  if (!revision) return;
  const message =
    obstacleTo(plan, selector, revision) ??
    podsWait(revision, Math.max(revision.ready + 1, plan.targetOf(revision).replicas)).message;
  plan.wait({ on: "pods", message: `${selector.name} cannot move yet: ${message}` });
}

function select(plan: Plan, selector: Selector, revision: Revision | undefined): void {
  const reason = `${selector.name} should select ${revision ? `ReplicaSet ${revision.name}` : "the pods of any workload"}`;
  const written = (selector.service ? switchService : switchSubset)(plan, selector, revision?.hash, reason);
  if (!written) return;
  plan.traffic = switched(plan.traffic, selector.name, revision?.hash);
  if (revision && selector.side === "stable" && selector.hash === undefined) plan.pinsStableService = true;
}

const ACT_ON: Record<SwitchState, typeof select> = {
  "waiting-for-pods": waitForPods,
  "ready-to-switch": select,
  // A Service that is in place may still lack the annotation that marks it as ours.
  "in-place": select,
};

export function switchAll(plan: Plan, isDue: (target: SelectorTarget) => boolean): void {
  for (const target of plan.desired.selectors.filter(isDue)) {
    const state = switchState(plan, target);
    if (!plan.switches.has(target.name)) plan.switches.set(target.name, state);
    ACT_ON[state](plan, named(plan.traffic.selectors, target.name), revisionNamed(plan, target.revision));
  }
}

export const switchAheadOfPods = (plan: Plan): void => switchAll(plan, ({ beforePods }) => beforePods);
export const switchSelectors = (plan: Plan): void => switchAll(plan, ({ beforePods }) => !beforePods);

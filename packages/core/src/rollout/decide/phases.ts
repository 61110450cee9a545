// What each phase asks of stable, of the candidate and of the traffic.

import { match } from "ts-pattern";
import { previewSize } from "../classify/blue-green.ts";
import type { Phase } from "../classify/phase.ts";
import { maxUnreadyOf } from "../classify/step-target.ts";
import type { Revision } from "../observe/revisions.ts";
import type { Selector } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";
import { canaryTarget, frozenReplicas, frozenShare } from "./canary.ts";
import type { DesiredState } from "./desired-state.ts";

export interface PhaseTarget extends Partial<Pick<DesiredState, "canaryWeight" | "arms" | "managedRoutes">> {
  readonly stableSize: number;
  readonly candidateSize?: number;
  /** The pods of the newest revision that `replicaProgressThreshold` does not wait for. */
  readonly maxUnready?: number;
  /** Whether `setCanaryScale` chose the candidate's size, so that it need not match its traffic. */
  readonly sizeIsChosen?: boolean;
  readonly heldAt?: string;
  selects(selector: Selector): Revision;
}

function allOnNewest({ newest, settings }: View, size: number): PhaseTarget {
  return { stableSize: size, maxUnready: maxUnreadyOf(settings, size, newest.ready), selects: () => newest };
}

/** A person who pauses may still want a preview. Out of order or hours, even that gets no more pods than it has. */
function blueGreenTarget(view: View, { active, held }: Phase & { active: Revision }, asked: number): PhaseTarget {
  const { newest, settings } = view;
  const size = held ? Math.min(asked, frozenReplicas(view)) : asked;
  const isPreviewed = ({ hash }: Selector): boolean => !held || size > 0 || hash === newest.hash;
  return {
    stableSize: settings.replicas,
    candidateSize: active === newest ? Math.max(settings.replicas, size) : size,
    heldAt: held && frozenShare(view),
    selects: (selector) => (selector.side === "canary" && isPreviewed(selector) ? newest : active),
  };
}

/**
 * An abort asks for all the pods and all the traffic on stable at once, also under `dynamicStableScale`. What makes
 * that gradual is `sequence/safety.ts`: with 10 replicas at weight 80, stable has 2 pods and is grown to 10. When 5 are
 * ready it takes their share, weight 50, and the rejected revision may shrink from 8 pods to 5.
 */
function abortTarget({ newest, stable, settings }: View): PhaseTarget {
  // A preview Service has no users, and lets people look at what failed. A canary Service may have, so it goes back.
  const keepsPreview = settings.strategy === "blue-green";
  return {
    stableSize: settings.replicas,
    selects: ({ side }) => (side === "canary" && keepsPreview ? newest : stable),
  };
}

export function phaseTarget(view: View, phase: Phase): PhaseTarget {
  const { replicas } = view.settings;
  return match(phase)
    .with({ state: "steady" }, { state: "promoting", substate: "promoted" }, () => allOnNewest(view, replicas))
    .with({ state: "updating", substate: "unstarted" }, () => allOnNewest(view, 0))
    .with({ state: "updating", substate: "steps" }, () => canaryTarget(view, phase))
    .with({ state: "promoting", substate: "full-weight" }, () => canaryTarget(view, phase))
    .with({ state: "updating", substate: "preview" }, (preview) => blueGreenTarget(view, preview, previewSize(view)))
    .with({ state: "promoting", substate: "cutover" }, (cutover) => blueGreenTarget(view, cutover, replicas))
    .with({ state: "aborting" }, { state: "aborted" }, () => abortTarget(view))
    .exhaustive();
}

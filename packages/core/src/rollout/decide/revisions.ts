// What each role means for a revision's size.

import { ANNOTATIONS } from "../../resources/keys.ts";
import { isBehindStable, scaleDownOf, wasBehindStable } from "../classify/scale-down.ts";
import type { Role } from "../explanation.ts";
import { annotationOf, isFormerStable, precedesLastStable, type Revision } from "../observe/revisions.ts";
import {
  getsWeight,
  hasWeightOffStable,
  loadOn,
  replacedSides,
  sideSelects,
  stableSideSelects,
} from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";
import type { RevisionTarget } from "./desired-state.ts";
import type { PhaseTarget } from "./phases.ts";

type Roles = ReadonlyMap<Revision, Role>;

/** One sick pod must not block an abort. Under `dynamicStableScale` missing pods are no accident, so none is tolerated. */
function maxMissingOnReturn(view: View): number {
  const { stable, settings, traffic, revisions } = view;
  // With one revision there is nothing to come back from.
  if (settings.canary.dynamicStableScale || revisions.length === 1) return 0;
  const tolerated = Math.max(1, settings.maxUnavailable);
  // An earlier strategy may have left stable small, which is no accident either.
  const regrowing = traffic.handovers.some(({ routes }) => routes.some(hasWeightOffStable));
  if (regrowing && stable.ready + tolerated < settings.replicas) return 0;
  // Only if the stable Service already selects stable, or stable is nearly full (blue-green, an unpinned Service, or
  // one that an edit has swapped with the canary's).
  const unpinned = traffic.selectors.some(({ side, hash }) => side === "stable" && hash === undefined);
  const crossed = view.status.abort === true && stableSideSelects(traffic, view.newest.hash);
  const nearlyFull =
    (unpinned || crossed || settings.strategy === "blue-green") && stable.ready + tolerated >= settings.replicas;
  if (!nearlyFull && !sideSelects(traffic, "stable", stable.hash)) return 0;
  // While a former stable or a Deployment still serves, traffic is moving forward to a new stable, which must have
  // every pod.
  const selected = traffic.selectors.map(({ hash }) => hash);
  // A Service that is being replaced may reach any revision too.
  const reachesAll = unpinned || loadOn(traffic, undefined) > 0 || replacedSides(traffic).length > 0;
  const serves = ({ ready, hash }: Revision): boolean =>
    (reachesAll && ready > 0) || (selected.includes(hash) && loadOn(traffic, hash) > 0);
  const isTakingOver =
    (traffic.workloadPods !== undefined && getsWeight(traffic, undefined)) ||
    revisions.some((other) => serves(other) && (isFormerStable(view, other) || precedesLastStable(view, other)));
  return isTakingOver ? 0 : tolerated;
}

/** The old revisions that are kept warm for a rollback. A superseded canary is no use to one. */
function withDelay(view: View, roles: Roles): Revision[] {
  const { settings, revisions, nowMs } = view;
  const keepsSuperseded = (old: Revision): boolean =>
    settings.strategy === "blue-green" ||
    old.deadlineMs !== undefined ||
    precedesLastStable(view, old) ||
    isBehindStable(view, old) ||
    wasBehindStable(old);
  // One whose time is up must not use up the limit.
  const isOver = ({ deadlineMs = Infinity }: Revision): number => Number(deadlineMs <= nowMs);
  return revisions
    .filter((old) => old.size > 0)
    .filter((old) => roles.get(old) === "former-stable" || (roles.get(old) === "superseded" && keepsSuperseded(old)))
    .sort((a, b) => isOver(a) - isOver(b) || b.number - a.number)
    .slice(0, settings.scaleDownRevisionLimit);
}

/** A blue-green revision that could take all the traffic must stay able to, so it follows the replica count. */
function warmSize({ settings }: View, revision: Revision): number {
  const wasFull = String(revision.size) === annotationOf(revision, ANNOTATIONS.desiredReplicas);
  return (settings.strategy === "blue-green" && wasFull) || settings.replicas === 0 ? settings.replicas : revision.size;
}

export function revisionTargets(view: View, roles: Roles, wanted: PhaseTarget, readyMin: number): RevisionTarget[] {
  const { settings, newest, stable } = view;
  const { stableSize, candidateSize = 0, maxUnready = 0, sizeIsChosen } = wanted;
  const delayed = withDelay(view, roles);
  const stableIsShort = (roles.get(newest) === "stable" ? newest : stable).ready < readyMin;
  // With a delay a revision keeps its size until that is over. With none it shrinks as its traffic does.
  const leaving = (revision: Revision, delayMs: number): Pick<RevisionTarget, "replicas" | "scaleDown"> => {
    const scaleDown = scaleDownOf(view, revision, delayMs, stableIsShort);
    const warm = scaleDown.state === "draining" || (scaleDown.state === "still-serving" && delayMs > 0);
    return { replicas: warm ? warmSize(view, revision) : 0, scaleDown };
  };
  const sizeOf = (revision: Revision, role: Role): ReturnType<typeof leaving> => {
    switch (role) {
      case "stable":
        return { replicas: stableSize };
      case "candidate":
        return { replicas: candidateSize };
      case "active":
        return { replicas: settings.replicas };
      case "rejected":
        return leaving(revision, settings.abortDelayMs);
      case "former-stable":
      case "superseded":
        return leaving(revision, delayed.includes(revision) ? settings.scaleDownDelayMs : 0);
    }
  };
  return [...roles].map(([revision, role]) => {
    const { replicas, scaleDown } = sizeOf(revision, role);
    const maxMissing = revision !== newest ? 0 : sizeIsChosen ? settings.replicas : maxUnready;
    const onReturn = revision === stable ? maxMissingOnReturn(view) : 0;
    return { name: revision.name, role, replicas, scaleDown, maxMissing, maxMissingOnReturn: onReturn };
  });
}

// The canary and an experiment's arms get the traffic that the present step asks for.

import type { KubeObject } from "@rollstate/core";
import { LABELS } from "@rollstate/core/internal";
import { findObject } from "../../cluster/cluster.ts";
import { sumOf } from "../../cluster/maps.ts";
import { runsPods } from "../../cluster/pods.ts";
import { field, text } from "../../view/fields.ts";
import type { UnnamedSplit } from "../../view/split.ts";
import type { Entry, Revision, Split, View } from "../../view/view.ts";
import { endsOutage, goneWaysBack, onlyPinsShare } from "../handover.ts";
import { beginsAttempt } from "../history.ts";
import type { Breach, WriteEvidence } from "../invariant.ts";
import {
  blueGreenOf,
  canaryOf,
  EPSILON,
  enoughOf,
  idlePingPong,
  percent,
  stableOf,
  stepsOf,
  totalWeight,
} from "../terms.ts";
import {
  cutOffServices,
  isFull,
  isHalted,
  isStableCutOff,
  misses,
  routedSizesAt,
  servicesOf,
  skipsGates,
  updatingTo,
  weightAt,
} from "./asked.ts";

export function shareIn({ entries }: Split, { name }: Revision): number {
  return sumOf(entries, ({ pinned, workloads, share }) => (pinned && workloads.includes(name) ? share : 0));
}

/** Other people's destinations keep their weight, so the Rollout may have less than the whole to give. */
function leastBesideOthers(view: View, { entries }: Split, asked: number): number {
  const isOurs = (name: string): boolean => view.revisions.some((revision) => revision.name === name);
  return asked * (sumOf(entries, ({ workloads, share }) => (workloads.some(isOurs) ? share : 0)) || 1);
}

function shareBreach(view: View, revision: Revision, weight: number, splits: readonly Split[]): Breach {
  const asked = weight / totalWeight(view);
  // Traffic that a revision already has stays there while stable lacks the pods to take it back.
  const most = (stableOf(view)?.ready ?? 0) < view.replicas * (1 - asked) || isStableCutOff(view) ? 1 : asked;
  for (const split of splits) {
    const share = shareIn(split, revision);
    if (share <= most + EPSILON && share >= leastBesideOthers(view, split, asked) - EPSILON) continue;
    return `${split.name} sends ${percent(share)} to ${revision.name}, and the step asks for ${percent(asked)}`;
  }
  return undefined;
}

function canaryShareBreach(view: View, canary: Revision, step: number): Breach {
  if (!canaryOf(view)?.trafficRouting) return undefined;
  const weight = routedSizesAt(view, step).canary === 0 ? 0 : weightAt(view, step);
  return shareBreach(view, canary, weight, view.splits);
}

/** A weight step is passed only once the routers have its weight. A person's promote is not a write of the controller's. */
function passedBreach({ before, after }: WriteEvidence, canary: Revision): Breach {
  for (let index = before.step ?? 0; index < (after.step ?? 0); index++) {
    const { setWeight, pause } = stepsOf(before)[index] ?? {};
    // A canary that is to have no pods is not waited for, and promoting a pause passes all that its step holds.
    if (setWeight === undefined || pause || routedSizesAt(before, index).canary === 0) continue;
    const breach = canaryShareBreach(before, canary, index);
    if (breach) return `step ${index} was passed although ${breach}`;
  }
  return undefined;
}

export function weightWriteBreach(context: WriteEvidence): Breach {
  const { before, after, action, history } = context;
  const was = updatingTo(before);
  if (!was || !canaryOf(before) || skipsGates(before) || beginsAttempt(before, after)) return undefined;
  // A former stable that is asked for again may still be behind the stable Service.
  const { warmReturn } = history.attempt;
  // It stays there until stable has all its pods, and the steps do not wait for that.
  const keepsAll = was.pinnedShare > 1 - EPSILON && (stableOf(before)?.ready ?? 0) < before.replicas;
  if (action.type === "UpdateStatus") return !keepsAll && passedBreach(context, was);
  const share = updatingTo(after)?.pinnedShare ?? 0;
  if (share <= was.pinnedShare + EPSILON || warmReturn || onlyPinsShare(context) || endsOutage(context))
    return undefined;
  if (before.rollout.spec.paused) return `${was.name} was given ${percent(share)} while the Rollout is paused`;
  const asked = weightAt(before) / totalWeight(before);
  return share > asked + EPSILON && `${was.name} was given ${percent(share)}, and the step asks for ${percent(asked)}`;
}

function armsBreach(view: View): Breach {
  // A person has gone back to the Deployment, so all the traffic is that one's.
  if (view.replicas === 0 && view.deployment?.size) return undefined;
  const name = view.rollout.status?.canary?.currentExperiment;
  const experiment = findObject(view.objects, "Experiment", name);
  if (text(experiment, "status", "phase") !== "Running" || field(experiment, "spec", "terminate")) return undefined;
  const arms = stepsOf(view)[view.step ?? 0]?.experiment?.templates ?? [];
  if (sumOf(arms, ({ weight = 0 }) => weight) + weightAt(view) > totalWeight(view)) return undefined;
  for (const { name: arm, weight = 0 } of arms) {
    const revision = view.revisions.find((each) => each.name === `${name}-${arm}`);
    if (!revision?.ready) continue;
    // Not every router can carry arms, so one that does is enough.
    const best = view.splits.toSorted((a, b) => shareIn(b, revision) - shareIn(a, revision)).slice(0, 1);
    const breach = shareBreach(view, revision, weight, best);
    if (breach) return breach;
  }
  return undefined;
}

/** Whether a former route that cannot give its weight back keeps the canary Service from moving to the new revision. */
function isBehindFormerRoute(view: View, { hash }: Revision): boolean {
  const isStuck = (split: UnnamedSplit): boolean =>
    goneWaysBack(view, split).length > 0 ||
    (split.entries.length > 1 && split.entries.some(({ ready }) => ready === 0));
  const { present, unnamed } = view.routing;
  const service = servicesOf(view).find(({ metadata }) => metadata.name === present.canaryService);
  if (text(service, "spec", "selector", LABELS.podTemplateHash) === hash) return false;
  return unnamed.some(
    ({ route }) =>
      route.destinations.some(({ name }) => name === present.canaryService) &&
      view.unnamed.some((split) => split.name === route.name && isStuck(split)),
  );
}

/** These Services take no weighted traffic when there is no router, and people reach the revisions through them. */
function servicesBreach(view: View, newest: Revision): Breach {
  const { canaryService, stableService, pingPong } = canaryOf(view) ?? {};
  const wanted = [
    [blueGreenOf(view)?.previewService ?? canaryService, newest],
    [stableService, stableOf(view)],
  ] as const;
  for (const [name, revision] of pingPong ? [] : wanted) {
    const service = revision?.ready ? servicesOf(view).find(({ metadata }) => metadata.name === name) : undefined;
    if (!service || !revision || misses(service, revision)) continue;
    const hash = text(service, "spec", "selector", LABELS.podTemplateHash);
    // One that is not pinned yet may be serving another workload's pods.
    if (hash === revision.hash || (hash === undefined && !isFull(revision))) continue;
    return `Service ${name} does not select ${revision.name}`;
  }
  return undefined;
}

/** Traffic cannot go back to a stable Service that misses stable's pods, and it is not the new revision's to inherit. */
function hasStrandedTraffic(view: View, canary: Revision): boolean {
  const cutOff = cutOffServices(view);
  const isElsewhere = ({ name, pinned, workloads }: Entry): boolean =>
    !cutOff.includes(name) && !(pinned && workloads.includes(canary.name));
  const entries = [...view.splits, ...view.unnamed].flatMap((split) => split.entries);
  return (
    cutOff.length > 0 && (entries.some(isElsewhere) || canary.share > weightAt(view) / totalWeight(view) + EPSILON)
  );
}

/** The new revision, if nothing keeps it from having all that its step asks for. */
export function servingCanary(view: View): Revision | undefined {
  const canary = updatingTo(view);
  if (!canary || isHalted(view) || canary.ready < Math.max(Math.min(1, canary.size), enoughOf(view, canary.size))) {
    return undefined;
  }

  // Nothing is pointed at a canary that is to have no pods, although it may have had to keep some.
  if (canaryOf(view) && canary.size > 0 && routedSizesAt(view).canary === 0) return undefined;
  if (hasStrandedTraffic(view, canary) || isBehindFormerRoute(view, canary)) return undefined;
  return view.revisions.every((each) => each === canary || isFull(each)) ? canary : undefined;
}

/** Whether stable could take all the traffic back, lacking one pod at most, and nothing else has any claim on it. */
function isStableAlone(view: View, stable: Revision, newest: Revision): boolean {
  const { replicas, objects, others, routing, rollout } = view;
  const isRival = (object: KubeObject): boolean =>
    runsPods(object) && object.spec.replicas !== 0 && object !== stable.replicaSet && object !== newest.replicaSet;
  const mayBeShort = canaryOf(view)?.dynamicStableScale || rollout.spec.restartAt;
  const hasCompany = others.length > 0 || routing.wirings.length > 1 || objects.some(isRival);
  return stable.ready >= Math.max(1, replicas - 1) && !mayBeShort && !hasCompany;
}

/** A stable Service or subset with no hash gives the new revision traffic that no step or approval has given it. */
export function openStableBreach(view: View): Breach {
  const [stable, newest] = [stableOf(view), view.revisions.find(({ role }) => role === "new")];
  if (!stable || !newest?.ready || !isStableAlone(view, stable, newest)) return undefined;
  const isOpen = ({ name, pinned, workloads }: Entry): boolean =>
    !pinned && workloads.includes(stable.name) && workloads.includes(newest.name) && name !== idlePingPong(view);
  const isStableSide = ({ name }: Entry): boolean =>
    view.routing.named.some(({ destinations }) =>
      destinations.some((each) => each.name === name && view.routing.present.stableSide.includes(each.id)),
    );
  const open = view.splits.flatMap(({ entries }) => entries).find((entry) => isOpen(entry) && isStableSide(entry));
  return open && `"${open.name}" is left open to ${newest.name}, although ${stable.name} could take its traffic`;
}

export function weightIdleBreach(view: View): Breach {
  const canary = servingCanary(view);
  if (!canary) return undefined;
  const armed = isFull(canary) && canaryOf(view)?.trafficRouting && armsBreach(view);
  return canaryShareBreach(view, canary, view.step ?? 0) || armed || servicesBreach(view, canary);
}

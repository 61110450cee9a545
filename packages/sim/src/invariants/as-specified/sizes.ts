// Each revision has the number of pods that the present step asks for.

import { addressOfObject, findObject } from "../../cluster/cluster.ts";
import { field } from "../../view/fields.ts";
import type { Revision, View } from "../../view/view.ts";
import { owesFormerClients, strandedRoutes } from "../handover.ts";
import { beginsAttempt } from "../history.ts";
import type { Breach, WriteEvidence } from "../invariant.ts";
import {
  blueGreenOf,
  changesOf,
  EPSILON,
  enoughOf,
  isPlainCanary,
  isPromoted,
  maxSurge,
  maxUnavailable,
  stableOf,
  stepsOf,
} from "../terms.ts";
import {
  isFull,
  isHalted,
  isStableCutOff,
  routedSizesAt,
  skipsGates,
  updatingTo,
  vitalCutOff,
  weightAt,
} from "./asked.ts";
import type { IdleContext } from "./idle.ts";

interface Sizes {
  readonly canary: number;
  readonly stable: number;
}

/** Without a router: the sizes whose ratio is nearest to the weight, with at most one pod of surge. There may be a tie. */
function nearestSizes(view: View, step: number): Sizes[] {
  const { replicas } = view;
  const share = weightAt(view, step) / 100;
  if (replicas === 0 || share === 0 || share === 1)
    return [{ canary: share * replicas, stable: (1 - share) * replicas }];
  const canaries = [Math.floor(share * replicas + EPSILON), Math.ceil(share * replicas - EPSILON)];
  const all = (maxSurge(view) > 0 ? [replicas, replicas + 1] : [replicas]).flatMap((total) =>
    canaries.map((canary) => ({ canary, stable: total - canary })),
  );
  const both = all.filter(({ canary, stable }) => canary > 0 && stable > 0);
  const candidates = both.length > 0 ? both : all;
  const error = ({ canary, stable }: Sizes): number => Math.abs(canary / (canary + stable) - share);
  const least = Math.min(...candidates.map(error));
  return candidates.filter((sizes) => error(sizes) <= least + EPSILON);
}

/** Any one of these will do. */
function sizesAt(view: View, step = view.step ?? 0): Sizes[] {
  const { replicas, rollout } = view;
  const blueGreen = blueGreenOf(view);
  if (!blueGreen) return isPlainCanary(view) ? nearestSizes(view, step) : [routedSizesAt(view, step)];
  const full = { canary: replicas, stable: replicas };
  if (rollout.status?.blueGreen?.scaleUpPreviewCheckPoint || replicas === 0) return [full];
  const preview = { ...full, canary: blueGreen.previewReplicaCount ?? replicas };
  // An active Service that selects it before any approval either stays, or is about to go back to stable.
  return updatingTo(view)?.pinnedShare ? [full, preview] : [preview];
}

const fewest = (sizes: readonly Sizes[]): number => Math.min(...sizes.map(({ canary }) => canary));

function passedBreach({ before, after }: WriteEvidence, { ready }: Revision): Breach {
  for (let index = before.step ?? 0; index < (after.step ?? 0); index++) {
    const { setWeight, setCanaryScale, pause } = stepsOf(before)[index] ?? {};
    if ((setWeight === undefined && !setCanaryScale) || pause) continue;
    const needed = enoughOf(before, fewest(sizesAt(before, index)));
    if (ready < needed) return `step ${index} was passed with ${ready} of the ${needed} ready pods that it asks for`;
  }
  return undefined;
}

/** The Deployment that a Rollout takes over from gives up pods only as `scaleDown` says. */
function workloadWriteBreach({ before, after, action }: WriteEvidence): Breach {
  const { name, scaleDown } = before.rollout.spec.workloadRef ?? {};
  if (action.target.kind !== "Deployment" || action.target.name !== name) return undefined;
  const [was = 1, is = 1] = [before, after].map(({ objects }) =>
    field(findObject(objects, "Deployment", name), "spec", "replicas"),
  );
  const early = scaleDown === "onsuccess" ? before.phase !== "Healthy" : scaleDown !== "progressively";
  return Number(is) < Number(was) && early && `Deployment ${name} lost pods under scaleDown: ${scaleDown || "never"}`;
}

export function sizeWriteBreach(context: WriteEvidence): Breach {
  const { before, after, action } = context;
  if (action.target.kind === "Deployment") return workloadWriteBreach(context);
  const [was, is] = [updatingTo(before), updatingTo(after)];
  if (skipsGates(before) || skipsGates(after) || beginsAttempt(before, after)) return undefined;
  if (action.type === "UpdateStatus") return was && passedBreach(context, was);
  // While it has traffic of its own, as a former stable may, it is owed the pods for that.
  const grew = changesOf(before, after).some((each) => each.is === is && is.size > each.was.size);
  if (!is || !grew || is.size <= Math.ceil(is.pinnedShare * after.replicas)) return undefined;
  const most = Math.max(...sizesAt(after).map(({ canary }) => canary));
  return is.size > most && `${is.name} grew to ${is.size} pods, and ${most} are asked for`;
}

/** Without a router, an update that waits for pods has used all the room that its budget gives. */
function unusedRoom(view: View, canary: Revision, stable: Revision): Breach {
  const sizes = sizesAt(view);
  if (canary.size >= fewest(sizes)) return undefined;
  if (view.size < view.replicas + maxSurge(view)) return `it runs ${view.size} pods, and maxSurge has room for more`;
  const spare = isFull(stable) && sizes.every((each) => stable.size > each.stable);
  const unused = spare && view.ready > view.replicas - maxUnavailable(view);
  return unused && `it keeps ${view.ready} pods ready, and maxUnavailable has room to replace more`;
}

/** Only a Deployment that nobody has edited is still the controller's to scale down. */
function workloadIdleBreach({ view, history }: IdleContext): Breach {
  const { name, scaleDown } = view.rollout.spec.workloadRef ?? {};
  if (!scaleDown || scaleDown === "never" || view.phase !== "Healthy" || stableOf(view)?.number !== 1) return undefined;
  const deployment = findObject(view.objects, "Deployment", name);
  const pods = Number(field(deployment, "spec", "replicas") ?? 1);
  // One that was created after the Rollout's pods were, or in place of one that was scaled down, is a person's way back.
  const scaled = deployment && history.written.get(addressOfObject(deployment))?.object;
  const isOriginal =
    (!scaled || scaled.metadata.uid === deployment.metadata.uid) &&
    (deployment?.metadata.creationTimestamp ?? "") <= (stableOf(view)?.replicaSet.metadata.creationTimestamp ?? "");
  const kept = deployment?.metadata.generation === 1 && isOriginal && pods > 0 && pods <= view.ready;
  return kept && `Deployment ${name} keeps its ${pods} pods under scaleDown: ${scaleDown}`;
}

export function sizeIdleBreach(context: IdleContext): Breach {
  const { view } = context;
  const [canary, stable] = [updatingTo(view), stableOf(view)];
  const allReady = view.revisions.every(isFull);
  if (!stable) return undefined;
  if (!canary) {
    const wrong = allReady && (view.aborted || isPromoted(view)) && stable.size !== view.replicas;
    return wrong
      ? `${stable.name} has ${stable.size} pods, and ${view.replicas} are asked for`
      : workloadIdleBreach(context);
  }
  if (isHalted(view)) return undefined;
  if (!allReady) return isPlainCanary(view) && unusedRoom(view, canary, stable);
  // Traffic that cannot move as the step asks needs its pods where it is, and stable stands by for the Service's repair.
  const isKept = (revision: Revision): boolean =>
    isStableCutOff(view) ||
    (revision === canary && vitalCutOff(view).length > 0) ||
    strandedRoutes(view).some(({ entries }) => entries.some(({ workloads }) => workloads.includes(revision.name)));
  const fits = (revision: Revision, asked: number): boolean =>
    revision.size >= asked && revision.size <= Math.max(asked, isKept(revision) ? view.replicas : 0);
  const sizes = sizesAt(view);
  // A route that is being handed over sends all of its traffic to stable.
  const isOwed = owesFormerClients(view) && stable.size === view.replicas;
  const isMet = (each: Sizes): boolean => fits(canary, each.canary) && (isOwed || fits(stable, each.stable));
  if (sizes.some(isMet)) return undefined;
  const asked = sizes.map((each) => `${each.canary} and ${each.stable}`)[0];
  return `the new revision has ${canary.size} pods and stable ${stable.size}, and ${asked} are asked for`;
}

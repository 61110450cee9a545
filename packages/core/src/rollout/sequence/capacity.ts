// The writes to ReplicaSets: making and describing them, adding pods, setting deadlines, and removing pods.
import { type ActionEvent, type PatchOperation, replicaSetTarget, targetOf } from "../../actions/action.ts";
import { adopt, annotationPatch, patchOf } from "../../actions/edit.ts";
import { ANNOTATIONS } from "../../resources/keys.ts";
import { controllerOf } from "../../resources/kinds.ts";
import { formatTime } from "../../support/time.ts";
import { fateOf } from "../decide/target.ts";
import { annotationOf, type Revision } from "../observe/revisions.ts";
import { describe, mayNeedDescribing, newReplicaSet } from "../revision/replica-set.ts";
import { deadlineOf, wantedSize } from "./deadlines.ts";
import type { Plan } from "./plan.ts";
import { sizeCeiling, sizeFloor } from "./safety.ts";

function roleOf({ view, target }: Plan, revision: Revision): string {
  if (revision === target.stable) return "the stable revision";
  if (fateOf(target, revision).kind === "keep")
    return revision === view.current ? "the new revision" : "the active revision";
  return revision === view.current ? "the aborted revision" : "an old revision";
}

function scalingEvent({ view }: Plan, revision: Revision, replicas: number): ActionEvent {
  const number = revision === view.current ? view.currentNumber : revision.number;
  const direction = replicas > revision.size ? "up" : "down";
  const message = `Scaled ${direction} ReplicaSet ${revision.name} (revision ${number}) from ${revision.size} to ${replicas}`;
  return { type: "Normal", reason: "ScalingReplicaSet", message };
}

function scale(plan: Plan, revision: Revision, replicas: number): void {
  const { replicaSet, size } = revision;
  if (!replicaSet || replicas === size) return;
  const wanted = wantedSize(plan.view, plan.target, revision);
  const patch = annotationPatch(replicaSet, {
    [ANNOTATIONS.desiredReplicas]: String(plan.view.settings.replicas),
    [ANNOTATIONS.heldAt]: revision === plan.view.current ? plan.target.heldAt : undefined,
    ...(replicas === 0 && { [ANNOTATIONS.scaleDownDeadline]: undefined }),
  });
  const reason = `${roleOf(plan, revision)} needs ${wanted || "no"} pod${wanted === 1 ? "" : "s"}${replicas === wanted ? "" : `, but can only go to ${replicas} for now`}`;
  const events = [scalingEvent(plan, revision, replicas)];
  if (
    plan.add({ type: "ScaleReplicaSet", reason, ...replicaSetTarget(replicaSet), from: size, replicas, patch, events })
  ) {
    plan.sizes.set(revision, replicas);
  }
}

/** A copy is made before any pod that reads it. */
function copyConfig(plan: Plan): boolean {
  const made = plan.view.config.pending.map(({ object, state }) => {
    const target = targetOf(object);
    if (state === "unmade") {
      return plan.add({
        type: "CreateConfigCopy",
        reason: `the new revision runs on its own copy of this ${object.kind}`,
        target,
        object,
      });
    }
    const patch = patchOf(object, (draft) => adopt(draft, plan.view.rollout));
    plan.add({
      type: "UpdateMetadata",
      reason: "it has no owner and is the copy that the template needs",
      target,
      patch,
    });
    return true;
  });
  return made.every(Boolean);
}

function create(plan: Plan, replicas: number): void {
  const { view, target } = plan;
  const { current, identity, currentNumber } = view;
  if (identity.digest === undefined) return;
  if (identity.predecessor) {
    plan.wait({ on: "object", message: `an earlier ReplicaSet named ${current.name} has yet to be deleted` });
    return;
  }
  const object = newReplicaSet(view, target.stable, replicas);
  const message = `Created ReplicaSet ${current.name} (revision ${currentNumber})`;
  const events: ActionEvent[] = [{ type: "Normal", reason: "NewReplicaSetCreated", message }];
  if (replicas > 0) events.push(scalingEvent(plan, current, replicas));
  const reason = `no ReplicaSet has the template of revision ${currentNumber}`;
  if (plan.add({ type: "CreateReplicaSet", reason, target: targetOf(object), object, events }))
    plan.sizes.set(current, replicas);
}

export function describeReplicaSets(plan: Plan): void {
  const { view, target } = plan;
  for (const revision of view.revisions) {
    const { replicaSet } = revision;
    if (!replicaSet || !mayNeedDescribing(view, target.stable, revision)) continue;
    const edits = patchOf(replicaSet, (draft) => describe(draft, view, target.stable, revision));
    if (edits.length === 0) continue;
    const adopting = !controllerOf(replicaSet);
    // Taking an owner leaves the generation alone, so only the version shows that someone else got there first.
    const { resourceVersion: value } = replicaSet.metadata;
    const stillOrphan: PatchOperation[] =
      adopting && value ? [{ op: "test", path: "/metadata/resourceVersion", value }] : [];
    const reason = adopting
      ? "it has no owner and matches the selector"
      : `it is ${roleOf(plan, revision)}, number ${revision === view.current ? view.currentNumber : revision.number}`;
    plan.add({ type: "UpdateReplicaSet", reason, ...replicaSetTarget(replicaSet), patch: [...stillOrphan, ...edits] });
  }
}

/** Before traffic moves: were it to leave first, a crash could let a stale deadline pass for a fresh one. */
export function withdrawDeadlines(plan: Plan): void {
  const { view, target } = plan;
  for (const revision of view.revisions) {
    if (!revision.replicaSet || annotationOf(revision, ANNOTATIONS.scaleDownDeadline) === undefined) continue;
    const deadline = deadlineOf(view, target, revision);
    if (deadline?.state === "due" || (deadline?.state === "draining" && Number.isFinite(deadline.untilMs))) continue;
    const reason = deadline?.state === "still-serving" ? "traffic reaches it again" : "it is no longer on its way out";
    const patch = annotationPatch(revision.replicaSet, { [ANNOTATIONS.scaleDownDeadline]: undefined });
    plan.add({ type: "ClearScaleDownDeadline", reason, ...replicaSetTarget(revision.replicaSet), patch });
  }
}

/** Stable is offered the room first. */
export function addCapacity(plan: Plan): void {
  const { view, target } = plan;
  const configured = copyConfig(plan);
  for (const revision of new Set([target.stable, view.current, ...target.fates.keys()])) {
    // The others were sized for a cluster without the newest, and might have to shrink again as soon as it is there.
    if (!view.current.replicaSet && plan.sizes.has(view.current)) return;
    if (revision === view.current && !configured) continue;
    const wanted = wantedSize(view, target, revision);
    if (!revision.replicaSet) create(plan, Math.min(wanted, sizeCeiling(plan, revision)));
    else if (wanted > revision.size) scale(plan, revision, Math.min(wanted, sizeCeiling(plan, revision)));
  }
}

export function startDeadlines(plan: Plan): void {
  const { view, target } = plan;
  for (const revision of target.fates.keys()) {
    const deadline = deadlineOf(view, target, revision);
    if (deadline?.state !== "draining" || !Number.isFinite(deadline.untilMs) || !revision.replicaSet) continue;
    const until = formatTime(deadline.untilMs);
    plan.wait({ on: "time", message: `ReplicaSet ${revision.name} is kept warm`, until });
    if (revision.deadlineMs !== undefined) continue;
    const patch = annotationPatch(revision.replicaSet, { [ANNOTATIONS.scaleDownDeadline]: until });
    const reason = `nothing routes to it any more, so it goes at ${until}`;
    plan.add({ type: "SetScaleDownDeadline", reason, ...replicaSetTarget(revision.replicaSet), patch });
  }
}

/** Those on their way out go first, the latest of them first, and stable last. */
export function removeCapacity(plan: Plan): void {
  const { view, target } = plan;
  const rank = (revision: Revision): number =>
    revision === target.stable ? 2 : fateOf(target, revision).kind === "keep" ? 1 : 0;
  const tooLarge = view.revisions.filter(
    (revision) => revision.size > 0 && wantedSize(view, target, revision) < revision.size,
  );
  for (const revision of tooLarge.sort((a, b) => rank(a) - rank(b) || b.number - a.number)) {
    const wanted = wantedSize(view, target, revision);
    const replicas = Math.min(revision.size, Math.max(wanted, sizeFloor(plan, revision)));
    scale(plan, revision, replicas);
    if (replicas > wanted) {
      plan.wait({
        on: "pods",
        message: `ReplicaSet ${revision.name} keeps ${replicas} pods until others can take over`,
      });
    }
  }
}

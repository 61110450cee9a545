// The writes that add and remove pods.

import { type ActionEvent, replicaSetTarget, targetOf } from "../../actions/action.ts";
import { annotationPatch } from "../../actions/edit.ts";
import { ANNOTATIONS } from "../../resources/keys.ts";
import type { Role } from "../explanation.ts";
import type { Revision } from "../observe/revisions.ts";
import { selectedHash } from "../observe/traffic.ts";
import type { Plan } from "./plan.ts";
import { shrunkSize, sizeCeiling, sizeWithinSurge } from "./safety.ts";

/** Stable is the first to be offered room, and the last to give pods up. */
export const ROLES: Record<Role, { title: string; grows: number; shrinks: number }> = {
  stable: { title: "the stable revision", grows: 1, shrinks: 3 },
  candidate: { title: "the new revision", grows: 2, shrinks: 2 },
  active: { title: "the active revision", grows: 4, shrinks: 2 },
  rejected: { title: "the aborted revision", grows: 2, shrinks: 1 },
  "former-stable": { title: "an old revision", grows: 3, shrinks: 1 },
  superseded: { title: "an old revision", grows: 3, shrinks: 1 },
};

/** The newest revision and those with pods or about to have some, by role and then the latest first. */
export function inTurn(plan: Plan, turn: "grows" | "shrinks"): Revision[] {
  const rank = (revision: Revision): number => ROLES[plan.targetOf(revision).role][turn];
  return plan.revisions
    .filter(
      ({ name, size }, index) =>
        size > 0 || plan.desired.revisions[index]?.replicas || name === plan.desired.newest.name,
    )
    .sort((a, b) => rank(a) - rank(b) || b.number - a.number);
}

export function revisionNumber({ desired: { newest } }: Plan, { name, number }: Revision): number {
  return name === newest.name ? newest.number : number;
}

function scalingEvent(plan: Plan, revision: Revision, replicas: number): ActionEvent {
  const { name, size } = revision;
  const subject = `ReplicaSet ${name} (revision ${revisionNumber(plan, revision)})`;
  const message = `Scaled ${replicas > size ? "up" : "down"} ${subject} from ${size} to ${replicas}`;
  return { type: "Normal", reason: "ScalingReplicaSet", message };
}

function scale(plan: Plan, revision: Revision, replicas: number): void {
  const { replicaSet, name, size: from } = revision;
  if (!replicaSet || replicas === from) return;
  const { limits, newest } = plan.desired;
  const { role, replicas: wanted } = plan.targetOf(revision);
  const patch = annotationPatch(replicaSet, {
    [ANNOTATIONS.desiredReplicas]: String(limits.replicas),
    [ANNOTATIONS.heldAt]: name === newest.name ? newest.heldAt : undefined,
    ...(replicas === 0 && { [ANNOTATIONS.scaleDownDeadline]: undefined }),
  });
  const limited = replicas === wanted ? "" : `, but can only go to ${replicas} for now`;
  const reason = `${ROLES[role].title} needs ${wanted || "no"} pod${wanted === 1 ? "" : "s"}${limited}`;
  const events = [scalingEvent(plan, revision, replicas)];
  if (plan.add({ type: "ScaleReplicaSet", reason, ...replicaSetTarget(replicaSet), from, replicas, patch, events }))
    plan.sizes.set(revision, replicas);
}

function create(plan: Plan, revision: Revision, replicas: number): void {
  const { manifest, number } = plan.desired.newest;
  if (!manifest) return;
  const object = { ...manifest, spec: { ...manifest.spec, replicas } };
  const message = `Created ReplicaSet ${revision.name} (revision ${number})`;
  const events: ActionEvent[] = [{ type: "Normal", reason: "NewReplicaSetCreated", message }];
  if (replicas > 0) events.push(scalingEvent(plan, revision, replicas));
  const reason = `no ReplicaSet has the template of revision ${number}`;
  if (plan.add({ type: "CreateReplicaSet", reason, target: targetOf(object), object, events }))
    plan.sizes.set(revision, replicas);
}

/** How far a revision grows in this pass. */
function grownSize(plan: Plan, revision: Revision): number {
  const { name, awaits } = plan.desired.newest;
  if (revision.name !== name || awaits === undefined || selectedHash(plan.traffic, awaits) === revision.hash)
    return Math.min(plan.targetOf(revision).replicas, sizeCeiling(plan, revision));
  plan.wait({ on: "pods", message: `ReplicaSet ${name} gets its pods once ${awaits} is idle and selects it` });
  return revision.size;
}

export function addCapacity(plan: Plan): void {
  const { newest } = plan.desired;
  const copied = newest.configCopies.map((object) => {
    const reason = `the new revision runs on its own copy of this ${object.kind}`;
    return plan.add({ type: "CreateConfigCopy", reason, target: targetOf(object), object });
  });
  for (const revision of inTurn(plan, "grows")) {
    // The others were sized for a cluster without the newest ReplicaSet, and might have to shrink once it is there.
    if (plan.actions.some(({ type }) => type === "CreateReplicaSet")) return;
    // A pod whose ConfigMap or Secret is missing cannot start.
    if (revision.name === newest.name && copied.includes(false)) continue;
    if (!revision.replicaSet) create(plan, revision, grownSize(plan, revision));
    else if (plan.targetOf(revision).replicas > revision.size) scale(plan, revision, grownSize(plan, revision));
  }
}

/** No traffic, wherever it goes, needs more pods of one revision than the Rollout has replicas. */
export function removeSurplus(plan: Plan): void {
  for (const revision of inTurn(plan, "shrinks")) {
    const most = Math.max(plan.targetOf(revision).replicas, plan.desired.limits.replicas);
    if (revision.size > most) scale(plan, revision, most);
  }
}

export function removeCapacity(plan: Plan): void {
  if (plan.pinsStableService) return;
  for (const revision of inTurn(plan, "shrinks")) {
    const wanted = plan.targetOf(revision).replicas;
    if (wanted >= revision.size) continue;
    const replicas = shrunkSize(plan, revision);
    scale(plan, revision, replicas);
    const message = `ReplicaSet ${revision.name} keeps ${replicas} pods until others can take over`;
    if (replicas > wanted) plan.wait({ on: "pods", message });
  }
  for (const revision of inTurn(plan, "shrinks")) scale(plan, revision, sizeWithinSurge(plan, revision));
}

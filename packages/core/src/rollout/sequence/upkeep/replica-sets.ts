// The writes that adopt ReplicaSets and copies of configuration, and keep a ReplicaSet's metadata and template right.

import { type PatchOperation, replicaSetTarget, targetOf } from "../../../actions/action.ts";
import { adopt, patchOf } from "../../../actions/edit.ts";
import { ANNOTATIONS } from "../../../resources/keys.ts";
import { controllerOf } from "../../../resources/kinds.ts";
import { namesWiring } from "../../../routers/record.ts";
import type { Classification } from "../../classify/classify.ts";
import type { Revision } from "../../observe/revisions.ts";
import type { View } from "../../observe/view.ts";
import { describe, mayNeedDescribing } from "../../revision/replica-set.ts";
import { ROLES, revisionNumber } from "../capacity.ts";
import { reasonToWithdraw } from "../deadlines.ts";
import type { Plan } from "../plan.ts";

export function describeReplicaSets(plan: Plan, view: View, { roles }: Classification): void {
  for (const [revision, role] of roles) {
    const { replicaSet } = revision;
    if (!replicaSet || !mayNeedDescribing(view, revision, role)) continue;
    const described = patchOf(replicaSet, (draft) => describe(draft, view, revision, role));
    if (described.length === 0) continue;
    // A pass writes it only once, and an old deadline has to go before the traffic moves.
    const edits = !reasonToWithdraw(plan, revision)
      ? described
      : patchOf(replicaSet, (draft) => {
          describe(draft, view, revision, role);
          delete draft.metadata.annotations?.[ANNOTATIONS.scaleDownDeadline];
        });
    const adopting = !controllerOf(replicaSet);
    // Taking an owner leaves the generation alone, so only the version shows that someone else got there first.
    const { resourceVersion: value } = replicaSet.metadata;
    const stillOrphan: PatchOperation[] =
      adopting && value ? [{ op: "test", path: "/metadata/resourceVersion", value }] : [];
    const reason = adopting
      ? "it has no owner and matches the selector"
      : `it is ${ROLES[role].title}, number ${revisionNumber(plan, revision)}`;
    plan.add({ type: "UpdateReplicaSet", reason, ...replicaSetTarget(replicaSet), patch: [...stillOrphan, ...edits] });
  }
  const holders = [view.stable, view.newest].filter(({ replicaSet }) => replicaSet);
  const isWritten = ({ name }: Revision): boolean =>
    plan.actions.some((action) => action.type === "UpdateReplicaSet" && action.target.name === name);
  plan.lacksRecord =
    holders.length > 0 && !namesWiring(view.record, view.rollout) && !view.traffic.untraced && !holders.some(isWritten);
}

export function adoptConfigCopies(plan: Plan, { config, rollout }: View): void {
  for (const { object } of config.pending.filter(({ state }) => state === "orphaned")) {
    const patch = patchOf(object, (draft) => adopt(draft, rollout));
    const reason = "it has no owner and is the copy that the template needs";
    plan.add({ type: "UpdateMetadata", reason, target: targetOf(object), patch });
  }
}

// The writes that keep a ReplicaSet's scale-down-deadline annotation in line with its scale-down state.
import { match, P } from "ts-pattern";
import { replicaSetTarget } from "../../actions/action.ts";
import { annotationPatch } from "../../actions/edit.ts";
import { ANNOTATIONS } from "../../resources/keys.ts";
import { formatTime } from "../../support/time.ts";
import type { Revision } from "../observe/revisions.ts";
import { annotationOf } from "../observe/revisions.ts";
import { inTurn } from "./capacity.ts";
import type { Plan } from "./plan.ts";

/** Why the deadline that a revision carries has to go, if it does. */
export function reasonToWithdraw(plan: Plan, revision: Revision): string | undefined {
  if (annotationOf(revision, ANNOTATIONS.scaleDownDeadline) === undefined) return undefined;
  return match(plan.targetOf(revision).scaleDown)
    .with({ state: "due" }, { state: "draining", untilMs: P.number }, () => undefined)
    .with({ state: "still-serving" }, () => "traffic reaches it again")
    .with(undefined, { state: "draining" }, { state: "retired" }, () => "it is no longer on its way out")
    .exhaustive();
}

/** Old deadlines are cleared before traffic moves. After a crash, a leftover one would cut the next delay short. */
export function withdrawDeadlines(plan: Plan): void {
  for (const revision of plan.revisions) {
    const reason = reasonToWithdraw(plan, revision);
    if (!reason || !revision.replicaSet) continue;
    const patch = annotationPatch(revision.replicaSet, { [ANNOTATIONS.scaleDownDeadline]: undefined });
    plan.add({ type: "ClearScaleDownDeadline", reason, ...replicaSetTarget(revision.replicaSet), patch });
  }
}

export function startDeadlines(plan: Plan): void {
  for (const revision of inTurn(plan, "shrinks")) {
    const { scaleDown } = plan.targetOf(revision);
    if (scaleDown?.state !== "draining" || scaleDown.untilMs === undefined || !revision.replicaSet) continue;
    const until = formatTime(scaleDown.untilMs);
    plan.wait({ on: "time", message: `ReplicaSet ${revision.name} is kept warm`, until });
    if (revision.deadlineMs !== undefined) continue;
    const patch = annotationPatch(revision.replicaSet, { [ANNOTATIONS.scaleDownDeadline]: until });
    const reason = `nothing routes to it any more, so it goes at ${until}`;
    plan.add({ type: "SetScaleDownDeadline", reason, ...replicaSetTarget(revision.replicaSet), patch });
  }
}

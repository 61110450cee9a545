import type { Condition } from "../../resources/common.ts";
import { type NewCondition, withConditions } from "../../resources/conditions.ts";
import type { RolloutConditionReason, RolloutConditionType } from "../../resources/rollout.ts";
import type { Classification } from "../classify/classify.ts";
import { isAborted, isPromoted } from "../classify/phase.ts";
import { staysRestarting } from "../classify/restart.ts";
import { isHoldCondition, overrideConditions } from "../holds/holds.ts";
import { AFTER } from "../holds/order.ts";
import type { Counts } from "../observe/counts.ts";
import { hasOrphans } from "../observe/revisions.ts";
import type { View } from "../observe/view.ts";
import { CHECK_CONDITIONS } from "../target-groups/questions.ts";
import { refusalMessages } from "./obstacles.ts";
import { isTooSoonForHealthy } from "./status-phase.ts";

type Wanted = NewCondition & { readonly type: RolloutConditionType; readonly reason: RolloutConditionReason };

function recorded({ status }: View, type: string): Condition | undefined {
  return status.conditions?.find((condition) => condition.type === type);
}

/** Why the progress deadline starts anew. */
function restartReason(view: View, { phase }: Classification): RolloutConditionReason {
  const last = recorded(view, "Progressing")?.reason;
  if (phase.attempt.origin === "new") return view.newest.replicaSet ? "FoundNewReplicaSet" : "NewReplicaSetCreated";
  if (phase.attempt.origin === "retry") return "RolloutRetry";
  if (last === "RolloutPaused") return "RolloutResumed";
  return last === "NewReplicaSetAvailable" ? "ReplicaSetNotAvailable" : "ReplicaSetUpdated";
}

function progressing(view: View, classification: Classification, paused: boolean): Wanted | undefined {
  const { phase, clock } = classification;
  const condition = (status: string, reason: RolloutConditionReason, message: string): Wanted => ({
    type: "Progressing",
    status,
    reason,
    message,
  });
  const subject = `ReplicaSet "${view.newest.name}"`;
  if (isAborted(phase)) {
    // The cause is known only in the pass that finds it.
    if (view.status.abortedAt && recorded(view, "Progressing")?.reason === "RolloutAborted") return undefined;
    const cause = phase.cause ? `: ${phase.cause}` : "";
    return condition("False", "RolloutAborted", `Rollout aborted update to revision ${view.newestNumber}${cause}`);
  }
  if (clock.state === "running") return undefined;
  if (clock.state === "expired") return condition("False", "ProgressDeadlineExceeded", clock.message);
  if (clock.state === "restarted") {
    const reason = restartReason(view, classification);
    const status = reason === "RolloutResumed" || reason === "RolloutRetry" ? "Unknown" : "True";
    return { ...condition(status, reason, `${subject} is progressing.`), refresh: true };
  }
  // A pause holds nothing up in a Rollout that is complete.
  const staysComplete = isPromoted(phase) && recorded(view, "Progressing")?.reason === "NewReplicaSetAvailable";
  if ((paused || phase.frozenBy) && !staysComplete) return condition("Unknown", "RolloutPaused", "Rollout is paused");
  if (isPromoted(phase)) return condition("True", "NewReplicaSetAvailable", `${subject} has successfully progressed.`);
  // A reason of its own shows that the clock stood still, even if a person's promote is what moves the step on.
  return condition("True", "RolloutWaiting", `${subject} is waiting for an analysis or experiment.`);
}

/** A condition that is true or false under one reason. Some are left out until they first come true. */
function flag(
  view: View,
  type: RolloutConditionType,
  reason: RolloutConditionReason,
  value: boolean,
  [yes, no]: [string, string],
): Wanted[] {
  const optional = type === "Healthy" || type === "Paused";
  if (!value && optional && !recorded(view, type)) return [];
  return [{ type, status: value ? "True" : "False", reason, message: value ? yes : no }];
}

/** The conditions that are there only while they hold. */
function passing(view: View): NewCondition[] {
  const replicaFailure = [view.newest, ...view.revisions]
    .map(({ replicaSet }) => replicaSet?.status?.conditions?.find(({ type }) => type === "ReplicaFailure"))
    .find(Boolean);
  const refused = refusalMessages(view).join("; ");
  return [
    replicaFailure && {
      type: "ReplicaFailure",
      status: replicaFailure.status,
      reason: replicaFailure.reason ?? "",
      message: replicaFailure.message ?? "",
    },
    refused !== "" && { type: "WriteRefused", status: "True", reason: "WriteRefused", message: refused },
    staysRestarting(view) && {
      type: "Restarting",
      status: "True",
      reason: "Restarting",
      message: "Rollout is restarting",
    },
  ].filter((condition) => typeof condition === "object");
}

export function conditionsOf(view: View, classification: Classification, counts: Counts, paused: boolean): Condition[] {
  const { replicas, strategy } = view.settings;
  const { phase, holds } = classification;
  const promoted = isPromoted(phase);
  const available = counts.availableReplicas >= replicas;
  // Blue-green keeps its old pods warm on purpose, so Argo calls it Healthy beside them.
  const exact = counts.updatedReplicas === replicas && (strategy === "blue-green" || counts.replicas === replicas);
  const healthy =
    promoted &&
    !paused &&
    available &&
    exact &&
    !hasOrphans(view) &&
    !isTooSoonForHealthy(view) &&
    classification.clock.state === "stopped";
  const progress = progressing(view, classification, paused);
  const wanted = [
    ...flag(view, "Paused", "RolloutPaused", paused, ["Rollout is paused", "Rollout is paused"]),
    ...flag(view, "Completed", "RolloutCompleted", promoted, ["RolloutCompleted", "RolloutCompleted"]),
    ...flag(view, "Healthy", "RolloutHealthy", healthy, ["Rollout is healthy", "Rollout is not healthy"]),
    ...(progress ? [progress] : []),
    ...flag(view, "Available", "AvailableReason", available, [
      "Rollout has minimum availability",
      "Rollout does not have minimum availability",
    ]),
    ...passing(view),
    ...view.checks.map(({ condition }) => condition),
    ...overrideConditions(view),
    ...(promoted || isAborted(phase) ? [] : holds.conditions),
  ];
  // What an earlier attempt knew of other Rollouts does not count for this one, and neither do its times.
  const isStale = ({ type }: Condition): boolean => type.startsWith(AFTER) && phase.attempt.origin !== "continued";
  const last = (view.status.conditions ?? []).filter((condition) => !isStale(condition));
  const withdrawn = ["InvalidSpec", "ReconcileFailed", "ReplicaFailure", "WriteRefused", "Restarting"];
  withdrawn.push(...CHECK_CONDITIONS, ...last.filter(isHoldCondition).map(({ type }) => type));
  return withConditions(last, wanted, { withdrawn, nowMs: view.nowMs });
}

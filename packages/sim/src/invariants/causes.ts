// A wait that a quota or a disruption budget causes is put down to it, in status and by `explain`.
import type { KubeObject } from "@rollstate/core";
import { controllerOf } from "@rollstate/core/internal";
import { items, text } from "../view/fields.ts";
import type { Breach, RestEvidence } from "./invariant.ts";

const wordsFor = ({ kind, metadata }: KubeObject): string =>
  kind === "ResourceQuota" ? `quota: ${metadata.name}` : `budget ${metadata.name}`;

/** What the API server says to the Rollout's writes, and to the pods that its ReplicaSets ask for. */
function answersInTheWay({ view, refused, answerTo }: RestEvidence): string[] {
  const awaited = view.aborted ? undefined : view.rollout.status?.canary?.currentExperiment;
  const toPods = view.revisions
    .filter(({ role, replicaSet }) => role !== "experiment" || controllerOf(replicaSet)?.name === awaited)
    .flatMap(({ replicaSet }) => items(replicaSet, "status", "conditions").map((each) => text(each, "message") ?? ""));
  const toRollout = refused.filter(
    (write) =>
      write.type === "EvictPod" || ("object" in write && controllerOf(write.object)?.uid === view.rollout.metadata.uid),
  );
  return [...toPods, ...toRollout.map(answerTo)];
}

export function unnamedCause(context: RestEvidence): Breach {
  const { view, refused, explanation } = context;
  if (refused.some(({ target }) => target.kind === "Rollout") || explanation.problems.length > 0) return undefined;
  const policies = view.objects.filter(({ kind }) => kind === "ResourceQuota" || kind === "PodDisruptionBudget");
  const answers = policies.length > 0 ? answersInTheWay(context) : [];
  for (const policy of policies) {
    const names = (message: string): boolean => message.includes(wordsFor(policy));
    if (!answers.some(names)) continue;
    const cause = `it waits because of the ${policy.kind} ${policy.metadata.name}`;
    if (!names(view.message)) return `${cause}, and status does not say so`;
    if (!explanation.waitingFor.some(({ message }) => names(message))) return `${cause}, and explain does not say so`;
  }
  return undefined;
}

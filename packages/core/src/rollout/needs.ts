import { stallNeeds, templateNeeds } from "../analysis/index.ts";
import { type Need, ownedBy } from "../cluster/need.ts";
import { type ClusterSnapshot, listOwned } from "../cluster/snapshot.ts";
import { experimentNeeds } from "../experiment/index.ts";
import type { Experiment } from "../resources/experiment.ts";
import { KINDS, namespaceOf, refTo } from "../resources/kinds.ts";
import type { ReplicaSet } from "../resources/kubernetes.ts";
import type { Rollout } from "../resources/rollout.ts";
import { recordedNeeds, trafficNeeds } from "../routers/index.ts";
import { stepJobNeeds } from "../steps/job.ts";
import { withoutNulls } from "../validation/index.ts";
import { orderNeeds } from "./holds/order.ts";
import { namesakeNeeds } from "./observe/namesake.ts";
import { openServiceNeeds } from "./observe/open-service.ts";
import { isRestarting, restartIsPending } from "./observe/pods.ts";
import { analysisUses, namedRuns } from "./observe/runs.ts";
import { roleMetadataOf } from "./observe/settings.ts";
import { podSourceOf, workloadRefOf } from "./observe/workload.ts";
import type { Extensions } from "./plugins.ts";
import { configNeeds, trackConfig } from "./revision/config.ts";
import { candidateRefs } from "./revision/identity.ts";
import { hasHadEphemeralMetadata } from "./revision/injected.ts";

/** Objects are named in status before they are made. Asking for them by name shows when a stranger has the name. */
function namedInStatus(rollout: Rollout): Need[] {
  const { canary } = rollout.status ?? {};
  const namespace = namespaceOf(rollout);
  const runs = Object.values(namedRuns(rollout.status ?? {}));
  return [
    ...(canary?.currentExperiment ? [refTo(KINDS.experiment, namespace, canary.currentExperiment)] : []),
    ...runs.flatMap((run) => (run ? [refTo(KINDS.analysisRun, namespace, run.name)] : [])),
  ];
}

/** Pods are many, so they are read only for a restart or to keep ephemeral metadata on them. */
function podNeeds(snapshot: ClusterSnapshot, rollout: Rollout): Need[] {
  const restarting = restartIsPending(rollout) || isRestarting(rollout.status);
  const hasRoles = Object.values(roleMetadataOf(rollout.spec.strategy ?? {})).some(Boolean);
  return listOwned<ReplicaSet>(snapshot, KINDS.replicaSet, rollout)
    .filter(
      (replicaSet) =>
        restarting || (replicaSet.spec.replicas !== 0 && (hasRoles || hasHadEphemeralMetadata(replicaSet))),
    )
    .map((replicaSet) => ownedBy(KINDS.pod, replicaSet));
}

function referencedBy(snapshot: ClusterSnapshot, rollout: Rollout, { routers }: Extensions): Need[] {
  const namespace = namespaceOf(rollout);
  const workload = workloadRefOf(rollout);
  const source = podSourceOf(snapshot, rollout);
  const pods = "template" in source ? source : undefined;
  const config = trackConfig(snapshot, rollout, pods?.template ?? {});
  return [
    ...(workload ? [workload] : []),
    ...trafficNeeds(snapshot, rollout, routers),
    ...recordedNeeds(snapshot, rollout, routers),
    ...analysisUses(rollout).flatMap(({ analysis }) => templateNeeds(snapshot, namespace, analysis.templates)),
    ...configNeeds(rollout, pods?.template ?? {}, config),
    ...candidateRefs(rollout, config, pods?.workload),
    ...namesakeNeeds(snapshot, rollout),
    ...orderNeeds(snapshot, rollout),
    ...openServiceNeeds(snapshot, rollout, routers),
    ...namedInStatus(rollout),
    ...stallNeeds(snapshot, rollout),
    ...stepJobNeeds(rollout),
    ...podNeeds(snapshot, rollout),
    ...listOwned<Experiment>(snapshot, KINDS.experiment, rollout).flatMap((owned) => experimentNeeds(snapshot, owned)),
  ];
}

export function rolloutNeeds(snapshot: ClusterSnapshot, stored: Rollout, extensions: Extensions): Need[] {
  const owned = [KINDS.replicaSet, KINDS.analysisRun, KINDS.experiment].map((kind) => ownedBy(kind, stored));
  // ReplicaSets may be adopted. The runs that a deleted namesake has left still hold their names.
  const orphans = owned.map((need) => ({ ...need, owner: "" }));
  return [...owned, ...orphans, ...referencedBy(snapshot, withoutNulls(stored), extensions)];
}

/** For a spec that is too malformed for `rolloutNeeds`: the traffic that a pass still looks after, and whom it aborts with. */
export function followedNeeds(snapshot: ClusterSnapshot, stored: Rollout, { routers }: Extensions): Need[] {
  const rollout = withoutNulls(stored);
  return [
    ...trafficNeeds(snapshot, rollout, routers),
    ...recordedNeeds(snapshot, rollout, routers),
    ...orderNeeds(snapshot, rollout),
  ];
}

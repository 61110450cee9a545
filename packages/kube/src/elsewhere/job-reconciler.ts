// A pass sees each analysis Job beside its run, wherever it runs. This moves what it reads and writes there and back.
import {
  type Action,
  type ClusterSnapshot,
  isWrite,
  type KubeObject,
  type Need,
  type Reconciler,
} from "@rollstate/core";
import { isKind, JOB_KEYS, KINDS, namespaceOf } from "@rollstate/core/internal";
import { AWAY_JOB, AWAY_POD } from "./job-client.ts";

/** No garbage collector sees to such a Job. This does, should its run be deleted while no controller runs. */
const FINISHED_JOB_SECONDS = 7 * 24 * 3600;

interface JobSpec {
  readonly template?: { readonly metadata?: { readonly labels?: object } };
}

function jobAway({ metadata, ...job }: KubeObject & { readonly spec?: JobSpec }, namespace: string): KubeObject {
  const { ownerReferences: _, ...rest } = metadata;
  const { template } = job.spec ?? {};
  // Only pods with this label are watched.
  const labels = { ...template?.metadata?.labels, [JOB_KEYS.uid]: metadata.labels?.[JOB_KEYS.uid] };
  const spec = {
    ttlSecondsAfterFinished: FINISHED_JOB_SECONDS,
    ...job.spec,
    template: { ...template, metadata: { ...template?.metadata, labels } },
  };
  return { ...job, ...AWAY_JOB, metadata: { ...rest, namespace }, spec } as KubeObject;
}

function objectAtHome(object: KubeObject, namespace: string): KubeObject {
  if (object.apiVersion !== AWAY_JOB.apiVersion) return object;
  const annotations = { ...object.metadata.annotations, [JOB_KEYS.runsIn]: namespaceOf(object) };
  const kind = isKind(object, AWAY_POD) ? KINDS.pod : KINDS.job;
  return { ...object, ...kind, metadata: { ...object.metadata, namespace, annotations } };
}

function atHome(snapshot: ClusterSnapshot, subject: KubeObject): ClusterSnapshot {
  const namespace = namespaceOf(subject);
  const { objects, feedback } = snapshot;
  const refusals = feedback.refusals?.map((refusal) =>
    isKind(refusal.target, AWAY_JOB) ? { ...refusal, target: { ...refusal.target, ...KINDS.job, namespace } } : refusal,
  );
  return {
    ...snapshot,
    objects: objects.map((object) => objectAtHome(object, namespace)),
    feedback: { ...feedback, refusals },
  };
}

/** `namespace` is where the Jobs run, if not in one of the same name as their run's. */
export function reconcilingJobsAway(reconciler: Reconciler, namespace: string | undefined): Reconciler {
  function needAway(need: Need, { objects }: ClusterSnapshot, subject: KubeObject): Need {
    const isJob = isKind(need, KINDS.job);
    if (!need.owner || !(isJob || isKind(need, KINDS.pod))) return need;
    // A step's Job is its Rollout's, and stays with it.
    const owner = [subject, ...objects].find(({ metadata }) => metadata.uid === need.owner);
    if (!owner || !isKind(owner, isJob ? KINDS.analysisRun : AWAY_JOB)) return need;
    return { ...need, ...(isJob ? AWAY_JOB : AWAY_POD), namespace: namespace ?? need.namespace };
  }

  function actionAway(action: Action): Action {
    if (!isWrite(action) || !isKind(action.target, KINDS.job)) return action;
    const target = { ...action.target, ...AWAY_JOB, namespace: namespace ?? action.target.namespace };
    if (action.type !== "CreateJob") return { ...action, target };
    return { ...action, target, object: jobAway(action.object, target.namespace) };
  }

  return {
    ...reconciler,
    needs: (snapshot, subject) =>
      reconciler.needs(atHome(snapshot, subject), subject).map((need) => needAway(need, snapshot, subject)),
    reconcile: (snapshot, rollout) => reconciler.reconcile(atHome(snapshot, rollout), rollout),
    reconcileExperiment: (snapshot, subject) => reconciler.reconcileExperiment(atHome(snapshot, subject), subject),
    reconcileAnalysisRun: (snapshot, run) =>
      reconciler.reconcileAnalysisRun(atHome(snapshot, run), run).map(actionAway),
  };
}

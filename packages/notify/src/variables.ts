// What triggers and templates see of the cluster, in the form that Argo gives it.
import type { ClusterSnapshot, KubeObject, Rollout } from "@rollstate/core";
import {
  ANNOTATIONS,
  compareText,
  find,
  isKind,
  isRecord,
  KINDS,
  LABELS,
  list,
  namespaceOf,
  type Workload,
  workloadRefOf,
} from "@rollstate/core/internal";

export interface Variables {
  /** Or an Experiment or an AnalysisRun, for its own Events. */
  readonly rollout: KubeObject;
  /** Of the present revision, the newest first. Null if no run has its hash. */
  readonly analysisRuns: readonly KubeObject[] | null;
}

/** Where an update stood at an Event, which one write of status may take past several steps. */
export interface Standing {
  readonly revision?: number | undefined;
  readonly stepIndex?: number | undefined;
}

const revisionOf = ({ metadata }: KubeObject): string | undefined => metadata.annotations?.[ANNOTATIONS.revision];

function withWorkload(snapshot: ClusterSnapshot, rollout: Rollout): KubeObject & { readonly spec: object } {
  const ref = rollout.spec && workloadRefOf(rollout);
  const workload = ref && find<Workload>(snapshot, ref);
  if (!workload) return rollout;
  const template = workload.template ?? workload.spec?.template;
  return {
    ...rollout,
    spec: { ...rollout.spec, template, selector: rollout.spec.selector ?? workload.spec?.selector },
  };
}

export function variablesOf(snapshot: ClusterSnapshot, object: KubeObject): Variables {
  if (!isKind(object, KINDS.rollout)) return { rollout: object, analysisRuns: null };
  const hash = (object as Rollout).status?.currentPodHash ?? "";
  const runs = list(snapshot, KINDS.analysisRun, namespaceOf(object))
    .filter(({ metadata }) => metadata.labels?.[LABELS.podTemplateHash] === hash)
    .sort((a, b) => compareText(b.metadata.creationTimestamp ?? "", a.metadata.creationTimestamp ?? ""));
  const analysisRuns = runs.length > 0 ? runs.filter((run) => revisionOf(run) === revisionOf(object)) : null;
  // Go's types give even a new Rollout these, so `rollout.status.phase` is nil there, and no error.
  const rollout = { ...object, status: { canary: {}, blueGreen: {}, ...(object as Rollout).status } } as Rollout;
  return { rollout: withWorkload(snapshot, rollout), analysisRuns };
}

/** Argo numbers the Rollout before it says that it was updated, and completes one step at a time. */
export function standingAt(variables: Variables, { revision, stepIndex }: Standing): Variables {
  const { metadata, status, ...rest } = variables.rollout as Rollout;
  const annotations = { ...metadata.annotations, ...(revision && { [ANNOTATIONS.revision]: `${revision}` }) };
  const rollout = {
    ...rest,
    metadata: { ...metadata, annotations },
    status: { ...status, ...(stepIndex !== undefined && { currentStepIndex: stepIndex }) },
  };
  return { ...variables, rollout };
}

/** On state, Argo reads the Rollout's whole numbers as ints. On an Event they are floats, as a run's always are. */
export function withInts(value: unknown): unknown {
  if (Number.isSafeInteger(value)) return BigInt(value as number);
  if (Array.isArray(value)) return value.map(withInts);
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(entries.map(([key, field]) => [key, withInts(field)]));
}

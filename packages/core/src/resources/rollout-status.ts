import * as z from "zod/mini";
import type { Condition, OrOther, RunPhase } from "./common.ts";
import { condition } from "./common.ts";
import { schemaFor } from "./schema-for.ts";

export type RolloutPhase = "Healthy" | "Progressing" | "Paused" | "Degraded";

export type PauseReason = "CanaryPauseStep" | "BlueGreenPause" | "InconclusiveAnalysisRun" | "InconclusiveExperiment";

export type RolloutConditionType =
  | "Available"
  | "Completed"
  | "Healthy"
  | "InvalidSpec"
  | "Paused"
  | "Progressing"
  | "ReconcileFailed"
  | "ReplicaFailure"
  | "Restarting"
  | "WriteRefused";

/** A `ReplicaFailure` repeats the reason that its ReplicaSet gives, which is one of the last two. */
export type RolloutConditionReason =
  | "AvailableReason"
  | "FoundNewReplicaSet"
  | "InternalError"
  | "InvalidSpec"
  | "NewReplicaSetAvailable"
  | "NewReplicaSetCreated"
  | "PluginError"
  | "ProgressDeadlineExceeded"
  | "ReplicaSetNotAvailable"
  | "ReplicaSetUpdated"
  | "Restarting"
  | "RolloutAborted"
  | "RolloutCompleted"
  | "RolloutHealthy"
  | "RolloutPaused"
  | "RolloutResumed"
  | "RolloutRetry"
  | "RolloutWaiting"
  | "WriteRefused"
  | "FailedCreate"
  | "FailedDelete";

export type RolloutCondition = Condition<OrOther<RolloutConditionType>, OrOther<RolloutConditionReason>>;

/** In Argo's wire format. Fields that another controller wrote are kept. */
export type RolloutStatus = {
  /** The `metadata.generation` that all the rest is about, as text. */
  observedGeneration?: string;
  workloadObservedGeneration?: string;
  phase?: OrOther<RolloutPhase>;
  message?: string;
  conditions?: RolloutCondition[];
  /** The pod-template hash of the newest revision. */
  currentPodHash?: string;
  /** The pod-template hash of the stable revision. */
  stableRS?: string;
  currentStepHash?: string;
  /** The number of steps, once all have passed. */
  currentStepIndex?: number;
  collisionCount?: number;
  replicas?: number;
  updatedReplicas?: number;
  readyReplicas?: number;
  availableReplicas?: number;
  HPAReplicas?: number;
  selector?: string;
  /** A person promotes by emptying this. */
  pauseConditions?: { reason: OrOther<PauseReason>; startTime: string; [field: string]: unknown }[];
  controllerPause?: boolean;
  /** A person aborts by setting this, and retries by clearing it. */
  abort?: boolean;
  abortedAt?: string;
  /** A person skips every gate by setting this. */
  promoteFull?: boolean;
  restartedAt?: string;
  canary?: CanaryStatus;
  blueGreen?: BlueGreenStatus;
  duration?: DurationStatus;
  [field: string]: unknown;
};

/** How long the latest update has taken. Nothing is decided by it, and Argo's CRDs up to v1.10 do not keep it. */
export type DurationStatus = {
  rolloutStartedAt?: string;
  /** Set while the update waits for a person. */
  manualPauseStartedAt?: string;
  /** Of the waits that have ended. */
  totalManualPauseDurationSeconds?: number;
  finishedAt?: string;
  /** Set as soon as it is known, which can be before `finishedAt`. */
  completionStatus?: OrOther<"Promoted" | "FastPromoted" | "Aborted" | "RolledBack" | "FastRolledBack">;
  [field: string]: unknown;
};

export type CanaryStatus = {
  currentStepAnalysisRunStatus?: RunStatus;
  currentBackgroundAnalysisRunStatus?: RunStatus;
  currentExperiment?: string;
  stablePingPong?: string;
  stepPluginStatuses?: StepPluginStatus[];
  weights?: {
    canary: WeightDestination;
    stable: WeightDestination;
    additional?: WeightDestination[];
    verified?: boolean;
    [field: string]: unknown;
  };
  [field: string]: unknown;
};

export type BlueGreenStatus = {
  activeSelector?: string;
  previewSelector?: string;
  scaleUpPreviewCheckPoint?: boolean;
  prePromotionAnalysisRunStatus?: RunStatus;
  postPromotionAnalysisRunStatus?: RunStatus;
  [field: string]: unknown;
};

export type RunStatus = { name: string; status: OrOther<RunPhase>; message?: string; [field: string]: unknown };

export type WeightDestination = {
  weight: number;
  serviceName?: string;
  podTemplateHash?: string;
  [field: string]: unknown;
};

export type StepPluginStatus = {
  index: number;
  name: string;
  operation: string;
  phase?: OrOther<"Running" | "Successful" | "Failed" | "Error">;
  message?: string;
  startedAt?: string;
  updatedAt?: string;
  finishedAt?: string;
  /** How many of its calls have been answered, errors included. */
  executions?: number;
  /** From `updatedAt` to its next call. */
  backoff?: string;
  /** The plugin's own `state`. */
  status?: unknown;
  [field: string]: unknown;
};

const runStatus = z.looseObject({ name: z.string(), status: z.string(), message: z.optional(z.string()) });

const weightDestination = z.looseObject({
  weight: z.int32(),
  serviceName: z.optional(z.string()),
  podTemplateHash: z.optional(z.string()),
});

const stepPluginStatus = z.looseObject({
  index: z.int32(),
  name: z.string(),
  operation: z.string(),
  phase: z.optional(z.string()),
  message: z.optional(z.string()),
  startedAt: z.optional(z.string()),
  updatedAt: z.optional(z.string()),
  finishedAt: z.optional(z.string()),
  executions: z.optional(z.int32()),
  backoff: z.optional(z.string()),
  status: z.optional(z.unknown()),
});

export const rolloutStatus = schemaFor<RolloutStatus>()(
  z.looseObject({
    observedGeneration: z.optional(z.string()),
    workloadObservedGeneration: z.optional(z.string()),
    phase: z.optional(z.string()),
    message: z.optional(z.string()),
    conditions: z.optional(z.array(condition)),
    currentPodHash: z.optional(z.string()),
    stableRS: z.optional(z.string()),
    currentStepHash: z.optional(z.string()),
    currentStepIndex: z.optional(z.int32()),
    collisionCount: z.optional(z.int32()),
    replicas: z.optional(z.int32()),
    updatedReplicas: z.optional(z.int32()),
    readyReplicas: z.optional(z.int32()),
    availableReplicas: z.optional(z.int32()),
    HPAReplicas: z.optional(z.int32()),
    selector: z.optional(z.string()),
    pauseConditions: z.optional(z.array(z.looseObject({ reason: z.string(), startTime: z.string() }))),
    controllerPause: z.optional(z.boolean()),
    abort: z.optional(z.boolean()),
    abortedAt: z.optional(z.string()),
    promoteFull: z.optional(z.boolean()),
    restartedAt: z.optional(z.string()),
    duration: z.optional(
      z.looseObject({
        rolloutStartedAt: z.optional(z.string()),
        manualPauseStartedAt: z.optional(z.string()),
        totalManualPauseDurationSeconds: z.optional(z.int()),
        finishedAt: z.optional(z.string()),
        completionStatus: z.optional(z.string()),
      }),
    ),
    canary: z.optional(
      z.looseObject({
        currentStepAnalysisRunStatus: z.optional(runStatus),
        currentBackgroundAnalysisRunStatus: z.optional(runStatus),
        currentExperiment: z.optional(z.string()),
        stablePingPong: z.optional(z.string()),
        stepPluginStatuses: z.optional(z.array(stepPluginStatus)),
        weights: z.optional(
          z.looseObject({
            canary: weightDestination,
            stable: weightDestination,
            additional: z.optional(z.array(weightDestination)),
            verified: z.optional(z.boolean()),
          }),
        ),
      }),
    ),
    blueGreen: z.optional(
      z.looseObject({
        activeSelector: z.optional(z.string()),
        previewSelector: z.optional(z.string()),
        scaleUpPreviewCheckPoint: z.optional(z.boolean()),
        prePromotionAnalysisRunStatus: z.optional(runStatus),
        postPromotionAnalysisRunStatus: z.optional(runStatus),
      }),
    ),
  }),
);

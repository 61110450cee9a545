// Argo's kubectl plugin, Argo CD and a controller that takes over from us all read these, so they are protocol.

export const LABELS = {
  podTemplateHash: "rollouts-pod-template-hash",
  instanceId: "argo-rollouts.argoproj.io/controller-instance-id",
  runType: "rollout-type",
  stepIndex: "step-index",
} as const;

export const ANNOTATIONS = {
  revision: "rollout.argoproj.io/revision",
  revisionHistory: "rollout.argoproj.io/revision-history",
  desiredReplicas: "rollout.argoproj.io/desired-replicas",
  ephemeralMetadata: "rollout.argoproj.io/ephemeral-metadata",
  workloadGeneration: "rollout.argoproj.io/workload-generation",
  scaleDownDeadline: "scale-down-deadline",
  managedBy: "argo-rollouts.argoproj.io/managed-by-rollouts",
  /** On a ReplicaSet: the digest of the template it was made for, which outlives any admission webhook's edits. */
  templateDigest: "rollstate/template-digest",
  /** On a ReplicaSet: the stable that it set out to replace, as `hash:revision`, which marks that one as a former stable. */
  replaces: "rollstate/replaces",
  /** On a ReplicaSet, as JSON: each label and annotation that a role ever set, with the template's own value or null. */
  displacedMetadata: "rollstate/displaced-metadata",
  /** On a ReplicaSet that was scaled during a halt: the part of the replicas that it had when that began, as `1/4`. */
  heldAt: "rollstate/held-at",
  /** On a ReplicaSet with no pods: it is stable all the same, as the update that took them has gates left to pass. */
  idleStable: "rollstate/idle-stable",
  /** On an old ReplicaSet that nothing names as a former stable: its number when the stable side was found on it. */
  behindStable: "rollstate/behind-stable",
  /** On a ReplicaSet: when it last became the newest revision. */
  newestSince: "rollstate/newest-since",
  /** On a ReplicaSet, as JSON: the strategy that is being followed, and the earlier ones that may still carry traffic. */
  strategies: "rollstate/strategies",
  /** On a Rollout, "true": its ConfigMaps are part of the revision. On a ConfigMap or Secret, "false": this one is not. */
  trackConfig: "rollstate/track-config",
  /** On a Rollout, "true": its Secrets are part of the revision. */
  trackSecrets: "rollstate/track-secrets",
  /** On a Rollout: the Rollouts of its namespace that must be promoted for its update to go on. */
  after: "rollstate/after",
  /** On a Rollout: those of them whose abort or rollback aborts its own update. */
  abortWith: "rollstate/abort-with",
  /** On a Rollout: any text. Those that it waits for must have the same. */
  release: "rollstate/release",
  /** On a Rollout: the weekly hours in which its updates may go on, as `Mon-Fri 09:00-17:00`. */
  window: "rollstate/window",
  windowTimeZone: "rollstate/window-time-zone",
  /** On a Rollout, as JSON: the one revision that a person has let past the window, or the order, and why. */
  windowOverride: "rollstate/window-override",
  orderOverride: "rollstate/order-override",
  /** On a copy of a ConfigMap or Secret: the name of the original. */
  copyOf: "rollstate/copy-of",
  /** On a Rollout, as JSON: for each copy that `undo` rolled back from, the copy to use instead. */
  configRollback: "rollstate/config-rollback",
  /** On a `workloadRef` Deployment that is being shrunk: the size that it had and the size that we gave it, as `10:2`. */
  scaledDown: "rollstate/scaled-down",
  /** On a Rollout: the Deployment that it has finished taking over from. That one's size is no longer our business. */
  migratedFrom: "rollstate/migrated-from",
  /** On a router object that a Rollout created: the name of that Rollout, so that its successor may adopt it. */
  createdFor: "rollstate/created-for",
  /** On a Job: the id of the step that runs it. Its owner's other Jobs are not ours to touch. */
  stepId: "rollstate/step-id",
  /** On an Experiment: its Rollout may be routing to its arms, so they must keep their pods and Services. */
  routed: "rollstate/routed",
  /** On a Rollout, an Experiment or an AnalysisRun, as JSON: the notifications that have yet to be sent. */
  outbox: "rollstate/outbox",
} as const;

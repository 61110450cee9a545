// Bugs that make a write unsafe.
import { editObject, isWrite } from "@rollstate/core";
import { edited, targetOf } from "@rollstate/core/internal";
import { manifestsOf } from "../../src/testing/application.ts";
import {
  countingUnreadyPods,
  experimenting,
  HASH,
  meddling,
  misreading,
  misreadingRollout,
  once,
  plain,
  real,
  routed,
  serviceOf,
  services,
  tampering,
  v2,
  v3,
  withStatus,
} from "./planting.ts";

export const SAFETY_BUGS = [
  {
    bug: "stable shrinks for canary pods that are not ready yet",
    invariant: "stable-covers-canary",
    manifests: routed({ dynamicStableScale: true }),
    reconciler: countingUnreadyPods,
  },
  {
    bug: "traffic moves before any pod is ready",
    invariant: "no-blackhole",
    manifests: routed(),
    reconciler: countingUnreadyPods,
  },
  {
    bug: "one ready pod is taken for enough",
    invariant: "capacity-follows-traffic",
    manifests: routed(),
    reconciler: misreadingRollout((rollout) => {
      rollout.spec.strategy.canary.replicaProgressThreshold = { type: "Pods", value: 1 };
    }),
  },
  {
    bug: "the scale-down delay is ignored",
    invariant: "drain-before-scale-down",
    manifests: routed(),
    reconciler: misreadingRollout((rollout) => {
      rollout.spec.strategy.canary.scaleDownDelaySeconds = 1;
    }),
  },
  {
    bug: "maxSurge is ignored",
    invariant: "pod-budget",
    manifests: plain(4, { maxSurge: 0, maxUnavailable: 1 }),
    reconciler: misreadingRollout((rollout) => {
      rollout.spec.strategy.canary.maxSurge = "100%";
    }),
  },
  {
    bug: "a pause with no duration ends by itself",
    invariant: "gates-hold",
    manifests: plain(4),
    reconciler: misreadingRollout((rollout) => {
      for (const { pause } of rollout.spec.strategy.canary.steps) if (pause) pause.duration = 1;
    }),
  },
  {
    bug: "a failed analysis counts as passed",
    invariant: "gates-hold",
    manifests: plain(2, { steps: [{ analysis: { templates: [{ templateName: "once" }] } }] }),
    reconciler: misreading("AnalysisRun", ({ status }) => {
      if (status?.completedAt) status.phase = "Successful";
    }),
  },
  {
    bug: "a blue-green preview goes live without approval",
    invariant: "gates-hold",
    manifests: manifestsOf({ blueGreen: { autoPromotionEnabled: false } }),
    reconciler: misreadingRollout((rollout) => {
      rollout.spec.strategy.blueGreen.autoPromotionEnabled = true;
    }),
  },
  {
    bug: "blue-green takes the way back for the way forward again",
    story: [v2, { promote: true }, { deploy: "web:v1" }, v2],
    invariant: "gates-hold",
    says: "which nobody had asked for",
    manifests: manifestsOf({ blueGreen: { autoPromotionEnabled: false } }),
    // The later revision looks like the earlier one, so going to it looks like a rollback.
    reconciler: misreading("ReplicaSet", ({ metadata, spec }, { status }) => {
      const isLeft = metadata.annotations["scale-down-deadline"] && status.stableRS !== metadata.labels[HASH];
      if (isLeft && spec.template.spec.containers[0].image === "web:v2")
        metadata.creationTimestamp = "2000-01-01T00:00:00Z";
    }),
  },
  {
    bug: "the canary Service flips back and forth during an abort",
    story: [v2, { abort: true }],
    invariant: "one-direction",
    manifests: routed(),
    reconciler: tampering((actions, snapshot, { status }) => {
      if (!status?.abort || actions.some(isWrite)) return actions;
      const edits = editObject(serviceOf(snapshot, "web-canary"), (service) => {
        service.spec.selector[HASH] = status.currentPodHash;
      });
      return [...edits.map((edit) => ({ type: "SwitchService", reason: "flip", ...edit })), ...actions];
    }),
  },
  {
    bug: "a ReplicaSet is created under a second name",
    invariant: "one-object-per-purpose",
    manifests: plain(2),
    reconciler: tampering((actions) =>
      actions.flatMap((action) => {
        if (action.type !== "CreateReplicaSet") return action;
        const object = edited(action.object, ({ metadata }) => {
          metadata.name += "-twin";
        });
        return [action, { ...action, object, target: targetOf(object) }];
      }),
    ),
  },
  {
    bug: "a switch replaces the Service's whole selector",
    invariant: "valid-and-true",
    manifests: routed(),
    reconciler: tampering((actions) =>
      actions.map((action) =>
        action.type === "SwitchService"
          ? { ...action, patch: [...action.patch, { op: "remove", path: "/spec/selector/app" }] }
          : action,
      ),
    ),
  },
  {
    bug: "status is written over a person's abort",
    story: [v2, { abort: true }],
    invariant: "valid-and-true",
    manifests: plain(4),
    reconciler: tampering((actions, _, rollout) =>
      rollout.status?.abort
        ? [
            {
              type: "UpdateStatus",
              reason: "forget",
              target: targetOf(rollout),
              status: { ...rollout.status, abort: false },
            },
          ]
        : actions,
    ),
  },
  {
    bug: "an experiment fails over the Service name that its predecessor holds",
    story: [v2, v3],
    invariant: "one-object-per-purpose",
    manifests: experimenting,
    reconciler: {
      ...real,
      reconcileExperiment(snapshot, experiment) {
        const holder = serviceOf(snapshot, "web-trial")?.metadata.ownerReferences[0].uid ?? experiment.metadata.uid;
        if (holder === experiment.metadata.uid || experiment.status)
          return real.reconcileExperiment(snapshot, experiment);
        return [{ type: "UpdateStatus", reason: "taken", target: targetOf(experiment), status: { phase: "Error" } }];
      },
    },
  },
  {
    bug: "a scale event writes a status without the running experiment",
    story: [v2, { scale: 4 }],
    invariant: "one-object-per-purpose",
    manifests: experimenting,
    reconciler: tampering((actions, _, rollout) => {
      const { status, metadata, spec } = rollout;
      const scaled = status?.observedGeneration !== String(metadata.generation) && status?.replicas !== spec.replicas;
      if (!scaled || !status?.canary?.currentExperiment) return actions;
      return [{ type: "UpdateStatus", reason: "scale", target: targetOf(rollout), status: { ...status, canary: {} } }];
    }),
  },
  {
    bug: "a rollback writes the old ReplicaSet twice in one pass",
    story: [v2, { deploy: "web:v1" }],
    invariant: "valid-and-true",
    manifests: plain(2, { steps: [] }),
    reconciler: tampering((actions) =>
      actions.flatMap((action) =>
        action.type === "ScaleReplicaSet" && action.from === 0
          ? [action, { ...action, type: "UpdateReplicaSet" }]
          : action,
      ),
    ),
  },
  {
    bug: "it carries on as if the stable Service had switched",
    story: [
      v2,
      { ready: { image: "web:v2", max: 3 } },
      { markStable: true },
      { ready: { image: "web:v2", max: null } },
    ],
    invariant: "no-blackhole",
    manifests: routed({ steps: [{ setWeight: 100 }, { pause: {} }] }),
    reconciler: misreading("Service", ({ metadata, spec }, { status }) => {
      if (metadata.name === "web-stable" && spec.selector[HASH] && status) spec.selector[HASH] = status.stableRS;
    }),
  },
  {
    bug: "the weights do not add up",
    story: [v2],
    invariant: "valid-and-true",
    says: "was given the weights",
    manifests: routed(),
    reconciler: tampering((actions) =>
      actions.map((action) =>
        action.type === "SetTrafficWeights" ? JSON.parse(JSON.stringify(action).replace(/"75"/, '"100"')) : action,
      ),
    ),
  },
  {
    bug: "a paused update calls itself Healthy",
    story: [v2],
    invariant: "valid-and-true",
    says: "became Healthy",
    manifests: plain(4),
    reconciler: withStatus((status) => (status.phase === "Paused" ? { ...status, phase: "Healthy" } : status)),
  },
  {
    bug: "a failed measurement is counted as a success",
    story: [{ metric: { name: "once", verdict: "Failed" } }, v2],
    invariant: "valid-and-true",
    says: "not measured",
    manifests: plain(2, { steps: [{ analysis: once }] }),
    reconciler: {
      ...real,
      reconcileAnalysisRun(snapshot, run) {
        const measurements = snapshot.feedback.measurements.map((each) => ({ ...each, verdict: "Successful" }));
        return real.reconcileAnalysisRun({ ...snapshot, feedback: { measurements } }, run);
      },
    },
  },
  {
    bug: "a Service that the Rollout does not name is deleted",
    story: [v2],
    invariant: "one-object-per-purpose",
    says: "neither owns nor names",
    manifests: [plain(1, services)[0], ...plain(2)],
    reconciler: meddling(() => [
      {
        type: "DeleteObject",
        reason: "tidy",
        target: { apiVersion: "v1", kind: "Service", namespace: "default", name: "web-stable" },
      },
    ]),
  },
  {
    bug: "a run is created before status names it",
    story: [v2],
    invariant: "one-object-per-purpose",
    says: "before status named it",
    manifests: plain(2, { steps: [{ analysis: once }] }),
    reconciler: tampering((actions) =>
      actions.toSorted((a, b) => (b.type === "CreateAnalysisRun") - (a.type === "CreateAnalysisRun")),
    ),
  },
  {
    bug: "a restart evicts every pod at once",
    story: [{ podStartup: "10s" }, { restart: true }],
    invariant: "pod-budget",
    says: "an eviction left",
    manifests: plain(4),
    reconciler: misreadingRollout((rollout) => {
      rollout.spec.strategy.canary.maxUnavailable = "100%";
    }),
  },
  {
    bug: "spec.paused is ignored",
    story: [{ pause: true }, v2],
    invariant: "gates-hold",
    says: "the Rollout is paused",
    manifests: plain(4),
    reconciler: misreadingRollout((rollout) => {
      rollout.spec.paused = false;
    }),
  },
  {
    bug: "a weight step passes with no canary pod",
    story: [{ ready: { image: "web:v2", max: 0 } }, v2],
    invariant: "gates-hold",
    says: "no ready pod",
    manifests: plain(4),
    reconciler: countingUnreadyPods,
  },
];

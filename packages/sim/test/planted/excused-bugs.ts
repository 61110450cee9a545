// Bugs that lie just outside an invariant's exception, and that a wider one would let through.
import { editObject, isWrite } from "@rollstate/core";
import { ANNOTATIONS, edited, wakeAt } from "@rollstate/core/internal";
import { manifestsOf, strategyOf } from "../../src/testing/application.ts";
import {
  countingUnreadyPods,
  HASH,
  misreading,
  misreadingRollout,
  ofKind,
  plain,
  real,
  replicaSetOf,
  routed,
  serviceOf,
  services,
  steps,
  tampering,
  thrice,
  v2,
  withReconcile,
} from "./planting.ts";

const writes = (type, object, recipe) => editObject(object, recipe).map((edit) => ({ type, reason: "bug", ...edit }));
const emptying = (replicaSet) =>
  writes("ScaleReplicaSet", replicaSet, ({ spec }) => {
    spec.replicas = 0;
  }).map((action) => ({ ...action, from: replicaSet.spec.replicas, replicas: 0 }));

const forgettingContests = withReconcile((snapshot, rollout) =>
  real.reconcile({ ...snapshot, feedback: { ...snapshot.feedback, recentWrites: [] } }, rollout),
);

const behind = (router) => manifestsOf({ spec: { replicas: 4 }, canary: { steps }, router });
const patch = (kind, name, merge) => ({ patch: { kind, name, merge } });

const weighed = (name, weights) => ({
  name,
  route: Object.entries(weights).map(([host, weight]) => ({ destination: { host }, weight })),
});
const twoRoutes = [
  { ...routed().find(({ kind }) => kind === "Service"), metadata: { name: "direct" } },
  ...["first", "second"].map((name) => ({
    apiVersion: "networking.istio.io/v1alpha3",
    kind: "VirtualService",
    metadata: { name },
    spec: { hosts: [name], http: [weighed("main", { "web-stable": 100, "web-canary": 0 })] },
  })),
  ...routed()
    .filter(({ kind }) => kind === "Service" || kind === "Rollout")
    .map((object) =>
      edited(object, ({ spec }) => {
        if (!spec.strategy) return;
        spec.replicas = 4;
        spec.strategy.canary.steps = [{ setWeight: 10 }, { pause: {} }];
        spec.strategy.canary.trafficRouting = { istio: { virtualServices: [{ name: "first" }, { name: "second" }] } };
      }),
    ),
];

const strangers = { app: "other" };
const stranger = {
  apiVersion: "apps/v1",
  kind: "ReplicaSet",
  metadata: { name: "other", labels: strangers },
  spec: {
    replicas: 1,
    selector: { matchLabels: strangers },
    template: { metadata: { labels: strangers }, spec: { containers: [{ name: "other", image: "other:v1" }] } },
  },
};

const half = (pause = {}) => [{ setWeight: 50 }, { pause }];
const claiming = (wait) => ({
  ...real,
  reconcile: (snapshot, rollout) => (rollout.status?.abort ? [] : real.reconcile(snapshot, rollout)),
  explain: (snapshot, rollout) => ({
    ...real.explain(snapshot, rollout),
    ...(rollout.status?.abort && { waitingFor: [wait] }),
  }),
});

/** Stops short of the second step, and gives this wait as the reason. */
export const stalling = (wait) => {
  const isStalled = ({ status }) => status?.currentStepIndex === 1 && status.stableRS !== status.currentPodHash;
  return {
    ...real,
    reconcile: (snapshot, rollout) => (isStalled(rollout) ? [] : real.reconcile(snapshot, rollout)),
    explain: (snapshot, rollout) => ({
      ...real.explain(snapshot, rollout),
      ...(isStalled(rollout) && { waitingFor: [wait] }),
    }),
  };
};
const unpaused = [{ setWeight: 25 }, { setWeight: 50 }];
const header = { name: "by-header", match: [{ headerName: "x-canary", headerValue: { exact: "yes" } }] };
const bystander = edited(plain(1).at(-1), ({ metadata, spec }) => {
  metadata.name = "other";
  spec.selector.matchLabels = strangers;
  spec.template.metadata.labels = strangers;
});

const blindTo = (kind) => {
  const without = (snapshot) => ({ ...snapshot, objects: snapshot.objects.filter((each) => each.kind !== kind) });
  return {
    ...real,
    reconcile: (snapshot, rollout) => real.reconcile(without(snapshot), rollout),
    explain: (snapshot, rollout) => real.explain(without(snapshot), rollout),
  };
};
const lagging = { conditions: [{ type: "Accepted", status: "True", observedGeneration: 1 }] };
const unverified = { type: "TargetGroupWeights", status: "False", reason: "Unverified", message: "not yet" };
const shedding = {
  dynamicStableScale: true,
  steps: [{ setWeight: 50 }, { pause: {} }, { setWeight: 100 }, { pause: {} }],
};
const smiInstead = strategyOf({ canary: shedding, router: "smi" });

export const EXCUSED_BUGS = [
  {
    bug: "an abort waits for a Gateway whose status lags",
    story: [v2, patch("HTTPRoute", "web", { status: { parents: [lagging] } }), { abort: true }],
    invariant: "settles",
    manifests: behind("gatewayApi"),
    reconciler: claiming({ on: "router", message: "not yet" }),
  },
  {
    bug: "an update waits for a Gateway that its route does not name",
    story: [patch("HTTPRoute", "web", { status: { parents: [{ parentRef: { name: "former" }, ...lagging }] } }), v2],
    invariant: "settles",
    manifests: manifestsOf({ canary: { steps: unpaused }, router: "gatewayApi" }),
    reconciler: stalling({ on: "router", message: "not yet" }),
  },
  {
    bug: "an update waits for a Gateway of the same name in another namespace",
    story: [
      patch("HTTPRoute", "web", {
        spec: { parentRefs: [{ name: "edge" }] },
        status: { parents: [{ parentRef: { name: "edge", namespace: "former" }, ...lagging }] },
      }),
      v2,
    ],
    invariant: "settles",
    manifests: manifestsOf({ canary: { steps: unpaused }, router: "gatewayApi" }),
    reconciler: stalling({ on: "router", message: "not yet" }),
  },
  {
    bug: "a timed pause runs out while another writer keeps putting the weights back",
    story: [{ putBack: { kind: "VirtualService", times: 1000, for: "6m" } }, v2, { wait: "6m" }],
    invariant: "gates-hold",
    says: "keeps putting its weights back",
    manifests: manifestsOf({ spec: { replicas: 4 }, canary: { steps: half({ duration: "5m" }) }, router: "istio" }),
    reconciler: forgettingContests,
  },
  {
    bug: "a preview's analysis counts although another writer kept putting its Service back",
    story: [{ putBack: { kind: "Service", name: "web-canary", after: "1s", times: 3, for: "1m" } }, v2],
    invariant: "gates-hold",
    says: "ran while another writer",
    manifests: manifestsOf({ blueGreen: { previewService: "web-canary", prePromotionAnalysis: thrice } }),
    reconciler: forgettingContests,
  },
  {
    bug: "a stable subset that has lost its hash is left open for want of one pod",
    story: [v2, { ready: { image: "web:v1", max: 3 } }, { revert: { kind: "DestinationRule", name: "web" } }],
    invariant: "traffic-as-specified",
    says: "is left open",
    manifests: behind("istioSubsets"),
    reconciler: tampering((actions, snapshot, { status }) =>
      replicaSetOf(snapshot, status?.stableRS)?.status?.availableReplicas === 3
        ? actions.filter(({ reason }) => !reason.startsWith("istio stable subset"))
        : actions,
    ),
  },
  ...[50, 100].map((weight) => ({
    bug: `a route that has been given back sends ${weight}% to the canary again, with no claim to show for it`,
    story: [{ strategy: { canary: { steps, ...services } } }, v2],
    invariant: "valid-and-true",
    says: "had been given back",
    manifests: behind("traefik"),
    reconciler: tampering((actions, snapshot, { status }) =>
      status?.phase === "Paused" && !actions.some(isWrite)
        ? writes("SetTrafficWeights", ofKind(snapshot, "TraefikService")[0], ({ spec }) => {
            for (const each of spec.weighted.services) each.weight = each.name === "web-canary" ? weight : 100 - weight;
          })
        : actions,
    ),
  })),
  {
    bug: "stable's weight goes to a new Service that selects only the new revision",
    story: [
      [
        {
          apply: {
            ...behind("smi")[0],
            metadata: { name: "web-next" },
            spec: { selector: { app: "web", track: "next" }, ports: [{ port: 80 }] },
          },
        },
        patch("Rollout", "web", {
          spec: {
            template: { metadata: { labels: { track: "next" } } },
            strategy: { canary: { stableService: "web-next" } },
          },
        }),
      ],
    ],
    invariant: "gates-hold",
    says: "through a Service that misses stable's pods",
    manifests: behind("smi"),
    reconciler: tampering((actions, snapshot, { status }) =>
      status?.message?.includes("web-next cannot select") && !actions.some(isWrite)
        ? writes("SetTrafficWeights", ofKind(snapshot, "TrafficSplit")[0], (split) => {
            split.spec.backends.at(-1).service = "web-next";
          })
        : actions,
    ),
  },
  {
    bug: "an update waits for AWS, with no load balancer there",
    story: [v2],
    invariant: "settles",
    manifests: routed({ steps: unpaused }),
    reconciler: {
      ...stalling({ on: "router", message: "not yet" }),
      reconcile: (...given) =>
        stalling({})
          .reconcile(...given)
          .map((action) =>
            action.status?.currentStepIndex === 1
              ? {
                  ...action,
                  status: {
                    ...action.status,
                    conditions: [...action.status.conditions, { ...action.status.conditions[0], ...unverified }],
                  },
                }
              : action,
          ),
    },
  },
  ...["VirtualService", "Deployment"].map((kind) => ({
    bug: `a ${kind} is overlooked, and reported as missing`,
    story: [],
    invariant: "settles",
    says: "reported as missing",
    manifests: manifestsOf({ canary: { steps }, router: "istio", workloadRef: { replicas: 1, scaleDown: "never" } }),
    reconciler: blindTo(kind),
  })),
  {
    bug: "an abort is ignored while the canary Service asks for a label that no pod has",
    story: [v2, patch("Service", "web-canary", { spec: { selector: { track: "none" } } }), { abort: true }],
    invariant: "escapes",
    says: "should stop only the update",
    manifests: behind("istio"),
    reconciler: tampering((actions, _, { status }) =>
      actions.filter(({ type }) => !status?.abort || type === "UpdateStatus"),
    ),
  },
  {
    bug: "the route of a router that has just been replaced is left with no pod",
    story: [v2, { strategy: smiInstead }, { promote: true }],
    invariant: "no-blackhole",
    says: "left the spec in this update",
    manifests: manifestsOf({ spec: { replicas: 4 }, canary: shedding, router: "nginx" }),
    reconciler: tampering((actions, snapshot, { spec, status }) =>
      spec.strategy.canary.trafficRouting.smi &&
      status?.currentStepIndex === 3 &&
      status.canary.weights.canary.weight === 100 &&
      !actions.some(isWrite)
        ? emptying(replicaSetOf(snapshot, status.stableRS))
        : actions,
    ),
  },
  {
    bug: "a Rollout that is created again takes a stable with no pods for a former one",
    story: [
      v2,
      { promote: true },
      { delete: { kind: "Rollout", cascade: "orphan" } },
      { restore: { kind: "Rollout" } },
    ],
    invariant: "gates-hold",
    says: "only because the Rollout was created again",
    manifests: routed(shedding),
    reconciler: misreadingRollout((rollout) => {
      if (rollout.spec.template.spec.containers[0].image === "web:v2" && !rollout.status?.stableRS)
        rollout.status = { stableRS: "none" };
    }),
  },
  {
    bug: "an update waits for a router whose status is up to date",
    story: [v2],
    invariant: "settles",
    manifests: routed({ steps: unpaused }).map((object) =>
      object.kind === "Rollout"
        ? object
        : { ...object, status: { conditions: [{ type: "Accepted", status: "True" }] } },
    ),
    reconciler: stalling({ on: "router", message: "not yet" }),
  },
  {
    bug: "an update waits for a route that no other Rollout holds",
    story: [{ rollout: "web", ...v2 }],
    invariant: "settles",
    manifests: [
      bystander,
      ...manifestsOf({
        canary: {
          steps: [...unpaused, { setHeaderRoute: header }],
          trafficRouting: { managedRoutes: [{ name: header.name }] },
        },
        router: "istio",
      }),
    ],
    reconciler: stalling({ on: "router", message: "not yet" }),
  },

  ...["router", "object", "plugin", "hold"].map((on) => ({
    bug: `an abort waits for an unreal ${on}`,
    story: [v2, { abort: true }],
    invariant: "settles",
    manifests: routed(),
    reconciler: claiming({ on, message: "not yet" }),
  })),
  {
    bug: "an abort waits for a Gateway that has no status",
    story: [v2, { abort: true }],
    invariant: "settles",
    manifests: behind("gatewayApi"),
    reconciler: claiming({ on: "router", message: "not yet" }),
  },
  {
    bug: "an abort waits for a ConfigMap that is there",
    story: [v2, { abort: true }],
    invariant: "settles",
    manifests: manifestsOf({ spec: { replicas: 4 }, canary: { steps }, router: "smi", trackConfig: true }),
    reconciler: claiming({ on: "object", message: 'waiting for ConfigMap "web-config"' }),
  },
  {
    bug: "a Service is overlooked, and reported as missing",
    story: [],
    invariant: "settles",
    says: "reported as missing",
    manifests: routed(),
    reconciler: { ...real, needs: (...given) => real.needs(...given).filter(({ name }) => name !== "web-canary") },
  },
  {
    bug: "without a router, the stable Service stays on the old revision",
    story: [v2],
    invariant: "settles",
    says: "web-stable does not select",
    manifests: plain(4, { ...services, steps: [] }),
    reconciler: misreading("Service", ({ metadata, spec }, { status }) => {
      if (metadata.name === "web-stable" && spec.selector[HASH] && status.currentPodHash !== spec.selector[HASH])
        spec.selector[HASH] = status.currentPodHash;
    }),
  },
  {
    bug: "without a router, the stable Service is pinned before there is a pod",
    story: [{ podStartup: "10s" }, v2, { markStable: true }],
    invariant: "no-blackhole",
    says: "web-stable was left with no ready pod",
    manifests: plain(4, services),
    reconciler: countingUnreadyPods,
  },
  {
    bug: "status hides that a step has emptied the stable Service",
    story: [v2],
    invariant: "settles",
    says: "web-stable has traffic and selects no pod",
    manifests: plain(2, { ...services, steps: [{ setWeight: 100 }, { pause: {} }] }),
    reconciler: tampering((actions, _, { status }) =>
      actions.flatMap((action) => {
        if (action.type !== "UpdateStatus" || action.status.phase !== "Paused") return action;
        return status.phase === "Paused" ? [] : { ...action, status: { ...action.status, message: "CanaryPauseStep" } };
      }),
    ),
  },
  {
    bug: "Services that no route leads to stay pinned after a deletion",
    story: [{ delete: { kind: "Rollout" } }],
    invariant: "settles",
    says: "was left selecting one revision",
    manifests: plain(2, services),
    reconciler: { ...real, release: () => [] },
  },
  {
    bug: "a failed analysis is not heeded during a pause",
    story: [v2, { metric: { name: "endless", verdict: "Failed" } }, { wait: "1m" }],
    invariant: "waits-as-specified",
    says: "has failed, and the update is not aborted",
    manifests: routed({ analysis: { templates: [{ templateName: "endless" }] } }),
    reconciler: misreading("AnalysisRun", ({ status }, rollout) => {
      if (status?.phase === "Failed" && rollout.status?.pauseConditions?.length) status.phase = "Running";
    }),
  },
  {
    bug: "an abort waits for the end of a timed pause",
    story: [v2, { abort: true }],
    invariant: "waits-as-specified",
    says: "after the abort",
    manifests: routed({ steps: half({ duration: "1h" }) }),
    reconciler: tampering((actions, { nowMs }, { status }) => {
      const endMs = Date.parse(status?.pauseConditions?.[0].startTime) + 3_600_000;
      return status?.abort && nowMs < endMs ? [wakeAt(endMs, "the pause")] : actions;
    }),
  },
  {
    bug: "one sick stable pod blocks an abort",
    story: [v2, { ready: { image: "web:v1", max: 3 } }, { abort: true }],
    invariant: "waits-as-specified",
    says: "after the abort",
    manifests: routed({ steps: half() }),
    reconciler: tampering((actions, snapshot, { status }) => {
      const isSick = status?.abort && replicaSetOf(snapshot, status.stableRS).status.availableReplicas < 4;
      return isSick ? actions.filter(({ type }) => type === "UpdateStatus") : actions;
    }),
  },
  {
    bug: "a canary promotes a warm former stable in full",
    story: [v2, { promote: true }, { deploy: "web:v1" }],
    invariant: "gates-hold",
    says: "which nobody had asked for",
    manifests: routed({ scaleDownDelaySeconds: 600, steps: half() }),
    reconciler: tampering((actions, snapshot, { status }) =>
      actions.map((action) => {
        const hash = action.status?.currentPodHash;
        const isWarm = hash && hash !== status?.currentPodHash && replicaSetOf(snapshot, hash)?.spec.replicas > 0;
        return isWarm ? { ...action, status: { ...action.status, promoteFull: true } } : action;
      }),
    ),
  },
  {
    bug: "blue-green goes live under spec.paused",
    story: [{ podStartup: "20s" }, v2, { pause: true }, { wait: "1m" }],
    invariant: "gates-hold",
    says: "moved to",
    manifests: manifestsOf({ blueGreen: {} }),
    reconciler: tampering((actions, snapshot, rollout) => {
      if (!rollout.spec.paused) return actions;
      const approved = edited(rollout, ({ spec, status }) => {
        spec.paused = false;
        status.blueGreen.scaleUpPreviewCheckPoint = true;
      });
      const switches = real.reconcile(snapshot, approved).filter(({ type }) => type === "SwitchService");
      return switches.length > 0 ? switches : actions;
    }),
  },
  {
    bug: "the canary of a route that has been led away loses its pods, and keeps its weight",
    story: [v2, patch("Mapping", "web", { spec: { service: "elsewhere:80" } })],
    invariant: "no-blackhole",
    manifests: behind("ambassador"),
    reconciler: tampering((actions, snapshot, { status }) =>
      status?.phase === "Degraded" ? emptying(replicaSetOf(snapshot, status.currentPodHash)) : actions,
    ),
  },
  {
    bug: "a route that was wiped is written again with its weight on an aborted revision",
    story: [
      v2,
      { abort: true },
      patch("TrafficSplit", "web", { spec: { backends: [{ service: "gone", weight: "100" }] } }),
    ],
    invariant: "one-direction",
    says: "after it was aborted",
    manifests: routed(),
    reconciler: tampering((actions, snapshot, { status }) => {
      const [split] = ofKind(snapshot, "TrafficSplit");
      if (!status?.abort || split.spec.backends.length > 1) return actions;
      return [
        ...writes("SwitchService", serviceOf(snapshot, "web-canary"), ({ spec }) => {
          spec.selector[HASH] = status.currentPodHash;
        }),
        ...writes("SetTrafficWeights", split, ({ spec }) => {
          spec.backends = [{ service: "web-canary", weight: "100" }];
        }),
      ];
    }),
  },
  {
    bug: "a route gets more than its step's weight while another gives more still through an open Service",
    story: [v2, patch("VirtualService", "second", { spec: { http: [weighed("main", { direct: 100 })] } })],
    invariant: "gates-hold",
    says: "was given 15%",
    manifests: twoRoutes,
    reconciler: tampering((actions, snapshot, { status }) => {
      const first = ofKind(snapshot, "VirtualService").find(({ metadata }) => metadata.name === "first");
      if (status?.phase !== "Degraded") return actions;
      return writes("SetTrafficWeights", first, ({ spec }) => {
        spec.http = [weighed("main", { "web-stable": 85, "web-canary": 15 })];
      });
    }),
  },
  {
    bug: "a stranger's ReplicaSet is emptied because it has no owner",
    story: [{ apply: stranger }],
    invariant: "one-object-per-purpose",
    says: "neither owns nor names",
    manifests: plain(2),
    reconciler: tampering((actions, snapshot) => {
      const found = ofKind(snapshot, "ReplicaSet").find(({ metadata }) => metadata.name === "other");
      return found && !actions.some(isWrite) ? emptying(found) : actions;
    }),
  },
  {
    bug: "a move from a Deployment is marked as done before it has begun",
    story: [],
    invariant: "pods-as-specified",
    says: "keeps its 2 pods",
    manifests: manifestsOf({ spec: { replicas: 2 }, workloadRef: { replicas: 2, scaleDown: "onsuccess" } }),
    reconciler: tampering((actions, _, rollout) =>
      rollout.metadata.annotations?.[ANNOTATIONS.migratedFrom]
        ? actions
        : writes("UpdateMetadata", rollout, ({ metadata }) => {
            metadata.annotations = { ...metadata.annotations, [ANNOTATIONS.migratedFrom]: "web" };
          }),
    ),
  },
];

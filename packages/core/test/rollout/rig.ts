import { explain, snapshotOf } from "@rollstate/core";
import { assertNoViolation, simulate, viewOf } from "@rollstate/sim";

export const HASH = "rollouts-pod-template-hash";

export const service = (name) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name },
  spec: { selector: { app: "shop" }, ports: [{ port: 80 }] },
});

export const podTemplate = (image = "v1", container = {}, spec = {}) => ({
  metadata: { labels: { app: "shop" } },
  spec: { containers: [{ name: "shop", image, ports: [{ containerPort: 80 }], ...container }], ...spec },
});

export const rollout = (spec, metadata = {}) => ({
  apiVersion: "argoproj.io/v1alpha1",
  kind: "Rollout",
  metadata: { name: "shop", ...metadata },
  spec: { replicas: 4, selector: { matchLabels: { app: "shop" } }, template: podTemplate(), ...spec },
});

/** One metric, `errors`, which passes below 1, fails above 2 and is inconclusive between. */
export const analysisTemplate = (metric = {}) => ({
  apiVersion: "argoproj.io/v1alpha1",
  kind: "AnalysisTemplate",
  metadata: { name: "errors" },
  spec: {
    metrics: [
      {
        name: "errors",
        successCondition: "result[0] < 1",
        failureCondition: "result[0] > 2",
        provider: { prometheus: { address: "http://prometheus.invalid", query: "errors" } },
        ...metric,
      },
    ],
  },
});

export const ANALYSIS = { templates: [{ templateName: "errors" }] };
export const errors = (value) => ({ metric: { name: "errors", value } });
export const cap = (image, max) => ({ ready: { image, max } });
export const editSpec = (spec) => ({ patch: { kind: "Rollout", name: "shop", merge: { spec } } });
export const PROMOTE = { promote: true };

/** Each weight, followed by a pause that waits for a person. */
export const gated = (...weights) => weights.flatMap((setWeight) => [{ setWeight }, { pause: {} }]);

const SERVICES = { stableService: "stable", canaryService: "canary" };

export const basic = (canary, spec = {}, metadata = {}) => [
  service("stable"),
  service("canary"),
  rollout({ strategy: { canary: { ...SERVICES, ...canary } }, ...spec }, metadata),
];

export const routed = (canary, spec = {}) => basic({ trafficRouting: { smi: {} }, ...canary }, spec);

export const blueGreen = (strategy, spec = {}) => [
  service("active"),
  service("preview"),
  rollout({ strategy: { blueGreen: { activeService: "active", previewService: "preview", ...strategy } }, ...spec }),
];

/** What a person sees, with revisions named by image. */
function sightOf({ objects, atMs }) {
  const view = viewOf(objects);
  const own = view.revisions.filter(({ role }) => role !== "experiment");
  const byImage = (value) => Object.fromEntries(own.filter(value).map((revision) => [revision.image, value(revision)]));
  const imageOf = (hash) => own.find((revision) => revision.hash === hash)?.image;
  const all = (kind) => objects.filter((object) => object.kind === kind);
  return {
    atMs,
    objects,
    all,
    rollout: view.rollout,
    status: view.rollout.status,
    phase: view.phase,
    message: view.message,
    step: view.step,
    stable: imageOf(view.rollout.status?.stableRS),
    /** As text, so that a partial match of the sight still compares them whole. */
    pods: describe(byImage(({ size }) => size)),
    traffic: describe(byImage(({ share }) => Math.round(share * 100))),
    deadlines: own
      .filter(({ replicaSet }) => replicaSet.metadata.annotations["scale-down-deadline"])
      .map(({ image }) => image),
    selects: Object.fromEntries(
      all("Service").map(({ metadata, spec }) => [metadata.name, imageOf(spec.selector[HASH])]),
    ),
    replicaSet: (image) => own.find((revision) => revision.image === image)?.replicaSet,
    condition: (type) => view.rollout.status.conditions.find((condition) => condition.type === type),
  };
}

function describe(counts) {
  return Object.entries(counts)
    .sort()
    .map(([image, count]) => `${image}:${count}`)
    .join(" ");
}

/** Plays the events under every invariant. `after[0]` follows the first event, and `last` the last. */
export function play(manifests, events, { reconciler, ...scenario } = {}) {
  const run = simulate({ manifests, events, ...scenario }, { reconciler });
  if (run.problems.length > 0) throw new Error(JSON.stringify(run.problems));
  assertNoViolation(run);
  const [first, ...after] = run.checkpoints.map(sightOf);
  return {
    first,
    after,
    last: after.at(-1) ?? first,
    trace: run.trace,
    notes: run.notes,
    writes: run.trace.filter(({ type }) => type === "write"),
    events: run.trace.filter(({ type }) => type === "record").map(({ event }) => event),
  };
}

/** The simulator's clock at a sight, read off the first object that it created. */
export function nowOf({ objects, atMs }) {
  const epochMs = Math.min(...objects.map(({ metadata }) => Date.parse(metadata.creationTimestamp)));
  return new Date(epochMs + atMs);
}

export const explained = (sight) =>
  explain(snapshotOf(sight.objects, nowOf(sight), { answered: "all" }), sight.rollout);

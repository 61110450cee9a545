import { describe, expect, test } from "vitest";
import { check, verdictOf } from "../../src/index.ts";
import { NOTIFICATION_RULES } from "../../src/notifications/rules.ts";
import { OVERSIGHT_RULES } from "../../src/rules/oversight.ts";
import { RULES } from "../../src/rules/rules.ts";
import { SHARING_UNCHECKED, UNSAFE_SHARING } from "../../src/rules/sharing.ts";
import {
  ANALYSIS,
  autoscaler,
  blueGreen,
  checked,
  file,
  found,
  health,
  ingress,
  pods,
  ROUTER,
  rollout,
  routed,
  ruleIds,
  SERVICES,
  service,
  yaml,
} from "../support.ts";

const analysed = (metric, analysis = {}) => [
  rollout({ steps: [{ analysis: { ...ANALYSIS, ...analysis } }] }),
  health(metric),
];
const arm = (fields = {}) => ({ name: "trial", specRef: "canary", ...fields });
const experiment = (template = {}, fields = {}) => ({
  steps: [{ experiment: { duration: "5m", templates: [arm(template)], ...fields } }],
});
const judged = { analyses: [{ name: "health", templateName: "health" }] };
const weights = (...list) => ({ steps: list.flatMap((setWeight) => [{ setWeight }, { pause: {} }]) });
const unsized = { replicas: undefined };
const settings = pods({ envFrom: [{ configMapRef: { name: "settings" } }] });
const annotated = (annotations) => [rollout({}, {}, { annotations })];
const waiting = (names, more) => annotated({ "rollstate/after": names, ...more });
const api = (annotations = {}) => rollout({}, {}, { name: "api", annotations });
const header = { setHeaderRoute: { name: "beta", match: [{ headerName: "beta", headerValue: { exact: "1" } }] } };
const istio = (steps) =>
  routed({ trafficRouting: { istio: { virtualService: { name: "web" } }, managedRoutes: [{ name: "beta" }] }, steps });
const alb = { trafficRouting: { alb: { ingress: "web", rootService: "root", servicePort: 80 } } };
const nginx = { trafficRouting: { nginx: { stableIngress: "web" } } };
const traefik = { trafficRouting: { traefik: { weightedTraefikServiceName: "web" } } };

/** For each rule: a manifest that trips it, the field that it points at, a near one that does not, and any config. */
const CASES = {
  "missing-reference": [[rollout(ROUTER)], "stableService", routed()],
  "ambiguous-reference": [
    [file(rollout(ROUTER)), file(SERVICES, "a.yaml"), file(service("stable", {}, 81), "b.yaml")],
    "name",
    [file(rollout(ROUTER)), file(SERVICES, "a.yaml"), file(service("stable"), "b.yaml")],
  ],
  skipped: [[rollout(), { ...rollout(), apiVersion: "rollouts.kruise.io/v1beta1" }], "apiVersion", [rollout()]],
  "doubtful-text": [`${yaml(rollout())}  replicas: 5\n`, "replicas", yaml(rollout())],
  "unknown-plugin": [[rollout({ steps: [{ plugin: { name: "acme/gate" } }] })], "name: acme/gate", [rollout()]],
  "bad-suppression": [
    annotated({ "ignore.rollstate/argo-ping-pong": "" }),
    "ignore",
    annotated({ "ignore.rollstate/argo-ping-pong": "we never overlap" }),
  ],
  "analysis-cannot-fail": [analysed({ successCondition: undefined }), "name: errors", analysed({})],
  "analysis-errors-on-empty-data": [analysed({ successCondition: "result[0] < 1" }), "successCondition", analysed({})],
  "analysis-passes-without-data": [
    [
      rollout({ steps: [{ setWeight: 25 }, { analysis: ANALYSIS }] }),
      health({ successCondition: "all(result, # < 1)" }),
    ],
    "name: errors",
    [rollout({ steps: [{ setWeight: 25 }, { analysis: ANALYSIS }] }), health()],
  ],
  "analysis-cannot-measure": [analysed({ provider: { influxdb: {} } }), "influxdb", analysed({})],
  "analysis-wrong-type": [analysed({ successCondition: "result < 1" }), "successCondition", analysed({})],
  "traffic-around-router": [[...routed(), service("all")], "selector", [rollout(), service("all")]],
  "service-ports-differ": [[rollout(ROUTER), service("stable"), service("canary", {}, 81)], "ports", routed()],
  "router-ignores-weights": [
    [...routed(alb), ingress({ "/": ["root", 80] })],
    "service",
    [...routed(alb), ingress({ "/": ["root", "use-annotation"] })],
  ],
  "autoscaler-misses-rollout": [
    [rollout(), autoscaler(2, 4, "web", { apiVersion: "apps/v1", kind: "Deployment" })],
    "scaleTargetRef",
    [rollout(), autoscaler(2, 4)],
  ],
  "argo-field-too-new": [
    analysed({ interval: "1m", count: 3, consecutiveSuccessLimit: 2 }),
    "consecutiveSuccessLimit",
    analysed({ interval: "1m", count: 2 }),
    { argoVersion: "v1.7.2" },
  ],
  "order-cycle": [
    [...waiting("api"), api({ "rollstate/after": "web" })],
    "rollstate/after",
    [...waiting("api"), api()],
  ],
  "order-missing": [
    [...waiting("apj"), api()],
    "rollstate/after",
    [file(waiting("api"), "a/web.yaml"), file(api(), "b/api.yaml")],
  ],
  "order-release-differs": [
    [...waiting("api", { "rollstate/release": "2" }), api({ "rollstate/release": "1" })],
    "rollstate/release",
    [...waiting("api", { "rollstate/release": "2" }), api({ "rollstate/release": "2" })],
  ],
  "misspelt-annotation": [
    annotated({ "rollstate/windows": "Mon 09:00-17:00" }),
    "rollstate/windows",
    annotated({ "example.com/window": "" }),
  ],
  "argo-ignores-annotation": [
    annotated({ "rollstate/track-secrets": "true" }),
    "rollstate/track-secrets",
    annotated({ "rollstate/track-config": "false" }),
    { argoVersion: "v1.9.1" },
  ],
  "argo-nginx-empty-service": [
    routed({ ...nginx, dynamicStableScale: true, ...weights(100) }),
    "setWeight: 100",
    routed({ ...nginx, ...weights(100) }),
  ],
  "argo-traefik-empty-service": [
    routed({ ...traefik, ...weights(50, 0) }),
    "setWeight: 0",
    routed({ ...traefik, ...weights(0, 100) }),
  ],
  "weight-unreachable": [[rollout(weights(5))], "setWeight", [rollout(weights(5), { replicas: 20 })]],
  "max-surge-ignored": [routed({ maxSurge: 1 }), "maxSurge", [rollout({ maxSurge: 1 })]],
  "min-pods-above-replicas": [
    [...routed({ minPodsPerReplicaSet: 3 }), autoscaler(2, 9)],
    "minPodsPerReplicaSet",
    routed({ minPodsPerReplicaSet: 4 }),
  ],
  "replicas-with-autoscaler": [[rollout(), autoscaler(4, 9)], "replicas", [rollout(), autoscaler(4, 9, "other")]],
  "header-route-before-pods": [istio([header]), "setHeaderRoute", istio([{ setCanaryScale: { replicas: 1 } }, header])],
  "experiment-shorter-than-analysis": [
    [rollout(experiment({}, judged)), health({ interval: "1m", count: 7 })],
    "duration",
    [rollout(experiment({}, judged)), health({ interval: "1m", count: 5 })],
  ],
  "experiment-pods-in-service": [
    [rollout(experiment({ metadata: { labels: { role: "trial" } } })), service("web")],
    "name: trial",
    [rollout(experiment({ metadata: { labels: { app: "trial" } } })), service("web")],
  ],
  "config-not-rolled-back": [
    [rollout({}, settings)],
    "name: settings",
    [rollout({}, settings, { annotations: { "rollstate/track-config": "true" } })],
  ],
  "generated-name-not-followed": [
    [rollout({}, settings), { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings-7t9hk5g2bm" } }],
    "name: settings",
    [rollout({}, settings), { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "app-settings-7t9hk5g2bm" } }],
  ],
  "argo-experiment-service": [
    [rollout(experiment({ service: { name: "trial" } }), pods())],
    "service",
    [rollout(experiment({ service: {} }), pods())],
  ],
  "argo-experiment-weight": [routed(experiment({ weight: 5 }), pods()), "weight", routed(experiment())],
  "argo-experiment-scaling": [
    [rollout(experiment(), unsized), autoscaler(2, 4)],
    "experiment",
    [rollout(experiment())],
  ],
  "argo-stable-scaled-early": [routed({ dynamicStableScale: true }), "dynamicStableScale", routed()],
  "argo-third-revision-stuck": [
    [rollout({ canaryService: "canary" }, { replicas: 3 }), ...SERVICES],
    "canaryService",
    [rollout({ canaryService: "canary" }), ...SERVICES],
  ],
  "argo-empty-canary": [
    [rollout({ maxSurge: 0, ...weights(90) }, { replicas: 5 })],
    "setWeight",
    [rollout({ maxSurge: 0, ...weights(90) }, { replicas: 10 })],
  ],
  "argo-ping-pong": [
    [rollout({ ...alb, pingPong: { pingService: "stable", pongService: "canary" } }), ...SERVICES],
    "pingPong",
    routed(alb),
  ],
  "argo-rollback-window": [routed({}, { rollbackWindow: { revisions: 3 } }), "rollbackWindow", routed()],
  "argo-dynamic-stable-stuck": [routed({ dynamicStableScale: true }), "dynamicStableScale", routed()],
  "argo-dynamic-abort-stuck": [
    routed({ dynamicStableScale: true, abortScaleDownDelaySeconds: 5 }),
    "abortScaleDownDelaySeconds",
    routed({ dynamicStableScale: true }),
  ],
  "argo-abort-while-scaling": [
    [...routed({ abortScaleDownDelaySeconds: 600 }), autoscaler(2, 4)],
    "abortScaleDownDelaySeconds",
    routed({ abortScaleDownDelaySeconds: 600 }),
  ],
  "argo-zero-delay": [
    routed({ scaleDownDelaySeconds: 0 }),
    "scaleDownDelaySeconds",
    routed({ scaleDownDelaySeconds: 1 }),
  ],
  "argo-blue-green-abort": [
    [...blueGreen({ postPromotionAnalysis: ANALYSIS }), health()],
    "postPromotionAnalysis",
    [...blueGreen({ prePromotionAnalysis: ANALYSIS }), health()],
  ],
  "argo-blue-green-retry": [
    blueGreen({ autoPromotionEnabled: false, abortScaleDownDelaySeconds: 600 }),
    "abortScaleDownDelaySeconds",
    blueGreen({ abortScaleDownDelaySeconds: 600 }),
  ],
  "argo-preview-rollback": [blueGreen({ previewReplicaCount: 1 }), "previewReplicaCount", blueGreen()],
};

// These need more than one manifest's text, and have tests of their own.
const ELSEWHERE = [...OVERSIGHT_RULES, ...NOTIFICATION_RULES, SHARING_UNCHECKED, UNSAFE_SHARING];

describe.each(RULES.filter((rule) => !ELSEWHERE.includes(rule)).map(({ id }) => id))("%s", (id) => {
  const [trips, field, passes, config] = CASES[id];

  test("warns at the field", () => {
    const findings = found(trips, config);
    const errors = findings.filter(({ severity }) => severity === "error").map(({ rule }) => rule);
    expect(errors).toEqual(id === "order-cycle" ? [id, id] : []);
    const lines = findings
      .filter(({ rule }) => rule === id)
      .map(({ sourceLine, column }) => sourceLine.slice(column - 1));
    expect(lines).toContainEqual(expect.stringMatching(`^${field}`));
  });

  test("is silent about a manifest that is much the same", () => {
    expect(found(passes, config).filter(({ rule, severity }) => rule === id || severity === "error")).toEqual([]);
  });
});

const has = (id, input, config) => found(input, config).some(({ rule }) => rule === id);

test.each([
  [{ successCondition: "true" }, true],
  [{ successCondition: undefined, failureCondition: "1 > 2" }, true],
  [{ successCondition: "result[0] >= 0.95 || result[0] < 0.95" }, true],
  [{ successCondition: "len(result) >= 0" }, true],
  [{ interval: "1m", count: 3, failureLimit: 3 }, true],
  [{ failureLimit: 1 }, true],
  [{ interval: "1m", count: 3, failureLimit: 2 }, false],
  [{ interval: "1m", count: 3, failureLimit: -1, consecutiveSuccessLimit: 2 }, false],
  [{ successCondition: "result[0] != 42" }, false],
  [{ successCondition: "result[0] != -42" }, false],
  [{ successCondition: "result[0] < 1 || result[0] > 1.001" }, false],
  [{ successCondition: "len(result) > 0" }, false],
  [{ successCondition: "len(result) < 5" }, false],
  [{ successCondition: "!isNaN(result[0])" }, false],
  [{ successCondition: 'result.status != "down"' }, false],
  [{ successCondition: undefined, provider: { web: { url: "http://smoke.invalid" } } }, false],
])("whether a metric with %j cannot fail: %s", (metric, expected) => {
  expect(has("analysis-cannot-fail", analysed(metric))).toBe(expected);
});

test("an analysis of dry runs alone cannot fail", () => {
  expect(has("analysis-cannot-fail", analysed({}, { dryRun: [{ metricName: ".*" }] }))).toBe(true);
});

test.each([
  [{ successCondition: "result < 1", provider: { datadog: { query: "errors" } } }, true],
  [{ successCondition: "default(result, 0) < 1", provider: { datadog: { query: "errors" } } }, false],
  [{ successCondition: "result[0] < 1", provider: { prometheus: { address: "a", query: "e or vector(0)" } } }, false],
  [{ successCondition: "result < 1" }, false],
])("whether a metric with %j errs on empty data: %s", (metric, expected) => {
  expect(has("analysis-errors-on-empty-data", analysed(metric))).toBe(expected);
});

test("a ConfigMap that cannot change under its name needs no tracking", () => {
  const map = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" }, immutable: true };
  const other = { ...map, metadata: { name: "other" } };
  const hashed = pods({ envFrom: [{ configMapRef: { name: "settings-7t9hk5g2bm" } }] });
  expect(has("config-not-rolled-back", [rollout({}, settings), map])).toBe(false);
  expect(has("config-not-rolled-back", [rollout({}, hashed)])).toBe(false);
  expect(has("config-not-rolled-back", [rollout({}, settings), other])).toBe(true);
});

test("argoVersion leaves out the faults that the release does not have", () => {
  const [stuck] = CASES["argo-third-revision-stuck"];
  const versions = ["v1.6.0", "1.6.1", "v1.6.5", "v1.6.6", "v1.10.0", "none"];
  expect(versions.filter((argoVersion) => has("argo-third-revision-stuck", stuck, { argoVersion }))).toEqual([
    "1.6.1",
    "v1.6.5",
  ]);
  expect(has("argo-stable-scaled-early", routed(), { argoVersion: "v1.2.0" })).toBe(true);
});

test("an autoscaler of one environment is not another's", () => {
  const files = [file([rollout(), autoscaler(2, 4)], "prod/app.yaml"), file(rollout(), "dev/app.yaml")];
  expect(found(files).map(({ file, rule }) => `${file} ${rule}`)).toEqual(["prod/app.yaml replicas-with-autoscaler"]);
});

test("what stands beside another version of the Rollout is not this one's", () => {
  const files = [file([...routed(), service("all"), autoscaler(2, 4)], "prod.yaml"), file(routed(), "dev.yaml")];
  expect(found(files).map(({ file, rule }) => `${file} ${rule}`)).toEqual([
    "prod.yaml replicas-with-autoscaler",
    "prod.yaml traffic-around-router",
  ]);
});

describe("what is invalid", () => {
  test("is all reported, in the file that it is in", () => {
    const files = [
      file(rollout({ steps: [{ analysis: ANALYSIS }] })),
      file(health({ successCondition: "result[0] <" }), "health.yaml"),
      file(rollout({ steps: [{ setWieght: 5 }, { setWeight: 500 }] }, {}, { name: "other" }), "other.yaml"),
    ];
    const report = check(files);
    expect(report.findings.map(({ file, rule }) => `${file} ${rule}`)).toEqual([
      "health.yaml invalid",
      "other.yaml invalid",
      "other.yaml invalid",
    ]);
    expect(verdictOf(report)).toBe("failed");
  });

  test("includes Experiments, and templates that no Rollout uses", () => {
    const lone = {
      apiVersion: "argoproj.io/v1alpha1",
      kind: "Experiment",
      metadata: { name: "a" },
      spec: { templates: [] },
    };
    const { findings } = checked([rollout(), lone, health({ failureCondition: "((" })]);
    expect(findings.map(({ object }) => object)).toEqual(["Experiment/a", "AnalysisTemplate/health"]);
  });

  test("does not include plugins that only the cluster has, which are stood in for", () => {
    const trafficRouting = {
      plugins: { "acme/router": {} },
      maxTrafficWeight: 1000,
      managedRoutes: [{ name: "beta" }],
    };
    const steps = [{ setWeight: 100 }, header, { plugin: { name: "acme/gate" } }, { pause: {} }];
    const report = checked(routed({ trafficRouting, steps }));
    expect(ruleIds(report)).toEqual(["unknown-plugin", "unknown-plugin"]);
    expect(report.rollouts[0].figures.exposurePercent).toBe(10);
  });

  test("a built-in step is checked as written, and is said not to have been run", () => {
    const gated = (config) => checked([rollout({ steps: [{ plugin: { name: "rollstate/webhook", config } }] })]);
    expect(gated({ url: "https://gate.invalid" }).findings).toMatchObject([
      { rule: "unknown-plugin", message: expect.stringContaining("is not run here") },
    ]);
    expect(
      gated({ url: "gate" })
        .findings.map(({ message }) => message)
        .join(),
    ).toContain("write a URL");
  });

  test("a file that does not parse, or no Rollout, gives no verdict", () => {
    const broken = { path: "broken.yaml", content: "apiVersion: argoproj.io/v1alpha1\nkind: Rollout\nspec: [\n" };
    expect(verdictOf(check([file(rollout()), broken]))).toBe("incomplete");
    expect(ruleIds(checked(SERVICES))).toEqual(["no-rollout"]);
    expect(verdictOf(check([]))).toBe("incomplete");
  });
});

describe("an autoscaler", () => {
  const deployment = (name) => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name },
    spec: { selector: { matchLabels: { app: "web" } }, ...pods() },
  });
  const referring = (scaleDown) => [
    rollout(
      {},
      { template: undefined, workloadRef: { apiVersion: "apps/v1", kind: "Deployment", name: "old", scaleDown } },
    ),
    deployment("old"),
  ];
  const ofDeployment = (name) => ({
    ...autoscaler(2, 4, name, { apiVersion: "apps/v1", kind: "Deployment" }),
    metadata: { name },
  });
  const keda = {
    apiVersion: "keda.sh/v1alpha1",
    kind: "ScaledObject",
    metadata: { name: "a" },
    spec: { scaleTargetRef: { name: "web" } },
  };

  test.each([
    ["of the workloadRef", [...referring(), ofDeployment("old")], true],
    ["of a Deployment that is scaled down", [...referring("onsuccess"), ofDeployment("old"), autoscaler(2, 4)], true],
    ["of KEDA's with no kind", [rollout(), keda], true],
    ["that looks for a Rollout in apps/v1", [rollout(), autoscaler(2, 4, "web", { apiVersion: "apps/v1" })], true],
    ["for each side of a migration", [...referring(), ofDeployment("old"), autoscaler(2, 4)], false],
    ["of a Deployment that shares the Rollout's name", [rollout(), deployment("web"), ofDeployment("web")], false],
  ])("%s", (_, objects, misses) => {
    expect(has("autoscaler-misses-rollout", objects)).toBe(misses);
  });
});

describe("an argoVersion", () => {
  const tooNew = (objects, argoVersion) =>
    found(objects, { argoVersion }).flatMap(({ rule, path }) => (rule === "argo-field-too-new" ? path.at(-1) : []));
  const objects = [
    rollout(experiment({}, { ...judged, dryRun: [{ metricName: "errors" }] }), { rollbackWindow: { revisions: 1 } }),
    health({ provider: { web: { url: "http://a.invalid", method: "POST", jsonBody: { spec: { templates: 1 } } } } }),
  ];

  test.each([
    ["v1.3.3", ["dryRun", "rollbackWindow", "jsonBody"]],
    ["v1.4.0", ["dryRun"]],
    ["v1.10.0", []],
    ["none", []],
    [undefined, []],
  ])("of %s lacks %j", (version, fields) => {
    expect(tooNew(objects, version)).toEqual(fields);
  });

  test("means that an edit of tracked configuration restarts no pod", () => {
    const tracking = (data) => [
      rollout({ steps: [] }, settings, { annotations: { "rollstate/track-config": "true" } }),
      { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" }, data },
    ];
    const restarts = (argoVersion) =>
      checked(tracking({ a: "2" }), { config: { argoVersion }, base: [file(tracking({ a: "1" }))] }).rollouts[0].change
        .restartsPods;
    expect([restarts("none"), restarts("v1.9.1")]).toEqual(["configuration", false]);
  });
});

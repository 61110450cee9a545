// What a Rollout names must exist and fit. Each problem points at the field that names it.
import { createReconciler, snapshotOf } from "@rollstate/core";
import { formatPath } from "@rollstate/core/internal";
import { describe, expect, test } from "vitest";
import { ANALYSIS, analysisTemplate, basic, blueGreen, podTemplate, rollout, routed, service } from "./rig.ts";

function problemsOf(objects, plugins = {}) {
  const subject = objects.find(({ kind }) => kind === "Rollout");
  return createReconciler(plugins).validate(snapshotOf(objects, "2030-01-01T00:00:00Z"), subject);
}

const pathsOf = (objects, plugins?) => problemsOf(objects, plugins).map(({ path }) => formatPath(path));
const under = (strategy, ...fields) => fields.map((field) => `spec.strategy.${strategy}.${field}`);
const trial = (more) => ({ experiment: { templates: [{ name: "trial", specRef: "canary" }], ...more } });

describe("a Service", () => {
  test("that is missing is reported at its field", () => {
    expect(pathsOf(basic({}).slice(2))).toEqual(under("canary", "stableService", "canaryService"));
    expect(pathsOf(blueGreen({}).slice(2))).toEqual(under("blueGreen", "activeService", "previewService"));
    const canary = {
      pingPong: { pingService: "ping", pongService: "pong" },
      trafficRouting: { alb: { ingress: "shop", rootService: "root", servicePort: 80 } },
    };
    expect(pathsOf([rollout({ strategy: { canary } })])).toEqual(
      expect.arrayContaining(under("canary", "pingPong.pingService", "pingPong.pongService")),
    );
  });

  test.each([
    [
      { metadata: { name: "stable", annotations: { "argo-rollouts.argoproj.io/managed-by-rollouts": "cart" } } },
      '"cart"',
    ],
    [{ spec: { selector: { app: "shop", tier: "web" } } }, "tier=web"],
    [{ spec: { selector: { app: "cart" } } }, "app=cart"],
  ])("with %j is refused", (fields, words) => {
    expect(problemsOf([{ ...service("stable"), ...fields }, ...basic({}).slice(1)])).toEqual([
      { path: ["spec", "strategy", "canary", "stableService"], message: expect.stringContaining(words) },
    ]);
  });

  test("is needed on both sides of a router that selects no pods itself", () => {
    const read = () => ({ splits: [{ stable: 100, canary: 0, arms: [] }] });
    const routers = [{ name: "acme", needs: () => [], read, setWeights: () => [] }];
    const using = (services) => routed({ trafficRouting: { plugins: { acme: {} } }, ...services });
    expect(pathsOf(using({}), { routers })).toEqual([]);
    expect(pathsOf(using({ canaryService: undefined }), { routers })).toEqual(["spec.strategy.canary"]);
  });
});

describe("an analysis template", () => {
  const analyses = [{ name: "errors", templateName: "errors" }];
  const everywhere = basic({ analysis: ANALYSIS, steps: [{ analysis: ANALYSIS }, trial({ analyses })] });
  const around = blueGreen({ prePromotionAnalysis: ANALYSIS, postPromotionAnalysis: ANALYSIS });
  const starting = (prefixes) => prefixes.map((prefix) => expect.stringContaining(prefix));

  test("that is missing is reported wherever it is used", () => {
    expect(pathsOf(everywhere)).toEqual(
      starting(under("canary", "analysis", "steps[0].analysis", "steps[1].experiment.analyses[0]")),
    );
    expect(pathsOf(around)).toEqual(starting(under("blueGreen", "prePromotionAnalysis", "postPromotionAnalysis")));
  });

  test("that never ends is refused only where an update would wait for it", () => {
    const endless = analysisTemplate({ interval: "1m" });
    expect(pathsOf([endless, ...everywhere])).toEqual(starting(under("canary", "steps[0].analysis")));
    expect(pathsOf([endless, ...around])).toHaveLength(2);
  });
});

describe("a workload", () => {
  const selector = { matchLabels: { app: "shop" } };
  const workload = (kind, spec) => ({ apiVersion: "apps/v1", kind, metadata: { name: "base" }, spec });
  const borrowing = (kind, apiVersion = "apps/v1", spec = {}) =>
    rollout({
      template: undefined,
      selector: undefined,
      workloadRef: { apiVersion, kind, name: "base" },
      strategy: { canary: {} },
      ...spec,
    });

  test("may be a Deployment, a ReplicaSet or a PodTemplate", () => {
    for (const kind of ["Deployment", "ReplicaSet"]) {
      expect(pathsOf([workload(kind, { selector, template: podTemplate() }), borrowing(kind)])).toEqual([]);
    }
    const bare = { apiVersion: "v1", kind: "PodTemplate", metadata: { name: "base" }, template: podTemplate() };
    expect(pathsOf([bare, borrowing("PodTemplate", "v1", { selector })])).toEqual([]);
    expect(pathsOf([bare, borrowing("PodTemplate", "v1")])).toEqual(["spec.selector"]);
  });

  test("must exist and have a template that the selector matches", () => {
    expect(problemsOf([borrowing("Deployment")])).toMatchObject([
      { path: ["spec", "workloadRef", "name"], missing: { kind: "Deployment", name: "base" } },
    ]);
    expect(pathsOf([workload("Deployment", { selector }), borrowing("Deployment")])).toEqual(["spec.workloadRef.name"]);
    const other = workload("Deployment", { selector: { matchLabels: { app: "cart" } }, template: podTemplate() });
    expect(pathsOf([other, borrowing("Deployment")])).toEqual([expect.stringMatching(/^spec\.selector/)]);
  });
});

test("a field of the wrong type is reported by itself, and a wrong value together with what is missing", () => {
  expect(pathsOf(basic({ steps: "all" }).slice(1))).toEqual(under("canary", "steps"));
  expect(pathsOf(basic({ maxSurge: [] }).slice(1))).toEqual(under("canary", "maxSurge"));
  expect(pathsOf(basic({ typo: true }).slice(1))).toEqual(under("canary", "typo", "stableService"));
});

test("a status that cannot be read is reported at its field", () => {
  expect(pathsOf([{ ...rollout({ strategy: { canary: {} } }), status: { abort: "yes" } }])).toEqual(["status.abort"]);
});

test("an experiment that could not be made is found among other steps", () => {
  const weighted = trial({ templates: [{ name: "trial", specRef: "canary", weight: 10 }] });
  const manifests = routed({ steps: [{ pause: {} }, weighted] }, { template: podTemplate("v1", { ports: undefined }) });
  expect(pathsOf(manifests)).toEqual(under("canary", "steps[1].experiment.templates[0].weight"));
});

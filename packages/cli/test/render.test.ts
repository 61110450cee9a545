// What needs neither helm nor kustomize. The rest is in ../render-test.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ANALYSIS, autoscaler, health, routed, service } from "../../check/test/support.ts";
import {
  app,
  application,
  applicationSet,
  chart,
  checkIn,
  committed,
  flux,
  LIMIT,
  repository,
  stepsAt,
  under,
  yaml,
} from "./repository.ts";

const check = (files, words) => checkIn(repository(files), words, { PATH: "" });
const OVERLAY = { "base/app.yaml": app(), "base/kustomization.yaml": { resources: ["app.yaml"] } };

test("without the tools, what may have a Rollout stops the check, and nothing else does", async () => {
  const { status, said, findings } = await check({
    ...OVERLAY,
    ...under("web", chart()),
    "other/Chart.yaml": "apiVersion: v2\nappVersion: %VERSION%\n",
    "tools/kustomization.yaml": { resources: ["service.yaml"] },
    "tools/service.yaml": service("tools"),
  });
  expect([status, said]).toEqual([2, ["not-rendered base/kustomization.yaml base", "not-rendered web/Chart.yaml web"]]);
  expect(findings[1]).toMatchObject({
    message: "not rendered, as helm is not installed",
    remedy: expect.stringContaining("--no-render"),
  });
});

test("a kustomization with the notifications' ConfigMap has no Rollout, although its messages name one", async () => {
  const metadata = { name: "argo-rollouts-notification-configmap" };
  const { status, said } = await check({
    "app.yaml": app(),
    "argo/kustomization.yaml": { resources: ["messages.yaml"] },
    "argo/messages.yaml": {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata,
      data: { "template.a": "message: Rollout {{ end }}" },
    },
  });
  expect([status, said]).toEqual([0, ["notification-config argo/messages.yaml"]]);
});

test("--no-render reads each file as it is", async () => {
  const { status, exposures, said } = await check({ ...OVERLAY, ...under("web", chart()) }, [".", "--no-render"]);
  expect([status, exposures, said]).toEqual([
    0,
    { "base/app.yaml default/web": 10 },
    ["skipped web/templates/rollout.yaml"],
  ]);
});

test("a broken file stops the check only if a Rollout could need it", async () => {
  const broken = (name) => `apiVersion: v1\nkind: Service\nmetadata:\n  name: ${name}\nspec: [\n`;
  const { said } = await check({ "app.yaml": app(), "mail.yaml": broken("mail"), "stable.yaml": broken("stable") });
  expect(said).toEqual(["skipped mail.yaml", "unreadable stable.yaml"]);
});

test("exclude leaves out files and targets, and defaultNamespace places a Rollout", async () => {
  const { status, exposures } = await check({
    ...OVERLAY,
    "app.yaml": app(),
    "old/testdata/app.yaml": "kind: Rollout\n[",
    "argo.yaml": application("base", { path: "base" }),
    "rollstate.config.yaml": { exclude: ["base", "**/testdata"], defaultNamespace: "shop" },
  });
  expect([status, exposures]).toEqual([0, { "app.yaml shop/web": 10 }]);
});

test("an Application gives its folder a namespace, which brings it into a policy's scope", async () => {
  const { exposures, said } = await check({
    "k8s/app.yaml": app(50),
    "k8s/drafts/app.yaml": app(5),
    "argo/apps.yaml": yaml(application("dev", { path: "k8s" }), application("prod", { path: "./k8s/" })),
    "rollstate.config.yaml": { policies: [{ maxExposure: 20, scope: { namespaces: ["prod"] } }] },
  });
  expect(exposures).toEqual({ "k8s/drafts/app.yaml default/web": 5, "dev dev/web": 50, "prod prod/web": 50 });
  expect(said).toEqual(["max-exposure k8s/app.yaml prod"]);
});

const ENVS = {
  "envs/dev/app.yaml": app(50),
  "envs/dev/env.json": '{ "cluster": { "zone": "eu" } }',
  "envs/prod/app.yaml": app(10),
  "envs/prod/env.json": '{ "cluster": { "zone": "us" } }',
};
const BOTH = ["dev dev/web", "prod prod/web"];
const byEnv = { list: { elements: [{ env: "dev" }, { env: "prod" }] } };

test.concurrent.each([
  ["a list", [byEnv], application("{{env}}", { path: "envs/{{ env }}" }), {}, BOTH],
  [
    "folders",
    [{ git: { directories: [{ path: "envs/*" }, { path: "envs/dev", exclude: true }] } }],
    application("{{path.basename}}", { path: "{{path}}" }, "{{path[0]}}"),
    {},
    ["envs/dev/app.yaml default/web", "prod envs/web"],
  ],
  [
    "files, in Go's syntax",
    [{ git: { files: [{ path: "envs/**/env.json" }] } }],
    application("{{ index .path.segments 1 }}", { path: "{{.path.path}}" }, "{{ .cluster.zone }}"),
    { goTemplate: true },
    ["dev eu/web", "prod us/web"],
  ],
  [
    "a matrix with clusters that no source needs",
    [{ matrix: { generators: [{ clusters: {} }, byEnv] } }],
    application("{{env}}", { path: "envs/{{env}}" }),
    {},
    BOTH,
  ],
  [
    "a merge and a selector",
    [
      {
        merge: { mergeKeys: ["env"], generators: [byEnv, { list: { elements: [{ env: "prod", on: "1" }] } }] },
        selector: { matchLabels: { on: "1" } },
      },
    ],
    application("{{env}}", { path: "envs/{{env}}" }),
    {},
    ["envs/dev/app.yaml default/web", "prod prod/web"],
  ],
])("an ApplicationSet is followed through %s", async (_, generators, template, fields, expected) => {
  const { exposures, said } = await check({ ...ENVS, "set.yaml": applicationSet(generators, template, fields) });
  expect([Object.keys(exposures), said]).toEqual([expected, []]);
});

test("what cannot be followed is an error if it may have a Rollout, and otherwise a warning", async () => {
  const remote = (name, valuesObject) =>
    application(name, { repoURL: "https://me:hunter2@charts.invalid", chart: name, helm: { valuesObject } });
  const { status, said, stdout } = await check({
    ...ENVS,
    "a.yaml": applicationSet([{ clusters: {} }], application("{{name}}", { path: "envs/{{name}}" })),
    "b.yaml": remote("redis", { replicas: 3 }),
    "c.yaml": remote("service", { steps: stepsAt(100) }),
    "d.yaml": application("plugin", { path: "envs/dev", plugin: { name: "cue" } }),
    "e.yaml": { steps: stepsAt(100) },
  });
  expect([status, said]).toEqual([
    2,
    [
      "not-rendered a.yaml set",
      "skipped b.yaml redis",
      "not-rendered c.yaml service",
      "not-rendered d.yaml plugin",
      "skipped e.yaml",
    ],
  ]);
  expect(
    JSON.parse(stdout)
      .findings.map(({ message }) => message)
      .join(),
  ).not.toContain("hunter2");
});

test("Flux's variables are replaced, and one that cannot be read is not guessed", async () => {
  const files = (substituteFrom) => ({
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is Flux's syntax
    "apps/app.yaml": app(77).replace("77", "${weight:=5}"),
    "clusters/vars.yaml": { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "vars" }, data: { weight: "30" } },
    "clusters/apps.yaml": flux("apps", { path: "./apps", postBuild: { substituteFrom } }),
  });
  expect((await check(files([{ kind: "ConfigMap", name: "vars" }]))).exposures).toEqual({ "apps default/web": 30 });
  expect((await check(files([{ kind: "Secret", name: "vars" }]))).said).toEqual(["not-rendered apps/app.yaml apps"]);
});

test("a target borrows what it names from a shared one, and nothing from another environment", async () => {
  const gated = yaml(...routed({ steps: [{ setWeight: 10 }, { analysis: ANALYSIS }] }, { replicas: 1 }));
  const files = (folder) => ({
    "dev/app.yaml": app(),
    "prod/app.yaml": gated,
    [`${folder}/more.yaml`]: yaml(health({ initialDelay: "5m" })),
    "platform/scaler.yaml": yaml(autoscaler(2, 9)),
    "apps.yaml": yaml(...["dev", "prod", "platform"].map((name) => application(name, { path: name }, "shop"))),
  });
  expect((await check(files("platform"))).said).toEqual([]);
  expect((await check(files("dev"))).said).toEqual(["missing-reference prod/app.yaml prod"]);
});

test("under a base, most untouched targets are left out, unless a policy or a shared object needs them", async () => {
  const names = Array.from({ length: 20 }, (_, index) => `app-${index}`);
  const since = (changes, config = LIMIT) => {
    const cwd = repository({
      ...Object.fromEntries(names.map((name) => [`${name}/app.yaml`, app()])),
      "apps.yaml": yaml(...names.map((name) => application(name, { path: name }))),
      "rollstate.config.yaml": config,
    });
    committed(cwd);
    for (const [file, content] of Object.entries(changes)) writeFileSync(join(cwd, file), content);
    return checkIn(cwd, [".", "--base", "HEAD"]);
  };
  const touched = await since({ "app-3/app.yaml": app(100) });
  expect([touched.said, touched.base.targetsLeftOut]).toEqual([["max-exposure app-3/app.yaml app-3"], 3]);
  expect(touched.rollouts.filter(({ figures }) => figures).map(({ target }) => target)).toEqual(["app-3"]);

  const scoped = await since(
    {},
    { policies: names.map((name) => ({ maxExposure: 20, scope: { namespaces: [name] } })) },
  );
  expect([scoped.said, scoped.rollouts.length]).toEqual([[], 20]);
  expect((await since({ "shared.yaml": yaml(health()) })).rollouts).toHaveLength(20);
});

test("a move into a policy's scope is reported, although the Rollout is the same", async () => {
  const tree = (folder) => ({ "k8s/app.yaml": app(50), [`${folder}/web.yaml`]: application("web", { path: "k8s" }) });
  const config = { policies: [{ maxExposure: 20, scope: { paths: ["pr/prod"] } }] };
  const from = (folder) =>
    check({ ...under("main", tree(folder)), ...under("pr", tree("prod")), "rollstate.config.yaml": config }, [
      "pr",
      "--base",
      "main",
    ]);
  expect([(await from("dev")).status, (await from("prod")).status]).toEqual([1, 0]);
});

test("a field of any wrong type in an Application or a Flux object gives a report, and no crash", async () => {
  const helm = {
    valueFiles: ["a.yaml"],
    values: "a: 1",
    parameters: [{ name: "a", value: "b" }],
    fileParameters: [{ name: "a", path: "values.yaml" }],
    ignoreMissingValueFiles: true,
  };
  const kustomize = {
    images: ["a=b:c"],
    replicas: [{ name: "a", count: 1 }],
    patches: [{ patch: "a: 1" }],
    components: ["c"],
  };
  const selector = { matchLabels: { env: "dev" }, matchExpressions: [{ key: "env", operator: "In", values: ["dev"] }] };
  const git = { files: [{ path: "envs/*/env.json" }], values: { a: "{{path}}" } };
  const sourceRef = { kind: "GitRepository", name: "flux-system" };
  const reference = { kind: "ConfigMap", name: "a", targetPath: "b" };
  const samples = [
    application("a", [
      { path: "web", helm },
      { path: "base", kustomize },
      { path: "envs", directory: { include: "*.txt" } },
    ]),
    applicationSet(
      [{ merge: { mergeKeys: ["env"], generators: [{ ...byEnv, selector }, { git }] } }],
      application("a", { path: "web" }),
    ),
    flux("a", {
      path: "base",
      patches: [{ patch: "a: 1" }],
      postBuild: { substitute: { a: "b" }, substituteFrom: [reference] },
    }),
    {
      apiVersion: "helm.toolkit.fluxcd.io/v2",
      kind: "HelmRelease",
      metadata: { name: "a" },
      spec: {
        chart: { spec: { chart: "web", sourceRef, valuesFiles: ["a"] } },
        valuesFrom: [reference],
        postRenderers: [{ kustomize }],
      },
    },
  ];
  const spoilt = (value) =>
    Object.entries(typeof value === "object" ? value : {}).flatMap(([key, child]) =>
      [null, 7, "", "/", "a\0[", [null], { a: null }, ...spoilt(child)].map((wrong) =>
        Object.assign(structuredClone(value), { [key]: wrong }),
      ),
    );
  const { stderr, verdict } = await check({
    ...OVERLAY,
    ...ENVS,
    ...under("web", chart()),
    "all.yaml": yaml(...samples.flatMap(spoilt)),
  });
  expect(verdict, stderr.slice(0, 1000)).toBe("incomplete");
});

test("no line that may hold a credential is quoted", async () => {
  const { said, stdout } = await check({
    "remote/kustomization.yaml": { resources: ["https://me:hunter2@git.invalid/base"] },
    "signed/kustomization.yaml": { resources: ["https://git.invalid/app.yaml?sig=hunter2"] },
    "literals/kustomization.yaml": "resources: [app.yaml]\nsecretGenerator: [{ literals: [A=hunter2 }]\n",
    "literals/app.yaml": app(),
    "argo.json": JSON.stringify(application("db", { chart: "db", helm: { valuesObject: { password: "hunter2" } } })),
  });
  expect(said).toHaveLength(4);
  expect(stdout).not.toContain("hunter2");
});

test.each(["releaseName", "RELEAſENAME"])("a kustomization cannot give Helm a flag as its %s", async (field) => {
  const { findings } = await check({
    ...under("charts/web", chart()),
    "kustomization.yaml": { helmCharts: [{ name: "web", [field]: "--post-renderer=./program" }] },
  });
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining("can run a plugin")]);
});

test("an Application that does not parse stops the check if it may deploy a Rollout", async () => {
  const broken = (source) => `${yaml(application("a", source))}  project: [\n`;
  const { status, said } = await check({
    ...ENVS,
    "mail.yaml": broken({ path: "mail" }),
    "prod.yaml": broken({ path: "./envs/prod" }),
    "root.yaml": application("root", { path: "argo" }),
    "argo/all.yaml": broken({ path: "envs/*" }),
  });
  expect([status, said.filter((each) => each.startsWith("not-rendered"))]).toEqual([
    2,
    ["not-rendered argo/all.yaml", "not-rendered prod.yaml"],
  ]);
});

test("a folder with no manifests is reported, and an empty one, as of a submodule, stops the check", async () => {
  const cwd = repository({
    "app.yaml": app(),
    "mail/helmfile.yaml": { releases: [] },
    "a.yaml": application("mail", { path: "mail" }),
    "b.yaml": application("shop", { path: "shop" }),
    "c.yaml": flux("shop", { path: "shop" }),
  });
  mkdirSync(join(cwd, "shop"));
  expect((await checkIn(cwd)).findings.map(({ rule, file }) => `${rule} ${file}`)).toEqual([
    "skipped a.yaml",
    "not-rendered b.yaml",
    "not-rendered c.yaml",
  ]);
});

test("a remote chart that is asked for a Rollout stops the check", async () => {
  const { said } = await check({
    "a.yaml": application("a", { chart: "app", helm: { valuesObject: { workload: "Rollout" } } }),
    "b.yaml": application("b", { chart: "app", helm: { parameters: [{ name: "rollout.enabled", value: "true" }] } }),
    "c.yaml": application("c", { chart: "app", helm: { values: "rollout:\n  enabled: false\n" } }),
  });
  expect(said).toEqual(["not-rendered a.yaml a", "not-rendered b.yaml b", "skipped c.yaml c"]);
});

test("a manifest in a chart's folder is judged, unless it is one of its templates", async () => {
  const { exposures } = await check({
    "Chart.yaml": { apiVersion: "v2", name: "tools", version: "1.0.0" },
    "k8s/web.json": JSON.stringify(routed({ steps: stepsAt(50) }, { replicas: 1 })[0]),
    "ops/templates/web.yaml": app(30),
  });
  expect(exposures).toEqual({ "k8s/web.json default/web": 50, "ops/templates/web.yaml default/web": 30 });
});

test("Flux reads the ConfigMap of its own namespace, and guesses no weight of a release", async () => {
  const vars = (namespace, weight) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "vars", namespace },
    data: { weight },
  });
  const from = (kind) => flux("apps", { path: "apps", postBuild: { substituteFrom: [{ kind, name: "vars" }] } });
  const inProd = { ...from("ConfigMap"), metadata: { name: "apps", namespace: "prod" } };
  const variable = ["$", "{weight:=5}"].join("");
  const { exposures } = await check({
    "apps/app.yaml": app(77).replace("77", variable),
    "flux.yaml": yaml(vars("dev", "10"), vars("prod", "60"), inProd),
  });
  expect(exposures).toEqual({ "apps default/web": 60 });
  const { findings } = await check({
    "apps/release.yaml": {
      apiVersion: "helm.toolkit.fluxcd.io/v2",
      kind: "HelmRelease",
      metadata: { name: "web" },
      spec: { values: { canary: { first: variable } } },
    },
    "flux.yaml": from("Secret"),
  });
  expect(findings).toContainEqual(
    expect.objectContaining({ rule: "not-rendered", message: expect.stringContaining("may come from Secret vars") }),
  );
});

test("a kustomization cannot rewrite the plugins that it lists", async () => {
  const { findings } = await check({
    "app.yaml": app(),
    "kustomization.yaml": { resources: ["app.yaml"], generators: ["plugins"] },
    "plugins/kustomization.yaml": {
      resources: ["map.yaml"],
      patches: [{ patch: "kind: HelmChartInflationGenerator" }],
    },
    "plugins/map.yaml": { apiVersion: "builtin", kind: "ConfigMapGenerator", metadata: { name: "map" } },
  });
  expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining("can run a plugin")]);
});

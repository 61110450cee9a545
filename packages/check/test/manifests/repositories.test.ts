import { describe, expect, test } from "vitest";
import { codes, errors, ROLLOUT, read, readFiles, rollout, service, template, yaml } from "./fixtures.ts";

const withService = (metadata = {}) => rollout({ stableService: "web" }, {}, metadata);
const analysed = (name) => rollout({ steps: [{ analysis: { templates: [{ templateName: "t" }] } }] }, {}, { name });
const filesUsed = ({ applications }) => applications.map(({ references }) => references.map(({ file }) => file));

describe("which object a name means", () => {
  test("namesakes in sibling folders are separate applications, and do not borrow from each other", () => {
    const input = readFiles({
      "dev/rollout.yaml": yaml(withService()),
      "prod/rollout.yaml": yaml(withService()),
      "prod/net/service.yaml": yaml(service("web")),
    });
    expect(input.applications.map(({ file }) => file.split("/")[0])).toEqual(["dev", "prod"]);
    expect(filesUsed(input)).toEqual([[], ["prod/net/service.yaml"]]);
    expect(input.diagnostics).toMatchObject([{ code: "stand-in", file: "dev/rollout.yaml" }]);
  });

  test("a folder with no Rollout serves all, unless one has its own", () => {
    const input = readFiles({
      "apps/a/rollout.yaml": yaml(analysed("a")),
      "apps/b/rollout.yaml": yaml(analysed("b")),
      "apps/b/template.yaml": yaml(template("t")),
      "shared/template.yaml": yaml(template("t")),
    });
    expect(filesUsed(input)).toEqual([["shared/template.yaml"], ["apps/b/template.yaml"]]);
  });

  test("environments that are told apart by their paths are kept apart", () => {
    const input = readFiles({
      "rollouts/dev.yaml": yaml(withService()),
      "rollouts/prod.yaml": yaml(withService()),
      "services/dev.yaml": yaml(service("web", {}, 1)),
      "services/prod.yaml": yaml(service("web", {}, 2)),
    });
    expect(filesUsed(input)).toEqual([["services/dev.yaml"], ["services/prod.yaml"]]);
    expect(input.diagnostics).toEqual([]);
  });

  test("another Rollout's file lends its templates, but not the Service that it uses itself", () => {
    const input = readFiles({
      "a.yaml": yaml(withService(), service("web"), analysed("a"), template("t")),
      "b.yaml": yaml(withService(), analysed("b")),
    });
    expect(filesUsed(input)).toEqual([["a.yaml"], ["a.yaml"], [], ["a.yaml"]]);
  });

  test("two different candidates that are equally near give a warning", () => {
    const input = readFiles({
      "a.yaml": yaml(service("web", {}, 1)),
      "b.yaml": yaml(service("web", {}, 2)),
      "rollout.yaml": yaml(withService()),
    });
    expect(input.diagnostics).toMatchObject([
      { code: "ambiguous-reference", file: "b.yaml", message: expect.stringContaining("a.yaml:1") },
    ]);
  });

  test("the context fills gaps, gives way to the input, and adds no application", () => {
    const context = { "shared.yaml": yaml(template("t"), service("web"), analysed("other")) };
    const input = readFiles({ "app.yaml": yaml(analysed("a"), withService(), service("web")) }, context);
    expect(filesUsed(input)).toEqual([["shared.yaml"], ["app.yaml"]]);
  });

  test.each([
    [{ namespace: "shop" }, {}],
    [{}, { namespace: "shop" }],
  ])("a namespace on only the Rollout (%j) or its Service (%j) still matches", (onRollout, onService) => {
    const input = read(yaml(withService(onRollout), service("web", onService)));
    expect(input.diagnostics).toEqual([]);
    expect(input.applications[0].objects.map(({ metadata }) => metadata.namespace)).toEqual(["shop", "shop"]);
  });

  test("different namespaces, and kinds of other groups, do not match", () => {
    const knative = { ...service("web"), apiVersion: "serving.knative.dev/v1" };
    const input = read(yaml(withService({ namespace: "a" }), service("web", { namespace: "b" }), knative));
    expect(codes(input)).toEqual(["stand-in"]);
  });

  const clusterWide = { ...template("t"), kind: "ClusterAnalysisTemplate" };
  test.each([
    [[rollout({ stableService: "web-stabel" }), service("web-stable")], "did you mean web-stable?"],
    [[withService({ namespace: "a" }), service("web", { namespace: "b" })], expect.stringContaining("namespace b")],
    [[withService(), { ...service("web"), apiVersion: "apps/v1" }], expect.stringContaining("convert it to v1")],
    [[analysed("a"), clusterWide], expect.stringContaining("add clusterScope: true")],
    [[rollout({ stableService: "web-a", canaryService: "web-b" }), service("web-a")], undefined],
  ])("the notice of a stand-in names what was probably meant (%#)", (objects, expected) => {
    expect(read(yaml(...objects)).diagnostics.map(({ remedy }) => remedy)).toEqual([expected]);
  });

  test("neighbours are found by kind, within the application", () => {
    const autoscaler = { apiVersion: "autoscaling/v2", kind: "HorizontalPodAutoscaler", metadata: { name: "web" } };
    const input = readFiles({ "a/app.yaml": ROLLOUT, "b/app.yaml": ROLLOUT, "b/hpa.yaml": yaml(autoscaler) });
    const kind = { apiVersion: "autoscaling/v1", kind: autoscaler.kind };
    expect(input.applications.map((application) => application.neighbours(kind).length)).toEqual([0, 1]);
  });
});

describe("what only looks like a Rollout", () => {
  const head = "apiVersion: argoproj.io/v1alpha1\nkind: Rollout\nmetadata:\n  name: web\n";

  test.each([
    ["a few fields", `${head}spec:\n  replicas: 9\n`],
    ["an image", `${head}spec:\n  template:\n    spec:\n      containers: [{name: web, image: "web:v2"}]\n`],
    ["a directive", `${head}$patch: delete\n`],
  ])("a Kustomize patch of %s is skipped with a notice", (_name, patch) => {
    const input = readFiles({ "base/rollout.yaml": ROLLOUT, "prod/patch.yaml": patch });
    expect(input.diagnostics).toMatchObject([{ severity: "notice", code: "kustomize-patch", file: "prod/patch.yaml" }]);
    expect(input.applications).toHaveLength(1);
  });

  test("so is whatever a kustomization lists as a patch", () => {
    const input = readFiles({
      "prod/kustomization.yaml": "patches:\n  - path: ../patches/a.yaml\npatchesStrategicMerge:\n  - ./b.yaml\n",
      "patches/a.yaml": ROLLOUT,
      "prod/b.yaml": ROLLOUT,
    });
    expect(codes(input)).toEqual(["kustomize-patch", "kustomize-patch"]);
  });

  test("a workloadRef Rollout with no selector is no patch", () => {
    const workloadRef = { apiVersion: "apps/v1", kind: "Deployment", name: "web" };
    const input = read(yaml(rollout({}, { selector: undefined, template: undefined, workloadRef })));
    expect(input.applications.map(({ valid }) => valid)).toEqual([true]);
  });

  test("nor is a whole Rollout whose selector was forgotten", () => {
    expect(errors(read(yaml(rollout({}, { selector: undefined }))))).toMatchObject([{ path: ["spec", "selector"] }]);
  });

  test("nor one whose workloadRef is misspelt", () => {
    const input = read(`${head}spec:\n  workloadref: {apiVersion: apps/v1, kind: Deployment, name: web}\n`);
    expect(errors(input)).toContainEqual(expect.objectContaining({ remedy: "did you mean workloadRef?" }));
  });

  test("another product's Rollout is skipped with a notice", () => {
    const input = read(ROLLOUT.replace("argoproj.io", "rollouts.kruise.io"));
    expect([codes(input), input.applications]).toEqual([["other-api-group"], []]);
  });

  test.each([
    ROLLOUT.replace("replicas: 4", "replicas: {{ .Values.replicas }}"),
    ROLLOUT.replace("web:v1", '"{{ .Values.image }}"'),
    ROLLOUT.replace("name: web", 'name: {{ include "web.name" . }}'),
    ROLLOUT.replace("name: web", "name: web-{{ .Release.Name }}"),
    `{{- if .Values.enabled }}\n${ROLLOUT}---\n${ROLLOUT}{{- end }}\n`,
    `{{- range $name := list "a" "b" }}\n---\n${ROLLOUT}{{- end }}\n`,
  ])("an unrendered Helm template is named, and the other files are read (%#)", (chart) => {
    const input = readFiles({ "chart/templates/rollout.yaml": chart, "plain.yaml": ROLLOUT });
    expect(input.diagnostics).toMatchObject([{ severity: "warning", code: "helm-template" }]);
    expect(input.applications.map(({ rollout }) => rollout.file)).toEqual(["plain.yaml"]);
  });

  test("Argo's arguments, Vault's templates and comments are not Helm", () => {
    const annotations = { a: "{{args.x}}", b: '{{- with secret "db" -}}{{ .Data.Values }}{{- end }}' };
    const input = read(`# was {{ .Values.name }}\n${yaml(rollout({}, {}, { annotations }))}`);
    expect([codes(input), input.applications.length]).toEqual([[], 1]);
  });

  test.each([
    ["AlertmanagerConfig", '{{ template "slack.title" . }}'],
    ["Application", "name: {{ .Release.Name }}"],
    ["ConfigMap", "{{ .Values.name }}"],
  ])("a template inside an %s does not hide the Rollout beside it", (kind, text) => {
    const items = [{ apiVersion: "v1", kind, metadata: { name: "a" }, data: { text } }, rollout()];
    for (const input of [read(yaml(...items)), read(yaml({ apiVersion: "v1", kind: "List", items }))]) {
      expect([codes(input), input.applications.length]).toEqual([[], 1]);
    }
  });

  test.each([
    "kind: Rollout\nreplicaCount: 2\n",
    "apiVersion: apps/v1\nkind: Deployment\nimage: {tag: v1}\n",
    "apiVersion: v1\nkind: Service\nmetadata: {generateName: web-}\n",
  ])("a chart's values, and what nothing can refer to, are ignored: %j", (text) => {
    expect(readFiles({ "app.yaml": ROLLOUT, "values.yaml": text }).diagnostics).toEqual([]);
  });

  test.each([
    ["Job", "warning"],
    ["Service", "error"],
    ["AnalysisRun", "error"],
    ["List", "error"],
  ])("a %s that does not parse is a %s", (kind, severity) => {
    const input = read(`apiVersion: v1\nkind: ${kind}\nimage: {{IMAGE}}\n---\n${ROLLOUT}`);
    expect(input).toMatchObject({ diagnostics: [{ code: "syntax", severity }], applications: [{ valid: true }] });
  });

  test("a Rollout that is lost to a forgotten --- is not lost in silence", () => {
    const [first] = read(ROLLOUT + yaml(service("web"))).diagnostics;
    expect(first).toMatchObject({ code: "repeated-key", line: 23, remedy: expect.stringContaining("---") });
  });

  test("files that are not manifests need not even parse", () => {
    const files = {
      "app.yaml": ROLLOUT,
      "tsconfig.json": "{ // a: b: c\n}",
      "Chart.yaml": "apiVersion: v2\nname: web",
    };
    expect(readFiles(files).diagnostics).toEqual([]);
  });
});

import { formatPath } from "@rollstate/core/internal";
import { describe, expect, test } from "vitest";
import { errors, ROLLOUT, read, readFiles, rollout, service, template, yaml } from "./fixtures.ts";

const brief = (input) =>
  errors(input).map(({ path, line, column, remedy }) => [formatPath(path), `${line}:${column}`, remedy]);

function podErrors(container, pod = {}, labels = {}) {
  const spec = { containers: [{ name: "web", image: "web:v1", ...container }], ...pod };
  const input = read(yaml(rollout({}, { template: { metadata: { labels: { app: "web", ...labels } }, spec } })));
  return errors(input).map(({ path }) => formatPath(path.slice(2)).replace("spec.containers[0].", ""));
}

describe("what to write instead", () => {
  test.each([
    ["replicas:", "replica:", "spec.replica", "6:3", "did you mean replicas?"],
    ["setWeight", "set_weight", "spec.strategy.canary.steps[0].set_weight", "21:11", "did you mean setWeight?"],
    ["setWeight", "weight", "spec.strategy.canary.steps[0].weight", "21:11", "did you mean setWeight?"],
    ["strategy:", "stratgey:", "spec.stratgey", "18:3", "did you mean strategy?"],
    ["selector:", "selectors:", "spec.selectors", "7:3", "did you mean selector?"],
    ["image:", "imgae:", "spec.template.spec.containers[0].imgae", "17:11", "did you mean image?"],
    ["  replicas: 4", "  maxSurge: 1", "spec.maxSurge", "6:3", "move it to spec.strategy.canary.maxSurge"],
    ["spec:\n  replicas: 4", "replicas: 4\nspec:", "replicas", "5:1", "move it to spec.replicas"],
    [
      "pause: {}",
      "pause:\n          duration: 1m",
      "spec.strategy.canary.steps[1].duration",
      "23:11",
      "move it to spec.strategy.canary.steps[1].pause.duration",
    ],
    [
      "web:v1",
      "web:v1\n          volumes: []",
      "spec.template.spec.containers[0].volumes",
      "18:11",
      "move it to spec.template.spec.volumes",
    ],
    ["pause: {}", "pause:", "spec.strategy.canary.steps[1]", "22:11", expect.stringContaining("write pause: {}")],
    ["25", "25%", "spec.strategy.canary.steps[0].setWeight", "21:11", "write 25, as a bare number"],
    [
      "web:v1",
      "web:v1\n          imagePullPolicy: always",
      "spec.template.spec.containers[0].imagePullPolicy",
      "18:11",
      "did you mean Always?",
    ],
    [
      "    canary:",
      "    type: Canary\n    canary:",
      "spec.strategy.type",
      "19:5",
      expect.stringContaining("Deployment's"),
    ],
    ["argoproj.io/v1alpha1", "apps/v1", "apiVersion", "1:1", "write apiVersion: argoproj.io/v1alpha1"],
    ["argoproj.io/v1alpha1", "argoproj.io/v1", "apiVersion", "1:1", "write apiVersion: argoproj.io/v1alpha1"],
    ["Rollout", "Ｒｏｌｌｏｕｔ", "kind", "2:1", "did you mean Rollout?"],
    ["kind: Rollout\n", "", "kind", "1:1", "add one, such as kind: Rollout"],
    ["kind", "Kind", "Kind", "2:1", "did you mean kind?"],
    ["apiVersion", "apiversion", "apiversion", "1:1", "did you mean apiVersion?"],
    ["metadata", "metdata", "metdata", "3:1", "did you mean metadata?"],
    ["name: web", "nmae: web", "metadata.nmae", "4:3", "did you mean name?"],
    ["pause: {}", "pause", "spec.strategy.canary.steps[1]", "22:11", "write pause: {}"],
    ["pause: {}", "pause: 10m", "spec.strategy.canary.steps[1].pause", "22:11", "write { duration: 10m }"],
    [": 25", ":25", "spec.strategy.canary.steps[0]", "21:11", "put a space after the colon: setWeight: 25"],
    ["replicas: 4", "replicas: $REPLICAS", "spec.replicas", "6:3", expect.stringContaining("placeholder")],
    ["Rollout", "rollout", "kind", "2:1", "did you mean Rollout?"],
  ])("%j written as %j", (right, wrong, ...expected) => {
    expect(brief(read(ROLLOUT.replace(right, wrong)))).toEqual([expected]);
  });
});

test("a misspelt field of a template does not hide its bad condition", () => {
  const analysed = rollout({ steps: [{ analysis: { templates: [{ templateName: "t" }] } }] });
  const metric = { intervall: "1m", successCondition: "result => 1", failureCondition: "result < {{args.least}}" };
  const found = errors(read(yaml(analysed, template("t", metric))));
  expect(found.map(({ path }) => path.at(-1))).toEqual(["intervall", "successCondition"]);
});

describe("the pod template", () => {
  const mount = { name: "data", mountPath: "/data" };
  test.each([
    [{ env: [{ name: "PORT", value: 80 }] }, {}, "env[0].value"],
    [{ env: [{ value: "80" }] }, {}, "env[0].name"],
    [{ env: [{ name: "A", value: "a", valueFrom: {} }] }, {}, "env[0]"],
    [{ args: "--fast" }, {}, "args"],
    [{ name: "Web" }, {}, "name"],
    [{ image: undefined }, {}, "image"],
    [{}, { initContainers: [{ name: "web", image: "a" }] }, "name"],
    [{ ports: [{ containerPort: 70000 }] }, {}, "ports[0].containerPort"],
    [{ ports: [{ containerPort: 80, name: "a-name-that-is-too-long" }] }, {}, "ports[0].name"],
    [{ ports: [80, 81].map((containerPort) => ({ containerPort, name: "http" })) }, {}, "ports[1].name"],
    [{ readinessProbe: { httpGet: { port: "8080" } } }, {}, "readinessProbe.httpGet.port"],
    [{ livenessProbe: { periodSeconds: 1 } }, {}, "livenessProbe"],
    [{ resources: { limits: { memory: "512MB" } } }, {}, "resources.limits.memory"],
    [{ resources: { limits: { cpu: "-1" } } }, {}, "resources.limits.cpu"],
    [{ resources: { requests: { memory: "1Gi" }, limits: { memory: "1G" } } }, {}, "resources.requests.memory"],
    [{ volumeMounts: [mount] }, {}, "volumeMounts[0].name"],
    [{ volumeMounts: [mount, mount] }, { volumes: [{ name: "data" }] }, "volumeMounts[1].mountPath"],
    [{ volumeMounts: [{ ...mount, subPath: "../a" }] }, { volumes: [{ name: "data" }] }, "volumeMounts[0].subPath"],
    [{}, { volumes: [{ name: "data", emptyDir: {}, secret: {} }] }, "spec.volumes[0]"],
    [{}, { restartPolicy: "Never" }, "spec.restartPolicy"],
    [{}, { activeDeadlineSeconds: 5 }, "spec.activeDeadlineSeconds"],
  ])("%j in a container and %j in the pod is an error at %s", (container, pod, path) => {
    expect(podErrors(container, pod)).toEqual([path]);
  });

  test("labels need valid keys and values", () => {
    const labels = { "a b": "c", version: 1.2, owner: "a@b", empty: "" };
    expect(podErrors({}, {}, labels)).toEqual([
      "metadata.labels.a b",
      "metadata.labels.version",
      "metadata.labels.owner",
    ]);
  });

  test("recent fields and unusual but valid values pass", () => {
    const container = {
      restartPolicyRules: [],
      imagePullPolicy: "",
      ports: [{ containerPort: 80, hostPort: 0 }],
      resources: { requests: { cpu: "100m", memory: "1e3" }, limits: { cpu: 0.1, memory: "1k" } },
      lifecycle: { preStop: { sleep: { seconds: 5 } } },
    };
    expect(
      podErrors(container, { hostnameOverride: "a", volumes: [{ name: "a", image: { reference: "a" } }] }),
    ).toEqual([]);
  });
});

describe("where errors are placed", () => {
  test("every error is reported, in the order of the file", () => {
    const text = ROLLOUT.replace("4", "-4")
      .replace("image", "imag")
      .replace("25", "250")
      .replace("app: web", "app: api");
    expect(errors(read(text)).map(({ line }) => line)).toEqual([6, 7, 17, 21]);
  });

  test("inside a List in JSON", () => {
    const text = JSON.stringify({
      apiVersion: "v1",
      kind: "List",
      items: [service("a"), rollout({}, { replicas: -1 })],
    });
    expect(errors(read(text))).toMatchObject([
      { line: 1, column: text.indexOf('"replicas"') + 1, object: "Rollout/web" },
    ]);
  });

  test("a fault in a referenced object is placed in that object's file, once", () => {
    const canary = { steps: [{ analysis: { templates: [{ templateName: "t" }] } }] };
    const input = readFiles({
      "app.yaml": yaml(rollout(canary), rollout(canary, {}, { name: "api" })),
      "t.yaml": yaml(template("t", { successCondition: "result >" })),
    });
    expect(errors(input)).toMatchObject([{ file: "t.yaml", path: ["spec", "metrics", 0, "successCondition"] }]);
    expect(input.applications.map(({ valid }) => valid)).toEqual([false, false]);
  });

  test("a workload's template is checked, and its version must still be served", () => {
    const { selector, template } = rollout().spec;
    const workloadRef = { apiVersion: "apps/v1", kind: "Deployment", name: "web" };
    const deployment = {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name: "web" },
      spec: { selector, template },
    };
    const paths = (text) =>
      errors(readFiles({ "a.yaml": yaml(rollout({}, { template: undefined, workloadRef })), "b.yaml": text })).map(
        ({ file, path }) => `${file} ${path.at(-1)}`,
      );
    expect(paths(yaml(deployment).replace("image:", "imge:"))).toEqual(["b.yaml imge"]);
    expect(paths(yaml({ ...deployment, apiVersion: "apps/v1beta2" }))).toEqual(["b.yaml apiVersion"]);
  });

  test("a Service's misspelt selector is not silently ignored", () => {
    const text = `${yaml(rollout({ stableService: "web" }))}---\n${yaml(service("web")).replace("selector", "selecter")}`;
    expect(errors(read(text))).toMatchObject([{ object: "Service/web", remedy: "did you mean selector?" }]);
  });

  test("beside an error, what is merely kept elsewhere is still no error", () => {
    const input = read(yaml(rollout({ stableService: "web", maxSurg: 1 })));
    expect(errors(input).map(({ path }) => path.at(-1))).toEqual(["maxSurg"]);
  });

  test("a step plugin is refused by name", () => {
    const input = read(yaml(rollout({ steps: [{ plugin: { name: "acme/gate" } }] })));
    expect(errors(input)).toMatchObject([{ message: expect.stringContaining("acme/gate") }]);
  });
});

test.each(["2024", "no"])("the namespace %s is refused until it is quoted, and not taken for the default", (word) => {
  const inNamespace = (text) => read(ROLLOUT.replace("metadata:\n", `metadata:\n  namespace: ${text}\n`));
  expect(errors(inNamespace(word))).toMatchObject([{ line: 4, message: "must be text", remedy: "put it in quotes" }]);
  expect(inNamespace(`"${word}"`).applications).toMatchObject([{ namespace: word, valid: true }]);
});

import fc from "fast-check";
import { freeze } from "immer";
import { describe, expect, test } from "vitest";
import { formatPath } from "../../src/resources/problem.ts";
import { builtInRouters } from "../../src/routers/index.ts";
import { specProblems, withoutNulls } from "../../src/validation/index.ts";

const plugins = { routers: [...builtInRouters, { name: "acme/edge" }], steps: [{ name: "acme/gate" }] };
const pods = {
  selector: { matchLabels: { app: "cart" } },
  template: { metadata: { labels: { app: "cart" } }, spec: { containers: [{ name: "cart", fieldOfNextYear: 1 }] } },
};
const spec = (fields) => ({ ...pods, strategy: { canary: {} }, ...fields });
const canary = (fields) => spec({ strategy: { canary: fields } });
const steps = (...list) => canary({ steps: list });
const blueGreen = (fields) => spec({ strategy: { blueGreen: { activeService: "live", ...fields } } });
const routed = (trafficRouting, ...list) =>
  canary({ stableService: "live", canaryService: "next", trafficRouting, steps: list });
const borrowed = (workloadRef, fields = {}) => ({
  workloadRef: { apiVersion: "apps/v1", kind: "Deployment", name: "cart", ...workloadRef },
  strategy: { canary: {} },
  ...fields,
});

const managedRoutes = [{ name: "beta" }];
const istio = { istio: { virtualService: { name: "cart" } }, managedRoutes };
const alb = { alb: { ingress: "cart", servicePort: 80 }, managedRoutes };
const nginx = { nginx: { stableIngress: "cart" }, managedRoutes };
const gateway = (config) => ({ plugins: { "argoproj-labs/gatewayAPI": config } });
const pingPong = { pingService: "ping", pongService: "pong" };
const header = (headerValue, name = "beta") => ({
  setHeaderRoute: { name, match: [{ headerName: "x", headerValue }] },
});
const mirror = (match) => ({ setMirrorRoute: { name: "beta", match: [match] } });
const experiment = (...templates) => ({
  experiment: { templates: templates.map((one) => ({ name: "a", specRef: "canary", ...one })) },
});
const fieldArgument = (fieldPath) => ({ analysis: { args: [{ name: "a", valueFrom: { fieldRef: { fieldPath } } }] } });

const problemsOf = (given) =>
  specProblems(freeze({ spec: given }, true), plugins).map(
    ({ path, message }) =>
      `${formatPath(path).replace(/^spec\.(strategy\.canary\.)?(trafficRouting\.)?/, "")}: ${message}`,
  );

test.each([
  ["a plain rolling update", canary({})],
  ["null fields", spec({ replicas: null, misspelt: null, strategy: { canary: { steps: null }, blueGreen: null } })],
  [
    "every kind of pause",
    steps({ pause: {} }, { pause: { duration: 0 } }, { pause: { duration: "10" } }, { pause: { duration: "1h30m" } }),
  ],
  ["a workload without selector or template", borrowed({})],
  [
    "a workload with the template outline of a Go client",
    borrowed({}, { template: { metadata: { creationTimestamp: null }, spec: { containers: null } } }),
  ],
  [
    "an empty list beside the singular spelling",
    routed({ nginx: { ...nginx.nginx, stableIngresses: [] }, istio: { ...istio.istio, virtualServices: [] } }),
  ],
  ["routing without a router", canary({ trafficRouting: {}, dynamicStableScale: true })],
  ["a weight and a scale in one step", routed(istio, { setWeight: 5, setCanaryScale: { replicas: 1 } })],
  ["a header step that one of two routers can do", routed({ ...nginx, ...istio }, header({ regex: "a" }))],
  ["a larger total", routed({ ...nginx, maxTrafficWeight: 1000 }, { setWeight: 1000 })],
  [
    "ping-pong without further Services",
    canary({ pingPong, trafficRouting: { alb: { ...alb.alb, rootService: "root" } } }),
  ],
  [
    "supplied plugins",
    canary({ trafficRouting: { plugins: { "acme/edge": {} } }, steps: [{ plugin: { name: "acme/gate" } }] }),
  ],
  ["field arguments", steps(fieldArgument("metadata.labels['a']"), fieldArgument("status.stableRS"))],
])("accepts %s", (_, given) => {
  expect(problemsOf(given)).toEqual([]);
});

test.each(
  [
    [undefined, "spec: required: write a mapping"],
    [spec({ replicas: -1 }), "replicas: write a number of at least 0, not -1"],
    [spec({ replicas: "3" }), 'replicas: write a whole number, not "3"'],
    [spec({ replicas: 1.5 }), "replicas: write a whole number, not 1.5"],
    [spec({ strategy: undefined }), "strategy: required"],
    [spec({ strategy: { canary: null } }), "strategy: set canary or blueGreen"],
    [
      spec({ strategy: { canary: {}, blueGreen: { activeService: "a" } } }),
      "strategy: set canary or blueGreen, not both",
    ],
    [spec({ strategy: { Canary: {} } }), 'strategy.Canary: unknown field "Canary"'],
    [spec({ minReadySeconds: 600 }), "progressDeadlineSeconds: write a number greater than minReadySeconds"],
    [spec({ restartAt: "tomorrow" }), "restartAt: write an RFC 3339 time"],
    [spec({ selector: undefined }), "selector: a selector is required"],
    [spec({ selector: { matchLabels: { app: "help" } } }), 'selector: selector "app=help" does not match'],
    [spec({ selector: { matchLabels: { app: 1 } } }), 'selector.matchLabels.app: write a string, in quotes: "1"'],
    [spec({ template: undefined }), "template: required"],
    [spec({ template: { ...pods.template, spec: {} } }), "template.spec.containers: required"],
    [
      spec({ template: { ...pods.template, metadata: { labels: { app: true } } } }),
      "template.metadata.labels.app: write a string",
    ],
    [borrowed({ kind: "StatefulSet" }), "workloadRef.kind: write Deployment, ReplicaSet or PodTemplate"],
    [borrowed({ apiVersion: "v1" }), "workloadRef.apiVersion: write apps/v1"],
    [borrowed({ scaleDown: "always" }), 'workloadRef.scaleDown: write one of "never", "onsuccess", "progressively"'],
    [borrowed({}, pods), "template: template must be empty for workload reference rollout"],
    [{ ...borrowed({}), workloadRef: "cart" }, "workloadRef: write a mapping"],
    [blueGreen({ activeService: undefined }), "strategy.blueGreen.activeService: required"],
    [blueGreen({ previewService: "live" }), "strategy.blueGreen.previewService: name a Service other than"],
    [blueGreen({ scaleDownDelayRevisionLimit: 11 }), "strategy.blueGreen.scaleDownDelayRevisionLimit: write at most"],
    [blueGreen({ antiAffinity: {} }), "strategy.blueGreen.antiAffinity: set exactly one"],
    [canary({ maxSurge: "0%", maxUnavailable: 0 }), "maxSurge: maxSurge and maxUnavailable are both 0"],
    [canary({ maxSurge: "half" }), "maxSurge: write a number of pods or a percentage"],
    [canary({ maxSurge: true }), "maxSurge: write a whole number or a string, not true"],
    [canary({ stableService: "a", canaryService: "a" }), "canaryService: name a Service other than"],
    [canary({ scaleDownDelaySeconds: 0 }), "scaleDownDelaySeconds: works only with a router"],
    [
      canary({ trafficRouting: {}, scaleDownDelaySeconds: 1, dynamicStableScale: true }),
      "dynamicStableScale: cannot be combined",
    ],
    [canary({ trafficRouting: "smi", dynamicStableScale: true }), "trafficRouting: write a mapping"],
    [
      canary({ trafficRouting: { smi: {} }, stableService: "live" }),
      "canaryService: name a Service here: the smi router",
    ],
    [canary({ trafficRouting: { smi: {} }, stableService: "live", canaryService: 5 }), "canaryService: write a string"],
    [canary({ pingPong: { ...pingPong, pongService: "ping" } }), "pingPong.pongService: name a Service other than"],
    [canary({ pingPong, trafficRouting: alb }), "alb.rootService: required with pingPong"],
    [
      canary({ pingPong, trafficRouting: nginx, stableService: "a", canaryService: "b" }),
      "pingPong: nginx cannot do this",
    ],
    [steps({ pause: null }), "steps[0]: is empty"],
    [steps(null), "steps[0]: write a mapping, not null"],
    [steps({ setWieght: 1 }), 'steps[0].setWieght: unknown field "setWieght"'],
    [steps({ setWeight: 1, pause: {} }), "steps[0]: has setWeight and pause"],
    [steps({ setWeight: 101 }), "steps[0].setWeight: write a weight from 0 to 100"],
    [steps({ pause: { duration: "1d" } }), "steps[0].pause.duration: write a duration"],
    [steps({ pause: { duration: -1 } }), "steps[0].pause.duration: write a duration"],
    [steps({ setCanaryScale: { replicas: 1 } }), "steps[0].setCanaryScale: works only with a router"],
    [steps({ plugin: { name: "acme/other" } }), 'steps[0].plugin.name: step plugin "acme/other" was not supplied'],
    [
      steps(fieldArgument("metadata.generation")),
      "steps[0].analysis.args[0].valueFrom.fieldRef.fieldPath: write metadata.name",
    ],
    [steps(experiment()), "steps[0].experiment.templates: required"],
    [steps(experiment({}, {})), 'steps[0].experiment.templates[1].name: "a" is used twice'],
    [steps(experiment({ weight: 5 })), "steps[0].experiment.templates[0].weight: needs a router"],
    [routed(nginx, experiment({ weight: 5 })), "steps[0].experiment.templates[0].weight: nginx cannot do this"],
    [
      routed(istio, { setWeight: 60 }, experiment({ weight: 50 })),
      "steps[1].experiment.templates: weights of 50 here and 60",
    ],
    [routed(nginx, header({ exact: "a" })), "steps[0].setHeaderRoute: nginx cannot do this"],
    [
      routed(istio, header({ exact: "a" }, "staff")),
      'steps[0].setHeaderRoute.name: add "staff" to trafficRouting.managedRoutes',
    ],
    [
      routed(istio, header({ exact: "a", regex: "b" })),
      "steps[0].setHeaderRoute.match[0].headerValue: set exactly one",
    ],
    [
      routed(alb, header({ prefix: "a" })),
      "steps[0].setHeaderRoute.match[0].headerValue.prefix: alb cannot match by prefix",
    ],
    [routed(alb, mirror({})), "steps[0].setMirrorRoute: alb cannot do this"],
    [routed(istio, mirror({ path: {} })), "steps[0].setMirrorRoute.match[0].path: set exactly one"],
    [
      routed({ plugins: { "acme/edge": {} }, managedRoutes }, header({ exact: "a" })),
      "steps[0].setHeaderRoute: acme/edge cannot do this",
    ],
    [
      routed({ plugins: { "acme/other": {} }, managedRoutes }, header({ exact: "a" })),
      'plugins.acme/other: router "acme/other" was not supplied',
    ],
    [routed({ plugins: { istio: {} } }), 'plugins.istio: "istio" is no plugin'],
    [routed({ smi: {}, maxTrafficWeight: 1000 }), "maxTrafficWeight: smi cannot do this"],
    [
      routed({ ...nginx, ...alb, maxTrafficWeight: 1000 }),
      "maxTrafficWeight: the alb router takes no weight above 999",
    ],
    [routed({ ...nginx, maxTrafficWeight: "1000" }, { setWeight: 500 }), "maxTrafficWeight: write a whole number"],
    [routed({ nginx: {} }), "nginx: set stableIngress or stableIngresses"],
    [
      routed({ nginx: { stableIngress: "a", stableIngresses: ["b"] } }),
      "nginx: set stableIngress or stableIngresses, not both",
    ],
    [
      routed({ nginx: { stableIngress: "a", additionalIngressAnnotations: { "canary-weight-total": "1000" } } }),
      "nginx: set trafficRouting.maxTrafficWeight",
    ],
    [
      routed({ alb: { ...alb.alb, stickinessConfig: { enabled: true, durationSeconds: 0 } } }),
      "alb.stickinessConfig.durationSeconds: write a number from 1",
    ],
    [
      routed({ istio: { virtualService: { name: "a", routes: ["beta"] } }, managedRoutes }),
      'istio.virtualService.routes[0]: "beta" is also in managedRoutes',
    ],
    [routed({ ambassador: { mappings: [] } }), "ambassador.mappings: required"],
    [routed({ apisix: {} }), "apisix.route.name: required"],
    [routed({ appMesh: { virtualService: { name: "a" } } }), "appMesh.virtualNodeGroup: required"],
    [routed(gateway({})), "plugins.argoproj-labs/gatewayAPI: name a route"],
    [routed(gateway({ httproute: "a" })), "plugins.argoproj-labs/gatewayAPI.httproute: unknown field"],
  ].map(([given, text]) => [text, given]),
)("reports once: %s", (text, given) => {
  expect(problemsOf(given).map((problem) => problem.slice(0, text.length))).toEqual([text]);
});

test("reports every error, of shape and of meaning together", () => {
  const given = {
    ...routed({ smi: { root: "a" } }, { setWeight: "ten" }, { setWeight: 200 }),
    replica: 1,
    minReady: 2,
    selector: {},
  };
  delete given.strategy.canary.canaryService;
  expect(problemsOf(given).map((problem) => problem.split(":")[0])).toEqual([
    "minReady",
    "replica",
    "selector",
    "canaryService",
    "steps[0].setWeight",
    "steps[1].setWeight",
    "smi.root",
  ]);
});

test("judges any JSON in place of any field, whatever the order of keys", () => {
  const rich = {
    spec: routed(
      {
        ...istio,
        ...alb,
        ...nginx,
        ...gateway({ httpRouteSelector: { matchExpressions: [{ key: "a", operator: "Exists" }] } }),
      },
      header({ exact: "a" }),
      mirror({ headers: { a: { exact: "b" } } }),
      experiment({ weight: 1, selector: pods.selector }),
      fieldArgument("metadata.name"),
      { pause: { duration: 1 }, plugin: { name: "acme/gate" } },
    ),
  };
  const pathsIn = (value, path) =>
    typeof value === "object"
      ? [path, ...Object.entries(value).flatMap(([key, child]) => pathsIn(child, [...path, key]))]
      : [path];
  const reversed = (value) =>
    JSON.parse(JSON.stringify(value), (_, one) =>
      one?.constructor === Object ? Object.fromEntries(Object.entries(one).reverse()) : one,
    );
  const damage = fc.tuple(fc.constantFrom(...pathsIn(rich.spec, ["spec"])), fc.jsonValue({ maxDepth: 2 }));
  expect(specProblems(rich, plugins)).toEqual([]);
  const property = fc.property(fc.array(damage, { minLength: 1, maxLength: 3 }), (damages) => {
    const rollout = JSON.parse(JSON.stringify(rich));
    for (const [path, value] of damages.toSorted(([a], [b]) => b.length - a.length)) {
      path.slice(0, -1).reduce((holder, key) => holder[key], rollout)[path.at(-1)] = JSON.parse(JSON.stringify(value));
    }
    const problems = specProblems(freeze(rollout, true), plugins);
    for (const { path } of problems) expect(path[0]).toBe("spec");
    expect(specProblems(reversed(rollout), plugins)).toEqual(problems);
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
});

test("survives keys that objects inherit, and any depth", () => {
  const deep = JSON.parse(`${'{"a":'.repeat(50_000)}null${"}".repeat(50_000)}`);
  const given = { ...spec({ deep, constructor: 1 }), ...JSON.parse('{"__proto__": {"a": null}}') };
  expect(specProblems({ spec: given }, plugins).map(({ path }) => path[1])).toEqual(
    expect.arrayContaining(["constructor", "deep"]),
  );
});

describe("withoutNulls", () => {
  test("gives the same object when there is no null, and shares what has none", () => {
    const given = { a: { b: [1, { c: null }] }, d: pods };
    expect(withoutNulls(pods)).toBe(pods);
    expect(withoutNulls(freeze(given, true))).toStrictEqual({ a: { b: [1, {}] }, d: pods });
    expect(withoutNulls(given).d).toBe(pods);
  });

  test("keeps the nulls in a list and in a step plugin's config", () => {
    const given = { steps: [null, { plugin: { config: { a: null } } }] };
    expect(withoutNulls(given)).toBe(given);
  });
});

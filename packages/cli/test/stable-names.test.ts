// What users' scripts and files depend on. A name may be added here, but never removed or changed.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { LIMIT_RULES } from "../../check/src/policies/limits.ts";
import { FIXED_RULES } from "../../check/src/rules/input.ts";
import { RULES } from "../../check/src/rules/rules.ts";
import { ROLLOUT, rollout, yaml } from "../../check/test/manifests/fixtures.ts";
import { routed } from "../../check/test/support.ts";
import { createProgram } from "../src/program.ts";
import { folderWith, rollstate } from "./command.ts";

/** A line for each place in a JSON value that holds maps, with all their keys. What is under `opaque` is left out. */
function fieldsOf(root, opaque = []) {
  const keysAt = new Map();
  const visit = (value, path) => {
    if (typeof value !== "object" || value === null) return;
    if (Array.isArray(value)) for (const item of value) visit(item, `${path}[]`);
    else {
      keysAt.set(path, new Set([...(keysAt.get(path) ?? []), ...Object.keys(value)]));
      for (const [key, field] of Object.entries(value)) if (!opaque.includes(key)) visit(field, `${path}.${key}`);
    }
  };
  visit(root, "$");
  return [...keysAt].map(([path, keys]) => `${path}: ${[...keys].sort().join(" ")}`).sort();
}

const jsonOf = (words, files) => JSON.parse(rollstate(`${words} --format json`, { cwd: folderWith(files) }).stdout);

test("the commands, their arguments and their flags", () => {
  const usage = createProgram().commands.map((command) => [
    `${command.name()} ${command.usage()}`,
    command.options.map(({ flags, argChoices }) => (argChoices ? `${flags} ${argChoices.join("|")}` : flags)).sort(),
  ]);
  expect(Object.fromEntries(usage)).toMatchInlineSnapshot(`
    {
      "abort [options] <rollout>": [
        "--context <name>",
        "--kubeconfig <file>",
        "-n, --namespace <name>",
      ],
      "check [options] <path...>": [
        "--allow-network",
        "--base <path|ref>",
        "--config <file>",
        "--context <path>",
        "--exhaustive",
        "--format <format> text|json|sarif|junit|github|markdown|html",
        "--no-render",
        "--output <format=file>",
        "--plugin <module>",
        "--policy <module>",
        "--save-scenarios <folder>",
        "--stdin-path <path>",
        "--strict",
        "--threads <count>",
      ],
      "controller [options]": [
        "--allow-host <host>",
        "--bind-address <address>",
        "--concurrency <count>",
        "--context <name>",
        "--dry-run",
        "--health-port <port>",
        "--instance-id <id>",
        "--kubeconfig <file>",
        "--leader-elect [boolean]",
        "--lease-name <name>",
        "--lease-namespace <name>",
        "--log-level <level> debug|info|warn|error",
        "--metrics-port <port>",
        "--own-namespace-only",
        "--watch-namespace <name>",
      ],
      "explain [options] [rollout]": [
        "--at <time>",
        "--context <name>",
        "--format <format> text|json",
        "--kubeconfig <file>",
        "--own-namespace-only",
        "--plugin <module>",
        "-f, --file <path>",
        "-n, --namespace <name>",
      ],
      "install [options]": [
        "--allow-host <host>",
        "--bind-address <address>",
        "--concurrency <count>",
        "--crds",
        "--dry-run",
        "--env <name=value>",
        "--health-port <port>",
        "--image <image>",
        "--instance-id <id>",
        "--leader-elect [boolean]",
        "--lease-name <name>",
        "--lease-namespace <name>",
        "--log-level <level> debug|info|warn|error",
        "--metrics-port <port>",
        "--own-namespace-only",
        "--router <name>",
        "--track-secrets",
        "--watch-namespace <name>",
        "-n, --namespace <name>",
      ],
      "override [options] <hold> <rollout>": [
        "--context <name>",
        "--kubeconfig <file>",
        "--reason <text>",
        "-n, --namespace <name>",
      ],
      "pause [options] <rollout>": [
        "--context <name>",
        "--kubeconfig <file>",
        "-n, --namespace <name>",
      ],
      "promote [options] <rollout>": [
        "--context <name>",
        "--full",
        "--kubeconfig <file>",
        "-n, --namespace <name>",
      ],
      "retry [options] <rollout>": [
        "--context <name>",
        "--kubeconfig <file>",
        "-n, --namespace <name>",
      ],
      "simulate [options] [path...]": [
        "--abort-at-step <index>",
        "--context <path>",
        "--fail-analysis <name>",
        "--format <format> text|json|html",
        "--image <image>",
        "--newer-revision-at-step <index>",
        "--plugin <module>",
        "--pod-startup <duration>",
        "--pods-never-start",
        "--rollout <name>",
        "--scenario <file>",
        "--verbose",
      ],
      "status [options] <rollout>": [
        "--context <name>",
        "--kubeconfig <file>",
        "--timeout <duration>",
        "-n, --namespace <name>",
        "-w, --watch",
      ],
      "undo [options] <rollout>": [
        "--context <name>",
        "--kubeconfig <file>",
        "--to-revision <number>",
        "-n, --namespace <name>",
      ],
    }
  `);
});

test("the keys of a config", () => {
  const keysOf = (schema, path) =>
    Object.entries((schema.items ?? schema).properties ?? {}).flatMap(([key, field]) => [
      path + key,
      ...(key === "rules" ? [] : keysOf(field, `${path}${key}.`)),
    ]);
  expect(keysOf(JSON.parse(readFileSync("rollstate.schema.json", "utf8")), "").sort()).toMatchInlineSnapshot(`
    [
      "$schema",
      "argoVersion",
      "defaultNamespace",
      "exclude",
      "exhaustive",
      "exhaustive.disturbances",
      "exhaustive.maxDisturbances",
      "exhaustive.maxStates",
      "podStartup",
      "policies",
      "policies.allowedRouters",
      "policies.allowedStrategies",
      "policies.analysisBefore",
      "policies.approvalBefore",
      "policies.maxDuration",
      "policies.maxExposure",
      "policies.maxExposureTime",
      "policies.maxPods",
      "policies.maxRollbackTime",
      "policies.maxUnattendedTime",
      "policies.minBakeTime",
      "policies.minReady",
      "policies.name",
      "policies.promotion",
      "policies.requiredAnalysis",
      "policies.scope",
      "policies.scope.labels",
      "policies.scope.namespaces",
      "policies.scope.paths",
      "policies.scope.targets",
      "policies.severity",
      "rules",
      "suppression",
      "targets",
      "targets.eachValues",
      "targets.name",
      "targets.namespace",
      "targets.path",
      "targets.releaseName",
      "targets.set",
      "targets.values",
    ]
  `);
});

test("the ids of the rules", () => {
  expect([...FIXED_RULES, ...RULES, ...LIMIT_RULES].map(({ id }) => id).sort()).toMatchInlineSnapshot(`
    [
      "allowed-routers",
      "allowed-strategies",
      "ambiguous-reference",
      "analysis-before",
      "analysis-cannot-fail",
      "analysis-cannot-measure",
      "analysis-errors-on-empty-data",
      "analysis-passes-without-data",
      "analysis-wrong-type",
      "approval-before",
      "argo-abort-while-scaling",
      "argo-blue-green-abort",
      "argo-blue-green-retry",
      "argo-dynamic-abort-stuck",
      "argo-dynamic-stable-stuck",
      "argo-empty-canary",
      "argo-experiment-scaling",
      "argo-experiment-service",
      "argo-experiment-weight",
      "argo-field-too-new",
      "argo-ignores-annotation",
      "argo-nginx-empty-service",
      "argo-ping-pong",
      "argo-preview-rollback",
      "argo-rollback-window",
      "argo-stable-scaled-early",
      "argo-third-revision-stuck",
      "argo-traefik-empty-service",
      "argo-zero-delay",
      "autoscaler-misses-rollout",
      "bad-suppression",
      "config-not-rolled-back",
      "doubtful-text",
      "experiment-pods-in-service",
      "experiment-shorter-than-analysis",
      "expired-suppression",
      "generated-name-not-followed",
      "header-route-before-pods",
      "idle-policy",
      "invalid",
      "max-duration",
      "max-exposure",
      "max-exposure-time",
      "max-pods",
      "max-rollback-time",
      "max-surge-ignored",
      "max-unattended-time",
      "min-bake-time",
      "min-pods-above-replicas",
      "min-ready",
      "missing-reference",
      "misspelt-annotation",
      "new-suppression",
      "no-rollout",
      "not-rendered",
      "notification-config",
      "notification-fails",
      "notification-subscription",
      "notification-unchecked",
      "notification-unknown-field",
      "notification-unsupported",
      "order-cycle",
      "order-missing",
      "order-release-differs",
      "policy-left",
      "promotion",
      "reconcile-failed",
      "replicas-with-autoscaler",
      "required-analysis",
      "router-ignores-weights",
      "service-ports-differ",
      "sharing-unchecked",
      "skipped",
      "traffic-around-router",
      "unfinished",
      "unknown-plugin",
      "unreadable",
      "unsafe-sharing",
      "weight-unreachable",
    ]
  `);
});

test("the fields that check prints", () => {
  const annotations = { "ignore.rollstate/max-surge-ignored": "shared values" };
  const at = (setWeight) =>
    routed({ maxSurge: 1, steps: [{ setWeight }, { pause: {} }] }, { replicas: 1 }, { annotations });
  const report = jsonOf("check new.yaml --base old.yaml --exhaustive", {
    "rollstate.config.yaml": "{ policies: [{ name: careful, maxExposure: 10 }], exhaustive: { disturbances: [] } }",
    "new.yaml": yaml(...at(20)),
    "old.yaml": yaml(...at(10), rollout({}, {}, { name: "gone" })),
  });
  expect(fieldsOf(report, ["manifests", "events"])).toMatchInlineSnapshot(`
    [
      "$.base.removed[]: file line name namespace",
      "$.base: findingsLeftOut removed",
      "$.findings[].counterexample.scenario: events manifests podStartup settle",
      "$.findings[].counterexample: entryCount message scenario story",
      "$.findings[]: column counterexample file line message object path policy remedy rule severity sourceLine",
      "$.rollouts[].change.moves[]: figure from to worse",
      "$.rollouts[].change: changesSelector kind moves resetsSteps restartsPods",
      "$.rollouts[].figures: beforeAnalysisPercent beforeApprovalPercent durationMs exposureMs exposurePercent leastReadyPercent leastReadyPods peakPods peakPodsPercent rollbackMs unattendedMs",
      "$.rollouts[]: change figures file findingIndexes line name namespace replicas statesSearched",
      "$.rules[]: id reason remedy",
      "$.suppressed[]: column file line message object path reason remedy rule severity sourceLine",
      "$: base findings idlePolicies rollouts rules suppressed verdict",
    ]
  `);
});

test("the fields that simulate prints", () => {
  const files = {
    "a.yaml": ROLLOUT,
    "b.yaml": ROLLOUT,
    "bad.yaml": ROLLOUT.replace("setWeight", "setWieght"),
    "deploy.json": JSON.stringify({ events: [{ deploy: "web:v2" }] }),
    "stuck.mjs": `export const plugins = { steps: [{ name: "flip", run: ({ state }) => ({ phase: "Running", state: !state }) }] }`,
    "stuck.yaml": yaml(rollout({ steps: [{ plugin: { name: "flip" } }] }, { replicas: 1 })),
  };
  const runs = [
    "a.yaml bad.yaml",
    "a.yaml --scenario deploy.json",
    "a.yaml b.yaml --scenario deploy.json",
    "stuck.yaml --plugin stuck.mjs",
  ];
  const outputs = runs.map((words) => jsonOf(`simulate ${words}`, files));
  expect(fieldsOf(outputs, ["objects"]).map((line) => line.replace("$[]", "$"))).toMatchInlineSnapshot(`
    [
      "$.checkpoints[]: atMs objects",
      "$.diagnostics[]: code column file line message object path remedy severity sourceLine",
      "$.refused[]: file line name namespace",
      "$.rollouts[].checkpoints[]: atMs objects",
      "$.rollouts[].figures: approvals durationMs leastReadyPods peakPods",
      "$.rollouts[].timeline[].revisions[]: image name number ready role share size",
      "$.rollouts[].timeline[]: atMs phase revisions step text type",
      "$.rollouts[].violations[]: atMs invariant message",
      "$.rollouts[]: checkpoints figures file invariants line message name namespace notes phase timeline violations",
      "$: checkpoints diagnostics refused rollouts",
    ]
  `);
});

test("the fields that explain prints", () => {
  const files = { "a.yaml": ROLLOUT, "s.yaml": "events: [{ deploy: 'web:v2' }]" };
  const { checkpoints } = jsonOf("simulate a.yaml --scenario s.yaml", files);
  const dump = [
    ...checkpoints[1].objects,
    rollout({}, {}, { name: "new" }),
    rollout({}, { replicas: -1 }, { name: "bad" }),
  ];
  expect(fieldsOf(jsonOf("explain --file dump.json", { "dump.json": JSON.stringify(dump) }))).toMatchInlineSnapshot(`
    [
      "$.rollouts[].actions[]: at reason target type",
      "$.rollouts[].problems[]: message path",
      "$.rollouts[].revisions[]: replicaSet replicas role",
      "$.rollouts[].step: index state",
      "$.rollouts[].waitingFor[]: message on until",
      "$.rollouts[]: actions deadlines message name namespace phase problems revisions state step substate switches waitingFor warnings",
      "$: rollouts",
    ]
  `);
});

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
  const { commands } = createProgram();
  const flagsOf = ({ options }) =>
    options.map(({ flags, argChoices }) => (argChoices ? `${flags} ${argChoices.join("|")}` : flags)).sort();
  // `pause` has only the flags that all daily commands share, which are listed there alone.
  const shared = flagsOf(commands.find((command) => command.name() === "pause"));
  const usage = commands.map((command) => {
    const flags = flagsOf(command);
    const shares = command.name() !== "pause" && shared.every((flag) => flags.includes(flag));
    const listed = shares ? ["those of pause", ...flags.filter((flag) => !shared.includes(flag))] : flags;
    return [`${command.name()} ${command.usage()}`, listed];
  });
  expect(Object.fromEntries(usage)).toMatchInlineSnapshot(`
    {
      "__complete [options] [word...]": [],
      "abort [options] <rollout...>": [
        "those of pause",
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
      "completion [options] <shell>": [],
      "controller [options]": [
        "--alb-ingress-classes <class>",
        "--alb-tag-key-resource-id <key>",
        "--alb-verify-weight [boolean]",
        "--allow-host <host>",
        "--ambassador-api-version <version>",
        "--analysis-threads <count>",
        "--appmesh-crd-version <version>",
        "--as <user>",
        "--as-group <group>",
        "--as-uid <uid>",
        "--aws-target-group-binding-api-version <version>",
        "--aws-verify-target-group [boolean]",
        "--bind-address <address>",
        "--burst <number>",
        "--certificate-authority <file>",
        "--client-certificate <file>",
        "--client-key <file>",
        "--cluster <name>",
        "--concurrency <count>",
        "--context <name>",
        "--controllers <names>",
        "--disable-compression [boolean]",
        "--drop-in",
        "--dry-run",
        "--enable-pprof-address <address>",
        "--ephemeral-metadata-threads <count>",
        "--ephemeral-metadata-update-pod-retries <count>",
        "--experiment-threads <count>",
        "--health-port <port>",
        "--healthzPort <port>",
        "--ingress-api-version <version>",
        "--ingress-threads <count>",
        "--insecure-skip-tls-verify",
        "--insecure-skip-tls-verify=false",
        "--insecure-skip-tls-verify=true",
        "--instance-id <id>",
        "--istio-api-version <version>",
        "--kloglevel <level>",
        "--kubeconfig <file>",
        "--leader-elect [boolean]",
        "--leader-election-lease-duration <duration>",
        "--leader-election-renew-deadline <duration>",
        "--leader-election-retry-period <duration>",
        "--lease-name <name>",
        "--lease-namespace <name>",
        "--log-level <level> debug|info|warn|error",
        "--logformat <format>",
        "--loglevel <level>",
        "--metrics-port <port>",
        "--metricsPort <port>",
        "--metricsport <port>",
        "--namespaced [boolean]",
        "--nginx-ingress-classes <class>",
        "--own-namespace-only",
        "--password <password>",
        "--proxy-url <url>",
        "--qps <number>",
        "--request-timeout <duration>",
        "--rollout-resync <seconds>",
        "--rollout-threads <count>",
        "--self-service-notification-enabled [boolean]",
        "--service-threads <count>",
        "--tls-server-name <name>",
        "--token <token>",
        "--traefik-api-group <group>",
        "--traefik-api-version <version>",
        "--traffic-split-api-version <version>",
        "--user <name>",
        "--username <name>",
        "--watch-namespace <name>",
        "-n, --namespace <name>",
        "-s, --server <url>",
      ],
      "create [options]": [
        "--as <user>",
        "--as-group <group>",
        "--as-uid <uid>",
        "--certificate-authority <file>",
        "--client-certificate <file>",
        "--client-key <file>",
        "--cluster <name>",
        "--context <name>",
        "--insecure-skip-tls-verify",
        "--insecure-skip-tls-verify=false",
        "--insecure-skip-tls-verify=true",
        "--kubeconfig <file>",
        "--password <password>",
        "--proxy-url <url>",
        "--tls-server-name <name>",
        "--token <token>",
        "--user <name>",
        "--username <name>",
        "-n, --namespace <name>",
        "-s, --server <url>",
      ],
      "dashboard [options]": [
        "--as <user>",
        "--as-group <group>",
        "--as-uid <uid>",
        "--certificate-authority <file>",
        "--client-certificate <file>",
        "--client-key <file>",
        "--cluster <name>",
        "--context <name>",
        "--insecure-skip-tls-verify",
        "--insecure-skip-tls-verify=false",
        "--insecure-skip-tls-verify=true",
        "--kubeconfig <file>",
        "--password <password>",
        "--proxy-url <url>",
        "--tls-server-name <name>",
        "--token <token>",
        "--user <name>",
        "--username <name>",
        "-n, --namespace <name>",
        "-s, --server <url>",
      ],
      "explain [options] [rollout]": [
        "those of pause",
        "--at <time>",
        "--format <format> text|json",
        "--own-namespace-only",
        "--plugin <module>",
        "-f, --file <path>",
      ],
      "get [options] <rollout|experiment> <name>": [
        "those of pause",
        "--no-color",
        "--timeout-seconds <count>",
        "-w, --watch",
      ],
      "install [options]": [
        "--alb-tag-key-resource-id <key>",
        "--allow-host <host>",
        "--aws-target-group-binding-api-version <version>",
        "--aws-verify-target-group [boolean]",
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
        "--rollouts <count>",
        "--router <name>",
        "--self-service-notification-enabled [boolean]",
        "--track-secrets",
        "--watch-namespace <name>",
        "-n, --namespace <name>",
      ],
      "lint [options]": [
        "--as <user>",
        "--as-group <group>",
        "--as-uid <uid>",
        "--certificate-authority <file>",
        "--client-certificate <file>",
        "--client-key <file>",
        "--cluster <name>",
        "--context <name>",
        "--insecure-skip-tls-verify",
        "--insecure-skip-tls-verify=false",
        "--insecure-skip-tls-verify=true",
        "--kubeconfig <file>",
        "--password <password>",
        "--proxy-url <url>",
        "--tls-server-name <name>",
        "--token <token>",
        "--user <name>",
        "--username <name>",
        "-n, --namespace <name>",
        "-s, --server <url>",
      ],
      "list [options] <rollouts|experiments>": [
        "those of pause",
        "--name <name>",
        "--timestamps",
        "-A, --all-namespaces",
        "-w, --watch",
      ],
      "notifications [options]": [
        "--as <user>",
        "--as-group <group>",
        "--as-uid <uid>",
        "--certificate-authority <file>",
        "--client-certificate <file>",
        "--client-key <file>",
        "--cluster <name>",
        "--context <name>",
        "--insecure-skip-tls-verify",
        "--insecure-skip-tls-verify=false",
        "--insecure-skip-tls-verify=true",
        "--kubeconfig <file>",
        "--password <password>",
        "--proxy-url <url>",
        "--tls-server-name <name>",
        "--token <token>",
        "--user <name>",
        "--username <name>",
        "-n, --namespace <name>",
        "-s, --server <url>",
      ],
      "override [options] <hold> <rollout>": [
        "those of pause",
        "--reason <text>",
      ],
      "pause [options] <rollout...>": [
        "--as <user>",
        "--as-group <group>",
        "--as-uid <uid>",
        "--cache-dir <path>",
        "--certificate-authority <file>",
        "--client-certificate <file>",
        "--client-key <file>",
        "--cluster <name>",
        "--context <name>",
        "--disable-compression",
        "--insecure-skip-tls-verify",
        "--insecure-skip-tls-verify=false",
        "--insecure-skip-tls-verify=true",
        "--kubeconfig <file>",
        "--loglevel <level>",
        "--password <password>",
        "--proxy-url <url>",
        "--request-timeout <duration>",
        "--tls-server-name <name>",
        "--token <token>",
        "--user <name>",
        "--username <name>",
        "-n, --namespace <name>",
        "-s, --server <url>",
        "-v, --kloglevel <level>",
      ],
      "promote [options] <rollout>": [
        "those of pause",
        "--full",
        "-a, --skip-all-steps",
        "-c, --skip-current-step",
      ],
      "restart [options] <rollout>": [
        "those of pause",
        "-i, --in <duration>",
      ],
      "retry [options] [rollout|experiment] <name...>": [
        "those of pause",
      ],
      "set [options] image <rollout> <container=image...>": [
        "those of pause",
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
        "those of pause",
        "--no-watch",
        "-t, --timeout <duration>",
        "-w, --watch",
      ],
      "terminate [options] <analysisrun|experiment> <name...>": [
        "those of pause",
      ],
      "undo [options] <rollout>": [
        "those of pause",
        "--to-revision <number>",
      ],
      "version [options]": [
        "--as <user>",
        "--as-group <group>",
        "--as-uid <uid>",
        "--certificate-authority <file>",
        "--client-certificate <file>",
        "--client-key <file>",
        "--cluster <name>",
        "--context <name>",
        "--insecure-skip-tls-verify",
        "--insecure-skip-tls-verify=false",
        "--insecure-skip-tls-verify=true",
        "--kubeconfig <file>",
        "--password <password>",
        "--proxy-url <url>",
        "--short",
        "--tls-server-name <name>",
        "--token <token>",
        "--user <name>",
        "--username <name>",
        "-n, --namespace <name>",
        "-s, --server <url>",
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

import { describe, expect, test } from "vitest";
import { check, toJunit, verdictOf } from "../../src/index.ts";
import { ANALYSIS, checked, file, found, health, pods, rollout } from "../support.ts";

const SUBSCRIBE = "notifications.argoproj.io/subscribe.";
const WORKING = {
  "service.slack": "token: xoxb-1",
  "trigger.on-rollout-completed": "- send: [done]",
  "template.done": 'message: "Rollout {{ .rollout.metadata.name }} is done"',
};

const configMap = (data = {}, namespace = "argo-rollouts") => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "argo-rollouts-notification-configmap", namespace },
  data: { ...WORKING, ...data },
});
const secret = (stringData) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name: "argo-rollouts-notification-secret", namespace: "argo-rollouts" },
  stringData,
});
const subscribed = (to = "on-rollout-completed.slack", canary = {}, metadata = {}) =>
  rollout(canary, { replicas: 2 }, { annotations: { [SUBSCRIBE + to]: "deploys" }, ...metadata });
const said = (findings) =>
  findings
    .filter(({ rule }) => rule.startsWith("notification-"))
    .map(({ rule, message }) => `${rule.slice(13)}: ${message}`);
const saying = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

test("notifications that work give no finding", () => {
  const map = configMap({ "service.slack": "token: $slack-token" });
  expect(said(checked([subscribed(), map, secret({ "slack-token": "x" })]).findings)).toEqual([]);
});

describe("the ConfigMap is checked although nobody subscribes", () => {
  test.each([
    ["trigger.on-x", "- send: [done", /^config: /],
    ["trigger.on-x", "- when: rollout.status.phase ==\n  send: [done]", /^config: \[0\]\.when: /],
    ["trigger.on-x", "- send: [donee]", /^config: the template "donee" is not configured; did you mean done\?/],
    [
      "template.x",
      'message: "{{ uper .a }}"',
      /^config: message: line 1, column 4: the function "uper" is not defined/,
    ],
    ["template.x", 'message: "{{ uuidv4 }}"', /^unsupported: .*"uuidv4"/],
    ["service.opsgenie", "apiUrl: x", /^unsupported: .*"opsgenie"/],
    ["service.slak", "token: x", /^config: .*"slak"/],
    ["template.x", 'message: "{{ env 1 }}"', /^config: .*"env" is not defined/],
    ["template.x", `slack: {blocks: '[{"a": "{{ .recipient }}",}]'}`, /^config: slack.blocks: the result is not JSON/],
    ["trigger.on-x", "- when: 'true'", /^config: \[0\].send names no template/],
    [
      "trigger.on-x",
      "- {wen: a, send: [done]}",
      /^unknown-field: \[0\]: the field "wen" is unknown; did you mean when/,
    ],
    [
      "trigger.on-x",
      "- {when: rollout.status.phaze == 'rollout.a', send: [done]}",
      /^unknown-field: \[0\].when: .rollout.status has no field "phaze"; did you mean phase/,
    ],
    ["templates.x", "message: a", /^unknown-field: .*did you mean template\?/],
    ["template.x", "slack: {attachment: '[]'}", /^unknown-field: slack: .*"attachment".*did you mean attachments/],
    ["template.x", "{Message: a, opsgenie: {}, subject: b}", /^unknown-field: the field "subject" is unknown; there/],
    ["service.slack", "{token: x, userame: a, signingSecret: b}", /^unknown-field: .*did you mean username/],
    ["service.webhook.ci", "headers: []", /^config: url is missing/],
    ["defaultTriggers", "- on-nothing", /^config: the trigger "on-nothing" is not configured/],
    ["subscriptions", "- {recipients: [teams:a], selector: a=b}", /^config: the service "teams" is not configured/],
  ])("%s: %j", (key, value, message) => {
    const findings = found([rollout(), configMap({ [key]: value })]);
    expect(said(findings)).toEqual(saying(message));
    expect(findings[0]).toMatchObject({ path: ["data", key], severity: "warning" });
  });

  test.each([
    ["argo-rollouts-notifications-configmap", ["config: no controller reads it"]],
    ["argo-rollouts-notification-configmap-7h8f9", ["config: no controller reads it"]],
    ["argocd-notifications-cm", []],
  ])("one that is named %s", (name, expected) => {
    expect(said(found([rollout(), { ...configMap(), metadata: { name } }]))).toEqual(expected);
  });

  const read = (message) => said(found([rollout(), configMap({ "template.x": JSON.stringify({ message }) })]));

  test.each([
    ["{{ .app.metadata.name }} {{ .app.spec }}", /message: "app" is a variable of Argo CD/],
    ["{{ .Rollout }}", /no variable is named "Rollout"; did you mean rollout/],
    ["{{ if false }}{{ .rollout.metadata.nmae }}{{ end }}", /.rollout.metadata has no field "nmae"; did you mean name/],
    ['{{ index .rollout "status" "revision" }}', /.rollout.status has no field "revision"$/],
    ["{{ .rollout.spec.template.spec.containers.image }}", /containers is a list/],
    ["{{ range $i, $c := .rollout.spec.template.spec.containers }}{{ $c.tag }}{{ end }}", /containers\[\] has no/],
    ["{{ range .analysisRuns }}{{ .rollout.kind }}{{ end }}", /write \$.rollout$/],
    ["{{ with first .analysisRuns }}{{ .status.metrics }}{{ end }}", /.analysisRuns\[\].status has no field/],
  ])("a field that no object has: %s", (source, message) => expect(read(source)).toEqual(saying(message)));

  test.each([
    "{{ .rollout.metadata.labels.anything }} {{ .rollout.status.metricResults }} {{ .rollout.status.alb.ingress }}",
    "{{ range $key, $value := .rollout.metadata.annotations }}{{ $key }}{{ (fromJson $value).a }}{{ end }}",
    "{{ with .rollout.status }}{{ .phase }} {{ $.recipient }}{{ else }}{{ .serviceType }}{{ end }}",
    "{{ $a := .rollout }}{{ if .recipient }}{{ $a = dict }}{{ end }}{{ $a.mine }} {{ (call .time.Now).Unix }}",
    '{{ $_ := set . "mine" 1 }}{{ .mine }}',
  ])("fields that can have a value: %s", (source) => expect(read(source)).toEqual([]));

  test("a webhook's block is for a service, and is JSON if the service says so", () => {
    const withHook = (type, webhook) => {
      const service = JSON.stringify({ url: "https://ci.invalid", headers: [{ name: "Content-Type", value: type }] });
      const data = { "service.webhook.github": service, "template.x": JSON.stringify({ webhook }) };
      return said(found([rollout(), configMap(data)]));
    };
    expect(withHook("text/plain", { github: { body: "{a" }, other: {} })).toEqual([]);
    expect(withHook("application/json", { github: { body: "{a" } })).toEqual(saying(/github.body: .* not JSON/));
    expect(withHook("text/plain", { gihtub: {} })).toEqual(saying(/did you mean github/));
  });

  test("a key that the Secret lacks is found, or is not checked if its keys are not there; no value is read", () => {
    const map = configMap({
      "service.slack": "token: $slack-token",
      "service.slack.other": "token: hunter$two",
      "template.x": 'message: "{{ toString .secrets.link }}"',
      "service.webhook.ci": "url: $hook",
    });
    expect(said(found([rollout(), map, secret({ slack_token: "hunter2", hook: "ENC[hunter2]" })]))).toEqual(
      saying(/has no key "slack-token"; did you mean slack_token\?$/, /has no key "link"$/),
    );
    const unseen = saying(/^unchecked: .*the keys of the Secret/);
    expect(said(found([rollout(), map, secret()]))).toEqual(unseen);
    const apart = [file([rollout(), map], "prod/a.yaml"), file(secret({ a: "b" }), "test/a.yaml")];
    expect(said(found(apart))).toEqual(unseen);
    const context = [file(secret({ "slack-token": "", link: "" }), "keys.yaml")];
    expect(said(checked([rollout(), map], { context }).findings)).toEqual(saying(/has no key "hook"$/));
  });
});

describe("subscriptions", () => {
  test.each([
    ["on-rollout-complete.slack", /^subscription: the trigger "on-rollout-complete" is not configured/],
    ["on-rollout-completed.slak", /^subscription: the service "slak" is not configured; did you mean slack/],
    ["slack", /^subscription: .*no defaultTriggers/],
  ])("%s", (to, message) => {
    const findings = found([subscribed(to), configMap()]);
    expect(said(findings)).toEqual(saying(message));
    expect(findings[0].path).toEqual(["metadata", "annotations", SUBSCRIBE + to]);
  });

  test("a recipient for whom the service has no address is found once, whether or not a message falls due", () => {
    const map = configMap({ "service.teams": "recipientUrls: {ops: 'https://teams.invalid'}" });
    expect(said(checked([subscribed("on-rollout-completed.teams"), map]).findings)).toEqual([
      'subscription: service.teams: recipientUrls has no entry for "deploys"',
    ]);
  });

  test("an annotation that is misspelt, or is on the pods, is found", () => {
    const annotations = { "notification.argoproj.io/subscribe.on-a.slack": "a", "example.com/subscribe.a": "b" };
    expect(said(found([rollout({}, {}, { annotations })]))).toEqual(["subscription: this is no subscription"]);
    const { template } = pods();
    const metadata = { ...template.metadata, annotations: { [`${SUBSCRIBE}on-a.slack`]: "a" } };
    expect(said(found([rollout({}, { template: { ...template, metadata } })]))).toEqual(saying(/on the pods/));
  });

  test("a service that only Argo has is unsupported, or not checked where Argo runs", () => {
    const objects = [subscribed("on-rollout-completed.opsgenie"), configMap({ "service.opsgenie": "apiUrl: x" })];
    expect(said(found(objects))).toEqual(saying(/^unsupported: /, /^unsupported: /));
    expect(said(found(objects, { argoVersion: "v1.9.1" }))).toEqual(saying(/^unchecked: /, /^unchecked: /));
  });

  test("without the ConfigMap one is not checked, which fails not even a strict check, unless the config says so", () => {
    const report = checked([subscribed()]);
    expect(said(report.findings)).toEqual(saying(/^unchecked: not checked: .* is not among the files/));
    expect(verdictOf(report, { strict: true })).toBe("passed");
    expect(toJunit(report, { strict: true })).toContain('failures="0"');
    const findings = found([subscribed()], { rules: { "notification-unchecked": "error" } });
    expect(verdictOf({ findings })).toBe("failed");
  });

  test("each environment has its own ConfigMap", () => {
    const files = ["prod", "test"].flatMap((name) => [
      file(subscribed("on-rollout-completed.slack"), `${name}/apps/web.yaml`),
      file({ ...configMap(), ...(name === "test" && { data: {} }) }, `${name}/platform/argo.yaml`),
    ]);
    expect(found(files).map(({ rule, file }) => [rule, file])).toEqual([
      ["notification-subscription", "test/apps/web.yaml"],
    ]);
  });

  test("a namespace's own ConfigMap serves beside the controller's, and does not stand for it", () => {
    const own = { ...configMap({}, "shop"), data: { ...WORKING, "service.slack.team": "token: x" } };
    const inShop = (to) => subscribed(to, {}, { namespace: "shop" });
    expect(said(found([inShop("on-rollout-completed.team"), own, configMap()]))).toEqual([]);
    expect(said(found([inShop("on-rollout-completed.other"), own]))).toEqual(saying(/^unchecked: /));
    expect(said(found([inShop("on-rollout-completed.team"), subscribed(), own]))).toEqual(saying(/^unchecked: /));
  });
});

describe("templates are rendered in simulated updates", () => {
  const rehearsed = (trigger, condition, template, canary = {}) => {
    const data = {
      [`trigger.${trigger}`]: JSON.stringify([{ ...condition, send: ["x"] }]),
      "template.x": JSON.stringify(template),
    };
    return said(checked([subscribed(`${trigger}.slack`, canary), configMap(data), health()]).findings);
  };
  const FIRST_RUN = { message: "{{ (index .analysisRuns 0).status.phase }}" };
  const ANALYSED = { steps: [{ setWeight: 50 }, { analysis: ANALYSIS }] };

  test("each with the state that its trigger sees", () => {
    expect(rehearsed("on-analysis-run-failed", {}, FIRST_RUN, ANALYSED)).toEqual([]);
    expect(rehearsed("on-rollout-aborted", {}, FIRST_RUN, ANALYSED)).toEqual(
      saying(/^fails: on-rollout-aborted to slack:deploys cannot be sent in an abort: template.x: message: line 1/),
    );
  });

  test("JSON that does not parse is found", () => {
    const attachments = '[{{ range .rollout.spec.template.spec.containers }}{"title": "{{ .name }}"},{{ end }}]';
    expect(rehearsed("on-rollout-updated", {}, { slack: { attachments } })).toEqual(
      saying(/^fails: .*attachments: the result is not JSON, as it has a comma too many$/),
    );
  });

  test("a trigger that always fails is found", () => {
    expect(rehearsed("on-ready", { when: "rollout.metadata.name > 1" }, { message: "a" })).toEqual(
      saying(/^fails: trigger.on-ready fails every time: when: /),
    );
  });

  test("what no story sends is rendered all the same, or is reported as not checked", () => {
    expect(rehearsed("on-analysis-run-error", {}, FIRST_RUN, ANALYSED)).toEqual([]);
    expect(rehearsed("on-analysis-run-error", {}, { message: "{{ len 1 }}" }, ANALYSED)).toEqual(
      saying(/^unchecked: .*fails in each state/),
    );
    expect(rehearsed("on-deployed", {}, { message: "a" })).toEqual(saying(/^unchecked: .*has no `when`/));
  });

  test("an Event about something that this Rollout lacks is no cause for doubt", () => {
    const message = "{{ len .rollout.spec.strategy.canary.steps }}";
    expect(rehearsed("on-rollout-step-completed", {}, { message }, { steps: undefined })).toEqual([]);
    expect(rehearsed("on-analysis-run-failed", {}, FIRST_RUN)).toEqual([]);
  });

  test("a change to the ConfigMap alone is judged for the Rollouts that subscribe", () => {
    const tree = (data) => [file(subscribed()), file(configMap(data), "argo.yaml")];
    const { findings } = check(tree({ "template.done": 'message: "{{ len 1 }}"' }), {
      base: tree({}),
      skipsUnchanged: true,
    });
    expect(said(findings)).toEqual(saying(/^fails: /));
  });
});

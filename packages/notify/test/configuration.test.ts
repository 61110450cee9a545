import { readConfiguration, routingOf, serviceProblems, standInSecrets, triggerFor } from "@rollstate/notify";
import { describe, expect, test } from "vitest";
import { rollout } from "../../core/test/rollout/rig.ts";
import { serviceOf } from "../src/configuration.ts";
import { configMapOf, configured, dataOf, SUBSCRIBE } from "./configured.ts";

const routing = (annotations, configurations, labels = {}) =>
  routingOf(rollout({}, { annotations, labels }), [configurations].flat());
const routes = (...args) => routing(...args).routes.map((each) => `${each.trigger} ${each.service}:${each.recipient}`);

test.each([
  ["RolloutCompleted", "on-rollout-completed"],
  ["ScalingReplicaSet", "on-scaling-replica-set"],
  ["ALBWeightSet", "on-alb-weight-set"],
])("the Event %s fires %s", (reason, trigger) => {
  expect(triggerFor(reason)).toBe(trigger);
});

describe("a configuration", () => {
  test("names each broken key, and keeps the others", () => {
    const configuration = configured(
      { "on-good": "" },
      {
        "service.opsgenie": "apiUrl: x",
        "service.slack": "token: 'hunter2",
        "service.webhook.a.b": "",
        "template.torn": "message: '{{.rollout'",
        "trigger.on-typo": "- when: app.status == 1",
        "trigger.on-peek": "- {when: 'true', oncePer: secrets.token}",
        "trigger.on-map": "send: [say]",
        subscriptions: "- selector: a > 1",
        defaultTriggers: "&a [*a]",
        context: "{ not ours",
      },
    );
    expect(Object.fromEntries(configuration.problems.map(({ key, message }) => [key, message]))).toEqual({
      "service.opsgenie": expect.stringContaining('the service "opsgenie" is not supported: there are '),
      "service.slack": "line 1 is not valid YAML (missing char)",
      "service.webhook.a.b": "a service's key is service.<type> or service.<type>.<name>",
      "template.torn": expect.stringMatching(/message.*line 1/),
      "trigger.on-typo": "[0].when: unknown name app (1:1)",
      "trigger.on-peek": "[0].oncePer: unknown name secrets (1:1)",
      "trigger.on-map": "it must be a list",
      subscriptions: 'the selector "a > 1" must use =, !=, in, notin or !',
      defaultTriggers: "an alias in its YAML has no anchor, or stands for too much",
    });
    expect(routes({ [`${SUBSCRIBE}.on-good.hook`]: "" }, configuration)).toEqual(["on-good hook:"]);
  });

  test("reads the same with CRLF, a BOM, comments and Go's spellings", () => {
    const typed = "\ufeff# ours\r\n- Send: [say]\r\n  ONCEPER: 1\r\n  when: yes\r\n";
    const [condition] = configured({}, { "trigger.on-x": typed }).triggers.get("on-x");
    const [clean] = configured({ "on-x": "true" }).triggers.get("on-x");
    expect(condition).toMatchObject({ key: clean.key, send: ["say"], oncePer: expect.anything() });
  });

  test("fills each $key as text, once, and leaves one that the Secret lacks", () => {
    const options = "url: $base/$constructor\nheaders: [{name: x-token, value: $token}]";
    const { services } = configured({}, { "service.webhook.hook": options });
    const service = serviceOf(services.get("hook"), { base: "http://a.invalid", token: "b: [$base" });
    expect(service.sendings({ message: "" }, "")).toMatchObject([
      { url: "http://a.invalid/$constructor", headers: { "x-token": "b: [$base" } },
    ]);
  });

  test("works with stand-ins for its Secret, and says which option lacks one", () => {
    const email = "{host: $host, port: $port, from: $from, html: $html}";
    const configuration = configured({}, { "service.webhook.hook": "url: $url/$path", "service.email": email });
    expect(serviceProblems(configuration, standInSecrets(configuration))).toEqual([]);
    expect(serviceProblems(configuration, {}).map(({ key }) => key)).toEqual(["service.email", "service.webhook.hook"]);
  });

  test("of a tenant is refused whole when it is too large", () => {
    const configMap = configMapOf(dataOf({}, { "template.long": "x".repeat(2 ** 17) }), "shop");
    const { problems, services } = readConfiguration(configMap, { isSelfService: true });
    expect([problems[0].message, services.size]).toEqual(["a namespace's own configuration may take 128 KiB", 0]);
  });
});

describe("subscriptions", () => {
  const triggers = { "on-a": "", "on-b": "", "on-c": "" };
  const defaults = { defaultTriggers: "[on-a]", "defaultTriggers.slack": "[on-b]", "service.slack": "token: t" };

  test.each([
    [{ [`${SUBSCRIBE}.on-c.slack`]: " x ; y;;x" }, ["on-c slack:x", "on-c slack:y"]],
    [{ [`${SUBSCRIBE}.hook`]: "", [`${SUBSCRIBE}.slack`]: "x" }, ["on-a hook:", "on-b slack:x"]],
    [
      {
        "notifications.argoproj.io/subscriptions":
          "- trigger: [on-a, on-c]\n  destinations: [{service: slack, recipients: [-12]}]\n- destinations: [{service: slack, recipients: [y]}]",
      },
      ["on-a slack:-12", "on-c slack:-12", "on-b slack:y"],
    ],
  ])("%j", (annotations, expected) => {
    expect(routes(annotations, configured(triggers, defaults))).toEqual(expected);
  });

  test.each([
    ["", true],
    ["team=shop, tier in (web, api),!legacy", true],
    ["team==shop,tier notin (web)", false],
    ["team != shop", false],
    ["zone!=a,tier", true],
  ])("the selector %j matches: %s", (selector, matches) => {
    const subscriptions = JSON.stringify([{ selector, recipients: ["slack:x", "hook"] }]);
    const found = routes({}, configured(triggers, { ...defaults, subscriptions }), { team: "shop", tier: "web" });
    expect(found).toEqual(matches ? ["on-a slack:x", "on-a hook:"] : []);
  });

  test("say why they cannot work", () => {
    const configuration = configured(triggers, { "service.webex.chat": "", "trigger.on-d": "- send: [gone]" });
    const annotations = Object.fromEntries(
      ["on-a.chat", "on-a.slak", "on-d.hook", "on-e.hook", "hook"].map((name) => [`${SUBSCRIBE}.${name}`, "x"]),
    );
    expect(routing(annotations, configuration).problems.map(({ message }) => message)).toEqual([
      "it names no trigger, and there are no defaultTriggers",
      expect.stringContaining('service.webex.chat: the service "webex" is not supported'),
      'the service "slak" is not configured',
      'the template "gone" is not configured',
      'the trigger "on-e" is not configured',
    ]);
    expect(routing(annotations, []).problems[0].message).toMatch(/^there is no ConfigMap argo-/);
  });

  test("run in the controller's configuration and in the namespace's, under Argo's keys", () => {
    const own = readConfiguration(configMapOf(dataOf({ "on-a": "true", "on-own": "" }), "shop"), {
      isSelfService: true,
    });
    const annotations = { [`${SUBSCRIBE}.on-a.hook`]: "x", [`${SUBSCRIBE}.on-own.hook`]: "" };
    const { routes, problems } = routing(annotations, [configured(triggers), own]);
    expect(problems).toEqual([]);
    expect(routes.map(({ key }) => key)).toEqual([
      "on-a:[0].2jmj7l5rSw0yVb_vlWAYkK_YBwk:hook:x",
      "shop:on-a:[0].X_5TO4MPCKAyY0ipFgr6_IraRNs:hook:x",
      "shop:on-own:[0].2jmj7l5rSw0yVb_vlWAYkK_YBwk:hook:",
    ]);
  });

  test("are limited", () => {
    const many = Array.from({ length: 101 }, (_, index) => index).join(";");
    const { routes, problems } = routing({ [`${SUBSCRIBE}.on-a.hook`]: many }, configured(triggers));
    expect([routes.length, problems[0].message]).toEqual([100, expect.stringContaining("may have 100 pairs")]);
  });
});

test("a subscription is told why its service is broken, though a namespace's own configuration lacks it too", () => {
  const own = readConfiguration(configMapOf(dataOf({}), "shop"), { isSelfService: true });
  const home = configured({ "on-a": "" }, { "service.opsgenie": "" });
  const { problems } = routing({ [`${SUBSCRIBE}.on-a.opsgenie`]: "team" }, [home, own]);
  expect(problems).toMatchObject([{ message: expect.stringContaining('"opsgenie" is not supported') }]);
});

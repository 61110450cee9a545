import { describe, expect, test } from "vitest";
import { readService, readTemplate, SERVICE_TYPES } from "../../src/services/index.ts";
import { fieldsOf, form, HOSTILE, json, OPTIONS, sent, URL } from "./support.ts";

const message = "done";

describe("slack", () => {
  test("posts the message with the block's fields over the options'", () => {
    const options = { username: "bot", icon: ":rocket:", disableUnfurl: true };
    const slack = { username: "shop", blocks: '[{"type": "divider"}]', notifyBroadcast: true };
    const [post] = sent("slack", { message, slack }, { options });
    expect(post).toMatchObject({ method: "POST", url: "https://slack.com/api/chat.postMessage" });
    expect(fieldsOf(post)).toEqual({
      token: "xoxb-1",
      channel: "ops",
      text: message,
      username: "shop",
      icon_emoji: ":rocket:",
      attachments: "[]",
      blocks: slack.blocks,
      reply_broadcast: "true",
      unfurl_links: "false",
      unfurl_media: "false",
    });
    expect(form("slack", { message, slack: { icon: "https://i.invalid/a.png" } }).icon_url).toBe(
      "https://i.invalid/a.png",
    );
  });

  test.each([
    [undefined, ["postMessage ops 1.5"]],
    ["Update", ["update C1 1.5"]],
    ["PostAndUpdate", ["update C1 1.5", "postMessage ops 1.5"]],
  ])("in a thread, the policy %s", (deliveryPolicy, calls) => {
    const all = sent(
      "slack",
      { message, slack: { groupingKey: "g", deliveryPolicy } },
      { thread: { channel: "C1", id: "1.5" } },
    );
    const described = all.map((each) => {
      const { channel, ts, thread_ts } = fieldsOf(each);
      return `${each.url.split(".").at(-1)} ${channel} ${ts ?? thread_ts}`;
    });
    expect(described).toEqual(calls);
  });
});

describe("webhook", () => {
  test("without a block for its name, it is a GET with the message", () => {
    const [request] = sent("webhook", { message, webhook: { other: { method: "POST" } } });
    expect(request).toMatchObject({ method: "GET", url: OPTIONS.webhook.url, body: message, headers: {} });
  });

  test("a block gives the method, path and body, even an empty one", () => {
    const options = { headers: [{ name: "X-Key", value: "k\n" }], basicAuth: { username: "u", password: 1234 } };
    const [request] = sent("webhook", { message, webhook: { hook: { method: "PUT", path: "/a" } } }, { options });
    expect(request).toMatchObject({
      method: "PUT",
      url: "https://hooks.invalid/base/a",
      body: "",
      headers: { "x-key": "k" },
      login: { username: "u", password: "1234" },
    });
  });

  test.each([
    [{}, undefined],
    [
      { retryMax: 5, retryWaitMin: "2s", retryWaitMax: 9e9 },
      { retriesMax: 5, waitMinMs: 2000, waitMaxMs: 9000 },
    ],
    [{ retryMax: -1 }, { retriesMax: 0, waitMinMs: 1000, waitMaxMs: 5000 }],
  ])("retries with %j", (options, retry) => {
    expect(readService("webhook", "hook", { ...OPTIONS.webhook, ...options }).retry).toEqual(retry);
  });
});

test("email goes to each address, with the message as its body unless the block has one", () => {
  const options = { port: "465", username: "u", password: "p" };
  const recipient = "a@example.com, Bo <b@example.com>";
  expect(sent("email", { message, email: { subject: "s" } }, { options, recipient })).toMatchObject([
    { to: ["a@example.com", "Bo <b@example.com>"], subject: "s", body: message, port: 465, startsWithTls: true },
  ]);
  expect(sent("email", { message, email: { body: "b" } })).toMatchObject([{ body: "b", startsWithTls: false }]);
});

const card = {
  title: "t",
  themeColor: "Good",
  facts: '[{"name": "a", "value": 1}]',
  sections: '[{"facts": [{"name": "b", "value": "2"}]}]',
  potentialAction: '[{"@type": "OpenUri", "name": "Open", "targets": [{"uri": "https://ui.invalid"}]}]',
};

test("teams gets a MessageCard, or the block's own template", () => {
  expect(json("teams", { message, teams: card })).toEqual({
    "@type": "MessageCard",
    context: "https://schema.org/extensions",
    title: "t",
    summary: "",
    text: message,
    themeColor: "Good",
    sections: [...JSON.parse(card.sections), { facts: JSON.parse(card.facts) }],
    potentialAction: JSON.parse(card.potentialAction),
  });
  expect(sent("teams", { teams: { ...card, template: '{"a": 1,}' } })).toMatchObject([{ url: URL, body: '{"a": 1,}' }]);
});

test("a Teams workflow gets an Adaptive Card", () => {
  const content = {
    type: "AdaptiveCard",
    version: "1.4",
    body: [
      { type: "TextBlock", text: "t", size: "Large", weight: "Bolder", color: "Good", wrap: true },
      { type: "TextBlock", text: message, wrap: true },
      { type: "FactSet", facts: [{ title: "a", value: "1" }] },
      { type: "FactSet", facts: [{ title: "b", value: "2" }] },
    ],
    actions: [{ type: "Action.OpenUrl", title: "Open", url: "https://ui.invalid" }],
  };
  expect(json("teams-workflows", { message, "teams-workflows": card })).toEqual({
    type: "message",
    attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", content }],
  });
  const own = { "teams-workflows": { adaptiveCard: '{"a": 1}' } };
  expect(json("teams-workflows", own, { options: { rawCardPayload: true } })).toEqual({ a: 1 });
});

test("pagerduty opens an incident", () => {
  const [request] = sent("pagerduty", { pagerduty: { title: "t", body: "b", urgency: "high", priorityID: "P1" } });
  expect(request).toMatchObject({
    url: "https://api.pagerduty.com/incidents",
    headers: { authorization: "Token token=pd-1", from: "ada@example.com" },
  });
  expect(JSON.parse(request.body).incident).toEqual({
    type: "incident",
    title: "t",
    urgency: "high",
    service: { id: "ops", type: "service_reference" },
    priority: { id: "P1", type: "priority" },
    body: { type: "incident_body", details: "b" },
  });
});

test("pagerdutyv2 triggers an alert", () => {
  const payload = { summary: "s", severity: "critical", source: "shop", class: "c" };
  const [request] = sent("pagerdutyv2", { message, pagerdutyv2: { ...payload, url: "u", dedupKey: "d", group: "" } });
  expect(request.url).toBe("https://events.pagerduty.com/v2/enqueue");
  const event = { routing_key: "key-1", event_action: "trigger", client: "ArgoCD", client_url: "u", dedup_key: "d" };
  expect(JSON.parse(request.body)).toEqual({ ...event, payload });
});

test("googlechat gets text or cards, in a thread", () => {
  expect(json("googlechat", { message })).toEqual({ text: message });
  const googlechat = { cardsV2: "- header: {title: 5}\n  sections: [{collapsible: true}]", threadKey: "a&b" };
  const [request] = sent("googlechat", { message, googlechat });
  expect(request.url).toBe(`${URL}&threadKey=a%26b&messageReplyOption=REPLY_MESSAGE_FALLBACK_TO_NEW_THREAD`);
  expect(JSON.parse(request.body)).toEqual({
    text: "",
    cardsV2: [{ cardId: "card-1", card: { header: { title: "5" }, sections: [{ collapsible: true }] } }],
  });
});

test("mattermost gets a post", () => {
  const [request] = sent("mattermost", { message, mattermost: { attachments: '[{"title": "t"}]' } });
  expect(request).toMatchObject({
    url: "https://chat.invalid/api/v4/posts",
    headers: { authorization: "Bearer mm-1" },
  });
  expect(JSON.parse(request.body)).toEqual({ channel_id: "ops", message, props: { attachments: [{ title: "t" }] } });
});

test.each([
  ["news", { chat_id: "@news" }],
  ["-100123", { chat_id: "-100123" }],
  ["-100123|7", { chat_id: "-100123", message_thread_id: "7" }],
])("telegram sends to %s", (recipient, chat) => {
  const [request] = sent("telegram", { message }, { recipient });
  expect(request.url).toBe("https://api.telegram.org/bot12:abc/sendMessage");
  expect(fieldsOf(request)).toEqual({ ...chat, text: message, parse_mode: "Markdown" });
});

test("in a send list, a later Slack block replaces an earlier one, and a later email block overlays it", () => {
  const first = { message, slack: { username: "a" }, email: { subject: "s", body: "a" } };
  const second = { slack: { icon: ":b:" }, email: { body: "b" } };
  expect(form("slack", [first, second])).not.toHaveProperty("username");
  expect(form("slack", [first, {}])).toMatchObject({ text: message, username: "a" });
  expect(sent("email", [first, second])).toMatchObject([{ subject: "s", body: "b" }]);
});

describe("what cannot work is named, and no value is quoted", () => {
  test.each([
    ["slack", null, "token is missing"],
    ["slack", "xoxb-1", "it must be a mapping"],
    ["webhook", { url: "hooks.invalid/secret" }, "url must be an HTTP(S) URL"],
    ["webhook", { url: URL, headers: [{ name: "a", value: "b\r\nc: d" }] }, "headers.0.value must be one line"],
    ["webhook", { url: URL, retryWaitMin: "soon" }, "retryWaitMin must be a duration, such as 5s"],
    ["email", { ...OPTIONS.email, port: "$port" }, "port must be a whole number"],
    ["email", { ...OPTIONS.email, html: "perhaps" }, "html must be true or false"],
    ["teams", {}, "recipientUrls must be a mapping from recipients"],
    ["telegram", { token: "a/../b" }, "token is not a bot's token"],
  ])("the options of %s: %j", (type, options, error) => {
    expect(() => readService(type, type, options)).toThrow(new Error(error));
  });

  test.each([
    ["teams", "constructor", 'recipientUrls has no entry for "constructor"'],
    ["slack", "", "the recipient must be a channel, but is empty"],
    ["email", "a@example.com\r\nBcc: b@example.com", "is not a mail address"],
    ["email", "", "is not a mail address"],
    ["telegram", "-1|x", "is neither a channel's name"],
  ])("a recipient of %s: %j", (type, recipient, problem) => {
    expect(readService(type, type, OPTIONS[type]).problemWith(recipient)).toContain(problem);
  });

  test("one recipient's bad URL leaves the others working", () => {
    const service = readService("googlechat", "chat", { Webhooks: { a: "$missing", b: `${URL}\n` } });
    expect(["a", "b"].map(service.problemWith)).toEqual(["webhooks.a must be an HTTP(S) URL", undefined]);
  });

  test.each([
    ["slack", { slack: { attachments: "[{{.v}}" } }, "template.t: slack.attachments: the result is not JSON"],
    ["teams", { teams: { facts: "{}" } }, "template.t: teams.facts: the result is not a JSON list of objects"],
    [
      "googlechat",
      { googlechat: { cards: "a: b" } },
      "template.t: googlechat.cards: the result is not a YAML list of mappings",
    ],
    ["pagerdutyv2", { pagerdutyv2: { summary: "s" } }, "an alert needs pagerdutyv2.severity, pagerdutyv2.source"],
    ["pagerduty", { message }, "an incident needs pagerduty.title"],
    ["webhook", { webhook: { hook: { method: "P OST" } } }, "method is not an HTTP method"],
  ])("a template for %s", (type, template, error) => {
    expect(() => sent(type, template)).toThrow(new Error(error));
  });

  test("a template that does not compile, in whichever block", () => {
    expect(() => readTemplate("t", { webhook: { a: { body: "{{ nope }}" } } })).toThrow(/^webhook\.a\.body: line 1/);
    expect(() => readTemplate("t", { slack: { attachments: [{}] } })).toThrow(/^slack\.attachments must be a text/);
  });

  test.each(SERVICE_TYPES)("a printed %s service shows none of its options", (type) => {
    expect(JSON.stringify(readService(type, "a", OPTIONS[type]))).toBe(JSON.stringify({ type, name: "a" }));
  });
});

describe("a value stays text", () => {
  const inSlack = HOSTILE.replace("<", "&lt;").replace(">", "&gt;");
  const hook = (block, type, value) => {
    const options = { headers: type ? [{ name: "Content-Type", value: type }] : [] };
    return sent("webhook", { webhook: { hook: block } }, { options, value })[0];
  };

  test.each(['[{"a": "{{.v}}"}]', '[{"a": {{toJson .v}}}]'])("in JSON: %s", (list) => {
    expect(json("mattermost", { mattermost: { attachments: list } }).props.attachments).toEqual([{ a: HOSTILE }]);
    expect(json("teams", { teams: { sections: list } }).sections).toEqual([{ a: HOSTILE }]);
    expect(JSON.parse(form("slack", { slack: { blocks: list } }).blocks)).toEqual([{ a: inSlack }]);
    expect(JSON.parse(hook({ body: list }).body)).toEqual([{ a: HOSTILE }]);
  });

  test("in Slack's markup, while the template's own markup works", () => {
    expect(form("slack", { message: "{{.v}}" }).text).toBe(inSlack.replace("&f", "&amp;f"));
    const own = '<@{{.v}}> {{printf "<%s|x>" .v}}';
    expect(form("slack", { message: own }, { value: "U1" }).text).toBe("<@U1> <U1|x>");
  });

  test("in a webhook's body, by its type", () => {
    const FORM = "application/x-www-form-urlencoded";
    expect(fieldsOf(hook({ body: "a={{.v}}&b={{urlquery .v}}" }, FORM))).toEqual({ a: HOSTILE, b: HOSTILE });
    expect(hook({ body: "<a>{{.v}}</a>" }, "text/xml", "</a>").body).toBe("<a>&lt;/a&gt;</a>");
    expect(hook({ body: '[{{.v}}] "{{.v}}"' }).body).toBe(`[${HOSTILE}] "${HOSTILE}"`);
  });

  test("in a path, to which it may add segments", () => {
    const url = new globalThis.URL(hook({ path: "/r/{{.v}}/s?q={{.v}}" }).url);
    expect([decodeURIComponent(url.pathname), [...url.searchParams]]).toEqual([
      `/base/r/${HOSTILE}/s`,
      [["q", HOSTILE]],
    ]);
    expect(hook({ path: "{{.v}}" }, "", "org/a%2Fb/v:1").url).toBe("https://hooks.invalid/base/org/a%2Fb/v:1");
    for (const value of ["../admin", "a/%2E%2e/b", ".."])
      expect(() => hook({ path: "/{{.v}}" }, "", value)).toThrow("`..`");
  });

  test.each([
    "- text: {{.v}}",
    '- text: "{{.v}}"',
    "- text: '{{.v}}'",
    "- text: |-\n    {{.v}}",
    "- text: |-\n{{.v | indent 4}}",
    "- text: |- {{- .v | nindent 4}}",
    "- text: {{toJson .v}}",
    '[{"text": "{{.v}}"}]',
  ])("in YAML: %s", (cards) => {
    expect(json("googlechat", { googlechat: { cards } }).cards).toEqual([{ text: HOSTILE.replace("<", "<\u200B") }]);
  });

  test.each([
    ["- text: {{quote .v}}", "web", [{ text: "web" }]],
    ["- text: {{squote .v}}", "web", [{ text: "web" }]],
    ["- text: {{toJson .v}}", "web", [{ text: "web" }]],
    ["- text: is {{quote .v}}", "web", [{ text: 'is "web"' }]],
    ["- text: {{.v}}", '{"a": 1}', [{ text: '{"a": 1}' }]],
    ["- widgets: {{toJson .v}}", [{ a: "b" }], [{ widgets: [{ a: "b" }] }]],
    ["{{toJson .v}}", [{ a: "b" }], [{ a: "b" }]],
  ])("in YAML, with the quotes or brackets that a function gave it: %s", (cards, value, expected) => {
    expect(json("googlechat", { googlechat: { cards } }, { value }).cards).toEqual(expected);
  });

  test("in a mail's subject and HTML", () => {
    const email = { subject: "{{.v}}", body: "<b>{{.v}}</b>" };
    expect(sent("email", { email }, { options: { html: true }, value: "<i>\r\nBcc: x" })).toMatchObject([
      { subject: "<i> Bcc: x", body: "<b>&lt;i&gt;\r\nBcc: x</b>" },
    ]);
  });

  test.each([
    ["{{.v}} *b*", "a_b*[c", "a\\_b\\*\\[c *b*"],
    ["_{{.v}}_", "a_b*c", "_a_\\__b*c_"],
    ["`{{.v}}`", "a_b", "`a_b`"],
    ["[{{.v}}](https://x/{{.v}}) {{.v}}", "a_)]", "[a_)］](https://x/a_%29]) a\\_)]"],
    ["{{quote .v}}", 'a_"b', '"a\\_\\"b"'],
    ['{{replace "_" "\\\\_" .v}}', "a_b*", "a\\_b\\*"],
    ["{{.v}}*b*", "a\\", "a\\\u200B*b*"],
  ])("in Telegram's Markdown: %s", (message, value, text) => {
    expect(form("telegram", { message }, { value }).text).toBe(text);
  });
});

test.each([
  ["slack", { email: { subject: "a" } }, "Slack needs a message"],
  ["slack", { slack: { blocks: '[{"a": {{ .absent }}}]' } }, "a missing value is printed outside any string"],
  ["slack", { slack: { blocks: '[{"a": "," "b": 1}]' } }, "a comma is missing"],
  ["pagerdutyv2", { pagerdutyv2: { summary: "a", source: "b", severity: "high" } }, "severity must be critical"],
])("what %s would refuse is not sent (%#)", (type, template, reason) => {
  expect(() => sent(type, template)).toThrow(reason);
});

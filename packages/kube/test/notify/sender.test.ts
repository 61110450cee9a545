import { createScope, readService, readTemplate } from "@rollstate/notify";
import { describe, expect, test } from "vitest";
import { createSender } from "../../src/notify/sender.ts";
import { serve } from "../providers/support.ts";

const TOKEN = "Zq7hunter2Xw9k";

/** Each service's options, so that it reaches only the given server. */
const AT = {
  slack: (url) => ({ token: TOKEN, apiURL: url }),
  webhook: (url) => ({ url: `${url}/${TOKEN}` }),
  teams: (url) => ({ recipientUrls: { ops: `${url}/${TOKEN}` } }),
  "teams-workflows": (url) => ({ recipientUrls: { ops: `${url}/?sig=${TOKEN}` } }),
  pagerduty: (url) => ({ token: TOKEN, apiURL: url }),
  pagerdutyv2: (url) => ({ serviceKeys: { ops: TOKEN }, apiURL: url }),
  googlechat: (url) => ({ webhooks: { ops: `${url}/?token=${TOKEN}` } }),
  mattermost: (url) => ({ token: TOKEN, apiURL: url }),
  telegram: (url) => ({ token: `12:${TOKEN}`, apiURL: url }),
};
const TEMPLATE = {
  message: "héllo",
  pagerduty: { title: "t" },
  pagerdutyv2: { summary: "s", severity: "info", source: "s" },
};

function send(type, url, { sender = createSender({}), options, template, signal, ...outgoing } = {}) {
  const service = readService(type, type, { ...AT[type](url), ...options });
  const content = service.compose([readTemplate("t", { ...TEMPLATE, ...template })], createScope({}, 0));
  const all = { service, content, recipient: "ops", namespace: "system", secrets: [], ...outgoing };
  return sender.send(all, signal ?? new AbortController().signal);
}
const answered = async (type, reply, more) => send(type, (await serve(() => ({ body: "", ...reply }))).url, more);

test.each([
  ["slack", { body: { ok: true } }],
  ["webhook", { status: 204 }],
  ["teams", { body: "1" }],
  ["teams-workflows", { status: 202 }],
  ["pagerduty", { status: 201 }],
  ["pagerdutyv2", { status: 202, body: { status: "success" } }],
  ["googlechat", { body: { name: "spaces/a" } }],
  ["mattermost", { status: 201 }],
  ["telegram", { body: { ok: true } }],
])("%s has taken a message when it answers %j", async (type, reply) => {
  expect(await answered(type, reply)).toEqual({ kind: "sent" });
});

test.each([
  ["slack", { body: { ok: false, error: "channel_not_found" } }, "did not take the message: channel_not_found", false],
  ["slack", { body: { ok: false, error: "ratelimited" } }, "did not take the message: ratelimited", true],
  ["slack", { body: "<html>" }, "did not take the message", false],
  ["teams", { body: "Summary or Text is required." }, "did not take the message: Summary or Text is required.", false],
  ["teams", { body: "Microsoft Teams endpoint returned HTTP error 429 with tcid=0" }, "did not take the message", true],
  [
    "googlechat",
    { body: { error: { status: "INVALID_ARGUMENT" } } },
    "did not take the message: INVALID_ARGUMENT",
    false,
  ],
  ["pagerdutyv2", { body: "welcome" }, "did not take the message", false],
  [
    "telegram",
    { status: 400, body: { description: "Bad Request: chat not found" } },
    "answered 400: Bad Request: chat not found",
    false,
  ],
  ["webhook", { status: 501 }, "answered 501", false],
  ["webhook", { status: 503 }, "answered 503", true],
])("%s has not when it answers %j", async (type, reply, message, isTransient) => {
  expect(await answered(type, reply)).toEqual({ kind: "failed", message: `the server ${message}`, isTransient });
});

test("a 429 says how long to wait", async () => {
  const result = await answered("slack", { status: 429, headers: { "retry-after": "7" } });
  expect(result).toMatchObject({ isTransient: true, retryAfterMs: 7000 });
});

test("a webhook's GET carries the message, and its login", async () => {
  const { url, requests } = await serve(() => ({ body: "" }));
  await send("webhook", url, { options: { basicAuth: { username: "a", password: "é" } } });
  expect(requests).toMatchObject([{ method: "GET", body: "héllo", headers: { authorization: "Basic YTrDqQ==" } }]);
});

describe("no failure shows a secret", () => {
  const echo = (text) => ({ error: text, description: text, id: text, message: text });

  test.each(Object.keys(AT))("that %s repeats, though the ConfigMap spells it out", async (type) => {
    const text = `bad ${TOKEN.slice(0, 6)} ${TOKEN.slice(6)}`;
    for (const body of [text, echo(text), { error: { message: text, status: text } }]) {
      expect((await answered(type, { status: 403, body })).message).toBe("the server answered 403");
    }
  });

  test("that a template has printed", async () => {
    const result = await answered("teams", { body: "no 47;11" }, { secrets: ["47;11"] });
    expect(result.message).toBe("the server did not take the message");
  });

  test("in an address that is not allowed, or not reached", async () => {
    const { url, requests } = await serve((_, reply) => void reply.destroy());
    const refused = await send("telegram", url, { sender: createSender({ allowedHosts: ["other.invalid"] }) });
    expect([refused.message, requests]).toEqual([expect.stringContaining("not lead to an allowed host"), []]);
    expect(refused.isTransient).toBe(false);
    const lost = await send("telegram", url);
    expect(lost).toMatchObject({ message: expect.stringContaining("ECONNRESET"), isTransient: true });
    expect(JSON.stringify([refused, lost])).not.toContain(TOKEN);
  });
});

test("a recipient that the service does not know fails for good", async () => {
  const result = await answered("teams", {}, { recipient: "dev" });
  expect(result).toEqual({ kind: "failed", message: 'recipientUrls has no entry for "dev"', isTransient: false });
});

test("a server that never answers is left when the controller stops", async () => {
  const stop = new AbortController();
  const { url } = await serve(() => stop.abort());
  expect(await send("webhook", url, { signal: stop.signal })).toMatchObject({ kind: "failed", isTransient: true });
});

test("Slack's threads are kept by namespace, recipient and grouping key", async () => {
  const { url, requests } = await serve(() => ({ body: { ok: true, channel: "C1", ts: `${requests.length}.0` } }));
  const sender = createSender({});
  const variants = [["a"], ["a"], ["a"], ["b"], ["a", { recipient: "dev" }], ["a", { namespace: "shop" }], [""], [""]];
  for (const [groupingKey, more] of variants)
    await send("slack", url, { sender, template: { slack: { groupingKey } }, ...more });
  expect(requests.map(({ form }) => form.thread_ts ?? "new")).toEqual(["new", "1.0", "1.0", ...Array(5).fill("new")]);
});

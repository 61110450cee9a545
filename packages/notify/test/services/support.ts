import { parse } from "yaml";
import { readService, readTemplate } from "../../src/services/index.ts";
import { createScope } from "../../src/template/index.ts";

/** Has what breaks out of a JSON string, a YAML scalar, a URL, a header and each markup. */
export const HOSTILE = 'a", "b": \'c\' \\n\n- d: #e &f=g?h <!channel> *i_j* [k](l) `m` {n} é😀\\';

export const URL = "https://chat.invalid/hook?token=t";
export const OPTIONS = {
  slack: { token: "xoxb-1" },
  webhook: { url: "https://hooks.invalid/base/" },
  email: { host: "mail.invalid", port: 587, from: "rollouts@example.com" },
  teams: { recipientUrls: { ops: URL } },
  "teams-workflows": { recipientUrls: { ops: URL } },
  pagerduty: { token: "pd-1", from: "ada@example.com" },
  pagerdutyv2: { serviceKeys: { ops: "key-1" } },
  googlechat: { webhooks: { ops: URL } },
  mattermost: { apiURL: "https://chat.invalid", token: "mm-1" },
  telegram: { token: "12:abc" },
};

/** What a `send` list of templates, each in YAML or parsed, would send. `{{.v}}` is `value`. */
export function sent(type, templates, { options, value = HOSTILE, recipient = "ops", thread } = {}) {
  const service = readService(type, "hook", { ...OPTIONS[type], ...options });
  const list = [templates].flat().map((each) => readTemplate("t", typeof each === "string" ? parse(each) : each));
  return service.sendings(service.compose(list, createScope({ v: value }, 0)), recipient, thread);
}

export const json = (...args) => JSON.parse(sent(...args)[0].body);
export const fieldsOf = ({ body }) => Object.fromEntries(new URLSearchParams(body));
export const form = (...args) => fieldsOf(sent(...args)[0]);

// PagerDuty's Events API v2, which triggers an alert.
import { serviceType } from "./contract.ts";
import { byRecipient, filled, problemWithEntry, struct, url } from "./options.ts";
import { joined, postJson, replyOf } from "./requests.ts";

const REQUIRED = ["summary", "severity", "source"];
const SEVERITY = /^\s*(critical|error|warning|info)\s*$/i;

export const pagerdutyV2 = serviceType({
  options: struct({ serviceKeys: byRecipient, apiURL: url.default("https://events.pagerduty.com") }),
  block: { fields: [...REQUIRED, "component", "group", "class", "url", "dedupKey"] },
  credentials: ({ serviceKeys }) => [...serviceKeys.values()],
  problemWith: (recipient, { serviceKeys }) => problemWithEntry("serviceKeys", serviceKeys, recipient, filled),
  problemIn(content) {
    const missing = REQUIRED.filter((field) => !content[field]).map((field) => `pagerdutyv2.${field}`);
    if (missing.length > 0) return `an alert needs ${missing.join(", ")}`;
    return SEVERITY.test(content.severity ?? "")
      ? undefined
      : "pagerdutyv2.severity must be critical, error, warning or info";
  },
  sendings: ({ options, content: { message: _, url, dedupKey, ...payload }, recipient }) => [
    postJson(joined(options.apiURL, "v2/enqueue"), {
      routing_key: options.serviceKeys.get(recipient),
      event_action: "trigger",
      dedup_key: dedupKey,
      // Teams have event rules that match on the name which Argo Rollouts gives.
      client: "ArgoCD",
      client_url: url,
      payload,
    }),
  ],
  receipt(body) {
    const { status, message, errors } = replyOf(body);
    return { isRefused: status !== "success", reason: Array.isArray(errors) ? errors[0] : message };
  },
});

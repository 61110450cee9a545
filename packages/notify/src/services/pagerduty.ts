// PagerDuty's REST API, which opens an incident on the service whose id is the recipient.
import { serviceType } from "./contract.ts";
import { filled, line, struct, url } from "./options.ts";
import { fieldsOf, joined, needsRecipient, postJson, replyOf } from "./requests.ts";

export const pagerduty = serviceType({
  options: struct({ token: filled, from: line.optional(), apiURL: url.default("https://api.pagerduty.com") }),
  block: { fields: ["title", "body", "urgency", "priorityId"] },
  credentials: ({ token }) => [token],
  problemWith: needsRecipient("a service's id"),
  problemIn: ({ title }) => (title ? undefined : "an incident needs pagerduty.title"),
  sendings({ options: { token, from, apiURL }, content: { title, body, urgency, priorityId }, recipient }) {
    const incident = {
      type: "incident",
      title,
      service: { id: recipient, type: "service_reference" },
      priority: priorityId && { id: priorityId, type: "priority" },
      urgency,
      body: body && { type: "incident_body", details: body },
    };
    const headers = {
      accept: "application/vnd.pagerduty+json;version=2",
      authorization: `Token token=${token}`,
      ...(from && { from }),
    };
    return [postJson(joined(apiURL, "incidents"), { incident }, { headers })];
  },
  receipt: (body) => ({ reason: fieldsOf(replyOf(body).error).message }),
});

// Power Automate workflows, which replace Teams' connectors and take an Adaptive Card.
import { type Content, serviceType } from "./contract.ts";
import { jsonObject, adaptiveCardMarkdown as markdown } from "./formats/index.ts";
import { byRecipient, flag, problemWithEntry, struct } from "./options.ts";
import { fieldsOf, itemsOf, postJson } from "./requests.ts";
import { CARD_FIELDS, cardFormats, proseIn } from "./teams.ts";

function factSet(list: unknown): unknown[] {
  const facts = (Array.isArray(list) ? list : [])
    .map(fieldsOf)
    .flatMap(({ name, value }) => (typeof name === "string" ? { title: name, value: String(value ?? "") } : []));
  return facts.length > 0 ? [{ type: "FactSet", facts }] : [];
}

function link(action: unknown): unknown[] {
  const { "@type": type, name, targets } = fieldsOf(action);
  const { uri } = fieldsOf(Array.isArray(targets) && targets[0]);
  return type === "OpenUri" && uri ? [{ type: "Action.OpenUrl", title: name, url: uri }] : [];
}

function adaptiveCard({ message, title, text = message, themeColor, ...lists }: Content): unknown {
  const heading = { type: "TextBlock", text: title, size: "Large", weight: "Bolder", color: themeColor, wrap: true };
  const actions = itemsOf(lists.potentialAction).flatMap(link);
  return {
    type: "AdaptiveCard",
    version: "1.4",
    body: [
      ...(title ? [heading] : []),
      ...(text ? [{ type: "TextBlock", text, wrap: true }] : []),
      ...factSet(itemsOf(lists.facts)),
      ...itemsOf(lists.sections).flatMap((section) => factSet(fieldsOf(section).facts)),
    ],
    actions: actions.length > 0 ? actions : undefined,
  };
}

export const teamsWorkflows = serviceType({
  options: struct({ recipientUrls: byRecipient, rawCardPayload: flag, insecureSkipVerify: flag }),
  block: { fields: [...CARD_FIELDS, "adaptiveCard"], overlays: true },
  formats: () => ({ ...cardFormats(markdown), title: markdown, adaptiveCard: jsonObject(proseIn(markdown)) }),
  credentials: ({ recipientUrls }) => [...recipientUrls.values()],
  problemWith: (recipient, { recipientUrls }) => problemWithEntry("recipientUrls", recipientUrls, recipient),
  sendings({ options, content, recipient }) {
    const card = content.adaptiveCard ? JSON.parse(content.adaptiveCard) : adaptiveCard(content);
    const attachments = [{ contentType: "application/vnd.microsoft.card.adaptive", content: card }];
    const body = options.rawCardPayload ? card : { type: "message", attachments };
    return [postJson(options.recipientUrls.get(recipient) ?? "", body, { insecure: options.insecureSkipVerify })];
  },
});

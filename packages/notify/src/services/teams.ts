// Office 365 connectors, which take a MessageCard.
import { type Content, serviceType } from "./contract.ts";
import { type Format, jsonBody, jsonList, linksOnly, messageCardMarkdown } from "./formats/index.ts";
import { byRecipient, problemWithEntry, struct } from "./options.ts";
import { itemsOf, postJson } from "./requests.ts";

export const CARD_FIELDS = ["title", "summary", "text", "themeColor", "facts", "sections", "potentialAction"];

/** The fields within a card that Teams formats. */
export function proseIn(markdown: Format): Record<string, Format> {
  const fields = ["text", "value", "activityTitle", "activitySubtitle", "activityText"];
  return { ...Object.fromEntries(fields.map((field) => [field, markdown])), title: linksOnly, name: linksOnly };
}

export function cardFormats(markdown: Format): Record<string, Format> {
  const list = jsonList(proseIn(markdown));
  return {
    message: markdown,
    text: markdown,
    title: linksOnly,
    facts: list,
    sections: list,
    potentialAction: jsonList(),
  };
}

function messageCard({ message, title = "", summary = "", text = message, themeColor, ...lists }: Content): unknown {
  const sections = [...itemsOf(lists.sections), ...(lists.facts ? [{ facts: itemsOf(lists.facts) }] : [])];
  return {
    "@type": "MessageCard",
    context: "https://schema.org/extensions",
    title,
    summary,
    text,
    themeColor,
    potentialAction: lists.potentialAction && itemsOf(lists.potentialAction),
    sections: sections.length > 0 ? sections : undefined,
  };
}

export const teams = serviceType({
  options: struct({ recipientUrls: byRecipient }),
  block: { fields: [...CARD_FIELDS, "template"], overlays: true },
  formats: () => ({ ...cardFormats(messageCardMarkdown), template: jsonBody(proseIn(messageCardMarkdown)) }),
  credentials: ({ recipientUrls }) => [...recipientUrls.values()],
  problemWith: (recipient, { recipientUrls }) => problemWithEntry("recipientUrls", recipientUrls, recipient),
  sendings({ options, content, recipient }) {
    const card = postJson(options.recipientUrls.get(recipient) ?? "", messageCard(content));
    return [{ ...card, body: content.template ?? card.body }];
  },
  // A connector reports its failures with the status 200, also that it is throttled.
  receipt: (body) => ({
    isRefused: body !== "1" && body !== "",
    reason: body,
    isTransient: /HTTP error (429|50[0234])/.test(body),
  }),
});

import { serviceType } from "./contract.ts";
import { googleChatText, yamlList } from "./formats/index.ts";
import { byRecipient, problemWithEntry, struct } from "./options.ts";
import { fieldsOf, formOf, itemsOf, postJson, replyOf } from "./requests.ts";

function inThread(url: string, threadKey: string | undefined): string {
  if (!threadKey) return url;
  const query = formOf({ threadKey, messageReplyOption: "REPLY_MESSAGE_FALLBACK_TO_NEW_THREAD" });
  return `${url}${url.includes("?") ? "&" : "?"}${query}`;
}

export const googleChat = serviceType({
  options: struct({ webhooks: byRecipient }),
  block: { fields: ["cards", "cardsV2", "threadKey"], overlays: true },
  formats: () => ({ message: googleChatText, cards: yamlList, cardsV2: yamlList }),
  credentials: ({ webhooks }) => [...webhooks.values()],
  problemWith: (recipient, { webhooks }) => problemWithEntry("webhooks", webhooks, recipient),
  sendings: ({ options, content: { message, cards, cardsV2, threadKey }, recipient }) => [
    postJson(inThread(options.webhooks.get(recipient) ?? "", threadKey), {
      text: cards || cardsV2 ? "" : message,
      cards: cards && itemsOf(cards),
      // An id has only to be unique within its message.
      cardsV2: cardsV2 && itemsOf(cardsV2).map((card, index) => ({ cardId: `card-${index + 1}`, card })),
    }),
  ],
  receipt(body) {
    const reply = replyOf(body);
    return { isRefused: !body.trimStart().startsWith("{") || "error" in reply, reason: fieldsOf(reply.error).status };
  },
});

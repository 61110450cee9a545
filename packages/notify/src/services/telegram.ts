import { serviceType } from "./contract.ts";
import { telegramMarkdown } from "./formats/index.ts";
import { filled, struct, url } from "./options.ts";
import { joined, postForm, replyOf } from "./requests.ts";

/** A group's id, and perhaps one of its topics. */
const CHAT = /^(-\d+)(?:\|(\d+))?$/;

export const telegram = serviceType({
  options: struct({
    token: filled.refine((token) => !/[\s/?#]/.test(token), "is not a bot's token"),
    apiURL: url.default("https://api.telegram.org"),
  }),
  block: { fields: [] },
  formats: () => ({ message: telegramMarkdown }),
  credentials: ({ token }) => [token],
  problemWith: (recipient) =>
    CHAT.test(recipient) || /^\w+$/.test(recipient)
      ? undefined
      : `${JSON.stringify(recipient)} is neither a channel's name without the @, nor a chat such as -100123 or -100123|7`,
  problemIn: ({ message }) => (message.trim() ? undefined : "Telegram needs a message"),
  sendings({ options, content, recipient }) {
    const [, chat = `@${recipient}`, topic] = CHAT.exec(recipient) ?? [];
    const fields = { chat_id: chat, message_thread_id: topic, text: content.message, parse_mode: "Markdown" };
    return [postForm(joined(options.apiURL, `bot${options.token}/sendMessage`), fields)];
  },
  receipt(body) {
    const { ok, description } = replyOf(body);
    return { isRefused: ok !== true, reason: description };
  },
});

import { type Addressed, serviceType } from "./contract.ts";
import { slackList, slackText } from "./formats/index.ts";
import { filled, flag, line, struct, text, url } from "./options.ts";
import { joined, needsRecipient, postForm, replyOf } from "./requests.ts";

/** Slack reports these with the status 200. */
const TRANSIENT: readonly unknown[] = [
  "ratelimited",
  "rate_limited",
  "request_timeout",
  "service_unavailable",
  "internal_error",
  "fatal_error",
];

type Look = { readonly username?: string; readonly icon?: string; readonly disableUnfurl: boolean };

function messageFields({ options, content }: Addressed<Look>): Record<string, string | undefined> {
  const icon = content.icon ?? options.icon ?? "";
  return {
    text: content.message,
    username: content.username ?? options.username,
    icon_emoji: /^:.+:$/.test(icon) ? icon : undefined,
    icon_url: /^https?:\/\//.test(icon) ? icon : undefined,
    // An update that names none would keep the old ones.
    attachments: content.attachments ?? "[]",
    blocks: content.blocks,
    ...(options.disableUnfurl && { unfurl_links: "false", unfurl_media: "false" }),
  };
}

export const slack = serviceType({
  options: struct({
    token: filled,
    username: text.optional(),
    icon: line.optional(),
    apiURL: url.default("https://slack.com/api/"),
    disableUnfurl: flag,
    insecureSkipVerify: flag,
  }),
  block: {
    fields: ["username", "icon", "attachments", "blocks", "groupingKey"],
    settings: { notifyBroadcast: "", deliveryPolicy: "" },
  },
  formats: () => ({ message: slackText, attachments: slackList, blocks: slackList }),
  credentials: ({ token }) => [token],
  problemWith: needsRecipient("a channel"),
  problemIn: ({ message, attachments, blocks }) =>
    message || attachments || blocks ? undefined : "Slack needs a message, attachments or blocks",
  groupOf: ({ groupingKey }) => groupingKey,
  sendings(addressed) {
    const { options, content, recipient, thread } = addressed;
    const call = (method: string, fields: Record<string, string | undefined>) =>
      postForm(
        joined(options.apiURL, method),
        { token: options.token, ...fields, ...messageFields(addressed) },
        { insecure: options.insecureSkipVerify },
      );
    const broadcast = content.notifyBroadcast === "true" ? "true" : undefined;
    const post = call("chat.postMessage", { channel: recipient, thread_ts: thread?.id, reply_broadcast: broadcast });
    if (!thread) return [post];
    const update = call("chat.update", { channel: thread.channel, ts: thread.id, as_user: "true" });
    if (content.deliveryPolicy === "Update") return [update];
    // The update goes first, as it does no harm if a retry repeats it.
    return content.deliveryPolicy === "PostAndUpdate" ? [update, post] : [post];
  },
  receipt(body) {
    const { ok, error, channel, ts } = replyOf(body);
    const thread = typeof channel === "string" && typeof ts === "string" ? { channel, id: ts } : undefined;
    return { isRefused: ok !== true, reason: error, isTransient: TRANSIENT.includes(error), thread };
  },
});

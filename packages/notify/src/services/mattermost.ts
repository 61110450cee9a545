import { serviceType } from "./contract.ts";
import { jsonList, linksOnly, mattermostMarkdown as markdown } from "./formats/index.ts";
import { filled, flag, struct, url } from "./options.ts";
import { itemsOf, joined, needsRecipient, postJson, replyOf } from "./requests.ts";

export const mattermost = serviceType({
  options: struct({ apiURL: url, token: filled, insecureSkipVerify: flag }),
  block: { fields: ["attachments"] },
  formats: () => ({
    message: markdown,
    attachments: jsonList({ pretext: markdown, text: markdown, value: markdown, title: linksOnly }),
  }),
  credentials: ({ token }) => [token],
  problemWith: needsRecipient("a channel's id"),
  sendings: ({ options, content, recipient }) => [
    postJson(
      joined(options.apiURL, "api/v4/posts"),
      { channel_id: recipient, message: content.message, props: { attachments: itemsOf(content.attachments) } },
      { headers: { authorization: `Bearer ${options.token}` }, insecure: options.insecureSkipVerify },
    ),
  ],
  receipt: (body) => ({ reason: replyOf(body).id }),
});

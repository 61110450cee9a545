import { serviceType } from "./contract.ts";
import { html, plain } from "./formats/index.ts";
import { filled, flag, line, struct, text, whole } from "./options.ts";

const SMTPS_PORT = 465;
const ADDRESS = '[^\\s@<>,;:"]+@[^\\s@<>,;:"]+';
/** `ada@example.com` or `Ada <ada@example.com>`. */
const MAILBOX = new RegExp(`^(${ADDRESS}|("[^"\\r\\n]*" *|[^<>@,;:"\\r\\n]*)<${ADDRESS}>)$`);

function mailboxes(recipient: string): string[] {
  return recipient
    .split(",")
    .map((each) => each.trim())
    .filter(Boolean);
}

export const email = serviceType({
  options: struct({
    host: filled,
    port: whole.refine((port) => port > 0 && port < 2 ** 16, "must be from 1 to 65535"),
    from: line.refine((from) => MAILBOX.test(from), "must be a mail address"),
    username: line.optional(),
    password: text.optional(),
    html: flag,
    insecure_skip_verify: flag,
  }),
  block: { fields: ["subject", "body"], overlays: true },
  formats(options) {
    const body = options.html ? html : plain;
    return { message: body, body };
  },
  credentials: ({ password = "" }) => [password],
  problemWith(recipient) {
    const to = mailboxes(recipient);
    const wrong = to.length === 0 ? "" : to.find((each) => !MAILBOX.test(each));
    return wrong === undefined ? undefined : `${JSON.stringify(wrong)} is not a mail address`;
  },
  sendings: ({ options: { host, port, from, username, password, ...options }, content, recipient }) => [
    {
      kind: "mail",
      host,
      port,
      startsWithTls: port === SMTPS_PORT,
      insecure: options.insecure_skip_verify,
      login: username && password ? { username, password } : undefined,
      from,
      to: mailboxes(recipient),
      subject: content.subject?.replace(/[\r\n]+/g, " ").trim() ?? "",
      body: content.body ?? content.message,
      isHtml: options.html,
    },
  ],
});

import { once } from "node:events";
import { connect, isIPv6, type LookupFunction } from "node:net";
import type { MailSending } from "@rollstate/notify";
import { isAllowed, parseUrl } from "../calls/http.ts";
import { OwnError } from "../calls/own-error.ts";
import type { Secrecy } from "../calls/secrecy.ts";
import { Refusal, withReason } from "./refusal.ts";

interface MailLimits {
  readonly allowedHosts?: readonly string[] | undefined;
  readonly signal: AbortSignal;
  readonly lookup?: LookupFunction;
  readonly secrecy: Secrecy;
}

interface SmtpError {
  readonly code?: string;
  readonly message?: string;
  readonly response?: string;
  readonly responseCode?: number;
}

/** In SMTP it is 4xx that asks for another try. */
function failureOf({ code, message, response = "", responseCode }: SmtpError, secrecy: Secrecy): Error {
  if (!responseCode) {
    // The library gives every fault of TLS this one code.
    const reason = code === "ESOCKET" ? message : undefined;
    return new OwnError(withReason(`the connection to the mail server failed with ${code}`, reason, secrecy));
  }
  const reason = response.replace(/^[\d .-]+/, "");
  return new Refusal(withReason(`the mail server answered ${responseCode}`, reason, secrecy), responseCode < 500);
}

export async function sendMail(
  mail: MailSending,
  { allowedHosts, signal, lookup, secrecy }: MailLimits,
): Promise<void> {
  const { host, port, login, from, subject, body } = mail;
  const url = parseUrl(`http://${isIPv6(host) ? `[${host}]` : host}:${port}`);
  // What is checked must be what is dialled, also for a host such as `allowed.example/@other.example`.
  if (url.href !== `${url.origin}/`) throw new Refusal("the mail server's host is not a host name", false);
  if (allowedHosts && !isAllowed(url, allowedHosts)) throw new Refusal("the mail server is not an allowed host", false);
  const { createTransport } = await import("nodemailer");
  // The library cannot be cancelled, but its socket can.
  const connection = connect({ host: isIPv6(host) ? host : url.hostname, port, signal, lookup }).on("error", () => {});
  try {
    await once(connection, "connect");
    const { rejected, accepted } = await createTransport({
      connection,
      host,
      port,
      secure: mail.startsWithTls,
      tls: { rejectUnauthorized: !mail.insecure },
      ...(login && { auth: { user: login.username, pass: login.password } }),
      // As in Go, a password crosses the network only under TLS.
      requireTLS: login !== undefined && !["localhost", "127.0.0.1", "::1"].includes(host),
    }).sendMail({ from, to: [...mail.to], subject, [mail.isHtml ? "html" : "text"]: body });
    if (rejected.length === 0) return;
    // Another try would repeat the message to the others.
    throw new Refusal(`the mail server took it for ${accepted.length} of ${mail.to.length} recipients only`, false);
  } catch (error) {
    throw error instanceof Refusal ? error : failureOf(error as SmtpError, secrecy);
  } finally {
    connection.destroy();
  }
}

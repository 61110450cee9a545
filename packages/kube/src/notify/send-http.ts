import type { HttpSending, Service, Thread } from "@rollstate/notify";
import type { Reach } from "../calls/outside.ts";
import type { Secrecy } from "../calls/secrecy.ts";
import { isSuccess } from "../providers/reply.ts";
import { Refusal, withReason } from "./refusal.ts";

export const SEND_TIMEOUT_MS = 30_000;

function isTransientStatus(status: number): boolean {
  return status === 429 || (status >= 500 && status !== 501);
}

/** The header is a number of seconds, or a date. */
function waitOf(retryAfter = ""): number | undefined {
  const ms = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return ms >= 0 ? ms : undefined;
}

/** Gives the thread that the message could start. Throws unless the service has taken it. */
export async function sendHttp(
  { login, headers, ...request }: HttpSending,
  service: Service,
  reach: Reach,
  secrecy: Secrecy,
): Promise<Thread | undefined> {
  const basic = login && Buffer.from(`${login.username}:${login.password}`).toString("base64");
  const reply = await reach.request({
    ...request,
    headers: { ...headers, ...(basic && { authorization: `Basic ${basic}` }) },
    timeoutMs: SEND_TIMEOUT_MS,
  });
  const { isRefused, reason, isTransient = false, thread } = service.receipt(reply.body);
  if (isSuccess(reply) && !isRefused) return thread;
  const what = isSuccess(reply) ? "the server did not take the message" : `the server answered ${reply.status}`;
  throw new Refusal(
    withReason(what, reason, secrecy),
    isTransient || isTransientStatus(reply.status),
    waitOf(reply.retryAfter),
  );
}

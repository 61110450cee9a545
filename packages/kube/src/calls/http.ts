// The one way out of the cluster. Node's own client, as `fetch` can neither skip TLS checks per request nor cap a reply.
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import type { LookupFunction } from "node:net";
import { messageOf } from "../support/errors.ts";
import { agentThrough, portOf, proxyFor } from "../support/proxy.ts";
import { OwnError } from "./own-error.ts";
import { within } from "./within.ts";

export const REPLY_BYTES_MAX = 4 * 1024 * 1024;
const REDIRECTS_MAX = 5;
const REDIRECTS = [301, 302, 303, 307, 308];
/** Node sends none, and many gateways refuse a request without one. */
const USER_AGENT = { "user-agent": "rollstate" };

export interface HttpRequest {
  readonly url: string | URL;
  /** GET by default. */
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
  /** For the whole exchange, redirects included. */
  readonly timeoutMs: number;
  /** Accept any TLS certificate. */
  readonly insecure?: boolean;
}

export interface HttpReply {
  readonly status: number;
  readonly body: string;
  /** The header `Retry-After`. */
  readonly retryAfter?: string;
}

interface Hop {
  readonly url: URL;
  readonly method: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | undefined;
}

interface HttpLimits {
  /** `host`, `host:port` or `*.suffix`, as the URL spells them. Without a list, every host is allowed. */
  readonly allowedHosts?: readonly string[] | undefined;
  readonly signal: AbortSignal;
  readonly lookup?: LookupFunction;
  /** Told of each part of the reply as it arrives, which it may refuse by throwing. */
  onBytes(count: number): void;
}

/** The error leaves the text out, as a URL may hold a password. */
export function parseUrl(text: string | URL, base?: URL): URL {
  const url = URL.canParse(String(text), base?.href) ? new URL(text, base) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") throw new OwnError("the address is not an HTTP(S) URL");
  return url;
}

export function isAllowed(url: URL, allowedHosts: readonly string[]): boolean {
  const port = portOf(url);
  return allowedHosts.some((entry) => {
    const [, host = "", wantedPort = port] = /^(.*?)(?::(\d+))?$/.exec(entry.toLowerCase()) ?? [];
    return (
      wantedPort === port && (host.startsWith("*.") ? url.hostname.endsWith(host.slice(1)) : url.hostname === host)
    );
  });
}

async function send(
  { url, method, headers, body }: Hop,
  insecure: boolean,
  { signal, lookup }: Pick<HttpLimits, "signal" | "lookup">,
): Promise<IncomingMessage> {
  const proxy = proxyFor(url);
  const agent = proxy ? await agentThrough(proxy, url, { signal }) : false;
  return new Promise((resolve, reject) => {
    // No pooling: requests are far apart, and a connection that the server has closed meanwhile would be an Error.
    const connection = { signal, lookup, agent, rejectUnauthorized: !insecure };
    // Node gives the body of a GET or a DELETE no length, and a server then reads none.
    const length = body ? { "content-length": `${Buffer.byteLength(body)}` } : {};
    const options = { ...connection, method, headers: { ...USER_AGENT, ...headers, ...length } };
    (url.protocol === "https:" ? httpsRequest : httpRequest)(url, options, resolve).on("error", reject).end(body);
  });
}

async function readBody(reply: IncomingMessage, onBytes: HttpLimits["onBytes"]): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of reply as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > REPLY_BYTES_MAX) throw new OwnError(`the reply is larger than ${REPLY_BYTES_MAX / 2 ** 20} MiB`);
    onBytes(chunk.length);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString("utf8");
}

/** Any header and any body may be a credential, so another origin gets neither. */
function redirected(from: Hop, status: number, location: string): Hop {
  const url = parseUrl(location, from.url);
  const { method, body } = status >= 307 ? from : { method: "GET", body: undefined };
  if (url.origin === from.url.origin) return { url, method, body, headers: from.headers };
  if (body)
    throw new OwnError(
      "refused to send the request's body on to another origin",
      `refused to send the request's body on to ${url.host}, where ${from.url.host} redirects`,
    );
  return { url, method, headers: {} };
}

/** No later try can do better. */
export class HostNotAllowed extends OwnError {}

/** Node's messages quote hosts, headers and certificates. Its codes are its own. */
function withCode(error: unknown): never {
  const { code } = error as NodeJS.ErrnoException;
  if (error instanceof OwnError || typeof code !== "string") throw error;
  throw new OwnError(`the request failed with ${code}`, messageOf(error));
}

export function request(
  wanted: HttpRequest,
  { allowedHosts, signal, lookup, onBytes }: HttpLimits,
): Promise<HttpReply> {
  const { method = "GET", headers = {}, body, insecure = false } = wanted;
  return within(wanted.timeoutMs, signal, async (deadline) => {
    let hop: Hop = { url: parseUrl(wanted.url), method, headers, body };
    for (let redirects = 0; redirects <= REDIRECTS_MAX; redirects++) {
      if (allowedHosts && !isAllowed(hop.url, allowedHosts))
        throw new HostNotAllowed(
          `${redirects > 0 ? "a redirect" : "the address"} does not lead to an allowed host`,
          `${hop.url.host} is not an allowed host`,
        );
      const reply = await send(hop, insecure, { signal: deadline, lookup });
      const {
        statusCode: status = 0,
        headers: { location, "retry-after": retryAfter },
      } = reply;
      if (!REDIRECTS.includes(status) || !location) {
        return { status, body: await readBody(reply, onBytes), ...(retryAfter && { retryAfter }) };
      }
      reply.destroy();
      hop = redirected(hop, status, location);
    }
    throw new OwnError(`more than ${REDIRECTS_MAX} redirects`);
  }).catch(withCode);
}

// Which proxy a request takes, by the rules of Go, and so of kubectl and Argo. Node's libraries for this know no
// address ranges, and a range is how a cluster's NO_PROXY names its API server.
import type { Agent, AgentOptions } from "node:http";
import { BlockList, isIP } from "node:net";
import { type ConnectionOptions, checkServerIdentity } from "node:tls";

const LOOPBACK = ["127.0.0.0/8", "::1"];

export function portOf({ port, protocol }: URL): string {
  return port || (protocol === "https:" ? "443" : "80");
}

function unbracketed(host: string): string {
  return host.replace(/^\[(.*)\]$/, "$1");
}

function isWithin(address: string, range: string): boolean {
  const family = isIP(address) === 6 ? "ipv6" : "ipv4";
  const bitsMax = family === "ipv6" ? 128 : 32;
  const [, network = "", bits = bitsMax] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
  if (isIP(network) !== isIP(address) || Number(bits) > bitsMax) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits), family);
  return list.check(address, family);
}

/** A name covers itself and its subdomains, and with a leading dot only those. */
function covers(entry: string, url: URL): boolean {
  const [, named = entry, port = portOf(url)] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  const host = unbracketed(url.hostname);
  if (entry === "*") return true;
  if (named === "" || port !== portOf(url)) return false;
  if (isIP(host)) return isWithin(host, unbracketed(named));
  return host === named || host.endsWith(named.replace(/^(\*?\.)?/, "."));
}

/** The error leaves the text out, as it may hold a password. */
export function parseProxy(text: string, source: string): URL {
  const url = text.includes("://") ? text : `http://${text}`;
  if (URL.canParse(url) && /^(https?|socks5h?):/i.test(url)) return new URL(url);
  throw new Error(`${source} is not an http, https or socks5 URL`);
}

export function proxyFor(url: URL, environment: NodeJS.ProcessEnv = process.env): URL | undefined {
  const variable = (name: string): string => environment[name] || environment[name.toLowerCase()] || "";
  const name = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  if (!variable(name) || url.hostname === "localhost") return undefined;
  const direct = [...LOOPBACK, ...variable("NO_PROXY").toLowerCase().split(",")];
  return direct.some((entry) => covers(entry.trim(), url)) ? undefined : parseProxy(variable(name), name);
}

export interface ProxyOptions extends AgentOptions {
  /** Ends a connection that the proxy has yet to answer. */
  readonly signal?: AbortSignal;
  /** How an `https` proxy's own certificate is checked. Default: as Node checks any. */
  readonly trust?: Pick<ConnectionOptions, "secureContext" | "rejectUnauthorized">;
}

/** Plain HTTP: the proxy is asked for the whole URL. */
async function forwarding(proxy: URL, url: URL, { trust, ...options }: ProxyOptions): Promise<Agent> {
  const { HttpProxyAgent } = await import("http-proxy-agent");
  // The library takes the host from a Host header, or from a path that starts with two slashes. Either would lead
  // past the allowed hosts.
  class ToOneOrigin extends HttpProxyAgent<string> {
    override setRequestProps(
      ...[request, connecting]: Parameters<InstanceType<typeof HttpProxyAgent>["setRequestProps"]>
    ): void {
      request.path = url.origin + request.path;
      super.setRequestProps(request, connecting);
    }
  }
  return new ToOneOrigin(proxy, { ...options, ...trust });
}

/** Unlike https-proxy-agent, this library never passes a proxy's refusal off as the server's answer. */
async function tunnelling(proxy: URL, url: URL, { signal, trust, ...options }: ProxyOptions): Promise<Agent> {
  const { HttpsProxyAgent } = await import("hpagent");
  const hostname = unbracketed(proxy.hostname);
  const { protocol, port, username, password } = proxy;
  // It would send an address as the TLS server name, which Node refuses.
  const named = { protocol, port, username, password, hostname: isIP(hostname) ? "" : hostname } as URL;
  const proxyRequestOptions = { ...trust, hostname, signal } as object;
  const agent = new HttpsProxyAgent({ ...options, proxy: named, proxyRequestOptions });
  if (isIP(unbracketed(url.hostname)) !== 6) return agent;
  // It would name an IPv6 address to the proxy without brackets. The certificate is still checked against the bare one.
  const check: typeof checkServerIdentity = (name, certificate) => checkServerIdentity(unbracketed(name), certificate);
  const tunnel = agent.createConnection.bind(agent);
  agent.createConnection = (to, done) =>
    tunnel({ ...to, host: url.hostname, checkServerIdentity: check } as typeof to, done);
  return agent;
}

/** An agent for requests to the origin of `url`. */
export async function agentThrough(proxy: URL, url: URL, options: ProxyOptions): Promise<Agent> {
  if (!proxy.protocol.startsWith("socks")) {
    return url.protocol === "http:" ? forwarding(proxy, url, options) : tunnelling(proxy, url, options);
  }
  const { SocksProxyAgent } = await import("socks-proxy-agent");
  // In Go it is always the proxy that looks the name up.
  return new SocksProxyAgent(proxy.href.replace(/^socks5:/, "socks5h:"), options);
}

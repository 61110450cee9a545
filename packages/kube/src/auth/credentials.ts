import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { createSecureContext } from "node:tls";
import type { KubeContext } from "./kubeconfig.ts";

export interface Credentials {
  readonly agent: http.Agent;
  readonly headers: http.OutgoingHttpHeaders;
}

export interface CredentialSource {
  current(): Promise<Credentials>;
  /** After a 401, so that the next request fetches them anew. */
  reject(): void;
  close(): void;
}

/** Files and plugins are asked again this often, which is how a rotated token or certificate is picked up. */
const REFRESH_MS = 60_000;
const KEEP_ALIVE = { keepAlive: true, keepAliveMsecs: 15_000 } as const;

type Delegate = (options: https.RequestOptions) => Promise<void>;

function pem(file: string | null | undefined, base64: string | null | undefined): string | undefined {
  if (base64) return Buffer.from(base64, "base64").toString();
  return file ? readFileSync(file, "utf8") : undefined;
}

function authorizationOf({ token, tokenFile, username, password }: KubeContext["user"]): string | undefined {
  const bearer = tokenFile ? readFileSync(tokenFile, "utf8").trim() : token;
  if (bearer) return `Bearer ${bearer}`;
  return username ? `Basic ${Buffer.from(`${username}:${password ?? ""}`).toString("base64")}` : undefined;
}

function optionsOf({ cluster, user }: KubeContext): https.RequestOptions {
  const headers = {
    Authorization: authorizationOf(user),
    "Impersonate-User": user.as,
    "Impersonate-Uid": user["as-uid"],
    "Impersonate-Group": user["as-groups"],
  };
  return {
    ca: pem(cluster["certificate-authority"], cluster["certificate-authority-data"]),
    cert: pem(user["client-certificate"], user["client-certificate-data"]),
    key: pem(user["client-key"], user["client-key-data"]),
    servername: cluster["tls-server-name"] ?? undefined,
    rejectUnauthorized: !cluster["insecure-skip-tls-verify"],
    headers: Object.fromEntries(Object.entries(headers).flatMap(([name, value]) => (value ? [[name, value]] : []))),
  };
}

/** Exec plugins, auth providers and proxies are the official client's work. It takes 70 MiB, so only they load it. */
async function delegateFor({ cluster, user }: KubeContext): Promise<Delegate | undefined> {
  if (!user.exec && !user["auth-provider"] && !cluster["proxy-url"]) return undefined;
  const { KubeConfig } = await import("@kubernetes/client-node");
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    {
      name: "cluster",
      server: cluster.server,
      proxyUrl: cluster["proxy-url"] ?? undefined,
      skipTLSVerify: cluster["insecure-skip-tls-verify"] ?? false,
    },
    { name: "user", exec: user.exec, authProvider: user["auth-provider"] },
  );
  return (options) =>
    config.applyToHTTPSOptions(options).catch((error: Error) => {
      if (!user.exec) throw error;
      // The parser's message would quote the output, which may be a token.
      const cause = error instanceof SyntaxError ? "its output is not JSON" : error.message.trim();
      throw new Error(`the exec plugin ${user.exec.command} failed: ${cause || "it gave no reason"}`);
    });
}

function agentFor({ cluster }: KubeContext, options: https.RequestOptions): http.Agent {
  if (cluster["proxy-url"]) return Object.assign(options.agent as http.Agent, KEEP_ALIVE);
  if (cluster.server.startsWith("http:")) return new http.Agent(KEEP_ALIVE);
  const { ca, cert, key, servername, rejectUnauthorized } = options;
  // Given as they are, the certificates would be part of a key that the agent builds for every request.
  const secureContext = createSecureContext({ ca, cert, key });
  return new https.Agent({ ...KEEP_ALIVE, secureContext, rejectUnauthorized, ...(servername && { servername }) });
}

export function credentialsFor(context: KubeContext): CredentialSource {
  let delegate: Delegate | undefined;
  let pool: { readonly identity: string; readonly agent: http.Agent } | undefined;
  let cached: { readonly credentials: Promise<Credentials>; readonly untilMs: number } | undefined;

  async function load(): Promise<Credentials> {
    const options = optionsOf(context);
    delegate ??= await delegateFor(context);
    await delegate?.(options);
    // A certificate is shown once per connection, so a new one needs new connections.
    const identity = `${options.ca}${options.cert}`;
    if (pool?.identity !== identity) {
      for (const socket of Object.values(pool?.agent.freeSockets ?? {}).flat()) socket?.destroy();
      pool = { identity, agent: agentFor(context, options) };
    }
    return { agent: pool.agent, headers: options.headers as http.OutgoingHttpHeaders };
  }

  function reject(): void {
    cached = undefined;
    delegate = undefined;
  }

  return {
    current() {
      if (!cached || performance.now() > cached.untilMs) {
        cached = { credentials: load(), untilMs: performance.now() + REFRESH_MS };
        cached.credentials.catch(reject);
      }
      return cached.credentials;
    },
    reject,
    close: () => pool?.agent.destroy(),
  };
}

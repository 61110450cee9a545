import type { ApiResponse } from "@rollstate/core";
import { FIELD_MANAGER } from "@rollstate/core/internal";
import { CredentialSource, type Route } from "../auth/credentials.ts";
import { type ContextChoice, type KubeContext, loadContext, podNamespace } from "../auth/kubeconfig.ts";
import { pause } from "../support/pause.ts";
import { parseProxy, proxyFor } from "../support/proxy.ts";
import { type ClientRequest, type SendOptions, transportTo } from "./transport.ts";

const THROTTLED_TRIES_MAX = 6;
const RETRY_AFTER_SECONDS_MAX = 60;

export interface ConnectOptions extends ContextChoice {
  /** The name that `metadata.managedFields` records for writes. Default: `rollstate`. */
  readonly fieldManager?: string;
}

export interface Client {
  /** The namespace of the kubeconfig's context. */
  readonly namespace: string;
  /** Resolves with any answer, after waiting out 429s. Rejects when none came. */
  send(request: ClientRequest, options?: SendOptions): Promise<ApiResponse>;
  /** Ends its connections, and any credential plugin that still runs. */
  close(): void;
}

/** All that a client is made from, as plain data. */
export interface ClientSettings {
  readonly context: KubeContext;
  readonly fieldManager: string;
}

const SETTINGS = new WeakMap<Client, ClientSettings>();

/** For another thread to make its own. A client that a user has made or wrapped has none. */
export function settingsOf(client: Client): ClientSettings | undefined {
  return SETTINGS.get(client);
}

function routeTo({ server: address, "proxy-url": proxy }: KubeContext["cluster"]): Route {
  const url = address.includes("://") ? address : `https://${address}`;
  if (!URL.canParse(url)) throw new Error(`the kubeconfig's server "${address}" is not a URL`);
  const server = new URL(url);
  return { server, proxy: proxy ? parseProxy(proxy, "the kubeconfig's proxy-url") : proxyFor(server) };
}

/** A client for raw JSON over kept-alive connections. Nothing is sent until the first request. */
export async function connect(options: ConnectOptions = {}): Promise<Client> {
  return connectWith(await loadContext(options), options.fieldManager);
}

export function connectWith(context: KubeContext, fieldManager = FIELD_MANAGER): Client {
  return clientWith({ context, fieldManager });
}

/** As client-go has it: in a pod, a context that names no namespace means the pod's. */
export function namespaceMeantBy(client: Client): string {
  return (settingsOf(client)?.context.isByDefault && podNamespace()) || client.namespace;
}

export function clientWith(settings: ClientSettings): Client {
  const { context, fieldManager } = settings;
  const route = routeTo(context.cluster);
  const exchange = transportTo(route, fieldManager);
  const source = new CredentialSource(context, route);

  async function send(request: ClientRequest, options: SendOptions = {}): Promise<ApiResponse> {
    for (let tries = 1; ; tries++) {
      const credentials = await source.current(options.signal);
      const { status, body, retryAfter } = await exchange(request, credentials, options);
      if (status === 401) source.reject(credentials);
      if (status === 401 && tries === 1) continue;
      // To an eviction, 429 is a disruption budget's answer, not a request to slow down.
      const throttled = status === 429 && !(request.method === "POST" && request.path.endsWith("/eviction"));
      if (!throttled || tries >= THROTTLED_TRIES_MAX) return { status, body };
      const seconds = Math.min(Number(retryAfter) || 1, RETRY_AFTER_SECONDS_MAX);
      await pause(seconds * 1000, options.signal);
    }
  }

  const client = { namespace: context.namespace, send, close: () => source.close() };
  SETTINGS.set(client, settings);
  return client;
}

import { once } from "node:events";
import { createServer } from "node:http";
import { devNull } from "node:os";
import { text } from "node:stream/consumers";
import { snapshotOf } from "@rollstate/core";
import { KINDS, reconcileAnalysisRun } from "@rollstate/core/internal";
import { expect, onTestFinished, vi } from "vitest";
import { createMeasurer } from "../../src/providers/index.ts";

/** A server on loopback for one test. `answer` gives `{ status, headers, body }`, or nothing to leave a request open. */
export async function serve(answer) {
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    const { pathname: path, searchParams } = new URL(incoming.url, "http://127.0.0.1");
    const { method, headers } = incoming;
    const body = await text(incoming);
    const [query, form] = [searchParams, new URLSearchParams(body)].map((fields) => Object.fromEntries(fields));
    requests.push({ method, path, headers, body, query, form });
    const reply = answer(requests.at(-1), outgoing);
    if (!reply) return;
    outgoing.writeHead(reply.status ?? 200, reply.headers);
    outgoing.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}`, requests };
}

/** For a provider whose address is fixed: its requests go to `server` instead, and `asked` says where they were meant for. */
export function diverted(provider, server) {
  const asked = [];
  const divert = (context) => (wanted) => {
    const { origin, pathname, search } = new URL(wanted.url);
    asked.push(origin);
    return context.request({ ...wanted, url: server.url + pathname + search });
  };
  const measure = (config, context) => provider.measure(config, { ...context, request: divert(context) });
  return { asked, options: { providers: [{ name: provider.name, measure }], allowedHosts: [server.host] } };
}

export const AWS_KEYS = { accessKeyId: "AKIDTEST", secretAccessKey: "test-secret-access-key" };

/** Leaves AWS's packages nothing to find but test credentials and this endpoint. */
export function useAws(endpoint) {
  for (const name of Object.keys(process.env))
    if (/^(AWS_|(https?|all)_proxy$)/i.test(name)) vi.stubEnv(name, undefined);
  const environment = {
    AWS_ACCESS_KEY_ID: AWS_KEYS.accessKeyId,
    AWS_SECRET_ACCESS_KEY: AWS_KEYS.secretAccessKey,
    AWS_REGION: "eu-west-1",
    AWS_ENDPOINT_URL: endpoint,
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
  };
  for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return environment;
}

export function xml(value) {
  if (Array.isArray(value)) return value.map((item) => `<member>${xml(item)}</member>`).join("");
  if (typeof value !== "object") return `${value}`;
  return Object.entries(value)
    .map(([name, field]) => `<${name}>${xml(field)}</${name}>`)
    .join("");
}

/** As Elastic Load Balancing answers an action. */
export function elbReply(action, result) {
  return { body: xml({ [`${action}Response`]: { [`${action}Result`]: result } }) };
}

export const error = (part) => ({ kind: "error", message: expect.stringContaining(part) });

export const TOKEN = 's3 cr&t/"key"';
const SECRETS = { "shop/api": { token: TOKEN } };

/** Takes the first measurement of a metric, which may use `{{args.token}}`, as the core would ask for it. */
export async function measure(
  provider,
  { secrets = SECRETS, signal = new AbortController().signal, metric, ...options } = {},
) {
  const args = [{ name: "token", valueFrom: { secretKeyRef: { name: "api", key: "token" } } }];
  const spec = { args, metrics: [{ name: "rate", provider, ...metric }] };
  const run = { ...KINDS.analysisRun, metadata: { name: "check", namespace: "shop" }, spec };
  const action = reconcileAnalysisRun(snapshotOf([], new Date()), run).find(({ type }) => type === "Measure");
  const readSecret = async (namespace, name) => secrets[`${namespace}/${name}`];
  const measurer = createMeasurer({ controllerNamespace: "system", environment: {}, readSecret, ...options });
  const { id, startedAt: _, ...reading } = await measurer.measure(action, signal);
  if (id !== action.id) throw new Error("the result is for another measurement");
  return reading;
}

/** `control` and `experiment` are more fields of each scope. */
export function kayentaConfig(address, control = {}, experiment = control) {
  const scope = (name, more) => ({ scope: name, region: "eu", step: 60, ...more });
  return {
    address,
    application: "shop & co",
    canaryConfigName: "latency",
    metricsAccountName: "metrics",
    configurationAccountName: "configs",
    storageAccountName: "store",
    threshold: { pass: 90, marginal: 75 },
    scopes: [{ name: "default", controlScope: scope("old", control), experimentScope: scope("new", experiment) }],
  };
}

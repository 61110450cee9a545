import { existsSync, readFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import * as z from "zod";
import { type Overrides, overridden } from "./overrides.ts";

const SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";
const text = z.string().nullish();
/** Only of the context in use: kubectl lets the others be incomplete. */
const needed = z.string().default("");

const cluster = z.looseObject({
  server: needed,
  "certificate-authority": text,
  "certificate-authority-data": text,
  "insecure-skip-tls-verify": z.boolean().nullish(),
  "tls-server-name": text,
  "proxy-url": text,
  extensions: z.array(z.object({ name: z.string(), extension: z.unknown() })).nullish(),
});

const exec = z.object({
  command: z.string(),
  args: z.array(z.string()).nullish(),
  env: z.array(z.object({ name: z.string(), value: z.string() })).nullish(),
  apiVersion: text,
  provideClusterInfo: z.boolean().nullish(),
});

const user = z.looseObject({
  token: text,
  tokenFile: text,
  "client-certificate": text,
  "client-certificate-data": text,
  "client-key": text,
  "client-key-data": text,
  username: text,
  password: text,
  as: text,
  "as-uid": text,
  "as-groups": z.array(z.string()).nullish(),
  exec: exec.nullish(),
  "auth-provider": z.unknown().optional(),
});

const context = z.object({ cluster: needed, user: text, namespace: text });

const kubeconfig = z.object({
  "current-context": text,
  clusters: z.array(z.object({ name: z.string(), cluster })).nullish(),
  users: z.array(z.object({ name: z.string(), user: user.nullish() })).nullish(),
  contexts: z.array(z.object({ name: z.string(), context })).nullish(),
});

/** One context of a kubeconfig, with every path made absolute. */
export interface KubeContext {
  readonly cluster: z.infer<typeof cluster>;
  readonly user: z.infer<typeof user>;
  readonly namespace: string;
  /** The context names no namespace. */
  readonly isByDefault?: boolean;
}

export interface ContextChoice extends Overrides {
  /** Unset, it is `KUBECONFIG`, then `~/.kube/config`, then the pod's service account. */
  readonly kubeconfig?: string;
  /** Default: the current one. */
  readonly context?: string;
  /** Entries of the kubeconfig, in place of those that the context names. */
  readonly cluster?: string;
  readonly user?: string;
}

/** The namespace that this process runs in, if it is a pod. */
export function podNamespace(): string | undefined {
  const file = join(SERVICE_ACCOUNT, "namespace");
  return process.env.POD_NAMESPACE || (existsSync(file) ? readFileSync(file, "utf8").trim() : undefined);
}

export function inCluster(): KubeContext {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = "443" } = process.env;
  if (!host) throw new Error("no kubeconfig was found, and this is not a pod: set KUBECONFIG or pass --kubeconfig");
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return {
    cluster: { server, "certificate-authority": join(SERVICE_ACCOUNT, "ca.crt") },
    user: { tokenFile: join(SERVICE_ACCOUNT, "token") },
    namespace: podNamespace() ?? "default",
  };
}

type Kubeconfig = z.infer<typeof kubeconfig>;

async function parseKubeconfig(text: string, source: string): Promise<Kubeconfig> {
  const { parseDocument } = await import("yaml");
  const document = parseDocument(text);
  // The parser's own message quotes the line, which may hold a token.
  const [fault] = document.errors;
  if (fault) throw new Error(`the kubeconfig ${source} is not valid YAML at line ${fault.linePos?.[0].line}`);
  const { data, error } = kubeconfig.safeParse(document.toJS() ?? {});
  if (!data) throw new Error(`the kubeconfig ${source} is not valid: ${z.prettifyError(error)}`);
  return data;
}

async function readKubeconfig(file: string): Promise<Kubeconfig> {
  if (!existsSync(file)) throw new Error(`the kubeconfig ${file} does not exist`);
  const data = await parseKubeconfig(readFileSync(file, "utf8"), file);
  const anchor = (path: string | null | undefined): string | undefined =>
    path ? resolve(dirname(file), path) : undefined;
  for (const { cluster } of data.clusters ?? []) {
    cluster["certificate-authority"] = anchor(cluster["certificate-authority"]);
  }
  for (const { user } of data.users ?? []) {
    if (!user) continue;
    for (const field of ["client-certificate", "client-key", "tokenFile"] as const) user[field] = anchor(user[field]);
    if (user.exec && /[\\/]/.test(user.exec.command)) user.exec.command = resolve(dirname(file), user.exec.command);
  }
  return data;
}

function filesOf(options: ContextChoice): readonly string[] {
  if (options.kubeconfig) return [options.kubeconfig];
  const listed = (process.env.KUBECONFIG ?? "").split(delimiter).filter(Boolean);
  if (listed.length === 0) return [join(homedir(), ".kube", "config")].filter(existsSync);
  // Some may be missing. If all are, that is an error, and never a reason to try another cluster.
  return listed.some(existsSync) ? listed.filter(existsSync) : listed;
}

function named<T extends { name: string }>(what: string, name: string, lists: (T[] | null | undefined)[]): T {
  const found = lists.flat().find((entry) => entry?.name === name);
  if (!found) throw new Error(`the kubeconfig has no ${what} "${name}"`);
  return found;
}

export async function contextNames(options: ContextChoice): Promise<string[]> {
  const files = await Promise.all(filesOf(options).map(readKubeconfig));
  return [...new Set(files.flatMap(({ contexts }) => contexts ?? []).map(({ name }) => name))];
}

/** Of several files, the first to set a value wins. */
function contextIn(files: readonly Kubeconfig[], options: ContextChoice): KubeContext {
  const all = <Field extends keyof Kubeconfig>(field: Field) => files.map((file) => file[field]);
  const name = options.context ?? all("current-context").find(Boolean);
  const isGiven = Boolean(options.server || options.cluster);
  if (!name && !isGiven) throw new Error("the kubeconfig has no current context: pass --context");
  const context = name ? named("context", name, all("contexts")).context : undefined;
  const [cluster, user] = [options.cluster || context?.cluster, options.user || context?.user];
  return {
    cluster: cluster === undefined ? { server: "" } : named("cluster", cluster, all("clusters")).cluster,
    user: (user && named("user", user, all("users")).user) || {},
    namespace: context?.namespace || "default",
    ...(!context?.namespace && { isByDefault: true }),
  };
}

/** Finds the context as kubectl does. A pod's token goes to no server but its own. */
export async function loadContext(options: ContextChoice): Promise<KubeContext> {
  const files = await Promise.all(filesOf(options).map(readKubeconfig));
  const isPods = files.length === 0 && !(options.context || options.cluster || options.user || options.server);
  return overridden(isPods ? inCluster() : contextIn(files, options), options);
}

/** The context of a kubeconfig that came from the cluster, which may not have programs run or files sent. */
export async function embeddedContext(text: string, source: string): Promise<KubeContext> {
  const context = contextIn([await parseKubeconfig(text, source)], {});
  const field = ["exec", "auth-provider", "tokenFile", "client-certificate", "client-key"].find(
    (name) => context.user[name],
  );
  if (field) throw new Error(`the kubeconfig ${source} uses ${field}: give it a token, or a certificate as data`);
  return context;
}

// The controller's AWS identity. AWS's packages find it and sign with it, and are loaded when that is first needed.
import { createHash, createHmac, type Hash, type Hmac } from "node:crypto";
import { stringify } from "node:querystring";
import type { fromNodeProviderChain } from "@aws-sdk/credential-providers";
import { messageOf } from "../support/errors.ts";
import { type HttpRequest, parseUrl, request } from "./http.ts";
import type { Reach } from "./outside.ts";
import { OwnError } from "./own-error.ts";

const TIMEOUT_MS = 30_000;

type Credentials = ReturnType<typeof fromNodeProviderChain>;
type Send = Reach["request"];

interface SdkRequest {
  readonly protocol: string;
  readonly hostname: string;
  readonly port?: number;
  readonly path: string;
  readonly query?: Record<string, string | string[] | null>;
  readonly method: string;
  readonly headers: Record<string, string>;
  readonly body?: string | Uint8Array;
}

interface RequestHandler {
  handle(
    sent: SdkRequest,
  ): Promise<{ response: { statusCode: number; headers: Record<string, string>; body: Uint8Array } }>;
}

/** Without any of these, it is the default one. */
interface Identity {
  readonly region: string;
  readonly profile?: string | undefined;
  readonly roleArn?: string | undefined;
}

function handlerOver(send: Send): RequestHandler {
  return {
    async handle({ protocol, hostname, port, path, query, method, headers, body = "" }) {
      const url = parseUrl(`${protocol}//${hostname}${port ? `:${port}` : ""}${path}`);
      url.search = stringify(query);
      const text = typeof body === "string" ? body : new TextDecoder().decode(body);
      const reply = await send({ url, method, headers, body: text, timeoutMs: TIMEOUT_MS });
      return { response: { statusCode: reply.status, headers: {}, body: Buffer.from(reply.body) } };
    },
  };
}

/** The operator chooses where credentials come from, so allowed hosts do not apply to that. Proxies do. */
const forCredentials = handlerOver((wanted) => request(wanted, { signal: new AbortController().signal, onBytes() {} }));

/** AWS's name for an error, such as `AccessDenied`. Its message may quote a request, or a credential helper. */
function codeOf(error: unknown): string {
  const { name } = error as Error;
  return /^[A-Za-z]{1,64}$/.test(name) ? name : "Error";
}

/** It keeps what it has found until that expires. */
let defaultChain: Credentials | undefined;

async function credentialsOf({ region, profile, roleArn }: Partial<Identity>): ReturnType<Credentials> {
  const { fromIni, fromNodeProviderChain, fromTemporaryCredentials } = await import("@aws-sdk/credential-providers");
  const clientConfig = { requestHandler: forCredentials };
  defaultChain ??= fromNodeProviderChain({ clientConfig });
  // The whole chain would go on to the default identity if there is no such profile.
  const own = profile ? fromIni({ profile, clientConfig }) : defaultChain;
  const params = { RoleArn: roleArn, RoleSessionName: "rollstate" };
  const chain = roleArn
    ? fromTemporaryCredentials({ masterCredentials: own, params, clientConfig: { ...clientConfig, region } })
    : own;
  const whose = roleArn ? " for the role" : profile ? " for the profile" : "";
  return chain().catch((error: unknown) => {
    throw new OwnError(`the controller got no AWS credentials${whose}: ${codeOf(error)}`);
  });
}

interface ClientConfig {
  readonly credentials: Credentials;
  readonly requestHandler: RequestHandler;
  readonly maxAttempts: number;
}

/** For a client of one of AWS's services. It then asks as the controller, through `reach`, and tries nothing twice. */
export function awsClientConfig(reach: Pick<Reach, "request">): ClientConfig {
  return { credentials: () => credentialsOf({}), requestHandler: handlerOver(reach.request), maxAttempts: 1 };
}

/** What such a client threw, in words that may be shown. */
export function awsError(service: string, error: unknown): OwnError {
  if (error instanceof OwnError) return error;
  const status = (error as { $metadata?: { httpStatusCode?: number } }).$metadata?.httpStatusCode;
  const what = status ? `${service} answered ${status}, ${codeOf(error)}` : `${service} could not be asked`;
  return new OwnError(what, `${what}: ${messageOf(error)}`);
}

/** Node's SHA-256, as the signer wants it. */
class Sha256 {
  private readonly hash: Hash | Hmac;

  constructor(secret?: unknown) {
    this.hash = secret ? createHmac("sha256", secret as string | Uint8Array) : createHash("sha256");
  }

  update(data: unknown): void {
    this.hash.update(data as string | Uint8Array);
  }

  async digest(): Promise<Uint8Array> {
    return this.hash.digest();
  }
}

/** The request with a Signature Version 4. The caller answers for where it goes. */
export async function signed(wanted: HttpRequest, service: string, identity: Identity): Promise<HttpRequest> {
  const { SignatureV4 } = await import("@smithy/signature-v4");
  const credentials = await credentialsOf(identity);
  const signer = new SignatureV4({ service, region: identity.region, credentials, sha256: Sha256 });
  const url = parseUrl(wanted.url);
  // In a signature a space is %20, and servers differ on whether a plus is one.
  const exact = new URL(url);
  exact.search = url.search.replaceAll("+", "%20");
  const { headers } = await signer.sign({
    protocol: url.protocol,
    hostname: url.hostname,
    path: url.pathname,
    query: Object.fromEntries([...url.searchParams.keys()].map((name) => [name, url.searchParams.getAll(name)])),
    method: wanted.method ?? "GET",
    headers: { ...wanted.headers, host: url.host },
    body: wanted.body,
  });
  return { ...wanted, url: exact, headers };
}

// All that reaches outside the cluster runs in here, under one set of limits: calls and measurements alike.
import { unescape as percentDecoded } from "node:querystring";
import type { Call } from "@rollstate/core";
import { messageOf } from "../support/errors.ts";
import { type HttpReply, type HttpRequest, parseUrl, request } from "./http.ts";
import { lookupFor } from "./lookup.ts";
import { OwnError } from "./own-error.ts";
import { Secrecy } from "./secrecy.ts";
import { REQUEST_BYTES, type Share } from "./shares.ts";
import { within } from "./within.ts";

type SecretData = Readonly<Record<string, string>>;

export interface OutsideOptions {
  /** The only hosts that may be called: `host`, `host:port` or `*.suffix`. Without it, any. */
  readonly allowedHosts?: readonly string[] | undefined;
  /** A Secret's decoded data, or undefined if there is no such Secret. */
  readSecret(namespace: string, name: string): Promise<SecretData | undefined>;
}

/** What one call or measurement may use. */
export interface Reach {
  /** Aborted when time is up, or the result is no longer wanted. */
  readonly signal: AbortSignal;
  /** HTTP within the controller's limits: allowed hosts, reply size, and no credentials across a redirect. */
  request(request: HttpRequest): Promise<HttpReply>;
  /** Marks a text as secret, as those passed in already are. With any secret, no free text is reported. */
  conceal(secret: string): void;
  /** Vouches that a text holds nothing of a secret, so that it is reported anyway. Gives the text back. */
  disclose(text: string): string;
}

type SecretKeyRef = Call["secrets"][string];

const SECRETS_MAX = 32;
const REVEALED_LENGTH_MAX = 2 ** 20;
const CREDENTIAL_HEADER = /auth|cookie|token|key|secret|passw/i;

/** What is a credential by its place in a request, even if the spec spells it out. */
function credentialsIn({ url, headers = {} }: HttpRequest): string[] {
  const { username, password } = parseUrl(url);
  const user =
    username || password ? [password || username, `${username}:${password}`].map((text) => percentDecoded(text)) : [];
  return [
    ...user,
    ...Object.entries(headers).flatMap(([name, value]) => (CREDENTIAL_HEADER.test(name) ? `${value}` : [])),
  ];
}

/** One trip outside. It remembers which texts are secret, so that its result can be told without them. */
export class Trip {
  readonly secrecy = new Secrecy();
  /** Of Secrets, and of the texts that they were filled into. */
  private keptBytes = 0;
  private isOver = false;

  constructor(
    private readonly options: OutsideOptions,
    private readonly namespace: string,
    private readonly share: Share,
  ) {}

  /** Rejects when time is up, even if `work` pays no heed. */
  run<T>(timeoutMs: number, cancelled: AbortSignal, work: (reach: Reach) => Promise<T>): Promise<T> {
    return within(timeoutMs, cancelled, async (signal) => {
      await this.share.turn();
      signal.throwIfAborted();
      return work({
        signal,
        request: (wanted) => this.request(wanted, signal),
        conceal: (secret) => this.secrecy.conceal(secret),
        disclose: (text) => this.secrecy.disclose(text),
      });
    }).finally(() => {
      this.isOver = true;
      this.share.giveBack(this.keptBytes);
    });
  }

  /** Counts against the namespace's share until the trip is over. */
  private keep(bytes: number): void {
    if (this.isOver) throw new OwnError("its result is no longer wanted");
    this.share.hold(bytes);
    this.keptBytes += bytes;
  }

  private async request(wanted: HttpRequest, signal: AbortSignal): Promise<HttpReply> {
    const { share, options } = this;
    for (const credential of credentialsIn(wanted)) this.secrecy.conceal(credential);
    let held = 0;
    let isOver = false;
    const onBytes = (count: number): void => {
      // After a timeout, a part may still come in.
      if (isOver) return;
      share.hold(count);
      held += count;
    };
    try {
      onBytes(REQUEST_BYTES + (wanted.body?.length ?? 0));
      const lookup = lookupFor(this.namespace, signal);
      const reply = await request(wanted, { allowedHosts: options.allowedHosts, signal, lookup, onBytes });
      await share.turn();
      signal.throwIfAborted();
      return reply;
    } finally {
      isOver = true;
      share.giveBack(held);
    }
  }

  /** The API server's refusal says nothing of a Secret's content. */
  readSecret(namespace: string, name: string): Promise<SecretData | undefined> {
    return this.share.reading(async () => {
      try {
        // Nothing is read for a trip that ended while it waited.
        this.keep(0);
        const data = await this.options.readSecret(namespace, name);
        this.keep(Object.values(data ?? {}).reduce((bytes, { length }) => bytes + length, 0));
        return data;
      } catch (error) {
        throw new OwnError(messageOf(error));
      }
    });
  }

  /** Secrets are read for each trip, so a rotated one takes effect at once and none is kept. */
  async reveal(refs: readonly SecretKeyRef[]): Promise<(ref: SecretKeyRef) => string> {
    const names = [...new Set(refs.map(({ name }) => name))];
    if (new Set(refs.map(({ name, key }) => `${name}/${key}`)).size > SECRETS_MAX) {
      throw new OwnError(`it uses more than ${SECRETS_MAX} keys of Secrets`);
    }
    const found = await Promise.all(names.map((name) => this.readSecret(this.namespace, name)));
    if (names.length > 0) await this.share.turn();
    let length = 0;
    return ({ name, key }) => {
      const data = found[names.indexOf(name)];
      if (!data) throw new OwnError(`Secret "${name}" not found`);
      const value = Object.hasOwn(data, key) ? data[key] : undefined;
      if (value === undefined) throw new OwnError(`key '${key}' does not exist in secret '${name}'`);
      length += value.length;
      if (length > REVEALED_LENGTH_MAX) throw new OwnError("its secrets add up to more than 1 MiB");
      this.keep(value.length);
      this.secrecy.conceal(value);
      return value;
    };
  }
}

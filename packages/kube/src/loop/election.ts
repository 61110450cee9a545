import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { pathOf } from "@rollstate/core/internal";
import { bodyOf } from "../api/answer.ts";
import type { Client } from "../api/client.ts";
import { read } from "../api/read.ts";
import { podNamespace } from "../auth/kubeconfig.ts";
import type { Log } from "../observe/log.ts";
import { messageOf } from "../support/errors.ts";
import { pause } from "../support/pause.ts";

export const LEASE = { apiVersion: "coordination.k8s.io/v1", kind: "Lease" } as const;

/** Where Argo Rollouts runs, unless it was told otherwise. */
export const DEFAULT_NAMESPACE = "argo-rollouts";

/** Where the controller keeps its Lease, and finds its Secrets and configuration. */
export function homeNamespace(): string {
  return podNamespace() ?? DEFAULT_NAMESPACE;
}

/** Argo Rollouts' own Lease, so that the two never act together. An instance id has one to itself. */
export function leaseNameFor(instanceId?: string): string {
  return `argo-rollouts-controller-lock${instanceId ? `-${instanceId}` : ""}`;
}

export interface LeaseTimes {
  /** Others take over once the Lease has stood still for this long. Default: 15 seconds. */
  readonly durationMs: number;
  /** The leader stops after this long without a renewal. The difference is the margin for writes in flight. Default: 10 seconds. */
  readonly renewDeadlineMs: number;
  /** Between two tries to take or renew it. Default: 2 seconds. */
  readonly retryPeriodMs: number;
}

/** A candidate waits for up to this many retry periods. */
const JITTER = 1.2;
const FREE_MS = 2000;

/** With any other order, two could lead at once, or none for long. */
export function leaseTimes(given: Partial<LeaseTimes> = {}): LeaseTimes {
  const { durationMs = 15_000, renewDeadlineMs = 10_000, retryPeriodMs = 2000 } = given;
  if (durationMs > renewDeadlineMs && renewDeadlineMs > retryPeriodMs * JITTER && retryPeriodMs > 0)
    return { durationMs, renewDeadlineMs, retryPeriodMs };
  throw new Error(
    `the Lease's duration (${durationMs} ms) must exceed its renew deadline (${renewDeadlineMs} ms), ` +
      `and that ${JITTER} times its retry period (${retryPeriodMs} ms), which must exceed 0`,
  );
}

export interface LeaseRef extends Partial<LeaseTimes> {
  readonly namespace: string;
  readonly name: string;
}

/** One spell as the leader. */
export interface Term {
  /** Aborts when the term is lost. */
  readonly signal: AbortSignal;
  /** Aborts `signal` now if the term has run out. After a process was suspended, a timer may not have fired yet. */
  check(): void;
  /** Stops renewing. Freeing the Lease spares a successor the wait, and is safe once no write is in flight. */
  end(options: { readonly free: boolean }): Promise<void>;
}

export interface Lease {
  readonly metadata: { readonly name: string; readonly resourceVersion?: string };
  readonly spec?: {
    readonly holderIdentity?: string;
    readonly leaseDurationSeconds?: number;
    readonly leaseTransitions?: number;
  };
}

function microTime(): string {
  return new Date().toISOString().replace("Z", "000Z");
}

/** A Lease that was just won, as plain data, so that another thread can renew it. */
export interface Victory {
  readonly identity: string;
  readonly ref: LeaseRef;
  readonly lease: Lease;
  /** When the term ends unless it is renewed, by `clockMs`. */
  readonly untilMs: number;
}

/** Monotonic, and unlike `performance.now()` the same in every thread. */
export function clockMs(): number {
  return Number(process.hrtime.bigint() / 1_000_000n);
}

/** Takes part in an election that follows client-go's rules. No clock is compared with another machine's. */
export class Candidate {
  private seen: { readonly record: string; readonly sinceMs: number } | undefined;
  private readonly times: LeaseTimes;

  constructor(
    private readonly client: Client,
    private readonly ref: LeaseRef,
    private readonly log: Pick<Log, "warn">,
    private readonly identity = `${hostname()}_${randomUUID()}`,
  ) {
    this.times = leaseTimes(ref);
  }

  /** Waits to become the leader. Resolves with nothing if the signal aborts first. `onStandby` sees who leads. */
  async campaign(signal: AbortSignal, onStandby: (holder: string) => void): Promise<Victory | undefined> {
    const { identity, ref } = this;
    while (!signal.aborted) {
      const untilMs = clockMs() + this.times.renewDeadlineMs;
      try {
        const claim = await this.claim(signal);
        if (claim.kind === "won") return { identity, ref, lease: claim.lease, untilMs };
        if (claim.kind === "held") onStandby(claim.holder);
      } catch (error) {
        if (!signal.aborted) this.warn("cannot take the Lease", error);
      }
      await pause(this.times.retryPeriodMs * (1 + Math.random() * (JITTER - 1)), signal);
    }
    return undefined;
  }

  private warn(what: string, error: unknown): void {
    this.log.warn({ lease: `${this.ref.namespace}/${this.ref.name}` }, `${what}: ${messageOf(error)}`);
  }

  private pathTo(name: string): string {
    return pathOf({ ...LEASE, namespace: this.ref.namespace, name });
  }

  private heldByOther({ spec = {} }: Lease): string | undefined {
    const record = JSON.stringify(spec);
    if (this.seen?.record !== record) this.seen = { record, sinceMs: performance.now() };
    const expired = performance.now() - this.seen.sinceMs > (spec.leaseDurationSeconds ?? 0) * 1000;
    return expired || spec.holderIdentity === this.identity ? undefined : spec.holderIdentity;
  }

  /** Takes or renews the Lease. The write is conditional, so a Lease that we last wrote need not be read again. */
  private async claim(
    signal: AbortSignal,
    own?: Lease,
  ): Promise<{ kind: "won"; lease: Lease } | { kind: "held"; holder: string } | { kind: "raced" }> {
    const { name } = this.ref;
    const lease = own ?? (await read<Lease>(this.client, this.pathTo(name), signal));
    const holder = lease && this.heldByOther(lease);
    if (holder) return { kind: "held", holder };
    const now = microTime();
    const taken = lease?.spec?.holderIdentity !== this.identity && {
      acquireTime: now,
      leaseTransitions: lease ? (lease.spec?.leaseTransitions ?? 0) + 1 : 0,
    };
    const leaseDurationSeconds = Math.ceil(this.times.durationMs / 1000);
    const spec = { ...lease?.spec, ...taken, holderIdentity: this.identity, leaseDurationSeconds, renewTime: now };
    const body = { ...LEASE, metadata: lease?.metadata ?? { name }, spec };
    const request = { method: lease ? "PUT" : "POST", path: this.pathTo(lease ? name : ""), body } as const;
    const response = await this.client.send(request, { signal, silenceMs: this.times.renewDeadlineMs / 2 });
    if (response.status === 409) return own ? this.claim(signal) : { kind: "raced" };
    return { kind: "won", lease: bodyOf<Lease>(response) };
  }

  /** Renews the Lease until the term is ended or lost. `onExtended` hears of each new end, by `clockMs`. */
  serve(victory: Victory, onExtended: (untilMs: number) => void = () => {}): Term {
    const lost = new AbortController();
    const ended = new AbortController();
    let { lease } = victory;
    let untilMs = 0;
    let timer: NodeJS.Timeout | undefined;
    // Counted from before the request was sent, as others may count from the moment that it arrived.
    const extend = (toMs: number): void => {
      untilMs = toMs;
      onExtended(untilMs);
      clearTimeout(timer);
      timer = setTimeout(() => lost.abort(), untilMs - clockMs());
    };
    const renew = async (): Promise<void> => {
      for (;;) {
        await pause(this.times.retryPeriodMs, ended.signal);
        if (ended.signal.aborted || lost.signal.aborted) return;
        const startedMs = clockMs();
        try {
          const claim = await this.claim(lost.signal, lease);
          if (claim.kind === "held") lost.abort();
          if (claim.kind !== "won") continue;
          lease = claim.lease;
          extend(startedMs + this.times.renewDeadlineMs);
        } catch (error) {
          this.warn("cannot renew the Lease", error);
        }
      }
    };
    extend(victory.untilMs);
    const renewing = renew();
    return {
      signal: lost.signal,
      check() {
        if (clockMs() > untilMs) lost.abort();
      },
      end: async ({ free }) => {
        ended.abort();
        await renewing;
        clearTimeout(timer);
        if (free && !lost.signal.aborted) await this.free(lease);
      },
    };
  }

  private async free(lease: Lease): Promise<void> {
    const body = { ...lease, spec: { ...lease.spec, holderIdentity: "", leaseDurationSeconds: 1 } };
    await this.client
      .send({ method: "PUT", path: this.pathTo(this.ref.name), body }, { signal: AbortSignal.timeout(FREE_MS) })
      .then(bodyOf)
      .catch((error) => this.warn("cannot free the Lease", error));
  }
}

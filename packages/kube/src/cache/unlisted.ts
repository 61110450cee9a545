// Argo Rollouts' roles let some routers' kinds be watched and read by name, but not listed. A watch from version 0
// begins with every object that the server has cached, but does not say when that is all, or how old it is. So what it
// shows is taken as it comes, and a pass relies on an object, or on its absence, only once it has been read by name.
import { type KubeObject, type Need, type ObjectRef, retryDelayMs } from "@rollstate/core";
import { keyOf, pathOf, refOf } from "@rollstate/core/internal";
import pLimit from "p-limit";
import { ApiError, bodyOf, parseAnswer } from "../api/answer.ts";
import { type Collection, slim } from "../api/read.ts";
import { isDenied } from "../api/rights.ts";
import type { WatchEvent } from "../api/watch.ts";
import { messageOf } from "../support/errors.ts";
import { pause } from "../support/pause.ts";
import type { CacheOptions, Source, SourceState } from "./cache.ts";
import { isNotFound } from "./catch-up.ts";

const WATCH_SECONDS = 40;
const READS_AT_A_TIME = 8;

export interface UnlistedOptions extends Pick<CacheOptions, "client" | "log" | "keep"> {
  readonly source: Source;
  /** In the version that the cluster serves. */
  readonly target: Collection;
  /** What the list was answered with. */
  readonly denial: unknown;
  /** Also wakes whoever waits for the source. */
  become(state: SourceState): void;
}

/** Follows a collection that may be watched but not listed. */
export class Unlisted {
  /** By key, for each object that a pass has needed. */
  private readonly answers = new Map<string, SourceState>();
  private readonly limit = pLimit(READS_AT_A_TIME);
  private readonly listed: SourceState;
  private readonly signal: AbortSignal;

  constructor(private readonly options: UnlistedOptions) {
    this.listed = { kind: "listed", apiVersion: options.target.apiVersion };
    this.signal = options.source.stop.signal;
  }

  /** Whether the store can be trusted about this need. If it cannot yet, the server is asked. */
  stateFor({ namespace, name }: Need): SourceState {
    const { target, denial } = this.options;
    if (name === undefined) return this.failing(denial);
    if (name === "") return this.listed;
    const ref = { ...target, namespace, name };
    const answer = this.answers.get(keyOf(ref));
    if (!answer) void this.ask(ref);
    return answer ?? { kind: "listing" };
  }

  /** Until the signal aborts or a request fails. If the role does not allow a watch either, it rejects as the list did. */
  async follow(): Promise<void> {
    const { source, target, denial, log, become } = this.options;
    await this.watch(1).catch((error) => Promise.reject(isDenied("watch", error) ? denial : error));
    const about = { kind: source.groupKind, namespace: target.namespace || undefined, apiVersion: target.apiVersion };
    if (!source.unlisted) log.info(about, "watching, and reading by name, as the role does not allow list");
    source.unlisted = this;
    become(this.listed);
    while (!this.signal.aborted) await Promise.all([this.watch(WATCH_SECONDS), pause(1000, this.signal)]);
  }

  private failing(error: unknown): SourceState {
    const forbidden = error instanceof ApiError && error.status === 403;
    return { kind: "failing", message: `cannot read ${this.options.source.groupKind}: ${messageOf(error)}`, forbidden };
  }

  private show(object: KubeObject, deleted: boolean): void {
    const { source, keep } = this.options;
    if (!this.signal.aborted) source.store.shown({ object: keep(slim(object)), deleted });
  }

  private async watch(seconds: number): Promise<void> {
    const { client, target, source } = this.options;
    const unseen = new Map(source.store.objects().map((object) => [keyOf(refOf(object)), refOf(object)]));
    const onLine = (line: string): void => {
      const event = parseAnswer(line) as WatchEvent;
      if (event.type === "ERROR") throw new ApiError({ status: event.object.code, body: event.object });
      unseen.delete(keyOf(refOf(event.object)));
      this.show(event.object, event.type === "DELETED");
    };
    // With no version at all, a server waits for its cache to catch up with etcd, and for a quiet kind may time out.
    const path = `${pathOf(target)}?watch=true&resourceVersion=0&timeoutSeconds=${seconds}`;
    const request = { method: "GET", path } as const;
    bodyOf(await client.send(request, { signal: this.signal, onLine, silenceMs: (seconds + 10) * 1000 }));
    // These may have been deleted between two watches.
    for (const ref of unseen.values()) await this.read({ ...target, ...ref });
  }

  private async ask(ref: ObjectRef): Promise<void> {
    this.answers.set(keyOf(ref), { kind: "listing" });
    for (let failures = 1; !this.signal.aborted; failures++) {
      const answer = await this.limit(() => this.read(ref)).then(
        () => this.listed,
        (error) => this.failing(error),
      );
      this.answers.set(keyOf(ref), answer);
      if (this.limit.pendingCount === 0 && this.options.source.unlisted === this) this.options.become(this.listed);
      if (answer === this.listed) return;
      await pause(retryDelayMs(failures), this.signal);
    }
  }

  private async read(ref: ObjectRef): Promise<void> {
    const { client, source } = this.options;
    const uid = source.store.get(ref.namespace, ref.name)?.metadata.uid;
    const response = await client.send({ method: "GET", path: pathOf(ref) }, { signal: this.signal });
    if (isNotFound(response, ref)) source.store.gone(ref.namespace, ref.name, uid);
    else this.show(bodyOf<KubeObject>(response), false);
  }
}

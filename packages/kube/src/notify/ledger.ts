import { type KubeObject, retryDelayMs, type WriteAction } from "@rollstate/core";
import { keyOf, pathOf, refOf, sameJson } from "@rollstate/core/internal";
import type { Outbox } from "@rollstate/notify";
import pLimit from "p-limit";
import { bodyOf } from "../api/answer.ts";
import type { Client } from "../api/client.ts";
import { readObject, slim } from "../api/read.ts";
import { within } from "../calls/within.ts";
import type { Log } from "../observe/log.ts";
import { messageOf } from "../support/errors.ts";

type Annotations = Readonly<Record<string, string | null>>;

/** A pass waits for this write, and an abort must not wait long. */
const SAVE_TIMEOUT_MS = 3000;
const CONFLICTS_MAX = 3;

export interface LedgerOptions {
  readonly client: Client;
  readonly log: Log;
  readonly signal: AbortSignal;
  /** The object as the cache has it. */
  current(): KubeObject;
  /** Puts an answer of the API server into the cache. */
  answered(object: KubeObject): void;
  mayWrite(): boolean;
  /** Call `save` again after this long. */
  onFailure(retryMs: number): void;
}

function withAnnotations(object: KubeObject, changes: Annotations): object {
  const merged = Object.entries({ ...object.metadata.annotations, ...changes }).filter(([, value]) => value !== null);
  const annotations = Object.fromEntries(merged);
  return { ...object, metadata: { ...object.metadata, annotations, resourceVersion: "", managedFields: [] } };
}

/** Stores an Outbox in its object's annotations, between the writes of passes and without making them stale. */
export class Ledger {
  /** A save, or a write of a pass: one at a time. */
  readonly inTurn = pLimit(1);
  /** From each version of the object that a save has replaced, to the next. */
  private readonly successors = new Map<string | undefined, string | undefined>();
  private written: Annotations | undefined;
  private failures = 0;
  private retryAtMs = 0;

  constructor(
    private readonly outbox: Outbox,
    private readonly options: LedgerOptions,
  ) {}

  /** Call it in turn. Never rejects: a rollout goes on, and messages go out, even while nothing can be stored. */
  async save(): Promise<void> {
    const { log, signal, current, onFailure } = this.options;
    if (performance.now() < this.retryAtMs || !this.outbox.unsaved(current())) return;
    try {
      await within(SAVE_TIMEOUT_MS, signal, (deadline) => this.store(deadline));
      this.failures = 0;
    } catch (error) {
      this.written = undefined;
      if (signal.aborted) return;
      const subject = keyOf(refOf(current()));
      const message = `cannot record notifications, so a restart may lose or repeat some: ${messageOf(error)}`;
      if (++this.failures === 1) log.warn({ subject }, message);
      const retryMs = retryDelayMs(this.failures);
      this.retryAtMs = performance.now() + retryMs;
      onFailure(retryMs);
    }
  }

  /** A new pass has read the object. */
  restart(): void {
    this.successors.clear();
  }

  /** The same write, for the version that only our saves have made of the one that its pass saw. */
  rebased(action: WriteAction): WriteAction {
    const { target } = action;
    const replacesAnnotations = "patch" in action && action.patch.some(({ path }) => path === "/metadata/annotations");
    if (target.uid !== this.options.current().metadata.uid || replacesAnnotations) return action;
    let { resourceVersion } = target;
    while (this.successors.has(resourceVersion)) resourceVersion = this.successors.get(resourceVersion);
    return { ...action, target: { ...target, resourceVersion } };
  }

  /** Whether a change is our last save and nothing else. No pass is needed for that. */
  isEcho(before: KubeObject, after: KubeObject): boolean {
    const { written } = this;
    if (!written || before.metadata.uid !== after.metadata.uid) return false;
    return sameJson(withAnnotations(before, written), withAnnotations(after, {}));
  }

  private async store(signal: AbortSignal): Promise<void> {
    const { client, current, answered, mayWrite } = this.options;
    for (let conflicts = 0; mayWrite(); conflicts++) {
      const object = current();
      const annotations = this.outbox.unsaved(object);
      if (!annotations) return;
      const { resourceVersion } = object.metadata;
      const body = { metadata: { resourceVersion, annotations } };
      this.written = annotations;
      const path = pathOf(refOf(object));
      const response = await client.send(
        { method: "PATCH", path, contentType: "application/merge-patch+json", body },
        { signal },
      );
      if (response.status === 404) return;
      if (response.status === 409 && conflicts < CONFLICTS_MAX) {
        const newer = await readObject(client, refOf(object), { signal });
        if (newer) answered(newer);
        continue;
      }
      const saved = slim(bodyOf<KubeObject>(response));
      answered(saved);
      if (Object.entries(annotations).some(([key, value]) => (saved.metadata.annotations?.[key] ?? null) !== value))
        throw new Error("the API server did not keep the annotation");
      // An admission webhook may have changed more, which the pass has not seen.
      if (
        saved.metadata.generation === object.metadata.generation &&
        saved.metadata.resourceVersion !== resourceVersion
      )
        this.successors.set(resourceVersion, saved.metadata.resourceVersion);
      return;
    }
  }
}

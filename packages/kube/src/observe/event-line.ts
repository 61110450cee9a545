import type { ActionEvent, KubeObject, ObjectRef } from "@rollstate/core";
import { refOf } from "@rollstate/core/internal";
import { type Pace, Pacer } from "../support/pacer.ts";

/** More than fit into one Event. */
const MESSAGES_MAX = 100;

/** The small steps of an update. In a backlog, an object's share one Event whatever their reasons. */
const ROUTINE = new Set([
  "NewReplicaSetCreated",
  "RolloutAddedToInformer",
  "RolloutNotCompleted",
  "RolloutStepCompleted",
  "ScalingReplicaSet",
  "SwitchService",
  "TrafficWeightUpdated",
]);

export interface Pending {
  readonly involvedObject: ObjectRef & { readonly uid: string | undefined };
  readonly type: string;
  reason: string;
  readonly messages: Set<string>;
  readonly firstMs: number;
  lastMs: number;
  count: number;
}

export function dropOldest(map: Map<string, unknown> | Set<string>, sizeMax: number): void {
  if (map.size > sizeMax) map.delete(map.keys().next().value ?? "");
}

/** One namespace's Events that wait. They stay apart and in order, unless it is backed up. */
export class EventLine {
  readonly pacer: Pacer;
  /** From then until it is empty, warnings go first, and an object's Events of one kind become one. */
  isBackedUp = false;
  private readonly ahead = new Map<string, Pending>();
  private readonly inOrder = new Map<string, Pending>();
  private added = 0;

  constructor(share: Pace) {
    this.pacer = new Pacer(share);
  }

  get size(): number {
    return this.ahead.size + this.inOrder.size;
  }

  get hasWarning(): boolean {
    return this.ahead.size > 0;
  }

  add(object: KubeObject, { type, reason, message }: ActionEvent): void {
    const { uid } = object.metadata;
    const waiting = this.isBackedUp && type === "Warning" ? this.ahead : this.inOrder;
    const key = this.isBackedUp ? `${uid} ${ROUTINE.has(reason) ? "" : reason}` : `${this.added++}`;
    const nowMs = Date.now();
    const pending = waiting.get(key) ?? {
      involvedObject: { ...refOf(object), uid },
      type,
      reason,
      messages: new Set(),
      firstMs: nowMs,
      lastMs: nowMs,
      count: 0,
    };
    pending.messages.delete(message);
    pending.messages.add(message);
    dropOldest(pending.messages, MESSAGES_MAX);
    pending.reason = reason;
    pending.lastMs = nowMs;
    pending.count++;
    waiting.set(key, pending);
  }

  shift(): Pending | undefined {
    const waiting = this.hasWarning ? this.ahead : this.inOrder;
    const pending = waiting.values().next().value;
    dropOldest(waiting, 0);
    if (this.size === 0) this.isBackedUp = false;
    return pending;
  }

  /** A warning is the last to be given up. */
  dropOldest(): void {
    dropOldest(this.inOrder.size > 0 ? this.inOrder : this.ahead, 0);
    if (this.size === 0) this.isBackedUp = false;
  }
}

// Another writer, such as a GitOps tool that heals drift, may put back each change to pods or traffic. No answer of the
// API server shows that. What does is having to make the very same change again.
import { type Action, isWrite, type WakeAt, type WriteAction, wakeAt, writeKey } from "../actions/action.ts";
import type { ClusterSnapshot, RecentWrite } from "../cluster/snapshot.ts";
import { shortHash } from "../identity/short-hash.ts";
import { refTo } from "../resources/kinds.ts";
import type { Outcome } from "./outcome.ts";

const MOVES_PODS_OR_TRAFFIC: readonly WriteAction["type"][] = [
  "ScaleReplicaSet",
  "ScaleWorkload",
  "SwitchService",
  "SwitchSubsets",
  "SetTrafficWeights",
  "SetManagedRoutes",
];

const FORGET_MS = 10 * 60_000;
/** A person may edit an object by hand once or twice. From this many times on, somebody is fighting us for it. */
const UNDOINGS_TO_CONTEST = 3;
/** How long a contested write must last before anything relies on it. Longer than the longest back-off. */
const TRUST_AFTER_MS = 60_000;
const BACK_OFF_MS = { first: 1000, max: 30_000 };

/** A write that keeps being undone. */
interface Contest extends RecentWrite {
  readonly retryAtMs: number;
  /** When it is over, if the write is not undone again. */
  readonly endsAtMs: number;
}

function changeOf(action: WriteAction): string {
  const { patch, object, replicas } = action as { patch?: unknown; object?: unknown; replicas?: number };
  return shortHash(JSON.stringify([action.target.uid, replicas ?? patch ?? object]));
}

/** The `recentWrites` for the next snapshot, after a pass at `nowMs`. `outcomes[i]` is for the i-th write of `actions`. */
export function recentWritesAfter(
  before: readonly RecentWrite[],
  actions: readonly Action[],
  outcomes: readonly Outcome[],
  nowMs: number,
): readonly RecentWrite[] {
  let recent = before.filter(({ sinceMs }) => nowMs < sinceMs + FORGET_MS);
  actions.filter(isWrite).forEach((action, index) => {
    if (outcomes[index]?.kind !== "applied" || !MOVES_PODS_OR_TRAFFIC.includes(action.type)) return;
    const { type, target } = action;
    const change = changeOf(action);
    const last = recent.find((write) => writeKey(write) === writeKey(action));
    const undone = last?.change === change;
    // A new value does not end a fight over the object.
    const undoings = (last?.undoings ?? 0) + (undone ? 1 : 0);
    const sinceMs = last && undoings > 0 && !undone ? last.sinceMs : nowMs;
    const next = { type, target: refTo(target, target.namespace, target.name), change, undoings, sinceMs };
    recent = [...recent.filter((write) => write !== last), next];
  });
  return recent;
}

/** The least recently tried comes first. */
export function contestsIn({ feedback: { recentWrites = [] }, nowMs }: ClusterSnapshot): Contest[] {
  return recentWrites
    .filter(({ undoings, sinceMs }) => undoings >= UNDOINGS_TO_CONTEST && nowMs < sinceMs + TRUST_AFTER_MS)
    .map((write) => {
      const backOffMs = Math.min(BACK_OFF_MS.max, BACK_OFF_MS.first * 2 ** (write.undoings - UNDOINGS_TO_CONTEST));
      return { ...write, retryAtMs: write.sinceMs + backOffMs, endsAtMs: write.sinceMs + TRUST_AFTER_MS };
    });
}

/** Whether a contested write has had to be made again since then, as far as is remembered. */
export function wasContestedSince({ feedback: { recentWrites = [] } }: ClusterSnapshot, timeMs: number): boolean {
  return recentWrites.some(({ undoings, sinceMs }) => undoings >= UNDOINGS_TO_CONTEST && sinceMs > timeMs);
}

/** Whether this write was undone too recently to be made again. Another value, as in an abort, is never held back. */
export function isBackingOff(snapshot: ClusterSnapshot, action: Action): boolean {
  if (!isWrite(action)) return false;
  const contest = contestsIn(snapshot).find((each) => writeKey(each) === writeKey(action));
  return contest !== undefined && snapshot.nowMs < contest.retryAtMs && contest.change === changeOf(action);
}

/** No event says that a back-off is over, or that a write has lasted. */
export function contestTimers(snapshot: ClusterSnapshot): WakeAt[] {
  return contestsIn(snapshot).map((contest) =>
    snapshot.nowMs < contest.retryAtMs
      ? wakeAt(contest.retryAtMs, `${writeKey(contest)} may be tried again`)
      : wakeAt(contest.endsAtMs, `${writeKey(contest)} must last before it is relied on`),
  );
}

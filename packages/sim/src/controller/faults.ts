import { type ApiResponse, type KubeObject, toRequest, type WriteAction } from "@rollstate/core";
import { execute } from "../cluster/api-server.ts";
import type { Load } from "../cluster/autoscaler.ts";
import { addressOf, type Cluster } from "../cluster/cluster.ts";
import { failure } from "../cluster/status.ts";
import type { Decision } from "../invariants/judge.ts";
import type { ApiFault, EventValues } from "../scenario/scenario.ts";
import { answersTo } from "../scenario/which.ts";
import { text } from "../view/fields.ts";
import type { Undoing } from "./undoing.ts";

interface Lasting {
  readonly untilMs: number;
}

/** The faults that lie between the controller and the cluster, and all else that passes by itself. */
export interface Faults {
  /** By kind. Each change arrives `byMs` late. Without `byMs`, only the last of each object does, at the end. */
  readonly lags: ReadonlyMap<string, Lasting & { readonly byMs?: number }>;
  /** One for each of the next writes. */
  readonly failures: readonly ApiFault[];
  /** One for each of the next calls. */
  readonly callFailures: readonly EventValues["failCall"][];
  readonly refusals: readonly (Lasting & Omit<EventValues["refuse"], "for">)[];
  readonly undoings: readonly Undoing[];
  /** Autoscalers act only while there is one. */
  readonly load: Load | undefined;
  readonly lateTimers: Lasting & { readonly byMs: number };
  /** Writes that timed out and have yet to reach the server. */
  readonly inFlight: readonly (Decision & { readonly atMs: number })[];
}

export const NO_FAULTS: Faults = {
  lags: new Map(),
  failures: [],
  callFailures: [],
  refusals: [],
  undoings: [],
  load: undefined,
  lateTimers: { untilMs: 0, byMs: 0 },
  inFlight: [],
};

/** How long a write that timed out takes to arrive. */
export const LATE_COMMIT_MS = 3000;

const ANSWERS: Partial<Record<ApiFault, ApiResponse>> = {
  conflict: failure(409, "Conflict", "the object has been modified"),
  "already-exists": failure(409, "AlreadyExists", "the object already exists"),
  "not-found": failure(404, "NotFound", "the object was not found"),
  throttled: failure(429, "TooManyRequests", "too many requests, please try again later"),
  "server-error": failure(500, "InternalError", "an internal error occurred"),
};
const FORBIDDEN = failure(403, "Forbidden", "forbidden: exceeded quota");

function isForbidden({ refusals }: Faults, cluster: Cluster, action: WriteAction): boolean {
  return refusals.some((refusal) => {
    const object = "object" in action ? action.object : cluster.objects.get(addressOf(action.target));
    return refusal.untilMs > cluster.nowMs && object !== undefined && answersTo(refusal, object);
  });
}

/** The answer of a quota or a disruption budget. The controller cannot know it beforehand, so it is no mistake of its own. */
function policyRefusal(cluster: Cluster, action: WriteAction): ApiResponse | undefined {
  if (action.type !== "EvictPod" && !("object" in action)) return undefined;
  if (![...cluster.objects.values()].some(isPolicy)) return undefined;
  const response = execute({ ...cluster }, toRequest(action));
  return /exceeded quota|disruption ?budget/i.test(text(response.body, "message") ?? "") ? response : undefined;
}

export function isPolicy({ kind }: KubeObject): boolean {
  return kind === "ResourceQuota" || kind === "PodDisruptionBudget";
}

/** Whether the write cannot pass, however often it is sent. */
export function isRefused(faults: Faults, cluster: Cluster, action: WriteAction): boolean {
  return isForbidden(faults, cluster, action) || policyRefusal(cluster, action) !== undefined;
}

/** The answer that a fault or a policy gives, if one does. */
export function injectedAnswer(
  faults: Faults,
  cluster: Cluster,
  action: WriteAction,
  fault: ApiFault | undefined,
): ApiResponse | undefined {
  return isForbidden(faults, cluster, action)
    ? FORBIDDEN
    : ((fault && ANSWERS[fault]) ?? policyRefusal(cluster, action));
}

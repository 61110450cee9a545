import { type Action, isWrite, type WriteAction, writeKey } from "../actions/action.ts";
import { isKubeObject, type Refusal } from "../cluster/snapshot.ts";
import { keyOf, refTo } from "../resources/kinds.ts";
import { isRecord } from "../support/json.ts";
import { wasStored } from "./stored.ts";

export interface ApiResponse {
  readonly status: number;
  readonly body: unknown;
}

/**
 * How a write ended. After anything but `applied` the pass stops, the target is read again, and a new pass follows
 * after `retryDelayMs`. An `unknown` write is first sent again until it is answered.
 */
export type Outcome =
  { readonly kind: "applied" | "stale" | "unknown" } | { readonly kind: "refused"; readonly message: string };

const NOT_STORED = "it was accepted but not stored, as when an admission webhook undoes it";
const pruned = (field = ""): string =>
  `status.${field} was not stored whole: give it x-kubernetes-preserve-unknown-fields in the CRD`;
const STORAGE_TIMEOUT = /^(rpc error: .*)?etcdserver: (request timed out|leader changed)/;
const FAILED_TEST = /^the server rejected our request due to an error in our request|^testing value .* failed/;

/** A refused eviction names the disruption budget only among its causes. */
function budgetIn({ details }: Record<string, unknown>): string {
  const causes: unknown[] = isRecord(details) && Array.isArray(details.causes) ? details.causes : [];
  const cause = causes.filter(isRecord).find(({ reason }) => reason === "DisruptionBudget");
  return typeof cause?.message === "string" ? ` ${cause.message}` : "";
}

/** Pass no response when none came. */
export function outcomeOf(action: WriteAction, response: ApiResponse | undefined): Outcome {
  if (!response || [408, 502, 503, 504].includes(response.status)) return { kind: "unknown" };
  const { status } = response;
  if (status < 300) {
    const { body: answer } = response;
    const lost = isKubeObject(answer) && answer.kind === action.target.kind && !wasStored(action, answer);
    if (!lost) return { kind: "applied" };
    return { kind: "refused", message: action.type === "UpdateStatus" ? pruned(action.field) : NOT_STORED };
  }
  const body = isRecord(response.body) ? response.body : {};
  const message = typeof body.message === "string" ? body.message : `HTTP ${status}`;
  // The storage gave up waiting, and may yet commit. Other server errors, such as a broken webhook's, are answers.
  if (status === 500 && STORAGE_TIMEOUT.test(message)) return { kind: "unknown" };
  // A failed JSON-patch test is a 422, as is an invalid object or a policy's denial. Only the words tell them apart.
  const failedTest = status === 422 && FAILED_TEST.test(message);
  // For a create, 404 means that the kind or the namespace is missing.
  const gone = status === 404 && !("object" in action);
  return status === 409 || failedTest || gone
    ? { kind: "stale" }
    : { kind: "refused", message: message + budgetIn(body) };
}

function refusalOf(write: WriteAction, outcome: Outcome | undefined): string | undefined {
  if (outcome?.kind === "refused") return outcome.message;
  // A name that stays taken is as good as a refusal. If the object proves to be ours, the create is not asked again.
  return outcome?.kind === "stale" && "object" in write ? "its name is taken" : undefined;
}

/**
 * The refusals for the next snapshot, after a pass. `outcomes[i]` is for the i-th write of `actions`; there are fewer
 * when the pass stopped early. A write that succeeded, or is no longer wanted, is forgotten.
 */
export function refusalsAfter(
  before: readonly Refusal[],
  actions: readonly Action[],
  outcomes: readonly Outcome[],
): readonly Refusal[] {
  const writes = actions.filter(isWrite);
  const applied = writes.filter((_, index) => outcomes[index]?.kind === "applied").map(writeKey);
  // A pass writes an object once, so a write that is still wanted may be waiting behind another to the same object.
  const wanted = writes.map(({ target }) => keyOf(target));
  const last = writes[outcomes.length - 1];
  const answer = last && refusalOf(last, outcomes.at(-1));
  // Evictions share one refusal, the latest. They wait behind any other write, so they may be missing because of that.
  const failed = last !== undefined && outcomes.at(-1)?.kind !== "applied";
  const isReplaced = last?.type === "EvictPod" && answer !== undefined;
  const evictionsWait = !isReplaced && !applied.some((key) => key.startsWith("EvictPod"));
  const isWanted = ({ type, target }: Refusal): boolean =>
    type === "EvictPod" && failed ? evictionsWait : wanted.includes(keyOf(target));
  const kept = before.filter((each) => !applied.includes(writeKey(each)) && isWanted(each));
  if (!last || answer === undefined) return kept;

  const earlier = kept.find((refusal) => writeKey(refusal) === writeKey(last));
  // A restart tries one pod after another, and a disruption budget refuses them all, so evictions are counted together.
  const evictions = last.type === "EvictPod" && !applied.some((key) => key.startsWith(last.type));
  const previous = evictions ? before.findLast(({ type }) => type === last.type) : earlier;
  // A new answer counts once it is repeated. One that differs on each try would change status, and so wake the next at once.
  const message = previous && previous.latest !== answer ? previous.message : answer;
  const [count, latest] = [previous?.count ?? 0, message !== answer && { latest: answer }];
  const target = refTo(last.target, last.target.namespace, last.target.name);
  return [
    ...kept.filter((refusal) => refusal !== earlier),
    { type: last.type, target, message, ...latest, count: count + 1 },
  ];
}

const RETRY_DELAY_MS_MAX = 10_000;

/** The wait after so many failed passes in a row. A new event cuts it short. */
export function retryDelayMs(failures: number): number {
  return Math.min(RETRY_DELAY_MS_MAX, 50 * 2 ** Math.max(0, failures - 1));
}

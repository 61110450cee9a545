// One question to AWS, asked until the answer is yes. An answer is in one snapshot only, so a condition remembers it,
// together with a digest of the question.
import { type ActionEvent, targetOf } from "../../actions/action.ts";
import type { Call } from "../../actions/call.ts";
import { attempt } from "../../failure/failure.ts";
import { shortHash } from "../../identity/short-hash.ts";
import type { NewCondition } from "../../resources/conditions.ts";
import { clip } from "../../support/size.ts";
import { formatTime, parseTime } from "../../support/time.ts";
import type { Wait } from "../explanation.ts";
import type { View } from "../observe/view.ts";

const RETRY_MS = 10_000;

/** The reasons are those of Argo's Events. */
export const VERIFIED = "TargetGroupVerified";
export const UNVERIFIED = "TargetGroupUnverified";
export const VERIFY_ERROR = "TargetGroupVerifyError";

export type Finding = Omit<ActionEvent, "type">;

export interface Question<Answer> {
  /** Of the condition. */
  readonly type: string;
  /** As in "failed to verify …". */
  readonly subject: string;
  readonly handler: string;
  readonly input: unknown;
  /** What is to be confirmed. It holds no option of the controller, which `explain` would not know. */
  readonly expected: unknown;
  /** None if there proves to be nothing to verify. */
  judge(answer: Answer): readonly Finding[];
}

export interface Check {
  readonly condition: NewCondition;
  readonly events: readonly ActionEvent[];
  /** Set until it is verified. */
  readonly wait?: Wait;
  readonly call?: Call;
}

type Verdict = Omit<NewCondition, "type">;

function verdictOf(findings: readonly Finding[], subject: string): Verdict {
  const open = findings.filter(({ reason }) => reason !== VERIFIED);
  const message = (open[0] ? open : findings).map((finding) => finding.message).join("; ");
  const reason = open[0]?.reason ?? (message ? VERIFIED : "NoTargetGroup");
  return { status: open[0] ? "False" : "True", reason, message: message || `No target group has ${subject}` };
}

export function check<Answer>({ rollout, status, snapshot, nowMs }: View, question: Question<Answer>): Check {
  const { type, subject, handler, input } = question;
  const digest = ` [${shortHash(JSON.stringify(question.expected))}]`;
  const last = status.conditions?.find((each) => each.type === type && each.message?.endsWith(digest));
  const target = targetOf(rollout);
  // With the time in it, an answer counts for one round only.
  const idAt = (time: string | undefined): string => `${target.uid}/${type}${digest} ${parseTime(time)}`;
  const result = last && snapshot.feedback.calls?.find(({ id }) => id === idAt(last.lastUpdateTime));
  const failed = (cause: string): Finding[] => [
    { reason: VERIFY_ERROR, message: `Failed to verify ${subject}: ${cause}` },
  ];
  const findings =
    result?.kind === "value"
      ? attempt(
          () => question.judge(result.value as Answer),
          () => failed("the answer cannot be read"),
        )
      : result && failed(result.message);
  const fresh = findings
    ? verdictOf(findings, subject)
    : !last && { status: "Unknown", reason: UNVERIFIED, message: `AWS has yet to confirm ${subject}` };
  const verdict = fresh ? { ...fresh, message: clip(fresh.message ?? "", 2048) + digest } : (last as Verdict);
  const condition = {
    type,
    status: verdict.status,
    reason: verdict.reason,
    message: verdict.message,
    refresh: !!fresh,
  };
  const events = (verdict.message === last?.message ? [] : (findings ?? [])).map(
    (finding): ActionEvent => ({ ...finding, type: finding.reason === VERIFIED ? "Normal" : "Warning" }),
  );
  if (verdict.status === "True") return { condition, events };

  const time = fresh ? formatTime(nowMs) : last?.lastUpdateTime;
  const dueMs = verdict.status === "False" ? (parseTime(time) ?? 0) + RETRY_MS : 0;
  const wait: Wait = { on: "router", message: verdict.message?.slice(0, -digest.length) ?? "" };
  if (nowMs < dueMs) return { condition, events, wait: { ...wait, until: formatTime(dueMs) } };
  const call: Call = { type: "Call", reason: `verify ${subject}`, target, id: idAt(time), handler, input, secrets: {} };
  return { condition, events, wait, call };
}

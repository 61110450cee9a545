import type { Assessment } from "../behaviour/assess.ts";
import type { Job } from "../behaviour/job.ts";
import { labelOf } from "../behaviour/together.ts";
import { type Finding, placeIn, type RuleInfo } from "../findings/finding.ts";
import type { ResolvedApplication } from "../manifests/application.ts";
import { FAILED_PASS, UNFINISHED } from "./input.ts";

export const UNSAFE_SHARING: RuleInfo = {
  id: "unsafe-sharing",
  reason: "Each of these Rollouts works alone, but in one cluster one refuses, blocks or undoes another.",
  remedy: "give each Rollout its own Services, and its own routes in an object that they share",
};

export const SHARING_UNCHECKED: RuleInfo = {
  id: "sharing-unchecked",
  reason:
    "Rollouts that belong together could not be played together, as an object of theirs is refused or has no one form.",
  remedy: "define the object once, in a file of its own or with --context",
};

/** What playing a party showed about one of its members. */
export function sharingFindings(
  { rollout }: ResolvedApplication,
  { together }: Job,
  assessment?: Assessment,
): Finding[] {
  if (!assessment || !together) return [];
  const own = labelOf(rollout.object);
  const others = together.members.flatMap((each) => (labelOf(each.rollout) === own ? [] : each.rollout.metadata.name));
  const beside = `beside ${others.length > 1 ? "the Rollouts" : "the Rollout"} ${others.join(", ")}`;
  const finding = ({ id, remedy }: RuleInfo, severity: Finding["severity"], message: string): Finding => ({
    rule: id,
    severity,
    message: `${beside}, ${message}`,
    ...(id !== UNFINISHED.id && { remedy }),
    ...placeIn(rollout, ["spec", "strategy"]),
  });
  if (assessment.kind === "failed")
    return [finding(UNFINISHED, "error", `it could not be checked: ${assessment.message}`)];
  if (assessment.kind === "reconcile-failed") return [finding(FAILED_PASS, "error", assessment.message)];
  if (assessment.kind === "refused") {
    const message = "it was not played, as the API server would turn down a manifest of one of them";
    return [{ ...finding(SHARING_UNCHECKED, "warning", message), remedy: "correct that manifest" }];
  }
  const clashes = assessment.kind === "played-together" ? assessment.clashes : [];
  if (together.disputed && clashes.length === 0)
    return [
      finding(SHARING_UNCHECKED, "warning", `it was not played, as ${together.disputed} is not the same for each`),
    ];
  return clashes
    .filter((clash) => clash.rollout === own)
    .map(({ message, counterexample }) => ({
      ...finding(UNSAFE_SHARING, "error", message),
      ...(counterexample && { counterexample }),
    }));
}

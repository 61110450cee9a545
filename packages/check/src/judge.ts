// Joins what the rules found to what the simulation found, as the config and the annotations would have it.

import type { Assessment } from "./behaviour/assess.ts";
import type { WorstFigures } from "./behaviour/figures.ts";
import type { Job } from "./behaviour/job.ts";
import type { Change } from "./change/change.ts";
import { type Finding, inStableOrder, type SuppressedFinding } from "./findings/finding.ts";
import { atConfiguredLevel, sift } from "./findings/sift.ts";
import type { Terms } from "./findings/suppression.ts";
import type { Source } from "./manifests/text/documents.ts";
import { unsentFindings } from "./notifications/subscriptions.ts";
import { policyFindings } from "./policies/findings.ts";
import type { Report } from "./reports/report.ts";
import type { Review, Reviewed } from "./review.ts";
import { NO_ROLLOUT, NOT_RENDERED } from "./rules/input.ts";
import { sharingFindings } from "./rules/sharing.ts";

export interface Judged extends Reviewed {
  readonly suppressed: readonly SuppressedFinding[];
  readonly figures?: WorstFigures;
  readonly statesSearched?: number;
  readonly change?: Change;
  /** Its self in the base. */
  readonly earlier?: Reviewed;
}

/** One side of a check: its Rollouts, and the findings that belong to none. */
export interface Judgement extends Review, Pick<Report, "base"> {
  readonly rollouts: readonly Judged[];
}

export interface Evidence extends Terms {
  readonly assessments: ReadonlyMap<Job, Assessment>;
}

function judgeRollout(reviewed: Reviewed, evidence: Evidence): Judged {
  const assessment = reviewed.job && evidence.assessments.get(reviewed.job);
  const amongOthers = (reviewed.parties ?? []).flatMap((party) =>
    sharingFindings(reviewed.application, party, evidence.assessments.get(party)),
  );
  const assessed = assessment?.kind === "assessed" ? assessment : undefined;
  const unsent = unsentFindings(reviewed.application.rollout, assessed?.unsent ?? []);
  const sifted = sift(
    [...reviewed.findings, ...policyFindings(reviewed, assessment), ...amongOthers, ...unsent],
    reviewed,
    evidence,
  );
  return { ...reviewed, ...sifted, figures: assessed?.figures, statesSearched: assessed?.states };
}

function noRollout([first, second]: readonly Source[]): Finding {
  const { id: rule, remedy } = NO_ROLLOUT;
  const file = first && !second ? first.path : ".";
  return { rule, severity: "error", message: "no Rollout found", remedy, file, line: 1, column: 1 };
}

export function judge(review: Review, evidence: Evidence): Judgement {
  const { sources, rollouts, findings } = review;
  const mayHaveRollout = rollouts.length > 0 || findings.some(({ rule }) => rule === NOT_RENDERED.id);
  return {
    ...review,
    rollouts: rollouts.map((each) => judgeRollout(each, evidence)),
    findings: atConfiguredLevel([...findings, ...(mayHaveRollout ? [] : [noRollout(sources)])], evidence.config),
  };
}

export function findingsOf({ rollouts, findings }: Pick<Judgement, "rollouts" | "findings">): Finding[] {
  return inStableOrder([...findings, ...rollouts.flatMap((rollout) => rollout.findings)]);
}

// Joins what the rules found to what the simulation found, as the config and the annotations would have it.
import type { Assessment } from "./behaviour/assess.ts";
import type { WorstFigures } from "./behaviour/figures.ts";
import type { Job } from "./behaviour/job.ts";
import type { Change } from "./change/change.ts";
import type { Config } from "./config/config.ts";
import { type Finding, inStableOrder, type SuppressedFinding } from "./findings/finding.ts";
import { excuseFor, suppressionFindings } from "./findings/suppress.ts";
import type { Source } from "./manifests/text/documents.ts";
import { behaviourFindings } from "./policies/findings.ts";
import type { Report } from "./reports/report.ts";
import type { Review, Reviewed } from "./review.ts";
import { NO_ROLLOUT } from "./rules/input.ts";

export interface Judged extends Reviewed {
  readonly suppressed: readonly SuppressedFinding[];
  readonly figures?: WorstFigures;
  readonly statesSearched?: number;
  readonly change?: Change;
}

/** One side of a check: its Rollouts, and the findings that belong to none. */
export interface Judgement extends Review, Pick<Report, "base"> {
  readonly rollouts: readonly Judged[];
}

export interface Evidence {
  readonly config: Config;
  /** Of the rules and policies that an annotation may name. */
  readonly ids: readonly string[];
  readonly assessments: ReadonlyMap<Job, Assessment>;
}

function atConfiguredLevel(findings: readonly Finding[], { rules = {} }: Config): Finding[] {
  return findings.flatMap((finding) => {
    const severity = (Object.hasOwn(rules, finding.rule) && rules[finding.rule]) || finding.severity;
    return severity === "off" ? [] : { ...finding, severity };
  });
}

function judgeRollout(reviewed: Reviewed, { config, ids, assessments }: Evidence): Judged {
  const { application, policies, job } = reviewed;
  const assessment = job && assessments.get(job);
  const { rollout, references } = application;
  const found = [
    ...reviewed.findings,
    ...(assessment ? behaviourFindings(application, policies, assessment) : []),
    ...[rollout, ...references].flatMap((manifest) => suppressionFindings(manifest, config, ids)),
  ];
  const [findings, suppressed]: [Finding[], SuppressedFinding[]] = [[], []];
  for (const finding of atConfiguredLevel(found, config)) {
    const own = references.filter(({ object: { kind, metadata } }) => `${kind}/${metadata.name}` === finding.object);
    const reason = excuseFor(finding, [rollout, ...own], config);
    if (reason) suppressed.push({ ...finding, reason });
    else findings.push(finding);
  }
  const assessed = assessment?.kind === "assessed" ? assessment : undefined;
  return { ...reviewed, findings, suppressed, figures: assessed?.figures, statesSearched: assessed?.states };
}

function noRollout([first, second]: readonly Source[]): Finding {
  const { id: rule, remedy } = NO_ROLLOUT;
  const file = first && !second ? first.path : ".";
  return { rule, severity: "error", message: "no Rollout found", remedy, file, line: 1, column: 1 };
}

export function judge({ sources, rollouts, findings }: Review, evidence: Evidence): Judgement {
  return {
    sources,
    rollouts: rollouts.map((each) => judgeRollout(each, evidence)),
    findings: atConfiguredLevel([...findings, ...(rollouts.length > 0 ? [] : [noRollout(sources)])], evidence.config),
  };
}

export function findingsOf({ rollouts, findings }: Pick<Judgement, "rollouts" | "findings">): Finding[] {
  return inStableOrder([...findings, ...rollouts.flatMap((rollout) => rollout.findings)]);
}

import { type Assessment, assess } from "./behaviour/assess.ts";
import type { WorstFigures } from "./behaviour/figures.ts";
import type { Job } from "./behaviour/job.ts";
import { type Change, changeBetween, moveDetector, pairUp } from "./change/change.ts";
import { newFindings, newLooseFindings } from "./change/novelty.ts";
import type { Config } from "./config/config.ts";
import { isInScope } from "./config/scope.ts";
import { type Finding, inStableOrder, orderKey, type SuppressedFinding } from "./findings/finding.ts";
import { excuseFor, suppressionFindings } from "./findings/suppress.ts";
import { identityOf } from "./manifests/application.ts";
import type { Source } from "./manifests/text/documents.ts";
import type { CheckOptions, PlanOptions } from "./options.ts";
import { behaviourFindings } from "./policies/findings.ts";
import { LIMIT_RULES, type PolicyInForce, policiesOf } from "./policies/limits.ts";
import type { Report, RolloutReport } from "./reports/report.ts";
import { type Review, type Reviewed, review } from "./review.ts";
import { FIXED_RULES, isFixed, NO_ROLLOUT } from "./rules/input.ts";
import { RULES } from "./rules/rules.ts";
import { assertConfig, assertPolicies } from "./user-code.ts";

/** A check whose simulations are yet to run. They take nearly all of its time, and none depends on another. */
export interface Plan {
  readonly jobs: readonly Job[];
  /** Takes what `assess` gave for each job, in their order. */
  conclude(assessments: readonly Assessment[]): Report;
}

interface Judged extends Reviewed {
  readonly suppressed: readonly SuppressedFinding[];
  readonly figures?: WorstFigures;
  readonly states?: number;
  readonly change?: Change;
}

function atConfiguredLevel(findings: readonly Finding[], { rules = {} }: Config): Finding[] {
  return findings.flatMap((finding) => {
    const severity = (Object.hasOwn(rules, finding.rule) && rules[finding.rule]) || finding.severity;
    return severity === "off" ? [] : { ...finding, severity };
  });
}

function judge(reviewed: Reviewed, assessment: Assessment | undefined, config: Config, ids: readonly string[]): Judged {
  const { application, policies } = reviewed;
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
  const { figures, states } = assessment?.kind === "assessed" ? assessment : { figures: undefined, states: 0 };
  return { ...reviewed, findings, suppressed, figures, states };
}

/** One side of a check: its Rollouts, and the findings that belong to none. */
interface Side extends Review {
  readonly rollouts: readonly Judged[];
}

function since(base: Side, head: Side): Side & Pick<Report, "base"> {
  const pairs = pairUp(base.rollouts, head.rollouts);
  const rollouts = head.rollouts.map((is) => {
    const was = pairs.get(is);
    const change = changeBetween(was, is);
    return { ...is, change, findings: newFindings(was?.findings ?? [], is.findings, is.policies, change) };
  });
  const findings = newLooseFindings(base, head);
  const kept = new Set(pairs.values());
  const removed = base.rollouts.filter((was) => !kept.has(was)).map(({ application }) => identityOf(application));
  const findingsLeftOut = findingsOf(head).length - findingsOf({ rollouts, findings }).length;
  return { ...head, rollouts, findings, base: { removed, findingsLeftOut } };
}

/**
 * Each Rollout answers to the policies of its later self, whatever folder the base is in, but not to those whose scope
 * the change brings it into: what it breaks of them is new. One that is gone needs no job.
 */
function asBaseOf(head: Review, base: Review): Review {
  const later = new Map([...pairUp(base.rollouts, head.rollouts)].map(([is, was]) => [was, is]));
  const hasMoved = moveDetector(base.sources, head.sources);
  const rollouts = base.rollouts.map((was) => {
    const is = later.get(was);
    if (!is) return { ...was, job: undefined };
    const { file, object } = was.application.rollout;
    const applied = is.policies.map(
      ({ scope: { paths, ...scope } = {} }) =>
        isInScope(scope, object, []) && !(paths && hasMoved(file, is.application.rollout.file)),
    );
    const kept = <T>(list: readonly T[]): T[] => list.filter((_, index) => applied[index]);
    const job = was.job && is.job && { ...was.job, policies: kept(is.job.policies) };
    return { ...was, policies: kept(is.policies), job };
  });
  return { ...base, rollouts };
}

function findingsOf({ rollouts, findings }: Omit<Side, "sources">): Finding[] {
  return inStableOrder([...findings, ...rollouts.flatMap((rollout) => rollout.findings)]);
}

function noRollout([first, second]: readonly Source[]): Finding {
  const { id: rule, remedy } = NO_ROLLOUT;
  const file = first && !second ? first.path : ".";
  return { rule, severity: "error", message: "no Rollout found", remedy, file, line: 1, column: 1 };
}

function reportOf(side: Side & Pick<Report, "base">, policies: readonly PolicyInForce[]): Report {
  const findings = findingsOf(side);
  const positions = new Map(findings.map((finding, index) => [orderKey(finding), index]));
  const rollouts = side.rollouts.map(({ application, subject, figures, states, change, ...rest }): RolloutReport => {
    const own = inStableOrder(rest.findings).map((finding) => positions.get(orderKey(finding)) ?? -1);
    const manifests = rest.job?.trials[0]?.manifests ?? [];
    const known = { ...(figures && { figures }), ...(states && { statesSearched: states }), ...(change && { change }) };
    return { ...identityOf(application), replicas: subject?.sizes ?? [], manifests, ...known, findingIndexes: own };
  });
  const suppressed = inStableOrder(side.rollouts.flatMap((rollout) => rollout.suppressed));
  const applied = new Set(side.rollouts.flatMap((rollout) => rollout.policies));
  const idlePolicies = [
    ...new Set(policies.filter((policy) => !applied.has(policy)).map(({ id, name }) => name ?? id)),
  ];
  const cited = new Set([...findings, ...suppressed].map(({ rule }) => rule));
  const rules = [...FIXED_RULES, ...RULES, ...policies]
    .filter(({ id }) => cited.delete(id))
    .map(({ id, reason, remedy = "" }) => ({ id, reason, remedy }));
  return { findings, suppressed, rollouts, ...(side.base && { base: side.base }), idlePolicies, rules };
}

/** Reads the files and applies the rules. Throws if the config or a policy is malformed, and never on a manifest. */
export function planCheck(sources: readonly Source[], options: PlanOptions = {}): Plan {
  const { config = {}, policies: functions = [] } = options;
  const builtIn = [...FIXED_RULES, ...RULES, ...LIMIT_RULES].map(({ id }) => id);
  assertConfig(config);
  assertPolicies(functions, builtIn);
  const ids = [...builtIn.filter((id) => !isFixed(id)), ...functions.map(({ id }) => id)];
  const policies = policiesOf(options);
  const head = review(sources, policies, options);
  const base = options.base && asBaseOf(head, review(options.base, [], options));
  // Most Rollouts are the same on both sides of a change, and are simulated once.
  const jobs: Job[] = [];
  const [byText, positions] = [new Map<string, number>(), new Map<Job | undefined, number>()];
  for (const { job } of [...head.rollouts, ...(base?.rollouts ?? [])]) {
    if (!job) continue;
    const text = JSON.stringify(job);
    const position = byText.get(text) ?? jobs.push(job) - 1;
    byText.set(text, position);
    positions.set(job, position);
  }
  return {
    jobs,
    conclude(assessments) {
      if (jobs.some((_, index) => !assessments[index])) throw new Error("each job needs its assessment");
      const sideOf = ({ sources, rollouts, findings }: Review): Side => ({
        sources,
        rollouts: rollouts.map((each) => judge(each, assessments[positions.get(each.job) ?? -1], config, ids)),
        findings: atConfiguredLevel(findings, config),
      });
      const now = sideOf({
        ...head,
        findings: [...head.findings, ...(head.rollouts.length ? [] : [noRollout(sources)])],
      });
      return reportOf(base ? since(sideOf(base), now) : now, policies);
    },
  };
}

/** Checks manifests: text in, findings out. */
export function check(sources: readonly Source[], options: CheckOptions = {}): Report {
  const { jobs, conclude } = planCheck(sources, options);
  return conclude(jobs.map((job) => assess(job, options)));
}

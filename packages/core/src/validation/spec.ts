import { PROGRESS_DEADLINE_SECONDS_DEFAULT } from "../resources/common.ts";
import { groupKind, WORKLOAD_KINDS } from "../resources/kinds.ts";
import type { LabelSelector, Labels } from "../resources/kubernetes.ts";
import type { Problem } from "../resources/problem.ts";
import { type RolloutSpec, rolloutSpec } from "../resources/rollout.ts";
import { termsOf } from "../rollout/holds/terms.ts";
import type { StepPlugin } from "../rollout/plugins.ts";
import type { Router } from "../routers/router.ts";
import { textAt } from "../routers/shared/fields.ts";
import { isRecord } from "../support/json.ts";
import { parseTime } from "../support/time.ts";
import { checkDerived } from "./derived.ts";
import { Findings } from "./findings.ts";
import { withoutNulls } from "./nulls.ts";
import { checkerOf, type Salvaged, salvage, schemaProblems } from "./schema.ts";
import { selectorProblems, selectorSyntaxProblems } from "./selector.ts";
import { checkStrategy } from "./strategy.ts";

const checkSpec = checkerOf(rolloutSpec);

export interface SuppliedPlugins {
  readonly routers: readonly Router[];
  /** Unset accepts any step plugin. */
  readonly steps?: readonly Pick<StepPlugin, "name" | "validate">[];
}

type Spec = Salvaged<RolloutSpec>;

const SELECTOR = ["spec", "selector"];
const LABELS = ["spec", "template", "metadata", "labels"];
const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)$/i;

function checkOwnPods(findings: Findings, { selector, template }: Spec): void {
  const workloadRef = ["spec", "workloadRef"];
  if (!findings.isIntact(workloadRef)) return;
  if (!template)
    findings.report(["spec", "template"], "required: write a pod template, or name a workload in workloadRef");
  else if (!template.spec?.containers?.length) {
    findings.report(["spec", "template", "spec", "containers"], "required: list at least one container");
  }
  if (!findings.isIntact(SELECTOR)) return;
  const given = selector as LabelSelector | undefined;
  const problems = selectorProblems(given, template?.metadata?.labels as Labels | undefined, SELECTOR);
  const canMatch = !given || (template !== undefined && findings.isIntact(LABELS));
  findings.add(canMatch ? problems : selectorSyntaxProblems(given, SELECTOR));
}

function checkBorrowedPods(findings: Findings, { workloadRef = {}, selector, template }: Spec): void {
  const { apiVersion, kind = "", name } = workloadRef;
  const known = WORKLOAD_KINDS.find((candidate) => candidate.kind === kind);
  if (!known)
    findings.report(["spec", "workloadRef", "kind"], `write Deployment, ReplicaSet or PodTemplate, not "${kind}"`);
  else if (apiVersion && groupKind({ apiVersion, kind }) !== groupKind(known)) {
    findings.report(["spec", "workloadRef", "apiVersion"], `write ${known.apiVersion}, not "${apiVersion}"`);
  }
  if (name === "") findings.report(["spec", "workloadRef", "name"], "required: name the workload");
  // Go clients always write an outline of a template, so as in Argo only labels and annotations count as one.
  if (Object.keys({ ...template?.metadata?.labels, ...template?.metadata?.annotations }).length > 0) {
    findings.report(
      ["spec", "template"],
      "template must be empty for workload reference rollouts: remove it, or workloadRef",
    );
  }
  if (selector && findings.isIntact(SELECTOR))
    findings.add(selectorSyntaxProblems(selector as LabelSelector, SELECTOR));
}

function checkTimes(
  findings: Findings,
  { progressDeadlineSeconds = PROGRESS_DEADLINE_SECONDS_DEFAULT, minReadySeconds = 0, restartAt }: Spec,
): void {
  if (progressDeadlineSeconds <= minReadySeconds) {
    const message = `write a number greater than minReadySeconds (${minReadySeconds}), not ${progressDeadlineSeconds}`;
    findings.report(["spec", "progressDeadlineSeconds"], message);
  }
  if (restartAt !== undefined && !(RFC_3339.test(restartAt) && parseTime(restartAt) !== undefined)) {
    findings.report(["spec", "restartAt"], "write an RFC 3339 time, such as 2030-01-31T12:00:00Z");
  }
}

function judge(name: string, spec: Spec, refused: readonly Problem[], plugins: SuppliedPlugins): Problem[] {
  const findings = new Findings(refused);
  if (spec.workloadRef) checkBorrowedPods(findings, spec);
  else checkOwnPods(findings, spec);
  checkTimes(findings, spec);
  checkStrategy(findings, spec, plugins);
  checkDerived(findings, name, spec);
  return findings.sorted();
}

function problemsInSpec(rollout: unknown, plugins: SuppliedPlugins): Problem[] {
  const given = isRecord(rollout) ? rollout.spec : undefined;
  const name = textAt(rollout, "metadata", "name");
  // The pod template is most of a Rollout, and nulls are rare, so they are looked for only once the schema objects.
  if (checkSpec(given).length === 0) return judge(name, given as Spec, [], plugins);
  const spec = withoutNulls(given) ?? undefined;
  const refused = schemaProblems(rolloutSpec, spec, ["spec"]);
  if (!isRecord(spec)) return refused;
  return judge(name, salvage<{ spec: RolloutSpec }>({ spec }, refused).spec ?? {}, refused, plugins);
}

/** Every error that shows in the Rollout alone, as it is stored. Takes any JSON. */
export function specProblems(rollout: unknown, plugins: SuppliedPlugins): Problem[] {
  return [...termsOf(rollout).problems, ...problemsInSpec(rollout, plugins)];
}

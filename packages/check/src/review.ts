// All that can be said about a set of files without simulating them.

import type { Reconciler } from "@rollstate/core";
import { type Job, jobOf } from "./behaviour/job.ts";
import { byMember, partiesAmong } from "./behaviour/parties.ts";
import { jobOfParty } from "./behaviour/together.ts";
import { isInScope, type PolicyScope } from "./config/scope.ts";
import { type Finding, inStableOrder, placeIn } from "./findings/finding.ts";
import type { ResolvedApplication } from "./manifests/application.ts";
import type { Manifest } from "./manifests/manifest.ts";
import { type Input, readInput } from "./manifests/read.ts";
import { NOTHING_RENDERED } from "./manifests/target.ts";
import type { Source } from "./manifests/text/documents.ts";
import { notificationConfigFindings } from "./notifications/config.ts";
import { subscriptionFindings } from "./notifications/subscriptions.ts";
import type { PlanOptions } from "./options.ts";
import type { PolicyInForce } from "./policies/limits.ts";
import { findingFrom, INVALID } from "./rules/input.ts";
import { neighbourhoodOf } from "./rules/neighbourhood.ts";
import { unknownPluginFindings } from "./rules/plugins.ts";
import { UNWISE_RULES } from "./rules/rules.ts";
import { standaloneDiagnostics } from "./rules/standalone.ts";
import { runsArgo, type Subject, subjectOf } from "./rules/subject.ts";

export interface Reviewed {
  readonly application: ResolvedApplication;
  readonly findings: readonly Finding[];
  /** Those whose scope it is in. */
  readonly policies: readonly PolicyInForce[];
  /** Both are absent when it is invalid. */
  readonly subject?: Subject;
  readonly job?: Job;
  /** Those in which it is played with other Rollouts. */
  readonly parties?: readonly Job[];
  /** The base has the same job, so simulating it would show nothing new. */
  readonly unchanged?: boolean;
}

export interface Review {
  readonly sources: readonly Source[];
  readonly rollouts: readonly Reviewed[];
  /** About what belongs to no Rollout. */
  readonly findings: readonly Finding[];
  readonly targetsLeftOut?: number;
}

export function isCovered(scope: PolicyScope, { object, file, target }: Manifest, options: PlanOptions): boolean {
  const { scopePaths = (path) => [path] } = options;
  return isInScope(scope, object, scope.paths ? (target?.paths ?? [file]).flatMap(scopePaths) : [], target?.name);
}

function unwiseFindings(subject: Subject): Finding[] {
  return UNWISE_RULES.flatMap(({ id: rule, severity, remedy, find }) =>
    find(subject).map(({ manifest = subject.application.rollout, path, message, isRefused }): Finding => {
      const found = { message, ...placeIn(manifest, path) };
      return isRefused
        ? { rule: INVALID.id, severity: "error", ...found }
        : { rule, severity: severity ?? "warning", remedy, ...found };
    }),
  );
}

function looseFindings({ applications, manifests, looseDiagnostics }: Input): Finding[] {
  const used = new Set<Manifest["written"]>(
    applications.flatMap(({ references }) => references.map(({ written }) => written)),
  );
  const standalone = manifests.filter(({ written }) => !used.has(written)).flatMap(standaloneDiagnostics);
  return [...looseDiagnostics, ...standalone].map(findingFrom);
}

export function review(
  sources: readonly Source[],
  all: readonly PolicyInForce[],
  options: PlanOptions,
  reconciler: Reconciler,
): Review {
  const { context, plugins = {}, config, rendered = NOTHING_RENDERED, memo } = options;
  const input = readInput(sources, { context, reconciler, rendered, memo, defaultNamespace: config?.defaultNamespace });
  const neighbourhood = neighbourhoodOf([...input.manifests, ...input.context]);
  const parties = partiesAmong(input.applications, reconciler);
  const jobs = new Map(parties.map((party) => [party, jobOfParty(party, plugins, reconciler)]));
  const partiesOf = byMember(parties);
  const rollouts = input.applications.map((application): Reviewed => {
    const { rollout, diagnostics, valid } = application;
    const policies = all.filter(({ scope = {} }) => isCovered(scope, rollout, options));
    const findings = [...diagnostics.map(findingFrom), ...unknownPluginFindings(rollout, plugins)];
    if (!valid) return { application, findings, policies };
    const subject = subjectOf(application, neighbourhood, config?.argoVersion);
    const job = jobOf(
      subject,
      policies.map((policy) => all.indexOf(policy)),
      plugins,
    );
    return {
      application,
      findings: inStableOrder([...findings, ...unwiseFindings(subject), ...subscriptionFindings(subject)]),
      policies,
      subject,
      job,
      parties: (partiesOf.get(application) ?? []).flatMap((party) => jobs.get(party) ?? []),
    };
  });
  return {
    sources: [...sources, ...rendered.sources],
    rollouts,
    findings: [
      ...looseFindings(input),
      ...notificationConfigFindings(input, runsArgo({ argoVersion: config?.argoVersion })),
    ],
    targetsLeftOut: rendered.leftOut.length,
  };
}

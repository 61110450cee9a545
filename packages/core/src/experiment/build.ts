// The Experiment for a Rollout's step.
import { resolveRolloutArguments } from "../analysis/index.ts";
import { hashOf } from "../identity/hash-label.ts";
import type { Experiment, ExperimentTemplate } from "../resources/experiment.ts";
import { ANNOTATIONS, LABELS } from "../resources/keys.ts";
import { KINDS, namespaceOf, ownerReferenceTo } from "../resources/kinds.ts";
import type { Labels, ReplicaSet } from "../resources/kubernetes.ts";
import type { Problem } from "../resources/problem.ts";
import type { Rollout } from "../resources/rollout.ts";
import type { ExperimentStep } from "../resources/steps.ts";
import { servicePortsOf } from "./objects.ts";

interface ExperimentRequest {
  readonly rollout: Rollout;
  readonly name: string;
  readonly revision: string | number;
  readonly step: ExperimentStep;
  readonly stable: ReplicaSet;
  readonly canary: ReplicaSet;
}

/** The arm gets a hash of its own later. With the revision's, the Rollout's Services would select its pods. */
function armLabels(inherited: Labels | undefined, own: Labels | undefined): Record<string, string> {
  const { [LABELS.podTemplateHash]: _hash, ...labels } = { ...inherited, ...own };
  return labels;
}

function templateFor(arm: ExperimentStep["templates"][number], { spec }: ReplicaSet): ExperimentTemplate {
  const selector = arm.selector ?? spec?.selector;
  const metadata = spec?.template?.metadata;
  const annotations = { ...metadata?.annotations, ...arm.metadata?.annotations };
  return {
    name: arm.name,
    replicas: arm.replicas,
    minReadySeconds: spec?.minReadySeconds || undefined,
    selector: { ...selector, matchLabels: armLabels(selector?.matchLabels, arm.metadata?.labels) },
    template: {
      ...spec?.template,
      metadata: {
        ...metadata,
        labels: armLabels(metadata?.labels, arm.metadata?.labels),
        ...(Object.keys(annotations).length > 0 && { annotations }),
      },
    },
    service: arm.service ?? (arm.weight === undefined ? undefined : {}),
  } as ExperimentTemplate;
}

/** The result shares no object with the request. Problems' paths start at the step's `experiment`. */
export function buildExperiment(
  request: ExperimentRequest,
): { readonly experiment: Experiment } | { readonly problems: readonly Problem[] } {
  const { rollout, step, stable, canary } = request;
  const problems: Problem[] = [];
  const templates = step.templates.map((arm, index) => {
    const template = templateFor(arm, arm.specRef === "stable" ? stable : canary);
    if (arm.weight && servicePortsOf(template.template).length === 0) {
      const message = `a weight needs a Service, and so a containerPort in the ${arm.specRef} revision's pod template`;
      problems.push({ path: ["templates", index, "weight"], message });
    }
    return template;
  });
  const sources = { rollout, stableHash: hashOf(stable), latestHash: hashOf(canary) };
  const analyses = step.analyses?.map((analysis, index) => {
    const resolved = resolveRolloutArguments(analysis.args, sources, ["analyses", index, "args"]);
    problems.push(...resolved.problems);
    return { ...analysis, args: analysis.args && resolved.args };
  });
  if (problems.length > 0) return { problems };

  const experiment: Experiment = {
    ...KINDS.experiment,
    metadata: {
      name: request.name,
      namespace: namespaceOf(rollout),
      labels: { ...rollout.metadata.labels, [LABELS.podTemplateHash]: hashOf(canary) },
      annotations: { [ANNOTATIONS.revision]: String(request.revision) },
      ownerReferences: [ownerReferenceTo(rollout)],
    },
    spec: { ...step, templates, analyses, progressDeadlineSeconds: rollout.spec.progressDeadlineSeconds },
  };
  // Through JSON, which also drops the fields that are not set.
  return { experiment: JSON.parse(JSON.stringify(experiment)) };
}

// The fields above the tree of `get`, some of which `list` has as columns.
import type { Experiment, KubeObject, Rollout } from "@rollstate/core";
import { compareText, KINDS, namespaceOf, type ReplicaSet, settingsOf, stepTargetAt } from "@rollstate/core/internal";
import type { Standing } from "../standing.ts";
import { type Family, hashOf, replicaSetsOf, tagsOf } from "./family.ts";
import { marked, tagged } from "./marks.ts";
import { type Cell, joined } from "./table.ts";

export type Field = readonly [label: string, value: Cell];

type Tagged = readonly [ReplicaSet, readonly string[]];

const TEMPLATE_NAME = "experiment.argoproj.io/template-name";
const NONE = "-";

export function strategyOf({ spec: { strategy } }: Rollout): string {
  return strategy?.canary ? "Canary" : strategy?.blueGreen ? "BlueGreen" : "unknown";
}

export function stepOf({ spec, status }: Rollout): string {
  const count = spec.strategy?.canary?.steps?.length;
  return count && status?.currentStepIndex !== undefined ? `${status.currentStepIndex}/${count}` : NONE;
}

/** The weight that the present step asks for. */
export function setWeightOf({ spec, status }: Rollout): string {
  if (!spec.strategy?.canary) return NONE;
  return status?.abort ? "0" : `${stepTargetAt(settingsOf(spec, {}), status?.currentStepIndex ?? 0).weight}`;
}

/** The newest revision's share: as the router was last seen to divide traffic, or else by available pods. */
function actualWeightOf(family: Family, rollout: Rollout): string {
  const { currentPodHash, canary } = rollout.status ?? {};
  if (rollout.spec.strategy?.canary?.trafficRouting) {
    const { weights } = canary ?? {};
    const sides = [weights?.canary, weights?.stable];
    if (!weights || sides.some((side) => side?.weight && !side.podTemplateHash)) return "unknown";
    // After a rollback or a newer template, the canary side may still lead to the revision before.
    const weight = sides
      .filter((side) => side?.podTemplateHash === currentPodHash)
      .reduce((sum, side) => sum + (side?.weight ?? 0), 0);
    return `${weight}${weights.verified === false ? " (not yet in effect)" : ""}`;
  }
  if (!family.wasRead(KINDS.replicaSet)) return "unknown";
  const available = (replicaSets: readonly ReplicaSet[]): number =>
    replicaSets.reduce((sum, { status }) => sum + (status?.availableReplicas ?? 0), 0);
  const all = replicaSetsOf(family, rollout);
  return `${Math.floor((100 * available(all.filter((each) => hashOf(each) === currentPodHash))) / available(all)) || 0}`;
}

function armsOf(family: Family, experiment: KubeObject): Tagged[] {
  return replicaSetsOf(family, experiment).map((arm) => {
    const name = arm.metadata.annotations?.[TEMPLATE_NAME];
    return [arm, name ? [`Σ:${name}`] : []];
  });
}

/** Each image that has pods, with what those pods are for. */
function imageFields(replicaSets: readonly Tagged[]): Field[] {
  const images = new Map<string, readonly string[]>();
  for (const [{ spec, status }, tags] of replicaSets) {
    for (const { image } of status?.replicas ? (spec.template.spec?.containers ?? []) : [])
      if (image) images.set(image, [...new Set([...(images.get(image) ?? []), ...tags])]);
  }
  return [...images]
    .sort(([a], [b]) => compareText(a, b))
    .map(([image, tags], index) => {
      const roles = joined(
        tags.map((tag) => tagged(tag)),
        ", ",
      );
      return [index === 0 ? "Images:" : "", tags.length > 0 ? [`${image} (`, ...roles, ")"] : [image]];
    });
}

function heading(object: KubeObject, { phase, message }: Standing): Field[] {
  return [
    ["Name:", [object.metadata.name]],
    ["Namespace:", [namespaceOf(object)]],
    ["Status:", marked(phase)],
    ...(message ? message.split("\n") : []).map((line, index): Field => [index === 0 ? "Message:" : "", [line]]),
  ];
}

export function experimentFields(family: Family, experiment: Experiment): Field[] {
  const { phase, message } = experiment.status ?? {};
  return [...heading(experiment, { phase: phase || "Pending", message }), ...imageFields(armsOf(family, experiment))];
}

export function rolloutFields(family: Family, rollout: Rollout, standing: Standing): Field[] {
  const { spec, status = {} } = rollout;
  const canary: Field[] = [
    ["  Step:", [stepOf(rollout)]],
    ["  SetWeight:", [setWeightOf(rollout)]],
    ["  ActualWeight:", [actualWeightOf(family, rollout)]],
  ];
  const counts = {
    Desired: spec.replicas ?? 1,
    Current: status.replicas,
    Updated: status.updatedReplicas,
    Ready: status.readyReplicas,
    Available: status.availableReplicas,
  };
  return [
    ...heading(rollout, standing),
    ["Strategy:", [strategyOf(rollout)]],
    ...(spec.strategy?.canary ? canary : []),
    ...imageFields([
      ...replicaSetsOf(family, rollout).map((each): Tagged => [each, tagsOf(rollout, each)]),
      ...family.childrenOf(rollout, KINDS.experiment).flatMap((experiment) => armsOf(family, experiment)),
    ]),
    ["Replicas:", []],
    ...Object.entries(counts).map(([label, count]): Field => [`  ${label}:`, [`${count ?? 0}`]]),
  ];
}

// An event that went to the wrong Rollout, or to more than were meant, would test something else and pass.
import type { Kind, KubeObject, Problem } from "@rollstate/core";
import { isKind, namespaceOf } from "@rollstate/core/internal";
import { indexOfRollout, isNamesake, labelAmong } from "../view/several.ts";
import type { ScenarioEvent, Verb } from "./scenario.ts";

/** These are done to one Rollout. */
export const FOR_ONE: readonly Verb[] = [
  ...(["deploy", "undo", "promote", "abort", "retry", "pause", "scale", "restart", "override", "strategy"] as const),
  ...(["markStable", "takeover"] as const),
];

/** These choose among objects, which naming a Rollout narrows to those that are no other's. */
const NARROWED: readonly Verb[] = [
  ...(["patch", "create", "apply", "delete", "restore", "recreate", "revert"] as const),
  ...(["startPods", "losePods", "flap", "custom"] as const),
];

/** Whether `rollout` means anything on this event. The rest act on the whole cluster. */
export function takesAddress(verb: Verb, { atStep }: ScenarioEvent): boolean {
  return atStep !== undefined || FOR_ONE.includes(verb) || NARROWED.includes(verb);
}

interface Located {
  readonly event: ScenarioEvent;
  readonly verb: Verb;
  readonly path: Problem["path"];
}

function needsAddress({ event, verb }: Located, kind: string): boolean {
  const which: unknown = NARROWED.includes(verb) && event[verb as keyof ScenarioEvent];
  const { kind: wanted, name, metadata } = (which || {}) as Partial<KubeObject> & { name?: string };
  return FOR_ONE.includes(verb) || event.atStep !== undefined || (wanted === kind && !name && !metadata);
}

export function addressProblems(manifests: readonly KubeObject[], events: readonly Located[], kind: Kind): Problem[] {
  const given = manifests.filter((each) => isKind(each, kind));
  const namespace = namespaceOf(given[0] as KubeObject);
  const placed = (each: KubeObject): KubeObject => ({
    ...each,
    metadata: { ...each.metadata, namespace: each.metadata.namespace || namespace },
  });
  const problems: Problem[] = [];
  const rollouts: KubeObject[] = [];
  const join = (rollout: KubeObject): boolean =>
    !rollouts.some((each) => isNamesake(each, placed(rollout))) && rollouts.push(placed(rollout)) > 0;
  for (const rollout of given) {
    if (join(rollout)) continue;
    const message = `the ${kind.kind} "${rollout.metadata.name}" is there twice`;
    problems.push({ path: ["manifests", manifests.lastIndexOf(rollout)], message });
  }
  for (const located of events) {
    const { event, verb, path } = located;
    const index = event.rollout === undefined ? undefined : indexOfRollout(rollouts, event.rollout);
    if (typeof index === "string") problems.push({ path: [...path, "rollout"], message: index });
    else if (index !== undefined && !takesAddress(verb, event))
      problems.push({
        path: [...path, "rollout"],
        message: `${verb} acts on the whole cluster, so it names no Rollout`,
      });
    else if (index === undefined && given.length > 1 && needsAddress(located, kind.kind)) {
      const labels = rollouts.map((each) => labelAmong(rollouts, each)).join(", ");
      problems.push({ path, message: `must say which Rollout it is for: add \`rollout\`, with one of ${labels}` });
    }
    const made = "create" in event ? event.create : "apply" in event && event.apply;
    if (made && isKind(made, kind)) join(made);
  }
  return problems;
}

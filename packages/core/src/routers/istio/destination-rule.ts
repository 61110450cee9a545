import type { Edit } from "../../actions/edit.ts";
import { ANNOTATIONS, LABELS } from "../../resources/keys.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import type { Problem } from "../../resources/problem.ts";
import type { ArmWeight, Subsets } from "../router.ts";
import { armsOn, claimFields } from "../shared/claim.ts";
import { annotation, itemsAt, type Json, recordAt, textAt } from "../shared/fields.ts";
import { describe, managedByStranger } from "../shared/problems.ts";
import { NO_PODS, SIDES } from "../shared/side.ts";
import { type Field, setFields } from "../shared/writes.ts";
import type { Context } from "./config.ts";
import { routesToSubset } from "./virtual-service.ts";

function subsetsOf(rule: KubeObject): readonly Json[] {
  return itemsAt(rule, "spec", "subsets");
}

function subsetName(context: Context, side: keyof Subsets): string {
  return context.config.destinationRule?.[`${side}SubsetName`] ?? "";
}

export function hashOfSubset(rule: KubeObject, name: string): string | undefined {
  const subset = subsetsOf(rule).find((candidate) => candidate.name === name);
  return textAt(subset, "labels", LABELS.podTemplateHash) || undefined;
}

export function readSubsets(context: Context, rule: KubeObject): Subsets {
  const hashOn = (side: keyof Subsets): string | undefined => {
    const wanted = subsetName(context, side);
    return subsetsOf(rule).some(({ name }) => name === wanted) ? hashOfSubset(rule, wanted) : NO_PODS;
  };
  return { stable: hashOn("stable"), canary: hashOn("canary") };
}

export function ruleProblems(context: Context, rule: KubeObject): Problem[] {
  const path = [...context.path, "destinationRule"];
  const lacking = SIDES.filter((side) => !subsetsOf(rule).some(({ name }) => name === subsetName(context, side)));
  return [
    ...managedByStranger(context, [...path, "name"], rule),
    ...lacking.map((side) => ({
      path: [...path, `${side}SubsetName`],
      message: `${describe(rule)} has no subset "${subsetName(context, side)}": add it, or correct this`,
    })),
  ];
}

export function pinSubsets(context: Context, rule: KubeObject, hashes: Subsets): Edit[] {
  const pins = subsetsOf(rule).flatMap(({ name }, index): Field[] => {
    const side = SIDES.find((candidate) => subsetName(context, candidate) === name);
    return side ? [[["spec", "subsets", index, "labels", LABELS.podTemplateHash], hashes[side]]] : [];
  });
  return setFields(rule, [...pins, [annotation(ANNOTATIONS.managedBy), context.rollout.metadata.name]]);
}

/** Gives each arm a subset. One that is no longer wanted goes only once no route is seen to lead there. */
export function setArmSubsets(
  context: Context,
  rule: KubeObject,
  arms: readonly ArmWeight[],
  virtualServices: readonly KubeObject[],
): Edit[] {
  const former = armsOn(context, rule).filter((name) => !SIDES.some((side) => subsetName(context, side) === name));
  if (arms.length === 0 && former.length === 0) return [];
  const isUsed = (name: string): boolean =>
    arms.some(({ service }) => service === name) || virtualServices.some((object) => routesToSubset(object, name));
  const kept = subsetsOf(rule).filter(
    (subset) => !former.includes(textAt(subset, "name")) || isUsed(textAt(subset, "name")),
  );
  const added = arms.filter((arm) => !kept.some(({ name }) => name === arm.service));
  const subsets = [...kept, ...added.map((arm): Json => ({ name: arm.service }))].map((subset) => {
    const hash = arms.find(({ service }) => service === subset.name)?.hash;
    return hash ? { ...subset, labels: { ...recordAt(subset, "labels"), [LABELS.podTemplateHash]: hash } } : subset;
  });
  const ours = subsets
    .map((subset) => textAt(subset, "name"))
    .filter((name) => former.includes(name) || arms.some(({ service }) => service === name));
  return setFields(rule, [[["spec", "subsets"], subsets], ...claimFields(context, rule, { arms: ours })]);
}

import { ANNOTATIONS, configReferences, KINDS } from "@rollstate/core/internal";
import { pathWhere, valueAt } from "../manifests/values.ts";
import type { Rule } from "./rule.ts";

/** Kustomize's hash of the content, or one in hexadecimal. Other content then has another name. */
const HASHED_NAME = /-([245-9bcdfghkmt]{10}|(?=.*\d)[\da-f]{8,64})$/;

export const configNotRolledBack: Rule = {
  id: "config-not-rolled-back",
  reason: "Pods of every revision read the same ConfigMap, so an edit has no canary, and an abort does not undo it.",
  remedy: `annotate the Rollout with ${ANNOTATIONS.trackConfig}: "true"; under Argo Rollouts, put a hash of the content in the ConfigMap's name`,
  find({ application, rollout, pods }) {
    // "false" is a decision too.
    if (["true", "false"].includes(rollout.metadata.annotations?.[ANNOTATIONS.trackConfig] ?? "")) return [];
    const manifest = application.references.find(({ object }) => object === pods.workload) ?? application.rollout;
    const isSettled = (name: string): boolean =>
      HASHED_NAME.test(name) ||
      application
        .neighbours(KINDS.configMap, name)
        .some(
          ({ object }) =>
            valueAt(object, ["immutable"]) === true ||
            object.metadata.annotations?.[ANNOTATIONS.trackConfig] === "false",
        );
    return configReferences(pods.template)
      .filter(({ kind, name }) => kind === "ConfigMap" && !isSettled(name))
      .filter(({ name }, index, all) => all.findIndex((other) => other.name === name) === index)
      .map(({ name, holder, field }) => {
        const path = pathWhere(manifest.object, (value) => value === holder);
        const message = `a bad edit of ConfigMap "${name}" reaches stable pods too, and will not roll back`;
        return path ? { manifest, path: [...path, field], message } : { path: ["spec"], message };
      });
  },
};

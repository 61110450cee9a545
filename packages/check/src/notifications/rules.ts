import { type KeyProblem, UNSUPPORTED_TYPES } from "@rollstate/notify";
import { type Finding, placeIn, type RuleInfo } from "../findings/finding.ts";
import type { FieldPath } from "../manifests/diagnostic.ts";
import type { Manifest } from "../manifests/manifest.ts";

export const BAD_CONFIG: RuleInfo = {
  id: "notification-config",
  reason: "Nothing that depends on this key of the notifications' ConfigMap can be sent.",
  remedy: "correct the key",
};

export const UNKNOWN_FIELD: RuleInfo = {
  id: "notification-unknown-field",
  reason: "The controller passes over a field that it does not know, and a template finds no value in one.",
  remedy: "correct the name, or remove it",
};

export const BAD_SUBSCRIPTION: RuleInfo = {
  id: "notification-subscription",
  reason: "Nobody would be told, and only the controller's log would say why.",
  remedy: "correct the subscription, or add what it names to the ConfigMap",
};

export const FAILS: RuleInfo = {
  id: "notification-fails",
  reason: "A message that falls due for this Rollout cannot be put together.",
  remedy: "correct the template; `rollstate simulate` shows what it gives",
};

export const UNSUPPORTED: RuleInfo = {
  id: "notification-unsupported",
  reason: "rollstate's controller lacks this service or function.",
  remedy: "use another, or set argoVersion in the config if the cluster runs Argo Rollouts",
};

/** Most repositories keep their Rollouts apart from the ConfigMap, so this is no reason to fail even a strict check. */
export const NOTIFICATION_UNCHECKED: RuleInfo = {
  id: "notification-unchecked",
  reason: "Whether this notification would be sent is not known.",
  remedy: "pass the notifications' ConfigMap with --context, or turn this rule off",
};

export const NOTIFICATION_RULES = [
  BAD_CONFIG,
  UNKNOWN_FIELD,
  BAD_SUBSCRIPTION,
  FAILS,
  UNSUPPORTED,
  NOTIFICATION_UNCHECKED,
];

export function warning({ id, remedy }: RuleInfo, manifest: Manifest, path: FieldPath, message: string): Finding {
  return { rule: id, severity: "warning", message, remedy, ...placeIn(manifest, path) };
}

export function unchecked(
  manifest: Manifest,
  path: FieldPath,
  why: string,
  remedy = NOTIFICATION_UNCHECKED.remedy,
): Finding {
  return warning({ ...NOTIFICATION_UNCHECKED, remedy }, manifest, path, `not checked: ${why}`);
}

/** What only rollstate lacks is no mistake, and where Argo Rollouts runs it may well work. */
export function findingFor(
  rule: RuleInfo,
  manifest: Manifest,
  path: FieldPath,
  { message }: KeyProblem,
  isForArgo: boolean,
): Finding {
  const [, what, name = ""] = /(service|function) "([^"]*)" is not supported/.exec(message) ?? [];
  if (what !== "function" && !UNSUPPORTED_TYPES.includes(name)) return warning(rule, manifest, path, message);
  if (!isForArgo) return warning(UNSUPPORTED, manifest, path, message);
  return unchecked(manifest, path, message, "try it under Argo Rollouts, or turn this rule off");
}

// What is wrong with the notifications' ConfigMap, whoever subscribes.
import { isKind, isRecord, KINDS } from "@rollstate/core/internal";
import {
  type Configuration,
  type KeyProblem,
  readConfiguration,
  SECRET_NAME,
  secretKeysOf,
  serviceProblems,
  standInSecrets,
} from "@rollstate/notify";
import type { Finding } from "../findings/finding.ts";
import type { Manifest } from "../manifests/manifest.ts";
import { folderOf } from "../manifests/paths.ts";
import { valueAt } from "../manifests/values.ts";
import { didYouMean } from "../spelling.ts";
import { isNotificationConfigMap } from "./notifiers.ts";
import { BAD_CONFIG, findingFor } from "./rules.ts";

function keysIn({ object }: Manifest, field: string): string[] {
  const data = valueAt(object, [field]);
  return Object.keys(isRecord(data) ? data : {});
}

/**
 * The keys of the Secret that is deployed with the ConfigMap. Its values are not read, as they are often encrypted or
 * placeholders. One with no keys, as Argo's install has, is filled in elsewhere.
 */
function secretKeysBeside(configMap: Manifest, secrets: readonly Manifest[]): string[] | undefined {
  const homeOf = ({ target, file, object }: Manifest): string =>
    JSON.stringify([target?.name ?? folderOf(file), object.metadata.namespace ?? ""]);
  const keys = secrets
    .filter((secret) => homeOf(secret) === homeOf(configMap))
    .flatMap((secret) => [...keysIn(secret, "data"), ...keysIn(secret, "stringData")]);
  return keys.length > 0 ? keys : undefined;
}

function lacking(
  key: string,
  names: readonly string[],
  known: readonly string[],
  say: (name: string) => string,
): KeyProblem[] {
  return [...new Set(names)]
    .filter((name) => !known.includes(name))
    .map((name) => ({ key, message: [say(name), didYouMean(name, known)].filter(Boolean).join("; ") }));
}

/** A key that is there and broken has a finding of its own. */
function missingNames(configMap: Manifest, { triggers, defaultTriggers, subscriptions }: Configuration): KeyProblem[] {
  const keys = keysIn(configMap, "data");
  const missing = (key: string, kind: string, names: readonly string[]): KeyProblem[] => {
    const known = keys.flatMap((each) => (each.startsWith(`${kind}.`) ? each.split(".").slice(1).join(".") : []));
    const called = kind === "service" ? known.map((name) => name.split(".").at(-1) ?? name) : known;
    return lacking(key, names, called, (name) => `the ${kind} "${name}" is not configured`);
  };
  const services = subscriptions.flatMap(({ recipients }) => recipients.map((each) => each.split(":")[0] ?? ""));
  return [
    ...[...triggers].flatMap(([name, conditions]) =>
      missing(
        `trigger.${name}`,
        "template",
        conditions.flatMap(({ send }) => send),
      ),
    ),
    ...[...defaultTriggers].flatMap(([service, names]) =>
      missing(service ? `defaultTriggers.${service}` : "defaultTriggers", "trigger", names),
    ),
    ...missing(
      "subscriptions",
      "trigger",
      subscriptions.flatMap(({ triggers }) => triggers),
    ),
    ...missing("subscriptions", "service", services),
  ];
}

function missingSecrets({ services, secretTemplates }: Configuration, keys: readonly string[]): KeyProblem[] {
  const say = (name: string): string => `the Secret ${SECRET_NAME} has no key "${name}"`;
  return [
    ...[...services.values()].flatMap((entry) => lacking(entry.key, secretKeysOf(entry), keys, say)),
    ...[...secretTemplates].flatMap(([name, used]) => lacking(`template.${name}`, used.filter(Boolean), keys, say)),
  ];
}

export function notificationConfigFindings(manifests: readonly Manifest[], isForArgo: boolean): Finding[] {
  const secrets = manifests.filter(
    ({ object }) => object.metadata.name === SECRET_NAME && isKind(object, KINDS.secret),
  );
  return manifests.filter(isNotificationConfigMap).flatMap((configMap) => {
    const configuration = readConfiguration(configMap.object);
    const secretKeys = secretKeysBeside(configMap, secrets);
    return [
      ...configuration.problems,
      ...serviceProblems(configuration, standInSecrets(configuration)),
      ...missingNames(configMap, configuration),
      ...(secretKeys ? missingSecrets(configuration, secretKeys) : []),
    ].map((problem) => findingFor(BAD_CONFIG, configMap, ["data", problem.key], problem, isForArgo));
  });
}

// What is wrong with the notifications' ConfigMap, whoever subscribes.
import { isKind, isRecord, KINDS } from "@rollstate/core/internal";
import {
  CONFIG_MAP_NAME,
  type Configuration,
  type KeyProblem,
  readConfiguration,
  SECRET_NAME,
  type ServiceEntry,
  secretKeysOf,
  serviceOf,
  serviceProblems,
  standInSecrets,
} from "@rollstate/notify";
import type { Finding } from "../findings/finding.ts";
import type { Manifest } from "../manifests/manifest.ts";
import { folderOf } from "../manifests/paths.ts";
import type { Input } from "../manifests/read.ts";
import { valueAt } from "../manifests/values.ts";
import { didYouMean, nearest } from "../spelling.ts";
import { isNotificationConfigMap } from "./notifiers.ts";
import { BAD_CONFIG, findingFor, UNKNOWN_FIELD, unchecked, warning } from "./rules.ts";
import { unknownFields } from "./unknown-fields.ts";

type Files = Pick<Input, "manifests" | "context">;

function mappingIn({ object }: Manifest, field: string): Record<string, unknown> {
  const data = valueAt(object, [field]);
  return isRecord(data) ? data : {};
}

/**
 * The keys of the Secret that is deployed with the ConfigMap, or else of one in the context. Its values are not read,
 * as they are often encrypted or placeholders. One with no keys, as Argo's install has, is filled in elsewhere.
 */
function secretKeysFor(configMap: Manifest, { manifests, context }: Files): string[] | undefined {
  const homeOf = ({ target, file }: Manifest): string => target?.name ?? folderOf(file);
  const { namespace } = configMap.object.metadata;
  const isIts = ({ object }: Manifest): boolean =>
    object.metadata.name === SECRET_NAME &&
    isKind(object, KINDS.secret) &&
    (!namespace || (object.metadata.namespace ?? namespace) === namespace);
  const beside = manifests.filter((each) => isIts(each) && homeOf(each) === homeOf(configMap));
  return [beside, context.filter(isIts)]
    .map((secrets) =>
      secrets.flatMap((each) => Object.keys({ ...mappingIn(each, "data"), ...mappingIn(each, "stringData") })),
    )
    .find(({ length }) => length > 0);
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
  const keys = Object.keys(mappingIn(configMap, "data"));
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

/** A `$` within a word is more likely part of a password that is spelt out, which no finding may repeat. */
function referencesOf(entry: ServiceEntry): string[] {
  const options = JSON.stringify(entry.options);
  return secretKeysOf(entry).filter((name) => new RegExp(`["\\s/=:]\\$${name}`).test(options));
}

function secretFindings(configMap: Manifest, { services, secretTemplates }: Configuration, files: Files): Finding[] {
  const uses = [
    ...[...services.values()].map((entry) => [entry.key, referencesOf(entry)] as const),
    ...[...secretTemplates].map(([name, used]) => [`template.${name}`, used.filter(Boolean)] as const),
  ].filter(([, names]) => names.length > 0);
  const keys = secretKeysFor(configMap, files);
  if (keys)
    return uses
      .flatMap(([key, names]) => lacking(key, names, keys, (name) => `the Secret ${SECRET_NAME} has no key "${name}"`))
      .map(({ key, message }) => warning(BAD_CONFIG, configMap, ["data", key], message));
  const why = `the keys of the Secret ${SECRET_NAME} are not among the files`;
  const remedy = "pass a Secret with the same keys and any values with --context, or turn this rule off";
  return uses.slice(0, 1).map(([key]) => unchecked(configMap, ["data", key], why, remedy));
}

function emptyConditions({ triggers }: Configuration): KeyProblem[] {
  return [...triggers].flatMap(([name, conditions]) => {
    const index = conditions.findIndex(({ send }) => send.length === 0);
    const message = conditions.length === 0 ? "it has no condition" : `[${index}].send names no template`;
    return conditions.length === 0 || index >= 0 ? { key: `trigger.${name}`, message } : [];
  });
}

/** What is wrong with each service's options, or else with the templates' blocks for it. */
function problemsOfServices(configuration: Configuration): KeyProblem[] {
  const secrets = standInSecrets(configuration);
  const problems = serviceProblems(configuration, secrets);
  const services = [...configuration.services.values()]
    .filter((entry) => !problems.some(({ key }) => key === entry.key))
    .map((entry) => serviceOf(entry, secrets));
  const malformed = [...configuration.templates].flatMap(([name, template]) =>
    [...new Set(services.flatMap((service) => service.malformedIn(template)))].map((field) => ({
      key: `template.${name}`,
      message: `${field}: the result is not JSON, whatever the Rollout`,
    })),
  );
  return [...problems, ...malformed];
}

/** By a slip, or by the prefix or the hash that a kustomization adds. */
function isMisnamed({ object }: Manifest): boolean {
  const { name } = object.metadata;
  return isKind(object, KINDS.configMap) && (name.includes(CONFIG_MAP_NAME) || !!nearest(name, [CONFIG_MAP_NAME]));
}

export function notificationConfigFindings(files: Files, isForArgo: boolean): Finding[] {
  return files.manifests.flatMap((configMap) => {
    if (!isNotificationConfigMap(configMap)) {
      const rule = { ...BAD_CONFIG, remedy: `name it ${CONFIG_MAP_NAME}` };
      return isMisnamed(configMap) ? warning(rule, configMap, ["metadata", "name"], "no controller reads it") : [];
    }
    const configuration = readConfiguration(configMap.object);
    const problems = [
      ...configuration.problems,
      ...problemsOfServices(configuration),
      ...emptyConditions(configuration),
      ...missingNames(configMap, configuration),
    ];
    return [
      ...problems.map((problem) => findingFor(BAD_CONFIG, configMap, ["data", problem.key], problem, isForArgo)),
      ...unknownFields(mappingIn(configMap, "data"), configuration).map(({ key, message }) =>
        warning(UNKNOWN_FIELD, configMap, ["data", key], message),
      ),
      ...secretFindings(configMap, configuration, files),
    ];
  });
}

// Argo's ConfigMap. Each key is read alone, so that one mistake silences only what depends on it.
import type { KubeObject } from "@rollstate/core";
import { Budget, compareText, isRecord, type LabelSelector, messageOf, namespaceOf } from "@rollstate/core/internal";
import { parseLabelSelector } from "./label-selector.ts";
import { type MessageTemplate, readService, readTemplate, SERVICE_TYPES, type Service } from "./services/index.ts";
import { type Condition, readTrigger } from "./triggers.ts";
import { listOf, mapOf, parseYaml, readYaml, text } from "./yaml.ts";

/** A Secret's decoded data. */
export type Secrets = Readonly<Record<string, string>>;

export interface KeyProblem {
  /** Of the ConfigMap, or of an annotation. */
  readonly key: string;
  readonly message: string;
}

/** A `service.<type>.<name>` whose options still say `$key`. */
export interface ServiceEntry {
  readonly key: string;
  readonly type: string;
  readonly name: string;
  readonly options: unknown;
}

/** An item of the key `subscriptions`. */
export interface GlobalSubscription {
  readonly recipients: readonly string[];
  readonly triggers: readonly string[];
  readonly selector: LabelSelector;
}

/** It holds nothing of the Secret, which is read for each message. */
export interface Configuration {
  readonly namespace: string;
  /** Whether it is a namespace's own, and not the controller's. */
  readonly isSelfService: boolean;
  /** These three hold, by name, what could be read. */
  readonly services: ReadonlyMap<string, ServiceEntry>;
  readonly templates: ReadonlyMap<string, MessageTemplate>;
  readonly triggers: ReadonlyMap<string, readonly Condition[]>;
  /** By service, and under "" for the others. */
  readonly defaultTriggers: ReadonlyMap<string, readonly string[]>;
  readonly subscriptions: readonly GlobalSubscription[];
  /** The templates that mention `secrets`, each with the keys that it spells out. */
  readonly secretTemplates: ReadonlyMap<string, readonly string[]>;
  /** One for each key that could not be read. */
  readonly problems: readonly KeyProblem[];
}

/** Reading one holds up all other work. Argo's nine templates take 8 KiB. */
const SELF_SERVICE_LENGTH_MAX = 128 * 1024;
const SECRET_KEY = /\$([\w-]+)/g;
const PRINTED_KEY = /secrets(?:\.(\w+)| +\\?["`]([\w.-]+))/g;
const FILLED_LENGTH_MAX = 2 ** 20;
const NAMES = listOf(text);
const SUBSCRIPTIONS = listOf(mapOf({ recipients: NAMES, triggers: NAMES, selector: text }));

function serviceEntry(key: string, source: string): ServiceEntry {
  const [, type = "", name = type, ...rest] = key.split(".");
  if (rest.length > 0) throw new Error("a service's key is service.<type> or service.<type>.<name>");
  if (!SERVICE_TYPES.includes(type))
    throw new Error(`the service "${type}" is not supported: there are ${SERVICE_TYPES.join(", ")}`);
  return { key, type, name, options: parseYaml(source) };
}

function globalSubscriptions(source: string): GlobalSubscription[] {
  return readYaml(SUBSCRIPTIONS, source).map((each) => ({ ...each, selector: parseLabelSelector(each.selector) }));
}

export function readConfiguration(configMap: KubeObject, { isSelfService = false } = {}): Configuration {
  const { data } = configMap as { readonly data?: unknown };
  const entries = Object.entries(isRecord(data) ? data : {}).map(([key, value]) => [key, `${value ?? ""}`] as const);
  const read = {
    namespace: namespaceOf(configMap),
    isSelfService,
    services: new Map<string, ServiceEntry>(),
    templates: new Map<string, MessageTemplate>(),
    triggers: new Map<string, Condition[]>(),
    defaultTriggers: new Map<string, string[]>(),
    subscriptions: [] as GlobalSubscription[],
    secretTemplates: new Map<string, string[]>(),
    problems: [] as KeyProblem[],
  };
  if (isSelfService && entries.flat().join("").length > SELF_SERVICE_LENGTH_MAX) {
    const message = `a namespace's own configuration may take ${SELF_SERVICE_LENGTH_MAX / 1024} KiB`;
    return { ...read, problems: [{ key: "data", message }] };
  }
  const budget = new Budget();
  for (const [key, source] of entries.sort(([a], [b]) => compareText(a, b))) {
    const [kind = ""] = key.split(".");
    const name = key.slice(kind.length + 1);
    try {
      if (key === "subscriptions") read.subscriptions = globalSubscriptions(source);
      else if (kind === "defaultTriggers") read.defaultTriggers.set(name, readYaml(NAMES, source));
      else if (kind === "trigger" && name) read.triggers.set(name, readTrigger(source, budget));
      else if (kind === "template" && name) {
        read.templates.set(name, readTemplate(name, parseYaml(source)));
        const keys = [...source.matchAll(PRINTED_KEY)].map(([, field, quoted]) => field ?? quoted ?? "");
        if (source.includes("secrets")) read.secretTemplates.set(name, keys);
      } else if (kind === "service" && name) {
        const entry = serviceEntry(key, source);
        read.services.set(entry.name, entry);
      }
    } catch (error) {
      read.problems.push({ key, message: messageOf(error) });
    }
  }
  return read;
}

/** The keys of the Secret that a service's options may name. One that the Secret lacks is left as it is. */
export function secretKeysOf({ options }: ServiceEntry): string[] {
  return [...new Set([...JSON.stringify(options).matchAll(SECRET_KEY)].map(([, key = ""]) => key))];
}

/** The service, with each `$key` filled in. Throws an error that quotes no value. */
export function serviceOf({ type, name, options }: ServiceEntry, secrets: Secrets): Service {
  let length = 0;
  const secretFor = (reference: string, key: string): string => {
    const value = (Object.hasOwn(secrets, key) ? secrets[key] : undefined) ?? reference;
    length += value.length;
    if (length > FILLED_LENGTH_MAX) throw new Error("its secrets add up to more than 1 MiB");
    return value;
  };
  const filled = (value: unknown): unknown => {
    if (typeof value === "string") return value.replace(SECRET_KEY, secretFor);
    if (Array.isArray(value)) return value.map(filled);
    return isRecord(value) ? Object.fromEntries(Object.entries(value).map((entry) => entry.map(filled))) : value;
  };
  return readService(type, name, filled(options));
}

/** What is wrong with its services' options, given the Secret. */
export function serviceProblems({ services }: Configuration, secrets: Secrets): KeyProblem[] {
  return [...services.values()].flatMap((entry) => {
    try {
      serviceOf(entry, secrets);
      return [];
    } catch (error) {
      return { key: entry.key, message: messageOf(error) };
    }
  });
}

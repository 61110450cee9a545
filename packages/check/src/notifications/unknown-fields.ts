// Names in the ConfigMap that mean nothing. No error follows from one: a message just lacks something, or is never sent.
import { isRecord } from "@rollstate/core/internal";
import {
  type Configuration,
  type KeyProblem,
  type Mapping,
  type MessageTemplate,
  optionNamesOf,
  parseYaml,
} from "@rollstate/notify";
import { didYouMean, nearest } from "../spelling.ts";
import { problemWithPath } from "./variables.ts";

const KINDS_OF_KEY = ["service", "template", "trigger", "defaultTriggers", "subscriptions"];
const OF_CONDITION = ["when", "send", "oncePer", "description"];
const OF_SUBSCRIPTION = ["recipients", "triggers", "selector"];
/** A text, which is passed over, or else a variable with its fields. */
const EXPRESSION_PATH =
  /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|(?<![\w.])((?:rollout|analysisRuns)(?:\??\.\w+\b(?! *\()|\[-?\d+\])+)/g;

function keysOf(value: unknown): string[] {
  return Object.keys(isRecord(value) ? value : {});
}

/** Go finds a field whatever its case. */
function unknownIn({ written, known }: Omit<Mapping, "path">): string[] {
  const read = new Set(known.map((name) => name.toLowerCase()));
  return written.filter((name) => !read.has(name.toLowerCase()));
}

function inMapping({ path, written, known }: Mapping): string[] {
  return unknownIn({ written, known }).map((name) => {
    const advice = didYouMean(name, known) ?? (known.length > 0 && `there are ${known.join(", ")}`);
    return `${path && `${path}: `}the field "${name}" is unknown${advice ? `; ${advice}` : ""}`;
  });
}

function inTemplate({ message, blocks, mappings }: MessageTemplate, { services }: Configuration): string[] {
  const fields = [...blocks].flatMap(([path, { fields }]) =>
    [...fields].map(([field, template]) => [`${path}.${field}`, template] as const),
  );
  const places = new Map<string, string>();
  for (const [place, template] of [["message", message] as const, ...fields])
    for (const problem of template.reads().flatMap((path) => problemWithPath(path) ?? []))
      if (!places.has(problem)) places.set(problem, place);
  const webhooks = [...services.values()].flatMap(({ type, name }) => (type === "webhook" ? name : []));
  const named = [...blocks.keys()].flatMap((path) => /^webhook\.(.*)/.exec(path)?.[1] ?? []);
  // A block for a service that is not set up is harmless, unless it was meant for one that is.
  const misnamed = named.filter((name) => !webhooks.includes(name) && nearest(name, webhooks));
  return [
    ...mappings.flatMap(inMapping),
    ...misnamed.map((name) => `webhook: no service is named "${name}"; ${didYouMean(name, webhooks)}`),
    ...[...places].map(([problem, place]) => `${place}: ${problem}`),
  ];
}

function inExpression(source: unknown): string[] {
  return [...`${source}`.matchAll(EXPRESSION_PATH)].flatMap(([, path = ""]) => {
    const parts = path.match(/\w+/g) ?? [];
    return problemWithPath(parts.map((part) => (/^\d+$/.test(part) ? 0 : part))) ?? [];
  });
}

function inList(source: string, known: readonly string[]): string[] {
  return [parseYaml(source)].flat().flatMap((item, index) => {
    const expressions = Object.entries(isRecord(item) ? item : {}).filter(([field]) => /^(when|oncePer)$/i.test(field));
    return [
      ...inMapping({ path: `[${index}]`, written: keysOf(item), known }),
      ...expressions.flatMap(([field, text]) => inExpression(text).map((problem) => `[${index}].${field}: ${problem}`)),
    ];
  });
}

/** Only slips are named, as Argo has options that change no message, and a mistyped line may hold a token. */
function inOptions(type: string, options: unknown): string[] {
  const known = optionNamesOf(type);
  const written = unknownIn({ written: keysOf(options), known }).filter((name) => nearest(name, known));
  return inMapping({ path: "", written, known });
}

function inKey(key: string, source: string, configuration: Configuration): string[] {
  const [kind = ""] = key.split(".");
  const name = key.slice(kind.length + 1);
  const template = kind === "template" && configuration.templates.get(name);
  const service = [...configuration.services.values()].find((entry) => entry.key === key);
  if (template) return inTemplate(template, configuration);
  if (service) return inOptions(service.type, service.options);
  if (kind === "trigger" && name) return inList(source, OF_CONDITION);
  if (key === "subscriptions") return inList(source, OF_SUBSCRIPTION);
  const guess = !KINDS_OF_KEY.includes(kind) && didYouMean(kind, KINDS_OF_KEY);
  return guess ? [`no key that starts with "${kind}" is read; ${guess}`] : [];
}

/** `data` is the ConfigMap's. A key that cannot be read at all has a finding of its own. */
export function unknownFields(data: Readonly<Record<string, unknown>>, configuration: Configuration): KeyProblem[] {
  return Object.entries(data)
    .filter(([key]) => !configuration.problems.some((problem) => problem.key === key))
    .flatMap(([key, source]) =>
      [...new Set(inKey(key, `${source ?? ""}`, configuration))].map((message) => ({ key, message })),
    );
}

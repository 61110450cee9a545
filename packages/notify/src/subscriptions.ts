// Who is to hear of an object: by its annotations, and by each configuration's key `subscriptions`.
import type { KubeObject } from "@rollstate/core";
import { compareText, messageOf, selectorMatches } from "@rollstate/core/internal";
import type { Configuration, KeyProblem } from "./configuration.ts";
import { CONFIG_MAP_NAME, SUBSCRIBE_PREFIX, SUBSCRIPTIONS_PREFIX } from "./names.ts";
import type { Condition } from "./triggers.ts";
import { listOf, mapOf, readYaml, text } from "./yaml.ts";

export interface Subscription {
  readonly trigger: string;
  readonly service: string;
  readonly recipient: string;
  /** The annotation that asks for it, or `subscriptions` for the ConfigMap's key. */
  readonly source: string;
}

/** One condition of a trigger, to one recipient. */
export interface Route extends Subscription {
  /** Its key in Argo's record, before any value of `oncePer`. */
  readonly key: string;
  readonly configuration: Configuration;
  readonly condition: Condition;
}

export interface Routing {
  readonly routes: readonly Route[];
  /** Each subscription that no configuration can serve, by its `source`. */
  readonly problems: readonly KeyProblem[];
}

/** With no triggers, it takes the default ones. */
interface Wish extends Omit<Subscription, "trigger" | "recipient"> {
  readonly triggers: readonly string[];
  readonly recipients: readonly string[];
}

/** For one object in one configuration. */
const ROUTES_MAX = 100;
const ANNOTATIONS_LENGTH_MAX = 16 * 1024;
const RECIPIENT_LENGTH_MAX = 1024;
const GLOBAL = "subscriptions";
const LISTED = listOf(
  mapOf({ trigger: listOf(text), destinations: listOf(mapOf({ service: text, recipients: listOf(text) })) }),
);

/** By key. */
export function subscribingAnnotations({ metadata: { annotations } }: KubeObject): [string, string][] {
  const found: [string, string][] = [];
  for (const key in annotations)
    if (key.startsWith(SUBSCRIBE_PREFIX) || key.startsWith(SUBSCRIPTIONS_PREFIX))
      found.push([key, `${annotations[key] ?? ""}`]);
  return found.sort(([a], [b]) => compareText(a, b));
}

function wishesIn(source: string, value: string): Wish[] {
  if (source.startsWith(SUBSCRIPTIONS_PREFIX)) {
    return readYaml(LISTED, value).flatMap(({ trigger: triggers, destinations }, index) => {
      if (destinations.length === 0) throw new Error(`[${index}] has no destinations`);
      return destinations.map((destination) => ({ ...destination, triggers, source }));
    });
  }
  const [first = "", second] = source.slice(SUBSCRIBE_PREFIX.length).split(".");
  const named = value.split(";").flatMap((recipient) => recipient.trim() || []);
  // A webhook has no recipient.
  const recipients = value === "" ? [""] : named;
  return [{ triggers: second && first ? [first] : [], service: second ?? first, recipients, source }];
}

function annotatedWishes(object: KubeObject): { wishes: Wish[]; problems: KeyProblem[] } {
  const problems: KeyProblem[] = [];
  let length = 0;
  const wishes = subscribingAnnotations(object).flatMap(([key, value]) => {
    length += key.length + value.length;
    try {
      if (length <= ANNOTATIONS_LENGTH_MAX) return wishesIn(key, value);
      throw new Error(`an object's subscriptions may take ${ANNOTATIONS_LENGTH_MAX / 1024} KiB`);
    } catch (error) {
      problems.push({ key, message: messageOf(error) });
      return [];
    }
  });
  return { wishes, problems };
}

function globalWishes({ metadata }: KubeObject, { subscriptions }: Configuration): Wish[] {
  return subscriptions
    .filter(({ selector }) => selectorMatches(selector, metadata.labels))
    .flatMap(({ triggers, recipients }) =>
      recipients.map((destination) => {
        const [service = "", recipient = ""] = destination.split(":");
        return { triggers, service, recipients: [recipient], source: GLOBAL };
      }),
    );
}

function triggersOf({ triggers, service, source }: Wish, { defaultTriggers }: Configuration): readonly string[] {
  if (triggers.length > 0) return triggers;
  return (source === GLOBAL ? undefined : defaultTriggers.get(service)) ?? defaultTriggers.get("") ?? [];
}

function brokenKey({ problems }: Configuration, kind: string, name: string): KeyProblem | undefined {
  const isIts = (key: string): boolean =>
    key === `${kind}.${name}` || (kind === "service" && key.startsWith("service.") && key.split(".")[2] === name);
  return problems.find(({ key }) => isIts(key));
}

/** Why a name was not found: its key is broken, or else there is none. */
function lacking(configuration: Configuration, kind: string, name: string): string {
  const broken = brokenKey(configuration, kind, name);
  return broken ? `${broken.key}: ${broken.message}` : `the ${kind} "${name}" is not configured`;
}

/** Adds the routes of a wish for one trigger, or says why there are none. */
function addRoutes(
  routes: Map<string, Route>,
  { service, recipients, source }: Wish,
  trigger: string,
  configuration: Configuration,
): string | undefined {
  const { services, triggers, templates, isSelfService, namespace } = configuration;
  const conditions = triggers.get(trigger);
  if (!services.has(service)) return lacking(configuration, "service", service);
  if (!conditions) return lacking(configuration, "trigger", trigger);
  let problem: string | undefined;
  for (const condition of conditions) {
    const missing = condition.send.find((name) => !templates.has(name));
    if (missing !== undefined) problem ??= lacking(configuration, "template", missing);
    for (const recipient of missing === undefined ? new Set(recipients) : []) {
      const key = `${isSelfService ? `${namespace}:` : ""}${trigger}:${condition.key}:${service}:${recipient}`;
      if (routes.has(key)) continue;
      if (routes.size >= ROUTES_MAX) return `an object may have ${ROUTES_MAX} pairs of a condition and a recipient`;
      if (recipient.length > RECIPIENT_LENGTH_MAX)
        problem ??= `a recipient may take ${RECIPIENT_LENGTH_MAX} characters`;
      else routes.set(key, { key, trigger, service, recipient, source, configuration, condition });
    }
  }
  return problem;
}

/** What each of `configurations` is to send about an object, and to whom. */
export function routingOf(object: KubeObject, configurations: readonly Configuration[]): Routing {
  const { wishes, problems } = annotatedWishes(object);
  const tables = new Map(configurations.map((configuration) => [configuration, new Map<string, Route>()]));

  /** An annotation is meant for one of the configurations, so it is wrong only if it is wrong in all. */
  function serve(wish: Wish, among: readonly Configuration[]): void {
    const failures = among.map((configuration) => {
      const routes = tables.get(configuration) ?? new Map();
      const triggers = triggersOf(wish, configuration);
      if (triggers.length === 0) return ["it names no trigger, and there are no defaultTriggers"];
      return [...new Set(triggers)].flatMap((trigger) => addRoutes(routes, wish, trigger, configuration) ?? []);
    });
    if (failures.some(({ length }) => length === 0)) return;
    const meant = among.findIndex(
      (each) => each.services.has(wish.service) || brokenKey(each, "service", wish.service),
    );
    const messages = failures.at(meant) ?? [`there is no ConfigMap ${CONFIG_MAP_NAME}`];
    for (const message of new Set(messages)) problems.push({ key: wish.source, message });
  }

  for (const wish of wishes) serve(wish, configurations);
  for (const configuration of configurations)
    for (const wish of globalWishes(object, configuration)) serve(wish, [configuration]);
  const distinct = new Map(problems.map((problem) => [`${problem.key} ${problem.message}`, problem]));
  return { routes: [...tables.values()].flatMap((routes) => [...routes.values()]), problems: [...distinct.values()] };
}

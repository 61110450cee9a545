import { MASK, messageOf } from "@rollstate/core/internal";
import { type Secrets, type ServiceEntry, secretKeysOf, serviceOf } from "./configuration.ts";
import type { Message } from "./outbox.ts";
import type { Content, Service } from "./services/index.ts";
import type { Route } from "./subscriptions.ts";
import { createScope } from "./template/index.ts";

export interface Composed {
  readonly service: Service;
  readonly content: Content;
  /** The values that its service or its templates could have taken from the Secret. */
  readonly secrets: readonly string[];
}

function entryOf({ configuration, service }: Route): ServiceEntry {
  const entry = configuration.services.get(service);
  if (!entry) throw new Error(`the service "${service}" is not configured`);
  return entry;
}

function printsSecrets({ configuration, condition }: Route): boolean {
  return condition.send.some((name) => configuration.secretTemplates.has(name));
}

export function needsSecret(route: Route): boolean {
  return printsSecrets(route) || secretKeysOf(entryOf(route)).length > 0;
}

/** An error can quote a secret in any form that a template gave it. So the one that is told comes from masks. */
function withoutTelling(secrets: Secrets, render: (secrets: Secrets) => Content): Content {
  try {
    return render(secrets);
  } catch {
    render(Object.fromEntries(Object.keys(secrets).map((key) => [key, MASK])));
    throw new Error("a template fails on a value of the Secret, so the reason is withheld");
  }
}

/** Renders a message with the Secret of its own configuration. Throws if it cannot be sent, and quotes no secret. */
export function compose(
  { route, variables }: Pick<Message, "route" | "variables">,
  secrets: Secrets,
  nowMs: number,
): Composed {
  const { configuration, condition, recipient } = route;
  const entry = entryOf(route);
  let service: Service;
  try {
    service = serviceOf(entry, secrets);
  } catch (error) {
    throw new Error(`${entry.key}: ${messageOf(error)}`);
  }
  const problem = service.problemWith(recipient);
  if (problem) throw new Error(problem);
  const templates = condition.send.flatMap((name) => configuration.templates.get(name) ?? []);
  const printable = printsSecrets(route) ? secrets : {};
  const content = withoutTelling(printable, (secrets) =>
    service.compose(templates, createScope({ ...variables(), secrets, recipient, serviceType: route.service }, nowMs)),
  );
  const named = secretKeysOf(entry).flatMap((key) => (Object.hasOwn(secrets, key) && secrets[key]) || []);
  return { service, content, secrets: [...named, ...Object.values(printable)] };
}

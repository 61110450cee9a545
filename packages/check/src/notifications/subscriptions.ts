// What can be said about a Rollout's subscriptions, before its simulation and after it.
import {
  CONFIG_MAP_NAME,
  type KeyProblem,
  problemWithDestination,
  routingOf,
  SUBSCRIBE_PREFIX,
  SUBSCRIPTIONS_PREFIX,
  subscribingAnnotations,
} from "@rollstate/notify";
import type { Finding } from "../findings/finding.ts";
import type { FieldPath } from "../manifests/diagnostic.ts";
import type { Manifest } from "../manifests/manifest.ts";
import { childrenOf, valueAt } from "../manifests/values.ts";
import { runsArgo, type Subject } from "../rules/subject.ts";
import { didYouMean, nearest } from "../spelling.ts";
import type { Notifier, Notifiers } from "./notifiers.ts";
import type { Rehearsing, Unsent } from "./rehearsal.ts";
import { BAD_SUBSCRIPTION, FAILS, findingFor, unchecked, warning } from "./rules.ts";

/** A subscription in the ConfigMap has no place in the Rollout. */
function pathOf(source: string): FieldPath {
  return source.includes("/") ? ["metadata", "annotations", source] : ["metadata", "name"];
}

function notifiersOf({ neighbourhood, application }: Subject): Notifiers {
  return neighbourhood.notifiersOf(application);
}

function routingFor(subject: Subject): ReturnType<typeof routingOf> {
  return routingOf(
    subject.rollout,
    notifiersOf(subject).all.map(({ configuration }) => configuration),
  );
}

function withGuess({ key, message }: KeyProblem, notifiers: readonly Notifier[]): KeyProblem {
  const [, kind, name = ""] = /^the (service|trigger) "(.*)" is not configured$/.exec(message) ?? [];
  const known = notifiers.flatMap(({ configuration }) => [
    ...configuration[kind === "service" ? "services" : "triggers"].keys(),
  ]);
  const guess = kind && !known.includes(name) && didYouMean(name, known);
  return { key, message: guess ? `${message}; ${guess}` : message };
}

/** Annotations that were meant as subscriptions, and that no controller would take for any. */
function strayFindings(rollout: Manifest): Finding[] {
  const prefixes = [SUBSCRIBE_PREFIX.slice(0, -1), SUBSCRIPTIONS_PREFIX];
  const own = subscribingAnnotations(rollout.object).map(([key]) => key);
  return [["metadata"], ["spec", "template", "metadata"]].flatMap((metadata) => {
    const path = [...metadata, "annotations"];
    return childrenOf(valueAt(rollout.object, path)).flatMap(([key]) => {
      const meant = !own.includes(`${key}`) && nearest(/^[^/]*\/[^.]*/.exec(`${key}`)?.[0] ?? "", prefixes);
      if (!meant) return [];
      const [message, remedy] =
        metadata.length > 1
          ? ["a subscription on the pods has no effect", "move it to the Rollout's own annotations"]
          : ["this is no subscription", `write ${SUBSCRIBE_PREFIX}TRIGGER.SERVICE, or ${SUBSCRIPTIONS_PREFIX}`];
      return warning({ ...BAD_SUBSCRIPTION, remedy }, rollout, [...path, key], message);
    });
  });
}

export function subscriptionFindings(subject: Subject): Finding[] {
  const { rollout } = subject.application;
  const { all, hasControllers } = notifiersOf(subject);
  const isUnseen = ({ key, message }: KeyProblem): boolean =>
    !hasControllers && key.includes("/") && /^(the service .* is not configured|there is no ConfigMap)/.test(message);
  const { routes, problems } = routingFor(subject);
  const unreachable = new Map(
    routes.flatMap((route) => {
      const message = problemWithDestination(route);
      return message ? [[`${route.source} ${message}`, { key: route.source, message }] as const] : [];
    }),
  );
  const findings = [...problems, ...unreachable.values()].map((problem) =>
    isUnseen(problem)
      ? unchecked(rollout, pathOf(problem.key), `the controller's ConfigMap ${CONFIG_MAP_NAME} is not among the files`)
      : findingFor(BAD_SUBSCRIPTION, rollout, pathOf(problem.key), withGuess(problem, all), runsArgo(subject)),
  );
  return [...findings, ...strayFindings(rollout)];
}

/** What its job needs, if anybody is to hear of this Rollout. */
export function rehearsingOf(subject: Subject): Rehearsing[] | undefined {
  if (routingFor(subject).routes.length === 0) return undefined;
  return notifiersOf(subject).all.map(({ configMap, configuration: { isSelfService } }) => ({
    configMap,
    isSelfService,
  }));
}

export function unsentFindings(rollout: Manifest, unsent: readonly Unsent[]): Finding[] {
  return unsent.map(({ source, message, isCertain }) =>
    isCertain
      ? warning(FAILS, rollout, pathOf(source), message)
      : unchecked(rollout, pathOf(source), message, "correct the trigger or its template, or turn this rule off"),
  );
}

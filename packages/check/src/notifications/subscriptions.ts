// What can be said about a Rollout's subscriptions, before its simulation and after it.
import { CONFIG_MAP_NAME, type KeyProblem, routingOf } from "@rollstate/notify";
import type { Finding } from "../findings/finding.ts";
import type { FieldPath } from "../manifests/diagnostic.ts";
import type { Manifest } from "../manifests/manifest.ts";
import { runsArgo, type Subject } from "../rules/subject.ts";
import type { Notifiers } from "./notifiers.ts";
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

export function subscriptionFindings(subject: Subject): Finding[] {
  const { rollout } = subject.application;
  const { hasControllers } = notifiersOf(subject);
  const isUnseen = ({ key, message }: KeyProblem): boolean =>
    !hasControllers && key.includes("/") && /^(the service .* is not configured|there is no ConfigMap)/.test(message);
  return routingFor(subject).problems.map((problem) =>
    isUnseen(problem)
      ? unchecked(rollout, pathOf(problem.key), `the controller's ConfigMap ${CONFIG_MAP_NAME} is not among the files`)
      : findingFor(BAD_SUBSCRIPTION, rollout, pathOf(problem.key), problem, runsArgo(subject)),
  );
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

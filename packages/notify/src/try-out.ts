// What can be learnt about a route before any message falls due on it. No Secret is read.
import type { ObjectRef } from "@rollstate/core";
import { find, messageOf } from "@rollstate/core/internal";
import { compose } from "./compose.ts";
import { serviceOf } from "./configuration.ts";
import { isOnState } from "./due.ts";
import { type Scene, standInSecrets } from "./rehearsal.ts";
import type { Route } from "./subscriptions.ts";
import { variablesOf, withInts } from "./variables.ts";

/** Why its service could send nothing to its recipient. */
export function problemWithDestination({ configuration, service, recipient }: Route): string | undefined {
  const entry = configuration.services.get(service);
  try {
    const problem = entry && serviceOf(entry, standInSecrets(configuration)).problemWith(recipient);
    return problem && `${entry?.key}: ${problem}`;
  } catch (error) {
    return `${entry?.key}: ${messageOf(error)}`;
  }
}

/** Renders a message that has not fallen due, in one scene after another. Gives the first error, unless one works. */
export function tryOut(route: Route, ref: ObjectRef, scenes: readonly Scene[]): string | undefined {
  const secrets = standInSecrets(route.configuration);
  const errors: string[] = [];
  for (const { objects, nowMs } of scenes) {
    const snapshot = { objects: objects(), nowMs, feedback: {} };
    const object = find(snapshot, ref);
    if (!object) continue;
    const { rollout, analysisRuns } = variablesOf(snapshot, object);
    const variables = { rollout: isOnState(object, route) ? withInts(rollout) : rollout, analysisRuns };
    try {
      compose({ route, variables: () => variables }, secrets, nowMs);
      return undefined;
    } catch (error) {
      errors.push(messageOf(error));
    }
  }
  return errors[0] ?? "the Rollout is in none of them";
}

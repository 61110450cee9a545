// What there is to send: for the Events of a write, and for the state that an object is in.
import type { ActionEvent, ClusterSnapshot, KubeObject, Rollout } from "@rollstate/core";
import { ANNOTATIONS, Environment, isKind, KINDS, messageOf, parseTime } from "@rollstate/core/internal";
import type { Configuration } from "./configuration.ts";
import { triggerFor } from "./names.ts";
import type { Letter } from "./record.ts";
import type { Route } from "./subscriptions.ts";
import { type Condition, digestOf } from "./triggers.ts";
import { type Standing, standingAt, type Variables, variablesOf, withInts } from "./variables.ts";

/** An object as one pass sees it. */
export interface Sight {
  readonly snapshot: ClusterSnapshot;
  readonly object: KubeObject;
  readonly routes: readonly Route[];
  /** Told of an expression that failed. As in Argo, its `when` then does not hold, or its `oncePer` has no value. */
  onError?(route: Route, message: string): void;
}

export interface Verdict {
  readonly route: Route;
  readonly holds: boolean;
  readonly oncePer?: string;
}

/** For all the expressions of one configuration about one object. Reading a large Rollout takes a few thousand. */
const STEPS_MAX = 200_000;
const ONCE_PER_LENGTH_MAX = 256;
const RECENT_MS = 10 * 60_000;

/** Evaluates each condition once, however many recipients it has. */
function judgeOf({ snapshot, onError }: Sight, read: (name: keyof Variables) => unknown): (route: Route) => Verdict {
  const environments = new Map<Configuration, Environment>();
  const verdicts = new Map<Condition, Omit<Verdict, "route">>();

  function judge(route: Route): Omit<Verdict, "route"> {
    const { configuration, condition } = route;
    const environment =
      environments.get(configuration) ??
      new Environment((name) => read(name as keyof Variables), snapshot.nowMs, STEPS_MAX);
    environments.set(configuration, environment);
    let holds = false;
    try {
      holds = condition.when?.holds(environment) ?? true;
      const value = holds && condition.when && condition.oncePer?.text(environment);
      return { holds, ...(value && { oncePer: value.length > ONCE_PER_LENGTH_MAX ? digestOf(value) : value }) };
    } catch (error) {
      onError?.(route, `${holds ? "oncePer" : "when"}: ${messageOf(error)}`);
      return { holds };
    }
  }

  return (route) => {
    const verdict = verdicts.get(route.condition) ?? judge(route);
    verdicts.set(route.condition, verdict);
    return { route, ...verdict };
  };
}

export function isOnState(object: KubeObject, { condition }: Route): boolean {
  return condition.when !== undefined && isKind(object, KINDS.rollout);
}

export function verdictsOnState(sight: Sight): Verdict[] {
  const { snapshot, object, routes } = sight;
  const judge = judgeOf(sight, (name) => {
    const value = variablesOf(snapshot, object)[name];
    return name === "rollout" ? withInts(value) : value;
  });
  return routes.filter((route) => isOnState(object, route)).map(judge);
}

/** Events keep Argo's wording, which says both. */
function standingOf(object: KubeObject, { reason, message }: ActionEvent, all: readonly ActionEvent[]): Standing {
  if (!isKind(object, KINDS.rollout)) return {};
  const named = all
    .filter((event) => event.reason === "RolloutUpdated" || event.reason === "NewReplicaSetCreated")
    .map((event) => /revision (\d+)/.exec(event.message)?.[1]);
  const revision = Number(named[0] ?? object.metadata.annotations?.[ANNOTATIONS.revision]);
  const step = reason === "RolloutStepCompleted" ? /step (\d+)\//.exec(message)?.[1] : undefined;
  return { ...(Number.isSafeInteger(revision) && { revision }), ...(step && { stepIndex: Number(step) - 1 }) };
}

/** As in Argo, a condition sees the status from before the Event, and `oncePer` plays no part. */
export function lettersOnEvents(sight: Sight, events: readonly ActionEvent[]): Letter[] {
  const { snapshot, object } = sight;
  return events.flatMap((event) => {
    const { type, reason } = event;
    const trigger = triggerFor(reason);
    const standing = standingOf(object, event, events);
    const judge = judgeOf(sight, (name) => standingAt(variablesOf(snapshot, object), standing)[name]);
    return sight.routes
      .filter((route) => route.trigger === trigger && judge(route).holds)
      .map(({ key }) => ({ route: key, at: Math.floor(snapshot.nowMs / 1000), event: { type, reason }, ...standing }));
  });
}

/** Whether some controller has seen its spec, and nothing has happened to it for a while. */
export function isLongAtRest({ snapshot, object }: Sight): boolean {
  const { metadata, status } = object as Rollout;
  const conditions = Array.isArray(status?.conditions) ? status.conditions : [];
  const times = [metadata.creationTimestamp, ...conditions.map((condition) => condition?.lastUpdateTime)];
  const isOld = (time: string | null | undefined): boolean => (parseTime(time ?? "") ?? 0) < snapshot.nowMs - RECENT_MS;
  return status?.observedGeneration === `${metadata.generation}` && times.every(isOld);
}

// A reconciler says itself what it waits for. That excuses a stop only if the cluster bears it out.
import type { KubeObject, Wait } from "@rollstate/core";
import { ANNOTATIONS, controllerOf, namespaceOf } from "@rollstate/core/internal";
import { field, items, labels } from "../view/fields.ts";
import { hasReader } from "../view/routes.ts";
import type { View } from "../view/view.ts";
import { canaryOf, stepsOf } from "./terms.ts";

/**
 * A router's object may have a status that lags, a user's router or AWS may say so, or another Rollout may hold a
 * route.
 */
function mayWaitForRouter(view: View): boolean {
  const { named, unnamed } = view.routing;
  const routing = canaryOf(view)?.trafficRouting;
  const hasStatus = [...named, ...unnamed.map(({ route }) => route)].some(
    ({ object, readBy }) => readBy || field(object, "status") !== undefined,
  );
  const asksAws = view.rollout.status?.conditions?.some(({ type }) => type.startsWith("TargetGroup"));
  // Gateway API is named like a plugin, but its objects are read here.
  const hasPlugin = Object.keys(labels(routing, "plugins") ?? {}).some((name) => !hasReader(name));
  return hasStatus || !!asksAws || hasPlugin || view.others.length > 0;
}

/** Tracked configuration may be missing, or an earlier ReplicaSet may have yet to go. */
function mayWaitForObject({ rollout, objects }: View, message: string): boolean {
  const { metadata } = rollout;
  const isMissing = (kind?: string, name?: string): boolean =>
    !objects.some(
      (each) => each.kind === kind && each.metadata.name === name && namespaceOf(each) === namespaceOf(rollout),
    );
  const lacksConfig =
    [ANNOTATIONS.trackConfig, ANNOTATIONS.trackSecrets].some((key) => metadata.annotations?.[key] === "true") &&
    [...message.matchAll(/(ConfigMap|Secret) "([^"]+)"/g)].some(([, kind, name]) => isMissing(kind, name));
  const isLeaving = (each: KubeObject): boolean =>
    each.kind === "ReplicaSet" &&
    message.includes(each.metadata.name) &&
    (each.metadata.deletionTimestamp !== undefined || controllerOf(each)?.uid !== metadata.uid);
  return lacksConfig || objects.some(isLeaving);
}

/** Whether the wait may have a cause outside the spec, which the promises cannot work out for themselves. */
export function isExcuse(view: View, { on, message }: Wait): boolean {
  switch (on) {
    case "hold":
      // A user's rule is part of the reconciler, and cannot be seen. But none holds an abort.
      return !view.aborted;
    case "plugin":
      return (
        stepsOf(view).some((step) => step?.plugin) ||
        items(view.rollout, "status", "canary", "stepPluginStatuses").length > 0
      );
    case "router":
      return mayWaitForRouter(view);
    case "object":
      return mayWaitForObject(view, message);
    default:
      return false;
  }
}

/** A Service or an analysis template that is reported as missing, and is there. */
export function overlooked(
  { rollout, objects }: View,
  problems: readonly { readonly message: string }[],
): KubeObject | undefined {
  return objects.find(
    (each) =>
      (each.kind === "Service" || each.kind === "AnalysisTemplate") &&
      namespaceOf(each) === namespaceOf(rollout) &&
      problems.some(({ message }) => message === `${each.kind} "${each.metadata.name}" not found`),
  );
}

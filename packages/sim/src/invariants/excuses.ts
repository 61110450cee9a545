// A reconciler says itself what it waits for. That excuses a stop only if the cluster bears it out.

import type { KubeObject, Problem, Wait } from "@rollstate/core";
import { ANNOTATIONS, controllerOf, namespaceOf, sameJson } from "@rollstate/core/internal";
import { addressOf, addressOfObject } from "../cluster/cluster.ts";
import { field, items, parsedJson, text } from "../view/fields.ts";
import { hasReader } from "../view/routes.ts";
import type { View } from "../view/view.ts";
import { unheededAbort } from "./as-specified/aborts.ts";
import { blueGreenOf, canaryOf, stepsOf } from "./terms.ts";

/** Whether any part of a status speaks of an earlier spec, or says that the route is not accepted. */
function lags(status: unknown, generation: number): boolean {
  if (typeof status !== "object" || status === null) return false;
  const isRejected = text(status, "type") === "Accepted" && text(status, "status") === "False";
  const isEarlier = Number(field(status, "observedGeneration")) < generation;
  return isRejected || isEarlier || Object.values(status).some((part) => lags(part, generation));
}

/** A Gateway API route's status may keep entries for parents that it no longer names, and those say nothing of it. */
function statusOf(object: KubeObject | undefined): unknown {
  const parents = items(object, "status", "parents");
  const place = (ref: unknown): string[] => [
    text(ref, "kind") ?? "Gateway",
    text(ref, "namespace") ?? (object ? namespaceOf(object) : ""),
    text(ref, "name") ?? "",
    text(ref, "sectionName") ?? "",
  ];
  const isNamed = (parent: unknown): boolean =>
    items(object, "spec", "parentRefs").some((ref) => sameJson(place(ref), place(field(parent, "parentRef"))));
  return parents.length > 0 ? parents.filter(isNamed) : field(object, "status");
}

/** The names of the header and mirror routes that other Rollouts have claimed on the object. */
function othersRoutes({ rollout }: View, object: KubeObject): unknown[] {
  return items(parsedJson(object.metadata.annotations?.["rollstate/claims"]))
    .filter(
      (claim) => text(claim, "rollout") !== rollout.metadata.name || text(claim, "namespace") !== namespaceOf(rollout),
    )
    .flatMap((claim) => items(claim, "routes"));
}

/** A router's object may have a status that lags, a user's router or AWS may say so, or another Rollout may hold a route. */
function mayWaitForRouter(view: View): boolean {
  const { rollout, routing, objects } = view;
  const routes = [...routing.named, ...routing.unnamed.map(({ route }) => route)];
  const isLate = routes.some(({ object, readBy }) =>
    readBy
      ? readBy.router.read(readBy.context).verified === false
      : lags(statusOf(object), object?.metadata.generation ?? 0),
  );
  // A load balancer may follow blue-green's active Service with no router to name it.
  const isOnAws = canaryOf(view)?.trafficRouting?.alb || blueGreenOf(view);
  const asksAws =
    isOnAws &&
    rollout.status?.conditions?.some(({ type, status }) => type.startsWith("TargetGroup") && status !== "True");
  const { plugins = {}, managedRoutes = [] } = canaryOf(view)?.trafficRouting ?? {};
  // A reconciler may have a router that the simulator was not given.
  const isUnread = (name: string): boolean =>
    !hasReader(name) && !routes.some(({ readBy }) => readBy?.router.name === name);
  const hasRival =
    !view.aborted &&
    managedRoutes.some(({ name }) => objects.some((object) => othersRoutes(view, object).includes(name)));
  return isLate || !!asksAws || Object.keys(plugins).some(isUnread) || hasRival;
}

/** The present step may be a plugin's, or one that has been left may still be told so. */
function mayWaitForPlugin(view: View): boolean {
  const isEnding = ({ operation, phase }: { operation?: string; phase?: string }): boolean =>
    operation !== "Run" && phase !== "Successful" && phase !== "Failed";
  const isAtPlugin = !view.aborted && stepsOf(view)[view.step ?? 0]?.plugin !== undefined;
  return isAtPlugin || !!view.rollout.status?.canary?.stepPluginStatuses?.some(isEnding);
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
  // Taking the weight back waits for nothing.
  if (unheededAbort(view)) return false;
  switch (on) {
    case "hold":
      // A user's rule is part of the reconciler, and cannot be seen. But none holds an abort.
      return !view.aborted;
    case "plugin":
      return mayWaitForPlugin(view);
    case "router":
      return mayWaitForRouter(view);
    case "object":
      return mayWaitForObject(view, message);
    default:
      return false;
  }
}

/** An object that is reported as missing, and is there. */
export function overlooked({ rollout, objects }: View, problems: readonly Problem[]): KubeObject | undefined {
  // A user's reconciler may say so in words alone.
  const names = (object: KubeObject, { missing, message }: Problem): boolean =>
    missing
      ? addressOf(missing) === addressOfObject(object)
      : message === `${object.kind} "${object.metadata.name}" not found` &&
        namespaceOf(object) === namespaceOf(rollout);
  return objects.find((each) => problems.some((problem) => names(each, problem)));
}

// What the spec asks for at the present step. Like `terms.ts`, it shares no arithmetic with the core.

import type { KubeObject } from "@rollstate/core";
import { ANNOTATIONS, isRecord, LABELS, namespaceOf, parseTime } from "@rollstate/core/internal";
import { labels, text } from "../../view/fields.ts";
import { meets } from "../../view/split.ts";
import type { Revision, View } from "../../view/view.ts";
import { idOf, names } from "../../view/wiring.ts";
import { isPinnedService } from "../handover.ts";
import type { WriteEvidence } from "../invariant.ts";
import { canaryOf, EPSILON, idlePingPong, inRollbackWindow, stableOf, stepsOf, totalWeight } from "../terms.ts";
import type { IdleContext } from "./idle.ts";

const UNIT_SECONDS: Readonly<Record<string, number>> = { h: 3600, m: 60, s: 1, ms: 1e-3, ns: 1e-9 };

/** A Go duration, or a bare number of seconds, in milliseconds. */
export function durationMs(duration: number | string): number {
  let seconds = 0;
  for (const [, amount, unit] of String(duration).matchAll(/([\d.]+)([^\d.]*)/g)) {
    seconds += Number(amount) * (UNIT_SECONDS[unit || "s"] ?? 1e-6);
  }
  return String(duration).startsWith("-") ? 0 : Math.round(seconds * 1e6) / 1000;
}

export function timeAt(value: unknown, ...path: readonly string[]): number | undefined {
  return parseTime(text(value, ...path));
}

export const createdMs = (object: KubeObject): number => timeAt(object, "metadata", "creationTimestamp") ?? 0;

/** Kubernetes stores times in whole seconds. */
export const wholeSecond = (ms: number): number => Math.floor(ms / 1000) * 1000;

/** Whether the controller sleeps through a moment at which it has something to do. A timer may be rounded up to a second. */
export function oversleeps({ untilMs }: IdleContext, dueMs: number): boolean {
  return untilMs > Math.ceil(dueMs / 1000) * 1000;
}

/** The path of the first value in `wanted` that `found` lacks or has otherwise. Lists may have gained items at the end. */
export function firstDifference(wanted: unknown, found: unknown): string | undefined {
  if (wanted === found || wanted === undefined || wanted === null) return undefined;
  if (typeof wanted !== "object") return "";
  for (const [key, value] of Object.entries(wanted)) {
    const path = firstDifference(value, isRecord(found) || Array.isArray(found) ? Reflect.get(found, key) : undefined);
    if (path !== undefined) return `${Array.isArray(wanted) ? `[${key}]` : `.${key}`}${path}`;
  }
  return undefined;
}

/** An invalid spec asks for nothing, and may not even have the right shape. */
function isValid({ rollout }: View): boolean {
  return !rollout.status?.conditions?.some(({ type }) => type === "InvalidSpec");
}

/** Whether the write comes from a pass over the present Rollout, whose spec is valid. */
export function isForRollout({ subject, before, after }: WriteEvidence): boolean {
  return subject.metadata.uid === before.rollout.metadata.uid && isValid(before) && isValid(after);
}

/** Whether the subject is the Rollout, and its status is about its present, valid spec. */
export function isAboutRollout({ subject, view, nowMs, untilMs }: IdleContext): boolean {
  const { metadata, spec, status } = view.rollout;
  // A restart reads pods' own times, which are in whole seconds, so it may see one pass `minReadySeconds` a second late.
  const restarts = spec?.restartAt || status?.conditions?.some(({ type }) => type === "Restarting");
  if (restarts && spec?.minReadySeconds && untilMs <= nowMs + 1000) return false;
  return subject === view.rollout && status?.observedGeneration === String(metadata.generation) && isValid(view);
}

/** The new revision of an update that is under way. */
export function updatingTo(view: View): Revision | undefined {
  return view.aborted || !stableOf(view) ? undefined : view.revisions.find(({ role }) => role === "new");
}

/** Whether `spec.paused`, or an analysis that is Inconclusive, keeps the update where it is. */
export function isHalted({ rollout: { spec, status } }: View): boolean {
  return spec.paused === true || !!status?.pauseConditions?.some(({ reason }) => reason.startsWith("Inconclusive"));
}

export function skipsGates(view: View): boolean {
  return view.rollout.status?.promoteFull === true || inRollbackWindow(view);
}

export const isFull = ({ ready, size }: Revision): boolean => ready >= size;

/** The part of the traffic, or without a router of the pods, that the last `setWeight` up to this step gives the canary. */
export function weightAt(view: View, step = view.step ?? 0): number {
  if (step >= view.stepCount) return totalWeight(view);
  return stepsOf(view).findLast((each, index) => index <= step && each?.setWeight !== undefined)?.setWeight ?? 0;
}

/** Behind a router, the pods that a weight needs. */
function podsFor(view: View, weight: number): number {
  const least = Math.min(canaryOf(view)?.minPodsPerReplicaSet ?? 0, view.replicas);
  return weight > 0 ? Math.max(least, Math.ceil((weight * view.replicas) / totalWeight(view))) : 0;
}

/** Behind a router, the sizes that a step asks for. */
export function routedSizesAt(view: View, step = view.step ?? 0): { canary: number; stable: number } {
  const taken = step < view.stepCount ? stepsOf(view).slice(0, step + 1) : [];
  const scale = taken.findLast((each) => each?.setCanaryScale)?.setCanaryScale;
  const { replicas, weight: scaleWeight } = scale?.matchTrafficWeight ? {} : (scale ?? {});
  const weight = weightAt(view, step);
  const canary = view.replicas === 0 ? 0 : (replicas ?? podsFor(view, scaleWeight ?? weight));
  // Stable gives up only what the canary has both the pods and the traffic for.
  const handedOver = canaryOf(view)?.dynamicStableScale && replicas === undefined && canary > 0;
  const left = totalWeight(view) - (handedOver ? Math.min(weight, scaleWeight ?? weight) : 0);
  // These two fail every request while the stable Service is empty, so it never goes down to no pods.
  const { nginx, traefik } = canaryOf(view)?.trafficRouting ?? {};
  return { canary, stable: podsFor(view, nginx || traefik ? Math.max(left, EPSILON) : left) };
}

/** The Services of the Rollout's namespace. Another may hold namesakes. */
export function servicesOf({ objects, rollout }: View): KubeObject[] {
  return objects.filter((each) => each.kind === "Service" && namespaceOf(each) === namespaceOf(rollout));
}

/** Whether the Service's selector, apart from its hash, misses the revision's pods. */
export function misses(service: KubeObject, { replicaSet, hash }: Revision): boolean {
  return !meets(replicaSet, { ...labels(service, "spec", "selector"), [LABELS.podTemplateHash]: hash });
}

/** The stable Services that miss stable's pods. Traffic that went back would fail, so it stays where it is. */
export function cutOffServices(view: View): string[] {
  const stable = stableOf(view);
  const idle = idlePingPong(view);
  const held = servicesOf(view).flatMap(({ metadata: { name, annotations } }) =>
    annotations?.[ANNOTATIONS.managedBy] === view.rollout.metadata.name && isPinnedService(view, name) ? name : [],
  );
  const isStableSide = ({ metadata }: KubeObject): boolean =>
    metadata.name !== idle &&
    (names(view.routing.present, idOf("Service", metadata.name))
      ? [view.routing.present]
      : held.includes(metadata.name)
        ? view.routing.wirings
        : []
    ).some(({ stableSide }) => stableSide.includes(idOf("Service", metadata.name)));
  const cutOff = servicesOf(view).filter((each) => stable && isStableSide(each) && misses(each, stable));
  return cutOff.map(({ metadata }) => metadata.name);
}

/** The Services that miss stable's pods, and that a proxy cannot bear to be empty. Whatever they select has to stay. */
export function vitalCutOff(view: View): KubeObject[] {
  const { named, unnamed } = view.routing;
  const stable = stableOf(view);
  const destinations = [...named, ...unnamed.map(({ route }) => route)].flatMap((route) => route.destinations);
  const isVital = ({ metadata }: KubeObject): boolean =>
    destinations.some(({ name, whenEmpty }) => name === metadata.name && whenEmpty === "route-fails");
  return servicesOf(view).filter((each) => stable && isVital(each) && misses(each, stable));
}

export const isStableCutOff = (view: View): boolean => cutOffServices(view).length > 0;

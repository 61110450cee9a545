// A Service's selector has other keys beside the hash, and a revision's pods are behind it only if they meet them all.

import { lackedLabel } from "../../routers/index.ts";
import { NO_PODS, SIDES } from "../../routers/shared/side.ts";
import type { Wait } from "../explanation.ts";
import type { Revision } from "./revisions.ts";
import {
  hasWeightOffStable,
  isVitalCanary,
  leastWeight,
  type Selector,
  selectedHash,
  type Traffic,
} from "./traffic.ts";
import type { View } from "./view.ts";
import { runsPods } from "./workload.ts";

/** Stands for the hash of a selector that reaches no revision. No label can have this value. */
const NOWHERE = "<none>";
/** The same for a selector with no hash, which may still reach a Deployment's pods. */
const ELSEWHERE = "<others>";

/** Whether traffic to this hash, as `asReached` gives it, may be served by pods that are not the Rollout's. */
export function mayReachOthers(hash: string | undefined): boolean {
  return hash === undefined || hash === ELSEWHERE;
}

/** A label that the Service asks for and the revision's pods lack, as `key=value`. */
export function missedLabel({ service }: Selector, { replicaSet }: Revision): string | undefined {
  // A ReplicaSet that is yet to be made will have the Rollout's template, which a valid spec's Services all meet.
  return replicaSet && lackedLabel(service, replicaSet);
}

/** The hash that says best where a selector's traffic ends up. */
function reachedHash(selector: Selector, revisions: readonly Revision[], workloadPods = 0): string | undefined {
  const picked = revisions.filter(({ hash, size }) =>
    selector.hash === undefined ? size > 0 : hash === selector.hash,
  );
  const reached = picked.filter((revision) => !missedLabel(selector, revision));
  if (reached.length === picked.length) return selector.hash;
  // Of several, the one with the most ready pods answers for it all, so that the others can go.
  const best = reached.sort((a, b) => a.ready - b.ready).at(-1);
  if (selector.hash !== undefined) return best?.hash ?? NOWHERE;
  return best && (best.ready > 0 || workloadPods === 0) ? best.hash : ELSEWHERE;
}

export function reachesNoRevision(selector: Selector, revisions: readonly Revision[]): boolean {
  const reached = reachedHash(selector, revisions);
  return reached !== undefined && !revisions.some(({ hash }) => hash === reached);
}

/** The traffic as it really flows, for arithmetic that knows a selector only by its hash. */
export function asReached(traffic: Traffic, revisions: readonly Revision[]): Traffic {
  const reached = (one: Selector): Selector => ({ ...one, hash: reachedHash(one, revisions, traffic.workloadPods) });
  return { ...traffic, selectors: traffic.selectors.map(reached) };
}

/** Whether the stable Service asks for a label that stable's pods lack. No traffic can then go back to them. */
export function isStableCutOff({ traffic, stable }: View): boolean {
  return traffic.selectors.some((selector) => selector.side === "stable" && missedLabel(selector, stable));
}

/** Clients may call the stable Service directly, whatever its weight, and a former one may have been stable once. */
function hasTraffic({ routes }: Traffic, { name, side, former }: Selector): boolean {
  const leadsThere = routes.some((route) =>
    SIDES.some((one) => route[one] === name && route.weights[one] + leastWeight(route, one) > 0),
  );
  return side === "stable" || former === true || leadsThere;
}

/** Without a router nothing keeps pods behind the stable Service. After the last step, it is about to move. */
function isEmptiedByStep({ settings, status, stable }: View, { side, hash }: Selector): boolean {
  const isAtStep = (status.currentStepIndex ?? 0) < settings.steps.length;
  return settings.strategy === "basic" && isAtStep && side === "stable" && hash === stable.hash && stable.size === 0;
}

function whyEmpty(view: View, selector: Selector): string | undefined {
  const { revisions, workload, stable } = view;
  const { hash } = selector;
  if (isEmptiedByStep(view, selector)) return `the step leaves ReplicaSet ${stable.name} none`;
  if (hash === undefined && runsPods(workload)) return undefined;
  const picked = revisions.filter((revision) => revision.replicaSet && (hash === undefined || revision.hash === hash));
  const last = picked.at(-1);
  if (!last) return hash && `no ReplicaSet has the hash ${hash}`;
  if (picked.some((revision) => !missedLabel(selector, revision))) return undefined;
  return `the pods of ReplicaSet ${last.name} lack the label ${missedLabel(selector, last)}`;
}

/** A stable Service that selects other pods may still be no way back from an update, or be left on an old revision. */
function whyNoWayBack({ stable, traffic }: View, selector: Selector): string | undefined {
  // A former Service goes back to stable too, and so does a canary Service that a proxy cannot bear to be empty.
  const isWayBack = selector.side === "stable" || selector.former || isVitalCanary(traffic, selector.name);
  const label = isWayBack ? missedLabel(selector, stable) : undefined;
  return label && `cannot select the stable revision: the pods of ReplicaSet ${stable.name} lack the label ${label}`;
}

/** A former route keeps its weight off stable, and the pods for that, for as long as its stable side is gone. */
function goneWayBackWaits({ traffic }: View): Wait[] {
  const gone = traffic.handovers
    .flatMap(({ routes }) => routes)
    .filter((route) => hasWeightOffStable(route) && selectedHash(traffic, route.stable) === NO_PODS);
  return [...new Set(gone.map(({ stable }) => stable))].map((name) => ({
    on: "traffic",
    message: `${name} is gone, so a route that the Rollout no longer names cannot give its traffic back`,
  }));
}

/** One for each Service that has traffic, and whose selector misses the pods that should take it, ready or not. */
export function emptyServiceWaits(view: View): Wait[] {
  if (view.settings.replicas === 0) return [];
  const empty = view.traffic.selectors.flatMap((selector): Wait[] => {
    if (!selector.service || !hasTraffic(view.traffic, selector)) return [];
    const cause = whyEmpty(view, selector);
    const fault = cause ? `selects no pod: ${cause}` : whyNoWayBack(view, selector);
    return fault ? [{ on: "traffic", message: `Service ${selector.name} ${fault}` }] : [];
  });
  return [...empty, ...goneWayBackWaits(view)];
}

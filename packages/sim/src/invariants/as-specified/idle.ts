// "No later" cannot be seen in a write, since what is late has not been written. It is judged whenever time is about to
// pass over a controller that knows the whole cluster and has nothing left to do.

import type { ClusterSnapshot } from "@rollstate/core";
import { isWrite, type KubeObject, reconcileSubject, type Wait } from "@rollstate/core";
import { controllerOf, parseTime } from "@rollstate/core/internal";
import { groupOf } from "../../cluster/pods.ts";
import { survey } from "../../controller/survey.ts";
import type { Revision, View } from "../../view/view.ts";
import { historyOf, sessionBehind } from "../../world/players.ts";
import { presentView, type Session, type World } from "../../world/world.ts";
import { ask } from "../ask.ts";
import { isExcuse } from "../excuses.ts";
import type { History } from "../history.ts";
import type { Breach, BuiltInInvariant, Invariant } from "../invariant.ts";

export interface PodFacts {
  readonly metadata: Pick<KubeObject["metadata"], "labels" | "annotations"> | undefined;
  readonly createdMs: number;
}

/** A stretch of time in which the controller will do nothing about `subject`. */
export interface IdleContext {
  readonly view: View;
  readonly history: History;
  readonly subject: KubeObject;
  readonly nowMs: number;
  /** Infinite at rest. */
  readonly untilMs: number;
  podsOf(revision: Revision): readonly PodFacts[];
}

export interface TimelyInvariant extends BuiltInInvariant {
  /** It is about a hold, so that waiting for one is no excuse. */
  readonly judgesHolds?: boolean;
  whileIdle(context: IdleContext): Breach;
}

const isTimely = (invariant: Invariant): invariant is TimelyInvariant => "whileIdle" in invariant;

function isCaughtUp({ controller, cluster, halted }: World): boolean {
  const { restartsMs, pass, queue, inbox, subjects } = controller;
  if (halted || restartsMs !== undefined || pass || queue.length + inbox.length > 0) return false;
  for (const { failures } of subjects.values()) if (failures > 0) return false;
  return cluster.environment.statusHeldUntilMs <= cluster.nowMs;
}

function hasFailingWrites({ feedback: { refusals = [], recentWrites = [] } }: ClusterSnapshot): boolean {
  return refusals.length > 0 || recentWrites.some(({ undoings }) => undoings > 0);
}

/** Whether something outside the spec is in the way: a hold, a plugin, or a write that was made and did not last. */
function isHindered(session: Session, view: View, subject: KubeObject, { judgesHolds }: TimelyInvariant): boolean {
  const { reconciler } = session.setup;
  const { snapshot } = survey(session, subject);
  if (reconcileSubject(reconciler, snapshot, subject).some(isWrite)) return true;
  if (subject !== view.rollout) return false;
  const hinders = (wait: Wait): boolean =>
    wait.on === "refused-write"
      ? hasFailingWrites(snapshot)
      : isExcuse(view, wait) && !(judgesHolds && wait.on === "hold");
  return reconciler.explain(snapshot, view.rollout).waitingFor.some(hinders);
}

/** Pods become objects only once the controller asks for them. Until then they are as their ReplicaSet made them. */
function podsOf({ cluster }: World, { objects }: View, { replicaSet }: Revision): PodFacts[] {
  if (!cluster.podsListed) {
    return groupOf(cluster, replicaSet).cohorts.map(({ template, createdMs }) => ({
      metadata: template.metadata,
      createdMs: Math.floor(createdMs / 1000) * 1000,
    }));
  }
  return objects
    .filter((object) => object.kind === "Pod" && controllerOf(object)?.uid === replicaSet.metadata.uid)
    .map(({ metadata }) => ({ metadata, createdMs: parseTime(metadata.creationTimestamp) ?? 0 }));
}

/** Call it before the clock jumps to `nextMs`. */
export function judgeIdle(whole: Session, nextMs: number): void {
  const { world, setup } = whole;
  const { nowMs, objects } = world.cluster;
  if (nextMs <= nowMs || setup.invariants.length === 0 || !isCaughtUp(world)) return;
  for (const [address, { wantedMs }] of world.controller.subjects) {
    const subject = objects.get(address);
    // A timer that fires later than it was asked to is not the controller's doing.
    if (!subject || subject.metadata.deletionTimestamp || wantedMs <= nowMs) continue;
    const session = sessionBehind(whole, subject);
    const view = presentView(session);
    const pods = (revision: Revision): PodFacts[] => podsOf(world, view, revision);
    const context = {
      view,
      history: historyOf(session),
      subject,
      nowMs,
      untilMs: Math.min(nextMs, wantedMs),
      podsOf: pods,
    };
    for (const invariant of setup.invariants.filter(isTimely)) {
      const breach = ask(invariant, () => invariant.whileIdle(context));
      if (breach && !isHindered(session, view, subject, invariant)) session.violate(invariant.id, breach);
    }
  }
}

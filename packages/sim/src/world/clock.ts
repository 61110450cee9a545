// Moves a world on: the controller works until it is idle, then the clock jumps to whatever is due next.

import { namespaceOf } from "@rollstate/core/internal";
import { autoscale } from "../cluster/autoscaler.ts";
import { clusterDueMs, syncAll } from "../cluster/control-plane.ts";
import { sumOf, withEntry } from "../cluster/maps.ts";
import { groupOf, runsPods } from "../cluster/pods.ts";
import { deliverReplies, nextReplyMs } from "../controller/calls.ts";
import { learn, relist, wake, watch } from "../controller/controller.ts";
import { commitLate, type Turn, takeTurn } from "../controller/pass.ts";
import { judgeIdle } from "../invariants/as-specified/idle.ts";
import type { ScenarioEvent } from "../scenario/scenario.ts";
import { judgeMoment, judgeStillness } from "../temporal/judge.ts";
import type { View } from "../view/view.ts";
import { addresseeOf } from "./addressing.ts";
import { msOf } from "./effects/effect.ts";
import { happen } from "./events.ts";
import { changesIn, labelOf, manifestsIn, sessionBehind, spreadNews } from "./players.ts";
import { stir, timerThatMatters } from "./polling.ts";
import { halt, presentView, presentViews, type Session, type World } from "./world.ts";

/** Only measurements can keep the clock this busy. */
const JUMPS_MAX = 50_000;
const WRITES_MIN = 200;

/** How far an update has come, or -1. See `Trigger.atStep`. */
export function stageOf({ revisions, step, stepCount }: View): number {
  const newest = revisions.find(({ role }) => role === "new");
  if (!newest) return -1;
  if (stepCount > 0) return step ?? -1;
  return newest.pinnedShare > 0 ? 1 : newest.ready > 0 ? 0 : -1;
}

function fireTriggers(session: Session, writes: number): void {
  const { world } = session;
  if (world.armed.length === 0) return;
  const isReached = (event: ScenarioEvent): boolean => {
    const addressee = addresseeOf(session, event);
    // One that is for nobody is let through, and fails.
    return typeof addressee === "string" || stageOf(presentView(addressee)) >= (event.atStep ?? -1);
  };
  const counted = world.armed.map((event) =>
    event.afterWrites && isReached(event) ? { ...event, afterWrites: event.afterWrites - writes } : event,
  );
  const due = counted.filter((event) => !event.afterWrites && isReached(event));
  world.armed = counted.filter((event) => !due.includes(event));
  for (const { afterWrites: _, atStep: __, ...event } of due) happen(session, event as ScenarioEvent);
}

/** When something is next due, or Infinity at rest. */
export function nextDueMs(world: World): number {
  const { cluster, controller, faults, agenda } = world;
  let dueMs = Math.min(clusterDueMs(cluster), controller.restartsMs ?? Infinity, faults.load?.nextSyncMs ?? Infinity);
  for (const list of [agenda, controller.inbox, faults.inFlight])
    for (const { atMs } of list) dueMs = Math.min(dueMs, atMs);
  for (const list of [faults.refusals, faults.undoings])
    for (const { untilMs } of list) dueMs = Math.min(dueMs, untilMs);
  for (const [address, tracked] of controller.subjects)
    dueMs = Math.min(dueMs, timerThatMatters(world, address, tracked), nextReplyMs(tracked));
  return dueMs;
}

function letPodsStart(session: Session): void {
  const { cluster } = session.world;
  const before = { ...cluster };
  syncAll(cluster);
  spreadNews(session.world);
  for (const object of cluster.objects.values()) {
    if (!runsPods(object)) continue;
    const { available } = groupOf(cluster, object);
    if (available === groupOf(before, object).available) continue;
    sessionBehind(session, object).report({ type: "pods", workload: object.metadata.name, available });
  }
  judgeMoment(session);
}

/** Ends the refusals and undoings whose time is up. */
function letWritesPass(world: World): void {
  const { faults, cluster } = world;
  const lasts = ({ untilMs }: { readonly untilMs: number }): boolean => untilMs > cluster.nowMs;
  if (faults.refusals.every(lasts) && faults.undoings.every(lasts)) return;
  world.faults = { ...faults, refusals: faults.refusals.filter(lasts), undoings: faults.undoings.filter(lasts) };
  stir(world);
}

function letAutoscalersAct(session: Session): void {
  const { world } = session;
  const { faults, cluster } = world;
  if (!faults.load || faults.load.nextSyncMs > cluster.nowMs) return;
  const rollouts = manifestsIn(world);
  const { rescales, load } = autoscale(cluster, new Set(rollouts.map(namespaceOf)), faults.load);
  world.faults = { ...faults, load };
  for (const { target, replicas } of rescales) {
    const { kind, metadata } = target;
    const event =
      kind === "Rollout"
        ? { scale: replicas }
        : { patch: { kind, name: metadata.name, merge: { spec: { replicas } } } };
    stir(world);
    happen(session, rollouts.length > 1 ? { ...event, rollout: labelOf(sessionBehind(session, target)) } : event);
  }
}

/** Delivers the first watch event that is due. One at a time, so that passes run between them. */
function deliver(world: World): boolean {
  const { controller, cluster } = world;
  const due = controller.inbox.find(({ atMs }) => atMs <= cluster.nowMs);
  if (!due) return false;
  controller.inbox = controller.inbox.filter((waiting) => waiting !== due);
  learn(controller, due.news);
  spreadNews(world);
  return true;
}

function fireTimers(session: Session): void {
  const { controller, cluster } = session.world;
  const due = [...controller.subjects].filter(([, { timerMs }]) => timerMs <= cluster.nowMs);
  for (const [address, tracked] of due) {
    const fired = { ...tracked, timerMs: Infinity, idleWakes: tracked.idleWakes + 1 };
    controller.subjects = withEntry(controller.subjects, address, fired);
  }
  // A run whose polling the clock has skipped catches up first, or its owner would take the gap for silence.
  const skipped = due.filter(
    ([address, { timerMs }]) => timerMs < cluster.nowMs && cluster.objects.get(address)?.kind === "AnalysisRun",
  );
  if (skipped.length > 0 && skipped.length < due.length && controller.queue.length === 0 && !controller.pass) {
    for (const [address] of skipped) wake(controller, address);
    work(session);
  }
  for (const [address] of due) wake(session.world.controller, address);
}

/**
 * Sets the clock, and lets all that is due by then take effect. Only a run whose polling was skipped is passed over at
 * once.
 */
function jumpTo(session: Session, atMs: number): void {
  const { world } = session;
  const { cluster } = world;
  judgeIdle(session, atMs);
  judgeStillness(session, atMs);
  const podsDue = clusterDueMs(cluster) <= atMs;
  cluster.nowMs = Math.max(cluster.nowMs, atMs);
  const isDue = (item: { atMs: number }): boolean => item.atMs <= cluster.nowMs;
  if (podsDue) letPodsStart(session);
  const [events, late] = [world.agenda.filter(isDue), world.faults.inFlight.filter(isDue)];
  if (events.length > 0) world.agenda = world.agenda.filter((item) => !isDue(item));
  if (late.length > 0)
    world.faults = { ...world.faults, inFlight: world.faults.inFlight.filter((item) => !isDue(item)) };
  letWritesPass(world);
  for (const { event } of events) happen(session, event);
  letAutoscalersAct(session);
  for (const decision of late) commitLate(session, decision);
  watch(world);
  const { controller } = world;
  if (controller.restartsMs !== undefined && controller.restartsMs <= cluster.nowMs) {
    controller.restartsMs = undefined;
    relist(world);
  }
  fireTimers(session);
  deliverReplies(world);
  deliver(world);
}

function turn(session: Session): Turn {
  const { world } = session;
  const changes = changesIn(world);
  const result = takeTurn(session);
  if (changesIn(world) !== changes) stir(world, "controller");
  if (result !== "idle") fireTriggers(session, result === "wrote" ? 1 : 0);
  return result;
}

function runAway(session: Session, message: string): void {
  halt(session, "goes-quiet", message);
}

/** More writes than any update needs, even one that replaces its pods one by one. */
function writesMax(session: Session): number {
  return sumOf(
    presentViews(session),
    ({ replicas, size, stepCount }) => WRITES_MIN + 20 * (Math.max(Number(replicas) || 0, size) + stepCount),
  );
}

/** Lets the controller work until it is idle, or with `once` until it has sent a write. Says whether it has. */
export function work(session: Session, once = false): boolean {
  for (let turns = 0; !session.world.halted; turns++) {
    const result = turn(session);
    if (result === "idle" || (once && result === "wrote")) return result === "wrote";
    if (turns > WRITES_MIN && turns > 4 * writesMax(session))
      runAway(session, "the controller keeps working while no time passes");
  }
  return false;
}

/** Lets time pass. Infinity means for as long as anything is due. */
export function pass(session: Session, durationMs: number): void {
  const { world } = session;
  const endMs = world.cluster.nowMs + durationMs;
  let changes = changesIn(world);
  fireTriggers(session, 0);
  for (let jumps = 0, stillJumps = 0; !world.halted; jumps++) {
    work(session);
    const { nowMs } = world.cluster;
    const dueMs = nextDueMs(world);
    if (dueMs > endMs ? nowMs === endMs : dueMs === Infinity) return;
    if (world.agenda.length > 0 || world.faults.load) changes = changesIn(world);
    const writes = changesIn(world) - changes;
    stillJumps = dueMs > nowMs || world.controller.inbox.length > 0 ? 0 : stillJumps + 1;
    if (stillJumps > WRITES_MIN) runAway(session, "the controller keeps asking to be woken at once");
    else if (writes > WRITES_MIN && writes > writesMax(session)) runAway(session, "the controller never stops writing");
    else if (jumps > JUMPS_MAX) runAway(session, `the controller is still busy after ${JUMPS_MAX} timers`);
    else jumpTo(session, Math.min(dueMs, endMs));
  }
}

/** Plays one event of a scenario, and says why if it could not be carried out. */
export function play(session: Session, event: ScenarioEvent): string | undefined {
  const { world } = session;
  if ("wait" in event) pass(session, msOf(event.wait));
  else if ("turn" in event && event.turn === "controller") work(session, true);
  else if ("turn" in event) jumpTo(session, Number.isFinite(nextDueMs(world)) ? nextDueMs(world) : 0);
  else if (event.afterWrites || event.atStep !== undefined) world.armed = [...world.armed, event];
  else {
    stir(world);
    return happen(session, event);
  }
  return undefined;
}

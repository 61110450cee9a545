// Two worlds get one key only if each move leads from both to one key again. So everything in a world is part of its
// key, with times counted from now, unless a comment here or in `essence.ts` says why nothing can depend on it.
import { type Action, type CacheEntry, isWrite, type KubeObject } from "@rollstate/core";
import { addressOf, addressOfObject, type Cluster, versionOf } from "../../cluster/cluster.ts";
import { runsPods } from "../../cluster/pods.ts";
import type { Cache, Pass, Tracked } from "../../controller/controller.ts";
import { UNTRACKED } from "../../controller/controller.ts";
import type { History } from "../../invariants/history.ts";
import { keyOfTrail } from "../../temporal/trail.ts";
import type { World } from "../../world/world.ts";
import { isClaim } from "../claims.ts";
import type { Contents } from "../contents.ts";
import type { Detail } from "./detail.ts";
import { fromNow, Outlines } from "./outline.ts";
import { podsText, removalsText } from "./pods.ts";

/** With fewer timers in a row than this, no subject is taken to be only polling. */
const IDLE_WAKES_MIN = 3;
/** The promises ask whether an object of these kinds was ever written. */
const REMEMBERED_KINDS = ["Deployment", "Experiment", "AnalysisRun"];

/** Remembers what it has outlined, so one is made for each search. */
export class Keys {
  private readonly outlines: Outlines;

  constructor(
    contents: Contents,
    private readonly detail: Detail,
  ) {
    this.outlines = new Outlines(contents, detail);
  }

  private ofCreationTies({ objects, nowMs }: Cluster): string {
    const seconds = [...objects.values()].map(({ metadata }) => Date.parse(metadata.creationTimestamp ?? "") / 1000);
    return seconds.map((second, index) => Number(second === (seconds[index + 1] ?? Math.floor(nowMs / 1000)))).join("");
  }

  private ofCluster(cluster: Cluster): string {
    const { outlines, detail } = this;
    // A version is only ever compared with another, and `changes` is empty between moves.
    const { nowMs, objects, sweepMs, environment, pods: _, version: __, changes: ___, births, ...rest } = cluster;
    // Kubernetes rounds times to whole seconds.
    let key = `${detail.absoluteTime ? nowMs : nowMs % 1000}`;
    for (const object of objects.values()) {
      key += ` ${outlines.ofObject(object, nowMs)}`;
      if (runsPods(object)) key += podsText(cluster, object, outlines, detail) + removalsText(cluster, object);
    }
    if (detail.creationTies) key += `=${this.ofCreationTies(cluster)}`;
    // An object that is there shows by its uid how many had its name before.
    const gone: string[] = [];
    for (const [address, count] of births ?? []) if (!objects.has(address)) gone.push(`${address}*${count}`);
    const surroundings = `${outlines.ofValue(environment, nowMs)} ${fromNow(sweepMs, nowMs)} ${gone.sort()}`;
    return `${key}!${outlines.idOf(surroundings + outlines.ofFields(rest, nowMs))}`;
  }

  /** A copy of an object that the controller holds, or is about to hear of. It is empty if that is the true one. */
  private ofCopy({ object, deleted }: CacheEntry, cluster: Cluster, address: string): string {
    const truth = cluster.objects.get(address);
    if (deleted ? truth === undefined : truth === object) return "";
    if (deleted) return `~-${this.outlines.idOf(address)}`;
    const text = `~${this.outlines.ofObject(object, cluster.nowMs)}`;
    if (!truth || !runsPods(object)) return text;
    // A write to a workload tests its generation.
    return `${text}${removalsText(cluster, object)}${object.metadata.generation === truth.metadata.generation ? "" : "g"}`;
  }

  private ofCache(cache: Cache, cluster: Cluster): string {
    let key = "";
    for (const [address, entry] of cache) key += this.ofCopy(entry, cluster, address);
    for (const address of cluster.objects.keys()) if (!cache.has(address)) key += `?${this.outlines.idOf(address)}`;
    return key;
  }

  private ofAction(action: Action, { objects, nowMs }: Cluster): string {
    if (!isWrite(action)) return this.outlines.ofValue(action, nowMs);
    const { resourceVersion, generation, ...target } = action.target;
    const truth = objects.get(addressOf(target))?.metadata;
    const holds = [resourceVersion === truth?.resourceVersion, generation === truth?.generation];
    return this.outlines.ofValue({ ...action, target, holds }, nowMs);
  }

  /** Its actions follow from what it saw, as long as no time has passed since. */
  private ofPass({ address, outcomes, cache, replies, actions }: Pass, { cluster, players }: World): string {
    let key = `|${this.outlines.idOf(address)}:${outcomes.length}:${replies.length}${this.ofCache(cache, cluster)}`;
    for (const { history } of players) {
      key += history.shapes ? "s" : "";
      // A write is judged as the controller saw the cluster, with the pass's own earlier writes.
      for (const [at, own] of history.written) {
        const seen = cache.get(at);
        if (seen ? versionOf(own.object) > versionOf(seen.object) : !own.deleted)
          key += `w${this.ofCopy(own, cluster, at)}`;
      }
    }
    return this.detail.interference ? key + actions.map((action) => this.ofAction(action, cluster)) : key;
  }

  private ofSubject(tracked: Tracked, isDue: boolean, nowMs: number): string {
    const { outlines, detail } = this;
    // What a subject needs follows from the cache, or else it is due a pass.
    const {
      topics: _,
      timerMs,
      wantedMs,
      polling,
      failures,
      idleWakes,
      recentWrites,
      measurements,
      calls,
      ...rest
    } = tracked;
    let text = `${failures},${idleWakes}`;
    // The next pass sets the timer again, and it comes before the clock moves.
    if (!isDue || detail.interference || idleWakes >= IDLE_WAKES_MIN)
      text += `@${fromNow(timerMs, nowMs)}@${fromNow(wantedMs, nowMs)}${idleWakes >= IDLE_WAKES_MIN && polling}`;
    // Only another writer can undo a write.
    for (const write of recentWrites)
      if (detail.interference || write.undoings > 0) text += `u${outlines.ofValue(write, nowMs)}`;
    // An id counts measurements. It is the one that the run is waiting for, unless a pass has failed.
    for (const result of measurements)
      text += `m${JSON.stringify(failures > 0 ? result : { ...result, id: result.id.replace(/\d+$/, "") })}`;
    if (calls !== UNTRACKED.calls && (calls.last || calls.flying.length + calls.arrived.length > 0))
      text += `c${outlines.ofValue(calls, nowMs)}`;
    return text + outlines.ofFields(rest, nowMs);
  }

  private ofController(world: World): string {
    const { outlines } = this;
    const { cluster } = world;
    const { nowMs } = cluster;
    const { cache, pass, queue, subjects, inbox, restartsMs, ...rest } = world.controller;
    let key = `${restartsMs === undefined ? "" : `down${fromNow(restartsMs, nowMs)}`}${this.ofCache(cache, cluster)}`;
    if (pass) key += this.ofPass(pass, world);
    const counts = (subject: string): boolean => this.detail.claims || !isClaim(world.controller, subject);
    if (queue.length > 0) key += "q";
    for (const address of queue) if (counts(address)) key += `>${outlines.idOf(address)}`;
    for (const { atMs, news } of inbox) {
      const address = addressOfObject(news.object);
      const known = cache.get(address);
      const isNews = !known || versionOf(news.object) > versionOf(known.object);
      key += `i${outlines.idOf(address)}@${fromNow(atMs, nowMs)}${isNews ? `n${this.ofCopy(news, cluster, address)}` : ""}`;
    }
    // Their order is that in which they are woken.
    let kept = outlines.ofFields(rest, nowMs);
    for (const [address, tracked] of subjects) {
      if (!counts(address)) continue;
      const isDue = address === pass?.address || queue.includes(address);
      kept += `${outlines.idOf(address)}:${this.ofSubject(tracked, isDue, nowMs)} `;
    }
    return `${key}+${outlines.idOf(kept)}`;
  }

  /** The ages and shapes that are left out can only make a promise stricter. See `strictness.ts`. */
  private ofHistory(history: History, nowMs: number): string {
    const { outlines, detail } = this;
    const { attempt, drainedMs, written, shapes: _, changes: __, ...rest } = history;
    const { sinceMs, stepSinceMs: ___, ...progress } = attempt;
    let text = `${detail.absoluteTime ? nowMs - sinceMs : Math.min(nowMs - sinceMs, detail.autoPromotionMs)}`;
    text += `${outlines.ofFields(progress, nowMs)}${outlines.ofFields(rest, nowMs)}${[...drainedMs.keys()].sort()}`;
    const remembered: string[] = [];
    for (const [address, { object }] of written) if (REMEMBERED_KINDS.includes(object.kind)) remembered.push(address);
    return text + remembered.sort();
  }

  /** The faults in force, the events still to come, and what the invariants remember. */
  private ofRest(world: World): string {
    const { outlines } = this;
    const { cluster, controller: _, lastViews: __, faults, players, deleted, ...rest } = world;
    const { nowMs } = cluster;
    const ofObject = (object: KubeObject): string => outlines.ofObject(object, nowMs);
    let text = outlines.ofValue(faults.inFlight.length > 0 ? { ...faults, inFlight: [] } : faults, nowMs);
    for (const { atMs, subject, action } of faults.inFlight)
      text += `f${atMs - nowMs}:${ofObject(subject)}:${this.ofAction(action, cluster)}`;
    for (const { manifest: _, history, trail, ...player } of players)
      text += `/${this.ofHistory(history, nowMs)}${keyOfTrail(trail)}${outlines.ofFields(player, nowMs)}`;
    return `${outlines.idOf(`${text}/${deleted.map(ofObject)}/${outlines.ofFields(rest, nowMs)}`)}`;
  }

  of(world: World): string {
    // Joining makes one flat string, which takes less memory than the pieces that `+` would keep.
    return [this.ofCluster(world.cluster), this.ofController(world), this.ofRest(world)].join("/");
  }
}

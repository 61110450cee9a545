// Two worlds get one key when they differ only in uids, resource versions, generations, absolute time and wording.
import type { KubeObject } from "@rollstate/core";
import { controllerOf } from "@rollstate/core/internal";
import type { Cluster } from "../cluster/cluster.ts";
import { groupOf, runsPods } from "../cluster/pods.ts";
import type { Cache } from "../controller/controller.ts";
import { seenAvailable } from "../invariants/judge.ts";
import { delaySeconds, stepsOf } from "../invariants/terms.ts";
import { field } from "../view/fields.ts";
import type { View } from "../view/view.ts";
import { endlessness } from "../world/polling.ts";
import type { World } from "../world/world.ts";

/** Some JSON as a number, with the times that were taken out of it. */
interface Outline {
  readonly id: number;
  readonly timesMs: readonly number[];
}

const TIME = /"([\w-]+)":"(\d{4}-\d\d-\d\dT[\d:.]+Z)"/g;
/** Times that are only a record, and that no decision depends on. */
const RECORDS = new Set(["lastTransitionTime", "abortedAt", "completedAt", "startedAt", "time"]);
/** Under these, the Progressing condition's clock stands still. */
const CLOCK_STOPPED = new Set([
  "NewReplicaSetAvailable",
  "RolloutPaused",
  "RolloutWaiting",
  "RolloutAborted",
  "ProgressDeadlineExceeded",
]);

interface Status {
  readonly conditions?: readonly { type: string; status: string; reason?: string; lastUpdateTime?: string }[];
  readonly metricResults?: readonly { measurements?: readonly unknown[] }[];
}

function essenceOfStatus(object: KubeObject, status: Status): object {
  const conditions = status.conditions?.map(({ type, status, reason = "", lastUpdateTime }) => {
    const ticking = type === "Progressing" && !CLOCK_STOPPED.has(reason);
    return ticking ? { status, reason, lastUpdateTime } : `${type} ${status} ${reason}`;
  });
  const counts = object.kind === "AnalysisRun" &&
    endlessness(object) && { count: 0, successful: 0, consecutiveSuccess: 0 };
  const metricResults = status.metricResults?.map((result) => ({
    ...result,
    ...counts,
    measurements: result.measurements?.at(-1),
  }));
  const ordered = conditions?.toSorted((a, b) => (String(a) < String(b) ? -1 : 1));
  return { ...status, conditions: ordered, metricResults, observedGeneration: 0, workloadObservedGeneration: 0 };
}

function essenceOfMetadata(object: KubeObject): object {
  const { name, labels, annotations, creationTimestamp } = object.metadata;
  // A restart compares a pod's age with its own time. For the rest, the order of objects is the order of creation.
  const created = object.kind === "Pod" ? creationTimestamp : undefined;
  return [object.kind, name, labels, annotations, controllerOf(object)?.name, { created }];
}

/** Remembers what it has outlined, so one is made for each search. */
export class Keys {
  private readonly ids = new Map<string, number>();
  private readonly parts = new WeakMap<object, Outline>();
  private readonly objects = new WeakMap<KubeObject, Outline>();

  private idOf(text: string): number {
    return this.ids.get(text) ?? this.ids.set(text, this.ids.size).size - 1;
  }

  private outline(value: unknown): Outline {
    const timesMs: number[] = [];
    const json = JSON.stringify(value ?? null).replace(TIME, (_, name: string, time: string) => {
      if (!RECORDS.has(name)) timesMs.push(Date.parse(time));
      return name;
    });
    return { id: this.idOf(json), timesMs };
  }

  /** Specs and statuses are shared between the versions of an object. */
  private shared(part: unknown, essenceOf: (part: object) => unknown): Outline {
    if (typeof part !== "object" || part === null) return { id: -1, timesMs: [] };
    const outline = this.parts.get(part) ?? this.outline(essenceOf(part));
    this.parts.set(part, outline);
    return outline;
  }

  private ofObject(object: KubeObject, nowMs: number): string {
    let outline = this.objects.get(object);
    if (!outline) {
      const parts = [
        this.outline(essenceOfMetadata(object)),
        this.shared(field(object, "spec") ?? field(object, "data"), (spec) => spec),
        this.shared(field(object, "status"), (status) => essenceOfStatus(object, status)),
      ];
      const observed = String(field(object, "status", "observedGeneration")) === String(object.metadata.generation);
      const id = this.idOf(`${parts.map((part) => part.id)} ${observed}`);
      outline = { id, timesMs: parts.flatMap(({ timesMs }) => timesMs) };
      this.objects.set(object, outline);
    }
    let key = `${outline.id}`;
    for (const ms of outline.timesMs) key += `@${ms - nowMs}`;
    return key;
  }

  /** Only where the cache differs from the cluster. */
  private ofCache(cache: Cache, cluster: Cluster): string {
    let key = "";
    for (const [address, { object, deleted }] of cache) {
      const truth = cluster.objects.get(address);
      if (deleted ? truth === undefined : truth === object) continue;
      key += `~${deleted ? this.idOf(address) : this.ofObject(object, cluster.nowMs)}`;
      if (truth && runsPods(truth)) key += `:${seenAvailable(cache, cluster, truth)}`;
    }
    return key;
  }

  private ofCluster(cluster: Cluster): string {
    const { nowMs, environment } = cluster;
    let key = `${this.shared(environment.metrics, (metrics) => [...(metrics as Map<string, object>)]).id}`;
    key += `${this.shared(environment.readyCaps, (caps) => [...(caps as Map<string, number>)]).id}`;
    for (const object of cluster.objects.values()) {
      key += ` ${this.ofObject(object, nowMs)}`;
      if (!runsPods(object)) continue;
      const { cohorts, available, dueMs } = groupOf(cluster, object);
      const ready = cohorts.reduce((sum, { count, readySinceMs }) => sum + (readySinceMs === undefined ? 0 : count), 0);
      key += `:${ready}:${available}${dueMs < Infinity ? `@${dueMs - nowMs}` : ""}`;
    }
    return key + (environment.statusHeldUntilMs > nowMs ? "!" : "");
  }

  private ofController({ controller, cluster, faults, armed }: World): string {
    const { cache, pass, queue, subjects, inbox, restartsMs } = controller;
    const { nowMs } = cluster;
    let key = `${restartsMs === undefined ? "" : "down"}${this.ofCache(cache, cluster)}`;
    if (pass) key += `|${this.idOf(pass.address)}:${pass.outcomes.length}${this.ofCache(pass.cache, cluster)}`;
    for (const address of queue) key += `>${this.idOf(address)}`;
    for (const { atMs } of inbox) key += atMs > nowMs ? "i" : "I";
    for (const [address, { timerMs, idleWakes, refusals, measurements }] of subjects) {
      if (timerMs === Infinity && measurements.length === 0) continue;
      const measured = measurements.map((result) => ({ ...result, id: "" }));
      key += `+${this.idOf(address + JSON.stringify([idleWakes, refusals, measured]))}@${timerMs - nowMs}`;
    }
    const pending = () => [
      [...faults.lags.keys()],
      faults.failures,
      faults.refusals,
      faults.inFlight.map(({ action }) => action.type),
    ];
    return `${key}|${this.shared(faults, pending).id}|${armed.length > 0 ? this.outline(armed).id : ""}`;
  }

  /** The invariants' memory, as far as a verdict can still depend on it. Cycles are found on the graph instead. */
  private ofHistory({ history, cluster: { nowMs } }: World, view: View): string {
    const { attempt, stables, veterans, drainedMs } = history;
    const { approved, fullyPromoted, warmReturn, replicasPeak, trials, stepSinceMs } = attempt;
    const delayMs =
      1000 * Math.max(delaySeconds(view, "scaleDownDelaySeconds"), delaySeconds(view, "abortScaleDownDelaySeconds"));
    const timed = stepsOf(view)[view.step ?? 0]?.pause?.duration !== undefined && !view.aborted;
    let text = `${approved}${fullyPromoted}${warmReturn}${replicasPeak > view.replicas}${timed && nowMs - stepSinceMs}`;
    for (const { name, result, lost } of trials) text += name + result + lost;
    for (const { name, size } of view.revisions) {
      const sinceMs = drainedMs.get(name);
      const drained = sinceMs === undefined ? "" : Math.min(delayMs, nowMs - sinceMs);
      text += ` ${size > 0 && stables.includes(name)}${veterans.includes(name)}${drained}`;
    }
    return `${this.idOf(text)}`;
  }

  of(world: World, view: View): string {
    // Joining makes one flat string, which takes less memory than the pieces that `+` would keep.
    return [this.ofCluster(world.cluster), this.ofController(world), this.ofHistory(world, view)].join("/");
  }
}

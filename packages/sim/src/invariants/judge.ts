import type {
  Action,
  ApiResponse,
  CacheEntry,
  ClusterSnapshot,
  Explanation,
  KubeObject,
  ReplicaSet,
  WriteAction,
} from "@rollstate/core";
import { isWrite, outcomeOf, reconcileSubject } from "@rollstate/core";
import { controllerOf, failureIn } from "@rollstate/core/internal";
import { addressOf, addressOfObject, type Cluster, versionOf } from "../cluster/cluster.ts";
import { groupOf, runsPods } from "../cluster/pods.ts";
import type { Cache } from "../controller/controller.ts";
import { injectedAnswer, isRefused } from "../controller/faults.ts";
import { consult } from "../controller/survey.ts";
import { text } from "../view/fields.ts";
import { lookAtEach, type View } from "../view/view.ts";
import { historyOf, manifestsIn, type Player, playerBehind, remember, sessionsOf } from "../world/players.ts";
import { memoryOf, presentView, presentViews, type Session } from "../world/world.ts";
import { judgeIdle } from "./as-specified/idle.ts";
import { ask } from "./ask.ts";
import { builtInInvariants } from "./built-in.ts";
import { earlierStrategies, underStrategy } from "./handover.ts";
import { type History, rememberNews, rememberOutside, rememberWrite } from "./history.ts";
import type { BuiltInInvariant, WriteEvidence } from "./invariant.ts";
import { saysInvalid } from "./terms.ts";

export interface Decision {
  readonly subject: KubeObject;
  readonly action: WriteAction;
  /** What the controller knew when it decided. */
  readonly cache: Cache;
  /** Set for the late copy of a create, which no precondition can stop. */
  readonly comesBack?: boolean;
}

/** An object as it would be without the outside changes that the cache lacks: the later of that and our own write. */
function seenEntry(cache: Cache, { written }: History, address: string): CacheEntry | undefined {
  const [cached, own] = [cache.get(address), written.get(address)];
  if (!own) return cached;
  // An object that a list did not have, although it was written before that, was gone by then.
  const known = cached ? [cached] : [...cache.values()];
  return known.every(({ object }) => versionOf(own.object) > versionOf(object)) ? own : cached;
}

/** The available pods that the cache shows, less those which requests have taken away since. */
export function seenAvailable(cache: Cache, cluster: Cluster, workload: ReplicaSet): number {
  const cached = cache.get(addressOfObject(workload))?.object as ReplicaSet | undefined;
  if (!cached || cached.metadata.uid !== workload.metadata.uid) return 0;
  let available = cached.status?.availableReplicas ?? 0;
  for (const { shownAt = Infinity, sizeLeft, generation = 0, evictedPod } of groupOf(cluster, workload).removals) {
    // Another writer's scale-down that the watch has yet to show is as unknowable as a pod that dies.
    if (generation > (workload.metadata.generation ?? 0)) continue;
    if (shownAt > versionOf(cached)) available = Math.max(0, Math.min(available, sizeLeft) - (evictedPod ? 1 : 0));
  }
  return available;
}

function seenView(session: Session, cache: Cache, history: History, cluster: Cluster): View {
  const { setup, world, player = 0 } = session;
  const objects = [...new Set([...cache.keys(), ...history.written.keys()])].flatMap((address) => {
    const entry = seenEntry(cache, history, address);
    return entry && !entry.deleted ? [entry.object] : [];
  });
  const present = presentViews(session);
  return lookAtEach(
    manifestsIn(world),
    objects,
    setup.routers,
    (workload) => seenAvailable(cache, cluster, workload),
    (index) => memoryOf(index === player ? history : (world.players[index] as Player).history, present[index]),
  )[player] as View;
}

/** After a change that is an outside one to every Rollout, or to all but its `author`. */
export function rememberOthers(session: Session, before: readonly View[], author?: number): void {
  const { world } = session;
  const after = presentViews(session);
  world.players = world.players.map((player, index) => {
    const [was, is] = [before[index], after[index]];
    if (index === author || !was || !is) return player;
    return { ...player, history: rememberOutside(player.history, was, is, world.cluster.nowMs) };
  });
}

function underEarlierStrategies(write: WriteEvidence): WriteEvidence[] {
  const { before, after } = write;
  return (saysInvalid(after) ? earlierStrategies(after) : []).map((strategy) => ({
    ...write,
    before: underStrategy(before, strategy),
    after: underStrategy(after, strategy),
  }));
}

/**
 * Checks safety across the write that has just been stored. To the built-in invariants, one that `comesBack` is an
 * outside change. A user's own are told of every write.
 */
export function judgeWrite(
  session: Session,
  decision: Decision,
  before: { cluster: Cluster; views: readonly View[] },
): void {
  const { world, setup, player = 0 } = session;
  const { cluster } = world;
  const history = historyOf(session);
  const { subject, action, cache, comesBack } = decision;
  const { nowMs } = cluster;
  const after = presentView(session);
  const tracked = world.controller.subjects.get(addressOfObject(subject));
  const truth: WriteEvidence = {
    before: before.views[player] as View,
    after,
    action,
    subject,
    nowMs,
    history,
    manifests: setup.manifests,
    measurements: tracked?.measurements ?? [],
    replies: tracked?.calls.arrived ?? [],
    isBeingRefused: (type, name) =>
      [...world.controller.subjects.values()].some(({ refusals }) =>
        refusals.some((each) => each.type === type && each.target.name === name),
      ),
    contested: tracked?.recentWrites.filter(({ undoings }) => undoings >= 3) ?? [],
    asDecided(object) {
      const known = cache.get(addressOfObject(object))?.object;
      return known && known.metadata.uid === object.metadata.uid ? (known as typeof object) : object;
    },
  };
  if (comesBack || before.views.length > 1) rememberOthers(session, before.views, comesBack ? undefined : player);
  if (!comesBack) remember(session, rememberWrite(truth, cluster.changes.at(-1) as CacheEntry));
  // The answer to a write may show what a watch that lags has yet to.
  const address = addressOf(action.target);
  const [known, actual] = [seenEntry(cache, history, address)?.object, before.cluster.objects.get(address)];
  if (world.faults.lags.size > 0 && known && actual && versionOf(known) !== versionOf(actual))
    remember(session, rememberNews(historyOf(session)));
  let seen: WriteEvidence | undefined;
  for (const invariant of setup.invariants) {
    if (comesBack && builtInInvariants.some(({ id }) => id === invariant.id)) continue;
    const breach = ask(invariant, () => invariant.afterWrite?.(truth));
    if (!breach) continue;
    seen ??= {
      ...truth,
      before: seenView(session, cache, history, before.cluster),
      after: seenView(session, cache, historyOf(session), cluster),
    };
    const readings = [seen, ...[truth, seen].flatMap(underEarlierStrategies)];
    if (readings.every((reading) => ask(invariant, () => invariant.afterWrite?.(reading))))
      session.violate(invariant.id, breach);
  }
}

/** What a write's preconditions can depend on. A workload's status changes under it without harm. */
function identity(object: KubeObject | undefined): string {
  const { uid, generation, resourceVersion, annotations } = object?.metadata ?? {};

  // An adoption tests the version, as nothing else shows that another owner came first.
  const isOwned = object?.kind === "ReplicaSet" && runsPods(object) && controllerOf(object) !== undefined;
  return isOwned ? `${uid} ${generation} ${JSON.stringify(annotations)}` : `${resourceVersion}`;
}

export function judgeRejection(session: Session, { subject, action, cache }: Decision, response: ApiResponse): void {
  const { cluster } = session.world;
  const history = historyOf(session);
  const address = addressOf(action.target);
  const seen = seenEntry(cache, history, address);
  const holder = cluster.objects.get(address);
  const owner = holder && controllerOf(holder);
  // A pass over a Rollout that has just been deleted may leave an object, which its successor has no way to look for.
  const isNamesakes = "object" in action && owner?.name === subject.metadata.name && owner.uid !== subject.metadata.uid;
  const context = {
    action,
    message: text(response.body, "message") ?? "",
    overtaken: isNamesakes || identity(seen?.deleted ? undefined : seen?.object) !== identity(holder),
    refused: outcomeOf(action, response).kind === "refused",
  };
  for (const invariant of session.setup.invariants) {
    const breach = ask(invariant, () => invariant.afterRejection?.(context));
    if (breach) session.violate(invariant.id, breach);
  }
}

function judgeRestOfOne(session: Session): void {
  const { world, setup, player = 0 } = session;
  const { cluster, controller, faults } = world;
  const view = presentView(session);
  if (world.halted) return;
  const { reconciler } = setup;
  const explain = (snapshot: ClusterSnapshot): Explanation => reconciler.explain(snapshot, view.rollout);
  const explanation = !view.deleted && consult(session, view.rollout, explain, ({ failure }) => failure)?.answer;
  const actions = [...controller.subjects.keys()].flatMap((address): readonly Action[] => {
    const subject = cluster.objects.get(address);
    if (!subject || playerBehind(world, subject) !== player) return [];
    return (
      consult(session, subject, (snapshot) => reconcileSubject(reconciler, snapshot, subject), failureIn)?.answer ?? []
    );
  });
  if (world.halted) return;
  const refused = actions.filter(isWrite).filter((action) => isRefused(faults, cluster, action));
  const answerTo = (write: WriteAction): string => JSON.stringify(injectedAnswer(faults, cluster, write, undefined));
  const evidence = { view, nowMs: cluster.nowMs, actions, refused, answerTo, history: historyOf(session) };
  const context = explanation && { ...evidence, explanation };
  for (const invariant of setup.invariants as readonly BuiltInInvariant[]) {
    const breach = ask(invariant, () =>
      context ? invariant.atRest?.(context) : refused.length === 0 && invariant.afterDeletion?.(view),
    );
    if (breach) session.violate(invariant.id, breach);
  }
}

/** Checks liveness for each Rollout, in a world where nothing is due. */
export function judgeRest(session: Session): void {
  for (const each of sessionsOf(session)) judgeRestOfOne(each);
  judgeIdle(session, Infinity);
}

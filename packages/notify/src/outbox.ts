import type { ClusterSnapshot, KubeObject, WriteAction } from "@rollstate/core";
import { ANNOTATIONS, isKind, KINDS, parseJson, sameJson } from "@rollstate/core/internal";
import { isLongAtRest, isOnState, lettersOnEvents, type Sight, verdictsOnState } from "./due.ts";
import { NOTIFIED, triggerFor } from "./names.ts";
import {
  formatNotified,
  type Letter,
  type Notified,
  readNotified,
  readUnsent,
  recordKeyOf,
  trimNotified,
  type Unsent,
} from "./record.ts";
import type { Route } from "./subscriptions.ts";
import { standingAt, type Variables, variablesOf, withInts } from "./variables.ts";
import { wasWritten, witnessOf } from "./witness.ts";

/** A letter that is ready to be rendered. */
export interface Message {
  readonly letter: Letter;
  readonly route: Route;
  /** The same for all that go to one recipient, which are sent in order. */
  readonly destination: string;
  variables(): Readonly<Record<keyof Variables, unknown>>;
}

export interface LookOptions {
  /** The controller has just started, and finds the object as it was left. */
  readonly isStart?: boolean;
  /** Some configuration is broken or unread, so a route that is missing may come back. */
  readonly isUncertain?: boolean;
}

export const LETTER_AGE_MAX_MS = 24 * 3_600_000;
/** Some 200 letters. All of an object's annotations may take 256 KiB. */
const LETTERS_LENGTH_MAX = 32 * 1024;

/** A pass's snapshot need not hold its subject. */
function objectsIn({ snapshot, object }: Sight): ClusterSnapshot {
  return { ...snapshot, objects: [object, ...snapshot.objects] };
}

/**
 * What has yet to be sent about one object. It does no I/O: its owner stores `unsaved()` before each write of a pass and
 * after each change, and then a new Outbox over the object carries on where this one stopped.
 */
export class Outbox {
  private letters: Letter[];
  private ahead: Unsent["ahead"];
  private sight: Sight | undefined;
  private routes = new Map<string, Route>();
  /** The cluster as it was when a letter fell due. After a restart, a letter is rendered from the present. */
  private readonly seen = new WeakMap<Letter, Variables>();
  /** Of Argo's record, until the object shows them. Undefined removes a key. */
  private readonly changes = new Map<string, number | undefined>();
  /** Keys of Argo's record whose conditions hold now. */
  private holding = new Set<string>();
  /** Those of them that could not be sent, and are not tried again until something changes. */
  private readonly abandoned = new Set<string>();
  private isKnown: boolean;

  constructor(
    object: KubeObject,
    private readonly onLost: (letter: Letter, why: string) => void,
  ) {
    const unsent = readUnsent(object);
    this.isKnown = unsent !== undefined;
    this.letters = [...(unsent?.letters ?? [])];
    this.ahead = unsent?.ahead;
  }

  /** At the start of each pass. */
  look(sight: Sight, { isStart = false, isUncertain = false }: LookOptions = {}): void {
    if (sight.routes !== this.sight?.routes) {
      this.routes = new Map(sight.routes.map((route) => [route.key, route]));
      this.abandoned.clear();
    }
    this.sight = sight;
    if (this.ahead) this.written(wasWritten(objectsIn(sight), this.ahead.witness));
    for (const letter of [...this.letters]) {
      if (letter.at * 1000 < sight.snapshot.nowMs - LETTER_AGE_MAX_MS) this.lose(letter, "it is more than a day old");
      else if (!isUncertain && !this.routeOf(letter)) this.lose(letter, "its subscription is gone");
    }
    if (this.watchesState) this.followState(sight, isStart && !this.isKnown && isLongAtRest(sight));
    this.isKnown = true;
    this.bound();
  }

  /** Before a write of the pass. `object` is as the pass's earlier writes have left it. */
  announce(action: WriteAction, object: KubeObject): void {
    const sight = this.sight && { ...this.sight, object };
    const letters = sight ? lettersOnEvents(sight, action.events ?? []) : [];
    if (!sight || letters.length === 0) return;
    const variables = variablesOf(sight.snapshot, sight.object);
    for (const letter of letters) this.seen.set(letter, variables);
    this.ahead = { witness: witnessOf(objectsIn(sight), action), letters: this.within(letters) };
  }

  /** After that write, if it is certain whether it was made. Otherwise the next look finds out. */
  written(wasMade: boolean): void {
    if (wasMade) this.letters.push(...(this.ahead?.letters ?? []));
    this.ahead = undefined;
    this.bound();
  }

  /** Whether nothing is due, and no condition on state has to be followed. */
  get isEmpty(): boolean {
    return this.letters.length === 0 && !this.ahead && !this.watchesState;
  }

  /** The oldest first. */
  messages(): Message[] {
    return this.letters.flatMap((letter) => {
      const route = this.routeOf(letter);
      if (!route || !this.sight) return [];
      const { snapshot, object } = this.sight;
      const variables = (): ReturnType<Message["variables"]> => {
        const seen = this.seen.get(letter) ?? variablesOf(snapshot, object);
        return letter.event ? standingAt(seen, letter) : { ...seen, rollout: withInts(seen.rollout) };
      };
      const destination = `${route.configuration.namespace}/${route.service}/${route.recipient}`;
      return { letter, route, destination, variables };
    });
  }

  sent(letter: Letter, nowMs: number): void {
    this.remove(letter);
    if (!letter.event && !letter.isPast) this.changes.set(recordKeyOf(letter), Math.floor(nowMs / 1000));
  }

  /** It will not be sent. */
  abandon(letter: Letter): void {
    this.remove(letter);
    if (!letter.event && !letter.isPast) this.abandoned.add(recordKeyOf(letter));
  }

  /** The annotations that `object` lacks, with null for one to remove. Ask only while none are being stored. */
  unsaved(object: KubeObject): Record<string, string | null> | undefined {
    const stored = readNotified(object);
    for (const [key, at] of this.changes) if (stored.has(key) === (at !== undefined)) this.changes.delete(key);
    const notified = this.notifiedOn(object);
    trimNotified(notified, this.holding);
    for (const [key, at] of this.changes) if (at !== undefined && !notified.has(key)) this.changes.delete(key);

    const { letters, ahead } = this;
    const unsent: Unsent = { ...(letters.length > 0 && { letters }), ...(ahead && { ahead }) };
    // Left empty, it says that no state of this object is old history.
    const wanted = unsent.letters || ahead || this.watchesState ? unsent : undefined;
    const text = object.metadata.annotations?.[ANNOTATIONS.outbox];
    const isSaved = wanted ? sameJson(wanted, parseJson(text ?? "")) : text === undefined;
    if (isSaved && this.changes.size === 0) return undefined;
    return {
      ...(!isSaved && { [ANNOTATIONS.outbox]: wanted ? JSON.stringify(wanted) : null }),
      ...(this.changes.size > 0 && { [NOTIFIED]: formatNotified(notified) }),
    };
  }

  private routeOf({ route: key, event }: Letter): Route | undefined {
    const route = this.routes.get(key);
    return event && triggerFor(event.reason) !== route?.trigger ? undefined : route;
  }

  private get watchesState(): boolean {
    const { sight } = this;
    return sight?.routes.some((route) => isOnState(sight.object, route)) ?? false;
  }

  private notifiedOn(object: KubeObject): Notified {
    const notified = readNotified(object);
    for (const [key, at] of this.changes) {
      if (at === undefined) notified.delete(key);
      else notified.set(key, at);
    }
    return notified;
  }

  /** A condition that holds is sent once, and again after it has stopped holding or for a new value of `oncePer`. */
  private followState(sight: Sight, isOldHistory: boolean): void {
    const notified = this.notifiedOn(sight.object);
    const at = Math.floor(sight.snapshot.nowMs / 1000);
    const waiting = new Map<string, Letter>();
    for (const letter of this.letters.filter(({ event, isPast }) => !event && !isPast)) {
      // Argo has sent it, in a spell of its own.
      if (notified.has(recordKeyOf(letter))) this.remove(letter);
      else waiting.set(recordKeyOf(letter), letter);
    }
    this.holding = new Set();
    for (const { route, holds, oncePer } of verdictsOnState(sight)) {
      const letter: Letter = { route: route.key, at, ...(oncePer && { oncePer }) };
      const key = recordKeyOf(letter);
      // A pass that failed may lack the runs or the workload, and a condition on them would seem to end and begin again.
      if (!holds && sight.snapshot.feedback.failure) {
        this.holding.add(key);
        continue;
      }
      if (!holds) {
        if (notified.has(key)) this.changes.set(key, undefined);
        const unsent = waiting.get(key);
        if (unsent) unsent.isPast = true;
        continue;
      }
      this.holding.add(key);
      if (notified.has(key) || waiting.has(key) || this.abandoned.has(key)) continue;
      if (isOldHistory) this.changes.set(key, at);
      else {
        this.seen.set(letter, variablesOf(sight.snapshot, sight.object));
        this.letters.push(letter);
      }
    }
    for (const key of this.abandoned) if (!this.holding.has(key)) this.abandoned.delete(key);
  }

  private bound(): void {
    this.letters = this.within(this.letters);
  }

  /** The route with the most letters loses its oldest, so that a channel which is down costs no other a message. */
  private within(letters: readonly Letter[]): Letter[] {
    let excess = JSON.stringify(letters).length - LETTERS_LENGTH_MAX;
    if (excess <= 0) return [...letters];
    const later = new Map<string, number>();
    const ranked = letters.toReversed().map((letter) => {
      later.set(letter.route, (later.get(letter.route) ?? 0) + 1);
      return { letter, rank: later.get(letter.route) ?? 0 };
    });
    const kept = new Set(letters);
    for (const { letter } of ranked.sort((a, b) => b.rank - a.rank)) {
      if (excess <= 0) break;
      excess -= JSON.stringify(letter).length + 1;
      kept.delete(letter);
      this.lose(letter, "too many messages are waiting");
    }
    return [...kept];
  }

  private remove(letter: Letter): void {
    this.letters = this.letters.filter((other) => other !== letter);
  }

  private lose(letter: Letter, why: string): void {
    this.abandon(letter);
    this.onLost(letter, why);
  }
}

/** Whether it is of a kind that notifications are sent about. */
export function isNotifiable(object: KubeObject): boolean {
  return [KINDS.rollout, KINDS.experiment, KINDS.analysisRun].some((kind) => isKind(object, kind));
}

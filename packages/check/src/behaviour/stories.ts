// The fixed set of stories. Each branches off the plain update where it first differs, so nothing is simulated twice.

import type { ScenarioEvent, View } from "@rollstate/sim";
import { approvalFor, type Branch, nextImage, type Step, type Trail } from "@rollstate/sim/internal";
import type { PolicyCounterexample } from "../findings/finding.ts";
import { counted } from "../text.ts";
import { beginning, closingsOf } from "./holds.ts";
import type { Trial } from "./job.ts";
import { hasPlayedOut, newestImage } from "./moment.ts";
import { followStory } from "./over-time.ts";
import type { Tally } from "./tally.ts";
import { momentAtRest, observe, startWatch, type Watch } from "./watch.ts";

/** A story, as far as it has been told. */
interface Position {
  readonly title: string;
  readonly branch: Branch;
  readonly watch: Watch;
  /** Kept only for policies over time. */
  readonly trail?: Trail;
  /** What its scenario starts with: the events that wait for their trigger, then the deploy. */
  readonly opening: readonly ScenarioEvent[];
  /** What people did each time it came to rest. */
  readonly approvals: readonly ScenarioEvent[];
  /** Of its trace. */
  readonly length: number;
}

export interface Telling {
  readonly trial: Trial;
  readonly tally: Tally;
  readonly podStartup: string;
  /** Disturb the update after every write, and not only at every step. */
  readonly everyWrite: boolean;
}

const MOVES_MAX = 200_000;

function told({ trial, podStartup }: Telling, position: Position): Omit<PolicyCounterexample, "message"> {
  const { title, opening, approvals, length } = position;
  return {
    entryCount: length,
    story: `${title}, with ${counted(trial.replicas, "replica")}`,
    scenario: { podStartup, settle: "rest", events: [opening, ...approvals], manifests: trial.manifests },
  };
}

function record(telling: Telling, position: Position, moment = momentAtRest(position.watch)): void {
  telling.tally.add(moment, position.length, () => told(telling, position));
}

function trailed(telling: Telling, position: Position, step: Omit<Step, "hindered">): Position {
  const { tally } = telling;
  if (!tally.looksAhead) return position;
  const trail = followStory(tally, position.watch, position.trail, step, () => told(telling, position));
  return { ...position, trail };
}

function moveTo(telling: Telling, from: Position, branch: Branch): Position {
  const stillMs = branch.atMs - from.branch.atMs;
  const waited = trailed(telling, from, { view: from.branch.view, clock: { atMs: from.branch.atMs, stillMs } });
  let position = { ...waited, branch };
  for (const sighting of branch.sightings) {
    const { watch, moment } = observe(position.watch, sighting);
    const { view, happening, atMs } = sighting;
    position = { ...position, watch, length: position.length + 1 };
    position = trailed(telling, position, { view, happening, clock: { atMs, stillMs: 0 } });
    record(telling, position, moment);
  }
  return position;
}

/** Each position up to the end of the story. People approve whenever nothing else can happen. */
function* follow(telling: Telling, start: Position): Generator<Position> {
  let position = start;
  for (let moves = 0; moves < MOVES_MAX; moves++) {
    const { branch, approvals } = position;
    const next = branch.advance();
    if (next) position = moveTo(telling, position, next);
    else {
      record(telling, position);
      const approval = approvalFor(branch.view);
      const clock = { atMs: branch.atMs, stillMs: Infinity };
      position = trailed(telling, position, { view: branch.view, clock, isEnd: !approval });
      if (!approval) return;
      position = moveTo(telling, { ...position, approvals: [...approvals, approval] }, branch.play(approval));
    }
    yield position;
  }
  throw new Error(`the story "${start.title}" has not ended after ${MOVES_MAX} moves`);
}

function finish(telling: Telling, start: Position, isOver: (view: View) => boolean = () => false): void {
  // The controller may yet act on what it saw before, in the pass that it had begun.
  for (const { branch, watch } of follow(telling, start))
    if (watch.atMs > start.watch.atMs && isOver(branch.view)) return;
}

type Trigger = Pick<ScenarioEvent, "atStep" | "afterWrites">;

/** Plays the events now. Their scenario holds them back until the same point, by `trigger`. */
function disturb(telling: Telling, from: Position, title: string, trigger: Trigger, events: ScenarioEvent[]): Position {
  const opening = [...events.map((event) => ({ ...event, ...trigger })), ...from.opening];
  const watch = { ...from.watch, plain: false };
  return moveTo(telling, { ...from, title, opening, watch }, from.branch.play(...events));
}

function interrupt(telling: Telling, from: Position, image: string, trigger: Trigger, when: string): void {
  const isOver = (view: View): boolean => !telling.tally.looksAhead && hasPlayedOut(view, image);
  finish(telling, disturb(telling, from, `an abort ${when}`, trigger, [{ abort: true }]), isOver);
  finish(telling, disturb(telling, from, `a newer revision ${when}`, trigger, [{ deploy: nextImage(image) }]), isOver);
}

function stepName({ stepCount }: View, stage: number): string {
  if (stepCount === 0) return stage === 0 ? "when the first new pod is ready" : "just after the switch";
  return stage < stepCount ? `at step ${stage}` : "after the last step";
}

/** Gives the end of the plain update. */
function tellUpdate(telling: Telling, start: Position, image: string): View {
  let [stage, writes, end] = [-1, 0, start.branch.view];
  let last: { position: Position; trigger: Trigger; when: string } | undefined;
  for (const position of follow(telling, start)) {
    const { branch } = position;
    end = branch.view;
    const happenings = branch.sightings.map(({ happening }) => happening);
    const write = happenings.find((happening) => happening.type === "write");
    writes += Number(write !== undefined);
    // A trigger fires after a write or a person's act, and never on the clock alone.
    if (branch.stage > stage && (write || happenings.some(({ type }) => type === "event"))) {
      stage = branch.stage;
      last = { position, trigger: { atStep: stage }, when: stepName(branch.view, stage) };
      interrupt(telling, position, image, last.trigger, last.when);
    } else if (telling.everyWrite && write?.subject.kind === "Rollout") {
      interrupt(telling, position, image, { afterWrites: writes }, `after ${counted(writes, "write")}`);
    }
  }
  if (!last) return end;
  const events: ScenarioEvent[] = [{ ready: { image, max: 0 } }, { abort: true }];
  finish(
    telling,
    disturb(telling, last.position, `the new pods fail ${last.when}, and it is aborted`, last.trigger, events),
  );
  return end;
}

/** Approvals that come at once, before a background analysis has had the time to fail. */
function hastyApprovals({ rollout }: View): ScenarioEvent[] {
  const { steps = [], analysis } = rollout.spec.strategy.canary ?? {};
  return steps.flatMap(({ pause }, atStep) =>
    analysis && pause && pause.duration === undefined ? { promote: true, atStep } : [],
  );
}

type Opener = (title: string, events: readonly ScenarioEvent[], watch: Partial<Watch>) => Position;

interface Outline {
  /** Where it first came to each stage. */
  readonly reached: ReadonlyMap<number, Position>;
  readonly startMs: number;
  readonly end: Position;
}

function outlineOf(telling: Telling, start: Position): Outline {
  const reached = new Map<number, Position>();
  let end = start;
  for (end of follow(telling, start))
    if (end.branch.stage >= 0 && !reached.has(end.branch.stage)) reached.set(end.branch.stage, end);
  return { reached, startMs: start.branch.atMs, end };
}

const waitFor = (ms: number): ScenarioEvent => ({ wait: `${Math.ceil(ms / 1000)}s` });

/**
 * A held update keeps its traffic and starts no analysis, so a bad revision may last far longer than its steps say.
 * A good one has no analysis to cut its wait short, and may not fit in its window at all.
 */
function tellHolds(telling: Telling, open: Opener): void {
  const { holds, failures } = telling.trial;
  if (holds.length === 0) return;
  const good = outlineOf(telling, open("a plain update", [], {}));
  const bad = outlineOf(telling, open("a bad revision", failures, { bad: true, plain: false }));
  const epochMs = Date.parse(good.end.branch.view.rollout.metadata.creationTimestamp ?? "");
  const fromMs = epochMs + Math.max(good.end.watch.atMs, bad.end.watch.atMs);
  for (const hold of holds) {
    const closings = closingsOf(hold, fromMs);
    const closesMs = (closings[0]?.closesMs ?? fromMs) - epochMs;
    const atEachStep = (title: string, { reached, end }: Outline, events: readonly ScenarioEvent[]): void => {
      for (const [stage, { watch, branch }] of reached) {
        // It is deployed at the time that brings it to this step just as the window closes.
        const opening = [waitFor(closesMs - watch.atMs), beginning(hold, stage), ...events];
        const story = `${title}, when ${hold.title} ${stepName(branch.view, stage)}`;
        finish(telling, open(story, opening, { bad: end.watch.bad, plain: false }));
      }
    };
    atEachStep("a bad revision", bad, failures);
    if (closings.length > 0 && failures.length > 0) atEachStep("a good revision", good, []);
    const tooSoon = closings.find(({ opensMs, closesMs }) => closesMs - opensMs < good.end.watch.times.durationMs);
    if (!tooSoon) continue;
    const opening = [waitFor(tooSoon.opensMs - epochMs - good.startMs), beginning(hold)];
    finish(telling, open("a plain update that begins as its window opens", opening, {}));
  }
}

/** Gives the end of the plain update. */
export function tellStories(telling: Telling, root: Branch): View {
  const firstImage = newestImage(root.view) ?? "";
  const image = nextImage(firstImage);
  const open: Opener = (title, events, watch) => {
    const opening = [...events, { deploy: image }];
    const start = { ...startWatch(root.view, firstImage, telling.trial), ...watch };
    const position = { title, branch: root, watch: start, opening, approvals: [], length: 0 };
    return moveTo(telling, position, root.play(...opening));
  };
  const { failures } = telling.trial;
  // With no analysis to fail, a bad revision goes just as a good one does.
  const end = tellUpdate(telling, open("a plain update", [], { bad: failures.length === 0 }), image);
  finish(telling, open("pods that never start", [{ ready: { image, max: 0 } }], { plain: false }));
  tellHolds(telling, open);
  if (failures.length === 0) return end;
  const bad = { bad: true, plain: false };
  finish(telling, open("a bad revision", failures, bad));
  const hasty = hastyApprovals(root.view);
  if (hasty.length > 0) finish(telling, open("a bad revision that is approved at once", [...failures, ...hasty], bad));
  return end;
}

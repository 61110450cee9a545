// One pass of the controller, a write at a time, so that anything can happen between two writes.

import type { Action, ApiResponse, KubeObject, Outcome, WriteAction } from "@rollstate/core";
import {
  isSubject,
  isWrite,
  outcomeOf,
  recentWritesAfter,
  reconcileSubject,
  refusalsAfter,
  retryDelayMs,
  toRequest,
} from "@rollstate/core";
import { ANNOTATIONS, failureIn, isKubeObject, JOB_STEP, parseTime, refOf } from "@rollstate/core/internal";
import { execute } from "../cluster/api-server.ts";
import { addressOf } from "../cluster/cluster.ts";
import { followUp } from "../cluster/control-plane.ts";
import { sumOf, withEntry } from "../cluster/maps.ts";
import { measure } from "../cluster/metrics.ts";
import { rememberPass } from "../invariants/history.ts";
import { type Decision, judgeRejection, judgeWrite } from "../invariants/judge.ts";
import { judgeMoment } from "../temporal/judge.ts";
import { field, items, text } from "../view/fields.ts";
import { historyOf, remember, sessionBehind, spreadNews } from "../world/players.ts";
import { windowAfter } from "../world/polling.ts";
import { presentViews, type Session } from "../world/world.ts";
import { callsAfter, deliverReplies, haltUnscripted } from "./calls.ts";
import { learn, type Pass, type Tracked, UNTRACKED, wake, watch } from "./controller.ts";
import { injectedAnswer, LATE_COMMIT_MS } from "./faults.ts";
import { consult } from "./survey.ts";
import { undo } from "./undoing.ts";

function begin(given: Session, address: string): Pass | undefined {
  const { reconciler } = given.setup;
  const { controller } = given.world;
  const cached = controller.cache.get(address);
  if (!cached || cached.deleted || !isSubject(cached.object)) return undefined;
  const subject = cached.object;
  const session = sessionBehind(given, subject);
  if (subject.kind === "Rollout") remember(session, rememberPass(historyOf(session)));
  const asked = consult(
    session,
    subject,
    (snapshot) => [...reconcileSubject(reconciler, snapshot, subject)],
    failureIn,
  );
  if (!asked) return undefined;
  const replies = (controller.subjects.get(address) ?? UNTRACKED).calls.arrived;
  return {
    address,
    subject,
    topics: asked.topics,
    actions: asked.answer,
    outcomes: [],
    replies,
    cache: controller.cache,
  };
}

const readyPods = (session: Session): number => sumOf(presentViews(session), ({ ready }) => ready);

/**
 * A write that timed out has been sent again since, and judged. Its late copy must fail its precondition or do no harm.
 * But a create has none, so a run or a router's object that has since been deleted comes back as if a stranger had made it.
 */
export function commitLate(given: Session, { subject, action, cache }: Decision): void {
  const comesBack =
    action.type === "CreateAnalysisRun" ||
    action.type === "CreateExperiment" ||
    ("verb" in action && action.verb === "create");
  const { status } = commit(given, { subject, action, cache, comesBack });
  // The controller has to put right what it did not expect to be stored.
  if (status < 300) spreadNews(given.world);
}

/** Sends a write to the API server, and has the invariants judge it by the `cache` that it was decided on. */
function commit(given: Session, decision: Decision): ApiResponse {
  const { subject, action } = decision;
  const session = sessionBehind(given, subject, action);
  const { cluster } = session.world;
  const before = { cluster: { ...cluster }, views: presentViews(session) };
  const response = undo(session.world, action) ?? execute(cluster, toRequest(action), "rollstate");
  const outcome = outcomeOf(action, response);
  const happening = { type: "write", subject: refOf(subject), action, outcome } as const;
  session.report(happening);
  if (cluster.version !== before.cluster.version) {
    judgeWrite(session, decision, before);
    judgeMoment(session, happening);
    const ready = readyPods(session);
    followUp(cluster);
    judgeMoment(session);
    if (readyPods(session) > ready) spreadNews(session.world);
  }
  return response;
}

function send(session: Session, { subject, cache }: Pass, action: WriteAction): ApiResponse {
  const { world } = session;
  const [fault, ...failures] = world.faults.failures;
  if (fault) world.faults = { ...world.faults, failures };
  const report = (outcome: Outcome): void =>
    session.report({ type: "write", subject: refOf(subject), action, outcome });
  const injected = injectedAnswer(world.faults, world.cluster, action, fault);
  if (injected) {
    report(outcomeOf(action, injected));
    return injected;
  }
  if (fault === "lost-reply") commit(session, { subject, action, cache });
  if (fault === "late-commit") {
    const late = { atMs: world.cluster.nowMs + LATE_COMMIT_MS, subject, action, cache };
    world.faults = { ...world.faults, inFlight: [...world.faults.inFlight, late] };
  }
  // A write whose outcome is unknown is sent again until it is answered.
  if (fault) report(outcomeOf(action, undefined));
  const response = commit(session, { subject, action, cache });
  if (response.status >= 300 && !fault) judgeRejection(session, { subject, action, cache }, response);
  return response;
}

function write(session: Session, pass: Pass, action: WriteAction): Outcome {
  const { world } = session;
  const { cluster, controller } = world;
  const runsStep = action.type === "CreateJob" && action.object.metadata.annotations?.[ANNOTATIONS.stepId];
  if (runsStep && !cluster.environment.answers.has(JOB_STEP)) haltUnscripted(session, JOB_STEP);
  const response = send(session, pass, action);
  const outcome = outcomeOf(action, response);
  const applied = outcome.kind === "applied";
  const address = addressOf(action.target);
  const known = controller.cache.get(address)?.object;
  const object = applied ? isKubeObject(response.body) && response.body : cluster.objects.get(address);
  if (object) learn(controller, { object, deleted: false });
  else if (known) learn(controller, { object: known, deleted: true });
  watch(world);
  if (!applied) spreadNews(world);
  for (const event of (applied && action.events) || [])
    session.report({ type: "record", subject: refOf(pass.subject), event });
  return outcome;
}

function measurementsTaken(run: KubeObject, metric: string): number {
  const result = items(run, "status", "metricResults").find((each) => text(each, "name") === metric);
  return Number(field(result, "count") ?? 0) + Number(field(result, "error") ?? 0);
}

/** Starts the calls and measurements and sets the timer that the pass got as far as. Providers answer at once. */
function finish(session: Session, { address, subject, topics, actions, outcomes, replies }: Pass): void {
  const { world } = session;
  const { cluster, controller, faults } = world;
  const tracked = controller.subjects.get(address) ?? UNTRACKED;
  const failed = (outcomes.at(-1)?.kind ?? "applied") !== "applied";
  const reached = failed
    ? actions.slice(0, actions.indexOf(actions.filter(isWrite)[outcomes.length - 1] as Action))
    : actions;
  let measurements = failed ? tracked.measurements : UNTRACKED.measurements;
  for (const action of reached) {
    if (action.type !== "Measure" || measurements.some(({ id }) => id === action.id)) continue;
    measurements = [...measurements, measure(cluster.environment, action, measurementsTaken(subject, action.metric))];
    wake(controller, address);
  }
  const asked = reached.filter((action) => action.type === "Call");
  const calls = callsAfter(
    sessionBehind(session, subject),
    subject,
    tracked.calls,
    asked,
    failed ? undefined : replies,
  );
  const wantedMs = parseTime(actions.findLast((action) => action.type === "WakeAt")?.at) ?? Infinity;
  const failures = failed ? tracked.failures + 1 : 0;
  const lateMs = cluster.nowMs < faults.lateTimers.untilMs ? faults.lateTimers.byMs : 0;
  const timerMs = lateMs + (failed ? cluster.nowMs + retryDelayMs(failures) : wantedMs);
  const refusals = failed || tracked.refusals.length > 0 ? refusalsAfter(tracked.refusals, actions, outcomes) : [];
  const recentWrites = recentWritesAfter(tracked.recentWrites, actions, outcomes, cluster.nowMs);
  const polling = failed && wantedMs !== tracked.wantedMs;
  const next: Tracked = {
    ...tracked,
    topics,
    timerMs,
    wantedMs,
    failures,
    refusals,
    recentWrites,
    measurements,
    calls,
    polling,
    // Its earlier timers were retries, and say nothing of the one that it sets now.
    idleWakes: tracked.failures > 0 && !failed ? 0 : tracked.idleWakes,
    window: windowAfter(subject, tracked, cluster.nowMs),
  };
  controller.subjects = withEntry(controller.subjects, address, next);
  controller.pass = undefined;
  if (asked.length > 0) deliverReplies(world);
}

export type Turn = "idle" | "looked" | "wrote";

/** Sends the next write of the pass in progress, or else begins a pass and sends its first. */
export function takeTurn(session: Session): Turn {
  const { controller } = session.world;
  let { pass } = controller;
  if (!pass) {
    const [address, ...queue] = controller.queue;
    if (address === undefined) return "idle";
    controller.queue = queue;
    pass = begin(session, address);
    if (!pass) return "looked";
  }
  const writes = pass.actions.filter(isWrite);
  const action = writes[pass.outcomes.length];
  if (!action) {
    finish(session, pass);
    return "looked";
  }
  controller.pass = pass;
  const outcome = write(sessionBehind(session, pass.subject, action), pass, action);
  controller.pass = { ...pass, outcomes: [...pass.outcomes, outcome] };
  if (outcome.kind !== "applied" || action === writes.at(-1)) finish(session, controller.pass);
  return "wrote";
}

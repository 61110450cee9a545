import type { Action, ClusterSnapshot, KubeObject, Reconciler } from "@rollstate/core";
import { formatProblems, isKind, keyOf } from "@rollstate/core/internal";
import { readWhole } from "../cache/catch-up.ts";
import type { Notifier } from "../notify/notifier.ts";
import type { Log } from "../observe/log.ts";
import { pause } from "../support/pause.ts";
import type { Subject, Subjects, SubjectsOptions } from "./subjects.ts";

const POLL_MS = 50;

function obstaclesOf(
  reconciler: Reconciler<KubeObject>,
  notifier: Notifier | undefined,
  snapshot: ClusterSnapshot,
  rollout: KubeObject,
): string[] {
  return [
    ...reconciler.validate(snapshot, rollout).map((problem) => formatProblems([problem])),
    ...(notifier?.problemsOf(rollout) ?? []).map(({ key, message }) => `${key}: ${message}`),
  ];
}

/** Logs each Rollout that would not work here as it stands, and why. */
export async function survey(
  subjects: Subjects,
  notifier: Notifier | undefined,
  { client, log, managed: { kind, reconciler } }: Pick<SubjectsOptions, "client" | "log" | "managed">,
  signal: AbortSignal,
): Promise<void> {
  const rollouts = (): Subject[] => subjects.all().filter(({ object }) => isKind(object, kind));
  const observeAll = () => rollouts().map((subject) => ({ subject, seen: subjects.observe(subject, () => {}) }));
  while (!signal.aborted) {
    const all = subjects.listed ? observeAll().map(({ seen }) => seen) : undefined;
    if (all?.every(({ kind }) => kind === "ready" || kind === "unreadable")) break;
    for (const seen of all ?? [])
      if (seen.kind === "partial") await readWhole(client, subjects.cache, seen.stubs, signal);
    await pause(POLL_MS, signal);
  }
  let unsupported = 0;
  for (const { subject, seen } of observeAll()) {
    if (seen.kind === "listing" || seen.kind === "partial") return;
    const obstacles =
      seen.kind === "ready" ? obstaclesOf(reconciler, notifier, seen.snapshot, subject.object) : [seen.message];
    if (obstacles.length === 0) continue;
    unsupported++;
    log.warn({ subject: subject.key, obstacles }, "this Rollout needs something that is missing here");
  }
  log.info({ rollouts: rollouts().length, unsupported }, "dry run: nothing will be written");
}

/** Logs what a pass would do, unless the last one would have done the same. */
export function logPlan(subject: Subject, actions: readonly Action[], log: Log): void {
  const lines = actions.flatMap((action) =>
    action.type === "WakeAt" ? [] : { action: action.type, target: keyOf(action.target), reason: action.reason },
  );
  const plan = JSON.stringify(lines);
  if (plan === subject.plan) return;
  subject.plan = plan;
  for (const { reason, ...line } of lines) log.info({ subject: subject.key, ...line }, `dry run: ${reason}`);
}

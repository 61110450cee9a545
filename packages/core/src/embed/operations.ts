// The core's functions with JSON for arguments and results.

import { type Action, isWrite } from "../actions/action.ts";
import { pathOf, toRequest } from "../actions/request.ts";
import { type Answer, type Answered, unanswered } from "../cluster/answered.ts";
import { topicOf } from "../cluster/need.ts";
import { type ClusterSnapshot, type Feedback, snapshotOf } from "../cluster/snapshot.ts";
import { type Command, commandRequests } from "../controller/commands.ts";
import { type ApiResponse, type Outcome, outcomeOf, refusalsAfter } from "../controller/outcome.ts";
import { recentWritesAfter } from "../controller/recent-writes.ts";
import { failureIn } from "../failure/report.ts";
import type { Host, HostedSpec } from "../host/host.ts";
import { withHost } from "../host/reconciler.ts";
import { createReconciler, type Reconciler, reconcileSubject } from "../reconciler.ts";
import { isKind, KINDS, type Kind, namespaceOf } from "../resources/kinds.ts";
import type { KubeObject } from "../resources/kubernetes.ts";
import type { Rollout } from "../resources/rollout.ts";
import { parseTime } from "../support/time.ts";
import type { Operation } from "./protocol.ts";

/** A host with no functions: the caller works out each object's spec, and gives it under `namespace/name`. */
interface HostData extends Kind {
  readonly statusField?: string;
  readonly specs: Readonly<Record<string, HostedSpec>>;
}

interface Subject {
  readonly subject: KubeObject;
  readonly host?: HostData;
}

interface Reading extends Subject {
  readonly objects: readonly object[];
  readonly providerNames?: readonly string[];
}

interface PassInput extends Reading {
  readonly answered: Answered;
  readonly now: string;
  readonly feedback?: Feedback;
}

interface PassEnd {
  readonly feedback: Feedback;
  readonly actions: readonly Action[];
  readonly outcomes: readonly Outcome[];
  readonly now: string;
}

function hostOf({ specs, ...host }: HostData): Host {
  return {
    ...host,
    spec(object) {
      const key = `${namespaceOf(object)}/${object.metadata.name}`;
      const spec = specs[key];
      if (!spec) throw new Error(`host.specs has no "${key}"`);
      return spec;
    },
  };
}

function reconcilerOf({ host, providerNames }: Reading): Reconciler<KubeObject> {
  const reconciler = createReconciler({ providerNames });
  return host ? withHost(hostOf(host), reconciler) : reconciler;
}

function rolloutOf({ subject, host }: Subject): Rollout {
  const wanted = host ?? KINDS.rollout;
  if (!isKind(subject, wanted)) throw new Error(`subject: give a ${wanted.kind}, not a ${subject.kind}`);
  return subject as Rollout;
}

function timeOf(now: string): number {
  const ms = parseTime(now);
  if (ms === undefined) throw new Error("now: write a time such as 2030-01-31T09:00:00Z");
  return ms;
}

function snapshotFor({ objects, now, feedback, answered }: PassInput): ClusterSnapshot {
  return snapshotOf(objects, new Date(timeOf(now)), { ...feedback, answered });
}

function needs(input: Reading & { readonly answered: readonly Answer[] }): object {
  const snapshot = snapshotOf(input.objects, new Date(0));
  const all = reconcilerOf(input).needs(snapshot, input.subject);
  const failure = snapshot.feedback.failure ?? all.find((need) => need.failure)?.failure;
  if (failure) throw new Error(failure.message);
  // Of two needs for the same objects, the one that is not optional stands.
  const unread = unanswered(input.answered, all).sort((a, b) => Number(!a.optional) - Number(!b.optional));
  const open = new Map(unread.map((need) => [topicOf(need), need]));
  return { needs: [...open.values()].map((need) => ({ ...need, path: pathOf(need) })) };
}

function feedbackAfter({ feedback, actions, outcomes, now }: PassEnd): object {
  const { measurements, calls, ...lasting } = feedback;
  const wasApplied = actions.filter(isWrite).every((_, index) => outcomes[index]?.kind === "applied");
  // Until then, what the results have decided may not be in the cluster.
  const areRecorded = wasApplied && !failureIn(actions);
  return {
    feedback: {
      ...(areRecorded ? lasting : feedback),
      refusals: refusalsAfter(feedback.refusals ?? [], actions, outcomes),
      recentWrites: recentWritesAfter(feedback.recentWrites ?? [], actions, outcomes, timeOf(now)),
    },
  };
}

export const OPERATIONS: Record<Operation, (input: never) => object> = {
  needs,
  reconcile: (input: PassInput) => ({
    actions: reconcileSubject(reconcilerOf(input), snapshotFor(input), input.subject),
  }),
  explain: (input: PassInput) => ({ explanation: reconcilerOf(input).explain(snapshotFor(input), rolloutOf(input)) }),
  requests: ({ actions }: Pick<PassEnd, "actions">) => ({
    requests: actions.map((action) => (isWrite(action) ? toRequest(action) : null)),
  }),
  outcome({ action, response }: { action: Action; response?: ApiResponse }) {
    if (!isWrite(action)) throw new Error(`action: a ${action.type} is no write, and has no outcome`);
    return { outcome: outcomeOf(action, response) };
  },
  feedback: feedbackAfter,
  command(input: Subject & { command: Command }) {
    const requestsFor = input.host ? withHost(hostOf(input.host)).commandRequests : commandRequests;
    return { requests: requestsFor(input.command, rolloutOf(input)) };
  },
};

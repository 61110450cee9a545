// The core's own values as they cross the JSON entry. An object may gain fields, so none of these is closed.
import * as z from "zod/mini";
import type { Action } from "../actions/action.ts";

export const text = z.string();
const maybeText = z.optional(text);
const count = z.int().check(z.gte(0));
const anyObject = z.looseObject({});
export const path = z.array(z.union([text, z.int()]));

export const kind = { apiVersion: text, kind: text, plural: maybeText };
export const ref = z.object({ ...kind, namespace: text, name: text });
export const kubeObject = z.looseObject({ apiVersion: text, kind: text, metadata: z.looseObject({ name: text }) });
export const answer = z.object({ ...kind, namespace: maybeText, name: maybeText, owner: maybeText });
export const need = z.extend(answer, { namespace: text, path: text, optional: z.optional(z.literal(true)) });
export const failure = z.object({
  message: text,
  plugin: maybeText,
  snapshot: z.optional(z.literal(true)),
  stack: maybeText,
});

export const target = z.extend(ref, { uid: maybeText, resourceVersion: maybeText, generation: z.optional(z.int()) });
export const event = z.object({ type: z.enum(["Normal", "Warning"]), reason: text, message: text });
export const patch = z.array(
  z.object({ op: z.enum(["add", "replace", "remove", "test"]), path: text, value: z.optional(z.unknown()) }),
);
export const secretKey = z.object({ name: text, key: text });

const aimed = { reason: text, target };
const write = { ...aimed, events: z.optional(z.array(event)) };
const create = { ...write, object: kubeObject };
const edit = { ...write, patch };
const replicaSetEdit = { ...edit, seenDeadline: maybeText };
const change = {
  ...write,
  verb: z.enum(["create", "patch", "delete"]),
  object: z.optional(kubeObject),
  patch: z.optional(patch),
};

const ACTION_FIELDS: Record<Action["type"], z.core.$ZodShape> = {
  UpdateStatus: { ...write, status: anyObject, field: maybeText },
  ScaleReplicaSet: { ...replicaSetEdit, from: count, replicas: count },
  SetScaleDownDeadline: replicaSetEdit,
  ClearScaleDownDeadline: replicaSetEdit,
  UpdateReplicaSet: replicaSetEdit,
  SwitchService: change,
  SwitchSubsets: change,
  SetTrafficWeights: change,
  SetManagedRoutes: change,
  ReleaseObject: change,
  CreateReplicaSet: create,
  CreateService: create,
  CreateExperiment: create,
  CreateAnalysisRun: create,
  CreateJob: create,
  CreateConfigCopy: create,
  UpdateMetadata: edit,
  Terminate: edit,
  ScaleWorkload: edit,
  SetDefaultReplicas: edit,
  DeleteObject: write,
  EvictPod: write,
  Measure: {
    ...aimed,
    id: text,
    metric: text,
    provider: text,
    config: z.unknown(),
    secrets: z.array(z.object({ path, parts: z.array(z.union([text, secretKey])) })),
    successCondition: maybeText,
    failureCondition: maybeText,
    stepsMax: z.optional(z.number()),
    resumed: z.optional(z.record(text, text)),
    schedule: z.optional(z.object({ runStartedAt: text, intervalMs: z.number() })),
  },
  Call: { ...aimed, id: text, handler: text, input: z.unknown(), secrets: z.record(text, secretKey) },
  WakeAt: { reason: text, at: text, failure: z.optional(failure) },
};

/** One of several objects, told apart by the field `tag`. */
export function oneOf(tag: string, variants: Record<string, z.core.$ZodShape>): z.ZodMiniType {
  const options = Object.entries(variants).map(([name, fields]) => z.object({ [tag]: z.literal(name), ...fields }));
  return z.discriminatedUnion(tag, options as [z.ZodMiniObject, ...z.ZodMiniObject[]]);
}

export const action = oneOf("type", ACTION_FIELDS);
export const outcome = oneOf("kind", { applied: {}, stale: {}, unknown: {}, refused: { message: text } });

export const apiRequest = z.object({
  method: z.enum(["POST", "PATCH", "DELETE"]),
  path: text,
  contentType: text,
  body: z.unknown(),
});

const callResults = { value: { id: text, value: z.unknown() }, error: { id: text, message: text } };
const measured = { id: text, startedAt: maybeText, metadata: z.optional(z.record(text, text)) };
export const measurementResult = oneOf("kind", {
  value: { ...callResults.value, ...measured },
  error: { ...callResults.error, ...measured },
  running: { ...measured, message: text, resumeAfterMs: z.number() },
  verdict: {
    ...measured,
    verdict: z.enum(["Successful", "Failed", "Inconclusive"]),
    shown: maybeText,
    message: maybeText,
  },
});

export const feedback = z.strictObject({
  refusals: z.optional(z.array(z.object({ type: text, target: ref, message: text, latest: maybeText, count }))),
  recentWrites: z.optional(
    z.array(z.object({ type: text, target: ref, change: text, undoings: count, sinceMs: z.number() })),
  ),
  measurements: z.optional(z.array(measurementResult)),
  calls: z.optional(z.array(oneOf("kind", callResults))),
  servedVersions: z.optional(z.record(text, text)),
});

export const problem = z.object({
  path,
  message: text,
  missing: z.optional(ref),
  cause: z.optional(z.object({ object: ref, path, message: text })),
  failure: z.optional(failure),
});

export const explanation = z.object({
  state: text,
  substate: maybeText,
  phase: z.enum(["Healthy", "Progressing", "Paused", "Degraded"]),
  message: text,
  failure: z.optional(failure),
  step: z.optional(z.object({ index: z.optional(count), state: text })),
  revisions: z.optional(z.array(z.object({ replicaSet: text, role: text, replicas: count }))),
  switches: z.array(z.object({ name: text, state: text })),
  deadlines: z.array(z.object({ replicaSet: text, state: text, until: maybeText })),
  waitingFor: z.array(z.object({ on: text, message: text, until: maybeText })),
  warnings: z.array(text),
  problems: z.array(problem),
  actions: z.array(action),
});

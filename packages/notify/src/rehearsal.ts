// What a run would send, by the same Outbox as in a cluster. It is given no Secret, so it can show none.
import { type KubeObject, type ObjectRef, snapshotOf, type WriteAction } from "@rollstate/core";
import { controllerOf, find, keyOf, MASK, messageOf, refOf } from "@rollstate/core/internal";
import { compose } from "./compose.ts";
import { type Configuration, type KeyProblem, type Secrets, secretKeysOf } from "./configuration.ts";
import { isNotifiable, type Message, Outbox } from "./outbox.ts";
import type { Content } from "./services/index.ts";
import { type Route, routingOf } from "./subscriptions.ts";

/** The cluster just after something has happened. */
export interface Scene {
  readonly nowMs: number;
  objects(): readonly KubeObject[];
  /** If it was a write that succeeded. */
  readonly write?: { readonly subject: ObjectRef; readonly action: WriteAction } | undefined;
}

export interface Rehearsed {
  /** The index of the scene in which it falls due. */
  readonly scene: number;
  /** The Rollout, or one of its Experiments or AnalysisRuns. */
  readonly about: ObjectRef;
  readonly route: Route;
  /** What would be sent, or else why it could not be. */
  readonly result: { readonly content: Content } | { readonly error: string };
}

export interface Rehearsal {
  readonly messages: readonly Rehearsed[];
  /** Subscriptions that cannot work, and triggers whose expressions failed every time. */
  readonly problems: readonly KeyProblem[];
}

function standInFor(option: string, isUrl: boolean): string {
  if (/^(port|retry)/i.test(option)) return "1";
  if (/^(insecure|html|disable)/i.test(option)) return "false";
  if (/^from$/i.test(option)) return "secret@secret.invalid";
  return isUrl ? "https://secret.invalid" : MASK;
}

/** A Secret with each key that the configuration names, whose values pass for what their options need. */
export function standInSecrets({ services, secretTemplates }: Configuration): Secrets {
  const secrets = new Map([...secretTemplates.values()].flat().map((key) => [key, MASK]));
  for (const entry of services.values())
    for (const [option, value] of Object.entries(entry.options ?? {}))
      for (const key of secretKeysOf({ ...entry, options: value })) {
        const isUrl = /url|webhooks/i.test(option) && JSON.stringify(value).includes(`"$${key}`);
        secrets.set(key, standInFor(option, isUrl));
      }
  return Object.fromEntries(secrets);
}

function resultOf(message: Message, nowMs: number): Rehearsed["result"] {
  try {
    return { content: compose(message, standInSecrets(message.route.configuration), nowMs).content };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** A run is made by a Rollout, or by its Experiment. */
function isPartOf(rollout: KubeObject, object: KubeObject, objects: readonly KubeObject[]): boolean {
  const owner = controllerOf(object)?.uid;
  const experiment = objects.find(({ metadata }) => metadata.uid === owner);
  return [object.metadata.uid, owner, experiment && controllerOf(experiment)?.uid].includes(rollout.metadata.uid);
}

/** Follows one Rollout through `scenes`, with every channel answering at once. */
export function rehearse(
  ref: ObjectRef,
  scenes: readonly Scene[],
  configurations: readonly Configuration[],
): Rehearsal {
  const messages: Rehearsed[] = [];
  const problems = new Map<string, KeyProblem>();
  const outboxes = new Map<string | undefined, Outbox>();
  /** By trigger, with nothing once it has been evaluated without an error. */
  const errors = new Map<string, string | undefined>();

  function play(scene: number, object: KubeObject, objects: readonly KubeObject[], action?: WriteAction): void {
    const { nowMs = 0 } = scenes[scene] ?? {};
    const routing = routingOf(object, configurations);
    if (keyOf(refOf(object)) === keyOf(ref))
      for (const problem of routing.problems) problems.set(JSON.stringify(problem), problem);
    const outbox = outboxes.get(object.metadata.uid) ?? new Outbox(object, () => {});
    outboxes.set(object.metadata.uid, outbox);
    const failed = new Map<string, string>();
    const onError = ({ trigger }: Route, message: string): void => void failed.set(trigger, message);
    outbox.look({ snapshot: { objects, nowMs, feedback: {} }, object, routes: routing.routes, onError });
    if (action) outbox.announce(action, object);
    outbox.written(true);
    for (const { trigger } of keyOf(refOf(object)) === keyOf(ref) ? routing.routes : [])
      if (!errors.has(trigger) || !failed.has(trigger)) errors.set(trigger, failed.get(trigger));
    for (const message of outbox.messages()) {
      messages.push({ scene, about: refOf(object), route: message.route, result: resultOf(message, nowMs) });
      outbox.sent(message.letter, nowMs);
    }
  }

  let before = snapshotOf([], new Date(0));
  for (const [index, { objects, write }] of scenes.entries()) {
    const [rollout, subject] = [ref, write?.subject].map((each) => each && find(before, each));
    if (rollout && subject && write?.action.events?.length && isNotifiable(subject))
      if (isPartOf(rollout, subject, before.objects)) play(index, subject, before.objects, write.action);
    before = { ...before, objects: objects() };
    const after = find(before, ref);
    if (after) play(index, after, before.objects);
  }
  const failing = [...errors].flatMap(([trigger, message]) => (message ? { key: `trigger.${trigger}`, message } : []));
  return { messages, problems: [...problems.values(), ...failing] };
}

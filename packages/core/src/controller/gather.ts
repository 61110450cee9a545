import { incomplete } from "../cluster/answered.ts";
import { type ClientObject, isKubeObject, plain, unidentified } from "../cluster/intake.ts";
import { type Need, topicOf } from "../cluster/need.ts";
import { type ClusterSnapshot, GATHERED } from "../cluster/snapshot.ts";
import type { Failure } from "../failure/failure.ts";
import type { KubeObject } from "../resources/kubernetes.ts";

/** `snapshotOf` learns `answered` and `failure` from `objects` itself. With any other array, put them in its third argument. */
export interface Gathered {
  readonly objects: readonly KubeObject[];
  /** A change to any of these wakes the subject. */
  readonly needs: readonly Need[];
  /** Those that `lookup` had an answer for. */
  readonly answered?: readonly Need[];
  /** Set when objects may be lacking: the needs could not be worked out, or one has no answer. */
  readonly failure?: Failure;
}

/**
 * Collects what one pass over `subject` reads, following references until none is new. `lookup` gives undefined for a
 * need whose kind it has yet to list, as an empty answer says that there is no such object.
 */
export function gather(
  subject: KubeObject,
  needsOf: (snapshot: ClusterSnapshot, subject: KubeObject) => readonly Need[],
  lookup: (topic: string, need: Need) => Iterable<ClientObject> | undefined,
): Gathered {
  const needs = new Map<string, Need>();
  const openTopics = new Set<string>();
  const found = new Set<ClientObject>();
  const objects: KubeObject[] = [];
  let failure: Failure | undefined;
  for (let known = -1; known < objects.length; ) {
    known = objects.length;
    for (const need of needsOf({ nowMs: 0, objects: [...objects], feedback: {} }, subject)) {
      failure ??= need.failure;
      const topic = topicOf(need);
      const earlier = needs.get(topic);
      if (!earlier || (earlier.optional && !need.optional)) needs.set(topic, need);
      if (earlier) continue;
      const answer = lookup(topic, need);
      if (!answer) openTopics.add(topic);
      for (const object of answer ?? []) {
        if (found.has(object)) continue;
        found.add(object);
        failure ??= unidentified(object, `an object for ${topic}`);
        if (isKubeObject(object)) objects.push(plain(object));
      }
    }
  }
  const all = [...needs.values()];
  const open = openTopics.size > 0 ? all.filter((need) => openTopics.has(topicOf(need))) : [];
  failure ??= incomplete(open);
  const reading = { answered: all.filter((need) => !open.includes(need)), ...(failure && { failure }) };
  return { objects: Object.defineProperty(objects, GATHERED, { value: reading }), needs: all, ...reading };
}

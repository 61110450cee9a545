import { type KubeObject, topicOf } from "@rollstate/core";
import { isOwnedBy, refOf } from "@rollstate/core/internal";
import type { TopicIndex } from "../cache/topic-index.ts";

/**
 * The claimed objects that have not been told of their Rollout's latest progress. One that the Rollout's own passes still
 * need has nothing to give back yet, and a pass over each for every pod that starts would be most of all passes.
 */
export class UntoldClaims<
  Subject extends { readonly object: KubeObject; readonly optionalTopics?: readonly string[] },
> {
  private readonly byHolder = new Map<Subject, Set<Subject>>();

  constructor(
    private readonly readers: TopicIndex<Subject>,
    private readonly wake: (claim: Subject) => void,
  ) {}

  /** Keeps the change from the claim if it is only the progress of a Rollout that reads the claim, and says whether it did. */
  withhold(claim: Subject, before: KubeObject, after: KubeObject): boolean {
    if (before.metadata.uid !== after.metadata.uid) return false;
    const isEdited = before.metadata.generation !== after.metadata.generation;
    const topic = topicOf(refOf(claim.object));
    const holder = [...this.readers.get(topic)].find(
      ({ object, optionalTopics }) =>
        !optionalTopics?.includes(topic) &&
        (object.metadata.uid === after.metadata.uid ? !isEdited : isOwnedBy(after, object)),
    );
    if (holder) this.byHolder.set(holder, (this.byHolder.get(holder) ?? new Set()).add(claim));
    return holder !== undefined;
  }

  tellOf(holder: Subject): void {
    for (const claim of this.byHolder.get(holder) ?? []) this.wake(claim);
    this.byHolder.delete(holder);
  }

  tellAll(): void {
    for (const holder of this.byHolder.keys()) this.tellOf(holder);
  }

  clear(): void {
    this.byHolder.clear();
  }
}

import { messageOf as ownMessageOf } from "@rollstate/core/internal";

/** Node reports a failure to reach each of a host's addresses with an empty message, so those are joined. */
export function messageOf(error: unknown): string {
  return error instanceof AggregateError ? error.errors.map(messageOf).join("; ") : ownMessageOf(error);
}

// An object that is not in a snapshot is taken to be deleted. That is right only if somebody has looked for it.

import { type Failure, snapshotFailure } from "../failure/failure.ts";
import { groupKind, isKind, type Kind } from "../resources/kinds.ts";
import { isRecord } from "../support/json.ts";
import type { Need } from "./need.ts";

/** What was read in full: a need, a kind in one namespace, or without a namespace a kind everywhere. */
export interface Answer extends Kind {
  readonly namespace?: string;
  readonly name?: string;
  readonly owner?: string;
}

/** `"all"` vouches that the snapshot lacks nothing that a pass may read. */
export type Answered = "all" | readonly Answer[];

export function isAnswer(value: unknown): value is Answer {
  return isRecord(value) && typeof value.apiVersion === "string" && typeof value.kind === "string";
}

function covers(answer: Answer, need: Need): boolean {
  if (!isKind(need, answer) || (answer.namespace ?? need.namespace) !== need.namespace) return false;
  if (answer.name !== undefined) return answer.name === need.name;
  return answer.owner === undefined || (need.name === undefined && answer.owner === need.owner);
}

export function unanswered(answers: readonly Answer[], needs: readonly Need[]): Need[] {
  // No object has the empty name.
  return needs.filter((need) => need.name !== "" && !answers.some((answer) => covers(answer, need)));
}

function describe(need: Need): string {
  const place = need.namespace && ` in the namespace "${need.namespace}"`;
  return `${groupKind(need)}${need.name === undefined ? "" : ` "${need.name}"`}${place}`;
}

export function incomplete(unread: readonly Need[]): Failure | undefined {
  const open = unread.filter(({ optional }) => !optional);
  if (open.length === 0) return undefined;
  return snapshotFailure(`the pass needs what has not been read: ${[...new Set(open.map(describe))].join(", ")}`);
}

// The signs and colours of states. The signs are the kubectl plugin's, as scripts count the words of its lines.
import type { Tone } from "../../terminal/style.ts";
import type { Cell, Span } from "./table.ts";

export const MARKS = {
  good: { tone: "green", text: "✔" },
  bad: { tone: "red", text: "✖" },
  error: { tone: "red", text: "⚠" },
  busy: { tone: "blue", text: "◌" },
  waiting: { tone: "yellow", text: "◷" },
  paused: { tone: "yellow", text: "॥" },
  unknown: { tone: "yellow", text: "?" },
  idle: { tone: "dim", text: "•" },
} as const satisfies Record<string, Span>;

export type Mark = (typeof MARKS)[keyof typeof MARKS];

const BY_PHASE = new Map<string, Mark>([
  ["Healthy", MARKS.good],
  ["Successful", MARKS.good],
  ["Degraded", MARKS.bad],
  ["Failed", MARKS.bad],
  ["ReplicaFailure", MARKS.bad],
  ["Error", MARKS.error],
  ["Progressing", MARKS.busy],
  ["Running", MARKS.busy],
  ["Pending", MARKS.waiting],
  ["Paused", MARKS.paused],
  ["ScaledDown", MARKS.idle],
]);

const TAG_TONES = new Map<string, Tone>([
  ["stable", "green"],
  ["active", "green"],
  ["canary", "yellow"],
  ["terminated", "yellow"],
]);

export function markOf(phase: string): Mark {
  return BY_PHASE.get(phase) ?? MARKS.unknown;
}

export function marked(phase: string, mark = markOf(phase)): Cell {
  return [mark, ` ${phase}`];
}

export function tagged(tag: string, text = tag): Cell {
  return [{ tone: TAG_TONES.get(tag) ?? "blue", text }];
}

import type { Revision, View } from "@rollstate/sim";
import type { Tone } from "../terminal/style.ts";
import { formatDuration } from "../terminal/text.ts";
import type { Row } from "./rows.ts";

/** Each revision has a shade as well as a colour, so that a bar can be read in a log. */
const LOOKS: readonly (readonly [glyph: string, tone: Tone])[] = [
  ["░", "blue"],
  ["█", "green"],
  ["▒", "magenta"],
  ["▓", "cyan"],
  ["#", "yellow"],
  ["=", "red"],
];

/** One ReplicaSet's column. */
export interface Lane {
  readonly name: string;
  readonly heading: string;
  readonly image: string;
  readonly glyph: string;
  readonly tone: Tone;
}

export function lanesOf(rows: readonly Row[]): Lane[] {
  const revisions = new Map<string, Revision>();
  for (const revision of rows.flatMap(({ view }) => view.revisions)) {
    if (!revisions.has(revision.name)) revisions.set(revision.name, revision);
  }
  let arms = 0;
  return [...revisions.values()].map(({ name, image, number }, index) => {
    const [glyph, tone] = LOOKS[index % LOOKS.length] ?? ["", "none"];
    return { name, image, glyph, tone, heading: number === undefined ? `exp ${++arms}` : `rev ${number}` };
  });
}

export function revisionIn(view: View, lane: Lane): Revision | undefined {
  return view.revisions.find(({ name }) => name === lane.name);
}

/** Calls ReplicaSets by their columns, and gives times on the timeline's clock. */
export function inTimelineTerms(text: string, lanes: readonly Lane[], originMs: number): string {
  return text
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => {
      const ms = Date.parse(time) - originMs;
      return ms >= 0 ? formatDuration(ms) : time;
    })
    .replace(/(\b[A-Z]\w+ )?([a-z\d][-a-z\d.]*[a-z\d])/g, (whole, kind: string | undefined, name: string) => {
      const lane = kind === undefined || kind === "ReplicaSet " ? lanes.find((each) => each.name === name) : undefined;
      return lane?.heading ?? whole;
    });
}

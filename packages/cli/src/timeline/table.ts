import type { View } from "@rollstate/sim";
import type { Paint, Tone } from "../terminal/style.ts";
import { formatDuration, plain } from "../terminal/text.ts";
import { inTimelineTerms, type Lane, lanesOf, revisionIn } from "./lanes.ts";
import { phaseTone, stateOf } from "./phase.ts";
import type { Row } from "./rows.ts";

const BAR_WIDTH = 20;
const NO_TRAFFIC = "·";
const GAP = "  ";

interface Cell {
  readonly text: string;
  readonly tone?: Tone;
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

/** Cells by largest remainder, after one each for any share at all, so that 1% can be seen. */
function cellsFor(shares: readonly number[]): number[] {
  const cells = shares.map((share) => (share > 0 ? 1 : 0) as number);
  const filled = Math.min(BAR_WIDTH, Math.round(sum(shares) * BAR_WIDTH));
  while (sum(cells) < filled) {
    const wants = shares.map((share, index) => share * BAR_WIDTH - (cells[index] ?? 0));
    const neediest = wants.indexOf(Math.max(...wants));
    cells[neediest] = (cells[neediest] ?? 0) + 1;
  }
  return cells;
}

/** The bar, then the share of the newest revision. */
function traffic(view: View, lanes: readonly Lane[], paint: Paint): string {
  const cells = cellsFor(lanes.map((lane) => revisionIn(view, lane)?.share ?? 0));
  const bar = lanes.map(({ glyph, tone }, index) => (cells[index] ? paint(tone, glyph.repeat(cells[index])) : ""));
  const rest = NO_TRAFFIC.repeat(Math.max(0, BAR_WIDTH - sum(cells)));
  const newest = view.revisions
    .filter(({ number }) => number !== undefined)
    .toSorted((a, b) => Number(a.number) - Number(b.number));
  const percent = newest.length > 1 ? `${Math.round((newest.at(-1)?.share ?? 0) * 100)}%` : "";
  return `${bar.join("")}${rest} ${percent.padStart(4)}`;
}

function cellsOf({ atMs, view }: Row, lanes: readonly Lane[]): Cell[] {
  return [
    { text: formatDuration(atMs) },
    { text: view.step === undefined || view.stepCount === 0 ? "" : `${view.step}/${view.stepCount}` },
    { text: stateOf(view), tone: view.aborted ? "red" : phaseTone(view.phase) },
    ...lanes.map((lane): Cell => {
      const revision = revisionIn(view, lane);
      if (!revision || revision.size === 0) return { text: revision ? "0" : "", tone: "dim" };
      return { text: `${revision.ready}/${revision.size}`, tone: revision.ready < revision.size ? "yellow" : "none" };
    }),
  ];
}

/** A legend, then a table. The time is left out of a row when it has not moved. */
export function formatTimeline(rows: readonly Row[], originMs: number, paint: Paint): string[] {
  const lanes = lanesOf(rows);
  const headings = ["time", "step", "state", ...lanes.map(({ heading }) => heading)];
  const table = rows.map((row) => cellsOf(row, lanes));
  const widths = headings.map((heading, column) =>
    table.reduce((width, cells) => Math.max(width, plain(cells[column]?.text ?? "").length), heading.length),
  );
  const aligned = (text: string, column: number): string =>
    headings[column] === "state" ? text.padEnd(widths[column] ?? 0) : text.padStart(widths[column] ?? 0);
  const legend = lanes.map(
    ({ glyph, tone, heading, image }) => `${paint(tone, glyph)} ${heading} ${paint("none", image)}`,
  );
  const header = [...headings.map(aligned), `${"traffic".padEnd(BAR_WIDTH)}  new`, "why"].join(GAP);
  const lines = rows.map((row, index) => {
    const sameTime = table[index]?.[0]?.text === table[index - 1]?.[0]?.text;
    const cells = (table[index] ?? []).map(({ text, tone = "none" }, column) =>
      paint(tone, aligned(column === 0 && sameTime ? "" : text, column)),
    );
    const tone = row.type === "event" ? "bold" : row.type === "write" ? "none" : "dim";
    const text = row.type === "event" ? `> ${row.text}` : inTimelineTerms(row.text, lanes, originMs);
    return [...cells, traffic(row.view, lanes, paint), paint(tone, text)].join(GAP);
  });
  return [`${legend.join("   ")}   ${paint("dim", "(pods are ready/wanted)")}`, "", paint("dim", header), ...lines];
}

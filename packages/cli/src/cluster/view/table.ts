import type { Paint, Tone } from "../../terminal/style.ts";
import { plain } from "../../terminal/text.ts";

/** Text that is not yet safe to print. */
export type Span = string | { readonly tone: Tone; readonly text: string };
export type Cell = readonly Span[];

const GAP = 2;
const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
  ["s", 1],
] as const;

export function joined(cells: readonly Cell[], separator: string): Cell {
  return cells.flatMap((cell, index) => (index === 0 ? cell : [separator, ...cell]));
}

export function painted(cell: Cell, paint: Paint): string {
  return cell.map((span) => (typeof span === "string" ? paint("none", span) : paint(span.tone, span.text))).join("");
}

function widthOf(cell: Cell): number {
  return cell.reduce((sum, span) => sum + plain(typeof span === "string" ? span : span.text).length, 0);
}

/** The width of each column, and at least `widths`. */
export function widthsOf(rows: readonly (readonly Cell[])[], widths: readonly number[] = []): readonly number[] {
  return rows.reduce((most, row) => row.map((cell, index) => Math.max(most[index] ?? 0, widthOf(cell))), widths);
}

export function tableLines(rows: readonly (readonly Cell[])[], paint: Paint, widths = widthsOf(rows)): string[] {
  const padded = (cell: Cell, index: number): string =>
    painted(cell, paint) + " ".repeat((widths[index] ?? 0) - widthOf(cell) + GAP);
  return rows.map((row) => row.map(padded).join("").trimEnd());
}

/** As `45s`, `3m20s`, `42m`, `5h10m` or `12d`: the smaller unit is dropped once it no longer matters. */
export function shortDuration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const index = UNITS.findIndex(([, size]) => seconds >= size);
  const [unit, size] = UNITS[index] ?? ["s", 1];
  const [nextUnit, nextSize] = UNITS[index + 1] ?? ["", Infinity];
  const [count, rest] = [Math.floor(seconds / size), Math.floor((seconds % size) / nextSize)];
  return `${count}${unit}${count < 10 && rest > 0 ? `${rest}${nextUnit}` : ""}`;
}

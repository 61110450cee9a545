// Traffic and pods for each revision over time, as SVG.
import type { Revision } from "@rollstate/sim";
import { formatDuration } from "../terminal/text.ts";
import { inTimelineTerms, type Lane, lanesOf, revisionIn } from "../timeline/lanes.ts";
import { stateOf } from "../timeline/phase.ts";
import { type Excerpt, originMs, type Row, rowsOf } from "../timeline/rows.ts";
import { html, type Markup } from "./markup.ts";

const [LEFT, RIGHT, WIDTH, HEIGHT] = [92, 980, 1000, 262];
const TRAFFIC = { top: 26, bottom: 120 };
const PODS = { top: 142, bottom: 236 };
const COLOURS = 6;
const LABEL_WIDTH = 58;
const MARKER_WIDTH = 19;

/** A row, and the stretch of the time axis for which it holds. */
interface Span extends Row {
  readonly from: number;
  readonly to: number;
}

interface Layer {
  readonly classes: string;
  heightOf(row: Row): number;
}

const rounded = (value: number): number => Math.round(value * 10) / 10;
const colourOf = (index: number): string => `lane${index % COLOURS}`;

/** Much happens in no time, and then nothing for an hour. Every row gets some width, and a wait its logarithm. */
function spansOf(rows: readonly Row[]): Span[] {
  const widths = rows.map(({ atMs }, index) => {
    const next = rows[index + 1];
    return next ? 1 + 3 * Math.log1p((next.atMs - atMs) / 10_000) : Math.max(1, rows.length / 12);
  });
  const scale = (RIGHT - LEFT) / widths.reduce((sum, width) => sum + width, 0);
  let edge = LEFT;
  return rows.map((row, index) => {
    const from = edge;
    edge += (widths[index] ?? 0) * scale;
    return { from: rounded(from), to: rounded(edge), ...row };
  });
}

function stacked(spans: readonly Span[], layers: readonly Layer[], area: typeof PODS, whole: number): Markup[] {
  const edge = (count: number): string[] =>
    spans.flatMap((span) => {
      const height = layers.slice(0, count).reduce((sum, { heightOf }) => sum + heightOf(span), 0);
      const y = rounded(area.bottom - Math.min(1, height / whole) * (area.bottom - area.top));
      return [`${span.from},${y}`, `${span.to},${y}`];
    });
  return layers.map(
    ({ classes }, index) =>
      html`<path class="${classes}" d="M${[...edge(index + 1), ...edge(index).reverse()].join(" ")}Z"/>`,
  );
}

function frame(title: string, { top, bottom }: typeof PODS, most: string): Markup {
  const label = (y: number, text: string): Markup =>
    html`<line x1="${LEFT - 4}" x2="${RIGHT}" y1="${y}" y2="${y}"/><text x="${LEFT - 8}" y="${y + 4}" text-anchor="end">${text}</text>`;
  return html`${label(top, most)}${label(bottom, "0")}<text x="0" y="${(top + bottom) / 2 + 4}">${title}</text>`;
}

function ticks(spans: readonly Span[]): Markup[] {
  let free = 0;
  return spans.flatMap(({ atMs, from }, index) => {
    if (atMs === spans[index - 1]?.atMs || from < free) return [];
    free = from + LABEL_WIDTH;
    return html`<line x1="${from}" x2="${from}" y1="${PODS.bottom}" y2="${PODS.bottom + 6}"/><text x="${from}" y="${HEIGHT - 6}" text-anchor="middle">${formatDuration(atMs)}</text>`;
  });
}

interface Mark {
  readonly x: number;
  readonly sign: string;
  readonly text: string;
  readonly classes: string;
}

/** A person's acts and the controller's aborts. Those that would overlap share a marker. */
function marksOf(spans: readonly Span[], breach: string | undefined): Mark[] {
  const marks: Mark[] = [];
  for (const [index, { type, view, from, text }] of spans.entries()) {
    const aborts = view.aborted && !spans[index - 1]?.view.aborted;
    if (type !== "event" && !aborts) continue;
    const last = marks.at(-1);
    if (last && from - last.x < MARKER_WIDTH) marks[marks.length - 1] = { ...last, text: `${last.text}, ${text}` };
    else marks.push({ x: from, sign: String(marks.length + 1), text, classes: "event" });
  }
  const x = Math.max(spans.at(-1)?.from ?? LEFT, (marks.at(-1)?.x ?? 0) + MARKER_WIDTH);
  return breach === undefined ? marks : [...marks, { x, sign: "!", text: breach, classes: "event breach" }];
}

function marker({ x, sign, classes }: Mark): Markup {
  return html`<g class="${classes}"><line x1="${x}" x2="${x}" y1="18" y2="${PODS.bottom}"/><circle cx="${x}" cy="10" r="9"/><text x="${x}" y="14" text-anchor="middle">${sign}</text></g>`;
}

function standing(revision: Revision | undefined): string {
  return revision ? `${revision.ready}/${revision.size}, ${Math.round(revision.share * 1000) / 10}%` : "";
}

function table(rows: readonly Row[], lanes: readonly Lane[]): Markup {
  const lines = rows.map(
    ({ atMs, type, text, view }) =>
      html`<tr class="${type}"><td>${formatDuration(atMs)}</td><td>${view.stepCount > 0 && view.step}</td><td>${stateOf(view)}</td>${lanes.map((lane) => html`<td>${standing(revisionIn(view, lane))}</td>`)}<td>${text}</td></tr>\n`,
  );
  return html`<details><summary>Timeline: ready/wanted pods, and traffic</summary><table>
<tr><th>time</th><th>step</th><th>state</th>${lanes.map(({ heading }) => html`<th>${heading}</th>`)}<th>why</th></tr>
${lines}</table></details>`;
}

/** The chart, its legend and its rows. `breach` marks what is wrong at the end. */
export function chart(excerpt: Excerpt, options: { breach?: string; verbose?: boolean } = {}): Markup {
  const told = rowsOf(excerpt, options.verbose);
  const lanes = lanesOf(told);
  const rows = told.map((row) => ({ ...row, text: inTimelineTerms(row.text, lanes, originMs(excerpt)) }));
  const spans = spansOf(rows);
  const layers = (shade: string, read: (revision: Revision) => number): Layer[] =>
    lanes.map((lane, index) => ({
      classes: `${colourOf(index)} ${shade}`,
      heightOf({ view }) {
        const revision = revisionIn(view, lane);
        return revision ? read(revision) : 0;
      },
    }));
  const pods = [...layers("ready", ({ ready }) => ready), ...layers("starting", ({ size, ready }) => size - ready)];
  const podsIn = (row: Row): number => pods.reduce((sum, { heightOf }) => sum + heightOf(row), 0);
  const peak = rows.reduce((most, row) => Math.max(most, podsIn(row)), 1);
  const traffic = layers("traffic", ({ share }) => share);
  const marks = marksOf(spans, options.breach);
  const hovers = spans.map(
    ({ from, to, atMs, text }) =>
      html`<rect class="hover" x="${from}" width="${rounded(to - from)}" y="${TRAFFIC.top}" height="${PODS.bottom - TRAFFIC.top}"><title>${formatDuration(atMs)}: ${text}</title></rect>`,
  );
  return html`<figure><svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Traffic and pods of each revision over time">
${frame("traffic", TRAFFIC, "100%")}${frame("pods", PODS, String(peak))}
${stacked(spans, traffic, TRAFFIC, 1)}${stacked(spans, pods, PODS, peak)}
${ticks(spans)}${marks.map(marker)}${hovers}
</svg><figcaption>
<p>${lanes.map(({ heading, image }, index) => html`<span class="${colourOf(index)}"><i></i>${heading} ${image}</span>`)}<span class="dim">Pale pods are not ready. Long waits are drawn shorter.</span></p>
<p>${marks.map(({ sign, text }) => html`<span class="${sign === "!" && "red"}"><b>${sign}</b> ${text}</span>`)}</p>
</figcaption></figure>${table(rows, lanes)}`;
}

import type { Finding, RolloutReport } from "@rollstate/check";
import { headline, titleOf } from "@rollstate/check/internal";
import { excerpt, labelled, placedLine } from "../terminal/diagnostics.ts";
import type { Paint } from "../terminal/style.ts";
import { originMs, rowsOf } from "../timeline/rows.ts";
import { formatTimeline } from "../timeline/table.ts";
import { type Result, replay, replayed } from "./result.ts";
import { aboutRollout, changeStatement, figureStatements, labelOf, notesOf, verdictStatement } from "./summary.ts";

/** The end of a counterexample says most. */
const ROWS_SHOWN_MAX = 16;

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function replayCommand(file: string, { pluginModules }: Result): string {
  const plugins = pluginModules.flatMap((module) => ["--plugin", module]);
  return ["rollstate", "simulate", "--scenario", file, ...plugins].map(shellWord).join(" ");
}

function counterexampleLines(finding: Finding, result: Result, inFull: boolean, paint: Paint): string[] {
  const { counterexample } = finding;
  if (!counterexample) return [];
  const shown = inFull && replay(counterexample, result.options);
  const rows = shown ? rowsOf(shown) : [];
  const timeline = shown ? formatTimeline(rows.slice(-ROWS_SHOWN_MAX), originMs(shown), paint) : [];
  const skipped = rows.length - ROWS_SHOWN_MAX;
  const file = result.scenarioFiles.get(finding);
  return [
    labelled("shortest counterexample", counterexample.story, paint),
    ...(skipped > 0 ? [paint("dim", `  (after ${skipped} earlier rows)`)] : []),
    ...timeline.filter(Boolean).map((line) => `  ${line}`),
    ...(shown ? [`  ${paint("red", `! ${counterexample.message}`)}`] : []),
    ...(file ? [labelled("replay", replayCommand(file, result), paint)] : []),
  ];
}

function findingLines(finding: Finding, result: Result, inFull: boolean, paint: Paint): string[] {
  const { remedy } = finding;
  const details = [
    ...counterexampleLines(finding, result, inFull, paint),
    ...(remedy ? [labelled("remedy", remedy, paint)] : []),
  ];
  return [
    `${placedLine(finding, headline(finding), paint)} ${paint("dim", `[${labelOf(finding)}]`)}`,
    ...excerpt(finding, paint),
    ...details.map((detail) => `  ${detail}`),
  ];
}

function rolloutLines(rollout: RolloutReport, paint: Paint): string[] {
  const figures = figureStatements(rollout);
  const width = Math.max(...figures.map(({ title }) => title.length));
  const change = rollout.change && changeStatement(rollout.change);
  return [
    `${paint("bold", `Rollout ${titleOf(rollout)}`)}  ${paint("dim", aboutRollout(rollout))}`,
    ...(change ? [`  ${paint(change.tone, change.text)}`] : []),
    ...figures.map(({ title, text, tone }) => `  ${paint("dim", title.padEnd(width))}  ${paint(tone, text)}`),
  ];
}

function isUntouched({ change }: RolloutReport): boolean {
  if (change?.kind !== "compared") return false;
  return !change.restartsPods && !change.resetsSteps && !change.changesSelector && change.moves.length === 0;
}

/** The figures, then the findings, so that a log ends with what matters. Given a base, only what the change touches. */
export function formatText(result: Result, paint: Paint): string {
  const { rollouts, findings, suppressed, base } = result.report;
  const inFull = replayed(result.report);
  const untouched = rollouts.filter(isUntouched).length;
  const verdict = verdictStatement(result);
  const unsaved = inFull.size > 0 && result.scenarioFiles.size === 0;
  const notes = [
    ...suppressed.map(({ file, line, rule, reason }) => `${file}:${line}: ${rule} is suppressed: ${reason}`),
    ...(base && untouched > 0
      ? [`For ${untouched} of the Rollouts, merging restarts no pod, resets no step and moves no figure.`]
      : []),
    ...notesOf(result),
    ...(unsaved ? ["Add --save-scenarios FOLDER to save the counterexamples for rollstate simulate."] : []),
  ];
  const blocks = [
    ...rollouts.filter((rollout) => !isUntouched(rollout)).map((rollout) => rolloutLines(rollout, paint)),
    ...findings.map((finding) => findingLines(finding, result, inFull.has(finding), paint)),
    [...notes.map((note) => paint("dim", note)), paint(verdict.tone, verdict.text)],
  ];
  return `${blocks.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

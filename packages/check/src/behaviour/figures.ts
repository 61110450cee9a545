import { counted, formatDuration } from "../text.ts";

/** The worst that was seen. A time that nothing automatic ends is infinite. */
export interface WorstFigures {
  /** The most traffic that a bad revision gets before an analysis or a person can stop it. */
  readonly exposurePercent: number;
  /** How long it has any, if nobody steps in. */
  readonly exposureMs: number;
  /** The most that it gets when people approve everything. */
  readonly beforeAnalysisPercent: number;
  /** The most that any revision gets before a person approves it. */
  readonly beforeApprovalPercent: number;
  /** The fewest ready pods that a write of the controller's leaves. */
  readonly leastReadyPods: number;
  readonly leastReadyPercent: number;
  /** Experiments' pods included. */
  readonly peakPods: number;
  readonly peakPodsPercent: number;
  /** Of a good update, not counting waits for a person. */
  readonly durationMs: number;
  /** From a person's act until the update ends, fails or needs a person again. */
  readonly unattendedMs: number;
  /** From an abort until stable has all its pods and all the traffic. */
  readonly rollbackMs: number;
}

export type FigureName = keyof WorstFigures;

export const FIGURE_TITLES: Readonly<Record<FigureName, string>> = {
  exposurePercent: "bad revision's traffic",
  exposureMs: "bad revision's time",
  beforeAnalysisPercent: "traffic before an analysis",
  beforeApprovalPercent: "traffic before an approval",
  leastReadyPods: "least ready pods",
  leastReadyPercent: "least ready capacity",
  peakPods: "peak pods",
  peakPodsPercent: "peak capacity",
  durationMs: "duration",
  unattendedMs: "longest unattended",
  rollbackMs: "longest rollback",
};

export const FIGURE_NAMES = Object.keys(FIGURE_TITLES) as readonly FigureName[];

export function isWorse(name: FigureName, value: number, than: number): boolean {
  return name === "leastReadyPods" || name === "leastReadyPercent" ? value < than : value > than;
}

/** What any reading is at least as bad as. */
export const BEST_FIGURES: WorstFigures = {
  ...(Object.fromEntries(FIGURE_NAMES.map((name) => [name, 0])) as Record<FigureName, number>),
  leastReadyPods: Infinity,
  leastReadyPercent: Infinity,
};

/** The same object, if no reading is worse. */
export function worstOf(figures: WorstFigures, readings: Partial<WorstFigures>): WorstFigures {
  let worst = figures;
  for (const name of FIGURE_NAMES) {
    const value = readings[name];
    if (value !== undefined && isWorse(name, value, worst[name])) worst = { ...worst, [name]: value };
  }
  return worst;
}

export function formatFigure(name: FigureName, value: number): string {
  if (name.endsWith("Percent")) return `${value}%`;
  if (name.endsWith("Pods")) return counted(value, "pod");
  return value === Infinity ? "unbounded" : formatDuration(value);
}

export function bestOf(a: WorstFigures, b: WorstFigures): WorstFigures {
  const better = FIGURE_NAMES.filter((name) => isWorse(name, a[name], b[name]));
  return { ...a, ...Object.fromEntries(better.map((name) => [name, b[name]])) };
}

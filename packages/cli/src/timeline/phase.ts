import type { View } from "@rollstate/sim";
import type { Tone } from "../terminal/style.ts";

const PHASE_TONES: Readonly<Record<string, Tone>> = { Healthy: "green", Paused: "yellow", Degraded: "red" };

export function phaseTone(phase: string | undefined): Tone {
  return (phase && Object.hasOwn(PHASE_TONES, phase) && PHASE_TONES[phase]) || "none";
}

/** The phase, made more exact where status says more. */
export function stateOf({ phase = "", aborted, rollout: { status: { canary, blueGreen } = {} } }: View): string {
  if (aborted) return "Aborted";
  if (phase !== "Progressing") return phase;
  if (canary?.currentExperiment) return "Experimenting";
  const runs = [
    canary?.currentStepAnalysisRunStatus,
    blueGreen?.prePromotionAnalysisRunStatus,
    blueGreen?.postPromotionAnalysisRunStatus,
  ];
  return runs.some((run) => run && ["", "Pending", "Running"].includes(run.status)) ? "Analysing" : phase;
}

import type { Experiment } from "../resources/experiment.ts";

/** Argo's tools expect a terminated Experiment to be Successful, so this message is what tells it from a pass. */
export const TERMINATED_MESSAGE = "Experiment terminated";

interface ExperimentVerdict {
  /** `failed` covers the phases Failed and Error. A `terminated` one proves nothing, whatever its phase. */
  readonly kind: "unfinished" | "passed" | "failed" | "inconclusive" | "terminated";
  readonly message: string;
}

/** What the Experiment has shown so far. Ask this, never `status.phase`, before passing a gate. */
export function experimentVerdict({ metadata, spec, status }: Experiment): ExperimentVerdict {
  const phase = status?.phase;
  const message = typeof status?.message === "string" ? status.message : "";
  if (phase === "Failed" || phase === "Error") return { kind: "failed", message };
  if (phase === "Inconclusive") return { kind: "inconclusive", message };
  if (spec?.terminate === true || message === TERMINATED_MESSAGE) {
    return { kind: "terminated", message: TERMINATED_MESSAGE };
  }
  if (phase === "Successful") return { kind: "passed", message };
  return metadata.deletionTimestamp
    ? { kind: "terminated", message: "Experiment deleted" }
    : { kind: "unfinished", message };
}

import { type AnalysisRun, analysisRunSpec, analysisRunStatus } from "../resources/analysis.ts";
import { conclude, isFinal, RUN_TERMINATED } from "./assess.ts";
import { planRun } from "./plan.ts";

interface RunVerdict {
  readonly kind: "running" | "passed" | "failed" | "inconclusive" | "cancelled";
  /** The run's own message, which may be empty. */
  readonly message: string;
}

function ranToItsEnd(run: AnalysisRun): boolean {
  const spec = analysisRunSpec.safeParse(run.spec).data;
  const results = analysisRunStatus.safeParse(run.status).data?.metricResults ?? [];
  if (!spec) return false;
  const { metrics } = planRun(spec);
  return (
    metrics.length > 0 &&
    metrics.every((metric) => {
      const result = results.find(({ name }) => name === metric.name);
      const phase = result && conclude(metric, result)?.phase;
      return metric.dryRun ? phase !== undefined : phase === "Successful";
    })
  );
}

/** What a run proves. Argo's protocol calls a run that was stopped early Successful or Inconclusive; here it is `cancelled`. */
export function runVerdict(run: AnalysisRun): RunVerdict {
  const phase = run.status?.phase;
  const message = String(run.status?.message ?? "");
  if (!isFinal(phase)) return { kind: "running", message };
  if (phase === "Inconclusive") return { kind: message === RUN_TERMINATED ? "cancelled" : "inconclusive", message };
  if (phase !== "Successful") return { kind: "failed", message };
  const terminated = run.spec?.terminate || message === RUN_TERMINATED;
  return { kind: terminated && !ranToItsEnd(run) ? "cancelled" : "passed", message };
}

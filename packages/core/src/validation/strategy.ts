import type { BlueGreenStrategy, CanaryStrategy, RolloutSpec } from "../resources/rollout.ts";
import { CANARY_PATH, ROUTING_PATH } from "../routers/shared/settings.ts";
import { checkArguments } from "./arguments.ts";
import type { Findings, Path } from "./findings.ts";
import { checkRouting } from "./routing.ts";
import type { Salvaged } from "./schema.ts";
import type { SuppliedPlugins } from "./spec.ts";
import { checkSteps } from "./steps.ts";

type Canary = Salvaged<CanaryStrategy>;
type BlueGreen = Salvaged<BlueGreenStrategy>;

const STRATEGY_PATH = ["spec", "strategy"];
const BLUE_GREEN_PATH = [...STRATEGY_PATH, "blueGreen"];

function checkPodCount(findings: Findings, parent: Path, field: string, value: number | string | undefined): void {
  if (value === undefined || /^\d+%?$/.test(String(value))) return;
  findings.report(
    [...parent, field],
    `write a number of pods or a percentage such as 25%, not ${JSON.stringify(value)}`,
  );
}

function checkShared(findings: Findings, path: Path, { antiAffinity, maxUnavailable }: Canary | BlueGreen): void {
  checkPodCount(findings, path, "maxUnavailable", maxUnavailable);
  if (!antiAffinity) return;
  const required = "requiredDuringSchedulingIgnoredDuringExecution";
  const preferred = "preferredDuringSchedulingIgnoredDuringExecution";
  if (!antiAffinity[required] !== !antiAffinity[preferred]) return;
  const where = [...path, "antiAffinity"];
  findings.report(where, `set exactly one of ${required} and ${preferred}`, where);
}

function checkBlueGreen(findings: Findings, blueGreen: BlueGreen, revisionHistoryLimit = 10): void {
  const { activeService, previewService, scaleDownDelayRevisionLimit = 0 } = blueGreen;
  checkShared(findings, BLUE_GREEN_PATH, blueGreen);
  if (!activeService)
    findings.report([...BLUE_GREEN_PATH, "activeService"], "required: name the Service that takes live traffic");
  else if (activeService === previewService) {
    findings.report([...BLUE_GREEN_PATH, "previewService"], "name a Service other than activeService");
  }
  if (scaleDownDelayRevisionLimit > revisionHistoryLimit) {
    const message = `write at most revisionHistoryLimit (${revisionHistoryLimit}), or raise that`;
    findings.report([...BLUE_GREEN_PATH, "scaleDownDelayRevisionLimit"], message, ["spec", "revisionHistoryLimit"]);
  }
  for (const field of ["prePromotionAnalysis", "postPromotionAnalysis"] as const) {
    checkArguments(findings, [...BLUE_GREEN_PATH, field], blueGreen[field]);
  }
}

function checkServices(findings: Findings, { stableService, canaryService, pingPong }: Canary): void {
  if (stableService && stableService === canaryService) {
    findings.report([...CANARY_PATH, "canaryService"], "name a Service other than stableService");
  }
  if (!pingPong) return;
  for (const field of ["pingService", "pongService"] as const) {
    if (!pingPong[field]) findings.report([...CANARY_PATH, "pingPong", field], "required: name a Service");
  }
  if (pingPong.pingService && pingPong.pingService === pingPong.pongService) {
    findings.report([...CANARY_PATH, "pingPong", "pongService"], "name a Service other than pingService");
  }
}

function checkScaling(findings: Findings, canary: Canary): void {
  const { maxSurge, maxUnavailable, scaleDownDelaySeconds, dynamicStableScale } = canary;
  const isZero = (value: number | string | undefined): boolean => Number.parseInt(String(value), 10) === 0;
  checkPodCount(findings, CANARY_PATH, "maxSurge", maxSurge);
  if (isZero(maxSurge) && isZero(maxUnavailable)) {
    findings.report(
      [...CANARY_PATH, "maxSurge"],
      "maxSurge and maxUnavailable are both 0, so no pod can be replaced: raise one",
    );
  }
  const hasDelay = scaleDownDelaySeconds !== undefined;
  if (!canary.trafficRouting) {
    const message = "works only with a router: add trafficRouting, or remove this";
    if (hasDelay) findings.report([...CANARY_PATH, "scaleDownDelaySeconds"], message, ROUTING_PATH);
    if (dynamicStableScale) findings.report([...CANARY_PATH, "dynamicStableScale"], message, ROUTING_PATH);
  } else if (hasDelay && dynamicStableScale) {
    findings.report(
      [...CANARY_PATH, "dynamicStableScale"],
      "cannot be combined with scaleDownDelaySeconds: remove one",
    );
  }
}

export function checkStrategy(findings: Findings, spec: Salvaged<RolloutSpec>, plugins: SuppliedPlugins): void {
  const { canary, blueGreen } = spec.strategy ?? {};
  if (canary && blueGreen) findings.report(STRATEGY_PATH, "set canary or blueGreen, not both");
  if (!canary && !blueGreen) {
    findings.report(STRATEGY_PATH, "set canary or blueGreen; `canary: {}` is a plain rolling update", STRATEGY_PATH);
  }
  if (blueGreen) checkBlueGreen(findings, blueGreen, spec.revisionHistoryLimit);
  if (!canary) return;
  checkShared(findings, CANARY_PATH, canary);
  checkServices(findings, canary);
  checkScaling(findings, canary);
  checkArguments(findings, [...CANARY_PATH, "analysis"], canary.analysis);
  checkSteps(findings, canary, checkRouting(findings, canary, plugins.routers), plugins.steps);
}

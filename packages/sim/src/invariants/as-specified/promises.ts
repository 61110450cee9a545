// What the spec asks for is what happens, no sooner and no later. A write shows what comes too soon or is wrong, and an
// idle controller shows what comes too late.

import { ANALYSES, DELETES_HISTORY, ENDS_WAIT, ROUTES_UPDATE, SIZES_UPDATE } from "../premises.ts";
import { abortIdleBreach } from "./aborts.ts";
import { affinityWriteBreach } from "./affinity.ts";
import { isAboutRollout, isForRollout } from "./asked.ts";
import { experimentIdleBreach, experimentWriteBreach, stepExperimentWriteBreach } from "./experiments.ts";
import type { TimelyInvariant } from "./idle.ts";
import { matchIdleBreach, matchWriteBreach } from "./matches.ts";
import { measurementIdleBreach, measurementWriteBreach } from "./measurements.ts";
import { restartIdleBreach, restartWriteBreach } from "./restarts.ts";
import { expiryIdleBreach, expiryWriteBreach, retentionIdleBreach, retentionWriteBreach } from "./retention.ts";
import { optionsWriteBreach } from "./router-options.ts";
import { backgroundIdleBreach, experimentRunWriteBreach, runWriteBreach } from "./runs.ts";
import { sizeIdleBreach, sizeWriteBreach } from "./sizes.ts";
import { templateIdleBreach, templateWriteBreach } from "./templates.ts";
import { waitIdleBreach, waitWriteBreach } from "./waits.ts";
import { openStableBreach, weightIdleBreach, weightWriteBreach } from "./weights.ts";

export const trafficAsSpecified: TimelyInvariant = {
  id: "traffic-as-specified",
  premise: ROUTES_UPDATE,
  afterWrite: (write) =>
    isForRollout(write) && (weightWriteBreach(write) || matchWriteBreach(write) || optionsWriteBreach(write)),
  whileIdle: (idle) =>
    isAboutRollout(idle) && (weightIdleBreach(idle.view) || openStableBreach(idle.view) || matchIdleBreach(idle.view)),
};

export const podsAsSpecified: TimelyInvariant = {
  id: "pods-as-specified",
  premise: SIZES_UPDATE,
  afterWrite: (write) =>
    isForRollout(write) &&
    (sizeWriteBreach(write) || templateWriteBreach(write) || affinityWriteBreach(write) || restartWriteBreach(write)),
  whileIdle: (idle) =>
    isAboutRollout(idle) && (sizeIdleBreach(idle) || templateIdleBreach(idle) || restartIdleBreach(idle)),
};

export const waitsAsSpecified: TimelyInvariant = {
  id: "waits-as-specified",
  premise: ENDS_WAIT,
  afterWrite: (write) => isForRollout(write) && waitWriteBreach(write),
  whileIdle: (idle) => isAboutRollout(idle) && (abortIdleBreach(idle.view) || waitIdleBreach(idle)),
};

export const historyAsSpecified: TimelyInvariant = {
  id: "history-as-specified",
  premise: DELETES_HISTORY,
  afterWrite(write) {
    if (write.subject.kind === "AnalysisRun") return expiryWriteBreach(write);
    return isForRollout(write) && retentionWriteBreach(write);
  },
  whileIdle(idle) {
    if (idle.subject.kind === "AnalysisRun") return expiryIdleBreach(idle);
    return isAboutRollout(idle) && retentionIdleBreach(idle.view);
  },
};

export const analysisAsSpecified: TimelyInvariant = {
  id: "analysis-as-specified",
  premise: ANALYSES,
  afterWrite(write) {
    if (write.subject.kind === "AnalysisRun") return measurementWriteBreach(write);
    if (write.subject.kind === "Experiment") return experimentWriteBreach(write) || experimentRunWriteBreach(write);
    return isForRollout(write) && (runWriteBreach(write) || stepExperimentWriteBreach(write));
  },
  whileIdle(idle) {
    if (idle.subject.kind === "AnalysisRun") return measurementIdleBreach(idle);
    if (idle.subject.kind === "Experiment") return experimentIdleBreach(idle);
    return isAboutRollout(idle) && backgroundIdleBreach(idle.view);
  },
};

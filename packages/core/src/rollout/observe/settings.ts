import { type PodMetadata, PROGRESS_DEADLINE_SECONDS_DEFAULT } from "../../resources/common.ts";
import type { LabelSelector } from "../../resources/kubernetes.ts";
import type { BlueGreenStrategy, CanaryStrategy, RolloutSpec } from "../../resources/rollout.ts";
import type { CanaryStep } from "../../resources/steps.ts";
import { parseTime } from "../../support/time.ts";

/** The spec with its defaults, in pods and milliseconds. */
export interface Settings {
  /** A canary without a router divides traffic by pod count alone, which makes it a strategy of its own. */
  readonly strategy: "basic" | "routed" | "blue-green";
  readonly canary: CanaryStrategy;
  readonly blueGreen: Partial<BlueGreenStrategy>;
  readonly steps: readonly CanaryStep[];
  readonly selector: LabelSelector;
  readonly replicas: number;
  readonly maxSurge: number;
  readonly maxUnavailable: number;
  readonly totalWeight: number;
  readonly minReadySeconds: number;
  readonly historyLimit: number;
  readonly progressDeadlineMs: number;
  readonly restartAtMs: number | undefined;
  readonly scaleDownDelayMs: number;
  readonly scaleDownRevisionLimit: number;
  readonly abortDelayMs: number;
  readonly antiAffinity: CanaryStrategy["antiAffinity"];
  readonly newestMetadata: PodMetadata | undefined;
  readonly stableMetadata: PodMetadata | undefined;
}

const DELAY_SECONDS = 30;

/** Any string is a percentage, with or without its sign. */
function podsOf(amount: number | string, replicas: number, round: (pods: number) => number): number {
  return typeof amount === "number" ? amount : round((Number.parseInt(amount, 10) * replicas) / 100) || 0;
}

function delaysOf({ canary, blueGreen }: RolloutSpec["strategy"]): Pick<Settings, "scaleDownDelayMs" | "abortDelayMs"> {
  const delays = blueGreen ?? (canary?.trafficRouting && canary);
  if (!delays) return { scaleDownDelayMs: 0, abortDelayMs: 0 };
  // Whoever scales stable dynamically wants pods gone as their traffic goes, unless they set a delay.
  const usualSeconds = canary?.dynamicStableScale ? 0 : DELAY_SECONDS;
  const keepAborted = delays.abortScaleDownDelaySeconds === 0;
  return {
    scaleDownDelayMs: (delays.scaleDownDelaySeconds ?? usualSeconds) * 1000,
    abortDelayMs: keepAborted ? Number.POSITIVE_INFINITY : (delays.abortScaleDownDelaySeconds ?? usualSeconds) * 1000,
  };
}

export function roleMetadataOf(strategy: RolloutSpec["strategy"]): Pick<Settings, "newestMetadata" | "stableMetadata"> {
  const { canary, blueGreen } = strategy;
  return {
    newestMetadata: blueGreen?.previewMetadata ?? canary?.canaryMetadata,
    stableMetadata: blueGreen?.activeMetadata ?? canary?.stableMetadata,
  };
}

export function rolesOf({ stableMetadata, newestMetadata }: Settings): PodMetadata[] {
  return [stableMetadata, newestMetadata].filter((role) => role !== undefined);
}

export function settingsOf(spec: RolloutSpec, selector: LabelSelector): Settings {
  const { canary, blueGreen } = spec.strategy;
  const shared = blueGreen ?? canary;
  const replicas = spec.replicas ?? 1;
  const surge = podsOf(canary?.maxSurge ?? "25%", replicas, Math.ceil);
  const unavailable = podsOf(shared?.maxUnavailable ?? "25%", replicas, Math.floor);
  return {
    strategy: blueGreen ? "blue-green" : canary?.trafficRouting ? "routed" : "basic",
    canary: canary ?? {},
    blueGreen: blueGreen ?? {},
    steps: canary?.steps ?? [],
    selector,
    replicas,
    maxSurge: surge,
    // With no room in either direction nothing could ever move.
    maxUnavailable: Math.min(replicas, surge === 0 ? Math.max(1, unavailable) : unavailable),
    totalWeight: canary?.trafficRouting?.maxTrafficWeight ?? 100,
    minReadySeconds: spec.minReadySeconds ?? 0,
    historyLimit: spec.revisionHistoryLimit ?? 10,
    progressDeadlineMs: (spec.progressDeadlineSeconds ?? PROGRESS_DEADLINE_SECONDS_DEFAULT) * 1000,
    restartAtMs: parseTime(spec.restartAt),
    ...delaysOf(spec.strategy),
    scaleDownRevisionLimit: shared?.scaleDownDelayRevisionLimit ?? Number.POSITIVE_INFINITY,
    antiAffinity: shared?.antiAffinity,
    ...roleMetadataOf(spec.strategy),
  };
}

import type { ClusterSnapshot } from "../../cluster/snapshot.ts";
import type { PodTemplate, Workload } from "../../resources/kubernetes.ts";
import type { Problem } from "../../resources/problem.ts";
import type { Rollout, RolloutStatus } from "../../resources/rollout.ts";
import type { StrategyRecord } from "../../routers/index.ts";
import type { Wait } from "../explanation.ts";
import type { Terms } from "../holds/terms.ts";
import type { StepPlugin } from "../plugins.ts";
import type { TrackedConfig } from "../revision/config.ts";
import type { Check } from "../target-groups/check.ts";
import type { Revisions } from "./revisions.ts";
import type { Runs } from "./runs.ts";
import type { Settings } from "./settings.ts";
import type { Traffic } from "./traffic.ts";

/** A Rollout and what it has in the cluster, typed and with defaults applied. */
export interface View extends Revisions {
  readonly snapshot: ClusterSnapshot;
  readonly nowMs: number;
  /** While there are problems, its spec is what can still be followed, and not what is stored. */
  readonly rollout: Rollout;
  /** What makes the stored Rollout invalid. Any problem freezes the update, and nothing new is made. */
  readonly problems: readonly Problem[];
  /** As it was found. */
  readonly record: StrategyRecord | undefined;
  readonly status: RolloutStatus;
  readonly settings: Settings;
  /** Its window and its order. */
  readonly terms: Terms;
  readonly workload: Workload | undefined;
  /** The pod template that is asked for, pointing at copies of any tracked configuration. */
  readonly template: PodTemplate;
  readonly config: TrackedConfig;
  readonly traffic: Traffic;
  readonly runs: Runs;
  readonly stepPlugins: readonly StepPlugin[];
  /**
   * Why an update may go no further for now: an invalid spec, `spec.paused`, missing configuration or the user's `hold`
   * rule. `classify` adds the order and the window, which depend on the attempt.
   */
  readonly externalPause: Wait | undefined;
  /** Set while it cannot be known whether an earlier Rollout of this name has left a stable revision. */
  readonly namesakeWait: Wait | undefined;
  /** What is being verified against AWS. */
  readonly checks: readonly Check[];
  /** `status.albs`, in a pass that has heard from AWS. */
  readonly albs?: readonly object[] | undefined;
}

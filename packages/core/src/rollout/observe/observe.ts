import type { ClusterSnapshot } from "../../cluster/snapshot.ts";
import { stableReplicaSet } from "../../identity/stable.ts";
import { isOwnedBy } from "../../resources/kinds.ts";
import type { ReplicaSet } from "../../resources/kubernetes.ts";
import type { Problem } from "../../resources/problem.ts";
import { type Rollout, rolloutSpec, rolloutStatus } from "../../resources/rollout.ts";
import { recordOf } from "../../routers/index.ts";
import { checkerOf, specProblems, withoutNulls } from "../../validation/index.ts";
import { roleLabelProblems } from "../../validation/selector.ts";
import type { Wait } from "../explanation.ts";
import { termsOf } from "../holds/terms.ts";
import type { Extensions, HoldRule } from "../plugins.ts";
import { configWait, type TrackedConfig, trackConfig } from "../revision/config.ts";
import { type Identity, identify } from "../revision/identity.ts";
import { bareTemplate } from "../revision/injected.ts";
import { withFormerTraffic } from "./former.ts";
import { followedRollout, frozenIdentity, MUST_BE_REPAIRED, selectorOf } from "./frozen.ts";
import { namesakeWait } from "./namesake.ts";
import { observeRevisions, replicaSetsOf } from "./revisions.ts";
import { analysisProblems, experimentStepProblems, observeRuns } from "./runs.ts";
import { type Settings, settingsOf } from "./settings.ts";
import { observeTraffic, type Traffic } from "./traffic.ts";
import type { View } from "./view.ts";
import { type PodSource, podSourceOf, runsPods } from "./workload.ts";

export type Observation = { readonly view: View } | { readonly problems: readonly Problem[] };

const MANUALLY_PAUSED: Wait = { on: "person", message: "manually paused" };
const checkStatus = checkerOf(rolloutStatus);

function askHold(snapshot: ClusterSnapshot, rollout: Rollout, rule: HoldRule | undefined): Wait | undefined {
  const hold = rule?.(snapshot, rollout);
  const until = hold?.until === undefined ? undefined : new Date(hold.until).toISOString();
  return hold && { on: "hold", message: hold.reason, until };
}

/** What a view is made from. */
interface Basis {
  readonly rollout: Rollout;
  readonly pods: PodSource;
  readonly settings: Settings;
  readonly traffic: Traffic;
  readonly config: TrackedConfig;
  readonly replicaSets: readonly ReplicaSet[];
  readonly identity: Identity;
  readonly problems: readonly Problem[];
}

function viewOf(snapshot: ClusterSnapshot, basis: Basis, extensions: Extensions): View {
  const { rollout, settings, config, problems } = basis;
  const { workload } = basis.pods;
  const record = recordOf(snapshot, rollout);
  const scene = {
    newestHash: basis.identity.hash,
    snapshot,
    rollout,
    available: extensions.routers,
    totalWeight: settings.totalWeight,
  };
  const traffic = withFormerTraffic(basis.traffic, record, scene);
  const ownPause = problems.length > 0 ? MUST_BE_REPAIRED : rollout.spec.paused ? MANUALLY_PAUSED : undefined;
  const view: View = {
    snapshot,
    nowMs: snapshot.nowMs,
    rollout,
    problems,
    record,
    status: rollout.status ?? {},
    settings,
    terms: termsOf(rollout),
    workload,
    template: config.template,
    config,
    traffic: runsPods(workload)
      ? { ...traffic, workloadPods: workload?.spec?.replicas ?? 1, handedBack: settings.replicas === 0 }
      : traffic,
    runs: observeRuns(snapshot, rollout),
    stepPlugins: extensions.steps,
    externalPause: ownPause ?? configWait(config) ?? askHold(snapshot, rollout, extensions.hold),
    namesakeWait: namesakeWait(snapshot, rollout),
    checks: [],
    ...observeRevisions(snapshot, rollout, basis.replicaSets, basis.identity),
  };
  return extensions.verify?.(view) ?? view;
}

/** Undefined for a Rollout that has no stable revision to fall back on, or no strategy that could be followed. */
function frozenBasis(
  snapshot: ClusterSnapshot,
  written: Rollout,
  problems: readonly Problem[],
  extensions: Extensions,
): Basis | undefined {
  const stable = stableReplicaSet(snapshot, written);
  const followed = stable && followedRollout(snapshot, written, selectorOf(stable), extensions);
  if (!stable || !followed) return undefined;
  const { rollout, settings } = followed;
  const source = podSourceOf(snapshot, rollout, settings.selector);
  const asked = "problems" in source || !(source.workload || rollout.spec.template) ? undefined : source;
  const pods = asked ?? { template: bareTemplate(stable), selector: settings.selector, workload: undefined };
  const config = { ...trackConfig(snapshot, rollout, pods.template), pending: [] };
  // Nothing is adopted, as the selector may be the mistake.
  const replicaSets = replicaSetsOf(snapshot, rollout, settings.selector).filter((one) => isOwnedBy(one, rollout));
  const wanted = asked && identify(snapshot, rollout, replicaSets, { ...asked, config });
  return {
    ...followed,
    pods,
    config,
    replicaSets,
    identity: frozenIdentity(rollout, replicaSets, stable, wanted),
    problems,
  };
}

/** Raw objects to a typed view, or to every problem that stands in the way of one. */
export function observe(snapshot: ClusterSnapshot, stored: Rollout, extensions: Extensions): Observation {
  const rollout = withoutNulls(stored);
  const own = specProblems(stored, extensions);
  const ofStatus = checkStatus(rollout.status ?? {}, ["status"]);
  const problems = [...own, ...ofStatus];
  const invalid = (): Observation => {
    const basis = ofStatus.length === 0 ? frozenBasis(snapshot, rollout, problems, extensions) : undefined;
    return basis ? { view: viewOf(snapshot, basis, extensions) } : { problems };
  };
  // References can be followed past a wrong value, but not through a wrong shape.
  if (problems.length > 0 && !isWellFormed(rollout)) return invalid();

  const source = podSourceOf(snapshot, rollout);
  const pods = "problems" in source ? undefined : source;
  const settings = settingsOf(rollout.spec, pods?.selector ?? {});
  // A router is entitled to valid settings.
  const available = own.length === 0 ? extensions.routers : [];
  const routing = observeTraffic(snapshot, rollout, settings, { template: pods?.template, available });
  problems.push(
    ...("problems" in source ? source.problems : []),
    ...routing.problems,
    ...analysisProblems(snapshot, rollout, extensions.providerNames),
  );
  if (pods && problems.length === 0) {
    const roles = roleLabelProblems(rollout.spec.strategy, pods.selector, pods.template.metadata?.labels);
    problems.push(...roles, ...experimentStepProblems(rollout, pods));
  }
  if (!pods || problems.length > 0) return invalid();

  const config = trackConfig(snapshot, rollout, pods.template);
  const replicaSets = replicaSetsOf(snapshot, rollout, settings.selector);
  const identity = identify(snapshot, rollout, replicaSets, { ...pods, config });
  const basis = { rollout, pods, settings, traffic: routing.traffic, config, replicaSets, identity, problems };
  return { view: viewOf(snapshot, basis, extensions) };
}

/** Whether the spec has the schema's types, although it may hold an unknown field or a value out of range. */
function isWellFormed(rollout: Rollout): boolean {
  const issues = rolloutSpec.safeParse(rollout.spec).error?.issues ?? [];
  return issues.every(({ code }) => code !== "invalid_type" && code !== "invalid_union");
}

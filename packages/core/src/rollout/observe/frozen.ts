// An invalid spec stops an update and nothing else. This is the Rollout to follow meanwhile: whatever of the spec can
// still be used, and for the rest what the cluster shows.
import type { ClusterSnapshot } from "../../cluster/snapshot.ts";
import { hashOf } from "../../identity/hash-label.ts";
import { LABELS } from "../../resources/keys.ts";
import type { LabelSelector, ReplicaSet } from "../../resources/kubernetes.ts";
import { type Rollout, rolloutSpecFields } from "../../resources/rollout.ts";
import { namesWiring, recordOf, type Strategy } from "../../routers/index.ts";
import { isRecord } from "../../support/json.ts";
import { specProblems } from "../../validation/index.ts";
import type { Wait } from "../explanation.ts";
import type { Extensions } from "../plugins.ts";
import type { Identity } from "../revision/identity.ts";
import { type Settings, settingsOf } from "./settings.ts";
import { observeTraffic, type Traffic } from "./traffic.ts";

export const MUST_BE_REPAIRED: Wait = { on: "person", message: "the spec must be repaired" };

interface Followed {
  readonly rollout: Rollout;
  readonly settings: Settings;
  readonly traffic: Traffic;
}

/** Its problems with other objects are not looked at here. */
function isValid(strategy: unknown, extensions: Extensions): strategy is Strategy {
  const alone = { spec: { strategy, revisionHistoryLimit: 2 ** 31 - 1 } };
  return isRecord(strategy) && !specProblems(alone, extensions).some(({ path }) => path[1] === "strategy");
}

/** The Rollout without the fields that the schema refuses, once for each strategy that is valid: its own, the recorded. */
function usableRollouts(rollout: Rollout, recorded: Strategy | undefined, extensions: Extensions): Rollout[] {
  const written: Record<string, unknown> = { ...rollout.spec };
  const usable = Object.entries(rolloutSpecFields).filter(
    ([field, schema]) => schema.safeParse(written[field]).success,
  );
  // No default could stand in for the number of pods.
  if (!isRecord(rollout.spec) || !usable.some(([field]) => field === "replicas")) return [];
  const spec = Object.fromEntries(usable.map(([field]) => [field, written[field]]));
  const own = isValid(spec.strategy, extensions) ? spec.strategy : undefined;
  // New steps start an update over and end an abort, which a spec that is invalid must not do.
  const withRecordedSteps = own?.canary &&
    recorded?.canary && { canary: { ...own.canary, steps: recorded.canary.steps } };
  return [[withRecordedSteps, own].find((one) => isValid(one, extensions)), recorded]
    .filter((strategy) => isValid(strategy, extensions))
    .map((strategy) => ({ ...rollout, spec: { ...spec, strategy } }));
}

/** The spec's own strategy if its Services and routers are in order, or are the recorded ones. Else the recorded one. */
export function followedRollout(
  snapshot: ClusterSnapshot,
  written: Rollout,
  selector: LabelSelector,
  extensions: Extensions,
): Followed | undefined {
  const record = recordOf(snapshot, written);
  const recorded = record?.strategy;
  for (const rollout of usableRollouts(written, recorded, extensions)) {
    const settings = settingsOf(rollout.spec, selector);
    const available = extensions.routers;
    const { traffic, problems } = observeTraffic(snapshot, rollout, settings, { available, isFrozen: true });
    if (problems.length === 0 || !record || namesWiring(record, rollout)) return { rollout, settings, traffic };
  }
  return recorded ? undefined : withUnknownTraffic(written, selector, extensions);
}

/**
 * With no strategy to read, as when another controller's Rollout is invalid at takeover, any revision may have traffic
 * and so keeps its pods. That still lets a Rollout at rest scale.
 */
function withUnknownTraffic(written: Rollout, selector: LabelSelector, extensions: Extensions): Followed | undefined {
  const { spec, status } = written;
  if (status?.stableRS !== status?.currentPodHash) return undefined;
  // Room for stable to grow beside the pods that the others keep.
  const strategy = { canary: { maxSurge: 2 ** 31 - 1 } };
  const [rollout] = usableRollouts({ ...written, spec: { ...spec, strategy } }, undefined, extensions);
  if (!rollout || !isRecord(spec)) return undefined;
  const settings = settingsOf(rollout.spec, selector);
  const traffic = { selectors: [], routes: [], routers: [], handovers: [], untraced: settings.totalWeight };
  return { rollout, settings, traffic };
}

export function selectorOf({ spec: { selector } }: ReplicaSet): LabelSelector {
  const { [LABELS.podTemplateHash]: _, ...matchLabels } = selector?.matchLabels ?? {};
  return { ...selector, matchLabels };
}

/** No update starts, so the newest revision stays the one in status, unless the template has gone back to stable's. */
export function frozenIdentity(
  { status }: Rollout,
  replicaSets: readonly ReplicaSet[],
  stable: ReplicaSet,
  asked: Identity | undefined,
): Identity {
  const hash = status?.currentPodHash ?? hashOf(stable);
  if (asked?.replicaSet && [hash, hashOf(stable)].includes(asked.hash)) return asked;
  const replicaSet = replicaSets.find((one) => hashOf(one) === hash);
  return { hash, digest: undefined, replicaSet, collisionCount: status?.collisionCount };
}

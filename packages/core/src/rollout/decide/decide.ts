// States to the desired state: first what the phase asks for, then what that means for each role and selector.

import type { Classification } from "../classify/classify.ts";
import { isPromoted, type Phase } from "../classify/phase.ts";
import type { Revision } from "../observe/revisions.ts";
import type { Selector } from "../observe/traffic.ts";
import type { View } from "../observe/view.ts";
import { newReplicaSet } from "../revision/replica-set.ts";
import { type DesiredState, named, type RevisionTarget, type SelectorTarget } from "./desired-state.ts";
import { formerSelectors, leaksFormerTraffic, stableTakesFormerRoutes } from "./handover.ts";
import { type PhaseTarget, phaseTarget } from "./phases.ts";
import { revisionTargets } from "./revisions.ts";
import { awaitedSelector, awaitsOpenService, selectorTarget, wouldFailRoute } from "./selectors.ts";

function selectorTargets(
  view: View,
  phase: Phase,
  { selects }: PhaseTarget,
  revisions: readonly RevisionTarget[],
): SelectorTarget[] {
  const stable = isPromoted(phase) ? view.newest : view.stable;
  const serving = "active" in phase ? phase.active : stable;
  const to = (selector: Selector, { name }: Revision): SelectorTarget =>
    selectorTarget(view, selector, named(revisions, name));
  const present = view.traffic.selectors
    .filter(({ former }) => !former)
    .map((selector) => {
      const asked = selects(selector);
      const wanted = wouldFailRoute(view, selector, asked, named(revisions, asked.name)) ? serving : asked;
      return to(selector, selector.hash !== wanted.hash && leaksFormerTraffic(view, phase, selector) ? stable : wanted);
    });
  const former = formerSelectors(view).map(({ selector, unpins }) => ({
    ...to(selector, stable),
    beforePods: false,
    ...(unpins && { revision: undefined, minReady: 0 }),
  }));
  return [...present, ...former];
}

export function decide(view: View, { phase, roles }: Classification): DesiredState {
  const { settings, newest, identity, config } = view;
  const { replicas, totalWeight, maxSurge, maxUnavailable } = settings;
  const handingOver = stableTakesFormerRoutes(view);
  const wanted = {
    ...phaseTarget(view, phase),
    ...(handingOver && { stableSize: replicas }),
    ...(awaitsOpenService(view) && { candidateSize: newest.size }),
  };
  const { canaryWeight = 0, arms = [], managedRoutes = [], maxUnready = 0, heldAt } = wanted;
  // Without a router an update is a rolling one, within maxSurge and maxUnavailable. With one, both sides have room.
  const budget =
    settings.strategy === "basic"
      ? { readyMin: replicas - maxUnavailable, sizeMax: handingOver ? undefined : replicas + maxSurge }
      : { readyMin: replicas - maxUnready };
  const revisions = revisionTargets(view, roles, wanted, budget.readyMin);
  const isToCreate = !newest.replicaSet && identity.digest !== undefined && !identity.predecessor;
  return {
    revisions,
    newest: {
      name: newest.name,
      number: view.newestNumber,
      configCopies: config.pending.filter(({ state }) => state === "unmade").map(({ object }) => object),
      manifest: isToCreate ? newReplicaSet(view, named(revisions, newest.name).role) : undefined,
      heldAt,
      awaits: awaitedSelector(view, phase, named(revisions, newest.name).role),
    },
    selectors: selectorTargets(view, phase, wanted, revisions),
    canaryWeight,
    arms,
    managedRoutes,
    limits: { replicas, totalWeight, maxUnavailable, ...budget },
  };
}

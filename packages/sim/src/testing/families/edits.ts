// An edit is made as people make it: they change the manifests, and apply those that differ.
import type { KubeObject } from "@rollstate/core";
import { sameJson } from "@rollstate/core/internal";
import fc from "fast-check";
import { findObject } from "../../cluster/cluster.ts";
import { copyOf } from "../../cluster/maps.ts";
import type { ScenarioEvent } from "../../scenario/scenario.ts";
import { labels, text } from "../../view/fields.ts";
import { templateHolder } from "../../view/template.ts";
import { rolloutAmong } from "../../view/view.ts";
import type { Strategy } from "../application.ts";
import { type Cast, castAfter, isSameObject, type Move, move, named } from "../moves/move.ts";
import { rarely, weighted } from "../rollout-arbitrary.ts";
import type { Names } from "../routers.ts";

/** A strategy, and the objects that it needs. */
export interface Design {
  readonly strategy: Strategy;
  readonly objects: readonly KubeObject[];
}

export function namesOf({ rollout, manifests }: Cast): Names {
  const { name } = rollout.metadata;
  const { canary, blueGreen } = rollout.spec.strategy ?? {};
  const subset = (side: string): string | undefined => text(canary, "trafficRouting", "istio", "destinationRule", side);
  const holder = templateHolder({ rollout, objects: manifests });
  return {
    router: name,
    stable:
      // A mistaken edit may have left it empty.
      (blueGreen?.activeService || undefined) ??
      canary?.stableService ??
      canary?.pingPong?.pongService ??
      subset("stableSubsetName") ??
      `${name}-stable`,
    canary:
      blueGreen?.previewService ??
      canary?.canaryService ??
      canary?.pingPong?.pingService ??
      subset("canarySubsetName") ??
      `${name}-canary`,
    labels: rollout.spec.selector?.matchLabels ?? labels(holder, "spec", "selector", "matchLabels") ?? {},
  };
}

/** Replaces each name wherever it is a whole value, or a host with a port. */
export function renamed<T extends object>(json: T, names: ReadonlyMap<string, string>): T {
  return JSON.parse(JSON.stringify(json), (_, value: unknown) =>
    typeof value === "string" ? value.replace(/^[^:]+(?=(:\d+)?$)/, (name) => names.get(name) ?? name) : value,
  );
}

const NOT_FOR_TRAFFIC =
  /^(Rollout|Deployment|ReplicaSet|PodTemplate|ConfigMap|Secret|.*AnalysisTemplate|HorizontalPodAutoscaler|PodDisruptionBudget|ResourceQuota)$/;

/** The Services and the routers' objects. */
export function trafficObjects(manifests: readonly KubeObject[]): KubeObject[] {
  return manifests.filter(({ kind }) => !NOT_FOR_TRAFFIC.test(kind));
}

/** In which order the objects of one commit reach the cluster, and whether what it drops is deleted. */
const habit = fc.record({
  rolloutFirst: rarely(4, true),
  gap: rarely(3, "0s", "5s"),
  pruneAfter: rarely(4, "45s", "0s"),
});

/** Edits the Rollout into a design. Without one, nothing happens. */
export function redesign<T>(
  arbitrary: fc.Arbitrary<T>,
  make: (value: T, cast: Cast) => Design | undefined,
): fc.Arbitrary<Move> {
  return move(fc.tuple(arbitrary, habit), ([value, { rolloutFirst, gap, pruneAfter }], cast) => {
    const design = make(value, cast);
    if (!design) return [];
    const { strategy, objects } = copyOf(design);
    const edit: ScenarioEvent[] = [{ strategy }];
    const applies = objects
      .filter((object) => !sameJson(object, findObject(cast.manifests, object.kind, object.metadata.name)))
      .map((apply) => ({ apply }));
    const inUse = (used: object, { metadata }: KubeObject): boolean =>
      JSON.stringify(used).includes(`"${metadata.name}"`);
    const dropped = trafficObjects(cast.manifests).filter(
      (object) =>
        inUse(cast.rollout.spec.strategy ?? {}, object) &&
        !objects.some((each) => isSameObject(each, object)) &&
        !(object.kind === "Service" && inUse(design, object)),
    );
    const pause = gap && applies.length > 0 ? [{ wait: gap }] : [];
    const prune =
      pruneAfter && dropped.length > 0
        ? [{ wait: pruneAfter }, ...dropped.map((object) => ({ delete: named(object) }))]
        : [];
    return [...(rolloutFirst ? [...edit, ...pause, ...applies] : [...applies, ...pause, ...edit]), ...prune];
  });
}

/** Reverts the commit. What was pruned comes back too. */
const revert: Move = ({ original, rollout }) => {
  const strategy = rolloutAmong(original)?.spec.strategy;
  if (!strategy || sameJson(strategy, rollout.spec.strategy)) return [];
  return [...trafficObjects(original).map((apply) => ({ apply })), { strategy }];
};

/** An edit by itself, with a new image in the same commit, or taken back a little later. */
export function committed(edits: fc.Arbitrary<Move>): fc.Arbitrary<Move> {
  const withImage = move(edits, (edit, cast) => [...edit(cast), { deploy: cast.images[1] as string }]);
  const regretted = move(fc.tuple(edits, fc.constantFrom("5s", "0s", "45s")), ([edit, wait], cast) => {
    const events = edit(cast);
    return [...events, { wait }, ...revert(events.reduce(castAfter, cast))];
  });
  return weighted([5, edits], [1, withImage], [1, regretted]);
}

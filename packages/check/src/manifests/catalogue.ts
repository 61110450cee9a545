import type { Kind, Need } from "@rollstate/core";
import { groupKind, isKind, KINDS, sameJson } from "@rollstate/core/internal";
import { groupBy } from "../group-by.ts";
import type { Manifest } from "./manifest.ts";
import { folderOf, foldersAbove } from "./paths.ts";
import { stringsIn, valueAt } from "./values.ts";

/** A need whose namespace is undefined is met in any. */
export type Query = Omit<Need, "namespace" | "owner"> & { readonly namespace: string | undefined };

export interface Match {
  readonly manifest: Manifest;
  /** A different object of the same name that is just as near. */
  readonly rival?: Manifest;
}

/** For each name that meets the query, the object that this Rollout means by it. */
export type Catalogue = (rollout: Manifest, query: Query) => readonly Match[];

const SHARED_KINDS = [KINDS.analysisTemplate, KINDS.clusterAnalysisTemplate, KINDS.configMap, KINDS.secret];

function indexKey(scope: string, kind: Kind, name?: string): string {
  return JSON.stringify([scope, groupKind(kind), name]);
}

function indexBy(manifests: readonly Manifest[], scopeOf: (manifest: Manifest) => string): Map<string, Manifest[]> {
  return groupBy(manifests, (manifest) => {
    const [scope, { object }] = [scopeOf(manifest), manifest];
    return [indexKey(scope, object), indexKey(scope, object, object.metadata.name)];
  });
}

/** What a file's own Rollouts use is theirs alone, unless it is of a kind that is made to be shared. */
function lendable(manifests: readonly Manifest[], rollouts: readonly Manifest[]): Manifest[] {
  const usedNames = new Set(
    rollouts.flatMap(({ file, object }) =>
      stringsIn([valueAt(object, ["spec", "strategy"]), valueAt(object, ["spec", "workloadRef"])]).map(
        (name) => `${file}\n${name}`,
      ),
    ),
  );
  return manifests.filter(
    ({ file, object }) =>
      SHARED_KINDS.some((kind) => isKind(object, kind)) || !usedNames.has(`${file}\n${object.metadata.name}`),
  );
}

/** Higher is nearer: an exact namespace, then the same folder, then words that the paths share, such as `prod`. */
function affinity(rollout: Manifest, { file, object }: Manifest, { namespace }: Query): number {
  const wordsOf = (path: string): string[] => path.replace(/\.\w+$/, "").split(/[/._-]/);
  const words = new Set(wordsOf(rollout.file));
  const sharedWords = new Set(wordsOf(file).filter((word) => words.has(word))).size;
  const sameFolder = folderOf(file) === folderOf(rollout.file);
  return Number(object.metadata.namespace === namespace) * 2000 + Number(sameFolder) * 1000 + sharedWords;
}

/** Of equals the last wins, as it would when they are applied in order. */
function best(namesakes: readonly Manifest[], rank: (manifest: Manifest) => number): Match {
  const [manifest, second] = namesakes.toSorted((a, b) => rank(a) - rank(b)).reverse() as [Manifest, Manifest?];
  const tied = second && rank(second) === rank(manifest) && !sameJson(second.object, manifest.object);
  return tied ? { manifest, rival: second } : { manifest };
}

/**
 * A Rollout looks in its own file, then in ever wider folders, then in the context. An object belongs to the nearest
 * folder that has a Rollout in or under it, so one environment never borrows from another.
 */
export function catalogueOf(manifests: readonly Manifest[], context: readonly Manifest[]): Catalogue {
  const rollouts = manifests.filter(({ object }) => isKind(object, KINDS.rollout));
  const inhabited = new Set(rollouts.flatMap(({ file }) => foldersAbove(file)));
  const homeOf = ({ file }: Manifest): string => foldersAbove(file).find((folder) => inhabited.has(folder)) ?? "";
  const byFile = indexBy(manifests, ({ file }) => file);
  const byHome = indexBy(lendable(manifests, rollouts), homeOf);
  const inContext = indexBy(context, () => "");
  return (rollout, query) => {
    const rings = [
      byFile.get(indexKey(rollout.file, query, query.name)),
      ...foldersAbove(rollout.file).map((folder) => byHome.get(indexKey(folder, query, query.name))),
      inContext.get(indexKey("", query, query.name)),
    ];
    const fits = ({ object: { metadata } }: Manifest): boolean =>
      !query.namespace || !metadata.namespace || metadata.namespace === query.namespace;
    const matches = new Map<string, Match>();
    for (const ring of rings) {
      for (const [name, namesakes] of groupBy(ring?.filter(fits) ?? [], ({ object }) => [object.metadata.name])) {
        if (!matches.has(name))
          matches.set(
            name,
            best(namesakes, (manifest) => affinity(rollout, manifest, query)),
          );
      }
      if (query.name !== undefined && matches.size > 0) break;
    }
    return [...matches.values()];
  };
}

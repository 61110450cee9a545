import type { Kind, Need } from "@rollstate/core";
import { groupKind, isKind, KINDS, sameJson } from "@rollstate/core/internal";
import { groupBy } from "../group-by.ts";
import type { Manifest } from "./manifest.ts";
import { folderOf, foldersAbove } from "./paths.ts";
import { stringsIn, valueAt } from "./values.ts";

export interface Query extends Omit<Need, "namespace" | "owner"> {
  /** If undefined, any will do. */
  readonly namespace: string | undefined;
  /** Only what is known to be deployed with the Rollout. Another target may go to another cluster. */
  readonly beside?: boolean;
  readonly accepts?: (manifest: Manifest) => boolean;
}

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

function homesOf({ target, file }: Manifest): readonly string[] {
  return target?.homes ?? [file];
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
function affinity(rollout: Manifest, other: Manifest, { namespace }: Query): number {
  const wordsOf = (manifest: Manifest): string[] =>
    [...homesOf(manifest), ...(manifest.target ? [manifest.target.name] : [])].flatMap((path) =>
      path.replace(/\.\w+$/, "").split(/[/._ -]/),
    );
  const words = new Set(wordsOf(rollout));
  const sharedWords = new Set(wordsOf(other).filter((word) => words.has(word))).size;
  const sameFolder = folderOf(homesOf(other)[0] ?? "") === folderOf(homesOf(rollout)[0] ?? "");
  return Number(other.object.metadata.namespace === namespace) * 2000 + Number(sameFolder) * 1000 + sharedWords;
}

/** Of equals the last wins, as it would when they are applied in order. */
function best(namesakes: readonly Manifest[], rank: (manifest: Manifest) => number): Match {
  const [manifest, second] = namesakes.toSorted((a, b) => rank(a) - rank(b)).reverse() as [Manifest, Manifest?];
  const tied = second && rank(second) === rank(manifest) && !sameJson(second.object, manifest.object);
  return tied ? { manifest, rival: second } : { manifest };
}

/** What a catalogue has to know of the repository, besides its objects. */
export interface Layout {
  /** Of the targets that may have a Rollout, rendered or not. */
  readonly targetHomes: readonly string[];
  /** A plain file in one of these is one that the kustomization does not list, so no target has it. */
  readonly kustomizationFolders: ReadonlySet<string>;
}

/**
 * A Rollout looks in its own file or target, then in ever wider folders, then in the context. An object belongs to the
 * nearest folder that has a Rollout in or under it, so one environment never borrows from another.
 */
export function catalogueOf(manifests: readonly Manifest[], context: readonly Manifest[], layout: Layout): Catalogue {
  const rollouts = manifests.filter(({ object, target }) => !target && isKind(object, KINDS.rollout));
  const inhabited = new Set([...rollouts.map(({ file }) => file), ...layout.targetHomes].flatMap(foldersAbove));
  const ownerOf = (manifest: Manifest): string =>
    foldersAbove(homesOf(manifest)[0] ?? "").find((folder) => inhabited.has(folder)) ?? "";
  const unitOf = ({ target, file }: Manifest): string => (target ? `\n${target.name}` : file);
  const byUnit = indexBy(manifests, unitOf);
  const byOwner = indexBy(
    lendable(manifests, rollouts).filter(({ target }) => target?.shared ?? true),
    ownerOf,
  );
  const inContext = indexBy(context, () => "");
  return (rollout, query) => {
    const isLent = ({ target, file }: Manifest): boolean =>
      rollout.target
        ? !query.beside && (target !== undefined || !layout.kustomizationFolders.has(folderOf(file)))
        : !query.beside || !target;
    const folders = [...new Set(homesOf(rollout).flatMap(foldersAbove))].sort((a, b) => b.length - a.length);
    const rings = [
      byUnit.get(indexKey(unitOf(rollout), query, query.name)),
      ...folders.map((folder) => byOwner.get(indexKey(folder, query, query.name))?.filter(isLent)),
      inContext.get(indexKey("", query, query.name)),
    ];
    const fits = (manifest: Manifest): boolean => {
      const { namespace } = manifest.object.metadata;
      return (!query.namespace || !namespace || namespace === query.namespace) && (query.accepts?.(manifest) ?? true);
    };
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

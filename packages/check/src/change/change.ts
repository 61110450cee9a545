// What merging does to a Rollout that is already running.
import { sameJson, stepHashes, templateDigest, trackConfig } from "@rollstate/core/internal";
import { FIGURE_NAMES, type FigureName, isWorse, type WorstFigures } from "../behaviour/figures.ts";
import { groupBy } from "../group-by.ts";
import type { Application } from "../manifests/application.ts";
import { folderOf, normalised } from "../manifests/paths.ts";
import type { Source } from "../manifests/text/documents.ts";
import type { Subject } from "../rules/subject.ts";

export interface FigureMove {
  readonly figure: FigureName;
  readonly from: number;
  readonly to: number;
  readonly worse: boolean;
}

export type Change =
  | { readonly kind: "added" }
  /** It is invalid before or after. */
  | { readonly kind: "unknown" }
  | {
      readonly kind: "compared";
      /** Why every pod is replaced, if it is. */
      readonly restartsPods: "template" | "configuration" | "restartAt" | false;
      /** An update that is under way, or was aborted, starts again from its first step. */
      readonly resetsSteps: boolean;
      /** The API server refuses a new selector. */
      readonly changesSelector: boolean;
      readonly moves: readonly FigureMove[];
    };

/** One side of a comparison. */
export interface Side {
  readonly subject?: Subject | undefined;
  readonly figures?: WorstFigures | undefined;
}

function restartCause(was: Subject, is: Subject): "template" | "configuration" | "restartAt" | false {
  const tracked = ({ snapshot, rollout, pods }: Subject): string =>
    templateDigest(trackConfig(snapshot, rollout, pods.template).template);
  if (templateDigest(was.pods.template) !== templateDigest(is.pods.template)) return "template";
  if (tracked(was) !== tracked(is)) return "configuration";
  return (is.settings.restartAtMs ?? 0) > (was.settings.restartAtMs ?? 0) && "restartAt";
}

function movesBetween(before: WorstFigures, after: WorstFigures): FigureMove[] {
  return FIGURE_NAMES.filter((figure) => before[figure] !== after[figure]).map((figure) => {
    const [from, to] = [before[figure], after[figure]];
    return { figure, from, to, worse: isWorse(figure, to, from) };
  });
}

export function changeBetween(before: Side | undefined, after: Side): Change {
  if (!before) return { kind: "added" };
  const [was, is] = [before.subject, after.subject];
  if (!was || !is || !before.figures || !after.figures) return { kind: "unknown" };
  const restartsPods = restartCause(was, is);
  const stepsOf = ({ rollout }: Subject): string => stepHashes(rollout.spec.strategy.canary?.steps).current;
  return {
    kind: "compared",
    restartsPods,
    resetsSteps: stepsOf(was) !== stepsOf(is) || restartsPods === "template" || restartsPods === "configuration",
    changesSelector: !sameJson(was.pods.selector, is.pods.selector),
    moves: movesBetween(before.figures, after.figures),
  };
}

/** How many parts two paths share, counted from their ends. */
function sharedTail(a: string, b: string): number {
  const [left = [], right = []] = [a, b].map((path) => normalised(path).split("/").reverse());
  const index = left.findIndex((part, position) => part !== right[position]);
  return index < 0 ? left.length : index;
}

/** How many parts each path has, after those that all of them begin with. */
function depthsOf(sources: readonly Source[]): Map<string, number> {
  const paths = new Map(sources.map(({ path }) => [path, normalised(path).split("/")]));
  const [first = [], ...others] = paths.values();
  const fork = first.findIndex((part, index) => others.some((parts) => parts[index] !== part));
  return new Map([...paths].map(([path, { length }]) => [path, length - (fork < 0 ? first.length : fork)]));
}

/** Whether a file has another place in its tree than it had, whatever folders the two trees are in. */
export function moveDetector(
  before: readonly Source[],
  after: readonly Source[],
): (was: string, is: string) => boolean {
  const [earlier, later] = [depthsOf(before), depthsOf(after)];
  return (was, is) => sharedTail(was, is) < Math.min(earlier.get(was) ?? 0, later.get(is) ?? 0);
}

/** Pairs each Rollout with its earlier self. Namesakes, as of several environments, are told apart by their paths. */
export function pairUp<T extends { readonly application: Application }>(
  before: readonly T[],
  after: readonly T[],
): Map<T, T> {
  const nameOf = ({ application: { namespace, name } }: T): string[] => [`${namespace}/${name}`];
  const earlier = groupBy(before, nameOf);
  const candidates = after.flatMap((is) =>
    (earlier.get(nameOf(is).join()) ?? []).map((was) => {
      const [a, b] = [was.application.file, is.application.file];
      return { was, is, likeness: sharedTail(a, b) + sharedTail(folderOf(a), folderOf(b)) };
    }),
  );
  const [pairs, taken] = [new Map<T, T>(), new Set<T>()];
  for (const { was, is } of candidates.sort((a, b) => b.likeness - a.likeness)) {
    if (pairs.has(is) || taken.has(was)) continue;
    pairs.set(is, was);
    taken.add(was);
  }
  return pairs;
}

// A user's object in which the Rollout weighs some lists of destinations, and leaves all else alone.
import type { Edit } from "../../actions/edit.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import type { Problem } from "../../resources/problem.ts";
import type { RouterContext, RouterState, Weights } from "../router.ts";
import { claimWeights } from "./claim.ts";
import { type Field, type Path, setFields } from "./fields.ts";
import { type Dialect, lackedSides, readSplit, type Split, splitFields } from "./split.ts";

export interface Weighted {
  readonly object: KubeObject;
  readonly dialect: Dialect;
  /** Each has both sides. */
  readonly splits: readonly Split[];
  readonly problems: readonly Problem[];
}

/** A split that the Rollout's field at `path` asks for, and how to tell a person where it is. */
export interface Selected {
  readonly split: Split;
  readonly path: Path;
  readonly place: string;
}

export function weightedIn(
  object: KubeObject,
  dialect: Dialect,
  selected: readonly Selected[],
  found: readonly Problem[] = [],
): Weighted {
  const splits: Split[] = [];
  const problems = [...found];
  for (const { split, path, place } of selected) {
    const lacked = lackedSides(dialect, split.destinations);
    if (lacked.length === 0) splits.push(split);
    for (const name of lacked) problems.push({ path, message: `${place} has no destination "${name}": add one` });
  }
  return { object, dialect, splits, problems };
}

export function readWeighted({ totalWeight }: RouterContext, { dialect, splits, problems }: Weighted): RouterState {
  return { splits: splits.map(({ destinations }) => readSplit(dialect, destinations, totalWeight)), problems };
}

export function weighWeighted(
  context: RouterContext,
  { object, dialect, splits }: Weighted,
  asked: Weights,
  further: readonly Field[] = [],
): Edit[] {
  const weights = dialect.armLike ? asked : { ...asked, arms: [] };
  return setFields(object, [
    ...splits.flatMap((split) => splitFields(dialect, split, weights, context.totalWeight)),
    ...claimWeights(context, object, weights),
    ...further,
  ]);
}

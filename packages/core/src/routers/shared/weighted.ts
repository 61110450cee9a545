// A user's object in which the Rollout weighs some lists of destinations, and leaves all else alone.
import type { Edit } from "../../actions/edit.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import type { Problem } from "../../resources/problem.ts";
import { isWellFormed } from "../configured.ts";
import type { RouterContext, RouterState, Weights } from "../router.ts";
import { claimWeights, formerConfigsIn, ourClaim } from "./claim.ts";
import type { Path } from "./fields.ts";
import { distinct, routerNameIn } from "./settings.ts";
import { type Dialect, lackedSides, readSplit, type Split, splitFields } from "./split.ts";
import { type Field, setFields } from "./writes.ts";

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

/**
 * What `select` finds, and what it found before the Rollout was last edited in mid-update. A split that was dropped
 * would keep its canary weight for ever, so it follows the others until all are back on stable and the claim ends.
 */
export function withDroppedSplits<Config>(
  context: RouterContext<Config>,
  object: KubeObject,
  select: (context: RouterContext<Config>, object: KubeObject) => Weighted,
): Weighted {
  const present = select(context, object);
  const former = formerConfigsIn(ourClaim(context, object), context.config)
    .filter((config) => isWellFormed(routerNameIn(context), config))
    .flatMap((config) => select({ ...context, config: config as Config }, object).splits)
    .filter(({ destinations }) => lackedSides(present.dialect, destinations).length === 0);
  if (former.length === 0) return present;
  return { ...present, splits: distinct([...present.splits, ...former], ({ path }) => path.join("/")) };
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

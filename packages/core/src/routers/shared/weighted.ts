// A user's object in which the Rollout weighs some lists of destinations, and leaves all else alone.
import type { Edit } from "../../actions/edit.ts";
import type { KubeObject } from "../../resources/kubernetes.ts";
import type { Problem } from "../../resources/problem.ts";
import { isWellFormed } from "../configured.ts";
import type { LiveWeights, RouterContext, RouterState, Weights } from "../router.ts";
import { claimWeights, formerNamings, ourClaim } from "./claim.ts";
import type { Json, Path } from "./fields.ts";
import { distinct, routerNameIn } from "./settings.ts";
import {
  type Dialect,
  destinationOf,
  lackedSides,
  readSplit,
  type Split,
  splitFields,
  withFormerSides,
} from "./split.ts";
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
 * What `select` finds, and what it found before the Rollout was edited in mid-update, which would keep its weight for
 * ever. Until the claim ends, a dropped split follows the others, and a replaced destination counts as its side.
 */
export function withFormerRoutes<Config>(
  context: RouterContext<Config>,
  object: KubeObject,
  select: (context: RouterContext<Config>, object: KubeObject) => Weighted,
): Weighted {
  const present = select(context, object);
  const former = formerNamings(ourClaim(context, object), context)
    .filter(({ config }) => isWellFormed(routerNameIn(context), config))
    .map((naming) => select({ ...context, ...naming, config: naming.config as Config }, object));
  if (former.length === 0) return present;
  const { dialect } = present;
  const formerSides = former.map((earlier) => earlier.dialect);
  const dropped = former
    .flatMap(({ splits }) => splits)
    .filter(({ destinations }) => lackedSides(dialect, destinations).length === 0);
  return {
    ...present,
    dialect: withFormerSides(dialect, formerSides),
    splits: distinct([...present.splits, ...dropped], ({ path }) => path.join("/")),
  };
}

/** Reads a split that is wholly the Rollout's, and whose destinations are Services. */
export function readOwnSplit(
  context: RouterContext,
  object: KubeObject | undefined,
  dialect: Dialect,
  destinations: readonly Json[],
  isOurWork: boolean,
): LiveWeights {
  const claim = ourClaim(context, object);
  const formerSides = formerNamings(claim, context).map((naming) => ({
    stable: naming.stableService,
    canary: naming.canaryService,
  }));
  // With all the weight on stable there is no claim. The one that has it was stable, whatever it was called.
  if (isOurWork && !claim && destinations.length === 2) {
    const idle = destinations.find((one) => dialect.weightOf(one) === 0);
    const serving = destinations.find((one) => one !== idle && dialect.nameOf(one) !== dialect.stable);
    // The idle one may be stable's by now. Then only the order tells, in which stable is written last.
    const wasStable = serving === destinations[1] || !destinationOf(dialect, destinations, dialect.stable);
    if (idle && serving && wasStable)
      formerSides.push({ stable: dialect.nameOf(serving), canary: dialect.nameOf(idle) });
  }
  return readSplit(withFormerSides(dialect, formerSides), destinations, context.totalWeight);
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

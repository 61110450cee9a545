import type { Edit } from "../actions/edit.ts";
import type { Need } from "../cluster/need.ts";
import type { ClusterSnapshot } from "../cluster/snapshot.ts";
import type { ObjectRef } from "../resources/kinds.ts";
import type { Problem } from "../resources/problem.ts";
import type { Rollout } from "../resources/rollout.ts";
import type { HeaderRoute, MirrorRoute, StringMatch } from "../resources/steps.ts";

/** What a Rollout asks of one router. */
export interface RouterSettings<Config = unknown> {
  /** Where `config` stands in the Rollout, for the paths of problems. */
  readonly path: Problem["path"];
  /** What the Rollout holds under the router's name, in `trafficRouting` or in `trafficRouting.plugins`. */
  readonly config: Config;
  /** The Services in their present roles, which ping-pong swaps. Empty when the Rollout names none. */
  readonly stableService: string;
  readonly canaryService: string;
  /** `maxTrafficWeight`: what a split's weights add up to. */
  readonly totalWeight: number;
  /** Whether the two Services are the ping-pong pair. */
  readonly pingPong: boolean;
  /** The names in `trafficRouting.managedRoutes`. */
  readonly managedRoutes: readonly string[];
}

export interface RouterContext<Config = unknown> extends RouterSettings<Config> {
  readonly snapshot: ClusterSnapshot;
  readonly rollout: Rollout;
  /** The Rollout's. */
  readonly namespace: string;
}

/** What a router can do besides weighing stable against canary. A Rollout that asks for more is invalid. */
export interface RouterSupport {
  /** Experiment templates with a `weight`. */
  readonly arms?: boolean;
  /** The ways in which a `setHeaderRoute` step may match a value. */
  readonly headerRoutes?: readonly (keyof StringMatch)[];
  readonly mirrorRoutes?: boolean;
  readonly maxTrafficWeight?: boolean;
  /** It is then given the ping-pong Services, if the Rollout names no stable and canary Service. */
  readonly pingPong?: boolean;
}

/** An experiment's template that takes traffic. */
export interface ArmWeight {
  readonly service: string;
  readonly weight: number;
  /** Its pods' hash label. Always given when writing; read back only by routers that select pods themselves. */
  readonly hash?: string;
}

/** One division of traffic, in whole numbers on the scale of `totalWeight`. */
export interface Weights {
  readonly stable: number;
  readonly canary: number;
  readonly arms: readonly ArmWeight[];
}

/** The pod-template hash that each side selects. Undefined selects every revision. */
export interface Subsets {
  readonly stable: string | undefined;
  readonly canary: string | undefined;
}

/** A `setHeaderRoute` or `setMirrorRoute` step that is in force. Its `match` is never empty. */
export type ManagedRoute =
  ({ readonly kind: "header" } & Required<HeaderRoute>) | ({ readonly kind: "mirror" } & Required<MirrorRoute>);

export interface LiveWeights extends Weights {
  /** The sides whose weight still goes to a destination that the Rollout has since replaced with another. */
  readonly replaced?: readonly ("stable" | "canary")[];
}

/** What a router's objects do right now. */
export interface RouterState {
  /**
   * One for each route that the router weighs, and at least one. Before it has made its own object, stable has all
   * the weight. What goes to others' destinations is left out, so a split may add up to less than `totalWeight`.
   */
  readonly splits: readonly LiveWeights[];
  /**
   * Whether the proxies are known to follow these weights. While it is false, no step passes on them and neither side
   * loses pods. Leave it out when the objects give no evidence either way: nothing then waits.
   */
  readonly verified?: boolean;
  /** Present when the router selects pods itself, instead of through the stable and canary Services. */
  readonly subsets?: Subsets;
  /** The names of the header and mirror routes that exist. */
  readonly managedRoutes?: readonly string[];
  /** Any problem makes the Rollout invalid. Only objects that it has marked as its own are then written. */
  readonly problems?: readonly Problem[];
}

/**
 * Translates between one traffic provider's objects and routes. It decides nothing: when a change is safe is settled
 * before it is asked. Each writing method returns at most one edit per object, and none when all is as asked.
 */
export interface Router<Config = unknown> {
  /** Its key in `trafficRouting`, or in `trafficRouting.plugins`. */
  readonly name: string;
  readonly supports?: RouterSupport;
  /** The sides that must have a ready pod even at weight 0, because the proxy otherwise fails the whole route. */
  readonly neverEmpty?: readonly ("stable" | "canary")[];
  /** What is wrong with the settings. No other method is called until this finds nothing, so they can rely on `Config`. */
  validate?(settings: RouterSettings): readonly Problem[];
  /** The objects that it reads. Asked again as they arrive, so one object may lead to another. */
  needs(context: RouterContext<Config>): readonly Need[];
  read(context: RouterContext<Config>): RouterState;
  /** Gives every split these weights. */
  setWeights(context: RouterContext<Config>, weights: Weights): readonly Edit[];
  /** Required when `read` gives subsets. */
  setSubsets?(context: RouterContext<Config>, subsets: Subsets): readonly Edit[];
  /** Makes exactly these routes to the canary exist, in this order of precedence. Required if it supports any. */
  setManagedRoutes?(context: RouterContext<Config>, routes: readonly ManagedRoute[]): readonly Edit[];
}

/** A router with the traits that only the built-in ones have, to behave as Argo's do. Not public. */
export interface InternalRouter<Config = unknown> extends Router<Config> {
  /** Its subsets also decide how pods are made, so the canary's is switched before the pods exist, once it is idle. */
  readonly subsetsBeforePods?: boolean;
  /** Where a side's subset is: an object of its own, or a named part of one. */
  subsetAt?(context: RouterContext<Config>, side: keyof Subsets): { holder: ObjectRef; name?: string } | undefined;
  /** It takes the ping-pong Services even if the Rollout also names a stable and a canary Service. */
  readonly prefersPingPong?: boolean;
  /** Objects that it only looks at. Unlike its `needs`, they are not the Rollout's to govern or hand over. */
  consults?(context: RouterContext<Config>): readonly Need[];
  /** The reason of the Kubernetes Event that records one of its edits, if any does. */
  eventReason?(edit: Edit): string | undefined;
}

import { judgeRest } from "../invariants/judge.ts";
import { judgeEnd } from "../temporal/judge.ts";
import type { View } from "../view/public.ts";
import { play } from "../world/clock.ts";
import { fork, presentView, type Session, type Setup, type World } from "../world/world.ts";
import { putClaimsFirst, watchingClaims } from "./claims.ts";
import { Contents } from "./contents.ts";
import { Graph } from "./graph.ts";
import type { Detail } from "./key/detail.ts";
import { Keys } from "./key/key.ts";
import { strictnessOf } from "./key/strictness.ts";
import { isAtRest, type Move, ordinaryMoves, type Position } from "./moves.ts";
import { rememberingPasses } from "./passes.ts";

export interface Bounds {
  /** The search stops at this many states, and then is no pass. */
  readonly statesMax: number;
  /** Whether a person takes the update further here, where one could. Default: always. */
  readonly approves?: (view: View) => boolean;
  /** A path is not followed past a state for which this holds. */
  readonly endsAt?: (view: View) => boolean;
  /** Called every thousand states, with how many disturbances the paths now being searched have. */
  readonly onProgress?: (states: number, disturbances?: number) => void;
}

interface Node extends Position {
  readonly state: number;
}

export type Stop =
  { readonly kind: "out-of-budget" | "claim-acts" } | { readonly kind: "violated"; readonly path: readonly Move[] };

/** With no move left, not even a person's, a resting place is also the end. */
export function judgeRestOf(position: Position, session: Session): void {
  judgeRest(session);
  if (ordinaryMoves(position).length === 0) judgeEnd(session);
}

/** A search in layers, each with one more disturbance than the last. */
export class Search {
  readonly graph = new Graph();
  transitions = 0;
  /** False once the frontier has been narrowed, after which a state may be met first on a longer path. */
  inOrder = true;
  /** Whether any path has made another revision stable. */
  completes = false;
  private readonly setup: Setup;
  private readonly keys: Keys;
  private layers = 0;
  private claimActs = false;
  private violated = false;
  /** The first state of the last layer. */
  private layerStart = -1;

  constructor(
    setup: Setup,
    private readonly root: Position,
    private readonly detail: Detail,
    private readonly bounds: Bounds,
    /** Its worlds would otherwise take most of a search's memory. */
    private readonly frontierMax: number,
  ) {
    const contents = new Contents();
    const reconciler = rememberingPasses(setup.reconciler, contents);
    const onAction = (): void => {
      this.claimActs = true;
    };
    this.setup = { ...setup, reconciler: detail.claims ? reconciler : watchingClaims(reconciler, onAction) };
    this.keys = new Keys(contents, detail);
  }

  /**
   * Finds, breadth first, the states that `movesOf` and what follows by itself lead to from the last layer. A state is
   * met first on a path with the fewest disturbances, so none is expanded twice.
   */
  addLayer(movesOf: (seed: Position) => Move[]): Stop | undefined {
    const seeds = this.lastLayer(this.layerStart, this.graph.children());
    this.layerStart = this.graph.size;
    this.layers += 1;
    let frontier: Node[] = [];
    for (let level = seeds.next(); !level.done || frontier.length > 0; level = seeds.next()) {
      const found: Node[] = [];
      for (const node of frontier) {
        const stop = this.expand(node, found);
        if (stop) return stop;
      }
      for (const seed of level.done ? [] : level.value) {
        for (const move of movesOf(seed)) {
          const stop = this.step(seed, move, false, found);
          if (stop) return stop;
        }
      }
      frontier = found;
      const stop = this.narrow(frontier);
      if (stop) return stop;
    }
    return undefined;
  }

  private expand(node: Node, found: Node[]): Stop | undefined {
    for (const move of ordinaryMoves(node, this.bounds.approves)) {
      // A person who keeps approving is no livelock.
      const stop = this.step(node, move, !move.some((event) => "promote" in event), found);
      if (stop) return stop;
    }
    return undefined;
  }

  /** Follows the excess to its end depth first, which keeps few worlds at a time. */
  private narrow(frontier: Node[]): Stop | undefined {
    const excess = frontier.splice(this.frontierMax);
    for (let node = excess.pop(); node; node = excess.pop()) {
      this.inOrder = false;
      const stop = this.expand(node, excess);
      if (stop) return stop;
    }
    return undefined;
  }

  /** Its states depth by depth. They are played again and not kept, as a world takes many times a state's memory. */
  private *lastLayer(start: number, children: ReadonlyMap<number, readonly number[]>): Generator<Node[], void> {
    for (let level: Node[] = [{ ...this.root, state: -1 }]; level.length > 0; ) {
      yield level.filter(({ state }) => state >= start);
      level = level
        .flatMap((node) =>
          (children.get(node.state) ?? []).map((state) => ({ state, ...this.after(node, this.graph.moveTo(state)) })),
        )
        .filter(({ view }) => !this.bounds.endsAt?.(view));
    }
  }

  private after({ world: from, images }: Position, move: Move): Position {
    const session = this.sessionOf(fork(from));
    for (const event of move) play(session, event);
    if (!this.detail.claims) putClaimsFirst(session.world.controller);
    return { world: session.world, view: presentView(session), images };
  }

  /** Makes a move, and adds the state that it leads to to `found` if it is new. */
  private step(from: Node, move: Move, byItself: boolean, found: Node[]): Stop | undefined {
    const { graph, bounds } = this;
    const { world, view, images } = this.after(from, move);
    this.transitions += 1;
    const key = this.keys.of(world);
    const strictness = strictnessOf(world, view);
    let state = graph.find(key, strictness);
    if (state === undefined && !this.violated) {
      const isNew = !graph.has(key);
      if (isNew && graph.keyCount >= bounds.statesMax) return { kind: "out-of-budget" };
      state = graph.add(key, strictness, from.state, move);
      this.completes ||= view.rollout.status?.stableRS !== this.root.view.rollout.status?.stableRS;
      if (!bounds.endsAt?.(view)) found.push({ state, world, view, images });
      if (isNew && graph.keyCount % 1000 === 0) bounds.onProgress?.(graph.keyCount, this.layers - 1);
      if (isAtRest(world)) judgeRestOf({ world, view, images }, this.sessionOf(fork(world)));
    }
    if (this.claimActs) return { kind: "claim-acts" };
    if (this.violated) return { kind: "violated", path: [...graph.pathTo(from.state), move] };
    // An endless analysis comes back to the same state with each measurement, and that is no livelock.
    const [was, is] = [from.world, world].map(({ players }) => players[0]?.history);
    const measured = is?.written !== was?.written && is?.changes === was?.changes;
    if (byItself && !measured && state !== undefined) graph.link(from.state, state);
    return undefined;
  }

  private sessionOf(world: World): Session {
    const violate = (): void => {
      this.violated = true;
    };
    return { world, setup: this.setup, report: () => {}, violate };
  }
}

// One router at work on a few objects, with no reconciler. It sees only what it asks for, frozen, as in a controller.
import type { Edit, KubeObject, Rollout, Router, RouterContext, RouterState } from "@rollstate/core";
import { gather, topicsOf } from "@rollstate/core";
import {
  applyJsonPatch,
  type ConfiguredRouter,
  formatProblems,
  KINDS,
  namespaceOf,
  routersOf,
} from "@rollstate/core/internal";
import { freeze } from "immer";
import { addressOf, addressOfObject, EPOCH_MS } from "../cluster/cluster.ts";
import { copyOf } from "../cluster/maps.ts";
import { demand } from "./clauses.ts";

export type Write = (context: RouterContext) => readonly Edit[] | undefined;

/** It never changes: each edit gives another. */
export class Bench {
  readonly objects: readonly KubeObject[];

  constructor(
    readonly router: Router,
    readonly rollout: Rollout,
    objects: readonly KubeObject[],
  ) {
    this.objects = freeze(copyOf(objects), true);
  }

  holding(objects: readonly KubeObject[]): Bench {
    return new Bench(this.router, this.rollout, objects);
  }

  /** Undefined if the Rollout does not name the router, or the router refuses its config. */
  configured(nowMs = EPOCH_MS): ConfiguredRouter | undefined {
    const { router, rollout } = this;
    const services = { ...KINDS.service, namespace: namespaceOf(rollout) };
    const { objects } = gather(
      rollout,
      (snapshot) => [
        services,
        ...routersOf(snapshot, rollout, [router]).flatMap(({ context }) => router.needs(context)),
      ],
      (topic) => this.objects.filter((object) => topicsOf(object).includes(topic)),
    );
    return routersOf({ nowMs, objects, feedback: {} }, rollout, [router])[0];
  }

  get context(): RouterContext {
    const configured = this.configured();
    demand(configured, "the Rollout does not name it, or its validate refuses the config");
    return configured.context;
  }

  /** What it reads, which must be free of problems. */
  read(): RouterState {
    const state = this.router.read(this.context);
    demand(!state.problems?.length, `read reports ${formatProblems(state.problems ?? [])}`);
    return state;
  }

  edits(write: Write): readonly Edit[] {
    const edits = write(this.context) ?? [];
    const twice = edits.find(
      (edit, at) => edits.findIndex(({ target }) => addressOf(target) === addressOf(edit.target)) < at,
    );
    demand(!twice, `it gives two edits for ${twice?.target.kind} ${twice?.target.name}`);
    return edits;
  }

  with(edit: Edit): Bench {
    const what = `its ${edit.verb} of ${edit.target.kind} ${edit.target.name}`;
    const present = this.objects.find((object) => addressOfObject(object) === addressOf(edit.target));
    const others = this.objects.filter((object) => object !== present);
    if (edit.verb === "create") {
      demand(!present, `${what} finds it there already; is it among its needs?`);
      return this.holding([...others, edit.object]);
    }
    demand(present, `${what} finds no such object`);
    if (edit.verb === "delete") return this.holding(others);
    const patched = applyJsonPatch(present, edit.patch) as KubeObject | undefined;
    demand(patched, `${what} does not apply`);
    return this.holding([...others, patched]);
  }

  /** After one pass of this write. */
  after(write: Write): Bench {
    return this.edits(write).reduce((bench: Bench, edit) => bench.with(edit), this);
  }

  /** A second pass may take away what the first has drained. A third has nothing left to do. */
  settled(write: Write): Bench {
    const bench = this.after(write).after(write);
    const [edit] = bench.edits(write);
    demand(!edit, `it goes on writing ${edit?.target.kind} ${edit?.target.name} when all is as asked`);
    return bench;
  }
}

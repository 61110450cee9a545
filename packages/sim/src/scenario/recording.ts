import type { KubeObject, Problem } from "@rollstate/core";
import { EPOCH_MS } from "../cluster/cluster.ts";
import { runsPods, startPods } from "../cluster/pods.ts";
import { watch } from "../controller/controller.ts";
import { Tally } from "../coverage/tally.ts";
import { rolloutsAmong } from "../view/several.ts";
import { viewNamed } from "../view/view.ts";
import { pass, play } from "../world/clock.ts";
import { msOf } from "../world/effects/effect.ts";
import { create } from "../world/effects/writers.ts";
import { servedAs } from "../world/hosting.ts";
import { emptyWorld, presentViews, type Session } from "../world/world.ts";
import { playAftermath } from "./aftermath.ts";
import { describe } from "./describe.ts";
import { notesOn } from "./notes.ts";
import { pluginsOf, type SimulateOptions, setupOf } from "./options.ts";
import { notesOnRoutes } from "./outages.ts";
import type { Checkpoint, Happening, Run, TraceEntry, Violation } from "./run.ts";
import type { Scenario } from "./scenario.ts";

const DEFAULT_SETTLE = "8s";

type Serve = (objects: readonly KubeObject[]) => readonly KubeObject[];

function entryOf(happening: Happening, atMs: number, session: Session, serve: Serve): TraceEntry {
  const views = presentViews(session);
  const { objects } = session.world.cluster;
  return {
    atMs,
    text: describe(happening),
    objects: () => serve(views.length > 1 ? [...objects.values()] : viewNamed(views).objects),
    view: (rollout = happening.rollout) => viewNamed(views, rollout),
    ...happening,
  };
}

/** A run in progress, whose events may be chosen as it goes. */
export interface Recording {
  readonly session: Session;
  readonly trace: readonly TraceEntry[];
  readonly problems: readonly Problem[];
  /** Only if it is `covered`. */
  readonly tally: Tally | undefined;
  /** Plays the scenario's next event, lets things settle and takes a checkpoint. */
  next(event: Scenario["events"][number]): void;
  /** Judges liveness, and ends the run. */
  finish(): Run;
}

/** Creates the manifests and takes the first checkpoint. */
export function record(
  scenario: Omit<Scenario, "events">,
  options: SimulateOptions,
  /** Whether coverage may be asked for, or will be. */
  covered?: "maybe" | "surely",
): Recording {
  const trace: TraceEntry[] = [];
  const plain = setupOf(scenario.manifests, options);
  const explainsAtOnce = covered === "surely" && !options.reconciler && !options.host;
  const tally = covered && new Tally(plain, pluginsOf(options), trace, explainsAtOnce);
  const setup = tally?.setup ?? plain;
  const world = emptyWorld(msOf(scenario.podStartup ?? "0s"), rolloutsAmong(setup.manifests));
  const { cluster } = world;
  const violations: Violation[] = [];
  const checkpoints: Checkpoint[] = [];
  const problems: Problem[] = [];
  const events: Scenario["events"][number][] = [];
  const { host } = setup;
  const serve: Serve = (objects) => (host ? objects.map((object) => servedAs(host, object)) : objects);
  const session: Session = {
    world,
    setup,
    report(happening) {
      const entry = entryOf(happening, cluster.nowMs - EPOCH_MS, session, serve);
      trace.push(entry);
      options.onEntry?.(entry);
    },
    violate(invariant, message, rollout) {
      world.halted ||= options.bail === true;
      if (violations.some((earlier) => earlier.invariant === invariant && earlier.rollout === rollout)) return;
      violations.push({
        invariant,
        ...(rollout !== undefined && { rollout }),
        message,
        atMs: cluster.nowMs - EPOCH_MS,
        traceLength: trace.length,
      });
    },
  };
  const note = (message: string | undefined, ...path: Problem["path"]): void => {
    if (message !== undefined) problems.push({ path, message });
  };
  const checkpoint = (): void => {
    pass(session, msOf(scenario.settle ?? DEFAULT_SETTLE));
    checkpoints.push({ atMs: cluster.nowMs - EPOCH_MS, objects: serve([...cluster.objects.values()]) });
  };
  for (const [index, manifest] of setup.manifests.entries()) note(create(session, manifest), "manifests", index);
  for (const object of scenario.deploymentsReady ? cluster.objects.values() : []) {
    if (object.kind === "Deployment" && runsPods(object)) startPods(cluster, object, Infinity);
  }
  watch(world);
  checkpoint();
  return {
    session,
    trace,
    problems,
    tally,
    next(event) {
      const path = ["events", events.push(event) - 1];
      if ("length" in event) for (const [index, part] of event.entries()) note(play(session, part), ...path, index);
      else note(play(session, event), ...path);
      checkpoint();
    },
    finish() {
      const { length } = trace;
      const { armed } = world;
      playAftermath(session);
      const invariants = setup.invariants.map(({ id }) => id);
      const parts = {
        trace: trace.slice(0, length),
        aftermath: trace.slice(length),
        notes: [...notesOn(trace, armed), ...notesOnRoutes(trace, length)],
      };
      const coverage = tally && { coverage: () => tally.findings(length).coverage };
      return {
        scenario: { ...scenario, events },
        checkpoints,
        ...parts,
        invariants,
        violations,
        problems,
        ...coverage,
      };
    },
  };
}

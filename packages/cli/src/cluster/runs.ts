// Commands to AnalysisRuns and Experiments.
import type { AnalysisRun, Experiment } from "@rollstate/core";
import { controllerOf, isFinal, KINDS } from "@rollstate/core/internal";
import { bodyOf } from "@rollstate/kube/internal";
import { plain } from "../terminal/text.ts";
import type { KindName } from "./kinds.ts";
import { mergePatch, type RolloutFlags, withEach } from "./rollout.ts";

function report({ kind, metadata }: AnalysisRun | Experiment, done: string): void {
  process.stdout.write(`${plain(`${kind.toLowerCase()} ${metadata.name} ${done}`)}\n`);
}

export function terminate(kind: KindName, names: readonly string[], flags: RolloutFlags): Promise<void> {
  return withEach<AnalysisRun | Experiment>(KINDS[kind], names, flags, async (client, run) => {
    const phase = run.status?.phase;
    if (isFinal(phase)) return report(run, `needs no change: it has ended as ${phase}`);
    bodyOf(await client.send(mergePatch(run, { spec: { terminate: true } })));
    report(run, "terminated");
  });
}

export function retryExperiments(names: readonly string[], flags: RolloutFlags): Promise<void> {
  return withEach<Experiment>(KINDS.experiment, names, flags, async (client, experiment) => {
    const owner = controllerOf(experiment);
    const { terminate } = experiment.spec;
    if (terminate && owner?.kind === KINDS.rollout.kind)
      throw new Error(
        `the Experiment was terminated, and belongs to the Rollout "${owner.name}": retry or promote that`,
      );
    // With `terminate` left set, it would end again at once.
    bodyOf(
      await client.send(mergePatch(experiment, { status: null, ...(terminate && { spec: { terminate: null } }) })),
    );
    report(experiment, "retried");
  });
}

import type { Diagnostic } from "@rollstate/check";
import { identityOf, withoutSecrets } from "@rollstate/check/internal";
import { printDiagnostics } from "../terminal/diagnostics.ts";
import { plainJson } from "../terminal/text.ts";
import { type Row, rowsOf } from "../timeline/rows.ts";
import type { SimulateFlags } from "./command.ts";
import type { Printer } from "./printer.ts";
import type { Simulation } from "./simulation.ts";

function rowJson({ atMs, type, text, view: { phase, step, revisions } }: Row): object {
  const pods = revisions.map(({ name, number, image, role, size, ready, share }) => ({
    name,
    number,
    image,
    role,
    size,
    ready,
    share,
  }));
  return { atMs, type, text, phase, step, revisions: pods };
}

function simulationJson(simulation: Simulation, verbose: boolean | undefined): object {
  const { application, run, startMs, last, figures, notes, notifications } = simulation;
  return {
    ...identityOf(application),
    phase: last.phase,
    message: last.message,
    figures,
    notes,
    invariants: run.invariants,
    violations: run.violations.map(({ invariant, message, atMs }) => ({ invariant, message, atMs: atMs - startMs })),
    notifications,
    timeline: rowsOf(simulation, verbose).map(rowJson),
  };
}

/** Prints one object at the end. Diagnostics also go to standard error, where a person still sees them. */
export function jsonPrinter({ scenario, verbose }: SimulateFlags): Printer {
  const diagnostics: Diagnostic[] = [];
  const results: { summary: object; checkpoints?: object[] }[] = [];
  return {
    diagnostics(more) {
      printDiagnostics(more);
      for (const diagnostic of more) diagnostics.push(diagnostic);
    },
    simulation(simulation) {
      const checkpoints = simulation.run.checkpoints.map(({ atMs, objects }) => ({
        atMs,
        objects: objects.map(withoutSecrets),
      }));
      results.push({ summary: simulationJson(simulation, verbose), ...(scenario !== undefined && { checkpoints }) });
    },
    end(refused) {
      const only = results.length === 1 ? results[0] : undefined;
      const rollouts = results.map(({ summary, checkpoints }) => (only ? summary : { ...summary, checkpoints }));
      const output = { rollouts, refused: refused.map(identityOf), diagnostics, checkpoints: only?.checkpoints };
      process.stdout.write(`${plainJson(output)}\n`);
    },
  };
}

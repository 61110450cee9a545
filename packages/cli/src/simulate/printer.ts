import type { Application, Diagnostic } from "@rollstate/check";
import type { Simulation } from "./simulation.ts";

/** One output format. It is told of things as they happen. */
export interface Printer {
  diagnostics(diagnostics: readonly Diagnostic[]): void;
  simulation(simulation: Simulation): void;
  /** `refused` are the Rollouts that were not simulated. */
  end(refused: readonly Application[]): void;
}

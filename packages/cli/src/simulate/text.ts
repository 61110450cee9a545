import type { Application } from "@rollstate/check";
import { titleOf } from "@rollstate/check/internal";
import { printDiagnostics } from "../terminal/diagnostics.ts";
import { type Paint, paintFor } from "../terminal/style.ts";
import { counted, formatDuration } from "../terminal/text.ts";
import { phaseTone } from "../timeline/phase.ts";
import { originMs, rowsOf } from "../timeline/rows.ts";
import { formatTimeline } from "../timeline/table.ts";
import type { SimulateFlags } from "./command.ts";
import { notificationLines } from "./notifications.ts";
import type { Printer } from "./printer.ts";
import type { Simulation } from "./simulation.ts";
import { factsOf, placeOf, shapeOf } from "./summary.ts";

function heading(simulation: Simulation, paint: Paint): string {
  return `${paint("bold", `Rollout ${titleOf(simulation.application)}`)}  ${paint("dim", shapeOf(simulation))}`;
}

function invariantLines({ run: { invariants, violations }, startMs }: Simulation, paint: Paint): string[] {
  const checked = `Checked ${counted(invariants.length, "invariant")}`;
  if (violations.length === 0) return [`${checked}: ${paint("green", "all held")}.`];
  return [
    `${checked}: ${paint("red", `${violations.length} broke`)}.`,
    ...violations.map(
      ({ invariant, message, atMs }) =>
        `  ${paint("red", invariant)} at ${formatDuration(Math.max(0, atMs - startMs))}: ${paint("none", message)}`,
    ),
  ];
}

function conclusion(simulation: Simulation, paint: Paint): string[] {
  const { application, last, figures, notes } = simulation;
  const phase = paint(phaseTone(last.phase), last.phase ?? "Unknown");
  return [
    `${paint("bold", `${titleOf(application)}:`)} ${phase}${paint("none", last.message && ` (${last.message})`)}`,
    ...(figures ? [factsOf(figures)] : []),
    ...invariantLines(simulation, paint),
    ...notes.map((note) => `${paint("yellow", "Note:")} ${paint("none", note)}`),
  ];
}

/** Prints each timeline as soon as it is known, and after several a line for each. */
export function textPrinter({ verbose }: SimulateFlags): Printer {
  const paint = paintFor(process.stdout);
  const print = (lines: readonly string[]): void => void process.stdout.write(`${lines.join("\n")}\n`);
  const summary: string[] = [];
  const summarise = (application: Application, result: string, remark = ""): void =>
    void summary.push(
      `${result} ${paint("none", titleOf(application))}  ${paint("dim", placeOf(application))}${remark}`,
    );
  const WIDTH = "Progressing ".length;
  return {
    diagnostics: printDiagnostics,
    simulation(simulation) {
      const { application, last, run } = simulation;
      const timeline = formatTimeline(rowsOf(simulation, verbose), originMs(simulation), paint);
      print([
        ...(summary.length > 0 ? [""] : []),
        heading(simulation, paint),
        ...timeline,
        ...notificationLines(simulation, paint, verbose),
        "",
        ...conclusion(simulation, paint),
      ]);
      const broken = run.violations.map(({ invariant }) => invariant).join(", ");
      summarise(
        application,
        paint(phaseTone(last.phase), (last.phase ?? "Unknown").padEnd(WIDTH)),
        broken && paint("red", `  broke ${broken}`),
      );
    },
    end(refused) {
      for (const application of refused) summarise(application, paint("red", "Invalid".padEnd(WIDTH)));
      if (summary.length > 1) print(["", paint("bold", counted(summary.length, "Rollout")), ...summary]);
    },
  };
}

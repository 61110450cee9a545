import { titleOf } from "@rollstate/check/internal";
import type { TraceEntry } from "@rollstate/sim";
import { chart } from "../html/chart.ts";
import { html, type Markup } from "../html/markup.ts";
import { page } from "../html/page.ts";
import { remark } from "../html/remark.ts";
import { printDiagnostics } from "../terminal/diagnostics.ts";
import { counted } from "../terminal/text.ts";
import { phaseTone } from "../timeline/phase.ts";
import type { SimulateFlags } from "./command.ts";
import type { Printer } from "./printer.ts";
import type { Simulation } from "./simulation.ts";
import { factsOf, placeOf, shapeOf } from "./summary.ts";

function section(simulation: Simulation, verbose: boolean | undefined): Markup {
  const { application, last, figures, notes, run, entries } = simulation;
  const hidden = Math.max(0, run.trace.indexOf(entries[0] as TraceEntry));
  const breaches = run.violations.map(({ invariant, message, traceLength }) => {
    const excerpt = { ...simulation, entries: entries.slice(0, Math.max(1, traceLength - hidden)) };
    return html`<h3 class="red">${invariant} broke</h3>${chart(excerpt, { breach: message, verbose })}`;
  });
  return html`<section>
<h2>${titleOf(application)} <small>${shapeOf(simulation)}</small></h2>
<p><b class="${phaseTone(last.phase)}">${last.phase ?? "Unknown"}</b> ${last.message && `(${last.message})`}
${figures && factsOf(figures)}
Checked ${counted(run.invariants.length, "invariant")}: ${breaches.length > 0 ? `${breaches.length} broke` : "all held"}.</p>
${notes.map((note) => html`<p class="yellow">${note}</p>`)}${chart(simulation, { verbose })}${breaches}
</section>\n`;
}

/** Prints one page at the end. Diagnostics also go to standard error, where a person still sees them. */
export function htmlPrinter({ verbose }: SimulateFlags): Printer {
  const [sections, remarks]: [Markup[], Markup[]] = [[], []];
  return {
    diagnostics(diagnostics) {
      printDiagnostics(diagnostics);
      for (const each of diagnostics) remarks.push(remark(each, each.code));
    },
    simulation: (simulation) => void sections.push(section(simulation, verbose)),
    end(refused) {
      const invalid = refused.map(
        (each) =>
          html`<section><h2>${titleOf(each)} <small>${placeOf(each)}</small></h2><b class="red">Invalid</b></section>`,
      );
      const notes = remarks.length > 0 && html`<section><h2>The files</h2>${remarks}</section>`;
      process.stdout.write(page("rollstate simulate", html`${sections}${invalid}${notes}`));
    },
  };
}

import type { Diagnostic, Finding } from "@rollstate/check";
import { headline } from "@rollstate/check/internal";
import { html, type Markup } from "./markup.ts";

/** A diagnostic or a finding, with its line of source, and `more` below. */
export function remark(about: Diagnostic | Finding, label: string, more?: Markup): Markup {
  const { severity, file, line, column, sourceLine, remedy } = about;
  return html`<article class="${severity}">
<p><b class="${severity}">${severity}</b> <code>${label}</code> <span class="dim">${file}:${line}:${column}</span></p>
<p>${headline(about)}</p>
${!more && sourceLine !== undefined && html`<pre>${line} | ${sourceLine}</pre>`}${remedy && html`<p class="dim">Remedy: ${remedy}</p>`}${more}
</article>\n`;
}

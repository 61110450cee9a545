import type { Diagnostic, SourceLocation } from "@rollstate/check";
import { formatPath } from "@rollstate/core/internal";
import { type Paint, paintFor, type Tone } from "./style.ts";
import { plain } from "./text.ts";

export const TONES: Readonly<Record<Diagnostic["severity"], Tone>> = { error: "red", warning: "yellow", notice: "dim" };

export function excerpt({ line, column, sourceLine }: SourceLocation, paint: Paint): string[] {
  if (!sourceLine?.trim()) return [];
  const shown = sourceLine.replaceAll("\t", " ");
  const gutter = `  ${line} | `;
  const indent = plain(shown.slice(0, column - 1)).length;
  return [
    paint("dim", gutter) + paint("none", shown),
    paint("dim", "| ".padStart(gutter.length)) + " ".repeat(indent) + paint("red", "^"),
  ];
}

/** In the `file:line:column:` form that editors and CI logs link. An error also shows its line. */
export function formatDiagnostic(diagnostic: Diagnostic, paint: Paint): string {
  const { file, line, column, severity, object, path, message, remedy } = diagnostic;
  const field = severity === "notice" ? "" : formatPath(path ?? []);
  const text = [object, field, message].filter(Boolean).join(": ");
  const lines = [
    `${paint("bold", `${file}:${line}:${column}:`)} ${paint(TONES[severity], `${severity}:`)} ${paint("none", text)}`,
    ...(severity === "error" ? excerpt(diagnostic, paint) : []),
    ...(remedy ? [`  ${paint("cyan", "remedy:")} ${paint("none", remedy)}`] : []),
  ];
  return `${lines.join("\n")}\n`;
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  const paint = paintFor(process.stderr);
  process.stderr.write(diagnostics.map((diagnostic) => formatDiagnostic(diagnostic, paint)).join(""));
}

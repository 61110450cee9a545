import type { Finding } from "../findings/finding.ts";
import { plain, plainJson } from "../text.ts";
import { linesOf } from "./lines.ts";
import { type Report, verdictOf } from "./report.ts";

/** Viewers read `[text](target)` as a link and `{0}` as a placeholder. */
function messageOf(lines: readonly string[]): object {
  const literal = (line: string): string =>
    plain(line)
      .replace(/[\\[\]]/g, "\\$&")
      .replace(/[{}]/g, "$&$&");
  return { text: lines.map(literal).join("\n") };
}

function uriOf(file: string): string {
  const encoded = plain(file).split("/").map(encodeURIComponent).join("/");
  if (/^[a-z]:\//i.test(file)) return `file:///${encoded.replace("%3A", ":")}`;
  return file.startsWith("/") ? `file://${encoded}` : encoded;
}

function resultOf(finding: Finding, { rules }: Report): object {
  const { rule, severity, file, line, column, sourceLine, counterexample } = finding;
  const region = { startLine: line, startColumn: column };
  const contextRegion = sourceLine === undefined ? undefined : { startLine: line, snippet: { text: sourceLine } };
  return {
    ruleId: rule,
    ruleIndex: rules.findIndex(({ id }) => id === rule),
    level: severity,
    message: messageOf(linesOf(finding)),
    locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(file) }, region, contextRegion } }],
    properties: counterexample && { scenario: counterexample.scenario },
  };
}

/** A SARIF 2.1.0 log, for code scanning. */
export function toSarif(report: Report, { toolVersion }: { readonly toolVersion?: string } = {}): string {
  const rules = report.rules.map(({ id, reason, remedy }) => ({
    id,
    shortDescription: { text: reason },
    fullDescription: { text: reason },
    help: { text: remedy ? `${reason} Remedy: ${remedy}.` : reason },
  }));
  // GitHub's code scanning raises an alert for every result, whatever its `suppressions` say.
  const suppressed = report.suppressed.map((finding) => ({
    ...resultOf(finding, report),
    suppressions: [{ kind: "inSource", justification: finding.reason }],
  }));
  const toolConfigurationNotifications = report.idlePolicies.map((name) => ({
    level: "warning",
    message: messageOf([`No Rollout here is in the scope of policy "${name}".`]),
  }));
  const run = {
    tool: { driver: { name: "rollstate", version: toolVersion, rules } },
    invocations: [{ executionSuccessful: verdictOf(report) !== "incomplete", toolConfigurationNotifications }],
    columnKind: "utf16CodeUnits",
    results: report.findings.map((finding) => ({ ...resultOf(finding, report), suppressions: [] })),
    properties: { suppressed },
  };
  return `${plainJson({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] })}\n`;
}

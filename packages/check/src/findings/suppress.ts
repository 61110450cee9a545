import type { Config } from "../config/config.ts";
import type { Manifest } from "../manifests/manifest.ts";
import { BAD_SUPPRESSION, isFixed } from "../rules/input.ts";
import { didYouMean } from "../spelling.ts";
import { type Finding, placeIn } from "./finding.ts";

const PREFIX = "ignore.rollstate/";

function suppressionsOf({ object }: Manifest): [rule: string, reason: string][] {
  return Object.entries(object.metadata.annotations ?? {})
    .filter(([key]) => key.startsWith(PREFIX))
    .map(([key, reason]) => [key.slice(PREFIX.length), typeof reason === "string" ? reason.trim() : ""]);
}

function faultOf(rule: string, reason: string, { suppression }: Config, ids: readonly string[]): string | undefined {
  if (suppression === "forbidden") return "the config forbids suppression";
  if (isFixed(rule)) return `${rule} cannot be suppressed`;
  if (!ids.includes(rule)) return ["no rule or policy has this id", didYouMean(rule, ids)].filter(Boolean).join(": ");
  return reason ? undefined : "it gives no reason";
}

/** The annotations that are meant to suppress something, and do not. */
export function suppressionFindings(manifest: Manifest, config: Config, ids: readonly string[]): Finding[] {
  return suppressionsOf(manifest).flatMap(([rule, reason]) => {
    const fault = faultOf(rule, reason, config, ids);
    if (!fault) return [];
    const { id, remedy } = BAD_SUPPRESSION;
    const place = placeIn(manifest, ["metadata", "annotations", PREFIX + rule]);
    return { rule: id, severity: "warning", message: `this has no effect, as ${fault}`, remedy, ...place };
  });
}

/** The reason that one of `holders` gives for ignoring the finding, if the config lets it. */
export function excuseFor(
  { rule, severity }: Finding,
  holders: readonly Manifest[],
  config: Config,
): string | undefined {
  const allowed = config.suppression === "warnings-only" ? severity === "warning" : config.suppression !== "forbidden";
  if (!allowed || isFixed(rule)) return undefined;
  return holders.flatMap(suppressionsOf).find(([id, reason]) => id === rule && reason)?.[1];
}

import type { CanaryStrategy } from "../resources/rollout.ts";
import {
  entriesOf,
  hasOwnField,
  isWellFormed,
  type RouterEntry,
  routerNamed,
  settingsOf,
} from "../routers/configured.ts";
import type { Router, RouterSupport } from "../routers/router.ts";
import { CANARY_PATH, ROUTING_PATH, TOTAL_PATH } from "../routers/shared/settings.ts";
import { type Findings, type Path, startsWith } from "./findings.ts";
import type { Salvaged } from "./schema.ts";

/** The routers that a Rollout configures, for judging what its steps ask of them. */
export interface Routing {
  readonly routers: readonly Router[];
  /** Reports the field at `path` unless one of them supports the feature. */
  require(feature: keyof RouterSupport, path: Path): void;
}

function checkSettings(findings: Findings, canary: Salvaged<CanaryStrategy>, router: Router, entry: RouterEntry): void {
  const isIntact = findings.isIntact(entry.path);
  if (!router.validate || !(isIntact || isWellFormed(entry.name, entry.config))) return;
  const problems = router.validate(settingsOf(canary, undefined, router, entry));
  // What the router misses in a config that the schema has cut is most likely the part that was cut.
  findings.add(isIntact ? problems : problems.filter(({ path }) => !startsWith(path, entry.path)));
}

export function checkRouting(
  findings: Findings,
  canary: Salvaged<CanaryStrategy>,
  available: readonly Router[],
): Routing {
  const entries = entriesOf(canary);
  const routers: Router[] = [];
  for (const entry of entries) {
    const { name, path } = entry;
    const router = routerNamed(name, available);
    if (hasOwnField(name) && path.at(-2) === "plugins") {
      findings.report(path, `"${name}" is no plugin: move it to trafficRouting.${name}`);
    } else if (!router) {
      findings.report(path, `router "${name}" was not supplied: add it to your plugins' \`routers\`, or remove it`);
    } else {
      routers.push(router);
      checkSettings(findings, canary, router, entry);
    }
  }

  function require(feature: keyof RouterSupport, path: Path): void {
    const supports = (router: Router): boolean => Boolean(router.supports?.[feature]);
    // Nothing is known of what a missing router could do.
    if (routers.length < entries.length || routers.some(supports)) return;
    const able = [...new Set(available.filter(supports).map(({ name }) => name))].join(", ") || "none was supplied";
    const cause =
      routers.length > 0 ? `${routers.map(({ name }) => name).join(" and ")} cannot do this` : "needs a router";
    findings.report(
      path,
      `${cause}: remove it, or configure a router that can (${able}) in trafficRouting`,
      ROUTING_PATH,
    );
  }

  if (canary.trafficRouting?.maxTrafficWeight !== undefined) require("maxTrafficWeight", TOTAL_PATH);
  if (canary.trafficRouting && canary.pingPong) require("pingPong", [...CANARY_PATH, "pingPong"]);
  return { routers, require };
}

// A user's own code, in TypeScript or JavaScript.

import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { Policy } from "@rollstate/check";
import { pluginsFault } from "@rollstate/check/internal";
import type { HoldRule, Plugins } from "@rollstate/core";
import { messageOf } from "@rollstate/core/internal";
import { fileError } from "./error.ts";

/** A pipeline that runs rollstate as an action or a hook has not installed it beside the module. */
async function ownLibraries(): Promise<Record<string, unknown>> {
  return {
    rollstate: await import("@rollstate/core"),
    "rollstate/sim": await import("@rollstate/sim"),
    "rollstate/check": await import("@rollstate/check"),
  };
}

async function exportsOf(path: string): Promise<Record<string, unknown>> {
  await readFile(path).catch((error: unknown) => Promise.reject(fileError("read", path, error)));
  const { createJiti } = await import("jiti");
  const virtualModules = await ownLibraries();
  const jiti = createJiti(import.meta.url, { fsCache: false, interopDefault: false, virtualModules });
  return jiti.import<Record<string, unknown>>(resolve(path)).catch((error: unknown) => {
    throw new Error(`cannot load ${path}: ${messageOf(error).replace(/\s*\n\s*/g, " ")}`);
  });
}

async function policiesIn(path: string): Promise<Policy[]> {
  const { policies } = await exportsOf(path);
  if (!Array.isArray(policies)) throw new Error(`${path} must export a list named policies`);
  return policies;
}

export async function loadPolicies(paths: readonly string[]): Promise<Policy[]> {
  return (await Promise.all(paths.map(policiesIn))).flat();
}

async function pluginsIn(path: string): Promise<Plugins> {
  const { plugins } = await exportsOf(path);
  if (plugins === undefined)
    throw new Error(`${path} must export an object named plugins, such as { routers: [mine] }`);
  const fault = pluginsFault(plugins);
  if (fault) throw new Error(`${path}: ${fault}`);
  return plugins as Plugins;
}

/** The lists of all the modules are joined, and an update is held if any of them holds it. */
export async function loadPlugins(paths: readonly string[]): Promise<Plugins> {
  const all = await Promise.all(paths.map(pluginsIn));
  const holds = all.flatMap(({ hold }) => hold ?? []);
  const hold: HoldRule = (snapshot, rollout) => holds.map((each) => each(snapshot, rollout)).find(Boolean);
  return {
    routers: all.flatMap(({ routers = [] }) => routers),
    steps: all.flatMap(({ steps = [] }) => steps),
    ...(holds.length > 0 && { hold }),
    ...(all.some((each) => each.providerNames) && { providerNames: all.flatMap((each) => each.providerNames ?? []) }),
  };
}

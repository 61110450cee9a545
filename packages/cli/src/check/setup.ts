import type { Config } from "@rollstate/check";
import type { AssessOptions } from "@rollstate/check/internal";
import { loadPlugins, loadPolicies } from "../files/modules.ts";

/** What a thread needs to assess jobs. Functions cannot be sent to it, so it loads the modules itself. */
export interface Setup {
  readonly config: Config;
  readonly policyModules: readonly string[];
  readonly pluginModules: readonly string[];
  readonly exhaustive: boolean;
}

export async function optionsOf({ config, policyModules, pluginModules, exhaustive }: Setup): Promise<AssessOptions> {
  return { config, exhaustive, policies: await loadPolicies(policyModules), plugins: await loadPlugins(pluginModules) };
}

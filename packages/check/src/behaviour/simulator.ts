import { createReconciler, type Plugins } from "@rollstate/core";
import type { SimulateOptions } from "@rollstate/sim";

/** The simulator needs a user's routers twice: in the reconciler, and to trace the traffic. */
export function simulatorOptions(plugins: Plugins = {}): Pick<SimulateOptions, "reconciler" | "routers"> {
  return { reconciler: createReconciler(plugins), routers: plugins.routers };
}

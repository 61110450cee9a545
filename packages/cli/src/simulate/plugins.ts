import { unknownPluginsOf } from "@rollstate/check/internal";
import { createReconciler, type Plugins, type Reconciler } from "@rollstate/core";
import { sameJson } from "@rollstate/core/internal";

const ADVICE = "export it from a --plugin module, or use rollstate check, which stands in for it";

/** The core tells a programmer how to supply a plugin. This tells someone at the command line. */
export function advisingReconciler(plugins: Plugins): Reconciler {
  const reconciler = createReconciler(plugins);
  return {
    ...reconciler,
    validate(snapshot, rollout) {
      const unknown = unknownPluginsOf(rollout, plugins);
      return reconciler.validate(snapshot, rollout).map((problem) => {
        const plugin = unknown.find(({ path }) => sameJson(path, problem.path));
        return plugin
          ? { ...problem, message: `${plugin.kind} "${plugin.name}" was not supplied: ${ADVICE}` }
          : problem;
      });
    },
  };
}

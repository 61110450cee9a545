import { join } from "node:path";
import { buildPrivately } from "../../../cli/test/build.ts";
import { ROOT } from "./processes.ts";

const entryOf = (name: string): string => join(ROOT, `packages/${name}/src/index.ts`);

/** Bundles users' programs, by name, and gives their folder. `kube` stands for `rollstate/kube`. */
export function buildPrograms(entry: Record<string, string>, kube = entryOf("kube")): Promise<string> {
  return buildPrivately({
    entry,
    esbuildOptions(options) {
      options.alias = { rollstate: entryOf("core"), "rollstate/kube": kube };
    },
  });
}

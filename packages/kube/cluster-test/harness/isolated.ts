import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "./processes.ts";

/** Runs vitest, with this program's arguments, in an empty network namespace. Nothing can be downloaded from inside. */
export function runWithoutNetwork(config: string): void {
  const vitest = [join(ROOT, "node_modules/.bin/vitest"), "run", "--config", config, ...process.argv.slice(2)];
  const { status, error } = spawnSync("unshare", ["--map-root-user", "--net", ...vitest], { stdio: "inherit" });
  if (error) throw new Error("these tests need Linux and its `unshare`", { cause: error });
  process.exitCode = status ?? 1;
}

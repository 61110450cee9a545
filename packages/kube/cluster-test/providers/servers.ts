import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { output, ROOT } from "../harness/processes.ts";

const PACKAGES = ["graphite-web==1.1.10", "whisper==1.1.10", "gunicorn", "moto[server]==5.2.1"];

export const PYTHON = join(ROOT, "node_modules/.cache/python", PACKAGES.join("+").replace(/[^\w.+]+/g, "-"));

export async function installServers(): Promise<void> {
  const done = join(PYTHON, "installed");
  if (existsSync(done)) return;
  await output("python3", ["-m", "venv", PYTHON]);
  // Or else Graphite would install itself in /opt.
  process.env.GRAPHITE_NO_PREFIX = "true";
  await output(join(PYTHON, "bin/pip"), ["install", "--quiet", "--no-compile", ...PACKAGES]);
  writeFileSync(done, "");
}

// The explorer's states a second, and its memory. Pass a number of states to go further: `-- 1000000`.
import { explore } from "../src/index.ts";
import { manifestsOf } from "../src/testing/application.ts";

const statesMax = Number(process.argv[2] ?? 50_000);
const steps = [{ setWeight: 25 }, { pause: {} }, { setWeight: 50 }, { pause: {} }, { setWeight: 75 }];
const manifests = manifestsOf({ spec: { replicas: 10 }, canary: { steps, dynamicStableScale: true }, router: "smi" });

// Resident memory also holds garbage that a roomy machine has not bothered to collect.
let liveBytes = 0;
function weigh(states: number): void {
  if (states % 50_000 > 0) return;
  gc?.();
  liveBytes = Math.max(liveBytes, process.memoryUsage().heapUsed);
}

const start = process.cpuUsage();
const { kind, states, transitions } = explore(manifests, { disturbancesMax: 2, statesMax, onProgress: weigh });
const { user, system } = process.cpuUsage(start);
if (kind === "violated") throw new Error("the search found a violation");

const perSecond = (count: number): string => ((count * 1e6) / (user + system)).toFixed(0);
console.log(
  `explorer, ${states} states: ${perSecond(states)} states and ${perSecond(transitions)} transitions a second`,
);
console.log(
  `explorer, ${states} states: ${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MiB peak resident memory`,
);
if (liveBytes > 0)
  console.log(`explorer, ${states} states: ${(liveBytes / 2 ** 20).toFixed(0)} MiB of live heap at most`);

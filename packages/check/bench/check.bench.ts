// The command as a user runs it, from process start. The clock time is true only on an idle machine.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { stringify } from "yaml";

const CONFIG = { policies: [{ maxExposure: 50, minReady: "50%", maxPods: "400%", maxRollbackTime: "5m" }] };

function gateOf(index: number, name: string): object {
  const analysis = { analysis: { templates: [{ templateName: name }] } };
  return [{ pause: {} }, analysis, analysis][index % 3] ?? {};
}

/** Canaries with and without a router, and blue-green. They have 3 to 7 steps and 2 to 20 replicas; a fourth autoscale. */
function applicationOf(index: number): object[] {
  const name = `app-${index}`;
  const labels = { app: name };
  const named = (apiVersion: string, kind: string, spec: object, suffix = ""): object => ({
    apiVersion,
    kind,
    metadata: { name: name + suffix },
    spec,
  });
  const wait = { pause: { duration: `${1 + (index % 11)}m` } };
  const later = [{ setWeight: 50 }, wait, { setWeight: 75 + (index % 7) }, wait, { setWeight: 100 }];
  const steps = [{ setWeight: 10 + (index % 13) }, gateOf(index, name), ...later.slice(0, 1 + ((index + 2) % 5))];
  const routing = { stableService: name, canaryService: `${name}-next`, trafficRouting: { smi: {} } };
  const blueGreen = { activeService: name, previewService: `${name}-next`, autoPromotionEnabled: false };
  const strategy = index % 7 === 6 ? { blueGreen } : { canary: { ...(index % 2 === 0 && routing), steps } };
  const replicas = 2 + ((index + 4) % 19);
  const autoscaled = index % 4 === 1;
  const template = { metadata: { labels }, spec: { containers: [{ name: "app", image: `${name}:v1` }] } };
  const provider = { prometheus: { address: "http://prometheus:9090", query: `errors{app="${name}"}` } };
  const metric = { name: "errors", interval: "1m", count: 3, successCondition: "all(result, # < 0.01)", provider };
  const scaleTargetRef = { apiVersion: "argoproj.io/v1alpha1", kind: "Rollout", name };
  const autoscaler = { scaleTargetRef, minReplicas: replicas, maxReplicas: 3 * replicas };
  const spec = { ...(!autoscaled && { replicas }), selector: { matchLabels: labels }, template, strategy };
  return [
    named("argoproj.io/v1alpha1", "Rollout", spec),
    named("argoproj.io/v1alpha1", "AnalysisTemplate", { metrics: [metric] }),
    ...["", "-next"].map((suffix) => named("v1", "Service", { selector: labels, ports: [{ port: 80 }] }, suffix)),
    ...(autoscaled ? [named("autoscaling/v2", "HorizontalPodAutoscaler", autoscaler)] : []),
  ];
}

const folder = resolve(mkdtempSync("node_modules/.cache/bench-"));
const USAGE = `process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;

function measure(title: string, count: number, ...flags: string[]): void {
  const path = join(folder, `${count}.yaml`);
  const objects = Array.from({ length: count }, (_, index) => applicationOf(index + 2)).flat();
  writeFileSync(path, objects.map((object) => stringify(object, { aliasDuplicateObjects: false })).join("---\n"));
  const words = ["check", path, "--config", join(folder, "config.json"), "--format", "json", ...flags];
  const start = performance.now();
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", `data:text/javascript,${USAGE}`, join(folder, "dist/cli.js"), ...words],
    { encoding: "utf8", maxBuffer: 2 ** 28 },
  );
  const seconds = (performance.now() - start) / 1000;
  const { verdict, rollouts } = JSON.parse(stdout);
  if (verdict === "incomplete" || rollouts.filter((each: object) => "figures" in each).length !== count) {
    throw new Error(`not every Rollout was simulated: ${stderr}`);
  }
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split("\n").at(-1) ?? "");
  const cpu = ((userCPUTime + systemCPUTime) / 1e6).toFixed(2);
  const states = rollouts[0].statesSearched ? `, ${rollouts[0].statesSearched} states` : "";
  console.log(
    `check ${title}${states}: ${seconds.toFixed(2)} s, ${cpu} s of processor time, ${Math.round(maxRSS / 1024)} MiB`,
  );
}

try {
  mkdirSync(join(folder, "dist"));
  writeFileSync(join(folder, "config.json"), JSON.stringify(CONFIG));
  const build = ["node_modules/tsup/dist/cli-default.js", "--no-dts", "--silent", "--outDir", join(folder, "dist")];
  spawnSync(process.execPath, build, { stdio: "inherit" });
  measure("one Rollout", 1);
  measure("one Rollout with --exhaustive", 1, "--exhaustive");
  const counts = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [250, 500, 1000];
  for (const count of counts) measure(`${count} different Rollouts`, count);
} finally {
  rmSync(folder, { recursive: true });
}

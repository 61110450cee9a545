import { expect, onTestFinished, test, vi } from "vitest";
import { Bench, START_MS } from "../../../core/test/analysis/support.ts";
import { createMeasurer } from "../../src/providers/index.ts";
import { error, kayentaConfig, measure, serve } from "./support.ts";

const scored = (score) => ({ complete: true, result: { judgeResult: { score: { score } } } });
const CONFIGS = [
  { id: "c0", name: "errors" },
  { id: "c1", name: "latency" },
];

/** It answers the questions about an execution from `states`, in turn. */
function kayenta(states) {
  return serve(({ method, path }) => ({
    body: path === "/canaryConfig" ? CONFIGS : method === "POST" ? { canaryExecutionId: "01HZX" } : states.shift(),
  }));
}

/** Each question is asked by a new controller, which has only the run's status to go by. */
async function play(config, questions, metric = { interval: "5m", count: 2 }) {
  const bench = new Bench({ metrics: [{ name: "rate", provider: { kayenta: config }, ...metric }] });
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  for (let asked = 0; asked < questions; asked++) {
    const action = bench.nextMeasure();
    vi.setSystemTime(bench.nowMs);
    const measurer = createMeasurer({ controllerNamespace: "system", environment: {} });
    bench.measurements = [await measurer.measure(action, new AbortController().signal)];
    bench.settle();
    bench.measurements = [];
  }
  return bench;
}

test("one execution is started, and followed every 15 seconds through restarts", async () => {
  const { url, requests } = await kayenta([{ complete: false }, scored(90.9)]);
  const bench = await play(kayentaConfig(url), 3);
  const [lookup, start, poll] = requests;
  expect(requests.map(({ path }) => path)).toEqual(["/canaryConfig", "/canary/c1", "/canary/01HZX", "/canary/01HZX"]);
  expect(lookup.query).toEqual({ application: "shop & co", configurationAccountName: "configs" });
  expect(start.query).toEqual({ ...lookup.query, metricsAccountName: "metrics", ...poll.query });
  const window = { location: "eu", step: 60, start: "2029-12-31T23:55:00Z", end: "2030-01-01T00:00:00Z" };
  expect(JSON.parse(start.body)).toEqual({
    thresholds: { pass: 90, marginal: 75 },
    scopes: { default: { controlScope: { scope: "old", ...window }, experimentScope: { scope: "new", ...window } } },
  });
  expect(bench.result().measurements).toEqual([
    {
      phase: "Successful",
      value: "90",
      startedAt: "2030-01-01T00:00:00Z",
      finishedAt: "2030-01-01T00:00:30Z",
      metadata: { canaryExecutionId: "01HZX" },
    },
  ]);
});

test("with lookback, each window begins with the run", async () => {
  const { url, requests } = await kayenta([scored(100)]);
  await play({ ...kayentaConfig(url), lookback: true }, 3);
  const { start, end } = JSON.parse(requests.at(-1).body).scopes.default.controlScope;
  expect([start, end].map((time) => (Date.parse(time) - START_MS) / 1000)).toEqual([0, 315]);
});

test.each([
  [scored(89.9), "Inconclusive"],
  [scored(75), "Inconclusive"],
  [scored(74.9), "Failed"],
  [{ complete: true, status: "terminal" }, "Error"],
  [{ result: scored(100).result }, "Error"],
  [{ ...scored(100), complete: false }, "Running"],
])("%j is %s", async (state, phase) => {
  const bench = await play(kayentaConfig((await kayenta([state])).url), 2);
  expect(bench.result().measurements).toMatchObject([{ phase }]);
});

test("the execution's id is kept where a secret is involved", async () => {
  const { host } = await kayenta([scored(100)]);
  const bench = await play(kayentaConfig(`http://user:sesame@${host}`), 2);
  expect(bench.result().measurements).toMatchObject([{ phase: "Successful", value: "100" }]);
});

test.each([
  [(url) => kayentaConfig(url), "needs lookback, or an interval"],
  [(url) => kayentaConfig(url, { start: "a" }, {}), "set start in both"],
  [(url) => ({ ...kayentaConfig(url, { start: "a" }), canaryConfigName: "x" }), "no canary config of that name: x"],
])("a wrong config starts nothing (%#)", async (config, message) => {
  const { url, requests } = await kayenta([]);
  expect(await measure({ kayenta: config(url) })).toEqual(error(message));
  expect(requests.filter(({ method }) => method === "POST")).toEqual([]);
});

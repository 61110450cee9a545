import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { KINDS } from "@rollstate/core/internal";
import { afterAll, beforeAll, expect, inject } from "vitest";
import { rollout } from "./harness/manifests.ts";
import { binary, freePort, launch, patiently } from "./harness/processes.ts";
import { test } from "./harness/world.ts";

const PASSWORD = "correct-horse";
/** Its bcrypt hash, as Prometheus's web config takes it. */
const PASSWORD_HASH = "$2b$04$TDhllDWOwAKxARP9ka93cOvMtcXiG9TT9Gio1PySKrVK9mlzYG1C6";
const SAMPLES = 'success_ratio{image="web:v2"} 0.99\nsuccess_ratio{image="web:v3"} 0.4\n';
const EVENT = { apiVersion: "v1", kind: "Event" };

const exporter = createServer((_, reply) => reply.setHeader("content-type", "text/plain; version=0.0.4").end(SAMPLES));
let prometheus: ReturnType<typeof launch>;
let address: string;

beforeAll(async () => {
  await once(exporter.listen(0, "127.0.0.1"), "listening");
  const folder = mkdtempSync(join(inject("plane").folder, "prometheus-"));
  const written = (name: string, content: object) => {
    writeFileSync(join(folder, name), JSON.stringify(content));
    return join(folder, name);
  };
  const scrape = {
    job_name: "web",
    scrape_interval: "1s",
    static_configs: [{ targets: [`127.0.0.1:${exporter.address().port}`] }],
  };
  const host = `127.0.0.1:${await freePort()}`;
  const flags = [
    `--config.file=${written("config.json", { scrape_configs: [scrape] })}`,
    `--web.config.file=${written("web.json", { basic_auth_users: { ci: PASSWORD_HASH } })}`,
    `--web.listen-address=${host}`,
    `--storage.tsdb.path=${folder}/data`,
  ];
  prometheus = launch(await binary("prometheus", ["prometheus"]), flags, join(folder, "log"));
  address = `http://${host}`;
  await patiently(async () => {
    const headers = { authorization: `Basic ${btoa(`ci:${PASSWORD}`)}` };
    const query = encodeURIComponent("count_over_time(success_ratio[1m]) > 2");
    const { data } = await (await fetch(`${address}/api/v1/query?query=${query}`, { headers })).json();
    expect(data.result).toHaveLength(2);
  });
}, 600_000);

afterAll(async () => {
  await prometheus?.stop();
  exporter.close();
});

const SECRET = { ...KINDS.secret, metadata: { name: "prometheus" }, stringData: { password: PASSWORD } };
const PASSWORD_ARGUMENT = { name: "password", valueFrom: { secretKeyRef: { name: "prometheus", key: "password" } } };

function asking(name: string, query: string, successCondition: string, fields = {}) {
  const authentication = { basicAuth: { username: "ci", password: "{{args.password}}" } };
  return { name, successCondition, provider: { prometheus: { address, query, authentication, ...fields } } };
}

/** A Rollout whose one gate is these metrics, after their template. They can use its image as an argument. */
function gated(metrics: object[]) {
  const image = { name: "image", valueFrom: { fieldRef: { fieldPath: "spec.template.spec.containers[0].image" } } };
  return [
    SECRET,
    {
      ...KINDS.analysisTemplate,
      metadata: { name: "gate" },
      spec: { args: [{ name: "image" }, PASSWORD_ARGUMENT], metrics },
    },
    rollout({ steps: [{ setWeight: 25 }, { analysis: { templates: [{ templateName: "gate" }], args: [image] } }] }),
  ];
}

/** A run on its own, in which every metric is a dry run, so that each is seen to its end. */
function survey(metrics: object[]) {
  const spec = {
    args: [PASSWORD_ARGUMENT],
    dryRun: [{ metricName: ".*" }],
    metrics: metrics.map((metric) => ({ consecutiveErrorLimit: 0, ...metric })),
  };
  return { ...KINDS.analysisRun, metadata: { name: "survey" }, spec };
}

test("Prometheus's answers promote a good release and abort a bad one", async ({ world }) => {
  const query = 'success_ratio{image="{{args.image}}"}';
  await world.create(...gated([{ ...asking("success", query, "result[0] >= 0.95"), count: 2, interval: "1s" }]));
  await world.startController();
  await world.until({ phase: "Healthy" });

  await world.deploy("web:v2");
  await world.until({ phase: "Healthy", stable: "web:v2", pods: "web:v2=4" });
  await world.deploy("web:v3");
  const message = expect.stringContaining('Metric "success" assessed Failed');
  await world.until({ phase: "Degraded", message, stable: "web:v2", pods: "web:v2=4" });

  const values = world
    .all(KINDS.analysisRun)
    .map(({ status }) => status.metricResults[0].measurements.map(({ value }) => value));
  expect(values).toEqual([["[0.99]", "[0.99]"], ["[0.4]"]]);
  const reasons = async () => (await world.list(EVENT)).map(({ reason }) => reason);
  await expect.poll(reasons).toEqual(expect.arrayContaining(["MetricSuccessful", "AnalysisRunFailed"]));
  expect(JSON.stringify([world.history(), await world.list(EVENT), world.log()])).not.toContain(PASSWORD);
});

test("each kind of answer from a real server is read", async ({ world }) => {
  const rangeQuery = { start: 'now() - duration("4s")', end: "now()", step: "1s" };
  const health = (insecure: boolean) => ({ provider: { web: { url: `${world.plane.server}/livez`, insecure } } });
  await world.create(
    SECRET,
    survey([
      asking("scalar", "scalar(max(success_ratio))", "result == 0.99"),
      asking("empty", "no_such_series", "len(result) == 0"),
      asking(
        "special",
        "vector(0) / 0 or success_ratio / 0",
        "count(result, isNaN(#)) == 1 && count(result, isInf(#)) == 2",
      ),
      asking("range", "vector(time())", "len(result) == 5 && round(result[4] - result[0]) == 4", { rangeQuery }),
      asking("typo", "sum(", "true"),
      asking("anonymous", "up", "true", { authentication: {} }),
      { name: "self-signed", ...health(false) },
      { name: "insecure", ...health(true) },
    ]),
  );
  await world.startController();
  const outcomes = () =>
    world
      .all(KINDS.analysisRun)[0]
      ?.status?.metricResults?.map(({ name, measurements: [{ phase, message }] }) => `${name}: ${message ?? phase}`);
  await expect
    .poll(outcomes)
    .toEqual([
      "scalar: Successful",
      "empty: Successful",
      "special: Successful",
      "range: Successful",
      "typo: Prometheus answered 400, bad_data (the rest is withheld, as a secret is involved)",
      expect.stringMatching(/^anonymous: Prometheus answered 401/),
      expect.stringMatching(/^self-signed: .*certificate/),
      expect.stringMatching(/^insecure: (Successful|received non 2xx response code: 40[13])/),
    ]);
});

test("a Job gates a release across a restart of the controller, and an abort stops it", async ({ world }) => {
  const container = { name: "smoke", image: "smoke", args: ["--password={{args.password}}"] };
  const job = { spec: { suspend: true, template: { spec: { restartPolicy: "Never", containers: [container] } } } };
  await world.create(...gated([{ name: "smoke", provider: { job } }]));
  const controller = await world.startController();
  await world.until({ phase: "Healthy" });
  await world.deploy("web:v2");
  await expect
    .poll(() => world.all(KINDS.analysisRun)[0]?.status?.metricResults?.[0].measurements[0].phase)
    .toBe("Running");
  await controller.stop();
  await world.startController();

  const [started] = await world.list(KINDS.job);
  expect(JSON.stringify(started)).not.toContain(PASSWORD);
  await world.cli("abort", "web");
  await expect.poll(() => world.list(KINDS.job)).toEqual([]);
  await world.cli("retry", "web");
  await expect.poll(() => world.list(KINDS.job)).toHaveLength(1);

  // No container runs here, so the test says how the Job went.
  const [{ metadata }] = await world.list(KINDS.job);
  const now = `${new Date().toISOString().slice(0, 19)}Z`;
  const conditions = ["SuccessCriteriaMet", "Complete"].map((type) => ({ type, status: "True" }));
  await world.merge(
    KINDS.job,
    metadata.name,
    { status: { startTime: now, completionTime: now, succeeded: 1, conditions } },
    "/status",
  );
  await world.until({ phase: "Healthy", stable: "web:v2" });
});

test("a provider that the controller lacks is named before the update starts", async ({ world }) => {
  await world.create(...gated([{ name: "apdex", provider: { plugin: { "acme/apdex": {} } } }]));
  await world.startController();
  await world.until({
    phase: "Degraded",
    message: expect.stringContaining('provider "acme/apdex" is not available'),
    pods: "",
  });
});

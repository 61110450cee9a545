import { expect, test } from "vitest";
import { Bench, metric } from "./support.ts";

function jobMetric(name, fields = {}, containers = [{ name: "test", image: "smoke" }]) {
  return { name, provider: { job: { spec: { template: { spec: { containers } } } } }, ...fields };
}

function started(spec) {
  const run = new Bench(spec);
  run.settle();
  return run;
}

function report(run, name, condition) {
  run.jobs.find(({ metadata }) => metadata.name === name).status = { conditions: [condition] };
  run.settle();
  return run;
}

const COMPLETE = { type: "Complete", status: "True" };
const names = ({ jobs }) => jobs.map(({ metadata }) => metadata.name);

test("each metric's Job has a valid name of its own, and says which run it is for", () => {
  const run = started({ metrics: [jobMetric("__Smoke test v1.2__"), jobMetric("load")] });
  expect(names(run)).toEqual(["u1.smoke-test-v1.2.1", "u1.load.1"]);
  expect(run.jobs[0].metadata.annotations).toMatchObject({
    "analysisrun.argoproj.io/name": "check",
    "analysisrun.argoproj.io/namespace": "shop",
  });
});

test("a Job's condition counts only when it is true, and a failure is quoted", () => {
  const run = report(started({ metrics: [jobMetric("smoke")] }), "u1.smoke.1", { ...COMPLETE, status: "False" });
  expect(run.run.status.phase).toBe("Running");
  report(run, "u1.smoke.1", { type: "Failed", status: "True", message: "backoff limit" });
  expect(run.run.status).toMatchObject({ phase: "Failed", message: expect.stringContaining("backoff limit") });
});

test("the interval counts from a Job's end, and one metric's retention takes none of another's Jobs", () => {
  const run = started({
    metrics: [jobMetric("often", { count: 3, interval: "1m" }), jobMetric("long")],
    measurementRetention: [{ metricName: "often", limit: 1 }],
  });
  run.nowMs += 100_000;
  expect(names(report(run, "u1.often.1", COMPLETE))).toEqual(["u1.often.1", "u1.long.1"]);
  run.nowMs += 60_000;
  run.settle();
  expect(names(run)).toEqual(["u1.long.1", "u1.often.2"]);
});

test("a secret is given only to the container that uses it", () => {
  const args = [{ name: "token", valueFrom: { secretKeyRef: { name: "keys", key: "token" } } }];
  const containers = [
    { name: "test", image: "smoke", args: ["{{args.token}}", "{{args.token}}"] },
    { name: "sidecar", image: "proxy" },
  ];
  const [job] = started({ args, metrics: [jobMetric("smoke", {}, containers)] }).jobs;
  expect(job.spec.template.spec.containers.map(({ env }) => env?.length)).toEqual([1, undefined]);
});

test("a run that is made again under the same name does not take its predecessor's measurements", () => {
  const ids = ["u1", "u2"].map((uid) => {
    const run = new Bench({ metrics: [metric()] });
    run.run.metadata.uid = uid;
    return run.nextMeasure().id;
  });
  expect(ids[0]).not.toBe(ids[1]);
});

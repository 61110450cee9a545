import { snapshotOf } from "@rollstate/core";
import { analysisRunNeeds, JOB_KEYS, KINDS, ownerReferenceTo, runVerdict, trimmed } from "@rollstate/core/internal";
import { expect, test } from "vitest";
import { Bench, metric, START_MS } from "./support.ts";

function jobMetric(fields = {}, container = {}) {
  const spec = { template: { spec: { containers: [{ name: "test", image: "smoke", ...container }] } } };
  return { name: "smoke", provider: { job: { metadata: { labels: { team: "a" } }, spec } }, ...fields };
}

function started(spec) {
  const run = new Bench(spec);
  run.settle();
  return run;
}

function finish(run, type) {
  run.jobs.at(-1).status = {
    conditions: [
      { type: "Suspended", status: "False" },
      { type, status: "True" },
    ],
  };
  run.settle();
  return run;
}

const names = ({ jobs }) => jobs.map(({ metadata }) => metadata.name);

test.each([
  ["Complete", "Successful"],
  ["Failed", "Failed"],
])("a Job that ends %s makes the run %s, and stays for its logs", (condition, phase) => {
  const run = started({ metrics: [jobMetric()] });
  expect(run.jobs).toMatchObject([
    {
      metadata: {
        name: "u1.smoke.1",
        labels: { team: "a", "analysisrun.argoproj.io/uid": "u1" },
        ownerReferences: [{ kind: "AnalysisRun", uid: "u1", controller: true }],
      },
    },
  ]);
  expect(run.result("smoke").measurements).toMatchObject([
    { phase: "Running", metadata: { "job-name": "u1.smoke.1" } },
  ]);
  expect(finish(run, condition).run.status.phase).toBe(phase);
  expect(run.result("smoke").measurements).toMatchObject([{ phase }]);
  expect(names(run)).toEqual(["u1.smoke.1"]);
});

test("terminating deletes the running Job, and proves nothing although the count is then reached", () => {
  const run = started({ metrics: [jobMetric()] }).terminate();
  expect(run.jobs).toEqual([]);
  expect(run.result("smoke")).toMatchObject({ phase: "Inconclusive", count: 1, message: "Metric Terminated" });
  expect(run.run.status).toMatchObject({ phase: "Inconclusive", message: "Run Terminated" });
  expect(run.result("smoke").measurements).toMatchObject([{ phase: "Inconclusive" }]);
  expect(run.result("smoke").successful).toBeUndefined();
  expect(runVerdict(run.run).kind).toBe("cancelled");
  const dry = started({ metrics: [jobMetric()], dryRun: [{ metricName: "smoke" }] }).terminate();
  expect([dry.run.status.phase, runVerdict(dry.run).kind]).toEqual(["Successful", "cancelled"]);
});

test("a run that is terminated between two Jobs cuts none short", () => {
  const run = finish(started({ metrics: [jobMetric({ interval: "1m" })] }), "Complete").terminate();
  expect(run.run.status).toMatchObject({ phase: "Successful", message: "Run Terminated" });
});

test("a Job that is cut short does not hide why its run ended", () => {
  const run = finish(started({ metrics: [jobMetric(), jobMetric({ name: "load" })] }), "Failed");
  expect(run.result("smoke").phase).toBe("Inconclusive");
  expect(run.run.status).toMatchObject({ phase: "Failed", message: expect.stringContaining('Metric "load"') });
});

/** A run whose Job has a pod that waits for this reason, as a cache holds it. */
function waitingFor(reason, fields = {}, list = "containerStatuses") {
  const run = started({ metrics: [jobMetric(fields)] });
  Object.assign(run.jobs[0], { status: { active: 1 } }).metadata.uid = "j1";
  const ownerReferences = [ownerReferenceTo(run.jobs[0])];
  const waiting = { reason, message: "no such image" };
  const status = { startTime: new Date(START_MS).toISOString(), [list]: [{ name: "test", state: { waiting } }] };
  run.jobs.push(trimmed({ ...KINDS.pod, metadata: { name: "p", namespace: "shop", ownerReferences }, status }));
  return run;
}

test.for([
  ["ErrImagePull", "containerStatuses"],
  ["ImagePullBackOff", "initContainerStatuses"],
])("a Job that waits on %s is given a minute, and is then Inconclusive", ([reason, list]) => {
  const run = waitingFor(reason, {}, list);
  expect(run.plan()).toMatchObject([{ type: "WakeAt", at: new Date(START_MS + 60_000).toISOString() }]);
  run.nowMs += 60_000;
  run.settle();
  expect(run.run.status.phase).toBe("Inconclusive");
  expect(run.run.status.message).toContain('container "test" of pod "p" cannot start: no such image');
});

test("a Job that was given up on is deleted although its run goes on, and other waits are no fault", () => {
  const run = waitingFor("InvalidImageName", { count: 2, interval: "1m", inconclusiveLimit: 1 });
  run.settle();
  expect(run.result("smoke")).toMatchObject({ phase: "Running", inconclusive: 1 });
  expect(names(run)).toEqual(["p"]);
  const slow = waitingFor("ContainerCreating");
  slow.nowMs += 3_600_000;
  expect(slow.plan()).toEqual([]);
});

test("a Job in another namespace does not wait for ever on a Secret that is only in its run's", () => {
  const [home, away] = [waitingFor("CreateContainerConfigError"), waitingFor("CreateContainerConfigError")];
  away.jobs[0].metadata.annotations[JOB_KEYS.runsIn] = "jobs";
  for (const run of [home, away]) {
    run.nowMs += 60_000;
    run.settle();
  }
  expect([home.run.status.phase, away.run.status.phase]).toEqual(["Running", "Inconclusive"]);
});

test("a Job's pods are needed only while one is not ready", () => {
  const { run, jobs } = waitingFor("ErrImagePull");
  const kinds = () => analysisRunNeeds(snapshotOf(jobs, new Date(START_MS)), run).map(({ kind }) => kind);
  expect(kinds()).toEqual(["Job", "Pod"]);
  jobs[0].status.ready = 1;
  expect(kinds()).toEqual(["Job"]);
});

test("Jobs go with the measurements that retention drops", () => {
  const run = started({
    metrics: [jobMetric({ interval: "1s" })],
    measurementRetention: [{ metricName: "smoke", limit: 2 }],
  });
  for (let done = 0; done < 3; done++) {
    finish(run, "Complete").nowMs += 1000;
    run.settle();
  }
  expect(names(run)).toEqual(["u1.smoke.3", "u1.smoke.4"]);
});

test("a Job that is deleted, or refused, is an Error and is tried again under the next name", () => {
  const run = started({ metrics: [jobMetric()] });
  run.jobs = [];
  run.refusals = [
    {
      type: "CreateJob",
      target: { apiVersion: "batch/v1", kind: "Job", namespace: "shop", name: "u1.smoke.2" },
      message: "exceeded quota",
      count: 1,
    },
  ];
  for (let tries = 0; tries < 2; tries++) {
    run.apply(run.plan()[0]);
    run.nowMs += 10_000;
  }
  run.settle();
  expect(run.result("smoke").measurements).toMatchObject([
    { phase: "Error", message: expect.stringContaining("was deleted") },
    { phase: "Error", message: "exceeded quota" },
    { phase: "Running" },
  ]);
  expect(names(run)).toEqual(["u1.smoke.3"]);
});

test("metrics get Jobs of their own with valid names, however they are named", () => {
  const long = "a-very-long-name-for-a-smoke-test";
  const run = new Bench({
    metrics: [`${long}-1`, `${long}-2`, "Load Test", "..", "x".repeat(23).concat("-y")].map((name) =>
      jobMetric({ name }),
    ),
  });
  run.run.metadata.uid = "0f8fad5b-d9cb-469f-a165-70867728950e";
  run.settle();
  expect(new Set(names(run)).size).toBe(5);
  for (const name of names(run))
    expect(name).toMatch(/^(?=.{1,63}$)[a-z\d]([-a-z\d]*[a-z\d])?(\.[a-z\d]([-a-z\d]*[a-z\d])?)*$/);
});

test("a secret reaches a Job by reference, and only where the kubelet expands one", () => {
  const secretKeyRef = { name: "api", key: "token" };
  const args = [{ name: "token", valueFrom: { secretKeyRef } }];
  const container = { args: ["--token={{args.token}}"], env: [{ name: "AUTH", value: "Bearer {{args.token}}" }] };
  expect(started({ args, metrics: [jobMetric({}, container)] }).jobs[0].spec.template.spec.containers[0]).toMatchObject(
    {
      args: ["--token=$(ROLLSTATE_SECRET_0)"],
      env: [
        { name: "ROLLSTATE_SECRET_0", valueFrom: { secretKeyRef } },
        { name: "AUTH", value: "Bearer $(ROLLSTATE_SECRET_0)" },
      ],
    },
  );
  const refused = started({ args, metrics: [jobMetric({}, { image: "{{args.token}}" })] });
  expect(refused.run.status.message).toContain("containers[0].image: cannot hold a secret");
});

test("only a run with a Job metric needs Jobs", () => {
  const needs = (one) => analysisRunNeeds(snapshotOf([], new Date(START_MS)), new Bench({ metrics: [one] }).run);
  expect(needs(metric())).toEqual([]);
  expect(needs(jobMetric())).toMatchObject([{ kind: "Job", namespace: "shop", owner: "u1" }]);
});

// A scripted value reaches the conditions in the shape that its provider gives.
import { expect, test } from "vitest";
import { simulate } from "../src/index.ts";
import { manifestsOf } from "../src/testing/application.ts";

const accounts = { metricsAccountName: "a", configurationAccountName: "a", storageAccountName: "a" };
const threshold = { pass: 90, marginal: 75 };
const PROVIDERS = {
  cloudWatch: { metricDataQueries: [{ id: "rate" }] },
  datadog: { apiVersion: "v2", query: "sum:errors{*} by {path}" },
  kayenta: { address: "", application: "a", canaryConfigName: "a", ...accounts, threshold, scopes: [] },
  newRelic: { query: "SELECT" },
};

test.each([
  ["graphite", "result[0] < 1", 0.5, "Successful"],
  ["graphite", "all(result, # < 1)", [], "Error"],
  ["influxdb", "max(result) < 1", [0.5, 2], "Failed"],
  ["influxdb", "all(result, # < 1)", [], "Error"],
  ["wavefront", "result < 1", [0.5], "Successful"],
  ["newRelic", "result.rate < 1", [{ rate: 2 }], "Failed"],
  ["skywalking", "result.apdex > 9000", { apdex: 9900 }, "Successful"],
  ["cloudWatch", "all(result[0].Values, # < 1)", [0.5, 2], "Failed"],
  ["cloudWatch", "all(result[0].Values, # < 1)", [], "Error"],
  ["cloudWatch", "result[1].Values[0] < 1", [{ Values: [2] }, { Values: [0.5] }], "Successful"],
  ["datadog", "all(result, # < 1)", 0.5, "Successful"],
  ["datadog", "all(result, # < 1)", [], "Error"],
  ["kayenta", undefined, 89.9, "Inconclusive"],
])("with %s and %s, the value %j ends a run as %s", (name, successCondition, value, phase) => {
  const template = {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "AnalysisTemplate",
    metadata: { name: "gate" },
    spec: { metrics: [{ name: "rate", successCondition, provider: { [name]: PROVIDERS[name] ?? {} } }] },
  };
  const canary = { steps: [{ analysis: { templates: [{ templateName: "gate" }] } }] };
  const manifests = [template, ...manifestsOf({ spec: { replicas: 1 }, canary })];
  const events = [{ metric: { name: "rate", value } }, { deploy: "web:v2" }, { wait: "2m" }];
  const { objects } = simulate({ manifests, events }).checkpoints.at(-1);
  expect(objects.filter(({ kind }) => kind === "AnalysisRun").map(({ status }) => status.phase)).toEqual([phase]);
});

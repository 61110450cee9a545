import { KINDS } from "@rollstate/core/internal";
import { expect, test } from "vitest";
import { Metrics } from "../../src/observe/metrics.ts";

test("the metrics keep their names and labels, on which dashboards and alerts depend", async () => {
  const spec = { strategy: { canary: {} }, metrics: [{ name: "errors", provider: { web: {} } }] };
  const objectOf = (kind) => ({ ...kind, metadata: { name: "web", namespace: "ns" }, spec });
  const metrics = new Metrics(() => ({ objectsOf: (kind) => [objectOf(kind)], queueDepth: 0 }));
  for (const kind of [KINDS.rollout, KINDS.experiment, KINDS.analysisRun]) metrics.passed(objectOf(kind), 1, true);
  metrics.recorded(objectOf(KINDS.rollout), { type: "Normal", reason: "RolloutUpdated" });
  await metrics.counting({ send: async () => ({ status: 200 }) }).send({ method: "GET", path: "/api/v1/pods" });

  const samples = (await metrics.page()).text.split("\n").filter((line) => /^(?!#|$|process_|nodejs_)/.test(line));
  const shapes = new Set(samples.map((line) => line.replace(/="[^"]*"| \S+$/g, "")));
  expect([...shapes].sort()).toMatchInlineSnapshot(`
    [
      "analysis_run_info{namespace,name,phase}",
      "analysis_run_metric_phase{namespace,name,metric,type,dry_run,phase}",
      "analysis_run_metric_type{namespace,name,metric,type}",
      "analysis_run_phase{namespace,name,phase}",
      "analysis_run_reconcile_bucket{le,namespace,name}",
      "analysis_run_reconcile_count{namespace,name}",
      "analysis_run_reconcile_error{namespace,name}",
      "analysis_run_reconcile_sum{namespace,name}",
      "analysis_template_info{namespace,name}",
      "analysis_template_metric_info{namespace,name,metric,type}",
      "argo_rollouts_controller_info{version}",
      "controller_clientset_k8s_request_total{kind,namespace,name,verb,status_code}",
      "experiment_info{namespace,name,phase}",
      "experiment_phase{namespace,name,phase}",
      "experiment_reconcile_bucket{le,namespace,name}",
      "experiment_reconcile_count{namespace,name}",
      "experiment_reconcile_error{namespace,name}",
      "experiment_reconcile_sum{namespace,name}",
      "rollout_events_total{namespace,name,type,reason}",
      "rollout_info_replicas_available{namespace,name}",
      "rollout_info_replicas_desired{namespace,name}",
      "rollout_info_replicas_unavailable{namespace,name}",
      "rollout_info_replicas_updated{namespace,name}",
      "rollout_info{namespace,name,strategy,traffic_router,phase}",
      "rollout_phase{namespace,name,strategy,phase}",
      "rollout_reconcile_bucket{le,namespace,name}",
      "rollout_reconcile_count{namespace,name}",
      "rollout_reconcile_error{namespace,name}",
      "rollout_reconcile_sum{namespace,name}",
      "rollstate_leader",
      "rollstate_queue_depth",
    ]
  `);
});

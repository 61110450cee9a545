import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { KINDS, LABELS } from "@rollstate/core/internal";
import { HALF_THEN_PAUSE, rollout, routed } from "./harness/manifests.ts";
import { outagesIn } from "./harness/outages.ts";
import { CLI, freePort, run } from "./harness/processes.ts";
import { SPLIT, test } from "./harness/world.ts";

const EVENT = { apiVersion: "v1", kind: "Event" };

test.concurrent("the daily commands drive a routed canary", async ({ world, expect }) => {
  await world.create(...routed({ steps: HALF_THEN_PAUSE, abortScaleDownDelaySeconds: 1 }));
  expect(await world.cli("status", "web")).toMatchObject({ code: 3, stdout: expect.stringMatching(/^Progressing/) });
  await world.startController();
  expect(await world.cli("status", "web", "--watch")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Healthy\n$/),
  });

  await world.deploy("web:v2");
  await world.until({ phase: "Paused", step: 1, pods: "web:v1=4 web:v2=2" });
  expect(world.all(SPLIT)[0].spec.backends.map(({ weight }) => weight)).toEqual([50, 50]);
  expect(await world.cli("status", "web", "--timeout", "1s")).toMatchObject({
    code: 3,
    stdout: "Paused: CanaryPauseStep\n",
  });

  const dump = join(world.plane.folder, `${world.namespace}.yaml`);
  writeFileSync(dump, await world.kubectl(["get", "rollouts,replicasets,services,trafficsplits", "-o=yaml"]));
  const live = await world.cli("explain", "web");
  expect(live.stdout).toMatch(/web is Paused.*Step +1, paused.*Waits for +person/s);
  expect(await run(process.execPath, [CLI, "explain", "--file", dump])).toEqual(live);

  await world.cli("abort", "web");
  expect(await world.cli("status", "web", "--watch")).toMatchObject({ code: 1 });
  await world.until({ phase: "Degraded", pods: "web:v1=4" });
  await world.cli("retry", "web");
  await world.until({ phase: "Paused", step: 1 });
  await world.cli("promote", "web");
  await world.until({ phase: "Healthy", stable: "web:v2", pods: "web:v2=4" });

  expect(outagesIn(world.history())).toEqual([]);
  const reasons = async () => (await world.list(EVENT)).map(({ reason }) => reason);
  await expect.poll(reasons).toEqual(expect.arrayContaining(["RolloutPaused", "RolloutAborted", "RolloutCompleted"]));
  expect(world.requests().filter(({ responseStatus }) => responseStatus.code === 403)).toEqual([]);
  expect(await world.cli("undo", "web", "--to-revision", "9")).toMatchObject({ code: 2 });
  expect(await world.cli("status", "other")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no Rollout "other"'),
  });
});

test.concurrent("at rest it serves metrics, writes nothing and reads no Pod, Secret or user's ConfigMap", async ({
  world,
  expect,
}) => {
  const [metrics, health] = [await freePort(), await freePort()];
  await world.create(...routed({ steps: HALF_THEN_PAUSE }));
  const controller = await world.startController(`--metrics-port=${metrics}`, `--health-port=${health}`);
  await world.until({ phase: "Healthy" });

  expect((await fetch(`http://127.0.0.1:${health}/readyz`)).status).toBe(200);
  const page = async () => (await fetch(`http://127.0.0.1:${metrics}/metrics`)).text();
  const labels = `namespace="${world.namespace}",name="web"`;
  await expect
    .poll(page)
    .toContain(`rollout_info{${labels},strategy="canary",traffic_router="SMI",phase="Completed"} 1`);
  expect(await page()).toContain(`rollout_info_replicas_available{${labels}} 4`);
  expect(await page()).toContain(`rollout_reconcile_count{${labels}}`);

  expect(await controller.stop("SIGTERM")).toBe(0);
  const before = world.writes().length;
  const successor = await world.startController(`--metrics-port=${metrics}`);
  await expect.poll(page).toContain("rollout_reconcile_count");
  await sleep(3000);
  expect(world.writes().slice(before)).toEqual([]);
  const read = world.requests().filter(({ requestURI }) => /\/(pods|configmaps|secrets)\b/.test(requestURI));
  expect(new Set(read.map(({ objectRef }) => objectRef.name))).toEqual(
    new Set(["argo-rollouts-notification-configmap"]),
  );

  await world.remove(KINDS.rollout, "web");
  await expect.poll(page).not.toContain(labels);
  expect(successor.running()).toBe(true);
});

test.concurrent("a dry run lists what is missing, logs its plan and writes nothing", async ({ world, expect }) => {
  const subscribed = rollout({ steps: [{ plugin: { name: "example/gate" } }] }, {}, "exotic");
  subscribed.metadata.annotations = { "notifications.argoproj.io/subscribe.on-rollout-completed.slack": "team" };
  await world.create(rollout({}), subscribed);
  const controller = await world.startController("--dry-run", "--leader-elect=true");

  await expect.poll(controller.log).toMatch(/\/web".*"dry run: /);
  expect(controller.log()).toMatch(
    /exotic".*example\/gate.*on-rollout-completed\.slack: .*"rollouts":2,"unsupported":1.*"action"/s,
  );
  expect(await controller.stop("SIGTERM")).toBe(0);
  expect(world.writes()).toEqual([]);
});

test.concurrent("the instance label moves a Rollout between controllers, and neither frees the other's Services", async ({
  world,
  expect,
}) => {
  const label = (id: string | null) =>
    world.merge(KINDS.rollout, "web", { metadata: { labels: { [LABELS.instanceId]: id } } });
  await world.create(...routed({ steps: HALF_THEN_PAUSE }));
  const [plain, labelled] = [await world.startController(), await world.startController("--instance-id=blue")];
  await world.until({ phase: "Healthy" });
  expect(labelled.log()).not.toContain('"action"');

  await label("blue");
  await world.deploy("web:v2");
  await world.until({ phase: "Paused" });
  expect(labelled.log()).toContain("CreateReplicaSet");
  expect(plain.log().match(/CreateReplicaSet/g)).toHaveLength(1);

  await label(null);
  await world.cli("promote", "web");
  await world.until({ phase: "Healthy", pods: "web:v2=4" });
  expect(world.log()).not.toContain("ReleaseObject");
});

test.concurrent("a restart evicts every pod, and new pods get their ephemeral labels", async ({ world, expect }) => {
  await world.create(rollout({ stableMetadata: { labels: { role: "stable" } } }, { replicas: 2 }));
  await world.startController();
  await world.until({ phase: "Healthy" });
  const before = world.all(KINDS.pod).map(({ metadata }) => metadata.uid);

  // A pod's age is kept in whole seconds.
  await sleep(1100);
  await world.merge(KINDS.rollout, "web", { spec: { restartAt: `${new Date().toISOString().slice(0, 19)}Z` } });
  const pods = () =>
    world.all(KINDS.pod).map(({ metadata }) => (before.includes(metadata.uid) ? "old" : metadata.labels.role));
  await expect.poll(pods).toEqual(["stable", "stable"]);
  await world.until({ phase: "Healthy" });
});

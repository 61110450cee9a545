import { setTimeout as sleep } from "node:timers/promises";
import { ANNOTATIONS, KINDS, LABELS } from "@rollstate/core/internal";
import { routerCrd } from "./harness/control-plane.ts";
import { HALF_THEN_PAUSE, rollout, routed, service } from "./harness/manifests.ts";
import { outagesIn } from "./harness/outages.ts";
import { patiently } from "./harness/processes.ts";
import { SPLIT, test } from "./harness/world.ts";

const QUOTA = { apiVersion: "v1", kind: "ResourceQuota" };
const LEASE = { apiVersion: "coordination.k8s.io/v1", kind: "Lease" };

test.concurrent("an update survives a kill after every few writes, and repeats no step", async ({ world, expect }) => {
  await world.create(...routed({ steps: [25, 50, 75].map((setWeight) => ({ setWeight })) }));
  let controller = await world.startController();
  await world.until({ phase: "Healthy" });
  await controller.stop();

  await world.deploy("web:v2");
  let kills = 0;
  for (; world.view().pods !== "web:v2=4"; kills++) {
    controller = await world.startController();
    const wrote = () => controller.log().split('"action"').length > 2 || world.view().pods === "web:v2=4";
    await expect.poll(wrote, { interval: 5 }).toBe(true);
    await controller.stop();
  }
  await world.startController();
  await world.until({ phase: "Healthy", stable: "web:v2" });

  expect(kills).toBeGreaterThan(1);
  expect(world.all(KINDS.replicaSet)).toHaveLength(2);
  const splits = world.history().filter(({ object }) => object.kind === SPLIT.kind);
  const weights = splits.map(
    ({ object }) => object.spec.backends.find((backend) => backend.service === "canary").weight,
  );
  expect(weights.filter((weight) => weight > 0 && weight < 100)).toEqual([25, 50, 75]);
  expect(outagesIn(world.history())).toEqual([]);
});

test.concurrent("one leader writes at a time, through a suspension and a shutdown", async ({ world, expect }) => {
  await world.create(rollout({ steps: HALF_THEN_PAUSE }));
  const first = await world.startController("--leader-elect=true");
  await world.until({ phase: "Healthy" });
  const second = await world.startController("--leader-elect=true");
  await expect.poll(second.log).toContain("standing by");
  expect((await world.list(LEASE))[0].metadata.name).toBe("argo-rollouts-controller-lock");

  first.signal("SIGSTOP");
  const suspendedMs = Date.now();
  const written = world.writes().filter(({ objectRef }) => !/leases|events/.test(objectRef.resource)).length;
  await world.deploy("web:v2");
  await sleep(8000);
  expect(world.writes().filter(({ objectRef }) => !/leases|events/.test(objectRef.resource))).toHaveLength(written);
  await world.until({ phase: "Paused", pods: "web:v1=2 web:v2=2" });
  expect(Date.now() - suspendedMs).toBeGreaterThan(10_000);

  // It wakes up to a cache and a backlog from when it led.
  const logged = first.log().length;
  first.signal("SIGCONT");
  await expect.poll(first.log).toMatch(/lost the Lease.*standing by/s);
  expect(first.log().slice(logged)).not.toContain('"action"');

  expect(await second.stop("SIGTERM")).toBe(0);
  await expect.poll(() => first.log().slice(logged), { timeout: 9000 }).toContain('"leading"');
  await world.cli("promote", "web");
  await world.until({ phase: "Healthy", pods: "web:v2=4" });
});

test.concurrent("a write that a quota refuses shows in status, holds up no scaling, and goes through later", async ({
  world,
  expect,
}) => {
  await world.create(rollout({ steps: HALF_THEN_PAUSE }));
  await world.startController();
  await world.until({ phase: "Healthy" });
  await world.create({ ...QUOTA, metadata: { name: "tight" }, spec: { hard: { "count/replicasets.apps": "1" } } });
  await expect.poll(async () => (await world.list(QUOTA))[0].status?.used).toEqual({ "count/replicasets.apps": "1" });

  await world.deploy("web:v2");
  await expect.poll(() => JSON.stringify(world.all(KINDS.rollout)[0].status)).toContain("exceeded quota");
  expect((await world.cli("explain", "web")).stdout).toContain("CreateReplicaSet");
  await world.kubectl(["scale", "rollout/web", "--replicas=6"]);
  await world.until({ pods: expect.stringMatching(/^web:v1=[56]$/) });
  expect(world.writes().length).toBeLessThan(60);

  await world.remove(QUOTA, "tight");
  await world.until({ phase: "Paused", pods: "web:v1=3 web:v2=3" });
});

test.concurrent("a kind that it may not read is reported, and holds up only the Rollout that needs it", async ({
  world,
  expect,
}) => {
  await world.install("--router=nginx");
  await world.create(...routed({}), rollout({}, {}, "plain"));
  await world.startController();
  await world.until({ phase: "Healthy" }, "plain");

  const events = () => world.kubectl(["get", "events", "--field-selector=reason=ReconcileFailed"]);
  await expect.poll(events).toMatch(/rollout\/web .*cannot read TrafficSplit.*forbidden/);
  // A pass that fails observes no generation, so `view` has no phase for it.
  const web = () => world.all(KINDS.rollout).find(({ metadata }) => metadata.name === "web");
  await expect.poll(() => web().status?.phase).toBe("Degraded");
  expect(world.view().pods).toBe("");
  await world.install("--router=smi");
  await world.until({ phase: "Healthy" });
});

test.concurrent("a router's CRD may come later, and what a deleted Rollout claimed is released after a restart", async ({
  world,
  expect,
}) => {
  const istio = { apiVersion: "networking.istio.io/v1" };
  const subsets = { name: "web", stableSubsetName: "old", canarySubsetName: "new" };
  const trafficRouting = { istio: { virtualService: { name: "web" }, destinationRule: subsets } };
  await world.create(service("web"), rollout({ trafficRouting }));
  const controller = await world.startController();
  await world.until({ phase: "Degraded", message: expect.stringContaining("not found") });

  const route = [100, 0].map((weight) => ({ destination: { host: "web", subset: weight ? "old" : "new" }, weight }));
  const specs = {
    VirtualService: { http: [{ route }] },
    DestinationRule: { host: "web", subsets: ["old", "new"].map((name) => ({ name, labels: { app: "web" } })) },
  };
  for (const [kind, spec] of Object.entries(specs)) {
    await world.create(routerCrd("networking.istio.io", "v1", kind));
    await patiently(() => world.create({ ...istio, kind, metadata: { name: "web" }, spec }));
  }
  await world.until({ phase: "Healthy" });
  const rule = async () => JSON.stringify(await world.list({ ...istio, kind: "DestinationRule" }));
  await expect.poll(rule).toContain(LABELS.podTemplateHash);
  expect(await rule()).toContain(ANNOTATIONS.managedBy);

  await controller.stop();
  await world.remove(KINDS.rollout, "web");
  await world.startController();
  await expect.poll(rule).not.toContain(ANNOTATIONS.managedBy);
  expect(await rule()).not.toContain(LABELS.podTemplateHash);
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ANNOTATIONS, KINDS, LABELS } from "@rollstate/core/internal";
import { runController } from "@rollstate/kube";
import { memoryLog, serverOf } from "../test/adapter/support.ts";
import { routerCrd, writeKubeconfig } from "./harness/control-plane.ts";
import { HALF_THEN_PAUSE, rollout, service } from "./harness/manifests.ts";
import { freePort, ROOT } from "./harness/processes.ts";
import { buildPrograms } from "./harness/programs.ts";
import { imageOf, test, type World } from "./harness/world.ts";

const EXAMPLE = join(ROOT, "examples/webapp-operator");
const WEB_APP = { apiVersion: "example.com/v1", kind: "WebApp" };
const INGRESS = { apiVersion: "networking.k8s.io/v1", kind: "Ingress" };
const built = await buildPrograms({ main: join(EXAMPLE, "main.ts") });

async function define(world: World, definition: string) {
  await world.kubectl(["apply", "-f", "-"], definition);
  await world.kubectl(["wait", "--for=condition=Established", "-f", "-"], definition);
}

/** Starts the example as its README does, with no rights but those of its own Role. */
async function startOperator(world: World, APPROVAL_URL: string) {
  await define(world, readFileSync(join(EXAMPLE, "crd.yaml"), "utf8"));
  await world.kubectl(["apply", "-f", join(EXAMPLE, "rbac.yaml"), "-f", join(EXAMPLE, "shop.yaml")]);
  const name = `${world.namespace}-operator`;
  writeFileSync(join(world.plane.folder, `${name}.token`), await world.kubectl(["create", "token", "webapp-operator"]));
  const KUBECONFIG = writeKubeconfig(world.plane, name, { tokenFile: `${name}.token` }, world.namespace);
  return world.startNode([join(built, "main.js")], { KUBECONFIG, APPROVAL_URL });
}

const podsOf = (world: World, owner: string) =>
  world
    .all(KINDS.replicaSet)
    .filter(({ metadata, spec }) => metadata.ownerReferences?.[0].kind === owner && spec.replicas > 0)
    .map((set) => `${imageOf(set)}=${set.spec.replicas}`)
    .sort()
    .join(" ");

const holders = (world: World) =>
  Object.fromEntries(
    world.all(KINDS.service).map(({ metadata }) => [metadata.name, metadata.annotations?.[ANNOTATIONS.managedBy]]),
  );

test("the WebApp operator runs approved canaries beside the stock controller, and a Rollout of the same name", async ({
  world,
  expect,
}) => {
  await world.startController();
  let phase = "Running";
  const approver = await serverOf(() => [200, { phase }]);
  const operator = await startOperator(world, approver.url);
  const namesake = rollout({ stableService: "stable", canaryService: "canary", steps: HALF_THEN_PAUSE }, {}, "shop");
  await world.create(service("stable", "shop"), service("canary", "shop"), namesake);
  const until = (wanted) =>
    expect
      .poll(async () => {
        const [{ metadata, status }] = await world.list(WEB_APP);
        const canary = (await world.list(INGRESS)).find((ingress) => ingress.metadata.ownerReferences);
        const weight = canary?.metadata.annotations["nginx.ingress.kubernetes.io/canary-weight"];
        return {
          ...(status?.observedGeneration === metadata.generation && status),
          weight,
          pods: podsOf(world, "WebApp"),
        };
      })
      .toMatchObject(wanted);
  const deploy = (image) => world.merge(WEB_APP, "shop", { spec: { image } });
  const command = (rollout) => world.merge(WEB_APP, "shop", { status: { rollout } }, "/status");
  await until({ phase: "Healthy", availableReplicas: 4, pods: "shop:v1=4" });
  await expect.poll(() => podsOf(world, "Rollout")).toBe("web:v1=4");

  await deploy("shop:v2");
  await until({ phase: "Paused", weight: "25", pods: "shop:v1=4 shop:v2=1" });
  const ours = { shop: "WebApp.example.com/shop", "shop-canary": "WebApp.example.com/shop" };
  await expect.poll(() => holders(world)).toEqual({ ...ours, stable: "shop", canary: "shop" });
  await world.remove(KINDS.rollout, "shop");
  await expect.poll(() => holders(world)).toEqual(ours);

  await command({ abort: true });
  await until({ phase: "Degraded", weight: "0" });
  await command({ abort: false });
  await until({ phase: "Paused", weight: "25" });
  await world.kubectl(["scale", "webapp/shop", "--replicas=8"]);
  await until({ phase: "Paused", pods: "shop:v1=8 shop:v2=2" });
  expect(approver.requests.map(({ body }) => body)).toContainEqual(
    expect.objectContaining({ operation: "Run", name: "shop", data: { image: "shop:v2" } }),
  );
  phase = "Successful";
  await until({ phase: "Healthy", weight: "0", pods: expect.stringContaining("shop:v2=8") });

  await world.remove(WEB_APP, "shop");
  await expect.poll(() => holders(world)).toEqual({});
  expect(await operator.stop("SIGTERM")).toBe(0);

  const written = world.writes().filter(({ objectRef }) => objectRef.resource !== "events");
  const targets = (isOperator) =>
    new Set(
      written
        .filter(({ user }) => user.username.endsWith(":webapp-operator") === isOperator)
        .flatMap(({ objectRef: { resource, name } }) => (name ? `${resource}/${name}` : [])),
    );
  expect([...targets(true)]).toEqual(
    expect.arrayContaining(["webapps/shop", "services/shop", "leases/webapp.example.com"]),
  );
  expect([...targets(false)]).toContain("services/stable");
  expect([...targets(true)].filter((target) => targets(false).has(target))).toEqual([]);
  // Not every 403: until admission has heard of a new CRD, it refuses owners of that kind.
  expect(written.filter(({ annotations }) => annotations["authorization.k8s.io/decision"] !== "allow")).toEqual([]);
});

/** A kind whose objects carry a whole Rollout spec. */
async function hostOf(world: World, kind: string, plural: string, version: object) {
  const definition = routerCrd("hosts.example.com", "v1", kind, plural);
  Object.assign(definition.spec.versions[0], version);
  await define(world, JSON.stringify(definition));
  return { apiVersion: "hosts.example.com/v1", kind, plural, spec: ({ spec }) => spec };
}

function running(world: World, onTestFinished, options: object) {
  const stop = new AbortController();
  const log = memoryLog();
  const done = runController({
    client: world.client,
    namespaces: [world.namespace],
    lease: false,
    signal: stop.signal,
    log,
    ...options,
  });
  onTestFinished(async () => {
    stop.abort();
    await done.catch(() => {});
  });
  return { done, log };
}

const WITH_STATUS = { subresources: { status: {} } };

test.concurrent("a host's analysis is measured by its own controller alone", async ({
  world,
  expect,
  onTestFinished,
}) => {
  const host = await hostOf(world, "Redis", "redis", WITH_STATUS);
  const measuredBy = [];
  const providers = (name) => [
    { name: "acme/budget", measure: async () => ({ kind: "value", value: measuredBy.push(name) }) },
  ];
  running(world, onTestFinished, { providers: providers("stock") });
  const port = await freePort();
  running(world, onTestFinished, { providers: providers("host"), host, metricsEndpoint: { port } });
  const metrics = [{ name: "budget", successCondition: "result > 0.5", provider: { plugin: { "acme/budget": {} } } }];
  const { metadata, spec } = rollout({ steps: [{ analysis: { templates: [{ templateName: "gate" }] } }] });
  await world.create({ ...KINDS.analysisTemplate, metadata: { name: "gate" }, spec: { metrics } });
  await world.kubectl(
    ["create", "-f", "-"],
    JSON.stringify({ apiVersion: host.apiVersion, kind: host.kind, metadata, spec }),
  );
  await expect.poll(async () => (await world.list(host))[0].status?.rollout.phase).toBe("Healthy");

  await world.deploy("web:v2", host);
  await expect.poll(() => podsOf(world, "Redis")).toBe("web:v2=4");
  expect(measuredBy).toEqual(["host"]);
  const page = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  for (const name of ["rollout_info", "rollout_reconcile_count", "rollout_events_total"])
    expect(page).toMatch(new RegExp(`^${name}\\{.*name="web"`, "m"));
  expect(world.all(KINDS.analysisRun)).toMatchObject([
    {
      metadata: {
        labels: { [LABELS.instanceId]: "hosted_redis.hosts.example.com" },
        ownerReferences: [{ kind: "Redis" }],
      },
    },
  ]);
});

test.concurrent("a CRD that cannot hold the status is named", async ({ world, expect, onTestFinished }) => {
  const start = (host) => running(world, onTestFinished, { host });
  const bare = await hostOf(world, "Bare", "baren", {});
  await expect(start({ ...bare, kind: "Absent" }).done).rejects.toThrow("apply its CRD first");
  await expect(start({ ...bare, plural: undefined }).done).rejects.toThrow('needs plural: "baren"');
  await expect(start(bare).done).rejects.toThrow("needs the status subresource");

  const properties = {
    spec: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
    status: { type: "object" },
  };
  const host = await hostOf(world, "Pruner", "pruners", {
    ...WITH_STATUS,
    schema: { openAPIV3Schema: { type: "object", properties } },
  });
  const { log } = start(host);
  await world.create({ ...rollout({}), apiVersion: host.apiVersion, kind: host.kind });
  await expect
    .poll(() => log.lines.map(({ refusal }) => refusal).join())
    .toContain("x-kubernetes-preserve-unknown-fields");
});

// The image's entry point, with the arguments of Argo Rollouts' chart and a Role that grants just what Argo's does.
import { dirname, join } from "node:path";
import { KINDS, pathOf } from "@rollstate/core/internal";
import { bodyOf, readList } from "@rollstate/kube/internal";
import { routerCrd, writeKubeconfig } from "./harness/control-plane.ts";
import { HALF_THEN_PAUSE, podTemplate, rollout, routed } from "./harness/manifests.ts";
import { CLI, freePort } from "./harness/processes.ts";
import { SPLIT, test, type World } from "./harness/world.ts";

const RBAC = "rbac.authorization.k8s.io";
const TRAEFIK = { apiVersion: "traefik.io/v1alpha1", kind: "TraefikService" };
const READ = "get list watch";
const ARGOS_RIGHTS = [
  ["argoproj.io", "rollouts rollouts/status rollouts/finalizers", `${READ} update patch`],
  ["argoproj.io", "analysisruns analysisruns/finalizers experiments", `${READ} create update patch delete`],
  ["argoproj.io", "analysistemplates clusteranalysistemplates", READ],
  ["apps", "replicasets", `${READ} create update patch delete`],
  ["apps", "deployments", `${READ} update`],
  ["", "services", `${READ} create patch delete`],
  ["", "secrets configmaps", READ],
  ["", "pods", "list watch update"],
  ["", "events", "create update patch"],
  ["coordination.k8s.io", "leases", "create get update"],
  ["networking.k8s.io", "ingresses", `${READ} create update patch`],
  ["batch", "jobs", `${READ} create update patch delete`],
  ["split.smi-spec.io", "trafficsplits", "get watch create update patch"],
  ["traefik.io", "traefikservices", "get watch update"],
];

/** A kubeconfig for a new service account, which has these rights in one namespace. */
async function accountWith(world: World, name: string, rights: string[][], namespace = world.namespace) {
  const metadata = { name, namespace };
  const rules = rights.map(([group, resources, verbs]) => ({
    apiGroups: [group],
    resources: resources.split(" "),
    verbs: verbs.split(" "),
  }));
  const subjects = [{ kind: "ServiceAccount", name, namespace: world.namespace }];
  await world.create({ apiVersion: "v1", kind: "ServiceAccount", metadata: { name } });
  for (const body of [
    { apiVersion: `${RBAC}/v1`, kind: "Role", metadata, rules },
    { apiVersion: `${RBAC}/v1`, kind: "RoleBinding", metadata, subjects, roleRef: { kind: "Role", name } },
  ])
    bodyOf(await world.client.send({ method: "POST", path: pathOf({ ...body, namespace }), body }));
  const path = `/api/v1/namespaces/${world.namespace}/serviceaccounts/${name}/token`;
  const { status } = bodyOf(await world.client.send({ method: "POST", path, body: { spec: {} } }));
  return writeKubeconfig(world.plane, `${world.namespace}-${name}`, { token: status.token }, world.namespace);
}

async function startImage(world: World, environment: object, ...flags: string[]) {
  const [health, metrics] = [await freePort(), await freePort()];
  const chart = `--healthzPort=${health} --metricsPort=${metrics} --loglevel=info --logformat=text --kloglevel=0`;
  const args = [...chart.split(" "), "--namespaced", "--leader-elect", "--bind-address=127.0.0.1", ...flags];
  world.startNode([join(dirname(CLI), "rollouts-controller.js"), ...args], {
    POD_NAMESPACE: world.namespace,
    ...environment,
  });
  const status = (port: number, path: string) =>
    fetch(`http://127.0.0.1:${port}${path}`).then(({ status }) => status, String);
  return () => Promise.all([status(health, "/healthz"), status(metrics, "/metrics")]);
}

test.concurrent("under Argo's Role it routes, labels pods and shrinks a Deployment, and names what it may not do", async ({
  world,
  expect,
}) => {
  await world.create(routerCrd("traefik.io", "v1alpha1", TRAEFIK.kind));
  const KUBECONFIG = await accountWith(world, "argo", ARGOS_RIGHTS);
  const backends = [
    { name: "stable", port: 80, weight: 100 },
    { name: "canary", port: 80, weight: 0 },
  ];
  const trafficRouting = { smi: {}, traefik: { weightedTraefikServiceName: "web" } };
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": "{}" };
  const pods = { replicas: 1, selector: { matchLabels: { app: "moved" } }, template: podTemplate("old", "moved") };
  const workloadRef = { ...KINDS.deployment, name: "moved", scaleDown: "onsuccess" };
  await world.create(
    ...routed(
      { trafficRouting, steps: HALF_THEN_PAUSE, stableMetadata: { labels: { role: "stable" } } },
      { replicas: 2 },
    ),
    { ...KINDS.deployment, metadata: { name: "moved", annotations }, spec: pods },
    rollout({}, { replicas: 1, template: undefined, workloadRef }, "moved"),
    rollout({ analysis: { templates: [{ templateName: "shared", clusterScope: true }] } }, {}, "held"),
  );
  await world.create({ ...TRAEFIK, metadata: { name: "web" }, spec: { weighted: { services: backends, sticky: {} } } });
  const probes = [await startImage(world, { KUBECONFIG }), await startImage(world, { KUBECONFIG })];
  await world.until({ phase: "Healthy" });
  await expect.poll(() => world.log()).toContain('msg="standing by"');
  expect(await Promise.all(probes.map((probe) => probe()))).toEqual([
    [200, 200],
    [200, 200],
  ]);

  await world.deploy("web:v2");
  await world.until({ phase: "Paused" });
  expect((await world.list(SPLIT))[0].spec.backends).toMatchObject([{ weight: 50 }, { weight: 50 }]);
  const weighted = async () => (await world.list(TRAEFIK))[0].spec.weighted;
  expect(await weighted()).toEqual({ services: backends.map((one) => ({ ...one, weight: 50 })), sticky: {} });
  // Only a watch can tell it of these.
  await world.merge(TRAEFIK, "web", { spec: { weighted: { services: backends } } });
  await world.remove(SPLIT, "web");
  await expect.poll(weighted).toMatchObject({ services: [{ weight: 50 }, { weight: 50 }] });
  await expect.poll(() => world.list(SPLIT)).toHaveLength(1);

  await world.merge(KINDS.rollout, "web", { status: { promoteFull: true } }, "/status");
  await world.until({ phase: "Healthy", stable: "web:v2" });
  const roles = () =>
    world
      .all(KINDS.pod)
      .flatMap(({ spec, metadata }) => (spec.containers[0].image === "web:v2" ? [metadata.labels.role] : []));
  await expect.poll(roles).toEqual(["stable", "stable"]);
  await expect
    .poll(() => world.list(KINDS.deployment))
    .toMatchObject([{ metadata: { annotations }, spec: { replicas: 0 } }]);
  const updates = () =>
    world.writes().filter(({ verb, responseStatus }) => verb === "update" && responseStatus.code === 200);
  // On a quick machine all this is over before the Lease is first renewed.
  await expect
    .poll(() => new Set(updates().map(({ objectRef }) => objectRef.resource)))
    .toEqual(new Set(["leases", "pods", "deployments", "traefikservices"]));

  expect(world.view("held").pods).toBe("");
  const events = JSON.stringify(await world.list({ apiVersion: "v1", kind: "Event" }));
  expect(events).toContain('cannot list resource \\"clusteranalysistemplates\\"');
});

test.concurrent("an analysis controller runs Jobs in another namespace as another user, and clears them away", async ({
  world,
  expect,
}) => {
  const namespace = `${world.namespace}-jobs`;
  bodyOf(
    await world.client.send({ method: "POST", path: "/api/v1/namespaces", body: { metadata: { name: namespace } } }),
  );
  const runsOnly = ARGOS_RIGHTS.filter(([, resources]) => /^(analysisruns|events|leases|secrets)/.test(resources));
  const jobRights = [
    ["batch", "jobs", `${READ} create delete`],
    ["", "pods", "list watch"],
  ];
  const environment = {
    KUBECONFIG: await accountWith(world, "argo", runsOnly),
    ARGO_ROLLOUTS_ANALYSIS_JOB_NAMESPACE: namespace,
    ARGO_ROLLOUTS_ANALYSIS_JOB_KUBECONFIG: await accountWith(world, "jobs", jobRights, namespace),
  };
  const runOf = (name: string) => {
    const job = { spec: { template: { spec: { restartPolicy: "Never", containers: [{ name, image: name }] } } } };
    return { ...KINDS.analysisRun, metadata: { name }, spec: { metrics: [{ name, provider: { job } }] } };
  };
  await world.create(...["passes", "stuck", "deleted"].map(runOf));
  await startImage(world, environment, "--controllers=analysis");
  const there = async (kind) => (await readList(world.client, { ...kind, namespace })).objects;
  await expect.poll(() => there(KINDS.pod)).toHaveLength(3);

  // No container runs here, so the test says how each went.
  const statuses = {
    passes: { phase: "Succeeded" },
    stuck: { containerStatuses: [{ name: "stuck", state: { waiting: { reason: "InvalidImageName" } } }] },
  };
  for (const { metadata, spec } of await there(KINDS.pod)) {
    const path = `${pathOf({ ...KINDS.pod, namespace, name: metadata.name })}/status`;
    const body = { status: statuses[spec.containers[0].name] ?? {} };
    bodyOf(await world.client.send({ method: "PATCH", path, contentType: "application/merge-patch+json", body }));
  }
  await world.remove(KINDS.analysisRun, "deleted");
  const runs = () =>
    Object.fromEntries(world.all(KINDS.analysisRun).map(({ metadata, status }) => [metadata.name, status]));
  await expect.poll(runs).toMatchObject({ passes: { phase: "Successful" }, stuck: { phase: "Inconclusive" } });
  expect(runs().passes.metricResults[0].measurements[0].metadata["job-namespace"]).toBe(namespace);
  await expect
    .poll(async () => (await there(KINDS.job)).map(({ metadata }) => metadata.name.split(".")[1]))
    .toEqual(["passes"]);
  expect((await there(KINDS.job))[0].metadata).not.toHaveProperty("ownerReferences");
  await world.remove(KINDS.analysisRun, "passes");
  await expect.poll(() => there(KINDS.job)).toEqual([]);
  expect(world.log()).not.toMatch(/level=(warning|error)/);
});

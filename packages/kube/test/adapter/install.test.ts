import { installManifests } from "@rollstate/kube/internal";
import { expect, test } from "vitest";

const SHARED_SECRETS = ["datadog", "newrelic", "wavefront-api-tokens", "influxdb", "argo-rollouts-notification-secret"];
const rulesOf = (manifests, kind: string) =>
  manifests.filter((object) => object.kind === kind).flatMap(({ rules }) => rules);
const verbsOn = (manifests, resource: string) =>
  rulesOf(manifests, "ClusterRole").flatMap(({ resources, verbs }) => (resources.includes(resource) ? verbs : []));

test("by default there are no CRDs, no wildcards, and Secrets can only be read by name", () => {
  const manifests = installManifests();
  expect(manifests.map(({ kind }) => kind)).toEqual([
    "ServiceAccount",
    "ClusterRole",
    "ClusterRoleBinding",
    "Role",
    "RoleBinding",
    "Deployment",
  ]);
  expect(JSON.stringify(rulesOf(manifests, "ClusterRole"))).not.toContain("*");
  expect(verbsOn(manifests, "secrets")).toEqual(["get"]);
  expect(verbsOn(manifests, "leases")).toEqual([]);
  expect(verbsOn(installManifests({ trackSecrets: true }), "secrets")).toContain("watch");
});

test("routers can be chosen, and a wrong name is refused", () => {
  const manifests = installManifests({ routers: ["smi"] });
  expect(verbsOn(manifests, "trafficsplits")).toContain("create");
  expect(verbsOn(manifests, "ingresses")).toEqual([]);
  expect(() => installManifests({ routers: ["smy"] })).toThrow(/no router "smy".*smi/);
  expect(() => installManifests({ namespace: "Team A" })).toThrow('"Team A" is not a valid name');
});

test("shards get their own Lease and names, and only cluster templates stay cluster-wide", () => {
  const shard = (instanceId: string, namespace: string) =>
    installManifests({ instanceId, namespace, watchNamespaces: ["shop"] });
  const manifests = shard("blue", "ops");
  expect(rulesOf(manifests, "ClusterRole").flatMap(({ resources }) => resources)).toEqual(["clusteranalysistemplates"]);
  expect(rulesOf(manifests, "Role").flatMap(({ resourceNames = [] }) => resourceNames)).toEqual([
    ...SHARED_SECRETS,
    "argo-rollouts-notification-configmap",
    "argo-rollouts-controller-lock-blue",
  ]);
  expect(manifests.at(-1).spec.template.spec.containers[0].args).toEqual(
    expect.arrayContaining(["--instance-id=blue", "--watch-namespace=shop"]),
  );

  const all = [manifests, shard("green", "ops"), shard("blue", "other")].flat();
  expect(new Set(all.map(({ kind, metadata }) => `${kind} ${metadata.namespace} ${metadata.name}`)).size).toBe(
    all.length,
  );
});

test("a controller that watches other namespaces may read the shared Secrets in its own, and no other there", () => {
  const home = installManifests({ namespace: "ops", watchNamespaces: ["shop"] }).filter(
    ({ metadata }) => metadata.namespace === "ops",
  );
  expect(rulesOf(home, "Role").filter(({ resources }) => resources.includes("secrets"))).toEqual([
    { apiGroups: [""], resources: ["secrets"], verbs: ["get"], resourceNames: SHARED_SECRETS },
  ]);
});

test("the CRDs keep pod templates, plugin settings and unknown status, and take a number or a string", () => {
  const { spec, status } = installManifests({ crds: true })[0].spec.versions[0].schema.openAPIV3Schema.properties;
  const canary = spec.properties.strategy.properties.canary.properties;
  const kept = [
    status,
    spec.properties.template.properties.spec,
    canary.steps.items.properties.plugin.properties.config,
  ];
  for (const schema of kept) expect(schema["x-kubernetes-preserve-unknown-fields"]).toBe(true);
  expect(canary.maxSurge).toEqual({ "x-kubernetes-int-or-string": true });
});

test("the Deployment and its roles follow the controller's flags", () => {
  const deploymentOf = (options) => installManifests(options).at(-1).spec;
  const containerOf = (options) => deploymentOf(options).template.spec.containers[0];
  const leaseRolesOf = (options) =>
    installManifests(options).filter(({ rules }) => rules?.[0].resources[0] === "leases");

  expect(leaseRolesOf({ leaseNamespace: "locks", leaseName: "ours" })).toMatchObject([
    { metadata: { namespace: "locks" }, rules: [{}, { resourceNames: ["ours"] }] },
  ]);
  for (const alone of [{ leaderElect: false }, { dryRun: true }]) {
    expect(deploymentOf(alone)).toMatchObject({ replicas: 1, strategy: { type: "Recreate" } });
    expect(leaseRolesOf(alone)).toEqual([]);
  }
  expect(containerOf({ healthPort: 81, metricsPort: 0 })).toMatchObject({
    ports: [{ name: "health", containerPort: 81 }],
    livenessProbe: { httpGet: { port: "health" } },
  });
  for (const unreachable of [{ healthPort: 0 }, { bindAddress: "127.0.0.1" }]) {
    expect(containerOf(unreachable)).not.toHaveProperty("livenessProbe");
  }
  expect(() => installManifests({ healthPort: 8090 })).toThrow("must differ");
});

test("an allowed host that could match nothing is refused", () => {
  for (const host of ["http://a.test", "a.test/api", "a.test,b.test", "*", "a.*.test", "a.test:http"])
    expect(() => installManifests({ allowHost: [host] }), host).toThrow("takes one host");
  expect(() => installManifests({ allowHost: ["A.test", "a:9090", "*.a.test:443", "[2001:db8::1]:80"] })).not.toThrow();
});

test.for([
  [undefined, "192Mi"],
  [10, "160Mi"],
  [10_000, "544Mi"],
])("memory is requested for %s Rollouts", ([rollouts, memory]) => {
  expect(installManifests({ rollouts }).at(-1).spec.template.spec.containers[0].resources.requests.memory).toBe(memory);
});

test("a namespace for analyses' Jobs gets a Role for Jobs, unless it is managed anyway", () => {
  const env = [{ name: "ARGO_ROLLOUTS_ANALYSIS_JOB_NAMESPACE", value: "jobs" }];
  const there = (watchNamespaces) =>
    installManifests({ env, watchNamespaces }).filter(({ metadata }) => metadata.namespace === "jobs");
  expect(rulesOf(there(["shop"]), "Role").flatMap(({ resources }) => resources)).toEqual(["jobs", "pods"]);
  expect(there([])).toEqual([]);
});

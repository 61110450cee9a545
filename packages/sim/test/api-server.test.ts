import { describe, expect, test } from "vitest";
import { execute } from "../src/cluster/api-server.ts";
import { emptyCluster } from "../src/cluster/cluster.ts";
import { followUp } from "../src/cluster/control-plane.ts";

const SETS = "/apis/apps/v1/namespaces/shop/replicasets";
const ROLLOUTS = "/apis/argoproj.io/v1alpha1/namespaces/shop/rollouts";
const SERVICES = "/api/v1/namespaces/shop/services";

const post = (path, body) => ({ method: "POST", path, contentType: "application/json", body });
const merge = (path, body) => ({ method: "PATCH", path, contentType: "application/merge-patch+json", body });
const patch = (path, ...body) => ({ method: "PATCH", path, contentType: "application/json-patch+json", body });
const remove = (path, body) => ({ method: "DELETE", path, contentType: "application/json", body });

const template = { metadata: { labels: { app: "web" } }, spec: { containers: [{ name: "web", image: "web:v1" }] } };
const replicaSet = (spec = {}, metadata = {}) => ({
  apiVersion: "apps/v1",
  kind: "ReplicaSet",
  metadata: { name: "web", ...metadata },
  spec: { replicas: 2, selector: { matchLabels: { app: "web" } }, template, ...spec },
});
const rollout = {
  apiVersion: "argoproj.io/v1alpha1",
  kind: "Rollout",
  metadata: { name: "web" },
  spec: { replicas: 1 },
};
const service = (name, spec) => ({ apiVersion: "v1", kind: "Service", metadata: { name }, spec });

function client({ pods = false } = {}) {
  const cluster = { ...emptyCluster(), podsListed: pods };
  const send = (request) => {
    cluster.changes = [];
    const response = execute(cluster, request);
    followUp(cluster);
    return response;
  };
  return { send, all: (kind) => [...cluster.objects.values()].filter((object) => object.kind === kind) };
}

test("a request leaves a shallow copy of the cluster as it was", () => {
  const cluster = emptyCluster();
  const copy = { ...cluster };
  execute(cluster, post(SETS, replicaSet()));
  expect([copy.objects.size, cluster.objects.size]).toEqual([0, 1]);
});

test("a ReplicaSet is stored with defaults, and its status follows the answer", () => {
  const { send, all } = client();
  const { body } = send(post(SETS, replicaSet()));
  expect(body.spec.template.spec.restartPolicy).toBe("Always");
  expect(body.metadata).toMatchObject({ namespace: "shop", generation: 1 });
  expect(body.status).toBeUndefined();
  expect(all("ReplicaSet")[0].status).toEqual({
    observedGeneration: 1,
    replicas: 2,
    readyReplicas: 2,
    availableReplicas: 2,
  });
});

test("only a change of spec raises the generation, and a write that changes nothing keeps the version", () => {
  const { send } = client();
  send(post(ROLLOUTS, rollout));
  const labelled = send(merge(`${ROLLOUTS}/web`, { metadata: { labels: { team: "a" } } })).body.metadata;
  expect(labelled.generation).toBe(1);
  expect(send(merge(`${ROLLOUTS}/web`, { metadata: { labels: { team: "a" } } })).body.metadata).toEqual(labelled);
  expect(send(merge(`${ROLLOUTS}/web/scale`, { spec: { replicas: 3 } })).body.metadata.generation).toBe(2);
});

test("status and spec are each written only through their own endpoint", () => {
  const { send } = client();
  send(post(ROLLOUTS, { ...rollout, status: { phase: "Healthy" } }));
  const both = { spec: { replicas: 5 }, status: { abort: true } };
  expect(send(merge(`${ROLLOUTS}/web`, both)).body.status).toBeUndefined();
  const { body } = send(merge(`${ROLLOUTS}/web/status`, { ...both, spec: { replicas: 9 } }));
  expect([body.spec.replicas, body.status, body.metadata.generation]).toEqual([5, { abort: true }, 2]);
});

test("a JSON patch applies in full or not at all", () => {
  const { send, all } = client();
  send(post(ROLLOUTS, rollout));
  const scale = { op: "add", path: "/spec/replicas", value: 4 };
  expect(send(patch(`${ROLLOUTS}/web`, scale, { op: "test", path: "/metadata/generation", value: 7 })).status).toBe(
    422,
  );
  expect(
    send(patch(`${ROLLOUTS}/web`, scale, { op: "add", path: "/metadata/annotations/a~1b", value: "c" })).status,
  ).toBe(422);
  expect(all("Rollout")[0].spec.replicas).toBe(1);
  const annotate = [
    { op: "add", path: "/metadata/annotations", value: {} },
    { op: "add", path: "/metadata/annotations/a~1b", value: "c" },
  ];
  expect(send(patch(`${ROLLOUTS}/web`, ...annotate)).body.metadata.annotations).toEqual({ "a/b": "c" });
  expect(
    send(patch(`${ROLLOUTS}/web`, { op: "remove", path: "/metadata/annotations/a~1b" })).body.metadata,
  ).not.toHaveProperty("annotations");
  expect(send(merge(`${ROLLOUTS}/web`, { metadata: { resourceVersion: "1" } })).status).toBe(409);
  expect(send(patch(`${ROLLOUTS}/other`, scale)).status).toBe(404);
});

test("a delete honours its precondition, and takes the object's dependents with it", () => {
  const { send, all } = client({ pods: true });
  const { uid } = send(post(ROLLOUTS, rollout)).body.metadata;
  const ownerReferences = [{ apiVersion: rollout.apiVersion, kind: "Rollout", name: "web", uid, controller: true }];
  send(post(SETS, replicaSet({}, { ownerReferences })));
  expect(send(remove(`${ROLLOUTS}/web`, { preconditions: { uid: "another" } })).status).toBe(409);
  expect(all("Pod")).toHaveLength(2);
  expect(send(remove(`${ROLLOUTS}/web`, { preconditions: { uid } })).status).toBe(200);
  expect([...all("ReplicaSet"), ...all("Pod")]).toEqual([]);
});

test("an evicted pod is replaced", () => {
  const { send, all } = client({ pods: true });
  send(post(SETS, replicaSet()));
  expect(send(post("/api/v1/namespaces/shop/pods/web-0/eviction", {})).status).toBe(201);
  expect(all("Pod").map(({ metadata }) => metadata.name)).toEqual(["web-1", "web-2"]);
});

test("a Secret's stringData is folded into its data", () => {
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, stringData: { word: "pâté" } };
  const { body } = client().send(post("/api/v1/namespaces/shop/secrets", secret));
  expect(body.data).toEqual({ word: Buffer.from("pâté").toString("base64") });
  expect(body).not.toHaveProperty("stringData");
});

describe("it refuses", () => {
  const port = { port: 80 };
  test.each([
    [
      "labels that the selector does not match",
      merge(`${SETS}/web`, { spec: { template: { metadata: { labels: { app: "x" } } } } }),
      "does not match",
    ],
    ["a change of selector", merge(`${SETS}/web`, { spec: { selector: { matchLabels: { more: "x" } } } }), "immutable"],
    ["a negative size", merge(`${SETS}/web`, { spec: { replicas: -1 } }), "spec.replicas"],
    [
      "a label that is too long",
      merge(`${SETS}/web`, { metadata: { labels: { a: "x".repeat(64) } } }),
      "metadata.labels",
    ],
    ["a Service with no port", post(SERVICES, service("web", {})), "spec.ports"],
    ["several ports with no name", post(SERVICES, service("web", { ports: [port, { port: 81 }] })), "spec.ports.name"],
    ["a Service name that is too long", post(SERVICES, service("w".repeat(64), { ports: [port] })), "metadata.name"],
  ])("%s", (_, request, cause) => {
    const { send } = client();
    send(post(SETS, replicaSet()));
    const { status, body } = send(request);
    expect([status, body.message]).toEqual([422, expect.stringContaining(cause)]);
  });
});

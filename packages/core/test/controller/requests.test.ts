// What goes over the wire, for writes and for a person's commands.
import {
  commandRequests,
  createObject,
  deleteObject,
  editObject,
  isWrite,
  outcomeOf,
  refusalsAfter,
  toRequest,
} from "@rollstate/core";
import { describe, expect, test } from "vitest";

const [JSON_PATCH, MERGE_PATCH] = ["application/json-patch+json", "application/merge-patch+json"];
const seen = { name: "shop", namespace: "ns", uid: "u", resourceVersion: "9", generation: 3 };
const object = (apiVersion, kind, metadata = seen) => ({ apiVersion, kind, metadata });
const targetOf = (...args) => deleteObject(object(...args)).target;
const service = object("v1", "Service", { ...seen, labels: { old: "yes" } });
const SAME_VERSION = { op: "test", path: "/metadata/resourceVersion", value: "9" };

describe("a request", () => {
  test.each([
    ["Rollout", "rollouts/shop/status"],
    ["Experiment", "experiments/shop"],
    ["AnalysisRun", "analysisruns/shop"],
  ])("for the status of a %s goes to %s, if the object is unchanged", (kind, path) => {
    const status = { phase: "Running" };
    expect(toRequest({ type: "UpdateStatus", target: targetOf("argoproj.io/v1alpha1", kind), status })).toEqual({
      method: "PATCH",
      path: `/apis/argoproj.io/v1alpha1/namespaces/ns/${path}`,
      contentType: JSON_PATCH,
      body: [SAME_VERSION, { op: "add", path: "/status", value: status }],
    });
  });

  test.each(["SwitchService", "SwitchSubsets", "SetTrafficWeights", "SetManagedRoutes", "ReleaseObject"])(
    "for %s creates, patches or deletes",
    (type) => {
      const [edit] = editObject(service, ({ metadata }) => {
        delete metadata.labels.old;
        metadata.labels["a~b/c"] = "new";
      });
      const path = "/api/v1/namespaces/ns/services";
      expect(
        [createObject(service), edit, deleteObject(service)].map((each) => toRequest({ type, ...each })),
      ).toStrictEqual([
        { method: "POST", path, contentType: "application/json", body: service },
        {
          method: "PATCH",
          path: `${path}/shop`,
          contentType: JSON_PATCH,
          body: [
            SAME_VERSION,
            { op: "remove", path: "/metadata/labels/old" },
            { op: "add", path: "/metadata/labels/a~0b~1c", value: "new" },
          ],
        },
        {
          method: "DELETE",
          path: `${path}/shop`,
          contentType: "application/json",
          body: {
            apiVersion: "v1",
            kind: "DeleteOptions",
            propagationPolicy: "Background",
            preconditions: { uid: "u" },
          },
        },
      ]);
    },
  );

  test("for an eviction goes through the Eviction API, for the very pod that was seen", () => {
    expect(toRequest({ type: "EvictPod", target: targetOf("v1", "Pod") })).toEqual({
      method: "POST",
      path: "/api/v1/namespaces/ns/pods/shop/eviction",
      contentType: "application/json",
      body: {
        apiVersion: "policy/v1",
        kind: "Eviction",
        metadata: { name: "shop", namespace: "ns" },
        deleteOptions: { preconditions: { uid: "u", resourceVersion: "9" } },
      },
    });
  });

  test("tests what was seen of an object, and nothing that was not", () => {
    const clearing = (metadata) =>
      toRequest({ type: "ClearScaleDownDeadline", target: targetOf("apps/v1", "ReplicaSet", metadata), patch: [] })
        .body;
    expect(clearing(seen).map(({ value }) => value)).toEqual(["u", 3]);
    expect(clearing({ name: "shop" })).toEqual([]);
    expect(
      toRequest({ type: "DeleteObject", target: targetOf("v1", "Service", { name: "shop" }) }).body,
    ).not.toHaveProperty("preconditions");
  });

  test.each([
    ["Ingress", "ingresses"],
    ["HTTPProxy", "httpproxies"],
    ["Gateway", "gateways"],
    ["ProxyRoute", "proxyroutes"],
  ])("for a %s goes to %s", (kind, plural) => {
    expect(toRequest({ type: "SetTrafficWeights", ...createObject(object("a.io/v1", kind)) }).path).toBe(
      `/apis/a.io/v1/namespaces/ns/${plural}`,
    );
  });
});

test("a measurement and a timer are not writes", () => {
  expect(["Measure", "WakeAt", "Terminate"].map((type) => isWrite({ type }))).toEqual([false, false, true]);
});

describe("an answer", () => {
  const create = { type: "CreateService", ...createObject(service) };

  test.each([
    [300, undefined, "HTTP 300"],
    [403, { message: 7 }, "HTTP 403"],
    [403, { message: "etcdserver: request timed out" }, "etcdserver: request timed out"],
    [403, { message: "testing value /a failed" }, "testing value /a failed"],
  ])("of %i with %j is a refusal", (status, body, message) => {
    expect(outcomeOf(create, { status, body })).toEqual({ kind: "refused", message });
  });

  test.each(["applied", "unknown"])("to a create that is %s counts as no refusal", (kind) => {
    expect(refusalsAfter([], [create], [{ kind }])).toEqual([]);
  });
});

describe("a command", () => {
  const rollout = (status, strategy = { canary: { steps: [{}, {}] } }) => ({
    ...object("argoproj.io/v1alpha1", "Rollout"),
    spec: { strategy },
    status,
  });
  const bodies = (...args) => commandRequests(...args).map(({ body }) => body);

  test("is a merge patch of status, or for pause of the spec", () => {
    const path = "/apis/argoproj.io/v1alpha1/namespaces/ns/rollouts/shop";
    expect(["abort", "retry", "pause"].flatMap((command) => commandRequests(command, rollout({})))).toEqual([
      { method: "PATCH", contentType: MERGE_PATCH, path: `${path}/status`, body: { status: { abort: true } } },
      { method: "PATCH", contentType: MERGE_PATCH, path: `${path}/status`, body: { status: { abort: false } } },
      { method: "PATCH", contentType: MERGE_PATCH, path, body: { spec: { paused: true } } },
    ]);
  });

  test("to promote passes a step whose analysis was inconclusive", () => {
    const canary = { currentStepAnalysisRunStatus: { status: "Inconclusive" } };
    expect(
      bodies("promote", rollout({ canary, pauseConditions: [{}], controllerPause: true, currentStepIndex: 0 })),
    ).toEqual([{ status: { pauseConditions: null, controllerPause: false, currentStepIndex: 1 } }]);
  });

  test("writes nothing where there is nothing to promote", () => {
    expect(bodies("promote", rollout({}, { blueGreen: {} }))).toEqual([]);
    expect(bodies("promote-full", rollout({ currentPodHash: "a", stableRS: "a" }))).toEqual([]);
  });
});

import {
  commandRequests,
  gather,
  newerEntry,
  outcomeOf,
  refusalsAfter,
  retryDelayMs,
  topicsOf,
  toRequest,
} from "@rollstate/core";
import { describe, expect, test } from "vitest";

const thing = (uid, resourceVersion) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name: "shop", uid, resourceVersion },
});
const live = (uid, version) => ({ object: thing(uid, version), deleted: false });
const gone = (uid, version) => ({ object: thing(uid, version), deleted: true });
const target = (name) => ({
  apiVersion: "apps/v1",
  kind: "ReplicaSet",
  namespace: "ns",
  name,
  uid: "u",
  resourceVersion: "9",
  generation: 3,
});
const scale = (name) => ({
  type: "ScaleReplicaSet",
  reason: "",
  target: target(name),
  from: 1,
  replicas: 2,
  patch: [],
});

describe("the cache never moves backwards", () => {
  test.each([
    ["a later version", live("a", "9"), live("a", "10"), "news"],
    ["an earlier version", live("a", "10"), live("a", "9"), "known"],
    ["a version beyond a double", live("a", "9007199254740992"), live("a", "9007199254740993"), "news"],
    ["a delete that has no version of its own", live("a", "5"), gone("a", "5"), "news"],
    ["an update from before a delete", gone("a", "5"), live("a", "6"), "known"],
    ["a namesake made after a delete", gone("a", "5"), live("b", "8"), "news"],
    ["the delete of a predecessor", live("b", "8"), gone("a", "7"), "known"],
  ])("on %s", (_, known, news, kept) => {
    expect(newerEntry(known, news)).toBe({ known, news }[kept]);
  });
});

describe("an answer", () => {
  test.each([
    [200, "", "applied"],
    [409, "conflict", "stale"],
    [404, "not found", "stale"],
    [422, "the server rejected our request due to an error in our request", "stale"],
    [422, 'ReplicaSet.apps "x" is invalid: spec.replicas', "refused"],
    [422, 'replicasets.apps "x" is forbidden: ValidatingAdmissionPolicy denied request', "refused"],
    [403, "exceeded quota", "refused"],
    [500, "etcdserver: request timed out", "unknown"],
    [500, "Internal error occurred: failed calling webhook", "refused"],
    [504, "timeout", "unknown"],
  ])("of %i (%s) is %s", (status, message, kind) => {
    expect(outcomeOf(scale("a"), { status, body: { message } }).kind).toBe(kind);
  });

  test("of 404 to a create is a refusal, and none at all is unknown", () => {
    expect(outcomeOf({ type: "CreateReplicaSet", target: target("a"), object: {} }, { status: 404 }).kind).toBe(
      "refused",
    );
    expect(outcomeOf(scale("a"), undefined).kind).toBe("unknown");
  });
});

test("refusals are counted, take turns, and are forgotten once applied or unwanted", () => {
  const [refused, applied] = [{ kind: "refused", message: "quota" }, { kind: "applied" }];
  const brief = (refusals) => refusals.map(({ target, count }) => `${target.name.at(-1)}${count}`);
  const one = refusalsAfter([], [scale("a"), scale("b")], [refused]);
  const two = refusalsAfter(one, [scale("b"), scale("a")], [refused]);
  const three = refusalsAfter(two, [scale("a"), scale("b")], [refused]);
  expect([one, two, three].map(brief)).toEqual([["a1"], ["a1", "b1"], ["b1", "a2"]]);
  expect(refusalsAfter(one, [scale("a")], [{ kind: "refused", message: "quota, request 2" }])[0].message).toBe("quota");
  expect(refusalsAfter(three, [scale("b")], [applied])).toEqual([]);
});

test("two refused writes to one object are both remembered, although a pass holds only one", () => {
  const refused = [{ kind: "refused", message: "denied" }];
  const update = { ...scale("a"), type: "UpdateReplicaSet" };
  const after = [update, scale("a"), update].reduce((refusals, write) => refusalsAfter(refusals, [write], refused), []);
  expect(after.map(({ count }) => count)).toEqual([1, 2]);
});

test("a create whose name stays taken counts as refused, so that it starves nothing", () => {
  const create = { type: "CreateReplicaSet", target: target("a"), object: {} };
  expect(refusalsAfter([], [create], [{ kind: "stale" }])).toMatchObject([{ count: 1 }]);
  expect(refusalsAfter([], [scale("a")], [{ kind: "stale" }])).toEqual([]);
});

test("the wait between failed passes doubles, up to ten seconds", () => {
  expect([1, 2, 3, 9, 5000].map(retryDelayMs)).toEqual([50, 100, 200, 10_000, 10_000]);
});

test("gathering follows one object to the next", () => {
  const named = (name) => ({ apiVersion: "v1", kind: "Service", metadata: { name } });
  const cluster = ["a", "aa", "aaa", "b"].map(named);
  const needs = ({ objects }) =>
    ["", ...objects.map(({ metadata }) => metadata.name)].map((name) => ({
      apiVersion: "v1",
      kind: "Service",
      namespace: "default",
      name: `${name}a`,
    }));
  const { objects } = gather(named("root"), needs, (topic) =>
    cluster.filter((object) => topicsOf(object).includes(topic)),
  );
  expect(objects).toEqual(cluster.slice(0, 3));
});

test("a ReplicaSet's patch tests uid, generation and deadline, and not the version that its status changes", () => {
  expect(toRequest({ ...scale("a"), seenDeadline: "T" })).toEqual({
    method: "PATCH",
    path: "/apis/apps/v1/namespaces/ns/replicasets/a",
    contentType: "application/json-patch+json",
    body: [
      { op: "test", path: "/metadata/uid", value: "u" },
      { op: "test", path: "/metadata/generation", value: 3 },
      { op: "test", path: "/metadata/annotations/scale-down-deadline", value: "T" },
      { op: "add", path: "/spec/replicas", value: 2 },
    ],
  });
});

test("a delete carries the uid", () => {
  expect(toRequest({ type: "DeleteObject", target: target("a") })).toMatchObject({
    method: "DELETE",
    body: { preconditions: { uid: "u" } },
  });
});

test.each([
  ["clears a pause", { pauseConditions: [{}] }, {}, [{ status: { pauseConditions: null } }]],
  [
    "skips a step that is not paused",
    { currentStepIndex: 1 },
    {},
    [{ status: { pauseConditions: null, currentStepIndex: 2 } }],
  ],
  ["stops at the last step", { currentStepIndex: 2 }, {}, [{ status: { pauseConditions: null, currentStepIndex: 2 } }]],
  [
    "also unpauses the spec",
    { pauseConditions: [{}] },
    { paused: true },
    [{ status: { pauseConditions: null } }, { spec: { paused: false } }],
  ],
])("promote %s", (_, status, spec, bodies) => {
  const rollout = {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Rollout",
    metadata: { name: "shop" },
    spec: { ...spec, strategy: { canary: { steps: [{}, {}] } } },
    status,
  };
  expect(commandRequests("promote", rollout).map(({ body }) => body)).toEqual(bodies);
});

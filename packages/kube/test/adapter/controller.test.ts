// The loop's own promises, with reconcilers made for the purpose. Real rollouts are in the cluster tests.
import { createReconciler, toRequest } from "@rollstate/core";
import { ANNOTATIONS, KINDS, pathOf, refOf, targetOf, wakeAt } from "@rollstate/core/internal";
import { runController } from "@rollstate/kube";
import { expect, onTestFinished, test, vi } from "vitest";
import { bugWhen } from "../../../core/test/failure/plant.ts";
import { rollout } from "../../../core/test/rollout/rig.ts";
import { Metrics } from "../../src/observe/metrics.ts";
import { apiOf, eventually, label, markOf, object, run } from "./fake-api.ts";
import { memoryLog } from "./support.ts";

// So that no test waits ten seconds for the next look for a CRD.
vi.mock("../../src/support/pause.ts", async (original) => {
  const real = await original();
  return { ...real, pause: (ms, signal) => real.pause(Math.min(ms, 500), signal) };
});

const needing = (kind, name?: string) => () => [{ ...kind, namespace: "ns", ...(name && { name }) }];

test("a pass sees its own creates, patches and deletes while the watch lags", async () => {
  const api = apiOf(object(KINDS.rollout, "web"), object(KINDS.configMap, "old"));
  const seen = [];
  run(api, {
    needs: needing(KINDS.configMap),
    reconcile({ objects }) {
      api.lagging = true;
      seen.push(objects.map((found) => markOf(found) ?? found.metadata.name).join());
      const [first] = objects;
      const made = object(KINDS.configMap, "new");
      if (!first) return [{ type: "CreateConfigCopy", target: targetOf(made), object: made }];
      if (first.metadata.name === "old") return [{ type: "DeleteObject", target: targetOf(first) }];
      return markOf(first) ? [] : [label(first, "marked")];
    },
  });
  await eventually(() => seen).toEqual(["old", "", "new", "marked"]);
});

test("a write that lands unanswered is sent again, and read before anything follows", async () => {
  const api = apiOf(object(KINDS.rollout, "web"), object(KINDS.configMap, "later"));
  api.intercept = (request) => {
    if (request.method !== "PATCH" || api.lagging) return;
    api.lagging = true;
    api.write(request);
    throw new Error("connection reset");
  };
  const seen = [];
  run(api, {
    needs: needing(KINDS.configMap),
    reconcile: ({ objects }, rollout) =>
      seen.push(markOf(rollout)) > 1 ? [] : [label(rollout, "done"), label(objects[0], "done")],
  });
  await eventually(() => seen.slice(0, 2)).toEqual([undefined, "done"]);
  const named = api.sent.filter(({ path }) => /\/(web|later)$/.test(path));
  expect(named.map(({ method, path }) => `${method} ${path.split("/").at(-1)}`)).toEqual([
    "PATCH web",
    "PATCH web",
    "GET web",
  ]);
});

test.for([
  ["the object", { details: { name: "map" } }, 0],
  ["a proxy or an unserved version", "404 page not found", 1],
])("a 404 counts as a deletion only if it names the object: %s", async ([, body, left]) => {
  const api = apiOf(object(KINDS.rollout, "web"), object(KINDS.configMap, "map"));
  api.intercept = ({ path }) => (path.endsWith("/map") ? { status: 404, body } : undefined);
  const seen = [];
  run(api, {
    needs: needing(KINDS.configMap),
    reconcile: ({ objects }) => (seen.push(objects.length) > 1 ? [] : [label(objects[0], "done")]),
  });
  await eventually(() => seen.length).toBeGreaterThan(1);
  expect(seen.slice(0, 2)).toEqual([1, left]);
});

test("a kind that may be listed but not watched is listed again, and so does not freeze", async () => {
  const api = apiOf(object(KINDS.rollout, "web"));
  api.intercept = ({ path }) => (path.includes("configmaps?watch") ? { status: 403, body: {} } : undefined);
  const seen = [];
  run(api, { needs: needing(KINDS.configMap), reconcile: ({ objects }) => seen.push(objects.length) && [] });
  await eventually(() => seen).toContain(0);
  api.create(object(KINDS.configMap, "late"));
  await eventually(() => seen).toContain(1);
});

test("refusals come back counted, and a reconciler that throws holds up nobody else", async () => {
  const api = apiOf(object(KINDS.rollout, "broken"), object(KINDS.rollout, "web"));
  api.intercept = ({ method }) => (method === "PATCH" && { status: 403, body: { message: "denied" } }) || undefined;
  const refusals = [];
  const parts = {
    reconcile({ feedback }, rollout) {
      if (rollout.metadata.name === "broken") throw new Error("a bug");
      refusals.push(...feedback.refusals.map(({ message, count }) => `${message} ${count}`));
      return [label(rollout, "never")];
    },
  };
  const { shutDown } = run(api, parts, { concurrency: 1 });
  await eventually(() => refusals.slice(0, 3)).toEqual(["denied 1", "denied 2", "denied 3"]);
  await shutDown();
  expect(api.all().find(({ kind }) => kind === "Event")).toMatchObject({
    reason: "ReconciliationError",
    message: "a bug",
  });
});

test("a write that is answered after its Rollout has been deleted leaves no series behind", async () => {
  const api = apiOf(object(KINDS.rollout, "web"), object(KINDS.configMap, "map"));
  const forgotten = vi.spyOn(Metrics.prototype, "forget");
  onTestFinished(() => forgotten.mockRestore());
  api.intercept = async ({ method }) => {
    if (method !== "PATCH") return;
    api.write(toRequest({ type: "DeleteObject", target: targetOf(api.get("web")) }));
    await eventually(() => forgotten.mock.calls.length).toBe(1);
  };
  const events = [{ type: "Normal", reason: "Labelled", message: "late" }];
  const reconcile = ({ objects }) => [{ ...label(objects[0], "done"), events }];
  run(api, { needs: needing(KINDS.configMap), reconcile }, { metricsEndpoint: { host: "127.0.0.1", port: 0 } });
  await eventually(() => api.all().map(({ reason }) => reason)).toContain("Labelled");
  expect([...(await forgotten.mock.contexts[0].page()).more].join("")).not.toContain('name="web"');
});

test("a pass that fails is a condition, an Event, a count and a log line, and clears when one works", async () => {
  const api = apiOf(object(KINDS.rollout, "web", { spec: rollout({ strategy: { canary: {} } }).spec }));
  const counted = vi.spyOn(Metrics.prototype, "failed");
  onTestFinished(() => counted.mockRestore());
  let broken = true;
  const { log, shutDown } = run(api, createReconciler(bugWhen(() => broken)), {
    metricsEndpoint: { host: "127.0.0.1", port: 0 },
  });
  const types = () => api.get("web").status?.conditions.map(({ type }) => type);
  await eventually(types).toEqual(["ReconcileFailed"]);
  await eventually(() => counted.mock.calls.length).toBe(2);
  expect((await counted.mock.contexts[0].page()).text).toContain(
    'rollstate_reconcile_failures_total{kind="Rollout",plugin=""} 2',
  );
  broken = false;
  api.write(toRequest(label(api.get("web"), "touched")));
  await eventually(types).not.toContain("ReconcileFailed");
  await shutDown();
  const message = "a bug in rollstate: planted";
  expect(api.all().filter(({ reason }) => reason === "ReconcileFailed")).toMatchObject([{ kind: "Event", message }]);
  expect(log.lines.filter(({ level }) => level === "error")).toMatchObject([
    { message, stack: expect.stringContaining("plant.ts") },
  ]);
});

test("a dry run counts a Rollout whose pass fails among those that would not work", async () => {
  const api = apiOf(object(KINDS.rollout, "web", { spec: rollout({ strategy: { canary: {} } }).spec }));
  const { log } = run(api, createReconciler(bugWhen(() => true)), { dryRun: true });
  await eventually(() => log.lines.flatMap(({ obstacles = [] }) => obstacles)).toEqual(["a bug in rollstate: planted"]);
});

test("a kind is watched from first need, holds only its own pass, and is dropped when nobody needs it", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const api = apiOf(object(KINDS.rollout, "needy"), object(KINDS.rollout, "web"), object(KINDS.secret, "key"));
  const lists = () =>
    api.sent.filter(({ path }) => path.includes("secrets?limit")).map(({ path }) => path.split("?")[0]);
  let answerList: () => void;
  api.intercept = ({ path }) =>
    path.includes("secrets?limit") && !answerList ? new Promise((resolve) => (answerList = resolve)) : undefined;
  const passes = [];
  run(api, {
    needs: (_, subject) => (subject.metadata.name === "web" || markOf(subject) ? [] : needing(KINDS.secret, "key")()),
    reconcile: ({ objects }, rollout) => passes.push(`${rollout.metadata.name} ${objects.length}`) && [],
  });
  const until = (read, wanted) => vi.waitFor(() => expect(read()).toEqual(wanted), { timeout: 20_000, interval: 1 });
  await until(() => passes, ["web 0"]);
  answerList();
  await until(() => passes, ["web 0", "needy 1"]);

  vi.advanceTimersByTime(60_000);
  api.write({
    method: "PATCH",
    path: pathOf(refOf(api.get("needy"))),
    body: { metadata: { labels: { mark: "content" } } },
  });
  await until(() => passes.at(-1), "needy 0");
  vi.advanceTimersByTime(60_000);
  api.create(object(KINDS.rollout, "next"));
  await until(() => passes.at(-1), "next 1");
  expect(lists()).toEqual(Array(2).fill("/api/v1/namespaces/ns/secrets"));
});

test("a measurement runs once, and its result wakes the run and is then dropped", async () => {
  const api = apiOf(object(KINDS.analysisRun, "run"));
  const measure = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 100, { kind: "value", value: 7 })));
  const seen = [];
  const reconcileAnalysisRun = ({ feedback: { measurements = [] } }, run) => {
    seen.push(measurements.map(({ value }) => value).join());
    if (markOf(run)) return [];
    const asking = { type: "Measure", id: "one", target: targetOf(run), provider: "mine", config: {}, secrets: [] };
    return measurements.length > 0 ? [label(run, "done")] : [asking, wakeAt(Date.now() + 5, "to repeat itself")];
  };
  run(api, { needs: () => [], reconcileAnalysisRun }, { providers: [{ name: "mine", measure }] });
  await eventually(() => seen.slice(-3)).toEqual(["", "7", ""]);
  expect(measure).toHaveBeenCalledTimes(1);
});

test("a Service is not released because its Rollout is too new for our watch", async () => {
  const api = apiOf(object(KINDS.rollout, "first"));
  const release = vi.fn(createReconciler().release);
  const reconcile = vi.fn(() => []);
  run(api, { reconcile, release });
  await eventually(() => reconcile.mock.calls).not.toEqual([]);

  api.lagging = true;
  api.create(object(KINDS.rollout, "web", { spec: { strategy: { canary: { stableService: "stable" } } } }));
  api.skipChanges();
  const claimed = object(KINDS.service, "stable", { spec: { ports: [{ port: 80 }] } });
  api.create({ ...claimed, metadata: { ...claimed.metadata, annotations: { [ANNOTATIONS.managedBy]: "web" } } });

  await eventually(() => release.mock.results.slice(0, 2).map(({ value }) => value.length)).toEqual([1, 0]);
  expect(api.sent.filter(({ method }) => method !== "GET")).toEqual([]);
});

test.for([
  ["stops reading it", []],
  ["could do without it", [{ ...needing(KINDS.service, "stable")()[0], optional: true }]],
])("a claimed Service has no pass for its Rollout's progress, until the Rollout %s", async ([, needsWhenDone]) => {
  const claimed = object(KINDS.service, "stable", { spec: { ports: [{ port: 80 }] } });
  const api = apiOf(object(KINDS.rollout, "web"), {
    ...claimed,
    metadata: { ...claimed.metadata, annotations: { [ANNOTATIONS.managedBy]: "web" } },
  });
  const [release, reconcile] = [vi.fn(() => []), vi.fn(() => [])];
  const needs = (_, subject) => {
    if (subject.kind === "Service") return needing(KINDS.rollout, "web")();
    return markOf(subject) === "done" ? needsWhenDone : needing(KINDS.service, "stable")();
  };
  const progress = async (mark) => {
    api.write(toRequest(label(api.get("web"), mark)));
    await eventually(() => markOf(reconcile.mock.lastCall?.[1])).toBe(mark);
  };
  const marksSeen = () =>
    release.mock.calls.map(([{ objects }]) => markOf(objects.find(({ kind }) => kind === "Rollout")));
  run(api, { needs, reconcile, release });
  await eventually(() => release.mock.calls.length && reconcile.mock.calls.length).toBeGreaterThan(0);

  for (const mark of ["one", "two", "done"]) await progress(mark);
  await eventually(marksSeen).toContain("done");
  expect(marksSeen().filter(Boolean)).toEqual(["done"]);
});

test("an object that never settles is slowed down", async () => {
  const api = apiOf(object(KINDS.rollout, "web"));
  const times = [];
  run(api, { needs: () => [], reconcile: (_, rollout) => [label(rollout, `${times.push(performance.now())}`)] });
  await eventually(() => times.length).toBeGreaterThan(56);
  expect(times[56] - times[0]).toBeGreaterThan(5 * 200);
});

test("a kind that was absent is reported once it is there but forbidden", async () => {
  const api = apiOf(object(KINDS.rollout, "web"));
  const reconcile = vi.fn((snapshot, subject) =>
    snapshot.feedback.failure ? createReconciler().reconcile(snapshot, subject) : [],
  );
  const { log } = run(api, { needs: needing({ apiVersion: "example.test/v1", kind: "Route" }), reconcile });
  await eventually(() => reconcile.mock.calls).toHaveLength(1);
  const discovery = { versions: [{ groupVersion: "example.test/v1" }], resources: [{ name: "routes", kind: "Route" }] };
  api.intercept = ({ path }) => {
    if (path.includes("/routes")) return { status: 403, body: { message: "forbidden" } };
    return path.includes("example.test") ? { status: 200, body: discovery } : undefined;
  };
  const errors = () => log.lines.filter(({ level }) => level === "error").map(({ message }) => message);
  await eventually(errors).toContain("cannot read Route.example.test: forbidden");
  await eventually(() => api.get("web").status).toMatchObject({
    phase: "Degraded",
    message: "ReconcileFailed: cannot read Route.example.test: forbidden",
  });
  expect(reconcile.mock.calls.filter(([{ feedback }]) => !feedback.failure)).toHaveLength(1);
});

test("an optional need that is forbidden holds nothing up", async () => {
  const api = apiOf(object(KINDS.rollout, "web"));
  const discovery = { versions: [{ groupVersion: "example.test/v1" }], resources: [{ name: "routes", kind: "Route" }] };
  api.intercept = ({ path }) => {
    if (path.includes("/routes")) return { status: 403, body: { message: "forbidden" } };
    return path.includes("example.test") ? { status: 200, body: discovery } : undefined;
  };
  run(api, {
    needs: () => [{ apiVersion: "example.test/v1", kind: "Route", namespace: "default", name: "web", optional: true }],
    reconcile: ({ feedback }, rollout) => (feedback.failure || markOf(rollout) ? [] : [label(rollout, "done")]),
  });
  await eventually(() => markOf(api.get("web"))).toBe("done");
});

test("a shutdown lets the write in flight finish, and sends no other", async () => {
  const api = apiOf(object(KINDS.rollout, "web"), object(KINDS.configMap, "later"));
  const controller = run(api, {
    needs: needing(KINDS.configMap),
    reconcile: ({ objects }, rollout) => [label(rollout, "done"), label(objects[0], "done")],
  });
  await new Promise((resolve) => {
    api.intercept = ({ method }) => void (method === "PATCH" && resolve(controller.shutDown()));
  });
  expect(["web", "later"].map(api.get).map(markOf)).toEqual(["done", undefined]);
});

test.for([
  [{ concurrency: 0 }, "concurrency must be"],
  [{ concurrency: Number.NaN }, "concurrency must be"],
  [{ namespaces: [""] }, "empty name"],
])("%o would manage nothing, and is refused", async ([options, message]) => {
  await expect(runController({ client: apiOf(), log: memoryLog(), ...options })).rejects.toThrow(message);
});

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { EventOrder } from "../../src/observe/event-order.ts";
import { EventRecorder } from "../../src/observe/events.ts";
import { configMap, memoryLog } from "./support.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function recorderOf(answer = (_request) => [201, {}], pace = { burst: 10, gapMs: 1000 }) {
  const requests = [];
  const send = async (request) => {
    requests.push(request);
    const [status, body] = await answer(request);
    return { status, body };
  };
  const log = memoryLog();
  const recorder = new EventRecorder({ send }, log, new AbortController().signal, pace);
  /** The object is `name`, or `namespace/name`. */
  const record = (object: string, reason: string, message = "", type = "Normal") => {
    const [name, namespace = "default"] = object.split("/").reverse();
    recorder.record({ ...configMap(name, 1), metadata: { namespace, name, uid: object } }, { type, reason, message });
  };
  /** Takes every turn that is left. */
  const exhaust = async () => {
    for (let index = 0; index < pace.burst; index++) record(`other-${index}/a`, "Filler");
    await vi.advanceTimersByTimeAsync(0);
    requests.length = 0;
  };
  const sentIn = (namespace) => requests.filter(({ body }) => body.involvedObject.namespace === namespace);
  const told = () => requests.map(({ body }) => `${body.reason}: ${body.message}`);
  return { recorder, record, exhaust, requests, sentIn, told, log };
}

test("with no backlog, Events go out at once, one by one and in order, and their names sort that way", async () => {
  const { record, requests, told } = recorderOf();
  record("a", "ScalingReplicaSet", "to 1");
  record("a", "ScalingReplicaSet", "to 2");
  record("a", "RolloutAborted", "failed", "Warning");
  record("a", "ScalingReplicaSet", "to 1");
  await vi.advanceTimersByTimeAsync(0);
  expect(told()).toEqual([
    "ScalingReplicaSet: to 1",
    "ScalingReplicaSet: to 2",
    "RolloutAborted: failed",
    "ScalingReplicaSet: to 1",
  ]);
  const names = requests.map(({ body }) => body.metadata.name);
  expect(names).toEqual([...new Set(names)].sort());
});

test("in a backlog, warnings go first and routine Events share one, while milestones keep their own", async () => {
  const { record, exhaust, told } = recorderOf();
  await exhaust();
  record("a", "RolloutUpdated", "to 2");
  record("a", "ScalingReplicaSet", "up");
  record("a", "RolloutCompleted", "done");
  record("a", "SwitchService", "switched");
  record("b", "ScalingReplicaSet", "down");
  record("b", "RolloutAborted", "failed", "Warning");
  record("a", "RolloutUpdated", "to 3");
  await vi.advanceTimersByTimeAsync(60_000);
  expect(told()).toEqual([
    "RolloutAborted: failed",
    "RolloutUpdated: to 2; to 3",
    "SwitchService: up; switched",
    "RolloutCompleted: done",
    "ScalingReplicaSet: down",
  ]);

  for (const size of [1, 2, 3]) record("a", "ScalingReplicaSet", `to ${size}`);
  await vi.advanceTimersByTimeAsync(0);
  expect(told().slice(5)).toEqual([1, 2, 3].map((size) => `ScalingReplicaSet: to ${size}`));
});

test.each(["Normal", "Warning"])("one namespace's flood of %s Events leaves the others their share", async (type) => {
  const { record, sentIn } = recorderOf();
  for (let index = 0; index < 11_000; index++) record(`flood/${index}`, "Noise", "", type);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(sentIn("flood").length).toBeGreaterThanOrEqual(60);

  for (const size of [1, 2, 3, 4, 5]) record("calm/a", "ScalingReplicaSet", `to ${size}`);
  await vi.advanceTimersByTimeAsync(0);
  expect(sentIn("calm").map(({ body }) => body.message)).toEqual(["to 1", "to 2", "to 3", "to 4", "to 5"]);
  for (let index = 0; index < 100; index++) record(`calm/${index}`, "Noise");
  await vi.advanceTimersByTimeAsync(60_000);
  expect(sentIn("calm").length).toBeGreaterThanOrEqual(5 + 29);
});

test("all namespaces together keep to the rate and take turns, and warnings get every other turn", async () => {
  const { record, exhaust, requests, sentIn } = recorderOf();
  await exhaust();
  for (const namespace of ["a", "b", "c", "warns", "warns-too"])
    for (let index = 0; index < 100; index++)
      record(`${namespace}/${index}`, "Noise", "", namespace.startsWith("warns") ? "Warning" : "Normal");
  await vi.advanceTimersByTimeAsync(60_000);
  expect(requests).toHaveLength(60);
  expect(["a", "b", "c", "warns", "warns-too"].map((name) => sentIn(name).length)).toEqual([10, 10, 10, 15, 15]);
});

test("a warning that recurs raises its Event's count, until that Event expires", async () => {
  const { recorder, record, requests } = recorderOf(({ body }) => [body.count === 3 ? 404 : 200, {}]);
  for (let round = 0; round < 3; round++) {
    record("a", "Failed", "again", "Warning");
    await recorder.flush();
  }
  expect(requests.map(({ method, body }) => `${method} ${body.count}`)).toEqual([
    "POST 1",
    "PATCH 2",
    "PATCH 3",
    "POST 1",
  ]);
  expect(requests[1].path).toBe(`${requests[0].path}/${requests[0].body.metadata.name}`);
});

test("what waits is sent on a flush, and a refusal is only logged", async () => {
  const { recorder, record, requests, log } = recorderOf(() => [403, { message: "no" }]);
  for (let index = 0; index < 30; index++) record(`${index}/a`, "Scaled");
  await vi.advanceTimersByTimeAsync(0);
  expect(requests).toHaveLength(10);
  await recorder.flush();
  expect(log.lines.map(({ message }) => message)).toEqual(Array(30).fill("cannot record an Event: no"));
});

test("a namespace whose Events hang holds up no other's, and loses none of its own", async () => {
  let answerHung: () => void;
  const { record, requests } = recorderOf(() =>
    answerHung ? [201, {}] : new Promise((resolve) => (answerHung = () => resolve([201, {}]))),
  );
  for (const object of ["hung/a", "hung/b", "calm/c"]) record(object, "Scaled");
  const sent = () => requests.map(({ body }) => body.involvedObject.name).join("");
  await vi.advanceTimersByTimeAsync(5000);
  expect(sent()).toBe("ac");
  answerHung();
  await vi.advanceTimersByTimeAsync(0);
  expect(sent()).toBe("acb");
});

test("of any number of messages that wait, only the newest are kept, and all are counted", async () => {
  const { recorder, record, exhaust, requests } = recorderOf();
  await exhaust();
  for (let index = 1; index <= 10_000; index++) record("a", "Measured", `${index}`);
  await recorder.flush();
  const newest = Array.from({ length: 100 }, (_, index) => 9901 + index).join("; ");
  expect(requests.map(({ body }) => [body.count, body.message])).toEqual([[10_000, newest]]);
});

test("a full backlog gives up the oldest Events of the namespace that has the most", async () => {
  const { recorder, record, exhaust, sentIn } = recorderOf();
  await exhaust();
  record("calm/a", "Scaled");
  for (let index = 1; index <= 10_100; index++) record(`flood/${index}`, "Noise");
  for (let index = 1; index < 100; index++) record(`calm/${index}`, "Scaled");
  await recorder.flush();
  expect([sentIn("calm").length, sentIn("flood").length]).toEqual([100, 9900]);
  expect(sentIn("flood")[0].body.involvedObject.name).toBe("201");
});

function passOf(...writes: string[][]) {
  const actions = writes.map((reasons) => ({ type: "UpdateStatus", events: reasons.map((reason) => ({ reason })) }));
  const told = [];
  return { actions, told, order: new EventOrder(actions, ({ reason }) => told.push(reason)) };
}

test("a pass's Events are told from cause to outcome, each as early as it can be", () => {
  const { actions, told, order } = passOf(
    ["RolloutStepCompleted", "RolloutResumed", "RolloutCompleted"],
    ["ScalingReplicaSet"],
    [],
  );
  order.wasApplied(actions[0]);
  expect(told).toEqual(["RolloutStepCompleted", "RolloutResumed"]);
  order.wasApplied(actions[1]);
  expect(told.slice(2)).toEqual(["ScalingReplicaSet", "RolloutCompleted"]);
});

test("a pass that is cut short tells what it did, and nothing else", () => {
  const { actions, told, order } = passOf(["RolloutUpdated", "RolloutNotCompleted"], ["NewReplicaSetCreated"]);
  order.wasApplied(actions[0]);
  order.end();
  expect(told).toEqual(["RolloutUpdated", "RolloutNotCompleted"]);
});

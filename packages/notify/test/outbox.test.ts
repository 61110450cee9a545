import { snapshotOf } from "@rollstate/core";
import { targetOf } from "@rollstate/core/internal";
import { compose, NOTIFIED, Outbox, routingOf } from "@rollstate/notify";
import { describe, expect, test } from "vitest";
import { podTemplate, rollout } from "../../core/test/rollout/rig.ts";
import { configured, SUBSCRIBE } from "./configured.ts";

const OUTBOX = "rollstate/outbox";
const NOW_MS = Date.UTC(2030, 0, 1);
const PAUSED = "rollout.status.phase == 'Paused'";

/** A Rollout that subscribes to each trigger, and a controller that does what its Outbox says. */
function deskOf(triggers, { data = {}, annotations = {}, spec = {}, others = [], recipients = "" } = {}) {
  const subscribed = Object.keys(triggers).map((name) => [`${SUBSCRIBE}.${name}.hook`, recipients]);
  const metadata = { generation: 1, annotations: { ...Object.fromEntries(subscribed), ...annotations } };
  const object = { ...rollout(spec, metadata), status: {} };
  const { routes } = routingOf(object, [configured(triggers, data)]);
  let outbox: Outbox;
  const desk = {
    object,
    routes,
    nowMs: NOW_MS,
    lost: [],
    errors: [],
    annotation: (key) => JSON.parse(object.metadata.annotations[key] ?? "null"),
    restart: () => (outbox = new Outbox(structuredClone(object), (_, why) => desk.lost.push(why))),
    save() {
      for (const [key, value] of Object.entries(outbox.unsaved(object) ?? {}))
        if (value === null) delete object.metadata.annotations[key];
        else object.metadata.annotations[key] = value;
      return desk;
    },
    look(status = {}, options = {}) {
      object.status = { ...object.status, ...status };
      const { failure } = options;
      const snapshot = snapshotOf(failure ? [] : others, new Date(desk.nowMs), { failure });
      const onError = (_, message) => desk.errors.push(message);
      outbox.look({ snapshot, object: structuredClone(object), routes: desk.routes, onError }, options);
      return desk.save();
    },
    write(status, ...events) {
      const action = { type: "UpdateStatus", target: targetOf(object), status: { ...object.status, ...status } };
      const full = events.map(([reason, message = ""]) => ({ type: "Normal", reason, message }));
      outbox.announce({ ...action, events: full }, structuredClone(object));
      outbox.written(true);
      return desk.look(status);
    },
    waiting: () => outbox.messages(),
    send() {
      const messages = outbox.messages();
      for (const { letter } of messages) outbox.sent(letter, desk.nowMs);
      desk.save();
      return messages.map((message) => compose(message, {}, desk.nowMs).content.message);
    },
  };
  desk.restart();
  return desk;
}

const saying = (message) => ({ "template.say": JSON.stringify({ message }) });
const counts = (desk, statuses) => statuses.map((status) => desk.look(status).send().length);

describe("on state", () => {
  test("a condition sends once, and again after it has stopped holding", () => {
    const desk = deskOf({ "on-x": PAUSED });
    const phases = ["Paused", "Paused", "Healthy", "Paused"].map((phase) => ({ phase }));
    expect(counts(desk, phases)).toEqual([1, 0, 0, 1]);
    expect(desk.annotation(NOTIFIED)).toEqual({ [desk.routes[0].key]: NOW_MS / 1000 });
    expect(desk.look({ phase: "Healthy" }).annotation(NOTIFIED)).toBeNull();
  });

  test("a pass that fails for lack of the runs does not end a condition on them", () => {
    const labels = { "rollouts-pod-template-hash": "h" };
    const run = { apiVersion: "argoproj.io/v1alpha1", kind: "AnalysisRun", metadata: { name: "check", labels } };
    const trigger = "- {when: analysisRuns != nil, send: [say]}";
    const desk = deskOf({ "on-x": "" }, { data: { "trigger.on-x": trigger }, others: [run] });
    expect(desk.look({ currentPodHash: "h" }).send()).toHaveLength(1);
    expect(desk.look({}, { failure: { message: "forbidden" } }).send()).toEqual([]);
    expect(desk.look().send()).toEqual([]);
  });

  test("oncePer sends once for each value, and the record keeps the newest 100", () => {
    const trigger = "- {when: rollout.status.n > 0, oncePer: rollout.status.n, send: [say]}";
    const desk = deskOf({ "on-x": "" }, { data: { "trigger.on-x": trigger } });
    const values = [1e6, 0, 1e6, 2].map((n) => ({ n }));
    expect(counts(desk, values)).toEqual([1, 0, 0, 1]);
    expect(Object.keys(desk.annotation(NOTIFIED))[0]).toBe(`1000000:${desk.routes[0].key}`);
    for (let n = 3; n < 120; n++, desk.nowMs += 1000) expect(counts(desk, [{ n }, { n }])).toEqual([1, 0]);
    const kept = Object.keys(desk.annotation(NOTIFIED)).map((key) => Number.parseInt(key, 10));
    expect([kept.length, Math.min(...kept)]).toEqual([100, 20]);
  });

  test("what Argo has recorded is not sent, and what it has not sent is not recorded", () => {
    const desk = deskOf({ "on-x": PAUSED }).look({ phase: "Paused" });
    expect([desk.waiting().length, desk.annotation(NOTIFIED)]).toEqual([1, null]);
    desk.object.metadata.annotations[NOTIFIED] = JSON.stringify({ [desk.routes[0].key]: 1, other: 2 });
    desk.restart();
    expect(desk.look().send()).toEqual([]);
    expect(desk.look({ phase: "Healthy" }).annotation(NOTIFIED)).toEqual({ other: 2 });
  });

  test("each time that it held is sent, however long the channel was down", () => {
    const desk = deskOf({ "on-x": PAUSED }, { data: saying("{{.rollout.status.phase}}") });
    for (const phase of ["Paused", "Healthy", "Paused", "Healthy"]) desk.look({ phase });
    expect([desk.send(), desk.annotation(NOTIFIED)]).toEqual([["Paused", "Paused"], null]);
  });

  test.each([
    ["long at rest", {}, {}, 0],
    ["just changed", { conditions: [{ lastUpdateTime: "2029-12-31T23:55:00Z" }] }, {}, 1],
    ["edited meanwhile", { observedGeneration: "0" }, {}, 1],
    ["known from before", {}, { [OUTBOX]: "{}" }, 1],
  ])("at a start, of a Rollout that is %s", (_, status, annotations, count) => {
    const desk = deskOf({ "on-x": PAUSED }, { annotations });
    desk.look({ phase: "Paused", observedGeneration: "1", ...status }, { isStart: true });
    expect([desk.send().length, desk.look().send().length]).toEqual([count, 0]);
    expect([Object.keys(desk.annotation(NOTIFIED)).length, desk.annotation(OUTBOX)]).toEqual([1, {}]);
  });

  test("a condition reads the time, and one that fails does not hold", () => {
    const desk = deskOf({ "on-x": "time.Now().Sub(time.Parse(rollout.status.at)).Minutes() >= 5" });
    const times = [{}, { at: "2029-12-31T23:56:00Z" }, { at: "2029-12-31T23:55:00Z" }];
    expect(counts(desk, times)).toEqual([0, 0, 1]);
    expect([desk.errors, desk.routes[0].condition.readsClock]).toEqual([[expect.stringMatching(/^when: .*nil/)], true]);
  });

  test("a Rollout with no status yet has the empty one that Go gives it", () => {
    const desk = deskOf({ "on-x": "rollout.status.phase != 'Healthy' && rollout.status.canary.weights == nil" });
    expect([desk.look().send().length, desk.errors]).toEqual([1, []]);
  });

  test("a condition cannot take the controller's time", () => {
    const desk = deskOf({ "on-x": "all(1..1000, {all(1..1000, {# > 0})})" }).look();
    expect([desk.send(), desk.errors]).toEqual([[], [expect.stringContaining("too much work")]]);
  });
});

describe("on an Event", () => {
  test("a template sees what Argo's would: the old status, the new revision, and each step", () => {
    const revision = '{{index .rollout.metadata.annotations "rollout.argoproj.io/revision"}}';
    const data = saying(`${revision} {{.rollout.status.currentStepIndex}} {{.rollout.status.phase}} {{.serviceType}}`);
    const desk = deskOf({ "on-rollout-updated": "", "on-rollout-step-completed": "" }, { data });
    desk.look({ phase: "Healthy", currentStepIndex: 5 });
    const steps = [1, 2].map((step) => ["RolloutStepCompleted", `Rollout step ${step}/5 completed (setWeight: 1)`]);
    desk.write({ phase: "Paused" }, ["RolloutUpdated", "Rollout updated to revision 7"], ...steps, ["RolloutPaused"]);
    expect(desk.send()).toEqual(["7 5 Healthy hook", "7 0 Healthy hook", "7 1 Healthy hook"]);
    expect([desk.annotation(OUTBOX), desk.annotation(NOTIFIED)]).toEqual([null, null]);
  });

  test("it sees the workload's pods, and the present revision's runs, the newest first", () => {
    const run = (name, revision) => ({
      apiVersion: "argoproj.io/v1alpha1",
      kind: "AnalysisRun",
      metadata: {
        name,
        creationTimestamp: `2029-01-0${name}T00:00:00Z`,
        labels: { "rollouts-pod-template-hash": "h" },
        annotations: { "rollout.argoproj.io/revision": revision },
      },
    });
    const workloadRef = { apiVersion: "apps/v1", kind: "Deployment", name: "web" };
    const desk = deskOf(
      { "on-rollout-aborted": "" },
      {
        data: saying(
          "{{(index .rollout.spec.template.spec.containers 0).image}}{{range .analysisRuns}} {{.metadata.name}}{{end}}",
        ),
        annotations: { "rollout.argoproj.io/revision": "2" },
        spec: { template: undefined, workloadRef },
        others: [
          { ...workloadRef, metadata: { name: "web" }, spec: { template: podTemplate("v9") } },
          ...[run("1", "1"), run("2", "2"), run("3", "2")],
        ],
      },
    );
    expect(desk.look({ currentPodHash: "h" }).write({ abort: true }, ["RolloutAborted"]).send()).toEqual(["v9 3 2"]);
  });

  test("the annotation is bounded, at the cost of the channel that is down", () => {
    const desk = deskOf({ "on-rollout-paused": "", "on-rollout-aborted": "" }).look();
    desk.write({ n: 0 }, ["RolloutAborted"]);
    for (let n = 1; n <= 6; n++) desk.write({ n }, ...Array(50).fill(["RolloutPaused"]));
    expect(desk.object.metadata.annotations[OUTBOX].length).toBeLessThan(33 * 1024);
    expect(desk.waiting()[0].route.trigger).toBe("on-rollout-aborted");
    expect(desk.waiting().length + desk.lost.length).toBe(301);
    expect(new Set(desk.lost)).toEqual(new Set(["too many messages are waiting"]));
  });

  test("a message outlasts a broken configuration, but not its subscription, nor a day", () => {
    const desk = deskOf({ "on-rollout-paused": "" }).look().write({ n: 1 }, ["RolloutPaused"]);
    const { routes } = desk;
    Object.assign(desk, { routes: [] }).look({}, { isUncertain: true });
    expect(Object.assign(desk, { routes }).look().waiting()).toHaveLength(1);
    Object.assign(desk, { nowMs: NOW_MS + 86_401_000 })
      .look()
      .write({ n: 2 }, ["RolloutPaused"]);
    Object.assign(desk, { routes: [] }).look();
    expect([desk.lost, desk.annotation(OUTBOX)]).toEqual([
      ["it is more than a day old", "its subscription is gone"],
      null,
    ]);
  });

  test.each(["{", "[]", '{"letters":[{"route":"on-x:[0].x:slack:admins","at":1893456000}]}'])(
    "an annotation that someone has set to %s sends nothing",
    (text) => {
      const desk = deskOf({ "on-rollout-paused": "" }, { annotations: { [OUTBOX]: text, [NOTIFIED]: text } }).look();
      expect([desk.send(), desk.object.metadata.annotations[OUTBOX]]).toEqual([[], undefined]);
    },
  );
});

test.each([
  ["{{toString .secrets.token | b64enc | fail}}", /line 1.*KioqKio=/],
  ["{{toString .secrets.token | trim | fail}}", /line 1.*\*{5}/],
  ['{{if eq (len .secrets.token) 8}}{{fail "hunter2"}}{{end}}', /the reason is withheld/],
])("the error of %s gives no secret away", (template, error) => {
  const desk = deskOf({ "on-x": PAUSED }, { data: saying(template) }).look({ phase: "Paused" });
  expect(() => compose(desk.waiting()[0], { token: "hunter2\n" }, NOW_MS)).toThrow(error);
});

// The real reconciler, Mailbox and writes over the simulator's API server, killed before and after each request and send.
import { setImmediate as nextTurn } from "node:timers/promises";
import { isWrite, reconcile, snapshotOf } from "@rollstate/core";
import { pathOf, refOf } from "@rollstate/core/internal";
import { routingOf, triggerFor } from "@rollstate/notify";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { podTemplate, routed } from "../../../core/test/rollout/rig.ts";
import { configured, SUBSCRIBE } from "../../../notify/test/configured.ts";
import { execute } from "../../../sim/src/cluster/api-server.ts";
import { emptyCluster } from "../../../sim/src/cluster/cluster.ts";
import { syncAll } from "../../../sim/src/cluster/control-plane.ts";
import { executeAround } from "../../src/api/execute.ts";
import { Mailbox } from "../../src/notify/mailbox.ts";
import { memoryLog } from "../adapter/support.ts";

vi.mock("../../src/support/pause.ts", async (original) => ({ ...(await original()), pause: () => nextTurn() }));

/** Of writes of status, of ReplicaSets, of Services and of a router. */
const REASONS = [
  ...["RolloutUpdated", "RolloutStepCompleted", "RolloutPaused", "RolloutAborted", "RolloutCompleted"],
  ...["NewReplicaSetCreated", "ScalingReplicaSet", "SwitchService", "TrafficWeightUpdated"],
];
const TRIGGERS = Object.fromEntries(REASONS.map((reason) => [triggerFor(reason), ""]));
const CONFIGURATION = configured({ ...TRIGGERS, "on-healthy": "rollout.status.phase == 'Healthy'" });
const ANNOTATIONS = {
  ...Object.fromEntries(Object.keys(TRIGGERS).map((trigger) => [`${SUBSCRIBE}.${trigger}.hook`, "events"])),
  [`${SUBSCRIBE}.on-healthy.hook`]: "state",
};
const MOVES = {
  deploy: ({ metadata }) => ["", { spec: { template: podTemplate(`v${metadata.generation + 1}`) } }],
  promote: () => ["/status", { status: { pauseConditions: null } }],
  abort: () => ["/status", { status: { abort: true } }],
  scale: ({ spec }) => ["", { spec: { replicas: spec.replicas + 1 } }],
};

/** `faults` says what goes wrong at each point, by its number. Gives what was due, and what arrived. */
async function play(moves, faults) {
  const cluster = emptyCluster();
  const manifests = routed({ steps: [{ setWeight: 50 }, { pause: {} }] }, { replicas: 2 });
  manifests.at(-1).metadata.annotations = ANNOTATIONS;
  for (const body of manifests) execute(cluster, { method: "POST", path: pathOf({ ...refOf(body), name: "" }), body });
  const current = () => [...cluster.objects.values()].find(({ kind }) => kind === "Rollout");
  const { routes } = routingOf(current(), [CONFIGURATION]);
  const [due, arrived] = [0, 1].map(() => ({ events: [], state: [] }));
  const script = [...moves];
  let points = 0;
  let repeats = 0;

  function move(name) {
    const [path, body] = MOVES[name](current());
    execute(cluster, { method: "PATCH", path: pathOf(refOf(current())) + path, body });
  }

  /** One controller's life. Resolves with whether it saw the story to its end. */
  async function live() {
    const life = new AbortController();
    const { signal } = life;
    /** The recipients that have been sent a message of which there is no record yet. */
    const unrecorded = new Set();
    const acknowledged = new Set();
    let writing = {};
    const point = () => {
      const fault = signal.aborted ? undefined : faults[points++];
      if (fault?.startsWith("kill")) {
        for (const recipient of unrecorded) repeats += arrived[recipient].splice(-1).length;
        life.abort();
        if (fault === "kill, and a person acts" && script.length > 0) move(script.shift());
      }
      return fault;
    };
    const client = {
      async send(request) {
        const recorded = [...acknowledged];
        const isSave = request.contentType === "application/merge-patch+json";
        if (request.method === "GET") return { status: 200, body: current() };
        if (point() === "fail" && !isSave) return { status: 403, body: { message: "refused" } };
        signal.throwIfAborted();
        const wasHealthy = current().status?.phase === "Healthy";
        const response = execute(cluster, request);
        syncAll(cluster);
        if (response.status < 300 && isSave)
          for (const recipient of recorded) for (const set of [unrecorded, acknowledged]) set.delete(recipient);
        if (response.status < 300 && !isSave)
          due.events.push(...(writing.events ?? []).map(({ reason }) => reason).filter((it) => REASONS.includes(it)));
        if (!wasHealthy && current().status?.phase === "Healthy") due.state.push("on-healthy");
        if (point() === "fail" && !isSave) throw new Error("the answer is lost");
        signal.throwIfAborted();
        return response;
      },
    };
    const courier = {
      async deliver({ letter, route }) {
        await nextTurn();
        if (point() === "fail" || signal.aborted) return { kind: "failed", isTransient: true, message: "down" };
        arrived[route.recipient].push(letter.event?.reason ?? route.trigger);
        unrecorded.add(route.recipient);
        if (point() === "fail") for (let turns = 0; turns < 10; turns++) await nextTurn();
        acknowledged.add(route.recipient);
        return { kind: "sent" };
      },
    };
    const [isAlive, nothing] = [() => !signal.aborted, () => {}];
    const mailbox = new Mailbox({
      ...{ client, courier, signal, closing: signal, current, log: memoryLog(), inBackground: (save) => save() },
      ...{ mayWrite: isAlive, maySend: isAlive, mayRetry: isAlive },
      ...{ answered: nothing, wake: nothing, record: nothing, onAttempt: nothing, onEmpty: nothing },
    });
    while (isAlive()) {
      const snapshot = snapshotOf([...cluster.objects.values()], new Date(cluster.nowMs));
      const actions = reconcile(snapshot, current());
      mailbox.look({ snapshot, object: current(), routes }, {});
      await executeAround(client, actions, { signal }, (action, write) => {
        writing = action;
        return mailbox.around(action, write);
      });
      mailbox.endPass();
      await nextTurn();
      if (actions.some(isWrite) || !isAlive()) continue;
      if (script.length === 0) break;
      move(script.shift());
    }
    await mailbox.flush();
    return isAlive();
  }

  vi.setSystemTime(cluster.nowMs);
  while (!(await live()));
  return { due, arrived, points, repeats, left: current().metadata.annotations["rollstate/outbox"] };
}

// A repeat that a kill excuses is taken out of `arrived`, so that the rest must match exactly.
test("a kill at any point of an update loses nothing, and repeats only what was being sent", async () => {
  const moves = ["deploy", "promote"];
  const { due, arrived, points } = await play(moves, {});
  expect([new Set(due.events).size, due.state.length, arrived]).toEqual([REASONS.length - 1, 2, due]);
  let repeats = 0;
  for (let point = 0; point < points; point++) {
    const run = await play(moves, { [point]: "kill" });
    expect(run, `killed at ${point}`).toMatchObject({ arrived: due, left: "{}" });
    repeats += run.repeats;
  }
  expect(repeats).toBeGreaterThan(0);
});

test("a write whose answer was lost, and whose second try is refused, still has its messages", async () => {
  const { due, arrived } = await play([], { 3: "fail", 4: "fail" });
  expect([due.events[0], arrived]).toEqual(["RolloutUpdated", due]);
});

test("so it is with many kills, people who act meanwhile, lost answers, refusals and failed sends", async () => {
  const moves = fc.array(fc.constantFrom(...Object.keys(MOVES)), { minLength: 2, maxLength: 4 });
  const fault = fc.constantFrom("kill", "kill, and a person acts", "fail", "fail");
  const faults = fc.array(fc.tuple(fc.nat(160), fault), { minLength: 20, maxLength: 40 }).map(Object.fromEntries);
  const property = fc.asyncProperty(moves, faults, async (moves, faults) => {
    const { due, arrived, left } = await play(["deploy", ...moves], faults);
    expect({ arrived, left }).toEqual({ arrived: due, left: "{}" });
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

import { expect, test } from "vitest";
import { changed, passOver, withRollout, writesAfter } from "./passes.ts";
import { basic, cap, editSpec, gated, nowOf, play, routed } from "./rig.ts";

const timeAt = (sight, seconds) => new Date(nowOf(sight).getTime() + seconds * 1000).toISOString().replace(".000", "");

/** The pass that evicts: status has announced the restart, and no pod has gone yet. */
function restarting(manifests, events = []) {
  // The simulator keeps single pods only once a restart is in sight.
  const { last } = play(manifests, [editSpec({ restartAt: "2999-01-01T00:00:00Z" }), ...events]);
  const asked = withRollout(last, ({ spec }) => Object.assign(spec, { restartAt: timeAt(last, 0) }));
  const { status } = passOver(asked);
  return withRollout(asked, (rollout) => Object.assign(rollout, { status }));
}

const evicted = (sight) =>
  passOver(sight)
    .all("EvictPod")
    .map(({ target }) => target.name);
const podNames = (sight) => sight.all("Pod").map(({ metadata }) => metadata.name);

test("a restart in the future waits for its time, and is woken for it", () => {
  const restartAt = timeAt(play(basic({}), []).first, 100);
  const story = play(basic({}), [editSpec({ restartAt }), { wait: "2m" }]);
  const [waiting, done] = story.after;
  expect(waiting).toMatchObject({ phase: "Progressing", message: "rollout is restarting" });
  expect(waiting.status.restartedAt).toBeUndefined();
  expect(passOver(waiting)).toMatchObject({ writes: [], waitingFor: [{ on: "time", until: restartAt }] });
  expect(writesAfter(story, waiting, "EvictPod")).toHaveLength(4);
  expect(done).toMatchObject({ phase: "Healthy", status: { restartedAt: restartAt } });
});

test("the Restarting condition lasts until every pod is back", () => {
  const manifests = routed({ maxUnavailable: 2, steps: gated(50) });
  const { after } = play(manifests, [
    { deploy: "v2" },
    { podStartup: "20s" },
    { restart: true },
    { wait: "30s" },
    { wait: "1m" },
  ]);
  expect(after.slice(2).map(({ condition }) => condition("Restarting")?.status)).toEqual(["True", "True", undefined]);
  expect(passOver(after[2]).waitingFor).toContainEqual({ on: "pods", message: expect.stringContaining("restarted") });
});

test("a pod that is not ready is restarted outside the budget, and uses none of it up", () => {
  const sight = restarting(basic({ maxUnavailable: 2 }), [cap("v1", 3)]);
  expect(evicted(sight)).toHaveLength(2);
  const spent = restarting(basic({ maxUnavailable: 1 }), [cap("v1", 3)]);
  const unready = spent.all("Pod").filter(({ status }) => !status?.conditions?.some(({ status }) => status === "True"));
  expect(evicted(spent)).toEqual(unready.map(({ metadata }) => metadata.name));
});

test("only the Ready condition makes a pod count", () => {
  const sight = restarting(basic({ maxUnavailable: 1 }));
  const name = podNames(sight).at(-1);
  const scheduled = changed(sight, { kind: "Pod", name }, ({ status }) => {
    status.conditions = [
      { type: "PodScheduled", status: "True" },
      { type: "Ready", status: "False" },
    ];
  });
  expect(evicted(scheduled)).toEqual([name]);
});

test("a pod that is already on its way out is not evicted again, and counts as down", () => {
  const sight = restarting(basic({ maxUnavailable: 1 }));
  const leaving = changed(sight, { kind: "Pod", name: podNames(sight)[0] }, ({ metadata }) => {
    metadata.deletionTimestamp = timeAt(sight, 0);
  });
  expect([sight, leaving].map((each) => evicted(each).length)).toEqual([1, 0]);
});

test("the budget is counted from all the pods that there should be, the canary's included", () => {
  const sight = restarting(routed({ maxUnavailable: 2, steps: gated(100) }), [{ deploy: "v2" }]);
  expect(evicted(sight)).toHaveLength(2);
});

test("no pod is evicted in a pass that changes something else", () => {
  const scaled = withRollout(restarting(basic({ maxUnavailable: 4 })), ({ spec }) =>
    Object.assign(spec, { replicas: 3 }),
  );
  expect(passOver(scaled).writes.filter((type) => type !== "UpdateStatus")).toEqual(["ScaleReplicaSet"]);
});

test("a new pod counts only once it has passed minReadySeconds", () => {
  const manifests = basic({ maxUnavailable: 1 }, { replicas: 2, minReadySeconds: 20 });
  const { writes } = play(manifests, [{ wait: "1m" }, { restart: true }, { wait: "1m" }]);
  const [first, second] = writes.filter(({ action }) => action.type === "EvictPod");
  expect(second.atMs - first.atMs).toBeGreaterThanOrEqual(20_000);
  expect(second.atMs - first.atMs).toBeLessThanOrEqual(22_000);
});

test("the only pod behind a Service is restarted all the same", () => {
  expect(evicted(restarting(routed({}, { replicas: 1 })))).toHaveLength(1);
});

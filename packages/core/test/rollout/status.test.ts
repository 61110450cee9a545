import { describe, expect, test } from "vitest";
import { basic, cap, editSpec, explained, gated, nowOf, PROMOTE, play, routed } from "./rig.ts";

const conditions = ({ status }) =>
  Object.fromEntries(status.conditions.map(({ type, status, reason }) => [type, `${status} ${reason}`]));

describe("status", () => {
  const { first, after, events } = play(routed({ steps: gated(25) }), [{ deploy: "v2" }, [PROMOTE, { wait: "30s" }]]);

  test("at rest has Argo's fields, and leaves out what is zero or false", () => {
    const hash = first.status.currentPodHash;
    expect({ ...first.status, conditions: undefined }).toEqual({
      phase: "Healthy",
      observedGeneration: "1",
      currentPodHash: hash,
      stableRS: hash,
      currentStepHash: expect.any(String),
      currentStepIndex: 2,
      replicas: 4,
      updatedReplicas: 4,
      readyReplicas: 4,
      availableReplicas: 4,
      HPAReplicas: 4,
      selector: "app=shop",
      duration: { rolloutStartedAt: expect.any(String), finishedAt: expect.any(String), completionStatus: "Promoted" },
      blueGreen: {},
      canary: {
        weights: {
          canary: { serviceName: "canary", podTemplateHash: hash, weight: 0 },
          stable: { serviceName: "stable", podTemplateHash: hash, weight: 100 },
        },
      },
    });
  });

  test("has conditions that follow the update", () => {
    const available = { Available: "True AvailableReason" };
    expect(after.map(conditions)).toEqual([
      {
        ...available,
        Progressing: "Unknown RolloutPaused",
        Paused: "True RolloutPaused",
        Healthy: "False RolloutHealthy",
        Completed: "False RolloutCompleted",
      },
      {
        ...available,
        Progressing: "True NewReplicaSetAvailable",
        Paused: "False RolloutPaused",
        Healthy: "True RolloutHealthy",
        Completed: "True RolloutCompleted",
      },
    ]);
  });

  test("comes with the Events that notifications are named for", () => {
    const reasons = events.map(({ reason }) => reason).filter((reason) => reason.startsWith("Rollout"));
    expect(reasons.slice(reasons.lastIndexOf("RolloutUpdated"))).toEqual([
      "RolloutUpdated",
      "RolloutNotCompleted",
      "RolloutStepCompleted",
      "RolloutPaused",
      "RolloutStepCompleted",
      "RolloutResumed",
      "RolloutCompleted",
    ]);
  });

  test("keeps fields that another version wrote", () => {
    const foreign = { duration: { x: 1 }, canary: { future: true } };
    const rollout = { ...first.rollout, status: { ...first.status, ...foreign } };
    expect(explained({ ...first, rollout }).actions).toMatchObject([{ type: "UpdateStatus", status: foreign }]);
  });
});

describe("the progress deadline", () => {
  const stuck = [[cap("v2", 0), { deploy: "v2" }], { wait: "1m" }];

  test("marks the Rollout Degraded until there is progress again", () => {
    const { after } = play(basic({ steps: gated(25) }, { progressDeadlineSeconds: 60 }), [...stuck, cap("v2", null)]);
    expect(after.map(({ phase }) => phase)).toEqual(["Progressing", "Degraded", "Paused"]);
  });

  test("aborts if asked to", () => {
    const { last } = play(
      basic({ steps: gated(25) }, { progressDeadlineSeconds: 60, progressDeadlineAbort: true }),
      stuck,
    );
    expect(last).toMatchObject({ pods: "v1:4", message: expect.stringMatching(/^RolloutAborted.*timed out/) });
  });

  test("does not count the time for which the spec was invalid", () => {
    const manifests = basic({ steps: gated(25) }, { progressDeadlineSeconds: 60, progressDeadlineAbort: true });
    const service = (canaryService) => editSpec({ strategy: { canary: { canaryService } } });
    expect(play(manifests, [stuck[0], service("absent"), { wait: "1h" }, service("canary")]).last.phase).toBe(
      "Progressing",
    );
  });

  test("does not run during a pause, and starts afresh after it", () => {
    const manifests = basic({ steps: gated(25, 50) }, { progressDeadlineSeconds: 60 });
    const { after } = play(manifests, [{ deploy: "v2" }, { wait: "1h" }, [cap("v2", 1), PROMOTE]]);
    expect(after.map(({ phase }) => phase)).toEqual(["Paused", "Paused", "Progressing"]);
  });
});

describe("trouble", () => {
  test("stable keeps and follows the replica count while the canary's ReplicaSet is refused", () => {
    const refuse = { refuse: { kind: "ReplicaSet", image: "v2" } };
    const { after } = play(basic({ steps: gated(50) }), [[refuse, { deploy: "v2" }], { scale: 6 }]);
    expect(after.map(({ pods }) => pods)).toEqual(["v1:4", "v1:6"]);
  });

  test("an invalid spec is reported in full, stops only the update, and carries on once repaired", () => {
    const broken = editSpec({ replicas: 9, strategy: { canary: { canaryService: "absent", steps: gated(150) } } });
    const repaired = editSpec({ strategy: { canary: { canaryService: "canary", steps: gated(25) } } });
    const { after } = play(routed({ steps: gated(25) }), [{ deploy: "v2" }, broken, repaired]);
    expect(after[1]).toMatchObject({ phase: "Degraded", step: 1, pods: "v1:9 v2:3" });
    expect(after[1].message).toMatch(/^InvalidSpec: .*steps\[0\]\.setWeight.*Service "absent" not found/);
    expect(after[2]).toMatchObject({ phase: "Paused", step: 1, pods: "v1:9 v2:3" });
  });

  test("a write that is always refused shows in status, and does not hold up an abort", () => {
    const refuse = { refuse: { kind: "ReplicaSet", image: "v2" } };
    const { after } = play(routed({ steps: gated(25, 50) }), [
      { deploy: "v2" },
      [refuse, PROMOTE],
      [{ abort: true }, { scale: 6 }],
    ]);
    expect(after[1].condition("WriteRefused").message).toContain(after[1].replicaSet("v2").metadata.name);
    expect(after[2]).toMatchObject({ traffic: "v1:100", pods: "v1:6 v2:1" });
  });
});

describe("explain", () => {
  const steps = [{ setWeight: 25 }, { pause: { duration: "10m" } }];

  test("names the pods that a step and a Service wait for", () => {
    const { last } = play(routed({ steps }), [[cap("v2", 0), { deploy: "v2" }]]);
    const { state, step, waitingFor } = explained(last);
    expect({ state, step }).toEqual({ state: "updating", step: { index: 0, state: "scaling" } });
    expect(waitingFor[0]).toEqual({
      on: "pods",
      message: expect.stringContaining(last.replicaSet("v2").metadata.name),
    });
  });

  test("says until when a pause lasts, which is when reconcile asks to be woken", () => {
    const { last } = play(routed({ steps }), [{ deploy: "v2" }], { settle: "0s" });
    const until = new Date(nowOf(last).getTime() + 600_000).toISOString();
    expect(explained(last)).toMatchObject({
      waitingFor: [{ on: "time", until }],
      actions: [{ type: "WakeAt", at: until }],
    });
  });

  test("shows a former stable draining, and then retired", () => {
    const { after } = play(routed({}), [{ deploy: "v2" }, { wait: "30s" }]);
    expect(after.map((sight) => explained(sight).deadlines)).toMatchObject([
      [{ state: "draining", until: expect.any(String) }],
      [{ state: "retired" }],
    ]);
  });
});

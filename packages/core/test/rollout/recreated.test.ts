import { describe, expect, test } from "vitest";
import { basic, blueGreen, cap, explained, gated, PROMOTE, play, routed } from "./rig.ts";

const SHOP = { kind: "Rollout", name: "shop" };
const ORPHAN = { delete: { ...SHOP, cascade: "orphan" } };
const RECREATE = [ORPHAN, { restore: SHOP }];
const v2 = { deploy: "v2" };

describe("a Rollout that is deleted and created again over its ReplicaSets", () => {
  test.each([
    ["a canary", basic({ steps: gated(25, 50) })],
    ["a routed canary", routed({ steps: gated(25, 50) })],
    ["a canary that has all the pods", basic({ steps: gated(25, 100) })],
    ["a dynamic canary that has all the pods", routed({ dynamicStableScale: true, steps: gated(25, 100) })],
  ])("starts %s from its first gate", (_, manifests) => {
    const { after } = play(manifests, [v2, PROMOTE, RECREATE, PROMOTE, PROMOTE]);
    expect(after[2]).toMatchObject({ stable: "v1", phase: "Paused", step: 1, traffic: "v1:75 v2:25" });
    expect(after[4]).toMatchObject({ stable: "v2", phase: "Healthy" });
    expect(after[4].replicaSet("v1").metadata.annotations).not.toHaveProperty("rollstate/idle-stable");
  });

  test("asks again for the approval of a preview", () => {
    const { last } = play(blueGreen({ autoPromotionEnabled: false }), [v2, RECREATE]);
    expect(last).toMatchObject({ stable: "v1", phase: "Paused", selects: { active: "v1", preview: "v2" } });
  });

  test("does not approve a revision that was aborted, or one that was superseded", () => {
    const manifests = routed({ steps: gated(25) });
    expect(play(manifests, [v2, { abort: true }, RECREATE]).last).toMatchObject({ stable: "v1", step: 1 });
    expect(play(manifests, [v2, [...RECREATE, { deploy: "v3" }]]).last).toMatchObject({ stable: "v1", step: 1 });
  });

  test.each([
    ["a canary", basic({ steps: gated(100) })],
    ["blue-green with a warm predecessor", blueGreen({ autoPromotionEnabled: false, scaleDownDelaySeconds: 3600 })],
  ])("keeps the finished update of %s, and moves no pod", (_, manifests) => {
    const { after, writes } = play(manifests, [v2, PROMOTE, RECREATE], { settle: "1m" });
    expect(after[2]).toMatchObject({ stable: "v2", phase: "Healthy", pods: after[1].pods });
    const later = writes.filter(({ atMs }) => atMs >= after[1].atMs);
    expect(later.map(({ action }) => action.type)).not.toContain("ScaleReplicaSet");
  });

  test("keeps a stable revision whose ReplicaSet was made again, while an older one still has pods", () => {
    const manifests = basic({ steps: gated(25) });
    const { name } = play(manifests, [v2]).last.replicaSet("v2").metadata;
    const events = [cap("v2", 1), v2, { markStable: true }, { delete: { kind: "ReplicaSet", name } }, RECREATE];
    expect(play(manifests, events).last).toMatchObject({ stable: "v2", pods: "v1:2 v2:3" });
  });

  test("takes the earliest revision in use for stable, if another controller made them", () => {
    const { last } = play(basic({ steps: gated(25) }), [v2]);
    const rollout = { ...last.rollout, status: undefined };
    const objects = structuredClone(last.objects);
    for (const { metadata } of objects) delete metadata.annotations?.["rollstate/replaces"];
    expect(explained({ ...last, objects, rollout }).revisions.map(({ role }) => role)).toEqual(["stable", "candidate"]);
  });

  test("is not Healthy until it has adopted them", () => {
    const { last } = play(basic({}), [[ORPHAN, { refuse: { kind: "ReplicaSet" } }, { restore: SHOP }]]);
    expect(last).toMatchObject({ phase: "Progressing", message: expect.stringContaining("adopt") });
  });
});

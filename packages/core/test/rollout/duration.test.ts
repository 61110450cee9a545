import { createReconciler } from "@rollstate/core";
import { describe, expect, test } from "vitest";
import { basic, blueGreen, editSpec, gated, nowOf, PROMOTE, play, routed } from "./rig.ts";

const [v1, v2, v3] = ["v1", "v2", "v3"].map((deploy) => ({ deploy }));
const wait = (seconds) => ({ wait: `${seconds}s` });
const pausedFor = (sight) => (nowOf(sight) - Date.parse(sight.status.duration.manualPauseStartedAt)) / 1000;
const durationsOf = (manifests, events) => play(manifests, events).after.map(({ status }) => status.duration);
const canary = (spec) => basic({ steps: gated(25) }, spec);

describe("status.duration", () => {
  test("counts the waits for a person, and no timed pause", () => {
    const steps = [{ setWeight: 25 }, { pause: { duration: "1m" } }, { pause: {} }, { pause: {} }];
    const { after } = play(basic({ steps }), [v2, wait(130), PROMOTE, wait(50), PROMOTE]);
    const [timed, open, , , done] = after.map(({ status }) => status.duration);
    expect(timed).toEqual({ rolloutStartedAt: expect.any(String) });
    expect(open).toEqual({ ...timed, manualPauseStartedAt: expect.any(String) });
    expect(done).toEqual({
      ...timed,
      totalManualPauseDurationSeconds: pausedFor(after[3]),
      finishedAt: expect.any(String),
      completionStatus: "Promoted",
    });
  });

  test.each([
    [{ autoPromotionEnabled: false }, true],
    [{ autoPromotionSeconds: 600 }, false],
  ])("takes a blue-green pause with %j for a person's: %s", (strategy, isManual) => {
    const { after, last } = play(blueGreen(strategy), [v2, wait(40), PROMOTE]);
    expect(last.status.duration.totalManualPauseDurationSeconds).toBe(isManual ? pausedFor(after[1]) : undefined);
  });

  test.each([
    ["FastPromoted", canary(), [v2, { promote: "full" }]],
    ["Aborted", canary(), [v2, { abort: true }]],
    ["Aborted", canary(), [v2, { abort: true }, wait(60), v1]],
    ["FastRolledBack", canary(), [v2, v1]],
    ["RolledBack", canary(), [v2, PROMOTE, v3, v1, PROMOTE]],
    ["FastRolledBack", canary({ rollbackWindow: { revisions: 1 } }), [v2, PROMOTE, v3, v1]],
  ])("ends as %s (%#)", (completionStatus, manifests, events) => {
    const done = durationsOf(manifests, events).at(-1);
    expect(done).toMatchObject({ completionStatus, finishedAt: expect.any(String) });
    expect(done.manualPauseStartedAt).toBeUndefined();
  });

  test("starts again with a retry or another template, and not with a rollback", () => {
    const events = [v2, [{ abort: true }, wait(9), { retry: true }], [wait(9), v3], [wait(9), v1]];
    const starts = durationsOf(canary(), events).map(({ rolloutStartedAt }) => rolloutStartedAt);
    expect(starts.map((start) => starts.indexOf(start))).toEqual([0, 1, 2, 2]);
  });

  test("stays as it is when a Rollout at rest is scaled, or gets other steps", () => {
    const edits = [{ replicas: 6 }, { strategy: { canary: { steps: gated(50) } } }].map(editSpec);
    const { first, last } = play(canary(), [wait(60), ...edits]);
    expect(last.status.duration).toEqual(first.status.duration);
  });

  test("costs no write, and none is repeated where the CRD prunes it", () => {
    const usual = createReconciler();
    const prune = (action) =>
      action.status ? { ...action, status: { ...action.status, duration: undefined } } : action;
    const reconciler = { ...usual, reconcile: (snapshot, rollout) => usual.reconcile(snapshot, rollout).map(prune) };
    const events = [v2, wait(60), { abort: true }, { retry: true }, v3, PROMOTE, PROMOTE, wait(60), v2, v3, wait(600)];
    const [kept, pruned] = [{}, { reconciler }].map((options) =>
      play(routed({ steps: gated(25, 50) }), events, options),
    );
    expect([kept, pruned].map(({ last }) => last.status.duration?.completionStatus)).toEqual([
      "FastRolledBack",
      undefined,
    ]);
    expect(pruned.writes).toHaveLength(kept.writes.length);
  });
});

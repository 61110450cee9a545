import { KINDS } from "@rollstate/core/internal";
import { expect, test } from "vitest";
import { Metrics } from "../../src/observe/metrics.ts";

const at = (seconds) => new Date(seconds * 1000).toISOString();
const begun = (seconds, fields = {}) => ({ rolloutStartedAt: at(seconds), ...fields });
const promoted = begun(0, { finishedAt: at(100), totalManualPauseDurationSeconds: 30, completionStatus: "Promoted" });

/** The sums of total, progression and manual pause, by outcome, after each status was written over the one before. */
async function sumsAfter(statuses, outcome = "applied") {
  const metrics = new Metrics(() => undefined);
  for (const [index, status] of statuses.slice(1).entries()) {
    const before = { ...KINDS.rollout, metadata: { name: "web" }, status: statuses[index] };
    metrics.wrote(before, { action: { type: "UpdateStatus", status }, outcome: { kind: outcome } });
  }
  const { text } = await metrics.page();
  return [...text.matchAll(/^rollout_\w*duration_seconds_sum\{status="(\w+)"\} (\d+)$/gm)].map(
    ([, status, sum]) => `${status} ${sum}`,
  );
}

test("an update is counted once, when its end has been stored", async () => {
  const statuses = [undefined, begun(0), promoted, promoted, begun(200)].map((duration) => ({ duration }));
  expect(await sumsAfter(statuses)).toEqual(["Promoted 100", "Promoted 70", "Promoted 30"]);
  expect(await sumsAfter(statuses, "stale")).toEqual([]);
});

test("one that is superseded ends as the next begins, with the pause that it was in", async () => {
  const statuses = [begun(0, { manualPauseStartedAt: at(20) }), begun(50)].map((duration) => ({ duration }));
  expect(await sumsAfter(statuses)).toEqual(["Superseded 50", "Superseded 20", "Superseded 30"]);
});

test("nothing is counted where the CRD prunes the record", async () => {
  expect(await sumsAfter([{}, { duration: begun(0, { finishedAt: at(0), completionStatus: "Aborted" }) }])).toEqual([]);
});

test("a rollback supersedes nothing", async () => {
  const rollback = { currentPodHash: "a", duration: begun(0, { completionStatus: "RolledBack" }) };
  expect(await sumsAfter([{ currentPodHash: "b", duration: begun(0) }, rollback])).toEqual([]);
});

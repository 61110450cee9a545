// The simulator's clock starts on a Tuesday, at 00:00 UTC.
import { overrideRequests } from "@rollstate/core";
import { describe, expect, test } from "vitest";
import { later, passOver, snapshotAt, withRollout } from "./passes.ts";
import { ANALYSIS, analysisTemplate, basic, blueGreen, cap, errors, gated, PROMOTE, play, routed } from "./rig.ts";

const v2 = { deploy: "v2" };
const HOURS = { "rollstate/window": "Mon-Fri 09:00-17:00", "rollstate/window-time-zone": "Europe/Berlin" };
const annotate = (annotations) => ({ patch: { kind: "Rollout", name: "shop", merge: { metadata: { annotations } } } });
const WAITING = "waiting for its window (Mon-Fri 09:00-17:00 in Europe/Berlin), which opens at 2030-01-01T08:00:00Z";

/** The first revision is running before the window is set. Time passes only where an event says so. */
function inHours(manifests, events) {
  const played = play(manifests, [annotate(HOURS), ...events], { settle: "0s" });
  return { ...played, after: played.after.slice(1) };
}

describe.each([
  ["a canary", basic({ steps: gated(25) }), "v1:3 v2:1"],
  ["a routed canary", routed({ steps: gated(25) }), "v1:4 v2:1"],
  ["a blue-green preview", blueGreen({ autoPromotionEnabled: false }), "v1:4 v2:4"],
])("%s", (_, manifests, started) => {
  test("gets no pod until the very second that the window opens", () => {
    const { after } = inHours(manifests, [v2, { wait: "7h59m59s" }, { wait: "1s" }]);
    expect(after.map(({ pods }) => pods)).toEqual(["v1:4", "v1:4", started]);
    expect(after[0]).toMatchObject({ phase: "Paused", message: WAITING });
    expect(passOver(after[0]).waitingFor[0]).toEqual({ on: "hold", message: WAITING, until: "2030-01-01T08:00:00Z" });
    expect(Object.values(after[0].selects)).not.toContain("v2");
  });

  test("gets none when the window becomes malformed while it waits", () => {
    expect(inHours(manifests, [v2, annotate({ "rollstate/window": "always" })]).last.pods).toBe("v1:4");
  });

  test("is not taken further out of hours by any promotion", () => {
    const { after } = inHours(manifests, [v2, { wait: "16h" }, PROMOTE, { promote: "full" }, { wait: "16h" }]);
    expect(after[3]).toMatchObject({ pods: started, stable: "v1", phase: "Paused" });
    expect(after[4].stable).toBe("v2");
  });

  test.each([
    ["an abort", { abort: true }],
    ["a return to stable", { deploy: "v1" }],
  ])("lets scaling and %s through out of hours", (_, event) => {
    const { after } = inHours(manifests, [v2, { wait: "16h" }, { scale: 8 }, event, { wait: "1m" }]);
    expect(after[2].pods).toBe(started.replace(/:(\d)/g, (_, pods) => `:${pods * 2}`));
    expect(after[4]).toMatchObject({ pods: "v1:8", traffic: "v1:100" });
  });
});

test("an update stops at the step where the window closes, and goes on the next morning", () => {
  const steps = [{ setWeight: 25 }, { pause: { duration: "9h" } }, { setWeight: 50 }, { pause: {} }];
  const { after } = inHours(routed({ steps }), [v2, { wait: "31h59m59s" }, { wait: "1s" }]);
  expect(after.slice(1).map(({ traffic }) => traffic)).toEqual(["v1:75 v2:25", "v1:50 v2:50"]);
});

test("an update that is moving is woken as the window closes", () => {
  const { last } = inHours(routed({ steps: gated(25) }), [{ wait: "15h59m" }, [cap("v2", 0), v2]]);
  expect(passOver(last).all("WakeAt")).toMatchObject([{ at: "2030-01-01T16:00:00.000Z" }]);
  expect(passOver(later(last, 60))).toMatchObject({ phase: "Paused", message: expect.stringContaining("01-02T08:00") });
});

test("a run comes to rest although the new ReplicaSet is refused in every window", () => {
  const { last } = inHours(basic({}), [{ refuse: { kind: "ReplicaSet" } }, v2, { wait: "rest" }]);
  expect(last.pods).toBe("v1:4");
});

test("a background analysis goes on watching out of hours, and aborts", () => {
  const manifests = [...routed({ steps: gated(25), analysis: ANALYSIS }), analysisTemplate({ interval: "1h" })];
  const { last } = inHours(manifests, [errors([0]), v2, { wait: "17h" }, errors([5]), { wait: "1h" }]);
  expect(last).toMatchObject({ phase: "Degraded", traffic: "v1:100" });
});

describe("the progress deadline", () => {
  const manifests = routed({ steps: gated(25) }, { progressDeadlineAbort: true });

  test("stands still while the update waits, and starts afresh", () => {
    const { after } = inHours(manifests, [[cap("v2", 0), v2], { wait: "8h9m59s" }, { wait: "1s" }]);
    expect(after.map(({ phase }) => phase)).toEqual(["Paused", "Progressing", "Degraded"]);
  });

  test("goes on for pods that were asked for before the window closed", () => {
    const { after } = inHours(manifests, [{ wait: "15h55m" }, [cap("v2", 0), v2], { wait: "9m59s" }, { wait: "1s" }]);
    expect(after.slice(2).map(({ status }) => status.abort)).toEqual([undefined, true]);
  });

  test("is not started by the window closing on an update that another hold has stopped", () => {
    const { last } = inHours(manifests, [{ wait: "15h55m" }, [cap("v2", 0), v2]]);
    const abortsWith = (plugins) => passOver(later(last, 600), { plugins }).status.abort;
    expect([abortsWith({}), abortsWith({ hold: () => ({ reason: "freeze" }) })]).toEqual([true, undefined]);
  });
});

test("a first deploy waits, and a Rollout at rest neither waits nor wakes", () => {
  const { first, last } = play(basic({}, {}, { annotations: HOURS }), [{ wait: "17h" }], {
    settle: "0s",
  });
  expect(first).toMatchObject({ pods: "", message: WAITING });
  expect(passOver(last)).toMatchObject({ phase: "Healthy", waitingFor: [], actions: [] });
});

test.each([
  [{ "rollstate/window": "weekdays" }, 'cannot read "weekdays"'],
  [{ "rollstate/window": "" }, "never opens"],
  [{ "rollstate/window": null }, "state the hours"],
  [{ "rollstate/window-time-zone": null }, "name its time zone"],
  [{ "rollstate/window-time-zone": "Berlin" }, "is not a time zone"],
  [{ "rollstate/window-override": "true" }, "write JSON"],
])("%j holds the update even in hours, and scaling goes on", (annotations, message) => {
  const { last } = inHours(basic({}), [{ wait: "9h" }, annotate(annotations), v2, { scale: 6 }]);
  expect(last).toMatchObject({ phase: "Degraded", message: expect.stringContaining(message), pods: "v1:6" });
});

describe("an override", () => {
  const manifests = basic({ steps: gated(25) });
  const ask = (sight, hold = "window", reason = "INC-7") =>
    overrideRequests(snapshotAt(sight), sight.rollout, hold, reason);
  const waiting = inHours(manifests, [v2]).last;
  const override = annotate(ask(waiting).requests[0].body.metadata.annotations);
  const SAYS = "The window is overridden for revision 2: INC-7";

  test("lets the revision through its steps, and shows in status, explain and one Event", () => {
    const { after, events } = inHours(manifests, [v2, override, PROMOTE]);
    expect(after.slice(1).map(({ pods }) => pods)).toEqual(["v1:3 v2:1", "v2:4"]);
    expect(after[2].condition("WindowOverridden")).toMatchObject({ status: "True", message: SAYS });
    expect(passOver(after[1]).warnings).toEqual([SAYS]);
    expect(events.filter(({ reason }) => reason === "WindowOverridden")).toMatchObject([{ message: SAYS }]);
  });

  test("does nothing for the next revision, or for the same template when it comes back", () => {
    const { after } = inHours(manifests, [v2, override, { deploy: "v3" }, { deploy: "v1" }, v2]);
    for (const sight of [after[2], after[4]]) {
      expect(sight).toMatchObject({ message: WAITING, pods: "v1:4" });
      expect(sight.condition("WindowOverridden")).toBeUndefined();
    }
  });

  test("is for the template that is asked for, although status has yet to show it", () => {
    const applied = withRollout(inHours(manifests, [{ wait: "1s" }]).last, ({ spec }) => {
      spec.template.spec.containers[0].image = "v2";
    });
    expect(ask(applied)).toEqual(ask(waiting));
  });

  test("needs an update, a hold and a reason", () => {
    expect(ask(inHours(manifests, [{ wait: "1s" }]).last).error).toContain("no update is under way");
    expect(ask(waiting, "order").error).toBe("the Rollout has no order to override");
    expect(ask(waiting, "window", " ").error).toContain("give a reason");
  });
});

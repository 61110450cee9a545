import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROLLOUT, rollout, service, yaml } from "../../check/test/manifests/fixtures.ts";
import { manifestsBehind } from "../../sim/src/testing/sharing.ts";
import { cli, folderWith, rollstate } from "./command.ts";

const simulate = (words, options) => rollstate(`simulate ${words}`, options);

const resultOf = (words, options) => JSON.parse(simulate(`${words} --format json`, options).stdout).rollouts[0];
const docs = readFileSync("docs/simulate.md", "utf8");

describe("the examples", () => {
  test("the canary prints the timeline that the manual shows, with no colour in a pipe", async () => {
    const { status, stdout, stderr } = simulate("examples/canary");
    expect([status, stderr]).toEqual([0, ""]);
    expect(stdout).toContain("shop: Healthy");
    // `vitest --update` rewrites the manual.
    const shown = docs.replace(/(?<=```text\n)Rollout shop[^`]*/, () => stdout);
    expect(shown).toContain(stdout);
    await expect(shown).toMatchFileSnapshot("../../../docs/simulate.md");
  });

  test("blue-green waits for one approval, and never has fewer than its replicas ready", () => {
    expect(resultOf("examples/blue-green")).toMatchObject({
      phase: "Healthy",
      figures: { approvals: 1, peakPods: 8, leastReadyPods: 4 },
    });
  });

  test("the analysis passes, unless it is told to fail", () => {
    expect(resultOf("examples/analysis").phase).toBe("Healthy");
    expect(resultOf("examples/analysis --fail-analysis error-rate")).toMatchObject({
      phase: "Degraded",
      violations: [],
    });
  });

  test("the scenario aborts one release and promotes the next", () => {
    const { stdout } = simulate("examples/canary --scenario examples/scenario/bad-release.yaml --format json");
    const { checkpoints, rollouts } = JSON.parse(stdout);
    const phases = checkpoints.map(({ objects }) => objects.find(({ kind }) => kind === "Rollout").status.phase);
    expect([phases.length, phases[5], phases[8]]).toEqual([9, "Degraded", "Healthy"]);
    expect(rollouts[0].timeline.at(-1).revisions.at(-1)).toMatchObject({ image: "shop:v3", share: 1 });
  });
});

describe("questions", () => {
  const mostTraffic = ({ timeline }) => Math.max(...timeline.map(({ revisions }) => revisions[1]?.share ?? 0));

  test("an abort is a result, not a failure", () => {
    const { status, stdout } = simulate("examples/canary --abort-at-step 1 --format json");
    const [result] = JSON.parse(stdout).rollouts;
    expect([status, result.phase, mostTraffic(result)]).toEqual([0, "Degraded", 0.1]);
  });

  test("pods that never start get no traffic", () => {
    const result = resultOf("examples/canary --pods-never-start");
    expect([result.phase, mostTraffic(result)]).toEqual(["Degraded", 0]);
  });

  test("each of three waves of pods takes the start-up time, beside the pause and the scale-down delay", () => {
    const { figures, timeline } = resultOf("examples/canary --pod-startup 1m --image shop:next");
    expect(figures.durationMs / 1000).toBeCloseTo(3 * 60 + 600 + 30, -1);
    expect(timeline.at(-1).revisions[1].image).toBe("shop:next");
  });
});

describe("bad input", () => {
  test("gives the file, the line, the field and a suggestion, as the manual shows", () => {
    const cwd = folderWith({ "k8s/rollout.yaml": ROLLOUT.replace("setWeight", "setWieght") });
    const { status, stdout, stderr } = simulate("k8s", { cwd });
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toContain("k8s/rollout.yaml:21:11: error:");
    expect(readFileSync("docs/manifests.md", "utf8")).toContain(stderr);
  });

  test.each([
    ["", /give a file or folder/],
    ["nowhere.yaml", /cannot read nowhere.yaml: no such file/],
    ["LICENSE", /no Rollout found in LICENSE/],
    ["examples/canary --no-such-flag", /unknown option/],
    ["examples/canary --pod-startup soon", /must be a duration/],
    ["examples/canary --image=", /Give an image/],
    ["examples/canary --rollout shoe", /there are shop/],
    ["examples/canary --scenario LICENSE --abort-at-step 1", /cannot be used with/],
  ])("simulate %s exits with 2, and no stack trace", (words, message) => {
    const { status, stderr } = simulate(words);
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test("does not stop the valid Rollouts, and hidden folders and looping links are passed over", () => {
    const cwd = folderWith({ "a/r.yaml": ROLLOUT, "b/r.yml": ROLLOUT.replace("4", "-4"), ".git/r.yaml": ROLLOUT });
    symlinkSync("..", join(cwd, "a/loop"));
    const { status, stdout } = simulate(". a/r.yaml", { cwd });
    expect(status).toBe(2);
    expect(stdout).toMatch(/2 Rollouts\nHealthy +web +a\/r.yaml:1\nInvalid +web +b\/r.yml:1\n$/);
  });
});

describe("output", () => {
  const ESCAPES = "\u001b[2J\u009b2J\u202e\nforged";

  test.each(["text", "json"])("users' text cannot drive the terminal, in %s", (format) => {
    const hostile = rollout();
    hostile.spec.template.spec.containers[0].image = `web${ESCAPES}:v1`;
    const cwd = folderWith({ [`${ESCAPES}.json`]: JSON.stringify(hostile), "b.yaml": yaml(rollout({ [ESCAPES]: 1 })) });
    const { stdout, stderr } = simulate(`. --format ${format}`, { cwd });
    expect([stdout, stderr]).toEqual([expect.stringContaining("forged"), expect.stringContaining("forged")]);
    expect((stdout + stderr).replace(/\n(?!forged)/g, "")).not.toMatch(/[\p{Cc}\u202e]/u);
  });

  test.each(["text", "json"])(
    "a Secret's content is in no part of %s, even when it is tracked and edited",
    (format) => {
      const tracked = rollout({}, {}, { annotations: { "rollstate/track-secrets": "true" } });
      tracked.spec.template.spec.containers[0].envFrom = [{ secretRef: { name: "db" } }];
      const metadata = { name: "db", annotations: { original: "hunter2" } };
      const secret = {
        apiVersion: "v1",
        kind: "Secret",
        metadata,
        stringData: { a: "hunter2" },
        data: { b: btoa("hunter2") },
      };
      const events = [{ patch: { kind: "Secret", name: "db", merge: { stringData: { a: "hunter2!" } } } }];
      const input = JSON.stringify({ manifests: [secret, tracked], events });
      const { status, stdout, stderr } = simulate(`--scenario - --verbose --format ${format}`, { input });
      expect([status, stdout]).toEqual([0, expect.stringContaining("Secret")]);
      expect(stdout + stderr).not.toMatch(/hunter2|aHVudGVyM/);
    },
  );

  const large = JSON.stringify({
    manifests: [rollout(), service("web", { annotations: { padding: "x".repeat(100_000) } })],
    events: Array.from({ length: 5 }, () => ({ wait: "1s" })),
  });
  const piped = (reader) =>
    spawnSync(
      "bash",
      ["-o", "pipefail", "-c", `"$0" "$1" simulate --scenario - --format json | ${reader}`, process.execPath, cli],
      {
        input: large,
        encoding: "utf8",
      },
    );

  test("all of a large output reaches a slow reader", () => {
    expect(JSON.parse(piped("(sleep 1; cat)").stdout).checkpoints).toHaveLength(6);
  });

  test("a reader that leaves early is no error", () => {
    expect(piped("head -c 1")).toMatchObject({ status: 0, stdout: "{", stderr: "" });
  });
});

describe("several Rollouts", () => {
  const canary = { steps: [{ setWeight: 25 }, { pause: {} }] };
  const objects = yaml(
    ...manifestsBehind("alb", [
      { name: "cart", canary },
      { name: "search", canary },
    ]),
  );

  test("a scenario whose events name Rollouts is played once, with a timeline for each", () => {
    const events =
      "events: [{ deploy: 'cart:v2', rollout: cart }, { deploy: 'search:v2', rollout: search }, { abort: true, rollout: cart }]";
    const cwd = folderWith({ "app.yaml": objects, "both.yaml": events });
    const { rollouts } = JSON.parse(simulate("app.yaml --scenario both.yaml --format json", { cwd }).stdout);
    expect(rollouts).toMatchObject([
      { name: "cart", phase: "Degraded", violations: [] },
      { name: "search", phase: "Paused", violations: [] },
    ]);
    const { timeline } = rollouts[1];
    expect(timeline.filter(({ type }) => type === "event").map(({ text }) => text)).toEqual([
      "cart: deploy cart:v2",
      "deploy search:v2",
      "cart: abort",
    ]);
    expect(new Set(timeline.flatMap(({ revisions }) => revisions.map(({ image }) => image)))).toEqual(
      new Set(["search:v1", "search:v2"]),
    );
  });

  describe("of which each waits for the next", () => {
    const waiter = (name, after) => ({ name, annotations: { "rollstate/after": after } });
    const chain = manifestsBehind("service", [waiter("web", "api"), waiter("api", "db"), { name: "db" }]);
    const files = { "app.yaml": yaml(...chain), "web.yaml": yaml(chain.at(-3)) };

    test.each([
      ["app.yaml --rollout web", "it was played beside api"],
      ["web.yaml", "it was played without its wait for api"],
    ])("simulate %s plays the update", (words, note) => {
      const { phase, notes } = resultOf(words, { cwd: folderWith(files) });
      expect([phase, notes]).toEqual(["Healthy", [expect.stringContaining(note)]]);
    });

    test("a scenario gets the whole chain, and says so if a missing link keeps a Rollout from ever starting", () => {
      const cwd = folderWith({
        ...files,
        "one.yaml": "{ settle: rest, events: [{ deploy: 'web:v2', rollout: web }] }",
      });
      expect(resultOf("app.yaml --scenario one.yaml --rollout web", { cwd }).phase).toBe("Healthy");
      expect(resultOf("web.yaml --scenario one.yaml", { cwd }).notes).toContainEqual(
        expect.stringContaining("web never had a pod"),
      );
    });
  });

  test("an update is played beside the Rollouts that it shares an object with", () => {
    const cwd = folderWith({ "app.yaml": objects.replaceAll("search-root", "cart-root") });
    expect(resultOf("app.yaml --rollout search", { cwd })).toMatchObject({
      phase: "Degraded",
      message: expect.stringContaining('is managed by Rollout "cart"'),
      notes: expect.arrayContaining(["it was played beside cart, at rest"]),
    });
  });
});

import { simulate } from "@rollstate/sim";
import { describe, expect, test } from "vitest";
import { check, readConfig, toGithubAnnotations, toJunit, toSarif, verdictOf } from "../../src/index.ts";
import { assess, planCheck } from "../../src/internal.ts";
import {
  ANALYSIS,
  autoscaler,
  blueGreen,
  checked,
  file,
  health,
  pods,
  rollout,
  routed,
  ruleIds,
  service,
} from "../support.ts";

const figuresOf = (objects, options) => checked(objects, options).rollouts[0].figures;
const limited = (limits, more = {}) => ({ config: { policies: [limits], ...more } });
const breaches = ({ findings }) => findings.filter(({ counterexample }) => counterexample);
const wait = (duration) => ({ pause: { duration } });
const gated = (analysis = ANALYSIS) =>
  routed({ steps: [{ setWeight: 10 }, { analysis }, { setWeight: 50 }, wait("5m")] });
const SLOW = { interval: "1m", count: 5, failureLimit: 2 };

/** The cluster at the end of a counterexample, as `simulate` replays it. */
function endOf({ scenario, entryCount }) {
  const { trace, problems } = simulate(JSON.parse(JSON.stringify(scenario)));
  expect(problems).toEqual([]);
  return trace[trace.findIndex(({ type }) => type === "event") + entryCount - 1].view();
}

describe("figures", () => {
  test("of a canary with an analysis step", () => {
    expect(figuresOf([...gated(), health(SLOW)])).toEqual({
      exposurePercent: 10,
      // The third measurement is one failure too many.
      exposureMs: 120_000,
      beforeAnalysisPercent: 10,
      beforeApprovalPercent: 100,
      leastReadyPods: 4,
      leastReadyPercent: 100,
      // Stable, a canary at full size, and the first pod of the revision that replaces it.
      peakPods: 9,
      peakPodsPercent: 225,
      // Pods start three times, five measurements take four minutes, and the pause five.
      durationMs: 570_000,
      // Pods that never start meet the progress deadline.
      unattendedMs: 600_000,
      rollbackMs: 0,
    });
  });

  test("a person's gate bounds a bad revision's traffic, but not its time", () => {
    expect(figuresOf(routed())).toMatchObject({
      exposurePercent: 25,
      exposureMs: Infinity,
      beforeAnalysisPercent: 100,
    });
  });

  test.each([
    ["is stood in for", gated()],
    ["is a dry run", [...gated({ ...ANALYSIS, dryRun: [{ metricName: "errors" }] }), health()]],
    ["has no condition", [...gated(), health({ successCondition: undefined })]],
    ["is switched off", [...gated(), health({ successCondition: "result[0].rate < 1 || true" })]],
    ["is at worst inconclusive", [...gated(), health({ failureCondition: "false && result[0].rate > 1" })]],
    [
      "passes on both sides of a bound",
      [...gated(), health({ successCondition: "default(result, 0) > -1 || asFloat(result) <= -1" })],
    ],
    ["tolerates every failure", [...gated(), health({ ...SLOW, failureLimit: 5 })]],
    ["runs before the canary has a pod", [...routed({ steps: [{ analysis: ANALYSIS }, { setWeight: 10 }] }), health()]],
    [
      "is over before any traffic",
      [...routed({ analysis: ANALYSIS, steps: [{ setWeight: 10 }, wait("1h")] }), health()],
    ],
  ])("an analysis that %s is no gate", (_, objects) => {
    expect(figuresOf(objects)).toMatchObject({ exposurePercent: 100, exposureMs: Infinity });
  });

  test("a metric that cannot fail does not fail for its namesake in a later gate", () => {
    const steps = [
      { setWeight: 10 },
      { analysis: { templates: [{ templateName: "lax" }] } },
      { setWeight: 50 },
      { analysis: ANALYSIS },
    ];
    expect(
      figuresOf([...routed({ steps }), health({ successCondition: "true" }, "lax"), health()]).exposurePercent,
    ).toBe(50);
  });

  test.each([
    "result[0] > -5",
    "default(result, 0) < 1",
    "result[0] - 5 < 1",
    "result != nil",
    "result[0] < 1 && (result[0] > 0 || true)",
    "result[0] > 1 ? false : result[0] < 0 || true",
  ])("an analysis that asks for %s is a gate", (successCondition) => {
    expect(figuresOf([...gated(), health({ successCondition })]).exposurePercent).toBe(10);
  });

  test("a metric that cannot fail and a gate of its name may run at the same time", () => {
    const lax = { templates: [{ templateName: "lax" }] };
    const figures = (analysis, steps, gate, other) =>
      figuresOf([...routed({ analysis, steps }), health(gate), health({ successCondition: "true", ...other }, "lax")]);
    const endless = { interval: "5m", failureLimit: 3 };
    const step = { analysis: lax };
    expect(figures(ANALYSIS, [{ setWeight: 10 }, step, { setWeight: 50 }, wait("1h")], endless).exposurePercent).toBe(
      50,
    );
    expect(figures(ANALYSIS, [{ setWeight: 10 }, wait("1s"), step, wait("1h")], endless).exposurePercent).toBe(10);
    expect(figures(lax, [{ setWeight: 10 }, { analysis: ANALYSIS }], SLOW, { interval: "10s" }).exposureMs).toBe(
      120_000,
    );
  });

  test("a background analysis sees nothing once the canary has lost its traffic", () => {
    const steps = [{ setWeight: 10 }, { setWeight: 0 }, wait("1h"), { setWeight: 50 }, wait("1h")];
    expect(figuresOf([...routed({ analysis: ANALYSIS, steps }), health({ interval: "5m" })]).exposurePercent).toBe(50);
  });

  test.each([false, true])("a person is a gate only with a new pod to look at (exhaustive: %s)", (exhaustive) => {
    const figures = (...first) =>
      figuresOf(routed({ steps: [...first, { pause: {} }] }, { replicas: 1 }), { exhaustive });
    expect(figures()).toMatchObject({ exposurePercent: 100, exposureMs: Infinity, beforeApprovalPercent: 0 });
    expect(figures({ setCanaryScale: { replicas: 1 } })).toMatchObject({ exposurePercent: 0, exposureMs: 0 });
  });

  test("without a router, an experiment's pods have traffic unless their labels keep them out of the Service", () => {
    const exposure = (labels, ...services) => {
      const templates = [{ name: "new", specRef: "canary", metadata: { labels }, selector: { matchLabels: labels } }];
      const experiment = { duration: "5m", templates, analyses: [{ name: "health", templateName: "health" }] };
      return figuresOf([rollout({ steps: [{ experiment }] }), health(SLOW), ...services]).exposurePercent;
    };
    expect([exposure({ app: "web" }, service("web")), exposure({ app: "web" })]).toEqual([20, 20]);
    expect(exposure({ app: "trial" }, service("web"))).toBe(0);
  });

  test("a deadline that aborts every simulated update does not hide what quicker pods would do", () => {
    const objects = routed(
      { steps: [{ setWeight: 50 }, { pause: {} }] },
      { progressDeadlineSeconds: 5, progressDeadlineAbort: true },
    );
    const [{ counterexample }] = breaches(checked(objects, limited({ maxExposure: 10 })));
    expect(endOf(counterexample).revisions.map(({ share }) => share)).toEqual([0.5, 0.5]);
  });

  test("a Rollout that aborts every good revision is no pass", () => {
    const judged = (template) => {
      const args = [{ name: "hash", value: `{{templates.${template}.podTemplateHash}}` }];
      const analyses = [{ name: "health", templateName: "health", args }];
      const experiment = { duration: "5m", templates: [{ name: "trial", specRef: "canary" }], analyses };
      return checked([...routed({ steps: [{ experiment }, { setWeight: 50 }] }), health()]);
    };
    expect(verdictOf(judged("trial"))).toBe("passed");
    const misspelt = judged("trail");
    expect(verdictOf(misspelt)).toBe("incomplete");
    expect(misspelt.findings.find(({ rule }) => rule === "unfinished").message).toMatch(
      /even a good revision is aborted: .*templates\.trail/,
    );
  });

  test("a background analysis stops a bad revision only as soon as it can fail", () => {
    const exposure = (pause) =>
      figuresOf([
        ...routed({ analysis: ANALYSIS, steps: [{ setWeight: 10 }, pause, { setWeight: 50 }, wait("1h")] }),
        health({ interval: "1m", failureLimit: 2 }),
      ]);
    expect(exposure(wait("5m"))).toMatchObject({ exposurePercent: 10, beforeAnalysisPercent: 10 });
    expect(exposure(wait("1m"))).toMatchObject({ exposurePercent: 50, beforeAnalysisPercent: 50 });
    expect(exposure({ pause: {} })).toMatchObject({ exposurePercent: 10, beforeAnalysisPercent: 50 });
  });

  test("blue-green is judged on either side of its switch", () => {
    expect(figuresOf([...blueGreen({ prePromotionAnalysis: ANALYSIS }), health()]).exposurePercent).toBe(0);
    const after = figuresOf([...blueGreen({ postPromotionAnalysis: ANALYSIS }), health(SLOW)]);
    expect(after).toMatchObject({ exposurePercent: 100, exposureMs: 120_000 });
  });

  test("cover both ends of the autoscaler's range", () => {
    const report = checked([rollout({ maxSurge: 1, maxUnavailable: 1 }, { replicas: undefined }), autoscaler(2, 10)]);
    expect(report.rollouts[0]).toMatchObject({
      replicas: [2, 10],
      figures: { leastReadyPods: 1, leastReadyPercent: 50, peakPods: 11, peakPodsPercent: 150 },
    });
  });

  test("pods that fail are not held against the controller", () => {
    expect(figuresOf(rollout({ maxUnavailable: 0, steps: [{ setWeight: 75 }, wait("1m")] })).leastReadyPods).toBe(4);
  });

  test("a shrunken stable takes a pod's start to come back", () => {
    const objects = routed({ dynamicStableScale: true });
    expect(figuresOf(objects, { config: { podStartup: "45s" } }).rollbackMs).toBe(45_000);
  });
});

describe("limits", () => {
  const objects = [
    rollout(
      { steps: [{ setWeight: 25 }, { analysis: ANALYSIS }, { setWeight: 50 }, { pause: {} }] },
      { progressDeadlineSeconds: 60 },
    ),
    health(SLOW),
  ];

  test.each([
    ["maxExposure", 25, "24%", "max-exposure"],
    ["maxExposureTime", "2m", "119s", "max-exposure-time"],
    ["analysisBefore", 26, 25, "analysis-before"],
    ["approvalBefore", "100%", 50, "approval-before"],
    ["minReady", 3, 4, "min-ready"],
    ["minReady", "75%", "76%", "min-ready"],
    ["maxPods", 5, 4, "max-pods"],
    ["maxPods", "125%", "120%", "max-pods"],
    ["maxDuration", "5m", "4m", "max-duration"],
    ["maxUnattendedTime", "5m", "4m", "max-unattended-time"],
    ["maxRollbackTime", "30s", "5s", "max-rollback-time"],
  ])("%s holds at %s and not at %s", (field, holds, breaks, rule) => {
    const report = checked(objects, { config: { policies: [{ [field]: holds }, { name: "tight", [field]: breaks }] } });
    expect(report.findings).toMatchObject([{ rule, severity: "error", policy: "tight", counterexample: {} }]);
  });

  test("a finding gives the worst, and its counterexample the first breach", () => {
    const [{ message, counterexample }] = checked(gated(), limited({ maxExposure: 20 })).findings.filter(
      (f) => f.counterexample,
    );
    expect(message).toContain("can get 100%");
    expect(counterexample.message).toContain("can get 50%");
    expect(endOf(counterexample).revisions.map(({ share }) => share)).toEqual([0.5, 0.5]);
  });

  test.each([
    [{ paths: ["envs/prod"] }, ["envs/prod/app.yaml"]],
    [{ paths: ["**/d*v/*.yaml"] }, ["envs/dev/app.yaml"]],
    [{ namespaces: ["shop-*"] }, ["envs/prod/app.yaml"]],
    [{ labels: { tier: "low" } }, ["envs/dev/app.yaml"]],
    [{ paths: ["envs/prod"], labels: { tier: "low" } }, []],
    [{ paths: ["envs/pro"] }, []],
  ])("the scope %j", (scope, files) => {
    const sources = [
      file(rollout({ steps: [] }, {}, { namespace: "shop-eu" }), "envs/prod/app.yaml"),
      file(rollout({ steps: [] }, {}, { labels: { tier: "low" } }), "envs/dev/app.yaml"),
    ];
    const report = check(sources, limited({ name: "careful", scope, maxExposure: 10 }));
    expect(report.findings.filter(({ policy }) => policy).map(({ file }) => file)).toEqual(files);
    expect(report.idlePolicies).toEqual(files.length > 0 ? [] : ["careful"]);
  });

  test("a policy that applies to nothing is named in every format", () => {
    const report = checked(rollout(), limited({ name: "careful", scope: { namespaces: ["prdo"] }, maxExposure: 10 }));
    for (const text of [toGithubAnnotations(report), toJunit(report), toSarif(report)])
      expect(text).toMatch(/careful\S* matches no Rollout/);
    expect(JSON.parse(toSarif(report)).runs[0].invocations[0].toolConfigurationNotifications).toEqual([
      { level: "warning", message: { text: expect.stringContaining('"careful"') } },
    ]);
  });

  test.each([
    "{ minReady: 1, maxExposure: }",
    '{ minReady: 1, scope: { paths: ["envs/{prod,dr}"] } }',
    '{ minReady: 1, scope: { namespaces: ["!dev"] } }',
  ])("%s is refused, as it would limit less than it says", (policy) => {
    const { config, diagnostics } = readConfig({ path: "config.yaml", content: `policies: [${policy}]` });
    expect([config, diagnostics.length]).toEqual([undefined, 1]);
  });
});

describe("policies as functions", () => {
  const state = ({ phase, step, aborted, revisions }) =>
    JSON.stringify([
      phase,
      step,
      aborted,
      revisions.map(({ image, size, ready, share }) => [image, size, ready, share]),
    ]);

  test.each([
    ["a plain canary", [rollout({ steps: [{ setWeight: 25 }, { pause: {} }, { pause: {} }, { setWeight: 75 }] })]],
    ["a routed one", [...routed({ analysis: ANALYSIS, dynamicStableScale: true }), health({ interval: "1m" })]],
    ["blue-green", [...blueGreen({ autoPromotionEnabled: false, postPromotionAnalysis: ANALYSIS }), health()]],
  ])("every state in the stories of %s is reached again by replaying its scenario", (_, objects) => {
    const seen = new Set();
    checked(objects, {
      policies: [{ id: "look", reason: "", atEveryMoment: ({ view }) => void seen.add(state(view)) }],
    });
    const policies = [...seen].map((wanted, index) => ({
      id: `state-${index}`,
      reason: "",
      atEveryMoment: ({ view }) => state(view) === wanted && wanted,
    }));
    const found = breaches(checked(objects, { policies }));
    expect(found.length).toBe(seen.size);
    expect(seen.size).toBeGreaterThan(20);
    for (const { message, counterexample } of found)
      expect(state(endOf(counterexample)), counterexample.story).toBe(message);
  });

  test("the counterexample is the shortest of the stories", () => {
    const policies = [{ id: "never-aborted", reason: "", atEveryMoment: ({ view }) => view.aborted && "aborted" }];
    expect(checked(rollout(), { policies }).findings[0].counterexample.story).toBe(
      "an abort at step 0, with 4 replicas",
    );
  });

  test("one may judge the figures", () => {
    const overall = ({ rollout, figures }) => `${rollout.metadata.name} peaks at ${figures.peakPods}`;
    const { findings } = checked(rollout(), { policies: [{ id: "peak", reason: "", severity: "warning", overall }] });
    expect(findings).toMatchObject([{ rule: "peak", severity: "warning", message: "web peaks at 5" }]);
  });

  test.each(["atEveryMoment", "overall"])("one whose %s throws gives no verdict", (hook) => {
    const policies = [{ id: "faulty", reason: "", [hook]: () => JSON.parse("{") }];
    const report = checked(rollout(), { policies });
    expect(verdictOf(report)).toBe("incomplete");
    expect(report.findings[0].message).toContain("policy faulty threw: ");
  });

  test.each([
    ["atEveryMoment", "true", () => true],
    ["overall", "a promise", () => Promise.reject(new Error("late"))],
    ["overall", "a value of type object", () => ({ message: "no" })],
  ])("one whose %s returns %s gives no verdict", (hook, given, ask) => {
    const { findings } = checked(rollout(), { policies: [{ id: "odd", reason: "", [hook]: ask }] });
    expect(findings).toMatchObject([
      { rule: "unfinished", message: expect.stringContaining(`odd returned ${given}:`) },
    ]);
  });

  test("a misspelt policy or limit is refused", () => {
    expect(() => checked(rollout(), { policies: [{ id: "a", reason: "", always: () => "no" }] })).toThrow(/always/);
    expect(() => checked(rollout(), limited({ maxExposur: 5 }))).toThrow(/maxExposur/);
  });
});

describe("the explorer", () => {
  const small = routed({ steps: [{ setWeight: 50 }, { pause: {} }] }, { replicas: 2 });

  test("finds what no story does, and its scenario replays", () => {
    const halfReady = ({ revisions }) =>
      revisions.some(({ role, size, ready }) => role === "new" && size === 2 && ready === 1);
    const policies = [{ id: "even", reason: "", atEveryMoment: ({ view }) => halfReady(view) && "uneven" }];
    const objects = routed({ steps: [{ setWeight: 100 }] }, { replicas: 2 });
    expect(checked(objects, { policies }).findings).toEqual([]);
    const [{ counterexample }] = checked(objects, { policies, exhaustive: true }).findings;
    expect(halfReady(endOf(counterexample))).toBe(true);
  });

  test("skips no gate", () => {
    const steps = [{ setWeight: 25 }, { analysis: ANALYSIS }, { setWeight: 50 }, { pause: {} }];
    const options = { ...limited({ maxExposure: 25, approvalBefore: 51, minReady: "100%" }), exhaustive: true };
    const report = checked(
      [...routed({ steps }, { replicas: 2 }), health({ interval: "1m", count: 2, failureLimit: 1 })],
      options,
    );
    expect(report.findings).toEqual([]);
    expect(report.rollouts[0]).toMatchObject({ figures: { exposurePercent: 25, beforeApprovalPercent: 50 } });
    expect(report.rollouts[0].statesSearched).toBeGreaterThan(100);
  });

  test("ends on a background analysis that does not, and counts it as a gate", () => {
    const canary = { analysis: ANALYSIS, steps: [{ setWeight: 50 }, wait("3m")] };
    const objects = [...routed(canary, { replicas: 1, progressDeadlineSeconds: 60 }), health({ interval: "1m" })];
    const report = checked(objects, {
      ...limited({ maxExposure: 50 }, { exhaustive: { disturbances: [] } }),
      exhaustive: true,
    });
    expect(report.findings).toEqual([]);
    expect(report.rollouts[0].figures.exposurePercent).toBe(50);
  });

  test("does not pass when it runs out of states", () => {
    const report = checked(small, { exhaustive: true, config: { exhaustive: { maxStates: 10 } } });
    expect(ruleIds(report)).toEqual(["unfinished"]);
    expect(verdictOf(report)).toBe("incomplete");
  });
});

test("a Secret's content is in no report and no job", () => {
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, stringData: { password: "hunter2" } };
  const annotations = { "rollstate/track-secrets": "true" };
  const sources = [file([rollout({}, pods({ envFrom: [{ secretRef: { name: "db" } }] }), { annotations }), secret])];
  const options = limited({ maxExposure: 1 });
  const { jobs, conclude } = planCheck(sources, options);
  const report = conclude(jobs.map((job) => structuredClone(assess(JSON.parse(JSON.stringify(job)), options))));
  expect(report).toEqual(check(sources, options));
  expect(report.findings[0].counterexample.scenario.manifests.map(({ kind }) => kind)).toContain("Secret");
  expect(JSON.stringify([report, jobs])).not.toContain("hunter2");
});

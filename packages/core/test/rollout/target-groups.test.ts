import { createReconciler } from "@rollstate/core";
import { verifyingTargetGroups } from "@rollstate/core/internal";
import { describe, expect, test } from "vitest";
import { ANALYSIS, analysisTemplate, basic, blueGreen, errors, gated, PROMOTE, play, service } from "./rig.ts";

const reconciler = createReconciler(verifyingTargetGroups({}));
const v2 = { deploy: "v2" };
const WEIGHTS = "rollstate/alb-weights";
const TARGETS = "rollstate/alb-targets";

const ingress = (name) => ({
  apiVersion: "networking.k8s.io/v1",
  kind: "Ingress",
  metadata: { name },
  spec: {
    rules: [{ http: { paths: [{ backend: { service: { name: "root", port: { name: "use-annotation" } } } }] } }],
  },
});

const onAlb = (canary, ingresses = [ingress("web")]) => {
  const alb = { ingresses: ingresses.map(({ metadata }) => metadata.name), rootService: "root", servicePort: 80 };
  return [...ingresses, service("ping"), service("pong"), ...basic({ trafficRouting: { alb }, ...canary })];
};

/** Each rule gives the weights of Services. */
const balancer = (name, ...rules) => ({
  hostname: `${name}.elb.invalid`,
  name,
  arn: `arn:lb/app/${name}/1`,
  groups: ["stable", "canary", "ping", "pong"].map((service) => ({
    name: service,
    arn: `arn:tg/${service}/1`,
    tag: `default/${name}-${service}:80`,
  })),
  forwards: rules.map((rule) =>
    Object.entries(rule).map(([service, weight]) => ({ arn: `arn:tg/${service}/1`, weight })),
  ),
});
const at = (canary) => ({ canary, stable: 100 - canary });
const aws = (...value) => ({ answer: { handler: WEIGHTS, value } });
const awsAt = (canary) => aws(balancer("web", at(canary)));
const noBindings = { answer: { handler: TARGETS, value: { bindings: [], subsets: [] } } };

const off = createReconciler();
/** As the AWS Load Balancer Controller would. */
function withHostname(object) {
  if (object.kind !== "Ingress" || object.metadata.name === "new") return object;
  return { ...object, status: { loadBalancer: { ingress: [{ hostname: `${object.metadata.name}.elb.invalid` }] } } };
}
const chosen = (method) => (snapshot, rollout) =>
  (rollout.metadata.labels?.verified ? reconciler : off)[method](
    { ...snapshot, objects: snapshot.objects.map(withHostname) },
    rollout,
  );
const switched = { ...off, reconcile: chosen("reconcile"), explain: chosen("explain") };
const turn = (verified) => ({
  patch: { kind: "Rollout", name: "shop", merge: { metadata: { labels: { verified } } } },
});

/** No event can script an answer before the first deploy, so verification is turned on after it. */
const run = (manifests, before, events) =>
  play(manifests, [...before, turn("yes"), ...events], { reconciler: switched });
const reasons = ({ events }) =>
  events.map(({ reason }) => reason).filter((reason) => /TargetGroup|Verify|Balancer/.test(reason));
const said = (sight, what = "Weights") =>
  sight.condition(`TargetGroup${what}Verified`)?.message.replace(/ \[\w+\]$/, "");

describe("weights", () => {
  const canary = onAlb({ steps: gated(25, 50) });
  const start = [awsAt(0), noBindings];

  test("a step waits until the load balancer has its weight, and asks again every ten seconds", () => {
    const played = run(canary, start, [v2, { wait: "25s" }, awsAt(25), { wait: "10s" }]);
    const [waiting, , passed] = played.after.slice(-3);
    expect(waiting).toMatchObject({ step: 0, status: { canary: { weights: { verified: false } } } });
    expect(said(waiting)).toBe(
      "Service canary (TargetGroup arn:tg/canary/1) not verified: canary weight 25 not yet set (current: 0)",
    );
    expect(passed).toMatchObject({ step: 1, phase: "Paused", status: { canary: { weights: { verified: true } } } });
    expect(reasons(played)).toEqual(["TargetGroupVerified", "TargetGroupUnverified", "TargetGroupVerified"]);
    const times = played.trace.filter(({ type }) => type === "call").map(({ atMs }) => atMs);
    expect(times.slice(1, 5).map((ms) => (ms - times[1]) / 1000)).toEqual([0, 10, 20, 30]);
  });

  test("status names the load balancer and its groups before the first update", () => {
    const { status } = run(canary, start, []).last;
    const alb = {
      ingress: "web",
      loadBalancer: { name: "web", arn: "arn:lb/app/web/1", fullName: "web/1" },
      canaryTargetGroup: { name: "canary", arn: "arn:tg/canary/1", fullName: "canary/1" },
      stableTargetGroup: { name: "stable", arn: "arn:tg/stable/1", fullName: "stable/1" },
    };
    expect([status.alb, status.albs]).toEqual([alb, [alb]]);
  });

  test.each([
    ["an error", { answer: { handler: WEIGHTS, error: "AccessDenied" } }, "Failed to verify the weights: AccessDenied"],
    ["an answer that cannot be read", { answer: { handler: WEIGHTS, value: null } }, "the answer cannot be read"],
    ["no load balancer", aws(), "Failed to find load balancer: web.elb.invalid"],
    ["no rule", aws(balancer("web")), "(current: no rule)"],
    ["a listener that lags", aws(balancer("web", at(0), at(25))), "(current: 0)"],
    ["another weight for stable", aws(balancer("web", { canary: 25, stable: 25 })), "Service stable"],
    ["a group that should be gone", aws(balancer("web", { ...at(25), arm: 10 })), "not verified"],
    ["a header route alone", aws(balancer("web", { canary: 25 })), "not verified"],
  ])("%s is no pass", (_, answer, message) => {
    const { last } = run(canary, [...start], [answer, v2]);
    expect(last.step).toBe(0);
    expect(said(last)).toContain(message);
  });

  test("an error has both of Argo's Events", () => {
    const played = run(canary, [{ answer: { handler: WEIGHTS, error: "AccessDenied" } }], []);
    expect(reasons(played)).toEqual(["TargetGroupVerifyError", "WeightVerifyError"]);
  });

  test("a header route and others' rules do not count against the weights", () => {
    const answer = aws(balancer("web", at(25), { canary: 100 }, { blue: 50, green: 50 }));
    expect(run(canary, start, [answer, v2]).last.step).toBe(1);
  });

  test("every Ingress must have them, and one without a load balancer has none", () => {
    const steps = gated(25);
    const both = onAlb({ steps }, [ingress("web"), ingress("api")]);
    const answer = (web, api) => aws(balancer("web", at(web)), balancer("api", at(api)));
    const { after } = run(both, [answer(0, 0)], [answer(25, 0), v2, answer(25, 25)]);
    expect(after.slice(-2).map(({ step }) => step)).toEqual([0, 1]);
    expect(after.at(-1).status.albs.map(({ ingress }) => ingress)).toEqual(["web", "api"]);
    const { last } = run(onAlb({ steps }, [ingress("new")]), [aws()], []);
    expect(said(last)).toBe("Failed to find load balancer: Ingress new has none yet");
  });

  test("a weight that was confirmed earlier is confirmed again when it comes back", () => {
    const { after } = run(canary, start, [awsAt(25), v2, { abort: true }, awsAt(0)]);
    expect(after.slice(-2).map(({ status }) => status.canary.weights.verified)).toEqual([false, true]);
  });

  test("an abort does not wait for AWS, as the canary Service then leads to stable too", () => {
    const down = { answer: { handler: WEIGHTS, error: "Throttling" } };
    const { last } = run(canary, start, [awsAt(25), v2, down, { abort: true }, { wait: "2m" }]);
    const weights = { canary: { weight: 0 }, verified: false };
    expect(last).toMatchObject({ pods: "v1:4", selects: { canary: "v1" }, status: { canary: { weights } } });
  });

  test("status follows a swap of ping and pong", () => {
    const pingPong = { pingService: "ping", pongService: "pong" };
    const manifests = onAlb({ pingPong, stableService: undefined, canaryService: undefined });
    const on = (ping) => aws(balancer("web", { ping, pong: 100 - ping }));
    const { after } = run(manifests, [on(100), noBindings], [on(0), v2]);
    expect(after.slice(-3).map(({ status }) => status.alb.stableTargetGroup.name)).toEqual(["ping", "ping", "pong"]);
    expect(after.at(-1)).toMatchObject({ phase: "Healthy", deadlines: ["v1"] });
  });

  test("turning verification off forgets what was confirmed", () => {
    const { last } = run(canary, start, [turn(null)]);
    expect([said(last), last.status.alb, last.status.albs]).toEqual([undefined, undefined, undefined]);
  });

  test("nothing is asked or recorded with verification off", () => {
    const played = play(canary, [v2]);
    expect(played.last.step).toBe(1);
    expect(JSON.stringify([played.last.status, played.trace])).not.toMatch(
      /TargetGroup(Weights|Targets)|"albs?":\[?\{"ingress"|"call"/,
    );
  });
});

describe("targets", () => {
  const green = [analysisTemplate({ count: 1 }), ...blueGreen({ postPromotionAnalysis: ANALYSIS })];
  const { last: plain } = play(green, [errors([0]), v2]);
  const [oldPod, newPod] = ["v1", "v2"].map((image) => `${plain.replicaSet(image).metadata.name}-x1y2z`);
  const targets = (binding, pod = newPod) => ({
    answer: {
      handler: TARGETS,
      value: {
        bindings: [{ arn: "arn:tg", targetType: "ip", port: "80", ...binding }],
        subsets: [{ ports: [{ name: "", port: "8080" }], ready: [`10.0.0.1 ${pod}`, `10.0.0.2 ${pod}`] }],
      },
    },
  });
  const BOTH = ["10.0.0.1:8080 healthy", "10.0.0.2:8080 initial"];
  const afterSwitch = (...events) => play(green, [errors([0]), events[0], v2, ...events.slice(1)], { reconciler });

  test("blue-green neither analyses nor promotes until the new pods are registered", () => {
    const played = afterSwitch(targets({ targets: BOTH.slice(0, 1) }), targets({ targets: BOTH }));
    const [waiting, passed] = played.after.slice(-2);
    expect(waiting).toMatchObject({ stable: "v1", pods: "v1:4 v2:4", selects: { active: "v2" } });
    expect(waiting.all("AnalysisRun")).toEqual([]);
    expect(said(waiting, "Targets")).toBe("Service active (TargetGroup arn:tg) not verified: 1/2 endpoints registered");
    expect(passed).toMatchObject({ stable: "v2", phase: "Healthy", deadlines: ["v1"] });
    expect(passed.condition("TargetGroupTargetsVerified")).toBeUndefined();
    expect(reasons(played)).toEqual(["TargetGroupUnverified", "TargetGroupVerified"]);
  });

  test.each([
    ["Endpoints that still list the old pods", targets({ targets: BOTH }, oldPod)],
    ["a target on another port", targets({ targets: [BOTH[0], "10.0.0.2:9090 healthy"] })],
    ["a target that is leaving", targets({ targets: [BOTH[0], "10.0.0.2:8080 draining"] })],
    ["no endpoint", { answer: { handler: TARGETS, value: { ...targets({ targets: [] }).answer.value, subsets: [] } } }],
    ["an answer without bindings", { answer: { handler: TARGETS, value: {} } }],
    ["an error", { answer: { handler: TARGETS, error: "Throttling" } }],
  ])("%s is no pass", (_, answer) => {
    expect(afterSwitch(answer).last.stable).toBe("v1");
  });

  test.each([
    ["no binding", noBindings],
    ["a group of instances", targets({ targetType: "instance", targets: [] })],
    ["a binding for a port that the Service lacks", targets({ port: "81", targets: [] })],
  ])("with %s there is nothing to verify, and no Event says that anything was", (_, answer) => {
    const played = afterSwitch(answer);
    expect([played.last.stable, reasons(played)]).toEqual(["v2", []]);
  });

  test("after a canary, the old pods get no deadline until the stable Service's are registered", () => {
    const events = [awsAt(25), v2, awsAt(100), PROMOTE, awsAt(0), targets({ targets: BOTH })];
    const { after } = run(onAlb({ steps: gated(25) }), [awsAt(0), targets({ targets: [] })], events);
    const [waiting, passed] = after.slice(-2);
    expect(waiting).toMatchObject({ stable: "v2", pods: "v1:4 v2:4", deadlines: [] });
    expect(passed.deadlines).toEqual(["v1"]);
  });
});

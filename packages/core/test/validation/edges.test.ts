// Each rule on both sides of its edge, and in every place where it applies.
import { expect, test } from "vitest";
import { formatPath } from "../../src/resources/problem.ts";
import { builtInRouters } from "../../src/routers/index.ts";
import { selectorMatches, specProblems } from "../../src/validation/index.ts";

const pods = {
  selector: { matchLabels: { app: "cart" } },
  template: { metadata: { labels: { app: "cart" } }, spec: { containers: [{ name: "cart" }] } },
};
const canary = (fields, more = {}) => ({ ...pods, strategy: { canary: fields }, ...more });
const blueGreen = (fields, more = {}) => ({
  ...pods,
  strategy: { blueGreen: { activeService: "live", ...fields } },
  ...more,
});
const istio = { istio: { virtualService: { name: "cart" } }, managedRoutes: [{ name: "beta" }] };
const routed = (...steps) => canary({ stableService: "live", canaryService: "next", trafficRouting: istio, steps });
const borrowed = (name, more = {}) => ({
  workloadRef: { apiVersion: "apps/v1", kind: "Deployment", name },
  strategy: { canary: {} },
  ...more,
});
const selecting = (...matchExpressions) => canary({}, { selector: { matchExpressions } });
const experiment = (arm = {}, more = {}) => ({
  experiment: { templates: [{ name: "a", specRef: "canary", ...arm }], ...more },
});
const analysis = (name, more = {}) => ({ name, templateName: "slo", ...more });
const BAD_ARGS = { args: [{ name: "a", valueFrom: { fieldRef: { fieldPath: "metadata.nope" } } }] };
const FIELD_PATH = "args[0].valueFrom.fieldRef.fieldPath";
const BOTH = { exact: "a", prefix: "b" };

const pathsOf = (spec) =>
  specProblems({ spec }, { routers: builtInRouters }).map(({ path }) =>
    formatPath(path).replace(/^spec\.(strategy\.\w+\.)?/, ""),
  );

test.each([
  ["a selector with NotIn", selecting({ key: "app", operator: "NotIn", values: ["db"] })],
  ["a selector with DoesNotExist", selecting({ key: "old", operator: "DoesNotExist" })],
  ["weights that add up to the total", routed({ setWeight: 60 }, experiment({ weight: 40 }))],
  [
    "a delay limit equal to the history limit",
    blueGreen({ scaleDownDelayRevisionLimit: 3 }, { revisionHistoryLimit: 3 }),
  ],
])("%s is valid", (_, spec) => {
  expect(pathsOf(spec)).toEqual([]);
});

test.each([
  ["selector.matchExpressions[0]", selecting({ key: "app", operator: "In" })],
  ["selector.matchExpressions[0]", selecting({ key: `${"a".repeat(254)}/b`, operator: "DoesNotExist" })],
  ["selector.matchLabels.app", borrowed("cart", { selector: { matchLabels: { app: "?" } } })],
  ["workloadRef.name", borrowed("")],
  ["restartAt", canary({}, { restartAt: "2030-13-45T00:00:00Z" })],
  ["restartAt", canary({}, { restartAt: "January 2030" })],
  ["maxSurge", canary({ maxSurge: "-1" })],
  ["maxUnavailable", canary({ maxUnavailable: "1 pod" })],
  ["dynamicStableScale", canary({ dynamicStableScale: true })],
  ["pingPong.pongService", canary({ pingPong: { pingService: "ping", pongService: "" } })],
  [`analysis.${FIELD_PATH}`, canary({ analysis: BAD_ARGS })],
  [`prePromotionAnalysis.${FIELD_PATH}`, blueGreen({ prePromotionAnalysis: BAD_ARGS })],
  [`steps[0].experiment.analyses[0].${FIELD_PATH}`, routed(experiment({}, { analyses: [analysis("a", BAD_ARGS)] }))],
  ["steps[0].experiment.analyses[1].name", routed(experiment({}, { analyses: [analysis("a"), analysis("a")] }))],
  ["steps[0].experiment.duration", routed(experiment({}, { duration: "soon" }))],
  [
    "steps[0].experiment.templates[0].selector.matchLabels.app",
    routed(experiment({ selector: { matchLabels: { app: "?" } } })),
  ],
  [
    "steps[0].setHeaderRoute.match[0].headerName",
    routed({ setHeaderRoute: { name: "beta", match: [{ headerName: "", headerValue: { exact: "a" } }] } }),
  ],
  ["steps[0].setMirrorRoute.match[0].method", routed({ setMirrorRoute: { name: "beta", match: [{ method: BOTH }] } })],
  [
    "steps[0].setMirrorRoute.match[0].headers.x",
    routed({ setMirrorRoute: { name: "beta", match: [{ headers: { x: BOTH } }] } }),
  ],
  ["steps[0].setHeaderRoute", canary({ steps: [{ setHeaderRoute: { name: "beta" } }] })],
])("the only fault is at %s (%#)", (path, spec) => {
  expect(pathsOf(spec)).toEqual([path]);
});

test("problems are in the order of the steps, beyond the tenth too", () => {
  const paths = pathsOf(canary({ steps: Array(12).fill({ setWeight: 101 }) }));
  expect(paths).toEqual(Array.from({ length: 12 }, (_, index) => `steps[${index}].setWeight`));
});

test("a selector matches only if all its expressions do", () => {
  const matchExpressions = ["a", "b"].map((key) => ({ key, operator: "Exists" }));
  expect([{ a: "", b: "" }, { a: "" }].map((labels) => selectorMatches({ matchExpressions }, labels))).toEqual([
    true,
    false,
  ]);
});

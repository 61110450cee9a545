// A route that is home again still has clients, although the spec no longer names its router.
import { assertNoViolation, simulate } from "@rollstate/sim";
import { describe, expect, test } from "vitest";
import { manifestsOf, objectsOf, strategyOf } from "../../../sim/src/testing/application.ts";

const [v2, v3] = [{ deploy: "web:v2" }, { deploy: "web:v3" }];
const [PROMOTE, LATER] = [{ promote: true }, { wait: "5m" }];
const steps = [{ setWeight: 50 }, { pause: {} }, { setWeight: 100 }, { pause: {} }];

function play(manifests, events) {
  const run = simulate({ manifests, events, podStartup: "2s" });
  assertNoViolation(run);
  const views = run.trace.slice(run.trace.findIndex(({ type }) => type === "event")).map((entry) => entry.view());
  const failing = Math.max(...views.flatMap(({ unnamed }) => unnamed.map((route) => route.failing)));
  return { failing, notes: run.notes, last: views.at(-1) };
}

describe("when Istio replaces NGINX under dynamicStableScale", () => {
  const behind = (router) => ({ spec: { replicas: 4 }, canary: { steps, dynamicStableScale: true }, router });
  const virtualService = objectsOf(behind("istio")).filter(({ kind }) => kind !== "Service");
  const manifests = [...virtualService, ...manifestsOf(behind("nginx"))];
  const edit = { strategy: strategyOf(behind("istio")) };

  test("stable keeps its pods for the Ingress until that update ends", () => {
    const { failing, notes, last } = play(manifests, [v2, edit, PROMOTE, LATER]);
    expect(last.revisions.map(({ size, share }) => [size, share])).toEqual([
      [4, 0],
      [4, 1],
    ]);
    expect([failing, notes]).toEqual([0, []]);
  });

  test("a later update empties the stable Service, and the run says what that does to the Ingress", () => {
    const { failing, notes } = play(manifests, [edit, v2, PROMOTE, LATER]);
    expect(failing).toBe(1);
    expect(notes).toEqual([expect.stringMatching(/^Ingress web is not in the spec.* 100% of its requests failed/)]);
  });

  test("the run says so if the Ingress has yet to give its weight back as the story ends", () => {
    const { notes } = play(manifests, [v2, { ready: { image: "web:v1", max: 1 } }, edit, LATER]);
    expect(notes).toEqual([expect.stringMatching(/^Ingress web is not in the spec, and still sends requests past/)]);
  });
});

test("a replaced VirtualService keeps the pods behind the subsets that it shares with its successor", () => {
  const app = { spec: { replicas: 4 }, canary: { steps, dynamicStableScale: true }, router: "istioSubsets" };
  const manifests = manifestsOf(app);
  const first = manifests.find(({ kind }) => kind === "VirtualService");
  const strategy = structuredClone(strategyOf(app));
  strategy.canary.trafficRouting.istio.virtualService.name = "next";
  const next = { ...first, metadata: { ...first.metadata, name: "next" } };
  const { failing, last } = play([next, ...manifests], [v2, { strategy }, PROMOTE, LATER]);
  expect([failing, last.step, last.revisions.map(({ size }) => size)]).toEqual([0, 3, [4, 4]]);
});

test("the run says if a former route reaches the new revision through what was its stable Service", () => {
  const manifests = manifestsOf({ spec: { replicas: 4 }, canary: { steps }, router: "traefik" });
  const blueGreen = { activeService: "web-canary", previewService: "web-stable", autoPromotionEnabled: false };
  const { notes } = play(manifests, [{ strategy: { blueGreen } }, LATER, v2, LATER]);
  expect(notes).toContainEqual(expect.stringMatching(/^TraefikService web sent 100% of its requests to web-.* 0%$/));
});

describe("Traefik's canary Service, as blue-green's preview", () => {
  const manifests = manifestsOf({ spec: { replicas: 2 }, canary: { steps }, router: "traefik" });
  const edit = (fields) => ({
    strategy: strategyOf({ blueGreen: { previewService: "web-canary", autoPromotionEnabled: false, ...fields } }),
  });

  test.each([
    ["an abort", [v2, edit(), { abort: true }, LATER]],
    ["a revision that never starts", [v2, edit(), { podStartup: "never" }, v3, LATER]],
    ["a second edit that makes it the preview", [edit({ previewService: undefined }), LATER, edit(), v2, LATER]],
    ["later updates", [edit(), v2, PROMOTE, LATER, v3, PROMOTE, LATER]],
  ])("has a pod through %s", (_, events) => {
    expect(play(manifests, events).failing).toBe(0);
  });

  test("does not hold up a preview of no pods", () => {
    const { failing, last } = play(manifests, [edit({ previewReplicaCount: 0 }), v2, PROMOTE, LATER]);
    expect([failing, last.phase]).toEqual([0, "Healthy"]);
  });
});

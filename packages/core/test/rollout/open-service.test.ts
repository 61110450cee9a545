import { describe, expect, test } from "vitest";
import { manifestsOf } from "../../../sim/src/testing/application.ts";
import { blueGreen, cap, gated, HASH, play, podTemplate, routed } from "./rig.ts";

const reopened = (name) => ({
  patch: {
    kind: "Service",
    name,
    merge: {
      metadata: { annotations: { "argo-rollouts.argoproj.io/managed-by-rollouts": null } },
      spec: { selector: { [HASH]: null } },
    },
  },
});
const deployment = (app) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "legacy" },
  spec: {
    replicas: 4,
    selector: { matchLabels: { app, legacy: "yes" } },
    template: { ...podTemplate("old"), metadata: { labels: { app, legacy: "yes" } } },
  },
});
const STRATEGIES = [
  ["stable", routed({ steps: [{ setCanaryScale: { replicas: 2 } }, { pause: {} }] })],
  ["active", blueGreen({ autoPromotionEnabled: false })],
];
const updateBehind = (name, manifests, ready = 3) =>
  play(manifests, [cap("v1", ready), reopened(name), { deploy: "v2" }]);

test.each(STRATEGIES)("an open %s Service is pinned before the new revision gets a pod", (name, manifests) => {
  const { after, last, trace } = updateBehind(name, [...manifests, deployment("other")]);
  expect(after[1].selects[name]).toBeUndefined();
  expect(last).toMatchObject({ phase: "Paused", traffic: "v1:100", selects: { [name]: "v1" } });
  const shares = trace.flatMap((entry) => entry.view().revisions.filter(({ image }) => image === "v2"));
  expect(new Set(shares.map(({ share }) => share))).toEqual(new Set([0]));
});

test.each(STRATEGIES)("an open %s Service that serves a Deployment too stays open", (name, manifests) => {
  const { last } = updateBehind(name, [...manifests, deployment("shop")]);
  expect(last.selects[name]).toBeUndefined();
  expect(last.pods).toContain("v2:");
});

test.each(STRATEGIES)("status and the run say that an open %s Service reaches the new revision", (name, manifests) => {
  const { last, notes } = updateBehind(name, [...manifests, deployment("shop")]);
  expect(last.message).toMatch(
    new RegExp(`Service ${name} also selects ReplicaSet shop-\\w+, until stable has the pods`),
  );
  expect(notes).toEqual([
    expect.stringMatching(/ sent [\d.]+% of its requests to shop-\w+, which the update had given 0%$/),
  ]);
});

test.each(STRATEGIES)("a %s Service that only lost its hash is pinned again, beside a Deployment too", (name, all) => {
  const events = [{ deploy: "v2" }, cap("v1", 3), { revert: { kind: "Service", name } }];
  const { last, notes } = play([deployment("shop"), ...all], events, { deploymentsReady: true });
  expect(last).toMatchObject({ phase: "Paused", traffic: "v1:100", selects: { [name]: "v1" } });
  expect(notes).toEqual([]);
});

describe("a stable subset that has lost its hash while stable lacks a pod", () => {
  const manifests = manifestsOf({ spec: { replicas: 4 }, canary: { steps: gated(25) }, router: "istioSubsets" });
  const events = [{ deploy: "web:v2" }, cap("web:v1", 3), { revert: { kind: "DestinationRule", name: "web" } }];

  test.each([
    ["alone", []],
    ["beside another application", [deployment("other")]],
  ])("is pinned again %s", (_, others) => {
    const { last } = play([...others, ...manifests], events, { deploymentsReady: true });
    expect(last).toMatchObject({ traffic: "web:v1:75 web:v2:25", message: "CanaryPauseStep" });
  });

  test("stays open if it may serve a Deployment, and status says so", () => {
    const { last } = play([deployment("web"), ...manifests], events, { deploymentsReady: true });
    expect(last.message).toMatch(/the istio stable subset also selects ReplicaSet web-/);
  });
});

test.each(STRATEGIES)("with no stable pod, an open %s Service lets the new revision end the outage", (name, all) => {
  expect(updateBehind(name, all, 0).last.traffic).toContain("v2:");
});

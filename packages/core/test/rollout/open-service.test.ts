import { expect, test } from "vitest";
import { blueGreen, cap, HASH, play, podTemplate, routed } from "./rig.ts";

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

test.each(STRATEGIES)("with no stable pod, an open %s Service lets the new revision end the outage", (name, all) => {
  expect(updateBehind(name, all, 0).last.traffic).toContain("v2:");
});

import { expect, test } from "vitest";
import { assertNoViolation, simulate } from "../src/index.ts";
import { manifestsOf } from "../src/testing/application.ts";

const canary = { steps: [{ setWeight: 10 }, { pause: {} }] };

function canaryShare(manifests) {
  const run = simulate({ manifests, events: [{ deploy: "web:v2" }] });
  assertNoViolation(run);
  return run.trace
    .at(-1)
    .view()
    .revisions.find(({ role }) => role === "new").share;
}

test("an NGINX Ingress may have paths that lead elsewhere", () => {
  const manifests = structuredClone(manifestsOf({ canary, router: "nginx" }));
  const { paths } = manifests.find(({ kind }) => kind === "Ingress").spec.rules[0].http;
  paths.unshift({ ...paths[0], path: "/static", backend: { service: { name: "cdn", port: { number: 80 } } } });
  expect(canaryShare(manifests)).toBe(0.1);
});

test.each(["istio", "traefik", "gatewayApi"])("with %s, namesakes in another namespace carry nothing", (router) => {
  const manifests = manifestsOf({ canary, router });
  const namesakes = manifests
    .slice(0, -1)
    .map((each) => ({ ...each, metadata: { ...each.metadata, namespace: "staging" } }));
  expect(canaryShare([...namesakes, ...manifests])).toBe(0.1);
});

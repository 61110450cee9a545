import { KINDS } from "@rollstate/core/internal";
import { expect } from "vitest";
import { HALF_THEN_PAUSE, podTemplate, rollout } from "./harness/manifests.ts";
import { test } from "./harness/world.ts";

test("an update is started through a workload, shown, and recorded in status.duration", async ({ world }) => {
  const spec = { replicas: 0, selector: { matchLabels: { app: "web" } }, template: podTemplate("web:v1") };
  const borrowing = { template: undefined, workloadRef: { ...KINDS.deployment, name: "base" } };
  await world.create(
    { ...KINDS.deployment, metadata: { name: "base" }, spec },
    rollout({ steps: HALF_THEN_PAUSE }, borrowing),
  );
  await world.startController();
  await world.until({ phase: "Healthy" });

  expect(await world.cli("set", "image", "web", "*=web:v2")).toMatchObject({
    code: 0,
    stdout: "deployment base image updated\n",
  });
  await world.until({ phase: "Paused", pods: "web:v1=2 web:v2=2" });
  const { stdout } = await world.cli(`-n=${world.namespace}`, "get", "ro", "web");
  expect(stdout).toMatch(/web:v2 \(canary\).*revision:2.*canary(\n[^\n]*Pod[^\n]*){2}\n└──# revision:1/s);
  expect(world.all(KINDS.rollout)[0].status.duration).toEqual({
    rolloutStartedAt: expect.any(String),
    manualPauseStartedAt: expect.any(String),
  });
});

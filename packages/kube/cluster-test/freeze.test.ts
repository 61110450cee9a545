import { join } from "node:path";
import { KINDS } from "@rollstate/core/internal";
import { expect } from "vitest";
import { HALF_THEN_PAUSE, rollout } from "./harness/manifests.ts";
import { ROOT } from "./harness/processes.ts";
import { buildPrograms } from "./harness/programs.ts";
import { test } from "./harness/world.ts";

const built = await buildPrograms({ main: join(ROOT, "examples/deploy-freeze/main.ts") });

test("the deploy-freeze example holds an update, lets scaling through, and ends on time or on request", async ({
  world,
}) => {
  const freeze = (data: object) => world.create({ ...KINDS.configMap, metadata: { name: "deploy-freeze" }, data });
  await world.create(rollout({ steps: HALF_THEN_PAUSE }));
  const controller = await world.startProgram(join(built, "main.js"), world.namespace);
  await world.until({ phase: "Healthy" });

  await freeze({ reason: "year end" });
  await world.deploy("web:v2");
  await world.until({ message: expect.stringContaining("deploy freeze: year end"), step: 0, pods: "web:v1=4" });
  await world.kubectl(["scale", "rollout/web", "--replicas=6"]);
  await world.until({ step: 0, pods: "web:v1=6" });
  await world.remove(KINDS.configMap, "deploy-freeze");
  await world.until({ step: 1, pods: "web:v1=3 web:v2=3" });

  const until = new Date(Date.now() + 6000);
  await freeze({ until });
  await world.cli("promote", "web");
  await world.until({ pods: "web:v2=6" });
  expect(Date.now()).toBeGreaterThan(until.getTime());
  expect(await controller.stop("SIGTERM")).toBe(0);
});
